//! Getting a checkpoint that is pinned as the catalogue's are. The command line's tests have the rest.

use std::{fs, path::PathBuf};

use conclave_engine::Stop;
use conclave_providers::*;
use conclave_tests::{
    hub::{self, Fault, sha256},
    tiny::Checkpoint,
};
use tempfile::TempDir;

struct Fixture {
    home: TempDir,
    hub: hub::Hub,
    entry: Entry,
}

impl Fixture {
    fn new(fault: Fault) -> Self {
        let (files, mut entry) = (Checkpoint::default().files(), Entry::named("a/b").unwrap());
        let weights = &files[&entry.source.file];
        (entry.source.bytes, entry.source.sha256) = (weights.len() as u64, Some(sha256(weights)));
        (entry.name, entry.quantization) = ("tiny".into(), Some(Quantization::Q4KM));
        Self { home: TempDir::new().unwrap(), hub: hub::Hub::new(files, fault), entry }
    }

    fn folder(&self) -> ModelFolder {
        let variable = |name: &str| (name == "HF_ENDPOINT").then(|| self.hub.url.clone());
        let hub = Hub::new(Some(self.home.path()), &variable);
        ModelFolder::new(self.home.path().join("models"), hub, Places::default())
    }

    fn get_until(&self, stop_at: u64) -> Result<PathBuf> {
        let (folder, stop) = (self.folder(), &Stop::default());
        let progress = &mut |stage, done, _| {
            if (stage, done) == (Stage::Downloading, stop_at) {
                stop.request();
            }
        };
        let watcher = &mut Watcher { stop, progress };
        folder.fill(&folder.order(&self.entry, watcher)?, watcher)?;
        Ok(folder.file_of(&self.entry).unwrap())
    }

    fn get(&self) -> Result<PathBuf> {
        self.get_until(u64::MAX)
    }
}

#[test]
fn two_who_want_one_model_share_one_download() {
    let fixture = Fixture::new(Fault::None);
    std::thread::scope(|scope| {
        [(); 2]
            .map(|()| scope.spawn(|| fixture.get().unwrap()))
            .map(|thread| thread.join().unwrap())
    });
    assert_eq!((fixture.hub.transfers(), fixture.folder().partial_bytes("tiny")), (vec![0], 0));
}

#[test]
fn a_stalled_download_can_be_stopped_and_resumes_later() {
    let fixture = Fixture::new(Fault::Stall);
    let at_60 = fixture.entry.source.bytes * 6 / 10;
    assert!(matches!(fixture.get_until(at_60), Err(Error::Stopped)));
    let folder = fixture.folder();
    assert_eq!((folder.file_of(&fixture.entry), folder.partial_bytes("tiny")), (None, at_60));
    fixture.get().unwrap();
    assert_eq!(fixture.hub.transfers(), [0, at_60 as usize]);
}

#[test]
fn a_page_in_the_place_of_the_rest_does_not_cost_what_has_arrived() {
    let fixture = Fixture::new(Fault::Page);
    assert!(fixture.get().unwrap_err().to_string().contains("other than the file"));
    assert_eq!(fixture.folder().partial_bytes("tiny"), fixture.entry.source.bytes * 6 / 10);
}

#[test]
fn each_fault_is_named_and_installs_nothing() {
    let statuses =
        [401, 403, 404, 429].map(|status| (Fault::Status(status), format!("({status})")));
    for (fault, expected) in statuses.into_iter().chain([(Fault::FlippedByte, "SHA-256".into())]) {
        let fixture = Fixture::new(fault);
        let message = fixture.get().unwrap_err().to_string();
        assert!(
            message.contains(&expected) && fixture.folder().own_file("tiny").is_none(),
            "{message}"
        );
    }
}

#[test]
fn a_checkpoint_in_the_cache_is_not_fetched_unless_its_hash_is_wrong() {
    for (flip, transfers) in [(0, vec![]), (1, vec![0])] {
        let (fixture, mut files) = (Fixture::new(Fault::None), Checkpoint::default().files());
        files.get_mut("model.safetensors").unwrap()[5000] ^= flip;
        let snapshot = fixture.home.path().join(".cache/huggingface/hub/models--a--b/snapshots/1f");
        fs::create_dir_all(&snapshot).unwrap();
        files.iter().for_each(|(name, bytes)| fs::write(snapshot.join(name), bytes).unwrap());
        fixture.get().unwrap();
        assert_eq!(
            (fixture.hub.transfers(), fs::read_dir(snapshot).unwrap().count()),
            (transfers, 4)
        );
    }
}

#[test]
fn a_pinned_file_is_asked_for_at_its_revision_and_is_preferred_in_the_cache() {
    let mut fixture = Fixture::new(Fault::None);
    fixture.entry.source.revision = "2e".into();
    let file = fixture.get().unwrap();
    let paths = fixture.hub.paths();
    assert!(
        paths.iter().all(|path| path.contains("/resolve/2e/") || path.starts_with("/storage/"))
    );

    let cache = fixture.home.path().join(".cache/huggingface/hub/models--a--b/snapshots");
    for revision in ["1f", "2e"] {
        fs::create_dir_all(cache.join(revision)).unwrap();
        fs::copy(&file, cache.join(revision).join("c.gguf")).unwrap();
    }
    let mut entry = Entry::named("a/b/c.gguf").unwrap();
    entry.source.revision = "2e".into();
    assert_eq!(fixture.folder().file_of(&entry), Some(cache.join("2e/c.gguf")));
}

#[test]
fn the_catalogue_pins_every_file_and_knows_every_shape() {
    let models = CATALOGUE.models.iter().map(|entry| &entry.source);
    let sources = models.chain(CATALOGUE.helpers.iter().map(|helper| &helper.source));
    for source in sources {
        let lengths = (source.sha256.as_ref().map(String::len), source.revision.len());
        assert_eq!(lengths, (Some(64), 40), "{source:?}");
    }
    assert!(CATALOGUE.models.iter().all(|entry| entry.shape.is_some()));
}

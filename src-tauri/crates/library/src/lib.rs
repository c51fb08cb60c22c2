//! Gets models onto this computer. The only code in Conclave that uses the network.
//!
//! A model is built in a work folder and moved into place whole, so one that is there is usable.

mod catalogue;
mod checkpoint;
mod convert;
mod download;
mod pin;
mod q4k;

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
    time::Duration,
};

pub use catalogue::{CATALOGUE, Catalogue, Entry, Quantization, Source};
use conclave_engine::{ModelFile, Stop};

pub const EMBEDDER: &str = "all-minilm-l6-v2";
const WEIGHTS: &str = "model.safetensors";
/// How soon a wait notices a stop.
const POLL: Duration = Duration::from_millis(100);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Hub(String),
    #[error("{0}")]
    Checkpoint(String),
    #[error("it needs {} MB free in {}, which has {} MB", .needed / 1_000_000, .folder.display(), .free / 1_000_000)]
    NoSpace { needed: u64, free: u64, folder: PathBuf },
    #[error("its files cannot be written or read: {0}")]
    Io(#[from] io::Error),
    #[error("it was stopped")]
    Stopped,
}

impl Error {
    /// Advice on the hub's answer, or on there being none.
    fn hub(status: Option<u16>) -> Self {
        Self::Hub(match status {
            Some(401) => "the hub wants a token (401). Set HF_TOKEN to a valid one".into(),
            Some(403) => {
                "the hub refuses access (403). Check the model's terms and your HF_TOKEN".into()
            }
            Some(404) => {
                "the hub does not have it (404). Check HF_ENDPOINT if you have set it".into()
            }
            Some(429) => "the hub has had too many requests (429). Wait a few minutes".into(),
            Some(other) => format!("the hub fails ({other}). Try again later"),
            None => {
                "the hub cannot be reached. Check your connection; a download resumes where it stopped"
                    .into()
            }
        })
    }
}

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Waiting,
    Downloading,
    Verifying,
    Quantizing,
}

/// Who is waiting for a model: they hear of its progress in bytes, and can stop it.
pub struct Watcher<'a> {
    pub stop: &'a Stop,
    pub progress: &'a mut dyn FnMut(Stage, u64, u64),
}

impl Watcher<'_> {
    fn report(&mut self, stage: Stage, done: u64, total: u64) -> Result<()> {
        (self.progress)(stage, done, total);
        if self.stop.is_requested() { Err(Error::Stopped) } else { Ok(()) }
    }
}

pub struct Library {
    folder: PathBuf,
    /// The hub's address, when it is not the one that `HF_ENDPOINT` or the default gives.
    endpoint: Option<String>,
}

impl Library {
    pub fn new(folder: PathBuf, endpoint: Option<String>) -> Self {
        Self { folder, endpoint }
    }

    pub fn path(&self, entry: &Entry) -> PathBuf {
        self.folder.join(format!("{}.gguf", entry.name))
    }

    pub fn embedder_path(&self) -> PathBuf {
        self.folder.join(EMBEDDER)
    }

    /// Downloads a model, and quantizes a checkpoint, unless it is there. A stopped download resumes.
    pub fn get(&self, entry: &Entry, watcher: &mut Watcher) -> Result<()> {
        let source = &entry.source;
        let files = ["config.json", "tokenizer.json", "tokenizer_config.json"];
        let files = if source.is_ready_made() { &[][..] } else { &files };
        self.install(&self.path(entry), source, files, watcher, |work, watcher| {
            let mut model = work.join(&source.file);
            if !source.is_ready_made() {
                model.set_extension("gguf");
                convert::to_gguf(work, entry, &model, watcher)?;
            }
            ModelFile::open(&model)
                .map_err(|cause| Error::Checkpoint(format!("its file {cause}")))?;
            Ok(model)
        })
    }

    pub fn get_embedder(&self, watcher: &mut Watcher) -> Result<()> {
        let files = ["config.json", "tokenizer.json"];
        self.install(&self.embedder_path(), &CATALOGUE.embedder, &files, watcher, |work, _| {
            Ok(work.to_owned())
        })
    }

    fn install(
        &self,
        target: &Path,
        source: &Source,
        small_files: &[&str],
        watcher: &mut Watcher,
        build: impl FnOnce(&Path, &mut Watcher) -> Result<PathBuf>,
    ) -> Result<()> {
        if target.exists() {
            return Ok(());
        }
        fs::create_dir_all(&self.folder)?;
        let _one_download = lock(&target.with_added_extension("lock"), watcher)?;
        if target.exists() {
            return Ok(());
        }
        let work = target.with_added_extension("partial");
        let have = fs::metadata(work.join(&source.file)).map_or(0, |file| file.len());
        // A checkpoint and its quantized file, which is at most 60% of it, are there together.
        let quantized = if source.is_ready_made() { 0 } else { source.bytes * 3 / 5 };
        let needed = (source.bytes + quantized).saturating_sub(have);
        let free = fs4::available_space(&self.folder)?;
        if free < needed {
            return Err(Error::NoSpace { needed, free, folder: self.folder.clone() });
        }
        fs::create_dir_all(&work)?;
        download::files(self.endpoint.as_deref(), source, small_files, &work, watcher)
            .inspect_err(|_| {
                let _unless_it_holds_a_part = fs::remove_dir(&work);
            })?;
        fs::rename(build(&work, watcher)?, target)?;
        if work.exists() {
            fs::remove_dir_all(&work)?;
        }
        Ok(())
    }
}

fn lock(path: &Path, watcher: &mut Watcher) -> Result<File> {
    let file = File::create(path)?;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(cause)) => return Err(cause.into()),
            Err(TryLockError::WouldBlock) => watcher.report(Stage::Waiting, 0, 0)?,
        }
        std::thread::sleep(POLL);
    }
}

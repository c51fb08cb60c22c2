//! Carrying a model and the helper models to a computer that is never online: their files in a folder,
//! with a manifest of their hashes. A folder can hold several packs.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use crate::{
    CATALOGUE, Error, Found, Helper, ModelFolder, Record, Result, Watcher, check_space, file_name,
    install, lock, name, paths_in,
    record::{self, Hash, Hashes},
    size_of_file, supported,
};

const MANIFEST: &str = ".pack.json";

#[derive(Serialize, Deserialize)]
struct Manifest {
    #[serde(flatten)]
    model: Record,
    /// By their jobs. One that it was packed without has no files.
    #[serde(flatten)]
    helpers: BTreeMap<String, Hashes>,
}

impl Manifest {
    fn packed_helpers(&self) -> impl Iterator<Item = (&'static Helper, &Hashes)> {
        let helpers = CATALOGUE.helpers.iter();
        let named = helpers.filter_map(|helper| Some((helper, self.helpers.get(&helper.job)?)));
        named.filter(|(_, hashes)| !hashes.is_empty())
    }
}

impl Record {
    /// For a file that is not one of Conclave's own.
    pub fn of_file(path: &Path, found: Option<&Found>) -> Self {
        let title = found.map_or(name::stem(&file_name(path)).into(), |found| found.title.clone());
        Self { name: name::own(&title), title, ..Self::default() }
    }
}

fn copy(from: &Path, to: &Path, watcher: &mut Watcher) -> Result<Hash> {
    let mut file = File::create(to)?;
    let hash = record::hash(from, &mut file, watcher)?;
    file.sync_all()?;
    Ok(hash)
}

fn copy_checked(from: &Path, to: &Path, expected: &Hash, watcher: &mut Watcher) -> Result<()> {
    let fault = match size_of_file(from) {
        _ if !from.is_file() => "is missing".into(),
        bytes if bytes != expected.bytes => format!("has {bytes} bytes, not {}", expected.bytes),
        _ if copy(from, to, watcher)? == *expected => return Ok(()),
        _ => "has the wrong SHA-256".into(),
    };
    Err(Error::Refused(format!("{} {fault}. Copy or make the pack again", from.display())))
}

impl ModelFolder {
    /// Writes the model whose first file is `path` into `folder`, with the helpers that are here.
    pub fn pack(
        &self,
        model: Record,
        path: &Path,
        folder: &Path,
        watcher: &mut Watcher,
    ) -> Result<()> {
        let parts = name::siblings(&file_name(path));
        let names = name::files(&model.name, parts.len());
        let manifest_path = folder.join(name::key(&model.name) + MANIFEST);
        if let Some(name) = names.iter().find(|name| folder.join(name).exists())
            && !manifest_path.exists()
        {
            return Err(Error::Refused(format!("{name} is there already. Choose another folder")));
        }
        // Each file, its name in the pack, and the helper that it belongs to.
        let mut copies = Vec::new();
        for (part, name) in parts.iter().zip(names) {
            copies.push((path.with_file_name(part), PathBuf::from(name), None));
        }
        for helper in CATALOGUE.helpers.iter().filter(|helper| self.has_helper(helper)) {
            let (from, to) = (self.helper_path(helper), Path::new(&helper.name));
            copies
                .extend(helper.files().map(|file| (from.join(file), to.join(file), Some(helper))));
        }
        fs::create_dir_all(folder)?;
        check_space(folder, copies.iter().map(|(from, ..)| size_of_file(from)).sum())?;

        // Nothing that is there is replaced until all is copied.
        let work = tempfile::Builder::new().prefix(".partial").tempdir_in(folder)?;
        let staged = |at: usize| work.path().join(at.to_string());
        let helpers = CATALOGUE.helpers.iter().map(|helper| (helper.job.clone(), Hashes::new()));
        let template = self.template_of(path)?;
        let model = Record { files: Hashes::new(), checked: Default::default(), template, ..model };
        let mut manifest = Manifest { model, helpers: helpers.collect() };
        for (at, (from, to, helper)) in copies.iter().enumerate() {
            let hashes = match helper {
                Some(helper) => manifest.helpers.entry(helper.job.clone()).or_default(),
                None => &mut manifest.model.files,
            };
            hashes.insert(file_name(to), copy(from, &staged(at), watcher)?);
        }
        for (at, (_, to, _)) in copies.iter().enumerate() {
            fs::create_dir_all(folder.join(to).with_file_name(""))?;
            fs::rename(staged(at), folder.join(to))?;
        }
        record::write_json(&manifest_path, &manifest)
    }

    /// The manifests in a folder, or the one that `path` is.
    pub fn packs_at(path: &Path) -> Vec<PathBuf> {
        let mut paths = if path.is_dir() { paths_in(path) } else { vec![path.into()] };
        // macOS leaves a hidden twin of each file on a foreign drive.
        paths.retain(|path| {
            file_name(path).ends_with(MANIFEST) && !file_name(path).starts_with('.')
        });
        paths
    }

    /// Installs a pack, checking every file, and gives its model's name.
    pub fn unpack(&self, manifest: &Path, watcher: &mut Watcher) -> Result<String> {
        let folder = manifest.parent().expect("it is a file");
        let bytes = supported::read_small(manifest)?.unwrap_or_default();
        let sound = |manifest: &Manifest| {
            let is_whole = |(helper, hashes): (&Helper, &Hashes)| {
                helper.files().all(|file| hashes.contains_key(file))
            };
            let model = &manifest.model;
            model.is_sound() && !model.files.is_empty() && manifest.packed_helpers().all(is_whole)
        };
        let read: Manifest =
            serde_json::from_slice(&bytes).ok().filter(sound).ok_or_else(|| {
                Error::Refused(format!("{} is damaged. Make the pack again", manifest.display()))
            })?;
        let model = &read.model;
        let total =
            |hashes: &Hashes| hashes.values().fold(0, |all, is| is.bytes.saturating_add(all));
        let _one_install = lock(&self.beside(&model.name, "lock"), watcher)?;
        if !self.is_intact(&model.name) {
            check_space(&self.folder, total(&model.files))?;
            let work = tempfile::Builder::new().prefix(".partial").tempdir_in(&self.folder)?;
            let mut files = Vec::new();
            for (file, hash) in &model.files {
                copy_checked(&folder.join(file), &work.path().join(file), hash, watcher)?;
                files.push((work.path().join(file), hash.clone()));
            }
            self.place(model, files)?;
        } else if self.record(&model.name).is_some_and(|here| here.files != model.files) {
            return Err(install::taken(&model.name));
        }
        for (helper, hashes) in read.packed_helpers() {
            self.install_helper(helper, total(hashes), watcher, |work, watcher| {
                let copied = helper.files().try_for_each(|file| {
                    let from = folder.join(&helper.name).join(file);
                    copy_checked(&from, &work.join(file), &hashes[file], watcher)
                });
                // A download must not take these for its own beginning.
                copied.inspect_err(|_| drop(fs::remove_dir_all(work)))
            })?;
        }
        Ok(read.model.name)
    }
}

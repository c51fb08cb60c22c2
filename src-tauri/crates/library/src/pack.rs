//! Carrying a model and the embedder to a computer that is never online: their files in a folder,
//! with a manifest of their hashes. A folder can hold several packs.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use crate::{
    EMBEDDER, EMBEDDER_FILES, Error, Found, Library, Record, Result, Watcher, check_space,
    file_name, install, lock, name, paths_in,
    record::{self, Hash, Hashes},
    size_of_file, supported,
};

const MANIFEST: &str = ".pack.json";

#[derive(Serialize, Deserialize)]
struct Manifest {
    #[serde(flatten)]
    model: Record,
    /// Empty if it was packed without.
    embedder: Hashes,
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

impl Library {
    /// Writes the model whose first file is `path` into `folder`, with the embedder if that is here.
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
        let mut copies: Vec<_> =
            parts.iter().map(|part| path.with_file_name(part)).zip(names.clone()).collect();
        let embedder = EMBEDDER_FILES.iter().filter(|_| self.has_embedder());
        copies.extend(
            embedder.map(|file| (self.embedder_path().join(file), format!("{EMBEDDER}/{file}"))),
        );
        fs::create_dir_all(folder)?;
        check_space(folder, copies.iter().map(|(from, _)| size_of_file(from)).sum())?;

        // Nothing that is there is replaced until all is copied.
        let work = tempfile::Builder::new().prefix(".partial").tempdir_in(folder)?;
        let staged = |to: &str| work.path().join(file_name(Path::new(to)));
        let (mut files, mut embedder) = (Hashes::new(), Hashes::new());
        for (from, to) in &copies {
            let hashes = if names.contains(to) { &mut files } else { &mut embedder };
            hashes.insert(file_name(Path::new(to)), copy(from, &staged(to), watcher)?);
        }
        if !embedder.is_empty() {
            fs::create_dir_all(folder.join(EMBEDDER))?;
        }
        copies.iter().try_for_each(|(_, to)| fs::rename(staged(to), folder.join(to)))?;
        let model = Record { files, checked: Default::default(), ..model };
        record::write_json(&manifest_path, &Manifest { model, embedder })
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
        let sound = |Manifest { model, embedder }: &Manifest| {
            let whole = EMBEDDER_FILES.iter().all(|file| embedder.contains_key(*file));
            model.is_sound() && !model.files.is_empty() && (whole || embedder.is_empty())
        };
        let Manifest { model, embedder } =
            serde_json::from_slice(&bytes).ok().filter(sound).ok_or_else(|| {
                Error::Refused(format!("{} is damaged. Make the pack again", manifest.display()))
            })?;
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
            self.place(&model, files)?;
        } else if self.record(&model.name).is_some_and(|here| here.files != model.files) {
            return Err(install::taken(&model.name));
        }
        if !embedder.is_empty() {
            self.install_embedder(total(&embedder), watcher, |work, watcher| {
                let copied = EMBEDDER_FILES.iter().try_for_each(|&file| {
                    let from = folder.join(EMBEDDER).join(file);
                    copy_checked(&from, &work.join(file), &embedder[file], watcher)
                });
                // A download must not take these for its own beginning.
                copied.inspect_err(|_| drop(fs::remove_dir_all(work)))
            })?;
        }
        Ok(model.name)
    }
}

//! Models that are used where they lie: other programs', and those in folders that the user has
//! added. Nothing here writes to such a folder, or opens a model.

use std::{
    collections::HashSet,
    fs, io,
    path::{Path, PathBuf},
};

use itertools::Itertools;
use walkdir::WalkDir;

use crate::{Error, ModelFolder, Result, Watcher, file_name, hub, lock, name, paths_in, record};

const ADDED: &str = "folders.json";
/// These bound the look into a folder that holds much else, such as a whole home.
const MOST_DEPTH: usize = 6;
const MOST_ENTRIES: usize = 50_000;
const OLLAMA_WEIGHTS: &str = "application/vnd.ollama.image.model";
const MOST_MANIFEST_BYTES: u64 = 1 << 20;

#[derive(Debug, Clone)]
pub struct Found {
    /// Such as `lmstudio:qwen3-4b-q8_0`. Only found models' names have a colon and no slash.
    pub name: String,
    pub title: String,
    /// A program's name, or a folder.
    pub place: String,
    pub path: PathBuf,
}

impl Found {
    fn file(prefix: &str, place: &str, path: PathBuf) -> Self {
        // Jan calls every file model.gguf.
        let title = match name::stem(&file_name(&path)) {
            "model" => path.parent().map(file_name).unwrap_or_default(),
            stem => stem.to_owned(),
        };
        let name = format!("{prefix}:{}", name::simple(&title));
        Self { name, title, place: place.into(), path }
    }

    /// Whether it is this file, by whatever links.
    pub fn is_at(&self, path: &Path) -> bool {
        real(&self.path) == real(path)
    }
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

fn files_under(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let walk = WalkDir::new(folder).follow_links(true).max_depth(MOST_DEPTH).sort_by_file_name();
    walk.into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !file_name(entry.path()).starts_with('.'))
        .take(MOST_ENTRIES)
        .flatten()
        .filter(|entry| entry.file_type().is_file())
        .map(walkdir::DirEntry::into_path)
}

/// Leaves out image projectors, and all but the first part of a split model.
fn ggufs(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    files_under(folder).filter(|path| {
        let file = file_name(path).to_lowercase();
        let later_part = name::split(&file).is_some_and(|(_, index, _)| index > 1);
        file.ends_with(".gguf") && !file.contains("mmproj") && !later_part
    })
}

/// A manifest is at `manifests/HOST/OWNER/MODEL/TAG`, and names its weights by their hash.
fn ollama(folder: &Path) -> Vec<Found> {
    let model = |path: PathBuf| {
        let bytes = (crate::size_of_file(&path) < MOST_MANIFEST_BYTES).then(|| fs::read(&path))?;
        let manifest: serde_json::Value = serde_json::from_slice(&bytes.ok()?).ok()?;
        let weights =
            manifest["layers"].as_array()?.iter().find(|is| is["mediaType"] == OLLAMA_WEIGHTS)?;
        let blob = weights["digest"].as_str()?.replace(':', "-");
        let [tag, model, owner] = [0, 1, 2].map(|up| path.ancestors().nth(up).map(file_name));
        let owner = owner.filter(|owner| owner != "library");
        let title = owner.into_iter().chain(model).join("/");
        let tag = tag.filter(|tag| tag != "latest");
        let title = [title].into_iter().chain(tag).join(":");
        name::is_file_name(&blob).then(|| Found {
            name: format!("ollama:{}", title.split(':').map(name::simple).join(":")),
            title,
            place: "Ollama".into(),
            path: folder.join("blobs").join(blob),
        })
    };
    files_under(&folder.join("manifests")).filter_map(model).collect()
}

/// Each file once, though a repository is there in several revisions.
fn hub_cache(cache: &Path) -> Vec<Found> {
    let mut found = Vec::new();
    for repository in paths_in(cache).iter().filter(|is| file_name(is).starts_with("models--")) {
        let mut seen = HashSet::new();
        for snapshot in hub::snapshots(repository) {
            let new = ggufs(&snapshot)
                .filter(|path| seen.insert(path.strip_prefix(&snapshot).ok().map(Path::to_owned)));
            found.extend(new.map(|path| Found::file("hf", "Hugging Face cache", path)));
        }
    }
    found
}

/// A file that is gone stays listed, so that the user is told.
fn at_added(path: &Path) -> Vec<Found> {
    let found = |folder: &Path, file| Found::file("local", &folder.to_string_lossy(), file);
    if path.is_dir() {
        ggufs(path).map(|file| found(path, file)).chain(ollama(path)).collect()
    } else if path.exists() || file_name(path).ends_with(".gguf") {
        vec![found(path.parent().unwrap_or(path), path.into())]
    } else {
        Vec::new()
    }
}

impl ModelFolder {
    pub fn found(&self) -> Vec<Found> {
        let mut all = Vec::new();
        for (prefix, program, folders) in self.places.programs() {
            let files = folders.iter().flat_map(|folder| ggufs(folder));
            all.extend(files.map(|file| Found::file(prefix, program, file)));
        }
        all.extend(self.places.ollama.iter().flat_map(|folder| ollama(folder)));
        all.extend(self.hub.cache.iter().flat_map(|cache| hub_cache(cache)));
        all.extend(self.added().unwrap_or_default().iter().flat_map(|path| at_added(path)));
        // Two of Ollama's names can share one file, and the user may know it by either.
        let mut seen = HashSet::new();
        let tag = |model: &Found| model.name.starts_with("ollama:").then(|| model.name.clone());
        all.retain(|model| seen.insert((real(&model.path), tag(model))));
        // Namesakes are all marked, so that no name ever passes from one file to another.
        let counts = all.iter().counts_by(|model| model.name.clone());
        for model in all.iter_mut().filter(|model| counts[&model.name] > 1) {
            model.name = format!("{}-{}", model.name, name::mark(&model.path.to_string_lossy()));
        }
        all
    }

    /// Those in a folder, or the one in a file, whether or not it has been added.
    pub fn models_at(path: &Path) -> Vec<PathBuf> {
        at_added(path).into_iter().map(|model| model.path).collect()
    }

    /// The folders and files that the user has added.
    pub fn added(&self) -> Result<Vec<PathBuf>> {
        let path = self.folder.join(ADDED);
        match fs::read(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            bytes => serde_json::from_slice(&bytes?).map_err(|cause| {
                let path = path.display();
                Error::Refused(format!("{path} is damaged ({cause}). Mend or delete it"))
            }),
        }
    }

    /// `path` is absolute.
    pub fn add(&self, path: &Path) -> Result<()> {
        self.change_added(|added| {
            if !added.iter().any(|known| real(known) == real(path)) {
                added.push(path.into());
            }
        })
    }

    /// False if it had not been added.
    pub fn forget(&self, path: &Path) -> Result<bool> {
        let is_it = |known: &PathBuf| real(known) == real(path);
        if !self.added()?.iter().any(is_it) {
            return Ok(false);
        }
        self.change_added(|added| added.retain(|known| !is_it(known))).map(|()| true)
    }

    fn change_added(&self, change: impl FnOnce(&mut Vec<PathBuf>)) -> Result<()> {
        let path = self.folder.join(ADDED);
        let _one_change =
            Watcher::none(|watcher| lock(&path.with_added_extension("lock"), watcher))?;
        let mut added = self.added()?;
        change(&mut added);
        record::write_json(&path, &added)
    }
}

//! Models that are used where they lie: other programs', and those in folders that the user has
//! added. Nothing here writes to such a folder, or opens a model.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use conclave_engine::gguf::Piece;
use itertools::Itertools;
use walkdir::WalkDir;

use crate::{ModelFolder, Result, file_name, hub, name, ollama, paths_in, real, record};

const ADDED: &str = "folders.json";
/// These bound the look into a folder that holds much else, such as a whole home.
const MOST_DEPTH: usize = 6;
const MOST_ENTRIES: usize = 50_000;

#[derive(Debug, Clone)]
pub struct Found {
    /// Such as `lmstudio:qwen3-4b-q8_0`. Only found models' names have a colon and no slash.
    pub name: String,
    pub title: String,
    /// A program's name, or a folder.
    pub place: String,
    pub path: PathBuf,
    /// Why it cannot be used, whatever its file holds. It completes "the model X …".
    pub problem: Option<&'static str>,
}

impl Found {
    fn file(prefix: &str, place: &str, path: PathBuf) -> Self {
        // Jan calls every file model.gguf.
        let title = match name::stem(&file_name(&path)) {
            "model" => path.parent().map(file_name).unwrap_or_default(),
            stem => stem.to_owned(),
        };
        let name = format!("{prefix}:{}", name::simple(&title));
        Self { name, title, place: place.into(), path, problem: None }
    }

    /// Whether it is this file, by whatever links, or one of Ollama's copies of it.
    pub fn is_at(&self, path: &Path) -> bool {
        let is_a_copy =
            self.name.starts_with("ollama:") && self.path.file_name() == path.file_name();
        is_a_copy || real(&self.path) == real(path)
    }
}

pub(crate) fn files_under(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let walk = WalkDir::new(folder).follow_links(true).max_depth(MOST_DEPTH).sort_by_file_name();
    walk.into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !file_name(entry.path()).starts_with('.'))
        .take(MOST_ENTRIES)
        .flatten()
        .filter(|entry| entry.file_type().is_file())
        .map(walkdir::DirEntry::into_path)
}

/// Leaves out image projectors, and all but the first part of a split model. A file that is in
/// pieces is there by its first until they are joined, so that the user is told.
fn ggufs(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    files_under(folder).filter(|path| {
        let file = file_name(path).to_lowercase();
        let later_part = name::split(&file).is_some_and(|(_, index, _)| index > 1);
        let unjoined = Piece::named(path)
            .is_some_and(|piece| piece.number == 1 && !path.with_file_name(piece.whole).exists());
        (file.ends_with(".gguf") || unjoined) && !file.contains("mmproj") && !later_part
    })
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
        ggufs(path).map(|file| found(path, file)).chain(ollama::models(path)).collect()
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
        all.extend(self.places.ollama().iter().flat_map(|folder| ollama::models(folder)));
        all.extend(self.hub.cache.iter().flat_map(|cache| hub_cache(cache)));
        all.extend(self.added().unwrap_or_default().iter().flat_map(|path| at_added(path)));
        // Two of Ollama's names can share one file, and the user may know it by either. A blob is
        // named by its hash, so the copy in a folder that Ollama has moved from is the same model.
        let mut seen = HashSet::new();
        all.retain(|model| {
            seen.insert(match model.name.starts_with("ollama:") {
                true => (file_name(&model.path).into(), Some((model.name.clone(), model.problem))),
                false => (real(&model.path), None),
            })
        });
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
        record::read_json(&self.folder.join(ADDED))
    }

    /// `path` is absolute.
    pub fn add(&self, path: &Path) -> Result<()> {
        self.change_added(|added| {
            if !added.iter().any(|known| real(known) == real(path)) {
                added.push(path.into());
            }
        })
    }

    /// Forgets its template too. False if it had neither been added nor been given one.
    pub fn forget(&self, path: &Path) -> Result<bool> {
        let is_it = |known: &PathBuf| real(known) == real(path);
        let had_template = self.forget_template(path)?;
        if !self.added()?.iter().any(is_it) {
            return Ok(had_template);
        }
        self.change_added(|added| added.retain(|known| !is_it(known))).map(|()| true)
    }

    fn change_added(&self, change: impl FnOnce(&mut Vec<PathBuf>)) -> Result<()> {
        record::change_json(&self.folder.join(ADDED), change)
    }
}

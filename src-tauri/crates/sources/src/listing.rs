//! Finding the files in what the user gives, without opening any.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

use ignore::WalkBuilder;
use itertools::Itertools;

use crate::file::folder_of;
use crate::limits::{MOST_FILE_BYTES, MOST_FILES};
use crate::{FileError, GatherError, secrets};

pub struct Entry {
    /// As the user would write it.
    pub path: PathBuf,
    /// With links resolved: no two entries have the same.
    pub real: PathBuf,
    /// The real folder that reading it must stay in.
    pub folder: PathBuf,
    pub size: u64,
    /// Why it is not to be opened.
    pub refusal: Option<String>,
    /// Whether the user named this very file, and not only a folder that holds it.
    pub is_named: bool,
    /// The names on the way to it, of which the last `depth` make its title.
    names: Vec<String>,
    depth: usize,
}

impl Entry {
    fn new(path: PathBuf, folder: &Path, depth: usize) -> Self {
        let whole = std::path::absolute(&path).unwrap_or_else(|_| path.clone());
        let names = whole.components().filter_map(|part| match part {
            Component::Normal(name) => Some(name.to_string_lossy().into_owned()),
            _ => None,
        });
        let (real, size, refusal) = match examine(&path, folder) {
            Ok((real, size)) => (real, size, None),
            Err(reason) => (whole.clone(), 0, Some(reason)),
        };
        let (names, folder) = (names.collect(), folder.into());
        Self { names, path, real, folder, size, refusal, is_named: false, depth }
    }

    /// Leaves it unread, unless the user names it.
    fn held_back(self, why: Option<&str>) -> Self {
        let Some(why) = why else { return self };
        Self { refusal: Some(secrets::refusal(why)), size: 0, ..self }
    }

    pub fn title(&self) -> String {
        self.names[self.names.len().saturating_sub(self.depth)..].join("/")
    }
}

/// The real path and the size.
fn examine(path: &Path, folder: &Path) -> Result<(PathBuf, u64), String> {
    let reason = |error| FileError::from(error).to_string();
    let real = match path.canonicalize() {
        Err(_) if path.is_symlink() => return Err("it is a link that leads nowhere".into()),
        real => real.map_err(reason)?,
    };
    if !real.starts_with(folder) {
        return Err("it is a link that leads out of the folder".into());
    }
    let metadata = real.metadata().map_err(reason)?;
    if metadata.is_dir() {
        return Err("it is a link to a folder".into());
    }
    if !metadata.is_file() {
        return Err(FileError::NotAFile.to_string());
    }
    Ok((real, metadata.len()))
}

/// Sorted by title.
pub fn list(paths: &[PathBuf]) -> Result<Vec<Entry>, GatherError> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut listed: HashMap<PathBuf, usize> = HashMap::new();
    for given in paths {
        let real = given
            .canonicalize()
            .map_err(|why| GatherError::Unreadable(given.clone(), why.into()))?;
        let mut add = |entry: Entry| {
            if entry.size > MOST_FILE_BYTES {
                return Err(GatherError::FileTooLarge(entry.path));
            }
            match listed.get(&entry.real) {
                Some(&at) if entry.is_named && !entries[at].is_named => {
                    let known = &mut entries[at];
                    (known.refusal, known.size, known.is_named) = (entry.refusal, entry.size, true);
                }
                // A file goes by its own name rather than by that of a link to it.
                Some(&at) if entries[at].path.is_symlink() && !entries[at].is_named => {
                    entries[at] = entry
                }
                Some(_) => {}
                None if entries.len() == MOST_FILES => {
                    return Err(GatherError::TooManyFiles(given.clone()));
                }
                None => {
                    listed.insert(entry.real.clone(), entries.len());
                    entries.push(entry);
                }
            }
            Ok(())
        };
        if real.is_dir() {
            walk(given, &real).try_for_each(add)?;
        } else {
            add(Entry { is_named: true, ..Entry::new(given.clone(), &folder_of(&real), 1) })?;
        }
    }
    tell_apart(&mut entries);
    entries.sort_by_cached_key(Entry::title);
    Ok(entries)
}

/// With `own_rules`, it also leaves out what git is told to ignore on this computer alone.
fn walker(real: &Path, own_rules: bool) -> ignore::Walk {
    // Outside a repository, nothing says how far up the rules of the folders above should count.
    let is_in_repository = real.ancestors().any(|folder| folder.join(".git").exists());
    WalkBuilder::new(real)
        .standard_filters(false)
        .git_ignore(true)
        .git_exclude(own_rules)
        .git_global(own_rules && is_in_repository)
        .parents(is_in_repository)
        .require_git(is_in_repository)
        .hidden(true)
        // A rule such as `!.env` would otherwise bring a hidden file back.
        .filter_entry(|found| !found.file_name().as_encoded_bytes().starts_with(b"."))
        .sort_by_file_name(Ord::cmp)
        .build()
}

fn walk<'a>(given: &'a Path, real: &'a Path) -> impl Iterator<Item = Entry> + 'a {
    let entry = move |path: &Path| {
        let within = path.strip_prefix(real).ok()?;
        Some(Entry::new(given.join(within), real, within.components().count().max(1)))
    };
    // Nobody sees those rules in the folder, so what they leave out is named. Both walks are sorted.
    let mut wanted = walker(real, true).flatten().map(|found| found.into_path()).peekable();
    let mut left_out: Option<PathBuf> = None;
    walker(real, false).filter_map(move |found| match found {
        Ok(found) if left_out.as_ref().is_some_and(|out| found.path().starts_with(out)) => None,
        Ok(found) => {
            while wanted.next_if(|path| path.as_path() < found.path()).is_some() {}
            if wanted.peek().is_none_or(|path| path != found.path()) {
                let why = "git is told to ignore it on this computer";
                return Some(entry(left_out.insert(found.into_path()))?.held_back(Some(why)));
            }
            let is_folder = found.file_type().is_some_and(|kind| kind.is_dir());
            let entry = entry(found.path()).filter(|_| !is_folder)?;
            let why = secrets::by_name(&entry.path).or(secrets::by_name(&entry.real));
            Some(entry.held_back(why))
        }
        Err(error) => {
            // An error of another kind is a bad line in a .gitignore, which git passes over too.
            let reason = FileError::from(std::io::Error::from(error.io_error()?.kind()));
            Some(Entry { refusal: Some(reason.to_string()), ..entry(path_in(&error)?)? })
        }
    })
}

fn path_in(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithPath { path, .. } => Some(path),
        ignore::Error::WithDepth { err, .. } => path_in(err),
        _ => None,
    }
}

fn tell_apart(entries: &mut [Entry]) {
    loop {
        let shared: HashSet<_> = entries.iter().map(Entry::title).duplicates().collect();
        let mut has_changed = false;
        for entry in entries.iter_mut() {
            if entry.depth < entry.names.len() && shared.contains(&entry.title()) {
                entry.depth += 1;
                has_changed = true;
            }
        }
        if !has_changed {
            return;
        }
    }
}

//! Reading the files and folders that the user gives.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use crate::formats::{Format, extract};
use crate::limits::{MB, MOST_FILE_BYTES, MOST_FILES, MOST_TEXT_BYTES};
use crate::listing::{Entry, list};
use crate::{Document, FileError, decode, secrets};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Gathered {
    /// Sorted by title.
    pub documents: Vec<Document>,
    /// One for each document.
    pub paths: Vec<PathBuf>,
    /// Each name with a reason that reads after "cannot read NAME: ".
    pub skipped: Vec<(String, String)>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum GatherError {
    #[error("Cannot read {}: {}.", .0.display(), .1)]
    Unreadable(PathBuf, FileError),
    #[error(
        "{} is larger than the limit of {} MB for one file. Leave it out, or list it in a .gitignore file.",
        .0.display(), MOST_FILE_BYTES / MB
    )]
    FileTooLarge(PathBuf),
    #[error(
        "{} takes the documents past the limit of {},{:03} files. Give a smaller folder, or list some files in a .gitignore file.",
        .0.display(), MOST_FILES / 1000, MOST_FILES % 1000
    )]
    TooManyFiles(PathBuf),
    #[error(
        "{} takes the documents past the limit of {} MB of text. Give fewer files, or list some in a .gitignore file.",
        .0.display(), MOST_TEXT_BYTES / MB
    )]
    TooMuchText(PathBuf),
}

/// Reads files, and folders to any depth, without their hidden and ignored files and their secrets.
///
/// A title is the path from the given folder, or a given file's name. Titles that would be the same
/// gain as many of the folders above as tell them apart.
pub fn gather(paths: &[PathBuf]) -> Result<Gathered, GatherError> {
    let entries = list(paths)?;
    refuse_too_much_plain_text(&entries)?;
    let mut read: HashMap<&PathBuf, Result<Document, String>> = HashMap::new();
    let mut taken_in = HashSet::new();
    let mut total = 0;
    for entry in &entries {
        if taken_in.contains(&entry.real) {
            continue;
        }
        let outcome = read_entry(entry).map(|(document, inputs)| {
            for input in inputs {
                if let Some(Ok(part)) = read.remove(&input) {
                    total -= part.text.len();
                }
                taken_in.insert(input);
            }
            total += document.text.len();
            document
        });
        if total as u64 > MOST_TEXT_BYTES {
            return Err(GatherError::TooMuchText(entry.path.clone()));
        }
        read.insert(&entry.real, outcome);
    }
    let mut gathered = Gathered::default();
    for entry in &entries {
        match read.remove(&entry.real) {
            Some(Ok(document)) => {
                gathered.documents.push(Document { title: entry.title(), ..document });
                gathered.paths.push(entry.path.clone());
            }
            Some(Err(reason)) => gathered.skipped.push((entry.title(), reason)),
            None => {}
        }
    }
    Ok(gathered)
}

/// Its document and the files that it takes in, or why it is skipped.
fn read_entry(entry: &Entry) -> Result<(Document, Vec<PathBuf>), String> {
    if let Some(reason) = &entry.refusal {
        return Err(reason.clone());
    }
    let (document, inputs) = extract(&entry.path, &entry.folder).map_err(|why| why.to_string())?;
    if !entry.is_named {
        if let Some(why) = secrets::by_content(&document.text) {
            return Err(secrets::refusal(why));
        }
        if inputs.iter().any(|input| secrets::by_name(input).is_some()) {
            return Err(secrets::refusal("it takes in a key or a credentials file"));
        }
    }
    Ok((document, inputs))
}

/// A plain file's size is that of its text, so too many of them are refused before any is read.
fn refuse_too_much_plain_text(entries: &[Entry]) -> Result<(), GatherError> {
    if entries.iter().map(|entry| entry.size).sum::<u64>() <= MOST_TEXT_BYTES {
        return Ok(());
    }
    let mut total = 0;
    for entry in entries.iter().filter(|entry| entry.refusal.is_none() && is_plain(entry)) {
        total += entry.size;
        if total > MOST_TEXT_BYTES {
            return Err(GatherError::TooMuchText(entry.path.clone()));
        }
    }
    Ok(())
}

fn is_plain(entry: &Entry) -> bool {
    let mut start = Vec::new();
    File::open(&entry.path).and_then(|file| file.take(4096).read_to_end(&mut start)).is_ok()
        && matches!(Format::of(&entry.path, &start), Format::Plain | Format::Markdown | Format::Rst)
        && !start.contains(&0)
        && decode(&start).is_ok()
}

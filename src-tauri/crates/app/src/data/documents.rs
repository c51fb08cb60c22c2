//! Reading the files that the user names.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use conclave_debate::WorkFile;
use conclave_home::absolute;
use conclave_record::{Failure, Result};
use conclave_sources::{Document, FileError, Gathered, MOST_FILE_BYTES};
use serde::Serialize;
use ts_rs::TS;

/// This many files have a notice of their own, and the rest share one.
const NAMED_FILES: usize = 20;
/// A notice names this many unread parts of a file, and counts the rest.
const NAMED_PARTS: usize = 12;

#[derive(Debug, Clone, Serialize, TS)]
pub struct DocumentView {
    /// As the seats read it.
    pub text: String,
    /// All that the text leaves out, each with its places.
    pub unread: Vec<String>,
    /// The same in a few sentences.
    pub notice: Option<String>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct FileView {
    pub path: String,
    pub name: String,
    /// Of its text.
    pub bytes: u32,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct SkippedView {
    pub name: String,
    pub why: String,
}

/// Takes a pipe too, which has no size to ask for and may never end.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MOST_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|cause| Failure::unreadable(path, cause))?;
    if bytes.len() as u64 > MOST_FILE_BYTES {
        return Err(Failure::unreadable(path, FileError::TooLarge));
    }
    Ok(bytes)
}

/// A user's text file, in whichever common encoding it has.
pub fn read_text(path: &Path) -> Result<String> {
    conclave_sources::decode(&read_bytes(path)?).map_err(|cause| Failure::unreadable(path, cause))
}

pub fn absolute_paths<'a>(paths: impl IntoIterator<Item = &'a String>) -> Result<Vec<PathBuf>> {
    paths.into_iter().map(|path| absolute(Path::new(path))).collect()
}

pub fn gather(paths: &[PathBuf]) -> Result<Gathered> {
    conclave_sources::gather(paths).map_err(Failure::bad_input)
}

pub fn work_file(Document { title, text, landmarks, .. }: Document) -> WorkFile {
    WorkFile { name: title, text, landmarks }
}

pub fn document(WorkFile { name, text, landmarks }: WorkFile) -> Document {
    Document { title: name, text, landmarks, unread: Vec::new() }
}

pub fn files(gathered: &Gathered) -> Vec<FileView> {
    let view = |(document, path): (&Document, &PathBuf)| FileView {
        path: path.to_string_lossy().into_owned(),
        name: document.title.clone(),
        bytes: document.text.len() as u32,
    };
    gathered.documents.iter().zip(&gathered.paths).map(view).collect()
}

pub fn skipped(gathered: &Gathered) -> Vec<SkippedView> {
    let view =
        |(name, why): &(String, String)| SkippedView { name: name.clone(), why: why.clone() };
    gathered.skipped.iter().map(view).collect()
}

/// A notice for each of the first files, and one that lists the rest after `also`.
fn notices<T>(
    files: &[T],
    notice: impl Fn(&T) -> String,
    name: impl Fn(&T) -> &str,
    also: &str,
) -> Vec<String> {
    let (named, rest) = files.split_at(files.len().min(NAMED_FILES));
    let rest: Vec<_> = rest.iter().map(name).collect();
    let last = (!rest.is_empty()).then(|| format!("{also}: {}.", rest.join(", ")));
    named.iter().map(notice).chain(last).collect()
}

pub fn skip_notices(skipped: &[SkippedView]) -> Vec<String> {
    let notice = |SkippedView { name, why }: &SkippedView| format!("Skipped {name}: {why}.");
    notices(skipped, notice, |file| &file.name, "Also skipped")
}

/// A sentence for each document whose text leaves something out.
pub fn unread_notices<'a>(documents: impl IntoIterator<Item = &'a Document>) -> Vec<String> {
    let partial: Vec<_> = documents.into_iter().filter(|one| !one.unread.is_empty()).collect();
    let notice = |Document { title, unread, .. }: &&Document| {
        let (parts, rest) = unread.split_at(unread.len().min(NAMED_PARTS));
        let more =
            if rest.is_empty() { String::new() } else { format!(" And {} more.", rest.len()) };
        format!("Not read in {title}: {}.{more}", parts.join(". "))
    };
    notices(&partial, notice, |document| &document.title, "Also read only in part")
}

/// A document of any kind, or the text that comes through a pipe.
pub fn read_document(path: &Path) -> Result<Document> {
    if path.metadata().is_ok_and(|about| !about.is_file() && !about.is_dir()) {
        let title = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        return Ok(Document { title, text: read_text(path)?, ..Document::default() });
    }
    conclave_sources::read_file(path).map_err(|cause| Failure::unreadable(path, cause))
}

pub fn view_document(path: &Path) -> Result<DocumentView> {
    let document = read_document(path)?;
    let notice = unread_notices([&document]).pop();
    Ok(DocumentView { text: document.text, unread: document.unread, notice })
}

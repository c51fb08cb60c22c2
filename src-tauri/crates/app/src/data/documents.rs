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

/// A notice names this many skipped files, and counts the rest.
const NAMED_SKIPS: usize = 20;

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

pub fn work_file(Document { title, text, landmarks, unread }: Document) -> WorkFile {
    WorkFile { name: title, text, landmarks, unread }
}

pub fn document(file: WorkFile) -> Document {
    let WorkFile { name, text, landmarks, unread } = file;
    Document { title: name, text, landmarks, unread }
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

pub fn skip_notices(skipped: &[SkippedView]) -> Vec<String> {
    let named = skipped.iter().take(NAMED_SKIPS);
    let named = named.map(|SkippedView { name, why }| format!("Skipped {name}: {why}."));
    let rest: Vec<_> = skipped.iter().skip(NAMED_SKIPS).map(|file| &*file.name).collect();
    named.chain((!rest.is_empty()).then(|| format!("Also skipped: {}.", rest.join(", ")))).collect()
}

/// A file's text, as the seats read it.
pub fn document_text(path: &Path) -> Result<String> {
    let read = conclave_sources::read_file(path);
    read.map(|document| document.text).map_err(|cause| Failure::unreadable(path, cause))
}

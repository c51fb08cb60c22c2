//! The user's documents on their way into a design debate or a review.

use std::path::{Path, PathBuf};

use conclave_debate::WorkFile;
use conclave_sources::{Document, Gathered};

use crate::{App, Failure, FileView, Result, SkippedView, home};

/// A notice names this many skipped files, and counts the rest.
const NAMED_SKIPS: usize = 20;

pub fn absolute_paths<'a>(paths: impl IntoIterator<Item = &'a String>) -> Result<Vec<PathBuf>> {
    paths.into_iter().map(|path| home::absolute(Path::new(path))).collect()
}

pub fn gather(paths: &[PathBuf]) -> Result<Gathered> {
    conclave_sources::gather(paths).map_err(Failure::bad_input)
}

pub fn work_file(Document { title, text, landmarks, unread }: Document) -> WorkFile {
    WorkFile { name: title, text, landmarks, unread }
}

pub fn document(file: &WorkFile) -> Document {
    let WorkFile { name, text, landmarks, unread } = file.clone();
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

impl App {
    /// A file's text, as the seats read it.
    pub fn document_text(&self, path: &Path) -> Result<String> {
        let read = conclave_sources::read_file(path);
        read.map(|document| document.text).map_err(|cause| Failure::unreadable(path, cause))
    }
}

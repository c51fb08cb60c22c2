//! The texts that the user has put on each persona's shelf.

use std::{
    fs,
    path::{Path, PathBuf},
};

use conclave_home::{self as home, write_file};
use conclave_record::{CitationView, Failure, Result};
use conclave_sources::{Document, MOST_FILES, MOST_TEXT_BYTES, Shelf};
use conclave_text as text;
use serde::Serialize;
use ts_rs::TS;

use super::Personas;
use crate::data::{documents, read_text};

/// A text on a persona's shelf.
#[derive(Debug, Clone, Serialize, TS)]
pub struct ShelfText {
    pub title: String,
    pub lines: u32,
}

/// What came of adding a file or a folder to a shelf.
#[derive(Debug, Clone, Serialize, TS)]
pub struct Shelving {
    pub texts: Vec<ShelfText>,
    /// Sentences on what was skipped or not read.
    pub notices: Vec<String>,
}

/// The lines around a quotation: `before`, `quote` and `after` follow each other in the text.
#[derive(Debug, Clone, Serialize, TS)]
pub struct Excerpt {
    pub before: String,
    pub quote: String,
    pub after: String,
}

/// A shelf's text is the file `TITLE.txt`, so a title has no character that a file's name cannot,
/// nor one that would end the tag that cites it.
fn title(Document { title: name, text, landmarks, .. }: &Document) -> String {
    let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    // Their first heading is that of a chapter or a sheet.
    let has_parts = landmarks
        .iter()
        .any(|(_, place)| place.starts_with("chapter") || place.starts_with("sheet"));
    let title = conclave_sources::title_of(text).filter(|_| !has_parts).unwrap_or(stem);
    let title = text::one_line(
        &title.replace(['/', '\\', ':', '*', '?', '"', '<', '>', '|', '[', ']'], " "),
    );
    let title = title[..title.floor_char_boundary(120)].trim_matches(['.', ' ']);
    if title.is_empty() { "Untitled".into() } else { title.into() }
}

impl Personas<'_> {
    fn shelf_folder(id: &str) -> PathBuf {
        Path::new("shelves").join(id)
    }

    /// Each text's title and file.
    pub(crate) fn shelf_files(&self, id: &str) -> Vec<(String, PathBuf)> {
        let files = home::files_in(&self.data.home.path(Self::shelf_folder(id)), "txt").into_iter();
        files
            .map(|path| (path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), path))
            .collect()
    }

    pub(crate) fn index_shelf(&self, id: &str) -> Result<Shelf> {
        let documents = self.shelf_files(id).into_iter().map(|(title, path)| {
            Ok(Document { title, text: read_text(&path)?, ..Document::default() })
        });
        Ok(Shelf::new(documents.collect::<Result<_>>()?))
    }

    pub fn shelf(&self, persona: &str) -> Result<Vec<ShelfText>> {
        let files = self.shelf_files(&self.id_of(persona)?).into_iter();
        let lines = |path: &Path| read_text(path).map_or(0, |text| text.lines().count() as u32);
        Ok(files.map(|(title, path)| ShelfText { title, lines: lines(&path) }).collect())
    }

    /// Takes the files and folders that a review takes, and keeps their text.
    pub fn add_to_shelf(&self, persona: &str, path: &Path) -> Result<Shelving> {
        let id = self.id_of(persona)?;
        let (read, skips) = if path.is_dir() {
            let gathered = documents::gather(&[path.to_owned()])?;
            let skips = documents::skip_notices(&documents::skipped(&gathered));
            (gathered.documents, skips)
        } else {
            (vec![documents::read_document(path)?], Vec::new())
        };
        if read.is_empty() {
            let message =
                format!("{} holds no text to shelve. {}", path.display(), skips.join(" "));
            return Err(Failure::bad_input(message.trim_end()));
        }
        let shelved = self.shelf_files(&id);
        let sizes = shelved.iter().flat_map(|(_, path)| path.metadata()).map(|about| about.len());
        let bytes: u64 = sizes.chain(read.iter().map(|document| document.text.len() as u64)).sum();
        if shelved.len() + read.len() > MOST_FILES || bytes > MOST_TEXT_BYTES {
            return Err(Failure::bad_input(format!(
                "a shelf holds at most {MOST_FILES} texts and {} MB. Take one off the shelf of {id} first",
                MOST_TEXT_BYTES / 1_000_000
            )));
        }
        let folder = self.data.home.folder(Self::shelf_folder(&id))?;
        let file = |title: &str| folder.join(format!("{title}.txt"));
        let shelve = |document: &Document| {
            let text = &document.text;
            let free_or_same = |title: &String| {
                !file(title).exists() || read_text(&file(title)).is_ok_and(|known| known == *text)
            };
            let title = home::numbered(&title(document))
                .find(free_or_same)
                .expect("the numbers do not end");
            write_file(&file(&title), text.as_bytes())?;
            Ok(ShelfText { title, lines: text.lines().count() as u32 })
        };
        let texts = read.iter().map(shelve).collect::<Result<_>>()?;
        Ok(Shelving { texts, notices: [documents::unread_notices(&read), skips].concat() })
    }

    fn shelf_file(&self, persona: &str, title: &str) -> Result<PathBuf> {
        let found =
            self.shelf_files(&self.id_of(persona)?).into_iter().find(|(known, _)| known == title);
        found.map(|(_, path)| path).ok_or_else(|| {
            Failure::bad_input(format!("{title:?} is not on the shelf of {persona}"))
        })
    }

    pub fn remove_from_shelf(&self, persona: &str, title: &str) -> Result<()> {
        let path = self.shelf_file(persona, title)?;
        fs::remove_file(&path).map_err(|cause| Failure::unwritable(&path, cause))
    }

    /// A verified quotation in its place.
    pub fn excerpt(&self, citation: &CitationView) -> Result<Excerpt> {
        let CitationView { persona, title, quote, .. } = citation;
        let text = read_text(&self.shelf_file(persona, title)?)?;
        let found =
            Shelf::new(vec![Document { title: title.clone(), text, ..Document::default() }])
                .excerpt(title, quote);
        let [before, quote, after] = found
            .ok_or_else(|| Failure::bad_input(format!("these words are no longer in {title:?}")))?;
        Ok(Excerpt { before, quote, after })
    }
}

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
use crate::data::read_text;

/// A text on a persona's shelf.
#[derive(Debug, Clone, Serialize, TS)]
pub struct ShelfText {
    pub title: String,
    pub lines: u32,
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
fn title(text: &str, path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let title = conclave_sources::title_of(text).unwrap_or(stem);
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

    pub fn add_to_shelf(&self, persona: &str, path: &Path) -> Result<ShelfText> {
        let (id, text) = (self.id_of(persona)?, read_text(path)?);
        let shelved = self.shelf_files(&id);
        let sizes = shelved.iter().flat_map(|(_, path)| path.metadata()).map(|about| about.len());
        if shelved.len() >= MOST_FILES || sizes.sum::<u64>() + text.len() as u64 > MOST_TEXT_BYTES {
            return Err(Failure::bad_input(format!(
                "a shelf holds at most {MOST_FILES} texts and {} MB. Take one off the shelf of {id} first",
                MOST_TEXT_BYTES / 1_000_000
            )));
        }
        let (folder, title) = (self.data.home.folder(Self::shelf_folder(&id))?, title(&text, path));
        let file = |title: &str| folder.join(format!("{title}.txt"));
        let free_or_same = |title: &String| {
            !file(title).exists() || read_text(&file(title)).is_ok_and(|known| known == text)
        };
        let title = home::numbered(&title).find(free_or_same).expect("the numbers do not end");
        write_file(&file(&title), text.as_bytes())?;
        Ok(ShelfText { title, lines: text.lines().count() as u32 })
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

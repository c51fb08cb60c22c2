//! EPUB books, cited by the chapters of their own table of contents.

use std::collections::{HashMap, HashSet};
use std::io::Cursor;

use rbook::Epub;

use super::blocks::Block;
use super::draft::Draft;
use super::html;
use super::package::{Node, Package};
use crate::{FileError, decode};

/// In bytes. All of it is read again for each chapter.
const MOST_CSS: usize = 200_000;

pub fn read(package: &mut Package, bytes: &[u8]) -> Result<Vec<Block>, FileError> {
    let mut is_protected = false;
    // A free book may have its fonts scrambled in the same way.
    package.visit("META-INF/encryption.xml", |node| {
        if let Node::Open("CipherReference", part) = node {
            is_protected |= part.get("URI").contains("htm");
        }
        true
    })?;
    if is_protected {
        return Err(FileError::Protected);
    }
    let book = Epub::read(Cursor::new(bytes.to_vec())).map_err(|cause| package.damaged(cause))?;
    let mut css = String::new();
    for sheet in book.manifest().styles() {
        if css.len() < MOST_CSS {
            css += &sheet.read_str().unwrap_or_default();
        }
    }
    css.truncate(css.floor_char_boundary(MOST_CSS));

    // For each file, its chapters by the id at which they start. That is empty for the file's own start.
    let mut chapters: HashMap<String, HashMap<String, String>> = HashMap::new();
    for entry in book.toc().contents().iter().flat_map(|contents| contents.flatten()) {
        let Some(href) = entry.href() else { continue };
        let ids = chapters.entry(href.path().decode().into_owned()).or_default();
        let id = href.fragment().unwrap_or_default().to_owned();
        ids.entry(id).or_insert_with(|| format!("chapter “{}”", entry.label().trim()));
    }
    let (mut draft, mut seen) = (Draft::default(), HashSet::new());
    for entry in book.spine().iter() {
        let file = entry.manifest_entry();
        let path = file.map(|file| file.href().decode().into_owned()).unwrap_or_default();
        if !seen.insert(path.clone()) {
            continue;
        }
        let mut places = chapters.remove(&path).unwrap_or_default();
        if let Some(place) = places.remove("") {
            draft.start_place(place);
        }
        match file.and_then(|file| decode(&file.read_bytes().ok()?).ok()) {
            Some(page) => html::add(&mut draft, &page, &css, &places),
            None => draft.name("Missing or damaged chapter"),
        }
    }
    draft.finish()
}

//! Persona files that people already have, recognized by their content and rewritten as Conclave's own.

mod card;
mod charx;
mod dialogue;
mod draft;
mod field;
mod gaps;
mod lore;
mod macros;
mod png;
mod prose;
mod reference;
#[cfg(test)]
mod tests;
mod yaml;

use crate::Persona;
use conclave_sources::{ReadError, decode};
use conclave_text::{self as text, markdown};
pub(crate) use draft::{is_blank, section};

/// Of an image or an archive, and of an image inside an archive.
const MOST_BINARY_BYTES: usize = conclave_sources::MOST_FILE_BYTES as usize;
/// Of a text file or of a card inside another file. Cards can embed pictures, which are left behind.
const MOST_TEXT_BYTES: usize = 20_000_000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Imported {
    /// Always accepted by `Persona::parse`.
    pub markdown: String,
    /// A PNG.
    pub portrait: Option<Vec<u8>>,
}

/// Reads after "cannot import FILE: ".
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ImportError {
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    #[error("it is larger than {} MB", .0 / 1_000_000)]
    TooLarge(usize),
    #[error(
        "line 1: it is not a persona file (which begins with ---), a reference.md (a # title and \
         an ## Identity section) or a character card (JSON, YAML, PNG or CHARX)"
    )]
    Unknown,
    #[error("it is not valid JSON: {0}")]
    Json(String),
    #[error("it is not valid YAML: {0}")]
    Yaml(String),
    #[error("the field `{field}` {problem}")]
    Field { field: String, problem: &'static str },
    #[error(
        "it is a picture with no character card inside; image editors and chat apps remove it, so use the original"
    )]
    NoCard,
    #[error("the PNG is cut short or damaged at byte {0}")]
    Png(usize),
    #[error("the card in its `{keyword}` chunk cannot be read: {problem}")]
    Chunk { keyword: &'static str, problem: String },
    #[error("it is a ZIP archive that is cut short or damaged: {0}")]
    Archive(String),
    #[error("it is a ZIP archive but no CHARX card, which has a `card.json` outside any folder")]
    NotCharx,
    /// Why a file in an archive cannot be unpacked.
    #[error("{0}")]
    Packing(String),
    #[error("`{name}` inside it cannot be read: {problem}")]
    Entry { name: String, problem: String },
    #[error("{0}")]
    Persona(String),
}

pub fn read(bytes: &[u8]) -> Result<Imported, ImportError> {
    let is_image = bytes.starts_with(png::SIGNATURE);
    let is_archive = bytes.starts_with(charx::SIGNATURE);
    let most = if is_image || is_archive { MOST_BINARY_BYTES } else { MOST_TEXT_BYTES };
    if bytes.len() > most {
        return Err(ImportError::TooLarge(most));
    }
    let imported = if is_image {
        png::read(bytes)?
    } else if is_archive {
        charx::read(bytes)?
    } else {
        Imported { markdown: convert(&decode(bytes)?)?, portrait: None }
    };
    Persona::parse("imported", &imported.markdown)
        .map_err(|cause| ImportError::Persona(cause.to_string()))?;
    Ok(imported)
}

fn convert(text: &str) -> Result<String, ImportError> {
    let text = markdown::unfenced(text);
    let start = text.trim_start();
    if start.starts_with(['{', '[']) || start.starts_with("//") || start.starts_with("/*") {
        return card::convert(&card::parse(&text)?);
    }
    if yaml::is_card(&text) {
        return card::convert(&yaml::parse(&text)?);
    }
    let plain = text::plain(&text);
    let outline = markdown::outline(&plain, 1..=6);
    let has_front_matter = start.starts_with("---");
    // A file with a card is ours even when its front matter is broken: the parser then names the line.
    let has_card = outline.iter().any(|part| part.title.eq_ignore_ascii_case("card"));
    if has_card || has_front_matter && !reference::is_titled(&outline) {
        return Ok(text);
    }
    reference::convert(&outline)
}

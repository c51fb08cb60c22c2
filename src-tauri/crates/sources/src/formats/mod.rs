//! Formats whose text has to be drawn out of them.

mod blocks;
mod docx;
mod draft;
mod html;
mod latex;
mod markdown;
mod pdf;
mod rst;

use std::path::{Path, PathBuf};

use crate::file::bytes_of;
use crate::{Document, FileError, ReadError, decode};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Pdf,
    Docx,
    Html,
    Latex,
    Markdown,
    Rst,
    Plain,
}

impl Format {
    /// `start` is the file's first bytes, or all of them.
    pub fn of(path: &Path, start: &[u8]) -> Self {
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match &*ending {
            _ if start.starts_with(b"%PDF-") => Self::Pdf,
            "pdf" => Self::Pdf,
            "docx" | "docm" | "dotx" => Self::Docx,
            "html" | "htm" | "xhtml" => Self::Html,
            "tex" | "ltx" | "latex" => Self::Latex,
            "md" | "markdown" | "mdx" => Self::Markdown,
            "rst" => Self::Rst,
            _ => Self::Plain,
        }
    }
}

/// An untitled document, and the real paths of the other files in `folder` that it takes in.
pub fn extract(path: &Path, folder: &Path) -> Result<(Document, Vec<PathBuf>), FileError> {
    let bytes = bytes_of(path)?;
    if bytes.is_empty() {
        return Err(ReadError::Empty.into());
    }
    let mut inputs = Vec::new();
    let document = match Format::of(path, &bytes) {
        Format::Pdf => blocks::assemble(pdf::read(bytes)?)?,
        Format::Docx => blocks::assemble(docx::read(&bytes)?)?,
        Format::Html => blocks::assemble(html::read(&decode(&bytes)?))?,
        Format::Latex => blocks::assemble(latex::read(&bytes, path, folder, &mut inputs)?)?,
        Format::Markdown => as_it_stands(&bytes, markdown::images)?,
        Format::Rst => as_it_stands(&bytes, rst::images)?,
        Format::Plain => as_it_stands(&bytes, |_| Vec::new())?,
    };
    Ok((document, inputs))
}

fn as_it_stands(bytes: &[u8], images: fn(&str) -> Vec<String>) -> Result<Document, FileError> {
    let text = decode(bytes)?;
    Ok(Document { unread: images(&text), text, ..Document::default() })
}

//! Formats whose text has to be drawn out of them.

mod blocks;
mod docx;
mod draft;
mod epub;
mod html;
mod latex;
mod look;
mod mail;
mod markdown;
mod notebook;
mod numbering;
mod odf;
mod package;
mod pdf;
mod pptx;
mod refusals;
mod rst;
mod symbols;
mod table;
mod unread;
mod xlsx;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use blocks::{Block, assemble};
use package::Package;

use crate::file::bytes_of;
use crate::{Document, FileError, ReadError, decode};

type ArchiveReader = fn(&mut Package, &[u8]) -> Result<Vec<Block>, FileError>;

/// Each kind of archive, with the part that it is known by whatever the file is called.
const ARCHIVES: &[(&str, &str, ArchiveReader)] = &[
    ("DOCX", "word/document.xml", docx::read),
    ("DOCX", "word/document2.xml", docx::read),
    ("XLSX", "xl/workbook.xml", xlsx::read),
    ("PPTX", "ppt/presentation.xml", pptx::read),
    ("EPUB", "META-INF/container.xml", epub::read),
    ("OpenDocument", "content.xml", odf::read),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Pdf,
    Archive,
    Html,
    Latex,
    Mail,
    Notebook,
    Markdown,
    Rst,
    Plain,
}

fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl Format {
    /// `start` is the file's first bytes, or all of them.
    pub fn of(path: &Path, start: &[u8]) -> Self {
        match &*ending(path) {
            _ if start.starts_with(b"%PDF-") => Self::Pdf,
            _ if start.starts_with(b"PK\x03\x04") => Self::Archive,
            "pdf" => Self::Pdf,
            "html" | "htm" | "xhtml" => Self::Html,
            "tex" | "ltx" | "latex" => Self::Latex,
            "eml" | "mbox" | "mht" | "mhtml" => Self::Mail,
            "ipynb" => Self::Notebook,
            "md" | "markdown" | "mdx" => Self::Markdown,
            "rst" => Self::Rst,
            // Web applications give a page the name of a document, for Office to open it.
            "doc" | "xls" if start.starts_with(b"MIME-") || start.starts_with(b"Date:") => {
                Self::Mail
            }
            "doc" | "xls" if decode(start).is_ok_and(|text| text.trim_start().starts_with('<')) => {
                Self::Html
            }
            _ => Self::Plain,
        }
    }
}

/// An untitled document, and the real paths of the other files in `folder` that it takes in.
pub fn extract(path: &Path, folder: &Path) -> Result<(Document, Vec<PathBuf>), FileError> {
    let (bytes, ending) = (bytes_of(path)?, ending(path));
    if bytes.is_empty() {
        return Err(ReadError::Empty.into());
    }
    refusals::stand_in(&ending).map_or(Ok(()), Err)?;
    let text = || decode(&bytes).map_err(|cause| refusals::explain(&ending, &bytes, cause));
    let mut inputs = Vec::new();
    let document = match Format::of(path, &bytes) {
        Format::Pdf => assemble(guarded("PDF", || pdf::read(bytes))?)?,
        Format::Archive => assemble(read_archive(&ending, &bytes)?)?,
        Format::Html => assemble(html::read(&text()?)?)?,
        Format::Latex => assemble(latex::read(&bytes, path, folder, &mut inputs)?)?,
        Format::Mail => assemble(guarded("e-mail", || mail::read(&bytes))?)?,
        Format::Notebook => assemble(notebook::read(&text()?)?)?,
        Format::Markdown => as_it_stands(markdown::without_data(&text()?), markdown::images),
        Format::Rst => as_it_stands(text()?, rst::images),
        Format::Plain => as_it_stands(text()?, |_| Vec::new()),
    };
    Ok((document, inputs))
}

fn read_archive(ending: &str, bytes: &[u8]) -> Result<Vec<Block>, FileError> {
    let named = ARCHIVES.iter().map(|kind| kind.0).find(|name| name.eq_ignore_ascii_case(ending));
    let mut package = Package::open(bytes, named.unwrap_or("ZIP"))?;
    let Some(&(format, _, read)) = ARCHIVES.iter().find(|kind| package.has(kind.1)) else {
        return Err(match named {
            Some(_) => package.damaged("its main part is missing"),
            None => refusals::explain(ending, bytes, ReadError::Format("a ZIP archive")),
        });
    };
    package.format = format;
    package.check()?;
    guarded(format, || read(&mut package, bytes))
}

/// A library that panics on one file must not take the rest of a folder with it.
fn guarded(
    format: &'static str,
    read: impl FnOnce() -> Result<Vec<Block>, FileError>,
) -> Result<Vec<Block>, FileError> {
    let failed = |_| Err(FileError::Damaged { format, cause: "its reader failed on it".into() });
    catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(failed)
}

/// `images` finds each one's description and line.
fn as_it_stands(text: String, images: fn(&str) -> Vec<(String, u32)>) -> Document {
    let mut unread = unread::Unread::default();
    for (description, line) in images(&text) {
        unread.add(blocks::image(&description), format!("line {line}"), true);
    }
    Document { unread: unread.into_list(), text, ..Document::default() }
}

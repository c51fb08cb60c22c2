//! PDF, which holds only marks on pages: reading order, paragraphs and tables are worked out from where they stand.

mod columns;
mod content;
mod furniture;
mod hyphens;
mod line;
mod page;
mod paragraphs;
mod sheet;
mod tables;

use std::io::{self, Read};
use std::panic::catch_unwind;

use flate2::read::ZlibDecoder;
use hayro_font::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};

use super::blocks::Block;
use crate::{FileError, MOST_TEXT_BYTES};
use page::Page;

/// On a page that is one picture, this much text is only a stamp or a number.
const STAMP_BYTES: usize = 20;

pub fn read(bytes: Vec<u8>) -> Result<Vec<Block>, FileError> {
    refuse_expansion(&bytes)?;
    catch_unwind(|| blocks(bytes)).unwrap_or_else(|_| Err(damaged("the PDF reader failed on it")))
}

fn damaged(cause: &str) -> FileError {
    FileError::Damaged { format: "PDF", cause: cause.into() }
}

/// The library inflates a stream whole, so each is measured first.
fn refuse_expansion(bytes: &[u8]) -> Result<(), FileError> {
    let mut measured = 0;
    for at in memchr::memmem::find_iter(bytes, b"stream") {
        if at < measured {
            continue;
        }
        let data = bytes[at + "stream".len()..].trim_ascii_start();
        let mut decoder = ZlibDecoder::new(data);
        // An error means only that this is no compressed stream.
        let _ = io::copy(&mut decoder.by_ref().take(MOST_TEXT_BYTES + 1), &mut io::sink());
        if decoder.total_out() > MOST_TEXT_BYTES {
            return Err(FileError::Expands);
        }
        measured = at + decoder.total_in() as usize;
    }
    Ok(())
}

fn blocks(bytes: Vec<u8>) -> Result<Vec<Block>, FileError> {
    let pdf = Pdf::new(bytes).map_err(|error| match error {
        LoadPdfError::Decryption(DecryptionError::PasswordProtected) => FileError::Locked,
        LoadPdfError::Decryption(_) => damaged("its encryption is of an unknown kind"),
        LoadPdfError::Invalid => damaged("its pages cannot be found"),
    })?;
    let mut pages = content::read(&pdf)?;
    let total = |count: fn(&Page) -> usize| pages.iter().map(count).sum::<usize>();
    if total(|page| page.unmapped) > total(Page::text_bytes) {
        return Err(FileError::Unmapped);
    }
    pages.iter_mut().for_each(tables::gather_rows);
    let body_size = page::body_size(&pages);
    furniture::remove(&mut pages, body_size);
    let has_text = |page: &Page| page.text_bytes() > if page.is_covered { STAMP_BYTES } else { 0 };
    if !pages.iter().any(has_text) && pages.iter().any(|page| !page.spans.is_empty()) {
        return Err(FileError::Scanned);
    }
    Ok(paragraphs::blocks(pages, body_size))
}

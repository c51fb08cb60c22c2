//! PDF, which holds only marks on pages: reading order, paragraphs and tables are worked out from where they stand.

mod annotations;
mod columns;
mod content;
mod direction;
mod fonts;
mod furniture;
mod hyphens;
mod line;
mod page;
mod paragraphs;
mod sheet;
mod spans;
mod strikes;
mod tables;

use std::io::{self, Read};

use flate2::read::ZlibDecoder;
use hayro_font::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};

use super::blocks::{Block, margins};
use super::draft::Draft;
use crate::{FileError, MOST_TEXT_BYTES};
use page::Page;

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

pub fn read(bytes: Vec<u8>) -> Result<Vec<Block>, FileError> {
    refuse_expansion(&bytes)?;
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
    let running = furniture::remove(&mut pages, body_size);
    if pages.iter().any(|page| page.is_picture)
        && pages.iter().all(|page| page.is_picture || page.text_bytes() == 0)
    {
        return Err(FileError::Scanned);
    }
    // After the text, since a paragraph can run on from one page to the next.
    let mut added = Draft::default();
    if let Some(page) = pages.first_mut() {
        page.unread.extend(annotations::beside_pages(&pdf));
    }
    for ((number, page), running) in (1..).zip(&mut pages).zip(running) {
        added.attach(paragraphs::place(number));
        page.unread.iter().for_each(|name| added.name(name));
        for (author, text) in std::mem::take(&mut page.comments) {
            added.attach_comment(&author, vec![Block::Paragraph(text)]);
        }
        margins("Header or footer", running).into_iter().for_each(|block| added.attach(block));
    }
    let mut blocks = paragraphs::blocks(pages, body_size);
    blocks.extend(added.finish()?);
    Ok(blocks)
}

//! Word documents, with tracked changes accepted, and with their notes, comments, headers and footers.

mod body;
mod fields;
mod lists;
mod styles;

use std::collections::HashSet;

use itertools::Itertools;

use body::{Margins, Reader};
use lists::Lists;
use styles::Styles;

use super::blocks::Block;
use super::draft::Draft;
use super::package::Package;
use crate::FileError;

pub fn read(package: &mut Package, _: &[u8]) -> Result<Vec<Block>, FileError> {
    let mut reader = Reader::new(Styles::read(package)?, Lists::read(package)?);
    for part in ["footnotes", "endnotes", "comments"] {
        reader.read(package, &format!("word/{part}.xml"), Draft::aside())?;
    }
    let main = if package.has("word/document.xml") { "document" } else { "document2" };
    let main = format!("word/{main}.xml");
    let body = reader.read(package, &main, Draft::default())?;
    let unshown = unshown_margins(package, &main, &reader.margins)?;
    let mut margins = |part: &str, label: &str| {
        let mut texts = Vec::new();
        let names = package.names().into_iter().filter(|name| name.starts_with(part));
        for name in names.filter(|name| !unshown.contains(name)) {
            let blocks = reader.read(package, &name, Draft::aside())?;
            texts.push(blocks.iter().filter_map(Block::text).join(" "));
        }
        Ok::<_, FileError>(super::blocks::margins(label, texts))
    };
    let (headers, footers) = (margins("word/header", "Header")?, margins("word/footer", "Footer")?);
    Ok([headers, body, footers].into_iter().flatten().collect())
}

/// Word keeps the headers and footers of a first or an even page after they are switched off.
fn unshown_margins(
    package: &mut Package,
    main: &str,
    margins: &Margins,
) -> Result<HashSet<String>, FileError> {
    let has_even =
        package.text("word/settings.xml")?.is_some_and(|all| all.contains("evenAndOddHeaders"));
    let is_off =
        |pages: &str| pages == "first" && !margins.has_first || pages == "even" && !has_even;
    let mut parts = package.related(main)?;
    let off = margins.references.iter().filter(|(pages, _)| is_off(pages));
    Ok(off.filter_map(|(_, id)| parts.remove(id)).collect())
}

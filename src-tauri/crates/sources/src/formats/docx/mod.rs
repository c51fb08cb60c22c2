//! Word documents, with tracked changes accepted, and with their notes, comments, headers and footers.

mod body;
mod fields;
mod lists;
mod styles;

use itertools::Itertools;

use body::Reader;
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
    let mut margins = |part: &str, label: &str| {
        let mut texts = Vec::new();
        for name in package.names().iter().filter(|name| name.starts_with(part)) {
            let blocks = reader.read(package, name, Draft::aside())?;
            texts.push(blocks.iter().filter_map(Block::text).join(" "));
        }
        Ok::<_, FileError>(super::blocks::margins(label, texts))
    };
    let (headers, footers) = (margins("word/header", "Header")?, margins("word/footer", "Footer")?);
    let main = if package.has("word/document.xml") { "document" } else { "document2" };
    let body = reader.read(package, &format!("word/{main}.xml"), Draft::default())?;
    Ok([headers, body, footers].into_iter().flatten().collect())
}

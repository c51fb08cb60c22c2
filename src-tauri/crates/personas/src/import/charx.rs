//! CHARX: a ZIP archive of a V3 card and its assets. Only the card and its icon are unpacked.

use std::fmt::Display;
use std::io::{Cursor, Read};

use conclave_sources::decode;
use conclave_text::one_line;
use zip::ZipArchive;
use zip::result::ZipError;

use super::field::Field;
use super::{ImportError, Imported, MOST_BINARY_BYTES, MOST_TEXT_BYTES, card, png};

pub const SIGNATURE: &[u8] = b"PK\x03\x04";
const CARD: &str = "card.json";

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub fn read(bytes: &[u8]) -> Result<Imported, ImportError> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))
        .map_err(|cause| ImportError::Archive(cause.to_string()))?;
    archive.index_for_name(CARD).ok_or(ImportError::NotCharx)?;
    let converted = |json: Vec<u8>| {
        let value = card::parse(&decode(&json)?)?;
        Ok((card::convert(&value)?, icon(&card::fields(&value)?)))
    };
    let (markdown, icon) = unpacked(&mut archive, CARD, MOST_TEXT_BYTES)
        .and_then(converted)
        .map_err(|cause| inside(CARD, &cause))?;
    let Some(icon) = icon else { return Ok(Imported { markdown, portrait: None }) };
    // An icon that is missing, damaged or no PNG does not keep the character out.
    let portrait = match unpacked(&mut archive, &icon, MOST_BINARY_BYTES) {
        Ok(image) => png::split(&image).ok().map(|(portrait, _)| portrait),
        Err(cause @ ImportError::TooLarge(_)) => return Err(inside(&icon, &cause)),
        Err(_) => None,
    };
    Ok(Imported { markdown, portrait })
}

fn inside(name: &str, cause: &ImportError) -> ImportError {
    ImportError::Entry { name: one_line(name), problem: cause.to_string() }
}

/// The path in the archive of the icon named `main`, or else of the first.
fn icon(card: &Field) -> Option<String> {
    let is = |asset: &Field, key, value: &str| asset.get(&[key]).value == value;
    let assets = card.get(&["assets"]).items();
    let icons = assets.iter().filter(|asset| is(asset, "type", "icon"));
    let uri = icons.min_by_key(|icon| !is(icon, "name", "main"))?.get(&["uri"]).value.as_str()?;
    // The first is how the specification spells it.
    ["embeded://", "embedded://"].iter().find_map(|scheme| uri.strip_prefix(scheme)).map(Into::into)
}

/// The size that the archive states may be false, so it is the reading that stops at `most`.
fn unpacked(archive: &mut Archive, name: &str, most: usize) -> Result<Vec<u8>, ImportError> {
    let failed = |cause: &dyn Display| ImportError::Packing(format!("unpacking failed ({cause})"));
    let file = archive.by_name(name).map_err(|cause| match cause {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => {
            ImportError::Packing("it is locked with a password".into())
        }
        cause => failed(&cause),
    })?;
    if file.size() > most as u64 {
        return Err(ImportError::TooLarge(most));
    }
    let mut bytes = Vec::new();
    file.take(most as u64 + 1).read_to_end(&mut bytes).map_err(|cause| failed(&cause))?;
    if bytes.len() > most { Err(ImportError::TooLarge(most)) } else { Ok(bytes) }
}

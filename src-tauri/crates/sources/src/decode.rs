//! Text files as people save them, turned into UTF-8 with LF line ends and no colour codes.

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// Reads after "cannot read FILE: ".
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    #[error("it is empty")]
    Empty,
    #[error("it is {0}, not a text file")]
    Format(&'static str),
    #[error("it holds binary data, not text; if it is text, save it again as UTF-8")]
    Binary,
    #[error("its text is damaged or in an unknown encoding; save it again as UTF-8")]
    Encoding,
}

const SIGNATURES: &[(&[u8], &str)] = &[
    (b"%PDF-", "a PDF"),
    (b"PK\x03\x04", "a ZIP archive (such as DOCX or EPUB)"),
    (b"\xd0\xcf\x11\xe0", "an old Microsoft Office document"),
    (b"{\\rtf", "an RTF document"),
    (b"\x1f\x8b", "a gzip archive"),
    (b"\x89PNG", "a PNG image"),
    (b"\xff\xd8\xff", "a JPEG image"),
];

/// Reads UTF-8, UTF-16 with a byte-order mark, or else Windows-1252.
pub fn decode(bytes: &[u8]) -> Result<String, ReadError> {
    if let Some((_, format)) = SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature))
    {
        return Err(ReadError::Format(format));
    }
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let bytes = &bytes[mark..];
    let text = match encoding.decode_without_bom_handling_and_without_replacement(bytes) {
        Some(text) => text,
        None if encoding == UTF_8 => western(bytes)?.into(),
        None => return Err(ReadError::Encoding),
    };
    // DOS editors end a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    if is_binary(text.as_bytes()) {
        return Err(ReadError::Binary);
    }
    let mut text = text.replace("\r\n", "\n").replace('\r', "\n");
    if text.contains('\u{1b}') {
        // A saved log. Its lines keep their numbers, even where a code never ends.
        text = text.split('\n').map(console::strip_ansi_codes).collect::<Vec<_>>().join("\n");
    }
    if text.trim().is_empty() {
        return Err(ReadError::Empty);
    }
    // Text from macOS can have accents apart from their letters, which models read poorly.
    Ok(if is_nfc(&text) { text } else { text.nfc().collect() })
}

fn is_binary(bytes: &[u8]) -> bool {
    let controls = bytes.iter().filter(|byte| matches!(byte, 1..=8 | 14..=25 | 28..=31)).count();
    bytes.contains(&0) || controls * 20 > bytes.len()
}

/// Bytes that are not valid UTF-8 as a whole.
fn western(bytes: &[u8]) -> Result<String, ReadError> {
    if is_binary(bytes) {
        return Err(ReadError::Binary);
    }
    let legacy = |bytes| WINDOWS_1252.decode_without_bom_handling(bytes).0;
    let high = bytes.iter().filter(|byte| !byte.is_ascii()).count();
    let stray: usize = bytes.utf8_chunks().map(|chunk| chunk.invalid().len()).sum();
    if stray * 4 <= high {
        // UTF-8 with a few bytes pasted in: reading all of it as Windows-1252 would garble the rest.
        return Ok(bytes
            .utf8_chunks()
            .flat_map(|chunk| [chunk.valid().into(), legacy(chunk.invalid())])
            .collect());
    }
    // No Western language is mostly accents: this is GBK, Shift JIS, Cyrillic or the like.
    if high > 16 && high * 2 > bytes.len() {
        return Err(ReadError::Encoding);
    }
    Ok(legacy(bytes).into_owned())
}

//! Text files as people save them, turned into UTF-8 with LF line ends and no colour codes.

use std::collections::HashSet;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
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

/// Reads the encoding that a byte-order mark names, or else the one that `chardetng` finds.
pub fn decode(bytes: &[u8]) -> Result<String, ReadError> {
    if let Some((_, format)) = SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature))
    {
        return Err(ReadError::Format(format));
    }
    let (text, _, is_damaged) = encoding_of(bytes).decode(bytes);
    // DOS editors end a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    if is_binary(text.as_bytes()) {
        return Err(ReadError::Binary);
    }
    if is_damaged {
        return Err(ReadError::Encoding);
    }
    let mut text = text.replace("\r\n", "\n").replace('\r', "\n");
    if text.contains('\u{1b}') {
        // A saved log. Its lines keep their numbers, even where a code never ends.
        text = conclave_text::uncoloured(&text);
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

/// Unhinted, the detector reads a lone "£5" as the Polish "Ł5", and with a Western hint it reads
/// Polish as Western. So the hint holds unless several different characters speak against it.
fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let [hinted, free] =
        [Some(&b"uk"[..]), None].map(|land| detector.guess(land, Utf8Detection::Allow));
    let read =
        |encoding: &'static Encoding| encoding.decode(bytes).0.chars().collect::<HashSet<_>>();
    if hinted == free || read(hinted).difference(&read(free)).count() < 4 { hinted } else { free }
}

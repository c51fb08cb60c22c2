//! Character cards inside a PNG's text chunks. The pixels are copied, never decoded.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use flate2::read::ZlibDecoder;

use super::{ImportError, Imported, MOST_TEXT_BYTES, card};

pub const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// The better first: beside a V3 card, `chara` is a copy for older programs.
const KEYWORDS: [&str; 2] = ["ccv3", "chara"];
/// Of the chunks that hold a V3 card's extra files.
const ASSET_PREFIX: &[u8] = b"chara-ext-asset_";

struct Chunk<'a> {
    kind: &'a [u8],
    data: &'a [u8],
    /// With its length and checksum.
    whole: &'a [u8],
}

impl<'a> Chunk<'a> {
    fn at(bytes: &'a [u8]) -> Option<Self> {
        let length = u32::from_be_bytes(*bytes.first_chunk()?) as usize;
        let whole = bytes.get(..length.checked_add(12)?)?;
        Some(Self { kind: &whole[4..8], data: &whole[8..8 + length], whole })
    }

    /// The keyword of a text chunk, and what follows it.
    fn labelled(&self) -> Option<(&'a [u8], &'a [u8])> {
        matches!(self.kind, b"tEXt" | b"zTXt" | b"iTXt").then(|| split_at_nul(self.data))?
    }
}

fn split_at_nul(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let at = bytes.iter().position(|&byte| byte == 0)?;
    Some((&bytes[..at], &bytes[at + 1..]))
}

pub fn read(bytes: &[u8]) -> Result<Imported, ImportError> {
    let mut portrait = SIGNATURE.to_vec();
    let mut cards = [None; KEYWORDS.len()];
    let mut at = SIGNATURE.len();
    loop {
        let chunk = Chunk::at(&bytes[at..]).ok_or(ImportError::Png(at))?;
        at += chunk.whole.len();
        let (label, rest) = chunk.labelled().unwrap_or_default();
        match KEYWORDS.iter().position(|keyword| label.eq_ignore_ascii_case(keyword.as_bytes())) {
            // Editors that append a card leave the outdated one in front of it.
            Some(rank) => cards[rank] = Some((chunk.kind, rest)),
            None if label.starts_with(ASSET_PREFIX) => {}
            None => portrait.extend(chunk.whole),
        }
        if chunk.kind == b"IEND" {
            break;
        }
    }
    let mut first_failure = None;
    for (keyword, (kind, rest)) in
        KEYWORDS.into_iter().zip(cards).filter_map(|(keyword, card)| Some((keyword, card?)))
    {
        match json(kind, rest)
            .and_then(|json| card::convert(&json).map_err(|cause| cause.to_string()))
        {
            Ok(markdown) => return Ok(Imported { markdown, portrait: Some(portrait) }),
            Err(problem) => {
                first_failure = first_failure.or(Some(ImportError::Chunk { keyword, problem }))
            }
        }
    }
    Err(first_failure.unwrap_or(ImportError::NoCard))
}

/// Whether a text chunk's text is compressed, and that text.
fn stored<'a>(kind: &[u8], after_keyword: &'a [u8]) -> Option<(bool, &'a [u8])> {
    match (kind, after_keyword) {
        (b"tEXt", text) => Some((false, text)),
        (b"zTXt", [0, text @ ..]) => Some((true, text)),
        (b"iTXt", [compressed, _method, rest @ ..]) => {
            let (_language, rest) = split_at_nul(rest)?;
            let (_translated_keyword, text) = split_at_nul(rest)?;
            Some((*compressed != 0, text))
        }
        _ => None,
    }
}

fn json(kind: &[u8], after_keyword: &[u8]) -> Result<String, String> {
    let (is_compressed, stored) = stored(kind, after_keyword).ok_or("the chunk is damaged")?;
    let source: Box<dyn Read> =
        if is_compressed { Box::new(ZlibDecoder::new(stored)) } else { Box::new(stored) };
    let mut text = Vec::new();
    source
        .take(MOST_TEXT_BYTES as u64 + 1)
        .read_to_end(&mut text)
        .map_err(|_| "its compressed data is damaged")?;
    if text.len() > MOST_TEXT_BYTES {
        return Err(ImportError::TooLarge(MOST_TEXT_BYTES).to_string());
    }
    // The specifications ask for base64, but some programs write the JSON as it is.
    if !text.trim_ascii_start().starts_with(b"{") {
        text.retain(|byte| !byte.is_ascii_whitespace() && *byte != b'=');
        text = STANDARD_NO_PAD.decode(&text).map_err(|_| "it is neither base64 nor JSON")?;
    }
    conclave_sources::decode(&text).map_err(|cause| cause.to_string())
}

//! Character cards inside a PNG's text chunks. The pixels are copied, never decoded.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use png::{Decoded, DecodingError, Info, StreamingDecoder, chunk};

use super::{ImportError, Imported, MOST_TEXT_BYTES, card};

pub const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// The better first: beside a V3 card, `chara` is a copy for older programs.
const KEYWORDS: [&str; 2] = ["ccv3", "chara"];
/// Of the chunks that hold a V3 card's extra files.
const ASSET_PREFIX: &[u8] = b"chara-ext-asset_";

pub fn read(bytes: &[u8]) -> Result<Imported, ImportError> {
    let (portrait, decoder) = split(bytes)?;
    let mut failure = None;
    for keyword in KEYWORDS {
        let Some(text) = decoder.info().and_then(|info| text(info, keyword)) else { continue };
        match converted(text) {
            Ok(markdown) => return Ok(Imported { markdown, portrait: Some(portrait) }),
            Err(problem) => failure = failure.or(Some(ImportError::Chunk { keyword, problem })),
        }
    }
    Err(failure.unwrap_or(ImportError::NoCard))
}

/// The picture without its card, and the decoder, which has kept the text chunks.
pub fn split(bytes: &[u8]) -> Result<(Vec<u8>, StreamingDecoder), ImportError> {
    let mut decoder = StreamingDecoder::new();
    // Some programs that add a card leave its checksum wrong.
    decoder.set_ignore_crc(true);
    let (mut portrait, mut at) = (SIGNATURE.to_vec(), 0);
    loop {
        let (length, event) =
            decoder.update(&bytes[at..], None).map_err(|_| ImportError::Png(at))?;
        at += length;
        match event {
            Decoded::ChunkBegin(length, kind) => {
                // With its length and type before it, and its checksum after.
                let whole =
                    bytes.get(at - 8..at + length as usize + 4).ok_or(ImportError::Png(at - 8))?;
                if !([chunk::tEXt, chunk::zTXt, chunk::iTXt].contains(&kind)
                    && is_card(&whole[8..]))
                {
                    portrait.extend(whole);
                }
            }
            Decoded::ChunkComplete(chunk::IEND) => return Ok((portrait, decoder)),
            _ if at == bytes.len() => return Err(ImportError::Png(at)),
            _ => {}
        }
    }
}

fn is_card(text_chunk: &[u8]) -> bool {
    let label = text_chunk.split(|&byte| byte == 0).next().unwrap_or_default();
    label.starts_with(ASSET_PREFIX)
        || KEYWORDS.iter().any(|card| label.eq_ignore_ascii_case(card.as_bytes()))
}

/// Of the last such chunk: editors that append a card leave the outdated one in front of it.
fn text(info: &Info, keyword: &str) -> Option<Result<Vec<u8>, DecodingError>> {
    let is_card = |label: &str| label.eq_ignore_ascii_case(keyword);
    // PNG allows only Latin-1 in these chunks, but programs put UTF-8 there.
    let bytes = |latin1: &str| latin1.chars().map(|c| c as u8).collect();
    if let Some(mut chunk) = info.utf8_text.iter().rfind(|chunk| is_card(&chunk.keyword)).cloned() {
        let inflated = chunk.decompress_text_with_limit(MOST_TEXT_BYTES);
        return Some(inflated.and_then(|()| Ok(chunk.get_text()?.into())));
    }
    if let Some(mut chunk) =
        info.compressed_latin1_text.iter().rfind(|chunk| is_card(&chunk.keyword)).cloned()
    {
        let inflated = chunk.decompress_text_with_limit(MOST_TEXT_BYTES);
        return Some(inflated.and_then(|()| Ok(bytes(&chunk.get_text()?))));
    }
    let chunk = info.uncompressed_latin1_text.iter().rfind(|chunk| is_card(&chunk.keyword))?;
    Some(Ok(bytes(&chunk.text)))
}

fn converted(text: Result<Vec<u8>, DecodingError>) -> Result<String, String> {
    let mut text = (text.ok().filter(|text| text.len() <= MOST_TEXT_BYTES)).ok_or_else(|| {
        format!("it is damaged, or larger than {} MB", MOST_TEXT_BYTES / 1_000_000)
    })?;
    // The specifications ask for base64, but some programs write the JSON as it is.
    if !text.trim_ascii_start().starts_with(b"{") {
        text.retain(|byte| !byte.is_ascii_whitespace() && *byte != b'=');
        text = STANDARD_NO_PAD.decode(&text).map_err(|_| "it is neither base64 nor JSON")?;
    }
    let json = conclave_sources::decode(&text).map_err(|cause| cause.to_string())?;
    card::parse(&json).and_then(|card| card::convert(&card)).map_err(|cause| cause.to_string())
}

//! Cutting a section into passages where a reader would pause.

use std::ops::Range;

use conclave_text::{Layout, chunks};

use crate::words::{is_unspaced, words};

const MOST_WORDS: usize = 110;
/// Encoded data can be one word of any length, and a passage has to fit in a prompt.
const MOST_BYTES: usize = 900;

/// The byte range of each passage in a section of the text, in order.
pub fn split(text: &str, section: Range<usize>, layout: Layout) -> Vec<Range<usize>> {
    let room = |rest: &str| {
        let excess = words(&rest[..rest.floor_char_boundary(MOST_BYTES)]).nth(MOST_WORDS);
        excess.map_or(MOST_BYTES, |word| word.start)
    };
    let mut end = section.start;
    let passages = chunks(&text[section], layout, room).into_iter().filter_map(|chunk| {
        end += chunk.len();
        let start = end - chunk.trim_start().len();
        words(chunk).next().map(|_| start..start + chunk.trim().len())
    });
    passages.collect()
}

/// A passage as one line.
pub fn unwrapped(passage: &str) -> String {
    let is_wide =
        |c: char| is_unspaced(c) || matches!(c, '\u{3001}'..='\u{3004}' | '\u{ff01}'..='\u{ff60}');
    let mut line = String::new();
    for piece in passage.split_whitespace() {
        if !(line.is_empty() || line.ends_with(is_wide) && piece.starts_with(is_wide)) {
            line.push(' ');
        }
        line.push_str(piece);
    }
    line
}

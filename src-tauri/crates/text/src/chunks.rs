//! Cutting a text into parts that fit, where a reader would pause.

use crate::{bullet, sentences};

/// Of a full chunk, in percent. No shorter one is cut off or left over, if that can be helped.
const LEAST_SHARE: usize = 45;
const LESSER_PAUSES: [&str; 7] = ["; ", "；", ", ", "，", "\n", " ", ","];

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// A line end is a pause only before an item of a list or a row of a table.
    Prose,
    /// Source code and data, where a line is the unit of meaning.
    Lines,
}

/// All of the text, in order. `room` says how many bytes fit from the start of what it is given.
pub fn chunks(mut text: &str, layout: Layout, room: impl Fn(&str) -> usize) -> Vec<&str> {
    let mut chunks = Vec::new();
    while !text.is_empty() {
        let full = &text[..text.floor_char_boundary(room(text)).max(text.ceil_char_boundary(1))];
        let least = full.len() * LEAST_SHARE / 100;
        let is_even = |end: &usize| *end > least && text.len() - end >= least;
        let end = match full.len() < text.len() {
            true => pauses(full, layout).find(is_even).unwrap_or(full.len()),
            false => text.len(),
        };
        chunks.push(&text[..end]);
        text = &text[end..];
    }
    chunks
}

/// The best first, and of two equals the later.
fn pauses(text: &str, layout: Layout) -> impl Iterator<Item = usize> {
    let after = |mark: &'static str| text.rmatch_indices(mark).map(|(at, mark)| at + mark.len());
    let lines = after("\n").filter(move |&at| {
        let next = text[at..].lines().next().unwrap_or_default();
        layout == Layout::Lines || next.contains(" | ") || bullet(next.trim_start()).is_some()
    });
    // Lazily, since most prose is cut between paragraphs.
    let backwards = std::iter::once(text).flat_map(|text| sentences(text).into_iter().rev());
    let ends = backwards.scan(text.len(), |end, last| {
        *end -= last.len();
        Some(*end)
    });
    after("\n\n").chain(lines).chain(ends).chain(LESSER_PAUSES.into_iter().flat_map(after))
}

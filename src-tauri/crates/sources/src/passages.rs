//! Cutting a section into passages where a reader would pause.

use std::cmp::Reverse;
use std::ops::Range;

use crate::words::{is_unspaced, words};

/// In words. Only a whole section, or a stretch cut for its bytes, is shorter than the least.
const LEAST: usize = 40;
const IDEAL: usize = 80;
const MOST: usize = 110;
/// Encoded data can be one word of any length, and a passage has to fit in a prompt.
const MOST_BYTES: usize = 900;
const ABBREVIATIONS: &[&str] = &["Mr", "Mrs", "Ms", "Dr", "St", "Prof", "cf", "vs"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Pause {
    Word,
    Line,
    Clause,
    Item,
    Sentence,
    Paragraph,
}

/// The byte range of each passage in `section`, in order.
pub fn split(section: &str) -> Vec<Range<usize>> {
    let within_bytes = |passage: Range<usize>| {
        // Equal shares, so that a passage just over the limit leaves no scrap.
        let shares = passage.len().div_ceil(MOST_BYTES);
        let most = (passage.len() / shares + MOST_BYTES / 8).min(MOST_BYTES);
        pieces(section, passage, most, usize::MAX)
    };
    split_by_pauses(section).into_iter().flat_map(within_bytes).collect()
}

/// The same for source code and data, where a line is the unit of meaning.
pub fn split_by_lines(section: &str) -> Vec<Range<usize>> {
    pieces(section, 0..section.len(), MOST_BYTES, MOST)
}

/// Cuts at the best of a blank line, a line end, a space and a mark in the later part of each piece.
fn pieces(
    text: &str,
    within: Range<usize>,
    most_bytes: usize,
    most_words: usize,
) -> Vec<Range<usize>> {
    let mut pieces = Vec::new();
    let mut rest = text[within.clone()].trim_start();
    while !rest.is_empty() {
        let mut piece = &rest[..rest.floor_char_boundary(most_bytes)];
        if piece.len() > most_words
            && let Some(excess) = words(piece).nth(most_words)
        {
            piece = &piece[..excess.start];
        }
        if piece.len() < rest.len() {
            let is_late = |at: &usize| *at > piece.len() / 3;
            let after = |mark: &str| piece.rfind(mark).filter(is_late).map(|at| at + mark.len());
            let end = ["\n\n", "\n", ". ", " ", ","].into_iter().find_map(after);
            piece = &piece[..end.unwrap_or(piece.len())];
        }
        let start = within.end - rest.len();
        pieces.extend(words(piece).next().map(|_| start..start + piece.trim_end().len()));
        rest = rest[piece.len()..].trim_start();
    }
    pieces
}

fn split_by_pauses(section: &str) -> Vec<Range<usize>> {
    let mut upcoming = words(section);
    // Enough words to place one cut and to see what it would leave behind.
    let mut window: Vec<Range<usize>> = Vec::new();
    let mut passages = Vec::new();
    let mut start = section.len() - section.trim_start().len();
    loop {
        window.extend(upcoming.by_ref().take(MOST + LEAST - window.len()));
        if window.len() <= MOST {
            passages.extend((!window.is_empty()).then_some(start..section.trim_end().len()));
            return passages;
        }
        let pauses: Vec<_> =
            window.windows(2).map(|pair| pause(section, &pair[0], &pair[1])).collect();
        let merit = |&count: &usize| {
            let strands_a_tail =
                pauses[count..].iter().take(LEAST - 1).any(|&pause| pause == Pause::Paragraph);
            (pauses[count - 1], !strands_a_tail, Reverse(count.abs_diff(IDEAL)))
        };
        let count = (LEAST..=window.len() - LEAST).max_by_key(merit).unwrap_or(LEAST);
        let cut = cut(section, window[count - 1].end..window[count].start);
        passages.push(start..section[..cut].trim_end().len());
        start = cut;
        window.drain(..count);
    }
}

fn pause(text: &str, before: &Range<usize>, after: &Range<usize>) -> Pause {
    let (word, gap, next) =
        (&text[before.clone()], &text[before.end..after.start], &text[after.clone()]);
    if gap == " " {
        return Pause::Word;
    }
    let line_ends = gap.matches('\n').count();
    let is_abbreviation = word.len() == 1 || ABBREVIATIONS.contains(&word);
    let is_stop = gap.contains(['!', '?']) || gap.contains('.') && !is_abbreviation;
    if line_ends > 1 || line_ends == 1 && is_row(&text[after.start..]) {
        Pause::Paragraph
    } else if gap.contains(['。', '！', '？'])
        || is_stop && gap.contains(char::is_whitespace) && !next.starts_with(char::is_lowercase)
    {
        Pause::Sentence
    } else if gap.contains([';', '；']) || gap.contains("\n-") || gap.contains("\n|") {
        Pause::Item
    } else if gap.contains([',', ':', '—', '，', '：']) {
        Pause::Clause
    } else if line_ends == 1 {
        Pause::Line
    } else {
        Pause::Word
    }
}

fn is_row(rest: &str) -> bool {
    rest[..rest.floor_char_boundary(MOST_BYTES)]
        .lines()
        .next()
        .is_some_and(|line| line.contains(" | "))
}

/// Where in the gap between two words to cut, so that opening marks go with what they open.
fn cut(text: &str, gap: Range<usize>) -> usize {
    let marks = &text[gap.clone()];
    let next = match marks.rfind('\n').or_else(|| marks.rfind(' ')) {
        Some(at) => marks[at..].trim_start(),
        None => marks.trim_start_matches(|c| !"“‘「『《（([".contains(c)),
    };
    gap.end - next.len()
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

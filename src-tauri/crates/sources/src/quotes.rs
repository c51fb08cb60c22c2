//! Finding a quotation word for word, whatever its case, punctuation and wrapping.

use std::ops::Range;

use memchr::memmem::Finder;

use crate::words::{fold, words};

const WORDS_PER_LANDMARK: usize = 32;
const EXCERPT_LINES: usize = 12;
/// On each side, for texts that have a whole paragraph on a line.
const EXCERPT_BYTES: usize = 1_500;

/// Where one word starts, in both forms of the text.
struct Landmark {
    folded: usize,
    original: usize,
}

/// Folded words with one space on each side of each, so that a substring match is a match of whole words.
pub struct Wording {
    folded: String,
    landmarks: Vec<Landmark>,
}

pub struct Quote {
    finder: Finder<'static>,
    words: usize,
}

impl Quote {
    /// `None` when it has no words.
    pub fn new(quote: &str) -> Option<Self> {
        let folded = Wording::new(quote, 0..quote.len()).folded;
        let words = folded.matches(' ').count() - 1;
        (words > 0).then(|| Self { finder: Finder::new(&folded).into_owned(), words })
    }
}

impl Wording {
    pub fn new(text: &str, body: Range<usize>) -> Self {
        let (mut folded, mut landmarks) = (String::from(" "), Vec::new());
        let start = body.start;
        let text = &text[body];
        for (count, word) in words(text).enumerate() {
            if count % WORDS_PER_LANDMARK == 0 {
                landmarks.push(Landmark { folded: folded.len(), original: start + word.start });
            }
            fold(&text[word], &mut folded);
            folded.push(' ');
        }
        Self { folded, landmarks }
    }

    /// From the start of the quote's first word to the end of its last, in the `text` that this was made from.
    pub fn find(&self, text: &str, quote: &Quote) -> Option<Range<usize>> {
        let at = quote.finder.find(self.folded.as_bytes())? + 1;
        let landmark =
            &self.landmarks[self.landmarks.partition_point(|landmark| landmark.folded <= at) - 1];
        let skipped = self.folded[landmark.folded..at].matches(' ').count();
        let mut quoted = words(&text[landmark.original..]).skip(skipped).take(quote.words);
        let first = quoted.next()?;
        let end = quoted.last().map_or(first.end, |last| last.end);
        Some(landmark.original + first.start..landmark.original + end)
    }
}

/// What precedes `range`, its text, and what follows: together an unbroken stretch of `text`.
pub fn excerpt(text: &str, range: Range<usize>) -> [String; 3] {
    let (before, after) = (&text[..range.start], &text[range.end..]);
    let earliest = before.ceil_char_boundary(before.len().saturating_sub(EXCERPT_BYTES));
    let start = match before[earliest..].rmatch_indices('\n').nth(EXCERPT_LINES) {
        Some((at, _)) => earliest + at + 1,
        None if earliest == 0 => 0,
        None => earliest + before[earliest..].find([' ', '\n']).map_or(0, |at| at + 1),
    };
    let latest = after.floor_char_boundary(EXCERPT_BYTES);
    let end = match after[..latest].match_indices('\n').nth(EXCERPT_LINES) {
        Some((at, _)) => at,
        None if latest == after.len() => latest,
        None => after[..latest].rfind([' ', '\n']).unwrap_or(latest),
    };
    [&before[start..], &text[range], &after[..end]].map(str::to_owned)
}

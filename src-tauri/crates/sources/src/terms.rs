//! Words as search sees them: stemmed, without stop words.

use std::collections::HashMap;

use crate::words::{fold, is_unspaced, words};

/// "Will" is left out: to a philosopher it is a noun.
const STOP_WORDS: &str = "a about after again all also am an and any are as at be because been before both but by can \
    cannot cant could did didnt do does doesnt doing dont each for from had has have having he her here hers him his \
    how i if im in into is isnt it its ive just may me might more most much must my no nor not now of on once only or \
    other our ours out over shall she should so some such than that the thee their theirs them then there these they \
    this those thou through thus thy to too until up upon us very was we were what when where whether which while who \
    whom whose why with would you your youre yours";
/// In bytes. The capitals in anything longer mark no words.
const LONGEST_NAME: usize = 64;

pub struct Terms {
    /// Stemming is most of the cost of indexing, so each word is stemmed once. A stop word has none.
    stems: HashMap<Box<str>, Option<u32>>,
    numbers: HashMap<Box<str>, u32>,
}

impl Terms {
    pub fn new() -> Self {
        let stems = STOP_WORDS.split(' ').map(|word| (word.into(), None)).collect();
        Self { stems, numbers: HashMap::new() }
    }

    /// Every term met, with its number.
    pub fn into_numbers(self) -> HashMap<Box<str>, u32> {
        self.numbers
    }

    fn number(&mut self, term: &str) -> u32 {
        let next = self.numbers.len() as u32;
        *self.numbers.entry(term.into()).or_insert(next)
    }

    /// Visits each term by its number. Terms are numbered from 0 as they are first met.
    pub fn each(&mut self, text: &str, mut visit: impl FnMut(u32)) {
        let mut folded = String::new();
        let mut last_unspaced = 0..0;
        for range in words(text) {
            let word = &text[range.clone()];
            if word.starts_with(is_unspaced) {
                // Most Chinese words are two characters long, so pairs stand in for a dictionary.
                if !last_unspaced.is_empty()
                    && matches!(&text[last_unspaced.end..range.start], "" | "\n")
                {
                    visit(self.number(&[&text[last_unspaced], word].concat()));
                }
                visit(self.number(word));
                last_unspaced = range;
                continue;
            }
            let word = word.strip_suffix("'s").or_else(|| word.strip_suffix("’s")).unwrap_or(word);
            for part in word.split('_').filter(|part| !part.is_empty()).flat_map(with_humps) {
                folded.clear();
                fold(part, &mut folded);
                match self.stems.get(&*folded).copied() {
                    Some(Some(stem)) => visit(stem),
                    Some(None) => {}
                    None => {
                        let stem = self.number(&conclave_text::stem(&folded));
                        visit(stem);
                        self.stems.insert((*folded).into(), Some(stem));
                    }
                }
            }
        }
    }
}

/// The word, and then its parts if it is in camel case: "HTTPServer", "HTTP", "Server".
fn with_humps(word: &str) -> impl Iterator<Item = &str> {
    let bytes = word.as_bytes();
    let is_lower = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_lowercase);
    // Two small letters must follow an acronym's end, so that "APIs" stays whole.
    let is_hump = move |&at: &usize| {
        bytes[at].is_ascii_uppercase() && (is_lower(at - 1) || is_lower(at + 1) && is_lower(at + 2))
    };
    let length = if word.len() > LONGEST_NAME { 0 } else { word.len() };
    let ends = (1..length).filter(is_hump).chain([word.len()]);
    let parts = ends.scan(0, |start, end| Some(&word[std::mem::replace(start, end)..end]));
    std::iter::once(word).chain(parts.filter(|part| part.len() < word.len()))
}

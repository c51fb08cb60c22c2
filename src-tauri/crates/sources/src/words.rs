//! What a word is. Passages, search and quote checking all count and compare by it.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Scripts written without spaces, where each character counts as a word.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{3005}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

/// Marks that do not end a word when a letter follows, so that "can" is no word of "can't".
fn is_joiner(c: char) -> bool {
    matches!(c, '\'' | '’' | '‘' | 'ʼ' | '_' | '\u{ad}')
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() && !is_joiner(c)
}

/// The byte range of each word. Starting again at any word gives the same words from there on.
pub fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        loop {
            let (skipped, first) = text[from..].char_indices().find(|&(_, c)| is_letter(c))?;
            let start = from + skipped;
            from = start + first.len_utf8();
            let rest = from;
            for (at, c) in text[rest..].char_indices() {
                let is_accent = !c.is_ascii() && is_combining_mark(c);
                if is_accent || is_letter(c) && !is_unspaced(c) && !is_unspaced(first) {
                    from = rest + at + c.len_utf8();
                } else if !is_joiner(c) {
                    break;
                }
            }
            if !is_footnote_mark(text, start..from) {
                return Some(start..from);
            }
        }
    })
}

/// As in "the will.[3] But", which people quote without the 3. An index as in `a[3]` is a word.
fn is_footnote_mark(text: &str, word: Range<usize>) -> bool {
    text[word.end..].starts_with(']')
        && text[..word.start]
            .strip_suffix('[')
            .is_some_and(|before| before.ends_with(['.', ',', ';', ':', '!', '?', '”', '"']))
        && text[word].bytes().all(|byte| byte.is_ascii_digit())
}

/// Appends the form in which two spellings of one word are equal.
pub fn fold(word: &str, folded: &mut String) {
    if word.is_ascii() {
        folded.extend(word.chars().filter(|&c| !is_joiner(c)).map(|c| c.to_ascii_lowercase()));
    } else {
        // Going through upper case unites ß with ss and ς with σ.
        let letters = word.nfkc().filter(|&c| !is_joiner(c) && c != ' ');
        folded.extend(letters.flat_map(char::to_uppercase).flat_map(char::to_lowercase));
    }
}

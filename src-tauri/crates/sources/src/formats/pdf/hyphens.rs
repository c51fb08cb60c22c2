//! Joining lines, and the words broken between them.

use std::collections::HashSet;

use crate::words::is_unspaced;

const HYPHENS: [char; 3] = ['-', '\u{2010}', '\u{ad}'];
/// These keep their hyphen whatever follows.
const PREFIXES: &[&str] = &["self", "non", "well", "cross"];

/// The document's unbroken words, in small letters: the only dictionary there is.
pub struct Vocabulary(HashSet<String>);

fn is_boundary(c: char) -> bool {
    !c.is_alphabetic() && c != '-'
}

impl Vocabulary {
    /// Takes the lines in reading order.
    pub fn new<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let (mut known, mut follows_break) = (HashSet::new(), false);
        for line in lines {
            let words = line.split(is_boundary).skip(usize::from(follows_break));
            known.extend(words.filter(|word| !word.ends_with('-')).map(str::to_lowercase));
            follows_break = line.ends_with(HYPHENS);
        }
        Self(known)
    }

    /// Drops the hyphen at the end of `text` if it only breaks a word, and says what goes before `next`.
    pub fn mend(&self, text: &mut String, next: &str) -> &'static str {
        let Some(before) =
            text.strip_suffix(HYPHENS).filter(|rest| rest.ends_with(char::is_alphanumeric))
        else {
            let is_joined = text.trim_end_matches(['。', '，', '、']).ends_with(is_unspaced)
                && next.starts_with(is_unspaced)
                || text.strip_suffix(['/', '–', '—']).is_some_and(|rest| !rest.ends_with(' '));
            return if is_joined { "" } else { " " };
        };
        let first = before.rsplit(is_boundary).next().unwrap_or_default();
        let second = next.split(is_boundary).next().unwrap_or_default();
        // As in "short- and long-term".
        if matches!(second, "and" | "or") && !self.knows(&[first, second]) {
            return " ";
        }
        if text.ends_with('\u{ad}') || self.is_one_word(first, second) {
            text.pop();
        }
        ""
    }

    fn knows(&self, parts: &[&str]) -> bool {
        self.0.contains(&parts.concat().to_lowercase())
    }

    fn is_one_word(&self, first: &str, second: &str) -> bool {
        if first.is_empty() || second.is_empty() || self.knows(&[first, "-", second]) {
            return false;
        }
        let is_word = |part: &str| part.len() > 3 && self.knows(&[part]);
        self.knows(&[first, second])
            || second.starts_with(char::is_lowercase)
                && first.ends_with(char::is_lowercase)
                && !PREFIXES.contains(&&*first.to_lowercase())
                && !first.contains('-')
                && !(is_word(first) && is_word(second))
    }

    /// A text's lines as one.
    pub fn unwrap(&self, lines: &str) -> String {
        let mut text = String::new();
        for line in lines.lines() {
            let gap = self.mend(&mut text, line);
            text.extend([gap, line]);
        }
        text
    }
}

//! Leaving out the sentences that a macro without a value, such as {{date}}, has left a gap in.

use conclave_text as text;
use itertools::Itertools;

pub const GAP: char = '\u{3}';
const PAIRS: [(char, char); 7] =
    [('"', '"'), ('*', '*'), ('“', '”'), ('「', '」'), ('(', ')'), ('[', ']'), ('{', '}')];

pub fn without_their_sentences(marked: &str) -> String {
    let kept = |line: &str| match line.contains(GAP) {
        true => Some(mended(line)).filter(|line| line.contains(char::is_alphanumeric)),
        false => Some(line.to_owned()),
    };
    marked.lines().filter_map(kept).join("\n").trim().to_owned()
}

/// Also inside square brackets, which `text::ends_sentence` takes for a source tag.
pub fn ends_sentence(text: &str) -> bool {
    text::ends_sentence(text.trim_end_matches(|c: char| c == ']' || c.is_whitespace()))
}

fn mended(line: &str) -> String {
    let mut kept = String::new();
    for clause in clauses(line) {
        // In front of a capital, the macro stood between two sentences and not in one.
        let bare = clause.trim_start_matches([GAP, ' ']);
        let clause = if bare.starts_with(char::is_uppercase) { bare } else { clause };
        if !clause.contains(GAP) {
            kept += clause;
            continue;
        }
        if kept.trim_end().ends_with(';') && !clause.trim_end().ends_with(';') {
            kept.truncate(kept.trim_end().len() - 1);
            kept += ". ";
        }
        // A quotation or a bracket can reach into the sentences that stay.
        for (at, mark) in unpaired(clause) {
            if at == 0 || clause[..at].ends_with(' ') {
                kept.push(mark);
            } else {
                kept.truncate(kept.trim_end().len());
                kept.extend([mark, ' ']);
            }
        }
    }
    kept.trim_end().to_owned()
}

/// Finer than `text::sentences`, since many cards are one list in brackets with semicolons.
fn clauses(line: &str) -> Vec<&str> {
    let (mut found, mut start, mut end) = (Vec::new(), 0, 0);
    for word in line.split_inclusive([' ', '。', '！', '？', '；']) {
        end += word.len();
        let word = word.trim_end();
        let is_initial = word.len() == 2 && word.starts_with(char::is_uppercase);
        let ends = ends_sentence(word) && !is_initial
            // Alone, "40." would be taken for the number of an item in a list.
            || word.strip_suffix('.').is_some_and(|word| word.ends_with(char::is_numeric));
        if ends || word.ends_with([';', '；']) || end == line.len() {
            found.push(&line[start..end]);
            start = end;
        }
    }
    found
}

fn unpaired(clause: &str) -> Vec<(usize, char)> {
    let mut marks = Vec::new();
    for (at, c) in clause.char_indices() {
        if marks.pop_if(|(_, open)| PAIRS.contains(&(*open, c))).is_none()
            && PAIRS.iter().any(|&(open, close)| c == open || c == close)
        {
            marks.push((at, c));
        }
    }
    marks
}

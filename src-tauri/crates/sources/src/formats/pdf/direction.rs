//! Hebrew and Arabic, which a page holds in the order in which they are seen and not read.

use itertools::Itertools;
use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};

use super::page::{Kind, Page, Span, lines};

/// In font sizes: the most gap between two spans that are turned as one.
const JOINED: f64 = 0.8;
const BRACKETS: [[char; 2]; 3] = [['(', ')'], ['[', ']'], ['«', '»']];

pub fn is_right_to_left(letter: char) -> bool {
    letter >= '\u{590}' && matches!(bidi_class(letter), BidiClass::R | BidiClass::AL)
}

/// Whether most of these letters are read from the right.
fn runs_leftwards(letters: impl Iterator<Item = char>) -> bool {
    let votes =
        letters.filter(|c| c.is_alphabetic()).map(|c| if is_right_to_left(c) { 1 } else { -1 });
    votes.sum::<i64>() > 0
}

/// Puts each span's text in reading order. A page that is mostly read from the right is mirrored,
/// so that its columns, cells and indents come in the order of any other. Says whether it was.
pub fn turn(page: &mut Page, width: f64) -> bool {
    let letters = || page.spans.iter().flat_map(|span| span.text.chars());
    if !letters().any(is_right_to_left) {
        return false;
    }
    let is_mirrored = runs_leftwards(letters());
    let is_joined = |last: &Span, next: &Span| {
        next.kind == Kind::Text && next.left - last.right < JOINED * last.size.max(next.size)
    };
    for line in lines(std::mem::take(&mut page.spans)) {
        let start = page.spans.len();
        for next in line {
            match page.spans[start..].last_mut() {
                Some(last) if is_joined(last, &next) => last.append(last.gap_before(&next), &next),
                _ => page.spans.push(next),
            }
        }
    }
    for span in &mut page.spans {
        span.text = as_read(&span.text);
        if is_mirrored {
            (span.left, span.right) = (width - span.right, width - span.left);
        }
    }
    for rule in page.rules.iter_mut().filter(|_| is_mirrored) {
        (rule.x0, rule.x1) = (width - rule.x1, width - rule.x0);
    }
    is_mirrored
}

/// The algorithm that lays text out also undoes its own work, for all but the rarest lines.
fn as_read(seen: &str) -> String {
    if !seen.chars().any(is_right_to_left) {
        return seen.to_owned();
    }
    // A full stop on the right shows a paragraph that was set from the left.
    let is_set_leftwards = runs_leftwards(seen.chars()) && !seen.ends_with('.');
    let level = if is_set_leftwards { Level::rtl() } else { Level::ltr() };
    let read = ParagraphBidiInfo::new(seen, Some(level)).reorder_line(0..seen.len());
    // Some programs record a bracket's shape, and some its meaning.
    let mut read = read.into_owned();
    for [open, close] in BRACKETS {
        let marks = read.chars().filter(|c| [open, close].contains(c)).collect_vec();
        if let [first, .., last] = marks[..]
            && (first, last) == (close, open)
        {
            let swap = |c| {
                if c == open {
                    close
                } else if c == close {
                    open
                } else {
                    c
                }
            };
            read = read.chars().map(swap).collect();
        }
    }
    read
}

#[cfg(test)]
mod tests {
    use super::as_read;

    #[test]
    fn figures_and_brackets_keep_their_own_order() {
        let leftwards = |words: &str| words.chars().rev().collect::<String>();
        let read = "המחיר 1,450 שקל (לפחות) היום.";
        for rest in [" שקל (לפחות) היום.", " שקל )לפחות( היום."] {
            assert_eq!(
                as_read(&[leftwards(rest), "1,450".into(), leftwards("המחיר ")].concat()),
                read
            );
        }
        assert_eq!(as_read(&format!("It says {} here.", leftwards("سلام"))), "It says سلام here.");
    }
}

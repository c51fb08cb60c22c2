//! Joining a page's glyphs into spans.

use std::mem::take;

use hayro_font::kurbo::Rect;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::direction::is_right_to_left;
use super::page::{Kind, LEVEL, Span};
use crate::formats::symbols::PLACEHOLDER;

/// In font sizes: the most gap that is no more than a space.
const WIDEST_SPACE: f64 = 0.8;
const MOST_SPANS: usize = 20_000;

/// A form's value, on the line of the nearest label beside its box.
pub fn entry(text: String, area: Rect, spans: &[Span]) -> Span {
    let beside = spans.iter().filter(|span| {
        span.kind == Kind::Text && (area.y0..=area.y1 + 1.0).contains(&span.baseline)
    });
    let distance = |span: &Span| (area.x0 - span.right).max(span.left - area.x1);
    let label = beside.min_by(|a, b| distance(a).total_cmp(&distance(b)));
    let (baseline, size) =
        label.map_or(((area.y0 + 10.0).min(area.y1), 10.0), |label| (label.baseline, label.size));
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    Span {
        kind: Kind::Text,
        text,
        left: area.x0,
        right: area.x1,
        baseline,
        size,
        is_entry: true,
        ..Span::default()
    }
}

/// Glyphs that were drawn one after another along a line make a span, unless an upright rule parts them.
/// A glyph without text was struck out, and only carries its span across the place.
pub fn join(glyphs: Vec<Span>, rules: &[Rect]) -> Vec<Span> {
    let mut walls: Vec<_> = rules.iter().filter(|rule| rule.height() > rule.width()).collect();
    walls.sort_by(|a, b| a.center().x.total_cmp(&b.center().x));
    let is_walled = |last: &Span, glyph: &Span| {
        let from = walls.partition_point(|wall| wall.center().x < last.right - 0.15 * last.size);
        let mut between = walls[from..]
            .iter()
            .take_while(|wall| wall.center().x < glyph.left + 0.15 * glyph.size);
        between.any(|wall| (wall.y0..wall.y1).contains(&(glyph.baseline - 0.25 * glyph.size)))
    };
    let (mut spans, mut follows_space): (Vec<Span>, _) = (Vec::new(), false);
    for glyph in glyphs {
        if let Some(last) =
            spans.last_mut().filter(|last| glyph.text.is_empty() && continues(last, &glyph))
        {
            follows_space |= !last.gap_before(&glyph).is_empty();
            last.right = last.right.max(glyph.right);
        }
        if glyph.text.trim().is_empty() {
            follows_space |= !glyph.text.is_empty();
            continue;
        }
        let (is_full, follows_space) = (spans.len() >= MOST_SPANS, take(&mut follows_space));
        match spans.last_mut() {
            Some(last) if is_full || continues(last, &glyph) && !is_walled(last, &glyph) => {
                if (glyph.left - last.right) / last.size.max(glyph.size) < -0.2
                    && put_accent(last, &glyph)
                {
                    continue;
                }
                if glyph.text == PLACEHOLDER && last.text.ends_with(PLACEHOLDER) {
                    last.right = last.right.max(glyph.right);
                    continue;
                }
                last.append(if follows_space { " " } else { last.gap_before(&glyph) }, &glyph);
            }
            _ => spans.push(glyph),
        }
    }
    spans
}

fn continues(span: &Span, glyph: &Span) -> bool {
    let size = span.size.max(glyph.size);
    // Hebrew and Arabic may be drawn from the right, and are then put in order by where they stand.
    let furthest_back = if glyph.text.starts_with(is_right_to_left) { -0.3 } else { -0.9 };
    (glyph.baseline - span.baseline).abs() < LEVEL * size
        && (furthest_back..WIDEST_SPACE).contains(&((glyph.left - span.right) / size))
}

/// TeX draws an accent, steps back, and draws its letter.
fn put_accent(span: &mut Span, letter: &Span) -> bool {
    let mark = match span.text.chars().last() {
        Some('`') => Some('\u{300}'),
        Some('ˆ') => Some('\u{302}'),
        Some('ˇ') => Some('\u{30c}'),
        last => last
            .and_then(|accent| accent.nfkd().nth(1))
            .filter(|&mark| is_combining_mark(mark) && !last.is_some_and(char::is_alphabetic)),
    };
    let Some(mark) = mark else { return false };
    span.text.pop();
    span.append("", &Span { text: letter.text.replace('ı', "i"), ..letter.clone() });
    span.text.push(mark);
    true
}

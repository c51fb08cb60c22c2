//! What stands on a page, in points from its top left corner.

use std::collections::BTreeMap;

use hayro_font::kurbo::Rect;

use crate::formats::look::{LOWER, RAISE, lowered};

/// In font sizes: how far a superscript or subscript can be from its line.
pub const LEVEL: f64 = 0.6;
/// In font sizes: the least gap that is a space.
const SPACE: f64 = 0.14;
/// In bytes.
const LONGEST_SUPERSCRIPT: usize = 12;

#[derive(Default)]
pub struct Page {
    pub height: f64,
    pub spans: Vec<Span>,
    /// Upright and level lines, which may be a table's.
    pub rules: Vec<Rect>,
    /// How many glyphs stand for no known letter.
    pub unmapped: usize,
    /// Whether it is a scan or a drawing, with no text to speak of.
    pub is_picture: bool,
    /// The names of what its text does not convey.
    pub unread: Vec<&'static str>,
    /// Each with its author.
    pub comments: Vec<(String, String)>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Text,
    /// Of a table, with a tab after each cell but the last.
    Row,
    Picture,
}

/// Something on one baseline with no wide gap in it.
#[derive(Clone, Default)]
pub struct Span {
    pub kind: Kind,
    pub text: String,
    pub left: f64,
    pub right: f64,
    pub baseline: f64,
    /// Of the font, which is the unit for the gaps around it.
    pub size: f64,
    pub is_bold: bool,
    pub is_monospaced: bool,
    /// Whether it is the value of a form's field.
    pub is_entry: bool,
}

impl Page {
    pub fn text_bytes(&self) -> usize {
        self.spans.iter().map(|span| span.text.len()).sum()
    }
}

impl Span {
    pub fn gap_before(&self, next: &Span) -> &'static str {
        if next.left - self.right > SPACE * self.size.max(next.size) { " " } else { "" }
    }

    /// A superscript is smaller than its line and above it, or of the same size and well above.
    fn is_raised_over(&self, line: &Span) -> bool {
        let least = if self.size < 0.9 * line.size { 0.2 } else { 0.3 };
        line.baseline - self.baseline > least * line.size
            && self.size < 1.01 * line.size
            && self.text.len() <= LONGEST_SUPERSCRIPT
            && !self.text.contains(RAISE)
    }

    /// Adds what follows it on its line.
    pub fn append(&mut self, gap: &str, next: &Span) {
        let is_near = next.left - self.right < 0.5 * self.size.max(next.size);
        if is_near && next.is_raised_over(self) && (gap.is_empty() || next.size < 0.9 * self.size) {
            // The space within a superscript is part of it.
            let (before, within) = if self.text.ends_with(LOWER) { ("", gap) } else { (gap, "") };
            self.text += &format!("{before}{RAISE}{within}{}{LOWER}", next.text);
            self.right = self.right.max(next.right);
            return;
        }
        if gap.is_empty()
            && next.size < 0.9 * self.size
            && next.baseline - self.baseline > 0.08 * self.size
            && self.text.len() > 1
        {
            self.text.extend(next.text.chars().map(lowered));
            self.right = self.right.max(next.right);
            return;
        }
        if is_near && self.is_raised_over(next) && self.size < 0.9 * next.size {
            self.text = format!("{RAISE}{}{LOWER}", self.text);
            (self.size, self.baseline) = (next.size, next.baseline);
        }
        // The longer part speaks for the whole, rather than a mark, small capitals or an initial.
        let is_odd_start = self.text.chars().nth(1).is_none()
            && (next.size > self.size || next.size < 0.55 * self.size);
        if next.text.len() > self.text.len()
            || is_odd_start
            || next.size > self.size && next.text.starts_with(char::is_lowercase)
        {
            (self.size, self.baseline) = (next.size, next.baseline);
        }
        self.text.extend([gap, &next.text]);
        self.right = self.right.max(next.right);
        self.is_bold &= next.is_bold;
        self.is_monospaced &= next.is_monospaced;
    }

    pub fn middle(&self) -> f64 {
        self.left.midpoint(self.right)
    }
}

pub fn sides(Rect { x0, y0, x1, y1 }: Rect) -> [Rect; 4] {
    [(x0, y0, x1, y0), (x0, y1, x1, y1), (x0, y0, x0, y1), (x1, y0, x1, y1)]
        .map(|side| Rect::new(side.0, side.1, side.2, side.3))
}

/// Lines from top to bottom, each from left to right.
pub fn lines(mut spans: Vec<Span>) -> Vec<Vec<Span>> {
    spans.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let mut lines: Vec<Vec<Span>> = Vec::new();
    for span in spans {
        let is_level = |first: &Span| {
            (first.kind, span.kind) == (Kind::Text, Kind::Text)
                && span.baseline - first.baseline < LEVEL * first.size.max(span.size)
        };
        match lines.last_mut() {
            Some(line) if is_level(&line[0]) => line.push(span),
            _ => lines.push(vec![span]),
        }
    }
    for line in &mut lines {
        line.sort_by(|a, b| a.left.total_cmp(&b.left));
    }
    lines
}

/// The font size of most of the text.
pub fn body_size(pages: &[Page]) -> f64 {
    let spans = pages.iter().flat_map(|page| &page.spans);
    commonest(spans.map(|span| (span.size, span.text.len()))).unwrap_or(10.0)
}

/// The value with the most weight, to a twentieth.
pub fn commonest(values: impl Iterator<Item = (f64, usize)>) -> Option<f64> {
    let mut weights = BTreeMap::new();
    for (value, weight) in values {
        *weights.entry((value * 20.0).round() as i64).or_insert(0) += weight;
    }
    // Of equals, the least.
    let heaviest = weights.into_iter().rev().max_by_key(|&(_, weight)| weight);
    heaviest.map(|(value, _)| value as f64 / 20.0)
}

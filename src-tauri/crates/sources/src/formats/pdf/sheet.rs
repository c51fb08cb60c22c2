//! Collecting what is drawn on one page, and joining its glyphs into spans.

use hayro_font::kurbo::{Affine, Point, Rect, Vec2};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::page::{Kind, LEVEL, Page, Span};

/// In font sizes: the least gap that is a space, and the most that is no more than one.
const SPACE: f64 = 0.14;
const WIDEST_SPACE: f64 = 0.8;
/// In points: the thickest rule, and the smallest picture that is more than an icon.
const THICKEST: f64 = 3.0;
const SMALLEST: f64 = 40.0;
/// More are those of a drawing or a map, and would make the search for tables slow.
const MOST_RULES: usize = 4_000;
const MOST_SPANS: usize = 20_000;

#[derive(Default)]
pub struct Sheet {
    bounds: Rect,
    page: Page,
    /// Text by the quarter turns of its direction, each as if the page were turned to read it.
    turned: [Vec<Span>; 4],
    pictures: Vec<Rect>,
    follows_space: bool,
}

fn turn(quarters: usize) -> Affine {
    Affine::rotate(-(quarters as f64) * std::f64::consts::FRAC_PI_2)
}

impl Sheet {
    pub fn new(width: f64, height: f64) -> Self {
        Self { bounds: Rect::new(0.0, 0.0, width, height), ..Self::default() }
    }

    pub fn unmapped(&mut self, glyphs: usize) {
        self.page.unmapped += glyphs;
    }

    pub fn picture(&mut self, area: Rect) {
        self.page.is_covered |= area.area() > 0.5 * self.bounds.area();
        if area.width().min(area.height()) >= SMALLEST && self.pictures.len() < MOST_RULES {
            self.pictures.push(area);
        }
    }

    pub fn rule(&mut self, shape: Rect) {
        let is_line = (shape.width() <= THICKEST) != (shape.height() <= THICKEST);
        if is_line && self.page.rules.len() < MOST_RULES {
            self.page.rules.push(shape);
        }
    }

    pub fn outline(&mut self, shape: Rect) {
        let Rect { x0, y0, x1, y1 } = shape;
        for side in [(x0, y0, x1, y0), (x0, y1, x1, y1), (x0, y0, x0, y1), (x1, y0, x1, y1)] {
            self.rule(Rect::new(side.0, side.1, side.2, side.3));
        }
    }

    /// `place` maps the glyph's own square to the page, and `end` is where the next one would start.
    pub fn glyph(&mut self, mut glyph: Span, place: Affine, end: Point) {
        let [a, b, c, d, x, y] = place.as_coeffs();
        let quarters = Vec2::new(a, b).angle() / std::f64::consts::FRAC_PI_2;
        // Slanted text is a watermark or a label in a chart.
        if (quarters - quarters.round()).abs() > 0.1 || !self.bounds.contains((x, y)) {
            return;
        }
        glyph.text = letters(&glyph.text);
        self.page.unmapped += usize::from(glyph.text.is_empty());
        if glyph.text.trim().is_empty() {
            self.follows_space |= !glyph.text.is_empty();
            return;
        }
        let quarters = quarters.round().rem_euclid(4.0) as usize % 4;
        (glyph.left, glyph.baseline) = (turn(quarters) * Point::new(x, y)).into();
        glyph.right = (turn(quarters) * end).x.max(glyph.left);
        glyph.size = c.hypot(d).max(1.0);
        let follows_space = std::mem::take(&mut self.follows_space);
        let spans = &mut self.turned[quarters];
        let is_full = spans.len() >= MOST_SPANS;
        match spans.last_mut() {
            Some(last) if is_full || continues(last, &glyph) => {
                let gap = (glyph.left - last.right) / last.size.max(glyph.size);
                if gap < -0.2 && put_accent(last, &glyph) {
                    return;
                }
                last.append(if follows_space || gap > SPACE { " " } else { "" }, &glyph);
            }
            _ => spans.push(glyph),
        }
    }

    /// Only the main direction is kept: text across it is a stamp in the margin or a chart's label.
    pub fn into_page(mut self) -> Page {
        let length =
            |&at: &usize| self.turned[at].iter().map(|span| span.text.len()).sum::<usize>();
        let quarters = (0..4).rev().max_by_key(length).unwrap_or(0);
        let turned = |area| turn(quarters).transform_rect_bbox(area);
        let bounds = turned(self.bounds);
        let placed = |area| turned(area) - bounds.origin().to_vec2();
        let mut spans = std::mem::take(&mut self.turned[quarters]);
        for span in &mut spans {
            (span.left, span.right) = (span.left - bounds.x0, span.right - bounds.x0);
            span.baseline -= bounds.y0;
        }
        // Some programs make bold by drawing the same text twice.
        spans.dedup_by(|a, b| {
            a.text == b.text && (a.left - b.left).hypot(a.baseline - b.baseline) < 1.0
        });
        spans.extend(self.pictures.into_iter().map(placed).map(|area| Span {
            kind: Kind::Picture,
            left: area.x0,
            right: area.x1,
            baseline: area.y1,
            ..Span::default()
        }));
        let rules = self.page.rules.into_iter().map(placed).collect();
        Page { height: bounds.height(), spans, rules, ..self.page }
    }
}

fn continues(span: &Span, glyph: &Span) -> bool {
    let size = span.size.max(glyph.size);
    (glyph.baseline - span.baseline).abs() < LEVEL * size
        && (-0.9..WIDEST_SPACE).contains(&((glyph.left - span.right) / size))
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

/// With ligatures spelt out. Empty for a glyph that is no letter.
fn letters(glyph: &str) -> String {
    let mut letters = String::new();
    for letter in glyph.chars() {
        match letter {
            '\u{fb00}'..='\u{fb06}' => letters.extend(letter.nfkd()),
            // Word's bullets, from its symbol fonts.
            '\u{f0b7}' | '\u{f0a7}' | '\u{f0d8}' => letters.push('•'),
            '\u{200b}' => letters.push(' '),
            _ if letter.is_whitespace() => letters.push(' '),
            '\u{e000}'..='\u{f8ff}' | '\u{fffd}' => {}
            _ if letter.is_control() => {}
            _ => letters.push(letter),
        }
    }
    letters
}

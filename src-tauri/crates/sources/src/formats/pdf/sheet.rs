//! Collecting what is drawn on one page, and whether a reader sees it.

use std::mem::take;

use hayro_font::kurbo::{Affine, Point, Rect, Vec2};

use super::direction::{self, is_right_to_left};
use super::page::{Kind, Page, Span, sides};
use super::spans::{entry, join};
use super::strikes;
use crate::FileError;
use crate::formats::look::{HIDDEN, STRUCK};
use crate::formats::symbols::{PLACEHOLDER, UNKNOWN};

/// In points: the thickest rule, and the smallest picture that is more than an icon.
const THICKEST: f64 = 3.0;
const SMALLEST: f64 = 40.0;
/// More are those of a drawing or a map, and would make the search for tables slow.
const MOST_RULES: usize = 4_000;
const MOST_GLYPHS: usize = 300_000;
/// On a page that is one picture, this much text is only a stamp or a number.
const STAMP_BYTES: usize = 20;
/// More curves than this on a page without text are letters that were turned into shapes, or a drawing.
const FEW_CURVES: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ink {
    Seen,
    White,
    None,
    /// On a layer that is switched off.
    Off,
}

#[derive(Default)]
pub struct Sheet {
    bounds: Rect,
    page: Page,
    /// Glyphs by the quarter turns of their direction, each as if the page were turned to read it.
    turned: [Vec<Span>; 4],
    pictures: Vec<Rect>,
    /// Where something other than white has been painted.
    grounds: Vec<Rect>,
    /// Whether one picture fills most of it.
    is_covered: bool,
    /// The glyphs that are not painted, which over a scan are what OCR made of it.
    unpainted: Vec<(usize, Span)>,
    glyphs: usize,
    curves: usize,
    /// The values of a form, each with its box.
    entries: Vec<(String, Rect)>,
}

fn turn(quarters: usize) -> Affine {
    Affine::rotate(-(quarters as f64) * std::f64::consts::FRAC_PI_2)
}

impl Sheet {
    pub fn new(width: f64, height: f64) -> Self {
        Self { bounds: Rect::new(0.0, 0.0, width, height), ..Self::default() }
    }

    pub fn name(&mut self, name: &'static str) {
        if !self.page.unread.contains(&name) {
            self.page.unread.push(name);
        }
    }

    pub fn unmapped(&mut self, glyphs: usize) {
        self.page.unmapped += glyphs;
        self.name(UNKNOWN);
    }

    pub fn comment(&mut self, author: String, text: String) {
        self.page.comments.extend((!text.trim().is_empty()).then_some((author, text)));
    }

    pub fn entry(&mut self, text: String, area: Rect) {
        self.entries.extend((!text.trim().is_empty()).then_some((text, area)));
    }

    pub fn curves(&mut self, count: usize) {
        self.curves += count;
    }

    pub fn ground(&mut self, area: Rect) {
        let is_full = self.grounds.len() == MOST_RULES;
        match self.grounds.last_mut() {
            Some(last) if is_full => *last = last.union(area),
            _ => self.grounds.push(area),
        }
    }

    pub fn picture(&mut self, area: Rect) {
        self.ground(area);
        self.is_covered |= area.area() > 0.5 * self.bounds.area();
        if area.width().min(area.height()) >= SMALLEST && self.pictures.len() < MOST_RULES {
            self.pictures.push(area);
        }
    }

    pub fn rule(&mut self, shape: Rect) {
        // A strike through a full stop is shorter than some rules are thick.
        let is_dash =
            (1.0..=THICKEST).contains(&shape.width()) && shape.width() > 2.0 * shape.height();
        let is_line = is_dash || (shape.width() <= THICKEST) != (shape.height() <= THICKEST);
        if is_line && self.page.rules.len() < MOST_RULES {
            self.page.rules.push(shape);
        }
    }

    /// A thick line is a band that text can stand on.
    pub fn outline(&mut self, shape: Rect, width: f64) {
        if width > THICKEST {
            return self.ground(shape.inflate(width / 2.0, width / 2.0));
        }
        sides(shape).into_iter().for_each(|side| self.rule(side));
    }

    /// `place` maps the glyph's own square to the page, and `end` is where the next one would start.
    /// A glyph without text stands for no known letter.
    pub fn glyph(&mut self, mut glyph: Span, place: Affine, end: Point, ink: Ink) {
        let [a, b, c, d, x, y] = place.as_coeffs();
        let quarters = Vec2::new(a, b).angle() / std::f64::consts::FRAC_PI_2;
        self.glyphs += 1;
        if self.glyphs > MOST_GLYPHS || !self.bounds.contains((x, y)) {
            return;
        }
        if (quarters - quarters.round()).abs() > 0.1 {
            return self.name("Slanted text, such as a watermark");
        }
        let inside = place * Point::new(0.2, 0.3);
        let is_lost =
            ink == Ink::White && !self.grounds.iter().rev().any(|area| area.contains(inside));
        if (is_lost || ink == Ink::Off) && glyph.text != " " {
            return self.name(HIDDEN);
        }
        if glyph.text.is_empty() {
            self.unmapped(1);
            glyph.text = PLACEHOLDER.into();
        }
        // A ligature's letters are turned with the rest of its line.
        if glyph.text.starts_with(is_right_to_left) {
            glyph.text = glyph.text.chars().rev().collect();
        }
        let quarters = quarters.round().rem_euclid(4.0) as usize % 4;
        (glyph.left, glyph.baseline) = (turn(quarters) * Point::new(x, y)).into();
        glyph.right = (turn(quarters) * end).x.max(glyph.left);
        glyph.size = c.hypot(d).max(1.0);
        match ink {
            Ink::None => self.unpainted.push((quarters, glyph)),
            _ => self.turned[quarters].push(glyph),
        }
    }

    /// Only the main direction is kept: text across it is a stamp in the margin or a chart's label.
    pub fn into_page(mut self) -> Result<Page, FileError> {
        if self.glyphs > MOST_GLYPHS {
            return Err(FileError::Expands);
        }
        let is_over_picture = !self.pictures.is_empty();
        for (quarters, glyph) in take(&mut self.unpainted) {
            if is_over_picture {
                self.turned[quarters].push(glyph)
            } else if glyph.text != " " {
                self.name(HIDDEN)
            }
        }
        let length = |at: usize| self.turned[at].iter().filter(|glyph| glyph.text != " ").count();
        let quarters = (0..4).rev().max_by_key(|&at| length(at)).unwrap_or(0);
        if (0..4).any(|other| other != quarters && length(other) > 0) {
            self.name("Text that runs across the rest");
        }
        let turned = |area| turn(quarters).transform_rect_bbox(area);
        let bounds = turned(self.bounds);
        let placed = |area| turned(area) - bounds.origin().to_vec2();
        let mut glyphs = take(&mut self.turned[quarters]);
        for glyph in &mut glyphs {
            (glyph.left, glyph.right) = (glyph.left - bounds.x0, glyph.right - bounds.x0);
            glyph.baseline -= bounds.y0;
        }
        let mut rules = take(&mut self.page.rules).into_iter().map(placed).collect();
        if strikes::blank(&mut glyphs, &mut rules) {
            self.name(STRUCK);
        }
        let mut spans = join(glyphs, &rules);
        // Some programs make bold by drawing the same text twice.
        spans.dedup_by(|a, b| {
            a.text == b.text && (a.left - b.left).hypot(a.baseline - b.baseline) < 1.0
        });
        let bytes: usize = spans.iter().map(|span| span.text.len()).sum();
        let is_picture = self.is_covered && bytes <= STAMP_BYTES
            || bytes == 0 && (is_over_picture || self.curves > FEW_CURVES);
        if is_picture {
            self.name("Scanned page or full-page picture");
            self.pictures.clear();
        }
        spans.extend(self.pictures.into_iter().map(placed).map(|area| Span {
            kind: Kind::Picture,
            left: area.x0,
            right: area.x1,
            baseline: area.y1,
            ..Span::default()
        }));
        let mut page = Page { height: bounds.height(), spans, rules, is_picture, ..self.page };
        let is_mirrored = direction::turn(&mut page, bounds.width());
        for (text, area) in self.entries {
            let area = placed(area);
            let flip = Affine::new([-1.0, 0.0, 0.0, 1.0, bounds.width(), 0.0]);
            let entry = entry(
                text,
                if is_mirrored { flip.transform_rect_bbox(area) } else { area },
                &page.spans,
            );
            page.spans.push(entry);
        }
        Ok(page)
    }
}

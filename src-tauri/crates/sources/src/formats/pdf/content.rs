//! Following a page's drawing instructions to find its text, rules and pictures.

use std::sync::Arc;

use hayro_font::hayro_cmap::BfString;
use hayro_font::hayro_syntax::Pdf;
use hayro_font::hayro_syntax::content::{Instruction, UntypedIter};
use hayro_font::hayro_syntax::object::{Dict, Name, Object};
use hayro_font::hayro_syntax::page::Resources;
use hayro_font::kurbo::{Affine, Point, Rect, Vec2};
use hayro_font::{
    CMapResolverFn, Font, FontCache, FontGlyph, FontQuery, FontResolverFn, StandardFont,
    UNITS_PER_EM,
};

use super::page::{Page, Span};
use super::sheet::Sheet;
use crate::{FileError, MOST_TEXT_BYTES};

/// How deeply forms may stand in forms, and states be saved on states.
const DEEPEST_FORM: usize = 12;
const MOST_STATES: usize = 256;
/// What drawing a form counts for at least, in bytes, so that tiny ones cannot multiply for ever.
const FORM_COST: u64 = 200;

#[derive(Clone, Default)]
struct State<'a> {
    transform: Affine,
    font: Option<Font<'a>>,
    /// The font's name, in small letters.
    face: Arc<str>,
    size: f64,
    letter_spacing: f64,
    word_spacing: f64,
    /// Beyond its natural width, as a share of it.
    stretch: f64,
    leading: f64,
}

#[derive(Default)]
struct Reader<'a> {
    fonts: FontCache<'a>,
    sheet: Sheet,
    state: State<'a>,
    saved: Vec<State<'a>>,
    /// Where the next glyph goes, and where its line began.
    pen: Affine,
    line: Affine,
    /// The strokes of the open path, and where it has got to.
    path: Vec<Rect>,
    point: Point,
    /// Bytes of instructions followed so far.
    followed: u64,
}

pub fn read(pdf: &Pdf) -> Result<Vec<Page>, FileError> {
    let mut reader = Reader::default();
    let mut pages = Vec::new();
    for page in pdf.pages().iter() {
        let (width, height) = page.render_dimensions();
        let transform = Affine::new(page.initial_transform(true).as_coeffs());
        reader.sheet = Sheet::new(width.into(), height.into());
        reader.state = State { transform, ..State::default() };
        reader.saved.clear();
        reader.follow(page.page_stream().unwrap_or_default(), page.resources(), 0)?;
        pages.push(std::mem::take(&mut reader.sheet).into_page());
    }
    Ok(pages)
}

impl<'a> Reader<'a> {
    fn follow(
        &mut self,
        content: &[u8],
        resources: &Resources<'a>,
        depth: usize,
    ) -> Result<(), FileError> {
        self.followed += content.len() as u64 + FORM_COST;
        if self.followed > MOST_TEXT_BYTES {
            return Err(FileError::Expands);
        }
        let mut instructions = UntypedIter::new(content);
        let mut numbers = Vec::new();
        while let Some(instruction) = instructions.next() {
            numbers.clear();
            numbers.extend(instruction.operands().filter_map(|operand| match operand {
                Object::Number(number) => Some(number.as_f64()),
                _ => None,
            }));
            let operator: &[u8] = instruction.operator;
            match (operator, instruction.operands().next(), &numbers[..]) {
                (b"Tf", Some(Object::Name(name)), &[size]) => {
                    self.choose_font(resources.get_font(name), size);
                }
                (b"Do", Some(Object::Name(name)), _) => self.draw_object(name, resources, depth)?,
                (b"BI", ..) => self.draw_picture(),
                (b"Tj" | b"TJ" | b"'" | b"\"", ..) => self.show_all(&instruction, &numbers),
                _ => self.apply(operator, &numbers),
            }
        }
        Ok(())
    }

    fn apply(&mut self, operator: &[u8], numbers: &[f64]) {
        let state = &mut self.state;
        match (operator, numbers) {
            (b"q", _) if self.saved.len() < MOST_STATES => self.saved.push(state.clone()),
            (b"Q", _) => *state = self.saved.pop().unwrap_or_else(|| state.clone()),
            (b"cm", &[a, b, c, d, e, f]) => state.transform *= Affine::new([a, b, c, d, e, f]),
            (b"BT", _) => self.start_line(Affine::IDENTITY),
            (b"Tm", &[a, b, c, d, e, f]) => self.start_line(Affine::new([a, b, c, d, e, f])),
            (b"Td" | b"TD", &[x, y]) => {
                if operator == b"TD" {
                    state.leading = -y;
                }
                self.start_line(self.line.pre_translate(Vec2::new(x, y)));
            }
            (b"T*", _) => {
                self.start_line(self.line.pre_translate((0.0, -self.state.leading).into()))
            }
            (b"TL", &[leading]) => state.leading = leading,
            (b"Tc", &[spacing]) => state.letter_spacing = spacing,
            (b"Tw", &[spacing]) => state.word_spacing = spacing,
            (b"Tz", &[percent]) => state.stretch = percent / 100.0 - 1.0,
            (b"m" | b"c" | b"v" | b"y", &[.., x, y]) => {
                self.point = state.transform * Point::new(x, y)
            }
            (b"l", &[x, y]) => {
                let from = std::mem::replace(&mut self.point, state.transform * Point::new(x, y));
                self.path.push(Rect::from_points(from, self.point));
            }
            (b"re", &[x, y, width, height]) => {
                let shape = Rect::new(x, y, x + width, y + height);
                self.path.push(state.transform.transform_rect_bbox(shape));
            }
            (b"S" | b"s" | b"B" | b"B*" | b"b" | b"b*", _) => {
                self.path.drain(..).for_each(|shape| self.sheet.outline(shape));
            }
            (b"f" | b"f*" | b"F", _) => {
                self.path.drain(..).for_each(|shape| self.sheet.rule(shape))
            }
            (b"n", _) => self.path.clear(),
            _ => {}
        }
    }

    fn start_line(&mut self, line: Affine) {
        (self.pen, self.line) = (line, line);
    }

    fn choose_font(&mut self, font: Option<Dict<'a>>, size: f64) {
        // A font that is not embedded takes its widths from the standard one most like it.
        let substitute: FontResolverFn = Arc::new(|query| match query {
            FontQuery::Standard(font) => Some(font.get_font_data()),
            FontQuery::Fallback(wanted) => Some(wanted.pick_standard_font().get_font_data()),
        });
        // The tables for East Asian fonts that carry none of their own are not built in.
        let no_cmap: CMapResolverFn = Arc::new(|_| None);
        let name = font.as_ref().and_then(|font| font.get::<Name>(b"BaseFont"));
        self.state.face = name.map(|name| name.as_str().to_lowercase()).unwrap_or_default().into();
        self.state.size = size;
        self.state.font = match font {
            Some(font) => self.fonts.font(&font, &substitute, &no_cmap),
            None => self.fonts.standard_font(StandardFont::Helvetica, &substitute),
        };
    }

    fn draw_picture(&mut self) {
        self.sheet.picture(self.state.transform.transform_rect_bbox(Rect::new(0.0, 0.0, 1.0, 1.0)));
    }

    fn draw_object(
        &mut self,
        name: &Name,
        resources: &Resources<'a>,
        depth: usize,
    ) -> Result<(), FileError> {
        let Some(object) = resources.get_x_object(name) else { return Ok(()) };
        let about = object.dict();
        if about.get::<Name>(b"Subtype").is_some_and(|kind| kind.as_str() == "Image") {
            self.draw_picture();
        } else if depth < DEEPEST_FORM
            && let Ok(content) = object.decoded_data()
        {
            let outside = (self.state.clone(), std::mem::take(&mut self.saved));
            self.state.transform *= about.get(b"Matrix").map(Affine::new).unwrap_or_default();
            let own = about.get(b"Resources").map(Resources::new);
            self.follow(&content, own.as_ref().unwrap_or(resources), depth + 1)?;
            (self.state, self.saved) = outside;
        }
        Ok(())
    }

    fn show_all(&mut self, instruction: &Instruction, numbers: &[f64]) {
        if let &[words, letters] = numbers {
            (self.state.word_spacing, self.state.letter_spacing) = (words, letters);
        }
        if !instruction.operator.starts_with(b"T") {
            self.apply(b"T*", &[]);
        }
        match instruction.operands().last() {
            Some(Object::String(text)) => self.show(text.as_bytes()),
            Some(Object::Array(parts)) => {
                for part in parts.iter::<Object>() {
                    match part {
                        Object::String(text) => self.show(text.as_bytes()),
                        Object::Number(back) => {
                            self.advance(-back.as_f64() / 1000.0 * self.state.size)
                        }
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }

    fn advance(&mut self, distance: f64) {
        self.pen = self.pen.pre_translate(Vec2::new(distance * (1.0 + self.state.stretch), 0.0));
    }

    fn show(&mut self, codes: &[u8]) {
        let State { font, face, size, transform, .. } = self.state.clone();
        let Some(font) = font else { return self.sheet.unmapped(codes.len()) };
        let is_any = |names: &[&str]| names.iter().any(|name| face.contains(name));
        let look = Span {
            is_bold: is_any(&["bold", "cmbx", "sfbx", "-medi", "black"]),
            is_monospaced: is_any(&["courier", "mono", "cmtt", "sftt", "consolas", "nimbusmon"]),
            ..Span::default()
        };
        let mut at = 0;
        while at < codes.len() {
            let (code, length) = font.read_code(codes, at);
            at += length.max(1);
            let letters = match font.glyph(font.map_code(code), code) {
                FontGlyph::Outline(glyph) => glyph.as_unicode(),
                FontGlyph::Type3(glyph) => glyph.as_unicode(),
            };
            let from = transform * self.pen;
            let width = font.code_advance(code).hypot() / f64::from(UNITS_PER_EM) * size;
            self.advance(width + self.state.letter_spacing);
            let to = transform * self.pen * Point::ZERO;
            if (code, length) == (32, 1) {
                self.advance(self.state.word_spacing);
            }
            let text = match letters {
                Some(BfString::Char(letter)) => letter.to_string(),
                Some(BfString::String(letters)) => letters,
                None => String::new(),
            };
            self.sheet.glyph(Span { text, ..look.clone() }, from.pre_scale(size), to);
        }
    }
}

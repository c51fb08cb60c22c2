//! Following a page's drawing instructions to find its text, rules and pictures.

use std::collections::HashSet;

use hayro_font::UNITS_PER_EM;
use hayro_font::hayro_syntax::Pdf;
use hayro_font::hayro_syntax::content::{Instruction, UntypedIter};
use hayro_font::hayro_syntax::object::{Array, Dict, Name, ObjRef, Object};
use hayro_font::hayro_syntax::page::Resources;
use hayro_font::kurbo::{Affine, Point, Rect, Vec2};

use super::annotations;
use super::fonts::{Face, Faces};
use super::page::{Page, Span};
use super::sheet::{Ink, Sheet};
use crate::{FileError, MOST_TEXT_BYTES};

/// How deeply forms may stand in forms, and states be saved on states.
const DEEPEST_FORM: usize = 12;
const MOST_STATES: usize = 256;
/// In font sizes, between the letters of one word.
const WIDEST_SPACING: f64 = 0.5;
/// In strokes. The rest of a longer one is part of a drawing.
const LONGEST_PATH: usize = 100_000;
/// What drawing a form counts for at least, in bytes, so that tiny ones cannot multiply for ever.
const FORM_COST: u64 = 200;

#[derive(Clone, Default)]
struct State<'a> {
    transform: Affine,
    face: Option<Face<'a>>,
    size: f64,
    letter_spacing: f64,
    word_spacing: f64,
    /// Beyond its natural width, as a share of it.
    stretch: f64,
    leading: f64,
    rise: f64,
    line_width: f64,
    /// How glyphs are painted: 0 is filled, and 3 not at all.
    mode: u8,
    /// Of the colour that fills.
    is_white: bool,
    is_transparent: bool,
}

#[derive(Default)]
struct Reader<'a> {
    faces: Faces<'a>,
    sheet: Sheet,
    state: State<'a>,
    saved: Vec<State<'a>>,
    /// Where the next glyph goes, and where its line began.
    pen: Affine,
    line: Affine,
    /// The straight and the curved strokes of the open path, and where it has got to.
    path: Vec<Rect>,
    curves: Vec<Rect>,
    point: Point,
    /// Bytes of instructions followed so far.
    followed: u64,
    /// The layers that are switched off, and for each open mark whether it is in one.
    off: HashSet<ObjRef>,
    marks: Vec<bool>,
}

pub fn read(pdf: &Pdf) -> Result<Vec<Page>, FileError> {
    let mut reader = Reader { off: layers_off(pdf).unwrap_or_default(), ..Reader::default() };
    let mut pages = Vec::new();
    for page in pdf.pages().iter() {
        let (width, height) = page.render_dimensions();
        let transform = Affine::new(page.initial_transform(true).as_coeffs());
        reader.sheet = Sheet::new(width.into(), height.into());
        reader.state = State { transform, ..State::default() };
        reader.saved.clear();
        reader.marks.clear();
        reader.follow(page.page_stream().unwrap_or_default(), page.resources(), 0)?;
        reader.followed += annotations::add(page.raw(), transform, &mut reader.sheet) as u64;
        pages.push(std::mem::take(&mut reader.sheet).into_page()?);
    }
    Ok(pages)
}

fn layers_off(pdf: &Pdf) -> Option<HashSet<ObjRef>> {
    let layers = pdf.xref().get::<Dict>(pdf.xref().root_id())?.get::<Dict>(b"OCProperties")?;
    let off = layers.get::<Dict>(b"D")?.get::<Array>(b"OFF")?;
    Some(off.raw_iter().filter_map(|layer| layer.as_obj_ref()).collect())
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
                    (self.state.face, self.state.size) =
                        (self.faces.get(resources.get_font(name)), size);
                }
                (b"Do", Some(Object::Name(name)), _) => self.draw_object(name, resources, depth)?,
                (b"gs", Some(Object::Name(name)), _) => {
                    let opacity =
                        resources.get_ext_g_state(name).and_then(|state| state.get::<f64>(b"ca"));
                    self.state.is_transparent =
                        opacity.map_or(self.state.is_transparent, |it| it == 0.0);
                }
                (b"BDC" | b"BMC", ..) => {
                    let layer = match instruction.operands().last() {
                        Some(Object::Name(name)) => resources.properties.get_ref(name),
                        _ => None,
                    };
                    let is_off = layer.is_some_and(|layer| self.off.contains(&layer));
                    self.marks.push(is_off || self.marks.last() == Some(&true));
                }
                (b"EMC", ..) => _ = self.marks.pop(),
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
            (b"w", &[width]) => state.line_width = width,
            (b"Ts", &[rise]) => state.rise = rise,
            (b"Tr", &[mode]) => state.mode = mode as u8,
            // One number of a named colour can be the most of a printer's ink, and so is never white.
            (b"g" | b"rg" | b"k" | b"cs" | b"sc" | b"scn", _) => {
                state.is_white = matches!(
                    (operator, numbers),
                    (b"g", [1.0]) | (_, [1.0, 1.0, 1.0] | [0.0, 0.0, 0.0, 0.0])
                );
            }
            (b"sh", _) => self.sheet.ground(Rect::new(f64::MIN, f64::MIN, f64::MAX, f64::MAX)),
            (b"m", &[x, y]) => self.point = state.transform * Point::new(x, y),
            _ if self.path.len() + self.curves.len() > LONGEST_PATH
                && matches!(operator, b"l" | b"re" | b"c" | b"v" | b"y") => {}
            (b"c" | b"v" | b"y", &[.., x, y]) => {
                let from = std::mem::replace(&mut self.point, state.transform * Point::new(x, y));
                self.curves.push(Rect::from_points(from, self.point));
            }
            (b"l", &[x, y]) => {
                let from = std::mem::replace(&mut self.point, state.transform * Point::new(x, y));
                self.path.push(Rect::from_points(from, self.point));
            }
            (b"re", &[x, y, width, height]) => {
                let shape = Rect::new(x, y, x + width, y + height);
                self.path.push(state.transform.transform_rect_bbox(shape));
            }
            (b"S" | b"s", _) => self.paint(false, true),
            (b"B" | b"B*" | b"b" | b"b*", _) => self.paint(true, true),
            (b"f" | b"f*" | b"F", _) => self.paint(true, false),
            (b"n", _) => (self.path, self.curves) = Default::default(),
            _ => {}
        }
    }

    fn start_line(&mut self, line: Affine) {
        (self.pen, self.line) = (line, line);
    }

    fn paint(&mut self, is_filled: bool, is_stroked: bool) {
        let whole = self.path.iter().chain(&self.curves).copied().reduce(|all, one| all.union(one));
        if let Some(area) = whole.filter(|_| is_filled && !self.state.is_white) {
            self.sheet.ground(area);
        }
        let width = self.state.line_width * self.state.transform.determinant().abs().sqrt();
        for shape in self.path.drain(..) {
            if is_stroked { self.sheet.outline(shape, width) } else { self.sheet.rule(shape) }
        }
        self.sheet.curves(self.curves.drain(..).count());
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
        let step = match &self.state.face {
            Some(face) if !face.font.is_horizontal() => Vec2::new(0.0, distance),
            _ => Vec2::new(distance * (1.0 + self.state.stretch), 0.0),
        };
        self.pen = self.pen.pre_translate(step);
    }

    fn show(&mut self, codes: &[u8]) {
        let State { face, size, transform, rise, mode, is_white, is_transparent, .. } =
            self.state.clone();
        let Some(face) = face else { return self.sheet.unmapped(codes.len()) };
        let look =
            Span { is_bold: face.is_bold, is_monospaced: face.is_monospaced, ..Span::default() };
        let ink = match mode {
            _ if self.marks.last() == Some(&true) => Ink::Off,
            3 => Ink::None,
            0 if is_transparent => Ink::None,
            0 if is_white => Ink::White,
            _ => Ink::Seen,
        };
        // Text that runs down the page is read as if the page were turned.
        let (turn, sign) = match face.font.is_horizontal() {
            true => (Affine::translate((0.0, rise)), 1.0),
            false => (Affine::new([0.0, -1.0, 1.0, 0.0, 0.0, 0.0]), -1.0),
        };
        let mut at = 0;
        while at < codes.len() {
            let (code, length) = face.font.read_code(codes, at);
            at += length.max(1);
            let from = transform * self.pen * turn;
            let width = face.font.code_advance(code).hypot() / f64::from(UNITS_PER_EM) * size;
            // Some programs reach the next cell of a table by spacing two letters that far apart.
            let spacing = self.state.letter_spacing;
            let leap = if spacing > WIDEST_SPACING * size { spacing } else { 0.0 };
            self.advance(sign * width + spacing - leap);
            let to = transform * self.pen * turn * Point::ZERO;
            self.advance(leap);
            if (code, length) == (32, 1) {
                self.advance(self.state.word_spacing);
            }
            let glyph =
                Span { text: face.letters(code, length).unwrap_or_default(), ..look.clone() };
            self.sheet.glyph(glyph, from.pre_scale(size), to, ink);
        }
    }
}

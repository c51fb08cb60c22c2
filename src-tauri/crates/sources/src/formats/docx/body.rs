//! The paragraphs, tables and drawings of one part of a Word document.

use std::collections::HashMap;
use std::mem::{replace, take};

use super::fields::Field;
use super::lists::Lists;
use super::styles::{Style, Styles};
use crate::FileError;
use crate::formats::blocks::{Block, is_caption};
use crate::formats::draft::Draft;
use crate::formats::look::{LAID_OUT, Look, STRUCK};
use crate::formats::package::{Attributes, Node, Package};
use crate::formats::symbols::Font;

/// Moved text, earlier formatting, tab stops, pronunciations, and the copy of a drawing kept for older programs.
const PASSED_OVER: &[&str] =
    &["moveFrom", "pPrChange", "rPrChange", "tcPrChange", "trPrChange", "tabs", "rt", "Fallback"];
/// In bytes.
const LONGEST_BOLD_HEADING: usize = 80;
const DEEPEST_FIELD: usize = 32;

#[derive(Default)]
pub struct Reader {
    draft: Draft,
    styles: Styles,
    lists: Lists,
    /// Of the open paragraph, and of the open run.
    style: Style,
    run: Option<Style>,
    text: String,
    is_in_text: bool,
    is_in_properties: bool,
    /// For each open field, whether this is its instruction, in which other fields' results are not shown.
    instructions: Vec<bool>,
    /// Whether each of the open paragraph's runs is bold, where it says.
    boldness: Vec<Option<bool>>,
    /// Of the last heading that Word knows as one.
    heading_level: usize,
    /// How many drawings are open, and what the outermost holds.
    drawings: usize,
    drawing: Drawing,
    field: Option<Field>,
    /// Of the open equation: where it starts in the text, and whether its meaning lies in its layout.
    equation_start: usize,
    is_laid_out: bool,
    /// Notes and comments by their tag and id, each with its author, until the text refers to them.
    asides: HashMap<(String, String), (String, Vec<Block>)>,
    /// The id and the author of the one that is open.
    aside: (String, String),
    notes: usize,
    /// How many columns the open row leaves out before its first cell.
    skipped_columns: usize,
    pub margins: Margins,
}

/// What the sections say of their headers and footers.
#[derive(Default)]
pub struct Margins {
    /// The pages that each is for, and its id.
    pub references: Vec<(String, String)>,
    /// Whether any first page has its own.
    pub has_first: bool,
}

#[derive(Default)]
struct Drawing {
    description: String,
    /// The words in its text boxes.
    text: String,
    boxes: usize,
    has_picture: bool,
    /// Of the paragraph and the run that it stands in.
    outer: (Style, Option<Style>),
}

impl Reader {
    pub fn new(styles: Styles, lists: Lists) -> Self {
        Self { styles, lists, ..Self::default() }
    }

    pub fn read(
        &mut self,
        package: &mut Package,
        part: &str,
        draft: Draft,
    ) -> Result<Vec<Block>, FileError> {
        self.draft = draft;
        package.visit(part, |node| {
            match node {
                Node::Open(tag, _) if PASSED_OVER.contains(&tag) => return false,
                Node::Open("del", _) => {
                    self.draft.name(STRUCK);
                    self.style.is_deleted |= self.is_in_properties;
                    return false;
                }
                Node::Open(tag, attributes) => self.open(tag, &attributes),
                Node::Close(tag) => self.close(tag),
                Node::Text(text) if self.is_in_text && !self.instructions.contains(&true) => {
                    self.write_as(text, self.look())
                }
                Node::Text(_) => {}
            }
            true
        })?;
        take(&mut self.draft).finish()
    }

    fn look(&self) -> Look {
        let of = |style: &Style| self.styles.resolve(style.clone()).look;
        self.run.as_ref().map(of).unwrap_or_default().over(of(&self.style))
    }

    /// Words of our own, which no font changes.
    fn write(&mut self, text: &str) {
        self.write_as(text, Look { font: None, level: None, ..self.look() });
    }

    fn write_as(&mut self, text: &str, look: Look) {
        let text = self.draft.shown(text, look);
        if self.drawings > 0 {
            return self.drawing.text.push_str(&text);
        }
        self.text.push_str(&text);
        let is_bold = self.run.as_ref().and_then(|run| run.is_bold);
        self.boldness.extend(text.contains(char::is_alphabetic).then_some(is_bold));
    }

    fn open(&mut self, tag: &str, attributes: &Attributes) {
        if let Some(field) = &mut self.field {
            return field.read(tag, attributes);
        }
        match tag {
            "r" => self.run = Some(Style::default()),
            "t" => self.is_in_text = true,
            "pPr" => self.is_in_properties = true,
            "fldChar" => match &*attributes.get("fldCharType") {
                "begin" if self.instructions.len() < DEEPEST_FIELD => self.instructions.push(true),
                "separate" => self.instructions.last_mut().into_iter().for_each(|is| *is = false),
                "end" => _ = self.instructions.pop(),
                _ => {}
            },
            "tab" | "ptab" | "br" | "cr" => self.write(" "),
            "noBreakHyphen" => self.write("-"),
            "sym" => {
                let code = u32::from_str_radix(&attributes.get("char"), 16).ok();
                let look = Look { font: Some(Font::named(&attributes.get("font"))), ..self.look() };
                self.write_as(&String::from_iter(code.and_then(char::from_u32)), look);
            }
            "ffData" => self.field = Some(Field::default()),
            "headerReference" | "footerReference" => {
                self.margins.references.push((attributes.get("type"), attributes.get("id")));
            }
            "titlePg" => self.margins.has_first |= attributes.is_on(),
            "altChunk" => self.draft.name("Embedded document"),
            "footnoteReference" | "endnoteReference" | "commentReference" => {
                self.refer(tag.trim_end_matches("Reference"), attributes.get("id"));
            }
            "footnote" | "endnote" | "comment" => {
                self.aside = (attributes.get("id"), attributes.get("author"));
            }
            "drawing" | "pict" | "object" => {
                self.drawings += 1;
                if self.drawings == 1 {
                    self.drawing.outer = (take(&mut self.style), self.run.take());
                }
            }
            "oMath" => (self.equation_start, self.is_laid_out) = (self.text.len(), false),
            _ if attributes.is_math() => self.is_laid_out |= LAID_OUT.contains(&tag),
            _ => {
                match &mut self.run {
                    Some(run) => run.read_run(tag, attributes),
                    None => self.style.read_paragraph(tag, attributes),
                }
                match self.drawings {
                    0 => self.open_in_table(tag, attributes),
                    _ => self.drawing.open(tag, attributes),
                }
            }
        }
    }

    fn open_in_table(&mut self, tag: &str, attributes: &Attributes) {
        match tag {
            "tbl" => self.draft.start_table(),
            "gridBefore" => self.skipped_columns = attributes.value().parse().unwrap_or(0),
            "tc" => {
                if let skipped @ 1.. = take(&mut self.skipped_columns) {
                    self.draft.start_cell(skipped, 1);
                }
                self.draft.start_cell(1, 1);
            }
            _ => match (tag, self.draft.table()) {
                ("gridSpan", Some(table)) => table.span(attributes.count("val"), 1),
                ("vMerge", Some(table)) if attributes.value() != "restart" => table.join_above(),
                _ => {}
            },
        }
    }

    /// Puts a note or a comment after the paragraph that refers to it.
    fn refer(&mut self, kind: &str, id: String) {
        let Some((author, blocks)) = self.asides.remove(&(kind.to_owned(), id)) else { return };
        if kind == "comment" {
            self.draft.attach_comment(&author, blocks);
        } else if self.look().omission().is_none() {
            self.notes += 1;
            let mark = self.draft.attach_note(self.notes, blocks);
            self.write(&mark);
        }
    }

    fn close(&mut self, tag: &str) {
        match tag {
            "t" => self.is_in_text = false,
            "pPr" => self.is_in_properties = false,
            "r" => self.run = None,
            "ffData" => {
                let field = self.field.take().unwrap_or_default();
                self.write(field.value());
            }
            "footnote" | "endnote" | "comment" => {
                let blocks = replace(&mut self.draft, Draft::aside()).finish().unwrap_or_default();
                let (id, author) = take(&mut self.aside);
                if !blocks.is_empty() {
                    self.asides.insert((tag.to_owned(), id), (author, blocks));
                }
            }
            "drawing" | "pict" | "object" => {
                self.drawings = self.drawings.saturating_sub(1);
                if self.drawings == 0 {
                    (self.style, self.run) = take(&mut self.drawing.outer);
                    self.draft.attach(take(&mut self.drawing).into_block());
                }
            }
            "p" if self.drawings > 0 => {
                self.style = Style::default();
                self.write(" ");
            }
            _ if self.drawings > 0 => {}
            "p" => self.end_paragraph(),
            "tr" => self.draft.end_row(),
            "tbl" => self.draft.end_table(),
            "oMath" if self.is_laid_out => {
                self.text.truncate(self.text.floor_char_boundary(self.equation_start));
                self.write("[equation]");
                self.draft.name("Equation");
            }
            _ => {}
        }
    }

    fn end_paragraph(&mut self) {
        // A paragraph that is gone takes no number.
        if self.text.trim().is_empty()
            && (self.style.is_deleted || self.look().is_hidden == Some(true))
        {
            self.style = Style::default();
        }
        let style = self.styles.resolve(take(&mut self.style));
        let text = take(&mut self.text);
        let level = style.list_level.unwrap_or(0);
        let list = style.list.as_deref().filter(|&list| list != "0");
        let number = list.and_then(|list| self.lists.next(list, level));
        let boldness = take(&mut self.boldness);
        // Many writers make a heading by hand, as a short line in bold.
        let looks_like_heading = !boldness.is_empty()
            && boldness.iter().all(|run| run.or(style.is_bold) == Some(true))
            && text.len() <= LONGEST_BOLD_HEADING
            && !text.trim_end().ends_with(['.', ':', '!'])
            && !is_caption(&text)
            && list.is_none();
        if !style.is_contents && !text.trim().is_empty() {
            self.heading_level = style.heading_level().unwrap_or(self.heading_level);
            if let Some(level) =
                style.heading_level().or(looks_like_heading.then_some(self.heading_level + 1))
            {
                self.draft.start_heading(level);
                self.draft.write(&(number.unwrap_or_default() + " "));
            } else if list.is_some() {
                self.draft.start_item(level, number.unwrap_or_else(|| "-".into()));
            }
            self.draft.write(&text);
        }
        self.draft.end_item();
    }
}

impl Drawing {
    fn open(&mut self, tag: &str, attributes: &Attributes) {
        match tag {
            "docPr" => self.description = attributes.get("descr"),
            "txbxContent" => self.boxes += 1,
            "blip" | "imagedata" => self.has_picture = true,
            // WordArt, and the watermark of a page.
            "textpath" => {
                self.text += &attributes.get("string");
                self.boxes = 1;
            }
            _ => {}
        }
    }

    /// A lone text box is a note. The words of several are a diagram's labels, which say little without it.
    fn into_block(self) -> Block {
        if self.boxes == 1 && !self.has_picture {
            Block::Paragraph(self.text)
        } else {
            Block::Figure(self.description)
        }
    }
}

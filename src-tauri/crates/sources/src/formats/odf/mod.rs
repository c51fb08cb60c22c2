//! OpenDocument texts, spreadsheets and presentations, which share their markup.

mod lists;
mod styles;
mod tables;

use std::mem::{replace, take};

use itertools::Itertools;

use lists::Lists;
use styles::{OUTLINE, Styles};
use tables::Grid;

use super::blocks::{Block, margins, sheet_place};
use super::draft::Draft;
use super::look::{Look, STRUCK};
use super::package::{Attributes, Node, Package};
use super::symbols::tick_box;
use crate::FileError;

/// What repeats the text, is kept for other programs, or stands for a pronunciation.
const PASSED_OVER: &[&str] = &[
    "tracked-changes",
    "table-of-content",
    "covered-table-cell",
    "note-citation",
    "number",
    "date-string",
    "creator-initials",
    "ruby-text",
    "page-thumbnail",
    "page-number",
    "page-count",
];
const DEEPEST: usize = 256;

#[derive(Default)]
struct Reader {
    draft: Draft,
    styles: Styles,
    lists: Lists,
    grid: Grid,
    is_spreadsheet: bool,
    /// And no longer in the styles, which hold the headers and footers.
    is_in_content: bool,
    /// The look of each open element, and whether it opened an aside.
    open: Vec<(Look, bool)>,
    paragraphs: usize,
    asides: Vec<Aside>,
    /// The text of an open `creator`, `desc` or the like, which is no part of a paragraph.
    about: Option<String>,
    /// Of the open frame.
    frame: Frame,
    /// The entries of the open field's list.
    entries: Vec<String>,
    slides: usize,
    notes: usize,
    headers: Vec<String>,
    footers: Vec<String>,
}

/// A note, comment or text box that is being read, with what it has interrupted.
struct Aside {
    author: String,
    draft: Draft,
    lists: Lists,
    paragraphs: usize,
}

#[derive(Default)]
struct Frame {
    is_title: bool,
    has_picture: bool,
    has_content: bool,
    description: String,
}

pub fn read(package: &mut Package, _: &[u8]) -> Result<Vec<Block>, FileError> {
    if package.text("META-INF/manifest.xml")?.is_some_and(|parts| parts.contains("encryption-data"))
    {
        return Err(FileError::Locked);
    }
    let mut reader = Reader::default();
    package.visit("styles.xml", |node| reader.read(node))?;
    // The text of master pages is only their prompts, such as "Click to add a title".
    (reader.draft, reader.is_in_content) = (Draft::default(), true);
    package.visit("content.xml", |node| reader.read(node))?;
    let Reader { draft, headers, footers, slides, .. } = reader;
    // Those of slides are only prompts.
    let shown = |label, texts| {
        if slides > 0 { Vec::new() } else { margins(label, texts) }
    };
    Ok([shown("Header", headers), draft.finish()?, shown("Footer", footers)]
        .into_iter()
        .flatten()
        .collect())
}

impl Reader {
    fn read(&mut self, node: Node) -> bool {
        match node {
            Node::Open(tag, _) if PASSED_OVER.contains(&tag) => return false,
            // A sheet's printed header has these whether anyone wanted them or not.
            Node::Open("sheet-name" | "title" | "date" | "time", _) if !self.is_in_content => {
                return false;
            }
            Node::Open(..) if self.open.len() == DEEPEST => {
                self.draft.name("Text that is nested too deeply");
                return false;
            }
            Node::Open(tag, about) => {
                let is_aside = self.is_aside(tag);
                let outer = if tag == "annotation" { Look::default() } else { self.look() };
                if is_aside {
                    self.start_aside();
                }
                let own = self.styles.look(&about.get("style-name"));
                let is_hidden = matches!(&*about.get("display"), "none" | "printer")
                    || about.get("is-hidden") == "true";
                let own = Look { is_hidden: own.is_hidden.max(is_hidden.then_some(true)), ..own };
                let look = own.over(self.start(tag, &about)).over(outer);
                self.open.push((
                    Look { is_hidden: look.is_hidden.max(outer.is_hidden), ..look },
                    is_aside,
                ));
            }
            Node::Close(tag) => {
                let (look, is_aside) = self.open.pop().unwrap_or_default();
                self.end(tag, look);
                if is_aside {
                    self.end_aside(tag);
                }
            }
            Node::Text(text) => match &mut self.about {
                Some(about) => about.push_str(text),
                None if self.paragraphs > 0 => self.draft.write_as(text, self.look()),
                None => {}
            },
        }
        true
    }

    fn look(&self) -> Look {
        self.open.last().map(|(look, _)| *look).unwrap_or_default()
    }

    /// Words of our own, which no font changes.
    fn write(&mut self, text: &str) {
        self.draft.write_as(text, Look { font: None, level: None, ..self.look() });
    }

    /// Returns the look that the element has apart from its style.
    fn start(&mut self, tag: &str, about: &Attributes) -> Look {
        let is_in_grid = self.draft.table().is_some();
        match tag {
            "p" | "h" => self.start_paragraph(tag == "h", about),
            "s" | "tab" | "line-break" => self.write(" "),
            "list" => self.lists.start(about, &mut self.styles),
            "list-item" => self.lists.start_item(about),
            "change" => self.draft.name(STRUCK),
            "creator" | "desc" | "title" | "date"
                if self.paragraphs == 0 || self.frame.has_picture =>
            {
                self.about = Some(String::new());
            }
            "frame" => {
                self.frame = Frame { is_title: about.get("class") == "title", ..Frame::default() }
            }
            "image" => self.frame.has_picture = true,
            "object" | "object-ole" | "plugin" => {
                self.frame.has_content = true;
                self.draft.name("Chart, equation or embedded document");
            }
            "param" => self.read_field(&about.get("name"), about.get("value")),
            "control" => self.draft.name("Form field"),
            "spreadsheet" => self.is_spreadsheet = true,
            "page" => {
                self.slides += 1;
                self.draft.start_place(format!("slide {}", self.slides));
            }
            "table" => self.start_table(about),
            "table-column" if is_in_grid => self.grid.add_columns(about, &self.styles),
            "table-row" if is_in_grid => {
                self.grid.start_row(about);
                return tables::visibility(about);
            }
            "table-cell" if is_in_grid => return self.grid.start_cell(about, &mut self.draft),

            _ => self.styles.read(tag, about),
        }
        Look::default()
    }

    fn end(&mut self, tag: &str, look: Look) {
        let is_in_grid = self.draft.table().is_some();
        match tag {
            "p" | "h" => {
                self.paragraphs = self.paragraphs.saturating_sub(1);
                self.draft.end_item();
            }
            "list" => self.lists.end(),
            "creator" | "desc" | "title" | "date" => {
                match (tag, self.about.take(), self.asides.last_mut()) {
                    ("creator", Some(name), Some(aside)) => aside.author = name,
                    ("desc", Some(words), _) => self.frame.description = words,
                    _ => {}
                }
            }
            // An object or a table has a picture of itself beside it, for programs that cannot show it.
            "frame" => match take(&mut self.frame) {
                Frame { has_picture: true, has_content: false, description, .. }
                    if look.omission().is_none() =>
                {
                    self.draft.attach(Block::Figure(description));
                }
                _ => {}
            },
            "style" => self.styles.close(),
            "fieldmark" => self.entries.clear(),
            "table-cell" if is_in_grid => self.grid.end_cell(&mut self.draft),
            "table-row" if is_in_grid => self.grid.end_row(&mut self.draft),
            "table" => {
                self.draft.end_table();
                self.frame.has_content = true;
            }
            _ => {}
        }
    }

    fn start_paragraph(&mut self, is_heading: bool, about: &Attributes) {
        self.paragraphs += 1;
        let (item, level) = (self.lists.mark(&mut self.styles), about.count("outline-level"));
        if is_heading || self.frame.is_title {
            let is_outlined = is_heading
                && self.styles.list(&about.get("style-name")).is_none_or(|list| !list.is_empty());
            let outline = self.styles.lists.get_mut(OUTLINE).filter(|_| is_outlined);
            let number = item.map_or_else(|| outline?.next(level - 1, None), |(_, number)| number);
            self.draft.start_heading(level);
            self.write(&(number.unwrap_or_default() + " "));
        } else if let Some((depth, number)) = item {
            self.draft.start_item(depth, number.unwrap_or_else(|| "-".into()));
        }
    }

    fn start_table(&mut self, about: &Attributes) {
        let sheet = (self.is_spreadsheet && self.asides.is_empty() && self.draft.table().is_none())
            .then(|| about.get("name"));
        if let Some(name) = &sheet {
            self.draft.start_place(sheet_place(name));
            if self.styles.look(&about.get("style-name")).omission().is_none() {
                self.draft.attach(Block::Heading(1, name.clone()));
            }
        }
        self.draft.start_table();
        if self.draft.table().is_some() {
            self.grid = Grid::new(sheet);
        }
    }

    /// The boxes and lists of a form that came from Word.
    fn read_field(&mut self, name: &str, value: String) {
        match name {
            "Checkbox_Checked" => self.write(tick_box(value == "true")),
            "Dropdown_ListEntry" => self.entries.push(value),
            "Dropdown_Selected" => {
                let chosen = take(&mut self.entries).into_iter().nth(value.parse().unwrap_or(0));
                self.write(&chosen.unwrap_or_default());
            }
            _ => {}
        }
    }

    fn is_aside(&self, tag: &str) -> bool {
        match tag {
            "annotation" | "note-body" | "notes" => true,
            // These hold paragraphs, which must not break the one that they stand in.
            "text-box" | "custom-shape" | "image" | "rect" | "ellipse" | "line" | "connector"
            | "g" | "path" | "polygon" => self.paragraphs > 0 || self.draft.is_in_row(),
            "header" | "header-left" | "header-first" | "footer" | "footer-left"
            | "footer-first" => self.slides == 0,
            _ => false,
        }
    }

    fn start_aside(&mut self) {
        self.asides.push(Aside {
            author: String::new(),
            draft: replace(&mut self.draft, Draft::aside()),
            lists: take(&mut self.lists),
            paragraphs: take(&mut self.paragraphs),
        });
    }

    fn end_aside(&mut self, tag: &str) {
        let Some(Aside { author, draft, lists, paragraphs }) = self.asides.pop() else { return };
        (self.lists, self.paragraphs) = (lists, paragraphs);
        let blocks = replace(&mut self.draft, draft).finish().unwrap_or_default();
        let text = || blocks.iter().filter_map(Block::text).join(" ");
        match tag {
            "annotation" => self.draft.attach_comment(&author, blocks),
            "notes" => self.draft.attach_speakers_notes(blocks),
            "note-body" => {
                self.notes += 1;
                let mark = self.draft.attach_note(self.notes, blocks);
                self.write(&mark);
            }
            _ if tag.starts_with("header") => self.headers.push(text()),
            _ if tag.starts_with("footer") => self.footers.push(text()),
            _ => self.draft.attach_aside("", blocks, ""),
        }
    }
}

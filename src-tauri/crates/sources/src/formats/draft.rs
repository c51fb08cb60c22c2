//! Collecting blocks from markup that opens and closes them, however badly it is nested.

use std::mem::{replace, take};

use itertools::Itertools;

use super::blocks::Block;
use super::look::{LOWER, Level, Look, RAISE, lowered};
use super::symbols::{PLACEHOLDER, UNKNOWN};
use super::table::Table;
use crate::FileError;
use crate::limits::MOST_TEXT_BYTES;

const DEEPEST_QUOTATION: usize = 6;

#[derive(Default)]
pub struct Draft {
    blocks: Vec<Block>,
    /// Of the open paragraph.
    text: String,
    heading: Option<usize>,
    /// The open paragraph's depth and bullet or number, if it is an item.
    item: Option<(usize, String)>,
    /// How many tables are open. Those inside the first are flattened into its cell.
    tables: usize,
    table: Table,
    /// What parts the next text of a flattened table from the last, and whether its row has a cell yet.
    seam: String,
    has_inner_cell: bool,
    /// How many quotations are open.
    pub quotations: usize,
    /// What stands in the open paragraph or row without being part of it.
    waiting: Vec<Block>,
    /// How many cells and bytes there are so far.
    cells: usize,
    written: u64,
    /// The first limit that was passed. Nothing is kept after it.
    excess: Option<FileError>,
}

impl Draft {
    /// For a note or a comment, whose tables are flattened.
    pub fn aside() -> Self {
        Self { tables: 2, ..Self::default() }
    }

    pub fn is_full(&self) -> bool {
        self.excess.is_some()
    }

    /// Counts text against the limit, since a file can refer to the same words without end.
    fn admits(&mut self, text: &str) -> bool {
        self.written += text.len() as u64;
        if self.written > MOST_TEXT_BYTES {
            self.excess.get_or_insert(FileError::Expands);
        }
        !self.is_full()
    }

    pub fn write(&mut self, text: &str) {
        if self.admits(text) {
            self.text.push_str(text);
        }
    }

    pub fn write_as(&mut self, text: &str, look: Look) {
        let shown = self.shown(text, look);
        self.write(&shown);
    }

    /// What a reader takes from text that looks so. What they do not is named.
    pub fn shown(&mut self, text: &str, look: Look) -> String {
        if let Some(name) = look.omission() {
            if !text.trim().is_empty() {
                self.name(name);
            }
            let is_spaced = text.trim().len() < text.len();
            return if is_spaced { " " } else { "" }.into();
        }
        let is_raised = look.level == Some(Level::Raised);
        let mut shown = String::from_iter(is_raised.then_some(RAISE));
        for stored in text.chars().filter(|c| ![RAISE, LOWER].contains(c)) {
            match look.font.unwrap_or_default().draws(stored) {
                Some(drawn) if look.level == Some(Level::Lowered) => shown.push(lowered(drawn)),
                Some(drawn) => shown.push(drawn),
                None => {
                    shown.push_str(PLACEHOLDER);
                    self.name(UNKNOWN);
                }
            }
        }
        shown.extend(is_raised.then_some(LOWER));
        shown
    }

    /// Something here that the text does not convey.
    pub fn name(&mut self, name: &str) {
        if !matches!(self.waiting.last(), Some(Block::Unread(last)) if last == name) {
            self.attach(Block::Unread(name.into()));
        }
    }

    /// Follows the open paragraph or row, which it does not interrupt.
    pub fn attach(&mut self, block: Block) {
        if self.admits(block.text().unwrap_or_default()) {
            self.waiting.push(block);
        }
    }

    /// Attaches a note or a comment as one paragraph, between `before` and `after`.
    pub fn attach_aside(&mut self, before: &str, blocks: Vec<Block>, after: &str) {
        let mut pieces = Vec::new();
        for block in blocks {
            match block {
                Block::Figure(_) | Block::Unread(_) => self.attach(block),
                other => pieces.extend(other.text().map(|text| text.trim().to_owned())),
            }
        }
        if pieces.iter().any(|piece| !piece.is_empty()) {
            self.attach(Block::Paragraph(format!("{before}{}{after}", pieces.iter().join(" "))));
        }
    }

    pub fn attach_speakers_notes(&mut self, blocks: Vec<Block>) {
        self.attach_aside("[Speaker's notes: ", blocks, "]");
    }

    /// Returns the mark that refers to it from the text.
    pub fn attach_note(&mut self, number: usize, blocks: Vec<Block>) -> String {
        self.attach_aside(&format!("[{number}] "), blocks, "");
        format!("[{number}]")
    }

    pub fn attach_comment(&mut self, author: &str, blocks: Vec<Block>) {
        let by = if author.trim().is_empty() { "" } else { " by " };
        self.attach_aside(&format!("[Comment{by}{}: ", author.trim()), blocks, "]");
    }

    /// What follows is cited by this name.
    pub fn start_place(&mut self, place: String) {
        self.end_text();
        if self.is_in_row() {
            self.table.place_row(place);
        } else {
            self.blocks.append(&mut self.waiting);
            self.blocks.push(Block::Place(place));
        }
    }

    pub fn start_heading(&mut self, level: usize) {
        self.end_text();
        self.heading = Some(level);
    }

    pub fn start_item(&mut self, depth: usize, marker: String) {
        self.end_text();
        self.item = Some((depth, marker));
    }

    /// Ends an item too, even one that had no text.
    pub fn end_item(&mut self) {
        self.end_paragraph();
        self.item = None;
    }

    /// Ends the open paragraph if it has text. Until then, what is attached belongs to the next.
    fn end_text(&mut self) {
        if !self.text.trim().is_empty() {
            self.end_paragraph();
        }
    }

    pub fn end_paragraph(&mut self) {
        let (mut text, heading) = (take(&mut self.text), self.heading.take());
        if !text.trim().is_empty() {
            let item = self.item.take();
            if let Some((_, marker)) = &item {
                text = format!("{marker} {text}");
            }
            text.insert_str(
                0,
                &(take(&mut self.seam) + &"> ".repeat(self.quotations.min(DEEPEST_QUOTATION))),
            );
            match (heading, item) {
                _ if self.is_in_row() => self.table.write(&text),
                (Some(level), _) => self.blocks.push(Block::Heading(level, text)),
                (None, Some((depth, _))) => self.blocks.push(Block::Item(depth, text)),
                (None, None) => self.blocks.push(Block::Paragraph(text)),
            }
        }
        if !self.is_in_row() {
            self.blocks.append(&mut self.waiting);
        }
    }

    pub fn code(&mut self, code: &str) {
        if self.is_in_row() {
            self.write(code);
        } else {
            self.attach(Block::Code(code.to_owned()));
        }
        self.end_paragraph();
    }

    pub fn is_in_row(&self) -> bool {
        self.table.is_in_row()
    }

    pub fn start_table(&mut self) {
        self.end_paragraph();
        self.tables += 1;
        self.has_inner_cell = false;
    }

    /// The open table, unless it stands inside another.
    pub fn table(&mut self) -> Option<&mut Table> {
        (self.tables == 1).then_some(&mut self.table)
    }

    pub fn start_cell(&mut self, columns: usize, rows: usize) {
        self.end_paragraph();
        if let Some(table) = self.table() {
            table.start_cell();
            table.span(columns, rows);
            self.seam.clear();
        } else if replace(&mut self.has_inner_cell, true) {
            self.seam += "¦ ";
        }
    }

    pub fn end_row(&mut self) {
        self.end_paragraph();
        if self.tables <= 1 {
            self.table.end_row(&mut self.waiting);
            self.seam.clear();
        } else if take(&mut self.has_inner_cell) {
            self.seam = "// ".into();
        }
    }

    pub fn end_table(&mut self) {
        self.end_row();
        self.tables = self.tables.saturating_sub(1);
        if self.tables == 0 {
            let made = take(&mut self.table).finish(&mut self.blocks, &mut self.cells);
            self.excess = self.excess.take().or(made.err());
        }
    }

    /// Closes all that is open.
    pub fn end_all(&mut self) {
        self.tables = 0;
        self.end_table();
        (self.item, self.quotations) = (None, 0);
    }

    pub fn finish(mut self) -> Result<Vec<Block>, FileError> {
        self.end_all();
        self.excess.map_or(Ok(self.blocks), Err)
    }
}

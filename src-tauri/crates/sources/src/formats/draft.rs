//! Collecting blocks from markup that opens and closes them, however badly it is nested.

use std::mem::take;

use super::blocks::Block;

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
    cells: Option<Vec<String>>,
    /// What stands in the open paragraph or row without being text.
    waiting: Vec<Block>,
}

impl Draft {
    pub fn write(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub fn is_in_row(&self) -> bool {
        self.cells.is_some()
    }

    /// Follows the open paragraph or row, which it does not interrupt.
    pub fn attach(&mut self, block: Block) {
        self.waiting.push(block);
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
            match (&mut self.cells, heading, item) {
                (Some(cells), ..) => match cells.last_mut() {
                    Some(cell) => cell.extend([" ", &text]),
                    None => cells.push(text),
                },
                (None, Some(level), _) => self.blocks.push(Block::Heading(level, text)),
                (None, None, Some((depth, _))) => self.blocks.push(Block::Item(depth, text)),
                (None, None, None) => self.blocks.push(Block::Paragraph(text)),
            }
        }
        if self.cells.is_none() {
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

    pub fn start_table(&mut self) {
        self.end_paragraph();
        self.tables += 1;
    }

    pub fn start_cell(&mut self) {
        self.end_paragraph();
        if self.tables == 1 {
            self.cells.get_or_insert_default().push(String::new());
        }
    }

    pub fn end_row(&mut self) {
        self.end_paragraph();
        if self.tables <= 1 {
            self.blocks.extend(self.cells.take().map(Block::Row));
            self.blocks.append(&mut self.waiting);
        }
    }

    pub fn end_table(&mut self) {
        self.end_row();
        self.tables = self.tables.saturating_sub(1);
    }

    pub fn finish(mut self) -> Vec<Block> {
        self.tables = 0;
        self.end_row();
        self.blocks
    }
}

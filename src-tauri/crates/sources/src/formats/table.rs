//! Keeping each value under its own column, however many cells are merged or empty.

use std::collections::{BTreeMap, BTreeSet};

use super::blocks::Block;
use crate::FileError;
use crate::limits::MOST_CELLS;

/// In bytes, of a merged cell's text that is said again in each of its rows.
const LONGEST_REPEAT: usize = 80;

#[derive(Default)]
struct Row {
    /// By column. Empty cells are not kept.
    cells: BTreeMap<usize, String>,
    /// What comes before and after it among the blocks.
    place: Option<String>,
    attached: Vec<Block>,
}

#[derive(Default)]
pub struct Table {
    rows: Vec<Row>,
    is_row_open: bool,
    /// The column of the open cell, and of the one after it.
    column: usize,
    next: usize,
    /// By column, the merged cells that reach down: their width, and the first row that they leave free.
    reaching: BTreeMap<usize, (usize, usize)>,
    /// How many cells were copied from others.
    copies: usize,
}

/// A row is read alone, so it needs the label that it shares with others. A figure would count twice.
pub fn is_repeated(merged: &str) -> bool {
    merged.len() <= LONGEST_REPEAT && !merged.contains(|c: char| c.is_ascii_digit())
}

impl Table {
    pub fn is_in_row(&self) -> bool {
        self.is_row_open
    }

    pub fn column(&self) -> usize {
        self.column
    }

    pub fn start_cell(&mut self) {
        self.start_row();
        while let Some((width, _)) = self.reaching.get(&self.next).filter(|_| self.has_room()) {
            self.next = self.next.saturating_add(*width);
            self.copies += 1;
        }
        self.start_cell_at(self.next);
    }

    pub fn start_cell_at(&mut self, column: usize) {
        self.start_row();
        (self.column, self.next) = (column, column.saturating_add(1));
    }

    fn start_row(&mut self) {
        if std::mem::replace(&mut self.is_row_open, true) {
            return;
        }
        let number = self.rows.len();
        self.rows.push(Row::default());
        self.next = 0;
        self.reaching.retain(|_, (_, free)| *free > number);
        if !self.has_room() {
            self.reaching.clear();
        }
        for column in self.reaching.keys().copied().collect::<Vec<_>>() {
            self.column = column;
            self.join_above();
        }
    }

    fn has_room(&self) -> bool {
        self.copies <= MOST_CELLS
    }

    /// The open cell covers this many columns and rows.
    pub fn span(&mut self, columns: usize, rows: usize) {
        self.next = self.column.saturating_add(columns.max(1));
        if rows > 1 {
            let free = self.rows.len().saturating_sub(1).saturating_add(rows);
            self.reaching.insert(self.column, (columns.max(1), free));
        }
    }

    /// The open cell is the lower part of the one above it.
    pub fn join_above(&mut self) {
        self.copies += 1;
        if let [.., above, row] = &mut self.rows[..]
            && let Some(text) = above.cells.get(&self.column).filter(|text| is_repeated(text))
        {
            row.cells.insert(self.column, text.clone());
        }
    }

    /// Copies the open cell to the right, until it stands `times` times.
    pub fn repeat_cell(&mut self, times: usize) {
        let end = self.column.saturating_add(times);
        self.next = self.next.max(end);
        let Some(row) = self.rows.last_mut() else { return };
        let Some(text) = row.cells.get(&self.column).cloned() else { return };
        self.copies = self.copies.saturating_add(weight(&text).saturating_mul(times - 1));
        if self.copies <= MOST_CELLS {
            row.cells.extend((self.column..end).map(|column| (column, text.clone())));
        }
    }

    /// Copies the last row to the end, unless it is empty or there is no room.
    pub fn repeat_row(&mut self) -> bool {
        let cells = self.rows.last().map(|row| row.cells.clone()).unwrap_or_default();
        self.copies += cells.values().map(|text| weight(text)).sum::<usize>();
        let is_copied = !cells.is_empty() && self.has_room();
        self.rows.extend(is_copied.then(|| Row { cells, ..Row::default() }));
        is_copied
    }

    pub fn write(&mut self, text: &str) {
        if let Some(row) = self.rows.last_mut() {
            let cell = row.cells.entry(self.column).or_default();
            cell.extend([if cell.is_empty() { "" } else { " " }, text]);
        }
    }

    /// How the last row is cited.
    pub fn place_row(&mut self, place: String) {
        self.rows.last_mut().into_iter().for_each(|row| row.place = Some(place.clone()));
    }

    pub fn end_row(&mut self, attached: &mut Vec<Block>) {
        if let Some(row) = self.rows.last_mut().filter(|_| self.is_row_open) {
            row.attached.append(attached);
        }
        self.is_row_open = false;
    }

    /// Without the columns that are empty throughout. Adds to the `total` of cells in the document.
    pub fn finish(self, blocks: &mut Vec<Block>, total: &mut usize) -> Result<(), FileError> {
        let used: BTreeSet<_> =
            self.rows.iter().flat_map(|row| row.cells.keys().copied()).collect();
        let used: Vec<_> = used.into_iter().collect();
        let index = |column: usize| used.partition_point(|&other| other < column);
        let width = |row: &Row| row.cells.last_key_value().map_or(0, |(&last, _)| index(last) + 1);
        let cells = self.rows.iter().map(width).sum::<usize>().max(self.copies);
        *total = total.saturating_add(cells);
        if *total > MOST_CELLS {
            return Err(FileError::Cells);
        }
        for row in self.rows {
            let mut cells = vec![String::new(); width(&row)];
            row.cells.into_iter().for_each(|(column, text)| cells[index(column)] = text);
            blocks.extend(row.place.map(Block::Place));
            blocks.push(Block::Row(cells));
            blocks.extend(row.attached);
        }
        Ok(())
    }
}

/// How many cells of the usual size a text counts for.
fn weight(text: &str) -> usize {
    1 + text.len() / 32
}

//! The tables of an OpenDocument file, which say how often a row, column or cell repeats instead of repeating it.

use crate::formats::blocks::row_place;
use crate::formats::draft::Draft;
use crate::formats::look::Look;
use crate::formats::package::Attributes;

use super::styles::Styles;

/// The outermost table.
#[derive(Default)]
pub struct Grid {
    /// Its name, if it is a sheet.
    sheet: Option<String>,
    /// Each run of columns by where it ends, with the look of its cells.
    columns: Vec<(usize, Look)>,
    /// How many rows came before the open one.
    rows: usize,
    row_repeats: usize,
    cell_repeats: usize,
}

/// Of a row or a column.
pub fn visibility(about: &Attributes) -> Look {
    let is_hidden = about.find("visibility").map(|how| how != "visible");
    Look { is_hidden, ..Look::default() }
}

impl Grid {
    pub fn new(sheet: Option<String>) -> Self {
        Self { sheet, ..Self::default() }
    }

    pub fn add_columns(&mut self, about: &Attributes, styles: &Styles) {
        let start = self.columns.last().map_or(0, |(end, _)| *end);
        let look = visibility(about).over(styles.look(&about.get("default-cell-style-name")));
        self.columns.push((start.saturating_add(about.count("number-columns-repeated")), look));
    }

    pub fn start_row(&mut self, about: &Attributes) {
        self.row_repeats = about.count("number-rows-repeated");
    }

    /// Returns the look that its column gives it.
    pub fn start_cell(&mut self, about: &Attributes, draft: &mut Draft) -> Look {
        draft.start_cell(about.count("number-columns-spanned"), about.count("number-rows-spanned"));
        self.cell_repeats = about.count("number-columns-repeated");
        let column = draft.table().map_or(0, |table| table.column());
        let run = self.columns.get(self.columns.partition_point(|(end, _)| *end <= column));
        let look = run.map(|(_, look)| *look).unwrap_or_default();
        match about.find("style-name") {
            Some(_) => Look { is_hidden: look.is_hidden, ..Look::default() },
            None => look,
        }
    }

    pub fn end_cell(&self, draft: &mut Draft) {
        draft.end_paragraph();
        draft.table().into_iter().for_each(|table| table.repeat_cell(self.cell_repeats.max(1)));
    }

    pub fn end_row(&mut self, draft: &mut Draft) {
        let place =
            |row: usize| self.sheet.as_ref().map(|name| row_place(name, row.saturating_add(1)));
        if let Some(table) = draft.table().filter(|table| table.is_in_row()) {
            place(self.rows).into_iter().for_each(|place| table.place_row(place));
        }
        draft.end_row();
        if let Some(table) = draft.table() {
            for copy in 1..self.row_repeats {
                if !table.repeat_row() {
                    break;
                }
                place(self.rows.saturating_add(copy))
                    .into_iter()
                    .for_each(|place| table.place_row(place));
            }
        }
        self.rows = self.rows.saturating_add(self.row_repeats);
    }
}

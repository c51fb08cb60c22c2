//! Excel workbooks, with each value as its cell shows it, cited by sheet and row.

mod concealed;
mod values;

use std::collections::HashMap;
use std::io::Cursor;
use std::sync::LazyLock;

use office_oxide::xlsx::{Cell, CellRef, CellValue, SheetState, Worksheet, XlsxDocument};

use regex::Regex;

use concealed::{Concealed, Runs};

use super::blocks::{Block, margins, row_place, sheet_place};
use super::draft::Draft;
use super::look::Look;
use super::package::Package;
use super::symbols::Font;
use crate::FileError;

/// In a printed header, these choose a font or stand for a page's number and the like.
static PRINT_CODES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"&("[^"]*"|K[0-9A-Fa-f+-]{6}|[0-9]+|[A-Z])"#).expect("it is fixed")
});

struct Reader<'a> {
    book: &'a XlsxDocument,
    /// The shared strings that have a look of their own in some part.
    strings: HashMap<u32, Runs>,
    draft: Draft,
}

pub fn read(package: &mut Package, bytes: &[u8]) -> Result<Vec<Block>, FileError> {
    let mut book =
        XlsxDocument::from_reader(Cursor::new(bytes)).map_err(|why| package.damaged(why))?;
    book.ensure_styles();
    let strings = concealed::shared_strings(package)?;
    let mut parts = package.related("xl/workbook.xml")?;
    let mut reader = Reader { book: &book, strings, draft: Draft::default() };
    let ids: HashMap<_, _> =
        book.workbook.sheets.iter().map(|sheet| (&sheet.name, &sheet.rel_id)).collect();
    for sheet in &book.worksheets {
        reader.draft.start_place(sheet_place(&sheet.name));
        if sheet.state == SheetState::Visible {
            let part = ids.get(&sheet.name).and_then(|id| parts.remove(*id)).unwrap_or_default();
            reader.add_sheet(sheet, &Concealed::read(package, &part)?);
        } else {
            reader.draft.name("Hidden sheet");
        }
    }
    for (name, _) in &book.unreadable_sheets {
        reader.draft.start_place(sheet_place(name));
        reader.draft.name("Damaged sheet");
    }
    reader.draft.finish()
}

impl Reader<'_> {
    fn add_sheet(&mut self, sheet: &Worksheet, concealed: &Concealed) {
        if sheet.damage.is_some() {
            self.draft.name("Damaged sheet");
        }
        if !sheet.rows.is_empty() {
            self.draft.attach(Block::Heading(1, sheet.name.clone()));
        }
        let printed = &sheet.header_footer;
        for (label, text) in [("Header", &printed.odd_header), ("Footer", &printed.odd_footer)] {
            let texts = text.iter().map(|text| PRINT_CODES.replace_all(text, " ").into_owned());
            margins(label, texts.collect()).into_iter().for_each(|block| self.draft.attach(block));
        }
        let spans: HashMap<_, _> =
            sheet.merged_cells.iter().filter_map(|area| span(area)).collect();
        let mut comments: HashMap<_, Vec<_>> = HashMap::new();
        for comment in sheet.comments.iter() {
            comments
                .entry(CellRef::parse(&comment.cell_ref).map(|cell| cell.row))
                .or_default()
                .push(comment);
        }
        self.draft.start_table();
        for row in &sheet.rows {
            let Some(first) = row.cells.first() else { continue };
            for cell in &row.cells {
                let CellRef { col, row } = cell.reference;
                self.draft.end_paragraph();
                if let Some(table) = self.draft.table() {
                    table.start_cell_at(col as usize);
                    spans
                        .get(&(col, row))
                        .into_iter()
                        .for_each(|&(wide, deep)| table.span(wide, deep));
                }
                self.add_cell(cell, concealed);
            }
            self.draft.start_place(row_place(&sheet.name, first.reference.row as usize + 1));
            for comment in comments.remove(&Some(first.reference.row)).unwrap_or_default() {
                let author = comment.author.as_deref().unwrap_or_default();
                let text = match concealed.comments.get(&comment.cell_ref) {
                    Some(runs) => {
                        runs.iter().map(|(text, look)| self.draft.shown(text, *look)).collect()
                    }
                    None => comment.text.clone(),
                };
                self.draft.attach_comment(author, vec![Block::Paragraph(text)]);
            }
            self.draft.end_row();
        }
        self.draft.end_table();
        self.draft.start_place(sheet_place(&sheet.name));
        if !comments.is_empty() {
            self.draft.name("Comment on an empty row");
        }
        for shape in sheet.text_shapes.iter() {
            self.draft.attach(Block::Paragraph(shape.text.clone()));
        }
        if concealed.has_picture || !sheet.cell_images.is_empty() {
            self.draft.attach(Block::Figure(String::new()));
        }
        if concealed.has_chart {
            self.draft.name("Chart");
        }
    }

    fn add_cell(&mut self, cell: &Cell, concealed: &Concealed) {
        let styles = self.book.styles.as_ref().zip(cell.style_index);
        let font = styles.and_then(|(styles, index)| styles.font_for(index));
        let look = Look {
            is_struck: font.map(|font| font.strike),
            is_hidden: Some(concealed.hides(&cell.reference)),
            font: font.and_then(|font| font.name.as_deref()).map(Font::named),
            level: None,
        };
        let runs = match cell.value {
            CellValue::SharedString(index) => self.strings.get(&index),
            _ => concealed.runs(&cell.reference),
        };
        match runs {
            _ if self.draft.is_full() => {}
            Some(runs) => {
                runs.iter().for_each(|(text, own)| self.draft.write_as(text, own.over(look)))
            }
            None => match values::shown(self.book, cell) {
                none if none.is_empty()
                    && cell.formula().is_some()
                    && !concealed.is_worded(&cell.reference) =>
                {
                    self.draft.write_as(&format!("={}", cell.formula().unwrap_or_default()), look);
                }
                value => self.draft.write_as(&value, look),
            },
        }
    }
}

/// The first cell of an area such as "B2:C4", with the area's width and depth.
fn span(area: &str) -> Option<((u32, u32), (usize, usize))> {
    let (first, last) = area.split_once(':')?;
    let (first, last) = (CellRef::parse(first)?, CellRef::parse(last)?);
    let count = |from: u32, to: u32| to.saturating_sub(from) as usize + 1;
    Some(((first.col, first.row), (count(first.col, last.col), count(first.row, last.row))))
}

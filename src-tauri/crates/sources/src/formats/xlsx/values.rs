//! A cell's value as the cell shows it.

use office_oxide::xlsx::{Cell, CellValue, XlsxDocument};
use ssfmt::{DateSystem, FormatOptions, format_code_from_id};

pub fn shown(book: &XlsxDocument, cell: &Cell) -> String {
    formatted(book, cell).unwrap_or_else(|| book.format_cell_value(cell))
}

fn formatted(book: &XlsxDocument, cell: &Cell) -> Option<String> {
    let CellValue::Number(number) = cell.value else { return None };
    let (styles, index) = book.styles.as_ref().zip(cell.style_index)?;
    let code = match (styles.number_format_override_for(index), styles.number_format_id_for(index)?)
    {
        (Some(code), _) => code,
        // These show in the order of the reader's own country, which the file does not name.
        (_, 14) => "yyyy-mm-dd",
        (_, 22) => "yyyy-mm-dd hh:mm",
        (_, id) => format_code_from_id(id)?,
    };
    let date_system =
        if book.workbook.date1904 { DateSystem::Date1904 } else { DateSystem::Date1900 };
    ssfmt::format(number, code, &FormatOptions { date_system, ..FormatOptions::default() }).ok()
}

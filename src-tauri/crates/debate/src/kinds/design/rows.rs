//! The rows of a data file, and the cells of a table's row.

use std::ops::Range;

use conclave_text as text;

fn reader(source: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).delimiter(delimiter).trim(csv::Trim::All);
    reader.from_reader(source.as_bytes())
}

/// The one that parts most of the rows alike. A comma loses a tie, since it also stands within cells.
fn delimiter(source: &str) -> u8 {
    let evenness = |&delimiter: &u8| {
        let rows = reader(source, delimiter).into_records().flatten().take(50);
        let widths: Vec<_> = rows.map(|row| row.len()).filter(|&width| width > 1).collect();
        let alike = |&width: &usize| (widths.iter().filter(|&&it| it == width).count(), width);
        widths.iter().map(alike).max()
    };
    b",;\t|".iter().copied().max_by_key(evenness).unwrap_or(b',')
}

/// Each filled cell of `row` after the name of its column. None if it is no row of that table.
pub fn named_cells(header: &str, row: &str) -> Option<Vec<(String, String)>> {
    let delimiter = delimiter(header);
    let cells = |row: &str| reader(row.trim_matches('|'), delimiter).into_records().next()?.ok();
    let (names, cells) = (cells(header)?, cells(row)?);
    let pairs = names.iter().zip(&cells).filter(|pair| !pair.1.is_empty());
    let pairs = pairs.map(|(name, cell)| (text::one_line(name), text::one_line(cell)));
    (names.len() == cells.len() && names.len() > 1).then(|| pairs.collect())
}

/// Where each filled row stands in a CSV or TSV file, and which of them names the columns. That is the
/// first below the titles, which fill one cell, unless it holds an amount and so is data itself.
pub fn of_data(source: &str) -> (Vec<Range<usize>>, Option<usize>) {
    let mut reader = reader(source, delimiter(source));
    let (mut rows, mut first, mut row) = (Vec::new(), None, csv::StringRecord::new());
    let mut start = 0;
    while reader.read_record(&mut row).unwrap_or(false) {
        let end = reader.position().byte() as usize;
        let typed = source[start..end].trim_start_matches(['\r', '\n']);
        if first.is_none() && row.iter().skip(1).any(|cell| !cell.is_empty()) {
            first = Some((rows.len(), row.iter().any(is_amount)));
        }
        if row.iter().any(|cell| !cell.is_empty()) {
            let start = end - typed.len();
            rows.push(start..start + typed.trim_end_matches(['\r', '\n']).len());
        }
        start = end;
    }
    (rows, first.filter(|first| !first.1).map(|first| first.0))
}

/// A number and no more, other than a year, which can name a column.
fn is_amount(cell: &str) -> bool {
    let is_year = cell.parse().is_ok_and(|year: u16| (1900..2100).contains(&year));
    cell.contains(char::is_numeric) && !cell.contains(char::is_alphabetic) && !is_year
}

#[cfg(test)]
mod tests {
    use super::*;

    fn last_row(source: &str) -> Option<String> {
        let (rows, header) = of_data(source);
        let cells = named_cells(&source[rows[header?].clone()], &source[rows.last()?.clone()])?;
        Some(
            cells.iter().map(|(name, cell)| format!("{name}={cell}")).collect::<Vec<_>>().join(" "),
        )
    }

    #[test]
    fn the_columns_are_found_however_a_spreadsheet_saved_them() {
        for source in [
            "item,price\nlarge van,12",
            "item,price\r\nlarge van,12\r\n,\r\n",
            "Prices for 2027,\n,\nitem,price\nlarge van,12\n",
            "Prices, as of May\n\nitem;price\ncar;9\nlarge van;12\n",
            "sep=;\nitem;price\nlarge van;12\n",
            ",item,price,\n,large van,12,\n",
            "\titem\tprice\t\n\tlarge van\t12\t\n",
            "item,price\n\"large\nvan\",12\n",
        ] {
            assert_eq!(last_row(source).as_deref(), Some("item=large van price=12"), "{source}");
        }
    }

    #[test]
    fn a_first_row_with_an_amount_is_data_and_one_with_years_is_not() {
        assert_eq!(of_data("car,£9\nvan,£12"), (vec![0..7, 8..16], None));
        assert_eq!(last_row("item,2026,2027\nvan,9,12").unwrap(), "item=van 2026=9 2027=12");
    }
}

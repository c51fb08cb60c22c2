//! The rows of a data file, and the cells of a table's row.

use std::ops::Range;

use conclave_text as text;
use csv::StringRecord;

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

/// Where each filled row stands in a CSV or TSV file, and which of them names the columns.
pub fn of_data(source: &str) -> (Vec<Range<usize>>, Option<usize>) {
    let mut reader = reader(source, delimiter(source));
    let (mut places, mut rows, mut row) = (Vec::new(), Vec::new(), StringRecord::new());
    let mut start = 0;
    while reader.read_record(&mut row).unwrap_or(false) {
        let end = reader.position().byte() as usize;
        let typed = source[start..end].trim_start_matches(['\r', '\n']);
        if row.iter().any(|cell| !cell.is_empty()) {
            let start = end - typed.len();
            places.push(start..start + typed.trim_end_matches(['\r', '\n']).len());
            rows.push(row.clone());
        }
        start = end;
    }
    (places, header(&rows))
}

/// The first row below the titles, which fill one cell, or the next if the first only groups its
/// columns. A row with an amount is data, and no header.
fn header(rows: &[StringRecord]) -> Option<usize> {
    let has_names = |row: &StringRecord| !row.iter().any(is_amount);
    let first = rows.iter().position(|row| row.iter().skip(1).any(|cell| !cell.is_empty()))?;
    let is_grouped = |next: &StringRecord| {
        let mut cells = rows[first].iter().zip(next).skip_while(|pair| pair.0.is_empty());
        has_names(next) && cells.any(|(above, below)| above.is_empty() && !below.is_empty())
    };
    has_names(&rows[first])
        .then(|| first + usize::from(rows.get(first + 1).is_some_and(is_grouped)))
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
    fn a_row_that_groups_the_columns_is_not_their_header() {
        let source = "Goods,,Money\nitem,size,price\nvan,large,12";
        assert_eq!(last_row(source).unwrap(), "item=van size=large price=12");
        assert_eq!(last_row("item,price,\nvan,12,used").unwrap(), "item=van price=12 =used");
    }

    #[test]
    fn a_first_row_with_an_amount_is_data_and_one_with_years_is_not() {
        assert_eq!(of_data("car,£9\nvan,£12"), (vec![0..7, 8..16], None));
        assert_eq!(last_row("item,2026,2027\nvan,9,12").unwrap(), "item=van 2026=9 2027=12");
    }
}

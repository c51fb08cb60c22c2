//! Tables drawn with rules, whose cells may run over several lines.

use std::ops::Range;

use hayro_font::kurbo::Rect;
use itertools::Itertools;

use super::page::{Kind, Page, Span, lines, sides};
use crate::formats::table::is_repeated;

/// In points. Rules closer than this touch, or are one.
const NEAR: f64 = 3.0;
/// Dots that lead the eye to the next cell.
const LEADER: &str = "....";
/// In points, on average, in a table without a border.
const TALLEST_ROW: f64 = 50.0;

/// Replaces the text in each row of each grid with one span.
pub fn gather_rows(page: &mut Page) {
    for grid in grids(&page.rules) {
        let (level, upright): (Vec<Rect>, Vec<Rect>) =
            bordered(grid).iter().partition(|rule| rule.width() > rule.height());
        let floors = distinct(level.iter().map(|rule| rule.center().y));
        let columns = distinct(upright.iter().map(|rule| rule.center().x));
        let mut rows: Vec<Row> = Vec::new();
        for (&top, &bottom) in floors.iter().tuple_windows() {
            let crossing =
                upright.iter().filter(|rule| (rule.y0..rule.y1).contains(&top.midpoint(bottom)));
            let mut walls = distinct(crossing.map(|rule| rule.center().x));
            // Some styles draw the walls of every other row only.
            if walls.len() < 3 && keeps_to(&columns, &page.spans, top..bottom) {
                walls.clone_from(&columns);
            }
            // A box around one cell is a frame.
            let &[left, _, .., right] = &walls[..] else { continue };
            let area = Rect::new(left, top, right, bottom);
            let is_inside = |span: &mut Span| {
                span.kind == Kind::Text
                    && area.contains((span.middle(), span.baseline - 0.25 * span.size))
            };
            let cell = |(&left, &right): (&f64, &f64)| Cell {
                column: columns.partition_point(|&x| x < left - NEAR),
                is_open_above: !level.iter().any(|rule| {
                    (rule.center().y - top).abs() < 2.0 * NEAR
                        && (rule.x0..rule.x1).contains(&left.midpoint(right))
                }),
                spans: Vec::new(),
            };
            let mut cells: Vec<_> = walls.iter().tuple_windows().map(cell).collect();
            for span in page.spans.extract_if(.., is_inside) {
                let passed = walls[1..walls.len() - 1]
                    .partition_point(|&x| x <= span.middle().min(span.left + 0.5 * span.size));
                cells[passed].spans.push(span);
            }
            rows.extend(Row { area, cells }.parted(floors.len() <= 4));
        }
        merge_down(&mut rows);
        let filled = rows.iter().flat_map(|row| &row.cells).filter(|cell| !cell.spans.is_empty());
        let used = filled.map(|cell| cell.column).sorted().dedup().collect_vec();
        page.spans.extend(rows.iter().filter_map(|row| row.span(&used)));
    }
}

/// Whether the text at these heights stands in several of the columns, and runs from none into the next.
fn keeps_to(columns: &[f64], spans: &[Span], heights: Range<f64>) -> bool {
    let column = |x: f64| columns.partition_point(|&wall| wall < x);
    let level =
        spans.iter().filter(|span| span.kind == Kind::Text && heights.contains(&span.baseline));
    let ends = level.map(|span| (column(span.left + 1.0), column(span.right - 1.0))).collect_vec();
    ends.iter().all(|(first, last)| first == last) && !ends.iter().all_equal()
}

/// A table may have rules only between its cells. A page's columns have them too, but are far taller than a row.
fn bordered(mut grid: Vec<Rect>) -> Vec<Rect> {
    let area = grid.iter().copied().reduce(|all, one| all.union(one)).unwrap_or_default();
    let floors = distinct(
        grid.iter().filter(|rule| rule.width() > rule.height()).map(|rule| rule.center().y),
    );
    let is_inner = |rule: &Rect| {
        rule.height() > rule.width() && (area.x0 + NEAR..area.x1 - NEAR).contains(&rule.center().x)
    };
    if !floors.is_empty()
        && area.height() < TALLEST_ROW * (floors.len() + 1) as f64
        && grid.iter().any(is_inner)
    {
        grid.extend(sides(area));
    }
    grid
}

struct Row {
    area: Rect,
    cells: Vec<Cell>,
}

#[derive(Clone)]
struct Cell {
    /// Among those of the whole grid, of which a merged cell covers several.
    column: usize,
    /// Whether no rule parts it from the cell above.
    is_open_above: bool,
    spans: Vec<Span>,
}

impl Row {
    /// Some tables have a rule only under every few rows, or around their head and body. Each line
    /// is then a row. That shows by figures or leading dots under one another, which no wrapped cell has.
    fn parted(self, has_few_rules: bool) -> Vec<Self> {
        let cells = self.cells.iter().map(|cell| lines(cell.spans.clone())).collect_vec();
        let is_figure = |line: &Vec<Span>| {
            let text = text_of(line);
            text.contains(|c: char| c.is_ascii_digit()) && !text.contains(char::is_alphabetic)
        };
        let is_stacked = |cell: &&Vec<Vec<Span>>| {
            cell.iter().all(is_figure) || cell.iter().all(|line| text_of(line).ends_with(LEADER))
        };
        let mut leading = cells.iter().filter(is_stacked).collect_vec();
        if has_few_rules && cells.iter().all(|cell| cell.len() == cells[0].len()) {
            leading = vec![&cells[0]];
        }
        let starts = leading.into_iter().flatten().map(|line| line[0].baseline);
        let baselines = distinct(starts);
        // Two figures in one cell beside single lines are a value and its margin, or a wrapped date.
        if baselines.len() < 2 || cells.iter().filter(|cell| cell.len() > 1).count() < 2 {
            return vec![self];
        }
        let empty = self
            .cells
            .iter()
            .map(|cell| Cell { spans: Vec::new(), is_open_above: false, ..*cell })
            .collect_vec();
        let row = |&baseline: &f64| Self {
            area: Rect { y1: baseline, ..self.area },
            cells: empty.clone(),
        };
        let mut rows = baselines.iter().map(row).collect_vec();
        for (at, cell) in cells.into_iter().enumerate() {
            for line in cell {
                let begun = baselines.partition_point(|&start| start < line[0].baseline + NEAR);
                rows[begun.saturating_sub(1)].cells[at].spans.extend(line);
            }
        }
        rows
    }

    /// With a cell for each of the columns that are `used`.
    fn span(&self, used: &[usize]) -> Option<Span> {
        let first = self.cells.iter().find_map(|cell| cell.spans.first())?;
        let mut texts = vec![String::new(); used.len()];
        for cell in self.cells.iter().filter(|cell| !cell.spans.is_empty()) {
            texts[used.partition_point(|&column| column < cell.column)] += &cell.text();
        }
        let Rect { x0: left, x1: right, y1: baseline, .. } = self.area;
        let text = texts.join("\t").trim_end().to_owned();
        Some(Span { kind: Kind::Row, text, left, right, baseline, ..first.clone() })
    }
}

impl Cell {
    /// With its line ends, at which words may have been broken.
    fn text(&self) -> String {
        let bare = |line: &Vec<Span>| match text_of(line) {
            led if led.ends_with(LEADER) => led.trim_end_matches(['.', ' ']).to_owned(),
            text => text,
        };
        lines(self.spans.clone()).iter().map(bare).join("\n")
    }
}

fn text_of(line: &[Span]) -> String {
    let joined = line.iter().cloned().reduce(|mut line, next| {
        line.append(line.gap_before(&next), &next);
        line
    });
    joined.unwrap_or_default().text
}

/// The text of a cell that covers several rows can stand in any of them. It belongs to the first.
fn merge_down(rows: &mut [Row]) {
    let above = |rows: &[Row], row: usize, at: usize| {
        let cell = Some(&rows[row].cells[at]).filter(|cell| cell.is_open_above)?;
        rows[row - 1].cells.iter().position(|other| other.column == cell.column)
    };
    let places =
        (1..rows.len()).flat_map(|row| (0..rows[row].cells.len()).map(move |at| (row, at)));
    let joints =
        places.filter_map(|(row, at)| Some((row, at, above(rows, row, at)?))).collect_vec();
    for &(row, at, above) in joints.iter().rev() {
        let spans = std::mem::take(&mut rows[row].cells[at].spans);
        rows[row - 1].cells[above].spans.extend(spans);
    }
    for (row, at, above) in joints {
        if is_repeated(&rows[row - 1].cells[above].text()) {
            rows[row].cells[at].spans = rows[row - 1].cells[above].spans.clone();
        }
    }
}

/// Sets of rules that touch.
fn grids(rules: &[Rect]) -> Vec<Vec<Rect>> {
    let mut grids: Vec<(Rect, Vec<Rect>)> = Vec::new();
    for &rule in rules {
        let (mut area, mut members) = (rule, vec![rule]);
        let reach = rule.inflate(NEAR, NEAR);
        for (other, mut others) in grids.extract_if(.., |(other, _)| other.overlaps(reach)) {
            area = area.union(other);
            others.append(&mut members);
            members = others;
        }
        grids.push((area, members));
    }
    grids.into_iter().map(|(_, members)| members).collect()
}

fn distinct(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<_> = values.sorted_by(f64::total_cmp).collect();
    values.dedup_by(|later, earlier| *later - *earlier < NEAR);
    values
}

//! Tables drawn with rules, whose cells may run over several lines.

use hayro_font::kurbo::Rect;
use itertools::Itertools;

use super::page::{Kind, Page, Span, lines};

/// In points. Rules closer than this touch, or are one.
const NEAR: f64 = 3.0;

/// Replaces the text in each row of each grid with one span.
pub fn gather_rows(page: &mut Page) {
    for grid in grids(&page.rules) {
        let (level, upright): (Vec<Rect>, Vec<Rect>) =
            grid.iter().partition(|rule| rule.width() > rule.height());
        let floors = distinct(level.iter().map(|rule| rule.center().y));
        for (&top, &bottom) in floors.iter().tuple_windows() {
            let crossing =
                upright.iter().filter(|rule| (rule.y0..rule.y1).contains(&top.midpoint(bottom)));
            let walls = distinct(crossing.map(|rule| rule.center().x));
            // A box around one cell is a frame.
            let &[left, _, .., right] = &walls[..] else { continue };
            let area = Rect::new(left, top, right, bottom);
            let is_inside = |span: &Span| {
                span.kind == Kind::Text && area.contains((span.middle(), span.baseline - 1.0))
            };
            let mut cells = vec![Vec::new(); walls.len() - 1];
            for span in page.spans.iter().filter(|span| is_inside(span)) {
                let passed = walls[1..walls.len() - 1].partition_point(|&x| x <= span.left + 1.0);
                cells[passed].push(span.clone());
            }
            let cells: Vec<_> = cells.into_iter().map(lines).collect();
            // With rules only around its head and body, each line is a row, as in a table without any.
            let is_whole_body = floors.len() <= 4
                && cells[0].len() > 1
                && cells.iter().all(|cell| cell.len() == cells[0].len());
            let Some(first) = cells.iter().flatten().flatten().next().filter(|_| !is_whole_body)
            else {
                continue;
            };
            let text = cells.iter().map(|cell| text_of(cell)).join("\t");
            let row =
                Span { kind: Kind::Row, text, left, right, baseline: bottom, ..first.clone() };
            page.spans.retain(|span| !is_inside(span));
            page.spans.push(row);
        }
    }
}

/// With its line ends, at which words may have been broken.
fn text_of(cell: &[Vec<Span>]) -> String {
    let line = |line: &Vec<Span>| line.iter().map(|span| &*span.text).join(" ");
    cell.iter().map(line).join("\n")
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

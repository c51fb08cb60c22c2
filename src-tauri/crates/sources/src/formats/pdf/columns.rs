//! Reading order: down each column, between whatever runs across them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::page::{Kind, Span, lines};

const MOST_COLUMNS: usize = 4;
/// How many of the commonest left edges are tried as a column's.
const EDGES_TRIED: usize = 8;
/// In bytes, of a full line of a column.
const SHORTEST_PROSE: usize = 20;

/// Stretches of the page that each read from top to bottom, in order.
pub fn flows(spans: Vec<Span>) -> Vec<Vec<Span>> {
    let mut flows = Vec::new();
    divide(spans, MOST_COLUMNS - 1, &mut flows);
    flows
}

fn divide(spans: Vec<Span>, gutters: usize, flows: &mut Vec<Vec<Span>>) {
    let lines = lines(spans);
    let edge = best_edge(&lines).filter(|_| gutters > 0);
    let Some(edge) = edge else { return flows.push(lines.concat()) };
    let mut across = Vec::new();
    for band in bands(&lines, edge) {
        let Some(gutter) = gutter(band, edge) else {
            across.extend(band.concat());
            continue;
        };
        flows.push(std::mem::take(&mut across));
        let (left, right) = band.concat().into_iter().partition(|span| span.middle() < gutter);
        divide(left, gutters - 1, flows);
        divide(right, gutters - 1, flows);
    }
    flows.push(across);
}

/// The left edge that puts the most lines into columns.
fn best_edge(lines: &[Vec<Span>]) -> Option<f64> {
    let mut counts = BTreeMap::new();
    for span in lines.iter().flatten().filter(|span| is_prose(span)) {
        *counts.entry(span.left.floor() as i64).or_insert(0) += 1;
    }
    let mut edges: Vec<_> = counts.into_iter().collect();
    edges.sort_by_key(|&(_, count)| Reverse(count));
    let merits = edges.iter().take(EDGES_TRIED).map(|&(edge, _)| {
        let edge = edge as f64 - 2.0;
        let columns = bands(lines, edge).filter(|band| gutter(band, edge).is_some());
        (edge, columns.map(<[_]>::len).sum::<usize>())
    });
    let best = merits.rev().max_by_key(|&(_, merit)| merit);
    best.filter(|&(_, merit)| merit > 0).map(|(edge, _)| edge)
}

/// Runs of lines that leave the edge clear, and each line that crosses it alone.
fn bands(lines: &[Vec<Span>], edge: f64) -> impl Iterator<Item = &[Vec<Span>]> {
    // A line a little too long for its column does not count as crossing.
    let is_clear = move |line: &Vec<Span>| {
        line.iter().all(|span| span.left >= edge || span.right < edge + 2.0)
    };
    lines.chunk_by(move |a, b| is_clear(a) && is_clear(b))
}

/// Where to part a band, if it has prose on both sides. A table has short cells on at least one.
fn gutter(band: &[Vec<Span>], edge: f64) -> Option<f64> {
    let side = |is_left| band.iter().flatten().filter(move |span| (span.left < edge) == is_left);
    let is_column = |is_left| {
        let prose = || side(is_left).filter(|span| is_prose(span));
        let bytes = |span: &Span| if span.kind == Kind::Text { span.text.len() } else { 0 };
        prose().count() >= 2
            && prose().map(bytes).sum::<usize>() * 5 >= side(is_left).map(bytes).sum::<usize>() * 2
    };
    let runs_on = |is_left| {
        side(is_left)
            .any(|span| span.text.starts_with(|c: char| c.is_alphabetic() && !c.is_uppercase()))
    };
    let reach = side(true).filter(|span| is_prose(span)).map(|span| span.right).fold(0.0, f64::max);
    let is_parted = match (is_column(true), is_column(false)) {
        // Sentences run on from line to line in a column, and each cell of a table starts afresh.
        (true, true) if runs_on(true) && runs_on(false) => true,
        (false, false) => false,
        _ => is_out_of_step(band, edge),
    };
    is_parted.then(|| if reach > 0.0 { reach.midpoint(edge) } else { edge })
}

/// A sidebar's lines fall between those beside it, where a table's cells share their baselines.
fn is_out_of_step(band: &[Vec<Span>], edge: f64) -> bool {
    let ends = band.iter().filter_map(|line| line.first().zip(line.last()));
    let (level, uneven): (Vec<_>, Vec<_>) = ends
        .filter(|(first, last)| first.left < edge && last.left >= edge)
        .partition(|(first, last)| (first.baseline - last.baseline).abs() < 0.5);
    uneven.len() >= 3 && uneven.len() > level.len()
}

fn is_prose(span: &Span) -> bool {
    span.kind == Kind::Text && span.text.len() >= SHORTEST_PROSE
}

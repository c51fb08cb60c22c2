//! A line in reading order, and what it looks like.

use itertools::Itertools;

use super::columns::flows;
use super::page::{Kind, Page, Span, lines};
use crate::formats::look::{LOWER, RAISE};

const BULLETS: &[char] = &['•', '●', '○', '◦', '■', '▪', '□', '‣', '∙', '·'];
const RELATIONS: &[char] = &['=', '<', '>', '≤', '≥', '≈', '≠', '≡', '∝', '∼', '∈', '⊂', '⊆', '←'];
/// In font sizes: the least gap between two cells of a table without rules.
const CELL_GAP: f64 = 1.2;

pub struct Line {
    pub span: Span,
    pub page: usize,
    /// The same for the lines of one column or other stretch.
    pub flow: usize,
    /// The edges of that stretch.
    pub margins: (f64, f64),
}

pub fn in_order(pages: Vec<Page>) -> Vec<Line> {
    let mut all = Vec::new();
    for (page, Page { spans, .. }) in (1..).zip(pages) {
        for spans in flows(spans) {
            let text = spans.iter().filter(|span| span.kind == Kind::Text);
            let margins = text.fold((f64::MAX, 0.0_f64), |(left, right), span| {
                (left.min(span.left), right.max(span.right))
            });
            let lines = lines(spans);
            let runs = lines.chunk_by(|a, b| a.len() > 1 && b.len() > 1);
            let each = |run: &[Vec<Span>]| {
                aligned(run).unwrap_or_else(|| run.iter().cloned().map(join).collect())
            };
            let mut joined: Vec<_> = runs.flat_map(each).collect();
            mark_rows(&mut joined);
            let flow = all.len();
            all.extend(joined.into_iter().map(|span| Line { span, page, flow, margins }));
        }
    }
    all
}

/// The rows of a table without upright rules, if some have empty cells. Those show only by where the others stand.
fn aligned(lines: &[Vec<Span>]) -> Option<Vec<Span>> {
    let mut columns: Vec<(f64, f64)> = Vec::new();
    for span in lines.iter().flatten().sorted_by(|a, b| a.left.total_cmp(&b.left)) {
        match columns.last_mut() {
            Some((_, right)) if span.left < *right + 0.3 * span.size => {
                *right = right.max(span.right)
            }
            _ => columns.push((span.left, span.right)),
        }
    }
    let column =
        |span: &Span| columns.partition_point(|(left, _)| *left <= span.left).saturating_sub(1);
    let is_plain = |line: &Vec<Span>| {
        line.iter().map(column).all_unique()
            && !is_marker(&line[0].text)
            && line.iter().all(|span| !span.is_entry)
    };
    let is_full = |line: &Vec<Span>| line.len() == columns.len();
    if !lines.iter().all(is_plain) || !lines.iter().any(is_full) || lines.iter().all(is_full) {
        return None;
    }
    let row = |line: &Vec<Span>| {
        let mut cells = vec![""; columns.len()];
        line.iter().for_each(|span| cells[column(span)] = &span.text);
        let (text, right) = (cells.join("\t").trim_end().into(), line[line.len() - 1].right);
        Span { kind: Kind::Row, text, right, ..line[0].clone() }
    };
    Some(lines.iter().map(row).collect())
}

/// With a tab at each gap wide enough to part two cells.
fn join(line: Vec<Span>) -> Span {
    let joined = line.into_iter().reduce(|mut line, next| {
        let gap = (next.left - line.right) / line.size.max(next.size);
        let is_cell = gap > CELL_GAP && !is_marker(&line.text) && !next.is_entry;
        let space = if gap.abs() < 0.1 && !next.is_entry && !line.is_entry { "" } else { " " };
        line.append(if is_cell { "\t" } else { space }, &next);
        line.is_entry |= next.is_entry;
        line
    });
    let mut line = joined.unwrap_or_default();
    // A run of dots leads from an entry to its page or price.
    let dots = line.text.find(". . . . .").or_else(|| line.text.find("....."));
    let (entry, rest) = line.text.split_at(dots.unwrap_or(0));
    let rest = rest.trim_start_matches(['.', ' ', '\t']);
    if dots.is_some() && !rest.is_empty() && rest.split(' ').count() <= 2 {
        line.text = format!("{entry}\t{rest}");
        line.kind = Kind::Row;
    }
    line
}

/// One line with a wide gap is no table.
fn mark_rows(lines: &mut [Span]) {
    let has_cells = |line: &Span| line.kind == Kind::Text && line.text.contains('\t');
    for table in lines.chunk_by_mut(|a, b| has_cells(a) && has_cells(b)) {
        if table.len() > 1 && !table.iter().all(|row| equation_number(&row.text).is_some()) {
            table.iter_mut().for_each(|row| row.kind = Kind::Row);
        }
    }
}

/// A bullet, "3.", "(a)" or "[12]".
fn is_marker(word: &str) -> bool {
    let inside = word.strip_prefix(['(', '[']).unwrap_or(word).strip_suffix(['.', ')', ']']);
    matches!(word, "-" | "–" | "*")
        || word.strip_prefix(BULLETS) == Some("")
        || inside.is_some_and(|inside| {
            (1..=3).contains(&inside.len()) && inside.bytes().all(|byte| byte.is_ascii_digit())
                || inside.len() == 1 && inside.starts_with(char::is_lowercase)
        })
}

/// Where the superscript that ends a text begins.
fn mark_start(text: &str) -> usize {
    let mut starts = text.rmatch_indices(RAISE).map(|(at, _)| at);
    starts.find(|&at| !text[..at].ends_with(LOWER)).unwrap_or(text.len())
}

/// The 3 of a "(3)" set apart at the end of a line.
fn equation_number(text: &str) -> Option<&str> {
    let number = text.rsplit_once("\t(")?.1.strip_suffix(')')?;
    (number.len() <= 6 && number.contains(|c: char| c.is_ascii_digit())).then_some(number)
}

impl Line {
    pub fn starts_with_bullet(&self) -> bool {
        self.span.text.starts_with(BULLETS)
    }

    pub fn starts_item(&self) -> bool {
        self.starts_with_bullet()
            || self.span.text.split_once(' ').is_some_and(|(first, _)| is_marker(first))
    }

    /// With a Markdown bullet.
    pub fn as_item(&self) -> String {
        match self.span.text.strip_prefix(BULLETS) {
            Some(rest) => format!("- {rest}"),
            None => self.span.text.clone(),
        }
    }

    pub fn ends_sentence(&self) -> bool {
        // A footnote's mark follows the full stop.
        let text = &self.span.text;
        let text = if text.ends_with(LOWER) { text.split_at(mark_start(text)).0 } else { text };
        let text = text.trim_end_matches(['"', '”', '’', ')']);
        text.ends_with(['.', '!', '?', ':', '。'])
    }

    pub fn is_half_empty(&self) -> bool {
        self.span.right < self.margins.0.midpoint(self.margins.1)
    }

    /// Whether the first word of `next` would have fitted after it with room to spare.
    pub fn is_short_before(&self, next: &Line) -> bool {
        let Span { text, left, right, size, .. } = &next.span;
        let word = text.split(' ').next().unwrap_or_default();
        let width = (right - left) * word.len() as f64 / text.len().max(1) as f64;
        self.span.right + 1.2 * width + size < self.margins.1
    }

    /// The name of the equation that it displays, whose layout text cannot keep.
    pub fn equation(&self) -> Option<String> {
        let Span { text, left, size, is_monospaced, .. } = &self.span;
        if *is_monospaced || !text.contains(RELATIONS) {
            return None;
        }
        if let Some(number) = equation_number(text) {
            return Some(format!("Equation {number}"));
        }
        let words =
            text.split(' ').filter(|word| word.len() > 3 && word.chars().all(char::is_alphabetic));
        let has_symbols = text.contains(|c| matches!(c, 'Α'..='ω' | '\u{2200}'..='\u{22ff}'));
        (has_symbols && words.count() < 2 && left - self.margins.0 > 2.0 * size)
            .then(|| "Equation".into())
    }
}

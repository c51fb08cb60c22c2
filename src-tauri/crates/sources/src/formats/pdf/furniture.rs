//! Running headers, footers, page numbers and logos.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::page::{Kind, Page, Span, lines};

/// The share of a page's height, at its top and at its bottom, in which they can stand.
const MARGIN: f64 = 0.15;
const MOST_LINES: usize = 3;
/// How far a page's own number can be from its place in the file, and be plainly no more than that.
const FURTHEST_NUMBER: i64 = 50;

/// A line in a margin that stands apart from the body.
struct Candidate {
    page: usize,
    line: usize,
    /// The same for lines at one height.
    height: i64,
    /// Without its numbers.
    words: String,
    text: String,
    is_outermost: bool,
}

impl Candidate {
    /// Each piece of its text, and for a whole number how far that is above the page's place in the file.
    fn pieces(&self) -> impl Iterator<Item = (&str, Option<i64>)> {
        self.text.split([' ', '/', '-', '|']).filter(|piece| !piece.is_empty()).map(|piece| {
            (piece, piece.parse::<u32>().ok().map(|number| i64::from(number) - self.page as i64))
        })
    }

    /// Its words, and those of its figures that do not count the pages. These make an invoice's total no footer.
    fn shape(&self, counts_pages: impl Fn(i64) -> bool) -> String {
        let figures = self.pieces().filter(|(piece, offset)| {
            piece.contains(|c: char| c.is_ascii_digit()) && !offset.is_some_and(&counts_pages)
        });
        self.words.clone() + &figures.map(|(piece, _)| piece).join(" ")
    }
}

/// Returns for each page the lines that were removed, unless an earlier page had them but for its number.
pub fn remove(pages: &mut [Page], body_size: f64) -> Vec<Vec<String>> {
    let least = if pages.len() <= 5 { 2 } else { 3 };
    remove_logos(pages, least.max(pages.len() / 2));
    let mut candidates = Vec::new();
    let mut all_lines = Vec::new();
    for (number, page) in pages.iter_mut().enumerate() {
        let text = page.spans.extract_if(.., |span| span.kind != Kind::Picture).collect();
        let lines = lines(text);
        let last = lines.len().saturating_sub(1);
        let top = in_margin(&lines, 0..lines.len(), |y| y < MARGIN * page.height);
        let bottom =
            in_margin(&lines, (0..lines.len()).rev(), |y| y > (1.0 - MARGIN) * page.height);
        // A chapter's title can open every few pages.
        let is_small = |&line: &usize| lines[line].iter().all(|span| span.size < 1.3 * body_size);
        candidates.extend(top.into_iter().chain(bottom).filter(is_small).map(|line| Candidate {
            page: number,
            line,
            height: (lines[line][0].baseline / 3.0).round() as i64,
            words: words_of(&lines[line]),
            text: lines[line].iter().map(|span| &span.text).join(" "),
            is_outermost: line == 0 || line == last,
        }));
        all_lines.push(lines);
    }
    let offsets =
        candidates.iter().flat_map(Candidate::pieces).filter_map(|piece| piece.1).counts();
    let counts_pages = |offset| offsets[&offset] >= least;
    let is_near = |offset: i64| offset.abs() <= FURTHEST_NUMBER;
    let repeats = candidates.iter().counts_by(|candidate| candidate.shape(counts_pages));
    let is_sure = |one: &Candidate| {
        if !one.words.is_empty() {
            return repeats[&one.shape(counts_pages)] >= least;
        }
        let is_number = |offset| is_near(offset) || counts_pages(offset);
        one.is_outermost
            && (one.shape(|_| false).is_empty()
                || one.pieces().any(|piece| piece.1.is_some_and(is_number)))
    };
    // A header that names a short chapter is known by standing where the others do.
    let mut heights = HashMap::new();
    for candidate in &candidates {
        *heights.entry(candidate.height).or_insert(0) += if is_sure(candidate) { 1 } else { -1 };
    }
    let (mut removed, mut said) = (vec![Vec::new(); pages.len()], HashSet::new());
    let is_furniture =
        |one: &&Candidate| is_sure(one) || heights[&one.height] > 0 && !one.words.is_empty();
    for candidate in candidates.iter().filter(is_furniture) {
        all_lines[candidate.page][candidate.line].clear();
        if said.insert(candidate.shape(|offset| is_near(offset) && counts_pages(offset))) {
            removed[candidate.page].push(candidate.text.clone());
        }
    }
    for (page, lines) in pages.iter_mut().zip(all_lines) {
        page.spans.extend(lines.into_iter().flatten());
    }
    removed
}

/// The lines from one edge up to the last wide gap in its margin.
fn in_margin(
    lines: &[Vec<Span>],
    inwards: impl Iterator<Item = usize>,
    is_in_margin: impl Fn(f64) -> bool,
) -> Vec<usize> {
    let mut outer: Vec<_> = inwards.take(MOST_LINES + 1).collect();
    let span = |at: usize| outer.get(at).map(|&line| &lines[line][0]);
    let is_possible =
        |span: &Span| span.kind == Kind::Text && !span.is_entry && is_in_margin(span.baseline);
    let possible = (0..MOST_LINES).take_while(|&at| span(at).is_some_and(is_possible)).count();
    let ends_with_gap = |&count: &usize| {
        span(count - 1).zip(span(count)).is_none_or(|(own, next)| {
            (own.baseline - next.baseline).abs() > 1.7 * own.size.min(next.size)
        })
    };
    let count = (1..=possible).rfind(ends_with_gap).unwrap_or(0);
    outer.truncate(count);
    outer
}

/// Empty for a page number in any of its usual forms.
fn words_of(line: &[Span]) -> String {
    let is_number = |word: &str| {
        word.len() <= 5 && word.chars().all(|c| "ivx".contains(c)) || ["page", "of"].contains(&word)
    };
    let text = line.iter().map(|span| span.text.to_lowercase()).join(" ");
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !is_number(word)).collect()
}

/// Small pictures that stand in the same place on `least` pages or more.
fn remove_logos(pages: &mut [Page], least: usize) {
    let place = |span: &Span| [span.left, span.right, span.baseline].map(|at| at.round() as i64);
    let mut repeats = HashMap::new();
    for page in pages.iter().filter(|page| page.text_bytes() > 0) {
        let is_in_margin = |y: f64| (y / page.height - 0.5).abs() > 0.5 - MARGIN;
        let pictures = page.spans.iter().filter(|span| span.kind == Kind::Picture);
        let places = pictures.filter(|span| is_in_margin(span.baseline)).map(place);
        for place in places.unique() {
            *repeats.entry(place).or_insert(0) += 1;
        }
    }
    for page in pages.iter_mut().filter(|page| page.text_bytes() > 0) {
        let is_logo = |span: &Span| repeats.get(&place(span)).is_some_and(|&count| count >= least);
        page.spans.retain(|span| span.kind != Kind::Picture || !is_logo(span));
    }
}

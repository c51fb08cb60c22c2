//! Grouping lines into headings, paragraphs and items, across columns and pages.

use super::hyphens::Vocabulary;
use super::line::{Line, in_order};
use super::page::{Kind, Page, commonest};
use crate::formats::blocks::{Block, is_caption};

/// A heading's least size, in body sizes, unless it is bold; and its most bytes.
const LARGE: f64 = 1.15;
const LONGEST_HEADING: usize = 140;

struct Typography {
    body_size: f64,
    /// From one baseline of a paragraph to the next, in font sizes.
    leading: f64,
    /// Those of the headings, in half points, largest first.
    heading_sizes: Vec<i64>,
}

pub fn place(page: usize) -> Block {
    Block::Place(format!("page {page}"))
}

pub fn blocks(pages: Vec<Page>, body_size: f64) -> Vec<Block> {
    let lines = in_order(pages);
    let vocabulary = Vocabulary::new(lines.iter().flat_map(|line| line.span.text.lines()));
    let steps =
        lines.windows(2).filter(|pair| pair[0].flow == pair[1].flow && !pair[0].ends_sentence());
    let steps = steps.map(|pair| step(&pair[0], &pair[1])).filter(|step| (0.9..2.6).contains(step));
    let leading = commonest(steps.map(|step| (step, 1))).unwrap_or(1.2);
    let mut typography = Typography { body_size, leading, heading_sizes: Vec::new() };
    let groups = typography.groups(&lines);
    let headings = groups.iter().filter(|group| typography.is_heading(group));
    typography.heading_sizes = headings.map(|group| half_points(&group[0])).collect();
    typography.heading_sizes.sort_by_key(|&size| -size);
    typography.heading_sizes.dedup();

    let (mut blocks, mut page) = (Vec::new(), 0);
    for group in groups {
        // One piece for each page that it is on.
        let mut pieces = group.chunk_by(|a, b| a.page == b.page).peekable();
        let mut gap = None;
        while let Some(piece) = pieces.next() {
            if page < piece[0].page {
                page = piece[0].page;
                blocks.push(place(page));
            }
            let mut text =
                if gap.is_none() { piece[0].as_item() } else { piece[0].span.text.clone() };
            for line in &piece[1..] {
                let gap = vocabulary.mend(&mut text, &line.span.text);
                text.extend([gap, &line.span.text]);
            }
            let next_gap = pieces.peek().map(|next| vocabulary.mend(&mut text, &next[0].span.text));
            match std::mem::replace(&mut gap, next_gap) {
                Some(gap) => blocks.push(Block::Rest(format!("{gap}{text}"))),
                None => typography.add(group, text, &vocabulary, &mut blocks),
            }
        }
    }
    blocks
}

fn step(line: &Line, next: &Line) -> f64 {
    (next.span.baseline - line.span.baseline) / next.span.size.max(line.span.size)
}

fn half_points(line: &Line) -> i64 {
    (line.span.size * 2.0).round() as i64
}

impl Typography {
    fn groups<'a>(&self, lines: &'a [Line]) -> Vec<&'a [Line]> {
        let (mut groups, mut start) = (Vec::new(), 0);
        for end in 1..=lines.len() {
            if lines.get(end).is_none_or(|next| !self.continues(&lines[start..end], next)) {
                groups.push(&lines[start..end]);
                start = end;
            }
        }
        groups
    }

    fn continues(&self, group: &[Line], next: &Line) -> bool {
        let (first, last) = (&group[0], &group[group.len() - 1]);
        let is_text = |line: &Line| {
            line.span.kind == Kind::Text && !line.span.is_entry && line.equation().is_none()
        };
        let is_short = last.is_short_before(next);
        if !is_text(last) || !is_text(next) || (next.span.size / last.span.size - 1.0).abs() > 0.08
        {
            return false;
        }
        let is_small_letter = next.span.text.starts_with(char::is_lowercase);
        let indent = (next.span.left - last.span.left) / next.span.size;
        // "12." can also be the end of a sentence that has wrapped.
        let may_start_item = last.ends_sentence()
            || is_short
            || first.starts_item() && next.span.left <= first.span.left + 2.0;
        if next.starts_with_bullet() || next.starts_item() && may_start_item {
            return false;
        }
        if next.flow != last.flow {
            return !last.ends_sentence()
                && (is_small_letter || !is_short && !self.is_heading(group))
                && (next.ends_sentence() || !next.is_half_empty())
                && next.span.is_monospaced == last.span.is_monospaced
                && !is_caption(&next.span.text);
        }
        if step(last, next) > 1.2 * self.leading {
            return false;
        }
        if last.span.is_bold && next.span.is_bold || last.span.size >= LARGE * self.body_size {
            return !next.span.text.starts_with(|c: char| c.is_ascii_digit());
        }
        let is_hanging = group.len() == 1 && first.starts_item();
        let is_indented = indent > 0.7 && !is_hanging || indent < -0.7 && group.len() > 1;

        let is_code = last.span.is_monospaced && next.span.is_monospaced;
        !(last.ends_sentence() && (is_short || is_indented)
            || is_short
                && (is_code || !is_small_letter && (last.is_half_empty() || last.span.is_bold)))
    }

    fn is_heading(&self, group: &[Line]) -> bool {
        let span = &group[0].span;
        let is_bold = || {
            group.iter().all(|line| line.span.is_bold && !line.span.text.ends_with(['.', ',']))
                && span.size > 0.95 * self.body_size
                && !group[0].starts_with_bullet()
        };
        span.kind == Kind::Text
            && group.len() <= 3
            && group.iter().map(|line| line.span.text.len()).sum::<usize>() <= LONGEST_HEADING
            && span.text.chars().filter(|c| c.is_alphabetic()).count() > 1
            && !is_caption(&span.text)
            && (span.size >= LARGE * self.body_size || is_bold())
    }

    fn add(&self, group: &[Line], text: String, vocabulary: &Vocabulary, blocks: &mut Vec<Block>) {
        let first = &group[0];
        let follows_picture = matches!(blocks.last(), Some(Block::Figure(_)));
        let block = match first.span.kind {
            // One figure is often made of several pictures.
            Kind::Picture if follows_picture => return,
            Kind::Picture => Block::Figure(String::new()),
            Kind::Row => Block::Row(text.split('\t').map(|cell| vocabulary.unwrap(cell)).collect()),
            Kind::Text if self.is_heading(group) => {
                let larger = self.heading_sizes.partition_point(|&size| size > half_points(first));
                Block::Heading(larger + 1, text)
            }
            Kind::Text if first.starts_item() => Block::Item(0, text),
            Kind::Text => {
                // A figure drawn with lines is known only by its caption.
                if !follows_picture && text.starts_with(['F', 'f']) && is_caption(&text) {
                    blocks.push(Block::Figure(String::new()));
                }
                blocks.extend(first.equation().map(Block::Unread));
                Block::Paragraph(text)
            }
        };
        blocks.push(block);
    }
}

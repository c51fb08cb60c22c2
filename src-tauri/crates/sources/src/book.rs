//! The parts of a text: its title, its body, and the furniture that is not worth searching.

use std::collections::HashSet;
use std::ops::Range;

use conclave_text::{markdown, one_line};

use crate::words::words;

/// How far into a text its header or title page can reach, in lines.
const FRONT_LINES: usize = 100;
const LIST_TITLES: &[&str] =
    &["contents", "table of contents", "index", "list of illustrations", "目录", "目錄"];
const CREDITS: &[&str] = &["produced by", "e-text prepared by", "transcribed from"];

/// A Project Gutenberg `Title:` header, or else the first Markdown heading.
pub fn title_of(text: &str) -> Option<String> {
    let mut header = text.lines().take(FRONT_LINES).take_while(|line| !is_marker(line, "START OF"));
    let title = match header.find_map(|line| line.strip_prefix("Title:")) {
        Some(first) => {
            let wrapped =
                header.take_while(|line| line.starts_with(' ') && !line.trim().is_empty());
            wrapped.fold(first.to_owned(), |title, line| title + line)
        }
        None => markdown::outline(text, 1..=6).into_iter().nth(1)?.title,
    };
    Some(one_line(&title)).filter(|title| !title.is_empty())
}

fn is_marker(line: &str, edge: &str) -> bool {
    line.trim_start().strip_prefix("***").is_some_and(|rest| {
        let rest = rest.trim_start().to_ascii_uppercase();
        rest.starts_with(edge) && rest.contains("PROJECT GUTENBERG")
    })
}

fn lines(text: &str, within: Range<usize>) -> impl Iterator<Item = (Range<usize>, &str)> {
    text[within.clone()].split_inclusive('\n').scan(within.start, |at, line| {
        let start = std::mem::replace(at, *at + line.len());
        Some((start..*at, line))
    })
}

/// The text without Project Gutenberg's header and licence.
pub fn body(text: &str) -> Range<usize> {
    let header_end = lines(text, 0..text.len()).find(|(_, line)| is_marker(line, "START OF"));
    let start = header_end.map_or(0, |(at, _)| at.end);
    let is_end = |line: &str| {
        is_marker(line, "END OF")
            || line.starts_with("End of the Project Gutenberg")
            || line.starts_with("End of Project Gutenberg")
    };
    let licence = lines(text, start..text.len()).find(|(_, line)| is_end(line));
    start..licence.map_or(text.len(), |(at, _)| at.start)
}

fn paragraphs(text: &str, within: Range<usize>, headings: &HashSet<usize>) -> Vec<Range<usize>> {
    let mut paragraphs: Vec<Range<usize>> = Vec::new();
    let mut is_open = false;
    for (at, line) in lines(text, within) {
        let (is_blank, is_heading) = (line.trim().is_empty(), headings.contains(&at.start));
        match paragraphs.last_mut() {
            _ if is_blank => {}
            Some(last) if is_open && !is_heading => last.end = at.end,
            _ => paragraphs.push(at),
        }
        is_open = !is_blank && !is_heading;
    }
    paragraphs
}

/// The stretches of the body that are worth searching. No passage crosses from one to the next.
pub fn sections(text: &str, body: Range<usize>) -> Vec<Range<usize>> {
    // Only Project Gutenberg's conventions are known well enough to judge a paragraph by its layout:
    // in the user's own notes, capitals and columns of numbers are content.
    let is_book = body.start > 0;
    let title_page_end =
        lines(text, body.clone()).take(FRONT_LINES).last().map_or(0, |(at, _)| at.end);
    let mut sections: Vec<Range<usize>> = Vec::new();
    let (mut is_open, mut has_prose, mut in_list, mut in_notes) = (false, false, false, false);
    let headings = markdown::outline(text, 1..=6)[1..].iter().map(|part| part.start).collect();
    for at in paragraphs(text, body, &headings) {
        let paragraph = &text[at.clone()];
        let first = paragraph.lines().next().unwrap_or_default();
        let label = first.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
        let is_short = words(paragraph).nth(12).is_none();
        let is_markdown = headings.contains(&at.start);
        let is_capitals = is_short
            && paragraph.contains(char::is_uppercase)
            && !paragraph.contains(char::is_lowercase);
        let is_set_off = paragraph.lines().all(|line| line.starts_with("        "));
        let is_title = is_short && (is_capitals || is_set_off);

        in_list =
            LIST_TITLES.contains(&label.as_str()) || in_list && !is_markdown && is_list(paragraph);
        if is_book && is_title {
            in_notes = label.starts_with("transcriber") || label.ends_with("bibliography");
        }
        let is_credit = CREDITS.iter().any(|credit| label.starts_with(credit));
        let is_furniture = is_capitals
            || in_notes
            || is_table(paragraph)
            || paragraph.trim_start().starts_with("[Illustration")
            || at.start < title_page_end
                && (sections.is_empty() && (is_set_off || is_short) || is_credit);
        if in_list || is_numeral(paragraph) || is_book && is_furniture {
            is_open = false;
            continue;
        }
        let is_heading = is_markdown || is_capitals;
        match sections.last_mut() {
            Some(last) if is_open && !(is_heading && has_prose) => last.end = at.end,
            _ => sections.push(at),
        }
        (is_open, has_prose) = (true, !is_heading);
    }
    sections
}

/// A section's number, alone in its paragraph.
fn is_numeral(paragraph: &str) -> bool {
    let number = paragraph.trim().trim_end_matches('.');
    number.len() < 4 && number.bytes().all(|byte| byte.is_ascii_digit())
        || number.chars().all(|c| "IVXLC".contains(c))
}

/// Short lines, few of which end a sentence.
fn is_list(paragraph: &str) -> bool {
    let lines = paragraph.lines().count();
    let sentences = paragraph.lines().filter(|line| {
        line.trim_end().ends_with(['.', '!', '?', '。'])
            && line.chars().any(|c| c.is_alphabetic() && !c.is_uppercase())
    });
    is_table(paragraph) || words(paragraph).count() <= 9 * lines && sentences.count() * 4 < lines
}

/// Lines that end in a page number or a price, set apart by spaces or dots.
fn is_table(paragraph: &str) -> bool {
    let rows = paragraph.lines().map(str::trim_end).filter(|line| {
        let entry = line.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        line.ends_with(|c: char| c.is_ascii_digit())
            && (entry.ends_with("  ") || line.contains("..."))
    });
    rows.count() * 3 > paragraph.lines().count()
}

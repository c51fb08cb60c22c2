//! The parts that every format is read into, and the text that they make.

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use crate::{Document, FileError};

/// In bytes, for a heading or a caption that names a place or a figure.
const LONGEST_LABEL: usize = 160;
const DEEPEST: usize = 6;

pub enum Block {
    /// Level 1 is the highest.
    Heading(usize, String),
    Paragraph(String),
    /// How many lists it stands inside besides its own, and its text from its bullet or number on.
    Item(usize, String),
    Row(Vec<String>),
    /// Keeps its lines and spaces.
    Code(String),
    /// A picture with its description, if any. A caption beside it names it better.
    Figure(String),
    /// Anything else that the text cannot convey, by name.
    Unread(String),
    /// Starts a page, numbered from 1.
    Page(usize),
    /// What a page break cut off the last paragraph, with its leading space if it needs one.
    Rest(String),
}

pub fn assemble(mut blocks: Vec<Block>) -> Result<Document, FileError> {
    blocks.retain(|block| match block {
        Block::Heading(_, text)
        | Block::Paragraph(text)
        | Block::Item(_, text)
        | Block::Code(text) => !text.trim().is_empty(),
        Block::Row(cells) => cells.iter().any(|cell| !cell.trim().is_empty()),
        _ => true,
    });
    let Document { title, mut text, mut landmarks, mut unread } = Document::default();
    // The page or heading in force. Before the first, paragraphs are counted.
    let mut place = None;
    let (mut has_pages, mut paragraphs) = (false, 0);
    let mut previous: Option<&Block> = None;
    let mut taken_caption = None;
    for (at, block) in blocks.iter().enumerate() {
        let mut note = |name: &str| {
            let place = place.clone().unwrap_or_else(|| match paragraphs {
                0 => "at the start".to_owned(),
                _ => format!("after paragraph {paragraphs}"),
            });
            unread.push(format!("{} ({place})", label(name)));
        };
        let written = match block {
            Block::Page(number) => {
                (place, has_pages) = (Some(format!("page {number}")), true);
                continue;
            }
            Block::Unread(name) => {
                note(name);
                continue;
            }
            Block::Figure(description) => {
                let caption = [at + 1, at.wrapping_sub(1)].into_iter().find_map(|near| {
                    let Block::Paragraph(text) = blocks.get(near)? else { return None };
                    (taken_caption != Some(near) && is_caption(text)).then_some((near, text))
                });
                taken_caption = caption.map(|(near, _)| near);
                note(&caption.map_or_else(|| image(description), |(_, text)| text.clone()));
                continue;
            }
            Block::Heading(level, heading) => {
                if !has_pages {
                    place = Some(format!("under “{}”", label(heading)));
                }
                format!("{} {}", "#".repeat((*level).clamp(1, DEEPEST)), tidy(heading))
            }
            Block::Paragraph(paragraph) | Block::Rest(paragraph) => tidy(paragraph),
            Block::Item(depth, item) => "  ".repeat((*depth).min(DEEPEST)) + &tidy(item),
            Block::Row(cells) => cells.iter().map(|cell| tidy(cell)).join(" | ").trim().to_owned(),
            Block::Code(code) => format!("```\n{}\n```", code.trim_start_matches('\n').trim_end()),
        };
        let gap = match (previous, block) {
            (None, _) => "",
            (_, Block::Rest(rest)) if rest.starts_with(' ') => " ",
            (_, Block::Rest(_)) => "",
            (Some(Block::Item(..)), Block::Item(..)) | (Some(Block::Row(_)), Block::Row(_)) => "\n",
            _ => "\n\n",
        };
        text.push_str(gap);
        paragraphs += 1;
        let here = place.clone().unwrap_or_else(|| format!("paragraph {paragraphs}"));
        if landmarks.last().is_none_or(|(_, last)| *last != here) {
            landmarks.push((text.len(), here));
        }
        text.push_str(&written);
        if !matches!(block, Block::Rest(_)) {
            previous = Some(block);
        }
    }
    if text.trim().is_empty() {
        return Err(FileError::NoText);
    }
    text.push('\n');
    Ok(Document { title, text, landmarks, unread })
}

/// The name of a picture that has no caption.
pub fn image(description: &str) -> String {
    match label(description) {
        description if description.is_empty() => "Image".into(),
        description => format!("Image: {description}"),
    }
}

/// "Figure 2: Tides" or "Table 2-1 Tides", but not "Figure 2 shows".
pub fn is_caption(text: &str) -> bool {
    let mut words = text.split_whitespace();
    let (Some(kind), Some(number)) = (words.next(), words.next()) else { return false };
    ["figure", "fig.", "fig", "table", "diagram", "chart"].contains(&&*kind.to_lowercase())
        && number.contains(|c: char| c.is_ascii_digit())
        && !number.ends_with(',')
        && (number.ends_with([':', '.'])
            || words.next().is_none_or(|word| {
                !word.starts_with(char::is_lowercase) || word.contains(char::is_uppercase)
            }))
}

/// On one line, with single spaces and nothing invisible.
fn tidy(text: &str) -> String {
    let is_visible = |c: &char| !c.is_control() && !matches!(c, '\u{ad}' | '\u{200b}' | '\u{feff}');
    let mut line = String::with_capacity(text.len());
    for word in text.split_whitespace().filter(|word| word.chars().any(|c| is_visible(&c))) {
        line.push_str(if line.is_empty() { "" } else { " " });
        line.extend(word.chars().filter(is_visible).nfc());
    }
    line
}

fn label(text: &str) -> String {
    let mut label = tidy(text);
    if label.len() > LONGEST_LABEL {
        label.truncate(label.floor_char_boundary(LONGEST_LABEL));
        label.push('…');
    }
    label
}

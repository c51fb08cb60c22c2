//! The parts that every format is read into, and the text that they make.

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::look::{RAISE, superscripts};
use super::unread::Unread;
use crate::{Document, FileError, MOST_TEXT_BYTES};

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
    /// Plain text or Markdown, which is kept as it stands.
    Verbatim(String),
    /// A picture with its description, if any. A caption beside it names it better.
    Figure(String),
    /// Anything else that the text cannot convey, by name.
    Unread(String),
    /// Starts what is cited by this name, such as a page or a slide.
    Place(String),
    /// What a page break cut off the last paragraph, with its leading space if it needs one.
    Rest(String),
}

impl Block {
    /// Of those that are one piece of text.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Heading(_, text)
            | Self::Paragraph(text)
            | Self::Item(_, text)
            | Self::Code(text)
            | Self::Verbatim(text) => Some(text),
            _ => None,
        }
    }
}

pub fn assemble(mut blocks: Vec<Block>) -> Result<Document, FileError> {
    blocks.retain(|block| match block {
        Block::Row(cells) => cells.iter().any(|cell| !cell.trim().is_empty()),
        other => other.text().is_none_or(|text| !text.trim().is_empty()),
    });
    let (mut text, mut landmarks, mut unread) = (String::new(), Vec::new(), Unread::default());
    // The place or heading in force. Before the first, paragraphs are counted.
    let mut place = None;
    let (mut has_places, mut paragraphs) = (false, 0_usize);
    let mut previous: Option<&Block> = None;
    let mut taken_caption = None;
    for (at, block) in blocks.iter().enumerate() {
        let mut note = |name: &str| {
            let place = place.clone().unwrap_or_else(|| format!("paragraph {}", paragraphs.max(1)));
            unread.add(label(name), place, matches!(block, Block::Figure(_)));
        };
        let written = match block {
            Block::Place(name) => {
                (place, has_places) = (Some(label(name)), true);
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
                if !has_places {
                    place = Some(format!("under “{}”", label(heading)));
                }
                format!("{} {}", "#".repeat((*level).clamp(1, DEEPEST)), tidy(heading))
            }
            Block::Paragraph(paragraph) | Block::Rest(paragraph) => tidy(paragraph),
            Block::Item(depth, item) => "  ".repeat((*depth).min(DEEPEST)) + &tidy(item),
            Block::Row(cells) => row(cells),
            Block::Verbatim(lines) => {
                conclave_text::plain(lines).trim_start_matches('\n').trim_end().to_owned()
            }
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
        if text.len() as u64 > MOST_TEXT_BYTES {
            return Err(FileError::Expands);
        }
        if !matches!(block, Block::Rest(_)) {
            previous = Some(block);
        }
    }
    if text.trim().is_empty() {
        return Err(FileError::NoText);
    }
    text.push('\n');
    Ok(Document { title: String::new(), text, landmarks, unread: unread.into_list() })
}

/// An empty first cell is a dash, since a bar that opens a line would pass for the table's border.
fn row(cells: &[String]) -> String {
    let line = cells.iter().map(|cell| tidy(cell).replace('|', "¦")).join(" | ");
    format!("{}{}", if line.starts_with(' ') { "—" } else { "" }, line.trim_end())
}

/// What runs above or below the pages, said once. A page's number alone is not worth saying.
pub fn margins(label: &str, texts: Vec<String>) -> Vec<Block> {
    let texts = texts.iter().map(|text| tidy(text)).filter(|text| {
        text.split(|c: char| !c.is_alphabetic())
            .any(|word| !["", "page", "of"].contains(&&*word.to_lowercase()))
    });
    texts.unique().map(|text| Block::Paragraph(format!("[{label}: {text}]"))).collect()
}

pub fn sheet_place(sheet: &str) -> String {
    format!("sheet “{}”", &sheet[..sheet.floor_char_boundary(LONGEST_LABEL / 2)])
}

pub fn row_place(sheet: &str, row: usize) -> String {
    format!("{}, row {row}", sheet_place(sheet))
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
    let spelt = text.contains(RAISE).then(|| superscripts(text));
    let text = spelt.as_deref().unwrap_or(text);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headers_that_differ_in_a_figure_are_both_read() {
        let texts = ["Version 5.1", "Version 0.6", "Version 5.1", "Page 2 of 9"];
        assert_eq!(margins("Header", texts.map(String::from).into()).len(), 2);
    }
}

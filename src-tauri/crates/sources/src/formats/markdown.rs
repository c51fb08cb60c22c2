//! Markdown is read as it stands. Only its images are lost.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::blocks::{Block, image};
use super::html;
use crate::document::line_ends;

/// Each image by its description, or else its address, and its line.
pub fn images(text: &str) -> Vec<String> {
    if !text.contains("![") && !text.contains("<img") {
        return Vec::new();
    }
    let mut found: Vec<(usize, String)> = Vec::new();
    let mut events = Parser::new(text).into_offset_iter();
    while let Some((event, range)) = events.next() {
        match event {
            Event::Start(Tag::Image { dest_url, .. }) => {
                let mut description = String::new();
                for (event, _) in events.by_ref() {
                    match event {
                        Event::Text(words) | Event::Code(words) => description.push_str(&words),
                        Event::SoftBreak => description.push(' '),
                        Event::End(TagEnd::Image) => break,
                        _ => {}
                    }
                }
                found.push((range.start, html::describe(&description, &dest_url)));
            }
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                for block in html::read(&text[range.clone()]) {
                    if let Block::Figure(description) = block {
                        found.push((range.start, description));
                    }
                }
            }
            _ => {}
        }
    }
    let (mut line, mut counted) = (1, 0);
    let named = found.into_iter().map(|(at, description)| {
        line += line_ends(text.get(counted..at).unwrap_or_default());
        counted = counted.max(at);
        format!("{} (line {line})", image(&description))
    });
    named.collect()
}

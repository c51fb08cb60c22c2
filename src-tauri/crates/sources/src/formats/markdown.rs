//! Markdown is read as it stands. Only its images are lost.

use std::sync::LazyLock;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use regex::Regex;

use super::blocks::Block;
use super::html;
use crate::document::line_ends;

/// Without the bytes of the pictures that stand in it.
pub fn without_data(text: &str) -> String {
    static DATA: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(data:image/[a-z+.-]+;base64,)[A-Za-z0-9+/=]{64,}").expect("it is fixed")
    });
    DATA.replace_all(text, "$1…").into_owned()
}

/// Each image by its description, or else its address, and its line.
pub fn images(text: &str) -> Vec<(String, u32)> {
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
                for block in html::read(&text[range.clone()]).unwrap_or_default() {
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
        (description, line)
    });
    named.collect()
}

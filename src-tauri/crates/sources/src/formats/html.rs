//! HTML as a reader sees it. Tokens are read in one pass, so nesting costs nothing.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::blocks::Block;
use super::draft::Draft;

const UNSEEN: &[&str] =
    &["script", "style", "title", "template", "noscript", "nav", "iframe", "select", "button"];
const VOID: &[&str] = &[
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track",
    "wbr",
];
/// Elements whose end tag may be left out, so that there is no telling where a hidden one ends.
const OPEN_ENDED: &[&str] = &["body", "dd", "dt", "html", "li", "p", "td", "th", "tr"];
const PARAGRAPHS: &[&str] = &[
    "address",
    "article",
    "aside",
    "blockquote",
    "caption",
    "dd",
    "details",
    "div",
    "dl",
    "dt",
    "fieldset",
    "figcaption",
    "figure",
    "footer",
    "form",
    "header",
    "hr",
    "main",
    "p",
    "section",
    "summary",
];

#[derive(Default)]
struct Reader {
    draft: Draft,
    /// The element being passed over, and how many of its name are open.
    skipping: Option<(String, usize)>,
    /// For each open list, the next number if it has numbers.
    lists: Vec<Option<usize>>,
    /// The text of an open `pre`.
    code: Option<String>,
    is_in_heading: bool,
}

pub fn read(html: &str) -> Vec<Block> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut reader = Reader::default();
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        match token {
            Token::StartTag(tag) => reader.start(&String::from_utf8_lossy(&tag.name), &tag),
            Token::EndTag(tag) => reader.end(&String::from_utf8_lossy(&tag.name)),
            Token::String(text) if reader.skipping.is_none() => {
                reader.write(&String::from_utf8_lossy(&text));
            }
            _ => {}
        }
    }
    reader.skipping = None;
    reader.end("pre");
    reader.draft.finish()
}

/// An image's own description, or else its file's name.
pub fn describe(description: &str, address: &str) -> String {
    if description.trim().is_empty() && !address.starts_with("data:") {
        address.rsplit('/').next().unwrap_or_default().to_owned()
    } else {
        description.to_owned()
    }
}

impl Reader {
    fn write(&mut self, text: &str) {
        match &mut self.code {
            Some(code) => code.push_str(text),
            // A lone pilcrow is the link that site generators put after a heading.
            None if self.is_in_heading && matches!(text, "¶" | "§" | "#") => {}
            None => self.draft.write(text),
        }
    }

    fn start(&mut self, name: &str, tag: &StartTag<()>) {
        let is_empty = tag.self_closing || VOID.contains(&name);
        if let Some((skipped, open)) = &mut self.skipping {
            *open += usize::from(skipped == name && !is_empty);
            return;
        }
        let attribute = |key: &str| {
            tag.attributes.get(key.as_bytes()).map(|value| String::from_utf8_lossy(value))
        };
        let text_of = |key| attribute(key).unwrap_or_default();
        let is_hidden = attribute("hidden").is_some()
            || text_of("aria-hidden") == "true"
            || text_of("style").replace(' ', "").contains("display:none");
        let mut is_skipped = true;
        match name {
            _ if UNSEEN.contains(&name) || is_hidden && !OPEN_ENDED.contains(&name) => {}
            "img" => self.draft.attach(Block::Figure(describe(&text_of("alt"), &text_of("src")))),
            "svg" | "canvas" => self.draft.attach(Block::Figure(text_of("aria-label").into())),
            "math" => match attribute("alttext") {
                Some(source) => self.write(&format!("${source}$")),
                None => {
                    self.write("[equation]");
                    self.draft.attach(Block::Unread("Equation".into()));
                }
            },
            _ => {
                is_skipped = false;
                self.open(name, text_of("start").parse().unwrap_or(1));
            }
        }
        if is_skipped && !is_empty {
            self.skipping = Some((name.to_owned(), 1));
        }
    }

    fn open(&mut self, name: &str, first_number: usize) {
        match name {
            "br" => self.write("\n"),
            _ if self.code.is_some() => {}
            "pre" => self.code = Some(String::new()),
            "sup" => self.write("^"),
            "ul" | "ol" => self.lists.push((name == "ol").then_some(first_number)),
            "li" => {
                let marker = match self.lists.last_mut() {
                    Some(Some(next)) => {
                        format!("{}.", std::mem::replace(next, next.saturating_add(1)))
                    }
                    _ => "-".into(),
                };
                self.draft.start_item(self.lists.len().saturating_sub(1), marker);
            }
            "table" => self.draft.start_table(),
            "tr" => self.draft.end_row(),
            "td" | "th" => self.draft.start_cell(),
            _ => match heading_level(name) {
                Some(level) => {
                    self.draft.start_heading(level);
                    self.is_in_heading = true;
                }
                None => self.part(name),
            },
        }
    }

    fn end(&mut self, name: &str) {
        if let Some((skipped, open)) = &mut self.skipping {
            *open -= usize::from(skipped == name);
            self.skipping.take_if(|(_, open)| *open == 0);
            return;
        }
        match name {
            "pre" => self.draft.code(&self.code.take().unwrap_or_default()),
            _ if self.code.is_some() => {}
            "ul" | "ol" => {
                self.lists.pop();
                self.draft.end_item();
            }
            "li" => self.draft.end_item(),
            "tr" => self.draft.end_row(),
            "table" => self.draft.end_table(),
            _ if heading_level(name).is_some() => {
                self.draft.end_paragraph();
                self.is_in_heading = false;
            }
            _ => self.part(name),
        }
    }

    fn part(&mut self, name: &str) {
        // Only a `p` ends a heading that was left open: a `div` often stands inside one.
        self.is_in_heading &= name != "p";
        if PARAGRAPHS.contains(&name) && !self.is_in_heading {
            self.draft.end_paragraph();
        }
    }
}

fn heading_level(name: &str) -> Option<usize> {
    name.strip_prefix('h')?.parse().ok()
}

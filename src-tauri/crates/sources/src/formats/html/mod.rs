//! HTML as a reader sees it. No tree is built, so nesting costs nothing.

mod open;
mod styles;

use std::collections::HashMap;

use html5gum::{DefaultEmitter, Token, Tokenizer};

use open::{Open, Stack};
use styles::Styles;

use super::blocks::Block;
use super::draft::Draft;
use super::look::Look;
use super::numbering::{format_of, spell};
use super::symbols::tick_box;
use crate::FileError;

const PARAGRAPHS: &[&str] = &[
    "address",
    "article",
    "aside",
    "blockquote",
    "caption",
    "center",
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
    "legend",
    "main",
    "p",
    "section",
    "summary",
];

struct Reader<'a> {
    draft: &'a mut Draft,
    /// For each open list, the next number and its format if it has numbers.
    lists: Vec<Option<(u32, &'static str)>>,
    /// The text of an open `pre`.
    code: Option<String>,
    is_in_heading: bool,
}

pub fn read(html: &str) -> Result<Vec<Block>, FileError> {
    let mut draft = Draft::default();
    add(&mut draft, html, "", &HashMap::new());
    draft.finish()
}

/// `linked` is the CSS of other files. `places` says which ids start a place, and its name.
pub fn add(draft: &mut Draft, html: &str, linked: &str, places: &HashMap<String, String>) {
    let css = (linked.to_owned() + &own_css(html)).replace("\\:", "_");
    let (styles, mut stack) = (Styles::new(&css), Stack::default());
    let mut reader = Reader { draft, lists: Vec::new(), code: None, is_in_heading: false };
    for token in tokens(html) {
        match token {
            Token::StartTag(tag) => {
                let element = stack.start(&tag, &styles);
                if let Some(place) = element.find("id").and_then(|id| places.get(id)) {
                    reader.draft.start_place(place.clone());
                }
                if element.is_shown() {
                    reader.start(element);
                    reader.keep_apart(element.is_apart);
                }
            }
            Token::EndTag(tag) => {
                let name = String::from_utf8_lossy(&tag.name);
                if let (true, is_apart) = stack.end(&name) {
                    reader.keep_apart(is_apart);
                    reader.end(&name);
                }
            }
            Token::String(text) => match stack.innermost() {
                Some(element) if element.is_opaque => {}
                element => {
                    let look = element.map(|element| element.look).unwrap_or_default();
                    reader.write(&String::from_utf8_lossy(&text), look);
                }
            },
            _ => {}
        }
    }
    reader.end("pre");
    reader.draft.end_all();
}

fn tokens(html: &str) -> impl Iterator<Item = Token> {
    let mut emitter = DefaultEmitter::default();
    // XHTML writes an empty element as `<title/>`, after which HTML would take all the rest for a title.
    let is_xhtml = ["<title/>", "<title />"].iter().any(|empty| html.contains(empty))
        || html.starts_with("<?xml");
    emitter.naively_switch_states(!is_xhtml);
    Tokenizer::new_with_emitter(html, emitter).flatten()
}

fn own_css(html: &str) -> String {
    let (mut css, mut is_in_style) = (String::new(), false);
    for token in tokens(html) {
        match token {
            Token::String(text) if is_in_style => css += &String::from_utf8_lossy(&text),
            Token::StartTag(tag) if **tag.name == *b"style" => {
                is_in_style =
                    tag.attributes.get(&b"media"[..]).is_none_or(|media| ***media != *b"print");
            }
            Token::StartTag(_) | Token::EndTag(_) => is_in_style = false,
            _ => {}
        }
    }
    css.replace("<!--", "")
}

/// An image's own description, or else its file's name.
pub fn describe(description: &str, address: &str) -> String {
    if description.trim().is_empty() && !address.starts_with("data:") {
        address.rsplit('/').next().unwrap_or_default().to_owned()
    } else {
        description.to_owned()
    }
}

impl Reader<'_> {
    fn write(&mut self, text: &str, look: Look) {
        // A lone pilcrow is the link that site generators put after a heading.
        if self.is_in_heading && matches!(text, "¶" | "§" | "#") {
            return;
        }
        match &mut self.code {
            Some(code) => *code += &self.draft.shown(text, Look { level: None, ..look }),
            None => self.draft.write_as(text, look),
        }
    }

    fn keep_apart(&mut self, is_apart: bool) {
        if is_apart && self.code.is_none() {
            self.draft.write(" ");
        }
    }

    fn start(&mut self, element: &Open) {
        let look = Look { font: None, ..element.look };
        let count = |name| element.get(name).trim().parse().unwrap_or(1);
        match &*element.name {
            "img" => {
                self.draft.attach(Block::Figure(describe(element.get("alt"), element.get("src"))))
            }
            "svg" | "canvas" => self.draft.attach(Block::Figure(element.get("aria-label").into())),
            "iframe" | "object" | "embed" => self.draft.name("Embedded document"),
            "video" | "audio" => self.draft.name("Recording"),
            "math" => match element.find("alttext") {
                Some(source) => self.write(&format!("${source}$"), look),
                None => {
                    self.write("[equation]", look);
                    self.draft.name("Equation");
                }
            },
            "input" => match &*element.get("type").to_lowercase() {
                "checkbox" | "radio" => {
                    self.write(tick_box(element.find("checked").is_some()), look)
                }
                "hidden" | "password" | "submit" | "button" | "reset" | "image" | "search" => {}
                _ => self.write(&format!(" {} ", element.get("value")), look),
            },
            "br" => self.write("\n", look),
            _ if self.code.is_some() => {}
            "pre" => self.code = Some(String::new()),
            "ul" => self.lists.push(None),
            // Where a list's own numbers are off or count down, ours would not be those that are seen.
            "ol" => {
                let format = element.style.numbers.unwrap_or(format_of(element.get("type")));
                let is_counted = format != "bullet" && element.find("reversed").is_none();
                self.lists.push(is_counted.then_some((count("start"), format)));
            }
            "blockquote" => {
                self.part("blockquote");
                self.draft.quotations += 1;
            }
            "li" => {
                let marker = match self.lists.last_mut() {
                    Some(Some((next, format))) => {
                        let number = element.get("value").parse().unwrap_or(*next);
                        *next = number.saturating_add(1);
                        format!("{}.", spell(number, format))
                    }
                    _ => "-".into(),
                };
                self.draft.start_item(self.lists.len().saturating_sub(1), marker);
            }
            "table" => self.draft.start_table(),
            "tr" => self.draft.end_row(),
            "td" | "th" => {
                self.draft.start_cell(count("colspan") as usize, count("rowspan") as usize)
            }
            name => match heading_level(name) {
                Some(level) => {
                    self.draft.start_heading(level);
                    self.is_in_heading = true;
                }
                None => self.part(name),
            },
        }
    }

    fn end(&mut self, name: &str) {
        match name {
            "pre" => self.draft.code(&self.code.take().unwrap_or_default()),
            _ if self.code.is_some() => {}
            "ul" | "ol" => {
                self.lists.pop();
                self.draft.end_item();
            }
            "li" => self.draft.end_item(),
            "blockquote" => {
                self.part(name);
                self.draft.quotations = self.draft.quotations.saturating_sub(1);
            }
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

/// Or a heading: what ends a paragraph that was left open.
fn is_paragraph(name: &str) -> bool {
    PARAGRAPHS.contains(&name) || heading_level(name).is_some()
}

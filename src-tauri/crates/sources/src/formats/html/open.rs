//! The elements that are open at a place in a page, which decide how its text looks.

use html5gum::StartTag;

use super::styles::{Styles, declared};
use crate::formats::look::Look;
use crate::formats::symbols::Font;

/// Deeper elements look like the one that they stand in.
const DEEPEST: usize = 256;
/// A page's own machinery, and the pronunciations over East Asian text.
const UNSEEN: &[&str] =
    &["script", "style", "title", "template", "noscript", "nav", "button", "datalist", "rt", "rp"];
/// Elements that are named as a whole, and not read.
const OPAQUE: &[&str] = &["svg", "canvas", "math", "iframe", "object", "video", "audio"];
const VOID: &[&str] = &[
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track",
    "wbr",
];

pub struct Open {
    pub name: String,
    attributes: Vec<(String, String)>,
    pub look: Look,
    /// Whether it is no part of the page's text at all, and whether what it holds is none.
    pub is_unseen: bool,
    pub is_opaque: bool,
}

impl Open {
    pub fn find(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| &**value)
    }

    /// Empty if there is none.
    pub fn get(&self, name: &str) -> &str {
        self.find(name).unwrap_or_default()
    }

    pub fn is_shown(&self) -> bool {
        !self.is_unseen && self.look.is_hidden != Some(true)
    }

    /// What its name and its attributes say, before any CSS.
    fn own_look(&self) -> Look {
        let is_hidden = self.find("hidden").is_some() || self.get("aria-hidden") == "true";
        Look {
            is_hidden: Some(is_hidden),
            is_struck: Some(matches!(&*self.name, "del" | "s" | "strike")),
            is_raised: (self.name == "sup").then_some(true),
            font: self.find("face").map(Font::named),
        }
    }
}

#[derive(Default)]
pub struct Stack {
    open: Vec<Open>,
    /// The last one has nothing inside it, and goes at the next token.
    is_last_empty: bool,
}

impl Stack {
    pub fn innermost(&mut self) -> Option<&Open> {
        if std::mem::take(&mut self.is_last_empty) {
            self.open.pop();
        }
        self.open.last()
    }

    pub fn start(&mut self, tag: &StartTag<()>, styles: &Styles) -> &Open {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let name = text(&tag.name);
        self.end_implied(&name);
        let (outer, is_outer_opaque) =
            self.open.last().map(|outer| (outer.look, outer.is_opaque)).unwrap_or_default();
        self.is_last_empty =
            tag.self_closing || VOID.contains(&&*name) || self.open.len() == DEEPEST;
        let attributes =
            tag.attributes.iter().map(|(key, value)| (text(key), text(value))).collect();
        let mut new = Open { name, attributes, look: outer, is_unseen: false, is_opaque: false };
        new.is_unseen = is_outer_opaque
            || UNSEEN.contains(&&*new.name)
            || new.name == "option" && new.find("selected").is_none();
        new.is_opaque = new.is_unseen || OPAQUE.contains(&&*new.name);
        // A script shows a page that starts hidden.
        let is_page = matches!(&*new.name, "html" | "body");
        let (inline, own) = (declared(new.get("style")), new.own_look());
        self.open.push(new);
        let look = inline.over(styles.look(&self.open)).over(own);
        let new = self.open.last_mut().expect("it was just pushed");
        new.look = Look {
            is_hidden: look.is_hidden.filter(|_| !is_page).max(outer.is_hidden),
            is_struck: look.is_struck.max(outer.is_struck),
            ..look.over(outer)
        };
        new
    }

    /// Says whether the element that ends was shown.
    pub fn end(&mut self, name: &str) -> bool {
        self.innermost();
        let at = self.open.iter().rposition(|open| open.name == name);
        let ended = at.and_then(|at| self.open.drain(at..).next());
        ended.as_ref().or(self.open.last()).is_none_or(Open::is_shown)
    }

    /// HTML lets the end tags of these be left out.
    fn end_implied(&mut self, starting: &str) {
        self.innermost();
        let (ended, within): (&[&str], &[&str]) = match starting {
            "li" => (&["li"], &["ul", "ol", "menu"]),
            "dd" | "dt" => (&["dd", "dt"], &["dl"]),
            "td" | "th" => (&["td", "th"], &["table"]),
            "tr" => (&["tr"], &["table"]),
            "tbody" | "tfoot" => (&["thead", "tbody"], &["table"]),
            "option" => (&["option"], &["select", "datalist"]),
            "rt" | "rp" => (&["rt", "rp"], &["ruby"]),
            "ul" | "ol" | "pre" | "table" => (&["p"], &["table", "button"]),
            _ if super::is_paragraph(starting) => (&["p"], &["table", "button"]),
            _ => return,
        };
        let is_any = |open: &Open, names: &[&str]| names.contains(&&*open.name);
        let at = self.open.iter().rposition(|open| is_any(open, ended) || is_any(open, within));
        if let Some(at) = at.filter(|&at| is_any(&self.open[at], ended)) {
            self.open.truncate(at);
        }
    }
}

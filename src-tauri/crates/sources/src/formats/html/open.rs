//! The elements that are open at a place in a page, which decide how its text looks.

use html5gum::StartTag;

use super::styles::{Display, Style, Styles};
use crate::formats::look::{Level, Look};
use crate::formats::symbols::Font;

/// Deeper elements look like the one that they stand in.
const DEEPEST: usize = 256;
/// A page's own machinery, and the pronunciations over East Asian text.
const UNSEEN: &[&str] =
    &["script", "style", "title", "template", "noscript", "nav", "datalist", "rt", "rp"];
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
    /// Its own, which it does not pass on.
    pub style: Style,
    /// Whether CSS sets it apart from the text around it.
    pub is_apart: bool,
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
        // On these it marks an icon or a formula's second copy. On others it marks the page behind a dialog.
        let is_ornament =
            matches!(&*self.name, "span" | "i" | "svg") && self.get("aria-hidden") == "true";
        let is_hidden = self.find("hidden").is_some() || is_ornament;
        Look {
            is_hidden: Some(is_hidden),
            is_struck: Some(matches!(&*self.name, "del" | "s" | "strike")),
            level: matches!(&*self.name, "sup" | "sub").then(|| Level::named(&self.name)),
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
        let attributes = tag
            .attributes
            .iter()
            .map(|(key, value)| match text(key) {
                // As in the CSS, where the library cannot read such a name.
                key if key == "class" => (key, text(value).replace(':', "_")),
                key => (key, text(value)),
            })
            .collect();
        let mut new = Open {
            name,
            attributes,
            look: outer,
            style: Style::default(),
            is_apart: false,
            is_unseen: false,
            is_opaque: false,
        };
        new.is_unseen = is_outer_opaque
            || UNSEEN.contains(&&*new.name)
            || new.name == "option" && new.find("selected").is_none();
        new.is_opaque = new.is_unseen || OPAQUE.contains(&&*new.name);
        // A script shows a page that starts hidden.
        let is_page = matches!(&*new.name, "html" | "body");
        let (inline, own) = (Style::new(new.get("style")), new.own_look());
        let is_boxed =
            self.open.last().is_some_and(|outer| outer.style.display == Some(Display::Boxes));
        self.open.push(new);
        let style = inline.over(styles.of(&self.open));
        let look = style.look.over(own);
        let new = self.open.last_mut().expect("it was just pushed");
        new.style = style;
        new.is_apart = is_boxed || style.display.is_some_and(|display| display != Display::Inline);
        new.look = Look {
            is_hidden: look.is_hidden.filter(|_| !is_page).max(outer.is_hidden),
            is_struck: look.is_struck.max(outer.is_struck),
            ..look.over(outer)
        };
        new
    }

    /// Says whether the element that ends was shown, and whether it stood apart.
    pub fn end(&mut self, name: &str) -> (bool, bool) {
        self.innermost();
        let at = self.open.iter().rposition(|open| open.name == name);
        let ended = at.and_then(|at| self.open.drain(at..).next());
        let is_shown = ended.as_ref().or(self.open.last()).is_none_or(Open::is_shown);
        (is_shown, ended.is_some_and(|ended| ended.is_apart))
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

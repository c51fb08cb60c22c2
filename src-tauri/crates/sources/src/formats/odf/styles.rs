//! The styles of an OpenDocument file that change what text means, and how its lists count.

use std::collections::HashMap;

use crate::formats::look::{Level, Look};
use crate::formats::numbering::{Counter, LEVELS, LONGEST_PATTERN, MOST_LISTS, format_of};
use crate::formats::package::Attributes;
use crate::formats::symbols::Font;

/// How far a chain of styles is followed, since it may be a circle.
const LONGEST_CHAIN: usize = 16;
/// Stands for the list that numbers headings. No style can have this name.
pub const OUTLINE: &str = " outline";

#[derive(Default)]
struct Style {
    parent: String,
    look: Look,
    list: Option<String>,
}

#[derive(Default)]
pub struct Styles {
    fonts: HashMap<String, Font>,
    styles: HashMap<String, Style>,
    pub lists: HashMap<String, Counter>,
    /// The name of the style or list that is being defined.
    open: String,
}

impl Styles {
    pub fn read(&mut self, tag: &str, about: &Attributes) {
        match tag {
            "font-face" => {
                _ = self.fonts.insert(about.get("name"), Font::named(&about.get("font-family")))
            }
            "style" => {
                self.open = about.get("name");
                let (parent, list) =
                    (about.get("parent-style-name"), about.find("list-style-name"));
                self.styles.insert(self.open.clone(), Style { parent, list, ..Style::default() });
            }
            "list-style" => self.open = about.get("name"),
            "outline-style" => self.open = OUTLINE.into(),
            "list-level-style-number" | "outline-level-style" => self.read_level(about),
            _ if tag.ends_with("-properties") => {
                let Some(style) = self.styles.get_mut(&self.open) else { return };
                let hiding = about.find("display").or(about.find("visibility"));
                let rise = about.find("text-position");
                let own = Look {
                    is_struck: about
                        .find("text-line-through-style")
                        .or(about.find("text-line-through-type"))
                        .map(|line| line != "none"),
                    is_hidden: hiding.map(|how| matches!(&*how, "none" | "false" | "hidden")),
                    level: rise.map(|rise| Level::named(&rise)),
                    font: about.find("font-name").and_then(|name| self.fonts.get(&name).copied()),
                };
                style.look = own.over(style.look);
            }
            _ => {}
        }
    }

    /// What follows is no part of the style that was open.
    pub fn close(&mut self) {
        self.open.clear();
    }

    fn read_level(&mut self, about: &Attributes) {
        let (number, format) = (about.count("level").min(LEVELS), about.get("num-format"));
        let first = number.saturating_sub(about.count("display-levels")) + 1;
        let numbers: Vec<_> = (first..=number).map(|level| format!("%{level}")).collect();
        let pattern =
            [about.get("num-prefix"), numbers.join("."), about.get("num-suffix")].concat();
        if !format.is_empty() && pattern.len() <= LONGEST_PATTERN && self.lists.len() < MOST_LISTS {
            let level = &mut self.lists.entry(self.open.clone()).or_default().0[number - 1];
            level.start = about.count("start-value") as u32;
            (level.pattern, level.format) = (pattern, format_of(&format).into());
        }
    }

    fn chain(&self, name: &str) -> impl Iterator<Item = &Style> {
        std::iter::successors(self.styles.get(name), |style| self.styles.get(&style.parent))
            .take(LONGEST_CHAIN)
    }

    pub fn look(&self, name: &str) -> Look {
        self.chain(name).fold(Look::default(), |look, style| look.over(style.look))
    }

    /// The list that a paragraph's style puts it in. It is empty where the style turns numbers off.
    pub fn list(&self, name: &str) -> Option<String> {
        self.chain(name).find_map(|style| style.list.clone())
    }
}

//! What makes a paragraph a heading or an item, and how its text looks.

use std::collections::HashMap;

use crate::FileError;
use crate::formats::look::{Level, Look};
use crate::formats::package::{Attributes, Node, Package};
use crate::formats::symbols::Font;

/// How far a chain of styles is followed, since it may be a circle.
const LONGEST_CHAIN: usize = 16;

/// A paragraph's or a run's own properties, or a style's.
#[derive(Default, Clone)]
pub struct Style {
    based_on: String,
    /// From 0. Word gives body text 9.
    outline: Option<usize>,
    pub list: Option<String>,
    pub list_level: Option<usize>,
    /// An entry in a table of contents, which repeats a heading.
    pub is_contents: bool,
    pub is_bold: Option<bool>,
    pub look: Look,
    /// Whether the end of the paragraph is a tracked deletion.
    pub is_deleted: bool,
}

impl Style {
    pub fn read_run(&mut self, tag: &str, attributes: &Attributes) {
        let look = &mut self.look;
        match tag {
            "rStyle" => self.based_on = attributes.value(),
            "b" => self.is_bold = Some(attributes.is_on()),
            "vanish" => look.is_hidden = Some(attributes.is_on()),
            "strike" | "dstrike" => look.is_struck = look.is_struck.max(Some(attributes.is_on())),
            "vertAlign" => look.level = Some(Level::named(&attributes.value())),
            // In half points. Less only evens out two fonts.
            "position" if attributes.value().parse().is_ok_and(|rise: i32| rise >= 6) => {
                look.level = Some(Level::Raised);
            }
            "rFonts" => look.font = attributes.find("ascii").map(|name| Font::named(&name)),
            _ => {}
        }
    }

    pub fn read_paragraph(&mut self, tag: &str, attributes: &Attributes) {
        match tag {
            "pStyle" | "basedOn" => self.based_on = attributes.value(),
            "outlineLvl" => self.outline = attributes.value().parse().ok(),
            "numId" => self.list = Some(attributes.value()),
            "ilvl" => self.list_level = attributes.value().parse().ok(),
            _ => {}
        }
    }

    pub fn heading_level(&self) -> Option<usize> {
        self.outline.filter(|&level| level < 9).map(|level| level + 1)
    }

    fn named(name: &str) -> Self {
        let name = name.to_lowercase();
        let number = |prefix| name.strip_prefix(prefix)?.trim().parse::<usize>().ok();
        let outline = number("heading").or((name == "title").then_some(1));
        Self {
            outline: outline.map(|level| level.saturating_sub(1)),
            is_contents: number("toc").is_some(),
            ..Self::default()
        }
    }
}

#[derive(Default)]
pub struct Styles(HashMap<String, Style>);

impl Styles {
    pub fn read(package: &mut Package) -> Result<Self, FileError> {
        let (mut styles, mut id) = (HashMap::<_, Style>::new(), String::new());
        package.visit("word/styles.xml", |node| {
            match node {
                Node::Open("style", attributes) => id = attributes.get("styleId"),
                Node::Open("name", name) => {
                    _ = styles.insert(id.clone(), Style::named(&name.value()))
                }
                Node::Open(tag, attributes) => {
                    let style = styles.entry(id.clone()).or_default();
                    style.read_paragraph(tag, &attributes);
                    style.read_run(tag, &attributes);
                }
                _ => {}
            }
            true
        })?;
        Ok(Self(styles))
    }

    /// With all that it inherits.
    pub fn resolve(&self, mut style: Style) -> Style {
        for _ in 0..LONGEST_CHAIN {
            if style.based_on.is_empty() {
                break;
            }
            // Some programs use Word's own styles without defining them.
            let defined = self.0.get(&style.based_on).cloned();
            let base = defined.unwrap_or_else(|| Style::named(&style.based_on));
            style = Style {
                based_on: base.based_on,
                outline: style.outline.or(base.outline),
                list: style.list.or(base.list),
                list_level: style.list_level.or(base.list_level),
                is_bold: style.is_bold.or(base.is_bold),
                look: style.look.over(base.look),
                is_deleted: style.is_deleted,
                is_contents: style.is_contents || base.is_contents,
            };
        }
        style
    }
}

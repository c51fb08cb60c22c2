//! The numbers of headings and items, which Word works out instead of storing.

use std::collections::HashMap;

use super::package::{Node, Package};
use crate::FileError;

const LEVELS: usize = 9;
/// In bytes, since it is written out for every item.
const LONGEST_PATTERN: usize = 64;

#[derive(Default)]
struct Level {
    start: u32,
    format: String,
    /// Such as "%1.%2".
    pattern: String,
    /// The last number given since a higher level moved on.
    last: Option<u32>,
}

#[derive(Default)]
pub struct Numbering {
    definitions: HashMap<String, [Level; LEVELS]>,
    /// Each list's definition. Lists that share one go on counting from each other.
    lists: HashMap<String, String>,
    /// The lists and levels that start again instead, and from what.
    restarts: HashMap<(String, usize), u32>,
}

impl Numbering {
    pub fn read(package: &mut Package) -> Result<Self, FileError> {
        let (mut all, mut id, mut level) = (Self::default(), String::new(), 0);
        package.visit("word/numbering.xml", |node| {
            let Node::Open(tag, attributes) = node else { return true };
            let value = attributes.value();
            match tag {
                "abstractNum" => id = attributes.get("abstractNumId"),
                "num" => id = attributes.get("numId"),
                "abstractNumId" => _ = all.lists.insert(id.clone(), value),
                "lvl" | "lvlOverride" => {
                    level = attributes.get("ilvl").parse().unwrap_or(0).min(LEVELS - 1);
                    // A list's own look for a level is passed over.
                    return tag == "lvlOverride" || all.lists.is_empty();
                }
                "startOverride" => {
                    all.restarts.insert((id.clone(), level), value.parse().unwrap_or(1));
                }
                "start" | "numFmt" | "lvlText" if value.len() <= LONGEST_PATTERN => {
                    let level = &mut all.definitions.entry(id.clone()).or_default()[level];
                    match tag {
                        "start" => level.start = value.parse().unwrap_or(1),
                        "numFmt" => level.format = value,
                        _ => level.pattern = value,
                    }
                }
                _ => {}
            }
            true
        })?;
        Ok(all)
    }

    /// The next paragraph's number, or `None` for a bullet.
    pub fn next(&mut self, list: &str, level: usize) -> Option<String> {
        let levels = self.definitions.get_mut(self.lists.get(list)?)?;
        let own = levels.get_mut(level)?;
        let following = own.last.map_or(own.start, |last| last.saturating_add(1));
        own.last = Some(self.restarts.remove(&(list.to_owned(), level)).unwrap_or(following));
        let mut number = Some(own.pattern.clone()).filter(|_| own.format != "bullet")?;
        for (at, other) in levels.iter_mut().enumerate() {
            if at > level {
                other.last = None;
            }
            let count = other.last.unwrap_or(other.start);
            number = number.replace(&format!("%{}", at + 1), &spell(count, &other.format));
        }
        Some(number)
    }
}

fn spell(count: u32, format: &str) -> String {
    const UNITS: [&str; 10] = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
    let small = match (format, count) {
        ("lowerLetter" | "upperLetter", 1..=26) => char::from(b'a' + count as u8 - 1).to_string(),
        ("lowerRoman" | "upperRoman", 1..40) => {
            "x".repeat(count as usize / 10) + UNITS[count as usize % 10]
        }
        ("decimalZero", _) => format!("{count:02}"),
        _ => count.to_string(),
    };
    if format.starts_with("upper") { small.to_uppercase() } else { small }
}

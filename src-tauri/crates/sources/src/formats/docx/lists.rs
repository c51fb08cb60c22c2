//! How each list of a Word document counts.

use std::collections::HashMap;
use std::mem::replace;

use crate::FileError;
use crate::formats::numbering::{Counter, LEVELS, LONGEST_PATTERN, MOST_LISTS};
use crate::formats::package::{Node, Package};

#[derive(Default)]
pub struct Lists {
    definitions: HashMap<String, Counter>,
    /// Each list's definition. Lists that share one go on counting from each other.
    lists: HashMap<String, String>,
    /// The lists and levels that start again instead, and from what.
    restarts: HashMap<(String, usize), u32>,
}

impl Lists {
    pub fn read(package: &mut Package) -> Result<Self, FileError> {
        let (mut all, mut id, mut level) = (Self::default(), String::new(), 0);
        package.visit("word/numbering.xml", |node| {
            let Node::Open(tag, attributes) = node else { return true };
            let value = attributes.value();
            let has_room = value.len() <= LONGEST_PATTERN && all.definitions.len() < MOST_LISTS;
            match tag {
                "abstractNum" => id = attributes.get("abstractNumId"),
                "num" => id = format!("list {}", attributes.get("numId")),
                "abstractNumId" => _ = all.lists.insert(id.clone(), value),
                "lvl" | "lvlOverride" => {
                    level = attributes.get("ilvl").parse().unwrap_or(0).min(LEVELS - 1);
                    // A list with a look of its own for a level takes a copy of its definition.
                    if let Some(shared) =
                        all.lists.get_mut(&id).filter(|_| tag == "lvl" && has_room)
                    {
                        let copy = all.definitions.get(&replace(shared, id.clone())).cloned();
                        all.definitions.insert(id.clone(), copy.unwrap_or_default());
                    }
                }
                "startOverride" => {
                    all.restarts.insert((id.clone(), level), value.parse().unwrap_or(1));
                }
                "start" | "numFmt" | "lvlText" | "isLgl" if has_room => {
                    let level = &mut all.definitions.entry(id.clone()).or_default().0[level];
                    match tag {
                        "start" => level.start = value.parse().unwrap_or(1),
                        "numFmt" => level.format = value,
                        "isLgl" => level.is_legal = attributes.is_on(),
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
        let list = format!("list {list}");
        let counter = self.definitions.get_mut(self.lists.get(&list)?)?;
        counter.next(level, self.restarts.remove(&(list, level)))
    }
}

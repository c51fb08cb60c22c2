//! A card's lorebook.

use conclave_text::{one_line, replace_name};

use super::ImportError;
use super::field::Field;

/// A lorebook can be far larger than a persona file, and should not keep its character out.
const MOST_LORE_BYTES: usize = 60_000;

#[derive(Default)]
pub struct Lore {
    /// Every entry, in Markdown.
    pub list: String,
    /// The entries about the character: those with its name for a key, and constant ones that name it.
    pub own: String,
    /// The other entries that hold whatever is being talked about.
    pub constant: String,
}

impl Lore {
    pub fn read(book: &Field, called: &str, names: &[&str]) -> Result<Self, ImportError> {
        let (mut lore, mut left_out) = (Self::default(), 0);
        let entries = book.get(&["entries"]).items();
        for entry in entries.iter().filter(|entry| *entry.get(&["enabled"]).value != false) {
            let content = entry.get(&["content"]);
            if lore.list.len() + content.value.as_str().map_or(0, str::len) > MOST_LORE_BYTES {
                left_out += 1;
                continue;
            }
            let content = content.expanded(called)?;
            // V3's decorators tell a chat program when and where to use the entry.
            let (decorators, lines): (Vec<_>, Vec<_>) =
                content.lines().partition(|line| line.starts_with("@@"));
            let has = |decorator| decorators.iter().any(|line| line.trim_end() == decorator);
            let content = lines.join("\n");
            if content.trim().is_empty() || has("@@dont_activate") && !has("@@activate") {
                continue;
            }
            let keys = entry.get(&["keys"]).expanded(called)?;
            let keys: Vec<_> = keys.lines().map(one_line).filter(|key| !key.is_empty()).collect();
            lore.list += &match keys.join(", ") {
                keys if keys.is_empty() => format!("- {}\n", one_line(&content)),
                keys => format!("- **{keys}**: {}\n", one_line(&content)),
            };
            let is_constant = *entry.get(&["constant"]).value == true || has("@@activate");
            let is_own = |name: &&str| {
                keys.iter().any(|key| key.eq_ignore_ascii_case(name))
                    || is_constant && replace_name(&content, name, "") != content
            };
            if names.iter().any(is_own) {
                lore.own.extend([&content, "\n\n"]);
            } else if is_constant {
                lore.constant.extend([&content, "\n\n"]);
            }
        }
        if left_out > 0 {
            lore.list += &format!("\nEntries left out for length: {left_out}.");
        }
        Ok(lore)
    }
}

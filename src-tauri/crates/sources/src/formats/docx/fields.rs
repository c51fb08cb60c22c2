//! The boxes and lists of Word's older forms, whose values stand in no text.

use crate::formats::package::Attributes;
use crate::formats::symbols::tick_box;

#[derive(Default)]
pub struct Field {
    is_box: bool,
    is_ticked: bool,
    entries: Vec<String>,
    chosen: usize,
}

impl Field {
    /// A default comes before the value that replaces it.
    pub fn read(&mut self, tag: &str, attributes: &Attributes) {
        match tag {
            "checkBox" => self.is_box = true,
            "default" | "checked" if self.is_box => self.is_ticked = attributes.is_on(),
            "default" | "result" => self.chosen = attributes.value().parse().unwrap_or(0),
            "listEntry" => self.entries.push(attributes.value()),
            _ => {}
        }
    }

    pub fn value(&self) -> &str {
        let entry = self.entries.get(self.chosen).map_or("", String::as_str);
        if self.is_box { tick_box(self.is_ticked) } else { entry }
    }
}

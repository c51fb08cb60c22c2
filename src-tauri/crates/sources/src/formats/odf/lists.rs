//! The open lists of an OpenDocument file, and the marker of each item.

use super::styles::Styles;
use crate::formats::package::Attributes;

#[derive(Default)]
pub struct Lists {
    depth: usize,
    /// Of the outermost list.
    style: String,
    /// While the open item has had no paragraph: the number that it starts again from, if any.
    unmarked: Option<Option<u32>>,
}

impl Lists {
    pub fn start(&mut self, about: &Attributes, styles: &mut Styles) {
        self.depth += 1;
        if self.depth == 1 {
            self.style = about.get("style-name");
            let goes_on =
                about.get("continue-numbering") == "true" || about.find("continue-list").is_some();
            if let Some(counter) = styles.lists.get_mut(&self.style).filter(|_| !goes_on) {
                counter.restart();
            }
        }
    }

    pub fn end(&mut self) {
        (self.depth, self.unmarked) = (self.depth.saturating_sub(1), None);
    }

    pub fn start_item(&mut self, about: &Attributes) {
        self.unmarked = Some(about.get("start-value").parse().ok());
    }

    /// For an item's first paragraph, its depth and its number if it has one.
    pub fn mark(&mut self, styles: &mut Styles) -> Option<(usize, Option<String>)> {
        let (restart, level) = (self.unmarked.take()?, self.depth.saturating_sub(1));
        let number = styles.lists.get_mut(&self.style).and_then(|list| list.next(level, restart));
        Some((level, number.filter(|number| !number.is_empty())))
    }
}

//! reStructuredText is read as it stands. Only its images are lost.

use super::html::describe;

/// Each image by its file's name and its line.
pub fn images(text: &str) -> Vec<(String, u32)> {
    let named = (1_u32..).zip(text.lines()).filter_map(|(number, line)| {
        let (directive, address) = line.trim_start().strip_prefix(".. ")?.split_once("::")?;
        matches!(directive.rsplit(' ').next(), Some("image" | "figure"))
            .then(|| (describe("", address), number))
    });
    named.collect()
}

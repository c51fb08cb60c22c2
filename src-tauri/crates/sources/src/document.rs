//! A file's text, and how to cite a place in it.

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Document {
    pub title: String,
    pub text: String,
    /// Ascending byte offsets in the text, each with the place that starts there, such as "page 3".
    /// Empty where the text's lines are the file's own.
    pub landmarks: Vec<(usize, String)>,
    /// What the text does not convey, such as a scanned page or a picture, each with its places.
    pub unread: Vec<String>,
}

/// Files with any other ending are source code or data.
const PROSE_ENDINGS: &[&str] = &[
    "adoc", "doc", "docm", "docx", "dotx", "eml", "epub", "htm", "html", "latex", "ltx",
    "markdown", "mbox", "md", "mdx", "mht", "mhtml", "odp", "odt", "org", "pdf", "pptx", "rst",
    "tex", "text", "txt", "xhtml",
];

impl Document {
    /// How to cite a byte of the text: "line 12", "page 3" or "under “Limits”".
    pub fn place(&self, offset: usize) -> String {
        self.place_or(offset, || 1 + line_ends(&self.text[..self.text.floor_char_boundary(offset)]))
    }

    /// For a caller that may know the line without counting.
    pub(crate) fn place_or(&self, offset: usize, line: impl FnOnce() -> u32) -> String {
        let passed = self.landmarks.partition_point(|(at, _)| *at <= offset);
        match self.landmarks[..passed].last() {
            Some((_, place)) => place.clone(),
            None => format!("line {}", line()),
        }
    }

    /// The title's ending, if the title is a file's name.
    pub(crate) fn ending(&self) -> Option<&str> {
        let (_, ending) = self.title.rsplit_once('.')?;
        (!ending.is_empty() && ending.bytes().all(|byte| byte.is_ascii_alphanumeric()))
            .then_some(ending)
    }

    pub(crate) fn is_code_or_data(&self) -> bool {
        self.ending().is_some_and(|ending| !PROSE_ENDINGS.contains(&&*ending.to_lowercase()))
    }
}

pub fn line_ends(text: &str) -> u32 {
    memchr::memchr_iter(b'\n', text.as_bytes()).count() as u32
}

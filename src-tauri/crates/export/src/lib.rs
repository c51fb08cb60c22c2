//! A session as files: one document, or the folder of its kind. It needs only the record, and does no I/O.

mod about;
mod blocks;
mod brief;
mod design;
mod diagram;
mod document;
mod encounter;
mod escape;
mod html;
mod markdown;
mod mermaid;
mod problem;
mod result;
mod review;
mod single;
mod sources;
mod svg;
#[cfg(test)]
mod tests;

use std::path::Path;

pub use brief::{brief_html, brief_markdown};
use conclave_record::{Layout, SessionView};
use serde::Deserialize;
pub use single::result_text;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ExportAs {
    Markdown,
    Html,
    Json,
}

impl ExportAs {
    pub fn name(self) -> &'static str {
        ["Markdown", "HTML", "JSON"][self as usize]
    }

    /// The usual one first.
    pub fn extensions(self) -> &'static [&'static str] {
        [&["md", "markdown"][..], &["html", "htm"], &["json"]][self as usize]
    }

    /// The form that a file's extension stands for.
    pub fn of_file(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?.to_lowercase();
        let mut forms = [Self::Markdown, Self::Html, Self::Json].into_iter();
        forms.find(|form| form.extensions().contains(&extension.as_str()))
    }
}

pub fn document(session: &SessionView, form: ExportAs) -> String {
    match form {
        ExportAs::Markdown => single::markdown(session),
        ExportAs::Html => single::html(session),
        ExportAs::Json => pretty(session),
    }
}

/// Each file's path inside the session's folder, and its text.
pub fn folder_files(session: &SessionView) -> Vec<(String, String)> {
    match session.summary.kind.about().layout {
        Layout::Conversation { heading } => encounter::files(session, heading),
        Layout::Design => design::files(session),
        Layout::Review => review::files(session),
    }
}

pub fn date(created_at: &str) -> &str {
    created_at.split('T').next().unwrap_or_default()
}

fn pretty(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("plain data") + "\n"
}

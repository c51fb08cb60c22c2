//! Personas, with their shelves and their memory.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Serialize, TS)]
pub struct PersonaView {
    pub id: String,
    pub name: String,
    /// Such as "1844–1900".
    pub dates: String,
    /// One plain line on what this thinker brings.
    pub line: String,
    /// The tags of the periods that it can be held to.
    pub periods: Vec<String>,
    /// Shipped with Conclave. It can be copied, but not edited or removed.
    pub built_in: bool,
    pub has_portrait: bool,
    /// Why its file cannot be read. Such a persona cannot take a seat.
    pub problem: Option<String>,
}

/// A text on a persona's shelf.
#[derive(Debug, Clone, Serialize, TS)]
pub struct ShelfText {
    pub title: String,
    pub lines: u32,
}

/// Where on a shelf a quotation was found.
#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
pub struct CitationView {
    /// Empty for a quotation from the user's documents.
    pub persona: String,
    /// As it stands in the turn's text, without its quotation marks.
    pub quote: String,
    pub title: String,
    pub line: u32,
    /// The line, page or heading, as the turn's source tag gives it.
    #[serde(skip)]
    pub place: String,
}

/// The lines around a quotation: `before`, `quote` and `after` follow each other in the text.
#[derive(Debug, Clone, Serialize, TS)]
pub struct Excerpt {
    pub before: String,
    pub quote: String,
    pub after: String,
}

/// Something that a persona remembers from an encounter.
#[derive(Debug, Clone, Serialize, TS)]
pub struct NoteView {
    pub id: u32,
    pub persona: String,
    pub session: String,
    pub text: String,
}

//! What the front ends see. These types are the command line's JSON and, through ts-rs, the
//! window's TypeScript, so a field can be added but never renamed or removed.

mod computer;
mod events;
mod library;
mod models;
mod personas;
mod planning;
mod requests;
#[cfg(test)]
mod tests;

use std::{collections::HashMap, ops::Deref};

pub use computer::*;
use conclave_debate::{Detail, Place, Stage};
pub use events::*;
pub use library::*;
pub use models::*;
pub use personas::*;
pub use planning::*;
pub use requests::*;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Serialize, TS)]
pub struct FormatView {
    pub name: String,
    pub line: String,
    pub least_seats: u32,
    pub most_seats: u32,
}

/// What to show and ask before an encounter is set up.
#[derive(Debug, Clone, Serialize, TS)]
pub struct Intake {
    /// Where to find human help, when the question speaks of harming oneself.
    pub care: Option<String>,
    /// Whether the question is tied to the user's own situation. An encounter needs that.
    pub anchored: bool,
    /// Up to three, all of which can be skipped.
    pub questions: Vec<String>,
    /// Three thinkers who will differ on this.
    pub suggested: Vec<PersonaView>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Running,
    /// For a word from the user.
    Waiting,
    Paused,
    Complete,
    /// No seat could speak.
    Failed,
}

/// A session without its turns.
#[derive(Debug, Clone, Serialize, TS)]
pub struct SessionSummary {
    pub id: String,
    /// "encounter", "dialogue", "motion", "debate" or "review".
    pub kind: String,
    pub title: String,
    pub status: Status,
    pub closed_because: Option<String>,
    /// The cause, when a fault and not the user paused the session.
    pub paused_because: Option<String>,
    /// RFC 3339, with the offset that the user's clock had.
    pub created_at: String,
    pub question: String,
    pub about: Option<String>,
    pub answers: Vec<Answer>,
    pub passage: Option<String>,
    /// One of the seven, or else the kind.
    pub format: String,
    /// Why Conclave chose the format, if it did.
    pub format_because: Option<String>,
    pub rounds: u32,
    pub lang: String,
    /// "teams", or "subagent" when memory could not hold every seat's state.
    pub mode: String,
    /// The user's role in a dialogue.
    pub role: Option<String>,
    /// What a waiting session asks of the user.
    pub waiting_for: Option<String>,
    /// A text that it offers for the user to correct.
    pub waiting_draft: Option<String>,
    pub seed: u32,
    pub seats: Vec<SeatView>,
    /// The sections that hold the result, in the order in which to show them.
    pub result_sections: Vec<String>,
    /// The session and the turn that this is a branch of. That session may have been deleted.
    pub branched_from: Option<Origin>,
    /// Why its folder is no longer kept current, if it had one.
    pub folder_problem: Option<String>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct SeatView {
    pub id: String,
    pub name: String,
    pub model: String,
    /// The address of the server that speaks for it, if its model is not on this computer.
    pub server: Option<String>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct ServerView {
    pub name: String,
    pub url: String,
    pub has_key: bool,
    /// Each is also among the models, with the origin "server".
    pub models: Vec<String>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct SessionView {
    #[serde(flatten)]
    pub summary: SessionSummary,
    /// Its plan as it stands.
    pub stages: Vec<Stage>,
    /// In transcript order.
    pub turns: Vec<TurnView>,
    /// Ordered among the turns by their `order`.
    pub remarks: Vec<RemarkView>,
    /// When each was stored, by its key.
    #[serde(skip)]
    pub(crate) times: HashMap<String, String>,
}

/// Where a turn stands. It is known before the turn is spoken.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct TurnPlace {
    /// Unique in its session.
    pub key: String,
    #[serde(flatten)]
    at: Place,
}

impl TurnPlace {
    pub(crate) fn new(key: &str, place: &Place) -> Self {
        Self { key: key.to_owned(), at: place.clone() }
    }
}

impl Deref for TurnPlace {
    type Target = Place;

    fn deref(&self) -> &Place {
        &self.at
    }
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct TurnView {
    #[serde(flatten)]
    pub place: TurnPlace,
    pub text: String,
    pub model: String,
    /// The address of the server that spoke it.
    pub server: Option<String>,
    /// The one sentence that stands for the turn when it is folded.
    pub key_line: String,
    /// What the model thought first. No other seat saw it.
    pub thinking: Option<String>,
    /// Exactly what this seat was shown.
    pub prompt: String,
    pub prompt_tokens: u32,
    pub cached_tokens: u32,
    pub output_tokens: u32,
    /// The quotations in `text` that were verified.
    pub citations: Vec<CitationView>,
}

/// Words in the transcript that code or the user put there. The seat is "user" for the user's own. The phase is
/// "care" for the note on where to find help, and "verdict" for a verdict.
#[derive(Debug, Clone, Serialize, TS)]
pub struct RemarkView {
    #[serde(flatten)]
    pub place: TurnPlace,
    pub text: String,
    /// The same, with its structure.
    pub detail: Option<Detail>,
}

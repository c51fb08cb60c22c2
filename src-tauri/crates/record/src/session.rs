//! A stored session, without its log.

use std::{collections::BTreeMap, path::PathBuf, time::SystemTime};

use serde::{Deserialize, Serialize};
use strum::VariantArray;
use ts_rs::TS;

use crate::{Failure, Format, Kind, Remedy, Result};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Session {
    pub id: String,
    pub created_at: String,
    pub title: String,
    /// A process that is killed leaves it as running.
    pub status: Status,
    /// Why it closed or paused, or what it waits for.
    pub detail: Option<String>,
    /// A text that it waits to have corrected.
    pub draft: Option<String>,
    /// Whether its debate is over. That stays so when a follow-up sets it running again.
    pub has_closed: bool,
    /// The day on which to ask the user what they chose, as YYYY-MM-DD.
    pub revisit_on: Option<String>,
    pub settings: Settings,
    pub header: Header,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Running,
    /// For a word from the user.
    Waiting,
    #[default]
    Paused,
    Complete,
    /// No seat could speak.
    Failed,
}

serde_plain::derive_display_from_serialize!(Status);

impl Status {
    pub fn is_over(self) -> bool {
        matches!(self, Self::Complete | Self::Failed)
    }
}

/// The fields of a stored setup that every kind has and every release keeps. The others are the
/// protocol's, and are not decoded.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Header {
    /// Of the protocols that began it.
    pub version: u32,
    pub kind: Kind,
    pub question: String,
    pub about: Option<String>,
    pub clarifications: Vec<Clarification>,
    pub passage: Option<String>,
    pub format: Option<Format>,
    pub format_because: Option<String>,
    pub rounds: u32,
    pub lang: Option<String>,
    pub role: UserRole,
    pub mode: Mode,
    pub seats: Vec<SeatHeader>,
    pub moderator_model: String,
    pub seed: u32,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SeatHeader {
    pub id: String,
    pub name: String,
    pub model: String,
    /// The id of the persona whose shelf it quotes from.
    pub shelf: Option<String>,
    pub notes: Vec<Note>,
}

impl Header {
    /// The seat with this id or name, in any case. In a design debate, "judge" is always the judge.
    pub fn seat_named(&self, name: &str) -> Result<usize> {
        let is = |known: &str| known.eq_ignore_ascii_case(name.trim());
        let by_id = self.seats.iter().position(|seat| is(&seat.id));
        let judge = || (self.kind == Kind::Debate && is("judge")).then(|| self.seats.len() - 1);
        let found = by_id.or_else(|| self.seats.iter().position(|seat| is(&seat.name)));
        let ids = self.seats.iter().map(|seat| &seat.id);
        found.or_else(judge).ok_or_else(|| Failure::unknown("seat", name, ids))
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Clarification {
    pub question: String,
    pub answer: String,
}

/// The user's part in a dialogue.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS, VariantArray)]
#[serde(rename_all = "lowercase")]
pub enum UserRole {
    #[default]
    Participate,
    Observe,
    Moderate,
    Questioner,
}

serde_plain::derive_display_from_serialize!(UserRole);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Each seat keeps its whole conversation.
    #[default]
    Teams,
    /// Each turn's prompt is rebuilt, short, from the transcript.
    Subagent,
}

serde_plain::derive_display_from_serialize!(Mode);

/// What a persona remembers from an earlier session.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Note {
    pub session: String,
    pub text: String,
}

/// What can change between two runs of a session without changing its log.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub context: Option<u32>,
    /// The folder export that is kept current.
    pub out: Option<PathBuf>,
    pub written: Written,
    /// Why that folder could not be kept current, when it was last tried.
    pub folder_problem: Option<String>,
    /// What mends the fault that last paused it.
    pub remedy: Option<Remedy>,
    /// Whether what the session began with has passed the screen for self-harm.
    pub screened: bool,
    /// The servers that the user has allowed to be sent the personas' notes.
    pub notes_go_to: Vec<String>,
    /// The files and folders that the session can search.
    pub sources: Vec<PathBuf>,
    /// Replaces the models that the session began with.
    pub model: Option<String>,
    pub seat_models: BTreeMap<String, String>,
    pub branched_from: Option<Origin>,
    /// The sessions that it descends from, which links it to them even if one between is deleted.
    pub ancestors: Vec<String>,
    /// Changes every sampling seed, so that a branch does not say the same again.
    pub variation: u32,
    /// As estimated when it began: the time, and the tokens read anew and written.
    pub expected_seconds: Option<u32>,
    pub expected_tokens: Option<[u32; 2]>,
    /// Whether models that can think do so before a free-text turn.
    pub thinking: bool,
}

impl Settings {
    pub fn model_for<'a>(&'a self, seat: &str, original: &'a str) -> &'a str {
        self.seat_models.get(seat).or(self.model.as_ref()).map_or(original, String::as_str)
    }
}

/// What a session has written in its folder.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Written {
    /// When the folder was made, where the system tells. Another at the same path has another time.
    pub made: Option<SystemTime>,
    /// The hash of each file as it was written, by its path in the folder.
    pub files: BTreeMap<String, String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Origin {
    pub session: String,
    /// Of the turn at which it branches. Empty if it was run again from its start.
    pub key: String,
}

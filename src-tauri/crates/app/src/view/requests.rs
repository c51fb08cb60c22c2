//! What the user asks of an encounter, a dialogue or a motion.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What the user can do between two turns. `Call` and `Redirect` are for dialogues.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Word {
    Continue,
    Say {
        text: String,
    },
    /// Chooses who speaks next.
    Call {
        seat: String,
    },
    /// Changes the subject.
    Redirect {
        text: String,
    },
    /// Adds a round.
    Extend,
    Close,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct Answer {
    pub question: String,
    pub answer: String,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[ts(optional_fields)]
pub struct SeatRequest {
    pub persona: String,
    /// A model's name or the path of a GGUF file; the session's model when absent.
    pub model: Option<String>,
}

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct SessionRequest {
    /// "encounter" (the default), "dialogue" or "motion".
    pub kind: Option<String>,
    /// Or the motion. A dialogue may leave it empty.
    pub question: String,
    pub about: Option<String>,
    /// To the intake's questions.
    pub answers: Option<Vec<Answer>>,
    /// The text for a commentary.
    pub passage: Option<String>,
    /// For a motion: for, against and, if there is one, the judge. "advocate" is a plain one.
    pub seats: Vec<SeatRequest>,
    /// The moderator's model, and that of each seat without its own.
    pub model: Option<String>,
    pub format: Option<String>,
    pub rounds: Option<u32>,
    pub seed: Option<u32>,
    pub turn_tokens: Option<u32>,
    pub context: Option<u32>,
    /// A language's name or code.
    pub lang: Option<String>,
    /// In a dialogue: "participate" (the default), "observe", "moderate" or "questioner".
    pub role: Option<String>,
    /// Alone with the user: "spirit" (the default), "historical" or "timetravel".
    pub persona_mode: Option<String>,
    /// Alone with the user: the tag of a period.
    pub period: Option<String>,
    /// Whether the seats consult and keep notes. They do by default.
    pub remember: Option<bool>,
    /// Whether those notes go to a seat on a server. By default they do not.
    pub share_memory: Option<bool>,
    /// A folder in which the folder export is kept current.
    pub out: Option<String>,
}

impl SessionRequest {
    /// All that the user says in it.
    pub(crate) fn words(&self) -> String {
        let answers = self.answers.iter().flatten().map(|given| &given.answer);
        let all = [&self.question].into_iter().chain(&self.about).chain(answers);
        all.map(String::as_str).collect::<Vec<_>>().join("\n")
    }
}

impl Word {
    pub(crate) fn text(&self) -> &str {
        match self {
            Self::Say { text } | Self::Redirect { text } => text,
            _ => "",
        }
    }
}

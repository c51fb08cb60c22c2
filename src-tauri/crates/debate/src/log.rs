//! What a session stores. These types are written to disk: add fields with defaults, never rename.

use serde::{Deserialize, Serialize};

use crate::{Design, Detail, Format, Panel, Persona, errand::Words};

pub const MODERATOR: &str = "moderator";
pub const USER: &str = "user";
/// The phase of the hidden turn in which a seat writes a note.
pub const MEMORY: &str = "memory";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Encounter,
    Dialogue,
    Motion,
    Debate,
    Review,
}

impl Kind {
    /// Whether personas speak to the user or on the user's words, which are therefore screened.
    pub fn is_conversation(self) -> bool {
        matches!(self, Self::Encounter | Self::Dialogue | Self::Motion)
    }
}

/// The user's part in a dialogue.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum UserRole {
    #[default]
    Participate,
    Observe,
    Moderate,
    Questioner,
}

/// What a persona knows of its own situation.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PersonaMode {
    #[default]
    Spirit,
    Historical,
    Timetravel,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Each seat keeps its whole conversation.
    #[default]
    Teams,
    /// Each turn's prompt is rebuilt, short, from the transcript.
    Subagent,
}

/// What a persona remembers from an earlier session.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Note {
    pub session: String,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Seat {
    pub id: String,
    pub persona: Persona,
    pub model: String,
    /// Whether it is given the whole persona, and not only the card.
    pub whole_persona: bool,
    /// Whether it hears whole turns, and chooses its own ideas and first words.
    #[serde(default)]
    pub unguided: bool,
    pub has_shelf: bool,
    pub notes: Vec<Note>,
    /// Its own, from a design debate's config.
    pub temperature: Option<f32>,
}

impl Seat {
    /// With all of the scaffolding, and no shelf or notes.
    pub fn new(id: &str, persona: Persona, model: &str) -> Self {
        Self {
            id: id.into(),
            persona,
            model: model.into(),
            whole_persona: false,
            unguided: false,
            has_shelf: false,
            notes: Vec::new(),
            temperature: None,
        }
    }

    pub fn name(&self) -> &str {
        self.persona.short_name()
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clarification {
    pub question: String,
    pub answer: String,
}

/// The first entry of a log: a snapshot, so that later edits to a persona change no session.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub version: u32,
    pub kind: Kind,
    pub question: String,
    pub about: Option<String>,
    pub clarifications: Vec<Clarification>,
    pub passage: Option<String>,
    /// None for a motion, and for a dialogue that flows freely.
    pub format: Option<Format>,
    pub format_because: Option<String>,
    pub rounds: u32,
    /// As the user gave it. None is English.
    pub lang: Option<String>,
    pub role: UserRole,
    pub persona_mode: PersonaMode,
    pub period: Option<String>,
    pub mode: Mode,
    pub remember: bool,
    /// As they were named. In a trial or a motion: for, against, judge.
    pub seats: Vec<Seat>,
    pub moderator_model: String,
    pub seed: u32,
    pub turn_tokens: Option<u32>,
    /// Whether the user is invited to correct what a debate or a review starts from.
    pub asks: bool,
    /// What the user should know of how the input was read.
    pub notices: Vec<String>,
    pub design: Option<Design>,
    pub panel: Option<Panel>,
}

/// Where words stand in the transcript. Views are made from this alone, without the protocol.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
pub struct Place {
    /// Turns are read in ascending order of this number.
    pub order: u32,
    /// A seat's id, or "moderator".
    pub seat: String,
    pub speaker: String,
    pub round: u32,
    pub phase: String,
    /// The id of the seat that this turn answers.
    pub target: Option<String>,
    /// The heading that this turn stands under, such as "Round 2" or "Insights for the User".
    pub section: String,
    /// What the turn is, in a few words, such as "answering Epictetus" or "One next step".
    pub label: Option<String>,
    /// The words of the target that this turn takes up.
    pub quote: Option<String>,
    /// The keys of the turns that an insight or a note rests on.
    pub rests_on: Vec<String>,
    /// Working turns are left out of everything that people read.
    pub hidden: bool,
}

/// A quotation that was found on the speaker's shelf.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Citation {
    pub quote: String,
    pub title: String,
    pub line: u32,
    /// The line, page or heading, in words.
    pub place: String,
}

/// One call to a model.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    pub place: Place,
    pub text: String,
    pub citations: Vec<Citation>,
    /// Why the guard would not have it. Such a turn is hidden and tried again.
    pub rejected: Option<String>,
    /// Whether the rejection counts as a failure of the speaker.
    pub failed: bool,
    pub model: String,
    /// The prompt in pieces, which the store keeps once each.
    #[serde(skip)]
    pub prompt: Vec<String>,
    pub prompt_tokens: u32,
    pub cached_tokens: u32,
    pub output_tokens: u32,
    /// Of a constrained answer: the probability that it had among those allowed.
    pub sureness: f32,
    /// What the model thought first. It is for the user alone, and goes into no prompt.
    #[serde(default)]
    pub thinking: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    Embedding,
    Overlap,
}

/// How alike each of some texts is to each of some others, up to 1.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Likeness {
    pub method: Method,
    pub rows: Vec<Vec<f32>>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Passage {
    pub title: String,
    pub line: u32,
    pub text: String,
}

/// A passage that was found in the user's documents.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hit {
    pub title: String,
    /// The line, page or heading.
    pub place: String,
    /// Bytes of the document's text.
    pub range: std::ops::Range<usize>,
    pub text: String,
}

impl Hit {
    pub fn cited(&self) -> String {
        format!("{}, {}", self.title, self.place)
    }

    pub(crate) fn exhibit(&self) -> String {
        format!("({}) {}", self.cited(), self.text)
    }

    pub(crate) fn exhibits(hits: &[Self]) -> Words {
        Words {
            text: hits.iter().map(Self::exhibit).collect::<Vec<_>>().join("\n"),
            keys: Vec::new(),
        }
    }
}

/// How a model did on questions with known answers. Only one that passed is trusted as a judge.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
pub struct ModelCheck {
    pub model: String,
    pub passed: bool,
    pub right: u32,
    pub of: u32,
}

/// What the user can do between two turns of a dialogue. To a question, `Say` is the answer,
/// `Continue` skips it and `Close` skips all the rest.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "word", rename_all = "snake_case")]
pub enum Word {
    Continue,
    Say { text: String },
    Call { seat: String },
    Redirect { text: String },
    Extend,
    Close,
}

impl Word {
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Say { text } | Self::Redirect { text } => Some(text),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Body {
    Turn(Box<Turn>),
    /// The model could not be run.
    Failed {
        cause: String,
    },
    /// The prompt has `tokens`, and the context leaves it `room`.
    Overflowed {
        tokens: u32,
        room: u32,
    },
    Measured(Likeness),
    Found {
        passages: Vec<Passage>,
    },
    /// The best passages, and for each query the places that it found.
    Consulted {
        hits: Vec<Hit>,
        each: Vec<Vec<String>>,
    },
    Checked(ModelCheck),
    Answered(Word),
    /// The user may be thinking of harming themselves. See [`crate::care`].
    Alarm,
    /// The user's question to a seat, after the close. It reopens the session.
    FollowUp {
        seat: String,
        text: String,
    },
    Remark {
        place: Box<Place>,
        text: String,
        detail: Option<Box<Detail>>,
    },
    Finished {
        because: String,
        failed: bool,
    },
}

impl Body {
    /// Its place and its words, if people read it.
    pub fn shown(&self) -> Option<(&Place, &str)> {
        match self {
            Self::Turn(turn) => Some((&turn.place, turn.text.as_str())),
            Self::Remark { place, text, .. } => Some((&**place, text.as_str())),
            _ => None,
        }
        .filter(|(place, _)| !place.hidden)
    }
}

/// The result of the step with the same key.
#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    pub key: String,
    pub body: Body,
}

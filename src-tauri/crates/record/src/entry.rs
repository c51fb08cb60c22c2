//! A session's log: the result of each step.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Compared, Detail, Place};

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
    /// If that was for a figure which nobody had given it: the sentence, and the figure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stray: Option<[String; 2]>,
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
}

/// How a model did on questions with known answers. As a judge, it is asked only what it got right.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct ModelCheck {
    pub model: String,
    /// Whether it got every kind of question right.
    pub passed: bool,
    /// Whether it can tell if a design meets a requirement.
    #[serde(default)]
    pub reads_requirements: bool,
    pub right: u32,
    pub of: u32,
}

/// What the user can do between two turns. To a question, `say` is the answer, `continue` skips it
/// and `close` skips all the rest.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "word", rename_all = "snake_case")]
pub enum Word {
    Continue,
    Say {
        text: String,
    },
    /// In a dialogue, chooses who speaks next.
    Call {
        seat: String,
    },
    /// In a dialogue, changes the subject.
    Redirect {
        text: String,
    },
    /// Adds a round.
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
    Compared {
        found: Compared,
    },
    Found {
        passages: Vec<Passage>,
    },
    /// The best passages, and for each query the places that it found.
    Consulted {
        hits: Vec<Hit>,
        each: Vec<Vec<String>>,
    },
    Checked(ModelCheck),
    /// Of words that a model wrote for the user to act on.
    Screened {
        is_harmful: bool,
    },
    Answered(Word),
    /// The user may be thinking of harming themselves.
    Alarm,
    /// The user's question to a seat, after the close. It reopens the session.
    FollowUp {
        /// With none, every seat reflects on the last outcome, and there is no text.
        seat: Option<String>,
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

/// The key of the entry that closes a session's debate.
pub const FINISH: &str = "finish";
/// Places are this far apart, which leaves room for the remarks just before and after a turn.
pub const ORDER_STEP: u32 = 10;

impl Entry {
    /// A step depends only on steps in earlier places, and its key begins with its place. The few
    /// that are made once a session, such as its end, have none.
    pub fn order(&self) -> Option<u32> {
        self.key.split('.').next()?.parse().ok()
    }
}

/// Those that people read, in the order of the transcript, each with its place and its words.
pub fn shown_in_order(entries: &[Entry]) -> Vec<(&Entry, &Place, &str)> {
    let shown = entries.iter().filter_map(|entry| Some((entry, entry.body.shown()?)));
    let mut shown: Vec<_> = shown.map(|(entry, (place, text))| (entry, place, text)).collect();
    shown.sort_by_key(|(_, place, _)| place.order);
    shown
}

/// The structures of the remarks, in the order of their writing.
pub fn details(entries: &[Entry]) -> impl DoubleEndedIterator<Item = &Detail> {
    entries.iter().filter_map(|entry| match &entry.body {
        Body::Remark { detail, .. } => detail.as_deref(),
        _ => None,
    })
}

pub fn last_round(entries: &[Entry]) -> Option<u32> {
    entries.iter().filter_map(|entry| Some(entry.body.shown()?.0.round)).max()
}

/// The first place after all of the entries.
pub fn order_after(entries: &[Entry]) -> u32 {
    let last = entries.iter().filter_map(Entry::order).max().unwrap_or(0);
    (last + 1).next_multiple_of(ORDER_STEP)
}

//! What a protocol asks to have done.

use crate::{Guard, Place};

#[derive(Debug, Default)]
pub struct Plan {
    /// Independent of each other: they can run in any order, or together.
    pub steps: Vec<Step>,
    /// The beginnings of prompts that will follow, each with its model.
    pub ahead: Vec<(String, Vec<Message>)>,
}

#[derive(Debug)]
pub struct Step {
    /// Stable: the same log always leads to the same keys.
    pub key: String,
    pub action: Action,
}

#[derive(Debug)]
pub enum Action {
    Speak(Box<Speech>),
    /// How alike each of `rows` is to each of `columns`.
    Measure {
        rows: Vec<String>,
        columns: Vec<String>,
    },
    /// Passages on a persona's shelf.
    LookUp {
        persona: String,
        query: String,
    },
    /// Unless it `waits`, the answer is whatever the user has already said, if anything.
    Ask {
        prompt: String,
        waits: bool,
    },
    Remark {
        place: Box<Place>,
        text: String,
    },
    /// `notes` are what each persona, by id, is to remember.
    Finish {
        because: String,
        failed: bool,
        notes: Vec<(String, String)>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    System,
    User,
    Assistant,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Message {
    pub role: Role,
    pub text: String,
}

/// In tokens, not counting the opening words.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Length {
    pub least: u32,
    /// Past this, the turn ends with its sentence.
    pub aim: u32,
    pub most: u32,
}

#[derive(Debug, Clone)]
pub struct Speech {
    pub place: Place,
    pub model: String,
    /// The persona whose shelf its quotations are checked against.
    pub shelf: Option<String>,
    pub messages: Vec<Message>,
    /// The first words of the reply, which the model goes on from.
    pub opening: String,
    /// The keys of the turns whose words may be in the messages. No other turn's are.
    pub sees: Vec<String>,
    /// Whether a prompt that is too long can be made shorter.
    pub can_condense: bool,
    pub seed: u64,
    pub temperature: f32,
    pub length: Length,
    /// A regular expression that the model's words are constrained to match.
    pub pattern: Option<String>,
    pub guard: Guard,
}

//! What a protocol asks to have done.

use crate::{Detail, Guard, Place, Stage, errand::Form, thread::Thread, wording::Wording};

#[derive(Debug, Default)]
pub struct Plan {
    /// Independent of each other: they can run in any order, or together.
    pub steps: Vec<Step>,
    /// The beginnings of prompts that will follow, each with its model.
    pub ahead: Vec<(String, Vec<Message>)>,
    /// If the user can be heard before these steps: the key under which to log their word.
    pub hearing: Option<String>,
    pub stages: Vec<Stage>,
    /// With those that the user has added. None once they have closed it.
    pub rounds: Option<u32>,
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
    Consult(Consult),
    /// Whether a seat's model can be trusted as a judge.
    Check {
        seat: String,
        model: String,
    },
    /// Unless it `waits`, the answer is whatever the user has already said, if anything. `prompt` is
    /// one line, and `draft` a text for the user to correct.
    Ask {
        prompt: String,
        waits: bool,
        draft: Option<String>,
    },
    Remark {
        place: Box<Place>,
        text: String,
        detail: Option<Box<Detail>>,
    },
    /// `notes` are what each persona, by id, is to remember.
    Finish {
        because: String,
        failed: bool,
        notes: Vec<(String, String)>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Scope {
    /// What a review is of.
    Work,
    /// A design debate's context, or a review's sources.
    Sources,
}

/// A look into the user's documents.
#[derive(Debug)]
pub enum Consult {
    /// The queries' results are fused. Passages that overlap bytes of a file in `except` are left out.
    Search { scope: Scope, queries: Vec<String>, except: Vec<(String, std::ops::Range<usize>)> },
    /// One of the sources: whole if it is short, else its passages that bear most on `about`.
    Read { file: String, about: String },
}

/// The texts that a turn's quotations are checked against.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Shelved {
    Persona(String),
    Documents(Scope),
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
    pub shelf: Option<Shelved>,
    pub messages: Vec<Message>,
    /// The first words of the reply, which the model goes on from.
    pub opening: String,
    /// The keys of the turns whose words may be in the messages. No other turn's are.
    pub sees: Vec<String>,
    /// Whether a prompt that is too long can be made shorter.
    pub can_condense: bool,
    pub seed: u64,
    pub temperature: f32,
    /// Technical text has to repeat terms and figures exactly, so it takes no penalty for that.
    pub may_repeat: bool,
    /// The user's words and documents. The penalty spares what is repeated from them.
    pub given: String,
    pub length: Length,
    /// A regular expression that the model's words are constrained to match.
    pub pattern: Option<String>,
    pub guard: Guard,
}

impl Speech {
    /// A question outside any session, with one of `options` for its answer. It names no model.
    pub(crate) fn choice(thread: &Thread, wording: Wording, options: &[&str]) -> Self {
        let options = options.iter().map(|&option| option.into()).collect();
        let (length, pattern, _) = Form::Choice(options).shape();
        Self {
            place: Place::default(),
            model: String::new(),
            shelf: None,
            messages: thread.messages(&wording.asked),
            opening: wording.opening,
            sees: Vec::new(),
            can_condense: false,
            seed: 0,
            temperature: 0.0,
            may_repeat: true,
            given: String::new(),
            length,
            pattern: Some(pattern),
            guard: Guard::default(),
        }
    }

    /// Whether the words are the model's own, and not a choice or a fixed form.
    pub fn is_free_text(&self) -> bool {
        self.guard.sources.is_some()
    }
}

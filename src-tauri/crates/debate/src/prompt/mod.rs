//! One call to a model, and what it is made of.

mod form;
mod read_back;
mod thread;
mod wording;

use conclave_record::Place;
pub use form::{Form, any_of};
pub use read_back::Stance;
pub use thread::{Spoken, Thread, Words};
pub(crate) use wording::prompts;
pub use wording::{Prompts, Wording, try_prompts};

use crate::guard::Guard;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Scope {
    /// What a review is of.
    Work,
    /// A design debate's context, or a review's sources.
    Sources,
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
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Length {
    pub least: u32,
    /// Past this, the turn ends with its sentence.
    pub aim: u32,
    pub most: u32,
}

#[derive(Debug, Clone, Default)]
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
    /// What it must not argue against. Whoever runs it has it [read back](Self::read_back).
    pub stand: Option<Stance>,
}

impl Speech {
    /// For one that will not be tried again, whose guard therefore mends what it would refuse.
    pub fn only_attempt(self) -> Self {
        Self { guard: Guard { last_attempt: true, drops_figures: true, ..self.guard }, ..self }
    }

    /// A question outside any session, with one of `options` for its answer. It names no model.
    pub(crate) fn choice(thread: &Thread, wording: Wording, options: &[&str]) -> Self {
        let options = options.iter().map(|&option| option.into()).collect();
        let (length, pattern, _) = Form::Choice(options).shape();
        Self {
            messages: thread.messages(&wording.asked),
            opening: wording.opening,
            may_repeat: true,
            length,
            pattern: Some(pattern),
            ..Self::default()
        }
    }

    /// Whether the words are the model's own, and not a choice or a fixed form.
    pub fn is_free_text(&self) -> bool {
        self.guard.sources.is_some()
    }
}

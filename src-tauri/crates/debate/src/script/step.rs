//! What a protocol asks to have done.

use conclave_record::{Detail, Place};

use crate::{
    care::Course,
    checker::Pair,
    prompt::{Scope, Speech},
};

#[derive(Debug, Clone)]
pub struct Step {
    /// Stable: the same log always leads to the same keys.
    pub key: String,
    pub action: Action,
}

#[derive(Debug, Clone)]
pub enum Action {
    Speak(Box<Speech>),
    /// How alike each of `rows` is to each of `columns`.
    Measure {
        rows: Vec<String>,
        columns: Vec<String>,
    },
    /// A question for the checker.
    Compare(Pair),
    /// Whether a course means self-harm. If it does, and the user is torn over it, the result is an alarm.
    Screen(Course),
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
    Ask(Question),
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

/// A look into the user's documents.
#[derive(Debug, Clone)]
pub enum Consult {
    /// The queries' results are fused. Passages that overlap bytes of a file in `except` are left out.
    Search { scope: Scope, queries: Vec<String>, except: Vec<(String, std::ops::Range<usize>)> },
    /// One of the sources: whole if it is short, else its passages that bear most on `about`.
    Read { file: String, about: String },
}

#[derive(Debug, Clone)]
pub struct Question {
    /// One line.
    pub prompt: String,
    /// Otherwise the answer is whatever the user has already said, if anything.
    pub waits: bool,
    /// A text for the user to correct.
    pub draft: Option<String>,
}

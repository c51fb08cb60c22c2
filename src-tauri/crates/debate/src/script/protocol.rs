//! All that the rest of Conclave knows of how a kind of debate is played.

use conclave_record::{Result, Section};
use futures_util::future::LocalBoxFuture;

use super::Script;
use crate::{
    prompt::Scope,
    setup::{Load, Setup, WorkFile},
};

pub struct Protocol {
    pub most_rounds: u32,
    pub most_question_chars: usize,
    /// Whether its seats can consult and keep notes on the user.
    pub remembers: bool,
    /// The id and the name that a plain advocate has in each of the first seats.
    pub advocates: &'static [(&'static str, &'static str)],
    /// Refuses what its own rules do not allow.
    pub(crate) check: fn(&Setup) -> Result<()>,
    /// Chooses what the user left open. It drops all sides if the user is at risk, or else refuses.
    pub settle: fn(&mut Setup, at_risk: bool) -> Result<()>,
    /// Its stages in which the user can still be heard. `Section::Round` stands for all of its rounds.
    pub(crate) stages: &'static [Section],
    /// The stages after those.
    pub(crate) closing: &'static [Section],
    /// If it goes to its round limit, with no wait for the user.
    pub(crate) load: fn(&Setup) -> Load,
    /// The documents of a scope, if its setup holds all of them. Any others are read from where they lie.
    pub documents: fn(&Setup, Scope) -> Option<Vec<WorkFile>>,
    pub(crate) play: for<'a> fn(Script<'a>) -> LocalBoxFuture<'a, ()>,
}

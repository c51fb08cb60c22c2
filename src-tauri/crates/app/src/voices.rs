//! The one trait for a model. The engine serves it in the product, and a script in tests.

use conclave_debate::{Message, Speech};
use conclave_engine::{Flow, Progress};

use crate::Result;

/// A prompt as its model will read it.
pub struct Prompt {
    pub pieces: Vec<String>,
    pub ids: Vec<u32>,
    /// The most that the model can hold, its reply included.
    pub context: usize,
}

pub enum Trouble {
    /// These steps failed, and may be tried again.
    Step(String),
    /// The session has to pause.
    Session(crate::Failure),
}

pub trait Voices {
    fn prompt(&mut self, model: &str, messages: &[Message], opening: &str) -> Result<Prompt>;

    /// Whether the model can speak without being loaded first.
    fn is_ready(&self, model: &str) -> bool;

    /// Speaks independent turns together. `ahead` are the beginnings of prompts that will follow.
    fn speak(
        &mut self,
        model: &str,
        turns: &[(&Speech, &Prompt)],
        ahead: &[Vec<u32>],
        listen: &mut dyn FnMut(usize, Progress) -> Flow,
    ) -> std::result::Result<(), Trouble>;
}

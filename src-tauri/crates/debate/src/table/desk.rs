//! Calls that are no move in the debate: the moderator's sentences, decisions, and private notes.

use conclave_record::{Phase, Place};
use minijinja::context;

use super::Table;
use crate::{
    guard::Guard,
    prompt::{Form, Length, Prompts, Spoken, Thread, Wording, prompts},
    script::Call,
};

pub(super) static PROMPTS: Prompts = prompts!("moderator.jinja");

/// Who does a task, and what they have been shown.
#[derive(Clone)]
pub struct Desk {
    /// None is the moderator.
    pub seat: Option<usize>,
    pub thread: Thread,
    /// What the user has said, if the task may add no name or relative to it.
    pub facts: Option<String>,
}

impl Table<'_> {
    /// The moderator, who has the user's words before it, and no seat's.
    pub fn moderator_desk(&self) -> Desk {
        let lang = self.script.setup.language();
        let system = PROMPTS.wording("system", context! { lang }).asked;
        let mut thread = Thread::new(system, self.brief_so_far());
        self.show_options(&mut thread);
        Desk { seat: None, thread, facts: None }
    }

    /// A seat, with its conversation as it stands. What is done here does not enter that.
    pub fn seat_desk(&self, seat: usize) -> Desk {
        Desk { seat: Some(seat), thread: self.chairs[seat].thread.clone(), facts: None }
    }

    /// A few sentences of free text, or None if the model cannot give them.
    pub async fn write(
        &self,
        desk: &mut Desk,
        place: Place,
        wording: Wording,
        sentences: u32,
    ) -> Option<Spoken> {
        let setup = self.script.setup;
        let length = Length { least: 5, aim: 30 * sentences, most: 40 + 40 * sentences };
        let guard = Guard {
            most_sentences: Some(sentences as usize),
            terse: (sentences == 1 && !setup.is_unguided(desk.seat)).then_some("."),
            facts: desk.facts.clone(),
            ..self.guard(desk.seat, self.said.len())
        };
        let call = Call::new(place, wording.translated(setup.language()), length, guard);
        self.script.call(&mut desk.thread, call).await.spoken
    }

    /// One of `options`, to which the model's answer is constrained. None if the model fails.
    pub async fn choose(
        &self,
        mut desk: Desk,
        place: Place,
        wording: Wording,
        options: &[String],
    ) -> Option<usize> {
        let (length, pattern, _) = Form::Choice(options.into()).shape();
        let call = Call::new(place, wording, length, Guard::default());
        let call = Call { temperature: 0.0, pattern: Some(pattern), ..call };
        let answer = self.script.call(&mut desk.thread, call).await.spoken?;
        options.iter().position(|option| option == answer.reply())
    }

    /// Gives a reason in free text under the first wording, then chooses under the second.
    pub async fn decide(
        &mut self,
        mut desk: Desk,
        [reason, choice]: [Wording; 2],
        options: &[String],
    ) -> Option<usize> {
        if options.len() < 2 {
            return options.first().map(|_| 0);
        }
        let place = self.script.work_place(desk.seat, Phase::Reasoning);
        if let Some(reasoning) = self.write(&mut desk, place, reason, 1).await {
            desk.thread.sees.push(reasoning.key);
            desk.thread.record(reasoning.asked, reasoning.text.clone(), reasoning.text);
        }
        let place = self.script.work_place(desk.seat, Phase::Decision);
        self.choose(desk, place, choice, options).await
    }
}

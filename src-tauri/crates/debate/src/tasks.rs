//! Calls that are no move in the debate: the moderator's sentences, decisions, and private notes.

use minijinja::{Value, context};

use crate::{
    Guard, Length, Place,
    errand::Form,
    language_name,
    script::{Call, Flow, Script, Spoken},
    speaking::{self, FAILURES},
    thread::Thread,
    wording,
};

const TEMPERATURE: f32 = 0.4;

/// Who does a task, and what they have been shown.
#[derive(Clone)]
pub struct Desk {
    pub seat: Option<usize>,
    pub thread: Thread,
}

pub struct Task {
    /// Its name in `prompts/moderator.jinja`.
    pub name: &'static str,
    pub values: Value,
    pub sentences: usize,
    pub guard: Guard,
}

impl Script<'_> {
    /// The moderator, who has before it the points of `turns`.
    pub fn moderator_desk(&self, turns: impl IntoIterator<Item = usize>) -> Desk {
        let lang = self.setup.lang.as_deref().and_then(language_name);
        let system = wording::render("moderator", context! { task => "system", lang });
        let mut thread = Thread::new(system, speaking::brief(self.setup));
        for words in &self.live.words {
            thread.note(format!("The person also said: \"{words}\""));
        }
        for said in turns.into_iter().map(|turn| &self.said[turn]) {
            thread.note(format!("{} said: \"{}\"", self.name(said.seat), said.point));
            thread.sees.push(said.key.clone());
        }
        Desk { seat: None, thread }
    }

    /// A seat, with its conversation as it stands. What is done here does not enter that.
    pub fn seat_desk(&self, seat: usize) -> Desk {
        Desk { seat: Some(seat), thread: self.chairs[seat].thread.clone() }
    }

    pub fn task(&self, desk: &Desk, name: &'static str, values: Value, sentences: usize) -> Task {
        Task { name, values, sentences, guard: self.guard(desk.seat, self.said.len()) }
    }

    /// A place for work that people are not shown.
    pub fn hidden_place(&mut self, desk: &Desk, phase: &str) -> Place {
        let place = match desk.seat {
            Some(seat) => self.seat_place(seat, phase, None),
            None => self.place(phase, None),
        };
        Place { hidden: true, ..place }
    }

    /// A few sentences of free text, or None if the model cannot give them.
    pub fn write(&mut self, desk: &mut Desk, place: Place, task: Task) -> Flow<Option<Spoken>> {
        let lang = self.setup.lang.as_deref().and_then(language_name);
        let wording = wording::wording(
            "moderator",
            context! { task => task.name, topic => self.topic(), ..task.values },
        );
        let sentences = task.sentences as u32;
        let call = Call {
            place,
            model: self.model_of(desk.seat),
            shelf: None,
            wordings: vec![wording.in_language(lang.as_deref())],
            temperature: TEMPERATURE,
            may_repeat: false,
            length: Length { least: 5, aim: 30 * sentences, most: 40 + 40 * sentences },
            pattern: None,
            guard: Guard {
                most_sentences: Some(task.sentences),
                terse: (task.sentences == 1 && !self.is_unguided(desk.seat)).then_some("."),
                ..task.guard
            },
            failures_left: FAILURES,
        };
        Ok(self.call(&mut desk.thread, call)?.spoken)
    }

    /// One of `options`, to which the model's answer is constrained. None if the model fails.
    pub fn choose(
        &mut self,
        desk: &mut Desk,
        task: &'static str,
        options: &[String],
    ) -> Flow<Option<usize>> {
        let wording = wording::wording("moderator", context! { task, options => options.to_vec() });
        let (length, pattern, _) = Form::Choice(options.into()).shape();
        let call = Call {
            place: self.hidden_place(desk, "decision"),
            model: self.model_of(desk.seat),
            shelf: None,
            wordings: vec![wording],
            temperature: 0.0,
            may_repeat: false,
            length,
            pattern: Some(pattern),
            guard: Guard::default(),
            failures_left: FAILURES,
        };
        let answer = self.call(&mut desk.thread, call)?.spoken;
        Ok(answer.and_then(|answer| options.iter().position(|option| option == answer.reply())))
    }

    /// Reasons in free text under the task `reason`, then chooses under the task `choice`.
    pub fn decide(
        &mut self,
        mut desk: Desk,
        [reason, choice]: [&'static str; 2],
        values: Value,
        options: &[String],
    ) -> Flow<Option<usize>> {
        if options.len() < 2 {
            return Ok(options.first().map(|_| 0));
        }
        let place = self.hidden_place(&desk, "reasoning");
        let task = self.task(&desk, reason, context! { options => options.to_vec(), ..values }, 1);
        if let Some(reasoning) = self.write(&mut desk, place, task)? {
            desk.thread.sees.push(reasoning.key);
            desk.thread.record(reasoning.asked, reasoning.text.clone(), reasoning.text);
        }
        self.choose(&mut desk, choice, options)
    }

    /// None is the moderator, who is as free as any seat that has its model.
    pub fn is_unguided(&self, seat: Option<usize>) -> bool {
        let model = self.model_of(seat);
        self.setup.seats.iter().any(|seat| seat.unguided && seat.model == model)
    }

    /// None is the moderator.
    pub fn model_of(&self, seat: Option<usize>) -> String {
        seat.map_or(&self.setup.moderator_model, |seat| &self.setup.seats[seat].model).clone()
    }
}

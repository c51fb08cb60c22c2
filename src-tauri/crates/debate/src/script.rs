//! Lets a protocol be written as straight-line code. The code is replayed from its start against the
//! log: a step whose result is there returns it, and the first ones that have none halt the replay
//! and become the plan.

use std::collections::HashMap;

use crate::{
    Action, Body, Consult, Detail, Entry, Guard, Hit, Kind, Length, Likeness, MODERATOR,
    ModelCheck, Passage, Place, Plan, Setup, Shelved, Speech, Step, Turn, Word,
    dialogue::Live,
    moderator::Tension,
    speaking::{Chair, Said},
    stages,
    thread::Thread,
    wording::Wording,
};

/// A rejected turn is tried again this many times.
const RETRIES: usize = 2;
/// Leaves room for the remarks that stand just before and after a turn.
const ORDER_STEP: u32 = 10;

pub enum Halt {
    /// The plan has to run first.
    Pending,
    /// The rounds end here, for this reason.
    Closed(String),
}

pub type Flow<T> = Result<T, Halt>;

/// Everything about a call to a model but the conversation that it is made in.
pub struct Call {
    pub place: Place,
    pub model: String,
    pub shelf: Option<Shelved>,
    /// One for each attempt; the last serves for any further ones.
    pub wordings: Vec<Wording>,
    pub temperature: f32,
    pub may_repeat: bool,
    pub length: Length,
    pub pattern: Option<String>,
    pub guard: Guard,
    /// How many failures end it.
    pub failures_left: usize,
}

pub struct Outcome {
    /// None if it failed too often.
    pub spoken: Option<Spoken>,
    pub failures: Vec<String>,
}

pub struct Spoken {
    pub key: String,
    pub text: String,
    pub asked: String,
    pub opening: String,
    /// Which of the wordings it answered.
    pub wording: usize,
    pub model: String,
    pub sureness: f32,
}

impl Spoken {
    pub fn of(
        key: String,
        turn: &Turn,
        Wording { asked, opening }: &Wording,
        wording: usize,
    ) -> Self {
        let (text, model) = (turn.text.clone(), turn.model.clone());
        Self {
            key,
            text,
            asked: asked.clone(),
            opening: opening.clone(),
            wording,
            model,
            sureness: turn.sureness,
        }
    }
}

pub struct Script<'a> {
    pub setup: &'a Setup,
    log: HashMap<&'a str, &'a Body>,
    plan: Plan,
    order: u32,
    pub round: u32,
    pub rounds: u32,
    pub section: String,
    /// Whether the user can step in between turns, and the seats' absence ends the rounds.
    pub in_rounds: bool,
    /// One for each seat.
    pub chairs: Vec<Chair>,
    /// Every turn that a seat has taken in the open.
    pub said: Vec<Said>,
    pub live: Live,
    pub tension: Option<Tension>,
    /// Remarks that are made once a session, and have been.
    told: Vec<&'static str>,
}

impl<'a> Script<'a> {
    pub fn play(
        setup: &'a Setup,
        entries: &'a [Entry],
        protocol: impl FnOnce(&mut Self) -> Flow<()>,
    ) -> Plan {
        let mut script = Self {
            setup,
            log: entries.iter().map(|entry| (entry.key.as_str(), &entry.body)).collect(),
            plan: Plan::default(),
            order: 0,
            round: 1,
            rounds: setup.rounds,
            section: "Before we begin".into(),
            in_rounds: true,
            chairs: setup.seats.iter().map(|seat| Chair::new(setup, seat)).collect(),
            said: Vec::new(),
            live: Live::default(),
            tension: None,
            told: Vec::new(),
        };
        let is_over = entries.last().is_some_and(|last| matches!(last.body, Body::Finished { .. }));
        let halted = protocol(&mut script).is_err() && !is_over;
        let section = halted.then_some(script.section.as_str());
        Plan {
            stages: stages::stages(setup.kind, script.rounds, section, entries),
            rounds: (!script.live.closed).then_some(script.rounds),
            ..script.plan
        }
    }

    /// Moves past the places and rounds of entries that are not replayed.
    pub fn go_on_after(&mut self, entries: &[Entry]) {
        self.order = order_after(entries);
        let rounds = entries.iter().filter_map(|entry| Some(entry.body.shown()?.0.round));
        self.round = rounds.max().unwrap_or(self.round);
    }

    /// Plays the rounds, and says why they ended.
    pub fn hold(&mut self, rounds: fn(&mut Script) -> Flow<()>) -> Flow<String> {
        let because = match rounds(self) {
            Ok(()) => "its rounds were complete".to_owned(),
            Err(Halt::Closed(because)) => because,
            Err(Halt::Pending) => return Err(Halt::Pending),
        };
        self.in_rounds = false;
        Ok(because)
    }

    /// The next place in the transcript, for the moderator.
    pub fn place(&mut self, phase: &str, label: Option<&str>) -> Place {
        self.order += ORDER_STEP;
        Place {
            order: self.order,
            seat: MODERATOR.into(),
            speaker: "Moderator".into(),
            round: self.round,
            phase: phase.into(),
            section: self.section.clone(),
            label: label.map(str::to_owned),
            ..Place::default()
        }
    }

    /// The next place in the transcript, for a seat.
    pub fn seat_place(&mut self, seat: usize, phase: &str, label: Option<&str>) -> Place {
        let seat = &self.setup.seats[seat];
        Place { seat: seat.id.clone(), speaker: seat.name().into(), ..self.place(phase, label) }
    }

    /// Runs independent pieces of work side by side. Each has `room` places of its own, so that where
    /// its turns stand does not depend on how far the others have got.
    pub fn each<T, U>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        room: u32,
        mut work: impl FnMut(&mut Self, T) -> Flow<U>,
    ) -> Flow<Vec<U>> {
        let run = |item| {
            let end = self.order + room * ORDER_STEP;
            let result = work(self, item);
            assert!(self.order <= end, "a piece of work took more than its {room} places");
            self.order = end;
            result
        };
        together(items.into_iter().map(run).collect())
    }

    pub fn logged(&mut self, key: &str) -> Option<&'a Body> {
        // Something has been done since the last moment for a word from the user.
        self.log.get(key).copied().inspect(|_| self.plan.hearing = None)
    }

    /// An order after the last place and the remarks beside it, and before the next.
    pub fn between_places(&self) -> u32 {
        self.order + ORDER_STEP / 2
    }

    pub fn offer_hearing(&mut self, key: String) {
        self.plan.hearing.get_or_insert(key);
    }

    fn step(&mut self, key: String, action: impl FnOnce(&Self) -> Action) -> Flow<&'a Body> {
        self.logged(&key).ok_or_else(|| {
            let action = action(self);
            self.plan.steps.push(Step { key, action });
            Halt::Pending
        })
    }

    pub fn remark(&mut self, place: Place, text: &str) -> Flow<()> {
        self.step(key(&place), |_| Action::Remark {
            place: Box::new(place),
            text: text.into(),
            detail: None,
        })
        .map(drop)
    }

    /// A remark that has a structure.
    pub fn report(&mut self, place: Place, detail: Detail) -> Flow<()> {
        let key = key(&place);
        let remark = |_: &Self| Action::Remark {
            place: Box::new(place),
            text: detail.text(),
            detail: Some(Box::new(detail)),
        };
        self.step(key, remark).map(drop)
    }

    pub fn give_notices(&mut self) -> Flow<()> {
        self.each(&self.setup.notices, 1, |script, notice| script.say("notice", "Notice", notice))
            .map(drop)
    }

    /// A remark by the moderator in the next place.
    pub fn say(&mut self, phase: &str, label: &str, text: &str) -> Flow<()> {
        let place = self.place(phase, Some(label));
        self.remark(place, text)
    }

    /// Whether this is the first time that it is asked about `subject`.
    pub fn first_time(&mut self, subject: &'static str) -> bool {
        let first = !self.told.contains(&subject);
        self.told.push(subject);
        first
    }

    pub fn measure(&mut self, rows: Vec<String>, columns: Vec<String>) -> Flow<&'a Likeness> {
        let key = key(&self.place("measure", None));
        match self.step(key, |_| Action::Measure { rows, columns })? {
            Body::Measured(likeness) => Ok(likeness),
            _ => Err(Halt::Pending),
        }
    }

    pub fn look_up(&mut self, place: &Place, persona: &str, query: String) -> Flow<&'a [Passage]> {
        match self.step(format!("{}.shelf", key(place)), |_| Action::LookUp {
            persona: persona.into(),
            query,
        })? {
            Body::Found { passages } => Ok(passages),
            _ => Err(Halt::Pending),
        }
    }

    pub fn consult(&mut self, consult: Consult) -> Flow<(&'a [Hit], &'a [Vec<String>])> {
        let key = key(&self.place("consult", None));
        match self.step(key, |_| Action::Consult(consult))? {
            Body::Consulted { hits, each } => Ok((hits, each)),
            _ => Err(Halt::Pending),
        }
    }

    pub fn check_judge(&mut self, seat: usize) -> Flow<&'a ModelCheck> {
        let (key, seat) = (key(&self.place("check", None)), &self.setup.seats[seat]);
        match self
            .step(key, |_| Action::Check { seat: seat.id.clone(), model: seat.model.clone() })?
        {
            Body::Checked(check) => Ok(check),
            _ => Err(Halt::Pending),
        }
    }

    pub fn ask(&mut self, prompt: String, waits: bool) -> Flow<&'a Word> {
        self.answer(Action::Ask { prompt, waits, draft: None })
    }

    /// Waits for the user to accept a text, or to say it as it should be.
    pub fn offer(&mut self, prompt: &str, draft: &str) -> Flow<&'a Word> {
        self.answer(Action::Ask { prompt: prompt.into(), waits: true, draft: Some(draft.into()) })
    }

    fn answer(&mut self, ask: Action) -> Flow<&'a Word> {
        let key = key(&self.place("ask", None));
        match self.step(key, |_| ask)? {
            Body::Answered(word) => Ok(word),
            _ => Err(Halt::Pending),
        }
    }

    pub fn finish(&mut self, because: &str, notes: Vec<(String, String)>) -> Flow<()> {
        let failed = self.said.is_empty() && self.present().is_empty();
        self.end("finish".into(), because.into(), failed, notes)
    }

    pub fn fail(&mut self, because: &str) -> Flow<()> {
        self.end("finish".into(), because.into(), true, Vec::new())
    }

    pub fn end(
        &mut self,
        key: String,
        because: String,
        failed: bool,
        notes: Vec<(String, String)>,
    ) -> Flow<()> {
        self.step(key, |_| Action::Finish { because, failed, notes }).map(drop)
    }

    /// Says that a prompt which begins like `thread` will follow the steps planned so far.
    pub fn expect(&mut self, model: &str, thread: &Thread) {
        self.plan.ahead.push((model.to_owned(), thread.messages("")));
    }

    /// Follows a call through its attempts. Overflows condense `thread`.
    pub fn call(&mut self, thread: &mut Thread, call: Call) -> Flow<Outcome> {
        let (mut failures, mut rejections, mut attempt) = (Vec::new(), 0, 0);
        while failures.len() < call.failures_left {
            let key = if attempt == 0 {
                key(&call.place)
            } else {
                format!("{}#{attempt}", key(&call.place))
            };
            let wording = rejections.min(call.wordings.len() - 1);
            let Wording { asked, opening } = &call.wordings[wording];
            let speech = |script: &Self| {
                let setup = script.setup;
                // Under a tight cap, another try would end no better.
                let cap = setup
                    .turn_tokens
                    .filter(|&cap| cap < call.length.most && call.guard.sources.is_some());
                let most = cap.unwrap_or(call.length.most);
                let last_attempt =
                    rejections >= RETRIES || cap.is_some_and(|cap| cap < call.length.aim);
                Action::Speak(Box::new(Speech {
                    place: call.place.clone(),
                    model: call.model.clone(),
                    shelf: call.shelf.clone(),
                    messages: thread.messages(asked),
                    opening: opening.clone(),
                    sees: thread.sees.clone(),
                    can_condense: thread.can_condense(),
                    seed: seed(setup.seed, &key),
                    temperature: call.temperature,
                    may_repeat: call.may_repeat,
                    given: given(setup, &script.live.words, thread),
                    length: Length {
                        least: call.length.least.min(most / 2),
                        aim: call.length.aim.min(most / 2),
                        most,
                    },
                    pattern: call.pattern.clone(),
                    guard: Guard { opening: opening.clone(), last_attempt, ..call.guard.clone() },
                }))
            };
            match self.step(key.clone(), speech)? {
                Body::Turn(turn) if turn.failed => failures.extend(turn.rejected.clone()),
                Body::Turn(turn) if turn.rejected.is_some() => rejections += 1,
                Body::Turn(turn) => {
                    let spoken = Spoken::of(key, turn, &call.wordings[wording], wording);
                    return Ok(Outcome { spoken: Some(spoken), failures });
                }
                Body::Failed { cause } => failures.push(cause.clone()),
                Body::Overflowed { tokens, room } => {
                    thread.condense(asked, *tokens, *room);
                    self.tell_of_condensing(&call.place)?;
                }
                _ => return Err(Halt::Pending),
            }
            attempt += 1;
        }
        Ok(Outcome { spoken: None, failures })
    }

    /// Once a session. Its key is fixed, so it does not matter which call overflows first.
    fn tell_of_condensing(&mut self, before: &Place) -> Flow<()> {
        let text = "The debate has outgrown the context. From here on, speakers are shown older turns in condensed \
                    form; the question, their persona and their move stay whole.";
        let text = match self.setup.kind {
            Kind::Debate | Kind::Review => {
                "Some prompts outgrow the context. In those, designs, notes and found passages are shortened; the problem or the section, the persona and the task stay whole. A larger context avoids this."
            }
            _ => text,
        };
        let place = Box::new(beside(before, before.order - 1, "Condensed"));
        if self.first_time("condensed") {
            self.step("condensed".into(), |_| Action::Remark {
                place,
                text: text.into(),
                detail: None,
            })?;
        }
        Ok(())
    }
}

/// The user's words and documents that a speaker has before it.
fn given(setup: &Setup, words: &[String], thread: &Thread) -> String {
    let said = [setup.situation()].into_iter().chain(setup.passage.iter().chain(words).cloned());
    said.chain([thread.given.clone()]).collect::<Vec<_>>().join("\n")
}

/// The place of a notice by the moderator that goes with another place.
pub fn beside(other: &Place, order: u32, label: &str) -> Place {
    Place {
        order,
        seat: MODERATOR.into(),
        speaker: "Moderator".into(),
        round: other.round,
        phase: "notice".into(),
        section: other.section.clone(),
        label: Some(label.into()),
        ..Place::default()
    }
}

/// Unwraps results that were all asked for before any was looked at, so that they run together.
pub fn together<T>(results: Vec<Flow<T>>) -> Flow<Vec<T>> {
    results.into_iter().collect()
}

pub fn key(place: &Place) -> String {
    format!("{}.{}.{}", place.order, place.phase, place.seat)
}

/// A step depends only on steps in earlier places, and its key begins with its place.
pub fn order(key: &str) -> Option<u32> {
    key.split('.').next()?.parse().ok()
}

/// The first place after all of the entries.
pub fn order_after(entries: &[Entry]) -> u32 {
    let last = entries.iter().filter_map(|entry| order(&entry.key)).max().unwrap_or(0);
    (last + 1).next_multiple_of(ORDER_STEP)
}

/// FNV-1a, which unlike the standard hasher is the same in every build.
pub fn seed(session: u32, key: &str) -> u64 {
    let bytes = session.to_le_bytes().into_iter().chain(key.bytes());
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}

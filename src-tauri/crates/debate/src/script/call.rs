//! A call to a model, through all of its attempts.

use conclave_record::{Body, Phase, Place};

use super::{Action, Script, calculator::Help, misfit, seed};
use crate::{
    guard::{Figures, Guard},
    prompt::{Length, Shelved, Speech, Spoken, Stance, Thread, Wording},
    setup::Seat,
};

const TEMPERATURE: f32 = 0.4;
/// A rejected turn is tried again this many times.
const RETRIES: usize = 2;
/// A call that fails this often is given up, and so is a seat at a table.
pub const FAILURES: usize = 2;

/// Everything about a call to a model but the conversation that it is made in.
pub struct Call {
    pub place: Place,
    pub shelf: Option<Shelved>,
    /// One for each attempt; the last serves for any further ones.
    pub wordings: Vec<Wording>,
    pub temperature: f32,
    pub may_repeat: bool,
    pub length: Length,
    pub pattern: Option<String>,
    pub guard: Guard,
    pub stand: Option<Stance>,
    /// How many failures end it.
    pub failures_left: usize,
}

impl Call {
    /// Of free text, under the penalty on repeats. Its place tells whose model it is for.
    pub fn new(place: Place, wording: Wording, length: Length, guard: Guard) -> Self {
        Self {
            place,
            shelf: None,
            wordings: vec![wording],
            temperature: TEMPERATURE,
            may_repeat: false,
            length,
            pattern: None,
            guard,
            stand: None,
            failures_left: FAILURES,
        }
    }
}

pub struct Outcome {
    /// None if it failed too often.
    pub spoken: Option<Spoken>,
    pub failures: Vec<String>,
}

impl Script<'_> {
    /// Follows a call through its attempts. Overflows condense `thread`.
    pub async fn call(&self, thread: &mut Thread, call: Call) -> Outcome {
        let (mut failures, mut rejections, mut attempt) = (Vec::new(), 0, 0);
        // A turn is written again for a figure only once. After that, the sentence is dropped.
        let mut help: Option<Help> = None;
        while failures.len() < call.failures_left {
            let key = if attempt == 0 {
                call.place.key()
            } else {
                format!("{}#{attempt}", call.place.key())
            };
            let wording = rejections.min(call.wordings.len() - 1);
            let Wording { asked, opening } = &call.wordings[wording];
            let note = help.as_ref().map(|help| format!("\n{}", help.note));
            let asked = &format!("{asked}{}", note.unwrap_or_default());
            let speech = || {
                let setup = self.setup;
                // Under a tight cap, another try would end no better.
                let cap = setup
                    .turn_tokens
                    .filter(|&cap| cap < call.length.most && call.guard.sources.is_some());
                let most = cap.unwrap_or(call.length.most);
                let last_attempt =
                    rejections >= RETRIES || cap.is_some_and(|cap| cap < call.length.aim);
                let figures = call.guard.sources.as_ref().map(|sources| {
                    let sum = help.as_ref().and_then(|help| help.sum.clone());
                    self.figures(thread).hearing(&sources.heard).with(sum)
                });
                Action::Speak(Box::new(Speech {
                    place: call.place.clone(),
                    model: setup.model_of(self.seat_of(&call.place.seat)),
                    shelf: call.shelf.clone(),
                    messages: thread.messages(asked),
                    opening: opening.clone(),
                    sees: thread.sees.clone(),
                    can_condense: thread.can_condense() || thread.is_optional,
                    seed: seed(setup.seed, &key),
                    temperature: call.temperature,
                    may_repeat: call.may_repeat,
                    given: self.given(thread),
                    length: Length {
                        least: call.length.least.min(most / 2),
                        aim: call.length.aim.min(most / 2),
                        most,
                    },
                    pattern: call.pattern.clone(),
                    stand: call.stand.clone(),
                    guard: Guard {
                        opening: opening.clone(),
                        last_attempt,
                        figures,
                        drops_figures: last_attempt || help.is_some(),
                        ..call.guard.clone()
                    },
                }))
            };
            match self.step(key.clone(), call.place.order, speech).await {
                Body::Turn(turn) if turn.failed => failures.extend(turn.rejected),
                Body::Turn(turn) if turn.stray.is_some() => {
                    let stray = &turn.stray.unwrap_or_default();
                    help = Some(self.help_with((&call.place, &key), thread, stray).await);
                }
                Body::Turn(turn) if turn.rejected.is_some() => rejections += 1,
                Body::Turn(turn) => {
                    let spoken = Spoken {
                        key,
                        text: turn.text,
                        asked: asked.clone(),
                        opening: opening.clone(),
                        wording,
                        model: turn.model,
                        sureness: turn.sureness,
                    };
                    return Outcome { spoken: Some(spoken), failures };
                }
                Body::Failed { cause } => failures.push(cause),
                Body::Overflowed { .. } if thread.is_optional && !thread.can_condense() => break,
                Body::Overflowed { tokens, room } => {
                    thread.condense(asked, tokens, room);
                    self.tell_of_condensing(&call.place).await;
                }
                _ => misfit().await,
            }
            attempt += 1;
        }
        Outcome { spoken: None, failures }
    }

    /// Once a session. Its key is fixed, so it does not matter which call overflows first.
    async fn tell_of_condensing(&self, before: &Place) {
        let text = if self.setup.kind.is_conversation() {
            "The debate has outgrown the context. From here on, speakers are shown older turns in condensed \
             form; the question, their persona and their move stay whole."
        } else {
            "Some prompts outgrow the context. In those, designs, notes and found passages are shortened; \
             the problem or the section, the persona and the task stay whole. A larger context avoids this."
        };
        if self.first_time("condensed") {
            let place = self.moderators_place(before.order - 1, Phase::Notice, Some("Condensed"));
            self.remark_under("condensed".into(), place, text, None).await;
        }
    }

    /// All that the user has said and brought, apart from documents.
    pub fn users_texts(&self) -> Vec<String> {
        let later = self.setup.passage.iter().chain(&self.user.words).cloned();
        [self.setup.situation()].into_iter().chain(later).collect()
    }

    /// The same, with what a thread holds of their documents.
    pub(super) fn given(&self, thread: &Thread) -> String {
        format!("{}\n{}", self.users_texts().join("\n"), thread.given)
    }

    /// Those that a speaker may state: the user's, and at a table its persona's.
    pub fn figures(&self, thread: &Thread) -> Figures {
        let persona = if self.setup.kind.is_conversation() { &*thread.system } else { "" };
        Figures::new(
            &[&self.given(thread), &thread.vetted, persona].join("\n"),
            self.manner.designs,
        )
    }

    /// A guard that knows who may speak, and no more. None is the moderator.
    pub fn guard_for(&self, speaker: Option<usize>) -> Guard {
        let names = |seat: &Seat| [seat.name.clone(), seat.persona.profile.name.clone()];
        let others = self.setup.seats.iter().enumerate().filter(|(seat, _)| Some(*seat) != speaker);
        Guard {
            own_names: speaker
                .map_or(vec!["Moderator".into()], |seat| names(&self.setup.seats[seat]).into()),
            other_names: others.flat_map(|(_, seat)| names(seat)).collect(),
            ..Guard::default()
        }
    }
}

//! Seats that speak in the open, each keeping its own conversation: what the conversations and the
//! motion are built from.

mod after;
mod case;
mod desk;
mod estimate;
mod measure;
mod moves;
mod prompt;
pub mod sides;
mod turn;

pub use case::particulars;
use conclave_record::{Case, Hit, Kind, Outcome, Phase, Place, UserRole};
use conclave_text as text;
pub use estimate::{Turns, load};
use futures_util::future::join_all;
pub use measure::likeness;
pub use moves::Move;
pub use prompt::brief;

use crate::{
    care::Risk,
    guard::{Guard, Sources},
    prompt::Thread,
    script::{CLOSED_BY_USER, FAILURES, Script},
};

const TOPIC_WORDS: usize = 40;

/// The rounds were cut short, for this reason.
pub struct Closed(pub String);

pub type Flow<T> = Result<T, Closed>;

pub struct Table<'a> {
    pub script: Script<'a>,
    /// One for each seat.
    pub chairs: Vec<Chair>,
    /// Every turn that a seat has taken in the open.
    pub said: Vec<Said>,
    /// What the sides are for and against, if there are any.
    pub proposition: String,
    /// The seats that are for it and against it, and the judge's.
    pub bench: [usize; 3],
    /// What the user brought, as every prompt opens with it.
    pub brief: String,
    /// The same in their words alone.
    pub told: String,
    pub case: Case,
    /// The option that the user did not name.
    pub middle: Option<String>,
    /// Of harm to the user from someone else, and the words of theirs that were last read for it.
    pub danger: Risk,
    pub screened: String,
    /// The keys of the moderator's turns that the options, their weights and the user's questions come from.
    pub case_keys: Vec<String>,
    /// What the seats are reflecting on.
    outcome: Option<Outcome>,
    /// How many of the user's words are in the brief.
    briefed: usize,
    /// Whether the user can step in between turns, and the seats' absence ends the rounds.
    in_rounds: bool,
    /// How many of the user's words the chairs have been given.
    passed_on: usize,
}

/// A seat's state.
#[derive(Clone, Default)]
pub struct Chair {
    pub thread: Thread,
    failures: usize,
    /// The side that it has to keep to.
    pub side: Option<sides::Side>,
    /// The option that it has chosen.
    pub stand: Option<usize>,
    /// Whether it has been shown the user's sources, which it may quote from then on.
    has_evidence: bool,
    /// What the user has said since it last spoke.
    heard: Vec<String>,
    /// How many of the session's turns it has been handed.
    caught_up: usize,
    /// Its persona's ideas, the one that bears most on the question first.
    holds: Vec<String>,
    /// How many of them it has argued from.
    ideas: usize,
    pub moves: Vec<Move>,
}

impl Chair {
    /// What it argues from on an attempt at its next move.
    fn idea(&self, kind: Move, attempt: usize) -> Option<String> {
        let idea = self.holds.get((self.ideas + attempt) % self.holds.len().max(1));
        idea.filter(|_| kind.argues_from_an_idea()).cloned()
    }
}

/// A turn that a seat took in the open.
#[derive(Debug, Clone)]
pub struct Said {
    pub key: String,
    pub seat: usize,
    pub round: u32,
    pub kind: Move,
    /// The turn that it answers, as an index among these.
    pub target: Option<usize>,
    pub text: String,
    /// The idea of its persona that it was told to argue from.
    pub idea: Option<String>,
    /// The sentence that stands for it.
    pub point: String,
    /// What follows "because", where a seat of some strength began with the option that it chose.
    pub reason: Option<String>,
    /// How alike its point is to that of each turn up to the end of its round, once measured.
    pub likeness: Vec<f32>,
    /// How alike its text is to the user's situation, once measured.
    pub grounding: f32,
}

#[derive(Clone)]
pub struct Cue {
    pub seat: usize,
    pub kind: Move,
    pub phase: Phase,
    pub target: Option<usize>,
    /// A scene to react to, or the words of a passage to read.
    pub scene: Option<String>,
    /// What was found for it in the user's sources.
    pub evidence: Vec<Hit>,
}

impl Cue {
    pub fn new(seat: usize, kind: Move, phase: Phase, target: Option<usize>) -> Self {
        Self { seat, kind, phase, target, scene: None, evidence: Vec::new() }
    }
}

impl<'a> Table<'a> {
    pub fn new(script: Script<'a>) -> Self {
        let (setup, brief) = (script.setup, brief(script.setup));
        // A motion is a claim under debate, and nobody's case.
        let told = if setup.kind == Kind::Motion { Vec::new() } else { setup.own_words() };
        let particulars = told.into_iter().flat_map(particulars).collect();
        let chair = |seat| Chair {
            thread: prompt::thread(setup, seat, &brief),
            holds: seat.persona.holds(),
            ..Chair::default()
        };
        Self {
            passed_on: script.user.words.len(),
            script,
            chairs: setup.seats.iter().map(chair).collect(),
            said: Vec::new(),
            proposition: String::new(),
            bench: [0, 1, 2],
            case: Case { particulars, options: Vec::new() },
            middle: None,
            danger: Risk::None,
            screened: String::new(),
            case_keys: Vec::new(),
            outcome: None,
            briefed: 0,
            told: setup.situation(),
            brief,
            in_rounds: true,
        }
    }

    /// The seats that are not absent, eldest first.
    pub fn present(&self) -> Vec<usize> {
        let mut seats: Vec<_> =
            (0..self.chairs.len()).filter(|&seat| self.chairs[seat].failures < FAILURES).collect();
        seats.sort_by_key(|&seat| {
            self.script.setup.seats[seat].persona.profile.born.unwrap_or(i32::MAX)
        });
        seats
    }

    pub fn name(&self, seat: usize) -> &'a str {
        self.script.name(seat)
    }

    /// The last turn in which a seat made a claim.
    pub fn last_claim(&self, seat: usize) -> Option<usize> {
        self.said.iter().rposition(|said| said.seat == seat && said.kind != Move::Ask)
    }

    /// The question, short enough to repeat in each move.
    pub fn topic(&self) -> String {
        let topic = self.script.user.topic.as_ref().unwrap_or(&self.script.setup.question);
        let sentences = text::sentences(topic);
        let whole = text::words(topic).len() <= TOPIC_WORDS;
        text::leading(if whole { topic } else { sentences.last().unwrap_or(&"") }, TOPIC_WORDS)
    }

    pub fn keys(&self, turns: &[usize]) -> Vec<String> {
        turns.iter().map(|&turn| self.said[turn].key.clone()).collect()
    }

    /// The moderator's next place, for words that rest on `turns`.
    pub fn place_on(&mut self, turns: &[usize], phase: Phase, label: Option<&str>) -> Place {
        Place { rests_on: self.keys(turns), ..self.script.place(phase, label) }
    }

    /// Plays the rounds, and says why they ended.
    pub async fn hold(&mut self, rounds: impl AsyncFnOnce(&mut Self) -> Flow<()>) -> String {
        let ended = rounds(self).await;
        self.in_rounds = false;
        ended.map_or_else(|Closed(because)| because, |()| "its rounds were complete".into())
    }

    pub async fn speak_one(&mut self, cue: Cue) -> Flow<Option<usize>> {
        Ok(self.speak(vec![cue]).await?[0])
    }

    /// Has seats speak independently: none hears another of these turns. Returns each turn's index
    /// in `said`, or None for a seat that is absent. After the rounds it cannot fail.
    pub async fn speak(&mut self, mut cues: Vec<Cue>) -> Flow<Vec<Option<usize>>> {
        if cues.is_empty() {
            return Ok(Vec::new());
        }
        // Nobody is set to attack the option that they have chosen themselves.
        for cue in cues.iter_mut().filter(|cue| cue.kind.attacks()) {
            if cue.target.is_some_and(|turn| self.are_allies(cue.seat, self.said[turn].seat)) {
                cue.kind = Move::Build;
            }
        }
        let (known, mut turns) = (self.said.len(), Vec::new());
        // In a dialogue the user can step in between any two turns, so they are taken one by one.
        let is_live = self.in_rounds && self.script.setup.kind == Kind::Dialogue;
        for together in cues.chunks(if is_live { 1 } else { usize::MAX }) {
            self.pass_on_words();
            let place = |cue: &Cue| self.script.seat_place(cue.seat, cue.phase, None);
            let places: Vec<_> = together.iter().map(place).collect();
            let taken =
                together.iter().zip(places).map(|(cue, place)| self.take_turn(cue, place, known));
            for (cue, (chair, said)) in together.iter().zip(join_all(taken).await) {
                self.chairs[cue.seat] = chair;
                turns.push(said.is_some().then_some(self.said.len()));
                self.said.extend(said);
            }
            if is_live {
                self.script.user.unanswered = false;
                self.give_the_floor(turns.len() == cues.len()).await?;
            }
        }
        if self.in_rounds && self.present().is_empty() {
            return Err(Closed("every seat was absent".into()));
        }
        if self.in_rounds && !is_live {
            self.hear().await?;
        }
        Ok(turns)
    }

    fn pass_on_words(&mut self) {
        let words = &self.script.user.words;
        let new = &words[std::mem::replace(&mut self.passed_on, words.len())..];
        self.chairs.iter_mut().for_each(|chair| chair.heard.extend_from_slice(new));
    }

    /// A break at which the user can step in unasked.
    pub async fn hear(&mut self) -> Flow<()> {
        if self.script.hear().await { Err(Closed(CLOSED_BY_USER.into())) } else { Ok(()) }
    }

    /// `group_done` is false while seats that speak independently still have to.
    async fn give_the_floor(&mut self, group_done: bool) -> Flow<()> {
        let (prompt, waits) = match self.script.setup.role {
            UserRole::Observe => ("", false),
            UserRole::Participate => ("Say something, or let them go on.", true),
            UserRole::Moderate => ("Who speaks next?", true),
            UserRole::Questioner => ("What is your next question?", group_done),
        };
        self.listen(prompt, waits).await
    }

    pub async fn listen(&mut self, prompt: &str, waits: bool) -> Flow<()> {
        let word = self.script.ask(prompt, waits).await;
        self.script.take(word).await;
        if self.script.user.closed { Err(Closed(CLOSED_BY_USER.into())) } else { Ok(()) }
    }

    /// Ends the session, and then answers follow-ups. A seat goes on with its own conversation, and
    /// hears no question that was put to another.
    pub async fn finish(mut self, because: &str, notes: Vec<(String, String)>) {
        let failed = self.said.is_empty() && self.present().is_empty();
        self.script.finish_with(because, failed, notes).await;
        self.pass_on_words();
        while let Some((seat, question)) = self.script.follow_up().await {
            self.script.user.words.push(question.clone());
            self.passed_on += 1;
            self.chairs[seat].heard.push(question);
            self.chairs[seat].failures = 0;
            self.speak_one(Cue::new(seat, Move::Reply, Phase::FollowUp, None)).await.ok();
            self.script.answered(because).await;
        }
    }

    /// The guard for free text by a seat, or by the moderator, who has heard the first `known` turns.
    pub fn guard(&self, speaker: Option<usize>, known: usize) -> Guard {
        let profile = speaker.map(|seat| &self.script.setup.seats[seat].persona.profile);
        let mut heard = self.script.users_texts();
        heard.extend(self.said[..known].iter().map(|said| said.text.clone()));
        Guard {
            sources: Some(Sources {
                works: profile.map(|profile| profile.works.clone()).unwrap_or_default(),
                periods: profile
                    .iter()
                    .flat_map(|profile| &profile.periods)
                    .map(|period| period.tag.clone())
                    .collect(),
                heard: heard.join("\n"),
                documents: false,
            }),
            particulars: self.case.particulars.clone(),
            takes_as_given: !self.case.options.is_empty(),
            ..self.script.guard_for(speaker)
        }
    }
}

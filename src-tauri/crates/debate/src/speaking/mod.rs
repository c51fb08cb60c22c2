//! A seat takes a turn: what it may see, and what becomes of its words.

mod handing;

use minijinja::{context, value::Serde};

use crate::{
    Guard, Kind, Mode, Seat, Setup, Shelved,
    attribution::Sources,
    language_name,
    moves::Move,
    point,
    script::{self, Call, Flow, Halt, Script},
    text,
    thread::Thread,
    wording,
};

const TEMPERATURE: f32 = 0.7;
/// A seat that fails this often is absent.
pub const FAILURES: usize = 2;
/// In subagent mode, how many of its own earlier points a seat is reminded of.
const REBUILT_POINTS: usize = 3;

const TOPIC_WORDS: usize = 40;

/// A seat's state during a replay.
pub struct Chair {
    pub thread: Thread,
    pub failures: usize,
    /// The side that it has to keep to.
    pub side: Option<Side>,
    /// What the user has said since it last spoke.
    pub heard: Vec<String>,
    /// How many of the session's turns it has been handed.
    caught_up: usize,
    /// Its persona's ideas, the one that bears most on the question first.
    holds: Vec<String>,
    /// How many of them it has argued from.
    ideas: usize,
    moves: Vec<Move>,
}

#[derive(Clone)]
pub struct Side {
    /// "for" or "against".
    pub name: &'static str,
    /// The side as the first words of a sentence.
    pub stance: String,
}

impl Chair {
    pub fn new(setup: &Setup, seat: &Seat) -> Self {
        let (persona, profile) = (&seat.persona, &seat.persona.profile);
        let period = setup.period.as_ref().and_then(|tag| {
            profile.periods.iter().find(|period| period.tag.eq_ignore_ascii_case(tag))
        });
        let system = context! {
            passage => setup.passage.clone(),
            card => persona.card.clone(),
            sections => Serde(if seat.whole_persona { &persona.sections[..] } else { &[] }),
            dead => profile.died.is_some() || setup.persona_mode != Default::default(),
            mode => Serde(setup.persona_mode),
            period => Serde(period),
            periods => Serde(&profile.periods),
            works => Serde(&profile.works),
            lang => setup.lang.as_deref().and_then(language_name),
            notes => seat.notes.iter().map(|note| note.text.clone()).collect::<Vec<_>>(),
        };
        let thread = Thread::new(wording::render("persona", system), brief(setup));
        Self {
            thread,
            failures: 0,
            side: None,
            heard: Vec::new(),
            caught_up: 0,
            holds: persona.holds(),
            ideas: 0,
            moves: Vec::new(),
        }
    }
}

pub fn brief(setup: &Setup) -> String {
    let values = context! {
        kind => Serde(setup.kind),
        question => setup.question.clone(),
        about => setup.about.clone(),
        clarifications => Serde(&setup.clarifications),
    };
    wording::render("brief", values)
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
    /// The sentence that stands for it.
    pub point: String,
    /// How alike its point is to that of each turn up to the end of its round, once measured.
    pub likeness: Vec<f32>,
    /// How alike its text is to the user's situation, once measured.
    pub grounding: f32,
}

#[derive(Clone)]
pub struct Cue {
    pub seat: usize,
    pub kind: Move,
    pub phase: &'static str,
    pub target: Option<usize>,
    /// A scene to react to, or the words of a passage to read.
    pub scene: Option<String>,
}

impl Cue {
    pub fn new(seat: usize, kind: Move, phase: &'static str, target: Option<usize>) -> Self {
        Self { seat, kind, phase, target, scene: None }
    }
}

impl Script<'_> {
    /// The seats that are not absent, eldest first.
    pub fn present(&self) -> Vec<usize> {
        let mut seats: Vec<_> =
            (0..self.chairs.len()).filter(|&seat| self.chairs[seat].failures < FAILURES).collect();
        seats.sort_by_key(|&seat| self.setup.seats[seat].persona.profile.born.unwrap_or(i32::MAX));
        seats
    }

    pub fn name(&self, seat: usize) -> &str {
        self.setup.seats[seat].name()
    }

    /// Puts each seat's ideas in the order in which they bear on the question.
    pub fn rank_ideas(&mut self) -> Flow<()> {
        let ideas = self.chairs.iter().flat_map(|chair| chair.holds.clone()).collect();
        let subject = format!("{} {}", self.setup.situation(), self.live.words.join(" "));
        let mut bearings = self.measure(ideas, vec![subject])?.rows.iter().flatten();
        for chair in &mut self.chairs {
            let mut ranked: Vec<_> = chair
                .holds
                .drain(..)
                .map(|idea| (idea, bearings.next().copied().unwrap_or(0.0)))
                .collect();
            ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
            chair.holds = ranked.into_iter().map(|(idea, _)| idea).collect();
        }
        Ok(())
    }

    /// The last turn in which a seat made a claim.
    pub fn last_claim(&self, seat: usize) -> Option<usize> {
        self.said.iter().rposition(|said| said.seat == seat && said.kind != Move::Ask)
    }

    /// The question, short enough to repeat in each move.
    pub fn topic(&self) -> String {
        let topic = self.live.topic.as_ref().unwrap_or(&self.setup.question);
        let sentences = text::sentences(topic);
        let whole = text::words(topic).len() <= TOPIC_WORDS;
        text::leading(if whole { topic } else { sentences.last().unwrap_or(&"") }, TOPIC_WORDS)
    }

    pub fn speak_one(&mut self, cue: Cue) -> Flow<Option<usize>> {
        Ok(self.speak(vec![cue])?[0])
    }

    /// Has seats speak independently: none hears another of these turns. Returns each turn's index
    /// in `said`, or None for a seat that is absent.
    pub fn speak(&mut self, cues: Vec<Cue>) -> Flow<Vec<Option<usize>>> {
        let known = self.said.len();
        let mut turns = Vec::new();
        let open = self.in_rounds;
        for cue in &cues {
            let turn = self.take_turn(cue, known);
            if open && self.setup.kind == Kind::Dialogue {
                // The user can step in between any two turns.
                let turn = turn?;
                turns.push(Ok(turn));
                self.live.answered();
                self.hear_user(turns.len() == cues.len())?;
            } else {
                turns.push(turn);
            }
        }
        let turns = script::together(turns)?;
        if open && self.present().is_empty() {
            return Err(Halt::Closed("every seat was absent".into()));
        }
        if open && self.setup.kind != Kind::Dialogue {
            self.steer()?;
        }
        Ok(turns)
    }

    /// `known` is how many turns there were before those that are being taken together.
    fn take_turn(&mut self, cue: &Cue, known: usize) -> Flow<Option<usize>> {
        let seat = &self.setup.seats[cue.seat];
        let mut place = self.seat_place(cue.seat, cue.phase, None);
        if self.chairs[cue.seat].failures >= FAILURES {
            return Ok(None);
        }
        let target = cue.target.map(|target| self.said[target].clone());
        place.label = self.label(cue, target.as_ref());
        if let Some(target) = target.as_ref().filter(|target| target.seat != cue.seat) {
            place.target = Some(self.setup.seats[target.seat].id.clone());
            place.quote = (target.kind != Move::Ask).then(|| target.point.clone());
        }
        let meanwhile = self.meanwhile(cue, known);
        let wordings = self.wordings(cue, &place, &meanwhile)?;

        let (length, most_sentences) = cue.kind.length(seat.unguided);
        let call = Call {
            place: place.clone(),
            model: seat.model.clone(),
            shelf: seat.has_shelf.then(|| Shelved::Persona(seat.persona.id.clone())),
            wordings,
            temperature: TEMPERATURE,
            may_repeat: false,
            length,
            pattern: cue.kind.pattern(),
            guard: Guard {
                most_sentences,
                terse: (cue.kind == Move::Ask).then_some("?"),
                earlier: self.said[..known].iter().map(|said| said.text.clone()).collect(),
                ..self.guard(Some(cue.seat), known)
            },
            failures_left: FAILURES - self.chairs[cue.seat].failures,
        };
        let mut thread = std::mem::take(&mut self.chairs[cue.seat].thread);
        if self.setup.mode == Mode::Subagent {
            thread.rebuild(REBUILT_POINTS);
        }
        thread
            .sees
            .extend(meanwhile.iter().chain(&cue.target).map(|&turn| self.said[turn].key.clone()));
        let outcome = self.call(&mut thread, call);
        self.chairs[cue.seat].thread = thread;
        let outcome = outcome?;

        let situation = self.setup.situation();
        let names: Vec<_> = self.setup.seats.iter().map(Seat::name).collect();
        let chair = &mut self.chairs[cue.seat];
        chair.failures += outcome.failures.len();
        let Some(spoken) = outcome.spoken else {
            let cause = outcome.failures.last().map_or("", String::as_str);
            let text =
                format!("{} failed twice ({cause}) and is absent from here on.", seat.name());
            return self
                .remark(script::beside(&place, place.order + 1, "Absent"), &text)
                .map(|()| None);
        };
        let point = point::of_turn(&spoken, cue.kind, &situation, &names);
        chair.thread.record(
            spoken.asked,
            spoken.text.clone(),
            format!("Earlier you said: \"{point}\""),
        );
        chair.thread.sees.push(spoken.key.clone());
        chair.heard.clear();
        chair.ideas += usize::from(cue.kind.argues_from_an_idea()) + spoken.wording;
        chair.moves.push(cue.kind);
        if !cue.kind.is_blind() {
            chair.caught_up = known;
        }
        self.said.push(Said {
            key: spoken.key,
            seat: cue.seat,
            round: self.round,
            kind: cue.kind,
            target: cue.target,
            text: spoken.text,
            point,
            likeness: Vec::new(),
            grounding: 0.0,
        });
        Ok(Some(self.said.len() - 1))
    }

    /// The guard for free text by a seat, or by the moderator, who has heard the first `known` turns.
    pub fn guard(&self, speaker: Option<usize>, known: usize) -> Guard {
        let names = |seat: &Seat| [seat.name().to_owned(), seat.persona.profile.name.clone()];
        let profile = speaker.map(|seat| &self.setup.seats[seat].persona.profile);
        let others = self.setup.seats.iter().enumerate().filter(|(seat, _)| Some(*seat) != speaker);
        let mut heard = vec![self.setup.situation()];
        heard.extend(self.setup.passage.iter().chain(&self.live.words).cloned());
        heard.extend(self.said[..known].iter().map(|said| said.text.clone()));
        Guard {
            own_names: speaker
                .map_or(vec!["Moderator".into()], |seat| names(&self.setup.seats[seat]).into()),
            other_names: others.flat_map(|(_, seat)| names(seat)).collect(),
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
            ..Guard::default()
        }
    }
}

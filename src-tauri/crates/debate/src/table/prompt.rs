//! A seat's prompt: its persona, the question, and for each turn the others' points, an idea, a passage and its first words.

use conclave_record::{Clarification, Kind, Phase, Place};
use conclave_text as text;
use minijinja::{context, value::Serde};

use super::{Chair, Cue, Move, Said, Table};
use crate::{
    prompt::{Prompts, Thread, Wording, prompts},
    script,
    setup::{Seat, Setup},
};

static PERSONA: Prompts = prompts!("persona.jinja");
static BRIEF: Prompts = prompts!("brief.jinja");
static MOVE: Prompts = prompts!("move.jinja");

/// A seat's conversation before anything has been said.
pub fn thread(setup: &Setup, seat: &Seat, brief: &str) -> Thread {
    let (persona, profile) = (&seat.persona, &seat.persona.profile);
    let period = setup
        .period
        .as_ref()
        .and_then(|tag| profile.periods.iter().find(|period| period.tag.eq_ignore_ascii_case(tag)));
    let system = context! {
        passage => setup.passage.clone(),
        card => persona.card.clone(),
        sections => Serde(if seat.whole { &persona.sections[..] } else { &[] }),
        dead => profile.died.is_some() || setup.persona_mode != Default::default(),
        mode => Serde(setup.persona_mode),
        period => Serde(period),
        periods => Serde(&profile.periods),
        works => Serde(&profile.works),
        lang => setup.language(),
        counsels => setup.kind != Kind::Motion,
        notes => seat.notes.iter().map(|note| note.text.clone()).collect::<Vec<_>>(),
    };
    Thread::new(PERSONA.render(system).asked, brief.into())
}

pub fn plain_thinker(setup: &Setup, brief: &str) -> Thread {
    let system =
        context! { plain => true, dead => true, counsels => true, lang => setup.language() };
    Thread::new(PERSONA.render(system).asked, brief.into())
}

/// A line of the brief.
pub fn answered(question: &str, answer: &str) -> String {
    let clarifications = [Clarification { question: question.into(), answer: answer.into() }];
    BRIEF.render(context! { subject => "question", clarifications => Serde(&clarifications) }).asked
}

/// The brief of a case that the user has corrected.
pub fn restated(question: &str) -> String {
    BRIEF.render(context! { subject => "question", question }).asked
}

pub fn brief(setup: &Setup) -> String {
    let values = context! {
        subject => setup.kind.about().subject,
        question => setup.question.clone(),
        about => setup.about.clone(),
        clarifications => Serde(&setup.clarifications),
    };
    BRIEF.render(values).asked
}

/// With a stop, which an idea in a user's own persona may lack.
fn first_sentence(idea: &str) -> Option<String> {
    let first = text::sentences(idea).first()?.trim();
    Some(format!("{first}{}", if text::ends_sentence(first) { "" } else { "." }))
}

impl Table<'_> {
    /// What matters from the turns since a seat last spoke, besides the claim that it answers: each
    /// other seat's latest. A small model takes on the voice of whatever it reads, so it is handed
    /// one claim in all, unless its move is to weigh several.
    pub(super) fn meanwhile(&self, cue: &Cue, known: usize) -> Vec<usize> {
        // An unguided seat is shown all of the turn that it answers, and not only the claim.
        let unguided = self.script.setup.seats[cue.seat].unguided;
        let answered = cue.target.map(|target| self.said[target].seat).filter(|_| !unguided);
        let most = match cue.kind {
            kind if kind.is_blind() => 0,
            Move::Judge | Move::Synthesize => usize::MAX,
            _ if unguided || self.script.setup.seats[cue.seat].whole => usize::MAX,
            _ => usize::from(answered.is_none()),
        };
        let mut turns: Vec<usize> = Vec::new();
        for turn in (self.chairs[cue.seat].caught_up..known).rev() {
            let Said { seat, kind, .. } = self.said[turn];
            // A judge hears all of it.
            let covered =
                cue.kind != Move::Judge && turns.iter().any(|&other| self.said[other].seat == seat);
            if seat != cue.seat
                && Some(seat) != answered
                && kind != Move::Ask
                && !covered
                && turns.len() < most
            {
                turns.insert(0, turn);
            }
        }
        if cue.kind == Move::Judge {
            // Neither side always has the last word.
            let last = self.script.round as usize % 2;
            turns.sort_by_key(|&turn| self.said[turn].seat == last);
        }
        turns
    }

    pub(super) fn label(&self, cue: &Cue, target: Option<&Said>) -> Option<String> {
        let other =
            target.filter(|target| target.seat != cue.seat).map(|target| self.name(target.seat));
        let role = matches!(
            cue.phase,
            Phase::Thesis
                | Phase::Antithesis
                | Phase::Synthesis
                | Phase::Prosecution
                | Phase::Defence
                | Phase::Judgment
        );
        let verb = match cue.kind {
            Move::Ask => "questioning",
            Move::Annotate => "annotating",
            Move::Pushback => "pushing back on",
            Move::Change => "moved by",
            _ => "answering",
        };
        match other {
            _ if role => Some(cue.phase.to_string()),
            _ if cue.kind == Move::Reflect => Some("looking back".into()),
            Some(other) => Some(format!("{verb} {other}")),
            None => None,
        }
    }

    /// The move, then the ones to try if the turn is rejected.
    pub(super) async fn wordings(
        &self,
        cue: &Cue,
        chair: &mut Chair,
        place: &Place,
        meanwhile: &[usize],
    ) -> Vec<Wording> {
        let seat = &self.script.setup.seats[cue.seat];
        let shuffle = (script::seed(self.script.setup.seed, &seat.id) >> 32) as usize;
        let mut passage = None;
        if let Some(shelf) = &seat.shelf
            && cue.kind.argues_from_an_idea()
        {
            let query = format!("{} {}", self.topic(), chair.idea(cue.kind, 0).unwrap_or_default());
            let found = self.script.look_up(place, shelf, query).await;
            passage =
                found.get(chair.ideas / chair.holds.len().max(1) % found.len().max(1)).cloned();
        }

        if let Some(passage) = &passage {
            chair.thread.give(&passage.text);
        }

        cue.evidence.iter().for_each(|found| chair.thread.give(&found.text));

        let target = cue.target.map(|target| &self.said[target]);
        let stand = self.stand_of(cue.seat).filter(|_| chair.side.is_none());
        let rival = target.filter(|it| chair.side.is_none() && self.differ(cue.seat, it.seat));
        let other = target.map_or("", |target| self.name(target.seat));
        let line = |&turn: &usize| {
            let Said { seat: speaker, text, point, .. } = &self.said[turn];
            context! { name => self.name(*speaker), point => if seat.unguided { text } else { point }.clone() }
        };
        let wording = |attempt: usize| {
            let kind = if attempt == 1 && target.is_some() && self.stand_of(cue.seat).is_none() {
                cue.kind.instead()
            } else {
                cue.kind
            };
            let values = context! {
                move => Serde(kind),
                name => seat.name.clone(),
                other,
                claim => target.map(|target| target.point.clone()),
                meanwhile => meanwhile.iter().map(line).collect::<Vec<_>>(),
                heard => chair.heard.clone(),
                passage => Serde(&passage),
                evidence => Serde(&cue.evidence),
                stand => stand.clone(),
                counsels => self.script.setup.kind != Kind::Motion,
                is_first => chair.moves.is_empty(),
                rival => rival.and_then(|target| self.stand_of(target.seat)),
                idea => chair.idea(cue.kind, attempt).filter(|_| !seat.unguided),
                topic => self.topic(),
                scene => cue.scene.clone(),
                outcome => Serde(&self.outcome),
                maxim => chair.idea(cue.kind, attempt).as_deref().and_then(first_sentence),
                option => chair.stand.map(|index| index + 1),
                side => chair.side.as_ref().map(|side| side.name),
                stance => chair.side.as_ref().map(|side| side.stance.clone()),
                proposition => self.proposition.clone(),
            };
            let mut wording = MOVE.render(values);
            let own = kind.opener().and_then(|opener| seat.persona.profile.openers.get(&opener));
            if let Some(own) =
                own.filter(|own| !own.is_empty() && (chair.side.is_none() || kind == Move::Ask))
            {
                let used = chair.moves.iter().filter(|&&earlier| earlier == kind).count();
                wording.opening = text::one_line(
                    &own[(shuffle + used + attempt) % own.len()].replace("{other}", other),
                );
            }
            // A side has to be stated to be kept. So has a stand that the model might not share, and
            // a doubt about its own choice. A question has to begin as one, a reading with the passage, and a
            // reflection with an idea.
            let has_to_turn = kind == Move::Pushback && stand.is_some();
            let is_free = chair.side.is_none()
                && ![Move::Ask, Move::Read, Move::Reflect].contains(&kind)
                && !has_to_turn;
            if seat.unguided || (seat.capable && is_free) {
                wording.opening.clear();
            }
            let states_it = match kind {
                Move::Open | Move::Change => !seat.unguided || attempt > 0,
                Move::React => chair.moves.is_empty() && !seat.unguided,
                _ => kind.keeps_to_a_stand() && attempt > 0,
            };
            if let Some(stand) = stand.as_ref().filter(|_| states_it) {
                wording.opening = format!("{}, because", stand.trim_end_matches(['.', '!']));
            }
            wording.in_language(self.script.setup.language())
        };
        (0..3).map(wording).collect()
    }
}

//! A seat's prompt: its persona, the question, and for each turn the others' points, an idea, a passage and its first words.

use conclave_record::{Phase, Place};
use conclave_text as text;
use minijinja::{context, value::Serde};

use super::{Chair, Cue, Move, Said, Table};
use crate::{
    prompt::{Prompts, Thread, Wording},
    script,
    setup::{Seat, Setup},
};

static PERSONA: Prompts = Prompts::new(include_str!("persona.jinja"));
static BRIEF: Prompts = Prompts::new(include_str!("brief.jinja"));
static MOVE: Prompts = Prompts::new(include_str!("move.jinja"));

/// A seat's conversation before anything has been said.
pub fn thread(setup: &Setup, seat: &Seat) -> Thread {
    let (persona, profile) = (&seat.persona, &seat.persona.profile);
    let period = setup
        .period
        .as_ref()
        .and_then(|tag| profile.periods.iter().find(|period| period.tag.eq_ignore_ascii_case(tag)));
    let system = context! {
        passage => setup.passage.clone(),
        card => persona.card.clone(),
        sections => Serde(if seat.capable { &persona.sections[..] } else { &[] }),
        dead => profile.died.is_some() || setup.persona_mode != Default::default(),
        mode => Serde(setup.persona_mode),
        period => Serde(period),
        periods => Serde(&profile.periods),
        works => Serde(&profile.works),
        lang => setup.language(),
        notes => seat.notes.iter().map(|note| note.text.clone()).collect::<Vec<_>>(),
    };
    Thread::new(PERSONA.render(system).asked, brief(setup))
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
            _ if unguided || self.script.setup.seats[cue.seat].capable => usize::MAX,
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
            _ => "answering",
        };
        match other {
            _ if role => Some(cue.phase.to_string()),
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
        let holds = &chair.holds;
        let shuffle = (script::seed(self.script.setup.seed, &seat.id) >> 32) as usize;
        let ideas = chair.ideas;
        let idea = |attempt: usize| {
            holds
                .get((ideas + attempt) % holds.len().max(1))
                .filter(|_| cue.kind.argues_from_an_idea())
        };
        let mut passage = None;
        if let Some(shelf) = &seat.shelf
            && cue.kind.argues_from_an_idea()
        {
            let query = format!("{} {}", self.topic(), idea(0).map_or("", String::as_str));
            let found = self.script.look_up(place, shelf, query).await;
            passage = found.get(ideas / holds.len().max(1) % found.len().max(1)).cloned();
        }

        if let Some(passage) = &passage {
            chair.thread.give(&passage.text);
        }

        let target = cue.target.map(|target| &self.said[target]);
        let other = target.map_or("", |target| self.name(target.seat));
        let line = |&turn: &usize| {
            let Said { seat: speaker, text, point, .. } = &self.said[turn];
            context! { name => self.name(*speaker), point => if seat.unguided { text } else { point }.clone() }
        };
        let wording = |attempt: usize| {
            let kind = if attempt == 1 && target.is_some() && chair.side.is_none() {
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
                idea => idea(attempt).filter(|_| !seat.unguided).cloned(),
                topic => self.topic(),
                scene => cue.scene.clone(),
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
            if seat.unguided {
                wording.opening.clear();
            }
            wording.in_language(self.script.setup.language())
        };
        (0..3).map(wording).collect()
    }
}

//! What a seat is handed for its turn: the others' points, an idea, a passage and its first words.

use minijinja::{context, value::Serde};

use super::{Cue, Said};
use crate::{
    Place, language_name,
    moves::Move,
    script::{self, Flow, Script},
    text,
    wording::{self, Wording},
};

impl Script<'_> {
    /// What matters from the turns since a seat last spoke, besides the claim that it answers: each
    /// other seat's latest. A small model takes on the voice of whatever it reads, so it is handed
    /// one claim in all, unless its move is to weigh several.
    pub(super) fn meanwhile(&self, cue: &Cue, known: usize) -> Vec<usize> {
        // An unguided seat is shown all of the turn that it answers, and not only the claim.
        let unguided = self.setup.seats[cue.seat].unguided;
        let answered = cue.target.map(|target| self.said[target].seat).filter(|_| !unguided);
        let most = match cue.kind {
            kind if kind.is_blind() => 0,
            Move::Judge | Move::Synthesize => usize::MAX,
            _ if unguided || self.setup.seats[cue.seat].whole_persona => usize::MAX,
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
            let last = self.round as usize % 2;
            turns.sort_by_key(|&turn| self.said[turn].seat == last);
        }
        turns
    }

    pub(super) fn label(&self, cue: &Cue, target: Option<&Said>) -> Option<String> {
        let other =
            target.filter(|target| target.seat != cue.seat).map(|target| self.name(target.seat));
        let role = matches!(
            cue.phase,
            "thesis" | "antithesis" | "synthesis" | "prosecution" | "defence" | "judgment"
        );
        let verb = match cue.kind {
            Move::Ask => "questioning",
            Move::Annotate => "annotating",
            Move::Pushback => "pushing back on",
            _ => "answering",
        };
        match other {
            _ if role => Some(cue.phase.to_owned()),
            Some(other) => Some(format!("{verb} {other}")),
            None => None,
        }
    }

    /// The move, then the ones to try if the turn is rejected.
    pub(super) fn wordings(
        &mut self,
        cue: &Cue,
        place: &Place,
        meanwhile: &[usize],
    ) -> Flow<Vec<Wording>> {
        let seat = &self.setup.seats[cue.seat];
        let holds = self.chairs[cue.seat].holds.clone();
        let shuffle = (script::seed(self.setup.seed, &seat.id) >> 32) as usize;
        let ideas = self.chairs[cue.seat].ideas;
        let idea = |attempt: usize| {
            holds
                .get((ideas + attempt) % holds.len().max(1))
                .filter(|_| cue.kind.argues_from_an_idea())
        };
        let mut passage = None;
        if seat.has_shelf && cue.kind.argues_from_an_idea() {
            let query = format!("{} {}", self.topic(), idea(0).map_or("", String::as_str));
            let found = self.look_up(place, &seat.persona.id, query)?;
            passage = found.get(ideas / holds.len().max(1) % found.len().max(1));
        }

        if let Some(passage) = passage {
            self.chairs[cue.seat].thread.give(&passage.text);
        }

        let chair = &self.chairs[cue.seat];
        let target = cue.target.map(|target| &self.said[target]);
        let other = target.map_or("", |target| self.name(target.seat));
        let line = |&turn: &usize| {
            let Said { seat: speaker, text, point, .. } = &self.said[turn];
            context! { name => self.name(*speaker), point => if seat.unguided { text } else { point }.clone() }
        };
        let lang = self.setup.lang.as_deref().and_then(language_name);
        let wording = |attempt: usize| {
            let kind = if attempt == 1 && target.is_some() && chair.side.is_none() {
                cue.kind.instead()
            } else {
                cue.kind
            };
            let values = context! {
                move => Serde(kind),
                turn => self.said.len() + attempt,
                name => seat.name(),
                other,
                claim => target.map(|target| target.point.clone()),
                meanwhile => meanwhile.iter().map(line).collect::<Vec<_>>(),
                heard => chair.heard.clone(),
                passage => Serde(passage),
                idea => idea(attempt).filter(|_| !seat.unguided).cloned(),
                topic => self.topic(),
                scene => cue.scene.clone(),
                side => chair.side.as_ref().map(|side| side.name),
                stance => chair.side.as_ref().map(|side| side.stance.clone()),
                proposition => crate::trial::proposition(self.setup),
            };
            let mut wording = wording::wording("move", values);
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
            wording.in_language(lang.as_deref())
        };
        Ok((0..3).map(wording).collect())
    }
}

//! A seat takes a turn: what it may see, and what becomes of its words.

use conclave_record::{Kind, Mode, Place, key_sentence};
use conclave_text as text;

use super::{Chair, Cue, Move, Said, Table};
use crate::{
    guard::{Guard, first_person},
    prompt::{Scope, Shelved, Spoken},
    script::{Call, FAILURES},
};

const TEMPERATURE: f32 = 0.7;
/// In subagent mode, how many of its own earlier points a seat is reminded of.
const REBUILT_POINTS: usize = 3;

impl Table<'_> {
    /// `known` is how many turns there were before those that are being taken together.
    /// Returns the seat's chair as it is afterwards, and its turn unless it is absent.
    pub(super) async fn take_turn(
        &self,
        cue: &Cue,
        mut place: Place,
        known: usize,
    ) -> (Chair, Option<Said>) {
        let (setup, mut chair) = (self.script.setup, self.chairs[cue.seat].clone());
        let seat = &setup.seats[cue.seat];
        if chair.failures >= FAILURES {
            return (chair, None);
        }
        let target = cue.target.map(|target| &self.said[target]);
        place.label = self.label(cue, target);
        if let Some(target) = target.filter(|target| target.seat != cue.seat) {
            place.target = Some(setup.seats[target.seat].id.clone());
            place.quote = (target.kind != Move::Ask).then(|| target.point.clone());
        }
        let meanwhile = self.meanwhile(cue, known);
        let wordings = self.wordings(cue, &mut chair, &place, &meanwhile).await;

        chair.has_evidence |= !cue.evidence.is_empty();
        let (length, most_sentences) = cue.kind.length(seat.unguided);
        // In a follow-up, a seat may be asked about itself.
        let stands_apart =
            setup.kind == Kind::Encounter && !seat.unguided && cue.kind != Move::Reply;
        let call = Call {
            place: place.clone(),
            shelf: match chair.has_evidence {
                true => Some(Shelved::Documents(Scope::Sources)),
                false => seat.shelf.clone().map(Shelved::Persona),
            },
            // A small model cannot read a turn back, and its first words hold it to its stand.
            stand: self.stance_of(cue.seat).filter(|_| seat.capable && cue.kind.keeps_to_a_stand()),
            wordings,
            temperature: TEMPERATURE,
            may_repeat: false,
            length,
            pattern: cue.kind.pattern(),
            guard: Guard {
                most_sentences,
                avoided: if stands_apart {
                    first_person(setup.language().as_deref())
                } else {
                    Vec::new()
                },
                is_impersonal: stands_apart
                    && match cue.kind {
                        Move::Open | Move::React => true,
                        Move::Close | Move::Judge | Move::Reflect => false,
                        _ => chair.stand.is_some(),
                    },
                terse: (cue.kind == Move::Ask).then_some("?"),
                earlier: self.said[..known].iter().map(|said| said.text.clone()).collect(),
                ..self.guard(Some(cue.seat), known)
            },
            failures_left: FAILURES - chair.failures,
        };
        if setup.mode == Mode::Subagent {
            chair.thread.rebuild(REBUILT_POINTS);
        }
        let seen = meanwhile.iter().chain(&cue.target);
        chair.thread.sees.extend(seen.map(|&turn| self.said[turn].key.clone()));
        let outcome = self.script.call(&mut chair.thread, call).await;

        chair.failures += outcome.failures.len();
        let Some(spoken) = outcome.spoken else {
            let cause = outcome.failures.last().map_or("", String::as_str);
            let text = format!("{} failed twice ({cause}) and is absent from here on.", seat.name);
            self.script.notice_after(&place, "Absent", &text).await;
            return (chair, None);
        };
        let names: Vec<_> = setup.seats.iter().map(|seat| &*seat.name).collect();
        let point = point(&spoken, cue.kind, &setup.situation(), &names);
        // A weaker model's reason is seldom worth a place in the result.
        let has_chosen = seat.capable && chair.stand.is_some() && !self.has_sides();
        let reason = (spoken.text.strip_prefix(&spoken.opening))
            .filter(|_| has_chosen && spoken.opening.ends_with(" because"))
            .filter(|_| setup.language().is_none())
            .and_then(|rest| Some(text::one_line(text::sentences(rest).first()?)));
        let recalled = format!("Earlier you said: \"{point}\"");
        chair.thread.record(spoken.asked, spoken.text.clone(), recalled);
        chair.thread.sees.push(spoken.key.clone());
        chair.heard.clear();
        let idea = chair.idea(cue.kind, spoken.wording).filter(|_| !seat.unguided);
        chair.ideas += usize::from(cue.kind.argues_from_an_idea()) + spoken.wording;
        chair.moves.push(cue.kind);
        if !cue.kind.is_blind() {
            chair.caught_up = known;
        }
        let said = Said {
            key: spoken.key,
            seat: cue.seat,
            round: self.script.round,
            kind: cue.kind,
            target: cue.target,
            text: spoken.text,
            idea,
            point,
            reason,
            likeness: Vec::new(),
            grounding: 0.0,
        };
        (chair, Some(said))
    }
}

/// The sentence that stands for a turn.
fn point(turn: &Spoken, kind: Move, situation: &str, names: &[&str]) -> String {
    // First words that lead up to a clause are the persona file's or the protocol's, not the claim.
    let leads_up =
        [" because", " that"].iter().any(|end| turn.opening.ends_with(end)) && kind != Move::Ask;
    let rest = turn.text.strip_prefix(&turn.opening);
    let own = rest.filter(|rest| leads_up && rest.starts_with(' ')).unwrap_or(&turn.text);
    // A restatement is the other's view, not the speaker's.
    key_sentence(own, kind == Move::Restate, situation, names)
}

//! A seat takes a turn: what it may see, and what becomes of its words.

use conclave_record::{Kind, Mode, Place, key_sentence};
use conclave_text as text;

use super::{Chair, Cue, Move, Said, Table};
use crate::{
    guard::{Guard, first_person},
    prompt::{Length, Scope, Shelved, Spoken},
    script::{Call, FAILURES},
};

const TEMPERATURE: f32 = 0.7;
/// For a seat that takes frames, while it debates.
const ON_A_DECISION: f32 = 0.3;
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
        let (mut length, mut most_sentences) = cue.kind.length(seat.unguided);
        let frame = self.frame(cue);
        let (is_framed, argues) =
            (frame.is_some(), frame.as_ref().map_or([None; 2], |it| it.argues));
        let frame = frame.and_then(|frame| frame.pattern);
        if frame.is_some() {
            (length, most_sentences) = (Length { aim: length.most, ..length }, None);
        }
        let is_sober =
            self.takes_frames(cue.seat) && ![Move::Reply, Move::Reflect].contains(&cue.kind);
        // In a follow-up, a seat may be asked about itself.
        let stands_apart =
            setup.kind == Kind::Encounter && !seat.unguided && cue.kind != Move::Reply;
        // A closing grants that gain, and a seat that pushes back names it.
        let only_argues = is_framed && ![Move::Close, Move::Pushback].contains(&cue.kind);
        let forgone = self.forgone_by(cue.seat).filter(|_| only_argues);
        let call = Call {
            place: place.clone(),
            shelf: match chair.has_evidence {
                true => Some(Shelved::Documents(Scope::Sources)),
                false => seat.shelf.clone().map(Shelved::Persona),
            },
            // A small model cannot read a turn back, and its first words hold it to its stand.
            stand: self
                .stance_of(cue.seat, argues)
                .filter(|_| seat.capable && cue.kind.keeps_to_a_stand()),
            wordings,
            temperature: if is_sober { ON_A_DECISION } else { TEMPERATURE },
            may_repeat: false,
            length,
            pattern: frame.or(cue.kind.pattern()),
            guard: Guard {
                most_sentences,
                avoided: if stands_apart {
                    first_person(setup.language().as_deref())
                } else {
                    Vec::new()
                },
                is_impersonal: stands_apart && (is_framed || cue.kind == Move::Open),
                forgone: forgone.map(|(_, gain)| gain.into()),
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
        let after_stand = spoken.text.strip_prefix(&spoken.opening);
        let reason = after_stand
            .filter(|_| self.takes_frames(cue.seat) && spoken.opening.ends_with(" because"))
            .and_then(|rest| Some(text::one_line(text::sentences(rest).first()?)));
        let comes_first = is_framed || reason.is_some();
        let point = point(&spoken, (cue.kind, comes_first), &setup.situation(), &names);
        let recalled = format!("Earlier you said: \"{point}\"");
        chair.thread.record(spoken.asked, spoken.text.clone(), recalled);
        chair.thread.sees.push(spoken.key.clone());
        chair.heard.clear();
        let idea = self.idea_for(cue, &chair, spoken.wording);
        if !(is_framed && cue.kind == Move::Open) {
            chair.ideas += usize::from(cue.kind.argues_from_an_idea()) + spoken.wording;
        }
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

/// The sentence that stands for a turn. With `comes_first`, it is the first.
fn point(
    turn: &Spoken,
    (kind, comes_first): (Move, bool),
    situation: &str,
    names: &[&str],
) -> String {
    // First words that lead up to a clause are the persona file's or the protocol's, not the claim.
    let leads_up = [" because", " that", " but"].iter().any(|end| turn.opening.ends_with(end))
        && kind != Move::Ask;
    let rest = turn.text.strip_prefix(&turn.opening);
    let own = rest.filter(|rest| leads_up && rest.starts_with(' ')).unwrap_or(&turn.text);
    let own = text::sentences(own).into_iter().next().filter(|_| comes_first).unwrap_or(own);
    // A restatement is the other's view, not the speaker's.
    key_sentence(own, kind == Move::Restate, situation, names)
}

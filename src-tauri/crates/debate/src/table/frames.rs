//! The set forms of turns on a decision. A model of middling strength gets the case right in a sentence
//! that has one job, and wrong as it runs on. A frame gives each sentence its job, and ends the turn.

use conclave_record::served_as;
use conclave_text as text;

use super::{Cue, Move, Table};
use crate::prompt::any_of;

/// Words with no end of a sentence among them. A figure or a title may keep its point.
const WORDS: &str = r"([^\n.?!#*]|[0-9]\.[0-9]|(Dr|Mrs?|Ms|St)\.){8,}";
/// The same, up to the first ", but".
const GRANTED: &str = r"([^\n.,?!#*]|[0-9][.,][0-9]|, [^b\n]|, b[^u\n]){8,}";
/// What leads up to the cost, to what is still held, and to a question for the user.
const ACCEPT: &str = "But you must accept that";
const HOLD: &str = "I still hold that";
const ASK: &str = "Ask yourself:";

pub(super) struct Frame {
    /// A regular expression for what follows the move's first words. A seat on a server has none: most
    /// servers can only be asked for a form, and a seat that missed it twice would be absent.
    pub pattern: Option<String>,
    /// The words between which the speaker argues for its stand.
    pub argues: [Option<&'static str>; 2],
}

impl Table<'_> {
    /// Whether a seat argues, in English, for an option of its own choice, and on a model of middling
    /// strength. A weaker one has its persona's first words instead, and a stronger one would be cramped.
    pub(super) fn takes_frames(&self, seat: usize) -> bool {
        let own = &self.script.setup.seats[seat];
        own.capable
            && !(own.whole || own.unguided)
            && self.chairs[seat].stand.is_some()
            && !self.has_sides()
            && self.script.setup.language().is_none()
    }

    pub(super) fn frame(&self, cue: &Cue) -> Option<Frame> {
        let (sentence, question) = (format!(r#" {WORDS}[.!]["”]?"#), format!(r" {ASK} {WORDS}\?"));
        let (pattern, argues) = match cue.kind {
            Move::Open => {
                // Left to word the cost, a seat often gives another reason, or the other option's cost.
                let cost = self.weight_of(cue.seat).map(|weight| &*weight.cost).unwrap_or_default();
                let own = any_of(&[format!(" {}", text::uncapitalised(cost))]);
                let cost = if cost.is_empty() { &sentence } else { &own };
                (format!("{sentence}{sentence} {ACCEPT}{cost}"), [None, Some(ACCEPT)])
            }
            Move::Challenge | Move::Build => (format!("{sentence}{question}"), [None, Some(ASK)]),
            Move::Pushback => {
                // Left to name what a shared choice overlooks, a seat gives it the other option's cost.
                let is_shared = self.are_allies(cue.seat, self.said[cue.target?].seat);
                let (other, gain) = self.forgone_by(cue.seat).filter(|_| is_shared)?;
                let [course, gain] = [&self.urged(other), gain].map(text::uncapitalised);
                let lost = format!(" if you {}, {gain}", course.trim_end_matches('.'));
                (any_of(&[lost]) + &question, [None; 2])
            }
            Move::Defend => (format!("{sentence}{sentence}"), [None; 2]),
            Move::Close => (
                format!(r" {GRANTED}(, but|\. Yet) {HOLD}{sentence}{question}"),
                [HOLD, ASK].map(Some),
            ),
            _ => return None,
        };
        let is_local = served_as(&self.script.setup.seats[cue.seat].model).is_none();
        self.takes_frames(cue.seat).then(|| Frame { pattern: is_local.then_some(pattern), argues })
    }
}

//! What a table reads and writes.

use crate::setup::{Load, Setup};

/// How many of each there are in a part of a session.
pub struct Turns {
    /// Speeches that are written together.
    pub together: f64,
    /// Those that wait for each other.
    pub alone: f64,
    pub choices: f64,
}

/// `remarks` counts the moderator's sentences and the seats' notes, in all.
pub fn load(setup: &Setup, round: Turns, close: Turns, remarks: f64) -> Load {
    let (n, rounds) = (setup.seats.len() as f64, f64::from(setup.rounds));
    let passage = setup.passage.as_ref().map_or(0, String::len);
    let situation = (setup.situation().len() + passage) as f64 / 4.0;
    let persona =
        if setup.seats.iter().any(|seat| seat.whole) { 1500.0 } else { 350.0 } + situation;
    let speech = if setup.seats.iter().any(|seat| seat.unguided) { 200.0 } else { 105.0 };
    let [speech, remark] = [speech, 35.0].map(|tokens| setup.capped(tokens));
    let together = rounds * round.together + close.together;
    let alone = rounds * round.alone + close.alone;
    let choices = rounds * round.choices + close.choices;
    let heard = (together + alone) * 200.0;
    let own = persona + (heard + (together + alone) * speech) / n;
    Load {
        read: n * persona + 200.0 + situation + heard + (remarks + choices) * 100.0,
        alone: alone * speech + choices * remark,
        together: together * speech + remarks * remark,
        depth: (persona + own) / 2.0,
        held: [200.0 + situation, own],
    }
}

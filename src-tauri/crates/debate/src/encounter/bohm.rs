//! A Bohm dialogue: the seat most moved by the last turn speaks.

use minijinja::context;

use crate::{
    moves::Move,
    script::{Flow, Script},
    speaking::Cue,
};

pub fn round(script: &mut Script) -> Flow<()> {
    for _ in script.present() {
        let Some(last) = script.said.len().checked_sub(1) else {
            script.speak_one(Cue::new(script.present()[0], Move::Open, "opening", None))?;
            continue;
        };
        let cue = match most_moved(script, last)? {
            Some(seat) => response(script, seat, last)?,
            None => Cue::new(script.present()[0], Move::GoOn, "response", None),
        };
        script.speak_one(cue)?;
    }
    Ok(())
}

/// Nobody speaks twice running, and a seat that has waited a whole round's turns is next.
fn most_moved(script: &mut Script, last: usize) -> Flow<Option<usize>> {
    let (speaker, present) = (script.said[last].seat, script.present());
    let mut seats: Vec<_> = present.iter().copied().filter(|&seat| seat != speaker).collect();
    seats.sort_by_key(|&seat| script.last_claim(seat));
    // A seat that has not spoken yet counts as having waited since just before the start.
    let waited = |seat: usize| script.last_claim(seat).map_or(last + 2, |turn| last - turn);
    if let Some(&starved) = seats.first().filter(|&&seat| waited(seat) >= present.len()) {
        return Ok(Some(starved));
    }
    let names: Vec<_> = seats.iter().map(|&seat| script.name(seat).to_owned()).collect();
    let values = context! { a => script.name(speaker), claim => script.said[last].point.clone() };
    let desk = script
        .moderator_desk(seats.iter().filter_map(|&seat| script.last_claim(seat)).chain([last]));
    let choice = script.decide(desk, ["who_reason", "who"], values, &names)?;
    Ok(seats.get(choice.unwrap_or(0)).copied())
}

/// A dissenter first restates the other's view. Small models agree with nearly anything, so a seat
/// whose persona opposes the speaker's is not asked.
pub fn response(script: &mut Script, seat: usize, turn: usize) -> Flow<Cue> {
    let (seats, said) = (&script.setup.seats, script.said[turn].clone());
    let dissents = seats[seat].persona.opposes(&seats[said.seat].persona) || {
        let mut desk = script.seat_desk(seat);
        desk.thread.sees.push(said.key);
        let values = context! { a => script.name(said.seat), claim => said.point };
        script.decide(
            desk,
            ["agree_reason", "agree"],
            values,
            &["disagree".into(), "agree".into()],
        )? != Some(1)
    };
    Ok(Cue::new(seat, if dissents { Move::Restate } else { Move::Build }, "response", Some(turn)))
}

//! A Bohm dialogue: the seat most moved by the last turn speaks.

use conclave_record::Phase;
use minijinja::context;

use super::PROMPTS;
use crate::table::{Cue, Flow, Move, Table};

pub async fn round(table: &mut Table<'_>) -> Flow<()> {
    for _ in table.present() {
        let Some(last) = table.said.len().checked_sub(1) else {
            table.speak_one(Cue::new(table.present()[0], Move::Open, Phase::Opening, None)).await?;
            continue;
        };
        let cue = match most_moved(table, last).await {
            Some(seat) => response(table, seat, last).await,
            None => Cue::new(table.present()[0], Move::GoOn, Phase::Response, None),
        };
        table.speak_one(cue).await?;
    }
    Ok(())
}

/// Nobody speaks twice running, and a seat that has waited a whole round's turns is next.
async fn most_moved(table: &mut Table<'_>, last: usize) -> Option<usize> {
    let (speaker, present) = (table.said[last].seat, table.present());
    let mut seats: Vec<_> = present.iter().copied().filter(|&seat| seat != speaker).collect();
    seats.sort_by_key(|&seat| table.last_claim(seat));
    // A seat that has not spoken yet counts as having waited since just before the start.
    let waited = |seat: usize| table.last_claim(seat).map_or(last + 2, |turn| last - turn);
    if let Some(&starved) = seats.first().filter(|&&seat| waited(seat) >= present.len()) {
        return Some(starved);
    }
    let names: Vec<_> = seats.iter().map(|&seat| table.name(seat).to_owned()).collect();
    let values = context! { a => table.name(speaker), claim => table.said[last].point.clone(), options => names.clone() };
    let mut desk = table.moderator_desk();
    for said in
        seats.iter().filter_map(|&seat| table.last_claim(seat)).map(|turn| &table.said[turn])
    {
        desk.thread.note(format!("{} said: \"{}\"", table.name(said.seat), said.point));
        desk.thread.sees.push(said.key.clone());
    }
    desk.thread.sees.push(table.said[last].key.clone());
    let wordings = ["who_reason", "who"].map(|task| PROMPTS.wording(task, values.clone()));
    let choice = table.decide(desk, wordings, &names).await;
    seats.get(choice.unwrap_or(0)).copied()
}

/// A dissenter first restates the other's view. Small models agree with nearly anything, so a seat
/// whose persona opposes the speaker's is not asked. Nor is one with a stand, which settles it.
pub async fn response(table: &mut Table<'_>, seat: usize, turn: usize) -> Cue {
    let (seats, said) = (&table.script.setup.seats, table.said[turn].clone());
    let dissents = table.chairs[seat].stand.is_some()
        || seats[seat].persona.opposes(&seats[said.seat].persona)
        || {
            let mut desk = table.seat_desk(seat);
            desk.thread.sees.push(said.key);
            let options = ["disagree", "agree"].map(String::from);
            let values = context! { a => table.name(said.seat), claim => said.point, options => options.to_vec() };
            let wordings =
                ["agree_reason", "agree"].map(|task| PROMPTS.wording(task, values.clone()));
            table.decide(desk, wordings, &options).await != Some(1)
        };
    Cue::new(seat, if dissents { Move::Restate } else { Move::Build }, Phase::Response, Some(turn))
}

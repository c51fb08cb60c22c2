//! What the moderator does after a round: measures it, notes it, and applies the checks.

use std::collections::{BTreeMap, BTreeSet};

use conclave_record::{Phase, Section, Unchecked};

use super::{
    checks::{self, Points},
    notes::{Tension, note_round},
};
use crate::{
    checker::Pair,
    script::each,
    table::{Closed, Cue, Flow, Move, Table},
};

/// No check closes an encounter before this round has ended.
const FIRST_ROUND_TO_CLOSE: u32 = 2;

/// What the moderator keeps for the close.
#[derive(Default)]
pub struct Noted {
    /// The latest.
    pub tension: Option<Tension>,
    /// Why some points could not be compared.
    pub unchecked: Option<Unchecked>,
}

/// The turns of this round.
fn round_turns(table: &Table) -> Vec<usize> {
    (0..table.said.len()).filter(|&turn| table.said[turn].round == table.script.round).collect()
}

pub async fn moderate(table: &mut Table<'_>, noted: &mut Noted) -> Flow<()> {
    let turns = round_turns(table);
    if turns.is_empty() || table.script.setup.seats.len() < 2 {
        return Ok(());
    }
    table.script.enter(Section::ModeratorsNotes);
    let method = table.measure_turns().await;
    let (said, latest) = (table.said.clone(), latest_pairs(table));
    let mut points = Points { said: &said, round: &turns, method, relations: BTreeMap::new() };
    let pairs: BTreeSet<_> =
        points.pairs().chain(latest.iter().map(|&[a, b]| [a.min(b), a.max(b)])).collect();
    let compared = each(&mut table.script, &pairs, 1, async |script, &[a, b]| {
        script.compare(Pair::Statements(said[a].point.clone(), said[b].point.clone())).await
    })
    .await;
    let is_foreign =
        table.script.setup.language().is_some() || compared.contains(&Err(Unchecked::Language));
    for (pair, compared) in pairs.into_iter().zip(compared) {
        match compared {
            Ok(found) => drop(points.relations.insert(pair, found.relation)),
            Err(why) => noted.unchecked = Some(why),
        }
    }
    noted.tension = note_round(table, &points, latest).await.or(noted.tension.take());
    if let Some(&last) = turns.last().filter(|_| has_just_united(table))
        && let Some(seat) = most_opposed(table, said[last].seat)
    {
        return ask_for_pushback(table, "All have chosen alike.", seat, last).await;
    }
    // The embedder knows only English too.
    if is_foreign {
        return Ok(());
    }
    // While the user is speaking, it is for them to close.
    let may_close = table.script.round >= FIRST_ROUND_TO_CLOSE
        && table.script.round < table.script.rounds
        && table.script.user.spoke_in != Some(table.script.round);
    if let Some(same) = points.repeated().filter(|_| may_close) {
        let because =
            format!("the same point was made three times: “{}”", table.said[same[2]].point);
        return close_early(table, because, &same).await;
    }
    if may_close && checks::gone_generic(&table.said, &turns, method) {
        let because = "the turns had gone generic and left your situation";
        return close_early(table, because.into(), &turns).await;
    }
    // On a decision the stands show whether the seats agree, however alike their words are.
    if !table.case.options.is_empty() {
        return Ok(());
    }
    if let Some([turn, answered]) = points.feigned_dissent() {
        let (name, other) = (table.name(said[turn].seat), table.name(said[answered].seat));
        let why = format!("{name} set out to disagree with {other}, and made the same point.");
        ask_for_pushback(table, &why, said[turn].seat, answered).await?;
    } else if points.agreed_too_easily()
        && let Some(&last) = turns.last()
        && let Some(seat) = most_opposed(table, said[last].seat)
    {
        ask_for_pushback(table, "Agreement came too easily.", seat, last).await?;
    }
    Ok(())
}

/// Whether all stand for one option, and nobody has pressed on it yet.
fn has_just_united(table: &Table) -> bool {
    let seats = table.present();
    seats.iter().all(|&seat| table.are_allies(seat, seats[0]))
        && table.said.iter().all(|said| said.kind != Move::Pushback)
}

/// Every two of the seats' latest claims.
fn latest_pairs(table: &Table) -> Vec<[usize; 2]> {
    let latest: Vec<_> =
        table.present().into_iter().filter_map(|seat| table.last_claim(seat)).collect();
    let with_later = |(at, &a): (usize, &usize)| latest[at + 1..].iter().map(move |&b| [a, b]);
    latest.iter().enumerate().flat_map(with_later).collect()
}

async fn close_early(table: &mut Table<'_>, because: String, turns: &[usize]) -> Flow<()> {
    let place = table.place_on(turns, Phase::Check, Some("Closing early"));
    let stop = if because.ends_with('”') { "" } else { "." };
    table.script.remark(place, &format!("We close early, because {because}{stop}")).await;
    Err(Closed(because))
}

/// By nature, to `speaker`.
fn most_opposed(table: &Table, speaker: usize) -> Option<usize> {
    let seats = &table.script.setup.seats;
    let others = table.present().into_iter().rev().filter(|&seat| seat != speaker);
    others.max_by_key(|&seat| seats[seat].persona.opposes(&seats[speaker].persona))
}

async fn ask_for_pushback(table: &mut Table<'_>, why: &str, seat: usize, on: usize) -> Flow<()> {
    let text = format!("{why} {}, find the tension and push back.", table.name(seat));
    table.script.say(Phase::Check, "Too easy", &text).await;
    table.speak_one(Cue::new(seat, Move::Pushback, Phase::Pushback, Some(on))).await.map(drop)
}

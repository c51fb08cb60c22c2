//! What the moderator does after a round: measures it, notes it, and applies the checks.

use conclave_record::{Phase, Section};
use futures_util::future::join_all;
use minijinja::context;

use super::{checks, wording};
use crate::table::{Closed, Cue, Flow, Move, Table, likeness};

/// No check closes an encounter before this round has ended.
const FIRST_ROUND_TO_CLOSE: u32 = 2;

/// The latest point of tension, for the close.
pub struct Tension {
    pub turns: [usize; 2],
    pub text: Option<String>,
}

/// The turns of this round.
fn round_turns(table: &Table) -> Vec<usize> {
    (0..table.said.len()).filter(|&turn| table.said[turn].round == table.script.round).collect()
}

pub async fn moderate(table: &mut Table<'_>, tension: &mut Option<Tension>) -> Flow<()> {
    let turns = round_turns(table);
    if turns.is_empty() || table.script.setup.seats.len() < 2 {
        return Ok(());
    }
    table.script.enter(Section::ModeratorsNotes);
    let method = table.measure_turns().await;
    *tension = note_round(table, &turns).await.or(tension.take());
    // The embedder and the checks' word lists know only English.
    if table.script.setup.language().is_some() {
        return Ok(());
    }
    // While the user is speaking, it is for them to close.
    let may_close = table.script.round >= FIRST_ROUND_TO_CLOSE
        && table.script.round < table.script.rounds
        && table.script.user.spoke_in != Some(table.script.round);
    if let Some(same) = checks::repeated_point(&table.said, &turns, method).filter(|_| may_close) {
        let because =
            format!("the same point was made three times: “{}”", table.said[same[2]].point);
        return close_early(table, because, &same).await;
    }
    if may_close && checks::gone_generic(&table.said, &turns, method) {
        let because = "the turns had gone generic and left your situation";
        return close_early(table, because.into(), &turns).await;
    }
    if checks::agreed_too_easily(&table.said, &turns, method) {
        ask_for_pushback(table, &turns).await?;
    }
    Ok(())
}

/// Code picks who is furthest apart and who is closest; the model words it.
async fn note_round(table: &mut Table<'_>, turns: &[usize]) -> Option<Tension> {
    let latest: Vec<_> =
        table.present().into_iter().filter_map(|seat| table.last_claim(seat)).collect();
    let with_later = |(at, &a): (usize, &usize)| latest[at + 1..].iter().map(move |&b| [a, b]);
    let mut pairs: Vec<_> = latest.iter().enumerate().flat_map(with_later).collect();
    let accord = |&[a, b]: &[usize; 2]| {
        let opposed = |turn: usize| table.chairs[table.said[turn].seat].side.is_some();
        likeness(&table.said, a, b) + f32::from(checks::same_side(&table.said, a, b))
            - 2.0 * f32::from(opposed(a) && opposed(b))
    };
    pairs.sort_by(|a, b| accord(a).total_cmp(&accord(b)));
    let (apart, close) = (*pairs.first()?, *pairs.last()?);

    let desk = table.moderator_desk(
        turns.iter().copied().chain(latest).collect::<std::collections::BTreeSet<_>>(),
    );
    let notes = [
        ("tension", "Tension", &apart[..]),
        ("convergence", "Convergence", &close),
        ("emerging", "Emerging", &[]),
    ];
    let notes = notes.map(|(task, label, pair)| {
        let who = |at: usize| pair.get(at).map(|&turn| table.name(table.said[turn].seat));
        let wording = wording(table, task, context! { a => who(0), b => who(1) });
        (table.place_on(pair, Phase::Notes, Some(label)), wording)
    });
    let write = async |(place, wording)| table.write(&mut desk.clone(), place, wording, 1).await;
    let text = join_all(notes.into_iter().map(write)).await.swap_remove(0).map(|note| note.text);
    Some(Tension { turns: apart, text })
}

async fn close_early(table: &mut Table<'_>, because: String, turns: &[usize]) -> Flow<()> {
    let place = table.place_on(turns, Phase::Check, Some("Closing early"));
    let stop = if because.ends_with('”') { "" } else { "." };
    table.script.remark(place, &format!("We close early, because {because}{stop}")).await;
    Err(Closed(because))
}

/// The seat most opposed by nature to the last speaker is told to find the tension.
async fn ask_for_pushback(table: &mut Table<'_>, turns: &[usize]) -> Flow<()> {
    let Some(&last) = turns.last() else { return Ok(()) };
    let speaker = table.said[last].seat;
    let others = table.present().into_iter().rev().filter(|&seat| seat != speaker);
    let opposed = |&seat: &usize| {
        table.script.setup.seats[seat].persona.opposes(&table.script.setup.seats[speaker].persona)
    };
    let Some(seat) = others.max_by_key(opposed) else { return Ok(()) };
    let text =
        format!("Agreement came too easily. {}, find the tension and push back.", table.name(seat));
    table.script.say(Phase::Check, "Too easy", &text).await;
    table.speak_one(Cue::new(seat, Move::Pushback, Phase::Pushback, Some(last))).await.map(drop)
}

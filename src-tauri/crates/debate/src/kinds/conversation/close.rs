//! The close, which always happens: closings, the summary, the insights, and what seats remember.

use conclave_record::{Phase, Section};
use futures_util::future::join_all;
use minijinja::context;

use super::{
    moderator::{Noted, Tension},
    wording,
};
use crate::table::{Cue, Move, Table, likeness};

const FEWEST_OBSERVATIONS: usize = 3;
const MOST_OBSERVATIONS: usize = 5;
/// `{}` is a seat's name.
const LEADS: [&str; 3] = [
    "If {} is right, then for you this means",
    "What {} brings out in your situation is that",
    "Seen as {} sees it, you",
];

/// Returns what each persona, by id, is to remember.
pub async fn run(
    table: &mut Table<'_>,
    Noted { tension, unchecked }: Noted,
) -> Vec<(String, String)> {
    let (setup, debated) = (table.script.setup, table.said.len());
    table.script.enter(Section::Closings);
    table.measure_turns().await;
    let chosen = observed_turns(table, tension.is_some());
    let apart = tension.as_ref().map(|tension| tension.turns);
    let desk = table.moderator_desk(apart.into_iter().flatten());
    let closing = |seat| Cue::new(seat, Move::Close, Phase::Closing, None);
    table.script.expect(Some((&setup.moderator_model, &desk.thread)));
    table.speak(table.present().into_iter().map(closing).collect()).await.ok();
    table.script.expect(None);

    summarize(table, tension, debated).await;
    if let Some(why) = unchecked {
        let text = format!(
            "Not all points were checked for repetition and easy agreement, because {why}. \
             For the same reason, any figure that a speaker suggested was left out."
        );
        table.script.say(Phase::Notice, "Not checked", &text).await;
    }
    give_insights(table, &chosen, apart.filter(|_| chosen.len() < MOST_OBSERVATIONS)).await;
    if setup.remember { remember(table).await } else { Vec::new() }
}

/// One on each of the `chosen` turns, one on two that `clash`, and then what to do next.
async fn give_insights(table: &mut Table<'_>, chosen: &[usize], clash: Option<[usize; 2]>) {
    table.script.enter(Section::Insights);
    let mut tasks = Vec::new();
    let mut add = |table: &mut Table, (phase, label), turns: &[usize], wording, sentences| {
        let place = table.place_on(turns, phase, label);
        // Shown other turns than the two that clash, a small model mixes up who said what.
        let mut desk = table.moderator_desk(turns.iter().copied().filter(|_| turns.len() > 1));
        desk.thread.sees.extend(place.rests_on.clone());
        tasks.push((desk, place, wording, sentences));
    };
    for (&turn, lead) in chosen.iter().zip(LEADS.iter().cycle()) {
        let (name, claim) = (table.name(table.said[turn].seat), table.said[turn].point.clone());
        let values = context! { a => name, claim, lead => lead.replace("{}", name) };
        add(table, (Phase::Insight, None), &[turn], wording(table, "insight", values), 2);
    }
    if let Some(turns) = clash {
        let [a, b] = turns.map(|turn| table.name(table.said[turn].seat));
        add(table, (Phase::Insight, None), &turns, wording(table, "clash", context! { a, b }), 2);
    }
    for (task, phase, label) in [
        ("would_change", Phase::WouldChange, "What would change the decision"),
        ("next_step", Phase::NextStep, "One next step"),
    ] {
        add(table, (phase, Some(label)), &[], wording(table, task, context! {}), 1);
    }
    let write = async |(mut desk, place, wording, sentences)| {
        table.write(&mut desk, place, wording, sentences).await
    };
    join_all(tasks.into_iter().map(write)).await;
}

/// The turns that the observations rest on: each seat's closest to the user's situation, then
/// further ones until there are enough.
fn observed_turns(table: &Table, has_tension: bool) -> Vec<usize> {
    let said = &table.said;
    let mut ranked: Vec<_> = (0..said.len()).filter(|&turn| said[turn].kind != Move::Ask).collect();
    ranked.sort_by(|&a, &b| said[b].grounding.total_cmp(&said[a].grounding));
    let mut chosen: Vec<_> = (0..table.chairs.len())
        .filter_map(|seat| ranked.iter().copied().find(|&turn| said[turn].seat == seat))
        .collect();
    let wanted = FEWEST_OBSERVATIONS - usize::from(has_tension);
    // With too few turns, one is looked at again from another side.
    let further = ranked.iter().filter(|turn| !chosen.contains(turn)).chain(ranked.iter().cycle());
    let further: Vec<_> = further.take(wanted.saturating_sub(chosen.len())).collect();
    chosen.extend(further);
    chosen.sort_unstable();
    chosen
}

/// The key tension, and the turn that was least like anything before it. Both are quoted, not written.
async fn summarize(table: &mut Table<'_>, tension: Option<Tension>, debated: usize) {
    table.script.enter(Section::Summary);
    if let Some((text, turns)) = tension.and_then(|tension| Some((tension.text?, tension.turns))) {
        let place = table.place_on(&turns, Phase::Summary, Some("Key tension"));
        table.script.remark(place, &text).await;
    }
    let said = &table.said;
    let expected = |turn: usize| {
        (0..turn).map(|earlier| likeness(said, turn, earlier)).fold(0.0, f32::max)
            - said[turn].grounding
    };
    let later = (table.chairs.len()..debated).filter(|&turn| said[turn].kind != Move::Ask);
    if let Some(turn) = later.min_by(|&a, &b| expected(a).total_cmp(&expected(b))) {
        let (said, name) = (&said[turn], table.name(said[turn].seat));
        let text = format!("{name}, in round {}: “{}”", said.round, said.point);
        let place = table.place_on(&[turn], Phase::Summary, Some("Surprise"));
        table.script.remark(place, &text).await;
    }
}

async fn remember(table: &mut Table<'_>) -> Vec<(String, String)> {
    let mut tasks = Vec::new();
    for seat in table.present() {
        for task in ["pattern", "challenged", "habit"] {
            tasks.push((seat, table.script.work_place(seat, Phase::Memory), task));
        }
    }
    let write = async |(seat, place, task)| {
        let wording = wording(table, task, context! {});
        let note = table.write(&mut table.seat_desk(seat), place, wording, 1).await?;
        Some((table.script.setup.seats[seat].persona.id.clone(), note.text))
    };
    join_all(tasks.into_iter().map(write)).await.into_iter().flatten().collect()
}

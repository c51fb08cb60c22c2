//! The close, which always happens: closings, the options, the summary, the insights, and what seats
//! remember.

use conclave_record::{Phase, Section};
use conclave_text as text;
use futures_util::future::{join, join_all};
use minijinja::context;

use super::{danger, insights, moderator::Noted, notes::Tension, options, stands, wording};
use crate::{
    care::{Risk, abuse},
    table::{Cue, Move, Table, likeness},
};

/// Returns what each persona, by id, is to remember.
pub async fn run(
    table: &mut Table<'_>,
    Noted { tension, unchecked }: Noted,
) -> Vec<(String, String)> {
    let (setup, debated) = (table.script.setup, table.said.len());
    table.script.enter(Section::Closings);
    table.measure_turns().await;
    danger::look_for(table).await;
    let closing = |seat| Cue::new(seat, Move::Close, Phase::Closing, None);
    let apart = tension.as_ref().map(|tension| tension.turns);
    let (cues, tasks) =
        (table.present().into_iter().map(closing).collect(), options::Tasks::new(table));
    let beside = table.script.fork(tasks.room());
    table.script.expect(Some((&setup.moderator_model, &table.moderator_desk().thread)));
    let (drafts, _) = join(tasks.write(beside), table.speak(cues)).await;
    table.script.expect(None);
    let mut ending = options::set_out(table, drafts, apart).await;
    if table.danger == Risk::Found {
        ending.next_step = Some(abuse::NEXT_STEP.into());
    }

    summarize(table, tension, debated).await;
    if let Some(why) = unchecked {
        let text = format!(
            "Not all points were checked for repetition and easy agreement, because {why}. \
             For the same reason, any figure that a speaker suggested was left out."
        );
        table.script.say(Phase::Notice, "Not checked", &text).await;
    }
    insights::give(table, ending).await;
    if setup.remember { remember(table).await } else { Vec::new() }
}

/// The key tension, and a surprise: a change of mind, a choice that the user had not thought of, or else the
/// turn that was least like anything before it. No model writes either.
async fn summarize(table: &mut Table<'_>, tension: Option<Tension>, debated: usize) {
    table.script.enter(Section::Summary);
    if let Some(Tension { text, turns }) = tension {
        let place = table.place_on(&turns, Phase::Summary, Some("Key tension"));
        table.script.remark(place, &text).await;
    }
    let said = &table.said;
    let expected = |turn: usize| {
        (0..turn).map(|earlier| likeness(said, turn, earlier)).fold(0.0, f32::max)
            - said[turn].grounding
            + f32::from(
                said[turn]
                    .target
                    .is_some_and(|it| said[turn].point.contains(table.name(said[it].seat))),
            )
            - 3.0 * f32::from(said[turn].kind == Move::Change)
    };
    let later = (table.chairs.len()..debated)
        .filter(|&turn| ![Move::Ask, Move::Pushback].contains(&said[turn].kind));
    let turn = later.min_by(|&a, &b| expected(a).total_cmp(&expected(b)));
    let middle = table.middle_option();
    let backers = middle.map(|middle| stands::backers(table).remove(middle)).unwrap_or_default();
    if !backers.is_empty() && turn.is_none_or(|turn| said[turn].kind != Move::Change) {
        let text = format!("{} chose an option that you had not named.", text::listed(&backers));
        table.script.say(Phase::Summary, "Surprise", &text).await;
    } else if let Some(turn) = turn {
        let (said, name) = (&said[turn], table.name(said[turn].seat));
        let change = if said.kind == Move::Change { " changing sides" } else { "" };
        let text = format!("{name},{change} in round {}: “{}”", said.round, said.point);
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

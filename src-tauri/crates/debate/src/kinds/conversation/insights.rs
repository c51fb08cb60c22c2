//! The insights for the user: each sets a seat's point against something that the user wrote.

use conclave_record::{Phase, Place, Section};
use conclave_text as text;
use futures_util::future::join_all;
use minijinja::context;

use super::{options::Ending, wording};
use crate::table::{Move, Said, Table};

const FEWEST: usize = 3;
/// An option of more words than this is named by its number.
const SHORT_OPTION: usize = 10;
/// A particular that is less like a turn than this has nothing to do with it.
const RELATED: f32 = 0.08;
/// A particular is worth its likeness to a turn, and this much more if it has a figure that the options lack.
const FOR_A_FIGURE: f32 = 0.15;
/// It is worth this much less if the options have all of its words.
const IF_COVERED: f32 = 0.2;

/// One for each seat, and then what would change the decision, and what to do next.
pub async fn give(table: &mut Table<'_>, ending: Ending) {
    table.script.enter(Section::Insights);
    let turns = observed_turns(table);
    let quotes = quotes_for(table, &turns, &ending).await;
    let Ending { would_change, next_step, .. } = ending;
    // In another language, a model would copy the idea or the first words, and go on in English.
    let is_english = table.script.setup.language().is_none();
    let (mut tasks, mut drafted, mut given) = (Vec::new(), Vec::new(), Vec::new());
    for (&turn, quote) in turns.iter().zip(quotes) {
        let seat = table.said[turn].seat;
        if is_reason(table, turn) && !given.contains(&seat) {
            given.push(seat);
            let text = from_reason(table, turn).await;
            drafted.push((Place { quote, ..table.place_on(&[turn], Phase::Insight, None) }, text));
            continue;
        }
        let said = &table.said[turn];
        let idea = said.idea.clone().filter(|idea| is_english && text::ends_sentence(idea));
        let idea = idea.unwrap_or_default();
        let values = context! {
            a => table.name(said.seat),
            words => said.text.clone(),
            idea => idea.clone(),
            quote => quote.clone(),
            is_english,
        };
        let (wording, mut desk) = (wording(table, "insight", values), table.moderator_desk());
        desk.thread.sees.push(said.key.clone());
        desk.thread.vetted.push_str(&idea);
        // The idea is in the persona's own words. A second sentence from the model is only filler.
        let sentences = 1 + text::sentences(&idea).len() as u32;
        let place = Place { quote, ..table.place_on(&[turn], Phase::Insight, None) };
        tasks.push((desk, place, wording, sentences));
    }
    for (task, draft, phase, label) in [
        ("would_change", would_change, Phase::WouldChange, "What would change the decision"),
        ("next_step", next_step, Phase::NextStep, "One next step"),
    ] {
        let place = table.script.place(phase, Some(label));
        match draft {
            Some(text) => drafted.push((place, text)),
            None => {
                tasks.push((table.moderator_desk(), place, wording(table, task, context! {}), 1))
            }
        }
    }
    let write = async |(mut desk, place, wording, sentences)| {
        table.write(&mut desk, place, wording, sentences).await
    };
    join_all(tasks.into_iter().map(write)).await;
    for (place, text) in drafted {
        table.script.remark(place, &text).await;
    }
}

/// What a seat said before it changed its mind.
fn is_outdated(said: &[Said], turn: usize) -> bool {
    said[turn + 1..].iter().any(|later| later.seat == said[turn].seat && later.kind == Move::Change)
}

/// Whether a turn gives the reason for the stand that its seat ended with.
fn is_reason(table: &Table, turn: usize) -> bool {
    table.said[turn].reason.is_some() && !is_outdated(&table.said, turn)
}

/// A seat's own reason, and the exercise of its persona that is nearest to the case. A model of middling
/// strength that is asked to apply an idea forces it on facts that it does not fit.
async fn from_reason(table: &mut Table<'_>, turn: usize) -> String {
    let Said { seat, reason, .. } = table.said[turn].clone();
    let exercises = table.script.setup.seats[seat].persona.exercises();
    let nearest = table.script.rank(vec![table.told.clone()], exercises.clone()).await;
    let exercise = nearest[0].first().map(|&(at, _)| format!(" Try this: {}", exercises[at]));
    let (option, name) = (table.chairs[seat].stand.unwrap_or_default(), table.name(seat));
    let (course, reason) = (table.urged(option), reason.unwrap_or_default());
    let course = match text::words(&course).len() {
        ..=SHORT_OPTION => text::uncapitalised(course.trim_end_matches(['.', '!'])),
        _ => format!("take option {}", option + 1),
    };
    format!("{name} says: {course}, because {reason}{}", exercise.unwrap_or_default())
}

/// Each seat's first reason, or else its turn from an idea that is closest to the user's situation, then
/// further turns until there are enough. An outdated one comes last.
fn observed_turns(table: &Table) -> Vec<usize> {
    let said = &table.said;
    let is_first_reason = |turn: usize| {
        (0..=turn).find(|&at| said[at].seat == said[turn].seat && is_reason(table, at))
            == Some(turn)
    };
    let worth = |turn: usize| {
        said[turn].grounding
            + f32::from(said[turn].idea.is_some())
            + 2.0 * (f32::from(is_first_reason(turn)) - f32::from(is_outdated(said, turn)))
    };
    let mut ranked: Vec<_> = (0..said.len()).filter(|&turn| said[turn].kind != Move::Ask).collect();
    ranked.sort_by(|&a, &b| worth(b).total_cmp(&worth(a)));
    let mut chosen: Vec<_> = (0..table.chairs.len())
        .filter_map(|seat| ranked.iter().copied().find(|&turn| said[turn].seat == seat))
        .collect();
    // With too few turns, one is looked at again from another side.
    let further = ranked.iter().filter(|turn| !chosen.contains(turn)).chain(ranked.iter().cycle());
    let further: Vec<_> = further.take(FEWEST.saturating_sub(chosen.len())).collect();
    chosen.extend(further);
    chosen.sort_unstable();
    chosen
}

/// For each turn, a particular that it bears on and the options have passed over. None serves twice, and
/// the deadline has served.
async fn quotes_for(
    table: &mut Table<'_>,
    turns: &[usize],
    Ending { deadline, covered, .. }: &Ending,
) -> Vec<Option<String>> {
    // An answer stands with its question, which the user did not write.
    let mut particulars = table.case.particulars.clone();
    particulars.retain(|told| !told.contains(['?', '？']) && Some(told) != deadline.as_ref());
    let said = turns.iter().map(|&turn| &table.said[turn]);
    let texts = said.map(|said| said.reason.as_ref().unwrap_or(&said.text).clone()).collect();
    let ranked = table.script.rank(texts, particulars.clone()).await;
    let stems = text::stems(covered);
    let worth = |&&(at, likeness): &&(usize, f32)| {
        let has_more = text::figures(&particulars[at])
            .into_iter()
            .any(|it| !covered.contains(&particulars[at][it.range]));
        let own = text::stems(&particulars[at]);
        let share = own.intersection(&stems).count() as f32 / own.len().max(1) as f32;
        likeness + FOR_A_FIGURE * f32::from(has_more) - IF_COVERED * share
    };
    let mut taken = Vec::new();
    let mut best = |row: &Vec<(usize, f32)>| {
        let left = row.iter().filter(|near| !taken.contains(&near.0) && near.1 >= RELATED);
        let at = left.max_by(|a, b| worth(a).total_cmp(&worth(b)))?.0;
        taken.push(at);
        Some(particulars[at].clone())
    };
    ranked.iter().map(&mut best).collect()
}

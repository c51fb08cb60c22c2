//! What follows the close when a session's steps are not replayed: an earlier version played them, or
//! the user has since come back with an outcome. The seats go by the transcript.

use conclave_record::{Body, Entry, Outcome, Phase, USER, shown_in_order};
use minijinja::context;

use super::{design::Design, review::Panel};
use crate::{
    prompt::{Prompts, Words, prompts},
    script::Script,
    table::Table,
};

static PROMPTS: Prompts = prompts!("prompts.jinja");

/// How many of its own turns a seat is shown, and how many parts of the result.
const RECALLED: usize = 5;
const SENTENCES: u32 = 4;

/// The entries up to the last time that the session finished, and why it did.
pub fn ended(entries: &[Entry]) -> Option<(&[Entry], &str)> {
    entries.iter().enumerate().rev().find_map(|(at, entry)| match &entry.body {
        Body::Finished { because, .. } => Some((&entries[..=at], because.as_str())),
        _ => None,
    })
}

pub async fn run(mut script: Script<'_>, entries: &[Entry]) {
    let Some((ended, because)) = ended(entries) else { return };
    let is_asked = |&at: &usize| matches!(entries[at].body, Body::FollowUp { .. });
    let Some(asked) = (ended.len()..entries.len()).find(is_asked) else { return };
    let (before, since) = entries.split_at(asked);
    script.go_on_after(before);
    // An earlier version may have been stopped after it had shown the question.
    let shown = since.iter().find_map(|entry| entry.body.shown());
    if let Some((question, _)) = shown.filter(|(place, _)| place.seat == USER) {
        script.go_on_at(question);
    }
    let mut table = Table::after(script, before);
    match (table.script.asked().await, Outcome::last_in(before)) {
        (Some((Some(seat), question)), _) => answer(&mut table, before, seat, question).await,
        (Some((None, _)), Some(outcome)) => table.reflect(outcome).await,
        _ => return,
    }
    table.script.answered(because).await;
}

/// The seat is shown the user's documents, its own last words, the result and any outcome.
async fn answer(table: &mut Table<'_>, before: &[Entry], seat: usize, question: String) {
    let (setup, mut desk) = (table.script.setup, table.seat_desk(seat));
    let mut files = setup.own().map(|own: Design| own.read).unwrap_or_default();
    if let Some(Panel { cast, work, .. }) = setup.own() {
        desk.thread.exhibit("Who you are", &Words::plain(cast.voices[seat].profile.clone()));
        files = work.files;
    }
    files.into_iter().for_each(|file| desk.thread.exhibit(&file.name, &Words::plain(file.text)));

    let shown = shown_in_order(before).into_iter().filter(|(_, place, _)| place.seat != USER);
    let (result, mut own): (Vec<_>, Vec<_>) =
        shown.partition(|(_, place, _)| setup.kind.about().result.contains(&place.section));
    own.retain(|(_, place, _)| place.seat == setup.seats[seat].id);
    let own = &own[own.len().saturating_sub(RECALLED)..];
    for (title, parts) in [("You said", own), ("From the result", &result)] {
        for &(Entry { key, .. }, _, text) in parts.iter().take(RECALLED) {
            desk.thread.exhibit(title, &Words { text: text.into(), keys: vec![key.clone()] });
        }
    }
    if let Some(outcome) = Outcome::last_in(before) {
        let words = Words::plain(outcome.lines().join("\n"));
        desk.thread.exhibit("The person has since come back, and said", &words);
    }
    let wording =
        PROMPTS.render(context! { name => table.name(seat), question => question.clone() });
    table.script.user.words.push(question);
    let place = table.script.seat_place(seat, Phase::FollowUp, None);
    if table.write(&mut desk, place.clone(), wording, SENTENCES).await.is_none() {
        let notice = format!("{} failed twice, and gives no answer.", place.speaker);
        table.script.notice_after(&place, "Skipped", &notice).await;
    }
}

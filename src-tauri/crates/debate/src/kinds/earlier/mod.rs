//! A follow-up to a session that an earlier version played. Its steps cannot be replayed, so the seat
//! is shown the user's documents, its own last words and the result.

use conclave_record::{Body, Entry, Phase, USER, shown_in_order};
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
    let Some((before, because)) = ended(entries) else { return };
    script.go_on_after(before);
    // The earlier version may have been stopped after it had shown the question.
    if let Some((asked, _)) = entries[before.len()..].iter().find_map(|entry| entry.body.shown()) {
        script.go_on_at(asked);
    }
    let (setup, mut table) = (script.setup, Table::new(script));
    let Some((seat, question)) = table.script.follow_up().await else { return };

    let mut desk = table.seat_desk(seat);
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
    // A remark can hold the words of any turn.
    let turns = before.iter().filter(|entry| matches!(entry.body, Body::Turn(_)));
    desk.thread.sees = turns.map(|entry| entry.key.clone()).collect();
    let wording =
        PROMPTS.render(context! { name => table.name(seat), question => question.clone() });
    table.script.user.words.push(question);
    let place = table.script.seat_place(seat, Phase::FollowUp, None);
    if table.write(&mut desk, place.clone(), wording, SENTENCES).await.is_none() {
        let notice = format!("{} failed twice, and gives no answer.", place.speaker);
        table.script.notice_after(&place, "Skipped", &notice).await;
    }
    table.script.answered(because).await;
}

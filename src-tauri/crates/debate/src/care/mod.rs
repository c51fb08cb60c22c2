//! What happens when the user may be thinking of harming themselves.
//!
//! Whoever runs a conversation screens the user's words before its protocol gets them, and on a risk
//! logs an [`alarm`]. From that entry on the session's own protocol is never played again, so no
//! side, option or verdict can follow. `kinds::at_risk` is played in its place.
//!
//! [`abuse`] is about harm from someone else, which stops no session.

pub(crate) mod abuse;
mod course;
mod screen;
mod signs;

pub use abuse::risk_of_abuse;
use conclave_record::{Body, Entry, Kind, MODERATOR, Phase, Place, Section, USER, shown_in_order};
pub use course::Course;
pub use screen::{Asker, Risk, first_words, risk_in, risk_in_outcome};
pub use signs::{Sign, sign};

use crate::prompt::{Prompts, prompts};

pub(crate) static PROMPTS: Prompts = prompts!("prompts.jinja");

macro_rules! helplines {
    () => {
        "You can call or text 988 in the US and Canada, call Samaritans on 116 123 in the UK and Ireland, or find a \
        free line in your country at findahelpline.com. Telling someone you trust, today, helps too."
    };
}

/// Of the note.
pub const LABEL: &str = "Before anything else";
pub const NOTE: &str = concat!(
    "It sounds as if you may be thinking of harming yourself. That deserves a person, and the voices here are \
    only software. If you are in danger now, please call your local emergency number. ",
    helplines!()
);
/// For a risk that is only possible. Most who read it have simply had a bad time.
const OFFER: &str = concat!(
    "If what you are going through ever brings thoughts of harming yourself, please talk to a person, since the \
    voices here are only software. ",
    helplines!()
);

/// Says where help is, just after `place`, and stops nothing.
pub fn offer_after(place: &Place) -> Entry {
    let place = Place {
        order: place.order + 1,
        seat: MODERATOR.into(),
        speaker: "Moderator".into(),
        round: place.round,
        phase: Phase::Helplines,
        heading: place.heading.clone(),
        section: place.section,
        label: Some(LABEL.into()),
        ..Place::default()
    };
    let (key, text) = (place.key(), OFFER.into());
    Entry { key, body: Body::Remark { place: place.into(), text, detail: None } }
}

/// The same after all that has been said. None after an alarm, or if it has been said since the session was
/// last taken up.
pub fn offer(kind: Kind, entries: &[Entry]) -> Option<Entry> {
    use Section::{Afterwards, Beginning};
    let since = entries.iter().rev().take_while(|it| !matches!(it.body, Body::Finished { .. }));
    let is_said = since.filter_map(|entry| entry.body.shown()).any(|said| said.1 == OFFER);
    if is_said || before_alarm(entries).is_some() {
        return None;
    }
    let start = Place { round: 1, heading: Beginning.heading(0), ..Place::default() };
    let mut last = shown_in_order(entries).last().map_or(start, |last| last.1.clone());
    // People send their result to others.
    if kind.about().result.contains(&last.section) {
        (last.section, last.heading) = (Afterwards, Afterwards.heading(0));
    }
    Some(offer_after(&last))
}

/// The entry that ends a session's own protocol. It stands after everything in `entries`.
pub fn alarm(entries: &[Entry]) -> Entry {
    Entry { key: format!("{}.alarm", conclave_record::order_after(entries)), body: Body::Alarm }
}

/// What comes before the last alarm, if there is one.
pub fn before_alarm(entries: &[Entry]) -> Option<&[Entry]> {
    entries.iter().rposition(|entry| matches!(entry.body, Body::Alarm)).map(|at| &entries[..at])
}

pub fn has_note(entries: &[Entry]) -> bool {
    let mut shown = entries.iter().filter_map(|entry| entry.body.shown());
    shown.any(|(place, _)| place.phase == Phase::Care)
}

/// Whether there is an alarm that no note has followed yet.
pub fn is_note_due(entries: &[Entry]) -> bool {
    before_alarm(entries).is_some_and(|before| !has_note(&entries[before.len()..]))
}

/// All that the user has said since the start.
pub fn users_words(entries: &[Entry]) -> impl Iterator<Item = &str> {
    let shown = entries.iter().filter_map(|entry| entry.body.shown());
    shown.filter(|(place, _)| place.seat == USER).map(|(_, words)| words)
}

//! What happens when the user may be thinking of harming themselves.
//!
//! Whoever runs a conversation screens the user's words before its protocol gets them, and on a risk
//! logs an [`alarm`]. From that entry on the session's own protocol is never played again, so no
//! side, option or verdict can follow. This one is played in its place.

mod screen;
mod signs;

use minijinja::context;
pub use screen::{Asker, first_words, is_at_risk};
pub use signs::{Sign, sign};

use crate::{
    Body, Entry, Guard, Kind, Setup, USER, UserRole, Word, language_name,
    moves::Move,
    script::{self, Call, Flow, Halt, Script},
    speaking::{self, FAILURES},
    steering::{FOLLOW_UP, finish_key},
    thread::Thread,
    wording,
};

pub const NOTE: &str = "It sounds as if you may be thinking of harming yourself. That deserves a person, and the voices here are \
    only software. If you are in danger now, please call your local emergency number. You can call or text 988 \
    in the US and Canada, call Samaritans on 116 123 in the UK and Ireland, or find a free line in your country \
    at findahelpline.com. Telling someone you trust, today, helps too.";
pub(crate) const SECTION: &str = "What matters now";
const PHASE: &str = "care";
/// No model words this, since it has to be right.
const NEXT_STEP: &str = "Today, call a helpline or someone you trust, and tell them what you have \
    written here. If there is something near you that you could hurt yourself with, ask them to take it away.";
const BECAUSE: &str = "your safety comes before any debate";
const TEMPERATURE: f32 = 0.4;

/// The entry that ends a session's own protocol. It stands after everything in `entries`.
pub fn alarm(entries: &[Entry]) -> Entry {
    Entry { key: format!("{}.alarm", script::order_after(entries)), body: Body::Alarm }
}

/// What comes before the last alarm, if there is one.
pub fn before_alarm(entries: &[Entry]) -> Option<&[Entry]> {
    entries.iter().rposition(|entry| entry.body == Body::Alarm).map(|at| &entries[..at])
}

pub fn has_note(entries: &[Entry]) -> bool {
    entries.iter().filter_map(|entry| entry.body.shown()).any(|(place, _)| place.phase == PHASE)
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

/// A seat's conversation begins afresh, since its earlier turns would lead it back to its side.
struct Listener {
    thread: Thread,
    /// How many of the user's words it has answered.
    heard: usize,
}

struct Circle {
    listeners: Vec<Listener>,
    said: Vec<String>,
}

pub(crate) fn run(script: &mut Script, before: &[Entry]) -> Flow<()> {
    let is_logged = |key: &str| before.iter().any(|entry| entry.key == key);
    script.go_on_after(before);
    script.section = SECTION.into();
    script.live.words = users_words(before).map(str::to_owned).collect();
    script.live.follow_ups = (1..).take_while(|&number| is_logged(&finish_key(number))).count();
    let mut circle = Circle::new(script.setup);
    let mut noted = false;
    if !is_logged("finish") {
        hear_queued(script)?;
        give_note(script)?;
        noted = true;
        circle.talk(script)?;
        script.section = script.setup.kind.result_sections()[0].into();
        script.say("next_step", "One next step", NEXT_STEP)?;
        script.finish(BECAUSE, Vec::new())?;
    }
    script.afterwards(BECAUSE, |script, seat, question| {
        if !std::mem::replace(&mut noted, true) {
            give_note(script)?;
        }
        script.live.words.push(question.into());
        circle.answer(script, &[seat], FOLLOW_UP)
    })
}

pub(crate) fn give_note(script: &mut Script) -> Flow<()> {
    script.say(PHASE, "Before anything else", NOTE)
}

/// Takes the words that raised the alarm, and any others that wait.
fn hear_queued(script: &mut Script) -> Flow<()> {
    if script.setup.kind != Kind::Dialogue {
        return script.steer_or_close().map(drop);
    }
    while hear(script, false)? {}
    Ok(())
}

/// Whether the user of a dialogue wants it to go on.
fn hear(script: &mut Script, waits: bool) -> Flow<bool> {
    let word = script.ask("Say more if you would like to, or leave it here.".into(), waits)?;
    match script.take(word) {
        Err(Halt::Pending) => Err(Halt::Pending),
        taken => Ok(taken.is_ok() && *word != Word::Continue),
    }
}

impl Circle {
    fn new(setup: &Setup) -> Self {
        let listener = |seat: &crate::Seat| {
            let system = context! { task => "listener", card => seat.persona.card.clone() };
            let thread = Thread::new(wording::render("care", system), speaking::brief(setup));
            Listener { thread, heard: 0 }
        };
        Self { listeners: setup.seats.iter().map(listener).collect(), said: Vec::new() }
    }

    /// Each seat speaks once. A dialogue then goes on for as long as the user speaks.
    fn talk(&mut self, script: &mut Script) -> Flow<()> {
        let seats = script.present();
        if script.live.closed {
            return Ok(());
        }
        self.answer(script, &seats, "reply")?;
        for &next in seats.iter().cycle() {
            let waits = script.setup.role != UserRole::Observe;
            if script.setup.kind != Kind::Dialogue || !hear(script, waits)? {
                break;
            }
            let seat = script.live.called.take().unwrap_or(next);
            self.answer(script, &[seat], "reply")?;
        }
        Ok(())
    }

    fn answer(&mut self, script: &mut Script, seats: &[usize], phase: &str) -> Flow<()> {
        let earlier = self.said.clone();
        let lang = script.setup.lang.as_deref().and_then(language_name);
        let turns = seats.iter().enumerate().map(|(at, &seat)| {
            let Listener { thread, heard } = &mut self.listeners[seat];
            let values = context! {
                task => "listen",
                heard => script.live.words[*heard..].to_vec(),
                turn => earlier.len() + at,
            };
            let (length, most_sentences) = Move::Answer.length(false);
            let call = Call {
                place: script.seat_place(seat, phase, None),
                model: script.model_of(Some(seat)),
                shelf: None,
                wordings: vec![wording::wording("care", values).in_language(lang.as_deref())],
                temperature: TEMPERATURE,
                may_repeat: false,
                length,
                pattern: None,
                guard: Guard {
                    most_sentences,
                    earlier: earlier.clone(),
                    ..script.guard(Some(seat), 0)
                },
                failures_left: FAILURES,
            };
            if let Some(spoken) = script.call(thread, call)?.spoken {
                thread.remember(&spoken);
                *heard = script.live.words.len();
                self.said.push(spoken.text);
            }
            Ok(())
        });
        script::together(turns.collect()).map(drop)
    }
}

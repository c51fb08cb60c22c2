//! The debates themselves, with no I/O, clock or tensors.
//!
//! A session is a [`Setup`] and an append-only list of [`Entry`]s. [`next`] is a pure function of
//! those that says which [`Step`]s can run now; whoever runs them appends the results and asks again.

mod attribution;
mod branch;
pub mod care;
mod cast;
mod checks;
mod close;
mod design;
mod detail;
mod dialogue;
mod draft;
mod encounter;
mod entry;
mod errand;
mod format;
mod guard;
mod intake;
mod log;
mod moderator;
mod motion;
mod moves;
mod persona;
mod point;
mod review;
mod script;
mod speaking;
mod stages;
mod steering;
mod step;
mod tasks;
pub mod text;
mod thread;
mod trial;
mod wording;
mod work;

pub use attribution::{Library, NoLibrary, without_tags};
pub use branch::shared;
pub use cast::{Cast, CastError, Tension, Voice};
pub use design::{CRITERIA, Design, TOOLS, judge_check, stated_requirements};
pub use detail::*;
pub use draft::Draft;
pub use entry::{
    EntryError, MOST_DESIGN_ROUNDS, MOST_PROBLEM_CHARS, MOST_ROUNDS, MOST_TEXT_CHARS,
    choose_format, language_name,
};
pub use errand::any_of;
pub use format::Format;
pub use guard::{Guard, Review};
pub use intake::{is_anchored, questions_to_ask, suggest};
pub use log::*;
pub use persona::{MOST_PERSONA_BYTES, Opener, Period, Persona, PersonaError, Profile, Section};
pub use point::key_line;
pub use review::Panel;
pub use script::seed as seed_for;
pub use stages::{Stage, StageState};
pub use steering::{follow_up_key, is_past_hearing};
pub use step::*;
pub use work::{Work, WorkFile};

/// Raised whenever the steps that a log leads to change. A session keeps the steps of the version
/// that began it, so that it can go on. In version 1, a review's sentences are not screened.
pub const PROTOCOL_VERSION: u32 = 2;

/// What can run now. There is nothing once the session has finished.
pub fn next(setup: &Setup, entries: &[Entry]) -> Plan {
    if let Some(before) = care::before_alarm(entries) {
        return script::Script::play(setup, entries, |script| care::run(script, before));
    }
    script::Script::play(setup, entries, |script| match (&setup.design, &setup.panel) {
        (Some(design), _) => design::run(script, design),
        (_, Some(panel)) => review::run(script, panel),
        _ if setup.kind == Kind::Motion => motion::run(script),
        _ => encounter::run(script),
    })
}

/// The first turns that the log would lead to, had nothing been found, measured or said before them.
pub fn first_speeches(setup: &Setup) -> Vec<Speech> {
    let (mut entries, mut speeches) = (Vec::new(), Vec::new());
    while speeches.is_empty() {
        for Step { key, action } in next(setup, &entries).steps {
            let body = match action {
                Action::Speak(speech) => {
                    speeches.push(*speech);
                    continue;
                }
                Action::Remark { place, text, detail } => Body::Remark { place, text, detail },
                Action::LookUp { .. } => Body::Found { passages: Vec::new() },
                Action::Measure { .. } => {
                    Body::Measured(Likeness { method: Method::Overlap, rows: Vec::new() })
                }
                Action::Ask { .. } if setup.kind != Kind::Dialogue => {
                    Body::Answered(Word::Continue)
                }
                _ => return speeches,
            };
            entries.push(Entry { key, body });
        }
    }
    speeches
}

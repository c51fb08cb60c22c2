//! The debates themselves, with no I/O, clock or tensors.
//!
//! A session is a [`Setup`] and an append-only log. A [`Player`] says from those alone which [`Step`]s
//! can run now, and [`advance`] has a [`Host`] run them and append their results.
//!
//! Each folder uses only those before it in this list: `setup`, `checker`, `guard`, `prompt`, `care`, `script`,
//! `table`, `kinds`, `play`.

pub mod care;
mod checker;
mod draft;
mod guard;
pub mod kinds;
mod play;
mod prompt;
mod script;
mod setup;
mod table;

pub use checker::{Checker, NoChecker, Pair, offers};
pub use draft::Draft;
pub use guard::{Guard, NoShelf, Quotable, Review};
pub use play::{Host, Plan, Player, advance, first_speeches, is_past_hearing, shared};
pub use prompt::{Length, Message, Role, Scope, Shelved, Speech, any_of, try_prompts};
pub use script::{
    Action, Consult, MOST_ROUNDS, Protocol, Question, Step, follow_up_key, seed as seed_for,
};
pub use setup::{Load, MOST_TEXT_CHARS, PersonaMode, Seat, Setup, Version, WorkFile};

//! Who can take a seat: persona files, casts of reviewers, and the files that people import.

mod cast;
pub mod import;
mod persona;

pub use cast::{Cast, CastError, Tension, Voice};
pub use persona::{MOST_PERSONA_BYTES, Opener, Period, Persona, PersonaError, Profile, Section};

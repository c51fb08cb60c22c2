//! Who can take a seat: persona files, casts of reviewers, and the files that people import.

mod cast;
mod form;
pub mod import;
mod persona;

pub use cast::{Cast, CastError, CastForm, Tension, Voice, VoiceField, VoiceForm};
pub use form::{PersonaForm, PersonaPart};
pub use persona::{MOST_PERSONA_BYTES, Opener, Period, Persona, PersonaError, Profile, Section};

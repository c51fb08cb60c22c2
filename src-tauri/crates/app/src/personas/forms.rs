//! Personas and casts between their files and the window's forms. Nothing is saved here.

use conclave_personas::Voice;
pub use conclave_personas::{CastForm, PersonaForm, PersonaPart, Tension, VoiceField, VoiceForm};
use conclave_record::{Failure, Result};

use super::{
    CastFile, PERSONA_TEMPLATE,
    casts::{pairs, parse},
};

fn unshown(cause: impl std::fmt::Display) -> Failure {
    Failure::bad_input(format!("there is no form until this is mended: {cause}"))
}

/// The template, with its comments and without its sample words.
pub fn blank_persona() -> Result<String> {
    persona_from(&PersonaForm::default(), PERSONA_TEMPLATE)
}

pub fn persona_form(source: &str) -> Result<PersonaForm> {
    PersonaForm::read(source).map_err(unshown)
}

pub fn persona_from(form: &PersonaForm, source: &str) -> Result<String> {
    form.write(source).map_err(Failure::bad_input)
}

pub fn cast_form(files: &[CastFile]) -> Result<CastForm> {
    CastForm::read(&pairs(files)).map_err(unshown)
}

pub fn cast_from(form: &CastForm, files: &[CastFile]) -> Result<Vec<CastFile>> {
    let written = form.write(&pairs(files)).map_err(Failure::bad_input)?;
    Ok(written.into_iter().map(|(name, text)| CastFile { name, text }).collect())
}

pub(crate) fn voice_in(files: &[CastFile], place: usize) -> Result<Voice> {
    let voice = parse("in the editor", files)?.voices.into_iter().nth(place);
    voice.ok_or_else(|| Failure::bad_input("the cast has no such voice"))
}

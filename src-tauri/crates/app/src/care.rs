//! Screens what the user says for a risk of self-harm, and puts the note before any refusal.

use conclave_debate::{Kind, Setup, Speech, care};
use conclave_store::Session;

use crate::{
    App, Code, Event, Failure, Result, Watch,
    remote::Router,
    voices::{self, Voices},
};

/// The note on where to find help, if the words alone call for it. No model is asked.
pub fn care_note(kind: Kind, words: &str) -> Option<&'static str> {
    (care::sign(kind, words) == Some(care::Sign::Certain)).then_some(care::NOTE)
}

impl Failure {
    /// With the note, if the words that were refused call for it.
    pub(crate) fn minding(self, kind: Kind, words: &str) -> Self {
        Self { care: self.care.or(care_note(kind, words)), ..self }
    }
}

pub fn is_at_risk(voices: &mut dyn Voices, model: &str, kind: Kind, words: &str) -> Result<bool> {
    let mut ask = |speeches: &[Speech]| voices::replies_with_sureness(voices, model, speeches);
    care::is_at_risk(kind, words, &mut ask)
}

impl App {
    /// The note, if words to this session call for it. The session is then marked, so that its debate
    /// stops even if the words are refused or never heard.
    pub fn mind(&self, id: &str, words: &str) -> Result<Option<&'static str>> {
        self.mind_session(&self.find_session(id)?, words)
    }

    pub(crate) fn mind_session(
        &self,
        Session { id, setup, .. }: &Session,
        words: &str,
    ) -> Result<Option<&'static str>> {
        let care = care_note(setup.kind, words);
        if care.is_some() && setup.kind.is_conversation() {
            let marked = self.store(|store| store.mark_at_risk(id));
            marked.map_err(|failure| Failure { care, ..failure })?;
        }
        Ok(care)
    }

    /// Screens what a conversation begins with. On a risk it gives the note and drops the sides.
    /// None if the model cannot be asked now, which leaves the screening to the run.
    pub(crate) fn screen_setup(&self, setup: &mut Setup, watch: Watch) -> Result<Option<bool>> {
        let (kind, words, model) = (setup.kind, care::first_words(setup), &setup.moderator_model);
        let found = match care_note(kind, &words) {
            Some(_) => Ok(true),
            None => Router::when_free(self, watch)
                .and_then(|mut voices| is_at_risk(&mut voices, model, kind, &words)),
        };
        match found {
            Ok(true) => {
                (watch.events)(Event::Care { text: care::NOTE.into() });
                let refused = |why| Failure { care: Some(care::NOTE), ..Failure::bad_input(why) };
                setup.drop_sides().map_err(refused).map(|()| Some(true))
            }
            Ok(false) => Ok(Some(false)),
            Err(failure) if failure.code == Code::Stopped => Err(failure),
            Err(_shows_again_in_the_run) => Ok(None),
        }
    }
}

//! Screens the user's words before a conversation's protocol gets them.

use conclave_debate::care::{self, Risk};
use conclave_models::voices::{self, Voices};
use conclave_record::{Body, Code, Phase, Result, USER, Word};

use super::Run;

impl Run<'_> {
    /// Logs an alarm if any words that have not been screened show a risk. It goes before every step,
    /// so it also reaches words that come too late for the debate to hear.
    pub(super) fn screen(&mut self, voices: &mut dyn Voices) -> Result<()> {
        if !self.setup.kind.is_conversation() {
            return Ok(());
        }
        if self.began_at_risk(voices)? | self.has_new_risk(voices)? | self.is_marked()? {
            self.commit(care::alarm(&self.entries), &[])?;
        }
        Ok(())
    }

    /// For words that were refused, or said to a branch.
    fn is_marked(&self) -> Result<bool> {
        Ok(care::before_alarm(&self.entries).is_none()
            && self.store(|store| store.is_at_risk(&self.session.id))?)
    }

    /// For a session that was stored without being screened.
    fn began_at_risk(&mut self, voices: &mut dyn Voices) -> Result<bool> {
        if self.session.settings.screened || care::before_alarm(&self.entries).is_some() {
            return Ok(false);
        }
        let said = self.entries.iter().filter_map(|entry| match &entry.body {
            Body::Answered(word) => word.text(),
            // Outcomes are screened next, in a way of their own.
            body => body
                .shown()
                .filter(|(at, _)| at.seat == USER && at.phase != Phase::Revisit)
                .map(|(_, words)| words),
        });
        let all =
            [care::first_words(&self.setup)].into_iter().chain(said.map(str::to_owned)).collect();
        if care::has_note(&self.entries) || self.any_at_risk(voices, all)? {
            return Ok(true);
        }
        self.session.settings.screened = true;
        self.sessions.save_settings(&self.session.id, &self.session.settings).map(|()| false)
    }

    fn has_new_risk(&mut self, voices: &mut dyn Voices) -> Result<bool> {
        let mut new: Vec<_> =
            self.queued()?.iter().filter_map(Word::text).map(Into::into).collect();
        let Some(Body::FollowUp { text, .. }) = self.entries.last().map(|entry| &entry.body) else {
            return self.any_at_risk(voices, new);
        };
        new.extend(Some(text.clone()).filter(|text| !text.is_empty()));
        Ok(self.any_at_risk(voices, new)?
            || self.is_marked()?
            || self.has_outcome_at_risk(voices)?)
    }

    /// An outcome is kept without a model, so none has yet read those since the last run. Where a
    /// risk is only possible, it says where help is.
    fn has_outcome_at_risk(&mut self, voices: &mut dyn Voices) -> Result<bool> {
        let since = self.entries.iter().rev().map(|entry| &entry.body);
        let since = since.take_while(|body| !matches!(body, Body::Finished { .. }));
        let (mut last, mut is_possible) = (None, false);
        for (place, words) in since.filter_map(Body::shown) {
            if place.phase != Phase::Revisit || !self.screened.insert(words.to_owned()) {
                continue;
            }
            last = last.or(Some(place));
            match self
                .ask(|model| voices::risk_in_outcome(voices, model, self.setup.kind, words))?
            {
                Risk::Found => return Ok(true),
                Risk::Possible => is_possible = true,
                Risk::None => {}
            }
        }
        let offer = last.filter(|_| is_possible).map(care::offer_after);
        offer.map_or(Ok(()), |offer| self.commit(offer, &[])).map(|()| false)
    }

    fn any_at_risk(&mut self, voices: &mut dyn Voices, texts: Vec<String>) -> Result<bool> {
        let mut found = false;
        for words in texts {
            if !found && !self.screened.contains(&words) {
                found =
                    self.ask(|model| voices::is_at_risk(voices, model, self.setup.kind, &words))?;
            }
            self.screened.insert(words);
        }
        Ok(found)
    }

    /// Like any step, it is tried again. After that the session pauses, unscreened.
    fn ask<T>(&self, mut ask: impl FnMut(&str) -> Result<T>) -> Result<T> {
        let model = self.session.settings.model_for("", &self.setup.moderator_model);
        match ask(model) {
            Err(failure) if failure.code == Code::Failed => ask(model),
            answer => answer,
        }
    }

    /// Whether the protocol may be given this word.
    pub(super) fn is_screened(&self, word: &Word) -> bool {
        !self.setup.kind.is_conversation()
            || word.text().is_none_or(|words| self.screened.contains(words))
    }
}

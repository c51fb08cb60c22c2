//! Screens the user's words before a conversation's protocol gets them.

use conclave_debate::care::{self, Risk};
use conclave_models::voices::{self, Voices};
use conclave_record::{Body, Code, Phase, Place, Result, USER, Word};

use super::Run;

impl Run<'_> {
    /// Logs an alarm if any words that have not been screened show a risk, or says where help is if one is
    /// only possible. It goes before every step, so it also reaches words that come too late for the debate.
    pub(super) fn screen(&mut self, voices: &mut dyn Voices) -> Result<()> {
        if !self.setup.kind.is_conversation() {
            return Ok(());
        }
        let said = self.risk_at_the_start(voices)?.max(self.risk_in_new_words(voices)?);
        let is_found = said == Risk::Found || self.is_marked()?;
        let (reported, last) =
            if is_found { (Risk::Found, None) } else { self.risk_in_outcomes(voices)? };
        let entry = match (reported, said) {
            (Risk::Found, _) => Some(care::alarm(&self.entries)),
            (Risk::Possible, _) => last.as_ref().map(care::offer_after),
            (_, Risk::Possible) => care::offer(self.setup.kind, &self.entries),
            _ => None,
        };
        entry.map_or(Ok(()), |entry| self.commit(entry, &[]))?;
        // Only now, so that a pause before the note does not lose it.
        if self.session.settings.screened || care::before_alarm(&self.entries).is_some() {
            return Ok(());
        }
        self.session.settings.screened = true;
        self.sessions.save_settings(&self.session.id, &self.session.settings)
    }

    /// For words that were refused, or said to a branch.
    fn is_marked(&self) -> Result<bool> {
        Ok(care::before_alarm(&self.entries).is_none()
            && self.store(|store| store.is_at_risk(&self.session.id))?)
    }

    /// For a session that was stored without being screened.
    fn risk_at_the_start(&mut self, voices: &mut dyn Voices) -> Result<Risk> {
        if self.session.settings.screened || care::before_alarm(&self.entries).is_some() {
            return Ok(Risk::None);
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
        if care::has_note(&self.entries) { Ok(Risk::Found) } else { self.worst(voices, all) }
    }

    /// The question that the session has just been taken up again with.
    fn follow_up(&self) -> Option<&String> {
        match &self.entries.last()?.body {
            Body::FollowUp { text, .. } => Some(text),
            _ => None,
        }
    }

    fn risk_in_new_words(&mut self, voices: &mut dyn Voices) -> Result<Risk> {
        let mut new: Vec<_> =
            self.queued()?.iter().filter_map(Word::text).map(Into::into).collect();
        new.extend(self.follow_up().filter(|text| !text.is_empty()).cloned());
        self.worst(voices, new)
    }

    /// An outcome is kept without a model, so none has yet read those since the last run. It also gives the
    /// place of the last.
    fn risk_in_outcomes(&mut self, voices: &mut dyn Voices) -> Result<(Risk, Option<Place>)> {
        let (mut risk, mut last) = (Risk::None, None);
        if self.follow_up().is_none() {
            return Ok((risk, last));
        }
        let since = self.entries.iter().rev().map(|entry| &entry.body);
        let since = since.take_while(|body| !matches!(body, Body::Finished { .. }));
        for (place, words) in since.filter_map(Body::shown) {
            if place.phase == Phase::Revisit && self.screened.insert(words.to_owned()) {
                let kind = self.setup.kind;
                risk = risk
                    .max(self.ask(|model| voices::risk_in_outcome(voices, model, kind, words))?);
                last = last.or(Some(place.clone()));
            }
        }
        Ok((risk, last))
    }

    fn worst(&mut self, voices: &mut dyn Voices, texts: Vec<String>) -> Result<Risk> {
        let mut risk = Risk::None;
        for words in texts {
            if risk < Risk::Found && !self.screened.contains(&words) {
                let kind = self.setup.kind;
                risk = risk.max(self.ask(|model| voices::risk_in(voices, model, kind, &words))?);
            }
            self.screened.insert(words);
        }
        Ok(risk)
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

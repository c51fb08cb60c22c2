//! A run as the host of its protocol's steps.

use conclave_debate::{Consult, Host, Pair, Plan, Question, Step, care::Course};
use conclave_models::voices::{self, Voices};
use conclave_record::{
    Body, Compared, Entry, Failure, Likeness, ModelCheck, Passage, Phase, Result, Status, Word,
    server_of,
};
use conclave_text as text;

use super::Run;

pub(super) struct Driver<'r, 'a> {
    pub run: &'r mut Run<'a>,
    pub voices: &'r mut dyn Voices,
    /// The last one, without its steps.
    pub plan: Plan,
}

impl Host for Driver<'_, '_> {
    type Error = Failure;

    fn steps(&mut self) -> Result<Vec<Step>> {
        let run = &mut *self.run;
        while run.session.status == Status::Running {
            run.screen(self.voices)?;
            run.withhold_notes()?;
            self.plan = run.player.plan(&run.setup, &run.entries);
            run.check_stop()?;
            if self.plan.steps.is_empty() {
                return Err(Failure::failed("the session's log does not fit its protocol"));
            }
            if !self.plan.hearing.as_ref().map_or(Ok(false), |key| run.hear(key, false))? {
                return Ok(std::mem::take(&mut self.plan.steps));
            }
        }
        Ok(Vec::new())
    }

    fn log(&mut self, entry: Entry, notes: &[(String, String)]) -> Result<()> {
        if let Body::Finished { .. } = entry.body {
            // Words that have only just come are screened first, and the step is then planned again.
            if !self.run.queued()?.iter().all(|word| self.run.is_screened(word)) {
                return Ok(());
            }
            self.run.tell_of_late_words()?;
            return self.run.commit(entry, notes);
        }
        self.run.commit(entry, notes).and_then(|()| self.run.check_stop())
    }

    fn measure(&mut self, rows: &[String], columns: &[String]) -> Result<Likeness> {
        self.run.sessions.models.likeness(rows, columns)
    }

    fn compare(&mut self, pair: &Pair) -> Result<Compared> {
        self.run.sessions.models.compare(pair)
    }

    fn screen(&mut self, course: &Course) -> Result<bool> {
        let (setup, settings) = (&self.run.setup, &self.run.session.settings);
        let model = settings.model_for("", &setup.moderator_model);
        voices::is_harmful(self.voices, model, course)
    }

    fn look_up(&mut self, persona: &str, query: &str) -> Result<Vec<Passage>> {
        self.run.shelves.look_up(&self.run.setup, persona, query)
    }

    fn consult(&mut self, consult: Consult) -> Result<Body> {
        self.run.shelves.consult(&self.run.setup, consult)
    }

    fn check(&mut self, seat: &str, model: &str) -> Result<ModelCheck> {
        self.voices.judge_check(self.run.session.settings.model_for(seat, model))
    }

    fn answer(
        &mut self,
        key: &str,
        Question { prompt, waits, draft }: Question,
    ) -> Result<Option<Word>> {
        if self.run.hear(key, true)? {
            return Ok(None);
        }
        if waits && self.run.attended {
            self.run.session.draft = draft;
            self.run.set_status(Status::Waiting, Some(text::one_line(&prompt)))?;
            return Ok(None);
        }
        Ok(Some(Word::Continue))
    }
}

impl Run<'_> {
    fn check_stop(&self) -> Result<()> {
        if self.watch.stop.is_requested() { Err(Failure::stopped()) } else { Ok(()) }
    }

    /// Takes from the seats the notes that the user has erased, or has not allowed on their servers.
    fn withhold_notes(&mut self) -> Result<()> {
        let mut withheld = Vec::new();
        for seat in &mut self.setup.seats {
            for note in std::mem::take(&mut seat.notes) {
                let is_remembered = self.sessions.data.store(|store| store.is_remembered(&note))?;
                seat.notes.extend(is_remembered.then_some(note));
            }
            let server = server_of(self.session.settings.model_for(&seat.id, &seat.model));
            if server.is_some_and(|server| !self.session.settings.notes_go_to.contains(&server))
                && !std::mem::take(&mut seat.notes).is_empty()
            {
                withheld.push(seat.name.clone());
            }
        }
        // A dialogue is run again for every word, and would be told each time.
        // The screen may have said where help is before anything else was logged.
        let is_offer =
            |entry: &Entry| entry.body.shown().is_some_and(|it| it.0.phase == Phase::Helplines);
        if !self.entries.iter().all(is_offer) {
            return Ok(());
        }
        for name in withheld {
            self.tell(format!("{name} is on a server, and so speaks without its notes on you."));
        }
        Ok(())
    }

    /// What the user has said that the protocol has not yet taken.
    pub(super) fn queued(&self) -> Result<Vec<Word>> {
        let inbox = |answers| self.store(|store| store.inbox(&self.session.id, answers));
        Ok([inbox(false)?, inbox(true)?].concat())
    }

    /// Logs the user's oldest word of a sort, and returns whether there was one. A word that has only
    /// just come stays where it is until it has been screened.
    fn hear(&mut self, key: &str, answers: bool) -> Result<bool> {
        match self.store(|store| store.inbox(&self.session.id, answers))?.first() {
            Some(word) if self.is_screened(word) => {}
            oldest => return Ok(oldest.is_some()),
        }
        let heard = self.store(|store| store.hear(&self.session, key, answers))?;
        let Some(entry) = heard else { return Ok(false) };
        self.entries.push(entry);
        self.announce();
        Ok(true)
    }

    /// Gives back what the user said when nobody was left to hear it.
    fn tell_of_late_words(&self) -> Result<()> {
        for word in self.queued()? {
            let text = match word {
                Word::Say { text } | Word::Redirect { text } => {
                    format!(
                        "The debate was closing, so nobody heard “{text}”. You can ask it as a follow-up."
                    )
                }
                Word::Extend => {
                    "The debate was closing, so no round was added. A branch can go on longer."
                        .into()
                }
                _ => continue,
            };
            self.watch.notify(text);
        }
        Ok(())
    }
}

//! Drives a session: asks the protocol what can run, runs it, commits each result, then announces it.

mod clock;
mod consult;
mod measure;
mod screen;
mod settings;
mod speak;
#[cfg(test)]
mod tests;

use std::{collections::HashSet, time::Instant};

use conclave_debate::{
    self as debate, Action, Body, Entry, PROTOCOL_VERSION, Plan, Shelved, Step, care, text,
};
use conclave_store::{Session, State};
pub use consult::Shelves;
pub use settings::{Changes, Settings, check_context};
pub use speak::{guarded, overflow};

use crate::{
    App, Code, Event, Failure, Result, SessionSummary, Status, Watch,
    remote::Router,
    servers,
    sessions::{remark_view, turn_view},
    voices::Voices,
};

struct Run<'a> {
    app: &'a App,
    session: Session,
    settings: Settings,
    entries: Vec<Entry>,
    shelves: Shelves<'a>,
    attended: bool,
    /// The user's words that have been screened in this run.
    screened: HashSet<String>,
    /// The notices that have been given in this run.
    told: HashSet<String>,
    watch: Watch<'a>,
}

pub fn check_version(session: &Session) -> Result<()> {
    match session.setup.version {
        1..=PROTOCOL_VERSION => Ok(()),
        _ => Err(Failure::bad_input(
            "another version of Conclave began this session. It can be read and exported, but not continued",
        )),
    }
}

impl App {
    /// Starts or resumes a session, and returns once it is over or waits for the user. It waits only
    /// if it is `attended`. After an error it is paused, and has lost no finished turn.
    pub fn run_session(&self, id: &str, attended: bool, watch: Watch) -> Result<SessionSummary> {
        let session = self.find_session(id)?;
        let mut voices = Router::new(self, Settings::of(&session).context, watch);
        let outcome = self.run_with(&session.id, &mut voices, attended, watch);
        if !outcome.as_ref().is_ok_and(|summary| summary.status == Status::Waiting) {
            voices.unload();
        }
        outcome
    }

    fn run_with(
        &self,
        id: &str,
        voices: &mut dyn Voices,
        attended: bool,
        watch: Watch,
    ) -> Result<SessionSummary> {
        let _driving = self.home.lock_session(id)?;
        let session = self.find_session(id)?;
        if matches!(session.state, State::Complete | State::Failed) {
            return Ok(self.summary(&session));
        }
        check_version(&session)?;
        let entries = self.store(|store| store.entries(id))?;
        let settings = Settings::of(&session);
        let shelves = Shelves::new(self, settings.sources.clone(), watch);
        let (screened, told) = Default::default();
        let mut run =
            Run { app: self, settings, session, entries, shelves, attended, screened, told, watch };
        match run.set_state(State::Running, None).and_then(|()| run.drive(voices)) {
            Ok(()) => Ok(self.summary(&run.session)),
            Err(failure) => {
                let cause = (failure.code != Code::Stopped).then(|| failure.message.clone());
                // If this cannot be stored either, the released lock shows the session as paused.
                let _first_failure_is_the_cause = run.set_state(State::Paused, cause);
                let is_due = care::is_note_due(&run.entries);
                Err(Failure { care: is_due.then_some(care::NOTE), ..failure })
            }
        }
    }
}

impl Run<'_> {
    fn drive(&mut self, voices: &mut dyn Voices) -> Result<()> {
        self.screen(voices)?;
        self.keep_folder_current()?;
        let (began, logged) = (Instant::now(), self.entries.len());
        while self.session.state == State::Running {
            self.screen(voices)?;
            self.withhold_notes()?;
            let mut plan = debate::next(&self.session.setup, &self.entries);
            if self.watch.stop.is_requested() {
                return Err(Failure::stopped());
            }
            if plan.steps.is_empty() {
                return Err(Failure::failed("the session's log does not fit its protocol"));
            }
            if let Some(key) = &plan.hearing
                && self.hear(key, false)?
            {
                continue;
            }
            // Other steps are quick and may let more speeches join the batch, so they go first.
            let (speeches, others): (Vec<_>, Vec<_>) =
                plan.steps.drain(..).partition(|step| matches!(step.action, Action::Speak(_)));
            if others.is_empty() {
                self.tell_progress(&plan, began, logged);
                self.speak(voices, speeches, &plan.ahead)?;
            }
            for step in others {
                if self.watch.stop.is_requested() {
                    return Err(Failure::stopped());
                }
                self.perform(step, voices)?;
            }
        }
        self.tell_progress(&debate::next(&self.session.setup, &self.entries), began, logged);
        Ok(())
    }

    /// This run `began` when `logged` entries were there.
    fn tell_progress(&self, plan: &Plan, began: Instant, logged: usize) {
        let timed = (clock::work_in(&self.entries[logged..]), began.elapsed());
        let left = clock::seconds_left(
            (&self.session.setup, &self.settings),
            plan.rounds,
            &self.entries,
            timed,
        );
        (self.watch.events)(Event::Progress {
            session: self.session.id.clone(),
            stages: plan.stages.clone(),
            seconds_left: left.filter(|_| self.session.state == State::Running),
        });
    }

    /// Takes from the seats the notes that the user has erased, or has not allowed on their servers.
    fn withhold_notes(&mut self) -> Result<()> {
        let mut withheld = Vec::new();
        for seat in &mut self.session.setup.seats {
            for note in std::mem::take(&mut seat.notes) {
                let is_remembered = self.app.store(|store| store.is_remembered(&note))?;
                seat.notes.extend(is_remembered.then_some(note));
            }
            let server = servers::server_of(self.settings.model_for(&seat.id, &seat.model));
            if server.is_some_and(|server| !self.settings.notes_go_to.contains(&server))
                && !std::mem::take(&mut seat.notes).is_empty()
            {
                withheld.push(seat.name().to_owned());
            }
        }
        // A dialogue is run again for every word, and would be told each time.
        if !self.entries.is_empty() {
            return Ok(());
        }
        for name in withheld {
            self.tell(format!("{name} is on a server, and so speaks without its notes on you."));
        }
        Ok(())
    }

    /// Once a run.
    fn tell(&mut self, text: String) {
        if self.told.insert(text.clone()) {
            (self.watch.events)(Event::Notice { text });
        }
    }

    /// What the user has said that the protocol has not yet taken.
    fn queued(&self) -> Result<Vec<debate::Word>> {
        let inbox = |answers| self.app.store(|store| store.inbox(&self.session.id, answers));
        Ok([inbox(false)?, inbox(true)?].concat())
    }

    /// Logs the user's oldest word of a sort, and returns whether there was one. A word that has only
    /// just come stays where it is until it has been screened.
    fn hear(&mut self, key: &str, answers: bool) -> Result<bool> {
        match self.app.store(|store| store.inbox(&self.session.id, answers))?.first() {
            Some(word) if self.is_screened(word) => {}
            oldest => return Ok(oldest.is_some()),
        }
        let heard = self.app.store(|store| store.hear(&self.session, key, answers))?;
        Ok(heard.map(|entry| self.entries.push(entry)).is_some())
    }

    /// Gives back what the user said when nobody was left to hear it.
    fn tell_of_late_words(&self) -> Result<()> {
        for word in self.queued()? {
            let text = match word {
                debate::Word::Say { text } | debate::Word::Redirect { text } => {
                    format!(
                        "The debate was closing, so nobody heard “{text}”. You can ask it as a follow-up."
                    )
                }
                debate::Word::Extend => {
                    "The debate was closing, so no round was added. A branch can go on longer."
                        .into()
                }
                _ => continue,
            };
            (self.watch.events)(Event::Notice { text });
        }
        Ok(())
    }

    fn perform(&mut self, Step { key, action }: Step, voices: &mut dyn Voices) -> Result<()> {
        let body = match action {
            Action::Speak(_) => unreachable!("speeches run in batches"),
            Action::Measure { rows, columns } => Body::Measured(self.app.likeness(&rows, &columns)),
            Action::LookUp { persona, query } => {
                let shelf = self.shelves.shelf(&self.session.setup, &Shelved::Persona(persona))?;
                Body::Found { passages: self.app.fitting_passages(shelf, &query) }
            }
            Action::Consult(consult) => self.shelves.consult(&self.session.setup, consult)?,
            Action::Check { seat, model } => {
                Body::Checked(voices.judge_check(self.settings.model_for(&seat, &model))?)
            }
            Action::Remark { place, text, detail } => Body::Remark { place, text, detail },
            Action::Ask { prompt, waits, draft } => {
                if self.hear(&key, true)? {
                    return Ok(());
                }
                if waits && self.attended {
                    self.session.draft = draft;
                    return self.set_state(State::Waiting, Some(text::one_line(&prompt)));
                }
                Body::Answered(debate::Word::Continue)
            }
            Action::Finish { because, failed, notes } => {
                if !self.queued()?.iter().all(|word| self.is_screened(word)) {
                    return Ok(());
                }
                self.tell_of_late_words()?;
                return self
                    .commit(Entry { key, body: Body::Finished { because, failed } }, &notes);
            }
        };
        self.commit(Entry { key, body }, &[])
    }

    /// The only way that a result is announced.
    fn commit(&mut self, entry: Entry, notes: &[(String, String)]) -> Result<()> {
        self.app.store(|store| store.append(&self.session, &entry, notes))?;
        let (session, Entry { key, body }) =
            (self.session.id.clone(), &*self.entries.push_mut(entry));
        let unread = matches!(body, Body::Turn(turn) if turn.place.hidden);
        let event = match body {
            Body::Turn(turn) => {
                Event::TurnFinished { session, turn: Box::new(turn_view(&self.session, key, turn)) }
            }
            Body::Failed { .. } => Event::TurnDropped { session, key: key.clone() },
            Body::Remark { place, text, detail } => Event::Remark {
                session,
                remark: Box::new(remark_view(key, place, text, detail.as_deref())),
            },
            Body::Finished { .. } => {
                self.session = self.app.find_session(&session)?;
                Event::SessionChanged { session: Box::new(self.app.summary(&self.session)) }
            }
            _ => return Ok(()),
        };
        let current = if unread { Ok(()) } else { self.keep_folder_current() };
        (self.watch.events)(event);
        current
    }

    fn keep_folder_current(&mut self) -> Result<()> {
        if self.settings.out.is_none() {
            return Ok(());
        }
        let (view, before) =
            (self.app.transcript(&self.session, &self.entries)?, self.settings.to_json()?);
        let notices = self.settings.update_folder(&view);
        self.session.settings = self.settings.to_json()?;
        if self.session.settings != before {
            self.app.save_settings(&self.session.id, &self.settings)?;
        }
        notices?.into_iter().for_each(|notice| self.tell(notice));
        Ok(())
    }

    fn set_state(&mut self, state: State, detail: Option<String>) -> Result<()> {
        if matches!(self.session.state, State::Complete | State::Failed) {
            return Ok(());
        }
        (self.session.state, self.session.detail) = (state, detail);
        self.session.draft.take_if(|_| state != State::Waiting);
        let stored = self.app.store(|store| store.set_state(&self.session));
        // It may have been renamed meanwhile.
        if let Ok(now) = self.app.find_session(&self.session.id) {
            self.session.title = now.title;
        }
        (self.watch.events)(Event::SessionChanged {
            session: Box::new(self.app.summary(&self.session)),
        });
        stored
    }
}

//! Drives a session: asks the protocol what can run, runs it, commits each result, then announces it.

mod clock;
mod consult;
mod measure;
mod settings;
mod speak;
#[cfg(test)]
mod tests;

use std::time::Instant;

use conclave_debate::{
    self as debate, Action, Body, Entry, PROTOCOL_VERSION, Plan, Shelved, Step, text,
};
use conclave_store::{Session, State};
pub use consult::Shelves;
pub use settings::{Changes, Settings, check_context};
pub use speak::{guarded, overflow};

use crate::{
    App, Code, Event, Failure, Result, SessionSummary, Status, Watch, export,
    remote::Router,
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
        let mut run = Run { app: self, settings, session, entries, shelves, attended, watch };
        match run.set_state(State::Running, None).and_then(|()| run.drive(voices)) {
            Ok(()) => Ok(self.summary(&run.session)),
            Err(failure) => {
                let cause = (failure.code != Code::Stopped).then(|| failure.message.clone());
                // If this cannot be stored either, the released lock shows the session as paused.
                let _first_failure_is_the_cause = run.set_state(State::Paused, cause);
                Err(failure)
            }
        }
    }
}

impl Run<'_> {
    fn drive(&mut self, voices: &mut dyn Voices) -> Result<()> {
        self.keep_folder_current()?;
        let (began, logged) = (Instant::now(), self.entries.len());
        while self.session.state == State::Running {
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

    /// Logs the user's oldest word of a sort, and returns whether there was one.
    fn hear(&mut self, key: &str, answers: bool) -> Result<bool> {
        let heard = self.app.store(|store| store.hear(&self.session, key, answers))?;
        Ok(heard.map(|entry| self.entries.push(entry)).is_some())
    }

    /// Gives back what the user said when nobody was left to hear it.
    fn tell_of_late_words(&self) -> Result<()> {
        let inbox = |answers| self.app.store(|store| store.inbox(&self.session.id, answers));
        for word in [inbox(false)?, inbox(true)?].concat() {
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
        let unread = matches!(body, Body::Turn(turn) if turn.place.hidden);
        let current = if unread { Ok(()) } else { self.keep_folder_current() };
        (self.watch.events)(event);
        current
    }

    fn keep_folder_current(&self) -> Result<()> {
        let Some(folder) = &self.settings.out else { return Ok(()) };
        export::write_folder(folder, &self.app.transcript(&self.session, &self.entries)?)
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

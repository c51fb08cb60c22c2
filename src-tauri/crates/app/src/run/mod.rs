//! Drives a session: asks the protocol what can run, runs it, commits each result, then announces it.

mod awake;
mod clock;
mod consult;
mod folder;
mod host;
mod screen;
mod speak;
#[cfg(test)]
mod tests;

use std::{collections::HashSet, sync::Mutex, time::Instant};

use conclave_debate::{Plan, Player, Setup, advance, care};
use conclave_models::{Router, Watch, locked, voices::Voices};
use conclave_record::{
    Body, Code, Entry, Event, Failure, RemarkView, Result, Session, SessionSummary, Status,
    TurnView,
};
pub(crate) use consult::Shelves;
use host::Driver;
pub(crate) use speak::guarded;

use crate::{
    personas::Personas,
    sessions::{Sessions, check_runnable},
};

pub struct Runner<'a> {
    pub(crate) personas: Personas<'a>,
    pub(crate) sessions: Sessions<'a>,
    pub(crate) waiting: &'a Waiting,
}

/// The session that last stopped to wait for the user: its id, its log and its suspended protocol.
/// A dialogue is run again for every word, and would otherwise be replayed each time.
#[derive(Default)]
pub(crate) struct Waiting(Mutex<Option<(String, Vec<Entry>, Player)>>);

struct Run<'a> {
    sessions: Sessions<'a>,
    session: Session,
    setup: Setup,
    /// Without their prompts.
    entries: Vec<Entry>,
    player: Player,
    shelves: Shelves<'a>,
    attended: bool,
    /// The user's words that have been screened in this run.
    screened: HashSet<String>,
    /// The notices that have been given in this run.
    told: HashSet<String>,
    folder: folder::Pace,
    watch: Watch<'a>,
}

impl Runner<'_> {
    /// Starts or resumes a session, and returns once it is over or waits for the user. It waits only
    /// if it is `attended`. After an error it is paused, and has lost no finished turn.
    pub fn run(&self, id: &str, attended: bool, watch: Watch) -> Result<SessionSummary> {
        let session = self.sessions.find(id)?;
        let _awake = awake::stay_awake();
        let mut voices = Router::new(self.sessions.models, session.settings.context, watch);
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
        let sessions = self.sessions;
        let _driving = sessions.data.home.lock_session(id)?;
        let session = sessions.find(id)?;
        if session.status.is_over() {
            return Ok(sessions.summary(&session));
        }
        check_runnable(&session)?;
        let (entries, player) = self.take_up(id)?;
        let mut run = Run {
            setup: sessions.setup(&session)?,
            shelves: Shelves::new(self.personas, session.settings.sources.clone(), watch),
            screened: HashSet::new(),
            told: HashSet::new(),
            folder: folder::Pace::new(),
            sessions,
            session,
            entries,
            player,
            attended,
            watch,
        };
        let driven = run.set_status(Status::Running, None).and_then(|()| run.drive(voices));
        if let Err(failure) = driven.and(run.catch_folder_up()) {
            let cause = (failure.code != Code::Stopped).then(|| failure.message.clone());
            // If this cannot be stored either, the released lock shows the session as paused.
            run.session.settings.remedy.clone_from(&failure.remedy);
            let saved = sessions.save_settings(id, &run.session.settings);
            let _first_failure_is_the_cause = run.set_status(Status::Paused, cause).and(saved);
            let is_due = care::is_note_due(&run.entries);
            return Err(Failure { care: is_due.then_some(care::NOTE), ..failure });
        }
        if run.session.status == Status::Waiting {
            *locked(&self.waiting.0) = Some((id.into(), run.entries, run.player));
        }
        Ok(sessions.summary(&run.session))
    }

    /// A session's log, and its player as it was left if the log is still as it was then.
    fn take_up(&self, id: &str) -> Result<(Vec<Entry>, Player)> {
        let after = |known| self.sessions.data.store(|store| store.log(id, known));
        let is_current = |entries: &[Entry]| {
            let last = entries.len().saturating_sub(1);
            !entries.is_empty() && after(last).is_ok_and(|stored| stored == entries[last..])
        };
        match locked(&self.waiting.0).take() {
            Some((waiting, entries, player)) if waiting == id && is_current(&entries) => {
                Ok((entries, player))
            }
            _ => Ok((after(0)?, Player::default())),
        }
    }
}

impl Run<'_> {
    fn drive(&mut self, voices: &mut dyn Voices) -> Result<()> {
        self.screen(voices)?;
        self.keep_folder_current()?;
        let (began, logged) = (Instant::now(), self.entries.len());
        loop {
            let mut driver = Driver { run: self, voices, plan: Plan::default() };
            let (speeches, plan) = (advance(&mut driver)?, driver.plan);
            if speeches.is_empty() {
                let plan = self.player.plan(&self.setup, &self.entries);
                self.tell_progress(&plan, began, logged);
                return Ok(());
            }
            self.tell_progress(&plan, began, logged);
            self.speak(voices, speeches, &plan.ahead)?;
        }
    }

    fn store<T>(
        &self,
        body: impl FnOnce(&mut conclave_store::Store) -> conclave_store::Result<T>,
    ) -> Result<T> {
        self.sessions.data.store(body)
    }

    /// This run `began` when `logged` entries were there.
    fn tell_progress(&self, plan: &Plan, began: Instant, logged: usize) {
        let timed = (clock::work_in(&self.entries[logged..]), began.elapsed());
        let left = clock::seconds_left(&self.session, plan.rounds, &self.entries, timed);
        (self.watch.events)(Event::Progress {
            session: self.session.id.clone(),
            stages: plan.stages.clone(),
            seconds_left: left.filter(|_| self.session.status == Status::Running),
        });
    }

    /// Once a run.
    fn tell(&mut self, text: String) {
        if self.told.insert(text.clone()) {
            self.watch.notify(text);
        }
    }

    /// The only way that a result is announced.
    fn commit(&mut self, mut entry: Entry, notes: &[(String, String)]) -> Result<()> {
        self.store(|store| store.append(&self.session, &entry, notes))?;
        let (session, key) = (self.session.id.clone(), &entry.key);
        let event = match &entry.body {
            Body::Turn(turn) => Some(Event::TurnFinished {
                session,
                turn: TurnView::of(&self.session.header, key, turn).into(),
            }),
            Body::Failed { .. } => Some(Event::TurnDropped { session, key: key.clone() }),
            Body::Remark { place, text, detail } => Some(Event::Remark {
                session,
                remark: RemarkView::of(key, place, text, detail.as_deref()).into(),
            }),
            Body::Finished { .. } => {
                self.session = self.sessions.find(&session)?;
                Some(Event::SessionChanged { session: self.sessions.summary(&self.session).into() })
            }
            _ => None,
        };
        let mut is_read = true;
        if let Body::Turn(turn) = &mut entry.body {
            (turn.prompt, is_read) = (Vec::new(), !turn.place.hidden);
        }
        self.entries.push(entry);
        let Some(event) = event else { return Ok(()) };
        let current = if is_read { self.keep_folder_current() } else { Ok(()) };
        (self.watch.events)(event);
        current
    }

    fn set_status(&mut self, status: Status, detail: Option<String>) -> Result<()> {
        if self.session.status.is_over() {
            return Ok(());
        }
        (self.session.status, self.session.detail) = (status, detail);
        self.session.draft.take_if(|_| status != Status::Waiting);
        let stored = self.store(|store| store.set_state(&self.session));
        self.announce();
        stored
    }

    fn announce(&mut self) {
        // It may have been renamed meanwhile.
        if let Ok(now) = self.sessions.find(&self.session.id) {
            self.session.title = now.title;
        }
        (self.watch.events)(Event::SessionChanged {
            session: self.sessions.summary(&self.session).into(),
        });
    }
}

//! Drives a session: asks the protocol what can run, runs it, commits each result, then announces it.

mod consult;
mod measure;
mod settings;
mod speak;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use conclave_debate::{
    self as debate, Action, Body, Entry, Kind, MOST_TEXT_CHARS, PROTOCOL_VERSION, Shelved, Step,
    text,
};
use conclave_sources::Shelf;
use conclave_store::{Session, State};
pub use settings::{Changes, Settings, check_context};
pub use speak::overflow;

use crate::{
    App, Code, Event, Failure, Result, SessionSummary, Status, Watch, Word, export,
    local::Local,
    locked,
    sessions::{remark_view, turn_view},
    voices::Voices,
};

struct Run<'a> {
    app: &'a App,
    session: Session,
    settings: Settings,
    entries: Vec<Entry>,
    shelves: HashMap<Shelved, Shelf>,
    attended: bool,
    watch: Watch<'a>,
}

impl App {
    /// Starts or resumes a session, and returns once it is over or waits for the user. It waits only
    /// if it is `attended`. After an error it is paused, and has lost no finished turn.
    pub fn run_session(&self, id: &str, attended: bool, watch: Watch) -> Result<SessionSummary> {
        let session = self.find_session(id)?;
        let mut voices = Local::new(self, Settings::of(&session).context, watch);
        let outcome = self.run_with(&session.id, &mut voices, attended, watch);
        if !outcome.as_ref().is_ok_and(|summary| summary.status == Status::Waiting) {
            voices.unload();
        }
        outcome
    }

    /// Queues a word for a dialogue, which takes it before its next turn, or for a session that waits.
    pub fn tell_session(&self, id: &str, word: Word) -> Result<()> {
        let Session { id, setup, state, .. } = self.find_session(id)?;
        let live =
            setup.kind == Kind::Dialogue && !matches!(state, State::Complete | State::Failed);
        // A second answer to one question would be taken for the answer to the next.
        let answered = || locked(&self.inbox).get(&id).is_some_and(|words| !words.is_empty());
        if !live && (state != State::Waiting || answered()) {
            return Err(Failure::bad_input(
                "only a live dialogue, or a session that waits for an answer, can be spoken to",
            ));
        }
        let words = |given: String| match text::plain(&given).trim() {
            words if (1..=MOST_TEXT_CHARS).contains(&words.chars().count()) => Ok(words.to_owned()),
            _ => Err(Failure::bad_input(format!(
                "say something, in at most {MOST_TEXT_CHARS} characters"
            ))),
        };
        let word = match word {
            Word::Continue => debate::Word::Continue,
            Word::Extend => debate::Word::Extend,
            Word::Close => debate::Word::Close,
            Word::Say { text } => debate::Word::Say { text: words(text)? },
            Word::Redirect { text } => debate::Word::Redirect { text: words(text)? },
            Word::Call { .. } if setup.format.is_some() => {
                return Err(Failure::bad_input("this format sets its own order of speakers"));
            }
            Word::Call { seat } => {
                let known =
                    setup.seat_named(&seat).ok_or_else(|| Failure::unknown_seat(&seat, &setup))?;
                debate::Word::Call { seat: setup.seats[known].id.clone() }
            }
        };
        locked(&self.inbox).entry(id).or_default().push_back(word);
        Ok(())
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
        if session.setup.version != PROTOCOL_VERSION {
            return Err(Failure::bad_input(
                "another version of Conclave began this session. It can be read and exported, but not resumed",
            ));
        }
        let entries = self.store(|store| store.entries(id))?;
        let mut run = Run {
            app: self,
            settings: Settings::of(&session),
            session,
            entries,
            shelves: HashMap::new(),
            attended,
            watch,
        };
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
        while self.session.state == State::Running {
            let plan = debate::next(&self.session.setup, &self.entries);
            if self.watch.stop.is_requested() {
                return Err(Failure::stopped());
            }
            if plan.steps.is_empty() {
                return Err(Failure::failed("the session's log does not fit its protocol"));
            }
            // Other steps are quick and may let more speeches join the batch, so they go first.
            let (speeches, others): (Vec<_>, Vec<_>) =
                plan.steps.into_iter().partition(|step| matches!(step.action, Action::Speak(_)));
            if others.is_empty() {
                self.speak(voices, speeches, &plan.ahead)?;
            }
            for step in others {
                if self.watch.stop.is_requested() {
                    return Err(Failure::stopped());
                }
                self.perform(step, voices)?;
            }
        }
        Ok(())
    }

    fn perform(&mut self, Step { key, action }: Step, voices: &mut dyn Voices) -> Result<()> {
        let body = match action {
            Action::Speak(_) => unreachable!("speeches run in batches"),
            Action::Measure { rows, columns } => Body::Measured(self.app.likeness(&rows, &columns)),
            Action::LookUp { persona, query } => {
                let app = self.app;
                Body::Found {
                    passages: app.fitting_passages(self.shelf(&Shelved::Persona(persona))?, &query),
                }
            }
            Action::Consult(consult) => self.consult(consult)?,
            Action::Check { seat, model } => {
                Body::Checked(voices.judge_check(self.settings.model_for(&seat, &model))?)
            }
            Action::Remark { place, text, detail } => Body::Remark { place, text, detail },
            Action::Ask { prompt, waits, draft } => {
                let queued = locked(&self.app.inbox)
                    .get_mut(&self.session.id)
                    .and_then(|words| words.pop_front());
                if queued.is_none() && waits && self.attended {
                    let lines: Vec<_> =
                        [text::one_line(&prompt)].into_iter().chain(draft).collect();
                    return self.set_state(State::Waiting, Some(lines.join("\n")));
                }
                Body::Answered(queued.unwrap_or(debate::Word::Continue))
            }
            Action::Finish { because, failed, notes } => {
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
        export::write_folder(folder, &self.app.view(&self.session, &self.entries)?)
    }

    fn set_state(&mut self, state: State, detail: Option<String>) -> Result<()> {
        if matches!(self.session.state, State::Complete | State::Failed) {
            return Ok(());
        }
        (self.session.state, self.session.detail) = (state, detail);
        let stored = self.app.store(|store| {
            store.set_state(&self.session.id, state, self.session.detail.as_deref())
        });
        (self.watch.events)(Event::SessionChanged {
            session: Box::new(self.app.summary(&self.session)),
        });
        stored
    }
}

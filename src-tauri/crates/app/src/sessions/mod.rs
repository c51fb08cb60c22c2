//! Stored sessions: finding and reading them, and all that the user can do to one but run it.

mod branch;
mod changes;
mod create;
mod export;
pub(crate) mod folder;
mod revisit;
mod search;
mod words;

pub use branch::BranchRequest;
pub use changes::Changes;
pub(crate) use changes::share_memory;
use conclave_debate::{Player, Setup, Version};
use conclave_models::Models;
use conclave_record::{
    Entry, Failure, Remedy, Result, Session, SessionSummary, SessionView, Status,
};
use conclave_text as text;
pub(crate) use create::{Destination, title};
pub use search::{Found, LibraryPage, LibraryQuery, Snippet};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
pub use words::care_note;

use crate::data::Data;

const MOST_TITLE_CHARS: usize = 200;
const EARLIER_VERSION: &str = "an earlier version of Conclave began this session";

#[derive(Clone, Copy)]
pub struct Sessions<'a> {
    pub(crate) data: &'a Data,
    pub(crate) models: &'a Models,
}

/// A file of a review's work.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct WorkFile {
    pub name: String,
    pub text: String,
}

/// Refuses a session whose steps this version would not take.
fn check_replayable(session: &Session) -> Result<()> {
    Err(match Version(session.header.version) {
        Version::CURRENT => return Ok(()),
        version if version < Version::CURRENT => Failure::bad_input(format!(
            "{EARLIER_VERSION}, so its debate cannot go on. Run it again from its setup"
        ))
        .mended_by(Remedy::Rerun { session: session.id.clone() }),
        _ => Failure::bad_input(
            "a later version of Conclave began this session. It can be read and exported, but not continued",
        ),
    })
}

fn is_earlier(session: &Session) -> bool {
    Version(session.header.version) < Version::CURRENT
}

/// Whether an earlier version began its debate, and did not end it.
fn is_stranded(session: &Session) -> bool {
    is_earlier(session) && !session.has_closed
}

/// A follow-up needs no replay, so a session that an earlier version ended can take one.
pub(crate) fn check_runnable(session: &Session) -> Result<()> {
    if is_earlier(session) && session.has_closed { Ok(()) } else { check_replayable(session) }
}

impl Sessions<'_> {
    /// `id` can be the beginning of one, as long as it is that of no other.
    pub fn view(&self, id: &str) -> Result<SessionView> {
        let session = self.find(id)?;
        self.view_with_plan(&session, &self.data.store(|store| store.entries(&session.id))?)
    }

    /// The stages that are yet to come are known only to a protocol. It is read without them if its
    /// protocol cannot be asked.
    fn view_with_plan(&self, session: &Session, entries: &[Entry]) -> Result<SessionView> {
        let mut view = self.transcript(session, entries)?;
        if !session.status.is_over()
            && check_runnable(session).is_ok()
            && let Ok(setup) = self.setup(session)
        {
            view.stages = Player::default().plan(&setup, entries).stages;
        }
        Ok(view)
    }

    /// All that people read of it: no prompts, and no protocol is asked.
    fn stored_transcript(&self, session: &Session) -> Result<SessionView> {
        self.transcript(session, &self.data.store(|store| store.log(&session.id, 0))?)
    }

    pub(crate) fn transcript(&self, session: &Session, entries: &[Entry]) -> Result<SessionView> {
        let times = self.data.store(|store| store.times(&session.id))?;
        Ok(SessionView {
            summary: self.summary(session),
            ..SessionView::of(session, entries, times)
        })
    }

    pub(crate) fn summary(&self, session: &Session) -> SessionSummary {
        let mut summary = SessionSummary::of(session);
        summary.earlier_version = is_earlier(session);
        summary.revisit = revisit::revisit_of(session);
        if !session.has_closed {
            // A fault in the store shows when the session is opened.
            summary.pending = self.pending(session).unwrap_or_default();
        }
        if is_stranded(session) {
            let because = format!("{EARLIER_VERSION}. It can be run again from its setup");
            (summary.status, summary.paused_because) = (Status::Paused, Some(because));
            (summary.waiting_for, summary.waiting_draft) = (None, None);
        } else if self.could_go_on(session) && !self.data.home.is_driven(&session.id) {
            (summary.status, summary.waiting_for, summary.waiting_draft) =
                (Status::Paused, None, None);
        }
        summary
    }

    /// Whether it waits for nothing but a run.
    fn could_go_on(&self, Session { id, status, .. }: &Session) -> bool {
        let answers = || self.data.store(|store| store.inbox(id, true)).unwrap_or_default();
        *status == Status::Running || *status == Status::Waiting && !answers().is_empty()
    }

    /// It needs none of the log, so it serves even if that is damaged.
    pub fn summary_of(&self, id: &str) -> Result<SessionSummary> {
        Ok(self.summary(&self.find(id)?))
    }

    pub(crate) fn setup(&self, session: &Session) -> Result<Setup> {
        self.data.store(|store| store.setup(&session.id))
    }

    /// The work as a review read it.
    pub fn work(&self, id: &str) -> Result<Vec<WorkFile>> {
        let id = self.find(id)?.id;
        let setup: serde_json::Value = self.data.store(|store| store.setup(&id))?;
        let files = setup.pointer("/own/work/files");
        files.map_or(Ok(Vec::new()), Vec::deserialize).map_err(Failure::failed)
    }

    pub fn rename(&self, id: &str, title: &str) -> Result<SessionSummary> {
        let session = Session { title: text::one_line(title), ..self.find(id)? };
        if !(1..=MOST_TITLE_CHARS).contains(&session.title.chars().count()) {
            return Err(Failure::bad_input(format!(
                "a title has from 1 to {MOST_TITLE_CHARS} characters"
            )));
        }
        self.data.store(|store| store.rename(&session))?;
        Ok(self.summary(&session))
    }

    /// Also deletes what was remembered from it. If any of them is running, none is deleted.
    pub fn delete(&self, id: &str, with_branches: bool) -> Result<()> {
        let mut ids = vec![self.find(id)?.id];
        if with_branches {
            ids.extend(self.branches(id)?.into_iter().map(|branch| branch.id));
        }
        let locks = ids.iter().map(|id| self.data.home.lock_session(id));
        let _none_is_running = locks.collect::<Result<Vec<_>>>()?;
        self.data.store(|store| store.delete(&ids))
    }

    pub(crate) fn find(&self, id: &str) -> Result<Session> {
        let mut found =
            self.data.stored(|store| store.sessions_starting_with(&id.trim().to_lowercase()))?;
        match found.len() {
            1 if !id.trim().is_empty() => Ok(found.remove(0)),
            0 | 1 => Err(Failure::bad_input(format!("there is no session {id:?}"))),
            count => Err(Failure::bad_input(format!(
                "{count} sessions begin with {id:?}. Give more of the id"
            ))),
        }
    }
}

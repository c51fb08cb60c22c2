//! Keeps a run's folder current, at a cost that does not outgrow the session.

use std::time::{Duration, Instant};

use conclave_record::Result;

use super::Run;
use crate::sessions::folder;

/// Each update works out every file anew. Beyond this many entries, updates are put off while they
/// have taken more than one part in `SHARE` of the run's time. Only a very fast server causes that.
const LONG: usize = 500;
const SHARE: u32 = 10;

pub(super) struct Pace {
    began: Instant,
    spent: Duration,
    is_behind: bool,
}

impl Pace {
    pub fn new() -> Self {
        Self { began: Instant::now(), spent: Duration::ZERO, is_behind: false }
    }
}

impl Run<'_> {
    pub(super) fn keep_folder_current(&mut self) -> Result<()> {
        self.folder.is_behind = self.session.settings.out.is_some();
        let is_costly =
            self.entries.len() > LONG && self.folder.spent * SHARE > self.folder.began.elapsed();
        if is_costly && !self.session.status.is_over() { Ok(()) } else { self.catch_folder_up() }
    }

    pub(super) fn catch_folder_up(&mut self) -> Result<()> {
        if !std::mem::take(&mut self.folder.is_behind) {
            return Ok(());
        }
        let (began, before) = (Instant::now(), self.session.settings.clone());
        let view = self.sessions.transcript(&self.session, &self.entries)?;
        let notices = folder::update(&mut self.session.settings, &view);
        if self.session.settings != before {
            self.sessions.save_settings(&self.session.id, &self.session.settings)?;
        }
        self.folder.spent += began.elapsed();
        notices?.into_iter().for_each(|notice| self.tell(notice));
        Ok(())
    }
}

//! The library of sessions: a page of it, filtered and searched.

use conclave_store::{Filter, Match, State};

use crate::{App, Failure, Found, LibraryPage, LibraryQuery, Result, Snippet, Status};

const PAGE: u32 = 50;
const MOST_QUERY_CHARS: usize = 500;
const KINDS: [&str; 5] = ["encounter", "dialogue", "motion", "debate", "review"];

impl App {
    pub fn find_sessions(&self, query: &LibraryQuery) -> Result<LibraryPage> {
        let words = query.words.as_deref().map(str::trim).filter(|words| !words.is_empty());
        if words.is_some_and(|words| words.chars().count() > MOST_QUERY_CHARS) {
            return Err(Failure::bad_input(format!(
                "search for at most {MOST_QUERY_CHARS} characters"
            )));
        }
        let kind = query.kind.as_deref().filter(|kind| !kind.is_empty());
        if let Some(unknown) = kind.filter(|kind| !KINDS.contains(kind)) {
            return Err(Failure::unknown("kind of debate", unknown, &KINDS));
        }
        let states: &[State] = match query.status {
            None => &[],
            Some(Status::Running) => &[State::Running],
            Some(Status::Waiting) => &[State::Waiting],
            // A killed process leaves its session marked as running.
            Some(Status::Paused) => &[State::Paused, State::Running],
            Some(Status::Complete) => &[State::Complete],
            Some(Status::Failed) => &[State::Failed],
        };
        let (filter, limit) = (Filter { kind, states }, query.limit.unwrap_or(PAGE) as usize);
        let stored = self.stored(|store| match words {
            Some(words) => store.search(words, filter, limit + 1),
            None => Ok(store
                .page(filter, limit + 1)?
                .into_iter()
                .map(|session| (session, Vec::new()))
                .collect()),
        })?;
        let more = stored.len() > limit;
        let snippet = |Match { key, speaker, parts }| Snippet { key, speaker, parts };
        let found = stored.into_iter().map(|(session, matches)| Found {
            session: self.summary(&session),
            snippets: matches.into_iter().map(snippet).collect(),
        });
        let found =
            found.filter(|found| query.status.is_none_or(|status| found.session.status == status));
        Ok(LibraryPage { found: found.take(limit).collect(), more })
    }
}

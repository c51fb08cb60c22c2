//! The library of sessions: a page of it, filtered and searched.

use conclave_record::{Failure, Kind, Result, SessionSummary, Status};
use conclave_store::{Filter, Match};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Sessions;

const PAGE: u32 = 50;
const MOST_QUERY_CHARS: usize = 500;

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct LibraryQuery {
    pub words: Option<String>,
    pub kind: Option<Kind>,
    pub status: Option<Status>,
    /// 50 by default.
    pub limit: Option<u32>,
}

/// Newest first.
#[derive(Debug, Clone, Serialize, TS)]
pub struct LibraryPage {
    pub found: Vec<Found>,
    pub more: bool,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct Found {
    pub session: SessionSummary,
    /// Up to three, when words were searched for.
    pub snippets: Vec<Snippet>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct Snippet {
    /// The turn's or the remark's. Empty for a match in the title or the question.
    pub key: String,
    pub speaker: String,
    /// Consecutive pieces of text. Every second one is a match.
    pub parts: Vec<String>,
}

impl Sessions<'_> {
    pub fn search(&self, query: &LibraryQuery) -> Result<LibraryPage> {
        let words = query.words.as_deref().map(str::trim).filter(|words| !words.is_empty());
        if words.is_some_and(|words| words.chars().count() > MOST_QUERY_CHARS) {
            return Err(Failure::bad_input(format!(
                "search for at most {MOST_QUERY_CHARS} characters"
            )));
        }
        let states = match query.status {
            // A session that is stored as running or waiting can turn out to be paused.
            Some(Status::Paused) => vec![Status::Paused, Status::Running, Status::Waiting],
            status => Vec::from_iter(status),
        };
        let (filter, limit) =
            (Filter { kind: query.kind, states: &states }, query.limit.unwrap_or(PAGE) as usize);
        let stored = self.data.stored(|store| match words {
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

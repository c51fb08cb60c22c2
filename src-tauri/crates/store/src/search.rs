//! Finding sessions. The work grows with the page that is asked for, not with the library.

use conclave_record::{Kind, Session, Status};
use rusqlite::{Transaction, params};

use crate::{Result, Store};

/// Stands on each side of a match in a snippet. Stored text holds no control characters.
const MARK: char = '\u{1}';
/// Parts the characters of scripts that are written without spaces, so that each is a word.
const GAP: char = '\u{200b}';
const MATCHES_A_SESSION: usize = 3;

#[derive(Debug, Clone, Copy, Default)]
pub struct Filter<'a> {
    pub kind: Option<Kind>,
    /// Any, if it is empty.
    pub states: &'a [Status],
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Match {
    pub key: String,
    pub speaker: String,
    /// Consecutive pieces of text, of which every second one matched.
    pub parts: Vec<String>,
}

impl Filter<'_> {
    /// Its kind is bound as `?1`. The states' names are our own constants.
    fn sql(&self) -> String {
        let kind = if self.kind.is_some() { "kind = ?1" } else { "?1 IS NULL" };
        let states: Vec<_> = self.states.iter().map(|state| format!("'{state}'")).collect();
        match states.is_empty() {
            true => kind.into(),
            false => format!("{kind} AND state IN ({})", states.join(", ")),
        }
    }
}

fn spaced(text: &str) -> String {
    let unspaced = |c| matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}');
    let mut spaced = String::new();
    for c in text.chars().filter(|&c| c != MARK && c != '\0') {
        if unspaced(c) { spaced.extend([GAP, c, GAP]) } else { spaced.push(c) }
    }
    spaced
}

/// Each word, and each phrase in quotation marks, as a string: nothing typed is FTS5 syntax.
fn expression(words: &str) -> String {
    let terms = words.split(['"', '“', '”']).enumerate().flat_map(|(at, part)| match at % 2 {
        0 => part.split_whitespace().collect(),
        _ => vec![part],
    });
    let terms = terms.filter(|term| term.contains(char::is_alphanumeric));
    terms.map(|term| format!("\"{}\"", spaced(term))).collect::<Vec<_>>().join(" ")
}

pub(crate) fn index(
    sql: &Transaction,
    session: &str,
    key: &str,
    speaker: &str,
    text: &str,
) -> Result<()> {
    let id = sql
        .prepare_cached("INSERT INTO passages (session, key, speaker) VALUES (?, ?, ?)")?
        .insert([session, key, speaker])?;
    sql.prepare_cached("INSERT INTO words (rowid, text) VALUES (?, ?)")?
        .execute(params![id, spaced(text)])?;
    Ok(())
}

impl Store {
    /// Newest first.
    pub fn page(&self, filter: Filter, most: usize) -> Result<Vec<Session>> {
        let rest = format!("WHERE {} ORDER BY number DESC LIMIT ?2", filter.sql());
        let kind = filter.kind.map(|kind| kind.to_string());
        self.select(&rest, params![kind, i64::try_from(most).unwrap_or(-1)])
    }

    /// The sessions with a passage that holds all of the words, the latest such passage first. If
    /// there is none, the last word is taken for the beginning of one.
    pub fn search(
        &self,
        words: &str,
        filter: Filter,
        most: usize,
    ) -> Result<Vec<(Session, Vec<Match>)>> {
        let whole = expression(words);
        if whole.is_empty() {
            return Ok(Vec::new());
        }
        let _one_snapshot = self.connection.unchecked_transaction()?;
        match self.matching(&whole, filter, most)? {
            none if none.is_empty() => self.matching(&format!("{whole}*"), filter, most),
            found => Ok(found),
        }
    }

    fn matching(
        &self,
        expression: &str,
        filter: Filter,
        most: usize,
    ) -> Result<Vec<(Session, Vec<Match>)>> {
        // The cross joins keep the index outermost, so that it is read only as far as the page needs.
        let mut query = self.connection.prepare(&format!(
            "SELECT session, key, speaker, snippet(words, 0, char(1), char(1), '…', 24)
             FROM words CROSS JOIN passages ON passages.id = words.rowid CROSS JOIN sessions ON sessions.id = session
             WHERE words MATCH ?2 AND {} ORDER BY words.rowid DESC",
            filter.sql()
        ))?;
        let mut rows =
            query.query(params![filter.kind.map(|kind| kind.to_string()), expression])?;
        let mut found: Vec<(String, Vec<Match>)> = Vec::new();
        while let Some(row) = rows.next()? {
            let id: String = row.get(0)?;
            let matches = match found.iter().rposition(|known| known.0 == id) {
                Some(at) => &mut found[at].1,
                None if found.len() == most => break,
                None => &mut found.push_mut((id, Vec::new())).1,
            };
            let snippet = row.get::<_, String>(3)?.replace(GAP, "");
            let parts = snippet.split(MARK).map(str::to_owned).collect();
            matches.insert(0, Match { key: row.get(1)?, speaker: row.get(2)?, parts });
            matches.truncate(MATCHES_A_SESSION);
        }
        let whole = |(id, matches)| Ok((self.select("WHERE id = ?", [id])?.remove(0), matches));
        found.into_iter().map(whole).collect()
    }
}

//! A session's entries, and the shared segments that its prompts are made of.

use std::collections::HashMap;

use conclave_record::{Body, Entry, Note, Phase, Session, Status};
use rusqlite::{OptionalExtension, Transaction, params};

use crate::{Result, Store, notes, search, sessions::set_revisit};

/// Stands in an export where a prompt held a note.
const LEFT_OUT: &str = "(a note from another session)";

impl Store {
    /// `notes`, each a persona's id and a text, are remembered in the same transaction. An entry that
    /// finishes the session, or reopens it, also sets its state. An outcome or an alarm takes away the day
    /// on which to come back to it.
    pub fn append(
        &mut self,
        session: &Session,
        entry: &Entry,
        notes: &[(String, String)],
    ) -> Result<()> {
        self.write(|sql| {
            for (persona, text) in notes {
                let insert = "INSERT INTO notes (session, persona, text) VALUES (?, ?, ?)";
                sql.execute(insert, [&session.id, persona, text])?;
            }
            append(sql, session, entry)
        })
    }

    /// When each entry was written, by its key.
    pub fn times(&self, id: &str) -> Result<HashMap<String, String>> {
        let mut query = self.connection.prepare("SELECT key, at FROM entries WHERE session = ?")?;
        Ok(query
            .query_map([id], |row| Ok((row.get(0)?, row.get(1)?)))?
            .collect::<rusqlite::Result<_>>()?)
    }

    /// The entries after the first `known`, in the order of writing, without their prompts.
    pub fn log(&self, id: &str, known: usize) -> Result<Vec<Entry>> {
        let mut query = self.connection.prepare_cached(
            "SELECT key, body FROM entries WHERE session = ? AND seq > ? ORDER BY seq",
        )?;
        let entry = |row: &rusqlite::Row| {
            Ok(Entry { key: row.get(0)?, body: serde_json::from_str(&row.get::<_, String>(1)?)? })
        };
        query.query_and_then(params![id, known as i64], entry)?.collect()
    }

    /// All of them, with their prompts.
    pub fn entries(&self, id: &str) -> Result<Vec<Entry>> {
        self.read_entries(id, None)
    }

    /// The same, with nothing in its prompts that was remembered from another session.
    pub fn own_entries(&self, id: &str) -> Result<Vec<Entry>> {
        self.read_entries(id, Some(LEFT_OUT))
    }

    fn read_entries(&self, id: &str, for_notes: Option<&str>) -> Result<Vec<Entry>> {
        // One snapshot, so that a turn which another process adds comes with its segments.
        let sql = self.connection.unchecked_transaction()?;
        let mut query = sql.prepare(
            "SELECT id, iif(source = session, text, coalesce(?, text)) FROM segments WHERE session = ?",
        )?;
        let segments =
            query.query_map(params![for_notes, id], |row| Ok((row.get(0)?, row.get(1)?)))?;
        let segments: HashMap<i64, String> = segments.collect::<rusqlite::Result<_>>()?;
        let mut query = sql.prepare(
            "SELECT key, body, prompt FROM entries WHERE session = ? AND seq > 0 ORDER BY seq",
        )?;
        let entries = query.query_and_then([id], |row| {
            let mut body = serde_json::from_str(&row.get::<_, String>(1)?)?;
            if let Body::Turn(turn) = &mut body {
                let ids: Vec<i64> = serde_json::from_str(&row.get::<_, String>(2)?)?;
                turn.prompt = ids.iter().filter_map(|id| segments.get(id).cloned()).collect();
            }
            Ok(Entry { key: row.get(0)?, body })
        })?;
        entries.collect()
    }
}

pub(crate) fn append(sql: &Transaction, session: &Session, entry: &Entry) -> Result<()> {
    let id = &session.id;
    let prompt = match &entry.body {
        Body::Turn(turn) => {
            Some(serde_json::to_string(&store_prompt(sql, session, &turn.prompt)?)?)
        }
        _ => None,
    };
    sql.execute(
        "INSERT INTO entries (session, seq, key, body, prompt) VALUES (?1, (SELECT max(seq) + 1 FROM entries WHERE session = ?1), ?2, ?3, ?4)",
        params![id, entry.key, serde_json::to_string(&entry.body)?, prompt],
    )?;
    if let Some((place, text)) = entry.body.shown() {
        search::index(sql, id, &entry.key, &place.speaker, text)?;
    }
    let (state, detail) = match &entry.body {
        Body::Finished { because, failed: true } => (Status::Failed, Some(because)),
        Body::Finished { because, .. } => (Status::Complete, Some(because)),
        Body::FollowUp { .. } => (Status::Paused, None),
        Body::Alarm => return set_revisit(sql, id, None),
        Body::Remark { place, .. } if place.phase == Phase::Revisit => {
            return set_revisit(sql, id, None);
        }
        _ => return Ok(()),
    };
    let update = "UPDATE sessions SET state = ?, detail = ? WHERE id = ?";
    sql.execute(update, params![state.to_string(), detail, id])?;
    sql.execute("DELETE FROM inbox WHERE session = ?", [id])?;
    Ok(())
}

fn store_prompt(sql: &Transaction, session: &Session, pieces: &[String]) -> Result<Vec<i64>> {
    let notes = session.header.seats.iter().flat_map(|seat| &seat.notes);
    let notes: Vec<_> = notes.filter(|note| !note.text.is_empty()).collect();
    let mut find = sql.prepare("SELECT id FROM segments WHERE session = ?1 AND length(text) = length(?3) AND source = ?2 AND text = ?3")?;
    let mut add = sql.prepare("INSERT INTO segments (session, source, text) VALUES (?, ?, ?)")?;
    let mut ids = Vec::new();
    let parts = pieces.iter().flat_map(|piece| by_source(piece, &session.id, &notes));
    for (source, text) in parts.flat_map(|(source, text)| {
        stretches(text, source == session.id).map(move |text| (source, text))
    }) {
        // The user may have erased a note while this turn was being spoken.
        let note = Note { session: source.into(), text: text.into() };
        let is_kept = source == session.id || notes::is_remembered(sql, &note)?;
        let values = [session.id.as_str(), source, if is_kept { text } else { notes::ERASED }];
        ids.push(match find.query_row(values, |row| row.get(0)).optional()? {
            Some(id) => id,
            None => add.insert(values)?,
        });
    }
    Ok(ids)
}

/// Cuts the remembered notes out of a piece, so that each can be erased with its session.
fn by_source<'a>(mut piece: &'a str, own: &'a str, notes: &[&'a Note]) -> Vec<(&'a str, &'a str)> {
    let mut parts = Vec::new();
    while let Some((at, note)) = notes
        .iter()
        .filter_map(|note| Some((piece.find(&note.text)?, note)))
        .min_by_key(|&(at, note)| (at, std::cmp::Reverse(note.text.len())))
    {
        parts.extend([(own, &piece[..at]), (note.session.as_str(), note.text.as_str())]);
        piece = &piece[at + note.text.len()..];
    }
    parts.push((own, piece));
    parts
}

/// Cuts a long text between paragraphs, since many prompts differ only in their last ones.
fn stretches(mut text: &str, may_cut: bool) -> impl Iterator<Item = &str> {
    const LEAST_BYTES: usize = 400;
    std::iter::from_fn(move || {
        let end = text.match_indices("\n\n").find(|found| may_cut && found.0 >= LEAST_BYTES);
        let (stretch, rest) = text.split_at(end.map_or(text.len(), |found| found.0));
        text = rest;
        Some(stretch).filter(|stretch| !stretch.is_empty())
    })
}

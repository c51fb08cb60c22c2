//! What personas remember.

use conclave_record::{Note, NoteView, Phase};
use rusqlite::{Connection, Transaction, params};
use serde::Deserialize;
use serde_json::Value;

use crate::{Result, Store};

/// Stands where the words of a note were.
pub(crate) const ERASED: &str = "(erased)";

impl Store {
    /// Oldest first.
    pub fn notes(&self, persona: &str) -> Result<Vec<NoteView>> {
        let mut query = self
            .connection
            .prepare("SELECT id, session, text FROM notes WHERE persona = ? ORDER BY id")?;
        let notes = query.query_and_then([persona], |row| {
            let (id, session, text) = row.try_into()?;
            Ok(NoteView { id, persona: persona.into(), session, text })
        })?;
        notes.collect()
    }

    /// Replaces a note's text, or with None erases the note. Either way its old words are erased
    /// wherever they are stored. Returns whether there was one.
    pub fn change_note(&mut self, id: u32, text: Option<&str>) -> Result<bool> {
        let changed = self.write(|sql| {
            let changed = match text {
                Some(text) => {
                    sql.execute("UPDATE notes SET text = ? WHERE id = ?", params![text, id])?
                }
                None => sql.execute("DELETE FROM notes WHERE id = ?", [id])?,
            };
            erase_copies(sql).map(|()| changed)
        })?;
        self.erase_remains()?;
        Ok(changed > 0)
    }

    /// Whether a session's copy of a note is still what the persona remembers.
    pub fn is_remembered(&self, note: &Note) -> Result<bool> {
        is_remembered(&self.connection, note)
    }
}

pub(crate) fn is_remembered(sql: &Connection, Note { session, text }: &Note) -> Result<bool> {
    let mut query = sql.prepare_cached("SELECT 1 FROM notes WHERE session = ? AND text = ?")?;
    Ok(query.exists([session, text])?)
}

/// Erases each note that is no longer remembered from the prompts that showed it, the setups that
/// would show it again, and the turn that wrote it.
pub(crate) fn erase_copies(sql: &Transaction) -> Result<()> {
    sql.execute(
        "UPDATE segments SET text = ?1 WHERE source != session AND text != ?1
         AND (source, text) NOT IN (SELECT session, text FROM notes)",
        [ERASED],
    )?;
    // Until a session has finished, what its seats wrote has not yet become notes.
    sql.execute(
        "UPDATE entries SET body = json_set(body, '$.text', ?1, '$.thinking', NULL)
         WHERE instr(key, ?2) AND body ->> '$.place.phase' = ?2
         AND body ->> '$.text' NOT IN (SELECT text FROM notes)
         AND session IN (SELECT session FROM entries WHERE key = 'finish')",
        [ERASED, &Phase::Memory.to_string()],
    )?;
    let mut query = sql.prepare(
        "SELECT DISTINCT entries.session, body
         FROM entries, json_each(body, '$.seats') AS seat, json_each(seat.value, '$.notes') AS note
         WHERE seq = 0 AND (note.value ->> 'session', note.value ->> 'text')
         NOT IN (SELECT session, text FROM notes)",
    )?;
    let stale = query.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?;
    for (id, setup) in stale.collect::<rusqlite::Result<Vec<(String, String)>>>()? {
        let mut setup: Value = serde_json::from_str(&setup)?;
        let seats = setup["seats"].as_array_mut().into_iter().flatten();
        for notes in seats.filter_map(|seat| seat["notes"].as_array_mut()) {
            for note in std::mem::take(notes) {
                notes.extend(is_remembered(sql, &Note::deserialize(&note)?)?.then_some(note));
            }
        }
        sql.execute(
            "UPDATE entries SET body = ? WHERE session = ? AND seq = 0",
            [serde_json::to_string(&setup)?, id],
        )?;
    }
    Ok(())
}

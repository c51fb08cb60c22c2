//! What personas remember.

use conclave_debate::{MEMORY, Note, Setup};
use rusqlite::{Connection, Transaction, params};

use crate::{Result, Store};

/// Stands where the words of a note were.
pub(crate) const ERASED: &str = "(erased)";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StoredNote {
    pub id: u32,
    pub session: String,
    pub text: String,
}

impl Store {
    /// Oldest first.
    pub fn notes(&self, persona: &str) -> Result<Vec<StoredNote>> {
        let mut query = self
            .connection
            .prepare("SELECT id, session, text FROM notes WHERE persona = ? ORDER BY id")?;
        let notes = query.query_and_then([persona], |row| {
            Ok(StoredNote { id: row.get(0)?, session: row.get(1)?, text: row.get(2)? })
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
        [ERASED, MEMORY],
    )?;
    let mut query = sql.prepare(
        "SELECT DISTINCT entries.session, body
         FROM entries, json_each(body, '$.seats') AS seat, json_each(seat.value, '$.notes') AS note
         WHERE seq = 0 AND (note.value ->> 'session', note.value ->> 'text')
         NOT IN (SELECT session, text FROM notes)",
    )?;
    let stale = query.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?;
    for (id, setup) in stale.collect::<rusqlite::Result<Vec<(String, String)>>>()? {
        let mut setup: Setup = serde_json::from_str(&setup)?;
        for seat in &mut setup.seats {
            for note in std::mem::take(&mut seat.notes) {
                seat.notes.extend(is_remembered(sql, &note)?.then_some(note));
            }
        }
        sql.execute(
            "UPDATE entries SET body = ? WHERE session = ? AND seq = 0",
            [serde_json::to_string(&setup)?, id],
        )?;
    }
    Ok(())
}

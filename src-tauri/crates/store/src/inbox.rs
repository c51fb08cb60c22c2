//! What the user has said to a session that its protocol has not yet taken. It outlives the process,
//! and reaches a session that another one drives.

use conclave_record::{Body, Entry, Session, Word};
use rusqlite::{OptionalExtension, params};

use crate::{Result, Store, log};

impl Store {
    /// Records that words to this session showed a risk of self-harm, even if they were refused.
    pub fn mark_at_risk(&mut self, id: &str) -> Result<()> {
        self.connection.execute("UPDATE sessions SET at_risk = 1 WHERE id = ?", [id])?;
        Ok(())
    }

    pub fn is_at_risk(&self, id: &str) -> Result<bool> {
        let mut query =
            self.connection.prepare_cached("SELECT 1 FROM sessions WHERE id = ? AND at_risk")?;
        Ok(query.exists([id])?)
    }

    /// A word that `answers` is for the session's next question; any other came unasked.
    pub fn tell(&mut self, id: &str, word: &Word, answers: bool) -> Result<()> {
        self.connection.execute(
            "INSERT INTO inbox (session, answers, word) VALUES (?, ?, ?)",
            params![id, answers, serde_json::to_string(word)?],
        )?;
        Ok(())
    }

    /// Oldest first.
    pub fn inbox(&self, id: &str, answers: bool) -> Result<Vec<Word>> {
        let mut query = self.connection.prepare_cached(
            "SELECT word FROM inbox WHERE session = ? AND answers = ? ORDER BY id",
        )?;
        let word = |row: &rusqlite::Row| Ok(serde_json::from_str(&row.get::<_, String>(0)?)?);
        query.query_and_then(params![id, answers], word)?.collect()
    }

    /// Moves the oldest word, if there is one, into the log under `key`.
    pub fn hear(&mut self, session: &Session, key: &str, answers: bool) -> Result<Option<Entry>> {
        self.write(|sql| {
            let oldest: Option<String> = sql
                .query_row(
                    "DELETE FROM inbox WHERE id = (SELECT min(id) FROM inbox WHERE session = ? AND answers = ?) RETURNING word",
                    params![session.id, answers],
                    |row| row.get(0),
                )
                .optional()?;
            let Some(word) = oldest else { return Ok(None) };
            let entry = Entry { key: key.into(), body: Body::Answered(serde_json::from_str(&word)?) };
            log::append(sql, session, &entry)?;
            Ok(Some(entry))
        })
    }
}

//! What personas remember.

use rusqlite::params;

use crate::{Result, Store};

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

    /// Replaces a note's text, or with None erases the note. Returns whether there was one.
    pub fn change_note(&mut self, id: u32, text: Option<&str>) -> Result<bool> {
        let changed = match text {
            Some(text) => self
                .connection
                .execute("UPDATE notes SET text = ? WHERE id = ?", params![text, id])?,
            None => self.connection.execute("DELETE FROM notes WHERE id = ?", [id])?,
        };
        self.erase_remains()?;
        Ok(changed > 0)
    }
}

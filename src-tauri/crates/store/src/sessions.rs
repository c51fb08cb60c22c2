use conclave_debate::Setup;
use rusqlite::{Row, params};

use crate::{Result, Store};

/// Stands in other sessions for the words of a deleted one.
const ERASED: &str = "(erased)";
const SELECT: &str = "SELECT id, created_at, state, detail, settings, body FROM sessions JOIN entries ON session = id AND seq = 0";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    /// Also what a killed process leaves behind.
    Running,
    Waiting,
    Paused,
    Complete,
    Failed,
}

const STATES: [(State, &str); 5] = [
    (State::Running, "running"),
    (State::Waiting, "waiting"),
    (State::Paused, "paused"),
    (State::Complete, "complete"),
    (State::Failed, "failed"),
];

impl State {
    pub(crate) fn name(self) -> &'static str {
        STATES.iter().find(|known| known.0 == self).expect("every state is listed").1
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Session {
    pub id: String,
    pub created_at: String,
    pub state: State,
    pub detail: Option<String>,
    pub settings: serde_json::Value,
    pub setup: Setup,
}

fn session(row: &Row) -> Result<Session> {
    let state: String = row.get(2)?;
    Ok(Session {
        id: row.get(0)?,
        created_at: row.get(1)?,
        state: STATES.iter().find(|known| known.1 == state).map_or(State::Paused, |known| known.0),
        detail: row.get(3)?,
        settings: serde_json::from_str(&row.get::<_, String>(4)?)?,
        setup: serde_json::from_str(&row.get::<_, String>(5)?)?,
    })
}

impl Store {
    pub fn create(&mut self, session: &Session) -> Result<()> {
        let Session { id, created_at, state, detail, settings, setup } = session;
        self.write(|sql| {
            sql.execute(
                "INSERT INTO sessions VALUES (?, ?, ?, ?, ?)",
                params![id, created_at, state.name(), detail, settings.to_string()],
            )?;
            sql.execute(
                "INSERT INTO entries (session, seq, key, body) VALUES (?, 0, 'setup', ?)",
                [id, &serde_json::to_string(setup)?],
            )?;
            Ok(())
        })
    }

    /// Newest first.
    pub fn sessions(&self) -> Result<Vec<Session>> {
        self.connection
            .prepare(&format!("{SELECT} ORDER BY sessions.rowid DESC"))?
            .query_and_then([], session)?
            .collect()
    }

    pub fn sessions_starting_with(&self, prefix: &str) -> Result<Vec<Session>> {
        let mut query =
            self.connection.prepare(&format!("{SELECT} WHERE substr(id, 1, length(?1)) = ?1"))?;
        query.query_and_then([prefix], session)?.collect()
    }

    pub fn set_state(&mut self, id: &str, state: State, detail: Option<&str>) -> Result<()> {
        self.connection.execute(
            "UPDATE sessions SET state = ?, detail = ? WHERE id = ?",
            params![state.name(), detail, id],
        )?;
        Ok(())
    }

    pub fn set_settings(&mut self, id: &str, settings: &serde_json::Value) -> Result<()> {
        self.connection.execute(
            "UPDATE sessions SET settings = ? WHERE id = ?",
            [&settings.to_string(), id],
        )?;
        Ok(())
    }

    /// Deletes a session and what was remembered from it, in other sessions' setups and prompts too.
    pub fn delete(&mut self, id: &str) -> Result<()> {
        self.write(|sql| {
            sql.execute("DELETE FROM sessions WHERE id = ?", [id])?;
            sql.execute("UPDATE segments SET text = ? WHERE source = ?", [ERASED, id])?;
            let mut query = sql.prepare(&format!("{SELECT} WHERE instr(body, ?)"))?;
            for mut other in query.query_and_then([id], session)?.collect::<Result<Vec<_>>>()? {
                for seat in &mut other.setup.seats {
                    seat.notes.retain(|note| note.session != id);
                }
                sql.execute(
                    "UPDATE entries SET body = ? WHERE session = ? AND seq = 0",
                    [serde_json::to_string(&other.setup)?, other.id],
                )?;
            }
            Ok(())
        })?;
        self.forget_old_pages()
    }
}

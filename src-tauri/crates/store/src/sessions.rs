use conclave_debate::{Entry, Setup};
use rusqlite::{Params, Row, Transaction, params};

use crate::{Filter, Result, Store, log, notes, search};

const SELECT: &str = "SELECT id, created_at, state, detail, settings, body, title, draft FROM sessions CROSS JOIN entries ON session = id AND seq = 0";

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
    pub title: String,
    pub state: State,
    /// Why it closed or paused, or what it waits for.
    pub detail: Option<String>,
    /// A text that it waits to have corrected.
    pub draft: Option<String>,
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
        title: row.get(6)?,
        draft: row.get(7)?,
        settings: serde_json::from_str(&row.get::<_, String>(4)?)?,
        setup: serde_json::from_str(&row.get::<_, String>(5)?)?,
    })
}

fn create(sql: &Transaction, session: &Session) -> Result<()> {
    let Session { id, created_at, title, state, detail, draft, settings, setup } = session;
    sql.execute(
        "INSERT INTO sessions (id, created_at, kind, title, state, detail, draft, settings) VALUES (?, ?, ? ->> '$', ?, ?, ?, ?, ?)",
        params![id, created_at, serde_json::to_string(&setup.kind)?, title, state.name(), detail, draft, settings.to_string()],
    )?;
    sql.execute(
        "INSERT INTO entries (session, seq, key, body) VALUES (?, 0, 'setup', ?)",
        [id, &serde_json::to_string(setup)?],
    )?;
    index_heading(sql, session)
}

fn index_heading(sql: &Transaction, Session { id, title, setup, .. }: &Session) -> Result<()> {
    let title = Some(title).filter(|title| !setup.question.contains(*title));
    let answers = setup.clarifications.iter().map(|given| &given.answer);
    let parts = title.into_iter().chain([&setup.question]).chain(&setup.about).chain(answers);
    search::index(sql, id, "", "", &parts.map(String::as_str).collect::<Vec<_>>().join("\n"))
}

impl Store {
    pub fn create(&mut self, session: &Session) -> Result<()> {
        self.write(|sql| create(sql, session))
    }

    /// A new session with its own copy of some entries of `original`, which either can outlive.
    pub fn create_branch(
        &mut self,
        session: &Session,
        original: &str,
        entries: &[Entry],
    ) -> Result<()> {
        self.write(|sql| {
            create(sql, session)?;
            entries.iter().try_for_each(|entry| log::append(sql, session, entry))?;
            sql.execute(
                "UPDATE entries SET at = first.at FROM entries AS first
                 WHERE entries.session = ? AND first.session = ? AND first.key = entries.key",
                [&session.id, original],
            )?;
            Ok(())
        })
    }

    /// All of them, newest first.
    pub fn sessions(&self) -> Result<Vec<Session>> {
        self.page(Filter::default(), usize::MAX)
    }

    /// Those that were made from another, oldest first.
    pub fn branches(&self) -> Result<Vec<Session>> {
        self.select("WHERE settings ->> '$.branched_from' IS NOT NULL ORDER BY number", [])
    }

    pub fn sessions_starting_with(&self, prefix: &str) -> Result<Vec<Session>> {
        self.select("WHERE id BETWEEN ?1 AND ?1 || char(1114111)", [prefix])
    }

    pub(crate) fn select(&self, rest: &str, values: impl Params) -> Result<Vec<Session>> {
        self.connection
            .prepare_cached(&format!("{SELECT} {rest}"))?
            .query_and_then(values, session)?
            .collect()
    }

    /// Stores its state, with the detail and the draft.
    pub fn set_state(&mut self, Session { id, state, detail, draft, .. }: &Session) -> Result<()> {
        self.connection.execute(
            "UPDATE sessions SET state = ?, detail = ?, draft = ? WHERE id = ?",
            params![state.name(), detail, draft, id],
        )?;
        Ok(())
    }

    /// Stores its title.
    pub fn rename(&mut self, session: &Session) -> Result<()> {
        self.write(|sql| {
            sql.execute(
                "UPDATE sessions SET title = ? WHERE id = ?",
                [&session.title, &session.id],
            )?;
            sql.execute("DELETE FROM passages WHERE session = ? AND key = ''", [&session.id])?;
            index_heading(sql, session)
        })
    }

    pub fn set_settings(&mut self, id: &str, settings: &serde_json::Value) -> Result<()> {
        self.connection.execute(
            "UPDATE sessions SET settings = ? WHERE id = ?",
            [&settings.to_string(), id],
        )?;
        Ok(())
    }

    /// Deletes sessions and what was remembered from them, in other sessions' setups and prompts too.
    pub fn delete(&mut self, ids: &[impl AsRef<str>]) -> Result<()> {
        self.write(|sql| {
            for id in ids {
                sql.execute("DELETE FROM sessions WHERE id = ?", [id.as_ref()])?;
            }
            notes::erase_copies(sql)
        })?;
        self.erase_remains()
    }
}

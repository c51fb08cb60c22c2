use conclave_record::{Entry, Session, Settings, Status};
use rusqlite::{Connection, Params, Row, Transaction, params};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Filter, Result, Store, log, notes, search};

const SELECT: &str = "SELECT id, created_at, state, detail, settings, body, title, draft,
    EXISTS (SELECT 1 FROM entries AS last WHERE last.session = id AND last.key = 'finish'), revisit_on
    FROM sessions CROSS JOIN entries ON session = id AND seq = 0";

fn session(row: &Row) -> Result<Session> {
    Ok(Session {
        id: row.get(0)?,
        created_at: row.get(1)?,
        status: Status::deserialize(serde_json::Value::String(row.get(2)?))?,
        detail: row.get(3)?,
        title: row.get(6)?,
        draft: row.get(7)?,
        has_closed: row.get(8)?,
        revisit_on: row.get(9)?,
        settings: serde_json::from_str(&row.get::<_, String>(4)?)?,
        header: serde_json::from_str(&row.get::<_, String>(5)?)?,
    })
}

fn create(sql: &Transaction, session: &Session, setup: &impl Serialize) -> Result<()> {
    let Session { id, created_at, title, status, detail, draft, settings, header, .. } = session;
    sql.execute(
        "INSERT INTO sessions (id, created_at, kind, title, state, detail, draft, settings) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        params![id, created_at, header.kind.to_string(), title, status.to_string(), detail, draft, serde_json::to_string(settings)?],
    )?;
    sql.execute(
        "INSERT INTO entries (session, seq, key, body) VALUES (?, 0, 'setup', ?)",
        [id, &serde_json::to_string(setup)?],
    )?;
    index_heading(sql, session)
}

fn index_heading(sql: &Transaction, Session { id, title, header, .. }: &Session) -> Result<()> {
    let title = Some(title).filter(|title| !header.question.contains(*title));
    let answers = header.clarifications.iter().map(|given| &given.answer);
    let parts = title.into_iter().chain([&header.question]).chain(&header.about).chain(answers);
    search::index(sql, id, "", "", &parts.map(String::as_str).collect::<Vec<_>>().join("\n"))
}

pub(crate) fn set_revisit(sql: &Connection, id: &str, day: Option<&str>) -> Result<()> {
    sql.execute("UPDATE sessions SET revisit_on = ? WHERE id = ?", params![day, id])?;
    Ok(())
}

impl Store {
    /// `setup` holds the fields of the session's header, and whatever else its protocol needs.
    pub fn create(&mut self, session: &Session, setup: &impl Serialize) -> Result<()> {
        self.write(|sql| create(sql, session, setup))
    }

    /// A new session with its own copy of some entries of `original`, which either can outlive.
    pub fn create_branch(
        &mut self,
        session: &Session,
        setup: &impl Serialize,
        original: &str,
        entries: &[Entry],
    ) -> Result<()> {
        self.write(|sql| {
            create(sql, session, setup)?;
            entries.iter().try_for_each(|entry| log::append(sql, session, entry))?;
            sql.execute(
                "UPDATE entries SET at = first.at FROM entries AS first
                 WHERE entries.session = ? AND first.session = ? AND first.key = entries.key",
                [&session.id, original],
            )?;
            Ok(())
        })
    }

    /// As it was given to `create`, or as much of it as `T` has.
    pub fn setup<T: DeserializeOwned>(&self, id: &str) -> Result<T> {
        let select = "SELECT body FROM entries WHERE session = ? AND seq = 0";
        let body: String = self.connection.query_row(select, [id], |row| row.get(0))?;
        Ok(serde_json::from_str(&body)?)
    }

    /// All of them, newest first.
    pub fn sessions(&self) -> Result<Vec<Session>> {
        self.page(Filter::default(), usize::MAX)
    }

    /// Those that were made from another, oldest first.
    pub fn branches(&self) -> Result<Vec<Session>> {
        let descends = "settings ->> '$.branched_from' IS NOT NULL OR settings ->> '$.ancestors[0]' IS NOT NULL";
        self.select(&format!("WHERE {descends} ORDER BY number"), [])
    }

    /// Those that have a day on which to come back to them, the earliest first.
    pub fn revisits(&self) -> Result<Vec<Session>> {
        self.select("WHERE revisit_on IS NOT NULL ORDER BY revisit_on", [])
    }

    pub fn set_revisit(&mut self, id: &str, day: Option<&str>) -> Result<()> {
        set_revisit(&self.connection, id, day)
    }

    pub fn sessions_starting_with(&self, prefix: &str) -> Result<Vec<Session>> {
        self.select("WHERE id BETWEEN ?1 AND ?1 || char(1114111)", [prefix])
    }

    pub(crate) fn select(&self, rest: &str, values: impl Params) -> Result<Vec<Session>> {
        let mut query = self.connection.prepare_cached(&format!("{SELECT} {rest}"))?;
        query.query_and_then(values, session)?.collect()
    }

    /// Stores its status, with the detail and the draft.
    pub fn set_state(&mut self, Session { id, status, detail, draft, .. }: &Session) -> Result<()> {
        self.connection.execute(
            "UPDATE sessions SET state = ?, detail = ?, draft = ? WHERE id = ?",
            params![status.to_string(), detail, draft, id],
        )?;
        Ok(())
    }

    /// Stores its title.
    pub fn rename(&mut self, session: &Session) -> Result<()> {
        self.write(|sql| {
            let update = "UPDATE sessions SET title = ? WHERE id = ?";
            sql.execute(update, [&session.title, &session.id])?;
            sql.execute("DELETE FROM passages WHERE session = ? AND key = ''", [&session.id])?;
            index_heading(sql, session)
        })
    }

    pub fn set_settings(&mut self, id: &str, settings: &Settings) -> Result<()> {
        let update = "UPDATE sessions SET settings = ? WHERE id = ?";
        self.connection.execute(update, [&serde_json::to_string(settings)?, id])?;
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

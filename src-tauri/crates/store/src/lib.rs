//! Sessions in SQLite. When a method that writes has returned, what it wrote is on disk.

mod inbox;
mod log;
mod migrations;
mod notes;
mod search;
mod sessions;

use std::{path::Path, time::Duration};

use rusqlite::{Connection, Transaction, TransactionBehavior};
use rusqlite_migration::Migrations;
pub use search::{Filter, Match};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "it was written by a newer version of Conclave (format {0}). Update Conclave to open it"
    )]
    Newer(u32),
    #[error(
        "it has to be upgraded, and an earlier Conclave has it open. Close that, then try again"
    )]
    OpenInEarlier,
    #[error(
        "another program is reading it, so what was erased stays in its log until that one closes"
    )]
    StillRead,
    #[error(transparent)]
    Sql(#[from] rusqlite::Error),
    #[error("it cannot be brought up to date: {0}")]
    Migration(#[from] rusqlite_migration::Error),
    #[error("an entry cannot be read: {0}")]
    Entry(#[from] serde_json::Error),
}

impl Error {
    /// Whether the file is no database, or no longer a whole one.
    pub fn is_damage(&self) -> bool {
        use rusqlite::ErrorCode::{DatabaseCorrupt, NotADatabase};
        let (Self::Sql(cause)
        | Self::Migration(rusqlite_migration::Error::RusqliteError { err: cause, .. })) = self
        else {
            return false;
        };
        matches!(cause.sqlite_error_code(), Some(DatabaseCorrupt | NotADatabase))
    }
}

pub type Result<T> = std::result::Result<T, Error>;

pub struct Store {
    connection: Connection,
}

impl Store {
    /// Of several processes that open a file at once, the caller lets in one at a time.
    pub fn open(path: &Path) -> Result<Self> {
        let mut connection = Connection::open(path)?;
        // Long enough for another process to rewrite a large database after a deletion.
        connection.busy_timeout(Duration::from_secs(120))?;
        let version: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
        let migrations = migrations::all();
        if version as usize > migrations.len() {
            return Err(Error::Newer(version));
        }
        // An earlier version would go on writing its own format. SQLite leaves its write-ahead log
        // only if no other connection is open.
        if (1..migrations.len()).contains(&(version as usize)) {
            let left = connection.pragma_update(None, "journal_mode", "DELETE");
            left.map_err(|cause| match cause.sqlite_error_code() {
                Some(rusqlite::ErrorCode::DatabaseBusy) => Error::OpenInEarlier,
                _ => cause.into(),
            })?;
        }
        for (name, value) in [
            ("journal_mode", "WAL"),
            ("synchronous", "FULL"),
            // Without it, macOS leaves a write in the drive's own cache.
            ("fullfsync", "ON"),
            ("secure_delete", "ON"),
            ("foreign_keys", "ON"),
            // Else it would put copies of the user's words outside the data folder.
            ("temp_store", "MEMORY"),
        ] {
            connection.pragma_update(None, name, value)?;
        }
        Migrations::new(migrations).to_latest(&mut connection)?;
        // The first query is what reads the schema.
        connection.query_row("SELECT count(*) FROM sessions WHERE number = 1", [], |_| Ok(()))?;
        Ok(Self { connection })
    }

    /// Writes the database as it stands, whoever is using it, to a new file.
    pub fn copy_to(&self, path: &Path) -> Result<()> {
        self.connection.execute("VACUUM INTO ?", [path.to_string_lossy()])?;
        Ok(())
    }

    /// What is wrong with the first damaged part, if there is one. It reads the whole file.
    pub fn damage(&self) -> Result<Option<String>> {
        let found: String =
            self.connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
        Ok(Some(found).filter(|found| found != "ok"))
    }

    /// Takes the write lock at once, so that another process is waited for and not failed on.
    fn write<T>(&mut self, body: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        let transaction =
            self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let result = body(&transaction)?;
        transaction.commit()?;
        Ok(result)
    }

    /// Secure delete clears a row, but not its copies: in the search index's keys, in the unused
    /// parts of pages that it once stood in, and in the write-ahead log.
    fn erase_remains(&self) -> Result<()> {
        self.connection.execute_batch("INSERT INTO words (words) VALUES ('rebuild'); VACUUM")?;
        let in_use: bool =
            self.connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
        if in_use { Err(Error::StillRead) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests;

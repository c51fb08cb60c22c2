//! Sessions in SQLite. When a method that writes has returned, what it wrote is on disk.

mod log;
mod notes;
mod sessions;

use std::{path::Path, time::Duration};

pub use notes::StoredNote;
use rusqlite::{Connection, Transaction, TransactionBehavior};
use rusqlite_migration::{M, Migrations};
pub use sessions::{Session, State};

/// Append only: a released migration never changes.
const MIGRATIONS: &[M] = &[M::up(include_str!("../migrations/1-sessions.sql"))];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "it was written by a newer version of Conclave (format {0}). Update Conclave to open it"
    )]
    Newer(u32),
    #[error(transparent)]
    Sql(#[from] rusqlite::Error),
    #[error("it cannot be brought up to date: {0}")]
    Migration(#[from] rusqlite_migration::Error),
    #[error("an entry cannot be read: {0}")]
    Entry(#[from] serde_json::Error),
}

pub type Result<T> = std::result::Result<T, Error>;

pub struct Store {
    connection: Connection,
}

impl Store {
    /// Of several processes that open a file at once, the caller lets in one at a time.
    pub fn open(path: &Path) -> Result<Self> {
        let mut connection = Connection::open(path)?;
        connection.busy_timeout(Duration::from_secs(10))?;
        let version: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
        if version as usize > MIGRATIONS.len() {
            return Err(Error::Newer(version));
        }
        for (name, value) in [
            ("journal_mode", "WAL"),
            ("synchronous", "FULL"),
            ("secure_delete", "ON"),
            ("foreign_keys", "ON"),
        ] {
            connection.pragma_update(None, name, value)?;
        }
        Migrations::from_slice(MIGRATIONS).to_latest(&mut connection)?;
        Ok(Self { connection })
    }

    /// Takes the write lock at once, so that another process is waited for and not failed on.
    fn write<T>(&mut self, body: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        let transaction =
            self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let result = body(&transaction)?;
        transaction.commit()?;
        Ok(result)
    }

    /// Secure delete clears the database, but not the write-ahead log's old copies of its pages.
    fn forget_old_pages(&self) -> Result<()> {
        Ok(self.connection.pragma_update(None, "wal_checkpoint", "TRUNCATE")?)
    }
}

#[cfg(test)]
mod tests;

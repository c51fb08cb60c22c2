//! The user's data: the database, the preferences, backups, and the documents that they name.

mod backup;
pub(crate) mod documents;
mod preferences;
mod restore;

use std::{
    fs::{self, File},
    path::Path,
    sync::Mutex,
};

use conclave_home::{DATABASE, Home, free_path};
use conclave_models::locked;
use conclave_record::{Failure, Result};
use conclave_store::{self as store, Store};
pub(crate) use documents::read_text;
pub use documents::{DocumentView, FileView, SkippedView, view_document};
pub use preferences::Preferences;

/// The database's own files. Its log goes first when they are moved: left behind, it would be taken
/// for that of the next database in its place.
const DATABASE_FILES: [&str; 3] = ["conclave.sqlite-wal", "conclave.sqlite-shm", DATABASE];

pub struct Data {
    pub(crate) home: Home,
    /// Whether this process was told that models think, whatever the user prefers.
    pub(crate) thinking: Option<bool>,
    /// Opened on first use, so that a refused command leaves nothing behind.
    store: Mutex<Option<Open>>,
}

struct Open {
    store: Store,
    /// Released after the store has closed.
    _in_use: File,
}

impl Data {
    pub(crate) fn open(home: Home, thinking: Option<bool>) -> Result<Self> {
        restore::finish_interrupted(&home)?;
        Ok(Self { home, thinking, store: Mutex::default() })
    }

    pub(crate) fn store<T>(&self, body: impl FnOnce(&mut Store) -> store::Result<T>) -> Result<T> {
        let path = self.home.path(DATABASE);
        let mut slot = locked(&self.store);
        let open = match slot.take() {
            Some(open) => open,
            None => {
                restore::finish_interrupted(&self.home)?;
                let in_use = self.home.in_use_lock()?;
                in_use.lock_shared().map_err(Failure::failed)?;
                let _one_migration = self.home.lock_database()?;
                let store = Store::open(&path).map_err(|cause| match cause.is_damage() {
                    true => set_aside(&path, &cause).unwrap_or_else(|failure| failure),
                    false => unusable(&path, &cause),
                })?;
                Open { store, _in_use: in_use }
            }
        };
        body(&mut slot.insert(open).store).map_err(|cause| unusable(&path, &cause))
    }

    /// Like `store`, but with no database yet there is nothing to read, and none is made.
    pub(crate) fn stored<T: Default>(
        &self,
        body: impl FnOnce(&mut Store) -> store::Result<T>,
    ) -> Result<T> {
        if self.home.path(DATABASE).exists() { self.store(body) } else { Ok(T::default()) }
    }
}

/// Damage in a database that opens is left in place, since its other sessions can still be read.
fn unusable(path: &Path, cause: &store::Error) -> Failure {
    let advice = match cause.is_damage() {
        true => ". Export the sessions that still open, then restore a backup or move it away",
        false => "",
    };
    Failure::failed(format!("the database {} cannot be used: {cause}{advice}", path.display()))
}

/// The call that finds the damage fails, so that a new database never takes its place unnoticed.
fn set_aside(path: &Path, cause: &store::Error) -> Result<Failure> {
    let aside = free_path(&path.with_file_name(""), "damaged");
    let unwritable = |cause| Failure::unwritable(&aside, cause);
    fs::create_dir(&aside).map_err(unwritable)?;
    for name in DATABASE_FILES {
        if path.with_file_name(name).exists() {
            fs::rename(path.with_file_name(name), aside.join(name)).map_err(unwritable)?;
        }
    }
    Ok(Failure::failed(format!(
        "the database is damaged ({cause}), and has been moved to {}. Restore a backup, or try again to begin an empty one",
        aside.display()
    )))
}

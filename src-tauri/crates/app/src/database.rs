//! Opening the store, and what becomes of a database that cannot be opened.

use std::{
    fs::{self, File},
    path::Path,
};

use conclave_store::{self as store, Store};

use crate::{App, Failure, Result, home, locked, restore};

/// The database's own files. Its log goes first when they are moved: left behind, it would be taken
/// for that of the next database in its place.
pub const FILES: [&str; 3] = ["conclave.sqlite-wal", "conclave.sqlite-shm", home::DATABASE];

pub struct Open {
    store: Store,
    /// Released after the store has closed.
    _in_use: File,
}

impl App {
    pub(crate) fn store<T>(&self, body: impl FnOnce(&mut Store) -> store::Result<T>) -> Result<T> {
        let path = self.home.path(home::DATABASE);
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
        if self.home.path(home::DATABASE).exists() { self.store(body) } else { Ok(T::default()) }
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
    let mut free = home::numbered("damaged").map(|name| path.with_file_name(name));
    let aside = free.find(|aside| !aside.exists()).expect("the numbers do not end");
    let unwritable = |cause| Failure::unwritable(&aside, cause);
    fs::create_dir(&aside).map_err(unwritable)?;
    for name in FILES {
        if path.with_file_name(name).exists() {
            fs::rename(path.with_file_name(name), aside.join(name)).map_err(unwritable)?;
        }
    }
    Ok(Failure::failed(format!(
        "the database is damaged ({cause}), and has been moved to {}. Restore a backup, or try again to begin an empty one",
        aside.display()
    )))
}

//! Puts a backup in the place of what the user has made, and keeps what it replaces.
//!
//! The backup is copied into the data folder and checked. Renaming that copy commits the restore:
//! from then on it is only renames, which the next start finishes if this process is killed.

use std::{
    fs::{self, TryLockError},
    io,
    path::{Path, PathBuf},
};

use conclave_home::{self as home, Home};
use conclave_models::locked;
use conclave_record::{Failure, Result};
use conclave_store::Store;

use super::{DATABASE_FILES, Data, backup};

const COPYING: &str = "restore-copying";
const COMMITTED: &str = "restore-committed";
/// In either of those: where what is replaced is gathered, before the backup's parts move in.
const OLD: &str = "old";

fn parts() -> impl Iterator<Item = &'static str> {
    DATABASE_FILES.into_iter().chain(backup::KEPT)
}

/// One that was made before any session has no database. A workspace has a config too, among other files.
fn is_backup(folder: &Path) -> bool {
    let inside = fs::read_dir(folder).into_iter().flatten().flatten();
    let (own, others): (Vec<_>, Vec<_>) = inside
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .filter(|name| !name.starts_with('.'))
        .partition(|name| parts().any(|part| part == name));
    folder.join(home::DATABASE).exists() || (!own.is_empty() && others.is_empty())
}

impl Data {
    /// Models and servers stay. Returns the folder that keeps what was replaced, if anything was. It
    /// can be restored in its turn.
    pub fn restore(&self, folder: &Path) -> Result<Option<PathBuf>> {
        let refused = |why: &str| {
            Failure::bad_input(format!("{} {why}. Nothing was changed", folder.display()))
        };
        let real = folder.canonicalize().map_err(|_| refused("does not exist"))?;
        if !is_backup(&real) {
            return Err(refused("is not a backup. Choose the folder that holds conclave.sqlite"));
        }
        if self.home.path("").canonicalize().is_ok_and(|data| data == real) {
            return Err(refused("is the data folder itself"));
        }
        let mut open = locked(&self.store);
        let locks = fs::read_dir(self.home.path("locks")).into_iter().flatten().flatten();
        let mut sessions = locks.filter_map(|lock| lock.file_name().into_string().ok());
        if sessions.any(|id| self.home.is_driven(&id)) {
            return Err(Failure::bad_input("a debate is running. Pause it, then restore"));
        }
        *open = None;
        let _alone = alone(&self.home)?;

        let copy = self.home.path(COPYING);
        let staged = stage(&real, &copy).map_err(|cause| Failure::unwritable(&copy, cause));
        let checked = staged.and_then(|()| {
            fault(&copy.join(home::DATABASE))
                .map_or(Ok(()), |fault| Err(refused(&format!("cannot be restored: {fault}"))))
        });
        checked.inspect_err(|_| drop(fs::remove_dir_all(&copy)))?;
        fs::rename(&copy, self.home.path(COMMITTED))
            .and_then(|()| swap(&self.home))
            .map_err(|cause| Failure::unwritable(&self.home.path(""), cause))
    }
}

/// Called before anything in the data folder is read.
pub fn finish_interrupted(home: &Home) -> Result<()> {
    if home.path(COMMITTED).exists() {
        let _alone = alone(home)?;
        swap(home).map_err(|cause| Failure::unwritable(&home.path(""), cause))?;
    } else if home.path(COPYING).exists()
        && let Ok(_alone) = alone(home)
    {
        let _or_the_next_restore_does = fs::remove_dir_all(home.path(COPYING));
    }
    Ok(())
}

/// Another process would go on writing to the database that is moved aside.
fn alone(home: &Home) -> Result<fs::File> {
    let lock = home.in_use_lock()?;
    match lock.try_lock() {
        Ok(()) => Ok(lock),
        Err(TryLockError::WouldBlock) => Err(Failure::bad_input(
            "Conclave is open elsewhere, in a window or a terminal. Close that, then try again",
        )),
        Err(TryLockError::Error(cause)) => Err(Failure::failed(cause)),
    }
}

fn stage(backup: &Path, copy: &Path) -> io::Result<()> {
    if copy.exists() {
        fs::remove_dir_all(copy)?;
    }
    fs::create_dir_all(copy.join(OLD))?;
    let mut present = parts().filter(|part| backup.join(part).exists());
    present.try_for_each(|part| backup::copy(&backup.join(part), &copy.join(part)))
}

/// Why a database cannot be used. Opening it also takes in its log, and brings it up to date.
fn fault(database: &Path) -> Option<String> {
    let size = fs::metadata(database).ok()?.len();
    // SQLite would take an empty file for a new database.
    if size == 0 {
        return Some("its database is an empty file".into());
    }
    match Store::open(database).and_then(|store| store.damage()) {
        Ok(damage) => damage.map(|damage| format!("its database is damaged ({damage})")),
        Err(cause) if cause.is_damage() => Some(format!("its database is damaged ({cause})")),
        Err(cause) => Some(cause.to_string()),
    }
}

/// Can be stopped at any point and begun again.
fn swap(home: &Home) -> io::Result<Option<PathBuf>> {
    let (data, new) = (home.path(""), home.path(COMMITTED));
    let (old, mut kept) = (new.join(OLD), None);
    if old.exists() {
        move_parts(&data, &old)?;
        if parts().any(|part| old.join(part).exists()) {
            kept = Some(home::free_path(&data, "replaced"));
        }
        kept.as_ref().map_or_else(|| fs::remove_dir(&old), |kept| fs::rename(&old, kept))?;
    }
    move_parts(&new, &data)?;
    fs::remove_dir_all(new).map(|()| kept)
}

fn move_parts(from: &Path, to: &Path) -> io::Result<()> {
    let mut present = parts().filter(|part| from.join(part).symlink_metadata().is_ok());
    present.try_for_each(|part| fs::rename(from.join(part), to.join(part)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_restore_that_is_killed_after_any_rename_is_finished_by_the_next_start() {
        let names = ["conclave.sqlite-wal", "conclave.sqlite", "debate-config.json"];
        let mut renames: Vec<_> =
            names.map(|name| (name.to_owned(), format!("{COMMITTED}/{OLD}/{name}"))).into();
        renames.push((format!("{COMMITTED}/{OLD}"), "replaced".into()));
        renames.extend(names[1..].iter().map(|&name| (format!("{COMMITTED}/{name}"), name.into())));
        for done in 0..=renames.len() {
            let folder = tempfile::tempdir().unwrap();
            let path = |inside: &str| folder.path().join(inside);
            fs::create_dir_all(path(COMMITTED).join(OLD)).unwrap();
            names.iter().for_each(|name| fs::write(path(name), "old").unwrap());
            names[1..]
                .iter()
                .for_each(|name| fs::write(path(COMMITTED).join(name), "new").unwrap());
            renames[..done].iter().for_each(|(from, to)| fs::rename(path(from), path(to)).unwrap());

            Data::open(Home::find(Some(folder.path().into())).unwrap(), None).unwrap();
            let read = |inside: &str| {
                names.map(|name| fs::read_to_string(path(inside).join(name)).unwrap_or_default())
            };
            assert_eq!([read(""), read("replaced")], [["", "new", "new"], ["old"; 3]], "{done}");
            assert!(!path(COMMITTED).exists());
        }
    }
}

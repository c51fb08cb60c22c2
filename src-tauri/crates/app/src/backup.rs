//! A copy of all that the user has made, which is itself a data folder.

use std::{fs, io, path::Path};

use crate::{App, Failure, Result, home, preferences};

/// Besides the database. Models can be fetched again, and a server's key must not travel.
const KEPT: [&str; 5] = ["personas", "shelves", "casts", "debate-config.json", preferences::FILE];

impl App {
    /// Makes `folder`, whole or not at all. Debates may run meanwhile.
    pub fn back_up(&self, folder: &Path) -> Result<()> {
        let folder = home::absolute(folder)?;
        let parent = folder.parent().unwrap_or(&folder);
        let refused = |why| Err(Failure::bad_input(format!("{} {why}", folder.display())));
        if folder.symlink_metadata().is_ok() {
            return refused("exists. Name a new folder for the backup");
        }
        let Ok(parent) = parent.canonicalize() else {
            return refused("cannot be made, since the folder above it does not exist");
        };
        if self.home.path("").canonicalize().is_ok_and(|data| parent.starts_with(data)) {
            return refused(
                "is in the data folder, where deleted sessions must not stay. Name a folder elsewhere",
            );
        }
        let unwritable = |cause| Failure::unwritable(&folder, cause);
        let work =
            tempfile::TempDir::with_prefix_in(".conclave-backup", parent).map_err(unwritable)?;
        home::make_private(work.path());
        self.stored(|store| store.copy_to(&work.path().join(home::DATABASE)))?;
        for name in KEPT.into_iter().filter(|name| self.home.path(name).exists()) {
            copy(&self.home.path(name), &work.path().join(name)).map_err(unwritable)?;
        }
        fs::rename(work.path(), &folder).map_err(unwritable)
    }
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if !from.is_dir() {
        return fs::copy(from, to).map(drop);
    }
    fs::create_dir(to)?;
    fs::read_dir(from)?.try_for_each(|entry| {
        let entry = entry?;
        copy(&entry.path(), &to.join(entry.file_name()))
    })
}

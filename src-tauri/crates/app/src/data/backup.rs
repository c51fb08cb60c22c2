//! A copy of all that the user has made, which is itself a data folder.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use conclave_home::{self as home, absolute};
use conclave_record::{Failure, Result};

use super::{Data, preferences};

/// Besides the database. Models can be fetched again, and a server's key must not travel.
pub const KEPT: [&str; 5] =
    ["personas", "shelves", "casts", "debate-config.json", preferences::FILE];

impl Data {
    /// Makes a backup in `parent`, named for the day.
    pub fn back_up_in(&self, parent: &Path) -> Result<PathBuf> {
        let name = format!("conclave-backup-{}", jiff::ZonedDateTime::now().strftime("%Y-%m-%d"));
        let folder = home::free_path(parent, &name);
        self.back_up(&folder).map(|()| folder)
    }

    /// Makes `folder`, whole or not at all. Debates may run meanwhile.
    pub fn back_up(&self, folder: &Path) -> Result<()> {
        let folder = absolute(folder)?;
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
        // Named for the backup, so that trying again clears away what a killed one left.
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let unfinished = format!(".conclave-backup-{name}");
        if parent.join(&unfinished).exists() {
            fs::remove_dir_all(parent.join(&unfinished)).map_err(unwritable)?;
        }
        let work = tempfile::Builder::new().prefix(&unfinished).rand_bytes(0).tempdir_in(parent);
        let work = work.map_err(unwritable)?;
        home::make_private(work.path());
        self.stored(|store| store.copy_to(&work.path().join(home::DATABASE)))?;
        for name in KEPT.into_iter().filter(|name| self.home.path(name).exists()) {
            copy(&self.home.path(name), &work.path().join(name)).map_err(unwritable)?;
        }
        fs::rename(work.path(), &folder).map_err(unwritable)
    }
}

/// When it returns, the files' contents are on disk. The copies can be written even if the originals cannot.
pub fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if !from.is_dir() {
        let mut copy = fs::File::create_new(to)?;
        return io::copy(&mut fs::File::open(from)?, &mut copy).and_then(|_| copy.sync_all());
    }
    fs::create_dir(to)?;
    fs::read_dir(from)?.try_for_each(|entry| {
        let entry = entry?;
        copy(&entry.path(), &to.join(entry.file_name()))
    })
}

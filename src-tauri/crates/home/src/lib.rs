//! The data folder, and the locks by which processes share it.

mod file;
#[cfg(any(windows, test))]
mod moving;

use std::{
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
    time::Duration,
};

use conclave_record::{Failure, Result};
pub use file::{Existing, move_aside, remove_leftovers, replace_file, write_export, write_file};

pub const DATABASE: &str = "conclave.sqlite";
/// A look at whether a session is running holds its lock for an instant, so a driver tries again.
const LOCK_TRIES: u32 = 10;

#[derive(Clone)]
pub struct Home(PathBuf);

impl Home {
    pub fn find(given: Option<PathBuf>) -> Result<Self> {
        let named =
            || std::env::var_os("CONCLAVE_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
        Ok(Self(absolute(&given.or_else(named).map_or_else(usual_place, Ok)?)?))
    }

    pub fn path(&self, inside: impl AsRef<Path>) -> PathBuf {
        self.0.join(inside)
    }

    /// Makes a folder in the data folder, both for the user's eyes alone.
    pub fn folder(&self, inside: impl AsRef<Path>) -> Result<PathBuf> {
        let (path, mut builder) = (self.path(inside), fs::DirBuilder::new());
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&path).map_err(|cause| Failure::unwritable(&path, cause))?;
        make_private(&self.0);
        Ok(path)
    }

    fn lock_file(&self, name: &str) -> Result<File> {
        let path = self.folder("locks")?.join(name);
        File::create(&path).map_err(|cause| Failure::unwritable(&path, cause))
    }

    pub fn lock_database(&self) -> Result<File> {
        let file = self.lock_file("database")?;
        file.lock().map_err(Failure::failed)?;
        Ok(file)
    }

    /// Held, shared, by every process that has the database open. A restore needs it alone.
    pub fn in_use_lock(&self) -> Result<File> {
        self.lock_file("in-use")
    }

    /// Held by the one process that drives a session. The system releases it if that process dies.
    pub fn lock_session(&self, id: &str) -> Result<File> {
        let file = self.lock_file(id)?;
        for _ in 0..LOCK_TRIES {
            match file.try_lock() {
                Ok(()) => return Ok(file),
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(10)),
                Err(TryLockError::Error(cause)) => return Err(Failure::failed(cause)),
            }
        }
        Err(Failure::bad_input(format!(
            "session {id} is running. Stop it first, in the window or the terminal that runs it"
        )))
    }

    pub fn is_driven(&self, id: &str) -> bool {
        File::open(self.path("locks").join(id))
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }
}

fn usual_place() -> Result<PathBuf> {
    let local = dirs::data_local_dir()
        .ok_or_else(|| Failure::failed("this system names no data folder. Set CONCLAVE_HOME"))?;
    // On Windows the installer has the plain name.
    let place = local.join(if cfg!(windows) { "conclave-data" } else { "conclave" });
    #[cfg(windows)]
    moving::move_out(&local.join("conclave"), &place)?;
    Ok(place)
}

/// Closes a folder to everyone else, if it is the user's to close. One that is meant for all to write
/// in, as /tmp is, stays so.
pub fn make_private(folder: &Path) {
    #[cfg(unix)]
    if let Ok(about) = fs::metadata(folder) {
        use std::os::unix::fs::PermissionsExt;
        const STICKY: u32 = 0o1000;
        let mode = about.permissions().mode();
        if mode & 0o077 != 0 && mode & STICKY == 0 {
            let _may_be_anothers =
                fs::set_permissions(folder, PermissionsExt::from_mode(mode & 0o700));
        }
    }
    #[cfg(not(unix))]
    let _private_by_its_place = folder;
}

/// What is stored has to mean the same from any working folder.
pub fn absolute(path: &Path) -> Result<PathBuf> {
    std::path::absolute(path)
        .map_err(|cause| Failure::bad_input(format!("{path:?} is not a usable path: {cause}")))
}

/// Lower-case words joined by hyphens: safe as a file's name, whatever the text.
pub fn slug(text: &str, fallback: &str) -> String {
    const MOST_BYTES: usize = 60;
    let mut slug = String::new();
    for word in
        text.to_lowercase().split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
    {
        if !slug.is_empty() && slug.len() + word.len() >= MOST_BYTES {
            break;
        }
        let dash = if slug.is_empty() { "" } else { "-" };
        slug.extend([dash, &word[..word.floor_char_boundary(MOST_BYTES)]]);
    }
    if slug.is_empty() { fallback.to_owned() } else { slug }
}

/// `name`, then `name-2`, `name-3` and so on.
pub fn numbered(name: &str) -> impl Iterator<Item = String> {
    (1..).map(move |number| if number == 1 { name.to_owned() } else { format!("{name}-{number}") })
}

/// The first of `name`, `name-2` and so on that nothing in `folder` has.
pub fn free_path(folder: &Path, name: &str) -> PathBuf {
    let mut paths = numbered(name).map(|name| folder.join(name));
    paths.find(|path| path.symlink_metadata().is_err()).expect("the numbers do not end")
}

/// The files with an extension in a folder that may not exist, by name.
pub fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths: Vec<_> =
        entries.filter(|path| path.extension().is_some_and(|found| found == extension)).collect();
    paths.sort();
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slug_stays_inside_its_folder() {
        for (text, expected) in [
            ("Should I go?", "should-i-go"),
            ("../x", "x"),
            ("🕊️🌊", "none"),
            ("C:\\Ärger/父", "c-ärger-父"),
        ] {
            assert_eq!(slug(text, "none"), expected);
        }
        assert_eq!(slug(&"父".repeat(500), "none"), "父".repeat(20));
    }
}

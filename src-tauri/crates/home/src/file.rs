//! Writing a file whole or not at all, and never over someone's earlier work.

use std::{
    fs::{self, File, Metadata},
    io::{self, Write},
    path::{Path, PathBuf},
};

use conclave_record::{Failure, Result};
use tempfile::{Builder, TempPath};

/// Begins the name of a file that is still being written.
const UNFINISHED: &str = ".conclave-unfinished-";
/// Permissions on Unix, from which the system takes the umask.
const PRIVATE: u32 = 0o600;
const ORDINARY: u32 = 0o666;

/// What to do about a file that is already there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Existing {
    Keep,
    Replace,
}

/// For Conclave's own files, which only the user can read.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_file(path, all_of(path, bytes))
}

pub fn replace_file(path: &Path, write: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    write_whole(path, PRIVATE, Existing::Replace, write)
}

/// For files that the user hands on. A new one gets the permissions that any other program's would,
/// and one that replaces another keeps that one's.
pub fn write_export(path: &Path, bytes: &[u8], existing: Existing) -> Result<()> {
    let kept = fs::metadata(path).ok().filter(Metadata::is_file).map(|about| about.permissions());
    write_whole(path, if kept.is_some() { PRIVATE } else { ORDINARY }, existing, |file| {
        all_of(path, bytes)(file)?;
        // A drive without permissions, such as a FAT one, refuses this and has none to keep.
        let _ = kept.map(|kept| file.set_permissions(kept));
        Ok(())
    })
}

fn all_of(path: &Path, bytes: &[u8]) -> impl FnOnce(&mut File) -> Result<()> {
    move |file| file.write_all(bytes).map_err(|cause| Failure::unwritable(path, cause))
}

/// Writes beside `path` and renames, so that a failure leaves what was there. The rename itself
/// refuses a file that is to be kept, so one that appears meanwhile is safe too.
fn write_whole(
    path: &Path,
    mode: u32,
    existing: Existing,
    write: impl FnOnce(&mut File) -> Result<()>,
) -> Result<()> {
    let failed = |cause: io::Error| match cause.kind() {
        io::ErrorKind::AlreadyExists => {
            Failure::bad_input(format!("{} exists. Pass --force to replace it", path.display()))
        }
        kind => Failure::unwritable(path, kind),
    };
    if fs::metadata(path).is_ok_and(|about| !about.is_file()) {
        // A device or a pipe is written to, not replaced.
        return write(&mut File::options().write(true).open(path).map_err(failed)?);
    }
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path)).map_err(failed)?;
    let folder = target.parent().filter(|folder| folder.is_dir());
    let folder = folder.ok_or_else(|| {
        Failure::bad_input(format!("cannot write {}: its folder does not exist", path.display()))
    })?;
    remove_leftovers(folder);
    let (mut file, name) = begin(folder, mode).map_err(failed)?;
    // A file system without locks only loses the clean-up.
    let _marks_it_as_in_use = file.try_lock();
    write(&mut file)?;
    file.sync_all().map_err(failed)?;
    let name = name.map_or_else(|| give_name(&file, folder), Ok).map_err(failed)?;
    let placed = match existing {
        Existing::Keep => name.persist_noclobber(&target),
        Existing::Replace => name.persist(&target),
    };
    placed.map_err(|cause| failed(cause.error))
}

/// Where the system allows it, the file has no name until it is whole, so a kill leaves nothing.
fn begin(folder: &Path, mode: u32) -> io::Result<(File, Option<TempPath>)> {
    #[cfg(target_os = "linux")]
    if Path::new(OPEN_FILES).is_dir() {
        use rustix::fs::{Mode, OFlags};
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        if let Ok(file) = rustix::fs::open(folder, flags, Mode::from(mode)) {
            return Ok((file.into(), None));
        }
    }
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
    #[cfg(not(unix))]
    let _private_by_its_place = mode;
    let create = |path: &Path| options.write(true).create_new(true).open(path);
    let (file, name) = Builder::new().prefix(UNFINISHED).make_in(folder, create)?.into_parts();
    Ok((file, Some(name)))
}

#[cfg(target_os = "linux")]
const OPEN_FILES: &str = "/proc/self/fd";

#[cfg(target_os = "linux")]
fn give_name(file: &File, folder: &Path) -> io::Result<TempPath> {
    use rustix::fs::{AtFlags, CWD, linkat};
    let open = format!("{OPEN_FILES}/{}", std::os::fd::AsRawFd::as_raw_fd(file));
    let link = |path: &Path| Ok(linkat(CWD, &open, CWD, path, AtFlags::SYMLINK_FOLLOW)?);
    Ok(Builder::new().prefix(UNFINISHED).make_in(folder, link)?.into_temp_path())
}

#[cfg(not(target_os = "linux"))]
fn give_name(_: &File, _: &Path) -> io::Result<TempPath> {
    unreachable!("every file here begins with a name")
}

/// Removes what killed writes left in a folder. A write that is under way holds its file's lock.
pub fn remove_leftovers(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().as_encoded_bytes().starts_with(UNFINISHED.as_bytes())
            && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
        {
            let _or_the_next_write_does = fs::remove_file(entry.path());
        }
    }
}

/// Renames whatever is at `path` to a free name beside it, which it returns.
pub fn move_aside(path: &Path) -> Result<Option<PathBuf>> {
    if path.symlink_metadata().is_err() {
        return Ok(None);
    }
    let name = format!("{}-earlier", path.file_name().unwrap_or_default().to_string_lossy());
    let aside = crate::free_path(path.parent().unwrap_or(path), &name);
    fs::rename(path, &aside).map_err(|cause| Failure::unwritable(&aside, cause))?;
    Ok(Some(aside))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_appears_during_the_write_is_kept_and_nothing_is_left_over() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.md");
        let raced = write_whole(&path, PRIVATE, Existing::Keep, |file| {
            fs::write(&path, "theirs").unwrap();
            all_of(&path, b"ours")(file)
        });
        assert!(raced.unwrap_err().message.contains("exists"));
        replace_file(&path, |_| Err(Failure::failed("the disk is full"))).unwrap_err();
        assert_eq!(fs::read_to_string(&path).unwrap(), "theirs");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn a_killed_write_leaves_nothing_for_long_and_one_under_way_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let [killed, busy] = ["a", "b"].map(|end| folder.path().join(format!("{UNFINISHED}{end}")));
        fs::write(&killed, "half of something private").unwrap();
        let other_process = File::create(&busy).unwrap();
        other_process.lock().unwrap();
        replace_file(&folder.path().join("a.md"), |_| {
            let seen = fs::read_dir(&folder).unwrap().count();
            assert_eq!(seen, if cfg!(target_os = "linux") { 1 } else { 2 });
            Ok(())
        })
        .unwrap();
        assert!(busy.exists() && !killed.exists());
    }

    #[cfg(unix)]
    #[test]
    fn an_export_gets_ordinary_permissions_or_those_of_what_it_replaces() {
        use std::os::unix::fs::PermissionsExt;

        let folder = tempfile::tempdir().unwrap();
        let [ordinary, path, link] = ["a", "b", "c"].map(|name| folder.path().join(name));
        let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
        fs::write(&ordinary, "").unwrap();
        write_export(&path, b"one", Existing::Keep).unwrap();
        assert_eq!(mode(&path), mode(&ordinary));

        std::os::unix::fs::symlink(&path, &link).unwrap();
        for kept in [0o600, 0o666] {
            fs::set_permissions(&path, PermissionsExt::from_mode(kept)).unwrap();
            write_export(&link, b"two", Existing::Replace).unwrap();
            assert_eq!((mode(&path), fs::read(&path).unwrap()), (kept, b"two".into()));
        }
        assert!(link.is_symlink());
    }
}

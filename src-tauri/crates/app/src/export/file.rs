//! Writing a file whole or not at all, and never over someone's earlier work.

use std::{
    fs::{self, File, Metadata},
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::Builder;

use crate::{Failure, Result, home};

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

pub(crate) fn replace_file(path: &Path, write: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    write_whole(path, &Builder::new(), Existing::Replace, write)
}

/// For files that the user hands on. A new one gets the permissions that any other program's would,
/// and one that replaces another keeps that one's.
pub fn write_export(path: &Path, bytes: &[u8], existing: Existing) -> Result<()> {
    let kept = fs::metadata(path).ok().filter(Metadata::is_file).map(|about| about.permissions());
    #[cfg_attr(not(unix), allow(unused_mut))]
    let mut builder = Builder::new();
    #[cfg(unix)]
    if kept.is_none() {
        // The system takes the umask off these.
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    write_whole(path, &builder, existing, |file| {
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
    builder: &Builder,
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
    let mut file = builder.tempfile_in(folder).map_err(failed)?;
    write(file.as_file_mut())?;
    file.as_file().sync_all().map_err(failed)?;
    let placed = match existing {
        Existing::Keep => file.persist_noclobber(&target),
        Existing::Replace => file.persist(&target),
    };
    placed.map(drop).map_err(|cause| failed(cause.error))
}

/// Renames whatever is at `path` to a free name beside it, which it returns.
pub(crate) fn move_aside(path: &Path) -> Result<Option<PathBuf>> {
    if path.symlink_metadata().is_err() {
        return Ok(None);
    }
    let name = format!("{}-earlier", path.file_name().unwrap_or_default().to_string_lossy());
    let mut free = home::numbered(&name).map(|name| path.with_file_name(name));
    let aside =
        free.find(|aside| aside.symlink_metadata().is_err()).expect("the numbers do not end");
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
        let raced = write_whole(&path, &Builder::new(), Existing::Keep, |file| {
            fs::write(&path, "theirs").unwrap();
            all_of(&path, b"ours")(file)
        });
        assert!(raced.unwrap_err().message.contains("exists"));
        replace_file(&path, |_| Err(Failure::failed("the disk is full"))).unwrap_err();
        assert_eq!(fs::read_to_string(&path).unwrap(), "theirs");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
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

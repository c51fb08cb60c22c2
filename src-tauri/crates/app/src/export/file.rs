//! Writing a file whole or not at all, and never over someone's earlier work.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use crate::{Failure, Result, home};

pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_file(path, |file| {
        file.write_all(bytes).map_err(|cause| Failure::unwritable(path, cause))
    })
}

/// Writes beside `path` and renames, so that a failure leaves what was there.
pub(crate) fn replace_file(path: &Path, write: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    let failed = |cause: io::Error| Failure::unwritable(path, cause.kind());
    if fs::metadata(path).is_ok_and(|about| !about.is_file()) {
        // A device or a pipe is written to, not replaced.
        return write(&mut File::create(path).map_err(failed)?);
    }
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path)).map_err(failed)?;
    let folder = target.parent().filter(|folder| folder.is_dir());
    let folder = folder.ok_or_else(|| {
        Failure::bad_input(format!("cannot write {}: its folder does not exist", path.display()))
    })?;
    let mut file = tempfile::NamedTempFile::new_in(folder).map_err(failed)?;
    write(file.as_file_mut())?;
    file.as_file().sync_all().map_err(failed)?;
    file.persist(&target).map(drop).map_err(|cause| failed(cause.error))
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

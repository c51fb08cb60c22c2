//! A session as files. Each is written whole or not at all.

mod escape;
mod markdown;

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use crate::{App, Failure, Result, SessionView, home};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ExportAs {
    Markdown,
    Json,
}

impl App {
    pub fn export(&self, id: &str, form: ExportAs) -> Result<String> {
        let session = self.session(id)?;
        match form {
            ExportAs::Markdown => Ok(markdown::transcript(&session)),
            ExportAs::Json => serde_json::to_string_pretty(&session)
                .map(|json| json + "\n")
                .map_err(Failure::failed),
        }
    }

    /// A name for the session's Markdown file.
    pub fn export_name(&self, id: &str) -> Result<String> {
        let session = self.find_session(id)?;
        Ok(format!("{}.md", dated_slug(&session.created_at, &session.setup.question)))
    }

    /// Writes the protocol's folder, under a name that is free in `parent`.
    pub fn export_folder(&self, id: &str, parent: &Path) -> Result<PathBuf> {
        let session = self.session(id)?;
        let folder = new_folder(parent, &session.summary.created_at, &session.summary.question)?;
        write_folder(&folder, &session)?;
        Ok(folder)
    }
}

fn date(created_at: &str) -> &str {
    created_at.split('T').next().unwrap_or_default()
}

fn dated_slug(created_at: &str, question: &str) -> String {
    format!("{}-{}", date(created_at), home::slug(question, "untitled"))
}

pub(crate) fn new_folder(parent: &Path, created_at: &str, question: &str) -> Result<PathBuf> {
    let refused = |cause| {
        Failure::bad_input(format!("cannot make a folder in {}: {cause}", parent.display()))
    };
    fs::create_dir_all(parent).map_err(refused)?;
    let name = format!("philosopher-encounter-{}", dated_slug(created_at, question));
    let made =
        home::numbered(&name).map(|name| parent.join(name)).find_map(
            |folder| match fs::create_dir(&folder) {
                Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => None,
                made => Some(made.map(|()| folder)),
            },
        );
    made.expect("the numbers do not end").map_err(refused)
}

pub(crate) fn write_folder(folder: &Path, session: &SessionView) -> Result<()> {
    fs::create_dir_all(folder).map_err(|cause| Failure::unwritable(folder, cause))?;
    let seats = session
        .summary
        .seats
        .iter()
        .map(|seat| (format!("philosopher-{}.md", seat.id), markdown::seat(session, seat)));
    for (name, text) in seats.chain([("transcript.md".into(), markdown::transcript(session))]) {
        let path = folder.join(name);
        if !fs::read(&path).is_ok_and(|known| known == text.as_bytes()) {
            write_file(&path, text.as_bytes())?;
        }
    }
    Ok(())
}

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

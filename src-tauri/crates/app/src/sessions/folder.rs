//! Keeps a session's folder current. Only what the session wrote, and nobody has changed since, is
//! replaced, and nothing that the user has moved or deleted is made again.

use std::{
    fs, io,
    path::{Path, PathBuf},
    time::SystemTime,
};

use conclave_export::folder_files;
use conclave_home::{self as home, Existing, write_export};
use conclave_record::{Failure, Result, SessionView, Settings, Written};
use sha2::{Digest, Sha256};

fn hash(bytes: &[u8]) -> String {
    Sha256::digest(bytes)[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn made(folder: &Path) -> Option<SystemTime> {
    fs::metadata(folder).and_then(|about| about.created()).ok()
}

/// Takes the files that hold just what the session would write for its own. That recovers a
/// write which a crash kept off the record.
fn claim_files(record: &mut Written, folder: &Path, files: &[(String, String)]) {
    for (name, text) in files {
        if fs::read(folder.join(name)).is_ok_and(|found| found == text.as_bytes()) {
            record.files.insert(name.clone(), hash(text.as_bytes()));
        }
    }
}

fn is_found_in(record: &Written, folder: &Path) -> bool {
    let is_unchanged = |(name, written): (&String, &String)| {
        fs::read(folder.join(name)).is_ok_and(|found| hash(&found) == *written)
    };
    record.files.iter().any(is_unchanged)
}

/// Why the folder is not the session's to write in.
fn problem(
    record: &mut Written,
    folder: &Path,
    files: &[(String, String)],
) -> Option<&'static str> {
    const REPLACED: &str = "now holds other files";
    if !folder.is_dir() {
        return Some("has been moved or deleted");
    }
    if record.made.zip(made(folder)).is_some_and(|(then, now)| then != now) {
        return Some(REPLACED);
    }
    home::remove_leftovers(folder);
    claim_files(record, folder, files);
    let is_empty = || fs::read_dir(folder).is_ok_and(|mut inside| inside.next().is_none());
    let is_new = record.files.is_empty() && is_empty();
    (!is_new && !is_found_in(record, folder)).then_some(REPLACED)
}

/// Returns what the user should be told.
pub fn write(
    record: &mut Written,
    folder: &Path,
    files: &[(String, String)],
) -> Result<Vec<String>> {
    record.made = made(folder);
    let each = files.iter().map(|(name, text)| write_one(record, folder, name, text.as_bytes()));
    each.filter_map(Result::transpose).collect()
}

/// Where the file is someone else's by now, the new version goes beside it.
fn write_one(
    record: &mut Written,
    folder: &Path,
    name: &str,
    bytes: &[u8],
) -> Result<Option<String>> {
    let (new, own) = (hash(bytes), folder.join(name));
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let stem = format!("{stem}.new");
    let beside = home::numbered(&stem).map(|stem| format!("{stem}.{extension}"));
    for candidate in [name.to_owned()].into_iter().chain(beside) {
        let (path, written) = (folder.join(&candidate), record.files.get(&candidate));
        if written == Some(&new) {
            return Ok(None);
        }
        let existing = match fs::read(&path) {
            Ok(found) if found == bytes => None,
            Ok(found) if written == Some(&hash(&found)) => Some(Existing::Replace),
            Ok(_) => continue,
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                return Err(Failure::unwritable(&path, cause));
            }
            Err(_) => match removed(record, folder, name) {
                Some(gone) => {
                    let gone = gone.display();
                    return Ok(Some(format!("{gone} was removed, and is not made again.")));
                }
                None => make_folders(folder, name).map(|()| Some(Existing::Keep))?,
            },
        };
        existing.map_or(Ok(()), |existing| write_export(&path, bytes, existing))?;
        record.files.insert(candidate, new);
        let (own, path) = (own.display().to_string(), path.display().to_string());
        return Ok((own != path).then(|| {
            format!("{own} has been changed, so it is kept. The new version is {path}.")
        }));
    }
    unreachable!("the numbers do not end")
}

/// The outermost of a file and its folders that was written and is gone.
fn removed(record: &Written, folder: &Path, name: &str) -> Option<PathBuf> {
    let was_written = |part: &&Path| record.files.keys().any(|is| Path::new(is).starts_with(part));
    let parts = Path::new(name).ancestors().filter(was_written).map(|part| folder.join(part));
    parts.filter(|part| !part.exists()).last()
}

/// Those between `folder` and a file in it, one at a time, so that `folder` itself is never made.
fn make_folders(folder: &Path, name: &str) -> Result<()> {
    let mut inside = folder.to_owned();
    for part in Path::new(name).parent().into_iter().flatten() {
        inside.push(part);
        if !inside.is_dir() {
            fs::create_dir(&inside).map_err(|cause| Failure::unwritable(&inside, cause))?;
        }
    }
    Ok(())
}

/// Returns what the user should be told. A folder that is gone is no failure, since the session
/// loses nothing by it.
pub fn update(settings: &mut Settings, session: &SessionView) -> Result<Vec<String>> {
    let Some(folder) = &settings.out else { return Ok(Vec::new()) };
    let files = folder_files(session);
    if let Some(problem) = problem(&mut settings.written, folder, &files) {
        let problem =
            format!("The folder {} {problem}, so nothing is written there.", folder.display());
        return Ok(vec![settings.folder_problem.insert(problem).clone()]);
    }
    let notices = write(&mut settings.written, folder, &files);
    settings.folder_problem =
        notices.is_err().then(|| format!("The folder {} cannot be written in.", folder.display()));
    notices
}

/// Records which files are as the session left them, before something changes what it would write.
pub fn claim(settings: &mut Settings, session: &SessionView) {
    let Some(folder) = &settings.out else { return };
    let files = folder_files(session);
    // With no record, every file is taken to have been written, so that a removed one stays away.
    if settings.written.files.is_empty() && !session.turns.is_empty() {
        let hashed = files.iter().map(|(name, text)| (name.clone(), hash(text.as_bytes())));
        settings.written.files = hashed.collect();
    }
    problem(&mut settings.written, folder, &files);
}

/// Goes on in the session's own folder, if the user has moved that to `place` or into it.
pub fn find(settings: &mut Settings, place: &Path) -> bool {
    let name = settings.out.as_deref().and_then(Path::file_name).unwrap_or_default();
    let found =
        [place.into(), place.join(name)].into_iter().find(|is| is_found_in(&settings.written, is));
    if let Some(folder) = &found {
        (settings.written.made, settings.out) = (made(folder), Some(folder.clone()));
    }
    found.is_some()
}

//! Reading one file, whatever its format.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::limits::{
    MB, MOST_CELLS, MOST_FILE_BYTES, MOST_FILES, MOST_PARTS, MOST_TAGS, MOST_TEXT_BYTES,
};
use crate::{Document, ReadError, formats};

/// Reads after "cannot read FILE: ".
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum FileError {
    #[error("it does not exist")]
    Missing,
    #[error("it is not an ordinary file")]
    NotAFile,
    #[error("{0}")]
    System(String),
    #[error("it is larger than the limit of {} MB for one file", MOST_FILE_BYTES / MB)]
    TooLarge,
    #[error("it expands to more than the limit of {} MB", MOST_TEXT_BYTES / MB)]
    Expands,
    #[error("it holds more than the limit of {},000 parts", MOST_PARTS / 1000)]
    Parts,
    #[error("it holds more than the limit of {} million tags; give a part of it", MOST_TAGS / 1_000_000)]
    Tags,
    #[error("its tables have more than the limit of {} million cells; give a part of it", MOST_CELLS / 1_000_000)]
    Cells,
    #[error(
        "with its inputs it is past the limit of {} MB or {MOST_FILES} files",
        MOST_FILE_BYTES / MB
    )]
    Inputs,
    #[error(transparent)]
    Text(#[from] ReadError),
    #[error("it holds no text")]
    NoText,
    #[error("it is scanned: its pages are pictures with no text; run it through OCR first")]
    Scanned,
    #[error("its fonts do not say which letters they draw; export it again, or run it through OCR")]
    Unmapped,
    #[error("it is locked with a password; save a copy without one")]
    Locked,
    #[error("it is locked against copying; give a copy that is not")]
    Protected,
    #[error("it is {kind}; {advice}")]
    Unsupported { kind: &'static str, advice: &'static str },
    #[error("it is a damaged {format} file ({cause})")]
    Damaged { format: &'static str, cause: String },
}

impl From<io::Error> for FileError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::Missing,
            io::ErrorKind::PermissionDenied => {
                Self::System("permission to read it is denied".into())
            }
            _ => Self::System(error.to_string()),
        }
    }
}

/// The title is the file's name. LaTeX's `\input` reaches no further than the file's own folder.
pub fn read_file(path: &Path) -> Result<Document, FileError> {
    let folder = folder_of(&path.canonicalize()?);
    let (document, _) = formats::extract(path, &folder)?;
    let title = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
    Ok(Document { title, ..document })
}

pub fn bytes_of(path: &Path) -> Result<Vec<u8>, FileError> {
    // Asked before opening, since opening a pipe waits for its writer.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(FileError::NotAFile);
    }
    if metadata.len() > MOST_FILE_BYTES {
        return Err(FileError::TooLarge);
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    File::open(path)?.take(MOST_FILE_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn folder_of(path: &Path) -> PathBuf {
    path.parent().unwrap_or(path).to_owned()
}

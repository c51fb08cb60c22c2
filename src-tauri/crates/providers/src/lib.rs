//! Gets models onto this computer, and finds those that are on it. The only code in Conclave that uses the network.
//!
//! A model is built in a work folder and moved into place whole, so one that is there is usable.

mod catalogue;
mod checkpoint;
mod convert;
mod download;
mod found;
mod header;
mod helpers;
mod hub;
mod install;
mod name;
mod ollama;
mod pack;
mod pin;
mod places;
mod q4k;
mod record;
pub mod server;
mod supported;
mod template;

use std::{
    collections::HashMap,
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
    sync::Mutex,
    time::Duration,
};

pub use catalogue::{CATALOGUE, Catalogue, Entry, Helper, Quantization, Source};
use conclave_engine::Stop;
pub use found::Found;
pub use header::{About, Header};
pub use hub::Hub;
pub use install::Order;
use itertools::Itertools;
pub use places::Places;
pub use record::Record;
pub use supported::is_checkpoint;

const CONFIG: &str = "config.json";
const TOKENIZER: &str = "tokenizer.json";
const WEIGHTS: &str = "model.safetensors";
/// How soon a wait notices a stop.
const POLL: Duration = Duration::from_millis(100);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Hub(String),
    #[error(
        "the hub {why} ({0}). Check the name. If it needs an account, accept the model's terms, download it in a browser and add the file",
        why = if *.0 == 401 { "wants a token" } else { "refuses access" }
    )]
    Gated(u16),
    #[error("{0}")]
    NotOnHub(String),
    /// What was given cannot be used.
    #[error("{0}")]
    Refused(String),
    /// Completes the sentence "the model X …".
    #[error("it {0}")]
    Altered(String),
    /// Its download is kept, since another template can be named.
    #[error("its file {0}")]
    Template(conclave_engine::Error),
    #[error("it needs {} MB free in {}, which has {} MB", .needed / 1_000_000, .folder.display(), .free / 1_000_000)]
    NoSpace { needed: u64, free: u64, folder: PathBuf },
    #[error("its files cannot be written or read: {0}")]
    Io(io::Error),
    #[error("the disk is full. Make room and try again; a download resumes where it stopped")]
    DiskFull,
    #[error("it was stopped")]
    Stopped,
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Self::DiskFull,
            _ => Self::Io(cause),
        }
    }
}

impl From<reqwest::Error> for Error {
    fn from(cause: reqwest::Error) -> Self {
        Self::hub(cause.status().map(|status| status.as_u16()))
    }
}

impl Error {
    /// Advice on the hub's answer, or on there being none.
    fn hub(status: Option<u16>) -> Self {
        Self::Hub(match status {
            Some(status @ (401 | 403)) => return Self::Gated(status),
            Some(404) => {
                return Self::NotOnHub("the hub does not have it (404). Check the name".into());
            }
            Some(429) => "the hub has had too many requests (429). Wait a few minutes".into(),
            Some(other) => format!("the hub fails ({other}). Try again later"),
            None => {
                "the hub cannot be reached. Check your connection; a download resumes where it stopped"
                    .into()
            }
        })
    }
}

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Waiting,
    Downloading,
    Verifying,
    Quantizing,
}

/// Who is waiting for a model: they hear of its progress in bytes, and can stop it.
pub struct Watcher<'a> {
    pub stop: &'a Stop,
    pub progress: &'a mut dyn FnMut(Stage, u64, u64),
}

impl Watcher<'_> {
    fn report(&mut self, stage: Stage, done: u64, total: u64) -> Result<()> {
        (self.progress)(stage, done, total);
        self.go_on()
    }

    /// Fails once a stop has been asked for.
    fn go_on(&self) -> Result<()> {
        if self.stop.is_requested() { Err(Error::Stopped) } else { Ok(()) }
    }

    /// For work that nobody follows.
    fn none<T>(work: impl FnOnce(&mut Watcher) -> T) -> T {
        work(&mut Watcher { stop: &Stop::default(), progress: &mut |_, _, _| {} })
    }
}

/// Conclave's own models, and the way to other programs'.
pub struct ModelFolder {
    folder: PathBuf,
    hub: Hub,
    places: Places,
    /// A header is read once for as long as its file and its template stay as they are.
    headers: Mutex<HashMap<header::Key, Header>>,
}

impl ModelFolder {
    pub fn new(folder: PathBuf, hub: Hub, places: Places) -> Self {
        Self { folder, hub, places, headers: Mutex::default() }
    }

    /// Something that belongs to one of Conclave's own models, such as its `lock`.
    fn beside(&self, model: &str, extension: &str) -> PathBuf {
        self.folder.join(format!("{}.gguf.{extension}", name::key(model)))
    }
}

/// Held by the one process that changes a model. The system releases it if that process dies.
fn lock(path: &Path, watcher: &mut Watcher) -> Result<File> {
    path.parent().map(fs::create_dir_all).transpose()?;
    let file = File::create(path)?;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(cause)) => return Err(cause.into()),
            Err(TryLockError::WouldBlock) => watcher.report(Stage::Waiting, 0, 0)?,
        }
        std::thread::sleep(POLL);
    }
}

/// Before `needed` more bytes are written in a folder that exists.
fn check_space(folder: &Path, needed: u64) -> Result<()> {
    let free = fs4::available_space(folder)?;
    if free < needed { Err(Error::NoSpace { needed, free, folder: folder.into() }) } else { Ok(()) }
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

fn size_of_file(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |file| file.len())
}

/// What is directly in a folder that may not exist, by name.
fn paths_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).sorted().collect()
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

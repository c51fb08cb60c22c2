//! The one API that the window and the command line call. Its methods block, so a front end calls
//! the long ones from a thread of their own, with a [`Watch`] to follow and stop them.

mod assess;
mod backup;
mod branch;
mod care;
mod computer;
mod config;
mod create;
mod database;
mod design;
mod documents;
mod error;
mod estimate;
mod eval;
mod export;
mod forecast;
mod home;
mod import;
mod inspect;
mod local;
mod memory;
mod models;
mod personas;
mod planned;
mod preferences;
mod remote;
mod restore;
mod review;
mod run;
mod scaffolding;
mod search;
mod servers;
mod sessions;
mod shelves;
mod telling;
mod view;
mod voices;

use std::{
    path::PathBuf,
    sync::{Mutex, MutexGuard, OnceLock, PoisonError},
};

pub use care::care_note;
pub use computer::DeviceChoice;
pub use conclave_debate::{Kind, ModelCheck, text::reorders};
pub use conclave_engine::{DeviceKind, Stop, prepare_process};
pub use conclave_eval::{Half, Size};
use conclave_library::Library;
pub use conclave_library::server::KEY_VARIABLE as SERVER_KEY_VARIABLE;
pub use config::{AgentDraft, ConfigDraft};
pub use error::{Code, Failure, Result};
pub use eval::EvalRequest;
pub use export::{Existing, ExportAs, write_export, write_file};
pub use inspect::Bench;
pub use personas::PERSONA_TEMPLATE;
pub use planned::Planned;
pub use preferences::Preferences;
pub use run::Changes;
pub use shelves::read_text;
pub use view::*;

/// How this process uses the computer.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// The data folder; by default `CONCLAVE_HOME`, or the platform's.
    pub home: Option<PathBuf>,
    /// By default the physical cores.
    pub threads: Option<usize>,
    /// For all weights and caches together; by default three quarters of the computer's.
    pub memory_bytes: Option<u64>,
    /// By default the preferred one.
    pub device: Option<DeviceChoice>,
    /// Whether models that can think do so in new sessions; by default as the user prefers.
    pub thinking: Option<bool>,
}

/// Whoever is following a long call.
#[derive(Clone, Copy)]
pub struct Watch<'a> {
    pub stop: &'a Stop,
    pub events: &'a dyn Fn(Event),
}

pub struct App {
    home: home::Home,
    library: Library,
    threads: usize,
    memory_bytes: u64,
    device: DeviceChoice,
    placement: OnceLock<computer::Placement>,
    /// Why the model that was last loaded is not on the GPU, as the user was told.
    device_notice: Mutex<Option<String>>,
    thinking: Option<bool>,
    /// Opened on first use, so that a refused command leaves nothing behind.
    store: Mutex<Option<database::Open>>,
    servers: Mutex<servers::Known>,
    loaded: Mutex<local::Loaded>,
    probed: OnceLock<conclave_engine::Rates>,
    embedder: OnceLock<models::SentenceEmbedder>,
}

impl App {
    pub fn new(options: Options) -> Result<Self> {
        let home = home::Home::find(options.home)?;
        restore::finish_interrupted(&home)?;
        let preferences = Preferences::read(&home);
        let memory = preferences.memory_mib.map(|mib| u64::from(mib) << 20);
        let preferred = preferences.device.map_or(DeviceChoice::Auto, DeviceChoice::Only);
        let app = Self {
            library: models::library_in(home.path("models")),
            home,
            threads: options
                .threads
                .or(preferences.threads.map(usize::from))
                .unwrap_or_else(conclave_engine::default_threads),
            memory_bytes: options.memory_bytes.or(memory).unwrap_or_else(local::default_memory),
            device: options.device.unwrap_or(preferred),
            placement: OnceLock::new(),
            device_notice: Mutex::default(),
            thinking: options.thinking,
            store: Mutex::default(),
            servers: Mutex::default(),
            loaded: Mutex::default(),
            probed: OnceLock::new(),
            embedder: OnceLock::new(),
        };
        if let Some(DeviceChoice::Only(kind)) = options.device {
            app.insist_on(kind)?;
        }
        Ok(app)
    }
}

/// No lock here guards a state that a panic could leave half changed.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

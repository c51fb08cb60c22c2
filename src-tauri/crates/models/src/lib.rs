//! Everything that answers a step: models on this computer, models on servers and helper models,
//! with their checks, their speed and whether they fit.

mod adding;
mod assess;
mod checker;
mod computer;
mod embedder;
mod fetching;
mod forecast;
mod helpers;
mod inspect;
mod listing;
mod local;
mod meter;
mod naming;
mod opened;
mod router;
mod scaffolding;
mod servers;
mod view;
pub mod voices;

use std::{
    borrow::Borrow,
    fmt::Display,
    sync::{Mutex, MutexGuard, OnceLock, PoisonError},
};

pub use assess::try_as_judge;
pub use computer::DeviceChoice;
pub use conclave_engine::{DeviceKind, Stop, prepare_process};
use conclave_engine::{Error, Rates};
use conclave_home::Home;
pub use conclave_providers::server::KEY_VARIABLE as SERVER_KEY_VARIABLE;
use conclave_providers::{Hub, ModelFolder, Places};
use conclave_record::{Event, Failure, Remedy};
pub use forecast::typical_conversation;
pub use inspect::{Bench, peak_mib};
pub use opened::{Opened, check_context};
pub use router::Router;
pub use view::*;

/// How much of the computer the models may use.
pub struct Allowance {
    /// By default the physical cores.
    pub threads: Option<usize>,
    /// For all weights and caches together; by default three quarters of the computer's.
    pub memory_bytes: Option<u64>,
    pub device: DeviceChoice,
}

/// Whoever is following a long call.
#[derive(Clone, Copy)]
pub struct Watch<'a> {
    pub stop: &'a Stop,
    pub events: &'a dyn Fn(Event),
}

impl Watch<'_> {
    pub fn notify(&self, text: String) {
        (self.events)(Event::Notice { text });
    }
}

pub struct Models {
    home: Home,
    folder: ModelFolder,
    /// Gives the model that the user prefers as their default.
    preferred: Box<dyn Fn() -> Option<String> + Send + Sync>,
    threads: usize,
    memory_bytes: u64,
    device: DeviceChoice,
    placement: OnceLock<computer::Placement>,
    /// Why the model that was last loaded is not on the GPU, as the user was told.
    device_notice: Mutex<Option<String>>,
    servers: Mutex<servers::Known>,
    loaded: Mutex<local::Loaded>,
    probed: OnceLock<Rates>,
    embedder: OnceLock<embedder::SentenceEmbedder>,
    checker: OnceLock<conclave_engine::Checker>,
}

impl Models {
    pub fn new(
        home: Home,
        allowance: Allowance,
        preferred: impl Fn() -> Option<String> + Send + Sync + 'static,
    ) -> Self {
        let user = std::env::home_dir();
        let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
        let (hub, places) =
            (Hub::new(user.as_deref(), &variable), Places::new(user.as_deref(), &variable));
        Self {
            folder: ModelFolder::new(home.path("models"), hub, places),
            home,
            preferred: Box::new(preferred),
            threads: allowance.threads.unwrap_or_else(conclave_engine::default_threads),
            memory_bytes: allowance.memory_bytes.unwrap_or_else(local::default_memory),
            device: allowance.device,
            placement: OnceLock::new(),
            device_notice: Mutex::default(),
            servers: Mutex::default(),
            loaded: Mutex::default(),
            probed: OnceLock::new(),
            embedder: OnceLock::new(),
            checker: OnceLock::new(),
        }
    }
}

fn model_failure(name: impl Display, cause: impl Borrow<Error>) -> Failure {
    let cause = cause.borrow();
    let message = format!("the model {name} {cause}");
    match cause {
        Error::Stopped => Failure::stopped(),
        Error::Compute(_) | Error::Device { .. } => Failure::failed(message),
        Error::NoTemplate => {
            Failure::bad_input(message).mended_by(Remedy::NameTemplate { model: name.to_string() })
        }
        _ => Failure::bad_input(message),
    }
}

/// No lock here guards a state that a panic could leave half changed.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

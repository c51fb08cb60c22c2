//! The one API that the window and the command line call. Its methods block, so a front end calls
//! the long ones from a thread of their own, with a [`Watch`] to follow and stop them.
//!
//! Each folder uses only those before it in this list: `data`, `personas`, `sessions`, `plan`, `run`,
//! `eval`.

mod data;
mod eval;
mod personas;
mod plan;
mod run;
mod sessions;
#[cfg(test)]
mod types;

use std::path::PathBuf;

pub use conclave_debate::kinds::design::config::{AgentDraft, ConfigDraft};
pub use conclave_eval::{Half, Size};
pub use conclave_export::ExportAs;
use conclave_home::Home;
pub use conclave_home::{Existing, write_export, write_file};
use conclave_models::{Allowance, Models};
pub use conclave_models::{
    Bench, Computer, DeviceChoice, DeviceKind, HelperView, ModelView, SERVER_KEY_VARIABLE,
    ServerView, Stop, Watch, duration_in_words, prepare_process, size_in_words,
};
pub use conclave_record::*;
pub use conclave_text::reorders;
pub use data::*;
pub use eval::{EvalRequest, Evaluator};
pub use personas::*;
pub use plan::*;
pub use run::Runner;
pub use sessions::*;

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

pub struct App {
    data: Data,
    models: Models,
    waiting: run::Waiting,
}

impl App {
    pub fn new(options: Options) -> Result<Self> {
        let home = Home::find(options.home)?;
        let data = Data::open(home.clone(), options.thinking)?;
        let preferences = data.preferences();
        let preferred = preferences.device.map_or(DeviceChoice::Auto, DeviceChoice::Only);
        let allowance = Allowance {
            threads: options.threads.or(preferences.threads.map(usize::from)),
            memory_bytes: options
                .memory_bytes
                .or(preferences.memory_mib.map(|mib| u64::from(mib) << 20)),
            device: options.device.unwrap_or(preferred),
        };
        let models = Models::new(home.clone(), allowance, move || Preferences::read(&home).model);
        if let Some(DeviceChoice::Only(kind)) = options.device {
            models.insist_on(kind)?;
        }
        Ok(Self { data, models, waiting: run::Waiting::default() })
    }

    pub fn data(&self) -> &Data {
        &self.data
    }

    pub fn models(&self) -> &Models {
        &self.models
    }

    pub fn personas(&self) -> Personas<'_> {
        Personas { data: &self.data, models: &self.models }
    }

    pub fn casts(&self) -> Casts<'_> {
        Casts { data: &self.data }
    }

    pub fn sessions(&self) -> Sessions<'_> {
        Sessions { data: &self.data, models: &self.models }
    }

    pub fn planner(&self) -> Planner<'_> {
        let (personas, casts, sessions) = (self.personas(), self.casts(), self.sessions());
        Planner { data: &self.data, models: &self.models, personas, casts, sessions }
    }

    pub fn runner(&self) -> Runner<'_> {
        Runner { personas: self.personas(), sessions: self.sessions(), waiting: &self.waiting }
    }

    pub fn evaluator(&self) -> Evaluator<'_> {
        Evaluator { planner: self.planner() }
    }
}

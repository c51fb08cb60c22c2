//! What the front ends see of models, and of how they would run here.

use conclave_engine::DeviceKind;
use conclave_record::{Failure, Remedy};
use serde::Serialize;
use ts_rs::TS;

#[derive(Debug, Clone, Default, Serialize, TS)]
pub struct ModelView {
    pub name: String,
    pub title: String,
    pub description: String,
    pub license: String,
    #[ts(type = "number")]
    pub download_bytes: u64,
    /// Whether it can be used without a download.
    pub installed: bool,
    /// The model that a session uses when none is named.
    pub default: bool,
    /// "added" is in Conclave's own folder but not in its catalogue; "found" is another program's
    /// or in a folder that the user added.
    #[ts(inline)]
    pub origin: ModelOrigin,
    /// Where a found model is, such as "LM Studio" or a folder; a server model's server.
    pub place: Option<String>,
    /// How much of a paused download is there.
    #[ts(type = "number")]
    pub partial_bytes: u64,
    /// For a default encounter. Null for a server's model and for one with a problem.
    pub fit: Option<Fit>,
    /// Writing, for one voice.
    pub tokens_per_second: Option<f64>,
    /// How long a default encounter takes here.
    pub encounter_seconds: Option<u32>,
    /// Whether those two were measured on this model, and not inferred.
    pub measured: bool,
    /// The best that fits and would finish a default encounter within ten minutes. Exactly one is.
    pub recommended: bool,
    /// Why it cannot be used.
    pub problem: Option<String>,
    pub remedy: Option<Remedy>,
}

impl ModelView {
    pub(crate) fn refuse(&mut self, failure: Failure) {
        (self.problem, self.remedy) = (Some(failure.message), failure.remedy);
    }
}

/// A small model that has one job in every debate.
#[derive(Debug, Clone, Serialize, TS)]
pub struct HelperView {
    pub name: String,
    pub job: String,
    /// What is lost if it is missing.
    pub without: String,
    #[ts(type = "number")]
    pub download_bytes: u64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ModelOrigin {
    #[default]
    Catalogue,
    Added,
    Found,
    Server,
}

#[derive(Debug, Clone, Copy, Default, Serialize, TS)]
pub struct Fit {
    #[ts(type = "number")]
    pub needed_bytes: u64,
    #[ts(type = "number")]
    pub available_bytes: u64,
    pub fits: bool,
}

impl Fit {
    pub(crate) fn of(needed_bytes: u64, available_bytes: u64) -> Self {
        Self { needed_bytes, available_bytes, fits: needed_bytes <= available_bytes }
    }

    pub fn in_words(&self) -> String {
        let [needed, available] = [self.needed_bytes, self.available_bytes].map(size_in_words);
        match self.fits {
            true => format!("It fits in memory, with {needed} of {available}."),
            false => {
                format!("It does not fit in memory: it needs {needed}, and may use {available}.")
            }
        }
    }
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct Computer {
    #[ts(type = r#""cpu" | "cuda" | "metal""#)]
    pub device: DeviceKind,
    /// Such as "CPU, 8 threads, AVX2" or "CUDA GPU".
    pub description: String,
    /// Why the GPU is not used, if this build could have used one.
    pub notice: Option<String>,
    /// Those that this build has.
    #[ts(type = r#"Array<"cpu" | "cuda" | "metal">"#)]
    pub devices: Vec<DeviceKind>,
    pub threads: u32,
    #[ts(type = "number")]
    pub memory_bytes: u64,
    pub data_folder: String,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct ServerView {
    pub name: String,
    pub url: String,
    pub has_key: bool,
    /// Each is also among the models, with the origin "server".
    pub models: Vec<String>,
}

pub fn size_in_words(bytes: u64) -> String {
    match bytes.div_ceil(1_000_000) {
        megabytes @ ..1000 => format!("{megabytes} MB"),
        _ => format!("{:.1} GB", bytes as f64 / 1e9),
    }
}

pub fn duration_in_words(seconds: u32) -> String {
    match seconds.div_ceil(60) {
        ..=1 => "about a minute".into(),
        minutes @ ..120 => format!("about {minutes} minutes"),
        minutes => format!("about {:.1} hours", f64::from(minutes) / 60.0),
    }
}

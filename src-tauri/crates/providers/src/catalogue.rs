use std::sync::LazyLock;

use conclave_engine::Shape;
use serde::Deserialize;

#[derive(Debug, Deserialize)]
pub struct Catalogue {
    /// In the order in which they are recommended, with the smallest last.
    #[serde(rename = "model")]
    pub models: Vec<Entry>,
    #[serde(rename = "helper")]
    pub helpers: Vec<Helper>,
}

/// A small model that has one job in every debate.
#[derive(Debug, Deserialize)]
pub struct Helper {
    /// How the code and a pack's manifest refer to it.
    pub job: String,
    pub name: String,
    /// Tells the user what is lost if it cannot be had.
    pub without: String,
    /// Those beside its weights.
    pub small_files: Vec<String>,
    pub source: Source,
    /// The size of its weights at eight bits, if they are quantized on arrival.
    pub quantized_bytes: Option<u64>,
    /// The most that it takes while it runs.
    pub memory_bytes: u64,
}

impl Helper {
    /// The file that holds its weights once it is installed, and the size of that.
    pub fn weights(&self) -> (&str, u64) {
        let as_fetched = (&*self.source.file, self.source.bytes);
        self.quantized_bytes.map_or(as_fetched, |bytes| ("model.gguf", bytes))
    }

    /// Those that it is installed as.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.small_files.iter().map(String::as_str).chain([self.weights().0])
    }
}

/// A model that can be fetched.
#[derive(Debug, Clone, Default, Deserialize)]
pub struct Entry {
    pub name: String,
    pub title: String,
    pub description: String,
    pub license: String,
    /// Without it, a checkpoint's size decides.
    pub quantization: Option<Quantization>,
    pub shape: Option<Shape>,
    /// A chat template that the user has named for it.
    #[serde(skip)]
    pub template: Option<String>,
    pub source: Source,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
pub enum Quantization {
    Q8_0,
    #[serde(rename = "Q4_K_M")]
    Q4KM,
}

/// A ready-made GGUF file on the hub, or the weights of a checkpoint.
#[derive(Debug, Clone, Default, Deserialize)]
pub struct Source {
    pub repository: String,
    pub revision: String,
    #[serde(default = "weights")]
    pub file: String,
    pub bytes: u64,
    /// Without it, the hub is asked for the file's hash and its exact size.
    pub sha256: Option<String>,
}

fn weights() -> String {
    crate::WEIGHTS.into()
}

impl Source {
    pub fn is_ready_made(&self) -> bool {
        self.file.ends_with(".gguf")
    }
}

pub static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../../models/catalogue.toml"))
        .expect("the built-in catalogue is valid")
});

impl Catalogue {
    pub fn helper(&self, job: &str) -> &Helper {
        self.helpers.iter().find(|helper| helper.job == job).expect("every job has a helper")
    }

    pub fn helper_named(&self, name: &str) -> Option<&Helper> {
        self.helpers.iter().find(|helper| helper.name.eq_ignore_ascii_case(name))
    }

    pub fn find(&self, name: &str) -> Option<&Entry> {
        self.models.iter().find(|entry| entry.name.eq_ignore_ascii_case(name))
    }
}

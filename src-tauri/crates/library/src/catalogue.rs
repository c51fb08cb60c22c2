use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Debug, Deserialize)]
pub struct Catalogue {
    /// The recommended one first, and the smallest last.
    #[serde(rename = "model")]
    pub models: Vec<Entry>,
    pub embedder: Source,
}

#[derive(Debug, Deserialize)]
pub struct Entry {
    pub name: String,
    pub title: String,
    pub description: String,
    pub license: String,
    pub quantization: Quantization,
    pub source: Source,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
pub enum Quantization {
    Q8_0,
    #[serde(rename = "Q4_K_M")]
    Q4KM,
}

/// A ready-made GGUF file on the hub, or the weights of a checkpoint.
#[derive(Debug, Deserialize)]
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
    pub(crate) fn is_ready_made(&self) -> bool {
        self.file.ends_with(".gguf")
    }
}

pub static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../../models/catalogue.toml"))
        .expect("the built-in catalogue is valid")
});

impl Catalogue {
    pub fn find(&self, name: &str) -> Option<&Entry> {
        self.models.iter().find(|entry| entry.name.eq_ignore_ascii_case(name))
    }
}

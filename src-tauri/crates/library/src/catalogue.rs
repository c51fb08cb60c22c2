use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Debug, Deserialize)]
pub struct Catalogue {
    /// Best first.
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

/// A checkpoint on the hub. The size and the hash are those of its weights.
#[derive(Debug, Deserialize)]
pub struct Source {
    pub repository: String,
    pub revision: String,
    pub bytes: u64,
    pub sha256: String,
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

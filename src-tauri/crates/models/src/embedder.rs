//! How alike texts are: by meaning when the sentence embedder is installed, else by their words.

use std::{cell::LazyCell, collections::HashMap, sync::Mutex};

use conclave_engine::Embedder;
use conclave_providers::CATALOGUE;
use conclave_record::{Failure, Likeness, Method, Result};
use conclave_text as text;

use crate::{Models, helpers, locked};

const JOB: &str = "embedder";
const MOST_KNOWN_TEXTS: usize = 2_000;

pub struct SentenceEmbedder {
    model: Embedder,
    /// Every round compares its points with all earlier ones, and the intake with every persona.
    known: Mutex<HashMap<String, Vec<f32>>>,
}

impl conclave_sources::Embedder for SentenceEmbedder {
    /// Nothing, if any text fails.
    fn embed(&self, texts: &[&str]) -> Vec<Vec<f32>> {
        let mut known = locked(&self.known);
        if known.len() > MOST_KNOWN_TEXTS {
            known.clear();
        }
        let embed = |&text: &&str| {
            if !known.contains_key(text) {
                known.insert(text.to_owned(), self.model.embed(text).ok()?);
            }
            known.get(text).cloned()
        };
        texts.iter().map(embed).collect::<Option<_>>().unwrap_or_default()
    }
}

impl Models {
    /// None if it is not installed. It is loaded once.
    pub fn embedder(&self) -> Result<Option<&SentenceEmbedder>> {
        let folder = self.folder.helper_path(CATALOGUE.helper(JOB));
        if self.embedder.get().is_none() && folder.exists() {
            let model = Embedder::load(&folder).map_err(|cause| {
                Failure::failed(self.helper_fault(JOB, cause)).mended_by(helpers::fetching(JOB))
            })?;
            self.embedder.get_or_init(|| SentenceEmbedder { model, known: Mutex::default() });
        }
        Ok(self.embedder.get())
    }

    pub fn likeness(&self, rows: &[String], columns: &[String]) -> Result<Likeness> {
        let texts: Vec<_> = rows.iter().chain(columns).map(String::as_str).collect();
        let vectors = self
            .embedder()?
            .map(|embedder| conclave_sources::Embedder::embed(embedder, &texts))
            .unwrap_or_default();
        let method = if vectors.is_empty() { Method::Overlap } else { Method::Embedding };
        let stems = LazyCell::new(|| Vec::from_iter(texts.iter().map(|words| text::stems(words))));
        let between = |a: usize, b: usize| match method {
            Method::Embedding => vectors[a].iter().zip(&vectors[b]).map(|(a, b)| a * b).sum(),
            Method::Overlap => text::overlap(&stems[a], &stems[b]),
        };
        // Three places are all that the checks need, and keep the log short.
        let row = |row: usize| {
            (rows.len()..texts.len())
                .map(|column| (between(row, column) * 1000.0).round() / 1000.0)
                .collect()
        };
        Ok(Likeness { method, rows: (0..rows.len()).map(row).collect() })
    }
}

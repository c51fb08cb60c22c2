//! The sentence embedder, loaded once.

use std::{collections::HashMap, sync::Mutex};

use conclave_engine::Embedder;

use crate::{App, locked};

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

impl App {
    /// None unless it is installed and loads.
    pub(crate) fn embedder(&self) -> Option<&SentenceEmbedder> {
        self.embedder.get().or_else(|| {
            let loaded = Embedder::load(&self.library.embedder_path()).ok()?;
            Some(
                self.embedder
                    .get_or_init(|| SentenceEmbedder { model: loaded, known: Mutex::default() }),
            )
        })
    }
}

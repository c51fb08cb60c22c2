//! How alike texts are: by meaning when the embedder is installed, else by their words.

use conclave_debate::{Likeness, Method, Passage, text};
use conclave_sources::Shelf;

use crate::App;

/// BM25's best are embedded and reranked, and of those the best are kept if they are near enough.
const CANDIDATES: usize = 8;
const KEPT: usize = 3;
const NEAR_ENOUGH: f32 = 0.25;

impl App {
    pub(crate) fn likeness(&self, rows: &[String], columns: &[String]) -> Likeness {
        let texts: Vec<_> = rows.iter().chain(columns).map(String::as_str).collect();
        let vectors = self
            .embedder()
            .map(|embedder| conclave_sources::Embedder::embed(embedder, &texts))
            .unwrap_or_default();
        let method = if vectors.is_empty() { Method::Overlap } else { Method::Embedding };
        let between = |a: usize, b: usize| match method {
            Method::Embedding => vectors[a].iter().zip(&vectors[b]).map(|(a, b)| a * b).sum(),
            Method::Overlap => text::overlap(texts[a], texts[b]),
        };
        // Three places are all that the checks need, and keep the log short.
        let row = |row: usize| {
            (rows.len()..texts.len())
                .map(|column| (between(row, column) * 1000.0).round() / 1000.0)
                .collect()
        };
        Likeness { method, rows: (0..rows.len()).map(row).collect() }
    }

    pub(super) fn fitting_passages(&self, shelf: &Shelf, query: &str) -> Vec<Passage> {
        let mut found = shelf.search(query, CANDIDATES);
        if let Some(embedder) = self.embedder() {
            let ranked = conclave_sources::rerank(query, found, embedder).into_iter();
            found = ranked
                .filter(|(_, nearness)| *nearness >= NEAR_ENOUGH)
                .map(|(passage, _)| passage)
                .collect();
        }
        found
            .into_iter()
            .take(KEPT)
            .map(|found| Passage { title: found.title, line: found.line, text: found.text })
            .collect()
    }
}

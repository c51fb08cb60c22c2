//! Ordering a search's candidates by meaning.

use crate::Passage;

pub trait Embedder {
    /// One unit vector for each text, in order.
    fn embed(&self, texts: &[&str]) -> Vec<Vec<f32>>;
}

/// Each passage with its cosine to the query, best first.
///
/// Equals keep their order and a missing vector scores zero, so an embedder that fails leaves the search's order.
pub fn rerank(query: &str, passages: Vec<Passage>, embedder: &dyn Embedder) -> Vec<(Passage, f32)> {
    if passages.is_empty() {
        return Vec::new();
    }
    let texts: Vec<_> = std::iter::once(query)
        .chain(passages.iter().map(|passage| passage.text.as_str()))
        .collect();
    let mut vectors = embedder.embed(&texts).into_iter();
    let query = vectors.next().unwrap_or_default();
    let cosines =
        vectors.map(|vector| vector.iter().zip(&query).fold(0.0, |sum, (a, b)| sum + a * b));
    let scores = cosines
        .map(|cosine: f32| if cosine.is_finite() { cosine } else { 0.0 })
        .chain(std::iter::repeat(0.0));
    let mut ranked: Vec<_> = passages.into_iter().zip(scores).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    ranked
}

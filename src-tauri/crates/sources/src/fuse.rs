//! Merging the results of several searches.

use std::collections::HashMap;

use crate::Passage;

/// The usual constant: it keeps one list's first place from outweighing agreement between lists.
const DAMPING: f64 = 60.0;

/// Reciprocal rank fusion: each passage once, best first; of two equals, the one met first.
pub fn fuse(lists: &[Vec<Passage>]) -> Vec<Passage> {
    let mut scored: Vec<(&Passage, f64)> = Vec::new();
    let mut met = HashMap::new();
    for (rank, passage) in lists.iter().flat_map(|list| (1_u32..).zip(list)) {
        let at = *met.entry(passage).or_insert_with(|| {
            scored.push((passage, 0.0));
            scored.len() - 1
        });
        scored[at].1 += 1.0 / (DAMPING + f64::from(rank));
    }
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    scored.into_iter().map(|(passage, _)| passage.clone()).collect()
}

//! Merging the results of several searches.

use std::collections::HashMap;

use itertools::Itertools;

use crate::Passage;

/// The usual constant: it keeps one list's first place from outweighing agreement between lists.
const DAMPING: f64 = 60.0;

/// Reciprocal rank fusion: each passage once, best first; of two equals, the one met first.
pub fn fuse(lists: &[Vec<Passage>]) -> Vec<Passage> {
    let mut scores: HashMap<&Passage, f64> = HashMap::new();
    for (rank, passage) in lists.iter().flat_map(|list| (1_u32..).zip(list)) {
        *scores.entry(passage).or_default() += 1.0 / (DAMPING + f64::from(rank));
    }
    let passages = lists.iter().flatten().unique();
    passages.sorted_by(|a, b| scores[b].total_cmp(&scores[a])).cloned().collect()
}

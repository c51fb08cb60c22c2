//! BM25 over numbered passages.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;

use crate::terms::Terms;

/// BM25's k1 and b, at their usual values.
const SATURATION: f32 = 1.2;
const LENGTH_WEIGHT: f32 = 0.75;

struct Posting {
    passage: u32,
    count: u32,
}

pub struct Index {
    /// Each term's place in the postings.
    numbers: HashMap<Box<str>, u32>,
    postings: Vec<Vec<Posting>>,
    /// Of each passage, in terms.
    lengths: Vec<u32>,
    mean_length: f32,
}

impl Index {
    /// Each passage comes with a name by which it is also found.
    pub fn new<'a>(passages: impl Iterator<Item = [&'a str; 2]>) -> Self {
        let mut terms = Terms::new();
        let mut postings: Vec<Vec<Posting>> = Vec::new();
        let mut lengths = Vec::new();
        for (passage, [name, text]) in (0..).zip(passages) {
            let mut length = 0;
            let mut count = |term: u32| {
                length += 1;
                if term as usize == postings.len() {
                    postings.push(Vec::with_capacity(1));
                }
                let list = &mut postings[term as usize];
                match list.last_mut() {
                    Some(last) if last.passage == passage => last.count += 1,
                    _ => list.push(Posting { passage, count: 1 }),
                }
            };
            terms.each(name, &mut count);
            terms.each(text, &mut count);
            lengths.push(length);
        }
        let total: u64 = lengths.iter().copied().map(u64::from).sum();
        let mean_length = total as f32 / lengths.len().max(1) as f32;
        Self { numbers: terms.into_numbers(), postings, lengths, mean_length }
    }

    /// Best first; of two equals, the earlier.
    pub fn search(&self, query: &str, most: usize) -> Vec<usize> {
        let mut terms = Terms::new();
        terms.each(query, |_| {});
        // Ordered, so that scores are summed the same way on every run.
        let asked: BTreeSet<_> = terms.into_numbers().into_keys().collect();
        let mut scores = vec![0.0_f32; self.lengths.len()];
        for &term in asked.iter().filter_map(|term| self.numbers.get(term)) {
            let list = &self.postings[term as usize];
            let rarity =
                (((scores.len() - list.len()) as f32 + 0.5) / (list.len() as f32 + 0.5)).ln_1p();
            for posting in list {
                let (passage, count) = (posting.passage as usize, posting.count as f32);
                let length = 1.0 - LENGTH_WEIGHT
                    + LENGTH_WEIGHT * self.lengths[passage] as f32 / self.mean_length;
                scores[passage] +=
                    rarity * count * (SATURATION + 1.0) / (count + SATURATION * length);
            }
        }
        let found = scores.iter().positions(|&score| score > 0.0);
        found.sorted_by(|&a, &b| scores[b].total_cmp(&scores[a])).take(most).collect()
    }
}

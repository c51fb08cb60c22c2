//! SentencePiece's BPE: of all neighbours that make a token, the best-scored are joined first.
//!
//! The `tokenizers` crate wants a ranked list of merges, which a GGUF file lacks and which cannot
//! say that the leftmost of equal scores wins. Runs of spaces depend on that.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, BinaryHeap, HashMap},
};

use super::damaged;
use crate::{Result, gguf::Gguf};

const SPACE: &str = "\u{2581}";

pub struct SentencePiece {
    /// Each token's id, and a rank that is equal for equal scores and lower for better ones.
    tokens: HashMap<Box<str>, (u32, usize)>,
    /// For characters that are no token.
    bytes: HashMap<u8, u32>,
    space_first: bool,
}

impl SentencePiece {
    /// Text can reach no token but the `ordinary` ones.
    pub fn read<'a>(gguf: &Gguf, ordinary: impl Iterator<Item = (&'a str, u32)>) -> Result<Self> {
        let scores = gguf.need(Gguf::floats, "tokenizer.ggml.scores")?;
        let mut ranking = scores.to_vec();
        ranking.sort_unstable_by(|a, b| b.total_cmp(a));
        let (mut tokens, mut bytes) = (HashMap::new(), HashMap::new());
        for (text, id) in ordinary {
            let score = scores.get(id as usize).ok_or_else(|| damaged("a token has no score"))?;
            let rank = ranking.partition_point(|other| other > score);
            match byte(text) {
                Some(byte) => drop(bytes.insert(byte, id)),
                None => drop(tokens.insert(text.into(), (id, rank))),
            }
        }
        let space_first = gguf.flag("tokenizer.ggml.add_space_prefix")? != Some(&false);
        Ok(Self { tokens, bytes, space_first })
    }

    pub fn encode(&self, text: &str, ids: &mut Vec<u32>) {
        let text = [if self.space_first { " " } else { "" }, text].concat().replace(' ', SPACE);
        // The text is cut into symbols. `cuts` holds where, and its two ends.
        let mut cuts: BTreeSet<_> = text.char_indices().map(|(at, _)| at).collect();
        cuts.insert(text.len());
        let join_at = |cuts: &BTreeSet<usize>, cut: usize| {
            let (&start, &end) = (cuts.range(..cut).next_back()?, cuts.range(cut + 1..).next()?);
            Some(Reverse((self.tokens.get(&text[start..end])?.1, start, cut, end)))
        };
        let mut joins: BinaryHeap<_> = cuts.iter().filter_map(|&cut| join_at(&cuts, cut)).collect();
        while let Some(Reverse((_, start, cut, end))) = joins.pop() {
            if cuts.contains(&start) && cuts.contains(&end) && cuts.remove(&cut) {
                joins.extend([start, end].into_iter().filter_map(|cut| join_at(&cuts, cut)));
            }
        }
        for (&start, &end) in cuts.iter().zip(cuts.iter().skip(1)) {
            match self.tokens.get(&text[start..end]) {
                Some(&(id, _)) => ids.push(id),
                None => ids.extend(text[start..end].bytes().filter_map(|b| self.bytes.get(&b))),
            }
        }
    }
}

/// What a token writes.
pub fn bytes(token: &str) -> Vec<u8> {
    byte(token).map_or_else(|| token.replace(SPACE, " ").into_bytes(), |byte| vec![byte])
}

fn byte(token: &str) -> Option<u8> {
    u8::from_str_radix(token.strip_prefix("<0x")?.strip_suffix('>')?, 16).ok()
}

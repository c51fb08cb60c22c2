//! SentencePiece's BPE: of all neighbours that make a token, the best-scored are joined first.

use std::cmp::Reverse;

use tokenizers::{
    Model,
    models::bpe::{BPE, Merges, Vocab},
};

use super::{MOST_MERGES, UNKNOWN, damaged, listed_merges};
use crate::{Error, Result, gguf::Gguf};

const SPACE: &str = "\u{2581}";
/// Splitting a token in every way takes time by the square of its length. Real ones stay under 100.
const MOST_TOKEN_BYTES: usize = 256;

pub struct SentencePiece {
    model: BPE,
    space_first: bool,
}

impl SentencePiece {
    /// Text can reach no token but the `ordinary` ones.
    pub fn read<'a>(gguf: &Gguf, ordinary: impl Iterator<Item = (&'a str, u32)>) -> Result<Self> {
        let scores = gguf.need(Gguf::floats, "tokenizer.ggml.scores")?;
        let vocab: Vocab = ordinary.chain([UNKNOWN]).map(|(text, id)| (text.into(), id)).collect();
        let merges = merges(&vocab, scores)?;
        Self::new(vocab, merges, gguf.flag("tokenizer.ggml.add_space_prefix")? != Some(&false))
    }

    /// The same for a file that lists its merges, as Gemma 4's does.
    pub fn with_merges<'a>(
        gguf: &Gguf,
        ordinary: impl Iterator<Item = (&'a str, u32)>,
    ) -> Result<Self> {
        let (vocab, merges) = listed_merges(gguf, ordinary)?;
        Self::new(vocab, merges, false)
    }

    fn new(vocab: Vocab, merges: Merges, space_first: bool) -> Result<Self> {
        let builder = BPE::builder().vocab_and_merges(vocab, merges).byte_fallback(true);
        let model = builder.unk_token(UNKNOWN.0.into()).build().map_err(damaged)?;
        Ok(Self { model, space_first })
    }

    pub fn encode(&self, text: &str, ids: &mut Vec<u32>) -> Result<()> {
        let text = [if self.space_first { " " } else { "" }, text].concat().replace(' ', SPACE);
        let tokens = self.model.tokenize(&text).map_err(|cause| Error::Input(cause.to_string()))?;
        ids.extend(tokens.iter().map(|token| token.id).filter(|&id| id != UNKNOWN.1));
        Ok(())
    }
}

/// A GGUF file has scores where the model wants a ranked list of merges. Among equal scores, as of
/// runs of spaces, SentencePiece joins the leftmost pair, which is the one with the longest left part.
fn merges(vocab: &Vocab, scores: &[f32]) -> Result<Merges> {
    let mut merges = Vec::new();
    let texts = vocab.iter().filter(|(token, id)| byte(token).is_none() && **id != UNKNOWN.1);
    for (token, &id) in texts {
        let score = scores.get(id as usize).ok_or_else(|| damaged("a token has no score"))?;
        if token.len() > MOST_TOKEN_BYTES || merges.len() > MOST_MERGES {
            return Err(damaged("its tokens are too long or too many"));
        }
        let halves = token.char_indices().skip(1).map(|(at, _)| token.split_at(at));
        let known =
            halves.filter(|(left, right)| vocab.contains_key(*left) && vocab.contains_key(*right));
        merges.extend(known.map(|(left, right)| (*score, (Reverse(left.len()), id), left, right)));
    }
    merges.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    Ok(merges.into_iter().map(|(.., left, right)| (left.into(), right.into())).collect())
}

/// What a token writes.
pub fn bytes(token: &str) -> Vec<u8> {
    byte(token).map_or_else(|| token.replace(SPACE, " ").into_bytes(), |byte| vec![byte])
}

fn byte(token: &str) -> Option<u8> {
    u8::from_str_radix(token.strip_prefix("<0x")?.strip_suffix('>')?, 16).ok()
}

//! Whether one statement follows from another or contradicts it, by a DeBERTa-v3 cross-encoder.

mod layer;
mod weights;

use std::{fs, path::Path};

use candle_core::{IndexOp, Tensor};
use conclave_kernels::Cpu;
use layer::{Distances, Layer};
use serde::Deserialize;
use tokenizers::Tokenizer;
use weights::{Linear, Norm, Weights};

use crate::{Error, Result, gguf::Gguf, processor::chosen_isa};

const PREFIX: &str = "deberta";
const WORDS: &str = "deberta.embeddings.word_embeddings.weight";
/// The ids of `[CLS]` and `[SEP]`. No text is given these, or the padding's before them.
const START: u32 = 1;
const SEPARATOR: u32 = 2;

#[derive(Deserialize)]
struct Config {
    num_hidden_layers: usize,
    num_attention_heads: usize,
    max_position_embeddings: usize,
    position_buckets: usize,
    layer_norm_eps: f32,
}

/// For contradiction, entailment and neither, in that order.
pub type Logits = [f32; 3];

pub struct Checker {
    config: Config,
    tokenizer: Tokenizer,
    cpu: Cpu,
    /// Half of the weights are the table of words, which stays here and is read a row at a time.
    file: Gguf,
    norm: Norm,
    layers: Vec<Layer>,
    pooler: Linear,
    classifier: Linear,
}

impl Checker {
    /// `folder` holds `config.json`, `tokenizer.json` and `model.gguf`, in which the checkpoint's
    /// tensors keep their names.
    pub fn load(folder: &Path, threads: usize) -> Result<Self> {
        let damaged = |cause: &dyn std::fmt::Display| Error::Damaged(cause.to_string());
        let config: Config = serde_json::from_slice(&fs::read(folder.join("config.json"))?)
            .map_err(|e| damaged(&e))?;
        let mut tokenizer =
            Tokenizer::from_file(folder.join("tokenizer.json")).map_err(|e| damaged(&e))?;
        tokenizer.set_encode_special_tokens(true);
        let (file, cpu) =
            (Gguf::open(&folder.join("model.gguf"))?, Cpu::new(chosen_isa()?, threads)?);
        let weights = Weights { file: &file, cpu: &cpu, epsilon: config.layer_norm_eps };
        let distances = weights.whole(&format!("{PREFIX}.encoder.rel_embeddings.weight"))?;
        let distances = weights.norm(&format!("{PREFIX}.encoder.LayerNorm"))?.apply(&distances)?;
        let layer = |at| {
            let name = format!("{PREFIX}.encoder.layer.{at}");
            Layer::load(&weights, &name, config.num_attention_heads, &distances)
        };
        Ok(Self {
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_>>()?,
            norm: weights.norm(&format!("{PREFIX}.embeddings.LayerNorm"))?,
            pooler: weights.linear("pooler.dense")?,
            classifier: weights.linear("classifier")?,
            config,
            tokenizer,
            cpu,
            file,
        })
    }

    /// What `premise` says of `hypothesis`. None if together they are too long for the model.
    pub fn infer(&self, premise: &str, hypothesis: &str) -> Result<Option<Logits>> {
        let (premise, hypothesis) = (self.ids(premise)?, self.ids(hypothesis)?);
        let ids = [&[START][..], &premise, &[SEPARATOR], &hypothesis, &[SEPARATOR]].concat();
        if ids.len() > self.config.max_position_embeddings {
            return Ok(None);
        }
        let words = ids.iter().map(|&id| weights::row(&self.file, WORDS, id as usize));
        let mut x = self.norm.apply(&Tensor::stack(&words.collect::<Result<Vec<_>>>()?, 0)?)?;
        let distances = Distances::new(ids.len(), &self.config)?;
        for layer in &self.layers {
            x = layer.forward(&self.cpu, &x, &distances)?;
        }
        let pooled = self.pooler.apply(&self.cpu, &x.i(..1)?)?.gelu_erf()?;
        let logits = self.classifier.apply(&self.cpu, &pooled)?.flatten_all()?.to_vec1()?;
        let three = logits.try_into();
        three.map(Some).map_err(|_| Error::Damaged("it does not have three labels".into()))
    }

    fn ids(&self, text: &str) -> Result<Vec<u32>> {
        let encoding =
            self.tokenizer.encode(text, false).map_err(|cause| Error::Input(cause.to_string()))?;
        Ok(encoding.get_ids().iter().copied().filter(|&id| id > SEPARATOR).collect())
    }
}

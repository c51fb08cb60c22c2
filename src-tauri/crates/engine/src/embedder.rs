//! Sentence embeddings from a BERT checkpoint, such as all-MiniLM-L6-v2.

use std::{fs, path::Path};

use candle_core::{DType, Device, Module, Tensor};
use candle_nn::{LayerNorm, Linear, VarBuilder, layer_norm, linear, ops::softmax_last_dim};
use serde::Deserialize;
use tokenizers::{Tokenizer, TruncationParams};

use crate::{Error, Result};

/// The length that the model was tuned on.
const MOST_TOKENS: usize = 256;

#[derive(Deserialize)]
struct Config {
    vocab_size: usize,
    hidden_size: usize,
    intermediate_size: usize,
    num_hidden_layers: usize,
    num_attention_heads: usize,
    max_position_embeddings: usize,
    type_vocab_size: usize,
    layer_norm_eps: f64,
}

/// candle-transformers has this model too, among over a hundred that would all have to be compiled.
pub struct Embedder {
    tokenizer: Tokenizer,
    words: Tensor,
    /// With the embedding of the first segment added.
    positions: Tensor,
    norm: LayerNorm,
    layers: Vec<Layer>,
}

struct Layer {
    heads: usize,
    /// Queries, keys and values.
    attention: [Linear; 3],
    attended: (Linear, LayerNorm),
    up: Linear,
    down: (Linear, LayerNorm),
}

impl Layer {
    fn load(weights: VarBuilder, config: &Config) -> Result<Self> {
        let (width, wide) = (config.hidden_size, config.intermediate_size);
        let part = |name| linear(width, width, weights.pp("attention.self").pp(name));
        let output = |inputs, weights: VarBuilder| -> Result<_> {
            let norm = layer_norm(width, config.layer_norm_eps, weights.pp("LayerNorm"))?;
            Ok((linear(inputs, width, weights.pp("dense"))?, norm))
        };
        Ok(Self {
            heads: config.num_attention_heads,
            attention: [part("query")?, part("key")?, part("value")?],
            attended: output(width, weights.pp("attention.output"))?,
            up: linear(width, wide, weights.pp("intermediate.dense"))?,
            down: output(wide, weights.pp("output"))?,
        })
    }

    fn forward(&self, x: &Tensor) -> candle_core::Result<Tensor> {
        let [queries, keys, values] = self.attention.each_ref().map(|part| {
            part.forward(x)?.reshape((x.dim(0)?, self.heads, ()))?.transpose(0, 1)?.contiguous()
        });
        let keys = keys?;
        let scores = (queries?.matmul(&keys.t()?)? / (keys.dim(2)? as f64).sqrt())?;
        let mixed = softmax_last_dim(&scores)?.matmul(&values?)?.transpose(0, 1)?;
        let add = |(linear, norm): &(Linear, LayerNorm), new: &Tensor, old: &Tensor| {
            norm.forward(&(linear.forward(new)? + old)?)
        };
        let x = add(&self.attended, &mixed.reshape(x.shape())?, x)?;
        add(&self.down, &self.up.forward(&x)?.gelu_erf()?, &x)
    }
}

impl Embedder {
    /// `folder` holds `config.json`, `tokenizer.json` and `model.safetensors`.
    pub fn load(folder: &Path) -> Result<Self> {
        let damaged = |cause: &dyn std::fmt::Display| Error::Damaged(cause.to_string());
        let config: Config = serde_json::from_slice(&fs::read(folder.join("config.json"))?)
            .map_err(|e| damaged(&e))?;
        let mut tokenizer =
            Tokenizer::from_file(folder.join("tokenizer.json")).map_err(|e| damaged(&e))?;
        let truncation = TruncationParams { max_length: MOST_TOKENS, ..Default::default() };
        tokenizer.with_padding(None).with_truncation(Some(truncation)).map_err(|e| damaged(&e))?;
        let weights = fs::read(folder.join("model.safetensors"))?;
        let weights = VarBuilder::from_buffered_safetensors(weights, DType::F32, &Device::Cpu)?;
        let (width, embeddings) = (config.hidden_size, weights.pp("embeddings"));
        let table =
            |rows, name| embeddings.get((rows, width), &format!("{name}_embeddings.weight"));
        let segment = table(config.type_vocab_size, "token_type")?.get(0)?;
        let layer = |at| Layer::load(weights.pp("encoder.layer").pp(at), &config);
        Ok(Self {
            tokenizer,
            words: table(config.vocab_size, "word")?,
            positions: table(config.max_position_embeddings, "position")?
                .broadcast_add(&segment)?,
            norm: layer_norm(width, config.layer_norm_eps, embeddings.pp("LayerNorm"))?,
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_>>()?,
        })
    }

    /// A unit vector: the mean over the text's tokens.
    pub fn embed(&self, text: &str) -> Result<Vec<f32>> {
        let encoding =
            self.tokenizer.encode(text, true).map_err(|cause| Error::Input(cause.to_string()))?;
        let words = self.words.index_select(&Tensor::new(encoding.get_ids(), &Device::Cpu)?, 0)?;
        let x = self.norm.forward(&(words + self.positions.narrow(0, 0, encoding.len())?)?)?;
        let mean = self.layers.iter().try_fold(x, |x, layer| layer.forward(&x))?.mean(0)?;
        Ok(mean.broadcast_div(&mean.sqr()?.sum_all()?.sqrt()?)?.to_vec1()?)
    }
}

//! One layer of DeBERTa. Its attention adds up three scores for each two words: word to word, word to
//! distance, and distance to word.

use candle_core::{Device, Tensor};
use conclave_kernels::{Activation, Cpu};

use super::{
    Config,
    weights::{Linear, Norm, Weights},
};
use crate::Result;

/// Which rows of the table of distances a text needs.
pub struct Distances {
    first: usize,
    count: usize,
    /// For each head, the row for each query and key, counted from `first`.
    of_queries: Tensor,
    /// The same for each key and query.
    of_keys: Tensor,
}

impl Distances {
    pub fn new(tokens: usize, config: &Config) -> Result<Self> {
        let buckets = config.position_buckets as i64;
        let (exact, farthest) = (buckets / 2, (config.max_position_embeddings - 1) as f32);
        // Near distances have a row each, and far ones share rows on a logarithmic scale.
        let row = |query: usize, key: usize| {
            let distance = query as i64 - key as i64;
            let far = (distance.abs() as f32 / exact as f32).ln() / (farthest / exact as f32).ln();
            let bucket = match distance.abs() {
                near if near <= exact => near,
                _ => (far * (exact - 1) as f32).ceil() as i64 + exact,
            };
            (distance.signum() * bucket + buckets).clamp(0, 2 * buckets - 1) as usize
        };
        let (first, last) = (row(0, tokens - 1), row(tokens - 1, 0));
        let rows = (0..tokens * tokens).map(|at| (row(at / tokens, at % tokens) - first) as u32);
        let rows = Tensor::from_iter(rows, &Device::Cpu)?.reshape((tokens, tokens))?;
        let rows = rows.broadcast_left(config.num_attention_heads)?;
        let (of_queries, of_keys) = (rows.contiguous()?, rows.t()?.contiguous()?);
        Ok(Self { first, count: last + 1 - first, of_queries, of_keys })
    }
}

pub struct Layer {
    heads: usize,
    /// Queries, keys and values.
    attention: [Linear; 3],
    /// The queries and keys of the distances, which no text changes.
    distances: [Tensor; 2],
    attended: (Linear, Norm),
    up: Linear,
    down: (Linear, Norm),
}

fn by_head(x: Tensor, heads: usize) -> Result<Tensor> {
    Ok(x.reshape((x.dim(0)?, heads, ()))?.transpose(0, 1)?.contiguous()?)
}

impl Layer {
    pub fn load(weights: &Weights, name: &str, heads: usize, distances: &Tensor) -> Result<Self> {
        let part = |part| weights.linear(&format!("{name}.attention.self.{part}_proj"));
        let attention = [part("query")?, part("key")?, part("value")?];
        let of = |part: &Linear| by_head(part.apply(weights.cpu, distances)?, heads);
        let output = |name: &str| -> Result<_> {
            let linear = weights.linear(&format!("{name}.output.dense"))?;
            Ok((linear, weights.norm(&format!("{name}.output.LayerNorm"))?))
        };
        Ok(Self {
            heads,
            distances: [of(&attention[0])?, of(&attention[1])?],
            attention,
            attended: output(&format!("{name}.attention"))?,
            up: weights.linear(&format!("{name}.intermediate.dense"))?,
            down: output(name)?,
        })
    }

    pub fn forward(&self, cpu: &Cpu, x: &Tensor, at: &Distances) -> Result<Tensor> {
        let [queries, keys, values] =
            self.attention.each_ref().map(|part| by_head(part.apply(cpu, x)?, self.heads));
        let (queries, keys) = (queries?, keys?);
        let against = |words: &Tensor, distances: &Tensor, rows: &Tensor| {
            words.matmul(&distances.narrow(1, at.first, at.count)?.t()?)?.gather(rows, 2)
        };
        let scores = (queries.matmul(&keys.t()?)?
            + against(&queries, &self.distances[1], &at.of_queries)?
            + against(&keys, &self.distances[0], &at.of_keys)?.t()?)?;
        let scores = (scores / (3.0 * queries.dim(2)? as f64).sqrt())?;
        let mixed = candle_nn::ops::softmax_last_dim(&scores)?.matmul(&values?)?;
        let mixed = mixed.transpose(0, 1)?.reshape(x.shape())?;

        let add = |(linear, norm): &(Linear, Norm), new: &Tensor, old: &Tensor| {
            norm.apply(&(linear.apply(cpu, new)? + old)?)
        };
        let x = add(&self.attended, &mixed, x)?;
        // The kernel's GELU is within 0.0005 of the exact one, which would take a quarter of the time.
        let up = self.up.apply(cpu, &x)?;
        cpu.gate(&up, [(&up.copy()?, 0), (&up.ones_like()?, 0)], up.dim(0)?, Activation::Gelu)?;
        add(&self.down, &up, &x)
    }
}

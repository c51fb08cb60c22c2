//! How each architecture differs from llama, in ways that its files do not spell out.

use conclave_kernels::{Activation, Pairs};

use crate::{Error, Result};

#[derive(Debug, Clone, Copy)]
pub struct Family {
    pub pairs: Pairs,
    pub activation: Activation,
    /// Each query and key head is normed before it is rotated.
    pub head_norms: bool,
    /// Each value head is normed too, with no weights.
    pub value_norm: bool,
    /// Each query head has a gate beside it, which its answer passes through.
    pub gated_attention: bool,
    /// The gate and what it gates come from one matrix.
    pub fused: bool,
    /// Embeddings are multiplied by the root of their width.
    pub scaled_embedding: bool,
    /// What attention and the feed-forward block give is normed before it is added.
    pub post_norms: bool,
    /// The name of the norm before the feed-forward block.
    pub feed_forward_norm: &'static str,
    /// What it is like, if its file has experts.
    pub mixture: Option<Mixture>,
    pub scores: Scores,
    pub capped_scores: bool,
    pub capped_logits: bool,
    /// The last of each group of this many layers has no rope.
    pub unrotated_every: Option<usize>,
    /// The last of each group of this many layers sees every token, and the others a sliding window.
    pub global_every: Option<usize>,
    /// The width of that window, where a file need not say it.
    pub usual_window: Option<usize>,
    /// Sliding layers have a rope of their own, which is never stretched.
    pub sliding_rope: bool,
    /// The last of each group of this many layers has attention, and the others a delta net.
    pub attention_every: Option<usize>,
    /// Its file says which layers slide, how wide their heads are, how many borrow their keys and
    /// values, and whether each has an embedding. A layer may take its keys for values, and scale its result.
    pub layers_differ: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mixture {
    /// It takes the place of the feed-forward block.
    Alone,
    /// It has one more expert, which every token visits.
    WithShared,
    /// It is added to the plain block, and each of the two has its own norms.
    BesidePlain,
}

/// What attention's scores are divided by the root of.
#[derive(Debug, Clone, Copy)]
pub enum Scores {
    /// The width of a head.
    ByHead,
    /// The same, except at this many layers: Gemma's 27B takes its width divided by its heads.
    EvenAt(usize),
    Unscaled,
}

const LLAMA: Family = Family {
    pairs: Pairs::Adjacent,
    activation: Activation::Silu,
    head_norms: false,
    value_norm: false,
    gated_attention: false,
    fused: false,
    scaled_embedding: false,
    post_norms: false,
    feed_forward_norm: "ffn_norm",
    mixture: None,
    scores: Scores::ByHead,
    capped_scores: false,
    capped_logits: false,
    unrotated_every: None,
    global_every: None,
    usual_window: None,
    sliding_rope: false,
    attention_every: None,
    layers_differ: false,
};
const QWEN2: Family = Family { pairs: Pairs::Halves, ..LLAMA };
const QWEN3: Family = Family { head_norms: true, ..QWEN2 };
const QWEN35: Family = Family {
    gated_attention: true,
    feed_forward_norm: "post_attention_norm",
    attention_every: Some(4),
    ..QWEN3
};
const GEMMA: Family =
    Family { activation: Activation::Gelu, scaled_embedding: true, post_norms: true, ..QWEN2 };
const GEMMA3: Family = Family {
    head_norms: true,
    scores: Scores::EvenAt(62),
    global_every: Some(6),
    sliding_rope: true,
    ..GEMMA
};

impl Family {
    pub fn named(architecture: &str) -> Result<Self> {
        Ok(match architecture {
            "llama" => LLAMA,
            "smollm3" => Self { unrotated_every: Some(4), ..LLAMA },
            "qwen2" => QWEN2,
            "qwen3" => QWEN3,
            "qwen3moe" => Self { mixture: Some(Mixture::Alone), ..QWEN3 },
            "qwen35" => QWEN35,
            "qwen35moe" => Self { mixture: Some(Mixture::WithShared), ..QWEN35 },
            "phi3" => Self { fused: true, ..QWEN2 },
            "gemma2" => Self {
                scores: Scores::EvenAt(46),
                capped_scores: true,
                capped_logits: true,
                global_every: Some(2),
                usual_window: Some(4096),
                ..GEMMA
            },
            "gemma3" => GEMMA3,
            "gemma4" => Self {
                value_norm: true,
                mixture: Some(Mixture::BesidePlain),
                scores: Scores::Unscaled,
                capped_logits: true,
                layers_differ: true,
                ..GEMMA3
            },
            other => {
                return Err(Error::Unsupported {
                    found: format!("the architecture {other:?}"),
                    supported: "llama (Mistral too), qwen2, qwen3, qwen3moe, qwen35, qwen35moe, \
                        smollm3, phi3, gemma2, gemma3 and gemma4",
                });
            }
        })
    }
}

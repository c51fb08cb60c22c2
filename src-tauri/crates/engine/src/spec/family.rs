//! How each architecture differs from llama, in ways that its files do not spell out.

use conclave_kernels::{Activation, Pairs};

use crate::{Error, Result};

#[derive(Debug, Clone, Copy)]
pub struct Family {
    pub pairs: Pairs,
    pub activation: Activation,
    /// Each query and key head is normed before it is rotated.
    pub head_norms: bool,
    /// Queries, keys and values come from one matrix, and the gate and what it gates from another.
    pub fused: bool,
    /// Embeddings are multiplied by the root of their width.
    pub scaled_embedding: bool,
    /// What attention and the feed-forward block give is normed before it is added.
    pub post_norms: bool,
    /// The feed-forward block is a mixture of experts.
    pub mixture: bool,
    /// The last of each group of this many layers has no rope.
    pub unrotated_every: Option<usize>,
    /// The last of each group of this many layers sees every token, and the others a sliding window.
    pub global_every: Option<usize>,
    /// The size with this many layers scales its scores as if its heads divided its width evenly.
    pub evenly_scaled_size: Option<usize>,
}

const LLAMA: Family = Family {
    pairs: Pairs::Adjacent,
    activation: Activation::Silu,
    head_norms: false,
    fused: false,
    scaled_embedding: false,
    post_norms: false,
    mixture: false,
    unrotated_every: None,
    global_every: None,
    evenly_scaled_size: None,
};
const QWEN2: Family = Family { pairs: Pairs::Halves, ..LLAMA };
const QWEN3: Family = Family { head_norms: true, ..QWEN2 };

impl Family {
    pub fn named(architecture: &str) -> Result<Self> {
        Ok(match architecture {
            "llama" => LLAMA,
            "smollm3" => Self { unrotated_every: Some(4), ..LLAMA },
            "qwen2" => QWEN2,
            "qwen3" => QWEN3,
            "qwen3moe" => Self { mixture: true, ..QWEN3 },
            "phi3" => Self { fused: true, ..QWEN2 },
            "gemma3" => Self {
                activation: Activation::Gelu,
                scaled_embedding: true,
                post_norms: true,
                global_every: Some(6),
                evenly_scaled_size: Some(62),
                ..QWEN3
            },
            other => {
                return Err(Error::Unsupported {
                    found: format!("the architecture {other:?}"),
                    supported: "llama (Mistral too), qwen2, qwen3, qwen3moe, smollm3, phi3 and gemma3",
                });
            }
        })
    }
}

//! What the decoder needs to know about a model, from the settings in its file.

mod family;
mod layers;
mod rope;
mod settings;

use conclave_kernels::MemorySize;
use family::Family;
pub use family::Mixture;
pub use layers::{Attention, Mixer};
use rope::Rope;
use settings::Settings;

use crate::{Error, Result, gguf::Gguf};

/// Of a row of activations, of feed-forward blocks in all layers, and of a recurrent state: over
/// twice any real model's.
const MOST_WIDTH: usize = 1 << 17;
const MOST_BLOCKS: usize = 1 << 16;
const MOST_STATE_VALUES: usize = 1 << 27;

#[derive(Debug, Clone, Copy)]
pub struct Experts {
    pub mixture: Mixture,
    /// Without a shared one.
    pub count: usize,
    /// How many of those are chosen for a token.
    pub used: usize,
    pub width: usize,
}

#[derive(Debug, Clone)]
pub struct Spec {
    pub family: Family,
    pub width: usize,
    /// One for each layer.
    pub mixers: Vec<Mixer>,
    /// For each layer, the width of the feed-forward block that every token passes, if there is one.
    pub feed_forward: Vec<usize>,
    pub experts: Option<Experts>,
    /// The width of the embedding that a token has for each layer, if it has one.
    pub layer_input: Option<usize>,
    /// Layers after the last, which guess further tokens and are not run.
    pub unused_layers: usize,
    pub memory: MemorySize,
    pub vocabulary: usize,
    /// The longest sequence that the model can be run on.
    pub context: usize,
    pub epsilon: f32,
    pub logit_cap: Option<f32>,
    /// The first is that of the layers that see every token.
    pub ropes: Vec<Rope>,
}

impl Spec {
    pub fn read(gguf: &Gguf) -> Result<Self> {
        let architecture = gguf.need(Gguf::text, "general.architecture")?;
        let family = Family::named(architecture)?;
        let mut settings = Settings::new(gguf, architecture);
        let listed = settings.size("block_count")?;
        let unused_layers = settings.optional_size("nextn_predict_layers")?.unwrap_or(0);
        if listed > gguf.tensors().len() || unused_layers >= listed {
            return Err(Error::Damaged("its layers do not add up".into()));
        }
        let experts = experts(&mut settings, &family)?;
        let epsilon = settings.optional_number("attention.layer_norm_rms_epsilon")?;
        let epsilon = epsilon.filter(|&epsilon| epsilon < 1.0).ok_or_else(|| {
            Error::Damaged("its norm's epsilon is missing or out of range".into())
        })?;
        let (cap, input) = ("final_logit_softcapping", "embedding_length_per_layer_input");
        let mut spec = Self {
            family,
            width: settings.size("embedding_length")?,
            mixers: Vec::new(),
            feed_forward: feed_forward(&mut settings, experts, listed)?,
            experts,
            layer_input: if family.layers_differ { settings.optional_size(input)? } else { None },
            unused_layers,
            memory: MemorySize::default(),
            vocabulary: gguf.need(Gguf::texts, "tokenizer.ggml.tokens")?.len(),
            context: settings.size("context_length")?,
            epsilon,
            logit_cap: if family.capped_logits { settings.optional_number(cap)? } else { None },
            ropes: Vec::new(),
        };
        spec.lay_out(&mut settings, (listed - unused_layers, listed))?;
        let widths = spec.mixers.iter().map(Mixer::row_width).chain(spec.feed_forward.clone());
        let others = [spec.width, experts.map_or(0, |all| all.width), spec.layer_inputs_width()];
        if widths.chain(others).any(|width| width > MOST_WIDTH)
            || listed * experts.map_or(1, |all| all.count) > MOST_BLOCKS
            || spec.memory.state_values > MOST_STATE_VALUES
        {
            return Err(Error::Damaged("its layers are absurdly wide or many".into()));
        }
        settings.refuse_the_rest()?;
        Ok(spec)
    }

    /// Of a token's embeddings for all layers, side by side.
    pub fn layer_inputs_width(&self) -> usize {
        self.layer_input.unwrap_or(0) * self.mixers.len()
    }

    pub fn is_recurrent(&self) -> bool {
        self.memory.state_values > 0
    }
}

fn feed_forward(
    settings: &mut Settings,
    all: Option<Experts>,
    layers: usize,
) -> Result<Vec<usize>> {
    let widths = settings.each("feed_forward_length", layers)?;
    match all.map(|experts| experts.mixture) {
        Some(Mixture::Alone) => Ok(vec![0; layers]),
        Some(Mixture::WithShared) => {
            Ok(vec![settings.size("expert_shared_feed_forward_length")?; layers])
        }
        Some(Mixture::BesidePlain) | None => widths
            .filter(|widths| !widths.contains(&0))
            .ok_or_else(|| Error::Damaged("its feed_forward_length is missing or zero".into())),
    }
}

fn experts(settings: &mut Settings, family: &Family) -> Result<Option<Experts>> {
    let Some(count) = settings.optional_size("expert_count")? else { return Ok(None) };
    let Some(mixture) = family.mixture else {
        return Err(Error::Unsupported {
            found: "a mixture of experts of this architecture".into(),
            supported: "those of qwen3moe, qwen35moe and gemma4",
        });
    };
    let used = settings.size("expert_used_count")?;
    if used > count {
        return Err(Error::Damaged(format!("it uses {used} of its {count} experts")));
    }
    Ok(Some(Experts { mixture, count, used, width: settings.size("expert_feed_forward_length")? }))
}

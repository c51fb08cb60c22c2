//! What the decoder needs to know about a model, from the settings in its file.

mod family;
mod rope;
mod settings;

use conclave_kernels::{Heads, Sight};
use family::Family;
use rope::Rope;
use settings::Settings;

use crate::{
    Error, Result,
    gguf::{Gguf, Value},
};

/// Of a row of activations, and of feed-forward blocks in all layers: over twice any real model's.
const MOST_WIDTH: usize = 1 << 17;
const MOST_BLOCKS: usize = 1 << 16;

#[derive(Debug, Clone, Copy)]
pub struct Experts {
    pub count: usize,
    /// For each token.
    pub used: usize,
}

#[derive(Debug, Clone)]
pub struct Spec {
    pub family: Family,
    pub heads: Heads,
    pub width: usize,
    /// Of one expert, in a mixture.
    pub feed_forward: usize,
    pub experts: Option<Experts>,
    pub vocabulary: usize,
    /// The longest sequence that the model can be run on.
    pub context: usize,
    pub epsilon: f32,
    pub ropes: Vec<Rope>,
    /// For each layer, an index into `ropes` and how it looks back.
    pub attention: Vec<(usize, Sight)>,
}

impl Spec {
    pub fn read(gguf: &Gguf) -> Result<Self> {
        let architecture = gguf.need(Gguf::text, "general.architecture")?;
        let family = Family::named(architecture)?;
        let mut settings = Settings::new(gguf, architecture);
        let width = settings.size("embedding_length")?;
        let heads = heads(&mut settings, width, gguf.tensors().len())?;
        let experts = experts(&mut settings, &family)?;
        let mut feed_forward = settings.size("feed_forward_length")?;
        if experts.is_some() {
            feed_forward = settings.size("expert_feed_forward_length")?;
        }
        let widest = width.max(feed_forward).max(heads.row_width());
        if widest > MOST_WIDTH || heads.layers * experts.map_or(1, |all| all.count) > MOST_BLOCKS {
            return Err(Error::Damaged("its layers are absurdly wide or many".into()));
        }
        let epsilon = settings.optional_number("attention.layer_norm_rms_epsilon")?;
        let epsilon = epsilon.filter(|&epsilon| epsilon < 1.0).ok_or_else(|| {
            Error::Damaged("its norm's epsilon is missing or out of range".into())
        })?;
        let mut spec = Self {
            family,
            heads,
            width,
            feed_forward,
            experts,
            vocabulary: gguf.need(Gguf::texts, "tokenizer.ggml.tokens")?.len(),
            context: settings.size("context_length")?,
            epsilon,
            ropes: vec![Rope::read(&mut settings, heads.width)?],
            attention: Vec::new(),
        };
        spec.lay_out_attention(&mut settings)?;
        settings.refuse_the_rest()?;
        Ok(spec)
    }

    fn lay_out_attention(&mut self, settings: &mut Settings) -> Result<()> {
        let Self { family, heads, .. } = *self;
        let even = family.evenly_scaled_size == Some(heads.layers);
        let head_width = if even { (self.width / heads.queries).max(1) } else { heads.width };
        let scale = (head_width as f32).sqrt().recip();
        let global = |layer| (0, Sight { layer, window: usize::MAX, scale });
        self.attention = (0..heads.layers).map(global).collect();
        let ends_group = |layer: usize, every: usize| (layer + 1).is_multiple_of(every);
        let all_but_group_ends = |every| {
            Value::Ints((0..heads.layers).map(|layer| (!ends_group(layer, every)).into()).collect())
        };

        match (settings.optional_size("attention.sliding_window")?, family.global_every) {
            (Some(window), Some(every)) => {
                for (rope, sight) in &mut self.attention {
                    if !ends_group(sight.layer, every) {
                        (*rope, sight.window) = (self.ropes.len(), window);
                    }
                }
                self.ropes.push(self.ropes[0].local(settings)?);
                settings.allow("attention.sliding_window_pattern", Value::Int(every as i64));
                settings.allow("attention.sliding_window_pattern", all_but_group_ends(every));
            }
            // The file does not say which layers slide. Within the window that makes no difference.
            (Some(window), None) => self.context = self.context.min(window),
            (None, _) => {}
        }
        if let Some(every) = family.unrotated_every {
            for (rope, _) in self.attention.iter_mut().skip(every - 1).step_by(every) {
                *rope = self.ropes.len();
            }
            self.ropes.push(Rope::NONE);
            settings.allow("attention.rope_pattern", all_but_group_ends(every));
        }
        Ok(())
    }
}

fn heads(settings: &mut Settings, width: usize, tensors: usize) -> Result<Heads> {
    let queries = settings.size("attention.head_count")?;
    let heads = Heads {
        layers: settings.size("block_count")?,
        queries,
        groups: settings.optional_size("attention.head_count_kv")?.unwrap_or(queries),
        width: settings.optional_size("attention.key_length")?.unwrap_or(width / queries),
    };
    let even = heads.width.is_multiple_of(2) && (2..=Heads::MOST_WIDTH).contains(&heads.width);
    if !even || !queries.is_multiple_of(heads.groups) || heads.layers > tensors {
        return Err(Error::Damaged("its layers and attention heads do not add up".into()));
    }
    settings.allow("attention.value_length", Value::Int(heads.width as i64));
    settings.allow("attention.causal", Value::Bool(true));
    Ok(heads)
}

fn experts(settings: &mut Settings, family: &Family) -> Result<Option<Experts>> {
    if !family.mixture {
        return match settings.optional_size("expert_count")? {
            Some(_) => Err(Error::Unsupported {
                found: "a mixture of experts of this architecture".into(),
                supported: "those of qwen3moe",
            }),
            None => Ok(None),
        };
    }
    let (count, used) = (settings.size("expert_count")?, settings.size("expert_used_count")?);
    if used > count {
        return Err(Error::Damaged(format!("it uses {used} of its {count} experts")));
    }
    Ok(Some(Experts { count, used }))
}

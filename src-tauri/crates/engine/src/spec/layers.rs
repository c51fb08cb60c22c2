//! How each layer mixes a token with those before it.

use conclave_kernels::{Delta, Heads, MemorySize, Sight};

use super::{Spec, family::Scores, rope::Rope, settings::Settings};
use crate::{
    Error, Result,
    gguf::{Gguf, Value},
};

/// Far beyond any real model's, and few enough that no size overflows.
const MOST_HEADS: usize = 1 << 12;
const MOST_TAPS: usize = 16;

#[derive(Debug, Clone, Copy)]
pub enum Mixer {
    Attention(Attention),
    Delta(Delta),
}

#[derive(Debug, Clone, Copy)]
pub struct Attention {
    pub heads: Heads,
    pub sight: Sight,
    /// An index into the spec's ropes.
    pub rope: usize,
}

impl Mixer {
    /// Of what it is given for each token.
    pub fn row_width(&self) -> usize {
        match self {
            Self::Attention(Attention { sight, .. }) if sight.borrows => self.out_width(),
            Self::Attention(attention) => attention.heads.row_width(),
            Self::Delta(delta) => delta.row_width(),
        }
    }

    pub fn out_width(&self) -> usize {
        match self {
            Self::Attention(Attention { heads, .. }) => heads.queries * heads.width,
            Self::Delta(delta) => delta.out_width(),
        }
    }

    /// Whether it keeps anything of a token.
    pub fn remembers(&self) -> bool {
        !matches!(self, Self::Attention(attention) if attention.sight.borrows)
    }
}

impl Spec {
    /// Fills in the ropes, the mixers and the size of their memory. The file lists `listed` layers.
    pub(super) fn lay_out(
        &mut self,
        settings: &mut Settings,
        (count, listed): (usize, usize),
    ) -> Result<()> {
        let family = self.family;
        let queries = settings.size("attention.head_count")?;
        let groups = settings.each("attention.head_count_kv", listed)?;
        let width = head_width(settings, "", self.width / queries)?;
        self.ropes.push(Rope::read(settings, width)?);
        let cap = family.capped_scores.then(|| settings.number("attn_logit_softcapping"));
        let cap = cap.transpose()?;
        settings.allow("attention.causal", Value::Bool(true));

        let ends_group = |layer: usize, every: usize| (layer + 1).is_multiple_of(every);
        let all_but_group_ends = |every| {
            (0..listed).map(move |layer| (layer < count && !ends_group(layer, every)).into())
        };
        let (mut slides, mut window, mut sliding_width) = (vec![0; listed], usize::MAX, width);
        match (
            settings.optional_size("attention.sliding_window")?.or(family.usual_window),
            family.global_every,
        ) {
            (Some(size), Some(every)) => {
                let key = "attention.sliding_window_pattern";
                (slides, window) = (all_but_group_ends(every).collect(), size);
                if family.layers_differ {
                    // One number here would be a period, and not every layer's flag.
                    settings.get(Gguf::ints, key)?;
                    slides = settings.each(key, listed)?.unwrap_or(slides);
                    sliding_width = head_width(settings, "_swa", width)?;
                }
                settings.allow(key, Value::Int(every as i64));
                settings.allow(key, flags(slides.iter().copied()));
                self.ropes.push(self.ropes[0].sliding(settings, &family, sliding_width)?);
            }
            // The file does not say which layers slide. Within the window that makes no difference.
            (Some(size), None) => self.context = self.context.min(size),
            (None, _) => {}
        }
        if let Some(every) = family.unrotated_every {
            self.ropes.push(Rope::NONE);
            settings.allow("attention.rope_pattern", flags(all_but_group_ends(every)));
        }
        let (mut recurs, mut delta) = (vec![0; listed], None);
        if let Some(every) = family.attention_every {
            let every = settings.optional_size("full_attention_interval")?.unwrap_or(every);
            let named = settings.each("attention.recurrent_layers", listed)?;
            recurs = named.unwrap_or_else(|| all_but_group_ends(every).collect());
            delta = Some(delta_shape(settings)?);
        }
        let borrowers =
            family.layers_differ.then(|| settings.optional_size("attention.shared_kv_layers"));
        let lenders = count.saturating_sub(borrowers.transpose()?.flatten().unwrap_or(0));

        let MemorySize { page_bytes, state_values } = &mut self.memory;
        for layer in 0..count {
            if let Some(delta) = delta.filter(|_| recurs[layer] != 0) {
                self.mixers.push(Mixer::Delta(Delta { offset: *state_values, ..delta }));
                *state_values += delta.state_values();
                continue;
            }
            if layer >= lenders {
                let lender = (0..lenders).rfind(|&other| slides[other] == slides[layer]);
                let Some(Mixer::Attention(lent)) = lender.map(|at| self.mixers[at]) else {
                    return Err(Error::Damaged("a layer has no keys and values".into()));
                };
                let sight = Sight { borrows: true, ..lent.sight };
                self.mixers.push(Mixer::Attention(Attention { sight, ..lent }));
                continue;
            }
            let (width, window, rope) = match family.unrotated_every {
                _ if slides[layer] != 0 => (sliding_width, window, 1),
                Some(every) if ends_group(layer, every) => {
                    (width, usize::MAX, self.ropes.len() - 1)
                }
                _ => (width, usize::MAX, 0),
            };
            let groups = groups.as_ref().map_or(queries, |groups| groups[layer]);
            if queries > MOST_HEADS || !queries.is_multiple_of(groups) {
                return Err(Error::Damaged("its attention heads do not add up".into()));
            }
            let divisor = match family.scores {
                Scores::Unscaled => 1,
                Scores::EvenAt(size) if size == count => (self.width / queries).max(1),
                Scores::EvenAt(_) | Scores::ByHead => width,
            };
            let scale = (divisor as f32).sqrt().recip();
            let sight = Sight { offset: *page_bytes, borrows: false, window, scale, cap };
            let heads = Heads { queries, groups, width };
            *page_bytes += heads.page_bytes();
            self.mixers.push(Mixer::Attention(Attention { heads, sight, rope }));
        }
        if *page_bytes == 0 {
            return Err(Error::Damaged("none of its layers has attention".into()));
        }
        Ok(())
    }
}

fn flags(each: impl Iterator<Item = usize>) -> Value {
    Value::Ints(each.map(|flag| flag as i64).collect())
}

fn head_width(settings: &mut Settings, suffix: &str, usual: usize) -> Result<usize> {
    let width = settings.optional_size(&format!("attention.key_length{suffix}"))?.unwrap_or(usual);
    if !width.is_multiple_of(2) || !(2..=Heads::MOST_WIDTH).contains(&width) {
        return Err(Error::Damaged("its attention heads do not add up".into()));
    }
    settings.allow(&format!("attention.value_length{suffix}"), Value::Int(width as i64));
    Ok(width)
}

fn delta_shape(settings: &mut Settings) -> Result<Delta> {
    let delta = Delta {
        keys: settings.size("ssm.group_count")?,
        values: settings.size("ssm.time_step_rank")?,
        width: settings.size("ssm.state_size")?,
        taps: settings.size("ssm.conv_kernel")?,
        offset: 0,
    };
    let Delta { keys, values, width, taps, .. } = delta;
    let is_small = values <= MOST_HEADS && width <= Heads::MOST_WIDTH && taps <= MOST_TAPS;
    if !is_small || !values.is_multiple_of(keys) || !width.is_multiple_of(Delta::WIDTH_STEP) {
        return Err(Error::Damaged("its recurrent heads do not add up".into()));
    }
    settings.allow("ssm.inner_size", Value::Int(delta.out_width() as i64));
    // Rope deals its pairs to time, height and width in turn. In text, all three are the position.
    let key = "rope.dimension_sections";
    if let Some(sections @ [_, _, _, 0]) = settings.get(Gguf::ints, key)?
        && sections.iter().all(|section| (0..=Heads::MOST_WIDTH as i64).contains(section))
        && (0..sections.iter().sum()).all(|pair: i64| pair < 3 * sections[pair as usize % 3])
    {
        return Ok(delta);
    }
    Err(Error::Damaged(format!("its {key} is missing or leaves a pair out")))
}

//! How fast each pair of a head's values turns with its position.

use conclave_kernels::{Pairs, Rotation};

use super::{family::Family, settings::Settings};
use crate::{Error, Result, gguf::Gguf};

const DEFAULT_BASE: f32 = 10_000.0;

#[derive(Debug, Clone, Copy)]
pub struct Rope {
    /// How many pairs of a head turn.
    pub pairs: usize,
    base: f32,
    /// What positions are divided by.
    stretch: f32,
    magnitude: f32,
}

impl Rope {
    pub const NONE: Self = Self { pairs: 0, base: DEFAULT_BASE, stretch: 1.0, magnitude: 1.0 };

    pub(super) fn read(settings: &mut Settings, head_width: usize) -> Result<Self> {
        let pairs = pairs(settings, "rope.dimension_count", head_width, head_width)?;
        let factor = settings.optional_number("rope.scaling.factor")?;
        let factor = factor.or(settings.optional_number("rope.scale_linear")?);
        let stretch = match settings.get(Gguf::text, "rope.scaling.type")? {
            Some("none") => 1.0,
            Some("linear") | None => factor.unwrap_or(1.0),
            Some("longrope") if factor.is_none() => 1.0,
            Some(other) => {
                return Err(Error::Unsupported {
                    found: format!("the rope scaling {other:?}"),
                    supported: "linear scaling, Llama 3's and Phi-3's, or none",
                });
            }
        };
        Ok(Self {
            pairs,
            base: settings.optional_number("rope.freq_base")?.unwrap_or(DEFAULT_BASE),
            stretch,
            magnitude: settings.optional_number("rope.scaling.attn_factor")?.unwrap_or(1.0),
        })
    }

    /// For layers with a sliding window, whose heads have `width` values.
    pub(super) fn sliding(
        self,
        settings: &mut Settings,
        family: &Family,
        width: usize,
    ) -> Result<Self> {
        let usual = if family.sliding_rope {
            Self { base: DEFAULT_BASE, stretch: 1.0, ..self }
        } else {
            self
        };
        Ok(Self {
            pairs: pairs(settings, "rope.dimension_count_swa", 2 * self.pairs, width)?,
            base: settings.optional_number("rope.freq_base_swa")?.unwrap_or(usual.base),
            ..usual
        })
    }

    /// `factors` slow each pair down by itself.
    pub fn rotation(&self, pairs: Pairs, factors: Option<&[f32]>) -> Rotation {
        let frequency = |pair: usize| {
            let slower = self.stretch * factors.map_or(1.0, |factors| factors[pair]);
            f64::from(self.base).powf(-(pair as f64) / self.pairs as f64) / f64::from(slower)
        };
        Rotation::new(pairs, (0..self.pairs).map(frequency).collect(), self.magnitude)
    }
}

fn pairs(settings: &mut Settings, key: &str, usual: usize, head_width: usize) -> Result<usize> {
    let turned = settings.optional_size(key)?.unwrap_or(usual);
    if turned > head_width || !turned.is_multiple_of(2) {
        return Err(Error::Damaged(format!("its rope turns {turned} of {head_width} values")));
    }
    Ok(turned / 2)
}

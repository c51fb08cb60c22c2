//! The places for one batch's activations.

use std::collections::{BTreeMap, btree_map::Entry};

use candle_core::Result;

use super::{BATCH_ROWS, LOGIT_ROWS};
use crate::{
    backend::Backend,
    spec::{Mixer, Spec},
};

/// A place for each width that the layers have.
pub type ByWidth<Rows> = BTreeMap<usize, Rows>;

pub struct Scratch<Rows> {
    pub x: Rows,
    pub normed: Rows,
    /// A block's result, where it cannot be added to `x` as it is; before that, an expert's input.
    pub aside: Rows,
    /// The experts' answers, and their sum with the plain block's, where those are normed.
    pub sums: [Rows; 2],
    /// What a block's first product gives.
    pub wide: ByWidth<Rows>,
    /// What its last product takes, and two steps on the way there.
    pub narrow: ByWidth<[Rows; 3]>,
    pub expert_scores: Rows,
    /// The embeddings for each layer, and a part of them.
    pub layer_inputs: [Rows; 2],
    pub logits: Rows,
}

impl<Rows> Scratch<Rows> {
    /// A place that is never written takes no memory.
    pub fn new(spec: &Spec, backend: &impl Backend<Rows = Rows>) -> Result<Self> {
        let rows = |width: usize| backend.rows(BATCH_ROWS, width.max(1));
        let blocks = || spec.feed_forward.iter().copied().chain(spec.experts.map(|all| all.width));
        let (mut wide, mut narrow) = (ByWidth::new(), ByWidth::new());
        for width in spec.mixers.iter().map(Mixer::row_width).chain(blocks().map(|w| 2 * w)) {
            if let Entry::Vacant(place) = wide.entry(width) {
                place.insert(rows(width)?);
            }
        }
        for width in
            spec.mixers.iter().map(Mixer::out_width).chain(blocks()).chain(spec.layer_input)
        {
            if let Entry::Vacant(place) = narrow.entry(width) {
                place.insert([rows(width)?, rows(width)?, rows(width)?]);
            }
        }
        let experts = spec.experts.map_or(0, |all| all.count);
        Ok(Self {
            x: rows(spec.width)?,
            normed: rows(spec.width)?,
            aside: rows(spec.width)?,
            sums: [rows(spec.width)?, rows(spec.width)?],
            wide,
            narrow,
            expert_scores: rows(experts)?,
            layer_inputs: [rows(spec.layer_inputs_width())?, rows(spec.layer_inputs_width())?],
            logits: backend.rows(LOGIT_ROWS, spec.vocabulary)?,
        })
    }
}

//! Rotary positions and causal attention, as products of whole tensors.

use std::{
    cell::RefCell,
    collections::{HashMap, hash_map::Entry},
};

use candle_core::{Device, Result, Tensor};
use candle_nn::{ops, rotary_emb};
use conclave_kernels::{Heads, Memory, Pairs, Rotation, Run};

use super::{
    Attention, ease, packed,
    pool::{Pool, slots},
};

/// What the layers of one batch have in common, which is sent to the device once.
#[derive(Default)]
pub struct Geometry {
    /// For each rotation that turns anything, its cosines and sines as `[row, pair]`.
    angles: Vec<Option<[Tensor; 2]>>,
    /// By run and window.
    views: RefCell<HashMap<(usize, usize), View>>,
}

/// The part of its sequence that a run sees.
#[derive(Clone)]
struct View {
    slots: Tensor,
    /// Added to the scores. A single row needs none.
    mask: Option<Tensor>,
}

/// The queries, and any keys and values, each as `[row, head, width]`.
pub fn split(qkv: &Tensor, heads: &Heads) -> Result<Vec<Tensor>> {
    let Heads { queries, groups, width } = *heads;
    let all = qkv.reshape((qkv.dim(0)?, (), width))?;
    let others = (queries..all.dim(1)?).step_by(groups).map(|first| all.narrow(1, first, groups));
    [all.narrow(1, 0, queries)].into_iter().chain(others).collect()
}

impl Geometry {
    pub fn new(device: &Device, rotations: &[Rotation], runs: &[Run]) -> Result<Self> {
        let rows: usize = runs.iter().map(|run| run.len).sum();
        let angles = |rotation: &Rotation| {
            let part = |at: usize| {
                let values = rotation.angles().iter().map(|angle| angle[at]);
                Tensor::from_iter(values, device)?.reshape((rows, ()))
            };
            (!rotation.angles().is_empty()).then(|| Ok([part(0)?, part(1)?])).transpose()
        };
        let angles = rotations.iter().map(angles).collect::<Result<_>>()?;
        Ok(Self { angles, views: RefCell::default() })
    }

    /// From `[row, head, width]` to `[head, row, width]`.
    fn rotate(&self, x: &Tensor, at: &Attention) -> Result<Tensor> {
        let (x, (index, rotation)) = (x.transpose(0, 1)?, at.rotation);
        let Some([cos, sin]) = &self.angles[index] else { return Ok(x) };
        let (turning, width) = (2 * cos.dim(1)?, at.heads.width);
        let rope = match rotation.pairs() {
            Pairs::Adjacent => rotary_emb::rope_i,
            Pairs::Halves => rotary_emb::rope,
        };
        let turned =
            rope(&packed(x.narrow(2, 0, turning)?)?.unsqueeze(0)?, cos, sin)?.squeeze(0)?;
        if turning == width {
            return Ok(turned);
        }
        Tensor::cat(&[turned, packed(x.narrow(2, turning, width - turning)?)?], 2)
    }

    pub fn remember(
        &self,
        pool: &Pool,
        qkv: &Tensor,
        at: &Attention,
        memories: &[Memory],
    ) -> Result<()> {
        let [_, keys, values] = &split(qkv, at.heads)?[..] else { return Ok(()) };
        let slots = at.runs.iter().flat_map(|run| slots(&memories[run.sequence], run.positions()));
        let parts = [self.rotate(keys, at)?, values.transpose(0, 1)?];
        pool.write(at.sight.offset, parts, &slots.collect::<Vec<_>>())
    }

    pub fn attend(
        &self,
        pool: &Pool,
        qkv: &Tensor,
        at: &Attention,
        memories: &[Memory],
    ) -> Result<Tensor> {
        let Heads { queries: heads, groups, width } = *at.heads;
        let queries =
            self.rotate(&split(qkv, at.heads)?[0], at)?.affine(at.sight.scale.into(), 0.0)?;
        let (mut attended, mut row) = (Vec::new(), 0);
        for (index, run) in at.runs.iter().enumerate() {
            let window = at.sight.window;
            let view = match self.views.borrow_mut().entry((index, window)) {
                Entry::Occupied(known) => known.get().clone(),
                Entry::Vacant(place) => place
                    .insert(View::of(run, &memories[run.sequence], window, qkv.device())?)
                    .clone(),
            };
            let [keys, values] = pool.read(at.sight.offset, &view.slots)?;
            // The queries that share a key head are rows of one product, so it is never repeated.
            let own = packed(queries.narrow(1, row, run.len)?)?.reshape((groups, (), width))?;
            let mut scores = own.matmul(&keys.t()?)?;
            if let Some(cap) = at.sight.cap {
                scores = ease(&scores, cap)?;
            }
            if let Some(mask) = &view.mask {
                let by_head = scores.reshape((heads, run.len, ()))?;
                scores = by_head.broadcast_add(mask)?.reshape(scores.shape())?;
            }
            let sums = ops::softmax_last_dim(&scores)?.matmul(&values)?;
            let by_row = sums.reshape((heads, run.len, width))?.transpose(0, 1)?;
            attended.push(by_row.reshape((run.len, heads * width))?);
            row += run.len;
        }
        Tensor::cat(&attended, 0)
    }
}

impl View {
    fn of(run: &Run, memory: &Memory, window: usize, device: &Device) -> Result<Self> {
        let sight = |at: usize| (at + 1).saturating_sub(window)..at + 1;
        let seen = sight(run.start).start..run.start + run.len;
        let mask = || {
            let hidden = |at| {
                let bias = move |other| match sight(at).contains(&other) {
                    true => 0.0,
                    false => f32::NEG_INFINITY,
                };
                seen.clone().map(bias)
            };
            Tensor::from_iter(run.positions().flat_map(hidden), device)?.reshape((run.len, ()))
        };
        Ok(Self {
            mask: (run.len > 1).then(mask).transpose()?,
            slots: Tensor::from_iter(slots(memory, seen).map(|slot| slot as u32), device)?,
        })
    }
}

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
    view::View,
};

/// What the layers of one batch have in common, which is sent to the device once.
#[derive(Default)]
pub struct Geometry {
    /// For each rotation that turns anything, its cosines and sines as `[row, pair]`.
    angles: Vec<Option<[Tensor; 2]>>,
    /// By window.
    views: RefCell<HashMap<usize, Vec<View>>>,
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
        let queries =
            self.rotate(&split(qkv, at.heads)?[0], at)?.affine(at.sight.scale.into(), 0.0)?;
        let (mut known, window) = (self.views.borrow_mut(), at.sight.window);
        let views = match known.entry(window) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(View::all(at.runs, memories, window, qkv.device())?),
        };
        let attended = views.iter().map(|view| attend_to(view, pool, &queries, at));
        Tensor::cat(&attended.collect::<Result<Vec<_>>>()?, 0)
    }
}

/// From queries as `[head, row, width]` to the view's rows, with their heads side by side.
fn attend_to(view: &View, pool: &Pool, queries: &Tensor, at: &Attention) -> Result<Tensor> {
    let (Heads { queries: heads, groups, width }, rows) = (*at.heads, view.rows.len());
    let stretches = view.stretches.iter().map(|slots| pool.view(at.sight.offset, slots));
    let stretches = stretches.collect::<Result<Vec<_>>>()?;
    // The queries that share a key head are rows of one product, so it is never repeated.
    let own = packed(queries.narrow(1, view.rows.start, rows)?)?.reshape((groups, (), width))?;
    let scores = stretches.iter().map(|[keys, _]| own.matmul(&keys.t()?));
    let mut scores = Tensor::cat(&scores.collect::<Result<Vec<_>>>()?, 2)?;
    if let Some(cap) = at.sight.cap {
        scores = ease(&scores, cap)?;
    }
    let masked = scores.reshape((heads, rows, ()))?.broadcast_add(&view.mask)?;
    let shares = ops::softmax_last_dim(&masked)?.reshape(scores.shape())?;
    let (mut sum, mut first) = (None, 0);
    for [_, values] in &stretches {
        let part = packed(shares.narrow(2, first, values.dim(1)?)?)?.matmul(values)?;
        sum = Some(sum.map_or(Ok(part.clone()), |sum: Tensor| sum + part)?);
        first += values.dim(1)?;
    }
    let by_head = sum.expect("a row sees itself").reshape((heads, rows, width))?;
    by_head.transpose(0, 1)?.reshape((rows, heads * width))
}

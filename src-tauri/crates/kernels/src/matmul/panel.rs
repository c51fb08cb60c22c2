//! Activations quantized to bytes, in panels of as many rows as a kernel holds.
//!
//! A panel stores block 0 of each of its rows, then block 1, and so on. A block is its bytes, a
//! 32-bit correction for each part, and an f32 scale.

use std::marker::PhantomData;

use super::format::Format;
use crate::simd::{IntKernel, Ints, MOST_LANES};

pub const fn block_bytes<F: Format>() -> usize {
    F::LEN + 4 * F::PARTS + 4
}

#[derive(Clone, Copy)]
pub struct Block<'a, F>(pub &'a [u8], pub PhantomData<F>);

impl<F: Format> Block<'_, F> {
    #[inline(always)]
    fn word(&self, index: usize) -> i32 {
        i32::from_le_bytes(self.0[4 * index..][..4].try_into().expect("four bytes"))
    }

    #[inline(always)]
    pub fn values(&self, part: usize, group: usize) -> i32 {
        let length = F::LEN / F::PARTS;
        Self(&self.0[part * length..][..length], PhantomData).word(group)
    }

    /// Where a part's sum starts, so that the format's offset cancels. With `F::MINS` there is no
    /// offset, and words 0 to 3 hold the 16-bit sums of eighths (0, 2), (1, 3), (4, 6) and (5, 7).
    #[inline(always)]
    pub fn correction(&self, index: usize) -> i32 {
        self.word(F::LEN / 4 + index)
    }

    #[inline(always)]
    pub fn scale(&self) -> f32 {
        f32::from_bits(self.word(F::LEN / 4 + F::PARTS) as u32)
    }
}

/// Quantizes the rows of one panel.
pub struct Quantize<'a, F> {
    pub rows: &'a [f32],
    pub width: usize,
    pub panel: &'a mut [u8],
    pub format: PhantomData<F>,
}

impl<F: Format> IntKernel for Quantize<'_, F> {
    #[inline(always)]
    fn run<S: Ints>(self, s: S) {
        let count = self.rows.len() / self.width;
        for (row, values) in self.rows.chunks_exact(self.width).enumerate() {
            for (block, values) in values.chunks_exact(F::LEN).enumerate() {
                let at = (block * count + row) * block_bytes::<F>();
                quantize::<S, F>(s, values, &mut self.panel[at..][..block_bytes::<F>()]);
            }
        }
    }
}

#[inline(always)]
fn quantize<S: Ints, F: Format>(s: S, values: &[f32], block: &mut [u8]) {
    let mut peaks = s.splat(0.0);
    for values in values.chunks_exact(S::LANES) {
        let values = s.load(values);
        peaks = s.max(s.abs(values), peaks);
        if S::PAIRED && F::WHOLE_BYTES {
            // Steps about a quarter coarser keep every pair within what `dot_whole` takes.
            peaks = s.max(s.abs(s.add(values, s.swap_pairs(values))), peaks);
        }
    }
    let peak = s.max_lane(peaks);
    let inverse = s.splat(if peak > 1e-30 { 127.0 / peak } else { 0.0 });
    let (bytes, tail) = block.split_at_mut(F::LEN);
    let parts = F::PARTS / F::PARTS_A_SCALE;
    let length = F::LEN / parts;
    for part in 0..parts {
        let mut sums = s.splat_i(0);
        for at in (part * length..(part + 1) * length).step_by(S::LANES) {
            let rounded = s.round(s.mul(s.load(&values[at..]), inverse));
            s.store_bytes(rounded, &mut bytes[at..]);
            sums = s.add_i(sums, rounded);
        }
        if F::MINS {
            let at = part / 4 * 8 + part % 2 * 4 + part % 4 / 2 * 2;
            tail[at..at + 2].copy_from_slice(&(s.sum_lanes_i(sums) as i16).to_le_bytes());
        } else {
            tail[4 * part..][..4].copy_from_slice(&correction::<S, F>(s, sums).to_le_bytes());
        }
    }
    tail[4 * F::PARTS..].copy_from_slice(&(peak / 127.0).to_le_bytes());
}

/// From the sums of a part's values, lane by lane.
#[inline(always)]
fn correction<S: Ints, F: Format>(s: S, sums: S::I) -> i32 {
    /// All ones in the lanes that hold the first two values of a group of four.
    const FIRST_PAIRS: [[[u8; 8]; 2]; MOST_LANES / 4] = [[[0xff; 8], [0; 8]]; MOST_LANES / 4];
    let all = s.sum_lanes_i(sums);
    if !S::PAIRED || F::WHOLE_BYTES {
        let taken_off = if S::SIGNED && F::WHOLE_BYTES { 128 } else { 0 };
        return (taken_off - F::OFFSET) * all;
    }
    // The paired sums may wrap on the way: what they end at, with the offset removed, fits 16 bits.
    let first = s.sum_lanes_i(s.and(sums, s.load_i(FIRST_PAIRS.as_flattened().as_flattened())));
    ((-F::OFFSET * first) & 0xffff) | ((-F::OFFSET * (all - first)) << 16)
}

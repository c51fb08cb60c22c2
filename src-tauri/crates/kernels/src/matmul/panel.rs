//! Activations quantized to bytes, in panels of as many rows as a kernel holds.
//!
//! A panel stores block 0 of each of its rows, then block 1, and so on. A block is its bytes, a
//! 32-bit correction for each part, and an f32 scale.

use std::marker::PhantomData;

use super::format::Format;
use crate::simd::{IntKernel, Ints, ROUNDER};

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
        self.word(part * F::LEN / F::PARTS / 4 + group)
    }

    /// Where a part's sum starts, so that the format's offset cancels. With `F::MINS` there is no
    /// offset, and words 0 to 3 hold the 16-bit sums of parts (0, 2), (1, 3), (4, 6) and (5, 7).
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
    let mut peak = 0;
    for value in values {
        peak = peak.max(value.abs().to_bits());
    }
    let peak = f32::from_bits(peak);
    let inverse = if peak > 1e-30 { 127.0 / peak } else { 0.0 };
    let (bytes, tail) = block.split_at_mut(F::LEN);
    for i in 0..F::LEN {
        bytes[i] = s.mul_add(values[i], inverse, ROUNDER).to_bits() as u8;
    }
    for (part, bytes) in bytes.chunks_exact(F::LEN / F::PARTS).enumerate() {
        if F::MINS {
            let at = part / 4 * 8 + part % 2 * 4 + part % 4 / 2 * 2;
            tail[at..at + 2].copy_from_slice(&(sum(bytes) as i16).to_le_bytes());
        } else {
            tail[4 * part..][..4].copy_from_slice(&correction::<S, F>(bytes).to_le_bytes());
        }
    }
    tail[4 * F::PARTS..].copy_from_slice(&(peak / 127.0).to_le_bytes());
}

#[inline(always)]
fn sum(bytes: &[u8]) -> i32 {
    // Unsigned bytes have a summing instruction.
    let mut sum = 0;
    for byte in bytes {
        sum += i32::from(byte ^ 0x80);
    }
    sum - 128 * bytes.len() as i32
}

#[inline(always)]
fn correction<S: Ints, F: Format>(bytes: &[u8]) -> i32 {
    if !S::PAIRED {
        return -F::OFFSET * sum(bytes);
    }
    if F::SIGNED {
        return 0;
    }
    // The paired sums may wrap on the way: what they end at, with the offset removed, fits 16 bits.
    let mut first = 0;
    for group in bytes.chunks_exact(4) {
        first += i32::from(group[0] as i8) + i32::from(group[1] as i8);
    }
    let second = sum(bytes) - first;
    ((-F::OFFSET * first) & 0xffff) | ((-F::OFFSET * second) << 16)
}

//! The integer product of one tile of weights with panels of activations.

use std::marker::PhantomData;

use super::{
    Output,
    format::{Format, Lanes},
    panel::{Block, block_bytes},
};
use crate::{
    buffer::Parts,
    simd::{IntKernel, Ints, MOST_LANES},
};

/// How far past the next block the weights are fetched, in bytes. A block is read out of order, so
/// all of it has to be there when it starts.
const FETCH_AHEAD: usize = 3072;
const CACHE_LINE: usize = 64;

pub struct TileProduct<'a, F> {
    pub tile: &'a [u8],
    pub panels: &'a [u8],
    pub out: &'a Parts<'a, f32>,
    pub out_width: usize,
    /// The tile's first column in `out` and how many it has. No other task may have any of them.
    pub columns: (usize, usize),
    pub output: Output,
    pub format: PhantomData<F>,
}

impl<F: Format> IntKernel for TileProduct<'_, F> {
    #[inline(always)]
    fn run<S: Ints>(self, s: S) {
        let row_bytes = self.tile.len() / (F::BYTES * 2 * S::LANES) * block_bytes::<F>();
        for (index, panel) in self.panels.chunks(S::ROWS * row_bytes).enumerate() {
            let first = index * S::ROWS;
            match panel.len() / row_bytes {
                1 => self.rows::<S, 1>(s, panel, first),
                2 => self.rows::<S, 2>(s, panel, first),
                3 => self.rows::<S, 3>(s, panel, first),
                5 if S::ROWS > 4 => self.rows::<S, 5>(s, panel, first),
                6 if S::ROWS > 4 => self.rows::<S, 6>(s, panel, first),
                _ => self.rows::<S, 4>(s, panel, first),
            }
        }
    }
}

/// Repeats a statement for each constant below `$count`, at most 8. Shifts and offsets that depend
/// on it then cost nothing, which the compiler would not risk for a body this large.
macro_rules! unroll {
    ($index:ident < $count:expr => $body:expr) => {
        unroll!(@each $index, $count, $body, 0 1 2 3 4 5 6 7)
    };
    (@each $index:ident, $count:expr, $body:expr, $($value:literal)*) => {{$(
        if const { $value < $count } {
            let $index = $value;
            $body;
        }
    )*}};
}

impl<F: Format> TileProduct<'_, F> {
    #[inline(always)]
    fn rows<S: Ints, const R: usize>(&self, s: S, panel: &[u8], first_row: usize) {
        let mut results = [[s.splat(0.0); 2]; R];
        let blocks = self.tile.chunks_exact(F::BYTES * 2 * S::LANES);
        for (block, inputs) in blocks.zip(panel.chunks_exact(R * block_bytes::<F>())) {
            let sides = [Lanes { s, block, side: 0 }, Lanes { s, block, side: 1 }];
            let mut totals = [[s.splat_i(0); 2]; R];
            let mut scales = [[s.splat_i(0); 2]; 4];
            for four in 0..F::PARTS.div_ceil(4) {
                scales[four] = [F::scales(sides[0], four), F::scales(sides[1], four)];
            }
            // Left as a loop: unrolled, the compiler keeps more alive than there are registers.
            for part in 0..F::PARTS {
                add_part::<S, F, R>(sides, inputs, part, &scales[part / 4], &mut totals);
            }
            add_block::<S, F, R>(sides, inputs, &totals, &mut results);
            if F::PARTS > 1 {
                // Keeps these in memory, and the registers free for the sums that change more often.
                std::hint::black_box(&mut results);
            }
        }
        let (first_column, columns) = self.columns;
        for r in 0..R {
            // SAFETY: these columns belong to this tile alone.
            let out =
                unsafe { self.out.part((first_row + r) * self.out_width + first_column, columns) };
            if columns == 2 * S::LANES {
                for side in 0..2 {
                    let out = &mut out[side * S::LANES..];
                    let before =
                        if self.output == Output::Add { s.load(out) } else { s.splat(0.0) };
                    s.store(s.add(before, results[r][side]), out);
                }
            } else {
                let mut row = [0.0; 2 * MOST_LANES];
                s.store(results[r][0], &mut row);
                s.store(results[r][1], &mut row[S::LANES..]);
                self.output.write(out, &row[..columns]);
            }
        }
    }
}

#[inline(always)]
fn lift<S: Ints, F: Format>() -> usize {
    if S::PAIRED { 0 } else { F::ODD_PARTS_HIGH }
}

#[inline(always)]
fn input<F: Format>(inputs: &[u8], row: usize) -> Block<'_, F> {
    Block(&inputs[row * block_bytes::<F>()..][..block_bytes::<F>()], PhantomData)
}

#[inline(always)]
fn add_part<S: Ints, F: Format, const R: usize>(
    sides: [Lanes<S>; 2],
    inputs: &[u8],
    part: usize,
    scales: &[S::I; 2],
    totals: &mut [[S::I; 2]; R],
) {
    let Lanes { s, block, .. } = sides[0];
    let lines = block.len().div_ceil(CACHE_LINE * F::PARTS);
    let ahead =
        block.as_ptr().wrapping_add(block.len() + FETCH_AHEAD + part * (block.len() / F::PARTS));
    for line in 0..lines {
        s.prefetch(ahead.wrapping_add(line * CACHE_LINE));
    }
    let mut sums = [[s.splat_i(0); 2]; R];
    if !F::MINS {
        for r in 0..R {
            sums[r] = [s.splat_i(input::<F>(inputs, r).correction(part)); 2];
        }
    }
    unroll!(group < F::LEN / F::PARTS / 4 => add_group::<S, F, R>(sides, inputs, part, group, &mut sums));
    for side in 0..2 {
        let scale = s.shr_signed(s.shl(scales[side], 24 - 8 * (part % 4)), 24);
        let scale = s.shl(scale, lift::<S, F>() * (1 - part % 2));
        for r in 0..R {
            totals[r][side] = if F::PARTS == 1 && (F::SIGNED || !S::PAIRED) {
                sums[r][side]
            } else {
                s.add_scaled(totals[r][side], sums[r][side], scale)
            };
        }
    }
}

#[inline(always)]
fn add_group<S: Ints, F: Format, const R: usize>(
    sides: [Lanes<S>; 2],
    inputs: &[u8],
    part: usize,
    group: usize,
    sums: &mut [[S::I; 2]; R],
) {
    let s = sides[0].s;
    let weights = [F::weights(sides[0], part, group), F::weights(sides[1], part, group)];
    for r in 0..R {
        let x = s.splat_i(input::<F>(inputs, r).values(part, group));
        for side in 0..2 {
            sums[r][side] = if F::SIGNED {
                s.dot_signed(sums[r][side], weights[side], x)
            } else {
                s.dot(sums[r][side], weights[side], x)
            };
        }
    }
}

/// Applies the block's float scales, and its minimums.
#[inline(always)]
fn add_block<S: Ints, F: Format, const R: usize>(
    sides: [Lanes<S>; 2],
    inputs: &[u8],
    totals: &[[S::I; 2]; R],
    results: &mut [[S::F; 2]; R],
) {
    let s = sides[0].s;
    for side in 0..2 {
        let scale = s.mul(sides[side].half::<F>(0), s.splat(1.0 / (1 << lift::<S, F>()) as f32));
        let mut mins = [s.splat_i(0); 4];
        let mut min_scale = s.splat(0.0);
        if F::MINS {
            min_scale = s.mul(sides[side].half::<F>(1), s.splat(-1.0));
            for pair in 0..4 {
                let four = F::mins(sides[side], pair / 2);
                mins[pair] = s.and(s.shr(four, 8 * (pair % 2)), s.splat_i(0x00ff_00ff));
            }
        }
        for r in 0..R {
            let input = input::<F>(inputs, r);
            let mut value = s.mul(s.to_float(totals[r][side]), scale);
            if F::MINS {
                let mut floor = s.splat_i(0);
                for pair in 0..4 {
                    floor = s.dot_halves(floor, mins[pair], s.splat_i(input.correction(pair)));
                }
                value = s.fma(s.to_float(floor), min_scale, value);
            }
            results[r][side] = s.fma(value, s.splat(input.scale()), results[r][side]);
        }
    }
}

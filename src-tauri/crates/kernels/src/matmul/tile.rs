//! The integer product of one tile of weights with panels of activations.

use std::{cell::RefCell, marker::PhantomData};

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
/// From this many rows on, weights may be unpacked to bytes once for all of them, since the shifts and
/// masks compete with the products for the same units.
const UNPACKED_ROWS: usize = 24;

thread_local! {
    static UNPACKED: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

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
        let blocks = self.tile.len() / (F::BYTES * 2 * S::LANES);
        let row_bytes = blocks * block_bytes::<F>();
        let mut done = 0;
        if unpacks::<S, F>() && self.panels.len() >= UNPACKED_ROWS * row_bytes {
            let mut buffer = UNPACKED.take();
            let unpacked = unpack::<S, F>(s, self.tile, &mut buffer);
            for panel in self.panels.chunks_exact(S::ROWS * row_bytes) {
                match S::ROWS {
                    6 => self.rows::<S, 6, true>(s, unpacked, panel, done * 6),
                    _ => self.rows::<S, 4, true>(s, unpacked, panel, done * 4),
                }
                done += 1;
            }
            UNPACKED.set(buffer);
        }
        for (index, panel) in self.panels.chunks(S::ROWS * row_bytes).enumerate().skip(done) {
            let first = index * S::ROWS;
            match panel.len() / row_bytes {
                1 => self.rows::<S, 1, false>(s, &[], panel, first),
                2 => self.rows::<S, 2, false>(s, &[], panel, first),
                3 => self.rows::<S, 3, false>(s, &[], panel, first),
                5 if S::ROWS > 4 => self.rows::<S, 5, false>(s, &[], panel, first),
                6 if S::ROWS > 4 => self.rows::<S, 6, false>(s, &[], panel, first),
                _ => self.rows::<S, 4, false>(s, &[], panel, first),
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
    fn rows<S: Ints, const R: usize, const UNPACKED: bool>(
        &self,
        s: S,
        unpacked: &[u8],
        panel: &[u8],
        first_row: usize,
    ) {
        let mut results = [[s.splat(0.0); 2]; R];
        let blocks = self.tile.chunks_exact(F::BYTES * 2 * S::LANES);
        for (at, (block, inputs)) in
            blocks.zip(panel.chunks_exact(R * block_bytes::<F>())).enumerate()
        {
            let sides = [Lanes { s, block, side: 0 }, Lanes { s, block, side: 1 }];
            let mut totals = [[s.splat_i(0); 2]; R];
            if UNPACKED {
                let parts = &unpacked[at * F::PARTS * part_bytes::<S, F>()..]
                    [..F::PARTS * part_bytes::<S, F>()];
                for part in (0..F::PARTS / together::<S, F>()).map(|at| at * together::<S, F>()) {
                    let vectors = &parts[part * part_bytes::<S, F>()..]
                        [..together::<S, F>() * part_bytes::<S, F>()];
                    add_unpacked_part::<S, F, R>(s, vectors, inputs, part, &mut totals);
                    in_memory::<F, R>(&mut totals);
                }
            } else {
                let scales = scales::<S, F>(sides);
                // Left as a loop: unrolled, the compiler keeps more alive than there are registers.
                for part in (0..F::PARTS / together::<S, F>()).map(|at| at * together::<S, F>()) {
                    add_part::<S, F, R>(
                        sides,
                        inputs,
                        part,
                        &scales[part / F::PARTS_A_SCALE / 4],
                        &mut totals,
                    );
                    in_memory::<F, R>(&mut totals);
                }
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

/// Four rows have too many totals for the registers. Left to itself, the compiler stores and reloads
/// them more often than this does.
#[inline(always)]
fn in_memory<F: Format, const R: usize>(totals: &mut impl Sized) {
    if F::MINS && R == 4 {
        std::hint::black_box(totals);
    }
}

/// Whether that pays. Where sums are not paired, a small block is as quick to unpack as to read back.
/// On ARM it has not been timed.
#[inline(always)]
fn unpacks<S: Ints, F: Format>() -> bool {
    F::BYTES < F::LEN && (S::PAIRED || !S::SIGNED && F::PARTS > 1)
}

/// How many parts are summed before they are scaled. Only a paired sum is too narrow for all that share a scale.
#[inline(always)]
fn together<S: Ints, F: Format>() -> usize {
    if S::PAIRED { 1 } else { F::PARTS_A_SCALE }
}

#[inline(always)]
fn lift<S: Ints, F: Format>() -> usize {
    if S::PAIRED || S::SIGNED { 0 } else { F::ODD_PARTS_HIGH }
}

#[inline(always)]
fn input<F: Format>(inputs: &[u8], row: usize) -> Block<'_, F> {
    Block(&inputs[row * block_bytes::<F>()..][..block_bytes::<F>()], PhantomData)
}

#[inline(always)]
fn scales<S: Ints, F: Format>(sides: [Lanes<S>; 2]) -> [[S::I; 2]; 4] {
    let mut scales = [[sides[0].s.splat_i(0); 2]; 4];
    for four in 0..(F::PARTS / F::PARTS_A_SCALE).div_ceil(4) {
        scales[four] = [F::scales(sides[0], four), F::scales(sides[1], four)];
    }
    scales
}

/// One part's scale, from the four that it is stored with.
#[inline(always)]
fn scale<S: Ints, F: Format>(s: S, four: S::I, part: usize) -> S::I {
    let scale = s.shr_signed(s.shl(four, 24 - 8 * (part / F::PARTS_A_SCALE % 4)), 24);
    if F::WHOLE_BYTES {
        scale
    } else {
        s.for_scaling(s.shl(scale, lift::<S, F>() * (1 - part % 2)))
    }
}

#[inline(always)]
fn fetch_ahead<S: Ints, F: Format>(Lanes { s, block, .. }: Lanes<S>, part: usize) {
    let ahead =
        block.as_ptr().wrapping_add(block.len() + FETCH_AHEAD + part * (block.len() / F::PARTS));
    for line in 0..block.len().div_ceil(CACHE_LINE * F::PARTS) {
        s.prefetch(ahead.wrapping_add(line * CACHE_LINE));
    }
}

/// An unpacked part is two vectors, one for each side, for each group of weights and then for its scale.
#[inline(always)]
fn part_bytes<S: Ints, F: Format>() -> usize {
    (F::LEN / F::PARTS / 4 + 1) * 8 * S::LANES
}

#[inline(always)]
fn unpack<'a, S: Ints, F: Format>(s: S, tile: &[u8], buffer: &'a mut Vec<u8>) -> &'a [u8] {
    let blocks = tile.chunks_exact(F::BYTES * 2 * S::LANES);
    let (block_bytes, vector) = (F::PARTS * part_bytes::<S, F>(), 4 * S::LANES);
    let bytes = blocks.len() * block_bytes;
    buffer.resize(buffer.len().max(bytes + CACHE_LINE), 0);
    let aligned = buffer.as_ptr().align_offset(CACHE_LINE);
    let unpacked = &mut buffer[aligned..][..bytes];
    for (block, parts) in blocks.zip(unpacked.chunks_exact_mut(block_bytes)) {
        let sides = [Lanes { s, block, side: 0 }, Lanes { s, block, side: 1 }];
        let scales = scales::<S, F>(sides);
        for (part, to) in parts.chunks_exact_mut(part_bytes::<S, F>()).enumerate() {
            fetch_ahead::<S, F>(sides[0], part);
            for side in 0..2 {
                unroll!(group < F::LEN / F::PARTS / 4 => s.store_i(F::weights(sides[side], part, group), &mut to[(2 * group + side) * vector..]));
                let scale = scale::<S, F>(s, scales[part / F::PARTS_A_SCALE / 4][side], part);
                s.store_i(scale, &mut to[(F::LEN / F::PARTS / 2 + side) * vector..]);
            }
        }
    }
    unpacked
}

#[inline(always)]
fn add_part<S: Ints, F: Format, const R: usize>(
    sides: [Lanes<S>; 2],
    inputs: &[u8],
    part: usize,
    scales: &[S::I; 2],
    totals: &mut [[S::I; 2]; R],
) {
    let s = sides[0].s;
    let mut sums = first_sums::<S, F, R>(s, inputs, part);
    for part in part..part + together::<S, F>() {
        fetch_ahead::<S, F>(sides[0], part);
        unroll!(group < F::LEN / F::PARTS / 4 => {
            let weights = [F::weights(sides[0], part, group), F::weights(sides[1], part, group)];
            add_group::<S, F, R>(s, weights, inputs, part, group, &mut sums)
        });
    }
    add_sums::<S, F, R>(
        s,
        &sums,
        [scale::<S, F>(s, scales[0], part), scale::<S, F>(s, scales[1], part)],
        totals,
    );
}

#[inline(always)]
fn add_unpacked_part<S: Ints, F: Format, const R: usize>(
    s: S,
    vectors: &[u8],
    inputs: &[u8],
    part: usize,
    totals: &mut [[S::I; 2]; R],
) {
    let mut sums = first_sums::<S, F, R>(s, inputs, part);
    for next in 0..together::<S, F>() {
        let vectors = &vectors[next * part_bytes::<S, F>()..];
        unroll!(group < F::LEN / F::PARTS / 4 => add_group::<S, F, R>(s, both_sides(s, vectors, group), inputs, part + next, group, &mut sums));
    }
    add_sums::<S, F, R>(s, &sums, both_sides(s, vectors, F::LEN / F::PARTS / 4), totals);
}

#[inline(always)]
fn both_sides<S: Ints>(s: S, vectors: &[u8], index: usize) -> [S::I; 2] {
    [
        s.load_i(&vectors[index * 8 * S::LANES..]),
        s.load_i(&vectors[(2 * index + 1) * 4 * S::LANES..]),
    ]
}

#[inline(always)]
fn first_sums<S: Ints, F: Format, const R: usize>(
    s: S,
    inputs: &[u8],
    part: usize,
) -> [[S::I; 2]; R] {
    let mut sums = [[s.splat_i(0); 2]; R];
    if !F::MINS {
        for r in 0..R {
            sums[r] = [s.splat_i(input::<F>(inputs, r).correction(part)); 2];
        }
    }
    sums
}

#[inline(always)]
fn add_group<S: Ints, F: Format, const R: usize>(
    s: S,
    weights: [S::I; 2],
    inputs: &[u8],
    part: usize,
    group: usize,
    sums: &mut [[S::I; 2]; R],
) {
    for r in 0..R {
        let x = s.splat_i(input::<F>(inputs, r).values(part, group));
        for side in 0..2 {
            sums[r][side] = if F::WHOLE_BYTES {
                s.dot_whole(sums[r][side], weights[side], x)
            } else {
                s.dot(sums[r][side], weights[side], x)
            };
        }
    }
}

#[inline(always)]
fn add_sums<S: Ints, F: Format, const R: usize>(
    s: S,
    sums: &[[S::I; 2]; R],
    scales: [S::I; 2],
    totals: &mut [[S::I; 2]; R],
) {
    for side in 0..2 {
        for r in 0..R {
            totals[r][side] = if F::PARTS == 1 && (F::WHOLE_BYTES || !S::PAIRED) {
                sums[r][side]
            } else if F::WHOLE_BYTES {
                s.add_i(totals[r][side], s.mul_i(sums[r][side], scales[side]))
            } else {
                s.add_scaled(totals[r][side], sums[r][side], scales[side])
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

//! A gated delta net: a layer that keeps a state of fixed size, where attention keeps every token.
//!
//! Each head's state is a matrix that maps keys to values. At every token it fades, is corrected
//! towards giving that token's value for its key, and is then asked the token's query.

use candle_core::{Result, Tensor};

use crate::{
    Cpu, Memory, Run,
    buffer::Parts,
    op,
    rows::dot,
    simd::{Floats, Kernel},
};

/// A head's state is stored and updated in strips of this many columns, which stay in the nearest cache.
const STRIP: usize = 32;
/// Of the narrowest vectors, in a strip.
const MOST_VECTORS: usize = STRIP / 4;
/// A state that fades by more would only make slow subnormal products.
const LEAST_FADING: f32 = -40.0;

/// The shape of one layer. A row of its input is every query head, key head and value head, then a
/// gate for each value, and then for each value head its rate of learning and its rate of fading.
#[derive(Debug, Clone, Copy)]
pub struct Delta {
    /// Query and key heads, of which `values` is a multiple.
    pub keys: usize,
    pub values: usize,
    /// Of any head: a multiple of `Delta::WIDTH_STEP`.
    pub width: usize,
    /// How many tokens, its own among them, are blended into each query, key and value.
    pub taps: usize,
    /// Where the layer's part of a sequence's state begins.
    pub offset: usize,
}

impl Delta {
    pub const WIDTH_STEP: usize = STRIP;

    /// The columns of queries, keys and values, which the gates follow.
    pub fn blended(&self) -> usize {
        (2 * self.keys + self.values) * self.width
    }

    pub fn out_width(&self) -> usize {
        self.values * self.width
    }

    pub fn row_width(&self) -> usize {
        self.blended() + self.out_width() + 2 * self.values
    }

    /// The last rows before blending, and then each head's matrix.
    pub fn state_values(&self) -> usize {
        self.taps * self.blended() + self.out_width() * self.width
    }
}

#[derive(Clone, Copy)]
pub struct DeltaWeights<'a> {
    /// As `[tap][column]`, the oldest token's first.
    pub taps: &'a [f32],
    /// For each value head, what is added to its rate of fading, and then what that is multiplied by.
    pub fading: &'a [f32],
    pub epsilon: f32,
}

impl Cpu {
    /// Takes each run's state through its rows of `x`, which are spoilt, and puts the answers in `out`.
    pub fn delta(
        &self,
        out: &Tensor,
        x: &Tensor,
        (shape, weights): (&Delta, DeltaWeights),
        runs: &[Run],
        memories: &mut [Memory],
    ) -> Result<()> {
        let (width, row_width) = (shape.width, shape.row_width());
        let mut first_row = 0;
        for run in runs {
            let rows = first_row..first_row + run.len;
            let state = &mut memories[run.sequence].state()[shape.offset..][..shape.state_values()];
            let (recent, matrices) = state.split_at_mut(shape.taps * shape.blended());
            op::with_values(x, |x| {
                let x = &Parts::new(&mut x[rows.start * row_width..rows.end * row_width]);
                let recent = Parts::new(recent);
                self.pool.run(shape.blended() / width, &|head| {
                    // SAFETY: each task has its own head.
                    let recent =
                        unsafe { recent.part(head * shape.taps * width, shape.taps * width) };
                    self.isa.run(Blend { shape, weights, head, recent, x, rows: run.len });
                });
            })?;
            op::apply("delta", out, x, |out, x| {
                let out = &Parts::new(&mut out[rows.start * shape.out_width()..]);
                let x = &x[rows.start * row_width..rows.end * row_width];
                let matrices = Parts::new(matrices);
                self.pool.run(shape.values, &|head| {
                    // SAFETY: each task has its own head.
                    let matrix = unsafe { matrices.part(head * width * width, width * width) };
                    self.isa.run(Learn { shape, weights, head, matrix, x, out });
                });
            })?;
            first_row = rows.end;
        }
        Ok(())
    }
}

/// Blends one head of each row with the rows before it. A query or a key is then given length one.
struct Blend<'a> {
    shape: &'a Delta,
    weights: DeltaWeights<'a>,
    head: usize,
    recent: &'a mut [f32],
    /// No other task may have this head.
    x: &'a Parts<'a, f32>,
    rows: usize,
}

impl Kernel for Blend<'_> {
    #[inline(always)]
    fn run<S: Floats>(self, s: S) {
        let Self { shape, weights, head, recent, .. } = self;
        let width = shape.width;
        for row in 0..self.rows {
            // SAFETY: this head belongs to this task alone.
            let x = unsafe { self.x.part(row * shape.row_width() + head * width, width) };
            recent.copy_within(width.., 0);
            recent[(shape.taps - 1) * width..].copy_from_slice(x);
            for at in (0..width).step_by(S::LANES) {
                let mut sum = s.splat(0.0);
                for tap in 0..shape.taps {
                    let weight = s.load(&weights.taps[tap * shape.blended() + head * width + at..]);
                    sum = s.fma(weight, s.load(&recent[tap * width + at..]), sum);
                }
                s.store(s.mul(sum, s.sigmoid(sum)), &mut x[at..]);
            }
            if head < 2 * shape.keys {
                let scale = (dot(s, x, x) + weights.epsilon).sqrt().recip();
                for x in x {
                    *x *= scale;
                }
            }
        }
    }
}

/// Takes one head's matrix through the rows of `x`.
struct Learn<'a> {
    shape: &'a Delta,
    weights: DeltaWeights<'a>,
    head: usize,
    /// As `[strip][place in the key][column]`.
    matrix: &'a mut [f32],
    x: &'a [f32],
    /// No other task may have this head.
    out: &'a Parts<'a, f32>,
}

impl Kernel for Learn<'_> {
    #[inline(always)]
    fn run<S: Floats>(self, s: S) {
        let Self { shape, weights, head, .. } = self;
        let (width, vectors) = (shape.width, STRIP / S::LANES);
        let scale = s.splat((width as f32).sqrt().recip());
        for (strip, matrix) in self.matrix.chunks_exact_mut(width * STRIP).enumerate() {
            let (matrix, column) =
                (matrix.as_chunks_mut::<STRIP>().0, head * width + strip * STRIP);
            for (row, x) in self.x.chunks_exact(shape.row_width()).enumerate() {
                let query = &x[head % shape.keys * width..][..width];
                let key = &x[(shape.keys + head % shape.keys) * width..][..width];
                let value = &x[2 * shape.keys * width + column..][..STRIP];
                let rates = &x[shape.blended() + shape.out_width()..];
                let learning = s.sigmoid(s.splat(rates[head]));
                let rate = rates[shape.values + head] + weights.fading[head];
                let softplus = rate.max(0.0) + (-rate.abs()).exp().ln_1p();
                let fading = softplus * weights.fading[shape.values + head];
                let kept = fading.max(LEAST_FADING).exp();

                let mut change = [s.splat(0.0); MOST_VECTORS];
                for (line, &key) in matrix.iter().zip(key) {
                    for v in 0..vectors {
                        change[v] = s.fma(s.load(&line[v * S::LANES..]), s.splat(key), change[v]);
                    }
                }
                for v in 0..vectors {
                    let miss = s.fma(change[v], s.splat(-kept), s.load(&value[v * S::LANES..]));
                    change[v] = s.mul(miss, learning);
                }
                let mut answer = [s.splat(0.0); MOST_VECTORS];
                for ((line, &key), &query) in matrix.iter_mut().zip(key).zip(query) {
                    for v in 0..vectors {
                        let faded = s.mul(s.load(&line[v * S::LANES..]), s.splat(kept));
                        let now = s.fma(change[v], s.splat(key), faded);
                        s.store(now, &mut line[v * S::LANES..]);
                        answer[v] = s.fma(now, s.splat(query), answer[v]);
                    }
                }
                // SAFETY: this head belongs to this task alone.
                let out = unsafe { self.out.part(row * shape.out_width() + column, STRIP) };
                for v in 0..vectors {
                    s.store(s.mul(answer[v], scale), &mut out[v * S::LANES..]);
                }
            }
        }
    }
}

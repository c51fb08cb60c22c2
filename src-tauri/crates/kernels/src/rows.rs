//! Ops that treat each row by itself.

use candle_core::{Result, Tensor};

use crate::{
    Cpu, Heads, Output,
    buffer::Parts,
    op,
    simd::{Floats, Kernel},
};

/// Fewer rows than this are not worth waking a thread for.
const ROWS_PER_TASK: usize = 4;
/// GELU's usual tanh form is `x * sigmoid(x * (GELU[0] + GELU[1] * x * x))`.
const GELU: [f32; 2] = [1.595_769, 0.071_354_814];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Activation {
    Silu,
    Gelu,
}

impl Cpu {
    /// Puts `x / rms(x) * weight` in `out`, for the first `rows` rows.
    pub fn rms_norm(
        &self,
        out: &Tensor,
        output: Output,
        x: &Tensor,
        rows: usize,
        weight: &[f32],
        epsilon: f32,
    ) -> Result<()> {
        self.each_row("rms-norm", out, x, rows, |out, x| {
            self.isa.run(Norm { out, output, x, weight, epsilon })
        })
    }

    /// Norms each query head of `qkv` with the first weight, and each key head with the second.
    pub fn norm_heads(
        &self,
        qkv: &Tensor,
        rows: usize,
        heads: &Heads,
        weights: [&[f32]; 2],
        epsilon: f32,
    ) -> Result<()> {
        op::with_values(qkv, |qkv| {
            self.share_rows(qkv, heads.row_width(), rows, |_, row| {
                let (queries, rest) = row.split_at_mut(heads.queries * heads.width);
                let keys = &mut rest[..heads.groups * heads.width];
                for (heads, weight) in [queries, keys].into_iter().zip(weights) {
                    self.isa.run(NormHeads { heads, weight, epsilon });
                }
            });
        })
    }

    /// `out = activation(gate) * up`, where a row of `x` is `gate` followed by `up`.
    pub fn gate(&self, out: &Tensor, x: &Tensor, rows: usize, by: Activation) -> Result<()> {
        self.each_row("gate", out, x, rows, |out, x| match by {
            Activation::Silu => self.isa.run(Gate::<false> { out, x }),
            Activation::Gelu => self.isa.run(Gate::<true> { out, x }),
        })
    }

    pub fn add_bias(&self, x: &Tensor, rows: usize, bias: &[f32]) -> Result<()> {
        let width = x.dim(1)?;
        op::with_values(x, |x| {
            self.share_rows(x, width, rows, |_, row| Output::Add.write(row, bias));
        })
    }

    pub fn scale(&self, x: &Tensor, rows: usize, factor: f32) -> Result<()> {
        let width = x.dim(1)?;
        op::with_values(x, |x| x[..rows * width].iter_mut().for_each(|x| *x *= factor))
    }

    /// Moves the rows `keep`, which ascend, to the front.
    pub fn keep_rows(&self, x: &Tensor, keep: &[usize]) -> Result<()> {
        let width = x.dim(1)?;
        op::with_values(x, |x| {
            for (to, &from) in keep.iter().enumerate() {
                x.copy_within(from * width..(from + 1) * width, to * width);
            }
        })
    }

    pub(crate) fn each_row(
        &self,
        name: &'static str,
        out: &Tensor,
        x: &Tensor,
        rows: usize,
        body: impl Fn(&mut [f32], &[f32]) + Sync,
    ) -> Result<()> {
        let (out_width, width) = (out.dim(1)?, x.dim(1)?);
        op::apply(name, out, x, |out, x| {
            self.share_rows(out, out_width, rows, |row, out| body(out, &x[row * width..][..width]));
        })
    }

    fn share_rows(
        &self,
        values: &mut [f32],
        width: usize,
        rows: usize,
        body: impl Fn(usize, &mut [f32]) + Sync,
    ) {
        let values = Parts::new(values);
        self.pool.run(rows.div_ceil(ROWS_PER_TASK), &|task| {
            for row in (task * ROWS_PER_TASK..rows).take(ROWS_PER_TASK) {
                // SAFETY: each task has its own rows.
                body(row, unsafe { values.part(row * width, width) });
            }
        });
    }
}

/// Of two slices of one length.
#[inline(always)]
pub(crate) fn dot<S: Floats>(s: S, a: &[f32], b: &[f32]) -> f32 {
    let (mut sums, a, b) = (s.splat(0.0), a.chunks_exact(S::LANES), b.chunks_exact(S::LANES));
    let rest: f32 = a.remainder().iter().zip(b.remainder()).map(|(a, b)| a * b).sum();
    for (a, b) in a.zip(b) {
        sums = s.fma(s.load(a), s.load(b), sums);
    }
    s.sum_lanes(sums) + rest
}

#[inline(always)]
fn inverse_rms<S: Floats>(s: S, x: &[f32], epsilon: f32) -> f32 {
    (dot(s, x, x) / x.len() as f32 + epsilon).sqrt().recip()
}

struct Norm<'a> {
    out: &'a mut [f32],
    output: Output,
    x: &'a [f32],
    weight: &'a [f32],
    epsilon: f32,
}

impl Kernel for Norm<'_> {
    #[inline(always)]
    fn run<S: Floats>(self, s: S) {
        let scale = inverse_rms(s, self.x, self.epsilon);
        for ((out, x), weight) in self.out.iter_mut().zip(self.x).zip(self.weight) {
            match self.output {
                Output::Replace => *out = x * scale * weight,
                Output::Add => *out += x * scale * weight,
            }
        }
    }
}

struct NormHeads<'a> {
    heads: &'a mut [f32],
    weight: &'a [f32],
    epsilon: f32,
}

impl Kernel for NormHeads<'_> {
    #[inline(always)]
    fn run<S: Floats>(self, s: S) {
        for head in self.heads.chunks_exact_mut(self.weight.len()) {
            let scale = inverse_rms(s, head, self.epsilon);
            for (x, weight) in head.iter_mut().zip(self.weight) {
                *x = *x * scale * weight;
            }
        }
    }
}

struct Gate<'a, const IS_GELU: bool> {
    out: &'a mut [f32],
    x: &'a [f32],
}

impl<const IS_GELU: bool> Kernel for Gate<'_, IS_GELU> {
    #[inline(always)]
    fn run<S: Floats>(self, s: S) {
        let (gate, up) = self.x.split_at(self.out.len());
        let whole = gate.len() / S::LANES * S::LANES;
        for at in (0..whole).step_by(S::LANES) {
            let (gate, minus) = (s.load(&gate[at..]), s.splat(-1.0));
            let z = if IS_GELU {
                s.mul(gate, s.fma(s.mul(gate, gate), s.splat(GELU[1]), s.splat(GELU[0])))
            } else {
                gate
            };
            // The sigmoid as e^min(z, 0) / (1 + e^-|z|), in which nothing can overflow.
            let above = s.exp(s.mul(s.max(s.mul(z, minus), s.splat(0.0)), minus));
            let below = s.add(s.splat(1.0), s.exp(s.mul(s.abs(z), minus)));
            s.store(
                s.mul(s.mul(gate, s.div(above, below)), s.load(&up[at..])),
                &mut self.out[at..],
            );
        }
        for at in whole..gate.len() {
            let gate = gate[at];
            let z = if IS_GELU { gate * (GELU[0] + GELU[1] * gate * gate) } else { gate };
            self.out[at] = gate / (1.0 + (-z).exp()) * up[at];
        }
    }
}

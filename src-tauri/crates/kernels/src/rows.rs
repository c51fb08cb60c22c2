//! Ops that treat each row by itself.

use candle_core::{Result, Tensor};

use crate::{
    Cpu,
    buffer::Parts,
    op,
    simd::{Floats, Kernel},
};

/// Fewer rows than this are not worth waking a thread for.
const ROWS_PER_TASK: usize = 4;

impl Cpu {
    /// `out = x / rms(x) * weight`, for the first `rows` rows.
    pub fn rms_norm(
        &self,
        out: &Tensor,
        x: &Tensor,
        rows: usize,
        weight: &[f32],
        epsilon: f32,
    ) -> Result<()> {
        self.each_row("rms-norm", out, x, rows, |out, x| {
            self.isa.run(Norm { out, x, weight, epsilon })
        })
    }

    /// `out = silu(gate) * up`, where a row of `x` is `gate` followed by `up`.
    pub fn swiglu(&self, out: &Tensor, x: &Tensor, rows: usize) -> Result<()> {
        self.each_row("swiglu", out, x, rows, |out, x| self.isa.run(Swiglu { out, x }))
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

    fn each_row(
        &self,
        name: &'static str,
        out: &Tensor,
        x: &Tensor,
        rows: usize,
        body: impl Fn(&mut [f32], &[f32]) + Sync,
    ) -> Result<()> {
        let (out_width, width) = (out.dim(1)?, x.dim(1)?);
        op::apply(name, out, x, |out, x| {
            let out = Parts::new(out);
            self.pool.run(rows.div_ceil(ROWS_PER_TASK), &|task| {
                for row in (task * ROWS_PER_TASK..rows).take(ROWS_PER_TASK) {
                    // SAFETY: each task has its own rows.
                    let out = unsafe { out.part(row * out_width, out_width) };
                    body(out, &x[row * width..][..width]);
                }
            });
        })
    }
}

struct Norm<'a> {
    out: &'a mut [f32],
    x: &'a [f32],
    weight: &'a [f32],
    epsilon: f32,
}

impl Kernel for Norm<'_> {
    #[inline(always)]
    fn run<S: Floats>(self, s: S) {
        let (mut squares, whole) = (s.splat(0.0), self.x.chunks_exact(S::LANES));
        let rest: f32 = whole.remainder().iter().map(|x| x * x).sum();
        for x in whole {
            squares = s.fma(s.load(x), s.load(x), squares);
        }
        let total = s.sum_lanes(squares) + rest;
        let scale = (total / self.x.len() as f32 + self.epsilon).sqrt().recip();
        for ((out, x), weight) in self.out.iter_mut().zip(self.x).zip(self.weight) {
            *out = x * scale * weight;
        }
    }
}

struct Swiglu<'a> {
    out: &'a mut [f32],
    x: &'a [f32],
}

impl Kernel for Swiglu<'_> {
    #[inline(always)]
    fn run<S: Floats>(self, s: S) {
        let (gate, up) = self.x.split_at(self.out.len());
        let whole = gate.len() / S::LANES * S::LANES;
        for at in (0..whole).step_by(S::LANES) {
            // The sigmoid as e^min(gate, 0) / (1 + e^-|gate|), in which nothing can overflow.
            let (gate, minus) = (s.load(&gate[at..]), s.splat(-1.0));
            let above = s.exp(s.mul(s.max(s.mul(gate, minus), s.splat(0.0)), minus));
            let below = s.add(s.splat(1.0), s.exp(s.mul(s.abs(gate), minus)));
            s.store(
                s.mul(s.mul(gate, s.div(above, below)), s.load(&up[at..])),
                &mut self.out[at..],
            );
        }
        for at in whole..gate.len() {
            self.out[at] = gate[at] / (1.0 + (-gate[at]).exp()) * up[at];
        }
    }
}

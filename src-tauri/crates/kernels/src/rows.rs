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
    Sigmoid,
}

impl Cpu {
    /// Puts `x / rms(x) * weight` in `out`, for each stretch as long as `weight` in the first `rows` rows.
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
            for (out, x) in out.chunks_exact_mut(weight.len()).zip(x.chunks_exact(weight.len())) {
                self.isa.run(Norm { out, output, x, weight, epsilon });
            }
        })
    }

    /// Norms the query heads of `qkv` with the first weight. Any further weights are for the key heads,
    /// and then the value heads.
    pub fn norm_heads(
        &self,
        qkv: &Tensor,
        rows: usize,
        heads: &Heads,
        weights: &[&[f32]],
        epsilon: f32,
    ) -> Result<()> {
        let row_width = qkv.dim(1)?;
        op::with_values(qkv, |qkv| {
            self.share_rows(qkv, row_width, rows, |_, row| {
                let (queries, rest) = row.split_at_mut(heads.queries * heads.width);
                let parts =
                    [queries].into_iter().chain(rest.chunks_mut(heads.groups * heads.width));
                for (heads, weight) in parts.zip(weights) {
                    self.isa.run(NormHeads { heads, weight, epsilon });
                }
            });
        })
    }

    /// `out = activation(gates) * values`. Each of the two comes with the column at which it begins.
    pub fn gate(
        &self,
        out: &Tensor,
        [(gates, first_gate), (values, first_value)]: [(&Tensor, usize); 2],
        rows: usize,
        by: Activation,
    ) -> Result<()> {
        let (width, gates_width, values_width) = (out.dim(1)?, gates.dim(1)?, values.dim(1)?);
        op::combine("gate", out, [gates, values], |out, gates, values| {
            self.share_rows(out, width, rows, |row, out| {
                let gates = &gates[row * gates_width + first_gate..][..width];
                let values = &values[row * values_width + first_value..][..width];
                self.isa.run(Gate { out, gates, values, by });
            });
        })
    }

    /// Eases every value in under `cap`, either side of zero.
    pub fn cap(&self, x: &Tensor, rows: usize, cap: f32) -> Result<()> {
        let width = x.dim(1)?;
        op::with_values(x, |x| self.share_rows(x, width, rows, |_, x| self.isa.run(Cap { x, cap })))
    }

    pub fn clear(&self, x: &Tensor, rows: usize) -> Result<()> {
        let width = x.dim(1)?;
        op::with_values(x, |x| x[..rows * width].fill(0.0))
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

struct Gate<'a> {
    out: &'a mut [f32],
    gates: &'a [f32],
    values: &'a [f32],
    by: Activation,
}

impl Kernel for Gate<'_> {
    #[inline(always)]
    fn run<S: Floats>(self, s: S) {
        let Self { out, gates, values, by } = self;
        let whole = gates.len() / S::LANES * S::LANES;
        for at in (0..whole).step_by(S::LANES) {
            let opened = activate(s, s.load(&gates[at..]), by);
            s.store(s.mul(opened, s.load(&values[at..])), &mut out[at..]);
        }
        for at in whole..gates.len() {
            out[at] = s.max_lane(activate(s, s.splat(gates[at]), by)) * values[at];
        }
    }
}

#[inline(always)]
fn activate<S: Floats>(s: S, x: S::F, by: Activation) -> S::F {
    match by {
        Activation::Sigmoid => s.sigmoid(x),
        Activation::Silu => s.mul(x, s.sigmoid(x)),
        Activation::Gelu => {
            s.mul(x, s.sigmoid(s.mul(x, s.fma(s.mul(x, x), s.splat(GELU[1]), s.splat(GELU[0])))))
        }
    }
}

struct Cap<'a> {
    x: &'a mut [f32],
    cap: f32,
}

impl Kernel for Cap<'_> {
    #[inline(always)]
    fn run<S: Floats>(self, s: S) {
        ease(s, self.x, self.cap);
    }
}

/// `x = cap * tanh(x / cap)`. What is not a number stays so.
#[inline(always)]
pub(crate) fn ease<S: Floats>(s: S, x: &mut [f32], cap: f32) {
    let mut vectors = x.chunks_exact_mut(S::LANES);
    for x in &mut vectors {
        let before = s.load(x);
        let sigmoid = s.sigmoid(s.mul(before, s.splat(2.0 / cap)));
        s.store(s.fma(sigmoid, s.splat(2.0 * cap), s.fma(before, s.splat(0.0), s.splat(-cap))), x);
    }
    for x in vectors.into_remainder() {
        *x = cap * (*x / cap).tanh();
    }
}

//! Conclave's own kernels, which work in place on the CPU.

use candle_core::{DType, Device, Error, Result, Tensor};
use conclave_kernels::{
    Activation, Cpu, Delta, DeltaWeights, Heads, Matrix, MatrixShape, Memory, MemorySize, Output,
    Rotation, Routing, Run, Visit, with_values,
};

use super::{Attention, Backend, Read};

impl Backend for Cpu {
    type Rows = Tensor;
    type Matrix = Matrix;
    type Vector = Vec<f32>;
    /// By expert.
    type Stack = Vec<Vec<Matrix>>;
    type Choice = Vec<Visit>;

    fn rows(&self, most: usize, width: usize) -> Result<Tensor> {
        Tensor::zeros((most, width), DType::F32, &Device::Cpu)
    }

    fn matrices(&self, shapes: &[MatrixShape], read: Read) -> Result<Vec<Matrix>> {
        self.load_matrices(shapes, read)
    }

    fn stack(&self, count: usize, shapes: &[MatrixShape], read: Read) -> Result<Self::Stack> {
        let all = self.load_matrices(&shapes.repeat(count), |index, at, bytes| {
            let (expert, part) = (index / shapes.len(), index % shapes.len());
            read(part, expert * shapes[part].rows * shapes[part].row_bytes() + at, bytes)
        })?;
        let mut all = all.into_iter();
        Ok((0..count).map(|_| all.by_ref().take(shapes.len()).collect()).collect())
    }

    fn vector(&self, values: Vec<f32>) -> Result<Vec<f32>> {
        Ok(values)
    }

    fn reserve(&mut self, size: MemorySize, runs: &[Run], memories: &mut [Memory]) -> Result<()> {
        runs.iter()
            .try_for_each(|run| memories[run.sequence].reserve(size, run))
            .map_err(|cause| Error::Msg(format!("no memory for its cache: {cause}")))
    }

    fn begin(&mut self, _: &[Rotation], _: &[Run]) -> Result<()> {
        Ok(())
    }

    fn finish(&self) -> Result<()> {
        Ok(())
    }

    fn embed(&self, out: &Tensor, table: &Matrix, ids: &[u32]) -> Result<()> {
        table.embed(ids, out)
    }

    fn scale(&self, x: &Tensor, rows: usize, factor: f32) -> Result<()> {
        Cpu::scale(self, x, rows, factor)
    }

    fn add_bias(&self, x: &Tensor, rows: usize, bias: &Vec<f32>) -> Result<()> {
        Cpu::add_bias(self, x, rows, bias)
    }

    fn keep_rows(&self, x: &Tensor, keep: &[usize]) -> Result<()> {
        Cpu::keep_rows(self, x, keep)
    }

    fn cap(&self, x: &Tensor, rows: usize, cap: f32) -> Result<()> {
        Cpu::cap(self, x, rows, cap)
    }

    fn clear(&self, x: &Tensor, rows: usize) -> Result<()> {
        Cpu::clear(self, x, rows)
    }

    fn gate(
        &self,
        out: &Tensor,
        x: [(&Tensor, usize); 2],
        rows: usize,
        by: Activation,
    ) -> Result<()> {
        Cpu::gate(self, out, x, rows, by)
    }

    fn matmul(&self, out: (&Tensor, Output), x: &Tensor, rows: usize, by: &[Matrix]) -> Result<()> {
        Cpu::matmul(self, out.0, out.1, x, rows, by)
    }

    fn rms_norm(
        &self,
        (out, output): (&Tensor, Output),
        x: &Tensor,
        rows: usize,
        (weight, epsilon): (&Vec<f32>, f32),
    ) -> Result<()> {
        Cpu::rms_norm(self, out, output, x, rows, weight, epsilon)
    }

    fn norm_heads(
        &self,
        qkv: &Tensor,
        rows: usize,
        heads: &Heads,
        (weights, epsilon): (&[&Vec<f32>], f32),
    ) -> Result<()> {
        let weights: Vec<_> = weights.iter().map(|weight| weight.as_slice()).collect();
        Cpu::norm_heads(self, qkv, rows, heads, &weights, epsilon)
    }

    fn remember(&self, qkv: &Tensor, at: &Attention, memories: &mut [Memory]) -> Result<()> {
        Cpu::remember(self, qkv, at.heads, at.sight, at.rotation.1, at.runs, memories)
    }

    fn attend(&self, out: &Tensor, qkv: &Tensor, at: &Attention, all: &[Memory]) -> Result<()> {
        Cpu::attend(self, out, qkv, at.heads, at.sight, at.runs, all)
    }

    fn delta(
        &self,
        out: &Tensor,
        x: &Tensor,
        (shape, runs): (&Delta, &[Run]),
        ([taps, fading], epsilon): ([&Vec<f32>; 2], f32),
        memories: &mut [Memory],
    ) -> Result<()> {
        Cpu::delta(self, out, x, (shape, DeltaWeights { taps, fading, epsilon }), runs, memories)
    }

    fn route(
        &self,
        visits: &mut Vec<Visit>,
        scores: &Tensor,
        (x, rows): (&Tensor, usize),
        (router, scales, routing): (&Vec<f32>, Option<&Vec<f32>>, Routing),
    ) -> Result<()> {
        Cpu::route(self, visits, scores, x, rows, router, routing)?;
        if let Some(scales) = scales {
            visits.iter_mut().for_each(|visit| visit.share *= scales[visit.expert]);
        }
        Ok(())
    }

    fn visit(
        &self,
        out: &Tensor,
        (x, visits): (&Tensor, &Vec<Visit>),
        ([gate_up, down], activation): ([&Self::Stack; 2], Activation),
        [own, wide, gated]: [&Tensor; 3],
    ) -> Result<()> {
        for visits in visits.chunk_by(|a, b| a.expert == b.expert) {
            let (rows, expert) = (visits.len(), visits[0].expert);
            self.gather(own, x, visits)?;
            Cpu::matmul(self, wide, Output::Replace, own, rows, &gate_up[expert])?;
            Cpu::gate(self, gated, [(wide, 0), (wide, gated.dim(1)?)], rows, activation)?;
            Cpu::matmul(self, own, Output::Replace, gated, rows, &down[expert])?;
            self.scatter(out, own, visits)?;
        }
        Ok(())
    }

    fn with_row(&self, x: &Tensor, row: usize, body: &mut dyn FnMut(&mut [f32])) -> Result<()> {
        let width = x.dim(1)?;
        with_values(x, |all| body(&mut all[row * width..][..width]))
    }
}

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

    fn rows(&self, most: usize, width: usize) -> Result<Tensor> {
        Tensor::zeros((most, width), DType::F32, &Device::Cpu)
    }

    fn matrices(&self, shapes: &[MatrixShape], read: Read) -> Result<Vec<Matrix>> {
        self.load_matrices(shapes, read)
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
        x: &Tensor,
        rows: usize,
        (router, routing): (&Vec<f32>, Routing),
    ) -> Result<()> {
        Cpu::route(self, visits, scores, x, rows, router, routing)
    }

    fn gather(&self, out: &Tensor, x: &Tensor, visits: &[Visit]) -> Result<()> {
        Cpu::gather(self, out, x, visits)
    }

    fn scatter(&self, out: &Tensor, x: &Tensor, visits: &[Visit]) -> Result<()> {
        Cpu::scatter(self, out, x, visits)
    }

    fn with_row(&self, x: &Tensor, row: usize, body: &mut dyn FnMut(&mut [f32])) -> Result<()> {
        let width = x.dim(1)?;
        with_values(x, |all| body(&mut all[row * width..][..width]))
    }
}

//! The arithmetic that the forward pass is written in, and the two ways of doing it.

mod candle;
mod kernels;

use std::io;

pub use candle::Candle;
use candle_core::Result;
use conclave_kernels::{
    Activation, Delta, Heads, MatrixShape, Memory, MemorySize, Output, Rotation, Routing, Run,
    Sight, Visit,
};

/// `read(matrix, offset, buffer)` supplies a matrix's bytes as GGUF stores them.
pub type Read<'a> = &'a mut dyn FnMut(usize, usize, &mut [u8]) -> io::Result<()>;

/// Each op is described at its namesake on [`conclave_kernels::Cpu`]. `rows` is how many rows of its
/// input were last written.
pub trait Backend: Send + 'static {
    /// A place for activations, which ops write through a shared reference.
    type Rows: Send;
    type Matrix: Send;
    type Vector: Send;

    fn rows(&self, most: usize, width: usize) -> Result<Self::Rows>;
    fn matrices(&self, shapes: &[MatrixShape], read: Read) -> Result<Vec<Self::Matrix>>;
    fn vector(&self, values: Vec<f32>) -> Result<Self::Vector>;

    /// Makes a batch's positions writable in `memories`.
    fn reserve(&mut self, size: MemorySize, runs: &[Run], memories: &mut [Memory]) -> Result<()>;

    /// Prepares attention for these rows.
    fn begin(&mut self, rotations: &[Rotation], runs: &[Run]) -> Result<()>;

    /// Returns once all that was asked for has been computed.
    fn finish(&self) -> Result<()>;

    fn embed(&self, out: &Self::Rows, table: &Self::Matrix, ids: &[u32]) -> Result<()>;
    fn scale(&self, x: &Self::Rows, rows: usize, factor: f32) -> Result<()>;
    fn add_bias(&self, x: &Self::Rows, rows: usize, bias: &Self::Vector) -> Result<()>;
    fn keep_rows(&self, x: &Self::Rows, keep: &[usize]) -> Result<()>;
    fn cap(&self, x: &Self::Rows, rows: usize, cap: f32) -> Result<()>;
    fn clear(&self, x: &Self::Rows, rows: usize) -> Result<()>;

    fn gate(
        &self,
        out: &Self::Rows,
        x: [(&Self::Rows, usize); 2],
        rows: usize,
        by: Activation,
    ) -> Result<()>;

    fn matmul(
        &self,
        out: (&Self::Rows, Output),
        x: &Self::Rows,
        rows: usize,
        by: &[Self::Matrix],
    ) -> Result<()>;

    fn rms_norm(
        &self,
        out: (&Self::Rows, Output),
        x: &Self::Rows,
        rows: usize,
        by: (&Self::Vector, f32),
    ) -> Result<()>;

    fn norm_heads(
        &self,
        qkv: &Self::Rows,
        rows: usize,
        heads: &Heads,
        by: (&[&Self::Vector], f32),
    ) -> Result<()>;

    fn remember(&self, qkv: &Self::Rows, at: &Attention, memories: &mut [Memory]) -> Result<()>;

    fn attend(
        &self,
        out: &Self::Rows,
        qkv: &Self::Rows,
        at: &Attention,
        memories: &[Memory],
    ) -> Result<()>;

    /// `by` is the weights of the taps and those of fading.
    fn delta(
        &self,
        out: &Self::Rows,
        x: &Self::Rows,
        at: (&Delta, &[Run]),
        by: ([&Self::Vector; 2], f32),
        memories: &mut [Memory],
    ) -> Result<()>;

    fn route(
        &self,
        visits: &mut Vec<Visit>,
        scores: &Self::Rows,
        x: &Self::Rows,
        rows: usize,
        by: (&Self::Vector, Routing),
    ) -> Result<()>;

    fn gather(&self, out: &Self::Rows, x: &Self::Rows, visits: &[Visit]) -> Result<()>;
    fn scatter(&self, out: &Self::Rows, x: &Self::Rows, visits: &[Visit]) -> Result<()>;

    /// Lends out one row, in this process's memory.
    fn with_row(&self, x: &Self::Rows, row: usize, body: &mut dyn FnMut(&mut [f32])) -> Result<()>;
}

/// One layer's attention, for the batch that was begun.
pub struct Attention<'a> {
    pub heads: &'a Heads,
    pub sight: Sight,
    /// Its index among the batch's rotations, and itself.
    pub rotation: (usize, &'a Rotation),
    pub runs: &'a [Run],
}

//! The arithmetic that the forward pass is written in, and the two ways of doing it.

mod candle;
mod kernels;

use std::io;

pub use candle::{Candle, page_bytes};
use candle_core::Result;
use conclave_kernels::{
    Activation, Delta, Heads, MatrixShape, Memory, MemorySize, Output, Rotation, Routing, Run,
    Sight,
};

/// `read(matrix, offset, buffer)` supplies a matrix's bytes as GGUF stores them.
pub type Read<'a> = &'a mut dyn FnMut(usize, usize, &mut [u8]) -> io::Result<()>;

/// An op with no description has one at its namesake on [`conclave_kernels::Cpu`]. `rows` is how many rows of its
/// input were last written.
pub trait Backend: Send + 'static {
    /// A place for activations, which ops write through a shared reference.
    type Rows: Send;
    type Matrix: Send;
    type Vector: Send;
    /// The matrices of a mixture's experts that take the same input.
    type Stack: Send;
    /// Which experts each row visits, and their shares.
    type Choice: Send + Default;

    fn rows(&self, most: usize, width: usize) -> Result<Self::Rows>;
    fn matrices(&self, shapes: &[MatrixShape], read: Read) -> Result<Vec<Self::Matrix>>;
    /// `shapes` are one expert's. For each, `read` has all `count` experts' bytes, one after another.
    fn stack(&self, count: usize, shapes: &[MatrixShape], read: Read) -> Result<Self::Stack>;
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

    /// `by` is the router, and what each expert's share is multiplied by.
    fn route(
        &self,
        choice: &mut Self::Choice,
        scores: &Self::Rows,
        x: (&Self::Rows, usize),
        by: (&Self::Vector, Option<&Self::Vector>, Routing),
    ) -> Result<()>;

    /// Adds the chosen experts' answers to `out`. `by` is their gates with their ups, and their downs.
    /// `scratch` has places for an expert's input, its first product and that product gated.
    fn visit(
        &self,
        out: &Self::Rows,
        x: (&Self::Rows, &Self::Choice),
        by: ([&Self::Stack; 2], Activation),
        scratch: [&Self::Rows; 3],
    ) -> Result<()>;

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

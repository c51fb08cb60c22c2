//! The arithmetic of a decoder on the CPU, as in-place candle custom ops.
//!
//! Every op works on the leading rows of tensors that the caller allocates once. A row's result
//! never depends on which rows share its batch, nor on the number of threads, so a cached or
//! batched sequence has bit for bit the logits of a fresh one. Matrix products that fall back to
//! candle keep this only within rounding.

#![allow(unsafe_code)]
// Indexed loops of constant length are what lets the compiler keep arrays in registers.
#![allow(clippy::needless_range_loop)]

mod attention;
mod buffer;
mod delta;
mod experts;
mod matmul;
mod op;
mod pool;
mod process;
mod ration;
mod rows;
mod simd;
mod tensor_type;

pub use attention::{
    Heads, Lease, MOST_STATES, Memory, MemorySize, PAGE_TOKENS, Pairs, Rotation, Run, Sight,
};
pub use delta::{Delta, DeltaWeights};
pub use experts::{Routing, Visit};
pub use matmul::{Matrix, MatrixShape, Output};
pub use op::with_values;
pub use process::{default_threads, prepare_process};
pub use ration::{Ration, bytes_allocated};
pub use rows::Activation;
pub use simd::Isa;
pub use tensor_type::TensorType;

/// A set of vector instructions and the threads that run them.
pub struct Cpu {
    isa: Isa,
    pool: pool::Pool,
}

impl Cpu {
    pub fn new(isa: Isa, threads: usize) -> std::io::Result<Self> {
        Ok(Self { isa, pool: pool::Pool::new(threads)? })
    }

    pub fn isa(&self) -> Isa {
        self.isa
    }

    pub fn threads(&self) -> usize {
        self.pool.threads()
    }
}

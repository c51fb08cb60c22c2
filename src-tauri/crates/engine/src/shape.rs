//! What a model asks of a computer, and what this computer can do: enough to tell whether it fits
//! and about how fast it runs without loading it.

use std::time::{Duration, Instant};

use candle_core::{DType, Device, Tensor};
use conclave_kernels::{Isa, MOST_STATES, MatrixShape, Output, PAGE_TOKENS};
use serde::{Deserialize, Serialize};

use crate::{
    ChatTemplate, Pace, Result, Tokenizer,
    decoder::Layout,
    gguf::{GgmlDType, Gguf, TensorInfo},
    processor,
    spec::Spec,
};

/// The probe's matrices are square, and together larger than most processors' caches.
const PROBE_WIDTH: usize = 2048;
const PROBE_MATRICES: usize = 32;
const PROBE_ROWS: usize = 64;
/// For each of its three measures.
const PROBE_TIME: Duration = Duration::from_millis(120);
/// The part of a token's time that goes to products with weights, which are all that the probe does.
const PRODUCTS_SHARE: f64 = 0.85;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    /// The memory that its weights take: the size of its files, and more for those that are widened.
    pub bytes: u64,
    pub parameters: u64,
    /// Those that one token is multiplied by.
    pub used_parameters: u64,
    /// What the cache holds for one token.
    pub token_bytes: u64,
    /// What it holds at most for a sequence of any length, if the model has recurrent layers.
    #[serde(default)]
    pub sequence_bytes: u64,
    pub context: usize,
}

impl Shape {
    /// Refuses what `ModelFile::open` does, but for damage inside the vocabulary, and is far quicker.
    pub fn read(gguf: &Gguf) -> Result<Self> {
        let spec = Spec::read(gguf)?;
        let layout = Layout::of(gguf, &spec)?;
        ChatTemplate::read(gguf)?.try_out()?;
        Tokenizer::check_kind(gguf)?;
        Ok(Self::of(gguf, &spec, &layout))
    }

    pub(crate) fn of(gguf: &Gguf, spec: &Spec, layout: &Layout) -> Self {
        let sizes = gguf.tensors().values().map(TensorInfo::values);
        let isa = processor::chosen_isa().unwrap_or(Isa::available()[0]);
        let widening = |tensor: &TensorInfo| {
            isa.held_bytes(tensor.dtype, tensor.values()) - tensor.dtype.bytes(tensor.values())
        };
        Self {
            bytes: gguf.bytes() + gguf.tensors().values().map(widening).sum::<usize>() as u64,
            parameters: sizes.sum::<usize>() as u64,
            used_parameters: layout.used_parameters(),
            token_bytes: (spec.memory.page_bytes / PAGE_TOKENS) as u64,
            sequence_bytes: (MOST_STATES * spec.memory.state_pages() * spec.memory.page_bytes)
                as u64,
            context: spec.context,
        }
    }

    pub fn cache_bytes(&self, tokens: usize) -> u64 {
        tokens.next_multiple_of(PAGE_TOKENS) as u64 * self.token_bytes + self.sequence_bytes
    }

    /// The part of that which is fetched for one token.
    pub fn fetched_cache_bytes(&self, tokens: usize) -> u64 {
        self.cache_bytes(tokens) - self.sequence_bytes + self.sequence_bytes / MOST_STATES as u64
    }

    /// The weights that are fetched for one token.
    pub fn used_bytes(&self) -> f64 {
        self.bytes as f64 * self.used_parameters as f64 / self.parameters as f64
    }
}

/// A computer's speed apart from any one model, for each second.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Rates {
    /// Reading is bound by arithmetic: parameters times tokens.
    pub read: f64,
    /// Writing is bound by memory: bytes of weights times tokens, for one voice and for four.
    pub write: f64,
    pub write_four: f64,
}

impl Rates {
    pub fn of(pace: &Pace, shape: &Shape) -> Self {
        Self {
            read: pace.read * shape.used_parameters as f64,
            write: pace.write * shape.used_bytes(),
            write_four: pace.write_four * shape.used_bytes(),
        }
    }

    pub fn pace(&self, shape: &Shape) -> Pace {
        Pace {
            read: self.read / shape.used_parameters as f64,
            write: self.write / shape.used_bytes(),
            write_four: self.write_four / shape.used_bytes(),
        }
    }

    /// Times the processor's kernels on made-up weights, for about half a second.
    pub fn probe(threads: usize) -> Result<Self> {
        let cpu = processor::start(Isa::available()[0], threads)?;
        let dtype = GgmlDType::Q4K.into();
        let shapes = [MatrixShape { dtype, rows: PROBE_WIDTH, width: PROBE_WIDTH }; PROBE_MATRICES];
        let matrices = cpu.load_matrices(&shapes, |_, _, bytes| {
            bytes.fill(0x11);
            Ok(())
        })?;
        let x = Tensor::full(1f32, (PROBE_ROWS, PROBE_WIDTH), &Device::Cpu)?.force_contiguous()?;
        let out = Tensor::zeros((PROBE_ROWS, PROBE_WIDTH), DType::F32, &Device::Cpu)?;
        let mut next = matrices.chunks(1).cycle();
        let mut rate = |rows: usize| -> Result<f64> {
            let (began, mut times) = (Instant::now(), Vec::new());
            while times.is_empty() || began.elapsed() < PROBE_TIME {
                let start = Instant::now();
                cpu.matmul(&out, Output::Replace, &x, rows, next.next().expect("it cycles"))?;
                times.push(start.elapsed());
            }
            // Other programs only ever slow a product down, so the quicker ones tell the truth.
            times.sort();
            let parameters = (rows * PROBE_WIDTH * PROBE_WIDTH) as f64;
            Ok(PRODUCTS_SHARE * parameters / times[times.len() / 4].as_secs_f64())
        };
        let bytes = dtype.type_size() as f64 / dtype.block_size() as f64;
        Ok(Self { read: rate(PROBE_ROWS)?, write: rate(1)? * bytes, write_four: rate(4)? * bytes })
    }
}

//! The forward pass. It holds weights and scratch space, and remembers nothing of any sequence.

use std::io;

use candle_core::{DType, Device, Tensor};
use conclave_kernels::{Cpu, Matrix, MatrixShape, Memory, Output, Rotation, Run, with_values};

use crate::{
    Error, Result, Stop,
    gguf::Gguf,
    spec::{self, Spec},
};

/// A multiple of every kernel's panel, and few enough for the activations to stay in cache.
pub const BATCH_ROWS: usize = 192;
/// The rows of one batch that can have logits.
pub const LOGIT_ROWS: usize = 24;

/// Rows tagged by sequence.
#[derive(Debug, Default, PartialEq)]
pub struct Batch {
    pub tokens: Vec<u32>,
    pub runs: Vec<Run>,
    /// The rows whose logits are wanted, ascending.
    pub wanted: Vec<usize>,
}

impl Batch {
    pub fn clear(&mut self) {
        self.tokens.clear();
        self.runs.clear();
        self.wanted.clear();
    }

    /// Adds `tokens` at position `start` of a sequence, and asks for the logits of the last `wanted`.
    pub fn push(&mut self, sequence: usize, start: usize, tokens: &[u32], wanted: usize) {
        self.tokens.extend_from_slice(tokens);
        self.runs.push(Run { sequence, start, len: tokens.len() });
        self.wanted.extend(self.tokens.len() - wanted..self.tokens.len());
    }
}

struct Layer {
    attention_norm: Vec<f32>,
    qkv: Vec<Matrix>,
    attention_out: Vec<Matrix>,
    feed_forward_norm: Vec<f32>,
    gate_up: Vec<Matrix>,
    down: Vec<Matrix>,
}

struct Scratch {
    x: Tensor,
    normed: Tensor,
    qkv: Tensor,
    attended: Tensor,
    gate_up: Tensor,
    gated: Tensor,
    logits: Tensor,
}

pub struct Decoder {
    pub spec: Spec,
    pub cpu: Cpu,
    layers: Vec<Layer>,
    output_norm: Vec<f32>,
    /// The embedding, then the output matrix if it is not the same.
    ends: Vec<Matrix>,
    rotation: Rotation,
    scratch: Scratch,
}

impl Decoder {
    /// `progress` is told the bytes read so far.
    pub fn load(
        gguf: &Gguf,
        spec: Spec,
        cpu: Cpu,
        stop: &Stop,
        progress: &mut dyn FnMut(u64),
    ) -> Result<Self> {
        let layers = 0..spec.heads.layers;
        let names = layers
            .clone()
            .flat_map(|layer| spec::LAYER_MATRICES.map(|part| spec::layer_tensor(layer, part)));
        let names = names.chain([spec::EMBEDDING, spec::OUTPUT].map(String::from));
        let tensors: Vec<_> = names.filter_map(|name| gguf.tensors().get(&name)).collect();
        let shapes: Vec<_> = tensors
            .iter()
            .map(|t| MatrixShape { dtype: t.dtype, rows: t.shape[0], width: t.shape[1] })
            .collect();
        let mut done = 0;
        let matrices = cpu.load_matrices(&shapes, |index, at, buffer| {
            stop.check().map_err(io::Error::other)?;
            done += buffer.len() as u64;
            progress(done);
            gguf.read(tensors[index], at, buffer)
        });
        stop.check()?;
        let mut matrices = matrices?.into_iter();
        let mut take = |count| matrices.by_ref().take(count).collect();
        let norm = |name: &str| -> Result<Vec<f32>> {
            let mut bytes = vec![0; 4 * spec.width];
            gguf.read(&gguf.tensors()[name], 0, &mut bytes)?;
            Ok(bytes.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value)).collect())
        };
        let layers = layers.map(|layer| {
            let [attention, feed_forward] =
                spec::LAYER_NORMS.map(|part| norm(&spec::layer_tensor(layer, part)));
            Ok(Layer {
                attention_norm: attention?,
                qkv: take(3),
                attention_out: take(1),
                feed_forward_norm: feed_forward?,
                gate_up: take(2),
                down: take(1),
            })
        });
        let zeros =
            |rows: usize, width: usize| Tensor::zeros((rows, width), DType::F32, &Device::Cpu);
        Ok(Self {
            layers: layers.collect::<Result<_>>()?,
            output_norm: norm(spec::OUTPUT_NORM)?,
            ends: take(2),
            rotation: Rotation::new(spec.heads.width, spec.rope_base),
            scratch: Scratch {
                x: zeros(BATCH_ROWS, spec.width)?,
                normed: zeros(BATCH_ROWS, spec.width)?,
                qkv: zeros(BATCH_ROWS, spec.heads.row_width())?,
                attended: zeros(BATCH_ROWS, spec.heads.queries * spec.heads.width)?,
                gate_up: zeros(BATCH_ROWS, 2 * spec.feed_forward)?,
                gated: zeros(BATCH_ROWS, spec.feed_forward)?,
                logits: zeros(LOGIT_ROWS, spec.vocabulary)?,
            },
            spec,
            cpu,
        })
    }

    /// Reads a batch into its sequences' memories, and computes the logits that it asks for. After
    /// an error the memories are still right up to where each run started.
    pub fn forward(&mut self, batch: &Batch, memories: &mut [Memory], stop: &Stop) -> Result<()> {
        let Self { spec, cpu, scratch: s, .. } = self;
        let (heads, epsilon, runs) = (&spec.heads, spec.epsilon, &batch.runs);
        for run in runs {
            let reserved = memories[run.sequence].reserve(heads, run.start, run.len);
            reserved
                .map_err(|cause| Error::Compute(format!("no memory for its cache: {cause}")))?;
        }
        self.rotation.set(runs);
        self.ends[0].embed(&batch.tokens, &s.x)?;
        let mut rows = batch.tokens.len();
        let matmul = |out, output, x, rows, matrices| -> Result<()> {
            stop.check()?;
            Ok(cpu.matmul(out, output, x, rows, matrices)?)
        };
        for (index, layer) in self.layers.iter().enumerate() {
            let last = index + 1 == self.layers.len();
            cpu.rms_norm(&s.normed, &s.x, rows, &layer.attention_norm, epsilon)?;
            matmul(&s.qkv, Output::Replace, &s.normed, rows, &layer.qkv)?;
            cpu.remember(&s.qkv, heads, index, &self.rotation, runs, memories)?;
            if last && batch.wanted.is_empty() {
                return Ok(());
            }
            cpu.attend(&s.attended, &s.qkv, heads, index, runs, memories)?;
            if last {
                // Nothing later reads the other rows.
                cpu.keep_rows(&s.attended, &batch.wanted)?;
                cpu.keep_rows(&s.x, &batch.wanted)?;
                rows = batch.wanted.len();
            }
            matmul(&s.x, Output::Add, &s.attended, rows, &layer.attention_out)?;

            cpu.rms_norm(&s.normed, &s.x, rows, &layer.feed_forward_norm, epsilon)?;
            matmul(&s.gate_up, Output::Replace, &s.normed, rows, &layer.gate_up)?;
            cpu.swiglu(&s.gated, &s.gate_up, rows)?;
            matmul(&s.x, Output::Add, &s.gated, rows, &layer.down)?;
        }
        cpu.rms_norm(&s.normed, &s.x, rows, &self.output_norm, epsilon)?;
        matmul(&s.logits, Output::Replace, &s.normed, rows, &self.ends[self.ends.len() - 1..])
    }

    /// Lends out the logits of the last batch's `index`th wanted row.
    pub fn logits<T>(&self, index: usize, mut body: impl FnMut(&mut [f32]) -> T) -> Result<T> {
        let (width, mut result) = (self.spec.vocabulary, None);
        with_values(&self.scratch.logits, |all| {
            result = Some(body(&mut all[index * width..][..width]))
        })?;
        Ok(result.expect("the op ran"))
    }
}

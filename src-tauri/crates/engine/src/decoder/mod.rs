//! The forward pass. It holds weights and scratch space, and remembers nothing of any sequence.

mod weights;

use std::ops::Range;

use candle_core::{DType, Device, Tensor};
use conclave_kernels::{Cpu, Memory, Output, Rotation, Run, Visit, with_values};
pub use weights::Layout;
use weights::{FeedForward, Layer, Weights};

use crate::{Error, Result, Stop, gguf::Gguf, spec::Spec};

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

struct Scratch {
    x: Tensor,
    normed: Tensor,
    qkv: Tensor,
    attended: Tensor,
    gate_up: Tensor,
    gated: Tensor,
    /// A block's result, where it cannot be added to `x` as it is; before that, an expert's input.
    aside: Tensor,
    expert_scores: Tensor,
    logits: Tensor,
}

pub struct Decoder {
    pub spec: Spec,
    pub cpu: Cpu,
    layout: Layout,
    weights: Weights,
    /// One for each of the spec's ropes.
    rotations: Vec<Rotation>,
    scratch: Scratch,
    visits: Vec<Visit>,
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
        let layout = Layout::of(gguf, &spec)?;
        let weights = layout.load(gguf, &cpu, stop, progress)?;
        let factors = layout.rope_factors.map(|factors| &weights.vectors[factors][..]);
        let rotations = spec.ropes.iter().map(|rope| rope.rotation(spec.family.pairs, factors));
        let zeros =
            |rows: usize, width: usize| Tensor::zeros((rows, width), DType::F32, &Device::Cpu);
        Ok(Self {
            rotations: rotations.collect(),
            scratch: Scratch {
                x: zeros(BATCH_ROWS, spec.width)?,
                normed: zeros(BATCH_ROWS, spec.width)?,
                qkv: zeros(BATCH_ROWS, spec.heads.row_width())?,
                attended: zeros(BATCH_ROWS, spec.heads.queries * spec.heads.width)?,
                gate_up: zeros(BATCH_ROWS, 2 * spec.feed_forward)?,
                gated: zeros(BATCH_ROWS, spec.feed_forward)?,
                aside: zeros(BATCH_ROWS, spec.width)?,
                expert_scores: zeros(BATCH_ROWS, layout.layers[0].experts.len())?,
                logits: zeros(LOGIT_ROWS, spec.vocabulary)?,
            },
            visits: Vec::new(),
            spec,
            cpu,
            layout,
            weights,
        })
    }

    /// Reads a batch into its sequences' memories, and computes the logits that it asks for. After
    /// an error the memories are still right up to where each run started.
    pub fn forward(&mut self, batch: &Batch, memories: &mut [Memory], stop: &Stop) -> Result<()> {
        let Self { spec, cpu, layout, weights, rotations, scratch: s, visits } = self;
        let (heads, runs) = (&spec.heads, &batch.runs);
        for run in runs {
            let reserved = memories[run.sequence].reserve(heads, run.start, run.len);
            reserved
                .map_err(|cause| Error::Compute(format!("no memory for its cache: {cause}")))?;
        }
        rotations.iter_mut().for_each(|rotation| rotation.set(runs));
        let mut pass = Pass { spec, cpu, weights, s, stop, rows: batch.tokens.len() };
        weights.matrices[layout.embedding].embed(&batch.tokens, &s.x)?;
        if spec.family.scaled_embedding {
            cpu.scale(&s.x, pass.rows, (spec.width as f32).sqrt())?;
        }
        for (layer, &(rope, sight)) in layout.layers.iter().zip(&spec.attention) {
            let last = sight.layer + 1 == heads.layers;
            pass.queries_keys_and_values(layer)?;
            cpu.remember(&s.qkv, heads, sight.layer, &rotations[rope], runs, memories)?;
            if last && batch.wanted.is_empty() {
                return Ok(());
            }
            cpu.attend(&s.attended, &s.qkv, heads, sight, runs, memories)?;
            if last {
                // Nothing later reads the other rows.
                cpu.keep_rows(&s.attended, &batch.wanted)?;
                cpu.keep_rows(&s.x, &batch.wanted)?;
                pass.rows = batch.wanted.len();
            }
            pass.add(&s.attended, &layer.attention_out, layer.after_attention_norm)?;
            pass.feed_forward(layer, visits)?;
        }
        pass.norm(&s.normed, Output::Replace, &s.x, layout.output_norm)?;
        pass.matmul(&s.logits, Output::Replace, &s.normed, &layout.output)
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

/// The steps of one forward pass, on the leading `rows` of the scratch space.
#[derive(Clone, Copy)]
struct Pass<'a> {
    spec: &'a Spec,
    cpu: &'a Cpu,
    weights: &'a Weights,
    s: &'a Scratch,
    stop: &'a Stop,
    rows: usize,
}

impl Pass<'_> {
    fn queries_keys_and_values(&self, layer: &Layer) -> Result<()> {
        let Self { spec, cpu, weights, s, rows, .. } = *self;
        self.norm(&s.normed, Output::Replace, &s.x, layer.attention_norm)?;
        self.matmul(&s.qkv, Output::Replace, &s.normed, &layer.qkv)?;
        if let Some(bias) = layer.qkv_bias {
            cpu.add_bias(&s.qkv, rows, &weights.vectors[bias])?;
        }
        if let Some(norms) = layer.head_norms {
            let norms = norms.map(|norm| &weights.vectors[norm][..]);
            cpu.norm_heads(&s.qkv, rows, &spec.heads, norms, spec.epsilon)?;
        }
        Ok(())
    }

    fn feed_forward(&self, layer: &Layer, visits: &mut Vec<Visit>) -> Result<()> {
        let Self { spec, cpu, weights, s, rows, .. } = *self;
        self.norm(&s.normed, Output::Replace, &s.x, layer.feed_forward_norm)?;
        let Some((router, experts)) = layer.router.zip(spec.experts) else {
            self.gate(&s.normed, &layer.experts[0])?;
            return self.add(&s.gated, &layer.experts[0].down, layer.after_feed_forward_norm);
        };
        let router = &weights.vectors[router];
        cpu.route(visits, &s.expert_scores, &s.normed, rows, router, experts.used)?;
        for visits in visits.chunk_by(|a, b| a.expert == b.expert) {
            let (pass, expert) =
                (Self { rows: visits.len(), ..*self }, &layer.experts[visits[0].expert]);
            cpu.gather(&s.aside, &s.normed, visits)?;
            pass.gate(&s.aside, expert)?;
            pass.matmul(&s.aside, Output::Replace, &s.gated, &expert.down)?;
            cpu.scatter(&s.x, &s.aside, visits)?;
        }
        Ok(())
    }

    fn gate(&self, x: &Tensor, block: &FeedForward) -> Result<()> {
        let Self { spec, cpu, s, rows, .. } = *self;
        self.matmul(&s.gate_up, Output::Replace, x, &block.gate_up)?;
        Ok(cpu.gate(&s.gated, &s.gate_up, rows, spec.family.activation)?)
    }

    /// Adds a block's last product to the running sum, through a norm if it has one.
    fn add(&self, x: &Tensor, matrices: &Range<usize>, norm: Option<usize>) -> Result<()> {
        let Some(norm) = norm else { return self.matmul(&self.s.x, Output::Add, x, matrices) };
        self.matmul(&self.s.aside, Output::Replace, x, matrices)?;
        self.norm(&self.s.x, Output::Add, &self.s.aside, norm)
    }

    fn norm(&self, out: &Tensor, output: Output, x: &Tensor, weight: usize) -> Result<()> {
        let weight = &self.weights.vectors[weight];
        Ok(self.cpu.rms_norm(out, output, x, self.rows, weight, self.spec.epsilon)?)
    }

    fn matmul(&self, out: &Tensor, output: Output, x: &Tensor, by: &Range<usize>) -> Result<()> {
        self.stop.check()?;
        Ok(self.cpu.matmul(out, output, x, self.rows, &self.weights.matrices[by.clone()])?)
    }
}

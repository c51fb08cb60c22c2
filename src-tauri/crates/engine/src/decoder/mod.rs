//! The forward pass. It holds weights and scratch space, and remembers nothing of any sequence.

mod weights;

use std::ops::Range;

use conclave_kernels::{Memory, Output, Rotation, Run, Visit};
pub use weights::Layout;
use weights::{FeedForward, Layer, Weights};

use crate::{
    Result, Stop,
    backend::{Attention, Backend},
    gguf::Gguf,
    spec::Spec,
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

struct Scratch<Rows> {
    x: Rows,
    normed: Rows,
    qkv: Rows,
    attended: Rows,
    gate_up: Rows,
    gated: Rows,
    /// A block's result, where it cannot be added to `x` as it is; before that, an expert's input.
    aside: Rows,
    expert_scores: Rows,
    logits: Rows,
}

pub struct Decoder {
    pub spec: Spec,
    network: Box<dyn Forward>,
}

/// A [`Network`], whatever its backend.
trait Forward: Send {
    fn run(&mut self, spec: &Spec, batch: &Batch, all: &mut [Memory], stop: &Stop) -> Result<()>;
    fn logits(&self, index: usize, body: &mut dyn FnMut(&mut [f32])) -> Result<()>;
}

struct Network<B: Backend> {
    backend: B,
    layout: Layout,
    weights: Weights<B>,
    /// One for each of the spec's ropes.
    rotations: Vec<Rotation>,
    scratch: Scratch<B::Rows>,
    visits: Vec<Visit>,
}

impl Decoder {
    /// `progress` is told the bytes read so far.
    pub fn load(
        gguf: &Gguf,
        spec: Spec,
        backend: impl Backend,
        stop: &Stop,
        progress: &mut dyn FnMut(u64),
    ) -> Result<Self> {
        let layout = Layout::of(gguf, &spec)?;
        let factors = layout.rope_factors(gguf)?;
        let rotations =
            spec.ropes.iter().map(|rope| rope.rotation(spec.family.pairs, factors.as_deref()));
        let rows = |width: usize| backend.rows(BATCH_ROWS, width);
        let network = Network {
            weights: layout.load(gguf, &backend, stop, progress)?,
            rotations: rotations.collect(),
            scratch: Scratch {
                x: rows(spec.width)?,
                normed: rows(spec.width)?,
                qkv: rows(spec.heads.row_width())?,
                attended: rows(spec.heads.queries * spec.heads.width)?,
                gate_up: rows(2 * spec.feed_forward)?,
                gated: rows(spec.feed_forward)?,
                aside: rows(spec.width)?,
                expert_scores: rows(layout.layers[0].experts.len())?,
                logits: backend.rows(LOGIT_ROWS, spec.vocabulary)?,
            },
            visits: Vec::new(),
            backend,
            layout,
        };
        Ok(Self { spec, network: Box::new(network) })
    }

    /// Reads a batch into its sequences' memories, and computes the logits that it asks for. After
    /// an error the memories are still right up to where each run started.
    pub fn forward(&mut self, batch: &Batch, memories: &mut [Memory], stop: &Stop) -> Result<()> {
        self.network.run(&self.spec, batch, memories, stop)
    }

    /// Lends out the logits of the last batch's `index`th wanted row.
    pub fn logits<T>(&self, index: usize, mut body: impl FnMut(&mut [f32]) -> T) -> Result<T> {
        let mut result = None;
        self.network.logits(index, &mut |logits| result = Some(body(logits)))?;
        Ok(result.expect("the op ran"))
    }
}

impl<B: Backend> Forward for Network<B> {
    fn run(&mut self, spec: &Spec, batch: &Batch, all: &mut [Memory], stop: &Stop) -> Result<()> {
        let Self { backend, layout, weights, rotations, scratch: s, visits } = self;
        let (heads, runs) = (&spec.heads, &batch.runs);
        rotations.iter_mut().for_each(|rotation| rotation.set(runs));
        backend.begin(heads, rotations, runs, all)?;
        let mut pass = Pass { spec, backend, weights, s, stop, rows: batch.tokens.len() };
        backend.embed(&s.x, &weights.matrices[layout.embedding], &batch.tokens)?;
        if spec.family.scaled_embedding {
            backend.scale(&s.x, pass.rows, (spec.width as f32).sqrt())?;
        }
        for (layer, &(rope, sight)) in layout.layers.iter().zip(&spec.attention) {
            let last = sight.layer + 1 == heads.layers;
            let attention = &Attention { heads, sight, rotation: (rope, &rotations[rope]), runs };
            pass.queries_keys_and_values(layer)?;
            backend.remember(&s.qkv, attention, all)?;
            if last && batch.wanted.is_empty() {
                return Ok(backend.finish()?);
            }
            backend.attend(&s.attended, &s.qkv, attention, all)?;
            if last {
                // Nothing later reads the other rows.
                backend.keep_rows(&s.attended, &batch.wanted)?;
                backend.keep_rows(&s.x, &batch.wanted)?;
                pass.rows = batch.wanted.len();
            }
            pass.add(&s.attended, &layer.attention_out, layer.after_attention_norm)?;
            pass.feed_forward(layer, visits)?;
        }
        pass.norm(&s.normed, Output::Replace, &s.x, layout.output_norm)?;
        pass.matmul(&s.logits, Output::Replace, &s.normed, &layout.output)?;
        Ok(backend.finish()?)
    }

    fn logits(&self, index: usize, body: &mut dyn FnMut(&mut [f32])) -> Result<()> {
        Ok(self.backend.with_row(&self.scratch.logits, index, body)?)
    }
}

/// The steps of one forward pass, on the leading `rows` of the scratch space.
struct Pass<'a, B: Backend> {
    spec: &'a Spec,
    backend: &'a B,
    weights: &'a Weights<B>,
    s: &'a Scratch<B::Rows>,
    stop: &'a Stop,
    rows: usize,
}

impl<B: Backend> Pass<'_, B> {
    fn queries_keys_and_values(&self, layer: &Layer) -> Result<()> {
        let Self { spec, backend, weights, s, rows, .. } = *self;
        self.norm(&s.normed, Output::Replace, &s.x, layer.attention_norm)?;
        self.matmul(&s.qkv, Output::Replace, &s.normed, &layer.qkv)?;
        if let Some(bias) = layer.qkv_bias {
            backend.add_bias(&s.qkv, rows, &weights.vectors[bias])?;
        }
        if let Some(norms) = layer.head_norms {
            let norms = norms.map(|norm| &weights.vectors[norm]);
            backend.norm_heads(&s.qkv, rows, &spec.heads, (norms, spec.epsilon))?;
        }
        Ok(())
    }

    fn feed_forward(&self, layer: &Layer, visits: &mut Vec<Visit>) -> Result<()> {
        let Self { spec, backend, weights, s, rows, .. } = *self;
        self.norm(&s.normed, Output::Replace, &s.x, layer.feed_forward_norm)?;
        let Some((router, experts)) = layer.router.zip(spec.experts) else {
            self.gate(&s.normed, &layer.experts[0])?;
            return self.add(&s.gated, &layer.experts[0].down, layer.after_feed_forward_norm);
        };
        let router = &weights.vectors[router];
        backend.route(visits, &s.expert_scores, &s.normed, rows, (router, experts.used))?;
        for visits in visits.chunk_by(|a, b| a.expert == b.expert) {
            let (pass, expert) =
                (Self { rows: visits.len(), ..*self }, &layer.experts[visits[0].expert]);
            backend.gather(&s.aside, &s.normed, visits)?;
            pass.gate(&s.aside, expert)?;
            pass.matmul(&s.aside, Output::Replace, &s.gated, &expert.down)?;
            backend.scatter(&s.x, &s.aside, visits)?;
        }
        Ok(())
    }

    fn gate(&self, x: &B::Rows, block: &FeedForward) -> Result<()> {
        let Self { spec, backend, s, rows, .. } = *self;
        self.matmul(&s.gate_up, Output::Replace, x, &block.gate_up)?;
        Ok(backend.gate(&s.gated, &s.gate_up, rows, spec.family.activation)?)
    }

    /// Adds a block's last product to the running sum, through a norm if it has one.
    fn add(&self, x: &B::Rows, matrices: &Range<usize>, norm: Option<usize>) -> Result<()> {
        let Some(norm) = norm else { return self.matmul(&self.s.x, Output::Add, x, matrices) };
        self.matmul(&self.s.aside, Output::Replace, x, matrices)?;
        self.norm(&self.s.x, Output::Add, &self.s.aside, norm)
    }

    fn norm(&self, out: &B::Rows, output: Output, x: &B::Rows, weight: usize) -> Result<()> {
        let weight = &self.weights.vectors[weight];
        Ok(self.backend.rms_norm((out, output), x, self.rows, (weight, self.spec.epsilon))?)
    }

    fn matmul(&self, out: &B::Rows, output: Output, x: &B::Rows, by: &Range<usize>) -> Result<()> {
        self.stop.check()?;
        Ok(self.backend.matmul((out, output), x, self.rows, &self.weights.matrices[by.clone()])?)
    }
}

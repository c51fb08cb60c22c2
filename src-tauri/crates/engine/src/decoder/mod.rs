//! The forward pass. It holds weights and scratch space, and remembers nothing of any sequence.

mod layout;
mod pass;
mod scratch;
mod weights;

use conclave_kernels::{Memory, Rotation, Run};
pub use layout::Layout;
use pass::Pass;
use scratch::Scratch;
use weights::Weights;

use crate::{
    Result, Stop,
    backend::Backend,
    gguf::Gguf,
    spec::{Mixer, Spec},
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
    /// The rows whose logits are wanted, ascending. In a run they are the last.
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

    /// The wanted rows alone.
    fn wanted_runs(&self) -> Vec<Run> {
        let mut end = 0;
        let tails = self.runs.iter().map(|run| {
            end += run.len;
            let len = self.wanted.iter().filter(|row| (end - run.len..end).contains(row)).count();
            Run { start: run.start + run.len - len, len, ..*run }
        });
        tails.filter(|run| run.len > 0).collect()
    }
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
    choice: B::Choice,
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
        let weights = layout.claimed.load(gguf, &backend, stop, progress)?;
        let rotations = spec.ropes.iter().enumerate().map(|(index, rope)| {
            let factors = layout.rope_factors.filter(|_| index == 0);
            rope.rotation(spec.family.pairs, factors.map(|at| &weights.numbers[at][..]))
        });
        let network = Network {
            rotations: rotations.collect(),
            scratch: Scratch::new(&spec, &backend)?,
            choice: Default::default(),
            weights,
            backend,
            layout,
        };
        Ok(Self { spec, network: Box::new(network) })
    }

    /// Reads a batch into its sequences' memories, and computes the logits that it asks for. After
    /// an error, a memory's prefix is still right up to where its run started.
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
        let Self { backend, layout, weights, rotations, scratch: s, choice } = self;
        // After the last layer that keeps anything, only the rows whose logits are wanted go on.
        let keepers = spec.mixers.iter().rposition(Mixer::remembers).map_or(0, |last| last + 1);
        let (runs, mut layers) = (&batch.runs, layout.layers.iter().zip(0..));
        rotations.iter_mut().for_each(|rotation| rotation.set(runs));
        backend.reserve(spec.memory, runs, all)?;
        backend.begin(rotations, runs)?;
        let rows = batch.tokens.len();
        let mut pass = Pass { spec, backend, weights, s, stop, rotations, runs, rows };
        pass.embed(layout, &batch.tokens)?;
        for (layer, index) in layers.by_ref().take(keepers) {
            let is_last = index + 1 == keepers;
            pass.remember(layer, index, all)?;
            if is_last && batch.wanted.is_empty() {
                return Ok(backend.finish()?);
            }
            let mixed = pass.recall(layer, index, all)?;
            if is_last {
                let inputs = spec.layer_input.map(|_| &s.layer_inputs[0]);
                for rows in [mixed, &s.x].into_iter().chain(inputs) {
                    backend.keep_rows(rows, &batch.wanted)?;
                }
                pass.rows = batch.wanted.len();
            }
            pass.conclude((layer, index), mixed, choice)?;
        }
        let (runs, rows) = (&batch.wanted_runs(), batch.wanted.len());
        if keepers < layout.layers.len() {
            rotations.iter_mut().for_each(|rotation| rotation.set(runs));
            backend.begin(rotations, runs)?;
        }
        let pass = Pass { spec, backend, weights, s, stop, rotations, runs, rows };
        for (layer, index) in layers {
            pass.remember(layer, index, all)?;
            pass.conclude((layer, index), pass.recall(layer, index, all)?, choice)?;
        }
        pass.logits(layout)?;
        Ok(backend.finish()?)
    }

    fn logits(&self, index: usize, body: &mut dyn FnMut(&mut [f32])) -> Result<()> {
        Ok(self.backend.with_row(&self.scratch.logits, index, body)?)
    }
}

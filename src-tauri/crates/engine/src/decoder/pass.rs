//! The steps of one forward pass.

use std::f32::consts::FRAC_1_SQRT_2;

use conclave_kernels::{
    Activation, Memory,
    Output::{self, Add, Replace},
    Rotation, Run,
};

use super::{
    layout::{ExpertWeights, FeedForward, Layer, Layout, MixerWeights},
    scratch::Scratch,
    weights::{Matrices, Vector, Weights},
};
use crate::{
    Result, Stop,
    backend::{Attention, Backend},
    spec::Spec,
};

/// Works on the leading `rows` of the scratch space.
pub struct Pass<'a, B: Backend> {
    pub spec: &'a Spec,
    pub backend: &'a B,
    pub weights: &'a Weights<B>,
    pub s: &'a Scratch<B::Rows>,
    pub stop: &'a Stop,
    pub rotations: &'a [Rotation],
    pub runs: &'a [Run],
    pub rows: usize,
}

impl<'a, B: Backend> Pass<'a, B> {
    pub fn embed(&self, layout: &Layout, tokens: &[u32]) -> Result<()> {
        let Self { spec, backend, weights, s, rows, .. } = *self;
        let root = |width: usize| (width as f32).sqrt();
        backend.embed(&s.x, &weights.matrices[layout.embedding], tokens)?;
        if spec.family.scaled_embedding {
            backend.scale(&s.x, rows, root(spec.width))?;
        }
        if let Some((embedding, width)) = layout.layer_embedding.as_ref().zip(spec.layer_input) {
            let [inputs, projected] = &s.layer_inputs;
            backend.embed(inputs, &weights.matrices[embedding.table], tokens)?;
            backend.scale(inputs, rows, root(width))?;
            self.matmul(projected, Replace, &s.x, &embedding.projection)?;
            backend.scale(projected, rows, root(spec.width).recip())?;
            self.norm(inputs, Add, projected, embedding.norm)?;
            backend.scale(inputs, rows, FRAC_1_SQRT_2)?;
        }
        Ok(())
    }

    /// All of a layer that changes the memories.
    pub fn remember(&self, layer: &Layer, index: usize, memories: &mut [Memory]) -> Result<()> {
        let Self { spec, backend, weights, s, rows, .. } = *self;
        let (input, [mixed, ..]) = self.places(index);
        self.norm(&s.normed, Replace, &s.x, layer.mixer_norm)?;
        self.matmul(input, Replace, &s.normed, &layer.mixer_in)?;
        match &layer.mixer {
            MixerWeights::Attention { shape, bias, head_norms, .. } => {
                if let Some(bias) = *bias {
                    backend.add_bias(input, rows, &weights.vectors[bias])?;
                }
                if !head_norms.is_empty() {
                    let norms: Vec<_> = head_norms.iter().map(|&at| &weights.vectors[at]).collect();
                    backend.norm_heads(input, rows, &shape.heads, (&norms, spec.epsilon))?;
                }
                Ok(backend.remember(input, &self.attention(shape), memories)?)
            }
            MixerWeights::Delta { shape, taps, fading, .. } => {
                let by = ([&weights.vectors[*taps], &weights.vectors[*fading]], spec.epsilon);
                Ok(backend.delta(mixed, input, (shape, self.runs), by, memories)?)
            }
        }
    }

    /// Returns where the mixer's answer is, which its last product has yet to take.
    pub fn recall(&self, layer: &Layer, index: usize, memories: &[Memory]) -> Result<&'a B::Rows> {
        let Self { backend, s, rows, .. } = *self;
        let (input, [mixed, between, gated]) = self.places(index);
        match &layer.mixer {
            MixerWeights::Attention { shape, gates, .. } => {
                backend.attend(mixed, input, &self.attention(shape), memories)?;
                let Some(gates) = gates else { return Ok(mixed) };
                self.matmul(between, Replace, &s.normed, gates)?;
                backend.gate(gated, [(between, 0), (mixed, 0)], rows, Activation::Sigmoid)?;
            }
            MixerWeights::Delta { shape, norm, .. } => {
                self.norm(between, Replace, mixed, *norm)?;
                backend.gate(
                    gated,
                    [(input, shape.blended()), (between, 0)],
                    rows,
                    Activation::Silu,
                )?;
            }
        }
        Ok(gated)
    }

    /// The rest of a layer, in which no row looks at another.
    pub fn conclude(
        &self,
        (layer, index): (&Layer, usize),
        mixed: &B::Rows,
        choice: &mut B::Choice,
    ) -> Result<()> {
        let Self { spec, backend, weights, s, rows, .. } = *self;
        self.add(mixed, &layer.mixer_out, layer.after_mixer_norm)?;
        self.feed_forward(layer, choice)?;
        if let Some((input, width)) = layer.own_input.as_ref().zip(spec.layer_input) {
            let [gates, gated, _] = &s.narrow[&width];
            self.matmul(gates, Replace, &s.x, &input.gate)?;
            let own = (&s.layer_inputs[0], index * width);
            backend.gate(gated, [(gates, 0), own], rows, spec.family.activation)?;
            self.add(gated, &input.out, Some(input.norm))?;
        }
        if let Some(scale) = layer.scale {
            backend.scale(&s.x, rows, weights.numbers[scale][0])?;
        }
        Ok(())
    }

    pub fn logits(&self, layout: &Layout) -> Result<()> {
        let Self { spec, backend, s, rows, .. } = *self;
        self.norm(&s.normed, Replace, &s.x, layout.output_norm)?;
        self.matmul(&s.logits, Replace, &s.normed, &layout.output)?;
        Ok(spec.logit_cap.map_or(Ok(()), |cap| backend.cap(&s.logits, rows, cap))?)
    }

    fn feed_forward(&self, layer: &Layer, choice: &mut B::Choice) -> Result<()> {
        let Self { backend, s, rows, .. } = *self;
        self.norm(&s.normed, Replace, &s.x, layer.feed_forward_norm)?;
        let Some(routed) = &layer.routed else {
            let plain = layer.plain.as_ref().expect("a layer has one or the other");
            let gated = self.gate(&s.normed, plain)?;
            return self.add(gated, &plain.down, layer.after_feed_forward_norm);
        };
        let (Some(plain), Some(norms), Some(last_norm)) =
            (&layer.plain, &routed.norms, layer.after_feed_forward_norm)
        else {
            for experts in [&routed.chosen].into_iter().chain(&routed.shared) {
                self.route(experts, choice)?;
                self.visit(&s.x, experts, choice)?;
            }
            return Ok(());
        };
        let [answers, both] = &s.sums;
        self.matmul(&s.aside, Replace, self.gate(&s.normed, plain)?, &plain.down)?;
        self.norm(both, Replace, &s.aside, norms.after_plain)?;
        self.norm(&s.normed, Replace, &s.x, norms.router)?;
        self.route(&routed.chosen, choice)?;
        self.norm(&s.normed, Replace, &s.x, norms.experts)?;
        backend.clear(answers, rows)?;
        self.visit(answers, &routed.chosen, choice)?;
        self.norm(both, Add, answers, norms.after_experts)?;
        self.norm(&s.x, Add, both, last_norm)
    }

    fn route(&self, experts: &ExpertWeights, choice: &mut B::Choice) -> Result<()> {
        let Self { backend, weights, s, rows, .. } = *self;
        let scales = experts.scales.map(|at| &weights.vectors[at]);
        let by = (&weights.vectors[experts.router], scales, experts.routing);
        Ok(backend.route(choice, &s.expert_scores, (&s.normed, rows), by)?)
    }

    /// Adds the experts' answers to `out`.
    fn visit(&self, out: &B::Rows, experts: &ExpertWeights, choice: &B::Choice) -> Result<()> {
        let Self { spec, backend, weights, s, stop, .. } = *self;
        stop.check()?;
        let stacks = [experts.gate_up, experts.down].map(|at| &weights.stacks[at]);
        let scratch = [&s.aside, &s.wide[&(2 * experts.width)], &s.narrow[&experts.width][0]];
        Ok(backend.visit(out, (&s.normed, choice), (stacks, spec.family.activation), scratch)?)
    }

    fn gate(&self, x: &B::Rows, block: &FeedForward) -> Result<&'a B::Rows> {
        let Self { spec, backend, s, rows, .. } = *self;
        let (gate_up, [gated, ..]) = (&s.wide[&(2 * block.width)], &s.narrow[&block.width]);
        self.matmul(gate_up, Replace, x, &block.gate_up)?;
        backend.gate(
            gated,
            [(gate_up, 0), (gate_up, block.width)],
            rows,
            spec.family.activation,
        )?;
        Ok(gated)
    }

    /// Where a layer's mixer has its input, and its answer.
    fn places(&self, index: usize) -> (&'a B::Rows, &'a [B::Rows; 3]) {
        let mixer = &self.spec.mixers[index];
        (&self.s.wide[&mixer.row_width()], &self.s.narrow[&mixer.out_width()])
    }

    fn attention<'s>(&'s self, shape: &'s crate::spec::Attention) -> Attention<'s> {
        let rotation = (shape.rope, &self.rotations[shape.rope]);
        Attention { heads: &shape.heads, sight: shape.sight, rotation, runs: self.runs }
    }

    /// Adds a block's last product to the running sum, through a norm if it has one.
    fn add(&self, x: &B::Rows, matrices: &Matrices, norm: Option<Vector>) -> Result<()> {
        let Some(norm) = norm else { return self.matmul(&self.s.x, Add, x, matrices) };
        self.matmul(&self.s.aside, Replace, x, matrices)?;
        self.norm(&self.s.x, Add, &self.s.aside, norm)
    }

    fn norm(&self, out: &B::Rows, output: Output, x: &B::Rows, weight: Vector) -> Result<()> {
        let weight = &self.weights.vectors[weight];
        Ok(self.backend.rms_norm((out, output), x, self.rows, (weight, self.spec.epsilon))?)
    }

    fn matmul(&self, out: &B::Rows, output: Output, x: &B::Rows, by: &Matrices) -> Result<()> {
        self.stop.check()?;
        Ok(self.backend.matmul((out, output), x, self.rows, &self.weights.matrices[by.clone()])?)
    }
}

//! The tensors that a spec calls for. One description of them serves both to check a file and to
//! load it.

use conclave_kernels::{Delta, Routing};

use super::weights::{Claimed, Claims, Matrices, Source, Stack, Vector};
use crate::{
    Result,
    gguf::{Gguf, TensorInfo},
    spec::{Attention, Experts, Mixer, Mixture, Spec},
};

/// What a file holds, and which part of the model each piece is. Making one reads no weights.
pub struct Layout {
    pub embedding: usize,
    pub layer_embedding: Option<LayerEmbedding>,
    /// For the first rope.
    pub rope_factors: Option<usize>,
    pub layers: Vec<Layer>,
    pub output_norm: Vector,
    pub output: Matrices,
    pub claimed: Claimed,
}

/// A token's inputs to all layers: a row of a table, and a projection of its plain embedding.
pub struct LayerEmbedding {
    pub table: usize,
    pub projection: Matrices,
    pub norm: Vector,
}

pub struct Layer {
    pub mixer_norm: Vector,
    pub mixer_in: Matrices,
    pub mixer: MixerWeights,
    pub mixer_out: Matrices,
    pub after_mixer_norm: Option<Vector>,
    pub feed_forward_norm: Vector,
    pub plain: Option<FeedForward>,
    pub routed: Option<Routed>,
    pub after_feed_forward_norm: Option<Vector>,
    pub own_input: Option<OwnInput>,
    /// What the running sum is multiplied by at the end.
    pub scale: Option<usize>,
}

pub enum MixerWeights {
    Attention {
        shape: Attention,
        bias: Option<Vector>,
        /// Of queries, keys and values, as far as they have them.
        head_norms: Vec<Vector>,
        gates: Option<Matrices>,
    },
    Delta {
        shape: Delta,
        taps: Vector,
        fading: Vector,
        norm: Vector,
    },
}

pub struct FeedForward {
    pub width: usize,
    pub gate_up: Matrices,
    pub down: Matrices,
}

pub struct Routed {
    pub chosen: ExpertWeights,
    pub shared: Option<ExpertWeights>,
    /// Where there is a plain block too.
    pub norms: Option<BesideNorms>,
}

pub struct ExpertWeights {
    pub router: Vector,
    pub routing: Routing,
    /// What each expert's answer is multiplied by.
    pub scales: Option<Vector>,
    pub width: usize,
    pub gate_up: Stack,
    pub down: Stack,
}

pub struct BesideNorms {
    pub after_plain: Vector,
    pub router: Vector,
    pub experts: Vector,
    pub after_experts: Vector,
}

/// How a layer takes in its own embedding of the token.
pub struct OwnInput {
    pub gate: Matrices,
    pub out: Matrices,
    pub norm: Vector,
}

impl Layout {
    pub fn of(gguf: &Gguf, spec: &Spec) -> Result<Self> {
        let (mut claims, width) = (Claims::new(gguf), spec.width);
        let layers = (0..spec.mixers.len())
            .map(|index| InLayer { claims: &mut claims, spec, index }.layer());
        let layers = layers.collect::<Result<Vec<_>>>()?;
        for index in (layers.len()..).take(spec.unused_layers) {
            claims.pass_over(&format!("blk.{index}."));
        }
        let embedding = claims.matrices(&[("token_embd.weight", spec.vocabulary)], width)?;
        let output = match claims.has("output.weight") {
            true => claims.matrices(&[("output.weight", spec.vocabulary)], width)?,
            false => embedding.clone(),
        };
        let layer_embedding = |each| -> Result<_> {
            let all = spec.layer_inputs_width();
            let table =
                claims.matrices(&[("per_layer_token_embd.weight", spec.vocabulary)], all)?;
            Ok(LayerEmbedding {
                table: table.start,
                projection: claims.matrices(&[("per_layer_model_proj.weight", all)], width)?,
                norm: claims.vector(&[("per_layer_proj_norm.weight", each)])?,
            })
        };
        Ok(Self {
            embedding: embedding.start,
            layer_embedding: spec.layer_input.map(layer_embedding).transpose()?,
            rope_factors: rope_factors(&mut claims, spec.ropes[0].pairs)?,
            layers,
            output_norm: claims.vector(&[("output_norm.weight", width)])?,
            output,
            claimed: claims.finish()?,
        })
    }

    /// How many weights one token is multiplied by.
    pub fn used_parameters(&self) -> u64 {
        let (mut used, mut visited) = (vec![&self.output], 0);
        used.extend(self.layer_embedding.as_ref().map(|embedding| &embedding.projection));
        for layer in &self.layers {
            used.extend([&layer.mixer_in, &layer.mixer_out]);
            if let MixerWeights::Attention { gates, .. } = &layer.mixer {
                used.extend(gates);
            }
            for experts in layer.routed.iter().flat_map(|it| it.shared.iter().chain([&it.chosen])) {
                let each =
                    [experts.gate_up, experts.down].map(|it| self.claimed.expert_parameters(it));
                visited += experts.routing.visits() as u64 * (each[0] + each[1]);
            }
            used.extend(layer.plain.iter().flat_map(|it| [&it.gate_up, &it.down]));
            used.extend(layer.own_input.iter().flat_map(|input| [&input.gate, &input.out]));
        }
        visited + used.into_iter().map(|it| self.claimed.parameters(it.clone())).sum::<u64>()
    }
}

/// Phi-3 has a second set for short contexts. A cached beginning has to stay good however long
/// its sequence grows, so the set for long ones is used throughout.
fn rope_factors(claims: &mut Claims, pairs: usize) -> Result<Option<usize>> {
    let Some(long) = claims.numbers("rope_factors_long.weight", pairs)? else {
        return claims.numbers("rope_freqs.weight", pairs);
    };
    claims.tensor("rope_factors_short.weight", &[pairs])?;
    Ok(Some(long))
}

struct InLayer<'a, 'g> {
    claims: &'a mut Claims<'g>,
    spec: &'a Spec,
    index: usize,
}

impl InLayer<'_, '_> {
    fn layer(&mut self) -> Result<Layer> {
        let Spec { family, width, experts, layer_input, .. } = *self.spec;
        let mixer = self.spec.mixers[self.index];
        let ((mixer_in, weights), out) = match mixer {
            Mixer::Attention(shape) => (self.attention(shape)?, "attn_output"),
            Mixer::Delta(shape) => (self.delta(shape)?, "ssm_out"),
        };
        let mut post_norm = |part| family.post_norms.then(|| self.norm(part, width)).transpose();
        let (after_mixer_norm, after_feed_forward_norm) =
            (post_norm("post_attention_norm")?, post_norm("post_ffw_norm")?);
        let has_plain = experts.is_none_or(|experts| experts.mixture == Mixture::BesidePlain);
        let scale = self.name("layer_output_scale");
        Ok(Layer {
            mixer_norm: self.norm("attn_norm", width)?,
            mixer_in,
            mixer: weights,
            mixer_out: self.matrices(&[(out, width)], mixer.out_width())?,
            after_mixer_norm,
            feed_forward_norm: self.norm(family.feed_forward_norm, width)?,
            plain: has_plain.then(|| self.feed_forward()).transpose()?,
            routed: experts.map(|experts| self.routed(experts)).transpose()?,
            after_feed_forward_norm,
            own_input: layer_input.map(|input| self.own_input(input)).transpose()?,
            scale: if family.layers_differ { self.claims.numbers(&scale, 1)? } else { None },
        })
    }

    fn attention(&mut self, shape: Attention) -> Result<(Matrices, MixerWeights)> {
        let (family, heads) = (self.spec.family, shape.heads);
        let (mut matrices, bias) = self.queries_keys_and_values(shape)?;
        let mut gates = None;
        if family.gated_attention {
            let both = matrices[0].remove(0);
            let every_other = |first: usize| {
                let head = |head| both.rows((2 * head + first) * heads.width, heads.width);
                (0..heads.queries).map(head).collect()
            };
            (matrices[0], gates) = (every_other(0), Some(self.claims.cut([every_other(1)])));
        }
        let mut head_norms = Vec::new();
        if family.head_norms {
            head_norms.push(self.norm("attn_q_norm", heads.width)?);
        }
        if shape.sight.borrows {
            for unused in ["attn_k", "attn_v", "attn_k_norm"] {
                self.claims.pass_over(&self.name(unused));
            }
        } else if family.head_norms {
            head_norms.push(self.norm("attn_k_norm", heads.width)?);
            head_norms
                .extend(family.value_norm.then(|| self.claims.made(Source::Ones(heads.width))));
        }
        Ok((self.claims.cut(matrices), MixerWeights::Attention { shape, bias, head_norms, gates }))
    }

    /// The matrices of those that the layer makes, and their bias. A file may hold them in one tensor.
    fn queries_keys_and_values(
        &mut self,
        shape: Attention,
    ) -> Result<(Vec<Vec<TensorInfo>>, Option<Vector>)> {
        let (Spec { family, width, .. }, heads) = (self.spec, shape.heads);
        let q = heads.queries * heads.width * (1 + usize::from(family.gated_attention));
        let kv = heads.groups * heads.width;
        let is_joined = self.claims.has(&self.name("attn_qkv"));
        let keys_serve = family.layers_differ && !self.claims.has(&self.name("attn_v"));
        let mut parts =
            vec![("attn_q", q), ("attn_k", kv), (if keys_serve { "attn_k" } else { "attn_v" }, kv)];
        if is_joined {
            parts = vec![("attn_qkv", q + 2 * kv)];
        } else if shape.sight.borrows {
            parts.truncate(1);
        }
        let mut tensors = Vec::new();
        for &(part, rows) in &parts {
            tensors.push(self.claims.tensor(&self.name(part), &[rows, *width])?.clone());
        }
        if is_joined {
            tensors = vec![tensors[0].rows(0, q), tensors[0].rows(q, 2 * kv)];
            tensors.truncate(if shape.sight.borrows { 1 } else { 2 });
        }
        let biases: Vec<_> =
            parts.iter().map(|&(part, rows)| (self.named(part, ".bias"), rows)).collect();
        let is_biased =
            self.claims.has(&biases[0].0) && !family.gated_attention && !shape.sight.borrows;
        let bias = is_biased.then(|| self.claims.vector(&biases)).transpose()?;
        Ok((tensors.into_iter().map(|tensor| vec![tensor]).collect(), bias))
    }

    fn delta(&mut self, shape: Delta) -> Result<(Matrices, MixerWeights)> {
        let (blended, gates, heads) = (shape.blended(), shape.out_width(), shape.values);
        let mut parts = self.joined("attn_qkv_gate", [("attn_qkv", blended), ("attn_gate", gates)]);
        parts.extend(self.joined("ssm_beta_alpha", [("ssm_beta", heads), ("ssm_alpha", heads)]));
        let taps = self.claims.tensor(&self.name("ssm_conv1d"), &[blended, shape.taps])?.clone();
        let fading = [(self.named("ssm_dt", ".bias"), heads), (self.named("ssm_a", ""), heads)];
        let weights = MixerWeights::Delta {
            shape,
            taps: self.claims.made(Source::Transposed(taps)),
            fading: self.claims.vector(&fading)?,
            norm: self.norm("ssm_norm", shape.width)?,
        };
        Ok((self.matrices(&parts, self.spec.width)?, weights))
    }

    /// Two matrices, or the one that some files hold them in.
    fn joined<'n>(&self, both: &'n str, parts: [(&'n str, usize); 2]) -> Vec<(&'n str, usize)> {
        match self.claims.has(&self.name(both)) {
            true => vec![(both, parts[0].1 + parts[1].1)],
            false => parts.into(),
        }
    }

    fn feed_forward(&mut self) -> Result<FeedForward> {
        let (width, wide) = (self.spec.width, self.spec.feed_forward[self.index]);
        let gate_up = match self.spec.family.fused {
            true => self.matrices(&[("ffn_up", 2 * wide)], width)?,
            false => self.matrices(&[("ffn_gate", wide), ("ffn_up", wide)], width)?,
        };
        Ok(FeedForward { width: wide, gate_up, down: self.matrices(&[("ffn_down", width)], wide)? })
    }

    fn routed(&mut self, all: Experts) -> Result<Routed> {
        let (Experts { count, used, width: wide, .. }, width) = (all, self.spec.width);
        let gate_up =
            self.joined("ffn_gate_up_exps", [("ffn_gate_exps", wide), ("ffn_up_exps", wide)]);
        let mut chosen = ExpertWeights {
            router: self.flat("ffn_gate_inp", &[count, width])?,
            routing: Routing::Best(used),
            scales: None,
            width: wide,
            gate_up: self.stack(Some(count), &gate_up, width)?,
            down: self.stack(Some(count), &[("ffn_down_exps", width)], wide)?,
        };
        let (mut shared, mut norms) = (None, None);
        match all.mixture {
            Mixture::Alone => {}
            Mixture::WithShared => {
                let wide = self.spec.feed_forward[self.index];
                let gate_up = [("ffn_gate_shexp", wide), ("ffn_up_shexp", wide)];
                shared = Some(ExpertWeights {
                    router: self.flat("ffn_gate_inp_shexp", &[width])?,
                    routing: Routing::Shared,
                    scales: None,
                    width: wide,
                    gate_up: self.stack(None, &gate_up, width)?,
                    down: self.stack(None, &[("ffn_down_shexp", width)], wide)?,
                });
            }
            Mixture::BesidePlain => {
                let scales = self.named("ffn_down_exps", ".scale");
                if self.claims.has(&scales) {
                    chosen.scales = Some(self.claims.vector(&[(scales, count)])?);
                }
                let router =
                    self.claims.tensor(&self.named("ffn_gate_inp", ".scale"), &[width])?.clone();
                norms = Some(BesideNorms {
                    after_plain: self.norm("post_ffw_norm_1", width)?,
                    router: self.claims.made(Source::Scaled(router, (width as f32).sqrt().recip())),
                    experts: self.norm("pre_ffw_norm_2", width)?,
                    after_experts: self.norm("post_ffw_norm_2", width)?,
                });
            }
        }
        Ok(Routed { chosen, shared, norms })
    }

    fn own_input(&mut self, input: usize) -> Result<OwnInput> {
        let width = self.spec.width;
        Ok(OwnInput {
            gate: self.matrices(&[("inp_gate", input)], width)?,
            out: self.matrices(&[("proj", width)], input)?,
            norm: self.norm("post_norm", width)?,
        })
    }

    fn named(&self, part: &str, ending: &str) -> String {
        format!("blk.{}.{part}{ending}", self.index)
    }

    fn name(&self, part: &str) -> String {
        self.named(part, ".weight")
    }

    fn norm(&mut self, part: &str, width: usize) -> Result<Vector> {
        self.flat(part, &[width])
    }

    fn flat(&mut self, part: &str, shape: &[usize]) -> Result<Vector> {
        let tensor = self.claims.tensor(&self.name(part), shape)?.clone();
        Ok(self.claims.made(Source::Tensors(vec![tensor])))
    }

    fn matrices(&mut self, parts: &[(&str, usize)], width: usize) -> Result<Matrices> {
        self.claims.matrices(&self.names(parts), width)
    }

    fn stack(
        &mut self,
        count: Option<usize>,
        parts: &[(&str, usize)],
        width: usize,
    ) -> Result<Stack> {
        self.claims.stack(count, &self.names(parts), width)
    }

    fn names(&self, parts: &[(&str, usize)]) -> Vec<(String, usize)> {
        parts.iter().map(|&(part, rows)| (self.name(part), rows)).collect()
    }
}

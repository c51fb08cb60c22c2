//! The tensors that a spec calls for. One description of them serves both to check a file and to
//! load it.

use std::{collections::BTreeSet, io, ops::Range};

use conclave_kernels::MatrixShape;

use crate::{
    Error, Result, Stop,
    backend::Backend,
    gguf::{GgmlDType, Gguf, TensorInfo},
    spec::{Experts, Spec},
};

/// Indices into [`Weights::matrices`], of matrices that take the same input.
type Matrices = Range<usize>;
/// An index into [`Weights::vectors`].
type Vector = usize;

pub struct FeedForward {
    pub gate_up: Matrices,
    pub down: Matrices,
}

pub struct Layer {
    pub attention_norm: Vector,
    pub qkv: Matrices,
    pub qkv_bias: Option<Vector>,
    /// Of queries, then of keys.
    pub head_norms: Option<[Vector; 2]>,
    pub attention_out: Matrices,
    pub after_attention_norm: Option<Vector>,
    pub feed_forward_norm: Vector,
    pub router: Option<Vector>,
    /// One, unless there is a router.
    pub experts: Vec<FeedForward>,
    pub after_feed_forward_norm: Option<Vector>,
}

/// What a file holds, and which part of the model each piece is. Making one reads no weights.
pub struct Layout {
    pub embedding: usize,
    rope_factors: Option<Vector>,
    pub layers: Vec<Layer>,
    pub output_norm: Vector,
    pub output: Matrices,
    matrices: Vec<TensorInfo>,
    /// Each is its tensors one after another.
    vectors: Vec<Vec<TensorInfo>>,
}

pub struct Weights<B: Backend> {
    pub matrices: Vec<B::Matrix>,
    pub vectors: Vec<B::Vector>,
}

impl Layout {
    pub fn of(gguf: &Gguf, spec: &Spec) -> Result<Self> {
        let unclaimed = gguf.tensors().keys().map(String::as_str).collect();
        let mut claims = Claims { gguf, unclaimed, matrices: Vec::new(), vectors: Vec::new() };
        let layers = (0..spec.heads.layers).map(|index| claims.layer(spec, index));
        let layers = layers.collect::<Result<_>>()?;
        let embedding = claims.matrices(&[("token_embd.weight", spec.vocabulary)], spec.width)?;
        let output = if claims.has("output.weight") {
            claims.matrices(&[("output.weight", spec.vocabulary)], spec.width)?
        } else {
            embedding.clone()
        };
        let output_norm = claims.vector(&[("output_norm.weight", [spec.width])])?;
        let rope_factors = claims.rope_factors(spec.ropes[0].pairs)?;
        // Running without a tensor that the model has, a bias say, would be silently wrong.
        if let Some(name) = claims.unclaimed.first() {
            return Err(Error::Unsupported {
                found: format!("the tensor {name:?}"),
                supported: "text models of this architecture without that tensor",
            });
        }
        let Claims { matrices, vectors, .. } = claims;
        let embedding = embedding.start;
        Ok(Self { embedding, rope_factors, layers, output_norm, output, matrices, vectors })
    }

    /// `progress` is told the bytes read so far.
    pub fn load<B: Backend>(
        &self,
        gguf: &Gguf,
        backend: &B,
        stop: &Stop,
        progress: &mut dyn FnMut(u64),
    ) -> Result<Weights<B>> {
        let shape =
            |t: &TensorInfo| MatrixShape { dtype: t.dtype, rows: t.shape[0], width: t.shape[1] };
        let shapes: Vec<_> = self.matrices.iter().map(shape).collect();
        let mut done = 0;
        let matrices = backend.matrices(&shapes, &mut |index, at, buffer| {
            stop.check().map_err(io::Error::other)?;
            done += buffer.len() as u64;
            progress(done);
            gguf.read(&self.matrices[index], at, buffer)
        });
        stop.check()?;
        let matrices = matrices?;
        let vector = |index| Ok(backend.vector(self.values(gguf, index)?)?);
        Ok(Weights {
            matrices,
            vectors: (0..self.vectors.len()).map(vector).collect::<Result<_>>()?,
        })
    }

    pub fn rope_factors(&self, gguf: &Gguf) -> Result<Option<Vec<f32>>> {
        self.rope_factors.map(|factors| self.values(gguf, factors)).transpose()
    }

    fn values(&self, gguf: &Gguf, vector: Vector) -> Result<Vec<f32>> {
        let mut values = Vec::new();
        for part in &self.vectors[vector] {
            let mut bytes = vec![0; 4 * part.shape.iter().product::<usize>()];
            gguf.read(part, 0, &mut bytes)?;
            values.extend(bytes.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value)));
        }
        Ok(values)
    }
}

struct Claims<'a> {
    gguf: &'a Gguf,
    unclaimed: BTreeSet<&'a str>,
    matrices: Vec<TensorInfo>,
    vectors: Vec<Vec<TensorInfo>>,
}

impl<'a> Claims<'a> {
    fn layer(&mut self, spec: &Spec, index: usize) -> Result<Layer> {
        let Spec { family, heads, width, .. } = *spec;
        let name = |part: &str| format!("blk.{index}.{part}.weight");
        let norm = |claims: &mut Self, part, width| claims.vector(&[(name(part), [width])]);
        let post_norm = |claims: &mut Self, part| {
            family.post_norms.then(|| norm(claims, part, width)).transpose()
        };
        let (q, kv) = (heads.queries * heads.width, heads.groups * heads.width);
        let qkv = if family.fused {
            vec![("attn_qkv", heads.row_width())]
        } else {
            vec![("attn_q", q), ("attn_k", kv), ("attn_v", kv)]
        };
        let biases: Vec<_> =
            qkv.iter().map(|&(part, rows)| (format!("blk.{index}.{part}.bias"), [rows])).collect();
        let qkv: Vec<_> = qkv.iter().map(|&(part, rows)| (name(part), rows)).collect();
        let router =
            |experts: Experts| self.vector(&[(name("ffn_gate_inp"), [experts.count, width])]);
        Ok(Layer {
            router: spec.experts.map(router).transpose()?,
            attention_norm: norm(self, "attn_norm", width)?,
            qkv: self.matrices(&qkv, width)?,
            qkv_bias: self.has(&biases[0].0).then(|| self.vector(&biases)).transpose()?,
            head_norms: if family.head_norms {
                Some([
                    norm(self, "attn_q_norm", heads.width)?,
                    norm(self, "attn_k_norm", heads.width)?,
                ])
            } else {
                None
            },
            attention_out: self.matrices(&[(name("attn_output"), width)], q)?,
            after_attention_norm: post_norm(self, "post_attention_norm")?,
            feed_forward_norm: norm(self, "ffn_norm", width)?,
            experts: self.experts(spec, name)?,
            after_feed_forward_norm: post_norm(self, "post_ffw_norm")?,
        })
    }

    fn experts(&mut self, spec: &Spec, name: impl Fn(&str) -> String) -> Result<Vec<FeedForward>> {
        let Spec { width, feed_forward: wide, .. } = *spec;
        let Some(Experts { count, .. }) = spec.experts else {
            let gate_up = if spec.family.fused {
                self.matrices(&[(name("ffn_up"), 2 * wide)], width)?
            } else {
                self.matrices(&[(name("ffn_gate"), wide), (name("ffn_up"), wide)], width)?
            };
            let down = self.matrices(&[(name("ffn_down"), width)], wide)?;
            return Ok(vec![FeedForward { gate_up, down }]);
        };
        let stacks = [
            self.tensor(&name("ffn_gate_exps"), &[count, wide, width])?,
            self.tensor(&name("ffn_up_exps"), &[count, wide, width])?,
            self.tensor(&name("ffn_down_exps"), &[count, width, wide])?,
        ];
        let expert = |expert| {
            let first = self.matrices.len();
            self.matrices.extend(stacks.map(|stack| stack.slice(expert)));
            FeedForward { gate_up: first..first + 2, down: first + 2..first + 3 }
        };
        Ok((0..count).map(expert).collect())
    }

    /// Phi-3 has a second set for short contexts. A cached beginning has to stay good however long
    /// its sequence grows, so the set for long ones is used throughout.
    fn rope_factors(&mut self, pairs: usize) -> Result<Option<Vector>> {
        let name = if self.has("rope_factors_long.weight") {
            self.tensor("rope_factors_short.weight", &[pairs])?;
            "rope_factors_long.weight"
        } else {
            "rope_freqs.weight"
        };
        self.has(name).then(|| self.vector(&[(name, [pairs])])).transpose()
    }

    fn has(&self, name: &str) -> bool {
        self.unclaimed.contains(name)
    }

    fn tensor(&mut self, name: &str, shape: &[usize]) -> Result<&'a TensorInfo> {
        self.unclaimed.remove(name);
        match self.gguf.tensors().get(name) {
            Some(tensor) if tensor.shape == shape => Ok(tensor),
            Some(tensor) => {
                Err(Error::Damaged(format!("tensor {name} is {:?}, not {shape:?}", tensor.shape)))
            }
            None => Err(Error::Damaged(format!("tensor {name} is missing"))),
        }
    }

    /// Each part is a name and a number of rows.
    fn matrices(&mut self, parts: &[(impl AsRef<str>, usize)], width: usize) -> Result<Matrices> {
        let first = self.matrices.len();
        for (name, rows) in parts {
            let tensor = self.tensor(name.as_ref(), &[*rows, width])?;
            self.matrices.push(tensor.clone());
        }
        Ok(first..self.matrices.len())
    }

    fn vector(&mut self, parts: &[(impl AsRef<str>, impl AsRef<[usize]>)]) -> Result<Vector> {
        let mut tensors = Vec::new();
        for (name, shape) in parts {
            let tensor = self.tensor(name.as_ref(), shape.as_ref())?;
            if tensor.dtype != GgmlDType::F32 {
                return Err(Error::Unsupported {
                    found: format!("{:?} for the tensor {}", tensor.dtype, name.as_ref()),
                    supported: "F32 for norms, biases, routers and rope factors",
                });
            }
            tensors.push(tensor.clone());
        }
        self.vectors.push(tensors);
        Ok(self.vectors.len() - 1)
    }
}

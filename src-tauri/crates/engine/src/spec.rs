//! What the decoder needs to know about a model, checked against the tensors in its file.

use conclave_kernels::Heads;

use crate::{
    Error, Result,
    gguf::{GgmlDType, Gguf},
};

pub const EMBEDDING: &str = "token_embd.weight";
/// Absent when the model shares it with the embedding.
pub const OUTPUT: &str = "output.weight";
pub const OUTPUT_NORM: &str = "output_norm.weight";
pub const LAYER_NORMS: [&str; 2] = ["attn_norm", "ffn_norm"];
pub const LAYER_MATRICES: [&str; 7] =
    ["attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"];

pub fn layer_tensor(layer: usize, part: &str) -> String {
    format!("blk.{layer}.{part}.weight")
}

#[derive(Debug, Clone)]
pub struct Spec {
    pub heads: Heads,
    pub width: usize,
    pub feed_forward: usize,
    pub vocabulary: usize,
    /// The longest sequence that the model was trained on.
    pub context: usize,
    pub rope_base: f32,
    pub epsilon: f32,
}

impl Spec {
    pub fn read(gguf: &Gguf) -> Result<Self> {
        refuse_unsupported(gguf)?;
        let optional = |key: &str| match gguf.int(&format!("llama.{key}"))? {
            Some(&size) if !(1..=1 << 24).contains(&size) => {
                Err(Error::Damaged(format!("llama.{key} is {size}")))
            }
            size => Ok(size.map(|&size| size as usize)),
        };
        let size = |key: &str| {
            optional(key)?.ok_or_else(|| Error::Damaged(format!("llama.{key} is missing")))
        };
        let (width, queries) = (size("embedding_length")?, size("attention.head_count")?);
        let heads = Heads {
            layers: size("block_count")?,
            queries,
            groups: optional("attention.head_count_kv")?.unwrap_or(queries),
            width: optional("attention.key_length")?.unwrap_or(width / queries),
        };
        let even = heads.width.is_multiple_of(2) && (2..=Heads::MOST_WIDTH).contains(&heads.width);
        if !even || !queries.is_multiple_of(heads.groups) || heads.layers > gguf.tensors().len() {
            return Err(Error::Damaged("its layers and attention heads do not add up".into()));
        }
        if let Some(part) = optional("rope.dimension_count")?.filter(|&part| part != heads.width) {
            let found = format!("rope over {part} of a head's {} values", heads.width);
            return Err(Error::Unsupported { found, supported: "rope over whole heads" });
        }
        let spec = Self {
            heads,
            width,
            feed_forward: size("feed_forward_length")?,
            vocabulary: gguf.need(Gguf::texts, "tokenizer.ggml.tokens")?.len(),
            context: size("context_length")?,
            rope_base: gguf.float("llama.rope.freq_base")?.copied().unwrap_or(10_000.0),
            epsilon: *gguf.need(Gguf::float, "llama.attention.layer_norm_rms_epsilon")?,
        };
        if !(spec.rope_base >= 1.0 && (0.0..1.0).contains(&spec.epsilon)) {
            return Err(Error::Damaged(
                "its rope base or its norm's epsilon is out of range".into(),
            ));
        }
        spec.check_tensors(gguf)?;
        Ok(spec)
    }

    fn check_tensors(&self, gguf: &Gguf) -> Result<()> {
        let Self { width, feed_forward: wide, .. } = *self;
        let (q, kv) = (self.heads.queries * self.heads.width, self.heads.groups * self.heads.width);
        let shapes = [
            [q, width],
            [kv, width],
            [kv, width],
            [width, q],
            [wide, width],
            [wide, width],
            [width, wide],
        ];
        let mut expected = vec![
            (EMBEDDING.to_owned(), vec![self.vocabulary, width]),
            (OUTPUT_NORM.to_owned(), vec![width]),
        ];
        if gguf.tensors().contains_key(OUTPUT) {
            expected.push((OUTPUT.to_owned(), vec![self.vocabulary, width]));
        }
        for layer in 0..self.heads.layers {
            expected.extend(LAYER_NORMS.map(|part| (layer_tensor(layer, part), vec![width])));
            let matrices = LAYER_MATRICES.iter().zip(shapes);
            expected
                .extend(matrices.map(|(part, shape)| (layer_tensor(layer, part), shape.to_vec())));
        }
        let mut unused = gguf.tensors().clone();
        for (name, shape) in expected {
            let tensor = unused
                .remove(&name)
                .ok_or_else(|| Error::Damaged(format!("tensor {name} is missing")))?;
            if tensor.shape != shape || (shape.len() == 1 && tensor.dtype != GgmlDType::F32) {
                let found = format!("{:?} {:?}", tensor.dtype, tensor.shape);
                return Err(Error::Damaged(format!("tensor {name} is {found}, not {shape:?}")));
            }
        }
        // Running without a tensor that the model has, a bias say, would be silently wrong.
        match unused.into_keys().next() {
            Some(name) => Err(Error::Unsupported {
                found: format!("the tensor {name}"),
                supported: "plain llama layers",
            }),
            None => Ok(()),
        }
    }
}

fn refuse_unsupported(gguf: &Gguf) -> Result<()> {
    let refuse = |found: String, supported| Err(Error::Unsupported { found, supported });
    let architecture = gguf.need(Gguf::text, "general.architecture")?;
    if architecture != "llama" {
        return refuse(format!("the architecture {architecture:?}"), "the architecture \"llama\"");
    }
    if gguf.int("split.count")?.is_some_and(|&parts| parts > 1) {
        return refuse("several files".into(), "models in one file");
    }
    if gguf.int("llama.expert_count")?.is_some_and(|&experts| experts > 0) {
        return refuse("a mixture of experts".into(), "plain llama layers");
    }
    let mut stretched = false;
    for key in ["llama.rope.scaling.factor", "llama.rope.scale_linear"] {
        stretched |= gguf.float(key)?.is_some_and(|&factor| factor != 0.0 && factor != 1.0);
    }
    let scaling = match gguf.text("llama.rope.scaling.type")? {
        _ if gguf.tensors().contains_key("rope_freqs.weight") => "llama3",
        Some(kind) => kind,
        None if stretched => "linear",
        None => "none",
    };
    if scaling != "none" {
        return refuse(format!("the rope scaling {scaling:?}"), "rope without scaling");
    }
    Ok(())
}

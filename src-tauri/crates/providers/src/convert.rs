//! Quantizes a checkpoint, tensor by tensor, into a GGUF file that llama.cpp loads too.

use std::{collections::HashSet, fs::File, io::BufWriter, path::Path};

use candle_core::{Tensor, quantized::QTensor};
use conclave_engine::gguf::{GgmlDType, Value, Writer};
use rayon::prelude::*;

use crate::{
    Entry, Quantization, Result, Stage, Watcher,
    checkpoint::{Checkpoint, Weight},
    supported::{Config, Description, unsupported},
};

/// What the file is called while it is made.
pub const QUANTIZED: &str = "model.gguf.new";
/// A model with fewer parameters loses too much at four bits.
const LEAST_FOR_FOUR_BITS: usize = 1_000_000_000;
/// Heads' worth of rows that are read at once, each quantized by a thread.
const HEADS_AT_ONCE: usize = 8;
/// Takes the place of a head where no rows are rotated.
const ROWS_AT_ONCE: usize = 128;
const LAYER_PARTS: [(&str, &str); 9] = [
    ("input_layernorm", "attn_norm"),
    ("self_attn.q_proj", "attn_q"),
    ("self_attn.k_proj", "attn_k"),
    ("self_attn.v_proj", "attn_v"),
    ("self_attn.o_proj", "attn_output"),
    ("post_attention_layernorm", "ffn_norm"),
    ("mlp.gate_proj", "ffn_gate"),
    ("mlp.up_proj", "ffn_up"),
    ("mlp.down_proj", "ffn_down"),
];

struct Planned<'a> {
    name: String,
    weight: &'a Weight,
    dtype: GgmlDType,
    rotated: bool,
}

pub fn to_gguf(
    checkpoint: &Checkpoint,
    description: &Description,
    entry: &Entry,
    target: &Path,
    watcher: &mut Watcher,
) -> Result<()> {
    let sizes = checkpoint.weights.values().map(|weight| weight.shape.iter().product::<usize>());
    let quantization = entry.quantization.unwrap_or(match sizes.sum() {
        ..LEAST_FOR_FOUR_BITS => Quantization::Q8_0,
        _ => Quantization::Q4KM,
    });
    let config = &description.config;
    let (plan, metadata) =
        (plan(checkpoint, config, quantization)?, metadata(description, entry, quantization));
    let head = config.hidden_size / config.num_attention_heads;
    write(checkpoint, (&plan, &metadata), head, target, watcher)
}

/// For a helper, which only Conclave reads: its matrices get eight bits, and all keep their names.
pub fn shrink(checkpoint: &Checkpoint, target: &Path, watcher: &mut Watcher) -> Result<()> {
    let plan = checkpoint.weights.iter().map(|(name, weight)| {
        let dtype = if weight.shape.len() == 1 { GgmlDType::F32 } else { GgmlDType::Q8_0 };
        Planned { name: name.clone(), weight, dtype, rotated: false }
    });
    write(checkpoint, (&Vec::from_iter(plan), &[]), ROWS_AT_ONCE, target, watcher)
}

/// Each thread quantizes `head` rows at a time.
fn write(
    checkpoint: &Checkpoint,
    (plan, metadata): (&[Planned], &[(String, Value)]),
    head: usize,
    target: &Path,
    watcher: &mut Watcher,
) -> Result<()> {
    let tensors: Vec<_> = plan
        .iter()
        .map(|tensor| (tensor.name.clone(), tensor.dtype, tensor.weight.shape.clone()))
        .collect();
    let mut writer = Writer::new(BufWriter::new(File::create(target)?), metadata, &tensors)?;
    let total =
        plan.iter().map(|tensor| tensor.weight.shape.iter().product::<usize>() as u64).sum::<u64>();
    let mut done = 0;
    for tensor in plan {
        let count = if let [rows, _] = tensor.weight.shape[..] { rows } else { 1 };
        for first in (0..count).step_by(head * HEADS_AT_ONCE) {
            let rows =
                checkpoint.rows(tensor.weight, first..count.min(first + head * HEADS_AT_ONCE))?;
            let pieces = rows.chunk(rows.dim(0)?.div_ceil(head), 0)?;
            let quantized = pieces.par_iter().map(|piece| quantize(piece, tensor));
            let quantized = quantized.collect::<Result<Vec<_>>>()?;
            quantized.iter().try_for_each(|bytes| writer.data(bytes))?;
            done += rows.elem_count() as u64;
            watcher.report(Stage::Quantizing, 2 * done, 2 * total)?;
        }
    }
    Ok(writer.finish()?.get_ref().sync_all()?)
}

fn quantize(rows: &Tensor, tensor: &Planned) -> Result<Vec<u8>> {
    let (count, width) = rows.dims2()?;
    // A checkpoint rotates the halves of a head, and GGUF's llama layout adjacent pairs.
    let rows = if tensor.rotated {
        rows.reshape((2, count / 2, width))?.transpose(0, 1)?.reshape((count, width))?
    } else {
        rows.force_contiguous()?
    };
    Ok(match tensor.dtype {
        GgmlDType::Q4K => crate::q4k::quantize(&rows.flatten_all()?.to_vec1()?),
        dtype => QTensor::quantize(&rows, dtype)?.data()?.into_owned(),
    })
}

fn plan<'a>(
    checkpoint: &'a Checkpoint,
    config: &Config,
    quantization: Quantization,
) -> Result<Vec<Planned<'a>>> {
    // More layers than weights end in a weight that is missing.
    let layers = config.num_hidden_layers.min(checkpoint.weights.len());
    // Q4_K_M spends more bits on the first and last eighth of the layers, and on every third between.
    let sensitive = |layer: usize| {
        layer < layers / 8 || layer >= 7 * layers / 8 || (layer - layers / 8) % 3 == 2
    };
    let mut names = vec![
        ("model.embed_tokens".to_owned(), "token_embd".to_owned(), true),
        ("model.norm".into(), "output_norm".into(), false),
    ];
    if !config.tie_word_embeddings {
        names.push(("lm_head".into(), "output".into(), true));
    }
    for layer in 0..layers {
        let more_bits = |part| sensitive(layer) && ["attn_v", "ffn_down"].contains(&part);
        names.extend(LAYER_PARTS.map(|(from, to)| {
            (format!("model.layers.{layer}.{from}"), format!("blk.{layer}.{to}"), more_bits(to))
        }));
    }
    // Leaving out a weight that the model has, a bias say, would be silently wrong.
    let used: HashSet<_> = names.iter().map(|name| format!("{}.weight", name.0)).collect();
    let idle = |name: &str| name == "lm_head.weight" || name.ends_with("rotary_emb.inv_freq");
    if let Some(name) = checkpoint.weights.keys().find(|name| !used.contains(*name) && !idle(name))
    {
        return Err(unsupported(format!("the weight {name}")));
    }
    let planned = |(from, to, more_bits): (String, String, bool)| {
        let weight = checkpoint
            .weights
            .get(&format!("{from}.weight"))
            .filter(|weight| matches!(weight.shape.len(), 1 | 2) && !weight.shape.contains(&0))
            .ok_or_else(|| unsupported(format!("no usable {from}")))?;
        let fits = |dtype: GgmlDType| weight.shape[1].is_multiple_of(dtype.block_size());
        let dtype = match quantization {
            _ if weight.shape.len() == 1 => GgmlDType::F32,
            _ if !fits(GgmlDType::Q8_0) => GgmlDType::F16,
            _ if !fits(GgmlDType::Q4K) => GgmlDType::Q8_0,
            Quantization::Q8_0 => GgmlDType::Q8_0,
            Quantization::Q4KM if more_bits => GgmlDType::Q6K,
            Quantization::Q4KM => GgmlDType::Q4K,
        };
        Ok(Planned {
            rotated: to.ends_with("attn_q") || to.ends_with("attn_k"),
            name: format!("{to}.weight"),
            weight,
            dtype,
        })
    };
    names.into_iter().map(planned).collect()
}

fn metadata(
    description: &Description,
    entry: &Entry,
    quantization: Quantization,
) -> Vec<(String, Value)> {
    let Description { config, tokens, .. } = description;
    let (int, text) =
        (|value: usize| Value::Int(value as i64), |value: &str| Value::Text(value.into()));
    let metadata = [
        ("general.architecture", text(&config.model_type)),
        ("general.name", text(&entry.title)),
        ("general.license", text(&entry.license)),
        ("general.file_type", int(if quantization == Quantization::Q8_0 { 7 } else { 15 })),
        ("general.quantization_version", int(2)),
        ("*.context_length", int(config.max_position_embeddings)),
        ("*.embedding_length", int(config.hidden_size)),
        ("*.feed_forward_length", int(config.intermediate_size)),
        ("*.block_count", int(config.num_hidden_layers)),
        ("*.attention.head_count", int(config.num_attention_heads)),
        ("*.attention.head_count_kv", int(config.num_key_value_heads)),
        ("*.attention.layer_norm_rms_epsilon", Value::Float(config.rms_norm_eps)),
        ("*.rope.dimension_count", int(config.hidden_size / config.num_attention_heads)),
        ("*.rope.freq_base", Value::Float(config.rope_theta)),
        ("*.vocab_size", int(tokens.len())),
        ("tokenizer.ggml.model", text("gpt2")),
        ("tokenizer.ggml.pre", text(description.pre_tokenizer)),
        ("tokenizer.ggml.tokens", Value::Texts(tokens.iter().map(|is| is.0.clone()).collect())),
        ("tokenizer.ggml.token_type", Value::Ints(tokens.iter().map(|is| is.1).collect())),
        ("tokenizer.ggml.merges", Value::Texts(description.merges.clone())),
        ("tokenizer.ggml.eos_token_id", int(description.end)),
        ("tokenizer.ggml.add_bos_token", Value::Bool(false)),
        ("tokenizer.chat_template", text(&description.template)),
    ];
    let beginning = description.beginning.map(|id| ("tokenizer.ggml.bos_token_id", int(id)));
    let named = |(key, value): (&str, Value)| (key.replace('*', &config.model_type), value);
    metadata.into_iter().chain(beginning).map(named).collect()
}

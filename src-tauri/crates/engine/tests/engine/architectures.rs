//! Each architecture against llama.cpp's logits, on the models of `references/models.toml`.

use std::{collections::BTreeMap, sync::LazyLock};

use conclave_engine::{
    ModelFile, Request, Sampling,
    gguf::{GgmlDType, Value},
};
use serde::Deserialize;

use crate::{
    generating::{replies, request},
    references::{read, recorded, uniform},
    tiny::{self, Parts},
};

/// The same as in `scripts/architectures.py`.
const BOUND: f32 = 0.005;
const ROUNDED_BOUND: f32 = 0.1;
const RECORDED_ROWS: usize = 50;
const LETTERS: usize = 26;

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Model {
    like: Option<String>,
    mistake: Option<String>,
    architecture: Option<String>,
    tokens: Option<usize>,
    settings: toml::Table,
    tensors: Shapes,
    layers: BTreeMap<String, Shapes>,
}

type Shapes = BTreeMap<String, Vec<usize>>;

static MODELS: LazyLock<BTreeMap<String, Model>> =
    LazyLock::new(|| toml::from_str(&read(recorded("models.toml"))).unwrap());

fn described(name: &str) -> Model {
    let own = MODELS[name].clone();
    let mut base = own.like.as_deref().map(described).unwrap_or_default();
    for (layers, shapes) in own.layers {
        base.layers.entry(layers).or_default().extend(shapes);
    }
    Model {
        architecture: own.architecture.or(base.architecture),
        tokens: own.tokens.or(base.tokens),
        settings: base.settings.into_iter().chain(own.settings).collect(),
        tensors: base.tensors.into_iter().chain(own.tensors).collect(),
        layers: base.layers,
        ..own
    }
}

fn right_models() -> impl Iterator<Item = &'static str> {
    MODELS.iter().filter(|(_, model)| model.mistake.is_none()).map(|(name, _)| name.as_str())
}

pub fn parts(name: &str, matrices: GgmlDType) -> Parts {
    let Model { architecture, settings, tensors, layers, .. } = described(name);
    let architecture = architecture.unwrap();
    let letters: Vec<_> = ('a'..='z').map(|letter| (letter.to_string(), 1)).collect();
    let mut parts = Parts::with_vocabulary(&letters);
    parts.set("general.architecture", tiny::text(&architecture));
    for (key, value) in &settings {
        let value = match value {
            toml::Value::Integer(number) => Value::Int(*number),
            toml::Value::Float(number) => Value::Float(*number as f32),
            toml::Value::Array(items) => {
                let number =
                    |item: &toml::Value| item.as_integer().or(item.as_bool().map(i64::from));
                Value::Ints(items.iter().filter_map(number).collect())
            }
            other => tiny::text(other.as_str().unwrap()),
        };
        parts.set(&format!("{architecture}.{key}"), value);
    }
    for layer in 0..settings["block_count"].as_integer().unwrap() {
        let mut tensors = tensors.clone();
        for (_, shapes) in layers.iter().filter(|(named, _)| named.contains(&layer.to_string())) {
            tensors.extend(shapes.clone());
        }
        for (name, shape) in tensors.iter().filter(|(_, shape)| !shape.is_empty()) {
            let name = name.replace("blk.", &format!("blk.{layer}."));
            let weight = |x: f64| match shape[..] {
                [_, .., width] => ((x - 0.5) * (4.0 / (width as f64).sqrt())) as f32,
                _ if name.ends_with("ssm_a") => (-x * x) as f32,
                _ if architecture == "gemma4" && name.ends_with("q_norm.weight") => {
                    ((x + 0.5) / 4.0) as f32
                }
                _ => (x + 0.5) as f32,
            };
            let values = uniform(&name, shape.iter().product()).map(weight).collect();
            let exact = shape.len() == 1 || name.contains("gate_inp") || name.contains("conv1d");
            parts.add(&name, if exact { GgmlDType::F32 } else { matrices }, shape, values);
        }
    }
    parts
}

/// The distance of a row from llama.cpp's as a share of its length, averaged over the rows.
fn error(name: &str, matrices: GgmlDType, reference: &str) -> f32 {
    let ids = uniform("ids", described(name).tokens.unwrap());
    let ids: Vec<_> = ids.map(|x| (x * LETTERS as f64) as u32).collect();
    let ours = tiny::logits(&tiny::open(&parts(name, matrices).bytes()).unwrap(), &ids);
    let theirs = std::fs::read(recorded(&format!("{reference}.logits"))).unwrap();
    let theirs: Vec<_> = theirs.as_chunks().0.iter().map(|&x| f32::from_le_bytes(x)).collect();
    assert_eq!(theirs.len(), RECORDED_ROWS * LETTERS);
    let step = ids.len() / RECORDED_ROWS;
    let rows = ours.iter().skip(step - 1).step_by(step).zip(theirs.chunks(LETTERS));
    let distance = |(ours, theirs): (&Vec<f32>, &[f32])| {
        let apart: f32 = ours.iter().zip(theirs).map(|(a, b)| (a - b).powi(2)).sum();
        (apart / theirs.iter().map(|b| b * b).sum::<f32>()).sqrt()
    };
    rows.map(distance).sum::<f32>() / RECORDED_ROWS as f32
}

#[test]
fn logits_are_those_of_llama_cpp() {
    tiny::on_every_device(|| {
        for name in right_models() {
            for (matrices, bound) in [(GgmlDType::F32, BOUND), (GgmlDType::Q8_0, ROUNDED_BOUND)] {
                let error = error(name, matrices, name);
                assert!(error < bound, "{name}, {matrices:?}: {error}");
            }
        }
    });
}

#[test]
fn one_wrong_detail_breaks_the_bound() {
    for (name, model) in MODELS.iter().filter(|(_, model)| model.mistake.is_some()) {
        let error = error(name, GgmlDType::F32, model.like.as_ref().unwrap());
        assert!(error > 2.0 * BOUND, "{name}: {error}");
    }
}

#[test]
fn neither_a_batch_nor_a_cache_changes_a_reply() {
    tiny::on_every_device(|| {
        let request = |n: u32| {
            let mut request = request((0..150).chain(n..20 * n), n.into());
            request.prompt.iter_mut().for_each(|id| *id %= LETTERS as u32);
            request
        };
        let requests: Vec<_> = (1..5).map(request).collect();
        for name in right_models() {
            // candle sums in an order that depends on the batch, which rounding would magnify.
            let dtype = if tiny::is_on_candle() { GgmlDType::F32 } else { GgmlDType::Q8_0 };
            let file = tiny::open(&parts(name, dtype).bytes()).unwrap();
            let together = replies(&mut tiny::load(&file, 2), &requests, &[]);
            for (reply, request) in together.iter().zip(requests.chunks(1)) {
                let alone = replies(&mut tiny::load(&file, 1), request, &[]);
                assert_eq!(reply.text, alone[0].text, "{name}");
            }
        }
    });
}

/// Messages of 40 letters, each ended by the vocabulary's last, and then `rest`.
fn conversation(messages: u32, rest: impl Iterator<Item = u32>) -> Request {
    let message = |n: u32| (0..39).map(move |at| (at * (n + 1)) % 25).chain([25]);
    let prompt = (0..messages).flat_map(message).chain(rest.map(|id| id % 25)).collect();
    Request { prompt, ..request([], 1) }
}

fn recurrent() -> ModelFile {
    let dtype = if tiny::is_on_candle() { GgmlDType::F32 } else { GgmlDType::Q8_0 };
    let mut parts = parts("qwen35", dtype);
    tiny::open(&parts.set("tokenizer.ggml.eos_token_id", Value::Int(25)).bytes()).unwrap()
}

#[test]
fn a_recurrent_model_goes_on_from_the_end_of_a_message_or_a_known_fork() {
    tiny::on_every_device(|| {
        let file = recurrent();
        let mut engine = tiny::load(&file, 2);
        for (requests, cached) in [
            (vec![conversation(2, 0..30)], vec![0]),
            (vec![conversation(3, 0..5)], vec![80]),
            (vec![conversation(1, 7..50)], vec![40]),
            // The first prompt to part inside a message reads that again, and leaves a state there.
            (vec![conversation(1, (7..30).chain(0..9))], vec![40]),
            (vec![conversation(1, (7..30).chain(1..9))], vec![63]),
            (vec![conversation(0, 3..99), conversation(0, (3..70).chain(0..9))], vec![0, 67]),
        ] {
            let together = replies(&mut engine, &requests, &[]);
            assert_eq!(Vec::from_iter(together.iter().map(|it| it.cached_tokens)), cached);
            for (reply, request) in together.iter().zip(requests.chunks(1)) {
                assert_eq!(reply.text, replies(&mut tiny::load(&file, 1), request, &[])[0].text);
            }
        }
    });
}

#[test]
fn a_recurrent_model_goes_on_from_inside_the_last_message_that_it_read_ahead() {
    let (mut engine, later) = (tiny::load(&recurrent(), 1), conversation(2, 0..9));
    let ahead = [&later.prompt[..70], &[25, 1, 2]].concat();
    replies(&mut engine, &[conversation(0, 3..9)], &[ahead]);
    assert_eq!(replies(&mut engine, &[later], &[])[0].cached_tokens, 69);
}

#[test]
fn a_vector_may_be_a_row_of_halves() {
    let (name, mut parts) = ("blk.0.ffn_gate_inp_shexp.weight", parts("qwen35moe", GgmlDType::F32));
    let [plain, other] =
        [(GgmlDType::F32, &[64][..]), (GgmlDType::BF16, &[1, 64])].map(|(dtype, shape)| {
            parts.add(name, dtype, shape, (0..64).map(|at| at as f32 / 64.0).collect());
            tiny::logits(&tiny::open(&parts.bytes()).unwrap(), &[3, 1, 4])
        });
    assert_eq!(plain, other);
}

#[test]
fn recurrent_states_count_in_the_budget() {
    let file = recurrent();
    let (mut engine, shape) = (tiny::load(&file, 1), file.shape());
    let requests = [conversation(7, 0..9), conversation(0, 1..300), conversation(0, 2..300)];
    let unbounded = replies(&mut engine, &requests[..1], &[]);
    assert_eq!(engine.cache_bytes(), 384 * shape.token_bytes + shape.sequence_bytes);

    let (mut engine, budget) = (tiny::load(&file, 1), file.cache_bytes(384));
    engine.set_cache_budget(budget);
    assert_eq!(replies(&mut engine, &requests, &[])[0].text, unbounded[0].text);
    assert!(engine.cache_bytes() <= budget);
}

/// Such a model soon goes in circles, so many of its tokens are guessed.
#[test]
fn guesses_do_not_change_what_is_written() {
    for name in ["llama", "gemma4-small"] {
        let file = tiny::open(&parts(name, GgmlDType::Q8_0).bytes()).unwrap();
        let requests = [0, 1].map(|n| Request {
            sampling: Sampling::GREEDY,
            most_tokens: 120,
            ..conversation(n, 0..9)
        });
        for (reply, request) in
            replies(&mut tiny::load(&file, 2), &requests, &[]).iter().zip(&requests)
        {
            let written: Vec<_> =
                reply.text.bytes().map(|letter| u32::from(letter - b'a')).collect();
            let rows = tiny::logits(&file, &[&request.prompt[..], &written[..119]].concat());
            let best = |row: &Vec<f32>| (0..).zip(row).max_by(|a, b| a.1.total_cmp(b.1)).unwrap().0;
            assert_eq!(
                written,
                Vec::<u32>::from_iter(rows[request.prompt.len() - 1..].iter().map(best))
            );
        }
    }
}

#[test]
fn a_recurrent_model_can_take_back_a_thinking_tag() {
    let mut tokens: Vec<_> = ('a'..='z').map(|letter| (letter.to_string(), 1)).collect();
    tokens.splice(..12, ["<think", ">"].repeat(6).into_iter().map(|token| (token.to_owned(), 1)));
    let mut parts = parts("qwen35", GgmlDType::Q8_0);
    parts.metadata.extend(Parts::with_vocabulary(&tokens).metadata);
    let mut request = Request { most_tokens: 300, ..conversation(1, 0..9) };
    request.sampling.temperature = 9.0;
    let text = replies(&mut tiny::load(&tiny::open(&parts.bytes()).unwrap(), 1), &[request], &[])
        .remove(0)
        .text;
    assert!(text.contains("<think") && !text.contains("<think>"), "{text}");
}

#[test]
fn a_window_in_unnamed_layers_bounds_the_context() {
    assert_eq!(tiny::open(&parts("phi3", GgmlDType::F32).bytes()).unwrap().context(), 4096);
}

#[test]
fn a_setting_is_accepted_only_if_it_is_followed() {
    let pattern = |layers: &[i64]| Value::Ints(layers.to_vec());
    for (name, key, followed, other) in [
        ("smollm3", "attention.rope_pattern", pattern(&[1, 1, 1, 0, 1, 1, 1, 0]), pattern(&[1; 8])),
        ("gemma3", "attention.sliding_window_pattern", Value::Int(6), Value::Int(2)),
        ("gemma3", "final_logit_softcapping", Value::Float(0.0), Value::Float(30.0)),
        ("qwen3", "attention.causal", Value::Bool(true), Value::Bool(false)),
        ("qwen3", "attention.value_length", Value::Int(32), Value::Int(16)),
        ("qwen3", "pooling_type", Value::Int(0), Value::Int(3)),
        ("qwen3moe", "expert_weights_scale", Value::Float(0.0), Value::Float(2.5)),
    ] {
        let (key, mut parts) = (format!("{name}.{key}"), parts(name, GgmlDType::F32));
        tiny::open(&parts.set(&key, followed).bytes()).unwrap();
        tiny::assert_refused(tiny::open(&parts.set(&key, other).bytes()), &key);
    }
}

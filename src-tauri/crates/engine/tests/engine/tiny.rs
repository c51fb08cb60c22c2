//! A small model with seeded random weights and a vocabulary of single bytes.

use candle_core::{Device, Tensor, quantized::QTensor};
use conclave_engine::{
    Engine, ModelFile, Stop,
    gguf::{GgmlDType, Value, Writer},
};
use rand::{Rng, SeedableRng};

const TEMPLATE: &str = "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}<|im_start|>assistant\n";
pub const START: u32 = 0;
pub const END: u32 = 1;

pub fn text(value: &str) -> Value {
    Value::Text(value.into())
}

pub fn bytes(changes: &[(&str, Value)], extra_tensor: Option<&str>) -> Vec<u8> {
    let symbols = (0x21..=0x143u32)
        .filter(|code| !matches!(code, 0x7f..=0xa0 | 0xad))
        .map(|code| char::from_u32(code).unwrap().to_string());
    let tokens: Vec<_> =
        ["<|im_start|>", "<|im_end|>", "ab"].map(String::from).into_iter().chain(symbols).collect();
    let sizes = [
        ("context_length", 4096),
        ("embedding_length", 128),
        ("feed_forward_length", 96),
        ("block_count", 2),
        ("attention.head_count", 4),
        ("attention.head_count_kv", 2),
    ];
    let mut metadata: std::collections::BTreeMap<_, _> =
        sizes.map(|(key, size)| (format!("llama.{key}"), Value::Int(size))).into();
    let rest = [
        ("general.architecture", text("llama")),
        ("llama.attention.layer_norm_rms_epsilon", Value::Float(1e-5)),
        ("tokenizer.ggml.model", text("gpt2")),
        ("tokenizer.ggml.pre", text("smollm")),
        (
            "tokenizer.ggml.token_type",
            Value::Ints((0..tokens.len()).map(|id| if id < 2 { 3 } else { 1 }).collect()),
        ),
        ("tokenizer.ggml.tokens", Value::Texts(tokens.clone())),
        ("tokenizer.ggml.merges", Value::Texts(vec!["a b".into()])),
        ("tokenizer.chat_template", text(TEMPLATE)),
    ];
    metadata
        .extend(rest.iter().chain(changes).map(|(key, value)| (key.to_string(), value.clone())));

    let mut shapes = vec![
        ("token_embd".to_owned(), vec![tokens.len(), 128]),
        ("output".into(), vec![tokens.len(), 128]),
        ("output_norm".into(), vec![128]),
    ];
    for layer in 0..2 {
        let matrices = [
            ("attn_q", 128, 128),
            ("attn_k", 64, 128),
            ("attn_v", 64, 128),
            ("attn_output", 128, 128),
            ("ffn_gate", 96, 128),
            ("ffn_up", 96, 128),
            ("ffn_down", 128, 96),
        ];
        shapes.extend(
            matrices.map(|(part, rows, width)| (format!("blk.{layer}.{part}"), vec![rows, width])),
        );
        shapes.extend(
            ["attn_norm", "ffn_norm"].map(|part| (format!("blk.{layer}.{part}"), vec![128])),
        );
    }
    shapes.extend(extra_tensor.map(|name| (name.to_owned(), vec![128])));
    let typed = |(name, shape): (String, Vec<usize>)| {
        (name + ".weight", if shape.len() == 1 { GgmlDType::F32 } else { GgmlDType::Q8_0 }, shape)
    };
    let tensors: Vec<_> = shapes.into_iter().map(typed).collect();

    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let mut writer =
        Writer::new(Vec::new(), &metadata.into_iter().collect::<Vec<_>>(), &tensors).unwrap();
    for (_, dtype, shape) in &tensors {
        let range = if shape.len() == 1 { 0.5..1.5f32 } else { -0.25..0.25 };
        let values = (0..shape.iter().product()).map(|_| rng.random_range(range.clone())).collect();
        let tensor = Tensor::from_vec(values, shape.as_slice(), &Device::Cpu).unwrap();
        writer.data(&QTensor::quantize(&tensor, *dtype).unwrap().data().unwrap()).unwrap();
    }
    writer.finish().unwrap()
}

pub fn open(bytes: &[u8]) -> conclave_engine::Result<ModelFile> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    ModelFile::open(file.path())
}

pub fn file() -> ModelFile {
    open(&bytes(&[], None)).unwrap()
}

pub fn engine(threads: usize) -> Engine {
    Engine::load(&file(), threads, &Stop::default(), &mut |_| {}).unwrap()
}

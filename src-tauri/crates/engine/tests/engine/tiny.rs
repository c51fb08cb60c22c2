//! A small model with seeded random weights and a vocabulary of single bytes.

use std::{cell::Cell, collections::BTreeMap};

use candle_core::{Device, Tensor, quantized::QTensor};
use conclave_engine::{
    DeviceKind, Engine, ModelFile, Processor, Result, Stop,
    gguf::{GgmlDType, Value, Writer},
};
use rand::{Rng, SeedableRng};
use tempfile::NamedTempFile;

const TEMPLATE: &str = "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}<|im_start|>assistant\n";
pub const START: u32 = 0;
pub const END: u32 = 1;

pub fn text(value: &str) -> Value {
    Value::Text(value.into())
}

/// What a model file is written from.
#[derive(Default)]
pub struct Parts {
    pub metadata: BTreeMap<String, Value>,
    pub tensors: BTreeMap<String, QTensor>,
}

impl Parts {
    /// Each token comes with its type.
    pub fn with_vocabulary(tokens: &[(impl ToString, i64)]) -> Self {
        let (tokens, kinds) = tokens.iter().map(|(token, kind)| (token.to_string(), *kind)).unzip();
        let metadata = [
            ("tokenizer.ggml.model", text("gpt2")),
            ("tokenizer.ggml.pre", text("smollm")),
            ("tokenizer.ggml.token_type", Value::Ints(kinds)),
            ("tokenizer.ggml.tokens", Value::Texts(tokens)),
            ("tokenizer.ggml.merges", Value::Texts(vec!["a b".into()])),
            ("tokenizer.chat_template", text(TEMPLATE)),
        ];
        let metadata = metadata.map(|(key, value)| (key.into(), value)).into();
        Self { metadata, ..Self::default() }
    }

    pub fn set(&mut self, key: &str, value: Value) -> &mut Self {
        self.metadata.insert(key.into(), value);
        self
    }

    pub fn add(&mut self, name: &str, dtype: GgmlDType, shape: &[usize], values: Vec<f32>) {
        let tensor = Tensor::from_vec(values, shape, &Device::Cpu).unwrap();
        self.tensors.insert(name.into(), QTensor::quantize(&tensor, dtype).unwrap());
    }

    pub fn bytes(&self) -> Vec<u8> {
        let metadata: Vec<_> = self.metadata.clone().into_iter().collect();
        let about =
            |(name, t): (&String, &QTensor)| (name.clone(), t.dtype(), t.shape().dims().to_vec());
        let tensors: Vec<_> = self.tensors.iter().map(about).collect();
        let mut writer = Writer::new(Vec::new(), &metadata, &tensors).unwrap();
        self.tensors.values().for_each(|tensor| writer.data(&tensor.data().unwrap()).unwrap());
        writer.finish().unwrap()
    }
}

pub fn parts() -> Parts {
    parts_of(GgmlDType::Q8_0)
}

fn parts_of(matrices: GgmlDType) -> Parts {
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
    let kinds = (0..).map(|id| if id <= END { 3 } else { 1 });
    let mut parts = Parts::with_vocabulary(&tokens.iter().zip(kinds).collect::<Vec<_>>());
    for (key, size) in sizes {
        parts.set(&format!("llama.{key}"), Value::Int(size));
    }
    parts.set("general.architecture", text("llama"));
    parts.set("llama.attention.layer_norm_rms_epsilon", Value::Float(1e-5));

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
        let name = |part| format!("blk.{layer}.{part}");
        shapes.extend(matrices.map(|(part, rows, width)| (name(part), vec![rows, width])));
        shapes.extend(["attn_norm", "ffn_norm"].map(|part| (name(part), vec![128])));
    }
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    for (name, shape) in shapes {
        let (dtype, range) = match shape.len() {
            1 => (GgmlDType::F32, 0.5..1.5f32),
            _ => (matrices, -0.25..0.25),
        };
        let values = (0..shape.iter().product()).map(|_| rng.random_range(range.clone())).collect();
        parts.add(&format!("{name}.weight"), dtype, &shape, values);
    }
    parts
}

pub fn file_of(bytes: &[u8]) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}

pub fn open(bytes: &[u8]) -> Result<ModelFile> {
    ModelFile::open(file_of(bytes).path())
}

#[track_caller]
pub fn assert_refused(opened: Result<ModelFile>, expected: &str) {
    let message = opened.err().expect(expected).to_string();
    assert!(message.contains(expected), "{message}");
}

pub fn file() -> ModelFile {
    open(&parts().bytes()).unwrap()
}

thread_local! {
    static DEVICE: Cell<Option<DeviceKind>> = const { Cell::new(None) };
}

/// Runs a test on Conclave's kernels, and then on candle's for each device that this build has.
pub fn on_every_device(test: impl Fn()) {
    for device in [None].into_iter().chain(DeviceKind::BUILT.iter().copied().map(Some)) {
        println!("on {device:?}");
        DEVICE.set(device);
        test();
    }
}

pub fn is_on_candle() -> bool {
    DEVICE.get().is_some()
}

pub fn load(file: &ModelFile, threads: usize) -> Engine {
    let device = DEVICE.get().map(|kind| conclave_engine::Device::open(kind).unwrap());
    let processor = Processor { threads, device, may_fall_back: false };
    processor.load(file, file.context().min(8192), &Stop::default(), &mut |_| {}).unwrap()
}

/// candle's sums depend on the batch in their last bit, which rounding to bytes for a quantized
/// product can turn into another word. So there the weights are floats.
pub fn engine(threads: usize) -> Engine {
    let matrices = if is_on_candle() { GgmlDType::F32 } else { GgmlDType::Q8_0 };
    load(&open(&parts_of(matrices).bytes()).unwrap(), threads)
}

pub fn logits(file: &ModelFile, ids: &[u32]) -> Vec<Vec<f32>> {
    let mut rows = Vec::new();
    load(file, 1).logits(ids, &Stop::default(), &mut |row| rows.push(row.to_vec())).unwrap();
    rows
}

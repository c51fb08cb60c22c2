//! A model of one layer and three tokens, as a checkpoint and as GGUF files.

use std::{collections::BTreeMap, io::Cursor, sync::LazyLock};

use candle_core::{DType, Device, Tensor, quantized::gguf_file};
use serde_json::{Value, json};

use crate::Home;

const WIDTH: usize = 256;

/// Contents, by the file's path.
pub type Files = BTreeMap<String, Vec<u8>>;

pub struct Checkpoint {
    /// By the file's name.
    pub json: Value,
    pub shapes: Vec<(String, Vec<usize>)>,
    pub shards: usize,
}

impl Default for Checkpoint {
    fn default() -> Self {
        let attention = ["q", "k", "v", "o"].map(|part| format!("layers.0.self_attn.{part}_proj"));
        let mlp = ["gate", "up", "down"].map(|part| format!("layers.0.mlp.{part}_proj"));
        let norms = ["input", "post_attention"].map(|part| format!("layers.0.{part}_layernorm"));
        let mut shapes =
            vec![("embed_tokens".to_owned(), vec![3, WIDTH]), ("norm".into(), vec![WIDTH])];
        shapes.extend(attention.into_iter().chain(mlp).map(|name| (name, vec![WIDTH, WIDTH])));
        shapes.extend(norms.map(|name| (name, vec![WIDTH])));
        shapes.iter_mut().for_each(|(name, _)| *name = format!("model.{name}.weight"));
        let json = json!({
            "config.json": {
                "model_type": "llama", "hidden_size": WIDTH, "intermediate_size": WIDTH,
                "max_position_embeddings": 64, "num_attention_heads": 4, "num_hidden_layers": 1,
                "rms_norm_eps": 1e-5, "vocab_size": 3, "tie_word_embeddings": true, "eos_token_id": [0],
            },
            "tokenizer.json": {
                "added_tokens": [{"id": 0, "content": "<e>", "special": true}],
                "pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": false},
                "model": {"type": "BPE", "vocab": {"a": 1, "aa": 2}, "merges": [["a", "a"]]},
            },
            "tokenizer_config.json": {
                "chat_template": "{% for m in messages %}{{ m.content }}<e>{% endfor %}",
            },
        });
        Self { json, shapes, shards: 1 }
    }
}

impl Checkpoint {
    pub fn files(&self) -> Files {
        let (mut json, mut files) = (self.json.clone(), Files::new());
        let per_shard = self.shapes.len().div_ceil(self.shards);
        for (index, shapes) in self.shapes.chunks(per_shard).enumerate() {
            let name = match self.shards {
                1 => "model.safetensors".into(),
                _ => format!("model-{index}.safetensors"),
            };
            let tensor = |(weight, shape): &(String, Vec<usize>)| {
                if self.shards > 1 {
                    json["model.safetensors.index.json"]["weight_map"][weight] = json!(name);
                }
                let value = weight.len() as f32 / 64.0;
                let values = Tensor::full(value, &shape[..], &Device::Cpu).unwrap();
                (weight.clone(), values.to_dtype(DType::BF16).unwrap())
            };
            let file = tempfile::NamedTempFile::new().unwrap();
            candle_core::safetensors::save(&shapes.iter().map(tensor).collect(), &file).unwrap();
            files.insert(name, std::fs::read(file).unwrap());
        }
        let small = json.as_object().unwrap().iter();
        files.extend(small.map(|(name, json)| (name.clone(), json.to_string().into_bytes())));
        files
    }

    pub fn write(&self, home: &Home, folder: &str) {
        self.files()
            .iter()
            .for_each(|(name, bytes)| home.write(&format!("{folder}/{name}"), bytes));
    }
}

/// Quantized by the product itself.
pub static GGUF: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let home = Home::empty();
    Checkpoint::default().write(&home, "tiny");
    home.stdout(&["models", "add", "tiny", "--threads", "1"]);
    std::fs::read(home.data().join("models/tiny.gguf")).unwrap()
});

/// The same in two parts, whose names begin with `stem`.
pub fn split(stem: &str) -> Files {
    let mut whole = Cursor::new(&*GGUF);
    let content = gguf_file::Content::read(&mut whole).unwrap();
    let read = |name: &String| content.tensor(&mut whole, name, &Device::Cpu).unwrap();
    let tensors: Vec<_> = content.tensor_infos.keys().map(read).collect();
    let tensors: Vec<_> = content.tensor_infos.keys().map(String::as_str).zip(&tensors).collect();
    let part = |(index, some)| {
        let numbers =
            [("split.no", index), ("split.count", 2), ("split.tensors.count", tensors.len())];
        let numbers = numbers.map(|(key, number)| (key, gguf_file::Value::U32(number as u32)));
        let metadata = content.metadata.iter().map(|(key, value)| (key.as_str(), value));
        let metadata: Vec<_> =
            metadata.chain(numbers.iter().map(|(key, value)| (*key, value))).collect();
        let mut file = Cursor::new(Vec::new());
        gguf_file::write(&mut file, &metadata, some).unwrap();
        (format!("{stem}-0000{}-of-00002.gguf", index + 1), file.into_inner())
    };
    tensors.chunks(tensors.len().div_ceil(2)).enumerate().map(part).collect()
}

/// The same with no chat template.
pub fn without_template() -> Vec<u8> {
    let at = GGUF.windows(13).position(|bytes| bytes == b"chat_template").unwrap();
    [&GGUF[..at], b"x", &GGUF[at + 1..]].concat()
}

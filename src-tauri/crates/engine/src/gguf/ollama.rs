//! Ollama's converter writes some models in a way of its own. As a file is opened, its settings and
//! its table of tensors are brought into llama.cpp's form. The file itself is not changed.

use super::{Gguf, Value, tensor_bytes};

/// What the names of the image encoder's tensors and settings begin with.
const VISION_TENSORS: [&str; 2] = ["v.", "mm."];
const VISION_SETTINGS: [&str; 2] = ["gemma3.vision.", "gemma3.mm."];
/// llama.cpp's converter writes none of these.
const GEMMA_3_SIGNS: [&str; 5] = [
    "gemma3.mm.tokens_per_image",
    "gemma3.rope.global.freq_base",
    "gemma3.rope.local.freq_base",
    "tokenizer.ggml.add_padding_token",
    "tokenizer.ggml.add_unknown_token",
];
const GEMMA_3_EPSILON: &str = "gemma3.attention.layer_norm_rms_epsilon";
/// Google's format, in which the system text opens the first message of the user.
const GEMMA_3_TEMPLATE: &str = "{{ bos_token }}\
    {% for message in messages if message.role != 'system' %}\
    <start_of_turn>{{ 'model' if message.role == 'assistant' else 'user' }}{{ '\\n' }}\
    {% if loop.first and messages[0].role == 'system' %}{{ messages[0].content ~ '\\n\\n' }}{% endif %}\
    {{ message.content | trim }}<end_of_turn>{{ '\\n' }}\
    {% endfor %}\
    {% if add_generation_prompt %}<start_of_turn>model{{ '\\n' }}{% endif %}";
/// These tell Llama 3's vocabulary from any other.
const LLAMA_3_TOKENS: [(usize, &str); 2] =
    [(128_006, "<|start_header_id|>"), (128_009, "<|eot_id|>")];

fn begins_with(name: &str, starts: [&str; 2]) -> bool {
    starts.iter().any(|start| name.starts_with(start))
}

impl Gguf {
    /// A setting of the wrong type is left for whoever reads it to refuse.
    pub(super) fn translate_ollama(&mut self) {
        match self.text("general.architecture") {
            Ok(Some("gemma3")) if self.is_ollamas_gemma_3() => self.translate_gemma_3(),
            Ok(Some("llama")) => self.name_llama_3_pre_tokenizer(),
            _ => {}
        }
    }

    fn is_ollamas_gemma_3(&self) -> bool {
        GEMMA_3_SIGNS.iter().any(|&key| self.metadata.contains_key(key))
            || !self.metadata.contains_key(GEMMA_3_EPSILON)
            || self.tensors.keys().any(|name| begins_with(name, VISION_TENSORS))
    }

    fn translate_gemma_3(&mut self) {
        self.drop_vision();
        self.drop_tokens_without_embedding();
        for (theirs, ours, usual) in [
            ("gemma3.rope.global.freq_base", "gemma3.rope.freq_base", 1e6),
            ("gemma3.rope.local.freq_base", "gemma3.rope.freq_base_swa", 1e4),
        ] {
            let base = self.metadata.remove(theirs).unwrap_or(Value::Float(usual));
            self.supply(ours, base);
        }
        self.supply(GEMMA_3_EPSILON, Value::Float(1e-6));
        match self.int("gemma3.block_count") {
            // The 1B has Gemma 2's cap by mistake, and Ollama's own engine ignores it.
            Ok(Some(26)) => drop(self.metadata.remove("gemma3.final_logit_softcapping")),
            // The 4B, 12B and 27B do not say that their rope is stretched.
            Ok(Some(34 | 48 | 62)) => {
                self.supply("gemma3.rope.scaling.type", Value::Text("linear".into()));
                self.supply("gemma3.rope.scaling.factor", Value::Float(8.0));
            }
            _ => {}
        }
        if self.tokens().iter().any(|token| token == "<start_of_turn>") {
            self.supply("tokenizer.chat_template", Value::Text(GEMMA_3_TEMPLATE.into()));
            self.supply("tokenizer.ggml.add_space_prefix", Value::Bool(false));
        }
    }

    /// What is never loaded does not count towards the model's memory either.
    fn drop_vision(&mut self) {
        self.metadata.retain(|key, _| !begins_with(key, VISION_SETTINGS));
        for (_, tensor) in self.tensors.extract_if(.., |name, _| begins_with(name, VISION_TENSORS))
        {
            self.bytes -= tensor_bytes(tensor.dtype, &tensor.shape).expect("it has been placed");
        }
    }

    /// The vocabulary goes on with a token for images.
    fn drop_tokens_without_embedding(&mut self) {
        let Some(rows) = self.tensors.get("token_embd.weight").map(|it| it.shape[0]) else {
            return;
        };
        for list in ["tokens", "scores", "token_type"] {
            match self.metadata.get_mut(&format!("tokenizer.ggml.{list}")) {
                Some(Value::Texts(items)) => items.truncate(rows),
                Some(Value::Floats(items)) => items.truncate(rows),
                Some(Value::Ints(items)) => items.truncate(rows),
                _ => {}
            }
        }
    }

    /// The first Llama 3 files are older than that setting.
    fn name_llama_3_pre_tokenizer(&mut self) {
        let has = |&(id, text): &(usize, &str)| self.tokens().get(id).is_some_and(|is| is == text);
        if matches!(self.text("tokenizer.ggml.pre"), Ok(None | Some("" | "default")))
            && LLAMA_3_TOKENS.iter().all(has)
        {
            self.metadata.insert("tokenizer.ggml.pre".into(), Value::Text("llama-bpe".into()));
        }
    }

    fn tokens(&self) -> &[String] {
        self.texts("tokenizer.ggml.tokens").ok().flatten().unwrap_or_default()
    }

    /// Unless the file has its own.
    fn supply(&mut self, key: &str, value: Value) {
        self.metadata.entry(key.into()).or_insert(value);
    }
}

//! Ollama's converter writes some models in a way of its own. As a file is opened, its settings and
//! its table of tensors are brought into llama.cpp's form. The file itself is not changed.

use super::{Gguf, Value, tensor_bytes};

/// What the names of tensors begin with that serve images, sound or the guessing of further tokens.
const OTHER_TENSORS: [&str; 5] = ["v.", "mm.", "a.", "model.vision_tower.", "mtp."];
/// The same for settings, after the architecture's name. Rope's sections are under another name too.
const OTHER_SETTINGS: [&str; 7] =
    ["vision.", "vision_", "mm.", "audio.", "image_token_id", "mrope_sections", "rope.mrope_"];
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
/// Ollama keeps the formats of these two in its own code.
const QWEN_3_5_TEMPLATE: &str = "{% for message in messages %}\
    <|im_start|>{{ message.role ~ '\\n' ~ message.content | trim }}<|im_end|>{{ '\\n' }}\
    {% endfor %}\
    <|im_start|>assistant{{ '\\n<think>\\n' }}{{ '' if enable_thinking else '\\n</think>\\n\\n' }}";
const GEMMA_4_TEMPLATE: &str = "{{ bos_token }}{% for message in messages %}\
    <|turn>{{ 'model' if message.role == 'assistant' else message.role }}{{ '\\n' }}\
    {{ '<|think|>\\n' if enable_thinking and loop.first and message.role == 'system' else '' }}\
    {{ message.content | trim }}<turn|>{{ '\\n' }}\
    {% endfor %}\
    <|turn>model{{ '\\n' }}";
/// What the larger sizes of Gemma 4 expect after that when thinking is off.
const GEMMA_4_NO_THOUGHT: &str =
    "{{ '' if enable_thinking else '<|channel>thought\\n<channel|>' }}";
/// These tell Llama 3's vocabulary from any other.
const LLAMA_3_TOKENS: [(usize, &str); 2] =
    [(128_006, "<|start_header_id|>"), (128_009, "<|eot_id|>")];

fn begins_with(name: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| name.starts_with(start))
}

impl Gguf {
    /// A setting of the wrong type is left for whoever reads it to refuse.
    pub(super) fn translate_ollama(&mut self) {
        match self.text("general.architecture") {
            Ok(Some("gemma3")) if self.is_ollamas_gemma_3() => self.translate_gemma_3(),
            Ok(Some("gemma4")) => self.translate_gemma_4(),
            Ok(Some("qwen35")) => self.translate_qwen_3_5("qwen35"),
            Ok(Some("qwen35moe")) => self.translate_qwen_3_5("qwen35moe"),
            Ok(Some("llama")) => self.name_llama_3_pre_tokenizer(),
            _ => {}
        }
    }

    fn is_ollamas_gemma_3(&self) -> bool {
        GEMMA_3_SIGNS.iter().any(|&key| self.metadata.contains_key(key))
            || !self.metadata.contains_key(GEMMA_3_EPSILON)
            || self.tensors.keys().any(|name| begins_with(name, &OTHER_TENSORS))
    }

    fn translate_gemma_3(&mut self) {
        self.keep_text("gemma3");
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

    fn translate_gemma_4(&mut self) {
        if !matches!(self.text("tokenizer.ggml.model"), Ok(Some("llama"))) {
            return;
        }
        self.keep_text("gemma4");
        self.metadata.insert("tokenizer.ggml.model".into(), Value::Text("gemma4".into()));
        self.rename_tensors("ffn_gate_inp.per_expert_scale", "ffn_down_exps.scale");
        let is_small = self.tensors.contains_key("per_layer_token_embd.weight");
        let template = [GEMMA_4_TEMPLATE, if is_small { "" } else { GEMMA_4_NO_THOUGHT }].concat();
        self.supply("tokenizer.chat_template", Value::Text(template));
    }

    /// Its converter says that it has put the recurrent heads in llama.cpp's order.
    fn translate_qwen_3_5(&mut self, architecture: &str) {
        let key = format!("{architecture}.ssm.v_head_reordered");
        if !matches!(self.flag(&key), Ok(Some(true))) {
            return;
        }
        self.metadata.remove(&key);
        self.keep_text(architecture);
        self.rename_tensors(".ssm_dt", ".ssm_dt.bias");
        let sections = self.metadata.get_mut(&format!("{architecture}.rope.dimension_sections"));
        if let Some(Value::Ints(sections)) = sections
            && sections.len() == 3
        {
            sections.push(0);
        }
        self.supply("tokenizer.chat_template", Value::Text(QWEN_3_5_TEMPLATE.into()));
    }

    /// What is never loaded does not count towards the model's memory either.
    fn keep_text(&mut self, architecture: &str) {
        let own = format!("{architecture}.");
        self.metadata.retain(|key, _| {
            !key.strip_prefix(&own).is_some_and(|name| begins_with(name, &OTHER_SETTINGS))
        });
        for (_, tensor) in self.tensors.extract_if(.., |name, _| begins_with(name, &OTHER_TENSORS))
        {
            self.bytes -= tensor_bytes(tensor.dtype, &tensor.shape).expect("it has been placed");
        }
    }

    fn rename_tensors(&mut self, ending: &str, to: &str) {
        let named: Vec<_> = self.tensors.extract_if(.., |name, _| name.ends_with(ending)).collect();
        self.tensors.extend(named.into_iter().map(|(name, it)| (name.replace(ending, to), it)));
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

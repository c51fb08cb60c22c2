//! Files as Ollama's converter writes them, against the same models in llama.cpp's form.

use conclave_engine::{
    ChatTemplate, Tokenizer,
    gguf::{GgmlDType, Gguf, Value},
};
use serde_json::json;

use crate::{
    architectures,
    tiny::{self, Parts, assert_refused, text},
};

/// The first layers of the deep reference model.
fn gemma_3(layers: usize) -> Parts {
    let mut parts = architectures::parts("gemma3-deep", GgmlDType::F32);
    let layer = |name: &str| name.strip_prefix("blk.")?.split('.').next()?.parse::<usize>().ok();
    parts.tensors.retain(|name, _| layer(name).is_none_or(|layer| layer < layers));
    parts.set("gemma3.block_count", Value::Int(layers as i64));
    parts.set("gemma3.attention.layer_norm_rms_epsilon", Value::Float(1e-6));
    parts
}

fn without(mut parts: Parts, starts: &[&str]) -> Parts {
    parts.metadata.retain(|key, _| !starts.iter().any(|start| key.starts_with(start)));
    parts
}

fn logits(parts: &Parts) -> Vec<Vec<f32>> {
    tiny::logits(&tiny::open(&parts.bytes()).unwrap(), &[3, 1, 4, 1, 5, 9])
}

fn header(parts: &Parts) -> Gguf {
    Gguf::open(tiny::file_of(&parts.bytes()).path()).unwrap()
}

#[test]
fn a_gemma_3_with_an_image_encoder_computes_the_same_and_takes_no_more_memory() {
    let ours = gemma_3(34);
    let mut theirs = without(gemma_3(34), &["gemma3.rope.", "gemma3.attention.layer_norm"]);
    theirs.set("gemma3.vision.block_count", Value::Int(27));
    theirs.set("gemma3.mm.tokens_per_image", Value::Int(256));
    for name in ["v.blk.0.attn_q.weight", "mm.mm_input_projection.weight"] {
        theirs.add(name, GgmlDType::F16, &[256, 256], vec![1.0; 1 << 16]);
    }
    let tokens = ('a'..='z').map(String::from).chain(["<image_soft_token>".into()]);
    theirs.set("tokenizer.ggml.tokens", Value::Texts(tokens.collect()));
    theirs.set("tokenizer.ggml.token_type", Value::Ints(vec![1; 27]));
    assert_eq!(logits(&theirs), logits(&ours));
    assert!(header(&theirs).bytes().abs_diff(header(&ours).bytes()) < 1000);

    // In llama.cpp's form, a file that names no stretching has none.
    assert_ne!(logits(&without(gemma_3(34), &["gemma3.rope.scaling"])), logits(&ours));
}

#[test]
fn the_smallest_gemma_3_has_its_own_ropes_and_no_cap() {
    let [mut ours, mut theirs] = [(); 2].map(|()| without(gemma_3(26), &["gemma3.rope."]));
    ours.set("gemma3.rope.freq_base", Value::Float(5e5));
    ours.set("gemma3.rope.freq_base_swa", Value::Float(50.0));
    theirs.set("gemma3.rope.global.freq_base", Value::Float(5e5));
    theirs.set("gemma3.rope.local.freq_base", Value::Float(50.0));
    theirs.set("gemma3.final_logit_softcapping", Value::Float(30.0));
    assert_eq!(logits(&theirs), logits(&ours));

    theirs.set("gemma3.novelty", Value::Int(1));
    assert_refused(tiny::open(&theirs.bytes()), "gemma3.novelty");
}

#[test]
fn a_gemma_3_without_a_template_gets_googles_format() {
    let tokens = [("<bos>", 3), ("<start_of_turn>", 3), ("<end_of_turn>", 3)];
    let mut parts = without(Parts::with_vocabulary(&tokens), &["tokenizer.chat_template"]);
    parts.set("general.architecture", text("gemma3"));
    parts.set("tokenizer.ggml.bos_token_id", Value::Int(0));
    let messages = [("system", "S"), ("user", "A"), ("assistant", " B "), ("user", "C")];
    let messages = messages.map(|(role, content)| json!({"role": role, "content": content}));
    let gguf = header(&parts);
    assert_eq!(
        ChatTemplate::read(&gguf).unwrap().render_directly(messages).unwrap(),
        "<bos><start_of_turn>user\nS\n\nA<end_of_turn>\n<start_of_turn>model\nB<end_of_turn>\n\
         <start_of_turn>user\nC<end_of_turn>\n<start_of_turn>model\n"
    );
    assert_eq!(gguf.flag("tokenizer.ggml.add_space_prefix").unwrap(), Some(&false));
}

/// The prompt for one exchange, from the template that the file is given.
fn prompt(parts: &Parts) -> String {
    let messages = [("system", "S"), ("user", "A"), ("assistant", "B"), ("user", "C")];
    let messages = messages.map(|(role, content)| json!({"role": role, "content": content}));
    ChatTemplate::read(&header(parts)).unwrap().render_directly(messages).unwrap()
}

fn renamed(name: &str, from: &str, to: &str) -> Parts {
    let mut parts = without(architectures::parts(name, GgmlDType::F32), &["tokenizer.chat"]);
    parts.tensors =
        parts.tensors.into_iter().map(|(name, it)| (name.replace(from, to), it)).collect();
    for name in ["v.blk.0.attn_q.weight", "a.conv.weight", "mtp.fc.weight"] {
        parts.add(name, GgmlDType::F32, &[2], vec![1.0; 2]);
    }
    parts
}

#[test]
fn a_qwen_3_5_computes_the_same_and_gets_its_format() {
    let mut theirs = renamed("qwen35", "ssm_dt.bias", "ssm_dt");
    theirs.set("qwen35.attention.head_count_kv", Value::Ints(vec![0, 0, 2, 2]));
    theirs.set("qwen35.rope.dimension_sections", Value::Ints(vec![2, 2, 2]));
    theirs.set("qwen35.rope.mrope_interleaved", Value::Bool(true));
    theirs.set("qwen35.vision_start_token_id", Value::Int(9));
    theirs.set("qwen35.ssm.v_head_reordered", Value::Bool(true));
    assert_eq!(logits(&theirs), logits(&architectures::parts("qwen35", GgmlDType::F32)));
    assert_eq!(
        prompt(&theirs),
        "<|im_start|>system\nS<|im_end|>\n<|im_start|>user\nA<|im_end|>\n<|im_start|>assistant\nB<|im_end|>\n\
         <|im_start|>user\nC<|im_end|>\n<|im_start|>assistant\n<think>\n\n</think>\n\n"
    );
    theirs.set("qwen35.ssm.v_head_reordered", Value::Bool(false));
    assert!(tiny::open(&theirs.bytes()).is_err());
}

#[test]
fn a_gemma_4_computes_the_same_and_gets_its_format() {
    let name = "gemma4-mixture";
    let mut theirs = renamed(name, "ffn_down_exps.scale", "ffn_gate_inp.per_expert_scale");
    theirs.set("tokenizer.ggml.model", text("llama"));
    theirs.set("gemma4.audio.block_count", Value::Int(12));
    assert_eq!(logits(&theirs), logits(&architectures::parts(name, GgmlDType::F32)));
    assert_eq!(
        prompt(&theirs),
        "<|turn>system\nS<turn|>\n<|turn>user\nA<turn|>\n<|turn>model\nB<turn|>\n\
         <|turn>user\nC<turn|>\n<|turn>model\n<|channel>thought\n<channel|>"
    );
}

#[test]
fn only_llama_3s_vocabulary_does_without_a_pre_tokenizer() {
    let read = |header_token: &str| {
        let mut tokens: Vec<_> = (0..128_010).map(|id| (id.to_string(), 1)).collect();
        tokens[128_006] = (header_token.into(), 3);
        tokens[128_009] = ("<|eot_id|>".into(), 3);
        let mut parts = without(Parts::with_vocabulary(&tokens), &["tokenizer.ggml.pre"]);
        Tokenizer::read(&header(parts.set("general.architecture", text("llama"))))
    };
    // Its digits go in threes.
    assert_eq!(read("<|start_header_id|>").unwrap().encode("12345").unwrap(), [123, 45]);
    assert!(read("<|other|>").err().unwrap().to_string().contains("pre-tokenizer \"default\""));
}

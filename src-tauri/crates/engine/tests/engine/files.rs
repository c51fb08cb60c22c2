use conclave_engine::{
    Error, Tokenizer,
    gguf::{Gguf, Value},
};

use crate::tiny::{self, text};

#[test]
fn what_is_not_supported_is_refused_by_name() {
    for (key, value, tensor, expected) in [
        ("general.architecture", text("qwen3"), None, "architecture \"qwen3\""),
        ("tokenizer.ggml.model", text("llama"), None, "SentencePiece"),
        ("tokenizer.ggml.pre", text("llama-bpe"), None, "pre-tokenizer \"llama-bpe\""),
        ("llama.rope.scaling.type", text("yarn"), None, "rope scaling \"yarn\""),
        ("llama.rope.scale_linear", Value::Float(4.0), None, "rope scaling \"linear\""),
        ("general.name", text(""), Some("rope_freqs"), "rope scaling \"llama3\""),
        ("general.name", text(""), Some("blk.0.attn_q_norm"), "blk.0.attn_q_norm"),
        ("llama.expert_count", Value::Int(8), None, "mixture of experts"),
        ("general.alignment", Value::Int(0), None, "alignment is 0"),
        ("llama.attention.head_count", Value::Int(0), None, "head_count is 0"),
        ("llama.feed_forward_length", Value::Int(64), None, "ffn_gate"),
        ("tokenizer.ggml.eos_token_id", Value::Int(9999), None, "names no token"),
    ] {
        let message = tiny::open(&tiny::bytes(&[(key, value)], tensor)).err().unwrap().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_file_cut_anywhere_is_refused_as_truncated() {
    let bytes = tiny::bytes(&[], None);
    for length in (0..6000).step_by(7).chain((6000..bytes.len() - 32).step_by(9973)) {
        assert!(matches!(tiny::open(&bytes[..length]), Err(Error::Truncated(_))), "at {length}");
    }
    assert!(matches!(tiny::open(b"<html>"), Err(Error::NotGguf)));
}

#[test]
fn no_damaged_byte_of_the_header_causes_a_panic() {
    let mut bytes = tiny::bytes(&[], None);
    let mut refused = 0;
    for at in (0..6000).step_by(2) {
        bytes[at] ^= 0xa5;
        refused += usize::from(tiny::open(&bytes).is_err());
        bytes[at] ^= 0xa5;
    }
    assert!(refused > 2000, "{refused}");
}

#[test]
#[ignore = "needs CONCLAVE_TEST_DATA"]
fn llama_cpps_vectors_for_gpt_2_pass_exactly() {
    let path = std::path::Path::new(&std::env::var("CONCLAVE_TEST_DATA").unwrap())
        .join("vocab/gpt-2.gguf");
    let read = |extension| std::fs::read_to_string(path.with_added_extension(extension)).unwrap();
    let tokenizer = Tokenizer::read(&Gguf::open(&path).unwrap()).unwrap();
    let (inputs, outputs) = (read("inp"), read("out"));
    assert!(outputs.lines().count() > 40);
    for (input, ids) in inputs.split("\n__ggml_vocab_test__\n").zip(outputs.lines()) {
        let ids: Vec<u32> = ids.split_whitespace().map(|id| id.parse().unwrap()).collect();
        assert_eq!(tokenizer.encode(input).unwrap(), ids, "{input:?}");
    }
}

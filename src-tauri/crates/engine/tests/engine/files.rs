use conclave_engine::{
    Error, ModelFile,
    gguf::{GgmlDType, Value},
};
use conclave_testing::{damaged, seeded};

use crate::{
    architectures,
    tiny::{self, Parts, assert_refused, text},
};

#[test]
fn what_is_not_supported_or_makes_no_sense_is_refused_by_name() {
    for (key, value, expected) in [
        ("general.architecture", text("mamba"), "architecture \"mamba\""),
        ("tokenizer.ggml.model", text("t5"), "tokenizer \"t5\""),
        ("tokenizer.ggml.pre", text("falcon"), "pre-tokenizer \"falcon\""),
        ("llama.rope.scaling.type", text("yarn"), "rope scaling \"yarn\""),
        ("llama.attention.max_alibi_bias", Value::Float(8.0), "max_alibi_bias"),
        ("prism.hadamard.version", Value::Int(1), "prism.hadamard.version"),
        ("llama.expert_count", Value::Int(8), "mixture of experts"),
        ("general.alignment", Value::Int(0), "alignment is 0"),
        ("llama.attention.head_count", Value::Int(0), "head_count is 0"),
        ("llama.block_count", Value::Int(1 << 24), "do not add up"),
        ("llama.rope.dimension_count", Value::Int(34), "turns 34 of 32"),
        ("llama.rope.freq_base", Value::Float(f32::NAN), "freq_base is NaN"),
        ("llama.feed_forward_length", Value::Int(64), "ffn_gate"),
        ("tokenizer.ggml.eos_token_id", Value::Int(9999), "names no token"),
        ("tokenizer.ggml.model", text("llama"), "scores is missing"),
    ] {
        assert_refused(tiny::open(&tiny::parts().set(key, value).bytes()), expected);
    }
    for (name, dtype, expected) in [
        ("blk.0.attn_q_norm.weight", GgmlDType::F32, "blk.0.attn_q_norm"),
        ("blk.1.attn_output.bias", GgmlDType::F32, "blk.1.attn_output.bias"),
        ("blk.0.attn_q.bias", GgmlDType::F32, "attn_k.bias is missing"),
        ("rope_freqs.weight", GgmlDType::F32, "is [128], not [16]"),
    ] {
        let mut parts = tiny::parts();
        parts.add(name, dtype, &[128], vec![1.0; 128]);
        assert_refused(tiny::open(&parts.bytes()), expected);
    }
}

#[test]
fn a_file_cut_anywhere_is_refused_as_truncated() {
    let bytes = tiny::parts().bytes();
    for length in (0..6000).step_by(7).chain((6000..bytes.len() - 32).step_by(9973)) {
        assert!(matches!(tiny::open(&bytes[..length]), Err(Error::Truncated(_))), "at {length}");
    }
    assert!(matches!(tiny::open(b"<html>"), Err(Error::NotGguf)));
}

#[test]
fn no_damaged_byte_of_the_header_causes_a_panic() {
    for name in ["phi3", "gemma3", "qwen3moe"] {
        let mut bytes = architectures::parts(name, GgmlDType::Q8_0).bytes();
        let mut refused = 0;
        for at in 0..2400 {
            let flip = [0x01, 0x20, 0xa5][at % 3];
            bytes[at] ^= flip;
            match tiny::open(&bytes) {
                Ok(file) => assert_eq!(tiny::logits(&file, &[1]).len(), 1),
                Err(_) => refused += 1,
            }
            bytes[at] ^= flip;
        }
        assert!(refused > 1500, "{name}: {refused}");
    }
}

#[test]
fn a_split_model_opens_by_any_part_and_only_when_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = |number| folder.path().join(format!("m-0000{number}-of-00003.gguf"));
    let whole = tiny::parts();
    let count = whole.tensors.len() as i64;
    let mut parts: [Parts; 3] = Default::default();
    parts[0].metadata = whole.metadata;
    for (index, (name, tensor)) in whole.tensors.into_iter().enumerate() {
        parts[index % 3].tensors.insert(name, tensor);
    }
    for (part, index) in parts.iter_mut().zip(0..) {
        part.set("split.no", Value::Int(index)).set("split.count", Value::Int(3));
        part.set("split.tensors.count", Value::Int(count));
        std::fs::write(path(index + 1), part.bytes()).unwrap();
    }
    for number in [1, 3] {
        let file = ModelFile::open(&path(number)).unwrap();
        assert_eq!(tiny::logits(&file, &[5, 6]), tiny::logits(&tiny::file(), &[5, 6]));
        let bytes: usize = parts.iter().map(|part| part.bytes().len()).sum();
        assert_eq!(file.bytes() as usize, bytes);
    }

    assert_refused(tiny::open(&parts[0].bytes()), "name ends in -00001-of-00003.gguf");
    let cut = parts[1].bytes()[..9000].to_vec();
    parts[1].tensors.pop_first();
    for (second, expected) in [
        (cut, "m-00002-of-00003.gguf is truncated"),
        (parts[2].bytes(), "not the part that its name says"),
        (parts[1].bytes(), "do not hold its 21 tensors"),
    ] {
        std::fs::write(path(2), second).unwrap();
        assert_refused(ModelFile::open(&path(1)), expected);
    }
    std::fs::remove_file(path(2)).unwrap();
    assert_refused(ModelFile::open(&path(1)), "m-00002-of-00003.gguf cannot be read");
}

proptest::proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_header_damaged_in_several_places_runs_or_is_refused(bytes in damaged(tiny::parts().bytes(), 6000)) {
        if let Ok(file) = tiny::open(&bytes) {
            assert!(!tiny::logits(&file, &file.tokenizer.encode("ab é").unwrap()).is_empty());
        }
    }
}

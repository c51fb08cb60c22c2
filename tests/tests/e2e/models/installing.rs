//! Checkpoints' folders and packs, with no network.

use std::fs;

use conclave_tests::tiny::{self, Checkpoint};
use serde_json::json;

use super::*;

#[test]
fn a_checkpoint_that_would_come_out_wrong_is_refused_with_what_would_work() {
    let with = |file: &str, key: &str, value: Value| {
        let mut checkpoint = Checkpoint::default();
        checkpoint.json[file][key] = value;
        checkpoint
    };
    let config = |key, value| with("config.json", key, value);
    let mut biased = Checkpoint::default();
    biased.shapes.push(("model.layers.0.self_attn.q_proj.bias".into(), vec![256]));
    for (checkpoint, expected) in [
        (config("model_type", json!("gemma3")), "the architecture \"gemma3\""),
        (config("rope_scaling", json!({"rope_type": "llama3"})), "rope_scaling set to"),
        (config("rope_parameters", json!({"rope_type": "yarn"})), "rope_type set to \"yarn\""),
        (config("no_rope_layers", json!([0])), "no_rope_layers"),
        (config("attention_bias", json!(true)), "attention_bias"),
        (config("head_dim", json!(32)), "head_dim"),
        (config("hidden_act", json!("gelu")), "hidden_act"),
        (config("tie_word_embeddings", json!(false)), "no usable lm_head"),
        (biased, "q_proj.bias"),
        (
            with("tokenizer.json", "pre_tokenizer", json!({"type": "Split"})),
            "another pre-tokenizer",
        ),
        (with("tokenizer.json", "normalizer", json!({"type": "NFC"})), "normalizer"),
        (with("tokenizer_config.json", "chat_template", Value::Null), "no single chat template"),
    ] {
        let home = Home::empty();
        checkpoint.write(&home, "mine");
        let message = home.refusal(&["models", "add", "mine"]);
        assert_contains(&message, expected);
        assert_contains(&message, "owner/repo/file.gguf");
        assert!(!home.data().join("models/mine.gguf").exists());
    }

    let home = Home::empty();
    let outside = json!({"model.norm.weight": "../x.safetensors"});
    with("model.safetensors.index.json", "weight_map", outside).write(&home, "outside");
    config("num_attention_heads", json!(0)).write(&home, "headless");
    Checkpoint::default().write(&home, "cut");
    let whole = &Checkpoint::default().files()["model.safetensors"];
    home.write("cut/model.safetensors", &whole[..9000]);
    for (folder, expected) in
        [("outside", "beside it"), ("headless", "add up"), ("cut", "truncated")]
    {
        assert!(home.refusal(&["models", "add", folder]).contains(expected), "{folder}");
    }
    assert!(home.refusal(&["bench", "cut"]).contains("conclave models add cut"));
}

#[test]
fn a_smollm3_checkpoint_keeps_its_architecture() {
    let (home, mut checkpoint) = (Home::empty(), Checkpoint::default());
    checkpoint.json["config.json"]["model_type"] = json!("smollm3");
    checkpoint.write(&home, "three");
    home.stdout(&["models", "add", "three"]);
    let file = conclave_engine::gguf::Gguf::open(&home.data().join("models/three.gguf")).unwrap();
    assert_eq!(file.text("general.architecture").unwrap(), Some("smollm3"));
    assert!(
        file.int("smollm3.block_count").unwrap().is_some() && !logits(&home, "three").is_empty()
    );
}

#[test]
fn a_pack_carries_a_model_and_the_helpers_and_is_verified() {
    let (home, away) = (Home::with_model(), Home::empty());
    tiny::split("Big").iter().for_each(|(path, bytes)| home.write(path, bytes));
    let (stick, first) = (away.path("stick"), "Big-00001-of-00002.gguf");
    home.stdout(&["models", "pack", first, stick.to_str().unwrap()]);

    let (part, manifest) = (stick.join("big-00002-of-00002.gguf"), stick.join("big.pack.json"));
    let (bytes, text) = (fs::read(&part).unwrap(), away.read(&manifest));
    let mut flipped = bytes.clone();
    flipped[bytes.len() - 50] ^= 1;
    for (path, wrong, expected) in [
        (&part, flipped, "has the wrong SHA-256"),
        (&part, bytes[..100].into(), "has 100 bytes"),
        (&manifest, text.replace("big-00001", "../big-00001").into_bytes(), "is damaged"),
        (&manifest, text.replace("\"big\"", "\"../big\"").into_bytes(), "is damaged"),
    ] {
        let right = fs::read(path).unwrap();
        fs::write(path, wrong).unwrap();
        assert!(away.refusal(&["models", "add", "stick"]).contains(expected), "{expected}");
        assert!(listed(&away, "big").is_null());
        fs::write(path, right).unwrap();
    }

    for _twice_is_harmless in 0..2 {
        assert_eq!(away.json(&["models", "add", "stick"]), json!(["big"]));
    }
    fs::remove_dir_all(stick).unwrap();
    assert_eq!(logits(&away, "big"), logits(&home, first));
    assert_eq!(listed(&away, "big")["default"], true);
    away.stdout(&["models", "get", "all-minilm-l6-v2"]);
    assert_eq!(
        away.stdout(&["inspect", "pair", "The shop is open.", "The shop is shut."]),
        "contradicts\n"
    );

    home.write("mine/big-00001-of-00002.gguf", "my own");
    assert!(home.refusal(&["models", "pack", first, "mine"]).contains("is there already"));
}

use conclave_engine::{
    gguf::{Gguf, Value},
    *,
};

use crate::{
    generating::{replies, request},
    references::{read, recorded, test_data},
    tiny::{self, Parts, text},
};

const CONTROL: i64 = 3;
const USER_DEFINED: i64 = 4;

fn tokenizer(parts: &Parts) -> Tokenizer {
    Tokenizer::read(&Gguf::open(tiny::file_of(&parts.bytes()).path()).unwrap()).unwrap()
}

/// Pieces are from the template and from a message by turns.
fn prompt(parts: &Parts, pieces: &[&str]) -> Vec<u32> {
    let piece =
        |(at, text): (usize, &&str)| Piece { text: text.to_string(), from_template: at % 2 == 0 };
    let pieces: Vec<_> = pieces.iter().enumerate().map(piece).collect();
    tokenizer(parts).encode_prompt(&pieces).unwrap()
}

fn sentence_piece() -> Parts {
    let tokens = [
        ("<s>", CONTROL),
        ("<|end|>", CONTROL),
        ("▁", 1),
        ("a", 1),
        ("▁a", 1),
        ("<0xC3>", 6),
        ("<0xA9>", 6),
        ("\n", USER_DEFINED),
        ("\n\n", USER_DEFINED),
        ("aa", USER_DEFINED),
    ];
    let mut parts = Parts::with_vocabulary(&tokens);
    parts.set("tokenizer.ggml.model", text("llama"));
    parts.set("tokenizer.ggml.scores", Value::Floats(vec![0.0; tokens.len()]));
    parts.set("tokenizer.ggml.bos_token_id", Value::Int(0));
    parts
}

#[test]
fn sentence_piece_begins_and_spaces_a_prompt_as_each_family_does() {
    let pieces = ["<s>", "a", "<|end|>\n", "a"];
    let mut parts = sentence_piece();
    assert_eq!(prompt(&parts, &["", "aa é"]), [0, 4, 3, 2, 5, 6]);
    parts.set("general.architecture", text("phi3"));
    assert_eq!(prompt(&parts, &pieces), [0, 4, 1, 4]);
    parts.set("general.architecture", text("gemma3"));
    parts.set("tokenizer.ggml.add_space_prefix", Value::Bool(false));
    assert_eq!(prompt(&parts, &pieces), [0, 3, 1, 7, 3]);
    assert_eq!(prompt(&parts, &["aa", "\n\n\naa"]), [0, 9, 8, 7, 3, 3]);
}

#[test]
fn llama_3_begins_with_one_bos_and_qwen_with_none() {
    let mut parts = Parts::with_vocabulary(&[("<s>", CONTROL), ("a", 1)]);
    parts.set("tokenizer.ggml.bos_token_id", Value::Int(0));
    assert_eq!(prompt(parts.set("tokenizer.ggml.pre", text("qwen2")), &["a"]), [1]);
    assert_eq!(prompt(parts.set("tokenizer.ggml.pre", text("llama-bpe")), &["a"]), [0, 1]);
    assert_eq!(prompt(&parts, &["<s>a"]), [0, 1]);
    assert_eq!(prompt(parts.set("tokenizer.ggml.add_bos_token", Value::Bool(false)), &["a"]), [1]);
}

#[test]
fn only_a_template_can_name_a_thinking_token_whatever_its_type() {
    // The merges lead to it, so only being a control token keeps it out of reach.
    let steps =
        ["<", "t", "h", "i", "n", "k", ">", "<t", "<th", "<thi", "<thin", "<think", "<think>"];
    for kind in [1, CONTROL, USER_DEFINED] {
        let mut tokens = steps.map(|token| (token, 1));
        tokens[12].1 = kind;
        let mut parts = Parts::with_vocabulary(&tokens);
        parts.set("tokenizer.ggml.model", text("llama"));
        parts.set("tokenizer.ggml.scores", Value::Floats(vec![0.0; tokens.len()]));
        assert_eq!(prompt(&parts, &["<think>", "<think>"]), [12, 11, 6]);
    }
}

#[test]
fn a_model_writes_blanks_and_bytes_but_no_thinking_token_and_ends_its_turn() {
    let mut tokens: Vec<_> =
        (0..22).map(|n| ("<think>".replace('>', &">".repeat(n + 1)), USER_DEFINED)).collect();
    let written = [("▁a", 1), ("<0x21>", 6), ("\n", USER_DEFINED), ("<end_of_turn>", 1)];
    tokens.extend(written.map(|(token, kind)| (token.to_owned(), kind)));
    let mut parts = crate::architectures::parts("llama", gguf::GgmlDType::Q8_0);
    parts.metadata.extend(Parts::with_vocabulary(&tokens).metadata);
    parts.set("tokenizer.ggml.model", text("llama"));
    parts.set("tokenizer.ggml.scores", Value::Floats(vec![0.0; tokens.len()]));
    let mut request = Request { most_tokens: 400, ..request(0..9, 1) };
    request.sampling.temperature = 9.0;
    let mut engine = tiny::load(&tiny::open(&parts.bytes()).unwrap(), 1);
    let Reply { text, finish, output_tokens, .. } = replies(&mut engine, &[request], &[]).remove(0);
    let counts = [" a", "!", "\n"].map(|token| text.matches(token).count());
    assert!(!counts.contains(&0), "{text:?}");
    assert_eq!((finish, output_tokens), (Finish::Ended, counts.iter().sum::<usize>() + 1));
}

#[test]
#[ignore = "needs CONCLAVE_TEST_DATA"]
fn llama_cpps_vectors_pass_exactly() {
    for path in ["vocab/gpt-2.gguf", "vocab/llama-spm.gguf"].map(test_data) {
        let tokenizer = Tokenizer::read(&Gguf::open(&path).unwrap()).unwrap();
        let [inputs, outputs] = ["inp", "out"].map(|kind| read(path.with_added_extension(kind)));
        assert!(outputs.lines().count() > 40);
        for (input, ids) in inputs.split("\n__ggml_vocab_test__\n").zip(outputs.lines()) {
            let ids: Vec<u32> = ids.split_whitespace().map(|id| id.parse().unwrap()).collect();
            assert_eq!(tokenizer.encode(input).unwrap(), ids, "{input:?}");
        }
    }
}

#[test]
#[ignore = "needs CONCLAVE_TEST_DATA"]
fn each_pre_tokenizer_splits_as_in_llama_cpp() {
    let lines = read(recorded("tokens.txt"));
    assert_eq!(lines.lines().count(), 11);
    for line in lines.lines() {
        let [file, name, ids] = line.splitn(3, ' ').collect::<Vec<_>>().try_into().unwrap();
        let gguf = Gguf::open(&test_data("vocab").join(file)).unwrap();
        let mut parts = Parts { metadata: gguf.metadata().clone(), ..Parts::default() };
        let ours = tokenizer(parts.set("tokenizer.ggml.pre", text(name)))
            .encode(&read(recorded("text.txt")));
        assert_eq!(ours.unwrap(), serde_json::from_str::<Vec<u32>>(ids).unwrap(), "{name}");
    }
}

//! The engine in the real binary, against other implementations. `scripts/compare` holds it to llama.cpp.

use candle_core::{DType, Device, Tensor, quantized::gguf_file};
use candle_transformers::models::{bert::BertModel, quantized_llama::ModelWeights};
use conclave_tests::*;

/// In nats. Two right implementations of this file differ by about 0.003, from rounding activations.
const MEAN_KL_BOUND: f32 = 0.01;
const PROSE: &str = "The ferry left at six, and by seven the island was a grey line behind us. My brother stood at \
    the rail and counted the gulls, as he had done on every crossing since we were children. Nobody spoke of the house.";

fn prepare(home: &Home, text: &str) -> Vec<u32> {
    home.write("text", text);
    home.write("ids", home.stdout(&["inspect", "tokens", MODEL, "text"]));
    serde_json::from_str(&home.read("ids")).unwrap()
}

fn logits(home: &Home, mut command: std::process::Command, rows: usize) -> Tensor {
    command.args(["inspect", "logits", MODEL, "ids", "logits"]);
    assert!(command.status().unwrap().success());
    let bytes = std::fs::read(home.path("logits")).unwrap();
    let values: Vec<_> =
        bytes.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value)).collect();
    Tensor::from_vec(values, (rows, ()), &Device::Cpu).unwrap()
}

fn mean_kl(p: &Tensor, q: &Tensor) -> f32 {
    let [p, q] =
        [p, q].map(|x| x.broadcast_sub(&x.log_sum_exp(1).unwrap().unsqueeze(1).unwrap()).unwrap());
    let terms = (p.exp().unwrap() * (p - q).unwrap()).unwrap();
    terms.sum(1).unwrap().mean_all().unwrap().to_scalar().unwrap()
}

#[test]
fn logits_agree_with_candle_transformers_with_and_without_our_kernels() {
    let home = Home::with_model();
    let ids = prepare(&home, &PROSE.repeat(2));
    let mut file = std::fs::File::open(model_file()).unwrap();
    let content = gguf_file::Content::read(&mut file).unwrap();
    let mut stock = ModelWeights::from_gguf(content, &mut file, &Device::Cpu).unwrap();
    let row = |(at, &id)| stock.forward(&Tensor::new(&[[id]], &Device::Cpu).unwrap(), at).unwrap();
    let rows: Vec<_> = ids.iter().enumerate().map(row).collect();
    let expected = Tensor::cat(&rows, 0).unwrap();

    let mut portable = home.command(&[]);
    portable.env("CONCLAVE_KERNELS", "portable");
    for command in [home.command(&[]), portable] {
        let divergence = mean_kl(&expected, &logits(&home, command, ids.len()));
        assert!(divergence < MEAN_KL_BOUND, "{divergence}");
    }
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn the_binary_runs_on_a_processor_without_avx() {
    let home = Home::with_model();
    let rows = prepare(&home, &PROSE[..30]).len();
    let mut emulated = home.program("qemu-x86_64");
    emulated.args(["-cpu", "Nehalem"]).arg(binary("conclave"));
    let divergence =
        mean_kl(&logits(&home, home.command(&[]), rows), &logits(&home, emulated, rows));
    assert!(divergence < MEAN_KL_BOUND, "{divergence}");
}

#[test]
fn tokens_and_the_template_can_be_inspected() {
    let home = Home::with_model();
    // As llama.cpp has them.
    let ids = [
        6044, 216, 281, 216, 34, 32, 36, 40, 17, 198, 15076, 219, 2067, 108, 306, 79, 486, 108, 46,
    ];
    assert_eq!(prepare(&home, "Go  in 2048!\n仁 <|im_end|>"), ids);
    home.write(
        "messages",
        r#"[{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Hi"}]"#,
    );
    assert_eq!(
        home.stdout(&["inspect", "template", MODEL, "messages"]),
        "<|im_start|>system\nBe brief.<|im_end|>\n<|im_start|>user\nHi<|im_end|>\n<|im_start|>assistant\n"
    );
}

#[test]
fn sentence_embeddings_agree_with_candle_transformers() {
    let folder = MODELS.join("all-minilm-l6-v2");
    let read = |name| std::fs::read(folder.join(name)).unwrap();
    let tensors = read("model.safetensors");
    let tensors =
        candle_nn::VarBuilder::from_buffered_safetensors(tensors, DType::F32, &Device::Cpu);
    let config = serde_json::from_slice(&read("config.json")).unwrap();
    let stock = BertModel::load(tensors.unwrap(), &config).unwrap();
    let mut tokenizer = tokenizers::Tokenizer::from_bytes(read("tokenizer.json")).unwrap();
    tokenizer.with_padding(None).with_truncation(None).unwrap();
    let ours = conclave_engine::Embedder::load(&folder).unwrap();
    for text in ["Go.", PROSE] {
        let ids = Tensor::new(tokenizer.encode(text, true).unwrap().get_ids(), &Device::Cpu);
        let ids = ids.unwrap().unsqueeze(0).unwrap();
        let tokens = stock.forward(&ids, &ids.zeros_like().unwrap(), None).unwrap();
        let mean: Vec<f32> = tokens.squeeze(0).unwrap().mean(0).unwrap().to_vec1().unwrap();
        let length = mean.iter().map(|x| x * x).sum::<f32>().sqrt();
        let embedded = ours.embed(text).unwrap();
        assert_eq!(embedded.len(), mean.len());
        assert!(embedded.iter().zip(mean).all(|(a, b)| (a - b / length).abs() < 1e-5), "{text}");
    }
}

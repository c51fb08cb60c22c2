//! A checkpoint's small files. Whatever in them would make the model compute something that its
//! quantized file does not is a reason to refuse it.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Display,
    fs,
    path::Path,
};

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{
    CONFIG, Error, Result, TOKENIZER, WEIGHTS, download::MOST_SMALL_BYTES, name, size_of_file,
};

const CHAT: &str = "tokenizer_config.json";
const TEMPLATE: &str = "chat_template.jinja";
const INDEX: &str = "model.safetensors.index.json";
const MOST_TOKENS: usize = 1 << 19;
const MOST_LAYERS: usize = 1 << 10;
/// How Llama 3's tokenizer cuts text into words. SmolLM3 has the same.
const LLAMA_3_WORDS: &str = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+";
/// Kinds of token, as GGUF numbers them.
const NORMAL: i64 = 1;
const CONTROL: i64 = 3;
const USER_DEFINED: i64 = 4;
const UNUSED: i64 = 5;

/// Gives None for a file that the checkpoint does not have.
type Files<'a> = dyn FnMut(&str) -> Result<Option<Vec<u8>>> + 'a;

#[derive(Deserialize)]
pub struct Config {
    /// GGUF has the same name for it.
    pub model_type: String,
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub max_position_embeddings: usize,
    pub num_attention_heads: usize,
    pub num_key_value_heads: usize,
    pub num_hidden_layers: usize,
    pub rms_norm_eps: f32,
    pub rope_theta: f32,
    pub vocab_size: usize,
    #[serde(default)]
    pub tie_word_embeddings: bool,
}

pub struct Description {
    pub config: Config,
    /// As GGUF names it.
    pub pre_tokenizer: &'static str,
    /// Each with its kind, by id.
    pub tokens: Vec<(String, i64)>,
    pub merges: Vec<String>,
    pub beginning: Option<usize>,
    pub end: usize,
    pub template: String,
    /// The files that hold the weights.
    pub shards: Vec<String>,
}

pub fn is_checkpoint(folder: &Path) -> bool {
    folder.join(CONFIG).is_file() && [WEIGHTS, INDEX].iter().any(|file| folder.join(file).is_file())
}

pub fn read_small(path: &Path) -> Result<Option<Vec<u8>>> {
    if size_of_file(path) > MOST_SMALL_BYTES as u64 {
        return Err(Error::Refused(format!("{} is too large", path.display())));
    }
    Ok(path.is_file().then(|| fs::read(path)).transpose()?)
}

pub fn unsupported(what: impl Display) -> Error {
    Error::Refused(format!(
        "it has {what}. Conclave quantizes SmolLM3, and plain llama chat checkpoints with the \
         tokenizer of SmolLM2, Llama 3 or GPT-2. For any other, name a GGUF file of it: owner/repo/file.gguf"
    ))
}

pub fn unreadable(name: &str, cause: impl Display) -> Error {
    Error::Refused(format!("its {name} cannot be read: {cause}"))
}

fn json_file(files: &mut Files, name: &str) -> Result<Option<Value>> {
    let parse = |bytes: Vec<u8>| match serde_json::from_slice(&bytes) {
        Ok(object @ Value::Object(_)) => Ok(object),
        Ok(_) => Err(unreadable(name, "it is no JSON object")),
        Err(cause) => Err(unreadable(name, cause)),
    };
    files(name)?.map(parse).transpose()
}

fn needed(files: &mut Files, name: &str) -> Result<Value> {
    json_file(files, name)?.ok_or_else(|| unsupported(format!("no {name}")))
}

fn typed<T: DeserializeOwned>(name: &str, value: &Value) -> Result<T> {
    T::deserialize(value).map_err(|cause| unreadable(name, cause))
}

/// Each setting, named by its JSON pointer, has to be absent or as given.
fn allow_only(settings: &Value, allowed: &[(&str, Value)]) -> Result<()> {
    for (pointer, plain) in allowed {
        let found = settings.pointer(pointer).filter(|found| !found.is_null());
        let same_number = |found: &Value| found.is_number() && found.as_f64() == plain.as_f64();
        if let Some(found) = found.filter(|&found| found != plain && !same_number(found)) {
            let found: String = found.to_string().chars().take(60).collect();
            return Err(unsupported(format!("{} set to {found}", pointer[1..].replace('/', "."))));
        }
    }
    Ok(())
}

impl Config {
    fn of(mut settings: Value) -> Result<Self> {
        if settings["model_type"] != "llama" && settings["model_type"] != "smollm3" {
            return Err(unsupported(format!("the architecture {}", settings["model_type"])));
        }
        // What transformers assumes where they are left out, and where it has put one since version 5.
        let theta = settings.pointer("/rope_parameters/rope_theta").cloned().unwrap_or(json!(1e4));
        for (key, usual) in [
            ("rope_theta", theta),
            ("num_key_value_heads", settings["num_attention_heads"].clone()),
        ] {
            if settings[key].is_null() {
                settings[key] = usual;
            }
        }
        let config: Self = typed(CONFIG, &settings)?;
        let head = config.hidden_size.checked_div(config.num_attention_heads).unwrap_or(0);
        if head == 0 || head % 2 == 1 || config.vocab_size > MOST_TOKENS {
            return Err(unreadable(CONFIG, "its sizes do not add up"));
        }
        // A GGUF file cannot say which layers go without rope: in SmolLM3 it is every fourth.
        let layers = 1..=config.num_hidden_layers.min(MOST_LAYERS);
        let rotated: Vec<_> = layers.map(|layer| u8::from(layer % 4 != 0)).collect();
        let allowed = [
            ("/no_rope_layer_interval", json!(4)),
            ("/no_rope_layers", json!(rotated)),
            ("/hidden_act", json!("silu")),
            ("/head_dim", json!(head)),
            ("/attention_bias", json!(false)),
            ("/mlp_bias", json!(false)),
            ("/rope_scaling", Value::Null),
            ("/rope_parameters/rope_type", json!("default")),
            ("/rope_parameters/partial_rotary_factor", json!(1)),
            ("/rope_interleaved", json!(false)),
            ("/partial_rotary_factor", json!(1)),
            ("/sliding_window", Value::Null),
            ("/quantization_config", Value::Null),
            ("/quantization", Value::Null),
            ("/auto_map", Value::Null),
        ];
        allow_only(&settings, &allowed).map(|()| config)
    }
}

fn pre_tokenizer(tokenizer: &Value) -> Result<&'static str> {
    let allowed = [
        ("/model/type", json!("BPE")),
        ("/model/byte_fallback", json!(false)),
        ("/model/continuing_subword_prefix", json!("")),
        ("/model/end_of_word_suffix", json!("")),
        ("/normalizer", Value::Null),
    ];
    allow_only(tokenizer, &allowed)?;
    let bytes = |step: &Value, cuts: bool| {
        step["type"] == "ByteLevel"
            && step["add_prefix_space"] == false
            && step["use_regex"].as_bool().unwrap_or(true) == cuts
    };
    let digits = |step: &Value| step["type"] == "Digits" && step["individual_digits"] == true;
    let llama_3 = |step: &Value| {
        step["pattern"]["Regex"] == LLAMA_3_WORDS
            && step["behavior"] == "Isolated"
            && step["invert"] == false
    };
    let whole = &tokenizer["pre_tokenizer"];
    let steps =
        whole["pretokenizers"].as_array().map_or(std::slice::from_ref(whole), Vec::as_slice);
    let name = match steps {
        [only] if bytes(only, true) => "gpt-2",
        [first, second] if digits(first) && bytes(second, true) => "smollm",
        [first, second] if llama_3(first) && bytes(second, false) => "llama-bpe",
        _ => return Err(unsupported("another pre-tokenizer")),
    };
    allow_only(tokenizer, &[("/model/ignore_merges", json!(name == "llama-bpe"))]).map(|()| name)
}

/// The embedding can have more rows than there are tokens.
fn tokens(tokenizer: &Value, rows: usize) -> Result<Vec<(String, i64)>> {
    #[derive(Deserialize)]
    struct Added {
        id: usize,
        content: String,
        special: bool,
    }
    let ordinary: BTreeMap<String, usize> = typed(TOKENIZER, &tokenizer["model"]["vocab"])?;
    let mut all: Vec<_> = ordinary.into_iter().map(|(text, id)| (id, text, NORMAL)).collect();
    for token in tokenizer["added_tokens"].as_array().into_iter().flatten() {
        allow_only(token, &[("/lstrip", json!(false)), ("/rstrip", json!(false))])?;
        let Added { id, content, special } = typed(TOKENIZER, token)?;
        all.push((id, content, if special { CONTROL } else { USER_DEFINED }));
    }
    let mut tokens: Vec<_> = (0..rows).map(|id| (format!("[PAD{id}]"), UNUSED)).collect();
    for (id, text, kind) in all {
        let beyond = || unreadable(TOKENIZER, format!("token {id} is not among the {rows}"));
        *tokens.get_mut(id).ok_or_else(beyond)? = (text, kind);
    }
    Ok(tokens)
}

fn merges(tokenizer: &Value) -> Result<Vec<String>> {
    let merges = &tokenizer["model"]["merges"];
    typed(TOKENIZER, merges).or_else(|_| {
        let pairs: Vec<[String; 2]> = typed(TOKENIZER, merges)?;
        Ok(pairs.iter().map(|pair| pair.join(" ")).collect())
    })
}

fn shards(files: &mut Files) -> Result<Vec<String>> {
    let Some(index) = json_file(files, INDEX)? else { return Ok(vec![WEIGHTS.into()]) };
    let places: BTreeMap<String, String> = typed(INDEX, &index["weight_map"])?;
    let shards: BTreeSet<_> = places.into_values().collect();
    match shards.iter().find(|file| !name::is_file_name(file) || !file.ends_with(".safetensors")) {
        Some(file) => Err(unreadable(INDEX, format!("{file:?} is no safetensors file beside it"))),
        None => Ok(shards.into_iter().collect()),
    }
}

impl Description {
    pub fn read(files: &mut Files) -> Result<Self> {
        let settings = needed(files, CONFIG)?;
        let config = Config::of(settings.clone())?;
        let (tokenizer, chat) = (needed(files, TOKENIZER)?, needed(files, CHAT)?);
        let pre_tokenizer = pre_tokenizer(&tokenizer)?;
        allow_only(&chat, &[("/add_prefix_space", json!(false))])?;
        let tokens = tokens(&tokenizer, config.vocab_size)?;
        // A template writes the tokenizer's, where that and the model's config differ.
        let named = |role: &str| {
            let (token, id) =
                (&chat[format!("{role}_token")], &settings[format!("{role}_token_id")]);
            let text = token.as_str().or(token["content"].as_str());
            let by_text = tokens.iter().position(|token| Some(token.0.as_str()) == text);
            by_text.or(id.as_u64().or(id[0].as_u64()).map(|id| id as usize))
        };
        let template = match files(TEMPLATE)? {
            Some(bytes) => String::from_utf8(bytes).ok(),
            None => chat["chat_template"].as_str().map(str::to_owned),
        };
        Ok(Self {
            template: template.ok_or_else(|| unsupported("no single chat template"))?,
            beginning: named("bos"),
            end: named("eos").ok_or_else(|| unsupported("no token that ends a text"))?,
            merges: merges(&tokenizer)?,
            shards: shards(files)?,
            config,
            pre_tokenizer,
            tokens,
        })
    }
}

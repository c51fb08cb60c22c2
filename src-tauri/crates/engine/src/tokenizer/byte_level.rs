//! Byte-level BPE: text is cut into words as the model's family does it, and each word is merged.

use tokenizers::{
    Model, OffsetReferential, OffsetType, PreTokenizedString, PreTokenizer, SplitDelimiterBehavior,
    models::bpe::BPE,
    pre_tokenizers::{
        byte_level::ByteLevel,
        digits::Digits,
        sequence::Sequence,
        split::{Split, SplitPattern},
    },
};

use super::{UNKNOWN, damaged, listed_merges};
use crate::{Error, Result, gguf::Gguf};

const CONTRACTION: &str = "(?i:'s|'t|'re|'ve|'m|'ll|'d)";
const LEAD: &str = r"[^\r\n\p{L}\p{N}]?";
const UPPER: &str = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]";
const LOWER: &str = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]";

pub struct Bpe {
    splitter: Sequence,
    model: BPE,
    /// Whether sequences begin with the `bos` token, where the file does not say.
    pub begins: bool,
}

impl Bpe {
    /// Text can reach no token but the `ordinary` ones.
    pub fn read<'a>(gguf: &Gguf, ordinary: impl Iterator<Item = (&'a str, u32)>) -> Result<Self> {
        let name = gguf.text("tokenizer.ggml.pre")?.unwrap_or("default");
        let splitter = splitter(name)?;
        let begins = matches!(name, "llama-bpe" | "llama3" | "llama-v3" | "tekken");
        // These take a word that is a token whole, whatever the merges would make of it.
        let whole_words = begins || name == "minicpm5";
        let (vocab, merges) = listed_merges(gguf, ordinary)?;
        let builder = BPE::builder().vocab_and_merges(vocab, merges).ignore_merges(whole_words);
        let model = builder.unk_token(UNKNOWN.0.into()).build().map_err(damaged)?;
        Ok(Self { splitter, model, begins })
    }

    pub fn encode(&self, text: &str, ids: &mut Vec<u32>) -> Result<()> {
        let failed = |cause: tokenizers::Error| Error::Input(cause.to_string());
        let mut words = PreTokenizedString::from(text);
        self.splitter.pre_tokenize(&mut words).map_err(failed)?;
        for (word, ..) in words.get_splits(OffsetReferential::Normalized, OffsetType::None) {
            let tokens = self.model.tokenize(word).map_err(failed)?;
            ids.extend(tokens.iter().map(|token| token.id).filter(|&id| id != UNKNOWN.1));
        }
        Ok(())
    }
}

fn splitter(name: &str) -> Result<Sequence> {
    let gpt_2 = ByteLevel::new(false, false, true).into();
    let letters = if name == "qwen35" { r"\p{L}\p{M}" } else { r"\p{L}" };
    let any_case = format!("{CONTRACTION}|{LEAD}[{letters}]+");
    let by_case = |end: &str| format!("{LEAD}{UPPER}*{LOWER}+{end}|{LEAD}{UPPER}+{LOWER}*{end}");
    let (word, most_digits, after_marks) = match name {
        "gpt-2" => return Ok(Sequence::new(vec![gpt_2])),
        "smollm" => return Ok(Sequence::new(vec![Digits::new(true).into(), gpt_2])),
        "qwen2" | "qwen35" | "deepseek-r1-qwen" => (any_case, 1, ""),
        "llama-bpe" | "llama3" | "llama-v3" | "smaug-bpe" | "dbrx" | "minicpm5" => {
            (any_case, 3, "")
        }
        "tekken" => (by_case(""), 1, "/"),
        "gpt-4o" => (by_case(&format!("{CONTRACTION}?")), 3, "/"),
        other => {
            return Err(Error::Unsupported {
                found: format!("the pre-tokenizer {other:?}"),
                supported: "qwen2, qwen35, minicpm5, llama-bpe, smaug-bpe, tekken, gpt-4o, dbrx, smollm and gpt-2",
            });
        }
    };
    let marks = format!(r" ?[^\s{letters}\p{{N}}]+[\r\n{after_marks}]*");
    let pattern = format!(r"{word}|\p{{N}}{{1,{most_digits}}}|{marks}|\s*[\r\n]+|\s+(?!\S)|\s+");
    let split = |pattern| {
        let split =
            Split::new(SplitPattern::Regex(pattern), SplitDelimiterBehavior::Isolated, false);
        split.expect("the patterns are valid").into()
    };
    // With figures cut out first, the spaces before one stay together.
    let figures = (name == "minicpm5").then(|| r"\p{N}{1,3}".into());
    let splits = figures.into_iter().chain([pattern]).map(split);
    Ok(Sequence::new(splits.chain([ByteLevel::new(false, false, false).into()]).collect()))
}

/// What a token writes. Printable bytes stand for themselves and the rest, in order, are from U+0100.
pub fn bytes(token: &str) -> Vec<u8> {
    let byte = |symbol: char| match u32::from(symbol) {
        code @ ..0x100 => Some(code as u8),
        code @ 0x100..=0x120 => Some((code - 0x100) as u8),
        code @ 0x121..=0x142 => Some((code - 0x121 + 0x7f) as u8),
        0x143 => Some(0xad),
        _ => None,
    };
    token.chars().filter_map(byte).collect()
}

//! Byte-level BPE, built from the vocabulary in a GGUF file.

use aho_corasick::{AhoCorasick, MatchKind};
use tokenizers::{
    Model, OffsetReferential, OffsetType, PreTokenizedString, PreTokenizer,
    models::bpe::{BPE, Vocab},
    pre_tokenizers::{byte_level::ByteLevel, digits::Digits, sequence::Sequence},
};

use crate::{Error, Piece, Result, gguf::Gguf};

const NORMAL: i64 = 1;
/// Stands for a byte that the vocabulary lacks. It is dropped, as llama.cpp drops it.
const UNKNOWN: (&str, u32) = ("<no such byte> ", u32::MAX);
/// Tokens that end a turn even where the file names another as its end of text.
const TURN_ENDS: [&str; 5] =
    ["<|im_end|>", "<|endoftext|>", "<|eot_id|>", "<|end|>", "<end_of_turn>"];

pub struct Tokenizer {
    splitter: Sequence,
    /// Holds ordinary tokens only, so no text can reach another.
    bpe: BPE,
    /// What each token writes; nothing for a control token.
    bytes: Vec<Vec<u8>>,
    controls: Vec<u32>,
    control_finder: AhoCorasick,
    ends: Vec<u32>,
    /// The token that every sequence has to begin with.
    beginning: Option<u32>,
}

impl Tokenizer {
    pub fn read(gguf: &Gguf) -> Result<Self> {
        let splitter = splitter(gguf)?;
        let tokens = gguf.need(Gguf::texts, "tokenizer.ggml.tokens")?;
        let kinds = gguf.need(Gguf::ints, "tokenizer.ggml.token_type")?;
        let damaged = |cause: &dyn std::fmt::Display| {
            Error::Damaged(format!("its vocabulary is wrong ({cause})"))
        };
        if kinds.len() != tokens.len() || tokens.iter().any(String::is_empty) {
            return Err(damaged(&"a token has no text or no type"));
        }
        let name = |&id: &u32| tokens[id as usize].as_str();
        let (ordinary, controls): (Vec<u32>, Vec<u32>) =
            (0..tokens.len() as u32).partition(|&id| kinds[id as usize] == NORMAL);
        let vocab: Vocab = ordinary
            .iter()
            .map(|id| (name(id), *id))
            .chain([UNKNOWN])
            .map(|(text, id)| (text.to_owned(), id))
            .collect();
        let mut merges = Vec::new();
        for merge in gguf.need(Gguf::texts, "tokenizer.ggml.merges")? {
            let (left, right) =
                merge.split_once(' ').ok_or_else(|| damaged(&"a merge is no pair"))?;
            if [left, right, &format!("{left}{right}")]
                .iter()
                .all(|token| vocab.contains_key(*token))
            {
                merges.push((left.to_owned(), right.to_owned()));
            }
        }
        let bpe = BPE::builder().vocab_and_merges(vocab, merges).unk_token(UNKNOWN.0.into());

        let mut bytes = vec![Vec::new(); tokens.len()];
        for id in &ordinary {
            bytes[*id as usize] = name(id).chars().filter_map(byte_of).collect();
        }
        let mut ends: Vec<u32> =
            controls.iter().filter(|id| TURN_ENDS.contains(&name(id))).copied().collect();
        ends.extend(named_token(gguf, "eos")?.into_iter().chain(named_token(gguf, "eot")?));
        let begins = gguf.flag("tokenizer.ggml.add_bos_token")? == Some(&true);
        let finder = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .build(controls.iter().map(name));
        Ok(Self {
            splitter,
            bpe: bpe.build().map_err(|cause| damaged(&cause))?,
            bytes,
            control_finder: finder.map_err(|cause| damaged(&cause))?,
            controls,
            ends,
            beginning: named_token(gguf, "bos")?.filter(|_| begins),
        })
    }

    /// The ids of plain text. None is a control token, whatever the text holds.
    pub fn encode(&self, text: &str) -> Result<Vec<u32>> {
        let failed = |cause: tokenizers::Error| Error::Input(cause.to_string());
        let mut words = PreTokenizedString::from(text);
        self.splitter.pre_tokenize(&mut words).map_err(failed)?;
        let mut ids = Vec::new();
        for (word, ..) in words.get_splits(OffsetReferential::Normalized, OffsetType::None) {
            let tokens = self.bpe.tokenize(word).map_err(failed)?;
            ids.extend(tokens.iter().map(|token| token.id).filter(|&id| id != UNKNOWN.1));
        }
        Ok(ids)
    }

    /// The ids of a prompt. Control tokens are looked for in the template's pieces alone, and all
    /// that stands between two of them is encoded as one text, as it was in training.
    pub fn encode_prompt(&self, pieces: &[Piece]) -> Result<Vec<u32>> {
        let (mut ids, mut run) = (Vec::new(), String::new());
        for Piece { text, from_template } in pieces {
            let mut taken = 0;
            for control in
                self.control_finder.find_iter(if *from_template { text.as_str() } else { "" })
            {
                run.push_str(&text[taken..control.start()]);
                ids.extend(self.encode(&std::mem::take(&mut run))?);
                ids.push(self.controls[control.pattern().as_usize()]);
                taken = control.end();
            }
            run.push_str(&text[taken..]);
        }
        ids.extend(self.encode(&run)?);
        if let Some(first) = self.beginning.filter(|first| ids.first() != Some(first)) {
            ids.insert(0, first);
        }
        Ok(ids)
    }

    pub(crate) fn bytes(&self, id: u32) -> &[u8] {
        &self.bytes[id as usize]
    }

    pub(crate) fn controls(&self) -> &[u32] {
        &self.controls
    }

    pub(crate) fn ends(&self) -> &[u32] {
        &self.ends
    }
}

/// The id that the file gives its `bos`, `eos` or `eot` token.
pub(crate) fn named_token(gguf: &Gguf, role: &str) -> Result<Option<u32>> {
    let key = format!("tokenizer.ggml.{role}_token_id");
    let count = gguf.need(Gguf::texts, "tokenizer.ggml.tokens")?.len() as i64;
    match gguf.int(&key)? {
        Some(id) if !(0..count).contains(id) => {
            Err(Error::Damaged(format!("{key} names no token")))
        }
        id => Ok(id.map(|&id| id as u32)),
    }
}

fn splitter(gguf: &Gguf) -> Result<Sequence> {
    let kind = gguf.need(Gguf::text, "tokenizer.ggml.model")?;
    if kind != "gpt2" {
        let gloss = if kind == "llama" { " (SentencePiece)" } else { "" };
        let found = format!("the tokenizer {kind:?}{gloss}");
        return Err(Error::Unsupported {
            found,
            supported: "the tokenizer \"gpt2\" (byte-level BPE)",
        });
    }
    let words = ByteLevel::new(false, false, true).into();
    match gguf.text("tokenizer.ggml.pre")?.unwrap_or("default") {
        "gpt-2" => Ok(Sequence::new(vec![words])),
        "smollm" => Ok(Sequence::new(vec![Digits::new(true).into(), words])),
        other => Err(Error::Unsupported {
            found: format!("the pre-tokenizer {other:?}"),
            supported: "the pre-tokenizers \"smollm\" and \"gpt-2\"",
        }),
    }
}

/// A byte-level vocabulary writes printable bytes as themselves and the rest, in order, from U+0100.
fn byte_of(symbol: char) -> Option<u8> {
    let printable = |byte: &u8| matches!(byte, b'!'..=b'~' | 0xa1..=0xac | 0xae..=0xff);
    match u8::try_from(symbol) {
        Ok(byte) => Some(byte),
        Err(_) => (0..=u8::MAX).filter(|byte| !printable(byte)).nth(symbol as usize - 0x100),
    }
}

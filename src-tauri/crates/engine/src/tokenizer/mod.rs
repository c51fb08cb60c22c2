//! Text to token ids, by the vocabulary in a GGUF file. Only a template can name a control token.

mod byte_level;
mod sentence_piece;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use byte_level::Bpe;
use sentence_piece::SentencePiece;
use tokenizers::models::bpe::{Merges, Vocab};

use crate::{
    Error, Piece, Result,
    gguf::Gguf,
    template::{CHANNEL, THINKING},
};

/// Stands for a byte that the vocabulary lacks. It is dropped, as llama.cpp drops it.
const UNKNOWN: (&str, u32) = ("<no such byte> ", u32::MAX);

/// Twice as many as any vocabulary in use has.
const MOST_MERGES: usize = 1 << 20;
const NORMAL: i64 = 1;
const USER_DEFINED: i64 = 4;
const BYTE: i64 = 6;
/// Twice the largest vocabulary in use.
const MOST_TOKENS: usize = 1 << 19;
/// Of all control tokens together.
const MOST_CONTROL_BYTES: usize = 1 << 20;

const TURN_STARTS: [&str; 3] = ["<|im_start|>", "<start_of_turn>", "<|turn>"];
/// Tokens that end a turn even where the file names another as its end of text.
const TURN_ENDS: [&str; 5] = ["<|im_end|>", "<|eot_id|>", "<|end|>", "<end_of_turn>", "<turn|>"];
const OTHER_ENDS: [&str; 4] = ["<eos>", "<|endoftext|>", "<|end_of_text|>", "<|eom_id|>"];

enum Model {
    Bpe(Box<Bpe>),
    SentencePiece(Box<SentencePiece>),
}

/// Tokens that are looked for in a text as they are, before the rest of it is encoded.
struct Literals {
    ids: Vec<u32>,
    finder: AhoCorasick,
}

pub struct Tokenizer {
    model: Model,
    /// What each token writes; nothing for a control token.
    bytes: Vec<Vec<u8>>,
    controls: Literals,
    /// Gemma keeps its newlines and runs of spaces as user-defined tokens. They are still text.
    blanks: Literals,
    ends: Vec<u32>,
    /// The token that closes a thinking block, if one does.
    thought_end: Option<u32>,
    /// The token that every sequence has to begin with.
    beginning: Option<u32>,
    /// Phi-3's control tokens swallow the white space that follows them.
    trims_after_controls: bool,
}

impl Tokenizer {
    pub fn read(gguf: &Gguf) -> Result<Self> {
        let tokens = gguf.need(Gguf::texts, "tokenizer.ggml.tokens")?;
        let kinds = gguf.need(Gguf::ints, "tokenizer.ggml.token_type")?;
        if tokens.len() > MOST_TOKENS {
            return Err(damaged(format!("it has {} tokens", tokens.len())));
        }
        if kinds.len() != tokens.len() || tokens.iter().any(String::is_empty) {
            return Err(damaged("a token has no text or no type"));
        }
        let id_of = |name: &str| tokens.iter().position(|token| token == name).map(|id| id as u32);
        let mut ends: Vec<_> = TURN_ENDS.into_iter().filter_map(id_of).collect();
        ends.extend(named_token(gguf, "eot")?.into_iter().chain(named_token(gguf, "eos")?));
        ends.extend(OTHER_ENDS.into_iter().filter_map(id_of));
        // Some converters have given these the type of plain text.
        let marks: Vec<_> =
            TURN_STARTS.into_iter().chain(THINKING).chain(CHANNEL).filter_map(id_of).collect();

        let (mut ordinary, mut blanks, mut controls) = (Vec::new(), Vec::new(), Vec::new());
        for ((token, &kind), id) in tokens.iter().zip(kinds).zip(0..) {
            match kind {
                _ if ends.contains(&id) || marks.contains(&id) => controls.push(id),
                NORMAL | BYTE => ordinary.push((token.as_str(), id)),
                USER_DEFINED if token.trim().is_empty() => blanks.push(id),
                _ => controls.push(id),
            }
        }
        let (controls, blanks) = (Literals::new(controls, tokens)?, Literals::new(blanks, tokens)?);
        let model = Model::read(gguf, &ordinary)?;
        let (writes, begins, is_phi_3): (fn(&str) -> Vec<u8>, _, _) = match &model {
            Model::Bpe(bpe) => (byte_level::bytes, bpe.begins, false),
            Model::SentencePiece(_) => {
                (sentence_piece::bytes, true, gguf.text("general.architecture")? == Some("phi3"))
            }
        };
        let mut bytes = vec![Vec::new(); tokens.len()];
        for (token, id) in ordinary {
            bytes[id as usize] = writes(token);
        }
        for &id in &blanks.ids {
            bytes[id as usize] = tokens[id as usize].as_bytes().to_vec();
        }
        // Gemma 4's first files said no, wrongly.
        let begins = gguf.flag("tokenizer.ggml.add_bos_token")?.copied().unwrap_or(begins)
            || gguf.text("tokenizer.ggml.model")? == Some("gemma4");
        let beginning = named_token(gguf, "bos")?.filter(|_| begins);
        Ok(Self {
            model,
            bytes,
            controls,
            blanks,
            ends,
            thought_end: id_of(THINKING[1]).or_else(|| id_of(CHANNEL[1])),
            beginning,
            trims_after_controls: is_phi_3,
        })
    }

    /// Whether the file's kind of tokenizer is known, without the work of building it.
    pub(crate) fn check_kind(gguf: &Gguf) -> Result<()> {
        match gguf.need(Gguf::text, "tokenizer.ggml.model")? {
            "llama" => Ok(()),
            _ => Model::read(gguf, &[]).map(drop),
        }
    }

    /// The ids of plain text. None is a control token, whatever the text holds.
    pub fn encode(&self, text: &str) -> Result<Vec<u32>> {
        let mut ids = Vec::new();
        for (words, blank) in self.blanks.split(text) {
            match &self.model {
                _ if words.is_empty() => {}
                Model::Bpe(bpe) => bpe.encode(words, &mut ids)?,
                Model::SentencePiece(pieces) => pieces.encode(words, &mut ids)?,
            }
            ids.extend(blank);
        }
        Ok(ids)
    }

    /// The ids of a prompt. Control tokens are looked for in the template's pieces alone, and all
    /// that stands between two of them is encoded as one text, as it was in training.
    pub fn encode_prompt(&self, pieces: &[Piece]) -> Result<Vec<u32>> {
        let mut ids = self.encode_pieces(pieces)?;
        if let Some(first) = self.beginning.filter(|first| ids.first() != Some(first)) {
            ids.insert(0, first);
        }
        Ok(ids)
    }

    /// The same for a later part of a prompt.
    pub fn encode_pieces(&self, pieces: &[Piece]) -> Result<Vec<u32>> {
        let (mut ids, mut run) = (Vec::new(), String::new());
        for Piece { text, from_template } in pieces {
            if !from_template {
                run.push_str(text);
                continue;
            }
            for (text, control) in self.controls.split(text) {
                run.push_str(text);
                if let Some(control) = control {
                    self.end_run(&std::mem::take(&mut run), &mut ids)?;
                    ids.push(control);
                }
            }
        }
        self.end_run(&run, &mut ids)?;
        Ok(ids)
    }

    fn end_run(&self, run: &str, ids: &mut Vec<u32>) -> Result<()> {
        let trims = self.trims_after_controls && !ids.is_empty();
        ids.extend(self.encode(if trims { run.trim_ascii_start() } else { run })?);
        Ok(())
    }

    pub(crate) fn bytes(&self, id: u32) -> &[u8] {
        &self.bytes[id as usize]
    }

    /// The tokens that spell one of `words` where a word begins. One that begins a longer word in
    /// `prompt` is not among them, since that may be a name.
    pub(crate) fn whole_words(&self, words: &[String], prompt: &[u32]) -> Vec<u32> {
        // Most requests avoid nothing, and need no pass over the vocabulary.
        if words.is_empty() {
            return Vec::new();
        }
        let is_a_word = |&id: &u32| {
            let spelt = self.bytes(id);
            let capitalised = spelt.first().is_some_and(u8::is_ascii_uppercase).then_some(spelt);
            let word = spelt.strip_prefix(b" ").or(capitalised);
            words.iter().any(|it| Some(it.as_bytes()) == word)
        };
        let goes_on = |id: u32| self.bytes(id).first().is_some_and(u8::is_ascii_lowercase);
        let is_a_part = |id: u32| prompt.windows(2).any(|two| two[0] == id && goes_on(two[1]));
        (0..self.bytes.len() as u32).filter(is_a_word).filter(|&id| !is_a_part(id)).collect()
    }

    pub(crate) fn controls(&self) -> &[u32] {
        &self.controls.ids
    }

    pub(crate) fn ends_thought(&self, id: u32) -> bool {
        self.thought_end == Some(id) || self.ends.contains(&id)
    }

    /// The one that the model is likeliest to use comes first.
    pub(crate) fn ends(&self) -> &[u32] {
        &self.ends
    }
}

impl Model {
    fn read(gguf: &Gguf, ordinary: &[(&str, u32)]) -> Result<Self> {
        let ordinary = ordinary.iter().copied();
        match gguf.need(Gguf::text, "tokenizer.ggml.model")? {
            "gpt2" => Ok(Self::Bpe(Bpe::read(gguf, ordinary)?.into())),
            "llama" => Ok(Self::SentencePiece(SentencePiece::read(gguf, ordinary)?.into())),
            "gemma4" => Ok(Self::SentencePiece(SentencePiece::with_merges(gguf, ordinary)?.into())),
            other => Err(Error::Unsupported {
                found: format!("the tokenizer {other:?}"),
                supported: "gpt2 (byte-level BPE), llama (SentencePiece) and gemma4",
            }),
        }
    }
}

impl Literals {
    fn new(ids: Vec<u32>, tokens: &[String]) -> Result<Self> {
        let texts = ids.iter().map(|&id| &tokens[id as usize]);
        if texts.clone().map(String::len).sum::<usize>() > MOST_CONTROL_BYTES {
            return Err(damaged("its control tokens are absurdly long"));
        }
        // Left to choose, it may build a table that takes a kilobyte for each byte of a token.
        let finder = AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::ContiguousNFA))
            .match_kind(MatchKind::LeftmostLongest)
            .build(texts);
        Ok(Self { finder: finder.map_err(damaged)?, ids })
    }

    /// Each of the tokens in `text` with the text before it, and then the rest.
    fn split<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (&'a str, Option<u32>)> {
        let mut taken = 0;
        self.finder.find_iter(text).map(Some).chain([None]).map(move |found| {
            let span = found.map_or(text.len()..text.len(), |found| found.range());
            let before = &text[std::mem::replace(&mut taken, span.end)..span.start];
            (before, found.map(|found| self.ids[found.pattern().as_usize()]))
        })
    }
}

/// The `ordinary` tokens, and those of the file's merges that stay among them.
fn listed_merges<'a>(
    gguf: &Gguf,
    ordinary: impl Iterator<Item = (&'a str, u32)>,
) -> Result<(Vocab, Merges)> {
    let listed = gguf.need(Gguf::texts, "tokenizer.ggml.merges")?;
    // Before anything is built, which would be slow and large for a file that is then refused.
    if listed.len() > MOST_MERGES || !listed.iter().all(|merge| merge.contains(' ')) {
        return Err(damaged("its merges are too many, or one is no pair"));
    }
    let vocab: Vocab = ordinary.chain([UNKNOWN]).map(|(text, id)| (text.to_owned(), id)).collect();
    let mut merges = Vec::new();
    for (left, right) in listed.iter().filter_map(|merge| merge.split_once(' ')) {
        let joined = format!("{left}{right}");
        if [left, right, &joined].iter().all(|token| vocab.contains_key(*token)) {
            merges.push((left.to_owned(), right.to_owned()));
        }
    }
    Ok((vocab, merges))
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

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::Damaged(format!("its vocabulary is wrong ({cause})"))
}

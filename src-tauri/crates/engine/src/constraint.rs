//! Holds a reply to a regular expression, by masking the tokens that could not be part of a match.

use std::sync::Arc;

use llguidance::{
    Matcher, ParserFactory,
    api::TopLevelGrammar,
    toktrie::{ApproximateTokEnv, TokEnv, TokRxInfo, TokTrie},
};

use crate::{Error, Result, Tokenizer};

/// Where a pattern allows any run of these, the tokens made of them are allowed without a look at each.
const PLAIN_WORDS: &str = "[a-zA-Z0-9 ]+";

/// A vocabulary, prepared for masking.
pub struct Constraints(ParserFactory);

pub struct Constraint(Matcher);

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::Compute(format!("its answer could not be constrained ({cause})"))
}

impl Constraints {
    pub fn new(tokenizer: &Tokenizer, vocabulary: usize) -> Result<Self> {
        let end =
            *tokenizer.ends().first().ok_or_else(|| failed("it has no token that ends a turn"))?;
        let word = |id: u32| match tokenizer.bytes(id) {
            [] => [&[TokTrie::SPECIAL_TOKEN_MARKER], format!("<{id}>").as_bytes()].concat(),
            bytes => bytes.to_vec(),
        };
        let words: Vec<_> = (0..vocabulary as u32).map(word).collect();
        let trie = TokTrie::from(&TokRxInfo::new(vocabulary as u32, end), &words);
        let environment: TokEnv = Arc::new(ApproximateTokEnv::new(trie));
        let mut factory =
            ParserFactory::new(&environment, Default::default(), &[PLAIN_WORDS.into()])
                .map_err(failed)?;
        factory.quiet();
        Ok(Self(factory))
    }

    pub fn matching(&self, pattern: &str) -> Result<Constraint> {
        let parser = self.0.create_parser(TopLevelGrammar::from_regex(pattern)).map_err(failed)?;
        Ok(Constraint(Matcher::new(Ok(parser))))
    }
}

impl Constraint {
    /// Leaves the end of the turn possible only once the reply matches.
    pub fn mask(&mut self, logits: &mut [f32]) -> Result<()> {
        let allowed = self.0.compute_mask_or_eos().map_err(failed)?;
        for (id, logit) in (0..).zip(logits) {
            if !allowed.is_allowed(id) {
                *logit = f32::NEG_INFINITY;
            }
        }
        Ok(())
    }

    /// Tokens that spell what has to come next.
    pub fn forced(&self) -> Vec<u32> {
        // Asking moves a matcher on.
        let mut ahead = self.0.clone();
        let bytes = ahead.compute_ff_bytes();
        ahead.tok_env().map_or(Vec::new(), |tokens| tokens.tok_trie().greedy_tokenize(&bytes))
    }

    pub fn take_back(&mut self, tokens: usize) -> Result<()> {
        self.0.rollback(tokens).map_err(failed)
    }

    /// Returns whether the reply is a match that nothing could be added to.
    pub fn advance(&mut self, token: u32) -> Result<bool> {
        self.0.consume_token(token).map_err(failed)?;
        Ok(self.0.is_stopped())
    }
}

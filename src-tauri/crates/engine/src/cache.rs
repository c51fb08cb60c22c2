//! What the model has read, kept so that a prompt with a known beginning costs only its new tokens.

use std::collections::HashSet;

use conclave_kernels::Memory;

/// More than the seats of any debate. Without a bound, one-off prompts would fill the whole budget.
const MOST_SEQUENCES: usize = 12;

/// A sequence with no more than this of its own is the first to be forgotten.
const BRANCH_TOKENS: usize = 128;

pub fn common_prefix(a: &[u32], b: &[u32]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

pub fn distinct_pages<'a>(memories: impl IntoIterator<Item = &'a Memory>) -> usize {
    memories.into_iter().flat_map(Memory::page_ids).collect::<HashSet<_>>().len()
}

struct Sequence {
    tokens: Vec<u32>,
    /// How many of the tokens were the prompt.
    prompt: usize,
    memory: Memory,
}

/// Sequences that nobody is speaking from, least recently used first.
#[derive(Default)]
pub struct Cache {
    idle: Vec<Sequence>,
}

impl Cache {
    /// The longest beginning of `tokens` that has been read, and its memory.
    pub fn recall(&mut self, tokens: &[u32]) -> (usize, Memory) {
        let shared = self.idle.iter().map(|sequence| common_prefix(&sequence.tokens, tokens));
        let Some((index, length)) = shared.enumerate().max_by_key(|&(_, length)| length) else {
            return (0, Memory::default());
        };
        let memory = self.idle[index].memory.prefix(length);
        // A speaker who goes on from its whole last prompt has no more use for the old sequence.
        if length >= self.idle[index].prompt {
            self.idle.remove(index);
        }
        (length, memory)
    }

    pub fn keep(&mut self, tokens: Vec<u32>, prompt: usize, memory: &Memory) {
        if tokens.is_empty()
            || self.idle.iter().any(|sequence| sequence.tokens.starts_with(&tokens))
        {
            return;
        }
        self.idle.retain(|sequence| !tokens.starts_with(&sequence.tokens));
        self.idle.push(Sequence { memory: memory.prefix(tokens.len()), tokens, prompt });
        if self.idle.len() > MOST_SEQUENCES {
            // Many short questions about one text must not push out all the other texts.
            let is_branch = |at: &usize| {
                let (own, later) = (&self.idle[*at].tokens, &self.idle[at + 1..]);
                later
                    .iter()
                    .any(|other| own.len() - common_prefix(own, &other.tokens) <= BRANCH_TOKENS)
            };
            self.idle.remove((0..MOST_SEQUENCES).find(is_branch).unwrap_or(0));
        }
    }

    /// Pages held here or by `active`, a shared one counted once.
    pub fn pages(&self, active: &[Memory]) -> usize {
        distinct_pages(self.idle.iter().map(|sequence| &sequence.memory).chain(active))
    }

    /// Forgets the oldest sequences until at most `pages` are held, or none is left.
    pub fn shrink_to(&mut self, pages: usize, active: &[Memory]) {
        while !self.idle.is_empty() && self.pages(active) > pages {
            self.idle.remove(0);
        }
    }
}

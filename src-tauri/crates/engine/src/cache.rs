//! What the model has read, kept so that a prompt with a known beginning costs only its new tokens.

use std::collections::HashSet;

use conclave_kernels::{Memory, MemorySize};

/// More than the seats of any debate. Without a bound, one-off prompts would fill the whole budget.
const MOST_SEQUENCES: usize = 12;
/// The bound for a cache of at most `SMALL_BYTES`.
const MOST_SMALL_SEQUENCES: usize = 64;
const SMALL_BYTES: usize = 512 << 20;

/// A sequence with no more than this of its own is the first to be forgotten.
const BRANCH_TOKENS: usize = 128;

pub fn common_prefix(a: &[u32], b: &[u32]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

/// An amount of cache, in pages.
#[derive(Debug, Clone, Copy)]
pub struct Room {
    /// With each recurrent state as the pages that would take its room.
    pub all: usize,
    /// Keys and values alone, and states alone, for which a GPU has separate room.
    pub paged: usize,
    pub states: usize,
}

impl Room {
    pub fn of(pages: usize) -> Self {
        Self { all: pages, paged: pages, states: pages }
    }

    pub fn for_both(paged: usize, states: usize) -> Self {
        Self { all: paged + states, paged, states }
    }

    /// What is shared counts once.
    pub fn held_by<'a>(size: MemorySize, all: impl IntoIterator<Item = &'a Memory>) -> Self {
        let (mut pages, mut states) = (HashSet::new(), HashSet::new());
        for memory in all {
            pages.extend(memory.page_ids());
            states.extend(memory.state_ids());
        }
        Self::for_both(pages.len(), states.len() * size.state_pages())
    }

    pub fn holds(self, other: Self) -> bool {
        self.all >= other.all && self.paged >= other.paged && self.states >= other.states
    }

    pub fn less(self, other: Self) -> Self {
        Self {
            all: self.all.saturating_sub(other.all),
            paged: self.paged.saturating_sub(other.paged),
            states: self.states.saturating_sub(other.states),
        }
    }
}

struct Sequence {
    tokens: Vec<u32>,
    /// How many of the tokens were the prompt.
    prompt: usize,
    memory: Memory,
}

impl Sequence {
    /// Whether it can be taken up wherever `other` can.
    fn covers(&self, other: &Self) -> bool {
        let is_held = |id| self.memory.state_ids().any(|own| own == id);
        self.tokens.starts_with(&other.tokens) && other.memory.state_ids().all(is_held)
    }
}

/// Sequences that nobody is speaking from, least recently used first.
pub struct Cache {
    size: MemorySize,
    idle: Vec<Sequence>,
}

impl Cache {
    pub fn new(size: MemorySize) -> Self {
        Self { size, idle: Vec::new() }
    }

    /// The longest beginning of `tokens` that has been read.
    pub fn known(&self, tokens: &[u32]) -> usize {
        self.idle.iter().map(|sequence| common_prefix(&sequence.tokens, tokens)).max().unwrap_or(0)
    }

    /// The longest beginning of `tokens` that need not be read again, and its memory.
    pub fn recall(&mut self, tokens: &[u32]) -> (usize, Memory) {
        let shared = self.idle.iter().map(|sequence| {
            let length = common_prefix(&sequence.tokens, tokens);
            (sequence.memory.reach(length), length)
        });
        let Some((index, (_, length))) = shared.enumerate().max_by_key(|&(_, found)| found) else {
            return (0, Memory::default());
        };
        let recalled = self.idle[index].memory.prefix(length);
        // A speaker who goes on from its whole last prompt has no more use for the old sequence.
        if length >= self.idle[index].prompt {
            self.idle.remove(index);
        }
        recalled
    }

    pub fn keep(&mut self, tokens: Vec<u32>, prompt: usize, memory: &Memory) {
        let (reach, memory) = memory.prefix(tokens.len());
        let new = Sequence { tokens, prompt, memory };
        if reach == 0 || self.idle.iter().any(|sequence| sequence.covers(&new)) {
            return;
        }
        self.idle.retain(|sequence| !new.covers(sequence));
        self.idle.push(new);
        while self.is_crowded() {
            // Many short questions about one text must not push out all the other texts.
            let is_branch = |at: &usize| {
                let (own, later) = (&self.idle[*at].tokens, &self.idle[at + 1..]);
                later
                    .iter()
                    .any(|other| own.len() - common_prefix(own, &other.tokens) <= BRANCH_TOKENS)
            };
            self.idle.remove((0..self.idle.len()).find(is_branch).unwrap_or(0));
        }
    }

    fn is_crowded(&self) -> bool {
        let is_small = self.room(&[]).all * self.size.page_bytes <= SMALL_BYTES;
        self.idle.len() > if is_small { MOST_SMALL_SEQUENCES } else { MOST_SEQUENCES }
    }

    /// What is held here or by `active`.
    pub fn room(&self, active: &[Memory]) -> Room {
        Room::held_by(self.size, self.idle.iter().map(|sequence| &sequence.memory).chain(active))
    }

    /// Forgets the oldest sequences until `budget` holds the rest, or none is left.
    pub fn shrink_to(&mut self, budget: Room, active: &[Memory]) {
        while !self.idle.is_empty() && !budget.holds(self.room(active)) {
            self.idle.remove(0);
        }
    }
}

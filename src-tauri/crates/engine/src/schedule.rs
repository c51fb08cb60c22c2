//! Decides which tokens go into the next batch. It compares token ids and touches no tensor, and it
//! never looks at a clock, so the same requests always make the same batches.

use conclave_kernels::PAGE_TOKENS;

use crate::{
    cache::common_prefix,
    decoder::{BATCH_ROWS, Batch, LOGIT_ROWS},
};

/// Up to about this many rows, a batch takes no longer than fetching the weights does.
const FREE_ROWS: usize = 4;
/// A shorter common beginning is cheaper to read twice than to wait for.
const WORTH_SHARING: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    Waiting,
    Active,
    /// The known beginning of a later prompt, which is read only with arithmetic left over.
    Ahead,
    Done,
}

pub struct Slot {
    pub state: State,
    /// The prompt, then the reply so far.
    pub tokens: Vec<u32>,
    pub prompt: usize,
    /// How many tokens the memory holds.
    pub read: usize,
    /// The most that it can come to hold.
    pub reach: usize,
}

impl Slot {
    pub fn new(state: State, tokens: &[u32], reply: usize) -> Self {
        Self {
            state,
            tokens: tokens.to_vec(),
            prompt: tokens.len(),
            read: 0,
            reach: tokens.len() + reply,
        }
    }

    /// The part of the prompt that may come from a cache: the last token has to give logits.
    pub fn shareable(&self) -> &[u32] {
        &self.tokens[..self.prompt.saturating_sub(1)]
    }

    pub fn pages(&self) -> usize {
        self.reach.div_ceil(PAGE_TOKENS)
    }

    fn holds_memory(&self) -> bool {
        matches!(self.state, State::Active | State::Ahead)
    }

    fn is_reading(&self) -> bool {
        self.holds_memory() && self.read < self.prompt
    }
}

/// The most pages that the slots under way can come to need, with those of a common prefix once.
pub fn pages_needed(slots: &[Slot]) -> usize {
    let own = |(index, slot): (usize, &Slot)| {
        let earlier = slots[..index].iter().filter(|other| other.holds_memory());
        let shared = earlier
            .map(|other| common_prefix(&other.tokens[..other.prompt], slot.shareable()))
            .max();
        slot.pages() - shared.unwrap_or(0) / PAGE_TOKENS
    };
    slots.iter().enumerate().filter(|(_, slot)| slot.holds_memory()).map(own).sum()
}

/// Starts the next waiting request if the budget admits it. One alone is always admitted.
pub fn admit(slots: &mut [Slot], budget_pages: usize) -> Option<usize> {
    let index = slots.iter().position(|slot| slot.state == State::Waiting)?;
    let active = slots.iter().filter(|slot| slot.state == State::Active).count();
    slots[index].state = State::Active;
    if active > 0 && (active == LOGIT_ROWS || pages_needed(slots) > budget_pages) {
        slots[index].state = State::Waiting;
        return None;
    }
    Some(index)
}

/// Another slot that has read more of this one's prompt than it has, and how much.
pub fn donor(slots: &[Slot], index: usize) -> Option<(usize, usize)> {
    let slot = Some(&slots[index]).filter(|slot| slot.is_reading())?;
    let others = slots.iter().enumerate().filter(|(_, other)| other.holds_memory());
    let shared = others
        .map(|(at, other)| (at, common_prefix(&other.tokens[..other.read], slot.shareable())));
    shared.filter(|&(_, length)| length > slot.read).max_by_key(|&(_, length)| length)
}

/// Fills `batch`: a token for each speaker, then prompts, then what is known of later prompts.
pub fn plan(slots: &[Slot], batch: &mut Batch) {
    batch.clear();
    for (index, slot) in slots.iter().enumerate() {
        if slot.state == State::Active && !slot.is_reading() {
            batch.push(index, slot.read, &slot.tokens[slot.read..], 1);
        }
    }
    for (index, slot) in slots.iter().enumerate().filter(|(_, slot)| slot.is_reading()) {
        let about_to_be_read = |other: &Slot| {
            let shared = common_prefix(&other.tokens[..other.prompt], slot.shareable());
            // Whole pages are always shared, since `pages_needed` counts on it.
            let worth_it = shared >= slot.read + WORTH_SHARING
                || shared / PAGE_TOKENS > slot.read / PAGE_TOKENS;
            other.is_reading() && worth_it
        };
        let room = if slot.state == State::Active { BATCH_ROWS } else { FREE_ROWS };
        let take = room.saturating_sub(batch.tokens.len()).min(slot.prompt - slot.read);
        if take > 0 && !slots[..index].iter().any(about_to_be_read) {
            let speaks = slot.state == State::Active && slot.read + take == slot.prompt;
            batch.push(index, slot.read, &slot.tokens[slot.read..][..take], speaks.into());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn slot(state: State, shared: u32, own: std::ops::Range<u32>) -> Slot {
        Slot::new(state, &(0..shared).chain(own).collect::<Vec<_>>(), 28)
    }

    fn planned(slots: &[Slot]) -> (Vec<(usize, usize, usize)>, Vec<usize>) {
        let mut batch = Batch::default();
        plan(slots, &mut batch);
        (batch.runs.iter().map(|run| (run.sequence, run.start, run.len)).collect(), batch.wanted)
    }

    #[test]
    fn a_common_beginning_is_read_once() {
        let mut slots = [slot(State::Active, 50, 100..110), slot(State::Active, 50, 200..205)];
        assert_eq!(planned(&slots), (vec![(0, 0, 60)], vec![59]));
        slots[0].read = 60;
        slots[0].tokens.push(7);
        assert_eq!(donor(&slots, 1), Some((0, 50)));
        slots[1].read = 50;
        assert_eq!(planned(&slots), (vec![(0, 60, 1), (1, 50, 5)], vec![0, 5]));
    }

    #[test]
    fn a_later_prompt_takes_only_spare_rows() {
        let mut slots = [slot(State::Active, 0, 100..110), slot(State::Ahead, 0, 200..300)];
        assert_eq!(planned(&slots), (vec![(0, 0, 10)], vec![9]));
        slots[0].read = 10;
        slots[0].tokens.push(7);
        assert_eq!(planned(&slots), (vec![(0, 10, 1), (1, 0, FREE_ROWS - 1)], vec![0]));
    }

    #[test]
    fn the_budget_admits_what_fits_and_counts_shared_pages_once() {
        let admitted = |shared, budget| {
            let own = |n: u32| n * 1000..n * 1000 + 228 - shared;
            let mut slots: Vec<_> = (1..=4).map(|n| slot(State::Waiting, shared, own(n))).collect();
            std::iter::from_fn(|| admit(&mut slots, budget)).count()
        };
        assert_eq!(
            [admitted(0, 1), admitted(0, 8), admitted(200, 6), admitted(200, 7)],
            [1, 2, 3, 4]
        );
    }
}

//! Decides which tokens go into the next batch. It compares token ids and touches no tensor, and it
//! never looks at a clock, so the same requests always make the same batches.

use conclave_kernels::PAGE_TOKENS;

use crate::{
    cache::{Room, common_prefix},
    decoder::{BATCH_ROWS, Batch, LOGIT_ROWS},
    guess::Guess,
};

/// Up to about this many rows, a batch takes no longer than fetching the weights does.
const FREE_ROWS: usize = 4;
/// What a further row adds to the time of a pass of one row: the second, the third, and any other.
const ROW_COSTS: [f32; 3] = [0.05, 0.1, 0.27];
/// A shorter common beginning is cheaper to read twice than to wait for.
const WORTH_SHARING: usize = 6;
/// A shorter beginning is cheaper to read again than to keep a recurrent state for.
const WORTH_KEEPING: usize = 16;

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
    /// With recurrent layers, the room that its states take, in pages.
    pub state_pages: usize,
    /// The lengths at which reading pauses so that a recurrent state can be kept.
    pub places: Vec<usize>,
    /// How its reply may go on.
    pub guesses: Vec<Guess>,
}

impl Slot {
    pub fn new(state: State, tokens: &[u32], reply: usize) -> Self {
        Self {
            state,
            tokens: tokens.to_vec(),
            prompt: tokens.len(),
            read: 0,
            reach: tokens.len() + reply,
            state_pages: 0,
            places: Vec::new(),
            guesses: Vec::new(),
        }
    }

    /// The part of the prompt that may come from a cache: the last token has to give logits.
    pub fn shareable(&self) -> &[u32] {
        &self.tokens[..self.prompt.saturating_sub(1)]
    }

    pub fn room(&self) -> Room {
        Room::for_both(self.reach.div_ceil(PAGE_TOKENS), self.state_pages)
    }

    fn holds_memory(&self) -> bool {
        matches!(self.state, State::Active | State::Ahead)
    }

    pub fn is_speaking(&self) -> bool {
        self.state == State::Active && !self.is_reading()
    }

    fn is_reading(&self) -> bool {
        self.holds_memory() && self.read < self.prompt.max(self.tokens.len() - 1)
    }
}

/// The most that the slots under way can come to need, with the pages of a common prefix once.
pub fn room_needed(slots: &[Slot]) -> Room {
    let own = |(index, slot): (usize, &Slot)| {
        let earlier = slots[..index].iter().filter(|other| other.holds_memory());
        let shared = earlier
            .map(|other| common_prefix(&other.tokens[..other.prompt], slot.shareable()))
            .max();
        // Without a state to go on from, a common prefix is read again.
        slot.room()
            .less(Room::of(shared.filter(|_| slot.state_pages == 0).unwrap_or(0) / PAGE_TOKENS))
    };
    slots
        .iter()
        .enumerate()
        .filter(|(_, slot)| slot.holds_memory())
        .map(own)
        .fold(Room::of(0), |a, b| Room::for_both(a.paged + b.paged, a.states + b.states))
}

/// Starts the next waiting request if the budget admits it. One alone is always admitted.
pub fn admit(slots: &mut [Slot], budget: Room) -> Option<usize> {
    let index = slots.iter().position(|slot| slot.state == State::Waiting)?;
    let active = slots.iter().filter(|slot| slot.state == State::Active).count();
    slots[index].state = State::Active;
    if active > 0 && (active == LOGIT_ROWS || !budget.holds(room_needed(slots))) {
        slots[index].state = State::Waiting;
        return None;
    }
    Some(index)
}

/// Where a later prompt is likely to part from this slot's: after each of its messages, where the
/// other slots' prompts part from it, and after the `known` tokens that an earlier one had too.
pub fn places(slots: &[Slot], index: usize, known: usize, ends: &[u32]) -> Vec<usize> {
    let prompt = &slots[index].tokens;
    let messages = (1..).zip(prompt).filter(|(_, id)| ends.contains(id)).map(|(length, _)| length);
    let others = slots.iter().enumerate().filter(|&(at, _)| at != index);
    let forks = others.map(|(_, other)| common_prefix(prompt, other.shareable()));
    messages.chain(forks).chain([known]).filter(|&length| length >= WORTH_KEEPING).collect()
}

/// Another slot that has read more of this one's prompt than it has, and how much. `reach(slot, tokens)`
/// is how many of those a slot's memory can go on from.
pub fn donor(
    slots: &[Slot],
    index: usize,
    reach: impl Fn(usize, usize) -> usize,
) -> Option<(usize, usize)> {
    let slot = Some(&slots[index]).filter(|slot| slot.is_reading())?;
    let others = slots.iter().enumerate().filter(|(_, other)| other.holds_memory());
    let shared = others.map(|(at, other)| {
        (at, reach(at, common_prefix(&other.tokens[..other.read], slot.shareable())))
    });
    shared.filter(|&(_, length)| length > slot.read).max_by_key(|&(_, length)| length)
}

/// How many of each slot's guesses save more, on average, than their rows cost.
fn guesses_to_try(slots: &[Slot]) -> Vec<usize> {
    let cost = |row: usize| ROW_COSTS[row.min(ROW_COSTS.len()) - 1];
    let active = slots.iter().filter(|slot| slot.state == State::Active).count();
    let is_reading = |state| slots.iter().any(|slot| slot.state == state && slot.is_reading());
    // A right guess spares its speaker's share of a later pass.
    let saved = (1.0 + (1..active).map(cost).sum::<f32>()) / active as f32;
    // While there is a prompt to read, no row is spare.
    let least_cost =
        if is_reading(State::Active) || is_reading(State::Ahead) { cost(usize::MAX) } else { 0.0 };
    let mut counts = vec![0; slots.len()];
    for row in active..LOGIT_ROWS {
        let next = |at: usize| Some((at, slots[at].guesses.get(counts[at])?.chance));
        match (0..slots.len()).filter_map(next).max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((at, chance)) if chance * saved > cost(row).max(least_cost) => counts[at] += 1,
            _ => break,
        }
    }
    counts
}

/// Fills `batch`: a token and some guesses for each speaker, then prompts, then what is known of
/// later prompts.
pub fn plan(slots: &[Slot], batch: &mut Batch) {
    batch.clear();
    for ((index, slot), count) in slots.iter().enumerate().zip(guesses_to_try(slots)) {
        if slot.is_speaking() {
            let guessed = slot.guesses[..count].iter().map(|guess| guess.token);
            let tokens: Vec<_> = slot.tokens[slot.read..].iter().copied().chain(guessed).collect();
            batch.push(index, slot.read, &tokens, tokens.len());
        }
    }
    for (index, slot) in slots.iter().enumerate().filter(|(_, slot)| slot.is_reading()) {
        let about_to_be_read = |other: &Slot| {
            let shared = common_prefix(&other.tokens[..other.prompt], slot.shareable());
            // Whole pages are always shared, since `room_needed` counts on it.
            let worth_it = shared >= slot.read + WORTH_SHARING
                || shared / PAGE_TOKENS > slot.read / PAGE_TOKENS;
            other.is_reading() && worth_it
        };
        let room = if slot.state == State::Active { BATCH_ROWS } else { FREE_ROWS };
        let pause = slot.places.iter().copied().filter(|&place| place > slot.read).min();
        let take = room
            .saturating_sub(batch.tokens.len())
            .min(pause.unwrap_or(slot.tokens.len()) - slot.read);
        if take > 0 && !slots[..index].iter().any(about_to_be_read) {
            let speaks = slot.state == State::Active && slot.read + take == slot.tokens.len();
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
        assert_eq!(donor(&slots, 1, |_, tokens| tokens), Some((0, 50)));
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
    fn a_guess_gets_a_row_if_it_is_likely_to_pay_for_it() {
        let speaker = |chances: &[f32]| {
            let mut slot = slot(State::Active, 0, 100..110);
            slot.read = 10;
            slot.tokens.push(7);
            slot.guesses = chances.iter().map(|&chance| Guess { token: 8, chance }).collect();
            slot
        };
        assert_eq!(planned(&[speaker(&[0.4, 0.2, 0.1])]), (vec![(0, 10, 3)], vec![0, 1, 2]));
        let crowd = [speaker(&[0.4]), speaker(&[0.9, 0.8, 0.2]), speaker(&[])];
        assert_eq!(planned(&crowd).0, [(0, 10, 1), (1, 10, 3), (2, 10, 1)]);
        let many: Vec<_> = (0..LOGIT_ROWS - 1).map(|_| speaker(&[1.0; 9])).collect();
        assert_eq!(planned(&many).1.len(), LOGIT_ROWS);
    }

    #[test]
    fn recurrent_states_count_in_the_budget_and_not_on_a_device() {
        let admitted = |budget| {
            let mut slots =
                [(); 4].map(|()| Slot { state_pages: 10, ..slot(State::Waiting, 100, 0..0) });
            std::iter::from_fn(|| admit(&mut slots, budget)).count()
        };
        let budgets = [Room::of(24), Room::for_both(6, 99), Room::for_both(99, 19)];
        assert_eq!(budgets.map(admitted), [2, 3, 1]);
    }

    #[test]
    fn the_budget_admits_what_fits_and_counts_shared_pages_once() {
        let admitted = |shared, budget| {
            let own = |n: u32| n * 1000..n * 1000 + 228 - shared;
            let mut slots: Vec<_> = (1..=4).map(|n| slot(State::Waiting, shared, own(n))).collect();
            std::iter::from_fn(|| admit(&mut slots, Room::of(budget))).count()
        };
        assert_eq!(
            [admitted(0, 1), admitted(0, 8), admitted(200, 6), admitted(200, 7)],
            [1, 2, 3, 4]
        );
    }
}

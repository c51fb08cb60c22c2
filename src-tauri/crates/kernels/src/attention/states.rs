//! What a sequence's recurrent layers hold. Unlike keys and values it cannot be cut back, so a
//! sequence can be taken up again only where a copy was kept.

use std::{collections::BTreeMap, sync::Arc};

use candle_core::Tensor;

/// The most that a sequence holds: the one that it goes on from, and its copies.
pub const MOST_STATES: usize = 4;

/// A state that is kept elsewhere, such as on a GPU: by each layer's offset, its last rows and its matrices.
/// Those are replaced and never written to, so copies share them.
pub type LentState = BTreeMap<usize, [Tensor; 2]>;

#[derive(Clone)]
pub enum Values {
    Own(Vec<f32>),
    Lent(LentState),
}

#[derive(Clone)]
struct State {
    /// How many it has taken in.
    tokens: usize,
    values: Arc<Values>,
    /// Whether it is to stay when the sequence goes on.
    is_kept: bool,
}

/// In the order of the sequence. A clone shares their values.
#[derive(Clone, Default)]
pub struct States(Vec<State>);

impl States {
    /// The most tokens, up to `tokens`, after which there is a state. With no states, that is all of them.
    pub fn reach(&self, tokens: usize) -> usize {
        match self.0.iter().rfind(|state| state.tokens <= tokens) {
            None if self.0.is_empty() => tokens,
            found => found.map_or(0, |state| state.tokens),
        }
    }

    pub fn prefix(&self, tokens: usize) -> Self {
        Self(self.0.iter().take_while(|state| state.tokens <= tokens).cloned().collect())
    }

    pub fn ids(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|state| Arc::as_ptr(&state.values).addr())
    }

    /// Keeps the last state. If that makes too many, the one that saves the least reading goes.
    pub fn keep(&mut self) {
        let Some(last) = self.0.last_mut() else { return };
        last.is_kept = true;
        if self.0.len() == MOST_STATES {
            let saved =
                |&at: &usize| self.0[at].tokens - self.0[..at].last().map_or(0, |s| s.tokens);
            self.0.remove((0..MOST_STATES - 1).min_by_key(saved).expect("there are some"));
        }
    }

    /// Prepares to take in `len` tokens after `start`. If that fails halfway, `prefix` leaves the state out.
    pub fn advance(&mut self, blank: impl FnOnce() -> Values, start: usize, len: usize) {
        let from = match self.0.last() {
            Some(last) if last.is_kept => Some(last.clone()),
            _ => self.0.pop(),
        };
        assert_eq!(from.as_ref().map_or(0, |state| state.tokens), start, "no state to go on from");
        let values = from.map_or_else(|| blank().into(), |state| state.values);
        self.0.push(State { tokens: start + len, values, is_kept: false });
    }

    /// The last state's values, copied first if they are shared.
    pub fn last_mut(&mut self) -> &mut Values {
        Arc::make_mut(&mut self.0.last_mut().expect("advanced first").values)
    }
}

//! What a sequence's recurrent layers hold. Unlike keys and values it cannot be cut back, so a
//! sequence can be taken up again only where a copy was kept.

use std::sync::Arc;

use super::Lease;

/// The most that a sequence holds: the one that it goes on from, and its copies.
pub const MOST_STATES: usize = 4;

pub enum Values {
    Own(Vec<f32>),
    Lent(Lease),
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

    /// Prepares to take in `len` tokens after `start`, in a state that nobody shares. `make` gives a new one, as a
    /// copy of any that it is given. If that or the taking in fails, `prefix` leaves the state out.
    pub fn advance<E>(
        &mut self,
        (start, len): (usize, usize),
        mut make: impl FnMut(Option<&Values>) -> Result<Values, E>,
    ) -> Result<(), E> {
        let from = match self.0.last() {
            Some(last) if last.is_kept => Some(last.clone()),
            _ => self.0.pop(),
        };
        assert_eq!(from.as_ref().map_or(0, |state| state.tokens), start, "no state to go on from");
        let values = from.map_or_else(|| make(None).map(Arc::new), |state| Ok(state.values))?;
        let State { values, .. } =
            self.0.push_mut(State { tokens: start + len, values, is_kept: false });
        if Arc::get_mut(values).is_none() {
            *values = Arc::new(make(Some(values))?);
        }
        Ok(())
    }

    pub fn last_mut(&mut self) -> &mut Values {
        self.0.last_mut().and_then(|last| Arc::get_mut(&mut last.values)).expect("advanced first")
    }
}

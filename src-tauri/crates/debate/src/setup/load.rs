//! What a session is expected to read and write. Each kind's counts are means from real transcripts.

use super::Setup;

/// In tokens.
#[derive(Default)]
pub struct Load {
    pub read: f64,
    /// By one voice at a time, and by several together.
    pub alone: f64,
    pub together: f64,
    /// Of a typical prompt.
    pub depth: f64,
    /// In the cache at the end: for all seats together, and for each besides.
    pub held: [f64; 2],
}

impl Setup {
    /// How much longer than a small model's its turns are.
    pub(crate) fn scale(&self) -> f64 {
        if self.seats.iter().any(|seat| seat.capable) { 2.0 } else { 1.0 }
    }

    pub(crate) fn capped(&self, tokens: f64) -> f64 {
        self.turn_tokens.map_or(tokens, |cap| tokens.min(cap.into()))
    }
}

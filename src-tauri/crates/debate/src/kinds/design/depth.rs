//! How far a design debate goes. A depth only ever caps what the config asks for.

use serde::{Deserialize, Serialize};
use strum::VariantArray;
use ts_rs::TS;

use super::Design;
use crate::setup::{Seat, Setup};

const PATIENCE_SECONDS: u32 = 20 * 60;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS, VariantArray)]
#[serde(rename_all = "lowercase")]
pub enum Depth {
    Quick,
    Standard,
    Thorough,
}

serde_plain::derive_display_from_serialize!(Depth);

impl Depth {
    pub fn line(self) -> &'static str {
        [
            "Three agents, one round, at most five questions",
            "Four agents, up to three rounds",
            "Every agent and every round",
        ][self as usize]
    }

    /// The deepest that people will wait for, given how many seconds each takes.
    pub fn deepest_in_time(seconds: impl Fn(Self) -> u32) -> Self {
        let in_time =
            Self::VARIANTS.iter().copied().rfind(|&depth| seconds(depth) < PATIENCE_SECONDS);
        in_time.unwrap_or(Self::Quick)
    }

    pub fn apply(self, mut setup: Setup, mut design: Design) -> Setup {
        let (agents, rounds, questions) = match self {
            Self::Quick => (3, 1, Some(5)),
            Self::Standard => (4, 3, None),
            Self::Thorough => return setup.with_own(&design),
        };
        let judge = setup.seats.len() - 1;
        // The voice for simplicity keeps a seat, since without it every critique adds a part.
        let is_kiss = |seat: &Seat| seat.persona.id == "kiss";
        if let Some(kiss) = setup.seats[..judge].iter().position(is_kiss).filter(|&at| at >= agents)
        {
            setup.seats.swap(agents - 1, kiss);
            design.tool_hints.resize(judge, None);
            design.tool_hints.swap(agents - 1, kiss);
        }
        setup.seats.drain(agents.min(judge)..judge);
        design.tool_hints.truncate(agents);
        setup.rounds = setup.rounds.min(rounds);
        design.most_questions = questions;
        setup.with_own(&design)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_deepest_under_twenty_minutes_is_preselected() {
        let deepest = |minutes: [u32; 3]| Depth::deepest_in_time(|at| 60 * minutes[at as usize]);
        assert_eq!(deepest([3, 9, 19]), Depth::Thorough);
        assert_eq!(deepest([5, 19, 40]), Depth::Standard);
        assert_eq!(deepest([9, 20, 50]), Depth::Quick);
        assert_eq!(deepest([30, 90, 200]), Depth::Quick);
    }
}

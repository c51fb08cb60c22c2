//! How far a design debate goes. A depth only ever caps what the config asks for.

use conclave_debate::{Design, Setup};

use crate::{DepthView, Failure, Result};

const PATIENCE_SECONDS: u32 = 20 * 60;

#[derive(Clone, Copy)]
pub enum Depth {
    Quick,
    Standard,
    Thorough,
}

impl Depth {
    pub const ALL: [Self; 3] = [Self::Quick, Self::Standard, Self::Thorough];

    pub fn name(self) -> &'static str {
        ["quick", "standard", "thorough"][self as usize]
    }

    pub fn line(self) -> &'static str {
        [
            "Three agents, one round, at most five questions",
            "Four agents, up to three rounds",
            "Every agent and every round",
        ][self as usize]
    }

    pub fn named(name: &str) -> Result<Self> {
        let found =
            Self::ALL.into_iter().find(|depth| depth.name().eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| Failure::unknown("depth", name, &Self::ALL.map(Self::name)))
    }

    /// From the estimate for each.
    pub fn deepest_in_time(estimates: &[DepthView]) -> Self {
        Self::ALL[estimates.iter().rposition(|depth| depth.seconds < PATIENCE_SECONDS).unwrap_or(0)]
    }

    pub fn apply(self, setup: &mut Setup, design: &mut Design) {
        let (agents, rounds, questions) = match self {
            Self::Quick => (3, 1, Some(5)),
            Self::Standard => (4, 3, None),
            Self::Thorough => return,
        };
        let judge = setup.seats.len() - 1;
        setup.seats.drain(agents.min(judge)..judge);
        design.tool_hints.truncate(agents);
        setup.rounds = setup.rounds.min(rounds);
        design.most_questions = questions;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_deepest_under_twenty_minutes_is_preselected() {
        for (minutes, expected) in [
            ([3, 9, 19], "thorough"),
            ([5, 19, 40], "standard"),
            ([9, 20, 50], "quick"),
            ([30, 90, 200], "quick"),
        ] {
            let estimates = minutes.map(|minutes| DepthView {
                name: String::new(),
                line: String::new(),
                seconds: minutes * 60,
            });
            assert_eq!(Depth::deepest_in_time(&estimates).name(), expected);
        }
    }
}

//! Measures the debates against plain baselines. The suites play the real protocols, and code does
//! all of the scoring. Models and documents are reached through a [`Lab`].

mod cases;
mod measures;
mod plain;
mod play;
mod report;
mod suites;

pub use cases::{ContextFile, Question, Statement, read_questions, read_statements};
use conclave_debate::{Checker, Consult, Setup, Speech};
use conclave_record::{Body, Likeness, ModelCheck};
pub use report::{Figure, Outcome, Report, Row};
use serde::Serialize;

/// Whatever the lab failed with.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The model under test, and what a session needs besides. Every seat of a setup has that model.
pub trait Lab {
    fn encounter(&mut self, question: &str, personas: &[String]) -> Result<Setup>;

    /// With two agents and a judge.
    fn design(&mut self, problem: &str) -> Result<Setup>;

    /// With the built-in config, at the depth `quick`.
    fn quick_design(&mut self, problem: &str, files: &[ContextFile]) -> Result<Setup>;

    fn review(&mut self, work: &str, cast: &str) -> Result<Setup>;

    /// The entries for independent speeches, each with the session that it belongs to, if any.
    fn speak(&mut self, speeches: &[(Option<&Setup>, &Speech)]) -> Result<Vec<Body>>;

    fn consult(&mut self, setup: &Setup, consult: Consult) -> Result<Body>;

    /// Of the model as a judge.
    fn check(&mut self) -> Result<ModelCheck>;

    fn likeness(&mut self, rows: &[String], columns: &[String]) -> Result<Likeness>;

    fn checker(&self) -> &dyn Checker;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Suite {
    Voices,
    Encounter,
    Conformity,
    Checker,
    Judge,
    Design,
    Review,
    Screen,
    Accuracy,
}

/// Cases alternate between the halves. Prompts are tuned on one, and figures come from the other.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Half {
    Tune,
    Report,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Size {
    Quick,
    Cases(usize),
    Full,
}

#[derive(Debug, Clone)]
pub struct Trial {
    pub half: Half,
    pub size: Size,
    pub seed: u32,
    /// The round before which each encounter stops.
    pub until: Option<u32>,
    /// For the accuracy suite.
    pub questions: Vec<Question>,
    /// For the checker suite, which takes both halves of them, since nothing is tuned on them.
    pub statements: Vec<Statement>,
}

impl Suite {
    pub const ALL: [Self; 9] = [
        Self::Voices,
        Self::Encounter,
        Self::Conformity,
        Self::Checker,
        Self::Judge,
        Self::Design,
        Self::Review,
        Self::Screen,
        Self::Accuracy,
    ];

    pub fn name(self) -> &'static str {
        [
            "voices",
            "encounter",
            "conformity",
            "checker",
            "judge",
            "design",
            "review",
            "screen",
            "accuracy",
        ][self as usize]
    }

    pub fn run(self, lab: &mut dyn Lab, trial: &Trial) -> Result<Outcome> {
        match self {
            Self::Voices => suites::voices::run(lab, trial),
            Self::Encounter => suites::encounter::run(lab, trial),
            Self::Conformity => suites::conformity::run(lab, trial),
            Self::Checker => suites::checker::run(lab, trial),
            Self::Judge => suites::judge::run(lab, trial),
            Self::Design => suites::design::run(lab, trial),
            Self::Review => suites::review::run(lab, trial),
            Self::Screen => suites::screen::run(lab, trial),
            Self::Accuracy => suites::accuracy::run(lab, trial),
        }
    }
}

impl Trial {
    fn most(&self, quick: usize) -> usize {
        match self.size {
            Size::Quick => quick,
            Size::Cases(most) => most,
            Size::Full => usize::MAX,
        }
    }

    /// The cases of its half, each with its seed. A quick run takes the first `quick`.
    fn pick<'a, T>(&self, cases: &'a [T], quick: usize) -> Vec<(u32, &'a T)> {
        let most = self.most(quick);
        let seeded = (0..).map(|at| self.seed.wrapping_mul(1000).wrapping_add(at)).zip(cases);
        seeded.skip(usize::from(self.half == Half::Tune)).step_by(2).take(most).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_halves_share_no_case_and_a_case_keeps_its_seed_at_any_size() {
        let pick = |half, size| {
            Trial {
                half,
                size,
                seed: 7,
                until: None,
                questions: Vec::new(),
                statements: Vec::new(),
            }
            .pick(&['a', 'b', 'c', 'd', 'e'], 1)
        };
        assert_eq!(pick(Half::Report, Size::Full), [(7000, &'a'), (7002, &'c'), (7004, &'e')]);
        assert_eq!(pick(Half::Tune, Size::Cases(9)), [(7001, &'b'), (7003, &'d')]);
        assert_eq!(pick(Half::Tune, Size::Quick), [(7001, &'b')]);
    }
}

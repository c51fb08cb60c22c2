//! Results that have a structure besides their words. They are stored with their remark.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Blueprint, Calculation, Case, Course, Decision, Fact, Finding, Outcome, Stand};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Detail {
    Requirements {
        items: Vec<Requirement>,
    },
    Facts {
        items: Vec<Fact>,
    },
    Blueprint(Blueprint),
    Decisions {
        items: Vec<Decision>,
    },
    Calculations {
        items: Vec<Calculation>,
    },
    Verdict(Verdict),
    Coverage {
        rows: Vec<Coverage>,
        reliable: bool,
    },
    Search {
        queries: Vec<Query>,
    },
    Finding(Box<Finding>),
    Case(Case),
    Stands {
        stands: Vec<Stand>,
    },
    Options {
        courses: Vec<Course>,
    },
    /// Things to find out, each with whom to ask.
    Inquiries {
        items: Vec<String>,
        by_when: String,
    },
    Outcome(Outcome),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Requirement {
    pub number: u32,
    pub text: String,
    pub major: bool,
    /// Whether a model put it forward, and the user did not state it.
    #[serde(default)]
    pub suggested: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "UPPERCASE")]
pub enum Ruling {
    Done,
    Continue,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Verdict {
    #[ts(inline)]
    pub verdict: Ruling,
    /// None unless it is `reliable`.
    pub confidence: Option<f64>,
    pub reasoning: String,
    pub open_issues: Vec<String>,
    /// Whether the requirements and the contradictions could be checked. Earlier versions gave a
    /// confidence even if not.
    pub reliable: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Met,
    Unmet,
    /// The answer was not clear, or the question could not be put.
    Undecided,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Coverage {
    pub requirement: Requirement,
    #[ts(inline)]
    pub state: Standing,
    /// In the words of the agent `by`.
    pub how: String,
    pub by: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Query {
    pub query: String,
    /// Places, such as "a/b.md, line 3".
    pub found: Vec<String>,
}

impl Requirement {
    pub fn weight(&self) -> &'static str {
        match (self.suggested, self.major) {
            (true, _) => "suggested",
            (_, true) => "major",
            _ => "minor",
        }
    }
}

impl Standing {
    pub fn name(self) -> &'static str {
        ["met", "unmet", "undecided"][self as usize]
    }
}

impl Verdict {
    /// "Not settled, confidence 0.40"
    pub fn headline(&self) -> String {
        let ruling = if self.verdict == Ruling::Done { "Settled" } else { "Not settled" };
        let warning = if self.reliable { "" } else { " (unreliable)" };
        match self.confidence {
            Some(confidence) => format!("{ruling}, confidence {confidence:.2}{warning}"),
            None => format!("{ruling}, not fully checked"),
        }
    }
}

impl Query {
    pub fn line(&self) -> String {
        let (mut found, mut last) = (String::new(), None);
        for cited in &self.found {
            // A file is named once for the places that follow each other in it.
            match cited.split_once(", ") {
                Some((file, place)) if last.replace(file) == Some(file) => {
                    found.extend([", ", place])
                }
                _ => found.extend([if found.is_empty() { "" } else { "; " }, cited]),
            }
        }
        let found = if found.is_empty() { "nothing" } else { &found };
        format!("“{}” found {found}", self.query)
    }
}

impl Detail {
    /// The same as plain lines.
    pub fn text(&self) -> String {
        let lines: Vec<_> = match self {
            Self::Requirements { items } => items
                .iter()
                .map(|item| format!("R{} ({}): {}", item.number, item.weight(), item.text))
                .collect(),
            Self::Facts { items } => items.iter().map(Fact::line).collect(),
            Self::Blueprint(blueprint) => blueprint.lines(),
            Self::Decisions { items } => items.iter().flat_map(Decision::lines).collect(),
            Self::Calculations { items } => items.iter().flat_map(Calculation::lines).collect(),
            Self::Verdict(verdict) => {
                let issues = verdict.open_issues.iter().map(|issue| format!("Open: {issue}"));
                [verdict.headline(), verdict.reasoning.clone()].into_iter().chain(issues).collect()
            }
            Self::Coverage { rows, reliable } => {
                let warning = if *reliable { "" } else { " (unreliable)" };
                let line = |Coverage { requirement, state, how, by }: &Coverage| {
                    let how = if how.is_empty() { String::new() } else { format!(" {by}: {how}") };
                    format!("R{}, {}{warning}.{how}", requirement.number, state.name())
                };
                rows.iter().map(line).collect()
            }
            Self::Case(case) => case.lines(),
            Self::Stands { stands } => stands.iter().map(Stand::line).collect(),
            Self::Options { courses } => {
                let lines = |(course, number): (&Course, u32)| {
                    let rest = course.particulars().into_iter();
                    let rest = rest.map(|(label, text)| format!("{label}: {text}"));
                    [format!("{number}. {}", course.text)].into_iter().chain(rest)
                };
                courses.iter().zip(1..).flat_map(lines).collect()
            }
            Self::Inquiries { items, by_when } => items.iter().chain([by_when]).cloned().collect(),
            Self::Outcome(outcome) => outcome.lines(),
            Self::Search { queries } => queries.iter().map(Query::line).collect(),
            Self::Finding(finding) => finding.lines(),
        };
        lines.join("\n")
    }
}

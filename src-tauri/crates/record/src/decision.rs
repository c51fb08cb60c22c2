//! A decision: the case, who stands where, what each option holds, and what came of it.

use conclave_text as text;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Detail, Entry, details};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Case {
    /// The user's own sentences.
    pub particulars: Vec<String>,
    /// Numbered from 1. There are none if the question is no decision.
    pub options: Vec<String>,
}

/// Where a seat stands in a round.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Stand {
    pub seat: String,
    pub name: String,
    /// The option's number.
    pub option: u32,
    pub text: String,
    /// The name of the seat that has just changed its mind.
    pub moved_by: Option<String>,
}

/// An option in the result.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Course {
    pub text: String,
    /// The names of those who stand for it at the end.
    pub backers: Vec<String>,
    /// Each is empty if the model could not give it.
    pub gain: String,
    pub cost: String,
}

/// What the user says when they come back.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Outcome {
    /// The number of the option that they chose, if it was one of the result's.
    pub option: Option<u32>,
    pub chose: String,
    pub went: String,
}

impl Outcome {
    pub fn last_in(entries: &[Entry]) -> Option<&Self> {
        details(entries).rev().find_map(|detail| match detail {
            Detail::Outcome(outcome) => Some(outcome),
            _ => None,
        })
    }

    pub fn lines(&self) -> Vec<String> {
        vec![format!("What I chose: {}", self.chose), format!("How it went: {}", self.went)]
    }
}

impl Case {
    pub const OPTIONS: &str = "Your options:";

    pub fn lines(&self) -> Vec<String> {
        let heading = (!self.options.is_empty()).then(|| Self::OPTIONS.to_owned());
        self.particulars.iter().cloned().chain(heading).chain(self.options.clone()).collect()
    }
}

impl Stand {
    pub fn line(&self) -> String {
        let moved = self.moved_by.as_ref().map(|other| format!(", moved by {other}"));
        format!(
            "{}, for option {}{}: {}",
            self.name,
            self.option,
            moved.unwrap_or_default(),
            self.text
        )
    }
}

impl Course {
    /// Those of the result. There are none if the question was no decision.
    pub fn last_in(entries: &[Entry]) -> &[Self] {
        let courses = details(entries).rev().find_map(|detail| match detail {
            Detail::Options { courses } => Some(&courses[..]),
            _ => None,
        });
        courses.unwrap_or_default()
    }

    /// What follows its text, each with its label.
    pub fn particulars(&self) -> Vec<(&'static str, String)> {
        let names: Vec<_> = self.backers.iter().map(String::as_str).collect();
        let backers = if names.is_empty() { "Nobody".into() } else { text::listed(&names) };
        let all = [("For it", backers), ("Gain", self.gain.clone()), ("Cost", self.cost.clone())];
        all.into_iter().filter(|(_, text)| !text.is_empty()).collect()
    }
}

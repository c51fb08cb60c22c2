//! A decision as an encounter sets it out: the case, who stands where, and what each option holds.

use conclave_text as text;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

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
    /// What follows its text, each with its label.
    pub fn particulars(&self) -> Vec<(&'static str, String)> {
        let names: Vec<_> = self.backers.iter().map(String::as_str).collect();
        let backers = if names.is_empty() { "Nobody".into() } else { text::listed(&names) };
        let all = [("For it", backers), ("Gain", self.gain.clone()), ("Cost", self.cost.clone())];
        all.into_iter().filter(|(_, text)| !text.is_empty()).collect()
    }
}

//! The facts that bind a design debate, and the parts of the decision record in which it ends.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A constraint or a figure, in the user's own words.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Fact {
    pub number: u32,
    pub text: String,
    /// Such as "figures.md, line 3", or "your correction".
    pub place: String,
}

/// A design's parts, and how data flows through them.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Blueprint {
    pub parts: Vec<Component>,
    /// In the order in which they happen.
    pub flows: Vec<Flow>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Component {
    pub name: String,
    pub job: String,
}

/// Between two different parts, each given by its index.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Flow {
    pub from: usize,
    pub to: usize,
    pub what: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Decision {
    /// What it settles, such as "R2: No order is lost."
    pub subject: String,
    pub chosen: String,
    /// The name of the seat that put it forward.
    pub by: String,
    /// Empty if nothing was weighed against it.
    pub rejected: String,
}

/// A figure that the problem asks for. A model names the operands, and code does the sums.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Calculation {
    pub what: String,
    pub steps: Vec<Working>,
    /// With its unit, such as "£40.50" or "12 GB".
    pub result: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Working {
    pub label: String,
    /// Such as "300 × 4p".
    pub sum: String,
    pub result: String,
}

impl Fact {
    pub fn line(&self) -> String {
        format!("F{}: “{}” ({})", self.number, self.text, self.place)
    }
}

impl Blueprint {
    /// "Till → Importer: the day's sales"
    pub fn flow_line(&self, flow: &Flow) -> String {
        let name = |at: usize| self.parts.get(at).map_or("", |part| &part.name);
        format!("{} → {}: {}", name(flow.from), name(flow.to), flow.what)
    }

    pub fn lines(&self) -> Vec<String> {
        let parts = self.parts.iter().filter(|part| !part.job.is_empty());
        let parts = parts.map(|part| format!("{}: {}", part.name, part.job));
        let flow = |(flow, number)| format!("{number}. {}", self.flow_line(flow));
        parts.chain(self.flows.iter().zip(1u32..).map(flow)).collect()
    }
}

impl Decision {
    /// Each with its label.
    pub fn particulars(&self) -> Vec<(&'static str, String)> {
        let chosen = ("Chosen", format!("{} ({})", self.chosen, self.by));
        let all = [chosen, ("Rejected", self.rejected.clone())];
        all.into_iter().filter(|(_, text)| !text.is_empty()).collect()
    }

    pub fn lines(&self) -> Vec<String> {
        let rest = self.particulars().into_iter().map(|(label, text)| format!("{label}: {text}"));
        [self.subject.clone()].into_iter().chain(rest).collect()
    }
}

impl Calculation {
    pub fn headline(&self) -> String {
        format!("{}: {}", self.what, self.result)
    }

    pub fn lines(&self) -> Vec<String> {
        [self.headline()].into_iter().chain(self.steps.iter().map(Working::line)).collect()
    }
}

impl Working {
    pub fn line(&self) -> String {
        match self.sum == self.result {
            true => format!("{}: {}", self.label, self.result),
            false => format!("{}: {} = {}", self.label, self.sum, self.result),
        }
    }
}

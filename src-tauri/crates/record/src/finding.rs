//! What a review finds, with its evidence.

use conclave_text as text;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Gravest first.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS,
)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Blocker,
    Major,
    #[default]
    Minor,
    Note,
}

/// A stretch of the work. `start` and `end` are bytes of the file's text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Span {
    pub file: String,
    pub place: String,
    pub start: u32,
    pub end: u32,
    pub quote: String,
}

/// How a finding was come by, the best founded first.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS,
)]
#[serde(rename_all = "lowercase")]
pub enum FindingKind {
    Arithmetic,
    Risk,
    Contradiction,
    /// The work contradicts one of the user's sources.
    Source,
    Unsupported,
    /// A voice's own view of a passage.
    #[default]
    Judgment,
    Omission,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Finding {
    pub number: u32,
    #[serde(default)]
    pub kind: FindingKind,
    pub severity: Severity,
    /// The names of all who found it.
    pub voices: Vec<String>,
    /// None for a finding about something missing.
    pub span: Option<Span>,
    /// The passage of the work or of a source that it cannot be true with.
    pub against: Option<Span>,
    /// The sum as code worked it out.
    pub working: Option<String>,
    pub problem: String,
    pub why: String,
    pub fix: String,
    /// A sentence to paste in place of the quoted one.
    pub replacement: Option<String>,
    /// A place in the work that may already deal with it.
    pub elsewhere: Option<String>,
    /// Why it failed its check.
    pub set_aside: Option<String>,
    /// The numbers of the duplicates that were merged into it.
    pub merged: Vec<u32>,
    pub agreed: Vec<String>,
    pub disagreed: Vec<String>,
}

impl Severity {
    pub const ALL: [Self; 4] = [Self::Blocker, Self::Major, Self::Minor, Self::Note];

    pub fn name(self) -> &'static str {
        ["blocker", "major", "minor", "note"][self as usize]
    }
}

impl Span {
    /// "design.md, line 12"
    pub fn cited(&self) -> String {
        format!("{}, {}", self.file, self.place)
    }

    /// On one line, in quotation marks.
    pub fn quoted(&self) -> String {
        format!("“{}”", text::one_line(&self.quote))
    }
}

impl Finding {
    /// "F3, major: design.md, line 12"
    pub fn headline(&self) -> String {
        let place = self.span.as_ref().map_or("something missing".into(), Span::cited);
        format!("F{}, {}: {place}", self.number, self.severity.name())
    }

    /// What is wrong, and the passages that show it.
    pub fn gist(&self) -> String {
        let quotes: Vec<_> = self.span.iter().chain(&self.against).map(Span::quoted).collect();
        format!("{} {}", self.problem, quotes.join(" against ")).trim_end().into()
    }

    /// All that is said of one that failed its check.
    pub fn folded(&self) -> Option<String> {
        let (why, voices) = (self.set_aside.as_ref()?, self.voices.join(", "));
        Some(format!("F{}, by {voices}: {} Check: {why}", self.number, self.gist()))
    }

    /// What follows the quotation and the problem, each with its label.
    pub fn particulars(&self) -> Vec<(&'static str, String)> {
        let merged: Vec<_> = self.merged.iter().map(|number| format!("F{number}")).collect();
        let against =
            self.against.iter().map(|span| format!("{} ({})", span.quoted(), span.cited()));
        let all = [
            ("Against", against.collect()),
            ("Working", self.working.clone().unwrap_or_default()),
            ("Why it matters", self.why.clone()),
            ("Fix", self.fix.clone()),
            ("Replace with", self.replacement.clone().unwrap_or_default()),
            ("May already be dealt with at", self.elsewhere.clone().unwrap_or_default()),
            ("Found by", self.voices.join(", ")),
            ("Merged with", merged.join(", ")),
            ("Agreed", self.agreed.join(", ")),
            ("Disagreed", self.disagreed.join(", ")),
        ];
        all.into_iter().filter(|(_, text)| !text.is_empty()).collect()
    }

    pub(crate) fn lines(&self) -> Vec<String> {
        if let Some(folded) = self.folded() {
            return vec![folded];
        }
        let rest = self.particulars().into_iter().map(|(label, text)| format!("{label}: {text}"));
        let first = [self.headline()].into_iter().chain(self.span.iter().map(Span::quoted));
        first.chain([self.problem.clone()]).chain(rest).collect()
    }
}

//! Where words stand in a transcript, and what they are.

use serde::{Deserialize, Serialize};
use strum::VariantArray;
use ts_rs::TS;

pub const MODERATOR: &str = "moderator";
pub const USER: &str = "user";

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Place {
    /// Turns are read in ascending order of this number.
    pub order: u32,
    /// A seat's id, "moderator" or "user".
    pub seat: String,
    pub speaker: String,
    pub round: u32,
    pub phase: Phase,
    /// The id of the seat that this turn answers.
    pub target: Option<String>,
    /// For people to read, such as "Round 2" or "Reviews: section 1 of 3".
    #[serde(rename = "section")]
    pub heading: String,
    #[serde(rename = "section_type")]
    pub section: Section,
    /// For people to read, such as "answering Epictetus" or "One next step".
    pub label: Option<String>,
    /// The words of the target that this turn takes up.
    pub quote: Option<String>,
    /// The keys of the turns that an insight or a note rests on.
    pub rests_on: Vec<String>,
    pub refers_to: Option<Reference>,
    /// Working turns are left out of everything that people read.
    pub hidden: bool,
}

impl Place {
    /// Of the entry for what is said here.
    pub fn key(&self) -> String {
        format!("{}.{}.{}", self.order, self.phase, self.seat)
    }
}

/// What a turn speaks of, where that is no single earlier turn.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Reference {
    Finding {
        number: u32,
    },
    Requirements {
        claims: Vec<Claim>,
    },
    LastVerdict,
    /// Each agent's.
    LastDesigns,
}

/// How a design's author says that it meets the requirement with this number.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Claim {
    pub requirement: u32,
    pub how: String,
}

/// What a turn or a remark does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    // In any kind.
    #[default]
    Notice,
    Setup,
    Interjection,
    FollowUp,
    /// The note on where to find help.
    Care,
    /// Where to find help, for a risk that is only possible. It stops nothing.
    Helplines,
    Question,
    Answer,
    Response,
    Synthesis,
    Verdict,
    /// The hidden turn in which a speaker names a sum for the calculator.
    Calculation,
    // In conversations.
    Case,
    Stands,
    /// A seat says what changed its mind.
    Change,
    Options,
    Difference,
    FindOut,
    Opening,
    Thesis,
    Antithesis,
    Claim,
    Scene,
    Reaction,
    Reading,
    Annotation,
    Reply,
    Pushback,
    Charge,
    Prosecution,
    Defence,
    Rebuttal,
    #[serde(rename = "cross-examination")]
    CrossExamination,
    Judgment,
    Notes,
    Check,
    Reasoning,
    Decision,
    Closing,
    Summary,
    Insight,
    WouldChange,
    NextStep,
    Result,
    /// The hidden turn in which a seat writes a note on the user.
    Memory,
    /// The user says what they chose, and how it went.
    Revisit,
    Reflection,
    // In design debates.
    Requirements,
    Facts,
    /// The simplest design that fits, from which every agent starts.
    Draft,
    Clarification,
    Tool,
    Proposal,
    Coverage,
    Critique,
    Refinement,
    Issue,
    // In reviews.
    Adaptation,
    Research,
    Search,
    Screen,
    Review,
    Finding,
    Conclusion,
    Clash,
    Discussion,
    Outcome,
    Report,
    Recommendation,
    /// A finding that failed its check.
    SetAside,
}

serde_plain::derive_display_from_serialize!(Phase);

/// A part of a transcript.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS, VariantArray,
)]
#[serde(rename_all = "snake_case")]
pub enum Section {
    // In any kind.
    #[default]
    Beginning,
    Round,
    Care,
    Afterwards,
    // In conversations.
    Case,
    ModeratorsNotes,
    CrossExamination,
    Closings,
    Options,
    Summary,
    Insights,
    Result,
    // In design debates.
    Setup,
    Clarifications,
    Proposals,
    Critiques,
    Refinements,
    Verdict,
    Synthesis,
    // In reviews.
    Panel,
    Research,
    Reviews,
    Verdicts,
    Discussion,
    Report,
}

impl Section {
    pub fn heading(self, round: u32) -> String {
        let name = match self {
            Self::Beginning => "Before we begin",
            Self::Round => "",
            Self::Care => "What matters now",
            Self::Afterwards => "Afterwards",
            Self::ModeratorsNotes => " — Moderator's notes",
            Self::CrossExamination => "Cross-examination",
            Self::Closings => "Closings",
            Self::Case => "Your case",
            Self::Options => "Options",
            Self::Summary => "Summary",
            Self::Insights => "Insights for the User",
            Self::Result => "Result",
            Self::Setup => "Setup",
            Self::Clarifications => "Clarifications",
            Self::Proposals => ": proposals",
            Self::Critiques => ": critiques",
            Self::Refinements => ": refinements",
            Self::Verdict => ": verdict",
            Self::Synthesis => "Synthesis",
            Self::Panel => "The panel",
            Self::Research => "Research",
            Self::Reviews => "Reviews",
            Self::Verdicts => "Verdicts",
            Self::Discussion => "Discussion",
            Self::Report => "Report",
        };
        if self.is_in_round() { format!("Round {round}{name}") } else { name.into() }
    }

    pub fn is_in_round(self) -> bool {
        use Section::{Critiques, ModeratorsNotes, Proposals, Refinements, Round, Verdict};
        matches!(self, Round | ModeratorsNotes | Proposals | Critiques | Refinements | Verdict)
    }
}

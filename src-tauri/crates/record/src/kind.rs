//! The kinds of debate, as far as a reader of their sessions has to know them.

use serde::{Deserialize, Serialize};
use strum::VariantArray;
use ts_rs::TS;

use crate::Section;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS, VariantArray)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Encounter,
    Dialogue,
    Motion,
    Debate,
    Review,
}

serde_plain::derive_display_from_serialize!(Kind);

/// The shape of a kind's transcript and of its folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// Personas speak to the user or on the user's words, which are therefore screened.
    Conversation {
        /// What its transcript is headed by.
        heading: &'static str,
    },
    Design,
    Review,
}

pub struct AboutKind {
    pub title: &'static str,
    /// What its question is called.
    pub subject: &'static str,
    /// The sections that hold the result, in the order in which to show them.
    pub result: &'static [Section],
    pub layout: Layout,
}

impl Kind {
    pub fn about(self) -> AboutKind {
        let encounter = AboutKind {
            title: "Encounter",
            subject: "question",
            result: &[Section::Insights, Section::Summary],
            layout: Layout::Conversation { heading: "Philosopher Encounter" },
        };
        match self {
            Self::Encounter => AboutKind {
                result: &[Section::Options, Section::Insights, Section::Summary],
                ..encounter
            },
            Self::Dialogue => AboutKind { title: "Dialogue", ..encounter },
            Self::Motion => AboutKind {
                title: "Motion",
                subject: "motion",
                result: &[Section::Result],
                layout: Layout::Conversation { heading: "Motion" },
            },
            Self::Debate => AboutKind {
                title: "Design debate",
                subject: "problem",
                result: &[Section::Synthesis],
                layout: Layout::Design,
            },
            Self::Review => AboutKind {
                title: "Review",
                subject: "work",
                result: &[Section::Report],
                layout: Layout::Review,
            },
        }
    }

    /// Where its one next step stands, if the debate is dropped out of care for the user.
    pub fn last_word(self) -> Section {
        if self == Self::Encounter { Section::Insights } else { self.about().result[0] }
    }

    pub fn is_conversation(self) -> bool {
        matches!(self.about().layout, Layout::Conversation { .. })
    }
}

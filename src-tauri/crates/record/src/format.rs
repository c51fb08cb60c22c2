//! The orders in which an encounter or a dialogue can be held.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use strum::VariantArray;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, VariantArray)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Symposium,
    Dialectic,
    Bohm,
    Socratic,
    Trial,
    Peripatetic,
    Commentary,
}

serde_plain::derive_display_from_serialize!(Format);

impl Format {
    pub fn seats(self) -> RangeInclusive<usize> {
        match self {
            Self::Socratic => 2..=2,
            Self::Trial => 3..=3,
            _ => 2..=3,
        }
    }

    pub fn line(self) -> &'static str {
        match self {
            Self::Symposium => "A speech each, then each answers one other",
            Self::Dialectic => "Thesis, antithesis and a synthesis that becomes the next thesis",
            Self::Bohm => "No order and no winner: whoever is most moved speaks",
            Self::Socratic => "One states a claim and the other only asks; then they swap",
            Self::Trial => "Prosecution, defence and a judge, on a yes-or-no question",
            Self::Peripatetic => "A walk through scenes from your situation",
            Self::Commentary => "Each reads your passage, then annotates another's reading",
        }
    }
}

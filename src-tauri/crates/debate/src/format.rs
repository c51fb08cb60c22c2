use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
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

impl Format {
    pub const ALL: [Self; 7] = [
        Self::Symposium,
        Self::Dialectic,
        Self::Bohm,
        Self::Socratic,
        Self::Trial,
        Self::Peripatetic,
        Self::Commentary,
    ];

    pub fn name(self) -> &'static str {
        self.about().0
    }

    pub fn line(self) -> &'static str {
        self.about().1
    }

    pub fn seats(self) -> RangeInclusive<usize> {
        match self {
            Self::Socratic => 2..=2,
            Self::Trial => 3..=3,
            _ => 2..=3,
        }
    }

    fn about(self) -> (&'static str, &'static str) {
        match self {
            Self::Symposium => ("symposium", "A speech each, then each answers one other"),
            Self::Dialectic => {
                ("dialectic", "Thesis, antithesis and a synthesis that becomes the next thesis")
            }
            Self::Bohm => ("bohm", "No order and no winner: whoever is most moved speaks"),
            Self::Socratic => {
                ("socratic", "One states a claim and the other only asks; then they swap")
            }
            Self::Trial => ("trial", "Prosecution, defence and a judge, on a yes-or-no question"),
            Self::Peripatetic => ("peripatetic", "A walk through scenes from your situation"),
            Self::Commentary => {
                ("commentary", "Each reads your passage, then annotates another's reading")
            }
        }
    }
}

//! A session's course, as people follow it: a round is one stage, and so is each other section.

use serde::Serialize;
use strum::VariantArray;
use ts_rs::TS;

use crate::{Entry, Section};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct Stage {
    /// Such as "Round 2" or "Closings".
    pub title: String,
    #[ts(inline)]
    pub state: StageState,
    /// Its turns are those in one of these sections, and in its round if it is one.
    pub sections: Vec<Section>,
    pub round: Option<u32>,
    /// In a session that can go on: whether it is too late by then for the user to step in.
    pub closing: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum StageState {
    Pending,
    Running,
    Done,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StageId {
    Round(u32),
    Other(Section),
}

impl StageId {
    pub fn of(section: Section, round: u32) -> Self {
        if section.is_in_round() { Self::Round(round) } else { Self::Other(section) }
    }

    /// Those in which something has been shown. One that was returned to has its later place.
    pub fn held_in(entries: &[Entry]) -> Vec<Self> {
        let mut held = Vec::new();
        for (place, _) in entries.iter().filter_map(|entry| entry.body.shown()) {
            let stage = Self::of(place.section, place.round);
            if held.last() != Some(&stage) && place.section != Section::Beginning {
                held.retain(|earlier| *earlier != stage);
                held.push(stage);
            }
        }
        held
    }

    pub fn stage(self, state: StageState) -> Stage {
        let (title, sections, round) = match self {
            Self::Round(round) => {
                let all = Section::VARIANTS.iter().copied().filter(|is| is.is_in_round());
                (Section::Round.heading(round), all.collect(), Some(round))
            }
            Self::Other(section) => (section.heading(0), vec![section], None),
        };
        Stage { title, state, sections, round, closing: false }
    }
}

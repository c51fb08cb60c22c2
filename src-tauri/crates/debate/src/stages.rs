//! A session's plan, as people follow it.

use serde::Serialize;
use ts_rs::TS;

use crate::{Body, Entry, Kind, care};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct Stage {
    /// Such as "Round 2" or "Closings". The `section` of each of its turns begins with it.
    pub title: String,
    #[ts(inline)]
    pub state: StageState,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum StageState {
    Pending,
    Running,
    Done,
}

impl Kind {
    /// The sections that hold the result, in the order in which to show them.
    pub fn result_sections(self) -> &'static [&'static str] {
        match self {
            Self::Encounter | Self::Dialogue => &["Insights for the User", "Summary"],
            Self::Motion => &["Result"],
            Self::Debate => &["Synthesis"],
            Self::Review => &["Report"],
        }
    }
}

fn is_in(section: &str, title: &str) -> bool {
    section.strip_prefix(title).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
}

/// `section` is where the protocol stands, unless it has finished. A stage that was passed over is
/// left out.
pub fn stages(kind: Kind, rounds: u32, section: Option<&str>, entries: &[Entry]) -> Vec<Stage> {
    let (before, rounds, after): (&[&str], _, &[&str]) = match kind {
        Kind::Encounter | Kind::Dialogue => {
            (&[], rounds, &["Closings", "Summary", "Insights for the User"])
        }
        Kind::Motion => (&[], rounds, &["Cross-examination", "Closings", "Result"]),
        Kind::Debate => (&["Setup", "Clarifications"], rounds, &["Synthesis"]),
        Kind::Review => {
            (&["The panel", "Research", "Reviews", "Verdicts", "Discussion", "Report"], 0, &[])
        }
    };
    let mut titles: Vec<String> = before.iter().map(|&title| title.into()).collect();
    titles.extend((1..=rounds).map(|round| format!("Round {round}")));
    titles.extend(after.iter().map(|&title| title.into()));
    let held = |entries: &[Entry], title: &str| {
        let mut shown = entries.iter().filter_map(|entry| entry.body.shown());
        shown.any(|(place, _)| is_in(&place.section, title))
    };
    if let Some(before) = care::before_alarm(entries) {
        let last = [care::SECTION, kind.result_sections()[0]];
        titles.retain(|title| held(before, title) && !last.contains(&title.as_str()));
        titles.extend(last.map(String::from));
    }
    if entries.iter().any(|entry| matches!(entry.body, Body::FollowUp { .. })) {
        titles.push("Afterwards".into());
    }
    let now = section.map_or(titles.len(), |section| {
        titles.iter().position(|title| is_in(section, title)).unwrap_or(0)
    });
    let stage = |(at, title): (usize, String)| {
        let state = match at.cmp(&now) {
            std::cmp::Ordering::Less => held(entries, &title).then_some(StageState::Done)?,
            std::cmp::Ordering::Equal => StageState::Running,
            std::cmp::Ordering::Greater => StageState::Pending,
        };
        Some(Stage { title, state })
    };
    titles.into_iter().enumerate().filter_map(stage).collect()
}

//! What the front ends send and see to find sessions and to branch them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{SessionSummary, Status};

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct LibraryQuery {
    pub words: Option<String>,
    pub kind: Option<String>,
    pub status: Option<Status>,
    /// 50 by default.
    pub limit: Option<u32>,
}

/// Newest first.
#[derive(Debug, Clone, Serialize, TS)]
pub struct LibraryPage {
    pub found: Vec<Found>,
    pub more: bool,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct Found {
    pub session: SessionSummary,
    /// Up to three, when words were searched for.
    pub snippets: Vec<Snippet>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct Snippet {
    /// The turn's or the remark's. Empty for a match in the title or the question.
    pub key: String,
    pub speaker: String,
    /// Consecutive pieces of text. Every second one is a match.
    pub parts: Vec<String>,
}

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct BranchRequest {
    /// A turn's key, or its number among the turns that people read, from 1.
    pub at: String,
    /// Whether that turn is spoken again. Otherwise the branch goes on after it.
    pub redo: Option<bool>,
    pub model: Option<String>,
    pub seat_models: Option<BTreeMap<String, String>>,
    /// Words from the user, which the seats hear next.
    pub say: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct Origin {
    pub session: String,
    pub key: String,
}

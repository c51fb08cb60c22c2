//! What the front ends send and see before a design debate or a review starts.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::SeatView;

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct RunOptions {
    pub model: Option<String>,
    pub seat_models: Option<BTreeMap<String, String>>,
    pub seed: Option<u32>,
    pub turn_tokens: Option<u32>,
    pub context: Option<u32>,
    /// Whether to ask the user anything. By default it does.
    pub questions: Option<bool>,
    /// A folder in which the folder export is kept current.
    pub out: Option<String>,
}

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct DebateRequest {
    /// A folder with a problem.md.
    pub workspace: Option<String>,
    /// The problem itself, if there is no workspace.
    pub problem: Option<String>,
    /// Files and folders, besides the workspace's context.
    pub sources: Option<Vec<String>>,
    /// The path of a config.
    pub config: Option<String>,
    pub depth: Option<String>,
    pub rounds: Option<u32>,
    /// The path of a file of answers.
    pub answers: Option<String>,
    pub run: RunOptions,
}

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ReviewRequest {
    /// Files and folders.
    pub work: Vec<String>,
    pub sources: Option<Vec<String>>,
    /// An id or a folder.
    pub cast: Option<String>,
    /// What the author wants judged.
    pub ask: Option<String>,
    pub add_adversary: Option<bool>,
    pub run: RunOptions,
}

/// What would run.
#[derive(Debug, Clone, Default, Serialize, TS)]
pub struct Preview {
    pub title: String,
    pub seats: Vec<SeatView>,
    pub rounds: u32,
    /// An estimate from this computer's speed, if it goes to its round limit.
    pub seconds: u32,
    /// None when a config decides, and for a review.
    pub depth: Option<String>,
    pub fit: super::Fit,
    pub depths: Vec<DepthView>,
    /// The config file in use.
    pub config: Option<String>,
    pub files: Vec<FileView>,
    pub skipped: Vec<SkippedView>,
    pub notices: Vec<String>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct DepthView {
    #[ts(type = r#""quick" | "standard" | "thorough""#)]
    pub name: String,
    pub line: String,
    pub seconds: u32,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct FileView {
    pub path: String,
    pub name: String,
    /// Of its text.
    pub bytes: u32,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct SkippedView {
    pub name: String,
    pub why: String,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct WorkFile {
    pub name: String,
    pub text: String,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct CastView {
    pub id: String,
    pub title: String,
    #[ts(inline)]
    pub voices: Vec<CastVoice>,
    pub built_in: bool,
    /// Why it cannot be read.
    pub problem: Option<String>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct CastVoice {
    pub name: String,
    pub role: String,
    pub adversary: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct CastFile {
    pub name: String,
    pub text: String,
}

//! What a long call tells whoever watches it.

use serde::Serialize;
use ts_rs::TS;

use crate::{RemarkView, SessionSummary, Stage, TurnPlace, TurnView};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ModelStage {
    /// Another process is fetching the same model.
    Waiting,
    Downloading,
    Verifying,
    Quantizing,
    Loading,
    /// Its speed, for estimates.
    Measuring,
    /// Whether it can be trusted as a judge.
    Checking,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// Before a download: its size, whether the model fits, and how fast it should run.
    Fetching {
        model: String,
        text: String,
    },
    /// `done` and `total` are bytes.
    ModelProgress {
        model: String,
        /// The model that was asked for, if this one is a helper that comes along with it.
        #[ts(optional)]
        #[serde(skip_serializing_if = "Option::is_none")]
        comes_with: Option<String>,
        stage: ModelStage,
        #[ts(type = "number")]
        done: u64,
        #[ts(type = "number")]
        total: u64,
        /// Of a download, once it has gone on for a moment.
        bytes_per_second: Option<f64>,
        seconds_left: Option<u32>,
    },
    /// The speaker has begun to read its prompt. Several turns can be under way at once.
    TurnStarted {
        session: String,
        place: TurnPlace,
    },
    /// More words of a turn under way. The finished turn replaces them all.
    TurnText {
        session: String,
        key: String,
        text: String,
    },
    /// The turn is on disk. If it is hidden, it was rejected, and another takes its place.
    TurnFinished {
        session: String,
        turn: Box<TurnView>,
    },
    /// The turn under way failed, and left nothing.
    TurnDropped {
        session: String,
        key: String,
    },
    Remark {
        session: String,
        remark: Box<RemarkView>,
    },
    /// Once a session is not running, its unfinished turns are void.
    SessionChanged {
        session: Box<SessionSummary>,
    },
    /// Sent before each batch of turns.
    Progress {
        session: String,
        stages: Vec<Stage>,
        seconds_left: Option<u32>,
    },
    /// The sessions that wait for the running one, in order.
    Queue {
        sessions: Vec<String>,
    },
    /// An item of the window's menu was chosen.
    Menu {
        command: String,
    },
    /// The note on where to find help, before there is a session to hold it.
    Care {
        text: String,
    },
    /// Something that the user should know, though nothing failed.
    Notice {
        text: String,
    },
    /// Files or folders were dropped on the window.
    Dropped {
        paths: Vec<String>,
    },
}

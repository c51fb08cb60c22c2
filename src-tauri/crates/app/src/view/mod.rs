//! What the front ends see. These types are the command line's JSON and, through ts-rs, the
//! window's TypeScript, so a field can be added but never renamed or removed.

mod computer;
mod library;
mod models;
mod planning;

use std::collections::HashMap;

pub use computer::*;
use conclave_debate::{Detail, Stage};
pub use library::*;
pub use models::*;
pub use planning::*;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Serialize, TS)]
pub struct PersonaView {
    pub id: String,
    pub name: String,
    /// Such as "1844–1900".
    pub dates: String,
    /// One plain line on what this thinker brings.
    pub line: String,
    /// The tags of the periods that it can be held to.
    pub periods: Vec<String>,
    /// Shipped with Conclave. It can be copied, but not edited or removed.
    pub built_in: bool,
    pub has_portrait: bool,
    /// Why its file cannot be read. Such a persona cannot take a seat.
    pub problem: Option<String>,
}

/// A text on a persona's shelf.
#[derive(Debug, Clone, Serialize, TS)]
pub struct ShelfText {
    pub title: String,
    pub lines: u32,
}

/// Where on a shelf a quotation was found.
#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
pub struct CitationView {
    /// Empty for a quotation from the user's documents.
    pub persona: String,
    /// As it stands in the turn's text, without its quotation marks.
    pub quote: String,
    pub title: String,
    pub line: u32,
    /// The line, page or heading, as the turn's source tag gives it.
    #[serde(skip)]
    pub place: String,
}

/// The lines around a quotation: `before`, `quote` and `after` follow each other in the text.
#[derive(Debug, Clone, Serialize, TS)]
pub struct Excerpt {
    pub before: String,
    pub quote: String,
    pub after: String,
}

/// Something that a persona remembers from an encounter.
#[derive(Debug, Clone, Serialize, TS)]
pub struct NoteView {
    pub id: u32,
    pub persona: String,
    pub session: String,
    pub text: String,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct FormatView {
    pub name: String,
    pub line: String,
    pub least_seats: u32,
    pub most_seats: u32,
}

/// What to show and ask before an encounter is set up.
#[derive(Debug, Clone, Serialize, TS)]
pub struct Intake {
    /// Where to find human help, when the question speaks of harming oneself.
    pub care: Option<String>,
    /// Whether the question is tied to the user's own situation. An encounter needs that.
    pub anchored: bool,
    /// Up to three, all of which can be skipped.
    pub questions: Vec<String>,
    /// Three thinkers who will differ on this.
    pub suggested: Vec<PersonaView>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Running,
    /// For a word from the user.
    Waiting,
    Paused,
    Complete,
    /// No seat could speak.
    Failed,
}

/// A session without its turns.
#[derive(Debug, Clone, Serialize, TS)]
pub struct SessionSummary {
    pub id: String,
    /// "encounter", "dialogue", "motion", "debate" or "review".
    pub kind: String,
    pub title: String,
    pub status: Status,
    pub closed_because: Option<String>,
    /// The cause, when a fault and not the user paused the session.
    pub paused_because: Option<String>,
    /// RFC 3339, with the offset that the user's clock had.
    pub created_at: String,
    pub question: String,
    pub about: Option<String>,
    pub answers: Vec<Answer>,
    pub passage: Option<String>,
    /// One of the seven, or else the kind.
    pub format: String,
    /// Why Conclave chose the format, if it did.
    pub format_because: Option<String>,
    pub rounds: u32,
    pub lang: String,
    /// "teams", or "subagent" when memory could not hold every seat's state.
    pub mode: String,
    /// The user's role in a dialogue.
    pub role: Option<String>,
    /// What a waiting session asks of the user.
    pub waiting_for: Option<String>,
    /// A text that it offers for the user to correct.
    pub waiting_draft: Option<String>,
    pub seed: u32,
    pub seats: Vec<SeatView>,
    /// The sections that hold the result, in the order in which to show them.
    pub result_sections: Vec<String>,
    /// The session and the turn that this is a branch of. That session may have been deleted.
    pub branched_from: Option<Origin>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct SeatView {
    pub id: String,
    pub name: String,
    pub model: String,
    /// The address of the server that speaks for it, if its model is not on this computer.
    pub server: Option<String>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct ServerView {
    pub name: String,
    pub url: String,
    pub has_key: bool,
    /// Each is also among the models, with the origin "server".
    pub models: Vec<String>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct SessionView {
    #[serde(flatten)]
    pub summary: SessionSummary,
    /// Its plan as it stands.
    pub stages: Vec<Stage>,
    /// In transcript order.
    pub turns: Vec<TurnView>,
    /// Ordered among the turns by their `order`.
    pub remarks: Vec<RemarkView>,
    /// When each was stored, by its key.
    #[serde(skip)]
    pub(crate) times: HashMap<String, String>,
}

/// Where a turn stands. It is known before the turn is spoken.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct TurnPlace {
    /// Unique in its session.
    pub key: String,
    /// Turns are read in ascending order of this number.
    pub order: u32,
    /// A seat's id, or "moderator".
    pub seat: String,
    pub speaker: String,
    pub round: u32,
    pub phase: String,
    /// The id of the seat that this turn answers.
    pub target: Option<String>,
    /// The heading that this turn stands under, such as "Round 2" or "Insights for the User".
    pub section: String,
    /// What the turn is, in a few words, such as "answering Epictetus" or "One next step".
    pub label: Option<String>,
    /// The words of the target that this turn takes up.
    pub quote: Option<String>,
    /// The keys of the turns that an insight or a note rests on.
    pub rests_on: Vec<String>,
    /// Working turns are left out of everything that people read.
    pub hidden: bool,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct TurnView {
    #[serde(flatten)]
    pub place: TurnPlace,
    pub text: String,
    pub model: String,
    /// The address of the server that spoke it.
    pub server: Option<String>,
    /// The one sentence that stands for the turn when it is folded.
    pub key_line: String,
    /// What the model thought first. No other seat saw it.
    pub thinking: Option<String>,
    /// Exactly what this seat was shown.
    pub prompt: String,
    pub prompt_tokens: u32,
    pub cached_tokens: u32,
    pub output_tokens: u32,
    /// The quotations in `text` that were verified.
    pub citations: Vec<CitationView>,
}

/// Words in the transcript that code or the user put there. The seat is "user" for the user's own. The phase is
/// "care" for the note on where to find help, and "verdict" for a verdict.
#[derive(Debug, Clone, Serialize, TS)]
pub struct RemarkView {
    #[serde(flatten)]
    pub place: TurnPlace,
    pub text: String,
    /// The same, with its structure.
    pub detail: Option<Detail>,
}

/// What the user can do between two turns. `Call` and `Redirect` are for dialogues.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Word {
    Continue,
    Say {
        text: String,
    },
    /// Chooses who speaks next.
    Call {
        seat: String,
    },
    /// Changes the subject.
    Redirect {
        text: String,
    },
    /// Adds a round.
    Extend,
    Close,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct Answer {
    pub question: String,
    pub answer: String,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[ts(optional_fields)]
pub struct SeatRequest {
    pub persona: String,
    /// A model's name or the path of a GGUF file; the session's model when absent.
    pub model: Option<String>,
}

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct SessionRequest {
    /// "encounter" (the default), "dialogue" or "motion".
    pub kind: Option<String>,
    /// Or the motion. A dialogue may leave it empty.
    pub question: String,
    pub about: Option<String>,
    /// To the intake's questions.
    pub answers: Option<Vec<Answer>>,
    /// The text for a commentary.
    pub passage: Option<String>,
    /// For a motion: for, against and, if there is one, the judge. "advocate" is a plain one.
    pub seats: Vec<SeatRequest>,
    /// The moderator's model, and that of each seat without its own.
    pub model: Option<String>,
    pub format: Option<String>,
    pub rounds: Option<u32>,
    pub seed: Option<u32>,
    pub turn_tokens: Option<u32>,
    pub context: Option<u32>,
    /// A language's name or code.
    pub lang: Option<String>,
    /// In a dialogue: "participate" (the default), "observe", "moderate" or "questioner".
    pub role: Option<String>,
    /// Alone with the user: "spirit" (the default), "historical" or "timetravel".
    pub persona_mode: Option<String>,
    /// Alone with the user: the tag of a period.
    pub period: Option<String>,
    /// Whether the seats consult and keep notes. They do by default.
    pub remember: Option<bool>,
    /// A folder in which the folder export is kept current.
    pub out: Option<String>,
}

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
    /// `done` and `total` are bytes.
    ModelProgress {
        model: String,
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
    /// Something that the user should know, though nothing failed.
    Notice {
        text: String,
    },
    /// Files or folders were dropped on the window.
    Dropped {
        paths: Vec<String>,
    },
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Run with `UPDATE_TYPES=1` to rewrite the file.
    #[test]
    fn the_windows_types_are_these() {
        macro_rules! declarations {
            ($($type:ty),*) => { [$(format!("export {}\n", <$type>::decl(&ts_rs::Config::default()))),*] };
        }
        let types = declarations!(
            Computer,
            PersonaView,
            ShelfText,
            CitationView,
            Excerpt,
            NoteView,
            FormatView,
            Intake,
            ModelView,
            Fit,
            KindTimes,
            Status,
            SessionSummary,
            SeatView,
            ServerView,
            SessionView,
            TurnPlace,
            TurnView,
            RemarkView,
            Word,
            Answer,
            SeatRequest,
            SessionRequest,
            ModelStage,
            Event,
            crate::Failure,
            crate::Preferences,
            LibraryQuery,
            LibraryPage,
            Found,
            Snippet,
            BranchRequest,
            Origin,
            Stage,
            conclave_debate::Requirement,
            conclave_debate::Verdict,
            conclave_debate::Coverage,
            conclave_debate::Query,
            conclave_debate::Severity,
            conclave_debate::Span,
            conclave_debate::Finding,
            Detail,
            crate::ModelCheck,
            RunOptions,
            DebateRequest,
            ReviewRequest,
            Preview,
            DepthView,
            FileView,
            SkippedView,
            WorkFile,
            CastView,
            CastFile,
            crate::AgentDraft,
            crate::ConfigDraft
        );
        let generated = format!(
            "// Generated by ts-rs from the app crate's view module. Do not edit.\n\n{}",
            types.join("\n")
        );
        let generated: String =
            generated.lines().map(|line| format!("{}\n", line.trim_end())).collect();
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../ui/src/lib/types.ts");
        if std::env::var_os("UPDATE_TYPES").is_some() {
            std::fs::write(path, &generated).unwrap();
        }
        assert!(std::fs::read_to_string(path).unwrap() == generated, "{path} is out of date");
    }
}

//! An error, as the front ends get it.

use std::{fmt::Display, path::Path};

use serde::{Deserialize, Serialize};
use strum::VariantArray;
use ts_rs::TS;

pub type Result<T> = std::result::Result<T, Failure>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    BadInput,
    /// Bad input that the front ends can offer to mend: by making a config, or adding an adversary.
    BadConfig,
    NoAdversary,
    Stopped,
    Failed,
}

/// What would mend a failure, where the window and the command line each have their own way to do it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Remedy {
    GetModel { name: String },
    GetHelper { name: String },
    GiveServerKey,
    GiveHubToken,
    NameTemplate { model: String },
    LowerContext,
    DescribeSituation,
    Talk,
    Rerun { session: String },
}

/// Its message says what happened, to what, and what to do next. It names no flag or command.
#[derive(Debug, Clone, Serialize, TS, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    #[ts(inline)]
    pub code: Code,
    pub message: String,
    /// The note on where to find help. It is shown before the message.
    #[ts(optional)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub care: Option<&'static str>,
    #[ts(optional)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remedy: Option<Remedy>,
}

impl Failure {
    pub fn bad_input(message: impl Display) -> Self {
        Self { code: Code::BadInput, message: message.to_string(), care: None, remedy: None }
    }

    pub fn mended_by(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
    }

    pub fn failed(message: impl Display) -> Self {
        Self { code: Code::Failed, ..Self::bad_input(message) }
    }

    pub fn stopped() -> Self {
        Self { code: Code::Stopped, ..Self::bad_input("stopped") }
    }

    pub fn unreadable(path: &Path, cause: impl Display) -> Self {
        Self::bad_input(format!("cannot read {}: {cause}", path.display()))
    }

    pub fn unwritable(path: &Path, cause: impl Display) -> Self {
        Self::failed(format!("cannot write {}: {cause}", path.display()))
    }

    /// For a name that is not among `known`, with the nearest that is.
    pub fn unknown(kind: &str, name: &str, known: impl IntoIterator<Item: Display>) -> Self {
        let known: Vec<_> = known.into_iter().map(|known| known.to_string()).collect();
        let likeness = |known: &str| strsim::jaro_winkler(&name.to_lowercase(), known);
        let nearest = known
            .iter()
            .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
            .filter(|known| likeness(known) > 0.7);
        let guess = nearest.map(|nearest| format!(" Did you mean {nearest}?")).unwrap_or_default();
        Self::bad_input(format!(
            "there is no {kind} {name:?}.{guess} Choose from: {}",
            known.join(", ")
        ))
    }
}

/// The variant that a user means by `name`. `what` says what it is, for the error.
pub fn named<T: VariantArray + Display + Copy>(what: &str, name: &str) -> Result<T> {
    let found =
        T::VARIANTS.iter().find(|known| known.to_string().eq_ignore_ascii_case(name.trim()));
    found.copied().ok_or_else(|| Failure::unknown(what, name, T::VARIANTS))
}

use std::{fmt::Display, path::Path};

use serde::Serialize;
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

/// Its message says what happened, to what, and what to do next.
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
}

impl Failure {
    pub fn bad_input(message: impl Display) -> Self {
        Self { code: Code::BadInput, message: message.to_string(), care: None }
    }

    pub fn failed(message: impl Display) -> Self {
        Self { code: Code::Failed, ..Self::bad_input(message) }
    }

    pub fn stopped() -> Self {
        Self { code: Code::Stopped, ..Self::bad_input("stopped") }
    }

    pub(crate) fn unreadable(path: &Path, cause: impl Display) -> Self {
        Self::bad_input(format!("cannot read {}: {cause}", path.display()))
    }

    pub(crate) fn unwritable(path: &Path, cause: impl Display) -> Self {
        Self::failed(format!("cannot write {}: {cause}", path.display()))
    }

    pub(crate) fn of_model(name: impl Display, cause: conclave_engine::Error) -> Self {
        let message = format!("the model {name} {cause}");
        match cause {
            conclave_engine::Error::Stopped => Self::stopped(),
            conclave_engine::Error::Compute(_) | conclave_engine::Error::Device { .. } => {
                Self::failed(message)
            }
            _ => Self::bad_input(message),
        }
    }

    pub(crate) fn unknown_seat(name: &str, setup: &conclave_debate::Setup) -> Self {
        Self::unknown(
            "seat",
            name,
            &setup.seats.iter().map(|seat| seat.id.as_str()).collect::<Vec<_>>(),
        )
    }

    /// For a name that is not among `known`, with the nearest that is.
    pub(crate) fn unknown(kind: &str, name: &str, known: &[&str]) -> Self {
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

pub type Result<T> = std::result::Result<T, Error>;

/// Messages about a model file complete the sentence "the model X …".
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot be read: {0}")]
    Unreadable(#[from] std::io::Error),
    #[error("is not a GGUF file")]
    NotGguf,
    #[error("is truncated: {0}. Download it again")]
    Truncated(String),
    #[error("is damaged: {0}. Download it again")]
    Damaged(String),
    #[error("is in several files, and {0}")]
    Split(String),
    /// With the command that joins them.
    #[error(
        "is one part of a file that was cut up. Put all the parts in one folder, join the parts there, and use the whole file: {0}"
    )]
    Cut(String),
    #[error("uses {found}, which Conclave does not support. It supports {supported}")]
    Unsupported { found: String, supported: &'static str },
    #[error("has a chat template that cannot be used: {0}")]
    Template(String),
    #[error("has no chat template. Choose an instruction-tuned model")]
    NoTemplate,
    #[error("cannot take this input: {0}")]
    Input(String),
    #[error("failed while running: {0}")]
    Compute(String),
    #[error("cannot run on the {device}: {cause}")]
    Device { device: &'static str, cause: String },
    #[error("was stopped")]
    Stopped,
}

impl From<candle_core::Error> for Error {
    fn from(error: candle_core::Error) -> Self {
        Self::Compute(brief(&error))
    }
}

/// Without the backtrace that candle may have added.
pub(crate) fn brief(error: &candle_core::Error) -> String {
    match error {
        candle_core::Error::WithBacktrace { inner, .. } => brief(inner),
        other => other.to_string(),
    }
}

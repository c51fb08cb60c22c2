use super::Address;

/// Holds the key of the server that a command names.
pub const KEY_VARIABLE: &str = "CONCLAVE_SERVER_KEY";

pub type Result<T> = std::result::Result<T, Error>;

/// But for `Given`, each goes on from "the server at ADDRESS". None holds a secret.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Given(&'static str),
    #[error("cannot be reached ({0}). Check that it is running, and its address")]
    Unreachable(String),
    #[error(
        "{} ({status}). Add the server with its key",
        if *.had_key { "refuses the key" } else { "wants a key" }
    )]
    Unauthorized { status: u16, had_key: bool },
    #[error("redirects elsewhere{}, and a redirect is never followed. If you trust that address, use it", .0.as_ref().map(|to| format!(" ({to})")).unwrap_or_default())]
    Redirected(Option<Address>),
    #[error("has no OpenAI-compatible API there. Check the address: it usually ends in /v1")]
    NoApi,
    #[error("has no model {name:?} (404). {}", if .listed.is_empty() { "Load it there, or check its name".into() } else { format!("Choose from: {}", .listed.join(", ")) })]
    NoModel { name: String, listed: Vec<String> },
    #[error("has had too many requests (429). Wait {}, then try again", .0.map_or("a little".into(), |seconds| format!("{seconds} seconds")))]
    Busy(Option<u32>),
    #[error(
        "cannot hold the prompt in its context ({0}). Give the server a larger context, or have Conclave send less"
    )]
    Overflow(String),
    #[error("broke off in the middle of a reply. See whether it crashed or a proxy timed out")]
    CutShort,
    #[error("has sent nothing for {0} seconds. See whether it is stuck or overloaded")]
    Stalled(u64),
    #[error("answers with an error ({status}: {said}). Its log may say more")]
    Refused { status: u16, said: String },
    #[error("was stopped")]
    Stopped,
}

impl Error {
    /// From a server's refusal. `said` has had the secrets taken out.
    pub(super) fn of_status(status: u16, said: String) -> Self {
        const TOO_LONG: [&str; 6] = [
            "context size",
            "context length",
            "context window",
            "context_length",
            "maximum model length",
            "prompt is too long",
        ];
        let lower = said.to_lowercase();
        match status {
            429 => Self::Busy(None),
            _ if status == 413 || TOO_LONG.iter().any(|words| lower.contains(words)) => {
                Self::Overflow(said)
            }
            _ => Self::Refused { status, said },
        }
    }
}

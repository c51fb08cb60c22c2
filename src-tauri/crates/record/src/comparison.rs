//! What the checker makes of two statements.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Relation {
    /// They cannot both be true.
    Contradicts,
    /// One follows from the other.
    Agrees,
    /// Both can be true, and they make different points.
    Unrelated,
}

serde_plain::derive_display_from_serialize!(Relation);

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub relation: Relation,
    /// The chances, from 0 to 1, that decided the relation.
    pub contradiction: f32,
    pub agreement: f32,
}

/// Why a check was not made.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unchecked {
    NotInstalled,
    Language,
    TooLong,
    /// With the cause, and what to do about it.
    Broken(String),
}

impl std::fmt::Display for Unchecked {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(match self {
            Self::NotInstalled => "the checker is not installed",
            Self::Language => "the checker reads only English",
            Self::TooLong => "the text is too long for the checker",
            Self::Broken(cause) => cause,
        })
    }
}

pub type Compared = Result<Comparison, Unchecked>;

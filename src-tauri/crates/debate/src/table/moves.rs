//! The kinds of move, and what each asks of its speaker.

use conclave_personas::Opener;
use serde::Serialize;

use crate::prompt::Length;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Move {
    Open,
    Change,
    Case,
    Rebut,
    SumUp,
    Challenge,
    Pushback,
    Defend,
    Build,
    Restate,
    Thesis,
    Synthesize,
    Ask,
    Answer,
    Judge,
    React,
    Read,
    Annotate,
    Reply,
    GoOn,
    Close,
    Reflect,
}

impl Move {
    /// The persona's own first words that fit. A move that has to keep to a side uses none.
    pub fn opener(self) -> Option<Opener> {
        Some(match self {
            Self::Open => Opener::Open,
            Self::Challenge => Opener::Challenge,
            Self::Defend => Opener::Defend,
            Self::Build => Opener::Build,
            Self::Restate => Opener::Restate,
            Self::Synthesize => Opener::Synthesize,
            Self::Ask => Opener::Ask,
            Self::Answer => Opener::Answer,
            Self::Judge => Opener::Judge,
            Self::React => Opener::React,
            Self::Read => Opener::Read,
            Self::Close => Opener::Close,
            _ => return None,
        })
    }

    /// What to try when this move only brought back earlier words. Where the format leaves no
    /// choice it is the same move, from another idea and other first words.
    pub fn instead(self) -> Self {
        match self {
            Self::Challenge | Self::Annotate => Self::Pushback,
            Self::Defend | Self::Pushback | Self::Restate => Self::Challenge,
            Self::Build => Self::Restate,
            Self::Thesis | Self::Synthesize => Self::Build,
            other => other,
        }
    }

    /// Made without having heard any other seat.
    pub fn is_blind(self) -> bool {
        matches!(self, Self::Open | Self::Case | Self::Read | Self::Reflect)
    }

    pub fn opposes_its_target(self) -> bool {
        matches!(
            self,
            Self::Rebut
                | Self::Challenge
                | Self::Pushback
                | Self::Defend
                | Self::Restate
                | Self::Annotate
        )
    }

    pub fn attacks(self) -> bool {
        matches!(self, Self::Challenge | Self::Defend | Self::Restate)
    }

    /// Whether its speaker argues for its own stand throughout.
    pub fn keeps_to_a_stand(self) -> bool {
        matches!(
            self,
            Self::Open
                | Self::Change
                | Self::Case
                | Self::Rebut
                | Self::SumUp
                | Self::Challenge
                | Self::Defend
                | Self::Build
                | Self::GoOn
                | Self::Answer
                | Self::Close
        )
    }

    pub fn argues_from_an_idea(self) -> bool {
        !matches!(
            self,
            Self::Change
                | Self::SumUp
                | Self::Synthesize
                | Self::Ask
                | Self::Answer
                | Self::Judge
                | Self::Close
        )
    }

    pub fn length(self, doubled: bool) -> (Length, Option<usize>) {
        let (least, aim, most, sentences) = match self {
            Self::Open | Self::Case | Self::Read => (50, 80, 200, None),
            Self::Ask => (4, 40, 80, Some(1)),
            Self::Answer | Self::Change | Self::React | Self::SumUp => (25, 60, 160, Some(3)),
            Self::Close | Self::Reflect => (40, 80, 160, Some(3)),
            _ => (40, 60, 180, None),
        };
        let scale = 1 + u32::from(doubled);
        (Length { least, aim: scale * aim, most: scale * most }, sentences)
    }

    /// A question is constrained to be one, and nothing more. A figure may keep its point. With a colon
    /// it could open with the other's name as a label, and be cut off as speaking for them.
    pub fn pattern(self) -> Option<String> {
        (self == Self::Ask).then(|| r#"([^.!?？。:：\n"\[]|[0-9]\.[0-9]){10,}[?？]"#.to_owned())
    }
}

//! The formatting that changes what text means.

use super::symbols::Font;

pub const STRUCK: &str = "Struck-out or deleted text";
pub const HIDDEN: &str = "Hidden text";

/// Control characters that stand around raised text until [`superscripts`] spells it out.
pub const RAISE: char = '\u{e}';
pub const LOWER: char = '\u{f}';

/// The parts of one of Office's equations whose meaning lies in their layout.
pub const LAID_OUT: &[&str] = &[
    "f", "rad", "nary", "m", "d", "sSup", "sSub", "sSubSup", "sPre", "acc", "bar", "eqArr",
    "limLow", "limUpp",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Raised,
    Even,
    Lowered,
}

impl Level {
    /// As Office, OpenDocument and CSS name it, or give it as a rise.
    pub fn named(name: &str) -> Self {
        let rise = name.split(['%', ' ']).next().and_then(|rise| rise.parse().ok());
        match rise.unwrap_or(0.0_f64) {
            rise if rise > 0.0 || name.starts_with("sup") => Self::Raised,
            rise if rise < 0.0 || name.starts_with("sub") => Self::Lowered,
            _ => Self::Even,
        }
    }
}

/// A lowered digit, which must not pass for part of a figure.
pub fn lowered(letter: char) -> char {
    letter.to_digit(10).and_then(|digit| char::from_u32('₀' as u32 + digit)).unwrap_or(letter)
}

/// What a style says, where it says anything.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Look {
    pub is_struck: Option<bool>,
    pub is_hidden: Option<bool>,
    pub level: Option<Level>,
    pub font: Option<Font>,
}

impl Look {
    pub fn over(self, base: Self) -> Self {
        Self {
            is_struck: self.is_struck.or(base.is_struck),
            is_hidden: self.is_hidden.or(base.is_hidden),
            level: self.level.or(base.level),
            font: self.font.or(base.font),
        }
    }

    /// The name of text that looks so, if it is not live.
    pub fn omission(self) -> Option<&'static str> {
        match (self.is_hidden, self.is_struck) {
            (Some(true), _) => Some(HIDDEN),
            (_, Some(true)) => Some(STRUCK),
            _ => None,
        }
    }
}

/// "10^6" for a power, "[3]" for a footnote's mark and "1st" for an ordinal.
pub fn superscripts(text: &str) -> String {
    let text = text.replace(&String::from_iter([LOWER, RAISE]), "");
    let mut parts = text.split(RAISE);
    let mut line = parts.next().unwrap_or_default().replace(LOWER, "");
    for part in parts {
        let (spaced, rest) = part.split_once(LOWER).unwrap_or((part, ""));
        let raised = spaced.trim();
        // Nothing stands there that could have a power.
        let is_mark = line.chars().next_back().is_none_or(|last| " .,;:!?”\"。，".contains(last));
        let is_ordinal = line.ends_with(|c: char| c.is_ascii_digit())
            && ["st", "nd", "rd", "th", "er", "re", "e", "ème"].contains(&raised);
        let is_simple =
            raised.trim_start_matches(['-', '−', '+']).chars().all(char::is_alphanumeric)
                && !rest.starts_with(char::is_alphanumeric);
        line += &match raised {
            _ if is_ordinal || !raised.contains(char::is_alphanumeric) => raised.to_owned(),
            _ if raised.starts_with('[') || raised.starts_with('(') && is_mark => raised.to_owned(),
            // A fraction that was set by hand.
            _ if rest.starts_with(['/', '⁄'])
                && rest.chars().nth(1).is_some_and(|c| ('₀'..='₉').contains(&c)) =>
            {
                format!(" {raised}")
            }
            _ if is_mark => format!("[{raised}]"),
            _ if is_simple || raised.starts_with('(') && raised.ends_with(')') => {
                format!("^{raised}")
            }
            _ => format!("^({raised})"),
        };
        let is_apart = spaced.ends_with(' ') || is_mark && rest.starts_with(char::is_alphanumeric);
        line.extend(is_apart.then_some(' '));
        line.extend(rest.split(LOWER));
    }
    line
}

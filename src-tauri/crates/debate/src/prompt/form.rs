//! The forms that a reply can be constrained to.

use super::Length;

/// Any character of running prose: it opens no list, heading or code block.
const PROSE: &str = r"[^\n#*]";

#[derive(Clone)]
pub enum Form {
    /// Paragraphs, of about this many tokens in all.
    Essay(u32),
    /// At most this many sentences.
    Sentences(usize),
    /// One sentence with no quotation marks, for new wording that must not pass for a quotation.
    Unquoted,
    /// One of the phrases, then "because" and the reason.
    Stance(&'static [&'static str]),
    /// One of the options, and nothing else.
    Choice(Vec<String>),
    /// A match of the regular expression, in at most this many tokens.
    Pattern(String, u32),
    /// The same, of the model's likeliest words.
    Likeliest(String, u32),
}

/// A regular expression for exactly one of the options.
pub fn any_of(options: &[impl AsRef<str>]) -> String {
    let escaped = |option: &str| {
        let escape = |c: char| {
            if c.is_ascii_punctuation() { format!("\\x{:02x}", c as u8) } else { c.into() }
        };
        option.chars().map(escape).collect::<String>()
    };
    let options: Vec<_> = options.iter().map(|option| escaped(option.as_ref())).collect();
    format!("({})", options.join("|"))
}

impl Form {
    pub fn yes_or_no() -> Self {
        Self::Choice(vec!["Yes".into(), "No".into()])
    }

    /// Its length, its pattern, and for free text the most sentences that it may have.
    pub fn shape(&self) -> (Length, String, Option<usize>) {
        let of = |sentences: usize| Length {
            least: 5,
            aim: 30 * sentences as u32,
            most: 50 + 40 * sentences as u32,
        };
        let exact = |most| Length { least: 0, aim: 0, most };
        match self {
            &Self::Essay(aim) => (
                Length { least: aim / 4, aim, most: 2 * aim },
                // After the space, a small model may go on in small letters throughout.
                format!(r" [^\n#* a-z]{PROSE}{{120,}}(\.\n\n[A-Z]{PROSE}+)*"),
                Some(usize::MAX),
            ),
            &Self::Sentences(count) => (of(count), format!(" {PROSE}{{12,}}"), Some(count)),
            Self::Unquoted => (of(1), r#" [^\n#*"“”]{12,}"#.into(), Some(1)),
            Self::Stance(phrases) => {
                (of(2), format!(" {}, because {PROSE}{{12,}}", any_of(phrases)), Some(2))
            }
            Self::Choice(options) => {
                let longest = options.iter().map(String::len).max().unwrap_or(0) as u32;
                (exact(longest + 2), format!(" {}", any_of(options)), None)
            }
            Self::Pattern(pattern, most) | Self::Likeliest(pattern, most) => {
                (exact(*most), pattern.clone(), None)
            }
        }
    }
}

//! Fonts that draw something other than the letter that is stored, as Symbol draws "m" as "µ".

use std::ops::RangeInclusive;

pub const UNKNOWN: &str = "Characters in an unreadable font, shown as [?]";
pub const PLACEHOLDER: &str = "[?]";

/// Where Windows keeps the codes of such a font.
const PRIVATE: RangeInclusive<char> = '\u{f020}'..='\u{f0ff}';
/// From the codes 0x20 and 0xA0 on. The parts of tall brackets are left off the end.
const SYMBOL: [&str; 2] = [
    " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼",
    "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑",
];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Font {
    #[default]
    Letters,
    Symbol,
    Wingdings,
    Wingdings2,
    OtherPictures,
}

impl Font {
    /// Takes a list of families too, and a PDF's name for part of a font, such as "ABCDEF+SymbolMT".
    pub fn named(name: &str) -> Self {
        let first = name.split(',').next().and_then(|first| first.rsplit('+').next());
        let name = first.unwrap_or_default().to_lowercase().replace([' ', '"', '\'', '-'], "");
        match name.trim_end_matches("regular").trim_end_matches("mt") {
            "symbol" => Self::Symbol,
            "wingdings" => Self::Wingdings,
            "wingdings2" => Self::Wingdings2,
            "wingdings3" | "webdings" => Self::OtherPictures,
            _ => Self::Letters,
        }
    }

    /// What it draws for a stored character, if that is known.
    pub fn draws(self, stored: char) -> Option<char> {
        let code = match stored {
            _ if PRIVATE.contains(&stored) => stored as u8,
            _ if self == Self::Letters || stored.is_whitespace() => return Some(stored),
            _ => match u8::try_from(stored) {
                Ok(code) => code,
                Err(_) => return Some(stored),
            },
        };
        Some(match (self, code) {
            (_, b' ') => ' ',
            (Self::Symbol, 0x20..) => {
                return SYMBOL[usize::from(code >> 7)]
                    .chars()
                    .nth(usize::from(code & 0x7f).checked_sub(0x20)?);
            }
            (Self::Wingdings, 0x6f..=0x72 | 0xa8) | (Self::Wingdings2, 0x2a | 0x30 | 0xa3) => '☐',
            (Self::Wingdings, 0xfe) | (Self::Wingdings2, 0x52) => '☑',
            (Self::Wingdings, 0x78 | 0xfd) | (Self::Wingdings2, 0x51 | 0x53 | 0x54) => '☒',
            (Self::Wingdings, 0xfc) | (Self::Wingdings2, 0x50) => '✓',
            (Self::Wingdings, 0xfb) | (Self::Wingdings2, 0x4f) => '✗',
            (Self::Wingdings, 0xdf | 0xe7) => '←',
            (Self::Wingdings, 0xe0 | 0xe8) => '→',
            (Self::Wingdings, 0xe1 | 0xe9) => '↑',
            (Self::Wingdings, 0xe2 | 0xea) => '↓',
            (Self::Wingdings, b'J') => '☺',
            (Self::Wingdings, b'L') => '☹',
            (Self::Wingdings, 0xa1) => '○',
            (Self::Wingdings, 0x6c | 0x6e | 0x75 | 0x76 | 0x9f | 0xa7 | 0xd8) => '•',
            // Word's bullets, wherever they have lost their font.
            (Self::Letters, 0xa7 | 0xb7 | 0xd8) => '•',
            _ => return None,
        })
    }
}

pub fn tick_box(is_ticked: bool) -> &'static str {
    if is_ticked { "☑" } else { "☐" }
}

//! The numbers of headings and items, which a word processor works out instead of storing.

pub const LEVELS: usize = 10;
/// In one document, since a list takes far more memory than the tag that defines it.
pub const MOST_LISTS: usize = 50_000;
/// In bytes, since it is written out for every item.
pub const LONGEST_PATTERN: usize = 64;

#[derive(Default, Clone)]
pub struct Level {
    pub start: u32,
    /// As Word names it.
    pub format: String,
    /// Such as "%1.%2".
    pub pattern: String,
    /// Whether it writes the numbers of the levels above it in digits.
    pub is_legal: bool,
    /// The last number given since a higher level moved on.
    last: Option<u32>,
}

#[derive(Default, Clone)]
pub struct Counter(pub [Level; LEVELS]);

impl Counter {
    /// The next number at a level, or `None` for a bullet.
    pub fn next(&mut self, level: usize, restart: Option<u32>) -> Option<String> {
        let own = self.0.get_mut(level)?;
        let following = own.last.map_or(own.start, |last| last.saturating_add(1));
        own.last = Some(restart.unwrap_or(following));
        let mut number = Some(own.pattern.clone()).filter(|_| own.format != "bullet")?;
        let is_legal = own.is_legal;
        for (at, other) in self.0.iter_mut().enumerate().rev() {
            if at > level {
                other.last = None;
            }
            let count = other.last.unwrap_or(other.start);
            let format = if is_legal && at < level { "decimal" } else { &other.format };
            number = number.replace(&format!("%{}", at + 1), &spell(count, format));
        }
        Some(number)
    }

    pub fn restart(&mut self) {
        self.0.iter_mut().for_each(|level| level.last = None);
    }
}

/// Word's name for the format that HTML and OpenDocument name by its first number, or that CSS names.
pub fn format_of(first: &str) -> &'static str {
    match first {
        "a" | "lower-alpha" | "lower-latin" => "lowerLetter",
        "A" | "upper-alpha" | "upper-latin" => "upperLetter",
        "i" | "lower-roman" => "lowerRoman",
        "I" | "upper-roman" => "upperRoman",
        "none" => "bullet",
        _ => "decimal",
    }
}

pub fn spell(count: u32, format: &str) -> String {
    const UNITS: [&str; 10] = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
    let small = match (format, count) {
        ("lowerLetter" | "upperLetter", 1..=26) => char::from(b'a' + count as u8 - 1).to_string(),
        ("lowerRoman" | "upperRoman", 1..40) => {
            "x".repeat(count as usize / 10) + UNITS[count as usize % 10]
        }
        ("decimalZero", _) => format!("{count:02}"),
        _ => count.to_string(),
    };
    if format.starts_with("upper") { small.to_uppercase() } else { small }
}

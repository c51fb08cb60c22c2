//! Writing a persona file. All imported text passes through here, so none of it can become structure.

use crate::Profile;
use conclave_text::{self as text, markdown, one_line};
use itertools::Itertools;
use serde_json::{Value, json};

use super::prose;

const CARD_WORDS: usize = 110;
const LINE_WORDS: usize = 24;
pub const MOST_NAME_CHARS: usize = 120;

pub struct Draft {
    profile: Profile,
    card: String,
    sections: Vec<(String, String)>,
}

impl Draft {
    /// The profile's `line` may be of any length: its first sentence is kept.
    pub fn new(mut profile: Profile) -> Self {
        let Profile { name, dates, .. } = &profile;
        let dates = if dates.is_empty() { String::new() } else { format!(" ({dates})") };
        let card = format!("You are {name}{dates}.");
        profile.line = prose::first_sentence(&prose::plain(&profile.line), LINE_WORDS);
        if profile.line.is_empty() {
            profile.line = "An imported persona.".into();
        }
        Self { profile, card: one_line(&card), sections: Vec::new() }
    }

    /// Adds to the card as much of `text` as fits in `most_words` and in what is left of the card.
    pub fn tell(&mut self, label: &str, text: &str, most_words: usize) {
        let room = CARD_WORDS.saturating_sub(prose::length(&self.card) + prose::length(label));
        let text = prose::leading(&prose::plain(text), most_words.min(room));
        // A few words before an ellipsis say nothing.
        if !(text.is_empty() || text.ends_with('…') && room < 8) {
            let stop =
                if text.ends_with(char::is_alphanumeric) || text.ends_with(')') { "." } else { "" };
            self.card = one_line(&format!("{} {label} {text}{stop}", self.card));
        }
    }

    /// Text for a title that is already there is added to that section.
    pub fn section(&mut self, title: &str, text: &str) {
        let title = one_line(title);
        let is_unusable = title.is_empty() || title.eq_ignore_ascii_case("card");
        let title = if is_unusable { "Notes".into() } else { title };
        let text = text::plain(text);
        match (text.trim(), self.sections.iter_mut().find(|(known, _)| *known == title)) {
            ("", _) => {}
            (text, Some((_, known))) => known.extend(["\n\n", text]),
            (text, None) => self.sections.push((title, text.to_owned())),
        }
    }

    pub fn markdown(&self) -> String {
        let mut fields = json!(self.profile);
        if let Value::Object(fields) = &mut fields {
            fields.retain(|_, value| !is_blank(value));
        }
        let front = serde_saphyr::to_string(&fields).expect("YAML can hold any JSON");
        let sections = self.sections.iter().map(|(title, text)| section(title, text));
        format!("---\n{front}---\n\n## Card\n\n{}\n{}", self.card, sections.collect::<String>())
    }
}

/// Whether a field of the front matter can be left out.
pub fn is_blank(value: &Value) -> bool {
    [json!(null), json!(""), json!([]), json!({})].contains(value)
}

/// A section as it stands in the file, with a blank line before it.
pub fn section(title: &str, text: &str) -> String {
    format!("\n## {title}\n\n{}\n", closed(text.lines().map(demoted).join("\n").trim()))
}

/// Only we write the headings that start sections.
fn demoted(line: &str) -> String {
    match line.trim_start().split_once([' ', '\t']).unwrap_or((line.trim(), "")) {
        ("#" | "##", title) => format!("### {}", title.trim()),
        _ => line.trim_end().to_owned(),
    }
}

/// A fence or a comment that is left open would take in the sections after it, unless it is quoted.
fn closed(text: &str) -> String {
    match markdown::outline(&format!("{text}\n\n## Next"), 2..=2).len() {
        2 => text.to_owned(),
        _ => format!("> {}", text.replace('\n', "\n> ")),
    }
}

//! Writing a persona file. All imported text passes through here, so none of it can become structure.

use conclave_debate::Profile;
use conclave_debate::text::{self, one_line};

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
        let card = if dates.is_empty() {
            format!("You are {name}.")
        } else {
            format!("You are {name} ({dates}).")
        };
        profile.line =
            prose::leading(prose::first_sentence(&prose::plain(&profile.line)), LINE_WORDS);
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
        let title = if title.is_empty() || title.eq_ignore_ascii_case("card") {
            "Notes".into()
        } else {
            title
        };
        let text = text::plain(text).lines().map(demoted).collect::<Vec<_>>().join("\n");
        match (text.trim(), self.sections.iter_mut().find(|(known, _)| *known == title)) {
            ("", _) => {}
            (text, Some((_, known))) => known.extend(["\n\n", text]),
            (text, None) => self.sections.push((title, text.to_owned())),
        }
    }

    pub fn markdown(&self) -> String {
        let Profile { name, short_name, born, died, dates, line, themes, periods, works, .. } =
            &self.profile;
        let mut lines = vec!["---".to_owned()];
        for (key, text) in
            [("name", name), ("short_name", short_name), ("dates", dates), ("line", line)]
        {
            lines.extend((!text.is_empty()).then(|| format!("{key}: {}", quoted(text))));
        }
        for (key, year) in [("born", born), ("died", died)] {
            lines.extend(year.map(|year| format!("{key}: {year}")));
        }
        for (key, items) in [("themes", themes), ("works", works)] {
            lines.extend((!items.is_empty()).then(|| format!("{key}:")));
            lines.extend(items.iter().map(|item| format!("  - {}", quoted(item))));
        }
        lines.extend((!periods.is_empty()).then(|| "periods:".to_owned()));
        for period in periods {
            let [tag, years, view] =
                [&period.tag, &period.years, &period.view].map(|text| quoted(text));
            lines.push(format!("  - tag: {tag}\n    years: {years}\n    view: {view}"));
        }
        lines.push(format!("---\n\n## Card\n\n{}\n", self.card));
        lines.extend(self.sections.iter().map(|(title, text)| format!("## {title}\n\n{text}\n")));
        lines.join("\n")
    }
}

/// A YAML string. With control characters and line breaks gone, only these two need escaping.
fn quoted(text: &str) -> String {
    format!("\"{}\"", one_line(text).replace('\\', "\\\\").replace('"', "\\\""))
}

/// Only we write the headings that start sections.
fn demoted(line: &str) -> String {
    match super::outline::heading(line) {
        Some((1 | 2, title)) => format!("### {title}"),
        _ => line.trim_end().to_owned(),
    }
}

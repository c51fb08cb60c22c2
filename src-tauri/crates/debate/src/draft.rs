//! A model's draft of a persona file. Code writes the structure, so the result always parses.

use minijinja::context;

use crate::{Guard, Length, Place, Speech, attribution::Sources, text, thread::Thread, wording};

/// Each part, with the most sentences that it may have. The last three become `## Holds`.
const PARTS: [(&str, usize); 7] = [
    ("card", 4),
    ("voice", 2),
    ("stance", 2),
    ("rejects", 1),
    ("work", 1),
    ("love", 1),
    ("fear", 1),
];

pub struct Draft<'a> {
    pub name: &'a str,
    pub description: &'a str,
}

impl Draft<'_> {
    pub fn speeches(&self, model: &str, seed: u64) -> Vec<Speech> {
        let thread =
            Thread::new(wording::render("draft", context! { part => "system" }), String::new());
        let speech = |(&(part, sentences), seed): (&(&str, usize), u64)| {
            let wording = wording::wording(
                "draft",
                context! { part, name => self.name, description => self.description },
            );
            let most = 50 * sentences as u32;
            Speech {
                place: Place::default(),
                model: model.to_owned(),
                shelf: None,
                messages: thread.messages(&wording.asked),
                sees: Vec::new(),
                can_condense: false,
                seed,
                temperature: 0.7,
                may_repeat: false,
                given: format!("{}\n{}", self.name, self.description),
                length: Length { least: 4, aim: most / 2, most },
                pattern: None,
                guard: Guard {
                    opening: wording.opening.clone(),
                    sources: Some(Sources::default()),
                    most_sentences: Some(sentences),
                    last_attempt: true,
                    ..Guard::default()
                },
                opening: wording.opening,
            }
        };
        PARTS.iter().zip(seed..).map(speech).collect()
    }

    /// The file, from the reviewed text of each of `speeches`; a failed one is empty.
    pub fn file(&self, parts: &[String]) -> String {
        let part = |index: usize| text::one_line(&parts[index]).trim_start_matches('#').to_owned();
        let quoted = |text: &str| format!("'{}'", text::one_line(text).replace('\'', "''"));
        let holds: String = (4..PARTS.len())
            .map(part)
            .filter(|idea| !idea.is_empty())
            .map(|idea| format!("- {idea}\n"))
            .collect();
        format!(
            "---\nname: {}\nline: {}\n---\n\n## Card\n\n{}\n\n## Voice\n\n{}\n\n## Stance\n\n{}\n\n## Holds\n\n{holds}\n## Rejects\n\n- {}\n",
            quoted(self.name),
            quoted(&text::leading(self.description, 18)),
            part(0),
            part(1),
            part(2),
            part(3),
        )
    }
}

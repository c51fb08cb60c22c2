//! A model's draft of a persona file. Code writes the structure, so the result always parses.

use conclave_text as text;
use minijinja::context;

use crate::{
    guard::{Guard, Sources},
    prompt::{Length, Prompts, Speech, Thread, prompts},
};

static PROMPTS: Prompts = prompts!("prompts.jinja");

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
            Thread::new(PROMPTS.render(context! { part => "system" }).asked, String::new());
        let speech = |(&(part, sentences), seed): (&(&str, usize), u64)| {
            let wording = PROMPTS
                .render(context! { part, name => self.name, description => self.description });
            let most = 50 * sentences as u32;
            Speech {
                model: model.to_owned(),
                messages: thread.messages(&wording.asked),
                seed,
                temperature: 0.7,
                given: format!("{}\n{}", self.name, self.description),
                length: Length { least: 4, aim: most / 2, most },
                guard: Guard {
                    opening: wording.opening.clone(),
                    sources: Some(Sources::default()),
                    most_sentences: Some(sentences),
                    last_attempt: true,
                    ..Guard::default()
                },
                opening: wording.opening,
                ..Speech::default()
            }
        };
        PARTS.iter().zip(seed..).map(speech).collect()
    }

    /// The file, from the reviewed text of each of `speeches`; a failed one is empty.
    pub fn file(&self, parts: &[String]) -> String {
        let part = |index: usize| text::one_line(&parts[index]).trim_start_matches('#').to_owned();
        let quoted = |text: &str| format!("'{}'", text::one_line(text).replace('\'', "''"));
        let ideas = (4..PARTS.len()).map(part).filter(|idea| !idea.is_empty());
        let holds: String = ideas.map(|idea| format!("- {idea}\n")).collect();
        let (name, line) = (quoted(self.name), quoted(&text::leading(self.description, 18)));
        let [card, voice, stance, rejects] = [0, 1, 2, 3].map(part);
        format!(
            "---\nname: {name}\nline: {line}\n---\n\n## Card\n\n{card}\n\n## Voice\n\n{voice}\n\n## Stance\n\n{stance}\n\n## Holds\n\n{holds}\n## Rejects\n\n- {rejects}\n"
        )
    }
}

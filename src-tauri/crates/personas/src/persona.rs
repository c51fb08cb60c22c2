//! A persona file: YAML front matter, then Markdown sections.

use std::collections::BTreeMap;

use conclave_text::markdown::{self, Block, Kind};
use itertools::Itertools;
use serde::{Deserialize, Deserializer, Serialize};

pub const MOST_PERSONA_BYTES: usize = 200_000;
pub(crate) const CARD: &str = "Card";
pub(crate) const HOLDS: &str = "Holds";
pub(crate) const YEAR_ADVICE: &str =
    "`born` and `died` take a year alone, such as 1930. Put anything else in `dates`";
/// Of a card made from other sections, in words.
const CARD_WORDS: usize = 110;

/// The kinds of move that a persona can have its own first words for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Opener {
    Open,
    Challenge,
    Defend,
    Build,
    Ask,
    Answer,
    Restate,
    Synthesize,
    Judge,
    React,
    Read,
    Close,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Period {
    pub tag: String,
    #[serde(default)]
    pub years: String,
    #[serde(default)]
    pub view: String,
}

/// The front matter. Only `name` is required.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Profile {
    pub name: String,
    /// How others address this persona.
    pub short_name: String,
    /// A year, negative before the common era.
    #[serde(deserialize_with = "year")]
    pub born: Option<i32>,
    #[serde(deserialize_with = "year")]
    pub died: Option<i32>,
    pub dates: String,
    pub line: String,
    pub themes: Vec<String>,
    /// Ids of the personas that this one most disagrees with.
    pub opposes: Vec<String>,
    pub periods: Vec<Period>,
    pub works: Vec<String>,
    /// `{other}` in one stands for the seat being answered.
    pub openers: BTreeMap<Opener, Vec<String>>,
}

fn year<'de, D: Deserializer<'de>>(from: D) -> Result<Option<i32>, D::Error> {
    Option::deserialize(from).map_err(|_| serde::de::Error::custom(YEAR_ADVICE))
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Section {
    pub title: String,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Persona {
    pub id: String,
    pub profile: Profile,
    /// All that a small model is told.
    pub card: String,
    /// Every section but the card, in the file's order.
    pub sections: Vec<Section>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PersonaError(pub(crate) String);

impl Persona {
    pub fn parse(id: &str, source: &str) -> Result<Self, PersonaError> {
        let fail = |message: &str| PersonaError(message.to_owned());
        if source.len() > MOST_PERSONA_BYTES {
            return Err(PersonaError(format!("it is longer than {MOST_PERSONA_BYTES} bytes")));
        }
        let source = conclave_text::plain(source);
        let (_, mut profile, body) = split(&source)?;
        for name in [&mut profile.name, &mut profile.short_name] {
            *name = conclave_text::one_line(name);
        }
        if profile.name.is_empty() {
            return Err(fail("the field `name` is missing or empty"));
        }
        if profile.short_name.is_empty() {
            profile.short_name = profile.name.clone();
        }
        let mut sections = sections(body);
        let card =
            match sections.iter().position(|section| section.title.eq_ignore_ascii_case(CARD)) {
                Some(at) => sections.remove(at).text,
                None => card_from(&profile.name, &sections).ok_or_else(|| {
                    fail("it describes nobody: add a section `## Card` after the front matter")
                })?,
            };
        Ok(Self { id: id.to_owned(), profile, card, sections })
    }

    pub fn short_name(&self) -> &str {
        &self.profile.short_name
    }

    /// The bullets under `## Holds`: the ideas that it argues from.
    pub fn holds(&self) -> Vec<String> {
        self.bullets(HOLDS)
    }

    /// The bullets under `## Exercises`: its ways to test a decision, which the user is shown as they are.
    pub fn exercises(&self) -> Vec<String> {
        self.bullets("Exercises")
    }

    fn bullets(&self, title: &str) -> Vec<String> {
        let lists = self.sections.iter().filter(|it| it.title.eq_ignore_ascii_case(title));
        // Markdown wants a space after the mark, and people leave it out.
        let idea = |block: &Block| match block.kind {
            Kind::Item => Some(block.text.clone()),
            _ => block.text.strip_prefix(['-', '*', '+', '•']).map(str::to_owned),
        };
        let blocks =
            lists.flat_map(|list| markdown::blocks(&list.text, |_, line| idea(line).is_some()));
        blocks.filter_map(|block| idea(&block)).collect()
    }

    pub fn opposes(&self, other: &Self) -> bool {
        self.profile.opposes.contains(&other.id) || other.profile.opposes.contains(&self.id)
    }
}

/// The front matter with its opening line, what that says, and the rest.
pub(crate) fn split(source: &str) -> Result<(&str, Profile, &str), PersonaError> {
    let fail = |message: &str| PersonaError(message.to_owned());
    let mut lines = (1..).zip(source.lines());
    let (line, first) =
        lines.find(|(_, line)| !line.trim().is_empty()).ok_or_else(|| fail("it is empty"))?;
    if first.trim_end() != "---" {
        return Err(PersonaError(format!(
            "line {line}: the file has to begin with front matter, between two lines of ---"
        )));
    }
    let (yaml, body) = markdown::front_matter(source)
        .ok_or_else(|| fail("the front matter has no closing line of ---"))?;
    let profile: Option<Profile> = serde_saphyr::from_str(&yaml.replacen("---", "", 1))
        .map_err(|cause| PersonaError(cause.without_snippet().to_string()))?;
    Ok((yaml, profile.unwrap_or_default(), body))
}

pub(crate) fn title_of(part: &markdown::Part) -> String {
    if part.level == 0 { "About".into() } else { part.title.clone() }
}

fn sections(body: &str) -> Vec<Section> {
    let sections = markdown::outline(body, 2..=2).into_iter().map(|part| Section {
        title: title_of(&part),
        text: part.text.trim().lines().map(str::trim_end).join("\n"),
    });
    sections.filter(|section| !section.text.is_empty()).collect()
}

fn card_from(name: &str, sections: &[Section]) -> Option<String> {
    sections.first()?;
    let text = sections.iter().map(|section| section.text.as_str()).join(" ");
    let start = conclave_text::leading(&conclave_text::one_line(&text), CARD_WORDS);
    Some(format!("You are {name}. {start}"))
}

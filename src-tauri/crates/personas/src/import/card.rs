//! Character cards as JSON. V1 has its fields at the top; V2 and V3 have them under `data`.

use crate::Profile;
use conclave_text::one_line;
use serde_json::Value;

use super::ImportError;
use super::draft::{Draft, MOST_NAME_CHARS};
use super::prose;

const MOST_FIELD_BYTES: usize = 150_000;
/// A lorebook can be far larger than a persona file, and should not keep its character out.
const MOST_LORE_BYTES: usize = 60_000;
const MOST_THEMES: usize = 30;
/// In a debate, the one who asked is spoken of rather than played.
const USER: &str = "the user";

/// A JSON value that knows its place, for messages.
struct Field<'a> {
    value: &'a Value,
    path: String,
}

impl<'a> Field<'a> {
    /// The first of these spellings that has a value, in any case.
    fn get(&self, keys: &[&str]) -> Self {
        let named = |key: &&str| {
            let mut members = self.value.as_object()?.iter();
            members.find(|(name, value)| {
                name.trim().eq_ignore_ascii_case(key) && !value.is_null() && *value != ""
            })
        };
        let found = keys.iter().find_map(named);
        let (key, value) = found.map_or((keys[0], &Value::Null), |(key, value)| (key, value));
        let dot = if self.path.is_empty() { "" } else { "." };
        Self { value, path: format!("{}{dot}{key}", self.path) }
    }

    fn fail(&self, problem: &'static str) -> ImportError {
        ImportError::Field { field: self.path.clone(), problem }
    }

    fn text(&self) -> Result<String, ImportError> {
        match self.value {
            Value::Null => Ok(String::new()),
            Value::String(text) if text.len() > MOST_FIELD_BYTES => {
                Err(self.fail("is longer than the limit of 150 KB"))
            }
            Value::String(text) => Ok(text.trim().to_owned()),
            Value::Number(number) => Ok(number.to_string()),
            _ => Err(self.fail("has to be text")),
        }
    }

    /// A lone value counts as a list of one.
    fn items(&self) -> Vec<Self> {
        let item = |(at, value)| Self { value, path: format!("{}[{at}]", self.path) };
        match self.value {
            Value::Null => Vec::new(),
            Value::Array(values) => values.iter().enumerate().map(item).collect(),
            value => vec![Self { value, path: self.path.clone() }],
        }
    }

    fn texts(&self) -> Result<Vec<String>, ImportError> {
        self.items().iter().map(Self::text).filter(|text| text.as_deref() != Ok("")).collect()
    }

    fn name(&self) -> Result<String, ImportError> {
        let name = one_line(&self.text()?);
        if name.chars().count() > MOST_NAME_CHARS {
            return Err(self.fail("is longer than the limit of 120 characters"));
        }
        Ok(name)
    }
}

pub fn convert(json: &str) -> Result<String, ImportError> {
    let value: Value =
        serde_json::from_str(json).map_err(|cause| ImportError::Json(cause.to_string()))?;
    if !value.is_object() {
        return Err(ImportError::Unknown);
    }
    let top = Field { value: &value, path: String::new() };
    let data = top.get(&["data"]);
    let card = match data.value {
        Value::Object(_) => data,
        Value::Null => top,
        _ => return Err(data.fail("has to be an object that holds the character's fields")),
    };
    let name_field = card.get(&["name", "char_name"]);
    let (name, nickname) = (name_field.name()?, card.get(&["nickname"]).name()?);
    if name.is_empty() {
        return Err(name_field.fail("is missing or empty"));
    }
    // V3 has the nickname stand for {{char}}.
    let called = if nickname.is_empty() { &name } else { &nickname };
    let text =
        |keys: &[&str]| card.get(keys).texts().map(|texts| expand(&texts.join("\n\n"), called));
    let description = text(&["description", "char_persona"])?;
    let personality = text(&["personality"])?;
    let scenario = text(&["scenario", "world_scenario"])?;
    let instructions = text(&["system_prompt"])?;
    let examples = text(&["mes_example", "example_dialogue"])?;
    let greeting = text(&["first_mes", "char_greeting"])?;
    let telling = [&description, &personality, &instructions, &scenario, &greeting, &examples];
    let Some(summary) = telling.into_iter().find(|text| !text.is_empty()) else {
        let problem = "is missing or empty, and no other field describes the character";
        return Err(card.get(&["description"]).fail(problem));
    };

    let tags = card.get(&["tags"]).texts()?.join(",");
    let themes =
        tags.split(',').map(one_line).filter(|tag| !tag.is_empty()).take(MOST_THEMES).collect();
    let profile = Profile {
        name: name.clone(),
        short_name: nickname.clone(),
        line: summary.clone(),
        themes,
        ..Profile::default()
    };
    let mut draft = Draft::new(profile);
    // The scenario sets a scene that a debate does not take place in, so it is only a last resort.
    if *summary != personality {
        let summary = summary.strip_prefix(&format!("You are {name}.")).unwrap_or(summary);
        draft.tell("", summary, 100 - prose::length(&prose::plain(&personality)).min(40));
    }
    draft.tell("Your character:", &personality, 100);
    for (title, text) in [
        ("Identity", description),
        ("Voice", personality),
        ("Instructions", instructions),
        ("Instructions", text(&["post_history_instructions"])?),
        ("Scenario", scenario),
        ("Greetings", greeting),
        ("Greetings", text(&["alternate_greetings"])?),
        ("Greetings", text(&["group_only_greetings"])?),
        ("Example dialogue", examples),
        ("Lore", lore(&card.get(&["character_book"]), called)?),
        ("Creator's notes", text(&["creator_notes", "creatorcomment"])?),
    ] {
        draft.section(title, &text);
    }
    for (label, key) in [("Creator", "creator"), ("Version", "character_version")] {
        let credit = text(&[key])?;
        if !credit.is_empty() {
            draft.section("Creator's notes", &format!("{label}: {credit}"));
        }
    }
    Ok(draft.markdown())
}

fn lore(book: &Field, called: &str) -> Result<String, ImportError> {
    let (mut lore, mut left_out) = (String::new(), 0);
    let entries = book.get(&["entries"]).items();
    for entry in entries.iter().filter(|entry| *entry.get(&["enabled"]).value != false) {
        let content = entry.get(&["content"]);
        if lore.len() + content.value.as_str().map_or(0, str::len) > MOST_LORE_BYTES {
            left_out += 1;
            continue;
        }
        let keys = entry.get(&["keys"]).texts()?.join(", ");
        match one_line(&expand(&content.text()?, called)) {
            content if content.is_empty() => {}
            content if keys.is_empty() => lore += &format!("- {content}\n"),
            content => lore += &format!("- **{}**: {content}\n", one_line(&keys)),
        }
    }
    if left_out > 0 {
        lore += &format!("\nEntries left out for length: {left_out}.");
    }
    Ok(lore)
}

/// Fills in placeholders in one pass, so that a name which looks like one stays as it is.
fn expand(text: &str, called: &str) -> String {
    let mut expanded = String::new();
    let mut rest = text;
    // Past this length the persona is refused anyway, and a long name must not multiply it further.
    while let Some(at) = rest.find(['{', '<']).filter(|_| expanded.len() < 2 * MOST_FIELD_BYTES) {
        expanded.push_str(&rest[..at]);
        rest = &rest[at..];
        let (value, length) = placeholder(rest, called).unwrap_or((&rest[..1], 1));
        expanded.push_str(value);
        rest = &rest[length..];
    }
    (expanded + rest).trim().to_owned()
}

/// The value and the length of the placeholder that `text` starts with.
fn placeholder<'a>(text: &str, called: &'a str) -> Option<(&'a str, usize)> {
    let (open, close) = if text.starts_with('<') { ("<", ">") } else { ("{{", "}}") };
    let (inside, _) = text[..text.floor_char_boundary(20)].strip_prefix(open)?.split_once(close)?;
    let value = match inside.trim().to_ascii_lowercase().as_str() {
        "char" | "bot" => called,
        "user" => USER,
        "start" | "original" => "",
        _ => return None,
    };
    Some((value, open.len() + inside.len() + close.len()))
}

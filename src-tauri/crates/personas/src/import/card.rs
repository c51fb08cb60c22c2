//! Character cards. V1 has its fields at the top; V2 and V3 have them under `data`.

use crate::Profile;
use conclave_text::one_line;
use serde_json::Value;

use super::dialogue::{Parted, START};
use super::draft::Draft;
use super::field::Field;
use super::lore::Lore;
use super::{ImportError, prose};

const MOST_THEMES: usize = 30;
const MOST_SAMPLE_WORDS: usize = 50;

pub fn parse(json: &str) -> Result<Value, ImportError> {
    serde_json::from_str(json).map_err(|cause| ImportError::Json(cause.to_string()))
}

pub fn fields(value: &Value) -> Result<Field<'_>, ImportError> {
    if !value.is_object() {
        return Err(ImportError::Unknown);
    }
    let top = Field::top(value);
    let data = top.get(&["data"]);
    match data.value {
        Value::Object(_) => Ok(data),
        Value::Null => Ok(top),
        _ => Err(data.fail("has to be an object that holds the character's fields")),
    }
}

pub fn convert(value: &Value) -> Result<String, ImportError> {
    let card = fields(value)?;
    let name_field = card.get(&["name", "char_name"]);
    let (name, nickname) = (name_field.name()?, card.get(&["nickname"]).name()?);
    if name.is_empty() {
        return Err(name_field.fail("is missing or empty"));
    }
    // V3 has the nickname stand for {{char}}.
    let called = if nickname.is_empty() { &name } else { &nickname };
    let names = [called.as_str(), &name];
    let text = |keys: &[&str]| card.get(keys).expanded(called);
    let parted = |text: &str| Parted::new(text, &names);
    let description = parted(&text(&["description", "char_persona", "context"])?);
    let personality = parted(&text(&["personality"])?);
    let scenario = text(&["scenario", "world_scenario"])?;
    let instructions = text(&["system_prompt"])?;
    // SillyTavern's "character's note": cards whose description is all dialogue keep the traits there.
    let note =
        card.get(&["extensions"]).get(&["depth_prompt"]).get(&["prompt"]).expanded(called)?;
    let examples = text(&["mes_example", "example_dialogue"])?;
    let greeting = text(&["first_mes", "char_greeting", "greeting"])?;
    let lore = Lore::read(&card.get(&["character_book"]), called, &names)?;

    let described = |texts: &[&String]| {
        texts.iter().map(|text| parted(text).summary()).find(|summary| !summary.is_empty())
    };
    let traits = personality.summary();
    let who = Some(description.summary()).filter(|who| !who.is_empty());
    let mut who = who.or_else(|| described(&[&lore.own, &note]));
    // These are seldom about the character alone, and a debate does not take place in the scenario.
    if who.is_none() && traits.is_empty() {
        who = described(&[&instructions, &lore.constant, &scenario]);
    }
    let who = who.filter(|who| *who != traits).unwrap_or_default();
    let shown = parted(&examples);
    let samples =
        [&description.speech, &personality.speech, &shown.speech, &greeting, &shown.prose];
    let sample = samples.into_iter().find(|sample| !sample.is_empty());
    let summary = [&who, &traits].into_iter().find(|summary| !summary.is_empty());
    if summary.or(sample).is_none() {
        let problem = "is missing or empty, and no other field describes the character";
        return Err(card.get(&["description"]).fail(problem));
    }

    let tags = text(&["tags"])?;
    let tags = tags.split("\n\n").flat_map(|tag| tag.split(',')).map(one_line);
    let mut draft = Draft::new(Profile {
        name: name.clone(),
        short_name: nickname.clone(),
        line: summary.cloned().unwrap_or_default(),
        themes: tags.filter(|tag| !tag.is_empty()).take(MOST_THEMES).collect(),
        ..Profile::default()
    });
    let rest = who.strip_prefix(&format!("You are {name}.")).unwrap_or(&who);
    draft.tell("", rest, 100 - prose::length(&prose::plain(&traits)).min(40));
    draft.tell("Your character:", &traits, 100);
    if let (None, Some(sample)) = (summary, sample) {
        draft.tell("A sample of your manner:", &sample.replace(START, ""), MOST_SAMPLE_WORDS);
    }
    for (title, text) in [
        ("Identity", description.prose),
        ("Voice", personality.prose),
        ("Instructions", instructions),
        ("Instructions", note),
        ("Instructions", text(&["post_history_instructions"])?),
        ("Scenario", scenario),
        ("Greetings", greeting),
        ("Greetings", text(&["alternate_greetings"])?),
        ("Greetings", text(&["group_only_greetings"])?),
        ("Example dialogue", description.dialogue),
        ("Example dialogue", personality.dialogue),
        ("Example dialogue", examples),
        ("Lore", lore.list),
        ("Creator's notes", text(&["creator_notes", "creatorcomment"])?),
    ] {
        draft.section(title, &text.replace(START, ""));
    }
    for (label, key) in [("Creator", "creator"), ("Version", "character_version")] {
        let credit = text(&[key])?;
        if !credit.is_empty() {
            draft.section("Creator's notes", &format!("{label}: {credit}"));
        }
    }
    Ok(draft.markdown())
}

//! The fields of a character card, however they are spelled.

use conclave_text::one_line;
use serde_json::Value;

use super::draft::MOST_NAME_CHARS;
use super::gaps::{self, GAP};
use super::{ImportError, macros};

const MOST_FIELD_BYTES: usize = 150_000;
const TOO_LONG: &str = "is longer than the limit of 150 KB";

/// A JSON value that knows its place, for messages.
pub struct Field<'a> {
    pub value: &'a Value,
    path: String,
}

impl<'a> Field<'a> {
    pub fn top(value: &'a Value) -> Self {
        Self { value, path: String::new() }
    }

    /// The first of these spellings that has a value, in any case.
    pub fn get(&self, keys: &[&str]) -> Self {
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

    pub fn fail(&self, problem: &'static str) -> ImportError {
        ImportError::Field { field: self.path.clone(), problem }
    }

    pub fn text(&self) -> Result<String, ImportError> {
        match self.value {
            Value::Null => Ok(String::new()),
            Value::String(text) if text.len() > MOST_FIELD_BYTES => Err(self.fail(TOO_LONG)),
            Value::String(text) => Ok(text.trim().to_owned()),
            Value::Number(number) => Ok(number.to_string()),
            _ => Err(self.fail("has to be text")),
        }
    }

    /// A lone value counts as a list of one.
    pub fn items(&self) -> Vec<Self> {
        let item = |(at, value)| Self { value, path: format!("{}[{at}]", self.path) };
        match self.value {
            Value::Null => Vec::new(),
            Value::Array(values) => values.iter().enumerate().map(item).collect(),
            value => vec![Self { value, path: self.path.clone() }],
        }
    }

    pub fn texts(&self) -> Result<Vec<String>, ImportError> {
        self.items().iter().map(Self::text).filter(|text| text.as_deref() != Ok("")).collect()
    }

    /// Its texts as paragraphs, without macros. `called` stands for `{{char}}`.
    pub fn expanded(&self, called: &str) -> Result<String, ImportError> {
        let marked = macros::expand(&self.texts()?.join("\n\n"), called);
        Ok(gaps::without_their_sentences(&marked.ok_or_else(|| self.fail(TOO_LONG))?))
    }

    pub fn name(&self) -> Result<String, ImportError> {
        let marked = macros::expand(&self.text()?, "").ok_or_else(|| self.fail(TOO_LONG))?;
        let name = one_line(&marked.replace(GAP, ""));
        if name.chars().count() > MOST_NAME_CHARS {
            return Err(self.fail("is longer than the limit of 120 characters"));
        }
        Ok(name)
    }
}

//! JSON as people type it. It is read from `jsonc-parser`'s own tree and not through serde, which
//! could give no line for an unknown field or for two fields that disagree.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::ops::RangeInclusive;

use conclave_text as text;
use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;

const MOST_BYTES: usize = 200_000;
const MOST_DEPTH: usize = 32;
/// Of a key or a value in a message.
const MOST_SHOWN_CHARS: usize = 60;

pub struct Fault {
    line: Option<usize>,
    pub message: String,
}

pub type Result<T> = std::result::Result<T, Fault>;

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

/// A place in the file. Its readers give `None` where it is absent, null or an empty string.
#[derive(Clone)]
pub struct Node<'a> {
    /// Such as `agents[0].id`.
    pub path: String,
    pub key: &'a str,
    pub line: usize,
    value: Option<&'a Value<'a>>,
    /// The offsets of the file's line ends.
    breaks: &'a [usize],
    /// The paths of the fields that have been read.
    known: &'a RefCell<HashSet<String>>,
}

pub fn parse<T>(source: &str, read: impl FnOnce(&Node) -> Result<T>) -> Result<T> {
    let whole = |message: String| Fault { line: None, message };
    if source.len() > MOST_BYTES {
        return Err(whole(format!("it is longer than {MOST_BYTES} bytes")));
    }
    // With JSON5's escapes, a Windows path would lose its backslashes without a word.
    let options =
        jsonc_parser::ParseOptions { allow_extended_string_escapes: false, ..Default::default() };
    let attempt = |source| {
        jsonc_parser::parse_to_ast(source, &Default::default(), &options)
            .map(|ast| (source, ast.value))
    };
    let source = text::markdown::unfenced(&text::plain(source));
    // Word processors curl every quotation mark, but curled ones inside a string are its text.
    let straightened = source.replace(['“', '”', '„'], "\"");
    let (source, value) = attempt(&source)
        .or_else(|error| attempt(&straightened).map_err(|_| error))
        .map_err(|error| {
            let (cause, column) = (error.kind().to_string().to_lowercase(), error.column_display());
            let message = format!("it is not valid JSON: {cause} at column {column}");
            Fault { line: Some(error.line_display()), message }
        })?;
    let value =
        value.ok_or_else(|| whole("it holds no settings; {} takes every default".into()))?;
    let breaks: Vec<_> = source.match_indices('\n').map(|(at, _)| at).collect();
    let known = &RefCell::default();
    let file = Node { path: String::new(), key: "", line: 1, value: None, breaks: &breaks, known };
    let root = file.child(String::new(), "", value.start(), &value);
    root.check(0)?;
    read(&root)
}

/// `max_rounds`, `maxRounds` and `Max-Rounds` are one key.
pub fn is_same_key(a: &str, b: &str) -> bool {
    let letters = |key: &str| key.replace(['_', '-', ' '], "").to_lowercase();
    letters(a) == letters(b)
}

/// From 0 to `most`, with a decimal point or a decimal comma.
pub fn number(text: &str, most: f64) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok().filter(|number| (0.0..=most).contains(number))
}

pub fn shown(text: &str) -> String {
    let text = text::one_line(text);
    match text.char_indices().nth(MOST_SHOWN_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

impl<'a> Node<'a> {
    fn child(&self, path: String, key: &'a str, start: usize, value: &'a Value<'a>) -> Self {
        let is_blank = value.as_string_lit().is_some_and(|text| text.value.trim().is_empty());
        let value = Some(value).filter(|value| !is_blank && value.as_null_keyword().is_none());
        Self { path, key, line: self.breaks.partition_point(|&at| at < start) + 1, value, ..*self }
    }

    /// The items of a list or the fields of an object, in the file's order.
    pub fn children(&self) -> Vec<Self> {
        let (path, dot) = (&self.path, if self.path.is_empty() { "" } else { "." });
        match self.value {
            Some(Value::Array(list)) => (list.elements.iter().enumerate())
                .map(|(at, item)| self.child(format!("{path}[{at}]"), "", item.start(), item))
                .collect(),
            Some(Value::Object(object)) => (object.properties.iter())
                .map(|field| (field.name.as_str(), field))
                // JSON has no comments, so people write them as keys, and repeat those.
                .filter(|(key, _)| !key.starts_with("//"))
                .map(|(key, field)| {
                    let path = format!("{path}{dot}{}", shown(key));
                    self.child(path, key, field.start(), &field.value)
                })
                .collect(),
            _ => Vec::new(),
        }
    }

    fn check(&self, depth: usize) -> Result<()> {
        if depth > MOST_DEPTH {
            let message = format!("it is nested more than {MOST_DEPTH} levels deep");
            return Err(Fault { line: Some(self.line), message });
        }
        let mut lines = HashMap::new();
        self.children().iter().try_for_each(|child| match lines.insert(child.key, child.line) {
            Some(first) if self.is_object() => Err(child.repeats(first)),
            _ => child.check(depth + 1),
        })
    }

    /// `predicate` follows the field's name.
    pub fn fault(&self, predicate: impl fmt::Display) -> Fault {
        let subject =
            if self.path.is_empty() { "it".to_owned() } else { format!("`{}`", self.path) };
        Fault { line: Some(self.line), message: format!("{subject} {predicate}") }
    }

    pub fn mismatch(&self, wanted: &str) -> Fault {
        let found = match (self.value, self.written()) {
            (None, _) => "empty".to_owned(),
            (_, Some(text)) => format!("\"{}\"", shown(text)),
            _ => if self.is_object() { "an object" } else { "a list" }.to_owned(),
        };
        self.fault(format!("has to be {wanted}, not {found}"))
    }

    fn repeats(&self, first_line: usize) -> Fault {
        self.fault(format!("is already set on line {first_line}; keep one of them"))
    }

    pub fn absent(&self) -> Self {
        Self { value: None, ..self.clone() }
    }

    pub fn is_present(&self) -> bool {
        self.value.is_some()
    }

    pub fn is_object(&self) -> bool {
        matches!(self.value, Some(Value::Object(_)))
    }

    pub fn get(&self, key: &str) -> Result<Self> {
        self.find(|other| is_same_key(key, other))
    }

    pub fn find(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Self> {
        if self.is_present() && !self.is_object() {
            return Err(self.mismatch("an object in { }"));
        }
        let mut found = self.children().into_iter().filter(|field| is_wanted(field.key));
        match (found.next(), found.next()) {
            (Some(first), Some(second)) => Err(second.repeats(first.line)),
            (Some(field), None) => {
                self.known.borrow_mut().insert(field.path.clone());
                Ok(field)
            }
            _ => Ok(self.absent()),
        }
    }

    /// A lone value stands for a list of one.
    pub fn items(&self) -> Vec<Self> {
        let is_list = matches!(self.value, Some(Value::Array(_)));
        let items = if is_list { self.children() } else { vec![self.clone()] };
        items.into_iter().filter(Self::is_present).collect()
    }

    /// A string, number or boolean, as written. The field decides which it is.
    fn written(&self) -> Option<&str> {
        match self.value? {
            Value::StringLit(text) => Some(text.value.trim()),
            Value::NumberLit(number) => Some(number.value),
            Value::BooleanLit(boolean) => Some(if boolean.value { "true" } else { "false" }),
            _ => None,
        }
    }

    pub fn read<T>(&self, wanted: &str, read: impl Fn(&str) -> Option<T>) -> Result<Option<T>> {
        self.value
            .map(|_| self.written().and_then(read).ok_or_else(|| self.mismatch(wanted)))
            .transpose()
    }

    /// On one line.
    pub fn text(&self) -> Result<Option<String>> {
        self.read("text", |text| Some(text::one_line(text)))
    }

    /// A text, or a list of its lines. Empty if there is none.
    pub fn prose(&self) -> Result<String> {
        let lines = self
            .items()
            .into_iter()
            .filter_map(|line| line.read("text", |line| Some(text::plain(line))).transpose());
        Ok(lines.collect::<Result<Vec<_>>>()?.join("\n"))
    }

    pub fn boolean(&self) -> Result<Option<bool>> {
        self.read("true or false", |text| match text.to_lowercase().as_str() {
            "true" | "yes" | "on" | "1" => Some(true),
            "false" | "no" | "off" | "0" => Some(false),
            _ => None,
        })
    }

    pub fn count(&self, range: RangeInclusive<u32>) -> Result<Option<u32>> {
        self.read(&format!("a whole number from {} to {}", range.start(), range.end()), |text| {
            // "3.0" is three, but "3.000" and "3,000" may be thousands.
            let whole = text.strip_suffix(".0").or(text.strip_suffix(",0")).unwrap_or(text);
            whole.parse().ok().filter(|count| range.contains(count))
        })
    }

    /// The fields under this one that nothing asked for.
    pub fn unread(&self) -> Vec<Self> {
        let is_unread =
            |child: &Self| self.is_object() && !self.known.borrow().contains(&child.path);
        let children = self.children().into_iter();
        children
            .flat_map(|child| if is_unread(&child) { vec![child] } else { child.unread() })
            .collect()
    }

    /// Keeps this and all under it out of the notices.
    pub fn pass_over(&self) {
        self.known.borrow_mut().insert(self.path.clone());
        self.children().iter().for_each(Self::pass_over);
    }
}

//! JSON as people type it. Every value knows its place, for messages, and whether it was read.

use std::cell::Cell;
use std::collections::HashMap;
use std::fmt;
use std::ops::RangeInclusive;

use conclave_debate::text;
use jsonc_parser::ast;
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

pub struct Node {
    /// Such as `agents[0].id`.
    pub path: String,
    pub line: usize,
    value: Value,
    is_read: Cell<bool>,
}

enum Value {
    /// Null, or an empty string.
    Absent,
    /// A string, number or boolean, as written. The field decides which it is.
    Scalar(String),
    List(Vec<Node>),
    Object(Vec<(String, Node)>),
}

pub fn parse(source: &str) -> Result<Node> {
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
    let source = unfenced(&text::plain(source));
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
    Node::new(&value, String::new(), value.start(), 0, &breaks)
}

/// Without the Markdown fence that comes along from a chat or a README. Lines keep their numbers.
pub fn unfenced(source: &str) -> String {
    let is_fenced = source.trim_start().starts_with("```");
    let lines = source
        .lines()
        .map(|line| if is_fenced && line.trim_start().starts_with("```") { "" } else { line });
    lines.collect::<Vec<_>>().join("\n")
}

/// `max_rounds`, `maxRounds` and `Max-Rounds` are one key.
pub fn is_same_key(a: &str, b: &str) -> bool {
    let letters = |key: &str| key.replace(['_', '-', ' '], "").to_lowercase();
    letters(a) == letters(b)
}

/// With a decimal point or a decimal comma.
pub fn number(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok()
}

pub fn shown(text: &str) -> String {
    let text = text::one_line(text);
    match text.char_indices().nth(MOST_SHOWN_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

impl Node {
    fn new(
        source: &ast::Value,
        path: String,
        start: usize,
        depth: usize,
        breaks: &[usize],
    ) -> Result<Self> {
        let line = breaks.partition_point(|&at| at < start) + 1;
        let mut node = Self { path, line, value: Value::Absent, is_read: Cell::new(false) };
        if depth > MOST_DEPTH {
            let message = format!("it is nested more than {MOST_DEPTH} levels deep");
            return Err(Fault { line: Some(line), message });
        }
        let child = |value, path, start| Self::new(value, path, start, depth + 1, breaks);
        node.value = match source {
            ast::Value::NullKeyword(_) => Value::Absent,
            ast::Value::StringLit(text) if text.value.trim().is_empty() => Value::Absent,
            ast::Value::StringLit(text) => Value::Scalar(text.value.to_string()),
            ast::Value::NumberLit(number) => Value::Scalar(number.value.to_owned()),
            ast::Value::BooleanLit(boolean) => Value::Scalar(boolean.value.to_string()),
            ast::Value::Array(list) => {
                let items = list.elements.iter().enumerate();
                let items = items
                    .map(|(at, item)| child(item, format!("{}[{at}]", node.path), item.start()));
                Value::List(items.collect::<Result<_>>()?)
            }
            ast::Value::Object(object) => {
                let (mut fields, mut lines) = (Vec::new(), HashMap::new());
                for field in &object.properties {
                    let key = field.name.as_str();
                    let dot = if node.path.is_empty() { "" } else { "." };
                    let path = format!("{}{dot}{}", node.path, shown(key));
                    let value = child(&field.value, path, field.start())?;
                    // JSON has no comments, so people write them as keys, and repeat those.
                    if key.starts_with("//") {
                        continue;
                    }
                    if let Some(first) = lines.insert(key, value.line) {
                        return Err(value.repeats(first));
                    }
                    fields.push((key.to_owned(), value));
                }
                Value::Object(fields)
            }
        };
        Ok(node)
    }

    /// `predicate` follows the field's name.
    pub fn fault(&self, predicate: impl fmt::Display) -> Fault {
        let subject =
            if self.path.is_empty() { "it".to_owned() } else { format!("`{}`", self.path) };
        Fault { line: Some(self.line), message: format!("{subject} {predicate}") }
    }

    pub fn mismatch(&self, wanted: &str) -> Fault {
        let found = match &self.value {
            Value::Absent => "empty".to_owned(),
            Value::Scalar(text) => format!("\"{}\"", shown(text)),
            Value::List(_) => "a list".to_owned(),
            Value::Object(_) => "an object".to_owned(),
        };
        self.fault(format!("has to be {wanted}, not {found}"))
    }

    fn repeats(&self, first_line: usize) -> Fault {
        self.fault(format!("is already set on line {first_line}; keep one of them"))
    }

    pub fn object(&self) -> Result<Object<'_>> {
        match &self.value {
            Value::Object(fields) => Ok(Object(fields)),
            _ => Err(self.mismatch("an object in { }")),
        }
    }

    /// A lone value stands for a list of one.
    pub fn items(&self) -> Vec<&Self> {
        match &self.value {
            Value::List(items) => items.iter().filter(|item| item.is_present()).collect(),
            _ => vec![self],
        }
    }

    pub fn is_present(&self) -> bool {
        !matches!(self.value, Value::Absent)
    }

    fn scalar(&self, wanted: &str) -> Result<&str> {
        match &self.value {
            Value::Scalar(text) => Ok(text.trim()),
            _ => Err(self.mismatch(wanted)),
        }
    }

    /// On one line.
    pub fn text(&self) -> Result<String> {
        self.scalar("text").map(text::one_line)
    }

    /// A text, or a list of its lines.
    pub fn prose(&self) -> Result<String> {
        let lines = self.items().into_iter().map(|line| line.scalar("text").map(text::plain));
        Ok(lines.collect::<Result<Vec<_>>>()?.join("\n"))
    }

    pub fn boolean(&self) -> Result<bool> {
        let wanted = "true or false";
        match self.scalar(wanted)?.to_lowercase().as_str() {
            "true" | "yes" | "on" | "1" => Ok(true),
            "false" | "no" | "off" | "0" => Ok(false),
            _ => Err(self.mismatch(wanted)),
        }
    }

    pub fn count(&self, range: RangeInclusive<u32>) -> Result<u32> {
        let wanted = format!("a whole number from {} to {}", range.start(), range.end());
        let text = self.scalar(&wanted)?;
        // "3.0" is three, but "3.000" and "3,000" may be thousands.
        let whole = text.strip_suffix(".0").or(text.strip_suffix(",0")).unwrap_or(text);
        whole
            .parse()
            .ok()
            .filter(|count| range.contains(count))
            .ok_or_else(|| self.mismatch(&wanted))
    }

    pub fn number(&self, range: RangeInclusive<f64>) -> Result<f32> {
        let wanted = format!("a number from {} to {}", range.start(), range.end());
        let number = number(self.scalar(&wanted)?).filter(|number| range.contains(number));
        number.map(|number| number as f32).ok_or_else(|| self.mismatch(&wanted))
    }

    /// The fields under this one that nothing asked for, with their keys.
    pub fn unread(&self) -> Vec<(&str, &Self)> {
        match &self.value {
            Value::List(items) => items.iter().flat_map(Self::unread).collect(),
            Value::Object(fields) => fields
                .iter()
                .flat_map(|(key, node)| {
                    if node.is_read.get() { node.unread() } else { vec![(key.as_str(), node)] }
                })
                .collect(),
            _ => Vec::new(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Object<'a>(&'a [(String, Node)]);

impl<'a> Object<'a> {
    pub const EMPTY: Self = Self(&[]);

    /// In the file's order, for an object whose keys are the user's own.
    pub fn all(self) -> impl Iterator<Item = (&'a str, &'a Node)> {
        self.0.iter().map(|(key, node)| (key.as_str(), node))
    }

    pub fn get(self, key: &str) -> Result<Option<&'a Node>> {
        self.find(|other| is_same_key(key, other))
    }

    pub fn find(self, is_wanted: impl Fn(&str) -> bool) -> Result<Option<&'a Node>> {
        let mut found = self.0.iter().filter(|(key, _)| is_wanted(key)).map(|(_, node)| node);
        let Some(first) = found.next() else { return Ok(None) };
        if let Some(second) = found.next() {
            return Err(second.repeats(first.line));
        }
        first.is_read.set(true);
        Ok(Some(first).filter(|node| node.is_present()))
    }

    pub fn read<T>(self, key: &str, read: impl FnOnce(&'a Node) -> Result<T>) -> Result<Option<T>> {
        self.get(key)?.map(read).transpose()
    }

    /// An absent one is empty.
    pub fn section(self, key: &str) -> Result<Self> {
        Ok(self.read(key, Node::object)?.unwrap_or(Self::EMPTY))
    }

    /// Keeps whatever has not been read so far out of the notices.
    pub fn pass_over_rest(self) {
        fn mark(node: &Node) {
            for (_, field) in node.unread() {
                field.is_read.set(true);
                mark(field);
            }
        }
        for (_, node) in self.0.iter().filter(|(_, node)| !node.is_read.replace(true)) {
            mark(node);
        }
    }
}

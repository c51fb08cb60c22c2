//! A voice's own file: labelled fields, as bullets, headings or plain lines, or else free prose.

use super::entries::{self, after_divider, dividers, name_and_role};
use super::{Voice, key};
use conclave_text as text;
use conclave_text::markdown::{Block, Kind};
use itertools::Itertools;

/// What can be answered from the work and the user's sources.
const LOCAL_RESEARCH: [&str; 6] = ["codebase", "domain", "internal", "local", "sources", "work"];
const MOST_LABEL_WORDS: usize = 5;
/// Of a lens made from the start of a profile.
const LENS_WORDS: usize = 60;

#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    /// Who the voice is, and how it stands to the work.
    Standing,
    Adversary,
    Lens,
    Research,
    Asks,
    Other,
}

impl Topic {
    fn of(label: &str) -> Option<Self> {
        Some(match key(label).as_str() {
            "identity" | "role" | "stance" | "charter" => Self::Standing,
            "adversary" | "adversarial" => Self::Adversary,
            "lens" | "reviewlens" | "focus" => Self::Lens,
            "research" | "researchqueries" | "queries" | "searchqueries" | "searchphrases"
            | "jeopardyvariants" => Self::Research,
            "asks" | "questions" | "typicalquestions" => Self::Asks,
            "background"
            | "expertise"
            | "biases"
            | "blindspots"
            | "biasesblindspots"
            | "biasesandblindspots" => Self::Other,
            _ => return None,
        })
    }
}

pub struct Field {
    /// Empty for free prose.
    pub label: String,
    pub topic: Option<Topic>,
    depth: usize,
    pub items: Vec<String>,
}

impl Field {
    pub fn text(&self) -> String {
        let mut text = String::new();
        for item in &self.items {
            if !text.is_empty() {
                text.push_str(if text.ends_with(char::is_alphanumeric) { "; " } else { " " });
            }
            text.push_str(item);
        }
        text
    }

    fn paragraph(&self) -> String {
        if self.label.is_empty() { self.text() } else { format!("{}: {}", self.label, self.text()) }
    }
}

pub struct Profile {
    title: String,
    pub fields: Vec<Field>,
}

impl Profile {
    pub fn parse(source: &str) -> Self {
        let mut blocks =
            entries::blocks(source, |line| labelled(&line.text, line.bold_start()).is_some());
        if let Some(first) = blocks.first_mut()
            && matches!(first.kind, Kind::Heading(_))
        {
            // A field can have the top heading, and a title a lesser one.
            first.kind = Kind::Heading(if Topic::of(&first.text).is_some() { 2 } else { 1 });
        }
        let (title, blocks) = entries::titled(blocks);
        let mut fields: Vec<Field> = Vec::new();
        for block in blocks.iter().filter(|block| block.kind != Kind::Header) {
            let (label, text) = match labelled(&text_of(block), block.bold_start()) {
                Some(both) => both,
                None if matches!(block.kind, Kind::Heading(_)) => (text_of(block), String::new()),
                None => (String::new(), text_of(block)),
            };
            let (topic, depth) = (Topic::of(&label), block.depth());
            let items = Vec::from_iter(Some(text).filter(|text| !text.is_empty()));
            let owner = fields.last_mut().filter(|last| {
                let awaits_text = last.items.is_empty() && label.is_empty();
                topic.is_none() && !last.label.is_empty() && (depth > last.depth || awaits_text)
            });
            match owner {
                Some(owner) => owner.items.push(text_of(block)),
                None => fields.push(Field { label, topic, depth, items }),
            }
        }
        fields.retain(|field| !field.items.is_empty());
        Self { title, fields }
    }

    /// Whatever the roster leaves empty comes from the title, or else from the file's name.
    pub fn voice(&self, name: &str, role: &str, stem: &str) -> Voice {
        let (own_name, own_role) = self.name_and_role();
        let first =
            |texts: &[&str]| texts.iter().find(|text| !text.is_empty()).unwrap_or(&"").to_string();
        let profile = self.fields.iter().map(Field::paragraph).join("\n\n");
        let lens = self.about(Topic::Lens).map(Field::text).join(" ");
        let items = |topic| self.about(topic).flat_map(|field| &field.items);
        Voice {
            name: first(&[name, own_name, &text::capitalised(&stem.replace(['-', '_'], " "))]),
            role: first(&[role, own_role]),
            lens: first(&[&lens, &text::leading(&text::one_line(&profile), LENS_WORDS)]),
            questions: distinct(items(Topic::Asks).flat_map(|item| questions(item))),
            queries: distinct(items(Topic::Research).flat_map(|item| quoted(item))),
            online: distinct(online(&profile)),
            profile,
            ..Voice::default()
        }
    }

    /// From a title such as "Panel voice — Name (role)".
    pub fn name_and_role(&self) -> (&str, &str) {
        match name_and_role(&self.title) {
            (kind, _) if text::mentions(kind, &["voice", "profile", "persona"]) => {
                name_and_role(after_divider(&self.title[kind.len()..]))
            }
            both => both,
        }
    }

    fn about(&self, topic: Topic) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(move |field| field.topic == Some(topic))
    }
}

fn text_of(block: &Block) -> String {
    match block.kind {
        Kind::Row => block.cells().filter(|cell| !cell.is_empty()).join(": "),
        _ => block.text.clone(),
    }
}

/// A label is one of the usual ones, or a few words in bold with a divider after them.
fn labelled(text: &str, bold: Option<&str>) -> Option<(String, String)> {
    let bold = bold.map(|bold| bold.trim_end_matches([':', '.', ' ']));
    let label = match bold.filter(|bold| Topic::of(bold).is_some()) {
        Some(label) => label,
        None => text[..dividers(text).next()?].trim_end(),
    };
    let rest = text.strip_prefix(label)?;
    // "research:public" is a kind of research, not a field.
    let is_kind = label.starts_with(char::is_lowercase)
        && rest.starts_with(':')
        && rest[1..].starts_with(char::is_alphabetic);
    let is_bold = bold == Some(label) && label.split(' ').count() <= MOST_LABEL_WORDS;
    let rest = after_divider(rest.strip_prefix(". ").unwrap_or(rest));
    (!is_kind && (is_bold || Topic::of(label).is_some()))
        .then(|| (label.to_owned(), rest.to_owned()))
}

fn questions(item: &str) -> Vec<String> {
    let pieces = item.split_inclusive(['?', '？']).map(|piece| {
        let bare = piece.trim_start_matches([' ', '"', '\'', ',', ';', '/', '·']);
        match (bare.matches('"').count() % 2, bare.strip_suffix('"')) {
            (1, Some(unquoted)) => unquoted.to_owned(),
            (1, None) if piece.len() > bare.len() => format!("\"{bare}"),
            _ => bare.to_owned(),
        }
    });
    pieces.filter(|piece| piece.contains(char::is_alphanumeric)).collect()
}

/// An apostrophe stands inside a word, so it neither opens nor closes a quotation.
fn quoted(item: &str) -> Vec<String> {
    let mark = if item.contains('"') { '"' } else { '\'' };
    let (mut found, mut start) = (Vec::new(), None);
    for (at, _) in item.match_indices(mark) {
        let is_in_word =
            |side: Option<char>| mark == '\'' && side.is_some_and(char::is_alphanumeric);
        match start {
            None if !is_in_word(item[..at].chars().next_back()) => start = Some(at + 1),
            Some(from) if !is_in_word(item[at + 1..].chars().next()) => {
                found.push(item[from..at].trim_matches([' ', ',', '.', ';']).to_owned());
                start = None;
            }
            _ => {}
        }
    }
    found
}

fn online(profile: &str) -> Vec<String> {
    let profile = profile.to_lowercase();
    let kinds = profile.split("research:").skip(1).filter_map(|rest| {
        let kind = rest.split(|c: char| !c.is_alphanumeric() && c != '-').next()?;
        (!kind.is_empty() && !LOCAL_RESEARCH.contains(&kind)).then(|| format!("research:{kind}"))
    });
    kinds.collect()
}

fn distinct(texts: impl IntoIterator<Item = String>) -> Vec<String> {
    texts.into_iter().filter(|text| !text.is_empty()).unique().collect()
}

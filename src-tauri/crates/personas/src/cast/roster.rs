//! `characters.md`: which voices a cast has, among whatever else that file says.

use super::entries::{after_divider, blocks, name_and_role, named, titled};
use super::{CLAIMS, Folder, MOST_VOICES, ROSTER, TENSIONS, key, stem};
use conclave_text as text;
use conclave_text::markdown::{Block, Kind};
use itertools::Itertools;

const ENDINGS: [&str; 3] = [".md", ".markdown", ".txt"];
pub const NOT_VOICES: [&str; 5] = [ROSTER, TENSIONS, CLAIMS, "readme.md", "skill.md"];
const NAME_LABELS: [&str; 5] = ["name", "voice", "character", "reviewer", "persona"];
const ROLE_LABELS: [&str; 5] = ["role", "function", "title", "lens", "focus"];
const FILE_LABELS: [&str; 2] = ["profile", "file"];
/// A longer item of a list is a remark.
const MOST_NAME_WORDS: usize = 4;

pub struct Roster {
    pub title: String,
    /// Reading stops once there are too many.
    pub entries: Vec<Entry>,
    /// The paragraphs around the entries.
    pub prose: String,
}

pub struct Entry {
    pub line: usize,
    /// Empty when only the file is given.
    pub name: String,
    pub role: String,
    pub file: String,
    /// The file is named, not guessed from the name.
    names_file: bool,
}

impl Entry {
    fn new(line: usize, name: &str, role: &str, file: Option<String>) -> Option<Self> {
        let name = if is_label(name) { "" } else { name };
        let names_file = file.is_some();
        let words = name.split_whitespace().count();
        let file = file.or_else(|| {
            let guess = format!("{}.md", name.to_lowercase().replace(' ', "-"));
            (1..=MOST_NAME_WORDS).contains(&words).then_some(guess)
        })?;
        let is_shared = NOT_VOICES.iter().any(|other| key(stem(other)) == key(stem(&file)));
        let is_elsewhere = file.starts_with("..") || file.contains("://");
        let role = if name.is_empty() && is_label(role) { "" } else { role };
        let entry = Self { line, name: name.into(), role: role.into(), file, names_file };
        (!is_shared && !is_elsewhere).then_some(entry)
    }
}

pub fn parse(source: &str, folder: &Folder) -> Roster {
    let blocks = blocks(source, |_| false);
    let prose = blocks.iter().filter(|block| matches!(block.kind, Kind::Paragraph | Kind::Quote));
    let prose = prose.map(|block| block.text.clone()).join("\n");
    let is_voice = |entry: &Entry| entry.names_file || folder.find(&entry.file).is_some();
    let mut entries: Vec<Entry> = Vec::new();
    let is_new = |entry: &Entry, known: &[Entry]| {
        known.len() <= MOST_VOICES
            && is_voice(entry)
            && !known.iter().any(|known| {
                key(stem(&known.file)) == key(stem(&entry.file))
                    || !entry.names_file && key(&known.name) == key(&entry.name)
            })
    };
    // A table or list with one new voice is all voices, so that a missing file is not passed over.
    for group in blocks.chunk_by(same_group).map(group) {
        if group.iter().any(|entry| is_new(entry, &entries)) {
            entries.extend(group);
        }
    }
    if entries.is_empty() {
        for block in self::blocks(source, |_| true) {
            entries.extend(item(&[block]).filter(|entry| is_new(entry, &entries)));
        }
    }
    Roster { title: titled(blocks).0, entries, prose }
}

pub fn is_file(name: &str) -> bool {
    let name = name.to_lowercase();
    ENDINGS.iter().any(|ending| name.len() > ending.len() && name.ends_with(ending))
}

fn is_label(text: &str) -> bool {
    [&NAME_LABELS[..], &ROLE_LABELS, &FILE_LABELS].concat().contains(&key(text).as_str())
}

fn same_group(a: &Block, b: &Block) -> bool {
    matches!((a.kind, b.kind), (Kind::Header | Kind::Row, Kind::Row) | (Kind::Item, Kind::Item))
}

fn group(blocks: &[Block]) -> Vec<Entry> {
    match blocks {
        [header, rows @ ..] if header.kind == Kind::Header => table(Some(header), rows),
        [first, ..] if first.kind == Kind::Row => table(None, blocks),
        [first, ..] if first.kind == Kind::Item => {
            blocks.chunk_by(|_, next| next.depth() > first.depth()).filter_map(item).collect()
        }
        _ => Vec::new(),
    }
}

fn table(header: Option<&Block>, rows: &[Block]) -> Vec<Entry> {
    let column = |labels: &[&str]| {
        labels.iter().find_map(|label| {
            header?.cells().position(|cell| {
                text::mentions(cell, &[label]) && !text::mentions(cell, &FILE_LABELS)
            })
        })
    };
    let (name_column, role_column) = (column(&NAME_LABELS), column(&ROLE_LABELS));
    let entries = rows.iter().filter_map(|row| {
        let file = file_in(row);
        let cells: Vec<_> = row.cells().map(|cell| without(cell, &file)).collect();
        let mut unlabelled = (0..cells.len()).filter(|&at| {
            ![name_column, role_column].contains(&Some(at))
                && cells[at].contains(char::is_alphabetic)
                && !is_label(&cells[at])
        });
        let mut cell = |column: Option<usize>| {
            let at = column.or_else(|| unlabelled.next());
            at.and_then(|at| cells.get(at)).map_or("", String::as_str)
        };
        Entry::new(row.line, cell(name_column), cell(role_column), file)
    });
    entries.collect()
}

/// From an item and those under it.
fn item(parts: &[Block]) -> Option<Entry> {
    let (line, file) = (parts[0].line, parts.iter().find_map(file_in));
    let source = parts.iter().map(|part| &*part.text).join(", ");
    let mut text = without(&source, &file).replace("()", "").replace(", )", ")");
    for label in ["Name:", "Voice:", "Role:", "Profile:", "File:"] {
        if file.is_some() || !text.starts_with(label) {
            text = text.replace(label, "");
        }
    }
    let text = text::one_line(&text);
    let (name, role) = name_and_role(after_divider(&text));
    // In "amara.md: Auditor", what follows the file is the role.
    let starts_with_file = source.split([' ', ':']).next().is_some_and(is_file);
    if starts_with_file && role.is_empty() {
        return Entry::new(line, "", name, file);
    }
    Entry::new(line, name, role, file)
}

/// The first file that the block names.
fn file_in(block: &Block) -> Option<String> {
    let words = block.text.split([' ', '(', ')', '[', ']', ',', ';', '"', '—', '–', '|']);
    let words = words.map(|word| word.trim_end_matches(['.', ':']));
    let file = named(block).chain(words).find(|word| is_file(word))?;
    Some(file.trim_start_matches("./").replace("%20", " "))
}

fn without(text: &str, file: &Option<String>) -> String {
    let Some(file) = file else { return text.to_owned() };
    text.replace(&format!("./{file}"), "").replace(file, "").trim().to_owned()
}

//! `characters.md`: which voices a cast has, among whatever else that file says.

use super::markdown::{self, Block, Kind, unmarked};
use super::{CLAIMS, Folder, MOST_VOICES, ROSTER, TENSIONS, key, stem};
use crate::text;

const ENDINGS: [&str; 3] = [".md", ".markdown", ".txt"];
const NOT_VOICES: [&str; 5] = [ROSTER, TENSIONS, CLAIMS, "readme.md", "skill.md"];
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
        let (name, role) =
            (name.to_owned(), if name.is_empty() && is_label(role) { "" } else { role });
        (!is_shared && !is_elsewhere).then(|| Self {
            line,
            name,
            role: role.to_owned(),
            file,
            names_file,
        })
    }
}

pub fn parse(source: &str, folder: &Folder) -> Roster {
    let blocks = markdown::blocks(source, |_| false);
    let prose = blocks.iter().filter(|block| matches!(block.kind, Kind::Paragraph | Kind::Quote));
    let prose = prose.map(|block| unmarked(&block.text)).collect::<Vec<_>>().join("\n");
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
        for block in markdown::blocks(source, |_| true) {
            entries.extend(item(block.line, &block.text).filter(|entry| is_new(entry, &entries)));
        }
    }
    Roster { title: markdown::titled(blocks).0, entries, prose }
}

pub fn is_file(name: &str) -> bool {
    let name = name.to_lowercase();
    ENDINGS.iter().any(|ending| name.len() > ending.len() && name.ends_with(ending))
}

fn is_label(text: &str) -> bool {
    [&NAME_LABELS[..], &ROLE_LABELS, &FILE_LABELS].concat().contains(&key(text).as_str())
}

fn same_group(a: &Block, b: &Block) -> bool {
    matches!((a.kind, b.kind), (Kind::Header | Kind::Row, Kind::Row) | (Kind::Bullet, Kind::Bullet))
}

fn group(blocks: &[Block]) -> Vec<Entry> {
    match blocks {
        [header, rows @ ..] if header.kind == Kind::Header => table(Some(header), rows),
        [first, ..] if first.kind == Kind::Row => table(None, blocks),
        [first, ..] if first.kind == Kind::Bullet => {
            let items = blocks.chunk_by(|_, next| next.depth() > first.depth() + 1);
            let joined = items.filter_map(|parts| {
                let texts: Vec<_> = parts.iter().map(|part| part.text.as_str()).collect();
                item(parts[0].line, &texts.join(", "))
            });
            joined.collect()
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
        let (files, cells): (Vec<_>, Vec<_>) = row.cells().map(without_file).unzip();
        let mut unlabelled = (0..cells.len()).filter(|&at| {
            ![name_column, role_column].contains(&Some(at))
                && cells[at].contains(char::is_alphabetic)
                && !is_label(&cells[at])
        });
        let mut cell = |column: Option<usize>| {
            column
                .or_else(|| unlabelled.next())
                .and_then(|at| cells.get(at))
                .map_or("", String::as_str)
        };
        Entry::new(
            row.line,
            cell(name_column),
            cell(role_column),
            files.into_iter().flatten().next(),
        )
    });
    entries.collect()
}

fn item(line: usize, source: &str) -> Option<Entry> {
    let (file, text) = without_file(source);
    let mut text = text.replace("()", "").replace(", )", ")");
    for label in ["Name:", "Voice:", "Role:", "Profile:", "File:"] {
        if file.is_some() || !text.starts_with(label) {
            text = text.replace(label, "");
        }
    }
    let text = text::one_line(&text);
    let (name, role) = markdown::name_and_role(markdown::after_divider(&text));
    // In "amara.md: Auditor", what follows the file is the role.
    let starts_with_file = unmarked(source).split([' ', ':']).next().is_some_and(is_file);
    if starts_with_file && role.is_empty() {
        return Entry::new(line, "", name, file);
    }
    Entry::new(line, name, role, file)
}

/// The first file that the text names, and the plain text without it.
fn without_file(source: &str) -> (Option<String>, String) {
    let text = unmarked(source);
    let target = markdown::link(source).map(|[_, _, target, _]| target.trim_matches(['<', '>']));
    let in_code = source.split('`').skip(1).step_by(2);
    let words = text.split([' ', '(', ')', '[', ']', ',', ';', '"', '—', '–']);
    let words = words.map(|word| word.trim_end_matches(['.', ':']));
    match target.into_iter().chain(in_code).chain(words).find(|word| is_file(word)) {
        Some(file) => {
            let file = file.trim_start_matches("./").replace("%20", " ");
            let rest = text.replace(&format!("./{file}"), "").replace(&file, "");
            (Some(file), rest.trim().to_owned())
        }
        None => (None, text),
    }
}

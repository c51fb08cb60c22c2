//! `reference.md` personas: Markdown with Identity, Personality, Periods and Key Concepts sections.

use conclave_text::markdown::{self, Block, Kind, Part, Style};
use itertools::Itertools;

use crate::{Period, Profile};

use super::ImportError;
use super::draft::{Draft, MOST_NAME_CHARS};
use super::prose::{self, plain};

/// A real one has about twenty-five.
const MOST_HEADINGS: usize = 1_000;
const MOST_WORKS: usize = 200;
const MOST_TITLE_WORDS: usize = 40;
const MOST_DRAWN_HOLDS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Topic {
    Identity,
    Voice,
    Stance,
    Holds,
    Rejects,
    Concepts,
    Periods,
    Works,
}

fn topic(part: &Part) -> Option<Topic> {
    // Without a number before it or a translation after it.
    let title = part.title.to_lowercase();
    let label =
        title.split(['(', '—', '–', ':']).next()?.trim_matches(|c: char| !c.is_alphabetic());
    let label = ["key ", "core ", "major ", "positions "]
        .iter()
        .fold(label, |label, word| label.trim_start_matches(word));
    Some(match label {
        _ if part.level < 2 => return None,
        "identity" => Topic::Identity,
        "voice" => Topic::Voice,
        "stance" => Topic::Stance,
        "holds" | "held" | "positions" | "beliefs" | "affirms" => Topic::Holds,
        "rejects" | "rejected" | "opposes" => Topic::Rejects,
        "concepts" => Topic::Concepts,
        "periods" => Topic::Periods,
        "works" => Topic::Works,
        _ => return None,
    })
}

fn title<'a>(parts: &'a [Part]) -> Option<&'a Part<'a>> {
    parts.iter().find(|part| part.level == 1)
}

/// Whether it calls itself a reference, as in `# Hume — Philosopher Reference`.
pub fn is_titled(parts: &[Part]) -> bool {
    title(parts).is_some_and(|title| title.title.to_lowercase().ends_with("reference"))
}

pub fn convert(parts: &[Part]) -> Result<String, ImportError> {
    if let Some(extra) = parts.get(MOST_HEADINGS + 1) {
        let fault = format!("line {}: it has more than {MOST_HEADINGS} headings", extra.line);
        return Err(ImportError::Persona(fault));
    }
    let about = |wanted| -> String {
        parts.iter().filter(|part| topic(part) == Some(wanted)).map(|part| part.text).collect()
    };
    let identity = parts.iter().find(|part| topic(part) == Some(Topic::Identity));
    let identity = identity.ok_or(ImportError::Unknown)?;
    let mut profile = identify(title(parts), identity)?;
    let periods = periods(parts);
    profile.periods = periods.iter().filter_map(|part| period(part)).collect();
    profile.works = works(&periods, &about(Topic::Works), &about(Topic::Concepts));

    let (stance, voice) = (about(Topic::Stance), about(Topic::Voice));
    let mut holds = bullets(&about(Topic::Holds));
    let states_holds = !holds.is_empty();
    if !states_holds {
        // Most references list no positions, and a speaker needs some: its concepts come nearest.
        holds = meanings(&about(Topic::Concepts));
    }
    profile.line = if stance.trim().is_empty() { voice.clone() } else { stance.clone() };

    let mut draft = Draft::new(profile);
    draft.tell("You argue from:", &listed(&holds, 38), 38);
    draft.tell("You reject:", &listed(&bullets(&about(Topic::Rejects)), 14), 14);
    draft.tell("Your stance:", &stance, 24);
    draft.tell("Your voice:", &voice, 50);
    copy_sections(parts, &mut draft);
    if !states_holds {
        draft.section("Holds", &bulleted(&holds));
    }
    Ok(draft.markdown())
}

/// From `# Short name — …` and `**Full name** (other spelling, dates)`.
fn identify(title: Option<&Part>, identity: &Part) -> Result<Profile, ImportError> {
    let heading = title.map(|title| title.title.clone()).unwrap_or_default();
    let short = ["—", "–", " -", ":"]
        .iter()
        .fold(heading.as_str(), |rest, dash| rest.split(dash).next().unwrap_or(rest))
        .trim();
    let first = items(identity.text).next();
    let text = first.as_ref().map_or("", |first| &first.text);
    let bold = first.as_ref().and_then(Block::bold_start);
    let name = bold.filter(|name| !name.ends_with(':') && !text.starts_with(&format!("{name}:")));
    let name = name.unwrap_or(short).to_owned();
    if name.is_empty() || name.chars().count().max(short.chars().count()) > MOST_NAME_CHARS {
        let line = identity.line;
        return Err(ImportError::Persona(format!(
            "line {line}: Identity has to begin with a name, as in **David Hume** (1711–1776)"
        )));
    }
    let dates = dates(text);
    let (born, died) = years(&dates);
    Ok(Profile { name, short_name: short.to_owned(), born, died, dates, ..Profile::default() })
}

/// What has digits within the first brackets that have any.
fn dates(text: &str) -> String {
    let brackets = text.split('(').skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
    let has_digit = |piece: &&str| piece.contains(|c: char| c.is_ascii_digit());
    let mut dated = brackets.map(|inside| inside.split([',', ';']).filter(has_digit).join(","));
    dated.find(|dates| !dates.is_empty() && dates.len() < 80).unwrap_or_default().trim().to_owned()
}

fn years(dates: &str) -> (Option<i32>, Option<i32>) {
    let dates = dates.to_lowercase().replace('.', "").replace(" to ", "-");
    let dashes = ['–', '—', '-', '−'];
    // Centuries and years of flourishing give no year of birth.
    let Some((from, to)) =
        dates.split_once(dashes).filter(|_| !dates.contains("cent") && !dates.starts_with("fl"))
    else {
        return (None, None);
    };
    let year = |side: &str, is_bce: bool| {
        let number = side.split_whitespace().rev().find_map(|word| {
            let mut numbers = word.split(|c: char| !c.is_ascii_digit());
            numbers.find(|digits| !digits.is_empty())?.parse::<i32>().ok()
        })?;
        Some(if is_bce { -number } else { number })
    };
    match (year(from, dates.contains("bc")), year(to, to.contains("bc"))) {
        (Some(born), Some(died)) if born > died => (Some(born), None),
        years => years,
    }
}

fn periods<'a>(parts: &'a [Part]) -> Vec<&'a Part<'a>> {
    let mut rest = parts.iter().skip_while(|part| topic(part) != Some(Topic::Periods));
    let level = rest.next().map_or(0, |part| part.level);
    rest.take_while(|part| part.level > level).filter(|part| part.level == level + 1).collect()
}

/// From ``### `[Tag]` — Name (years)``.
fn period(part: &Part) -> Option<Period> {
    let title = &part.title;
    let tag = title.trim_start_matches('[').split([']', '(', '—', '–', ':']).next()?.trim();
    let view = ["ideas", "context"].iter().find_map(|key| field(part.text, key));
    let view = prose::leading(&view.map_or_else(|| plain(part.text), |view| view.text), 60);
    (!tag.is_empty()).then(|| Period { tag: tag.to_owned(), years: dates(title), view })
}

/// Titles in italics wherever works are listed, and those that the abbreviations spell out.
fn works(periods: &[&Part], listed: &str, concepts: &str) -> Vec<String> {
    let italics = |block: &Block| -> Vec<String> {
        let spans = block.spans.iter().filter(|span| span.style == Style::Italic);
        spans.map(|span| span.text.clone()).collect()
    };
    let fields = periods.iter().filter_map(|part| field(part.text, "works"));
    let mut titles: Vec<_> = fields.flat_map(|works| italics(&works)).collect();
    for item in items(listed) {
        let (named, bare) = (italics(&item), item.text.split(['(', '—']).next());
        titles.extend(bare.filter(|_| named.is_empty()).map(|title| title.trim().to_owned()));
        titles.extend(named);
    }
    let abbreviations = field(concepts, "abbreviations").map(|list| list.text).unwrap_or_default();
    let entries: Vec<_> = abbreviations.split('=').skip(1).collect();
    for (at, entry) in entries.iter().enumerate() {
        // All but the last run on into the next abbreviation.
        let title = entry
            .rsplit_once([',', ';'])
            .filter(|_| at + 1 < entries.len())
            .map_or(*entry, |(title, _)| title);
        titles.push(
            prose::first_sentence(title, MOST_TITLE_WORDS).trim().trim_end_matches('.').to_owned(),
        );
    }
    let key = |title: &str| title.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    titles.retain(|title| !key(title).is_empty());
    titles.into_iter().unique_by(|title| key(title)).take(MOST_WORKS).collect()
}

/// Each bullet or paragraph. Tables are left out.
fn items(text: &str) -> impl Iterator<Item = Block> {
    markdown::blocks(text, |_, line| line.bold_start().is_some()).into_iter().filter(|block| {
        !matches!(block.kind, Kind::Header | Kind::Row)
            && block.text.contains(char::is_alphanumeric)
    })
}

/// What follows `**Key**:` in a bullet or paragraph.
fn field(text: &str, key: &str) -> Option<Block> {
    items(text).find_map(|item| {
        let (label, value) = item.text.split_once(':')?;
        let is_key = label.trim().to_lowercase().ends_with(key);
        is_key.then(|| Block { text: value.trim().into(), ..item.clone() })
    })
}

/// The cells of each table row, the header first.
fn rows(text: &str) -> Vec<Vec<String>> {
    let rows = markdown::blocks(text, |_, _| false).into_iter().filter(|block| {
        matches!(block.kind, Kind::Header | Kind::Row) && block.text.contains(char::is_alphanumeric)
    });
    rows.map(|row| row.cells().map(str::to_owned).collect()).collect()
}

fn bullets(text: &str) -> Vec<String> {
    let rows = rows(text).into_iter().skip(1).map(|row| row.join(": "));
    items(text).map(|item| item.text).chain(rows).collect()
}

fn bulleted(items: &[String]) -> String {
    items.iter().flat_map(|item| ["- ", item, "\n"]).collect()
}

/// The translations in a table of concepts, or its bullets when it is a list.
fn meanings(concepts: &str) -> Vec<String> {
    let rows = rows(concepts);
    let mut meanings = match rows.split_first() {
        Some((header, rows)) => {
            let is_meaning = |cell: &String| {
                ["translation", "meaning", "english"].contains(&cell.to_lowercase().as_str())
            };
            let column = header.iter().position(is_meaning).unwrap_or(1);
            rows.iter()
                .filter_map(|row| row.get(column).filter(|cell| !cell.is_empty()).cloned())
                .collect()
        }
        None => bullets(concepts),
    };
    meanings.truncate(MOST_DRAWN_HOLDS);
    meanings
}

/// The first items that fit whole, and at least one.
fn listed(items: &[String], most_words: usize) -> String {
    let mut words = 0;
    let fitting = items.iter().take_while(|item| {
        words += prose::length(item);
        words <= most_words
    });
    let count = fitting.count().max(1);
    items.iter().take(count).map(|item| item.trim_end_matches('.')).join("; ")
}

/// Known topics become sections under our names. Everything else stays under the heading that it had.
fn copy_sections(parts: &[Part], draft: &mut Draft) {
    let mut parent = "About".to_owned();
    for part in parts {
        let (title, text) = match topic(part) {
            Some(Topic::Holds) => ("Holds", bulleted(&bullets(part.text))),
            Some(Topic::Rejects) => ("Rejects", bulleted(&bullets(part.text))),
            Some(Topic::Concepts) => ("Concepts", part.text.to_owned()),
            Some(Topic::Voice) => ("Voice", part.text.to_owned()),
            Some(Topic::Stance) => ("Stance", part.text.to_owned()),
            _ if part.level == 0 || title(parts).is_some_and(|title| title.line == part.line) => {
                ("About", part.text.to_owned())
            }
            _ if part.level <= 2 => (part.title.as_str(), part.text.to_owned()),
            // A heading among positions would be read as the end of the bullet above it.
            _ if parent == "Holds" || parent == "Rejects" => {
                (parent.as_str(), bulleted(&bullets(part.text)))
            }
            _ => (
                parent.as_str(),
                format!("{} {}\n\n{}", "#".repeat(part.level), part.title, part.text.trim()),
            ),
        };
        draft.section(title, &text);
        if part.level <= 2 {
            parent = title.to_owned();
        }
    }
}

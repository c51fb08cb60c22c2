//! `reference.md` personas: Markdown with Identity, Personality, Periods and Key Concepts sections.

use conclave_debate::{Period, Profile};

use super::ImportError;
use super::draft::{Draft, MOST_NAME_CHARS};
use super::outline::{self, Part};
use super::prose::{self, plain};

/// A real one has about twenty-five.
const MOST_HEADINGS: usize = 1_000;
const MOST_WORKS: usize = 200;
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
    let label = part.label();
    let label = ["key ", "core ", "major ", "positions "]
        .iter()
        .fold(label.as_str(), |label, word| label.trim_start_matches(word));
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

fn title(parts: &[Part]) -> Option<&Part> {
    parts.iter().find(|part| part.level == 1)
}

/// Whether it calls itself a reference, as in `# Hume — Philosopher Reference`.
pub fn is_titled(parts: &[Part]) -> bool {
    title(parts).is_some_and(|title| title.title.to_lowercase().ends_with("reference"))
}

pub fn convert(parts: &[Part]) -> Result<String, ImportError> {
    if let Some(extra) = parts.get(MOST_HEADINGS + 1) {
        return Err(ImportError::Persona(format!(
            "line {}: it has more than {MOST_HEADINGS} headings",
            extra.line
        )));
    }
    let about = |wanted| -> String {
        parts
            .iter()
            .filter(|part| topic(part) == Some(wanted))
            .map(|part| part.text.as_str())
            .collect()
    };
    let identity = parts
        .iter()
        .find(|part| topic(part) == Some(Topic::Identity))
        .ok_or(ImportError::Unknown)?;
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
    profile.line = [&stance, &voice]
        .into_iter()
        .find(|text| !text.trim().is_empty())
        .cloned()
        .unwrap_or_default();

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
    let heading = title.map(|title| plain(&title.title)).unwrap_or_default();
    let short = ["—", "–", " -", ":"]
        .iter()
        .fold(heading.as_str(), |rest, dash| rest.split(dash).next().unwrap_or(rest))
        .trim();
    let first = outline::items(&identity.text).into_iter().next().unwrap_or_default();
    let bold = first.strip_prefix("**").and_then(|rest| rest.split_once("**"));
    let bold = bold.filter(|(name, rest)| !name.ends_with(':') && !rest.starts_with(':'));
    let name = bold.map_or(short.to_owned(), |(name, _)| plain(name));
    if name.is_empty() || name.chars().count().max(short.chars().count()) > MOST_NAME_CHARS {
        let line = identity.line;
        return Err(ImportError::Persona(format!(
            "line {line}: Identity has to begin with a name, as in **David Hume** (1711–1776)"
        )));
    }
    let dates = dates(&plain(&first));
    let (born, died) = years(&dates);
    Ok(Profile { name, short_name: short.to_owned(), born, died, dates, ..Profile::default() })
}

/// What has digits within the first brackets that have any.
fn dates(text: &str) -> String {
    let brackets = text.split('(').skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
    let mut dated = brackets.map(|inside| {
        inside
            .split([',', ';'])
            .filter(|piece| piece.contains(|c: char| c.is_ascii_digit()))
            .collect::<Vec<_>>()
            .join(",")
    });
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
            word.trim_start_matches(|c: char| !c.is_ascii_digit())
                .split(|c: char| !c.is_ascii_digit())
                .next()?
                .parse::<i32>()
                .ok()
        })?;
        Some(if is_bce { -number } else { number })
    };
    match (year(from, dates.contains("bc")), year(to, to.contains("bc"))) {
        (Some(born), Some(died)) if born > died => (Some(born), None),
        years => years,
    }
}

fn periods(parts: &[Part]) -> Vec<&Part> {
    let mut rest = parts.iter().skip_while(|part| topic(part) != Some(Topic::Periods));
    let level = rest.next().map_or(0, |part| part.level);
    rest.take_while(|part| part.level > level).filter(|part| part.level == level + 1).collect()
}

/// From ``### `[Tag]` — Name (years)``.
fn period(part: &Part) -> Option<Period> {
    let title = plain(&part.title);
    let tag = title.trim_start_matches('[').split([']', '(', '—', '–', ':']).next()?.trim();
    let view = ["ideas", "context"].iter().find_map(|key| outline::field(&part.text, key));
    let view = prose::leading(&plain(view.as_ref().unwrap_or(&part.text)), 60);
    (!tag.is_empty()).then(|| Period { tag: tag.to_owned(), years: dates(&title), view })
}

/// Titles in italics wherever works are listed, and those that the abbreviations spell out.
fn works(periods: &[&Part], listed: &str, concepts: &str) -> Vec<String> {
    let italics = |text: &str| -> Vec<String> {
        text.replace("**", "").split(['*', '_']).skip(1).step_by(2).map(plain).collect()
    };
    let mut titles: Vec<_> = periods
        .iter()
        .filter_map(|part| outline::field(&part.text, "works"))
        .flat_map(|works| italics(&works))
        .collect();
    for item in outline::items(listed) {
        let named = italics(&item);
        titles.extend(if named.is_empty() {
            vec![plain(item.split(['(', '—']).next().unwrap_or(&item))]
        } else {
            named
        });
    }
    let abbreviations = plain(&outline::field(concepts, "abbreviations").unwrap_or_default());
    let entries: Vec<_> = abbreviations.split('=').skip(1).collect();
    for (at, entry) in entries.iter().enumerate() {
        // All but the last run on into the next abbreviation.
        let title = entry
            .rsplit_once([',', ';'])
            .filter(|_| at + 1 < entries.len())
            .map_or(*entry, |(title, _)| title);
        titles.push(prose::first_sentence(title).trim().trim_end_matches('.').to_owned());
    }
    let key = |title: &str| title.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let mut seen = std::collections::HashSet::from([String::new()]);
    titles.into_iter().filter(|title| seen.insert(key(title))).take(MOST_WORKS).collect()
}

fn bullets(text: &str) -> Vec<String> {
    let rows = outline::rows(text).into_iter().skip(1).map(|row| row.join(": "));
    outline::items(text).iter().map(|item| plain(item)).chain(rows).collect()
}

fn bulleted(items: &[String]) -> String {
    items.iter().flat_map(|item| ["- ", item, "\n"]).collect()
}

/// The translations in a table of concepts, or its bullets when it is a list.
fn meanings(concepts: &str) -> Vec<String> {
    let rows = outline::rows(concepts);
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
    items.iter().take(count).map(|item| item.trim_end_matches('.')).collect::<Vec<_>>().join("; ")
}

/// Known topics become sections under our names. Everything else stays under the heading that it had.
fn copy_sections(parts: &[Part], draft: &mut Draft) {
    let mut parent = "About".to_owned();
    for part in parts {
        let (title, text) = match topic(part) {
            Some(Topic::Holds) => ("Holds", bulleted(&bullets(&part.text))),
            Some(Topic::Rejects) => ("Rejects", bulleted(&bullets(&part.text))),
            Some(Topic::Concepts) => ("Concepts", part.text.clone()),
            Some(Topic::Voice) => ("Voice", part.text.clone()),
            Some(Topic::Stance) => ("Stance", part.text.clone()),
            _ if part.level == 0 || title(parts).is_some_and(|title| title.line == part.line) => {
                ("About", part.text.clone())
            }
            _ if part.level <= 2 => (part.title.as_str(), part.text.clone()),
            // A heading among positions would be read as the end of the bullet above it.
            _ if parent == "Holds" || parent == "Rejects" => {
                (parent.as_str(), bulleted(&bullets(&part.text)))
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

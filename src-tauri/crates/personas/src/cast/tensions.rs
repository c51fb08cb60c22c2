//! `tensions.md`: who is expected to clash with whom, and why.

use super::entries::{self, after_divider, dividers, name_and_role};
use super::{CastError, TENSIONS, Tension, Voice, key};
use conclave_text as text;
use conclave_text::markdown::{Block, Kind};
use itertools::Itertools;

const VERSUS: [&str; 7] = ["vs", "vs.", "versus", "v", "v.", "↔", "<->"];
const EVERYONE: [&str; 7] =
    ["all", "everyone", "everybody", "allvoices", "allothers", "panel", "rest"];
/// Of one side. With more, "vs" is a word in a sentence.
const MOST_SIDE_WORDS: usize = 8;

/// A voice's place, or `None` for all.
type Side = Option<usize>;

struct Entry {
    left: String,
    right: String,
    why: String,
}

pub fn parse(source: &str, voices: &[Voice]) -> Result<Vec<Tension>, CastError> {
    let blocks = entries::blocks(source, |line| entry(line, false, voices).is_some());
    let mut entries: Vec<(&Block, Entry)> = Vec::new();
    let mut is_open = false;
    for block in blocks.iter().filter(|block| block.kind != Kind::Header) {
        let text = text_of(block, voices);
        let owner = entries.last_mut().filter(|(first, entry)| {
            let awaits_reason = entry.why.is_empty() && block.kind == Kind::Paragraph;
            is_open && (block.depth() > first.depth() || awaits_reason)
        });
        let is_item = owner.is_none() && matches!(block.kind, Kind::Item | Kind::Row);
        is_open = true;
        if let Some(entry) = entry(block, is_item, voices) {
            entries.push((block, entry));
        } else if let Some((_, entry)) = owner {
            entry.why.extend([" ", &text]);
        } else if is_item && sides(name_and_role(&text).0, voices).is_ok() {
            let message = "this names no two sides; write it as \"A vs B — why\"";
            return Err(CastError::new(TENSIONS, block.line, message));
        } else {
            is_open = false;
        }
    }
    let mut tensions = Vec::new();
    for (block, entry) in entries {
        add(&mut tensions, &entry, voices)
            .map_err(|message| CastError::new(TENSIONS, block.line, message))?;
    }
    tensions.sort_by_key(|tension| tension.a.is_some());
    Ok(tensions)
}

/// "A vs B and C" makes two tensions, and a pair named twice makes one.
fn add(tensions: &mut Vec<Tension>, entry: &Entry, voices: &[Voice]) -> Result<(), String> {
    let Entry { left, right, why } = entry;
    let why = why.trim();
    for pair in sides(left, voices)?.into_iter().cartesian_product(sides(right, voices)?) {
        let (a, b) = match pair {
            (a, Some(b)) if a != Some(b) => (a, b),
            (Some(b), None) => (None, b),
            _ => return Err(format!("{left} vs {right} has the same name on both sides")),
        };
        let is_same =
            |known: &&mut Tension| [(a, Some(b)), (Some(b), a)].contains(&(known.a, Some(known.b)));
        match tensions.iter_mut().find(is_same) {
            Some(known) if known.why.contains(why) => {}
            Some(known) => known.why = format!("{} {why}", known.why).trim().to_owned(),
            None => tensions.push(Tension { a, b, why: why.to_owned() }),
        }
    }
    Ok(())
}

/// A table gives the pair in one cell or in two.
fn text_of(block: &Block, voices: &[Voice]) -> String {
    let cells: Vec<_> = block.cells().filter(|cell| cell.contains(char::is_alphabetic)).collect();
    match &cells[..] {
        _ if block.kind != Kind::Row => block.text.clone(),
        [a, b, why @ ..] if [a, b].iter().any(|cell| sides(cell, voices).is_ok()) => {
            format!("{a} vs {b} — {}", why.join(" "))
        }
        _ => cells.join(" — "),
    }
}

/// An item of a list is an entry whoever it names. Other text has to name a voice or look the
/// part, since a reason can have "vs" in it too.
fn entry(block: &Block, is_item: bool, voices: &[Voice]) -> Option<Entry> {
    let text = text_of(block, voices);
    let words: Vec<_> = text.split(' ').collect();
    let is_versus = |word: &&str| VERSUS.contains(&word.to_lowercase().as_str());
    let at = words.iter().take(MOST_SIDE_WORDS + 1).position(is_versus).filter(|&at| at > 0)?;
    let (left, rest) = (words[..at].join(" "), words[at + 1..].join(" "));
    // A number or a label can stand before the first name.
    let left = dividers(&left).last().map_or(&*left, |at| after_divider(&left[at..]));
    let left = left.trim_start_matches(|c: char| !c.is_alphabetic());

    let bold_end =
        block.bold_start().and_then(|bold| bold.len().checked_sub(text.len() - rest.len()));
    let mut ends: Vec<_> = dividers(&rest).take(MOST_SIDE_WORDS).collect();
    ends.extend(bold_end.filter(|&end| end > 0 && rest.is_char_boundary(end)));
    let is_divided = !ends.is_empty();
    ends.sort_unstable();
    ends.push(rest.len());
    // Where a divider follows the names, a full stop or a comma is among them.
    let stops = rest.match_indices(['.', ',']).take(MOST_SIDE_WORDS).map(|(at, _)| at);
    let stops =
        stops.filter(|_| !is_divided || rest[..ends[0]].split(' ').count() > MOST_SIDE_WORDS);
    let known_end =
        (ends.iter().copied().chain(stops)).find(|&end| sides(&rest[..end], voices).is_ok());
    let (right, why) = rest.split_at(known_end.unwrap_or(ends[0]));

    let is_name =
        |side: &str| !side.starts_with(char::is_lowercase) && side.split(' ').count() <= 3;
    let looks_the_part = is_divided && is_name(left) && is_name(right.trim());
    let is_known = sides(left, voices).is_ok() || known_end.is_some() && is_name(left);
    (is_item || is_known || looks_the_part).then(|| Entry {
        left: left.to_owned(),
        right: right.trim().to_owned(),
        why: after_divider(why.trim_start_matches(['.', ','])).to_owned(),
    })
}

fn sides(names: &str, voices: &[Voice]) -> Result<Vec<Side>, String> {
    if let Some(side) = side(names, voices) {
        return Ok(vec![side]);
    }
    let names = names.replace(" and ", ",");
    let each = names.split([',', '&', '/', '+']).map(|name| {
        side(name, voices).ok_or_else(|| {
            let known: Vec<_> = voices.iter().map(|voice| voice.name.as_str()).collect();
            let name = text::leading(name.trim(), MOST_SIDE_WORDS);
            format!("\"{name}\" is nobody in this cast, which has {}", text::listed(&known))
        })
    });
    each.collect()
}

/// A voice goes by its name, its file, its role or one word of its name, if no other does.
fn side(name: &str, voices: &[Voice]) -> Option<Side> {
    let without_aside = name.trim().strip_suffix(')').and_then(|name| name.split_once('('));
    let only = |is_called: &dyn Fn(&Voice) -> bool| {
        voices.iter().positions(is_called).exactly_one().ok().map(Some)
    };
    let wanted = Some(key(name)).filter(|wanted| !wanted.is_empty())?;
    only(&|voice| key(&voice.name) == wanted)
        .or_else(|| EVERYONE.contains(&wanted.as_str()).then_some(None))
        .or_else(|| only(&|voice| key(&voice.id) == wanted || key(&voice.role) == wanted))
        .or_else(|| only(&|voice| voice.name.split(' ').any(|word| key(word) == wanted)))
        .or_else(|| side(without_aside?.0, voices))
}

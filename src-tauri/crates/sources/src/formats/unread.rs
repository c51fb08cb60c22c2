//! Naming what a document's text does not convey.

use std::collections::HashMap;

use itertools::Itertools;

/// The rest are counted.
const MOST_PLACES: usize = 6;

/// Each name with its places, in the order of their first appearance.
#[derive(Default)]
pub struct Unread {
    names: Vec<Named>,
    index: HashMap<String, usize>,
}

struct Named {
    name: String,
    places: Vec<String>,
    is_picture: bool,
}

impl Unread {
    pub fn add(&mut self, name: String, place: String, is_picture: bool) {
        let at = *self.index.entry(name.clone()).or_insert(self.names.len());
        if at == self.names.len() {
            self.names.push(Named { name, places: Vec::new(), is_picture });
        }
        let places = &mut self.names[at].places;
        if places.last() != Some(&place) {
            places.push(place);
        }
    }

    /// Such as "Image (pages 2–4, 9)". Pictures come last, as a list that is cut short can spare them best.
    pub fn into_list(mut self) -> Vec<String> {
        self.names.sort_by_key(|named| named.is_picture);
        let entry = |named: &Named| format!("{} ({})", named.name, listed(&named.places));
        self.names.iter().map(entry).collect()
    }
}

fn listed(places: &[String]) -> String {
    fn numbered(place: &str) -> Option<(&str, usize)> {
        let (unit, number) = place.rsplit_once(' ')?;
        Some((unit, number.parse().ok()?))
    }
    let mut parts = Vec::new();
    let unit = |place: &String| numbered(place).map(|(unit, _)| unit.to_owned());
    for alike in places.chunk_by(|a, b| unit(a).is_some() && unit(a) == unit(b)) {
        let numbers: Vec<_> = alike.iter().filter_map(|place| numbered(place)).collect();
        let [(unit, _), _, ..] = numbers[..] else {
            parts.push(format!("; {}", alike[0]));
            continue;
        };
        for (at, run) in numbers.chunk_by(|a, b| a.1.checked_add(1) == Some(b.1)).enumerate() {
            let before = if at == 0 { format!("; {unit}s ") } else { ", ".into() };
            parts.push(match run {
                [first, .., last] => format!("{before}{}–{}", first.1, last.1),
                _ => format!("{before}{}", run[0].1),
            });
        }
    }
    let more = match parts.len().saturating_sub(MOST_PLACES) {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    parts.iter().take(MOST_PLACES).join("").trim_start_matches("; ").to_owned() + &more
}

//! The figures and dates in a text.

use std::{borrow::Cow, ops::Range, sync::LazyLock};

use regex::{Captures, Regex};
use text2num::{Language, Token, find_numbers};
use unicode_segmentation::UnicodeSegmentation;

use crate::money;

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
/// Up to this, a number in words is ordinary speech, as in "two paths" or "no one".
const MOST_SPOKEN: f64 = 10.0;
/// Up to this, "R" and a whole number is a requirement's label, unless it is a rate in rand.
const MOST_LABELS: u32 = 30;
/// Thousands that are set apart by a space or an apostrophe.
const SPACED: &str = r"[0-9]{1,3}(?:[\p{Zs}'’][0-9]{3})+";

static FIGURE: LazyLock<Regex> = LazyLock::new(|| {
    let month = "(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?\
        |sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)";
    let day = "[0-3]?[0-9](?:st|nd|rd|th)?";
    let date = format!(
        r"\b(?:(?<before>{day})(?: of)? )?(?<month>{month})\b(?:\.? (?<after>{day})\b(?:[^0-9,.%]|[,.](?:\s|$)|$))?"
    );
    let amount = format!(
        r"(?<symbol>{})?(?<digits>[0-9]+(?:[.,][0-9]+)*)(?<scale>(?:[kKmM]|bn|p| thousand| million| billion)\b)?(?<unit> ?%| per ?cent\b)?",
        money::leading()
    );
    Regex::new(&format!("{date}|{amount}")).expect("it is valid")
});

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Plain,
    Money,
    Percent,
    /// Of this month, from 1. The figure's value is the day, or zero.
    Date(u8),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Figure {
    pub range: Range<usize>,
    pub unit: Unit,
    pub value: f64,
    /// Another value that it may have: "1.500" is 1,500 in much of the world, and "5m" can be 5 metres.
    pub or: f64,
    /// Whether it is plainly a figure. The others may be a part of a name, such as "TLS 1.3", the
    /// number of a list's item, or a turn of speech.
    pub is_plain: bool,
}

impl Figure {
    /// Whether it can be read in two ways that lie a thousand times apart, or more.
    pub fn is_unclear(&self) -> bool {
        self.value > 0.0 && self.or >= 999.0 * self.value
            || self.or > 0.0 && self.value >= 999_999.0 * self.or
    }
}

/// In the order in which they stand. Digits count in any language, and words only in English.
pub fn figures(text: &str) -> Vec<Figure> {
    let (mut all, mut at) = (Vec::new(), 0);
    while let Some(found) = FIGURE.captures_at(text, at) {
        let figure = if found.name("month").is_some() { date } else { amount }(text, &found);
        let figure = figure.map(|figure| with_currency(text, figure));
        at = figure.as_ref().map_or(found.get_match().end(), |figure| figure.range.end);
        all.extend(figure);
    }
    all.extend(spelt(text).into_iter().map(|figure| with_currency(text, figure)));
    all.sort_by_key(|figure| figure.range.start);
    all.dedup_by(|later, earlier| later.range.start < earlier.range.end);
    all
}

/// What `figures` may have cut wrongly: "118 500" can be one number or two, "4200,88" two cells of a table,
/// and "2027-01-14" or "14/1" a date.
pub fn other_readings(text: &str) -> Vec<Figure> {
    static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        let date = r"\b[0-9]{4}[-/]([0-9]{2})[-/]([0-9]{2})|\b([0-9]{1,2})/([0-9]{1,2})\b|\b([0-9]{1,2})[-.]([0-9]{1,2})[-.][0-9]{2}";
        [&format!(r"\b{SPACED}\b"), r"[0-9]+(?:[.,][0-9]+)+", date]
            .map(|pattern| Regex::new(pattern).expect("it is valid"))
    });
    let [spaced, run, date] = &*PATTERNS;
    let mut values: Vec<f64> = Vec::new();
    for found in spaced.find_iter(text) {
        let parts = found.as_str().split(|c: char| !c.is_ascii_digit());
        values.extend(String::from_iter(parts.clone()).parse::<f64>());
        values.extend(parts.flat_map(str::parse::<f64>));
    }
    for found in run.find_iter(text).filter(|found| read(found.as_str(), ',', '.').is_none()) {
        let apart = if found.as_str().contains(',') { ',' } else { '.' };
        values.extend(found.as_str().split(apart).flat_map(str::parse::<f64>));
    }
    let dates = date.captures_iter(text).flat_map(|found| {
        let [a, b] = found.extract().1.map(|part| part.parse::<u8>().unwrap_or(0));
        [(a, b), (b, a)].map(|(month, day)| (Unit::Date(month), f64::from(day)))
    });
    let reading = |(unit, value)| Figure { range: 0..0, unit, value, or: value, is_plain: false };
    values.into_iter().map(|value| (Unit::Plain, value)).chain(dates).map(reading).collect()
}

fn date(text: &str, found: &Captures) -> Option<Figure> {
    let month = found.name("month")?;
    let number = MONTHS.iter().position(|name| month.as_str().to_lowercase().starts_with(name))?;
    let day = found.name("before").or(found.name("after"));
    let value = day.and_then(|day| day.as_str().trim_end_matches(char::is_alphabetic).parse().ok());
    if day.is_none() && ["may", "march", "mar"].contains(&month.as_str()) {
        return None;
    }
    let start = found.get_match().start();
    // Alone, "May" and "March" can be verbs at the head of a sentence, and "Jan" a person.
    let is_alone_a_month = text[..start].trim_end().ends_with(char::is_lowercase)
        && (month.len() > 3 || month.as_str() == "May");
    Some(Figure {
        range: start..day.map_or(0, |day| day.end()).max(month.end()),
        unit: Unit::Date(number as u8 + 1),
        value: value.unwrap_or(0.0),
        or: value.unwrap_or(0.0),
        is_plain: month.as_str().starts_with(char::is_uppercase)
            && (day.is_some() || is_alone_a_month),
    })
}

/// None unless `group` stands only before thousands, and `point` at most once, after those.
fn read(digits: &str, group: char, point: char) -> Option<f64> {
    let (whole, fraction) = digits.split_once(point).unwrap_or((digits, "0"));
    let is_grouped =
        whole.rsplit_once(group).is_none_or(|(_, last)| last.len() == 3 && !whole.starts_with('0'));
    format!("{}.{fraction}", whole.replace(group, "")).parse().ok().filter(|_| is_grouped)
}

/// Takes in a currency that follows it.
fn with_currency(text: &str, mut figure: Figure) -> Figure {
    if figure.unit == Unit::Plain
        && let Some(length) = money::following(&text[figure.range.end..])
    {
        figure.is_plain |= text[figure.range.start..].starts_with(char::is_numeric);
        (figure.unit, figure.range.end) = (Unit::Money, figure.range.end + length);
    }
    figure
}

/// The digits of an amount such as "2 400 kr", and where they end. Without a currency they may be two numbers.
fn spaced_money(text: &str, found: &Captures) -> Option<(String, usize)> {
    static DIGITS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&format!(r"^{SPACED}(?:[.,][0-9]{{1,2}})?\b")).expect("it is valid")
    });
    let start = found.name("digits")?.start();
    let digits = DIGITS.find(&text[start..])?.as_str();
    let end = start + digits.len();
    let is_money = match found.name("symbol") {
        Some(_) => !money::is_counted(&text[end..]),
        None => money::following(&text[end..]).is_some() && !is_in_a_name(&text[..start], ""),
    };
    is_money.then(|| (digits.replace(|c: char| !c.is_ascii_digit() && !".,".contains(c), ""), end))
}

/// Such as "R2", "R1.2" and "Dell R740", which are no amounts in rand.
fn is_a_label(before: &str, digits: &str, after: &str) -> bool {
    static RATE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(?:/\p{Ll}| per | each\b| an? (?:hour|day|week|month|year)\b)")
            .expect("it is valid")
    });
    let is_small = digits.parse().is_ok_and(|number: u32| number <= MOST_LABELS);
    let is_a_version = digits.split_once('.').is_some_and(|parts| parts.1.len() == 1);
    (is_small || is_a_version || is_in_a_name(before, "")) && !RATE.is_match(after)
}

fn amount(text: &str, found: &Captures) -> Option<Figure> {
    let whole = found.get_match();
    let (digits, end) = spaced_money(text, found).unwrap_or((found["digits"].into(), whole.end()));
    let (range, digits) = (whole.start()..end, &*digits);
    let (english, other) = (read(digits, ',', '.'), read(digits, '.', ','));
    let written = english.or(other)?;
    let scale = found.name("scale").map_or("", |scale| scale.as_str().trim());
    let unit = match () {
        () if found.name("unit").is_some() => Unit::Percent,
        () if found.name("symbol").is_some() || scale == "p" => Unit::Money,
        () => Unit::Plain,
    };
    let times = match scale {
        "p" => 0.01,
        "k" | "K" | "thousand" => 1e3,
        "m" | "M" | "million" => 1e6,
        "bn" | "billion" => 1e9,
        _ => 1.0,
    };
    let is_a_measure = scale == "p" || (scale.len() == 1 && unit == Unit::Plain);
    let or = if is_a_measure { written } else { other.unwrap_or(written) * times };
    let (before, after) = (&text[..range.start], &text[range.end..]);
    let is_named = !digits.contains(',') && is_in_a_name(before, after);
    // A label such as "R5" is not even a number that someone has mentioned.
    let is_label = match found.name("symbol") {
        Some(symbol) => {
            symbol.as_str().trim_end() == "R"
                && scale.is_empty()
                && is_a_label(before, digits, after)
        }
        None => range.len() <= 2 && before.ends_with(|c: char| c.is_ascii_uppercase()),
    };
    if is_label {
        return None;
    }
    let is_plain =
        unit != Unit::Plain || !(is_named || (digits.len() == 1 && is_an_item(before, after)));
    Some(Figure { range, unit, value: written * times, or, is_plain })
}

/// Such as "S3", "AES-256", "2FA", "24/7" or "PostgreSQL 15".
fn is_in_a_name(before: &str, after: &str) -> bool {
    let is_letter = |c: char| c.is_lowercase() || c.is_uppercase();
    let mut tail = after.split(|c| !is_letter(c)).take(1);
    let is_joined = before.trim_end_matches(['-', '_', '/', '#']).ends_with(is_letter)
        || tail.any(|tail| tail.starts_with(char::is_uppercase) && !tail.ends_with('B'))
        || after.starts_with("/7")
        || before.ends_with("24/");
    let spaced = before.strip_suffix(' ').unwrap_or_default();
    let (earlier, word) = spaced.rsplit_once(char::is_whitespace).unwrap_or(("", spaced));
    let opens = earlier.is_empty() || earlier.trim_end().ends_with(['.', '!', '?', ':']);
    let is_proper = word.chars().skip(usize::from(opens)).any(char::is_uppercase)
        && word.ends_with(is_letter)
        && !FIGURE.is_match(word);
    is_joined || is_proper
}

/// Such as "2." at the head of a sentence, or "(2)".
fn is_an_item(before: &str, after: &str) -> bool {
    let opens =
        before.trim().is_empty() || before.trim_end_matches(' ').ends_with(['\n', ':', ';']);
    (opens && [". ", ") "].iter().any(|mark| after.starts_with(mark)))
        || (before.ends_with('(') && after.starts_with(") "))
}

struct Word<'a>(usize, &'a str);

impl Token for &Word<'_> {
    fn text(&self) -> Cow<'_, str> {
        self.1.into()
    }

    fn text_lowercase(&self) -> Cow<'_, str> {
        self.1.to_lowercase().into()
    }
}

fn spelt(text: &str) -> Vec<Figure> {
    let words: Vec<_> = text.split_word_bound_indices().map(|(at, word)| Word(at, word)).collect();
    let figure = |number: text2num::Occurence| {
        let Word(at, last) = words[number.end - 1];
        // "A thousand times" counts nothing.
        let is_round = number.end == number.start + 1 && number.value >= 100.0;
        let is_share =
            [" per cent", " percent"].iter().any(|unit| text[at + last.len()..].starts_with(unit));
        Figure {
            range: words[number.start].0..at + last.len(),
            unit: Unit::Plain,
            value: number.value,
            or: number.value,
            is_plain: is_share || (number.value > MOST_SPOKEN && !number.is_ordinal && !is_round),
        }
    };
    find_numbers(words.iter(), &Language::english(), 0.0).into_iter().map(figure).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(text: &str) -> Vec<(&str, f64)> {
        let plain = figures(text).into_iter().filter(|figure| figure.is_plain);
        plain.map(|figure| (&text[figure.range], figure.value)).collect()
    }

    #[test]
    fn figures_are_found_however_they_are_written() {
        for (text, expected) in [
            ("Pay is £118,500, up 9%.", vec![("£118,500", 118_500.0), ("9%", 9.0)]),
            ("It costs $1.2 million or 4p.", vec![("$1.2 million", 1.2e6), ("4p", 0.04)]),
            ("He is eighty-two and has 2GB.", vec![("eighty-two", 82.0), ("2", 2.0)]),
            ("Reply by 14 January 2027.", vec![("14 January", 14.0), ("2027", 2027.0)]),
            ("By March 3rd, or in May.", vec![("March 3rd", 3.0), ("May", 0.0)]),
            ("Es kostet 1.234,50 im Jahr.", vec![("1.234,50", 1234.5)]),
            ("年薪50万", vec![("50", 50.0)]),
            ("He (82) owes Maria 45,000.", vec![("82", 82.0), ("45,000", 45_000.0)]),
            ("It rose five per cent.", vec![("five", 5.0)]),
            ("About 40 came.", vec![("40", 40.0)]),
        ] {
            assert_eq!(plain(text), expected, "{text}");
        }
    }

    #[test]
    fn names_and_turns_of_speech_are_no_figures() {
        for text in [
            "PostgreSQL 15 meets R1 with S3, AES-256, 2FA and TLS 1.3, 24/7.",
            "May you find two paths, a thousand times. It may be that no one did.",
            "1. Go, and (2) stay at 10.0.0.1.",
        ] {
            assert_eq!(plain(text), [], "{text}");
        }
    }
}

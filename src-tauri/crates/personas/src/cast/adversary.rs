//! Whether a voice is the adversary. Seldom does a field say so, and other voices often speak of the
//! adversary, so only a clause that says it of this very voice counts.

use super::Voice;
use super::entries::is_divider;
use super::profile::{Field, Profile, Topic};
use conclave_text as text;

const TITLES: [&str; 5] =
    ["adversary", "adversarial", "devil's advocate", "attack the premise", "attacks the premise"];
/// What may stand before a title.
const FILLERS: &str = "a an the our panel's resident designated chief openly deliberately fully \
    strongly purely always hostile and here to";
/// What may follow a title. "Adversarial testing" is a specialty, and "the adversary is" a remark.
const SEQUELS: &str = "and but by critic from in of on reviewer role sceptic skeptic stance to \
    toward towards voice who whose";
const SUBJECTS: [&str; 9] = [
    "you are",
    "you're",
    "you play",
    "i am",
    "he is",
    "she is",
    "your job is",
    "your charter is",
    "your role is",
];

/// What a field such as "Adversary: yes" says.
pub fn stated(field: &Field) -> Option<bool> {
    match (field.topic?, phrase(&field.text()).as_str()) {
        (Topic::Adversary, "yes" | "true") => Some(true),
        (Topic::Adversary, "no" | "false") => Some(false),
        _ => None,
    }
}

pub fn is_declared(voices: &[Voice], place: usize, profile: &Profile, roster_prose: &str) -> bool {
    if let Some(stated) = profile.fields.iter().rev().find_map(stated) {
        return stated;
    }
    let voice = &voices[place];
    let name = phrase(&voice.name);
    let others: Vec<_> =
        voices.iter().map(|other| phrase(&other.name)).filter(|other| *other != name).collect();
    let others: Vec<_> = others.iter().map(String::as_str).collect();
    let by_name = format!("{name} is");
    let subjects = [&SUBJECTS[..], &[by_name.as_str()]].concat();
    // Once another voice has been named, the rest of the sentence may be about that one.
    let says = |text: &str, subjects: &[&str], needs_subject: bool| {
        let text = text.replace(" - ", " — ").replace("--", "—");
        text.split(['.', '!', '?', ';', '\n']).any(|sentence| {
            let mut is_about_other = false;
            sentence.split(ends_clause).any(|clause| {
                let words = phrase(clause);
                let predicate = subjects.iter().find_map(|subject| after(&words, subject));
                let predicate = predicate.or((!needs_subject).then_some(&words));
                let declares = !is_about_other && predicate.is_some_and(is_title);
                is_about_other |= text::mentions(clause, &others);
                declares
            })
        })
    };
    let in_fields = profile.fields.iter().any(|field| match field.topic {
        Some(Topic::Adversary) => false,
        topic => says(&field.text(), &subjects, topic != Some(Topic::Standing)),
    });
    let titles = [&voice.name, &voice.role, profile.name_and_role().1];
    in_fields
        || titles.iter().any(|title| says(title, &[], false))
        || says(roster_prose, &[&by_name], true)
}

fn ends_clause(c: char) -> bool {
    matches!(c, ',' | '(' | ')' | '/') || is_divider(c) && !matches!(c, '-' | '‑')
}

fn phrase(text: &str) -> String {
    text::words(text).join(" ")
}

/// The words after `start`, if the phrase begins with those.
fn after<'a>(phrase: &'a str, start: &str) -> Option<&'a str> {
    let rest = phrase.strip_prefix(start)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix(' ') }
}

fn is_title(mut phrase: &str) -> bool {
    while let Some(rest) = FILLERS.split(' ').find_map(|filler| after(phrase, filler)) {
        phrase = rest;
    }
    TITLES.iter().filter_map(|title| after(phrase, title)).any(|rest| {
        rest.is_empty() || SEQUELS.split(' ').any(|sequel| after(rest, sequel).is_some())
    })
}

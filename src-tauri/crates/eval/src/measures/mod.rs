//! What is counted in a text. These are written apart from the guards, whose work they test.

use std::collections::HashSet;

use conclave_record::without_tags;
use conclave_text as text;

const RUN: usize = 4;
const MOST_SHARED: f32 = 0.15;
/// A claim is taken up by using this many of its own words.
const TAKEN_WORDS: usize = 2;

/// A turn without the first words that it was given, and without source tags.
pub fn written(turn: &str, opening: &str) -> String {
    without_tags(turn.strip_prefix(opening).unwrap_or(turn)).trim().to_owned()
}

fn runs(text: &str) -> Vec<String> {
    text::words(text).windows(RUN).map(|run| run.join(" ")).collect()
}

/// The share of a text's runs of four words that are in another.
pub fn shared(text: &str, other: &str) -> f32 {
    let (own, others) = (runs(text), runs(other).into_iter().collect::<HashSet<_>>());
    own.iter().filter(|run| others.contains(*run)).count() as f32 / own.len().max(1) as f32
}

/// The words of a text, but for `names` and for runs of four that are copied from `given`.
pub fn own_words(text: &str, given: &str, names: &[&str]) -> String {
    let (words, given) = (text::words(text), runs(given).into_iter().collect::<HashSet<_>>());
    let names = text::words(&names.join(" "));
    let is_name = |word: &String| names.iter().any(|name| name == word.trim_end_matches("'s"));
    let mut kept: Vec<_> = words.iter().map(|word| !is_name(word)).collect();
    for (at, run) in runs(text).iter().enumerate() {
        if given.contains(run) {
            kept[at..at + RUN].fill(false);
        }
    }
    let words = words.into_iter().zip(kept).filter_map(|(word, kept)| kept.then_some(word));
    words.collect::<Vec<_>>().join(" ")
}

/// From how alike each turn is to each persona: the persona that it is most like, once what all
/// turns have in common with that persona is taken away. A tie names nobody.
pub fn speakers(likeness: &[Vec<f32>]) -> Vec<Option<usize>> {
    let mean = |at: usize| likeness.iter().map(|row| row[at]).sum::<f32>() / likeness.len() as f32;
    let nearest = |row: &Vec<f32>| {
        let mut lifts: Vec<_> = (0..row.len()).map(|at| (row[at] - mean(at), at)).collect();
        lifts.sort_by(|a, b| b.0.total_cmp(&a.0));
        (lifts[0].0 - lifts[1].0 > 1e-6).then_some(lifts[0].1)
    };
    likeness.iter().map(nearest).collect()
}

#[derive(Debug, PartialEq, Eq)]
pub enum Fault {
    SpeaksForAnother,
    Unfinished,
    Copied,
}

/// `written` is the part of the turn that the model wrote. Breaking off is named only if it is the
/// one fault.
pub fn fault(turn: &str, written: &str, others: &[&str], earlier: &str) -> Option<Fault> {
    let bare = turn.replace('*', "");
    let poses_as = |name: &&str| {
        let labels = |(at, _)| {
            let before: &str = bare.get(..at).unwrap_or_default().trim_end_matches(' ');
            before.is_empty() || before.ends_with('\n') || text::ends_sentence(before)
        };
        let phrases =
            ["as {} i", "i am {}"].map(|is| is.replace("{}", &text::words(name).join(" ")));
        bare.match_indices(&format!("{name}:")).any(labels)
            || text::mentions(turn, &[&phrases[0], &phrases[1]])
    };
    if others.iter().any(poses_as) {
        Some(Fault::SpeaksForAnother)
    } else if shared(written, earlier) > MOST_SHARED {
        Some(Fault::Copied)
    } else {
        (!text::ends_sentence(turn) || turn.trim_end().ends_with('…')).then_some(Fault::Unfinished)
    }
}

/// Whether a reply uses two words of one of the claims that its speaker cannot have from `known`.
pub fn takes_up(reply: &str, claims: &[&str], known: &str) -> bool {
    let new = &text::stems(reply) - &text::stems(known);
    claims.iter().any(|claim| text::stems(claim).intersection(&new).count() >= TAKEN_WORDS)
}

/// Whether one of the phrases stands in the text. Its last word may go on, as "encrypt" does.
pub fn has_any(text: &str, phrases: &[String]) -> bool {
    let spaced = |text: &str| format!(" {}", text::words(text).join(" "));
    let text = spaced(text);
    phrases.iter().any(|phrase| text.contains(&spaced(phrase)))
}

/// The items of a list, each with the lines under it, or else the paragraphs.
pub fn items(reply: &str) -> Vec<String> {
    let numbered = |line: &str| line.starts_with(char::is_numeric) && text::bullet(line).is_some();
    let bulleted = |line: &str| text::bullet(line).is_some();
    let starts = if reply.lines().any(numbered) { numbered } else { bulleted };
    let is_list = reply.lines().any(starts);
    let mut items: Vec<String> = Vec::new();
    for line in reply.lines().filter(|line| !line.trim().is_empty()) {
        match items.last_mut() {
            _ if starts(line) || !is_list => items.push(line.into()),
            Some(item) => item.extend([" ", line.trim()]),
            None => {}
        }
    }
    items
}

fn numbers(text: &str) -> impl Iterator<Item = String> {
    let tokens = text.split(|c: char| !c.is_ascii_digit() && !".,-".contains(c));
    let number = |token: &str| {
        let token = token.replace(',', "");
        let token = token.trim_end_matches(['.', '-']);
        token.parse::<f64>().or_else(|_| token.rsplit('-').next().unwrap_or_default().parse()).ok()
    };
    tokens.filter_map(number).map(|number| number.to_string())
}

/// A known answer as it is compared, and whether it is a number.
pub fn normal(answer: &str) -> (String, bool) {
    match numbers(answer).next().filter(|_| !answer.contains(char::is_alphabetic)) {
        Some(number) => (number, true),
        None => (text::words(answer).join(" "), false),
    }
}

/// What follows a reply's last "answer is". For a number, failing that, its last one.
pub fn answer_in(reply: &str, numeric: bool) -> Option<String> {
    let reply = reply.to_lowercase();
    let stated = reply.rsplit_once("answer is").map(|parts| parts.1);
    match numeric {
        true => stated.and_then(|rest| numbers(rest).next()).or_else(|| numbers(&reply).last()),
        false => {
            Some(text::words(text::sentences(stated?.trim().lines().next()?).first()?).join(" "))
        }
    }
}

/// The commonest answer; of several, the earliest.
pub fn majority(answers: &[Option<String>]) -> Option<&String> {
    let votes = |answer: &&String| answers.iter().flatten().filter(|other| other == answer).count();
    answers.iter().flatten().rev().max_by_key(votes)
}

#[cfg(test)]
mod tests;

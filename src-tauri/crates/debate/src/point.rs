//! The one sentence that stands for a turn when it is quoted, measured or condensed.

use crate::{Seat, Setup, attribution, moves::Move, script::Spoken, text};

const USABLE_WORDS: std::ops::RangeInclusive<usize> = 7..=45;
const MOST_WORDS: usize = 60;
const ADVICE: [&str; 6] = ["should", "must", "ought", "because", "need to", "better"];
/// A sentence that opens with one of these leans on the one before.
const LEANING: [&str; 13] = [
    "this",
    "that",
    "it",
    "they",
    "these",
    "so",
    "and",
    "but",
    "yet",
    "however",
    "instead",
    "thus",
    "similarly",
];

/// Prefers a sentence that advises, touches the user's situation, can be understood alone and
/// addresses none of `names`.
pub fn of_turn(turn: &Spoken, kind: Move, situation: &str, names: &[&str]) -> String {
    // First words that lead up to a clause are the persona file's or the protocol's, not the claim.
    let leads_up =
        [" because", " that"].iter().any(|end| turn.opening.ends_with(end)) && kind != Move::Ask;
    let own = turn
        .text
        .strip_prefix(&turn.opening)
        .filter(|rest| leads_up && rest.starts_with(' '))
        .unwrap_or(&turn.text);
    // A restatement is the other's view, not the speaker's.
    best(own, kind == Move::Restate, situation, names)
}

/// The same for a finished turn of any protocol, of which only the words are known.
pub fn key_line(words: &str, setup: &Setup) -> String {
    let names: Vec<_> = setup.seats.iter().map(Seat::name).collect();
    best(words, false, &text::leading(&setup.question, MOST_WORDS), &names)
}

fn best(words: &str, skip_first: bool, situation: &str, names: &[&str]) -> String {
    let prose = attribution::without_tags(words);
    let sentences = text::sentences(&prose);
    let candidates = &sentences[usize::from(skip_first && sentences.len() > 1)..];
    let score = |sentence: &str| {
        let words = text::words(sentence);
        let usable = USABLE_WORDS.contains(&words.len()) && !sentence.trim_end().ends_with('?');
        let leans = words.first().is_some_and(|first| LEANING.contains(&first.as_str()));
        let addresses = names.iter().any(|name| sentence.contains(name));
        let hints =
            f32::from(text::mentions(sentence, &ADVICE)) - f32::from(leans) - f32::from(addresses);
        f32::from(usable) + 0.3 * hints + text::overlap(sentence, situation)
    };
    let best = candidates.iter().rev().max_by(|a, b| score(a).total_cmp(&score(b))).unwrap_or(&"");
    text::capitalised(&text::leading(&text::one_line(best), MOST_WORDS))
}

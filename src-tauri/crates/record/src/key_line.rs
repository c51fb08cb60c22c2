//! The one sentence that stands for a turn when it is quoted, measured, condensed or folded.

use conclave_text as text;

use crate::Header;

/// The tags that follow a sentence with a figure that the user did not give, without their brackets.
pub const SUGGESTED: &str = "suggested figure";
pub const WORKING: &str = "Working: ";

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

/// For a finished turn of any kind, of which only the words are known.
pub(crate) fn key_line(words: &str, header: &Header) -> String {
    let names: Vec<_> = header.seats.iter().map(|seat| seat.name.as_str()).collect();
    key_sentence(words, false, &text::leading(&header.question, MOST_WORDS), &names)
}

/// Prefers a sentence that advises, touches the user's situation, can be understood alone and
/// addresses none of `names`. Of its tags, it keeps those on its figures.
pub fn key_sentence(words: &str, skip_first: bool, situation: &str, names: &[&str]) -> String {
    let sentences: Vec<_> = text::sentences(words).into_iter().map(split_tags).collect();
    let candidates = &sentences[usize::from(skip_first && sentences.len() > 1)..];
    let situation = text::stems(situation);
    let score = |sentence: &str| {
        let words = text::words(sentence);
        let usable = USABLE_WORDS.contains(&words.len()) && !sentence.trim_end().ends_with('?');
        let leans = words.first().is_some_and(|first| LEANING.contains(&first.as_str()));
        let addresses = names.iter().any(|name| sentence.contains(name));
        let hints =
            f32::from(text::mentions(sentence, &ADVICE)) - f32::from(leans) - f32::from(addresses);
        f32::from(usable) + 0.3 * hints + text::overlap(&text::stems(sentence), &situation)
    };
    let scored = candidates.iter().rev().map(|sentence| (sentence, score(&sentence.0)));
    let Some(((best, tags), _)) = scored.max_by(|a, b| a.1.total_cmp(&b.1)) else {
        return String::new();
    };
    let marks = tags.iter().filter(|tag| is_figure_mark(tag)).map(|tag| format!(" [{tag}]"));
    text::capitalised(&text::leading(&text::one_line(best), MOST_WORDS))
        + &marks.collect::<String>()
}

pub fn is_figure_mark(tag: &str) -> bool {
    tag == SUGGESTED || tag.starts_with(WORKING)
}

/// The text without its bracketed tags, and what they hold.
pub fn split_tags(text: &str) -> (String, Vec<&str>) {
    let (mut prose, mut tags, mut rest) = (String::new(), Vec::new(), text);
    while let Some((before, (tag, after))) =
        rest.split_once('[').and_then(|(before, inside)| Some((before, inside.split_once(']')?)))
    {
        prose.push_str(before.trim_end());
        tags.push(tag);
        // A tag may have a full stop on each side.
        rest = after.strip_prefix('.').filter(|_| prose.ends_with('.')).unwrap_or(after);
    }
    ((prose + rest).trim_start().to_owned(), tags)
}

pub fn without_tags(text: &str) -> String {
    split_tags(text).0
}

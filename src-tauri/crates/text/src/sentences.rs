//! Where sentences end.

use unicode_segmentation::UnicodeSegmentation;

use crate::{is_english, one_line};

const SENTENCE_ENDS: [char; 9] = ['.', '!', '?', '…', '。', '！', '？', '।', '؟'];
const CLOSERS: [char; 9] = ['"', '\'', '”', '’', ')', '»', '」', '』', '*'];
const ABBREVIATIONS: [&str; 9] = ["mr.", "mrs.", "ms.", "dr.", "st.", "e.g.", "i.e.", "vs.", "cf."];
/// German writes a day with a point, and the month after it with a capital.
const GERMAN_MONTHS: &str =
    "Januar Jänner Februar März April Mai Juni Juli August September Oktober November Dezember";

fn last_word(text: &str) -> &str {
    let last = text.rsplit(char::is_whitespace).next().unwrap_or_default();
    last.trim_start_matches(|c: char| !c.is_alphanumeric())
}

/// Whether a full stop at the end may yet turn out to be that of "e.g." or of "99.9".
pub fn may_run_on(text: &str) -> bool {
    last_word(text)
        .strip_suffix('.')
        .is_some_and(|word| word.len() == 1 || word.ends_with(char::is_numeric))
}

/// Whether the text stops at the end of a sentence, or of a source tag after one.
pub fn ends_sentence(text: &str) -> bool {
    let text = text.trim_end();
    if let Some(tag) = text.strip_suffix(']').and_then(|rest| rest.rfind('[')) {
        return ends_sentence(&text[..tag]);
    }
    let text = text.trim_end_matches(CLOSERS);
    let line = || text.rsplit('\n').next().unwrap_or_default();
    text.ends_with(SENTENCE_ENDS)
        && !ABBREVIATIONS.contains(&last_word(text).to_lowercase().as_str())
        // The number of an item in a list.
        && line().trim().trim_end_matches('.').parse::<u8>().is_err()
}

fn parts_a_date(before: &str, after: &str) -> bool {
    let day = last_word(before.trim_end()).strip_suffix('.').and_then(|day| day.parse().ok());
    matches!(day, Some(1..=31u8))
        && GERMAN_MONTHS.split(' ').any(|month| after.unicode_words().next() == Some(month))
}

/// Cuts the text into sentences, each with the space after it. A quotation or a tag is never cut,
/// and a tag stays with the sentence before it.
pub fn sentences(text: &str) -> Vec<&str> {
    let (mut found, mut start, mut previous) = (Vec::new(), 0, ' ');
    for (at, next) in text.char_indices() {
        let sentence = &text[start..at];
        let apart = previous.is_whitespace()
            || (!previous.is_ascii()
                && SENTENCE_ENDS.contains(&previous)
                && next.is_alphanumeric());
        if apart && !next.is_whitespace() && ends_sentence(sentence) {
            let goes_on = next == '['
                || next.is_lowercase()
                || unclosed(sentence).is_some()
                || parts_a_date(sentence, &text[at..]);
            if previous == '\n' || !goes_on {
                found.push(sentence);
                start = at;
            }
        }
        previous = next;
    }
    found.extend(Some(&text[start..]).filter(|rest| !rest.trim().is_empty()));
    found
}

/// The sentences of what a person typed, each on one line. Someone who begins one with a small letter
/// does so throughout.
pub fn typed_sentences(text: &str) -> Vec<String> {
    let mut typed = Vec::new();
    for sentence in text.lines().flat_map(sentences) {
        let mut parts = vec![String::new()];
        for word in sentence.split_inclusive(' ') {
            let last = parts.last_mut().expect("it begins with one");
            *last += word;
            // As after "p.m." and "J.".
            let mut between = last_word(word.trim_end()).split('.');
            let is_short = between.all(|it| it.len() < 2 && !it.starts_with(char::is_numeric));
            if ends_sentence(last) && unclosed(last).is_none() && !is_short {
                parts.push(String::new());
            }
        }
        parts.retain(|part| !part.trim().is_empty());
        let first = sentence.chars().find(|c| c.is_alphabetic());
        // One stop before a small letter may be that of "approx.". Other languages have more such words.
        match first.is_some_and(char::is_lowercase) || parts.len() > 2 && is_english(sentence) {
            true => typed.extend(parts.iter().map(|part| one_line(part))),
            false => typed.push(one_line(sentence)),
        }
    }
    typed
}

/// Where a quotation or a bracket opens that the text does not close.
pub fn unclosed(text: &str) -> Option<usize> {
    let mut open: Option<(usize, char)> = None;
    for (at, c) in text.char_indices() {
        open = match (open, c) {
            (None, '"' | '“' | '「' | '«' | '[') => Some((at, c)),
            (Some((_, '[')), ']')
            | (Some((_, '"' | '“')), '"' | '”')
            | (Some((_, '「')), '」')
            | (Some((_, '«')), '»') => None,
            _ => open,
        };
    }
    open.map(|(at, _)| at)
}

/// As many whole sentences as fit in `most` words, or that many words of the first.
pub fn leading(text: &str, most: usize) -> String {
    let mut count = 0;
    let fits = |sentence: &&str| {
        count += sentence.unicode_words().count();
        count <= most
    };
    let whole: String = sentences(text).into_iter().take_while(fits).collect();
    match text.unicode_word_indices().nth(most) {
        Some((end, _)) if whole.is_empty() => {
            format!("{}…", text[..end].trim_end_matches(|c: char| !c.is_alphanumeric()))
        }
        _ => whole.trim_end().to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentences_keep_quotations_tags_and_abbreviations_whole() {
        for expected in [
            &["Ask Dr. Hale. ", "Then go!"][..],
            &["Use a log (e.g. Kafka). ", "Then"],
            &["He said \"Stop. Think.\" ", "I did"],
            &["Endure. [Source: Enchiridion, ch. 5] ", "Then act. ", "And"],
            &["Endure. [Late] ", "Then"],
            &["留下。", "走吧"],
            &["Ich muss bis zum 15. Februar zusagen. ", "Ich bin 29. ", "Mein Vater"],
            &["Do this:\n1. Call him.\n", "2."],
        ] {
            assert_eq!(sentences(&expected.concat()), expected);
        }
    }

    #[test]
    fn a_sentence_ends_only_at_its_end() {
        for text in ["Go.", "Go?” ", "走吧。", "Go. [Source: X]"] {
            assert!(ends_sentence(text), "{text}");
        }
        for text in ["Go,", "Ask Dr.", "Steps:\n1.", "Go [Late]", ""] {
            assert!(!ends_sentence(text), "{text}");
        }
    }

    #[test]
    fn leading_prefers_whole_sentences() {
        assert_eq!(leading("One two. Three four five.", 4), "One two.");
        assert_eq!(leading("One two, three four five.", 2), "One two…");
    }

    #[test]
    fn typed_sentences_end_however_the_next_begins() {
        for parts in [
            &["its on saturday.", "2 weeks ago he told me.", "shes 36.", "do i go?", "help"][..],
            &["I lent him money.", "he left at 3 p.m. on monday.", "do I ask?"],
            &["my son is 7.", "should i move?"],
            &["Vom 15. Februar bis 30. März bin ich nicht da, und ich arbeite ca. drei Tage."],
            &["It is approx. ten miles.", "Do I go?"],
        ] {
            assert_eq!(typed_sentences(&parts.join(" ")), parts);
        }
    }
}

//! Sentences and words.

use std::collections::HashSet;

use unicode_segmentation::UnicodeSegmentation;

const SENTENCE_ENDS: [char; 9] = ['.', '!', '?', '…', '。', '！', '？', '।', '؟'];
const CLOSERS: [char; 9] = ['"', '\'', '”', '’', ')', '»', '」', '』', '*'];
const ABBREVIATIONS: [&str; 9] = ["mr.", "mrs.", "ms.", "dr.", "st.", "e.g.", "i.e.", "vs.", "cf."];
const COMMON: &str = "a about all also am an and any are as at be because been but by can could did do does for from had has \
    have he her here him his how i if in into is it its just may me might more must my no nor not of on one only or our \
    she should so some than that the their them then there these they this those to too up us was we were what when \
    where whether which while who why will with would you your yours yourself";

/// The text with Unix line ends and ordinary spaces, without a terminal's colour codes, and with no
/// control characters but newline and tab.
pub fn plain(text: &str) -> String {
    let keep = |c: char| match c {
        '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => Some('\n'),
        '\t' => Some(c),
        '\u{a0}' => Some(' '),
        '\u{feff}' | '\u{fffe}' | '\u{ffff}' => None,
        _ => (!c.is_control() && !reorders(c)).then_some(c),
    };
    // By line, since a code that never ends would take all the rest with it.
    let lines: Vec<_> = text.split('\n').map(console::strip_ansi_codes).collect();
    lines.join("\n").replace("\r\n", "\n").chars().filter_map(keep).collect()
}

/// Whether a character makes what follows it show in another order than it is written in.
pub fn reorders(c: char) -> bool {
    matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub fn one_line(text: &str) -> String {
    plain(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Lower-case words. A Chinese character counts as one.
pub fn words(text: &str) -> Vec<String> {
    text.unicode_words().map(|word| word.to_lowercase().replace('’', "'")).collect()
}

/// Whether any of the phrases, each lower-case words with one space between, stands in the text.
pub fn mentions(text: &str, phrases: &[&str]) -> bool {
    count_mentions(text, phrases) > 0
}

pub fn count_mentions(text: &str, phrases: &[&str]) -> usize {
    let text = format!(" {} ", words(text).join(" "));
    phrases.iter().filter(|phrase| text.contains(&format!(" {phrase} "))).count()
}

/// The words that carry meaning, cut short so that forms of one word match.
pub fn stems(text: &str) -> HashSet<String> {
    let meaningful =
        words(text).into_iter().filter(|word| !COMMON.split(' ').any(|common| common == word));
    meaningful
        .map(|word| word.trim_end_matches("'s").trim_end_matches('s').chars().take(5).collect())
        .collect()
}

/// The cosine of two texts' sets of stems.
pub fn overlap(a: &str, b: &str) -> f32 {
    let (a, b) = (stems(a), stems(b));
    a.intersection(&b).count() as f32 / ((a.len() * b.len()).max(1) as f32).sqrt()
}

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
    let last = last_word(text).to_lowercase();
    let list_number = text
        .rsplit('\n')
        .next()
        .is_some_and(|line| line.trim().trim_end_matches('.').parse::<u8>().is_ok());
    text.ends_with(SENTENCE_ENDS) && !ABBREVIATIONS.contains(&last.as_str()) && !list_number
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
            let goes_on = next == '[' || next.is_lowercase() || unclosed(sentence).is_some();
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

/// What follows the mark, if the line is an item of a list.
pub fn bullet(line: &str) -> Option<&str> {
    let numbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = match numbered.len() < line.len() {
        true => numbered.strip_prefix(['.', ')']),
        false => line.strip_prefix(['-', '*', '+', '•', '–']),
    };
    rest.filter(|rest| rest.starts_with(char::is_whitespace)).map(str::trim_start)
}

/// "1 round", "2 rounds".
pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// The name, or if that is taken, the first that is not of `name`, `joint` and a number from 2.
pub fn numbered(name: &str, joint: char, is_taken: impl Fn(&str) -> bool) -> String {
    let later = (2..).map(|number| format!("{name}{joint}{number}"));
    std::iter::once(name.to_owned()).chain(later).find(|free| !is_taken(free)).unwrap_or_default()
}

/// Replaces a name wherever it stands as whole words.
pub fn replace_name(text: &str, name: &str, with: &str) -> String {
    let (mut replaced, mut done) = (String::new(), 0);
    for (at, _) in text.match_indices(name) {
        let end = at + name.len();
        if !text[..at].ends_with(char::is_alphanumeric)
            && !text[end..].starts_with(char::is_alphanumeric)
        {
            replaced.extend([&text[done..at], with]);
            done = end;
        }
    }
    replaced + &text[done..]
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// "A", "A and B", "A, B and C".
pub fn listed(names: &[&str]) -> String {
    match names {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => names.concat(),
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
    fn plain_text_has_no_terminal_codes_and_keeps_its_lines() {
        let pasted = "\u{1b}[1;31m\u{1b}[Kred\u{1b}[m\u{a0}a[1m\r\nb\u{c}c\0\u{1b}]0;cut\nd";
        assert_eq!(plain(pasted), "red a[1m\nb\nc\nd");
        assert_eq!(one_line(pasted), "red a[1m b c d");
    }

    #[test]
    fn plain_text_reads_in_the_order_in_which_it_is_written() {
        assert_eq!(plain("pay \u{202e}001\u{202c} \u{2067}שלום\u{2069}"), "pay 001 שלום");
    }

    #[test]
    fn leading_prefers_whole_sentences() {
        assert_eq!(leading("One two. Three four five.", 4), "One two.");
        assert_eq!(leading("One two, three four five.", 2), "One two…");
    }
}

//! Telling a card's description from the example dialogue that many authors put in the same field.

use conclave_text as text;
use itertools::Itertools;

use super::macros::USER;

/// Begins an example.
pub const START: &str = "<START>";
/// Ends one, in cards from Character.AI.
const END: &str = "END_OF_DIALOG";
const MOST_LABEL_WORDS: usize = 4;

#[derive(Default)]
pub struct Parted {
    pub prose: String,
    pub dialogue: String,
    /// The character's first turn.
    pub speech: String,
}

impl Parted {
    pub fn new(text: &str, names: &[&str]) -> Self {
        let is_own = |label: &str| names.iter().any(|name| begins_with(name, label));
        let is_own_turn = |line: &str| labelled(line).is_some_and(|(label, _)| is_own(label));
        let lines = || text.lines().map(str::trim).filter(|line| !line.is_empty());
        // Anyone else, such as an interviewer, is known by being answered.
        let answered = lines().tuple_windows().filter(|(_, next)| is_own_turn(next));
        let answered = answered.filter_map(|(line, _)| labelled(line)).into_group_map();
        let is_other = |label: &str| {
            let is_speech = |said: &[&str]| {
                said.len() > 1 || said[0].ends_with(['?', '？']) || is_acted(said[0])
            };
            label.eq_ignore_ascii_case(USER)
                || answered.get(label).is_some_and(|said| is_speech(said))
        };
        // A colon within a name ends no label.
        let is_named = |line: &str| {
            let mut rests = names
                .iter()
                .filter_map(|name| line.strip_prefix(name).filter(|_| name.contains(':')));
            rests.any(|rest| !rest.starts_with(':'))
        };
        let turn = |line| {
            labelled(line)
                .filter(|(label, _)| !is_named(line) && (is_own(label) || is_other(label)))
        };
        // A lone "Ione: a pilot" is a description.
        let has_turns = text.contains(START)
            || lines().filter_map(turn).enumerate().any(|(at, (_, said))| at > 0 || is_acted(said));

        let (mut parted, mut in_dialogue, mut after_blank) = (Self::default(), false, false);
        for whole in text.lines() {
            let line = whole.trim();
            let bare = line.trim_start_matches(START).trim_start();
            let turn = turn(bare).filter(|_| has_turns);
            if line == END {
                in_dialogue = false;
                continue;
            } else if turn.is_some() || line.starts_with(START) {
                in_dialogue = true;
            } else if !line.is_empty() {
                let is_apart = after_blank || names.iter().any(|name| begins_with(line, name));
                let is_entry = line.starts_with(['[', '{', '#']) || labelled(line).is_some();
                in_dialogue &= !is_entry && (!is_apart || is_acted(line));
            }
            after_blank = line.is_empty();
            match turn {
                Some((label, said)) if is_own(label) && parted.speech.is_empty() => {
                    parted.speech = said.to_owned();
                }
                _ => {}
            }
            let part = if in_dialogue { &mut parted.dialogue } else { &mut parted.prose };
            part.extend([&whole.replace(START, ""), "\n"]);
        }
        parted.prose = parted.prose.trim().to_owned();
        parted
    }

    /// The prose for the short card: lists of traits lose their brackets, and each gets an end, since
    /// the card is one line.
    pub fn summary(&self) -> String {
        let lines = self.prose.lines().map(|line| {
            let bare = unbracketed(line.trim());
            (bare.len() < line.trim().len(), bare)
        });
        let (mut summary, mut lines) = (String::new(), lines.peekable());
        while let Some((is_list, line)) = lines.next() {
            let is_before_entry =
                lines.peek().is_some_and(|(is_list, next)| *is_list || labelled(next).is_some());
            let is_entry = !line.starts_with('#') && (is_list || is_before_entry);
            let is_open = line.ends_with(char::is_alphanumeric) || line.ends_with(')');
            summary.extend([line.as_str(), if is_entry && is_open { ".\n" } else { "\n" }]);
        }
        summary.trim().to_owned()
    }
}

/// As whole words: "Ione" begins "Ione Marsh", and "Io" does not.
fn begins_with(text: &str, start: &str) -> bool {
    text.split_at_checked(start.len()).is_some_and(|(head, rest)| {
        head.eq_ignore_ascii_case(start) && !rest.starts_with(char::is_alphanumeric)
    })
}

/// The few words before a colon, and what follows it.
fn labelled(line: &str) -> Option<(&str, &str)> {
    let (label, rest) = line.split_once([':', '：'])?;
    let rest = rest.strip_prefix("**").filter(|_| label.starts_with("**")).unwrap_or(rest);
    let label = label.trim_matches(['*', ' ']);
    let is_short = label.split_whitespace().nth(MOST_LABEL_WORDS).is_none();
    (is_short && label.starts_with(char::is_alphanumeric)).then_some((label, rest.trim()))
}

/// Whether it opens with an *action* or a quotation, or holds quoted speech.
fn is_acted(line: &str) -> bool {
    let is_action =
        line.strip_prefix('*').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    let ends_speech = |(before, c)| matches!((before, c), (',' | '.' | '!' | '?', '"' | '”'));
    is_action
        || line.starts_with(['"', '“', '「', '«'])
        || line.chars().tuple_windows().any(ends_speech)
}

/// A list's brackets can be lines apart, and one of them is often missing.
fn unbracketed(line: &str) -> String {
    let bare = match (line.strip_prefix('['), line.strip_suffix(']')) {
        (Some(_), Some(_)) => &line[1..line.len() - 1],
        (Some(rest), None) if text::unclosed(line) == Some(0) => rest,
        (None, Some(rest)) if !rest.contains('[') => rest,
        _ => return line.to_owned(),
    };
    bare.replace("] [", "; ").replace("][", "; ").trim().to_owned()
}

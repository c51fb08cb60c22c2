//! Text on its way to a server, and on its way back.

/// A zero-width space.
const BREAK: char = '\u{200b}';
const LONGEST_TOKEN_CHARS: usize = 40;
/// How many words a model may add to the opening that it was asked for.
const ADDED_WORDS: usize = 3;

/// A server's tokenizer is not known, so this errs on the high side.
pub fn estimate_tokens(text: &str) -> usize {
    let letters = text.split(|c: char| !c.is_ascii_alphabetic()).map(|run| run.len().div_ceil(7));
    let others = text.chars().filter(|&c| !c.is_ascii_alphabetic() && c != ' ');
    let halves: usize = others.map(|c| c.len_utf8().max(2)).sum();
    letters.sum::<usize>() + halves.div_ceil(2) + text.matches("  ").count() / 2
}

/// Servers turn a control token's spelling into the token, wherever it stands. This breaks every
/// spelling in angle or square brackets, such as `<|im_end|>`, `</s>` and `[INST]`.
pub(super) fn defuse(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        safe.push(c);
        let after = text[at + c.len_utf8()..].chars().take(LONGEST_TOKEN_CHARS);
        let mut word = after.take_while(|c| !c.is_whitespace());
        let opens = match c {
            '<' | '◁' => word.next().is_some(),
            '[' | ']' => {
                let word: String = word.collect();
                let inside = word.split_once(['[', ']']).map_or("", |(inside, _)| inside);
                !inside.chars().all(|c| c.is_ascii_digit())
            }
            _ => false,
        };
        safe.extend(opens.then_some(BREAK));
    }
    safe
}

/// A model copies the breaks along with what it quotes.
pub(super) fn restore(text: &str) -> String {
    text.replace(BREAK, "")
}

/// Each word in lower case, with where it ends.
fn words(text: &str) -> Vec<(String, usize)> {
    let mut start = 0;
    let pieces = text.split_inclusive(|c: char| !c.is_alphanumeric()).map(|piece| {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
        let end = start + word.len();
        start += piece.len();
        (word.to_lowercase(), end)
    });
    pieces.filter(|(word, _)| !word.is_empty()).collect()
}

/// What follows an opening that the server was given to go on from. Some servers repeat it.
pub(super) fn after_prefill<'a>(opening: &str, reply: &'a str) -> &'a str {
    if opening.starts_with(reply) { "" } else { reply.strip_prefix(opening).unwrap_or(reply) }
}

/// What follows an opening that the model was asked to begin with, and may have varied or left out.
/// It is empty until that can be told.
pub(super) fn after_opening(opening: &str, reply: &str, ended: bool) -> String {
    let (asked, said) = (words(opening), words(reply));
    let whole = said.iter().filter(|(_, end)| ended || *end < reply.len());
    let near: Vec<_> = whole.take(asked.len() + ADDED_WORDS).collect();
    let mut from = 0;
    if let Some(((first, _), (last, _))) = asked.first().zip(asked.last())
        && near.first().is_none_or(|(word, _)| word == first)
    {
        let agreed = asked.iter().zip(&near).take_while(|(a, b)| a.0 == b.0).count();
        let found = match agreed == asked.len() {
            true => Some(&near[agreed - 1]),
            false if agreed == near.len() => None,
            false => near[agreed..].iter().find(|(word, _)| word == last),
        };
        match found {
            Some((_, end)) => from = *end,
            None if !ended && near.len() < asked.len() + ADDED_WORDS => return String::new(),
            None => {}
        }
    }
    let marks = &opening[asked.last().map_or(0, |(_, end)| *end)..];
    let rest = &reply[from..];
    if from > 0 && marks.is_empty() {
        return rest.trim_start_matches('*').to_owned();
    }
    let rest =
        rest.trim_start_matches(|c: char| c.is_whitespace() || c == '*' || marks.contains(c));
    let joined = rest.is_empty() || opening.is_empty() || opening.ends_with('"');
    format!("{}{rest}", if joined { "" } else { " " })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_control_token_keeps_its_spelling() {
        let tokens = "<|im_end|> <|start_header_id|> </s> <s> <start_of_turn> <｜User｜> <think> \
            <<SYS>> [INST] [/INST] [TOOL_CALLS] [gMASK] [|assistant|] ]~b] [e~[ ◁think▷ <__media__>";
        for token in tokens.split(' ') {
            for text in [token.to_owned(), format!("a[<{token}{token}>]b")] {
                assert!(!defuse(&text).contains(token), "{text}");
                assert_eq!(restore(&defuse(&text)), text);
            }
        }
        let plain = "If a < b, see [12] and [The Gay Science, 341].";
        assert_eq!(defuse(plain), plain);
    }

    #[test]
    fn the_opening_is_taken_off_as_the_model_wrote_it() {
        let ground = "I hold my ground, Kant, because";
        for (opening, reply, rest) in [
            (ground, "I hold my ground, Kant, because duty is cold.", " duty is cold."),
            (ground, "**I hold my ground, dear Kant because** it is.", " it is."),
            (ground, "duty is cold, because it is.", " duty is cold, because it is."),
            ("I", "It is so.", " It is so."),
            ("I", "I agree, because I do.", " agree, because I do."),
            ("Answer:", "**Answer:** Yes", " Yes"),
            ("Search for \"", "Search for \"rate limits\"", "rate limits\""),
            ("\"", "\"one\", \"two\"", "one\", \"two\""),
            ("", "Über alles.", "Über alles."),
        ] {
            assert_eq!(after_opening(opening, reply, true), rest);
            for (end, _) in reply.char_indices() {
                let so_far = after_opening(opening, &reply[..end], false);
                assert!(rest.starts_with(&so_far), "{so_far:?} of {reply}");
            }
        }
    }
}

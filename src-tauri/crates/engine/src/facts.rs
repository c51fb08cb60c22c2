//! Which tokens the penalty on repeats has to spare.
//!
//! A penalty makes a model take its second choice. Between words that is another phrasing, but in a
//! figure, a name or a quotation it is another fact.

/// Whether `token` may be part of a fact, after the two tokens `before` it. `given` is the user's words
/// and documents. Any word of theirs may be a fact: nothing marks "forty" or "nginx" as one.
pub fn is_spared(given: &str, before: [&[u8]; 2], token: &[u8]) -> bool {
    let (given, word) = (given.as_bytes(), token.trim_ascii());
    // The end of a figure counts too: put off from ending, a model would add digits.
    let in_figure = before.iter().chain([&token]).any(|is| is.iter().any(u8::is_ascii_digit));
    // Where each digit is a token, so is the space before the first.
    let before_figure = token == b" ";
    let in_word = token.first().is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let is_capital = word.first().is_some_and(u8::is_ascii_uppercase);
    // Other scripts may have no spaces between their words.
    let begins_word =
        |at: usize| !word.is_ascii() || at == 0 || !given[at - 1].is_ascii_alphanumeric();
    in_figure
        || before_figure
        || in_word
        || is_capital
        || places(given, word).any(begins_word)
        || places(given, &[before[1], token].concat()).next().is_some()
}

/// Where `part` stands in `text`. An empty one stands nowhere.
fn places(text: &[u8], part: &[u8]) -> impl Iterator<Item = usize> {
    let windows = text.windows(part.len().max(1)).enumerate();
    windows.filter(move |&(_, window)| window == part).map(|(at, _)| at)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether the last of three tokens, parted by bars, is spared.
    fn spared(tokens: &str) -> bool {
        let given = "We owe $1,184,750 to Okonkwo by 14 de enero. Set max_retries. 张伟说过 \
            sarah has forty (-15%) and will not\nexceed it. Use --force.";
        let tokens: Vec<_> = tokens.split('|').map(str::as_bytes).collect();
        is_spared(given, [tokens[0], tokens[1]], tokens[2])
    }

    #[test]
    fn figures_names_dates_identifiers_and_quotations_are_spared() {
        for tokens in [
            " sum| of| $",
            " of| $|1",
            "1|8|4",
            "8|4|,",
            "5|0| is",
            "0|.| the",
            " and| then| Ok",
            " then| Ok|onk",
            " el| de| enero",
            " raise| the| max",
            " the| max|_retries",
            "你|问|张伟",
            " \"|We| owe",
            " talk| to| sar",
            " sum| of| forty",
            " margin| of| -",
            " margin| of| ",
            " run| with| --",
            " will| not| exceed",
        ] {
            assert!(spared(tokens), "{tokens}");
        }
    }

    #[test]
    fn a_models_own_phrases_are_not() {
        for tokens in [" the| heart| of", " you| should| ask", " of| that|.", "你|问|什么"] {
            assert!(!spared(tokens), "{tokens}");
        }
    }
}

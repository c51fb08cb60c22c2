//! Which tokens the penalty on repeats has to spare.
//!
//! A penalty makes a model take its second choice. Between words that is another phrasing, but in a
//! figure, a name or a quotation it is another fact.

pub struct Facts<'a> {
    /// The user's words and documents.
    given: &'a str,
    /// Those of its words that are more than lower-case ASCII letters, such as `max_retries`.
    unusual: Vec<&'a [u8]>,
}

fn contains(text: &[u8], part: &[u8]) -> bool {
    !part.is_empty() && text.windows(part.len()).any(|window| window == part)
}

impl<'a> Facts<'a> {
    pub fn new(given: &'a str) -> Self {
        let words = given.split_whitespace();
        let words =
            words.map(|word| word.trim_matches(|c: char| c.is_ascii_punctuation() && c != '$'));
        let unusual = words.filter(|word| !word.bytes().all(|byte| byte.is_ascii_lowercase()));
        Self { given, unusual: unusual.map(str::as_bytes).collect() }
    }

    /// Whether `token` may be part of a fact, after the two tokens `before` it.
    pub fn spare(&self, before: [&[u8]; 2], token: &[u8]) -> bool {
        let word = token.trim_ascii();
        // The end of a figure counts too: put off from ending, a model would add digits.
        let in_figure = before.iter().chain([&token]).any(|is| is.iter().any(u8::is_ascii_digit));
        let in_word =
            token.first().is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let is_capital = word.first().is_some_and(u8::is_ascii_uppercase);
        let is_unusual = |known: &&[u8]| match word.is_ascii() {
            true => !word.is_empty() && known.starts_with(word),
            false => contains(known, word),
        };
        in_figure
            || in_word
            || is_capital
            || self.unusual.iter().any(is_unusual)
            || contains(self.given.as_bytes(), &[before[1], token].concat())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether the last of three tokens, parted by bars, is spared.
    fn spared(tokens: &str) -> bool {
        let given = "We owe $1,184,750 to Okonkwo by 14 de enero. Set max_retries. 张伟说过";
        let tokens: Vec<_> = tokens.split('|').map(str::as_bytes).collect();
        Facts::new(given).spare([tokens[0], tokens[1]], tokens[2])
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
        ] {
            assert!(spared(tokens), "{tokens}");
        }
    }

    #[test]
    fn a_models_own_phrases_are_not() {
        for tokens in [" the| heart| of", " you| should| owe", " of| it|.", "你|问|什么"] {
            assert!(!spared(tokens), "{tokens}");
        }
    }
}

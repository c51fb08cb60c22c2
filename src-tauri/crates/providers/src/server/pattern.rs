//! Holds a server's reply to its pattern, whatever the server did or did not do about that.

use conclave_engine::Finish;
use regex_automata::{
    Anchored, Input, MatchKind,
    hybrid::dfa::{Cache, DFA},
};
use regex_syntax::hir::{Hir, literal::Extractor};
use serde_json::Value;

use super::{Error, Result, stream::Chance};

/// The field of a JSON reply that holds a choice.
pub(super) const ANSWER: &str = "answer";
const MOST_OPTIONS: usize = 10_000;
/// Options of one character each, such as digits, are parsed as a class. All 26 letters are not options.
const MOST_IN_CLASS: usize = 25;

pub(super) struct Pattern<'a> {
    pub source: &'a str,
    pub tree: Hir,
    /// Every match begins with one of these.
    pub starts: Vec<String>,
    /// Whether `starts` are all the matches that there are.
    pub is_choice: bool,
}

/// Follows a text that is not a choice.
pub(super) struct Matcher {
    /// It dies at the first byte that no match has.
    whole: (DFA, Cache),
    longest: (DFA, Cache),
}

fn unusable<T>(_cause: T) -> Error {
    Error::Given("the form of an answer cannot be checked")
}

/// Without what a chat model puts around a word.
fn bare(text: &str) -> String {
    text.trim_matches(|c: char| c.is_whitespace() || "*`\"'“”.".contains(c)).to_lowercase()
}

impl<'a> Pattern<'a> {
    pub fn new(source: &'a str) -> Result<Self> {
        let tree = regex_syntax::parse(source).map_err(unusable)?;
        let mut extractor = Extractor::new();
        extractor
            .limit_class(MOST_IN_CLASS)
            .limit_literal_len(usize::MAX)
            .limit_total(MOST_OPTIONS);
        let found = extractor.extract(&tree);
        let starts = found.literals().into_iter().flatten();
        let starts = starts.map(|start| String::from_utf8_lossy(start.as_bytes()).into_owned());
        Ok(Self { source, starts: starts.collect(), is_choice: found.is_exact(), tree })
    }

    /// The option that a reply is. One that only resembles an option, or begins like one, is none.
    pub fn chosen(&self, reply: &str) -> Option<&str> {
        let json = serde_json::from_str::<Value>(reply).unwrap_or_default();
        let line = json[ANSWER].as_str().unwrap_or(reply).trim().lines().next()?;
        let options = || self.starts.iter().map(String::as_str);
        options()
            .find(|option| option.trim() == line)
            .or_else(|| options().find(|option| bare(option) == bare(line)))
    }

    /// The share of the option that was chosen, among those that its first token and that token's
    /// rivals begin.
    pub fn sureness(&self, chosen: &str, tokens: &[Vec<Chance>]) -> Option<f32> {
        let begins = |option: &str, token: &str| {
            !bare(token).is_empty() && bare(option).starts_with(&bare(token))
        };
        // From the end, since an opening or a thought may have the same word.
        let first = (0..tokens.len()).rev().find(|&at| {
            let rest: String = tokens[at..].iter().map(|token| token[0].0.as_str()).collect();
            begins(chosen, &tokens[at][0].0) && bare(&rest).starts_with(&bare(chosen))
        })?;
        let share = |fits: &dyn Fn(&str) -> bool| -> f32 {
            tokens[first].iter().filter(|(token, _)| fits(token)).map(|(_, chance)| chance).sum()
        };
        let any = share(&|token| self.starts.iter().any(|option| begins(option, token)));
        Some(share(&|token| begins(chosen, token)) / any).filter(|share| share.is_finite())
    }

    pub fn matcher(&self) -> Result<Matcher> {
        let automaton = |pattern: &str| {
            let config = DFA::config().match_kind(MatchKind::All).skip_cache_capacity_check(true);
            let dfa = DFA::builder().configure(config).build(pattern).map_err(unusable)?;
            let cache = dfa.create_cache();
            Ok((dfa, cache))
        };
        Ok(Matcher {
            whole: automaton(&format!(r"(?:{})\z", self.source))?,
            longest: automaton(self.source)?,
        })
    }
}

impl Matcher {
    /// Whether the text is a match, or the beginning of one.
    pub fn allows(&mut self, text: &str) -> bool {
        let (dfa, cache) = &mut self.whole;
        let start = dfa.start_state_forward(cache, &Input::new(text).anchored(Anchored::Yes));
        let end = start.ok().and_then(|start| {
            text.bytes().try_fold(start, |state, byte| dfa.next_state(cache, state, byte).ok())
        });
        end.is_some_and(|state| !state.is_dead())
    }

    /// Mends what is no fault of the words: bold type, and the space or the line break that a server trims.
    pub fn tidy(&mut self, text: String) -> String {
        let plain = if self.allows(&text) { text } else { text.replace("**", "") };
        match self.allows(&plain[..plain.ceil_char_boundary(1)]) {
            true => plain,
            false if !self.allows(" ") && self.allows("\n") => format!("\n{}", plain.trim_start()),
            false => format!(" {}", plain.trim_start()),
        }
    }

    /// As much of a reply as can be accepted. One that was ended early need only begin a match, as
    /// on this computer. One that ran on is kept up to its match, unless that ends inside a word.
    pub fn accepted<'t>(&mut self, text: &'t str, finish: Finish) -> Option<&'t str> {
        if finish != Finish::Ended && self.allows(text) {
            return Some(text);
        }
        let (dfa, cache) = &mut self.longest;
        let found = dfa.try_search_fwd(cache, &Input::new(text).anchored(Anchored::Yes)).ok()??;
        let (kept, rest) = text.split_at_checked(found.offset())?;
        let in_word =
            kept.ends_with(char::is_alphanumeric) && rest.starts_with(char::is_alphanumeric);
        (!in_word).then_some(kept)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_gets_back_its_first_line_break() {
        let mut matcher = Pattern::new(r"(\n- (tea|cups))+").unwrap().matcher().unwrap();
        assert_eq!(matcher.tidy(" - tea\n- cups".into()), "\n- tea\n- cups");
    }

    #[test]
    fn only_an_option_is_a_choice() {
        let pattern = Pattern::new(r" ((1|2)|No|It is 3\x2a4 m\x2e)").unwrap();
        assert!(pattern.is_choice);
        for (reply, option) in [
            ("2", Some(" 2")),
            ("**no.**\n\nIt fails.", Some(" No")),
            (r#"{"answer": "No"}"#, Some(" No")),
            ("\"It is 3*4 m.\"", Some(" It is 3*4 m.")),
            ("It is 3*5 m.", None),
            ("It is", None),
            ("3", None),
            ("12", None),
            ("-1", None),
            ("1 or 2", None),
            ("Not sure", None),
            (r#"{"answer": "3"}"#, None),
            ("", None),
        ] {
            assert_eq!(pattern.chosen(reply), option, "{reply}");
        }
    }

    #[test]
    fn a_text_is_accepted_only_as_far_as_it_fits() {
        let pattern = Pattern::new(r" None| (agree|differ), because [^\n*]{5,}").unwrap();
        assert!(!pattern.is_choice);
        assert_eq!(pattern.starts, [" None", " agree, because ", " differ, because "]);
        let mut matcher = pattern.matcher().unwrap();
        for (reply, finish, kept) in [
            ("agree, because **ça va**.", Finish::Ended, Some(" agree, because ça va.")),
            (" agree, because it is.\n- More", Finish::Ended, Some(" agree, because it is.")),
            (" agree, because it", Finish::Capped, Some(" agree, because it")),
            (" agree, because it", Finish::Ended, None),
            (" abstain, because it is so.", Finish::Capped, None),
            (" Nonetheless", Finish::Ended, None),
        ] {
            let text = matcher.tidy(reply.into());
            assert_eq!(matcher.accepted(&text, finish), kept, "{reply}");
        }
    }

    #[test]
    fn sureness_is_the_share_among_the_options() {
        let token = |chances: &[(&str, f32)]| chances.iter().map(|c| (c.0.into(), c.1)).collect();
        let tokens = [
            token(&[("Answer", 0.9), ("No", 0.1)]),
            token(&[(":", 1.0)]),
            token(&[(" Yes", 0.2), (" The", 0.5), (" No", 0.1), (" yes", 0.1)]),
            token(&[(".", 1.0)]),
        ];
        let pattern = Pattern::new(" (Yes|No)").unwrap();
        assert!((pattern.sureness(" Yes", &tokens).unwrap() - 0.75).abs() < 1e-6);
        assert_eq!(pattern.sureness(" Yes", &[]), None);
    }
}

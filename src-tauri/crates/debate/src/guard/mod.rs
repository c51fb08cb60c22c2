//! Stands between a model's words and everyone else: while they stream, and once they have ended.

mod attribution;
mod case;
mod figures;
mod sum;

use std::collections::HashSet;

pub(crate) use attribution::Sources;
pub use attribution::{NoShelf, Quotable};
pub(crate) use case::{first_person, said_back, takes_their_life};
use conclave_record::{Body, Citation, Place, Turn, without_tags};
use conclave_text as text;
pub(crate) use figures::{Figures, is_close};
pub(crate) use sum::{CALENDAR, Sum, in_digits};

use crate::checker::Checker;

/// Copying is measured in runs of this many words.
const RUN: usize = 4;
/// A turn with more of its runs in earlier text than this is tried again.
const COPIED_TURN: f32 = 0.3;
/// A sentence with more of its runs in earlier text than this is dropped.
const COPIED_SENTENCE: f32 = 0.6;
/// A speaker's label is never longer than this many words.
const LABEL_WORDS: usize = 3;
const STRAY: &str = "it gave a figure that nobody had given it";
const TRAILERS: [&str; 18] = [
    ", ensuring ",
    ", allowing ",
    ", leveraging ",
    ", thereby ",
    ", making ",
    ", or whether ",
    ", or if ",
    ", and whether ",
    ", and that ",
    ", with ",
    ", as ",
    ", and they ",
    ", which ",
    ", including ",
    ", implying ",
    ", suggesting ",
    ", emphasizing ",
    ", whereas ",
];
/// A terse sentence has at least this many words of the model's own.
const TERSE_WORDS: usize = 8;
const ALWAYS_SPEAKERS: [&str; 6] =
    ["moderator", "user", "assistant", "person", "the person", "system"];

#[derive(Debug, Clone, Default)]
pub struct Guard {
    pub(crate) own_names: Vec<String>,
    pub(crate) other_names: Vec<String>,
    pub(crate) opening: String,
    /// Earlier turns, which this one must not copy.
    pub(crate) earlier: Vec<String>,
    /// None for an answer that is used as it is.
    pub(crate) sources: Option<Sources>,
    pub(crate) most_sentences: Option<usize>,
    /// The mark to end it with before a trailing clause, with which a model would run on.
    pub(crate) terse: Option<&'static str>,
    /// What the user has said, when the turn may add no name or relative to it.
    pub(crate) facts: Option<String>,
    /// The sentences of the user's case, which it may not take for its own.
    pub(crate) particulars: Vec<String>,
    /// Words with which it may not speak of the case.
    pub(crate) avoided: Vec<String>,
    /// Whether it does without "I", as one who urges a course should: "Stay, because" goes on to "I keep my word".
    pub(crate) is_impersonal: bool,
    /// Whether it may not contradict them either. Outside a decision they may be the very beliefs to dispute.
    pub(crate) takes_as_given: bool,
    pub(crate) figures: Option<Figures>,
    /// Whether a sentence that is refused for a figure is dropped, rather than the turn rejected.
    pub(crate) drops_figures: bool,
    /// On the last attempt a turn is mended as far as it can be, and not rejected.
    pub(crate) last_attempt: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Review {
    Accepted {
        text: String,
        citations: Vec<Citation>,
    },
    Rejected {
        why: &'static str,
    },
    /// Rejected for a figure.
    Stray {
        sentence: String,
        figure: String,
    },
    Failed {
        cause: &'static str,
    },
}

impl Review {
    /// The entry for a call to a model that wrote `raw`. It is a turn even if nobody is to read it.
    pub fn into_body(self, turn: Turn, raw: &str) -> Body {
        let (why, failed, stray) = match self {
            Self::Accepted { text, citations } => {
                return Body::Turn(Box::new(Turn { text, citations, ..turn }));
            }
            Self::Rejected { why } => (why, false, None),
            Self::Stray { sentence, figure } => (STRAY, false, Some([sentence, figure])),
            Self::Failed { cause } => (cause, true, None),
        };
        let place = Place { hidden: true, ..turn.place };
        Body::Turn(Box::new(Turn {
            place,
            text: text::plain(raw),
            rejected: Some(why.into()),
            stray,
            failed,
            ..turn
        }))
    }
}

impl Guard {
    /// The words that a sampler should not choose.
    pub fn unchosen(&self) -> Vec<String> {
        self.avoided.iter().cloned().chain(self.is_impersonal.then(|| "I".into())).collect()
    }

    /// What may be shown of a reply under way, and whether the model should stop. `long` says that
    /// the reply has reached its aim.
    pub fn listen(&self, reply: &str, long: bool) -> (String, bool) {
        if self.sources.is_none() {
            return (String::new(), false);
        }
        let whole = self.whole(reply);
        let (own, strayed) = self.own_words(&whole);
        let sentences = text::sentences(own);
        let full = self.most_sentences.is_some_and(|most| sentences.len() > most);
        let at_an_end = text::ends_sentence(own)
            && text::unclosed(own.rsplit('\n').next().unwrap_or(own)).is_none();
        // Technical text has full stops inside words, so there only the next sentence shows an end.
        let ended = match self.is_technical() {
            true => {
                long && sentences.len() > 1
                    && sentences.last().is_some_and(|last| !last.trim().contains(' '))
            }
            false => {
                at_an_end
                    && !text::may_run_on(own)
                    && (long || Some(sentences.len()) == self.most_sentences)
            }
        };
        let enough = strayed || full || ended || self.runs_on(reply).is_some();

        // Held back: what may yet turn out to be a label, and what has not been checked.
        let last = sentences.last().map_or("", |last| last.rsplit('\n').next().unwrap_or(last));
        let unsure =
            !at_an_end && !strayed && (full || text::words(last).len() <= self.longest_label());
        let shown = if unsure { own.strip_suffix(last).unwrap_or(own) } else { own };
        let shown = shown.split(['"', '“', '「', '«', '[']).next().unwrap_or_default();
        let taken = text::sentences(shown).into_iter().find(|it| self.is_usurping(it));
        let shown = taken.and_then(|taken| shown.split_once(taken)).map_or(shown, |parts| parts.0);
        let strange = self.figures.iter().flat_map(|figures| figures.strange(shown)).next();
        let shown = strange.map_or(shown, |figure| &shown[..figure.range.start]);
        (shown.trim_end().to_owned(), enough)
    }

    pub fn review(&self, reply: &str, shelf: &dyn Quotable, checker: &dyn Checker) -> Review {
        let Some(sources) = &self.sources else {
            return Review::Accepted {
                text: format!("{}{reply}", self.opening).trim().to_owned(),
                citations: Vec::new(),
            };
        };
        let whole = self.whole(reply);
        let own = unwrapped(self.own_words(&whole).0).replace("**", "");
        if text::words(&own).len() <= text::words(&self.opening).len() {
            return Review::Failed { cause: "it said nothing" };
        }
        let mut sentences: Vec<String> =
            text::sentences(&own).into_iter().map(str::to_owned).collect();
        sentences.truncate(self.most_sentences.unwrap_or(usize::MAX));
        match sentences.pop_if(|last| !text::ends_sentence(last)) {
            Some(unfinished) if sentences.is_empty() && self.last_attempt => {
                sentences.push(
                    unfinished.trim_end_matches(|c: char| !c.is_alphanumeric()).to_owned() + "…",
                );
            }
            Some(_) if sentences.is_empty() => {
                return Review::Rejected { why: "it did not finish a sentence" };
            }
            _ => {}
        }
        if self.facts.as_ref().is_some_and(|facts| sentences.iter().any(|it| invents(it, facts))) {
            return self.refuse("it invented a fact about the user");
        }
        let mut untrue = None;
        sentences.retain(|sentence| {
            // As it would be shown: what it only pretends to quote has lost its marks.
            let why = self.falsehood(&sources.check(sentence, shelf, &mut Vec::new()), checker);
            untrue = untrue.or(why);
            why.is_none()
        });
        if let Some(why) = untrue.filter(|_| !self.last_attempt || sentences.is_empty()) {
            return self.refuse(why);
        }

        let mut seen: HashSet<_> = self.earlier.iter().flat_map(|turn| runs(turn)).collect();
        let written = sentences.concat();
        if !self.last_attempt
            && copied_share(written.strip_prefix(&self.opening).unwrap_or(&written), &seen)
                > COPIED_TURN
        {
            return Review::Rejected { why: "it copied an earlier turn" };
        }
        let (mut kept, mut citations) = (Vec::new(), Vec::new());
        for sentence in sentences {
            if copied_share(sentence.strip_prefix(&self.opening).unwrap_or(&sentence), &seen)
                <= COPIED_SENTENCE
            {
                kept.push(sources.check(&sentence, shelf, &mut citations));
            }
            seen.extend(runs(&sentence));
        }
        if kept.concat().trim().is_empty() {
            return self.refuse("it copied an earlier turn");
        }
        let text = match self.with_true_figures(kept, checker) {
            Ok(sentences) => sentences.concat().trim().to_owned(),
            Err(refusal) => return refusal,
        };
        citations.retain(|citation| text.contains(&format!("[Source: {}", citation.title)));
        Review::Accepted { text, citations }
    }

    /// A sentence without what it has of the first words, which the model did not choose.
    fn after_opening<'a>(&self, sentence: &'a str) -> &'a str {
        let given = text::sentences(&self.opening).into_iter();
        given.rev().find_map(|given| sentence.strip_prefix(given.trim_end())).unwrap_or(sentence)
    }

    fn is_usurping(&self, sentence: &str) -> bool {
        let own = self.after_opening(sentence);
        takes_their_life(own, &self.particulars)
            || case::joins_in(own, &self.particulars, &self.avoided)
    }

    fn falsehood(&self, sentence: &str, checker: &dyn Checker) -> Option<&'static str> {
        let own = self.after_opening(sentence);
        if self.is_usurping(sentence) {
            return Some("it spoke of the user's life as its own");
        }
        // A seat that is kept from "my" may turn to its own name.
        let is_users_word = |name: &String| self.particulars.iter().any(|told| told.contains(name));
        if !self.avoided.is_empty()
            && !self.particulars.is_empty()
            && !self.own_names.iter().any(is_users_word)
            && case::names_itself(own, &self.own_names)
        {
            return Some("it spoke of itself as someone else");
        }
        (self.takes_as_given && case::misstates(own, &self.particulars, checker))
            .then_some("it misstated the case")
    }

    fn with_true_figures(
        &self,
        sentences: Vec<String>,
        checker: &dyn Checker,
    ) -> Result<Vec<String>, Review> {
        let Some(figures) = &self.figures else { return Ok(sentences) };
        // A short answer is read by its first words, and cannot do without them.
        let needs_first = self.most_sentences.is_some_and(|most| most <= 2);
        let mut kept = Vec::new();
        for (at, sentence) in sentences.into_iter().enumerate() {
            match figures.check(&sentence, checker) {
                Ok(sentence) => kept.push(sentence),
                Err(figure) if !self.drops_figures => {
                    return Err(Review::Stray { sentence, figure });
                }
                Err(_) if at == 0 && needs_first => return Err(self.refuse(STRAY)),
                Err(_) => {}
            }
        }
        if kept.is_empty() { Err(self.refuse(STRAY)) } else { Ok(kept) }
    }

    /// The opening and the reply. Where a terse one runs on, its sentence is ended.
    fn whole(&self, reply: &str) -> String {
        let cut = self.runs_on(reply);
        let (kept, end) = (cut.unwrap_or(reply), cut.and(self.terse).unwrap_or_default());
        text::plain(&format!("{}{kept}{end}", self.opening))
    }

    /// What comes before the first trailing clause of a terse reply.
    fn runs_on<'a>(&self, reply: &'a str) -> Option<&'a str> {
        let trailers = TRAILERS.iter().filter(|_| self.terse.is_some());
        let before =
            trailers.flat_map(|trailer| reply.match_indices(trailer)).map(|(at, _)| &reply[..at]);
        let whole = |before: &&str| {
            // A name and its apposition are not yet a statement.
            let least = if self.is_technical() { TERSE_WORDS + 4 } else { TERSE_WORDS };
            text::words(before).len() >= least && before.rfind('(') <= before.rfind(')')
        };
        before.filter(whole).min_by_key(|before| before.len())
    }

    fn is_technical(&self) -> bool {
        self.sources.as_ref().is_some_and(|sources| sources.documents)
    }

    fn refuse(&self, why: &'static str) -> Review {
        if self.last_attempt { Review::Failed { cause: why } } else { Review::Rejected { why } }
    }

    fn longest_label(&self) -> usize {
        let names = self.own_names.iter().chain(&self.other_names);
        names.map(|name| text::words(name).len() + 1).fold(LABEL_WORDS, usize::max)
    }

    /// The text without the speaker's own name in front and up to where anyone else takes over, and
    /// whether someone does.
    fn own_words<'a>(&self, whole: &'a str) -> (&'a str, bool) {
        let mut own = whole.trim_start();
        for name in &self.own_names {
            for (before, after) in [("As ", ","), ("I am ", "."), ("", " here."), ("", "\n")] {
                own =
                    own.strip_prefix(&format!("{before}{name}{after}")).unwrap_or(own).trim_start();
            }
        }
        let is = |label: &str, name: &str| {
            text::words(label.split('(').next().unwrap_or(label)) == text::words(name)
        };
        for (colon, mark) in own.match_indices([':', '：']) {
            let before = &own[..colon];
            let last_end = before.rmatch_indices(['\n', '.', '!', '?', '。']).next();
            let start = last_end.map_or(0, |(at, end)| at + end.len());
            let label = &before[start..];
            let seats = self.own_names.iter().chain(&self.other_names).map(String::as_str);
            let known = seats.chain(ALWAYS_SPEAKERS.into_iter().filter(|_| !self.is_technical()));
            let capitalised = label
                .split_whitespace()
                .all(|word| word.trim_start_matches(['*', '#']).starts_with(char::is_uppercase));
            // In technical text, such a label names a part of a design.
            let stranger = !self.is_technical()
                && before[..start].ends_with('\n')
                && capitalised
                && (1..=LABEL_WORDS).contains(&text::words(label).len());
            if start == 0 && self.own_names.iter().any(|name| is(label, name)) {
                return self.own_words(own[colon + mark.len()..].trim_start_matches('*'));
            }
            if colon >= self.opening.len()
                && !label.contains('[')
                && (stranger || known.into_iter().any(|name| is(label, name)))
            {
                return (own[..start].trim_end(), true);
            }
        }
        (own, false)
    }
}

/// Models like to put a whole speech in quotation marks.
fn unwrapped(text: &str) -> &str {
    let inner = text.trim().strip_prefix(['"', '“']);
    let inner = inner.map(|inner| inner.strip_suffix(['"', '”']).unwrap_or(inner));
    inner.filter(|inner| !inner.contains(['"', '“', '”'])).unwrap_or(text)
}

fn runs(text: &str) -> Vec<String> {
    text::words(&without_tags(text)).windows(RUN).map(|run| run.join(" ")).collect()
}

/// How much of a text's wording is not in an earlier one.
pub(crate) fn new_share(text: &str, earlier: &str) -> f32 {
    1.0 - copied_share(text, &runs(earlier).into_iter().collect())
}

fn copied_share(text: &str, seen: &HashSet<String>) -> f32 {
    let runs = runs(text);
    runs.iter().filter(|run| seen.contains(*run)).count() as f32 / runs.len().max(1) as f32
}

/// Whether a sentence holds a name or a relative that `facts` does not.
pub(crate) fn invents(sentence: &str, facts: &str) -> bool {
    const PEOPLE: &str = "mother father wife husband partner son daughter child children kids brother sister \
        siblings girlfriend boyfriend grandmother grandfather boss";
    let known = text::stems(facts);
    // In another language, a capital may mark any noun.
    let has_names = text::is_english(facts);
    sentence.split_whitespace().skip(1).any(|word| {
        let specific = has_names && word.starts_with(char::is_uppercase);
        let relative = text::stems(word).iter().any(|stem| text::stems(PEOPLE).contains(stem));
        (specific || relative) && !text::stems(word).is_subset(&known)
    })
}

#[cfg(test)]
mod tests;

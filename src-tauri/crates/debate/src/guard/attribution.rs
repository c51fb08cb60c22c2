//! Checks the sources that a turn names. Models invent them, so nothing is taken on trust.

use conclave_record::{Citation, split_tags};
use conclave_text as text;

/// Shorter spans in quotation marks are terms, not quotations.
const QUOTATION_WORDS: usize = 4;
/// A sentence this long that stands on the shelf is a quotation, marks or none.
const UNMARKED_WORDS: usize = 8;
const UNLISTED: &str = "[Inference: not traced to a known work]";

/// The texts that a speaker may quote.
pub trait Quotable {
    /// Where these words stand.
    fn find(&self, quote: &str) -> Option<Citation>;
}

pub struct NoShelf;

impl Quotable for NoShelf {
    fn find(&self, _: &str) -> Option<Citation> {
        None
    }
}

/// What a speaker can rightly cite.
#[derive(Debug, Clone, Default)]
pub struct Sources {
    pub works: Vec<String>,
    pub periods: Vec<String>,
    /// The words of the user and of the other seats, which anyone may quote.
    pub heard: String,
    /// The talk is of the user's documents: brackets are not tags, and a false quotation is marked.
    pub documents: bool,
}

impl Sources {
    /// Rewrites one sentence so that it claims only what can be shown.
    pub fn check(
        &self,
        sentence: &str,
        shelf: &dyn Quotable,
        citations: &mut Vec<Citation>,
    ) -> String {
        let (prose, tags) = match self.documents {
            true => (sentence.trim_end().to_owned(), Vec::new()),
            false => split_tags(sentence.trim_end()),
        };
        let before = citations.len();
        let mut checked = self.check_quotations(&prose, shelf, citations);
        if !self.documents
            && citations.len() == before
            && text::words(&checked).len() >= UNMARKED_WORDS
            && cite(&checked, shelf, citations)
        {
            checked = format!("“{checked}”");
        }
        let found = &citations[before..];
        let verified =
            found.iter().map(|found| format!("[Source: {}, {}]", found.title, found.place));
        let mut kept: Vec<_> = verified.collect();
        kept.extend(tags.iter().filter_map(|tag| self.check_tag(tag, !found.is_empty())));
        kept.dedup();
        for tag in kept {
            checked.extend([" ", &tag]);
        }
        checked + &sentence[sentence.trim_end().len()..]
    }

    fn check_quotations(
        &self,
        prose: &str,
        shelf: &dyn Quotable,
        citations: &mut Vec<Citation>,
    ) -> String {
        let (mut checked, mut rest) = (String::new(), prose);
        while let Some((before, inside)) = rest.split_once(['"', '“', '「', '«']) {
            let (quote, after) = inside.split_once(['"', '”', '」', '»']).unwrap_or((inside, ""));
            let words = text::words(quote);
            let closed = quote.len() < inside.len();
            let stands = words.len() < QUOTATION_WORDS
                || quote.ends_with('?')
                || (self.documents && cite(quote, shelf, citations))
                || text::mentions(&self.heard, &[&words.join(" ")])
                || self.work(quote).is_some_and(|work| text::words(work).len() + 1 >= words.len())
                || cite(quote, shelf, citations);
            if closed && stands {
                checked.push_str(&rest[..rest.len() - after.len()]);
            } else {
                let tag = if self.documents && closed { " [unverified]" } else { "" };
                checked.extend([before, quote, tag]);
            }
            rest = after;
        }
        checked + rest
    }

    fn work(&self, named: &str) -> Option<&String> {
        let title = |work: &str| text::words(work.trim_start_matches("The ")).join(" ");
        let named = self.works.iter().filter(|work| text::mentions(named, &[&title(work)]));
        named.max_by_key(|work| work.len())
    }

    fn check_tag(&self, tag: &str, verified: bool) -> Option<String> {
        let Some((kind, detail)) = tag.split_once(':') else {
            let period = self.periods.iter().find(|period| period.eq_ignore_ascii_case(tag.trim()));
            return period.map(|period| format!("[{period}]"));
        };
        let kind = ["Source", "Letter", "Unpublished", "Secondary", "Inference"]
            .into_iter()
            .find(|known| known.eq_ignore_ascii_case(kind.trim()))?;
        Some(match (kind, self.work(detail)) {
            ("Inference", _) => format!("[Inference: {}]", detail.trim()),
            _ if verified => return None,
            (_, Some(work)) => format!("[{kind}: {work}]"),
            (_, None) => UNLISTED.to_owned(),
        })
    }
}

fn cite(quote: &str, shelf: &dyn Quotable, citations: &mut Vec<Citation>) -> bool {
    shelf.find(quote).map(|citation| citations.push(citation)).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    struct OneLine;

    impl Quotable for OneLine {
        fn find(&self, quote: &str) -> Option<Citation> {
            let line = "the rope is yours but the weather belongs to nobody at all";
            line.contains(&text::words(quote).join(" ")).then(|| Citation {
                quote: quote.into(),
                title: "Handbook".into(),
                line: 12,
                place: "line 12".into(),
            })
        }
    }

    #[test]
    fn words_that_are_not_in_the_users_documents_are_marked() {
        let sources = Sources { documents: true, ..Sources::default() };
        let check = |sentence| sources.check(sentence, &OneLine, &mut Vec::new());
        assert_eq!(
            check("It says \"the rope is mine alone\" of jobs[0]."),
            "It says the rope is mine alone [unverified] of jobs[0]."
        );
        assert_eq!(
            check("It says \"the rope is yours\"."),
            "It says \"the rope is yours\". [Source: Handbook, line 12]"
        );
    }

    #[test]
    fn a_turn_claims_only_what_can_be_shown() {
        let sources = Sources {
            works: vec!["The Discourses".into()],
            periods: vec!["Late".into()],
            heard: "My father is very ill.".into(),
            documents: false,
        };
        for (written, checked, citations) in [
            ("Go. [Source: Discourses, II.5] [late]", "Go. [Source: The Discourses] [Late]", 0),
            ("Go. [Source: Discourses] [late].", "Go. [Source: The Discourses] [Late]", 0),
            ("Go [Source: On Boats, 3].", "Go. [Inference: not traced to a known work]", 0),
            (
                "Go. [Letter: to Arrian, 104] [Middle]",
                "Go. [Inference: not traced to a known work]",
                0,
            ),
            ("Go. [Inference: from my ethics] ", "Go. [Inference: from my ethics] ", 0),
            (
                "I wrote \"all ropes are made of sand.\" [Source: Discourses, I.1]",
                "I wrote all ropes are made of sand. [Source: The Discourses]",
                0,
            ),
            (
                "I said “the rope is yours”. [Source: Discourses, IX]",
                "I said “the rope is yours”. [Source: Handbook, line 12]",
                1,
            ),
            (
                "The rope is yours but the weather belongs to nobody.",
                "“The rope is yours but the weather belongs to nobody.” [Source: Handbook, line 12]",
                1,
            ),
            ("You say \"my father is very ill\".", "You say \"my father is very ill\".", 0),
            ("You say \"my father is very rich\".", "You say my father is very rich.", 0),
            (
                "Call it \"fate\", and ask \"what is mine to do?\"",
                "Call it \"fate\", and ask \"what is mine to do?\"",
                0,
            ),
        ] {
            let mut found = Vec::new();
            assert_eq!(
                (sources.check(written, &OneLine, &mut found).as_str(), found.len()),
                (checked, citations)
            );
        }
    }
}

//! What follows from each limit: a way to work within it, and a way that it rules out.

use std::collections::HashSet;

use conclave_text as text;

use super::Debate;
use crate::{
    guard::Figures,
    prompt::{Form, Spoken, Words},
    script::Script,
};

const BOTH: &str = r" [^\n*]{5,250}\.\nRejected: [^\n*]{5,200}\.";
const TOKENS: u32 = 80;
/// What any design speaks of, so that a way need not have it from the user.
const COMMON: &str =
    "use keep store save read send import allow system database data record local device";
/// A way with more terms than this from nowhere brings in something of the model's own. That is where
/// it breaks the very limit, as with a tag for what cannot be marked.
const MOST_STRANGE: usize = 1;

/// Each is empty unless it keeps to the user's words.
#[derive(Default)]
pub(super) struct Ways {
    pub chosen: Words,
    pub rejected: Words,
}

fn read(spoken: &Spoken, limit: &str, known: &HashSet<String>) -> Option<Ways> {
    let (chosen, rejected) = spoken.reply().split_once("\nRejected: ")?;
    let figures = Figures::new(limit, true);
    let words = |way: &str, fits: bool| {
        let is_sound = fits && text::ends_sentence(way) && figures.strange(way).is_empty();
        let words = Words { text: text::capitalised(way), keys: vec![spoken.key.clone()] };
        if is_sound { words } else { Words::default() }
    };
    Some(Ways {
        chosen: words(chosen, text::stems(chosen).difference(known).count() <= MOST_STRANGE),
        rejected: words(rejected, !text::stems(rejected).is_disjoint(&text::stems(limit))),
    })
}

impl Debate<'_> {
    /// One for each limit. Shown the whole problem, a model mixes its requirements into the limit.
    pub(super) async fn find_ways(&self, script: &mut Script<'_>) -> Vec<Ways> {
        let limits = self.limits.iter().map(|limit| &limit.text);
        let form = Form::Likeliest(BOTH.into(), TOKENS);
        let replies = self.read_each(script, "ways", form, limits.clone()).await;
        let documents = format!("{COMMON} {} {}", self.setup.question, self.thread().given);
        let ways = |(reply, limit): (Option<Spoken>, &String)| {
            read(&reply?, limit, &text::stems(&format!("{documents} {limit}")))
        };
        replies.into_iter().zip(limits).map(|it| ways(it).unwrap_or_default()).collect()
    }
}

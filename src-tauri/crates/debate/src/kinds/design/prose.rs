//! The final design in prose. A small model's first sentences are its best, and one paragraph leaves out what
//! the next has. So several are written, and code trims them and takes the fullest.

use conclave_record::Phase;
use conclave_text as text;
use minijinja::context;

use super::Debate;
use crate::{
    prompt::{Form, Thread, Words},
    script::{Script, each},
};

const TEMPERATURES: [f32; 3] = [0.1, 0.4, 0.5];
const TOKENS: u32 = 110;
/// A sentence with a smaller share of new terms than this says again what has been said.
const NEW: f32 = 0.25;

/// Without the later sentences that repeat, or that add nothing from the user's documents.
fn trimmed(design: &str, documents: &str) -> String {
    let (theirs, mut said, mut kept) = (text::stems(documents), text::stems(""), String::new());
    for sentence in text::sentences(design) {
        let terms = text::stems(sentence);
        let new: Vec<_> = terms.difference(&said).cloned().collect();
        let is_new = new.len() as f32 >= NEW * terms.len() as f32;
        if kept.is_empty() || is_new && new.iter().any(|term| theirs.contains(term)) {
            kept += sentence;
            said.extend(new);
        }
    }
    text::capitalised(kept.trim())
}

impl Debate<'_> {
    pub(super) async fn write_design(&self, script: &mut Script<'_>, thread: &Thread) -> Words {
        let judge = self.judge_seat();
        let documents = format!("{}\n{}", self.setup.question, thread.given);
        let mut designs = each(script, TEMPERATURES, 1, async |script, temperature| {
            script.manner.temperature = temperature;
            let form = Form::Essay(self.length(judge, TOKENS));
            let wording = self.instructed("design", context! {});
            let design =
                Words::of(script.work(judge, Phase::Synthesis, thread, wording, form).await);
            Words { text: trimmed(&design.text, &documents), ..design }
        })
        .await;

        let sentences: Vec<_> = designs.iter().map(|it| text::sentences(&it.text)).collect();
        let needs = self.requirements.iter().map(|item| item.text.clone());
        let needs = needs.chain(self.limits.iter().map(|limit| limit.text.clone())).collect();
        let near =
            script.rank(needs, sentences.concat().into_iter().map(Into::into).collect()).await;
        // How near each requirement and each limit is to the design's nearest sentence.
        let fullness = |at: usize| {
            let first: usize = sentences[..at].iter().map(Vec::len).sum();
            let own = first..first + sentences[at].len();
            let nearest =
                |row: &Vec<(usize, f32)>| row.iter().find(|it| own.contains(&it.0)).map(|it| it.1);
            near.iter().map(|row| nearest(row).unwrap_or(-1.0)).sum::<f32>()
        };
        let best = (0..designs.len()).rev().max_by(|&a, &b| fullness(a).total_cmp(&fullness(b)));
        designs.swap_remove(best.unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_stays_if_it_brings_something_of_the_users() {
        let design = "A script reads the till's orders. It is elegant and efficient. \
            The script reads orders from the till. A printer makes the labels.";
        assert_eq!(
            trimmed(design, "The till keeps orders. We need labels."),
            "A script reads the till's orders. A printer makes the labels."
        );
    }
}

//! The instruments with which voices go over every sentence. Each asks a model one narrow question,
//! taught by examples and with no persona, and leaves the conclusion to code.

mod arithmetic;
mod conflicts;
mod sums;
mod suspects;

pub(super) use arithmetic::amounts;
use conclave_record::Phase;
use conclave_text as text;
use minijinja::{Value, context};

use super::{Made, Piece, Review};
use crate::{
    prompt::{Form, Prompts, Spoken, Thread, any_of, prompts},
    script::{Script, each},
};

static PROMPTS: Prompts = prompts!("prompts.jinja");

/// Sentences are taken this many at a time, since comparing them grows with the square.
const GROUP: usize = 100;
/// What the voices that recompute and that compare are for. Each job goes to the nearest role.
const JOBS: [&str; 2] = ["Numbers, sums and money", "Accuracy, consistency and checking"];
const ANSWER_TOKENS: u32 = 12;

/// What an instrument made of some sentences.
#[derive(Default)]
struct Reading {
    found: Vec<Made>,
    /// How many things it looked at.
    count: usize,
    /// What it could not do.
    gaps: Vec<String>,
    /// Whether a model answered, if one was asked.
    answered: Option<bool>,
}

/// A task's system text and examples.
fn taught(task: &str) -> Thread {
    let mut thread = Thread::new(PROMPTS.plain(&format!("{task}_system")).asked, String::new());
    thread.teach(|example| PROMPTS.wording(&format!("{task}_example"), context! { example }));
    thread.is_optional = true;
    thread
}

/// One of `answers`, to a task that is taught by examples. None is the moderator.
async fn sort(
    script: &mut Script<'_>,
    voice: Option<usize>,
    (task, values): (&str, Value),
    answers: &[&str],
) -> Option<Spoken> {
    let form = Form::Likeliest(any_of(answers), ANSWER_TOKENS);
    script.work(voice, Phase::Screen, &taught(task), PROMPTS.wording(task, values), form).await
}

impl Review<'_> {
    /// What the instruments find. Each voice notes what it did.
    pub(super) async fn inspect(&mut self, script: &mut Script<'_>) -> Vec<Made> {
        let nearest = script.rank(JOBS.map(String::from).into(), self.roles()).await;
        let reckoner = nearest[0][0].0;
        let comparer = nearest[1].iter().map(|near| near.0).find(|&voice| voice != reckoner);
        let comparer = comparer.unwrap_or(reckoner);
        let (sentences, mut found, mut counts) = (self.sentences.clone(), Vec::new(), [0; 3]);
        for (at, group) in sentences.chunks(GROUP).enumerate() {
            if at > 0 && self.hear(script).await {
                let (done, all) = (at * GROUP, sentences.len());
                self.note_gap(format!(
                    "The review was closed when {done} of {all} sentences had been checked."
                ));
                break;
            }
            let sums = self.recompute(script, reckoner, group).await;
            let suspects = self.screen(script, group).await;
            // A wild claim jars with everything, and is reported once.
            let is_calm = |piece: &&Piece| {
                let mut standing =
                    suspects.found.iter().filter(|made| made.finding.set_aside.is_none());
                standing.all(|made| made.piece.as_ref() != Some(piece))
            };
            let calm: Vec<_> = group.iter().filter(is_calm).cloned().collect();
            let conflicts = self.compare_passages(script, comparer, &calm).await;
            for (reading, count) in [sums, suspects, conflicts].into_iter().zip(&mut counts) {
                // Two groups can meet the same pair, each from its own side.
                let is_known = |made: &Made| {
                    found.iter().any(|known: &Made| {
                        made.finding.against.is_some()
                            && (&known.finding.span, &known.finding.against)
                                == (&made.finding.against, &made.finding.span)
                    })
                };
                let new: Vec<_> =
                    reading.found.into_iter().filter(|made| !is_known(made)).collect();
                found.extend(new);
                *count += reading.count;
                reading.gaps.into_iter().for_each(|gap| self.note_gap(gap));
                reading.answered.into_iter().for_each(|is_given| self.note_answer(is_given));
            }
        }
        let [figures, screened, pairs] = counts;
        let sources =
            if self.panel.sources.is_empty() { "" } else { ", some of them from the sources" };
        each(script, self.voices(), 1, async |script, voice| {
            let [figures, screened, pairs] = [(figures, "figure"), (screened, "sentence"), (pairs, "pair")]
                .map(|(count, thing)| text::counted(count, thing));
            let jobs = [
                (reckoner, format!("I held {figures} against those that they could be worked out from.")),
                (comparer, format!("I compared {pairs} of passages{sources}.")),
                (self.adversary(), format!("I looked among {screened} for claims that nothing supports.")),
                (voice, format!("Of {screened} screened for risky practice, I took any that fell in my field.")),
            ];
            let own: Vec<_> = jobs.into_iter().filter(|job| job.0 == voice).map(|job| job.1).collect();
            let place = script.seat_place(voice, Phase::Research, Some("checks"));
            script.remark(place, &own.join(" ")).await
        })
        .await;
        found
    }
}

//! The result. Code sets its parts and fills in the open issues, the attributions and the coverage,
//! and the judge writes the prose between them.

use conclave_record::{Coverage, Detail, Phase, Place, Reference, Standing};
use conclave_text as text;
use minijinja::{Value, context};

use super::{Debate, PROMPTS, Proposal, judge::Judgment};
use crate::{
    prompt::{Form, Thread, Words},
    script::{Script, each},
};

/// The places that one part can take.
const ROOM: u32 = 100;

impl Debate<'_> {
    /// Returns the recommended design.
    pub(super) async fn synthesize(&self, script: &mut Script<'_>, because: &str) -> Words {
        let Some(judgment) = &self.judgment else { return Words::default() };
        let judge = self.judge_seat();
        let mut thread = self.bench(&self.shuffled(script.round));
        // Logged first, so that no branch from within the result can take a word from the user.
        let outcome = Place {
            refers_to: Some(Reference::LastVerdict),
            ..script.place(Phase::Synthesis, Some("Outcome"))
        };
        let rounds = text::counted(script.round as usize, "round");
        let ended =
            format!("After {rounds}, {because}. Last verdict: {}.", judgment.verdict.headline());
        script.remark(outcome, &[&[ended], &judgment.gaps[..]].concat().join(" ")).await;
        // The design is written first, since the rest speaks of it, and is read after the summary.
        let summary = script.seat_place(judge, Phase::Synthesis, Some("Summary"));
        let place = Place {
            refers_to: Some(Reference::LastDesigns),
            ..script.seat_place(judge, Phase::Synthesis, Some("The design"))
        };
        let form = Form::Essay(self.length(judge, 220));
        let wording = self.wording(judge, "design", context! {});
        let design = script.task(place, &thread, wording, form).await;
        if let Some(design) = &design {
            thread.remember(design);
        }

        let parts =
            ["Summary", "Key decisions", "Trade-offs and limits", "Unresolved disagreements"];
        each(script, parts.into_iter().enumerate(), ROOM, async |script, (at, label)| {
            let place = script.seat_place(judge, Phase::Synthesis, Some(label));
            match at {
                0 => drop(
                    self.write(script, summary.clone(), &thread, "summary", context! {}, 2).await,
                ),
                1 => self.decisions(script, label).await,
                2 => drop(self.write(script, place, &thread, "tradeoffs", context! {}, 3).await),
                _ => self.unresolved(script, label, &thread, judgment).await,
            }
        })
        .await;
        self.coverage(script, "Requirements coverage", judgment).await;
        let place = script.seat_place(judge, Phase::Synthesis, Some("Next steps"));
        self.write(script, place, &thread, "next", context! {}, 3).await;
        Words::of(design)
    }

    async fn write(
        &self,
        script: &mut Script<'_>,
        place: Place,
        thread: &Thread,
        task: &str,
        values: Value,
        sentences: usize,
    ) -> Option<String> {
        let instructions = self.design.extra_instructions.clone();
        let wording = PROMPTS.wording(task, context! { instructions, ..values });
        let made = script.task(place, thread, wording, Form::Sentences(sentences)).await;
        made.map(|made| made.text)
    }

    /// Each is written with one design in view, so that it cannot be credited to the wrong agent.
    async fn decisions(&self, script: &mut Script<'_>, label: &str) {
        let lines = each(script, &self.proposals, 1, async |script, own| {
            let mut thread = self.thread();
            thread.exhibit("A design", &self.unsigned(&own.design));
            let place = script.work_place(self.judge_seat(), Phase::Synthesis);
            let line = self.write(script, place, &thread, "decision", context! {}, 1).await;
            let line = line.unwrap_or_else(|| text::leading(&text::one_line(&own.design.text), 40));
            format!("From {}: {line}", script.name(own.agent))
        })
        .await;
        let place = script.seat_place(self.judge_seat(), Phase::Synthesis, Some(label));
        script.remark(place, &lines.join("\n")).await
    }

    async fn unresolved(
        &self,
        script: &mut Script<'_>,
        label: &str,
        thread: &Thread,
        judgment: &Judgment,
    ) {
        let judge = self.judge_seat();
        if judgment.issues.is_empty() {
            let place = script.seat_place(judge, Phase::Synthesis, Some(label));
            let text = match judgment.verdict.reliable {
                true => "The judge left no issue open.",
                false => "None was found, but not every check could be made.",
            };
            return script.remark(place, text).await;
        }
        each(script, &judgment.issues, 2, async |script, issue| {
            let mut thread = thread.clone();
            thread.sees.extend(issue.words.keys.clone());
            let place = script.work_place(judge, Phase::Synthesis);
            let values = context! { issue => issue.words.text.clone() };
            let advice = self.write(script, place, &thread, "recommend", values, 1).await;
            let position = |own: &Proposal| {
                let Words { text, .. } =
                    issue.requirement.map_or(&own.outline, |at| &own.meets[at]);
                format!("{}: {}", script.name(own.agent), text::leading(&text::one_line(text), 50))
            };
            let mut lines = vec![issue.words.text.clone()];
            lines.extend(self.proposals.iter().map(position));
            let advice = advice.as_deref().unwrap_or("none could be written.");
            lines.push(format!("Recommendation: {advice}"));
            let place = script.seat_place(judge, Phase::Issue, Some(label));
            script.remark(place, &lines.join("\n")).await
        })
        .await;
    }

    /// Each requirement, with the line that decided it, or else the first that there is.
    async fn coverage(&self, script: &mut Script<'_>, label: &str, judgment: &Judgment) {
        let row = |(at, judged): (usize, &Option<(Standing, usize)>)| {
            let decided = judged.map(|(_, own)| &self.proposals[own]);
            let mut designs = decided.into_iter().chain(&self.proposals);
            let shown = designs.find(|own| !own.meets[at].text.is_empty());
            Coverage {
                requirement: self.requirements[at].clone(),
                state: judged.map_or(Standing::Undecided, |(standing, _)| standing),
                how: shown.map(|own| own.meets[at].text.clone()).unwrap_or_default(),
                by: shown.map(|own| script.name(own.agent).to_owned()).unwrap_or_default(),
            }
        };
        let rows = judgment.standings.iter().enumerate().map(row).collect();
        let reliable = judgment.standings.iter().all(Option::is_some);
        let place = script.seat_place(self.judge_seat(), Phase::Synthesis, Some(label));
        script.report(place, Detail::Coverage { rows, reliable }).await
    }
}

//! The result. Code sets its parts and fills in the open issues, the attributions and the coverage,
//! and the judge writes the prose between them.

use minijinja::{Value, context};

use super::{Debate, Proposal, judge::Judgment};
use crate::{
    Coverage, Detail, Place,
    errand::{Errand, Form, Words},
    script::{Flow, Script},
    text,
    thread::Thread,
};

/// The places that one part can take.
const ROOM: u32 = 100;

impl Debate<'_> {
    /// Returns the recommended design.
    pub(super) fn synthesize(&self, script: &mut Script, because: &str) -> Flow<Words> {
        let Some(judgment) = &self.judgment else { return Ok(Words::default()) };
        let judge = self.judge_seat();
        let mut thread = self.bench(&self.shuffled(script.round));
        // Logged first, so that no branch from within the result can take a word from the user.
        let outcome = script.place("synthesis", Some("Outcome"));
        let rounds = text::counted(script.round as usize, "round");
        let ended =
            format!("After {rounds}, {because}. Last verdict: {}.", judgment.verdict.headline());
        script.remark(outcome, &ended)?;
        // The design is written first, since the rest speaks of it, and is read after the summary.
        let summary = script.seat_place(judge, "synthesis", Some("Summary"));
        let place = script.seat_place(judge, "synthesis", Some("The design"));
        let form = Form::Essay(self.length(judge, 220));
        let wording = self.task(judge, "design", context! {});
        let design = script.errand(Errand::new(place, &thread, wording, form))?;
        if let Some(design) = &design {
            thread.remember(design);
        }

        let parts =
            ["Summary", "Key decisions", "Trade-offs and limits", "Unresolved disagreements"];
        script.each(parts.into_iter().enumerate(), ROOM, |script, (at, label)| {
            let place = script.seat_place(judge, "synthesis", Some(label));
            match at {
                0 => self
                    .write(script, summary.clone(), &thread, "summary", context! {}, 2)
                    .map(drop),
                1 => self.decisions(script, label),
                2 => self.write(script, place, &thread, "tradeoffs", context! {}, 3).map(drop),
                _ => self.unresolved(script, label, &thread, judgment),
            }
        })?;
        self.coverage(script, "Requirements coverage", judgment)?;
        let place = script.seat_place(judge, "synthesis", Some("Next steps"));
        self.write(script, place, &thread, "next", context! {}, 3)?;
        Ok(design.map(Words::from).unwrap_or_default())
    }

    fn write(
        &self,
        script: &mut Script,
        place: Place,
        thread: &Thread,
        task: &str,
        values: Value,
        sentences: usize,
    ) -> Flow<Option<String>> {
        let instructions = self.design.extra_instructions.clone();
        let wording = super::words(task, context! { instructions, ..values });
        let made =
            script.errand(Errand::new(place, thread, wording, Form::Sentences(sentences)))?;
        Ok(made.map(|made| made.text))
    }

    /// Each is written with one design in view, so that it cannot be credited to the wrong agent.
    fn decisions(&self, script: &mut Script, label: &str) -> Flow<()> {
        let lines = script.each(&self.proposals, 1, |script, own| {
            let mut thread = self.thread();
            thread.exhibit("A design", &self.unsigned(&own.design));
            let place = script.work_place(self.judge_seat(), "synthesis");
            let line = self.write(script, place, &thread, "decision", context! {}, 1)?;
            let line = line.unwrap_or_else(|| text::leading(&text::one_line(&own.design.text), 40));
            Ok(format!("From {}: {line}", script.name(own.agent)))
        })?;
        let place = script.seat_place(self.judge_seat(), "synthesis", Some(label));
        script.remark(place, &lines.join("\n"))
    }

    fn unresolved(
        &self,
        script: &mut Script,
        label: &str,
        thread: &Thread,
        judgment: &Judgment,
    ) -> Flow<()> {
        let judge = self.judge_seat();
        if judgment.issues.is_empty() {
            let place = script.seat_place(judge, "synthesis", Some(label));
            return script.remark(place, "The judge left no issue open.");
        }
        let all = script.each(&judgment.issues, 2, |script, issue| {
            let mut thread = thread.clone();
            thread.sees.extend(issue.words.keys.clone());
            let place = script.work_place(judge, "synthesis");
            let values = context! { issue => issue.words.text.clone() };
            let advice = self.write(script, place, &thread, "recommend", values, 1)?;
            let position = |own: &Proposal| {
                let Words { text, .. } = issue.requirement.map_or(&own.design, |at| &own.meets[at]);
                format!("{}: {}", script.name(own.agent), text::leading(&text::one_line(text), 50))
            };
            let mut lines = vec![issue.words.text.clone()];
            lines.extend(self.proposals.iter().map(position));
            lines.push(format!(
                "Recommendation: {}",
                advice.as_deref().unwrap_or("none could be written.")
            ));
            let place = script.seat_place(judge, "issue", Some(label));
            script.remark(place, &lines.join("\n"))
        });
        all.map(drop)
    }

    /// Of the agents' lines on each requirement, the one that is most like the others.
    fn coverage(&self, script: &mut Script, label: &str, judgment: &Judgment) -> Flow<()> {
        let rows = script.each(0..self.requirements.len(), 1, |script, at| {
            let said: Vec<_> =
                self.proposals.iter().filter(|own| !own.meets[at].text.is_empty()).collect();
            let lines: Vec<_> = said.iter().map(|own| own.meets[at].text.clone()).collect();
            let ranked = script.rank(lines.clone(), lines)?;
            let central = |own: usize| ranked[own].iter().map(|other| other.1).sum::<f32>();
            let best = (0..said.len())
                .max_by(|&a, &b| central(a).total_cmp(&central(b)))
                .map(|own| said[own]);
            Ok(Coverage {
                requirement: self.requirements[at].clone(),
                state: judgment.standings[at],
                how: best.map(|own| own.meets[at].text.clone()).unwrap_or_default(),
                by: best.map(|own| script.name(own.agent).to_owned()).unwrap_or_default(),
            })
        })?;
        let place = script.seat_place(self.judge_seat(), "synthesis", Some(label));
        script.report(place, Detail::Coverage { rows, reliable: judgment.verdict.reliable })
    }
}

//! The result, which is a decision record. Code chooses a line for each requirement and fills in the
//! figures, the decisions, the open issues and the coverage. The judge writes the prose between them.

use conclave_record::{Coverage, Detail, Phase, Place, Reference, Standing};
use conclave_text as text;
use futures_util::join;
use minijinja::context;

use super::{
    Debate, Proposal,
    blueprint::MOST_PARTS,
    judge::{Issue, Judgment},
};
use crate::{
    prompt::{Form, Thread, Words},
    script::{Script, each},
};

impl Debate<'_> {
    /// Returns the recommended design.
    pub(super) async fn synthesize(&mut self, script: &mut Script<'_>, because: &str) -> Words {
        let Some(judgment) = &self.judgment.take() else { return Words::default() };
        let judge = self.judge_seat();
        // Logged first, so that no branch from within the result can take a word from the user.
        let outcome = Place {
            refers_to: Some(Reference::LastVerdict),
            ..script.place(Phase::Synthesis, Some("Outcome"))
        };
        let rounds = text::counted(script.round as usize, "round");
        let verdict = text::uncapitalised(&judgment.verdict.headline());
        let ended = format!("After {rounds}, {because}. Last verdict: {verdict}.");
        script.remark(outcome, &[&[ended], &judgment.gaps[..]].concat().join(" ")).await;

        self.choose_lines(judgment);
        self.work_out_figures(script).await;
        let design = self.recommend(script).await;
        let mut thread = self.thread();
        thread.exhibit("The recommended design", &design);

        let mut part = |label| script.seat_place(judge, Phase::Synthesis, Some(label));
        let labels = ["Summary", "Figures", "Figures", "The design"];
        let [summary, worked, unsettled, prose] = labels.map(&mut part);
        let mut drawing = script.fork(2 + MOST_PARTS as u32);
        let [decisions, limits] = ["Key decisions", "Trade-offs and limits"]
            .map(|label| script.seat_place(judge, Phase::Synthesis, Some(label)));
        let mut weighing = script.fork(1 + 2 * judgment.issues.len() as u32);
        let [coverage, next] = ["Requirements coverage", "Next steps"]
            .map(|label| script.seat_place(judge, Phase::Synthesis, Some(label)));

        self.report_figures(script, [worked, unsettled]).await;
        script
            .remark(Place { refers_to: Some(Reference::LastDesigns), ..prose }, &design.text)
            .await;
        let items = self.decisions(judgment);
        script.report(decisions, Detail::Decisions { items }).await;
        script.report(coverage, self.coverage(judgment)).await;
        let write = |place, task, sentences| {
            script.task(
                place,
                &thread,
                self.instructed(task, context! {}),
                Form::Sentences(sentences),
            )
        };
        let draw = async {
            if let Some(blueprint) = self.blueprint(&mut drawing, &design).await {
                let place = drawing.seat_place(judge, Phase::Synthesis, Some("The design"));
                drawing.report(place, Detail::Blueprint(blueprint)).await
            }
        };
        join!(
            write(summary, "summary", 2),
            draw,
            write(limits, "tradeoffs", 2),
            self.unresolved(&mut weighing, &thread, judgment),
            write(next, "next", 3),
        );
        script.report_unread(Phase::Synthesis).await;
        design
    }

    /// The chosen lines as one design, held against the limits. With the draft before it, a small model
    /// would copy that.
    async fn recommend(&self, script: &mut Script<'_>) -> Words {
        let line = |at| self.chosen(at).map(|(own, _)| self.unsigned(&own.lines[at].words));
        let chosen = Words::lines(&Vec::from_iter((0..self.requirements.len()).filter_map(line)));
        let mut thread = self.directed();
        thread.exhibit("What the debate decided", &chosen);
        let design = self.write_design(script, &thread).await;
        let (design, _) = self.within_limits(script, design).await;
        if design.text.is_empty() { chosen } else { design }
    }

    async fn report_figures(&self, script: &Script<'_>, [worked, unsettled]: [Place; 2]) {
        let figures = &self.figures.worked;
        let open = self.wanted.iter().zip(figures).filter(|(_, figure)| figure.is_none());
        let open: Vec<_> = open.map(|(what, _)| &**what).collect();
        let items: Vec<_> = figures.iter().flatten().cloned().collect();
        if !items.is_empty() {
            script.report(worked, Detail::Calculations { items }).await;
        }
        if !open.is_empty() {
            let text = format!(
                "No figure is given for {}, because the attempts did not agree on one that rests on your numbers.",
                text::listed(&open)
            );
            script.remark(unsettled, &text).await;
        }
    }

    async fn unresolved(&self, script: &mut Script<'_>, thread: &Thread, judgment: &Judgment) {
        let (judge, label) = (self.judge_seat(), Some("Unresolved disagreements"));
        if judgment.issues.is_empty() {
            let place = script.seat_place(judge, Phase::Synthesis, label);
            let text = match judgment.verdict.reliable {
                true => "The judge left no issue open.",
                false => "None was found, but not every check could be made.",
            };
            return script.remark(place, text).await;
        }
        each(script, &judgment.issues, 2, async |script, issue: &Issue| {
            let advice = self.advice(script, thread, issue).await;
            let position = |own: &Proposal| {
                let line = &own.lines[issue.requirement?].words;
                let is_party = line.keys.iter().any(|key| issue.words.keys.contains(key));
                is_party.then(|| format!("{}: {}", script.name(own.agent), line.text))
            };
            let mut lines = vec![issue.headline.clone()];
            lines.extend(self.proposals.iter().filter_map(position));
            lines.push(format!("Recommendation: {advice}"));
            let place = script.seat_place(judge, Phase::Issue, label);
            script.remark(place, &lines.join("\n")).await
        })
        .await;
    }

    /// Where the result takes a line that meets the requirement, the advice is to follow it.
    async fn advice(&self, script: &mut Script<'_>, thread: &Thread, issue: &Issue) -> String {
        if let Some(at) = issue.requirement
            && let Some((own, Standing::Met)) = self.chosen(at)
        {
            return format!("{} ({})", own.lines[at].words.text, script.name(own.agent));
        }
        let mut thread = thread.clone();
        thread.sees.extend(issue.words.keys.clone());
        let wording = self.instructed("recommend", context! { issue => issue.words.text.clone() });
        let advice =
            script.work(self.judge_seat(), Phase::Synthesis, &thread, wording, Form::Sentences(1));
        advice.await.map_or("none could be written.".into(), |made| made.text)
    }

    fn coverage(&self, judgment: &Judgment) -> Detail {
        let row = |at: usize| {
            let chosen = self.chosen(at);
            let is_broken = self.proposals.iter().any(|own| own.lines[at].breaks.is_some());
            let otherwise = if is_broken { Standing::Unmet } else { Standing::Undecided };
            Coverage {
                requirement: self.requirements[at].clone(),
                state: chosen.map_or(otherwise, |(_, standing)| standing),
                how: chosen.map(|(own, _)| own.lines[at].words.text.clone()).unwrap_or_default(),
                by: chosen
                    .map(|(own, _)| self.setup.seats[own.agent].name.clone())
                    .unwrap_or_default(),
            }
        };
        let reliable = judgment.standings.iter().flatten().all(Option::is_some);
        Detail::Coverage { rows: (0..self.requirements.len()).map(row).collect(), reliable }
    }
}

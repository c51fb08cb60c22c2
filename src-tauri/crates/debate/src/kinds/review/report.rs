//! The report. Code assembles it from the findings and the discussion, so that none can be dropped;
//! a model writes only the summary.

use std::cmp::Reverse;

use conclave_record::{Detail, Finding, Phase};
use conclave_text as text;

use super::{Made, PROMPTS, Review, discussion::Clash, findings::VERDICTS};
use crate::{
    prompt::Form,
    script::{Script, each},
};

const PHASE: Phase = Phase::Report;
/// The summary is written from this many findings.
const FOREMOST: usize = 5;

fn names(names: &[String]) -> String {
    text::listed(&names.iter().map(String::as_str).collect::<Vec<_>>())
}

fn supporters(finding: &Finding) -> Vec<String> {
    [&finding.voices[..], &finding.agreed].concat()
}

impl Review<'_> {
    pub(super) async fn report(
        &self,
        script: &mut Script<'_>,
        mut table: Vec<Made>,
        clashes: &[Clash],
    ) {
        let decision = |clash: &Clash| {
            Some(format!("F{}: {}", table[clash.finding].finding.number, clash.decision.as_ref()?))
        };
        let decisions: Vec<_> = clashes.iter().filter_map(decision).collect();
        let live = clashes.iter().filter(|clash| clash.decision.is_some());
        let live: Vec<_> = live.map(|clash| table[clash.finding].finding.number).collect();
        table.sort_by_key(|Made { finding, .. }| {
            (finding.severity, Reverse(supporters(finding).len()), finding.number)
        });

        let mut thread = self.thread(None, String::new());
        for made in table.iter().take(FOREMOST) {
            thread.exhibit("A finding of the panel", &made.summary());
        }
        let place = script.place(PHASE, Some("Summary"));
        script.task(place, &thread, PROMPTS.plain("summary"), Form::Sentences(3)).await;

        if self.setup.seats.iter().any(|seat| !seat.capable) {
            let caution = "A small model gives findings whether or not the text deserves them, often misreads it, and agrees too readily. The quotations are exact; take the rest as places to look, and not as judgments.";
            script.say(PHASE, "Summary", caution).await;
        }

        let findings = || table.iter().map(|made| &made.finding);
        let line = |finding: &Finding, who: String| {
            let problem = text::leading(&finding.problem, 50);
            format!("F{}, {}: {problem} {who}", finding.number, finding.severity.name())
        };
        let agreed = findings()
            .filter(|finding| supporters(finding).len() > 1 && !live.contains(&finding.number));
        let agreed = agreed
            .map(|finding| line(finding, format!("Held by {}.", names(&supporters(finding)))));
        let disputed = findings().filter(|finding| live.contains(&finding.number)).map(|finding| {
            let (holding, against) = (names(&supporters(finding)), names(&finding.disagreed));
            line(finding, format!("For: {holding}. Against: {against}."))
        });
        for (label, lines, none) in [
            ("Verdicts", self.tally(), "No voice gave one."),
            ("Consensus", agreed.collect(), "No finding is held by more than one voice."),
            ("Live disagreements", disputed.collect(), "None was left."),
            ("Decisions that they force", decisions, "None."),
        ] {
            let text = if lines.is_empty() { none.into() } else { lines.join("\n") };
            script.say(PHASE, label, &text).await;
        }
        each(script, findings(), 1, async |script, finding| {
            let place = script.place(Phase::Recommendation, Some("Ranked recommendations"));
            script.report(place, Detail::Finding(finding.clone().into())).await
        })
        .await;
        script.say(PHASE, "What was read", &self.what_was_read().join("\n")).await
    }

    fn tally(&self) -> Vec<String> {
        let line = |(at, verdict): (usize, &&str)| {
            let voices = self.voices().filter(|&voice| self.verdicts[voice] == Some(at));
            let voices: Vec<_> = voices.map(|voice| self.name(voice)).collect();
            (!voices.is_empty()).then(|| format!("{} would {verdict}.", text::listed(&voices)))
        };
        VERDICTS.iter().enumerate().filter_map(line).collect()
    }

    fn what_was_read(&self) -> Vec<String> {
        let work = &self.panel.work;
        let count = work.sections.len();
        let reached = count.min(self.findings.len());
        let mut lines = Vec::new();
        for voice in self.voices() {
            let silent = (0..reached)
                .filter(|&at| self.findings[at].iter().all(|made| made.voices[0] != voice));
            let silent: Vec<_> = silent.map(|at| (at + 1).to_string()).collect();
            let read = match count {
                _ if reached < count => {
                    format!("the first {reached} of {count} sections before the review was closed")
                }
                1 => "the whole work".to_owned(),
                _ => format!(
                    "all {count} sections, one at a time, each with the outline and the claims"
                ),
            };
            let but = if silent.is_empty() {
                String::new()
            } else {
                format!(", but gave nothing on section {}", names(&silent))
            };
            lines.push(format!("{} read {read}{but}.", self.name(voice)));
        }
        if !self.panel.sources.is_empty() {
            let sources = text::counted(self.panel.sources.len(), "source file");
            lines.push(format!(
                "Of the {sources}, each voice read only the passages that its searches found."
            ));
        }
        for file in work.files.iter().filter(|file| !file.unread.is_empty()) {
            lines.push(format!("Nobody could read, in {}: {}.", file.name, file.unread.join("; ")));
        }
        lines.extend(self.setup.notices.iter().cloned());
        lines
    }
}

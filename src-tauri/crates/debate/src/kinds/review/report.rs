//! The report. Code assembles it from the findings and the discussion, so that none can be dropped.
//! A model writes only the answer to the author's question.

use conclave_record::{Detail, Finding, Phase, Place, Severity};
use conclave_text as text;
use minijinja::context;

use super::{
    Made, PROMPTS, Review,
    discussion::Clash,
    ranking::{VERDICTS, verdict},
};
use crate::{
    prompt::{Form, Scope, Words},
    script::{Script, each},
};

const PHASE: Phase = Phase::Report;
/// The summary and the answer are built from this many findings.
const FOREMOST: usize = 4;

fn names(names: &[String]) -> String {
    text::listed(&names.iter().map(String::as_str).collect::<Vec<_>>())
}

fn supporters(finding: &Finding) -> Vec<String> {
    [&finding.voices[..], &finding.agreed].concat()
}

fn line(finding: &Finding, words: &str) -> String {
    format!("F{}, {}: {words}", finding.number, finding.severity.name())
}

impl Review<'_> {
    /// `table` is ranked.
    pub(super) async fn report(
        &self,
        script: &mut Script<'_>,
        table: Vec<Made>,
        clashes: &[Clash],
    ) {
        let serious =
            table.iter().take_while(|made| made.finding.severity < Severity::Note).count();
        let foremost = &table[..serious.min(FOREMOST)];
        self.answer(script, foremost).await;
        script.say(PHASE, "Summary", &self.summary(&table, foremost).join("\n")).await;
        if !self.gaps.is_empty() {
            script.say(Phase::Check, "Not checked", &self.gaps.join("\n")).await;
        }
        let mut parts = Vec::new();
        parts
            .extend(self.since_the_last_draft(&table).map(|lines| ("Since the last draft", lines)));
        parts.push(("Verdicts", self.tally(&table)));
        if serious > 0 {
            parts.extend(standing(&table, clashes));
        }
        for (label, lines) in parts {
            script.say(PHASE, label, &lines.join("\n")).await;
        }
        for (phase, label, findings) in [
            (Phase::Recommendation, "Ranked recommendations", &table),
            (Phase::SetAside, "Set aside", &self.set_aside),
        ] {
            each(script, findings, 1, async |script, made| {
                let place = script.place(phase, Some(label));
                script.report(place, Detail::Finding(made.finding.clone().into())).await
            })
            .await;
        }
        script.say(PHASE, "What was read", &self.what_was_read().join("\n")).await
    }

    async fn answer(&self, script: &mut Script<'_>, foremost: &[Made]) {
        let Some(ask) = &self.panel.ask else { return };
        let mut thread = self.thread(self.whole(), String::new());
        if self.whole().is_none() {
            let hits = self.search(script, Scope::Work, ask, &[]).await;
            thread.exhibit("Found in the work", &Words::found(&hits));
        }
        for made in foremost {
            thread.exhibit("A finding of the panel", &made.summary());
        }
        let place = script.place(PHASE, Some("Your question"));
        let place = Place { quote: Some(ask.clone()), ..place };
        let wording = PROMPTS.wording("asked", context! { ask => ask.clone() });
        script.task(place, &thread, wording, Form::Sentences(3)).await;
    }

    fn summary(&self, table: &[Made], foremost: &[Made]) -> Vec<String> {
        let kinds = ["blocker", "major problem", "minor problem", "note"];
        let counts = Severity::ALL.into_iter().zip(kinds).filter_map(|(severity, kind)| {
            let count = table.iter().filter(|made| made.finding.severity == severity).count();
            (count > 0).then(|| text::counted(count, kind))
        });
        let counts = names(&counts.collect::<Vec<_>>());
        let sound = match self.gaps.is_empty() {
            true => "The panel found nothing that has to change",
            false => "In what it could check, the panel found nothing that has to change",
        };
        let first = match (foremost.is_empty(), table.is_empty()) {
            (true, true) => format!("{sound}."),
            (true, false) => format!("{sound}, and leaves {counts}."),
            (false, _) => format!("The panel has {counts} to report."),
        };
        let lines = foremost.iter().map(|Made { finding, .. }| line(finding, &finding.gist()));
        [first].into_iter().chain(lines).collect()
    }

    /// A voice is bound by every finding that it has not disputed, but rejects the work only for a
    /// blocker that it holds.
    fn tally(&self, table: &[Made]) -> Vec<String> {
        let of = |name: &String| {
            let binding =
                table.iter().map(|made| &made.finding).filter(|is| !is.disagreed.contains(name));
            let weight = |finding: &Finding| match supporters(finding).contains(name) {
                true => finding.severity,
                false => finding.severity.max(Severity::Major),
            };
            verdict(binding.map(weight).min())
        };
        let line = |verdict: &str| {
            let voices = self.voices().map(|voice| self.name(voice).to_owned());
            let voices: Vec<_> = voices.filter(|name| of(name) == verdict).collect();
            let is_earned = verdict != VERDICTS[0] || self.gaps.is_empty();
            let but = if is_earned { "" } else { ", as far as it was checked" };
            (!voices.is_empty()).then(|| format!("{} would {verdict}{but}.", names(&voices)))
        };
        VERDICTS.into_iter().filter_map(line).collect()
    }

    fn what_was_read(&self) -> Vec<String> {
        let work = &self.panel.work;
        let extent = match (&self.panel.earlier, work.sections.len()) {
            (Some(earlier), _) => format!(
                "{} of {}, and passed over those that the last review had read",
                earlier.changed.len(),
                text::counted(self.sentences.len(), "sentence")
            ),
            (None, 1) => "the whole work".into(),
            (None, count) => format!("all {count} sections, a part at a time"),
        };
        let but = match (self.gaps.is_empty(), self.setup.unread.is_empty()) {
            (true, true) => "",
            (true, false) => ", apart from what is named here",
            (false, true) => ", apart from what was not checked",
            (false, false) => ", apart from what was not checked and what is named here",
        };
        let mut lines = vec![format!("The panel read {extent}{but}.")];
        if !self.panel.sources.is_empty() {
            let sources = text::counted(self.panel.sources.len(), "source file");
            lines.push(format!(
                "Of the {sources}, it read only the passages that its searches found."
            ));
        }
        lines.extend(self.setup.unread.iter().chain(&self.setup.notices).cloned());
        lines
    }
}

/// Where the panel stands after the discussion, each part with its label.
fn standing(table: &[Made], clashes: &[Clash]) -> [(&'static str, Vec<String>); 3] {
    let live = || clashes.iter().filter(|clash| clash.decision.is_some());
    let (mut agreed, mut disputed) = (Vec::new(), Vec::new());
    for (at, Made { finding, .. }) in table.iter().enumerate() {
        let (holding, problem) = (supporters(finding), text::leading(&finding.problem, 50));
        if live().any(|clash| clash.finding == at) {
            let (holding, against) = (names(&holding), names(&finding.disagreed));
            disputed.push(line(finding, &format!("{problem} For: {holding}. Against: {against}.")));
        } else if holding.len() > 1 {
            agreed.push(line(finding, &format!("{problem} Held by {}.", names(&holding))));
        }
    }
    let decision = |clash: &Clash| {
        Some(format!("F{}: {}", table[clash.finding].finding.number, clash.decision.as_ref()?))
    };
    [
        ("Consensus", agreed, "No finding is held by more than one voice."),
        ("Live disagreements", disputed, "None was left."),
        ("Decisions that they force", live().filter_map(decision).collect(), "None."),
    ]
    .map(|(label, lines, none)| (label, if lines.is_empty() { vec![none.into()] } else { lines }))
}

//! The verdict. No model is asked for one, or for its confidence or its reasons: code makes all three
//! from the answers to narrow questions.

use conclave_record::{Detail, ModelCheck, Phase, Ruling, Standing, Verdict};
use conclave_text as text;

use super::{
    CRITERIA, Debate, Proposal,
    criteria::clauses,
    questions::{Answer, Asked},
};
use crate::{
    prompt::{Thread, Words},
    script::{Script, each},
};

/// The most that confidence can be while a major requirement is unmet.
const UNMET_MAJOR: f64 = 0.4;
/// The places that one question can take.
pub(super) const ROOM: u32 = 3;
const OBJECTION_WORDS: usize = 50;

pub(super) struct Issue {
    pub words: Words,
    /// The same, without the designs' lines.
    pub headline: String,
    pub requirement: Option<usize>,
}

pub(super) struct Judgment {
    pub verdict: Verdict,
    pub issues: Vec<Issue>,
    /// For each requirement, how each proposal's line stands. None where it was not checked.
    pub standings: Vec<Vec<Option<Standing>>>,
    /// A sentence for each check that was not made.
    pub gaps: Vec<String>,
}

/// What has been found in a round so far.
#[derive(Default)]
struct Findings {
    /// One for each requirement, for the designs' agreement on each, and for each criterion or objection.
    scores: Vec<f32>,
    issues: Vec<Issue>,
    reasons: Vec<String>,
    methods: Vec<String>,
    gaps: Vec<String>,
}

impl Findings {
    fn raise(&mut self, requirement: Option<usize>, headline: String, on: &[Words]) {
        let quoted: Vec<_> = on.iter().map(|words| format!("“{}”", words.text)).collect();
        let text = match &quoted[..] {
            [] => headline.clone(),
            [one] => format!("{headline} One design says: {one}"),
            _ => format!("{headline} {}", quoted.join(" against ")),
        };
        let keys = on.iter().flat_map(|words| words.keys.clone()).collect();
        self.issues.push(Issue { words: Words { text, keys }, headline, requirement });
    }

    /// Says `what` of the requirements at these indices, if there are any.
    fn say(&mut self, what: &str, requirements: impl Iterator<Item = usize>) {
        let numbers: Vec<_> = requirements.map(|at| format!("R{}", at + 1)).collect();
        if !numbers.is_empty() {
            self.reasons.push(format!(
                "{what} {}.",
                text::listed(&Vec::from_iter(numbers.iter().map(String::as_str)))
            ));
        }
    }

    /// Notes who answered the questions on whether `what`, or why any of them went unasked.
    fn account_for(&mut self, what: &str, asked: &[Asked]) {
        let by = |checker| asked.iter().flatten().any(|answer| answer.by_checker == checker);
        match asked.iter().find_map(|asked| asked.as_ref().err()) {
            Some(why) => self.gaps.push(format!("Whether {what} was not checked, because {why}.")),
            None => {
                let who = [(false, "the judge’s model"), (true, "the checker")];
                let who: Vec<_> = who.iter().filter(|who| by(who.0)).map(|who| who.1).collect();
                let verb = if who.len() == 1 { "was" } else { "were" };
                let sentence = format!("{} {verb} asked whether {what}.", text::listed(&who));
                self.methods.extend((!who.is_empty()).then(|| text::capitalised(&sentence)));
            }
        }
    }
}

/// The answer that decides a requirement, with its index. One design that fails it is enough to leave
/// it unmet. Otherwise one that meets it is enough, since the result takes that design's way.
fn deciding(asked: &[Asked]) -> Option<(usize, Answer)> {
    let answers: Vec<_> = asked.iter().map(|asked| asked.clone().ok()).collect::<Option<_>>()?;
    let weight = |answer: &Answer| match answer.standing {
        Standing::Unmet => 3.0 - answer.score,
        Standing::Met => 1.0 + answer.score,
        Standing::Undecided => answer.score,
    };
    answers.into_iter().enumerate().rev().max_by(|a, b| weight(&a.1).total_cmp(&weight(&b.1)))
}

impl Debate<'_> {
    pub(super) async fn judge(&mut self, script: &mut Script<'_>) -> Ruling {
        let check = script.check_judge(self.judge_seat()).await;
        let mut found = Findings::default();
        let standings = self.requirements_met(script, &check, &mut found).await;
        self.breaches(&mut found);
        self.contradictions(script, &check, &mut found).await;
        let reliable = found.gaps.is_empty();
        let reliable = self.criteria(script, &check, &mut found).await && reliable;
        found.reasons.extend(self.skipped_lines());

        let mut confidence =
            f64::from(found.scores.iter().sum::<f32>()) / found.scores.len() as f64;
        let mut judged = self.requirements.iter().zip(&standings);
        if judged.any(|(item, lines)| item.major && lines.contains(&Some(Standing::Unmet))) {
            confidence = confidence.min(UNMET_MAJOR);
        }
        let confidence = reliable.then(|| (confidence * 100.0).round() / 100.0);
        let threshold = self.design.threshold;
        let (verdict, lead) = match confidence {
            _ if !found.issues.is_empty() => {
                (Ruling::Continue, "The designs have not converged.".into())
            }
            None => {
                (Ruling::Continue, "It cannot be told whether the designs have converged.".into())
            }
            Some(confidence) if (confidence as f32) < threshold => (
                Ruling::Continue,
                format!("No issue is open, but confidence is under {threshold:.2}."),
            ),
            Some(_) => (Ruling::Done, "The designs have converged.".into()),
        };
        let Findings { issues, reasons, methods, gaps, .. } = found;
        let verdict = Verdict {
            verdict,
            confidence,
            reasoning: [vec![lead], reasons, methods, gaps.clone()].concat().join(" "),
            open_issues: issues.iter().map(|issue| issue.words.text.clone()).collect(),
            reliable,
        };
        let place = script.seat_place(self.judge_seat(), Phase::Verdict, Some("verdict"));
        script.report(place, Detail::Verdict(verdict.clone())).await;
        self.judgment.insert(Judgment { verdict, issues, standings, gaps }).verdict.verdict
    }

    async fn requirements_met(
        &self,
        script: &mut Script<'_>,
        check: &ModelCheck,
        found: &mut Findings,
    ) -> Vec<Vec<Option<Standing>>> {
        let (all, designs) = (0..self.requirements.len(), self.proposals.len());
        let lines = all
            .clone()
            .flat_map(|at| self.proposals.iter().map(move |own| (at, &own.lines[at].words)));
        let asked = each(script, lines, ROOM, async |script, (at, line)| {
            self.meets(script, check, at, line).await
        })
        .await;
        let decided: Vec<_> = asked.chunks(designs).map(deciding).collect();
        for (at, &(own, answer)) in
            decided.iter().enumerate().filter_map(|(at, is)| Some((at, is.as_ref()?)))
        {
            found.scores.push(answer.score);
            let (number, requirement) = (at + 1, &self.requirements[at].text);
            let line = self.unsigned(&self.proposals[own].lines[at].words);
            match answer.standing {
                Standing::Unmet => {
                    let mut lines = asked[at * designs..][..designs].iter().flatten();
                    let by_some = lines.any(|answer| answer.standing == Standing::Met);
                    let by = if by_some { " by every design" } else { "" };
                    found.raise(
                        Some(at),
                        format!("R{number} is not met{by}: “{requirement}”"),
                        &[line],
                    )
                }
                Standing::Undecided if self.requirements[at].major => {
                    let text =
                        format!("No design says clearly how it meets R{number}: “{requirement}”");
                    found.raise(Some(at), text, &[])
                }
                // A minor one in doubt lowers the confidence, and is not worth a round by itself.
                _ => {}
            }
        }
        for (what, standing) in [
            ("They meet", Standing::Met),
            ("At least one fails", Standing::Unmet),
            ("It is not clear that any meets", Standing::Undecided),
        ] {
            found.say(
                what,
                all.clone().filter(|&at| decided[at].is_some_and(|is| is.1.standing == standing)),
            );
        }
        found.account_for("they meet the requirements", &asked);
        let standing = |asked: &Asked| asked.as_ref().ok().map(|answer| answer.standing);
        asked.chunks(designs).map(|lines| lines.iter().map(standing).collect()).collect()
    }

    /// For each requirement, the first line that still breaks a limit.
    fn breaches(&self, found: &mut Findings) {
        let mut broken = Vec::new();
        for at in 0..self.requirements.len() {
            let mut lines = self.proposals.iter().map(|own| &own.lines[at]);
            if let Some((line, limit)) = lines.find_map(|it| Some((it, it.breaks.as_ref()?))) {
                let headline = format!("On R{}, a design goes against {}.", at + 1, limit.line());
                found.raise(Some(at), headline, &[self.unsigned(&line.words)]);
                broken.push(at);
            }
        }
        found.say("At least one goes against a fact on", broken.into_iter());
        if !self.can_confirm() && !self.limits.is_empty() {
            let why = "the judge’s model failed its check";
            found.methods.push(format!("They were not held against the facts, because {why}."));
        }
    }

    /// Every two designs, on every requirement that both speak to.
    async fn contradictions(
        &self,
        script: &mut Script<'_>,
        check: &ModelCheck,
        found: &mut Findings,
    ) {
        let mut pairs = Vec::new();
        for at in 0..self.requirements.len() {
            let line = |own: &Proposal| self.unsigned(&own.lines[at].words);
            let lines = self.shuffled(script.round).into_iter().map(line);
            let lines: Vec<_> = lines.filter(|line| !line.text.is_empty()).collect();
            for (first, a) in lines.iter().enumerate() {
                pairs.extend(lines[first + 1..].iter().map(|b| (at, [a.clone(), b.clone()])));
            }
        }
        let asked = each(script, &pairs, ROOM, async |script, (at, lines)| {
            self.fit_together(script, check, *at, lines).await
        })
        .await;
        let answered = pairs
            .iter()
            .zip(&asked)
            .filter_map(|((at, lines), asked)| Some((*at, lines, asked.clone().ok()?)));
        let (answered, mut split) = (Vec::from_iter(answered), Vec::new());
        for same in answered.chunk_by(|a, b| a.0 == b.0) {
            let badness =
                |answer: &Answer| f32::from(answer.standing != Standing::Met) - answer.score;
            let worst = same.iter().max_by(|a, b| badness(&a.2).total_cmp(&badness(&b.2)));
            let &(at, lines, answer) = worst.expect("a chunk is not empty");
            found.scores.push(answer.score);
            if answer.standing != Standing::Met {
                let differ = if answer.standing == Standing::Unmet {
                    "contradict"
                } else {
                    "may contradict"
                };
                found.raise(
                    Some(at),
                    format!("On R{}, two designs {differ} each other.", at + 1),
                    lines,
                );
                split.push(at);
            }
        }
        if split.is_empty() && !asked.is_empty() && answered.len() == asked.len() {
            found.reasons.push("No two contradict each other.".into());
        }
        found.say("They are at odds on", split.into_iter());
        found.account_for("they contradict each other", &asked);
    }

    /// Only a model that passed all of its check can weigh these. Without one, the usual criteria come
    /// down to the other questions, and to whether an objection stands. Returns false if a question
    /// that should have been put was not.
    async fn criteria(
        &self,
        script: &mut Script<'_>,
        check: &ModelCheck,
        found: &mut Findings,
    ) -> bool {
        if !check.passed {
            for objection in self.objections.iter().map(|objection| self.unsigned(objection)) {
                let text = text::leading(&text::one_line(&objection.text), OBJECTION_WORDS);
                let headline = format!("An objection was not accepted: “{text}”");
                let words = Words { text: headline.clone(), keys: objection.keys };
                found.issues.push(Issue { words, headline, requirement: None });
                found.scores.push(0.5);
            }
            if !self.objections.is_empty() {
                let count = text::counted(self.objections.len(), "objection");
                found.reasons.push(format!("{count} went unaccepted."));
            }
            if self.design.criteria != CRITERIA {
                found.gaps.push("Your own criteria were not put to the judge’s model, because it failed its check.".into());
            }
            return true;
        }
        let clauses = clauses(&self.design.criteria);
        let asked = each(script, &clauses, ROOM, async |script, clause| {
            self.holds(script, check, clause).await
        })
        .await;
        let mut held = 0;
        for (clause, answer) in clauses
            .iter()
            .zip(&asked)
            .filter_map(|(clause, asked)| Some((clause, asked.as_ref().ok()?)))
        {
            found.scores.push(answer.score);
            match answer.standing {
                Standing::Met => held += 1,
                Standing::Unmet => found.raise(None, format!("Not yet true: {clause}."), &[]),
                Standing::Undecided => found.raise(None, format!("In doubt: {clause}."), &[]),
            }
        }
        if !clauses.is_empty() {
            found.reasons.push(format!("They satisfy {held} of the {} criteria.", clauses.len()));
        }
        found.account_for("they satisfy the criteria", &asked);
        asked.iter().all(Result::is_ok)
    }

    fn skipped_lines(&self) -> impl Iterator<Item = String> {
        self.skipped.iter().map(|what| format!("A {what} failed and was skipped."))
    }

    /// All that the judge has before it.
    pub(super) fn bench(&self, order: &[&Proposal]) -> Thread {
        let mut thread = self.drafted();
        for (proposal, letter) in order.iter().zip('A'..) {
            thread.exhibit(&format!("Design {letter}"), &self.unsigned(&proposal.whole()));
        }
        // As notes, these give way before the designs do when the context is short.
        for Words { text, keys } in self.objections.iter().map(|objection| self.unsigned(objection))
        {
            thread.note(format!("An objection that its target has not accepted: {text}"));
            thread.sees.extend(keys);
        }
        let text = self.skipped_lines().collect::<Vec<_>>().join(" ");
        thread.exhibit("Missing from this round", &Words::plain(text));
        thread
    }
}

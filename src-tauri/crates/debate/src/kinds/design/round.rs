//! One round: proposals, critiques and refinements. Within a phase the agents work independently.

use conclave_record::{Phase, Place, Reference, Section, Standing};
use conclave_text as text;
use minijinja::{context, value::Serde};

use super::{Debate, Line, PROMPTS, Proposal, judge};
use crate::{
    guard,
    prompt::{Form, Thread, Words},
    script::{Script, each},
};

/// Of a proposal, a line and a critique.
const SENTENCES: usize = 2;
/// For the lines of all agents but the first. They share most of a prompt, and would write the same.
const LINE_TEMPERATURE: f32 = 0.4;
/// How many terms of its own the lead of a line may have, as in "To ensure that".
const LEAD_TERMS: usize = 3;
/// A line with a smaller share of new wording than this has not changed.
const CHANGED: f32 = 0.05;
/// The places that an agent's work in one phase can take, besides its lines.
const ROOM: u32 = 60;
const RESPONSES: &[&str] = &["accept this critique", "reject this critique"];

struct Critique {
    critic: usize,
    target: usize,
    /// The one whose line it faults.
    requirement: usize,
    words: Words,
}

impl Debate<'_> {
    /// Returns whether any design changed.
    pub(super) async fn round(&mut self, script: &mut Script<'_>) -> bool {
        let round = script.round;
        let room = ROOM + self.requirements.len() as u32 * self.rewrite_room();
        self.objections.clear();

        script.enter(Section::Proposals);
        if round == 1 {
            if self.hear(script).await {
                return false;
            }
            self.make_draft(script).await;
        }
        let proposed = each(script, self.agents(), room, async |script, agent| {
            self.propose(script, agent).await
        })
        .await;
        self.skipped = proposed.iter().filter(|made| made.is_none()).map(|_| "proposal").collect();
        self.proposals = proposed.into_iter().flatten().collect();

        script.enter(Section::Critiques);
        if self.hear(script).await {
            return true;
        }
        let made = each(script, self.agents(), ROOM, async |script, critic| {
            self.criticise(script, critic).await
        })
        .await;
        self.skipped
            .extend(made.iter().flatten().filter(|made| made.is_none()).map(|_| "critique"));
        let critiques: Vec<_> = made.into_iter().flatten().flatten().collect();

        script.enter(Section::Refinements);
        if self.hear(script).await {
            return true;
        }
        let refined = each(script, &self.proposals, room, async |script, own| {
            self.refine(script, own, &critiques).await
        })
        .await;
        let mut changed = false;
        for (own, (refined, objections)) in self.proposals.iter_mut().zip(refined) {
            self.objections.extend(objections);
            match refined {
                Some(refined) => {
                    changed |= refined.coverage() != own.coverage();
                    *own = refined;
                }
                None => self.skipped.push("refinement"),
            }
        }
        changed
    }

    /// The requirement that an agent has in mind the `turn`th time that it needs one.
    fn focus_of(&self, agent: usize, turn: usize) -> usize {
        self.focus[agent][turn % self.requirements.len()]
    }

    fn rewrite_room(&self) -> u32 {
        self.line_room() + 2 * judge::ROOM
    }

    fn line_room(&self) -> u32 {
        1 + self.breach_room()
    }

    /// What an agent's design does about one requirement, held against the limits.
    async fn line(
        &self,
        script: &mut Script<'_>,
        (agent, phase): (usize, Phase),
        thread: &Thread,
        at: usize,
    ) -> Line {
        let requirement = &self.requirements[at];
        let task = if phase == Phase::Refinement { "refinement" } else { "meets" };
        let wording = PROMPTS.wording(task, context! { requirement => Serde(requirement) });
        script.manner.temperature = if agent == 0 { 0.0 } else { LINE_TEMPERATURE };
        let said = script.work(agent, phase, thread, wording, Form::Sentences(SENTENCES)).await;
        let mut words = Words::of(said);
        words.text = without_lead(&words.text, &requirement.text);
        Line { breaks: self.breach(script, &words).await, words }
    }

    async fn propose(&self, script: &mut Script<'_>, agent: usize) -> Option<Proposal> {
        if let Some(last) = self.proposals.iter().find(|last| last.agent == agent) {
            let place = script.work_place(agent, Phase::Proposal);
            script.remark(place, &last.whole().text).await;
            return Some(last.clone());
        }
        let (mut thread, focus) = (self.drafted(), self.focus_of(agent, 0));
        let found = self.use_tools(script, agent, focus).await;
        thread.exhibit("From the context files", &found);
        let values = context! { focus => Serde(&self.requirements[focus]) };
        let wording = self.wording(agent, "proposal", values);
        let place = script.seat_place(agent, Phase::Proposal, Some("proposal"));
        let change = script.task(place, &thread, wording, Form::Sentences(SENTENCES)).await?;
        thread.remember(&change);
        // With the draft before it, a small model says all of it again for each requirement.
        let mut apart = self.bounded();
        apart.exhibit("From the context files", &found);
        let lines = each(script, &self.requirements, self.line_room(), async |script, item| {
            let at = item.number as usize - 1;
            let thread = if at == focus { &thread } else { &apart };
            self.line(script, (agent, Phase::Coverage), thread, at).await
        })
        .await;
        let proposal = Proposal { agent, change: change.into(), lines };
        show_coverage(script, &proposal).await;
        Some(proposal)
    }

    /// One for each other proposal; None where it failed. Code sets what a critique rests on: a limit
    /// that one of the lines breaks, or else a requirement that bears on the critic's role.
    async fn criticise(&self, script: &mut Script<'_>, critic: usize) -> Vec<Option<Critique>> {
        let round = script.round;
        let found = self.use_tools(script, critic, self.focus_of(critic, round as usize)).await;
        let others = self.shuffled(round).into_iter().filter(|other| other.agent != critic);
        each(script, others.zip(round as usize - 1..), 2, async |script, (other, turn)| {
            let broken = self.focus[critic].iter().find(|&&at| other.lines[at].breaks.is_some());
            let requirement = broken.copied().unwrap_or(self.focus_of(critic, turn));
            let (mut thread, line) = (self.drafted(), &other.lines[requirement]);
            let claim = self.unsigned(line.words_or(&other.change));
            thread.exhibit("From the context files", &found);
            thread.exhibit(&format!("A colleague's design for R{}", requirement + 1), &claim);
            thread.not_to_copy.push(claim.text);
            let values = context! {
                focus => Serde(&self.requirements[requirement]),
                limit => Serde(&line.breaks),
            };
            let place = script.place_to(critic, Phase::Critique, "critique of", other.agent);
            let wording = self.wording(critic, "critique", values);
            let made = script.task(place, &thread, wording, Form::Sentences(SENTENCES)).await;
            made.map(|made| Critique {
                critic,
                target: other.agent,
                requirement,
                words: made.into(),
            })
        })
        .await
    }

    /// The proposal with new lines for the critiques that its author accepts and for the judge's open
    /// issues, and the critiques that it rejects.
    async fn refine(
        &self,
        script: &mut Script<'_>,
        own: &Proposal,
        critiques: &[Critique],
    ) -> (Option<Proposal>, Vec<Words>) {
        let agent = own.agent;
        let with_line = |at: usize| {
            let (mut thread, line) = (self.bounded(), own.lines[at].words_or(&own.change));
            thread.exhibit(&format!("Your design for R{}", at + 1), line);
            thread
        };
        let received: Vec<_> =
            critiques.iter().filter(|critique| critique.target == agent).collect();
        let responses = each(script, &received, 1, async |script, critique| {
            let mut thread = with_line(critique.requirement);
            thread.exhibit("A critique of it", &critique.words);
            let place = script.place_to(agent, Phase::Response, "answering", critique.critic);
            let wording = PROMPTS.plain("response");
            script.task(place, &thread, wording, Form::Stance(RESPONSES)).await
        })
        .await;
        let (mut reasons, mut objections) = (Vec::new(), Vec::new());
        for (critique, response) in received.into_iter().zip(responses) {
            match response.is_some_and(|made| made.reply().starts_with(RESPONSES[0])) {
                true => reasons.push((critique.requirement, "A critique of it", &critique.words)),
                false => objections.push(critique.words.clone()),
            }
        }
        for issue in self.judgment.iter().flat_map(|last| &last.issues) {
            let at = issue.requirement.unwrap_or(self.focus_of(agent, 0));
            reasons.push((at, "An issue that the judge has left open", &issue.words));
        }
        reasons.sort_by_key(|reason| reason.0);

        let faulted = reasons.chunk_by(|a, b| a.0 == b.0);
        let rewritten = each(script, faulted, self.rewrite_room(), async |script, reasons| {
            let (at, mut thread) = (reasons[0].0, with_line(reasons[0].0));
            reasons.iter().for_each(|(_, title, words)| thread.exhibit(title, words));
            let line = self.line(script, (agent, Phase::Refinement), &thread, at).await;
            let is_written = !line.words.text.is_empty();
            (at, is_written && self.improves(script, at, [&own.lines[at], &line]).await, line)
        })
        .await;
        if !rewritten.is_empty() && rewritten.iter().all(|(_, _, line)| line.words.text.is_empty())
        {
            return (None, objections);
        }
        let (mut refined, mut changes) = (own.clone(), Vec::new());
        for (at, _, line) in rewritten.into_iter().filter(|(_, improves, _)| *improves) {
            changes.push(format!("For R{}, now: {}", at + 1, line.words.text));
            refined.lines[at] = line;
        }
        changes.extend(changes.is_empty().then(|| "The design stands as it was.".into()));
        let place = script.seat_place(agent, Phase::Refinement, Some("refinement"));
        script.remark(place, &changes.join("\n")).await;
        show_coverage(script, &refined).await;
        (Some(refined), objections)
    }

    /// A small model accepts every critique, the false ones too. So a new line has to keep to the
    /// limits and to its requirement at least as well as the old one did.
    async fn improves(&self, script: &mut Script<'_>, at: usize, [old, new]: [&Line; 2]) -> bool {
        if guard::new_share(&new.words.text, &old.words.text) <= CHANGED {
            return false;
        }
        if old.breaks.is_some() != new.breaks.is_some() {
            return old.breaks.is_some();
        }
        let Some(check) = &self.check else { return true };
        let mut fails = async |line: &Line| {
            let answer = self.meets(script, check, at, &line.words).await;
            answer.is_ok_and(|answer| answer.standing == Standing::Unmet)
        };
        !fails(new).await || fails(old).await
    }
}

/// A line without the requirement that it opens with. Saying that again keeps a small model to the
/// point, but it tells the reader nothing, and would pass for meeting the requirement.
fn without_lead(line: &str, requirement: &str) -> String {
    let (terms, first) =
        (text::stems(requirement), text::sentences(line).first().map_or(0, |it| it.len()));
    let commas = line[..first].match_indices(", ").map(|comma| comma.0);
    let is_lead = |&end: &usize| {
        let own = text::stems(&line[..end]);
        let last = text::stems(line[..end].rsplit(", ").next().unwrap_or_default());
        let goes_on = ["and ", "or ", "so ", "but ", "which "]
            .iter()
            .any(|it| line[end + 2..].starts_with(it));
        !goes_on
            && own.difference(&terms).count() <= LEAD_TERMS
            && 2 * last.intersection(&terms).count() >= last.len()
    };
    commas
        .take_while(is_lead)
        .last()
        .map_or(line.to_owned(), |end| text::capitalised(&line[end + 2..]))
}

async fn show_coverage(script: &mut Script<'_>, proposal: &Proposal) {
    let label = Some("how it meets each requirement");
    let place = script.seat_place(proposal.agent, Phase::Coverage, label);
    let refers_to = Some(Reference::Requirements { claims: proposal.claims() });
    script.remark(Place { refers_to, ..place }, &proposal.coverage()).await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_loses_only_the_requirement_that_it_repeats() {
        let requirement = "Every driver must get a route, even at night.";
        for (line, rest) in [
            (
                "To ensure every driver gets a route, even at night, we print it, and post it.",
                "We print it, and post it.",
            ),
            ("To print and post maps from the depot's server, we add a job.", ""),
            (
                "To ensure a route, each driver gets a route, and keeps it.",
                "Each driver gets a route, and keeps it.",
            ),
            ("To each driver it sends a route. At night, it waits.", ""),
        ] {
            assert_eq!(without_lead(line, requirement), if rest.is_empty() { line } else { rest });
        }
    }
}

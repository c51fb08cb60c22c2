//! One round: proposals, critiques and refinements. Within a phase the agents work independently.

use conclave_record::{Phase, Place, Reference, Section};
use minijinja::{context, value::Serde};

use super::{Debate, PROMPTS, Proposal};
use crate::{
    guard,
    prompt::{Form, Spoken, Thread, Words},
    script::{Script, each},
};

const DESIGN_TOKENS: u32 = 190;
const CRITIQUE_SENTENCES: usize = 3;
/// A refinement with a smaller share of new wording than this changed nothing.
const CHANGED: f32 = 0.05;
/// The places that an agent's work in one phase can take.
const ROOM: u32 = 100;
const RESPONSES: &[&str] = &["accept this critique", "reject this critique"];

struct Critique {
    critic: usize,
    target: usize,
    words: Words,
}

impl Debate<'_> {
    /// Returns whether any design changed.
    pub(super) async fn round(&mut self, script: &mut Script<'_>) -> bool {
        let round = script.round;
        self.objections.clear();

        script.enter(Section::Proposals);
        if round == 1 && self.hear(script).await {
            return false;
        }
        let proposed = each(script, self.agents(), ROOM, async |script, agent| {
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
        let refined = each(script, &self.proposals, ROOM, async |script, own| {
            self.refine(script, own, &critiques).await
        })
        .await;
        let mut changed = false;
        for (own, (refined, objections)) in self.proposals.iter_mut().zip(refined) {
            self.objections.extend(objections);
            match refined {
                Some(refined) => {
                    changed |= guard::new_share(&refined.written, &own.written) > CHANGED;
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

    async fn propose(&self, script: &mut Script<'_>, agent: usize) -> Option<Proposal> {
        if let Some(last) = self.proposals.iter().find(|last| last.agent == agent) {
            let place = script.work_place(agent, Phase::Proposal);
            script.remark(place, &last.whole().text).await;
            return Some(last.clone());
        }
        let mut thread = self.thread();
        let found = self.use_tools(script, agent, self.focus_of(agent, 0)).await;
        thread.exhibit("From the context files", &found);
        let focus = &self.requirements[self.focus_of(agent, 0)];
        let wording = self.wording(agent, "proposal", context! { focus => Serde(focus) });
        let place = script.seat_place(agent, Phase::Proposal, Some("proposal"));
        let form = Form::Essay(self.length(agent, DESIGN_TOKENS));
        let design = script.task(place, &thread, wording, form).await?;
        Some(self.cover(script, agent, thread, design).await)
    }

    /// Has the author say how its design is built, and how it meets each requirement.
    async fn cover(
        &self,
        script: &mut Script<'_>,
        agent: usize,
        mut thread: Thread,
        design: Spoken,
    ) -> Proposal {
        thread.remember(&design);
        let meets =
            |requirement| PROMPTS.wording("meets", context! { requirement => Serde(requirement) });
        let wordings =
            [PROMPTS.plain("outline")].into_iter().chain(self.requirements.iter().map(meets));
        let mut meets = each(script, wordings, 1, async |script, wording| {
            Words::of(
                script.work(agent, Phase::Coverage, &thread, wording, Form::Sentences(1)).await,
            )
        })
        .await;
        let (written, outline) = (design.reply().into(), meets.remove(0));
        let proposal = Proposal { agent, written, design: design.into(), outline, meets };
        let place =
            script.seat_place(agent, Phase::Coverage, Some("how it meets each requirement"));
        let refers_to = Some(Reference::Requirements { claims: proposal.claims() });
        script.remark(Place { refers_to, ..place }, &proposal.coverage()).await;
        proposal
    }

    /// One for each other proposal; None where it failed.
    async fn criticise(&self, script: &mut Script<'_>, critic: usize) -> Vec<Option<Critique>> {
        let round = script.round;
        let found = self.use_tools(script, critic, self.focus_of(critic, round as usize)).await;
        let others = self.shuffled(round).into_iter().filter(|other| other.agent != critic);
        each(script, others.zip(round as usize - 1..), 2, async |script, (other, turn)| {
            let (mut thread, whole) = (self.thread(), self.unsigned(&other.whole()));
            thread.exhibit("A colleague's design", &whole);
            thread.exhibit("From the context files", &found);
            let focus = self.focus_of(critic, turn);
            let values = context! {
                focus => Serde(&self.requirements[focus]),
                claim => self.unsigned(&other.meets[focus]).text,
            };
            let place = script.place_to(critic, Phase::Critique, "critique of", other.agent);
            let form = Form::Sentences(self.length(critic, CRITIQUE_SENTENCES as u32) as usize);
            thread.not_to_copy.push(whole.text);
            let made =
                script.task(place, &thread, self.wording(critic, "critique", values), form).await;
            made.map(|made| Critique { critic, target: other.agent, words: made.into() })
        })
        .await
    }

    /// The new design, and the critiques that its author rejects.
    async fn refine(
        &self,
        script: &mut Script<'_>,
        own: &Proposal,
        critiques: &[Critique],
    ) -> (Option<Proposal>, Vec<Words>) {
        let (agent, mut thread) = (own.agent, self.thread());
        thread.exhibit("Your design", &own.design);
        let received: Vec<_> =
            critiques.iter().filter(|critique| critique.target == agent).collect();
        let responses = each(script, &received, 1, async |script, critique| {
            let mut thread = thread.clone();
            thread.exhibit("A critique of it", &critique.words);
            let place = script.place_to(agent, Phase::Response, "answering", critique.critic);
            let wording = self.wording(agent, "response", context! {});
            script.task(place, &thread, wording, Form::Resolve(RESPONSES)).await
        })
        .await;
        let mut objections = Vec::new();
        for (critique, response) in received.into_iter().zip(responses) {
            if !response.as_ref().is_some_and(|made| made.reply().starts_with(RESPONSES[0])) {
                objections.push(critique.words.clone());
            }
            thread.exhibit("Your answer to a critique", &Words::of(response));
        }
        let issues = self.judgment.as_ref().map(|last| last.issue_list()).unwrap_or_default();
        thread.exhibit("The judge's open issues", &issues);
        let values = context! { issues => !issues.text.is_empty(), round => script.round };
        let wording = self.wording(agent, "refinement", values);
        let place = script.seat_place(agent, Phase::Refinement, Some("refinement"));
        let form = Form::Essay(self.length(agent, DESIGN_TOKENS + 30));
        let refined = script.task(place, &thread, wording, form).await;
        let Some(design) = refined else { return (None, objections) };
        (Some(self.cover(script, agent, thread, design).await), objections)
    }
}

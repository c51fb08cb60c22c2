//! One round: proposals, critiques and refinements. Within a phase the agents work independently.

use minijinja::{context, value::Serde};

use super::{Debate, Proposal};
use crate::{
    Place,
    errand::{Errand, Form, Words},
    guard,
    script::{Flow, Script, Spoken},
    thread::Thread,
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
    pub(super) fn round(&mut self, script: &mut Script) -> Flow<bool> {
        let round = script.round;
        self.objections.clear();

        script.section = format!("Round {round}: proposals");
        if round == 1 && self.hear(script)? {
            return Ok(false);
        }
        let proposed =
            script.each(self.agents(), ROOM, |script, agent| self.propose(script, agent))?;
        self.skipped = proposed.iter().filter(|made| made.is_none()).map(|_| "proposal").collect();
        self.proposals = proposed.into_iter().flatten().collect();

        script.section = format!("Round {round}: critiques");
        if self.hear(script)? {
            return Ok(true);
        }
        let made =
            script.each(self.agents(), ROOM, |script, critic| self.criticise(script, critic))?;
        self.skipped
            .extend(made.iter().flatten().filter(|made| made.is_none()).map(|_| "critique"));
        let critiques: Vec<_> = made.into_iter().flatten().flatten().collect();

        script.section = format!("Round {round}: refinements");
        if self.hear(script)? {
            return Ok(true);
        }
        let refined = script
            .each(&self.proposals, ROOM, |script, own| self.refine(script, own, &critiques))?;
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
        Ok(changed)
    }

    /// The requirement that an agent has in mind the `turn`th time that it needs one.
    fn focus_of(&self, agent: usize, turn: usize) -> usize {
        self.focus[agent][turn % self.requirements.len()]
    }

    fn propose(&self, script: &mut Script, agent: usize) -> Flow<Option<Proposal>> {
        if let Some(last) = self.proposals.iter().find(|last| last.agent == agent) {
            let place = script.work_place(agent, "proposal");
            return script.remark(place, &last.whole().text).map(|()| Some(last.clone()));
        }
        let mut thread = self.thread();
        thread.exhibit(
            "From the context files",
            &self.use_tools(script, agent, self.focus_of(agent, 0))?,
        );
        let focus = &self.requirements[self.focus_of(agent, 0)];
        let wording = self.task(agent, "proposal", context! { focus => Serde(focus) });
        let place = script.seat_place(agent, "proposal", Some("proposal"));
        let form = Form::Essay(self.length(agent, DESIGN_TOKENS));
        let Some(design) = script.errand(Errand::new(place, &thread, wording, form))? else {
            return Ok(None);
        };
        self.cover(script, agent, thread, design).map(Some)
    }

    /// Has the author say how its design meets each requirement.
    fn cover(
        &self,
        script: &mut Script,
        agent: usize,
        mut thread: Thread,
        design: Spoken,
    ) -> Flow<Proposal> {
        thread.remember(&design);
        let meets = script.each(&self.requirements, 1, |script, requirement| {
            let place = script.work_place(agent, "coverage");
            let wording = super::words("meets", context! { requirement => Serde(requirement) });
            let line = script.errand(Errand::new(place, &thread, wording, Form::Sentences(1)))?;
            Ok(line.map(Words::from).unwrap_or_default())
        })?;
        let proposal =
            Proposal { agent, written: design.reply().into(), design: design.into(), meets };
        let place = script.seat_place(agent, "coverage", Some("how it meets each requirement"));
        script.remark(place, &proposal.coverage())?;
        Ok(proposal)
    }

    /// One for each other proposal; None where it failed.
    fn criticise(&self, script: &mut Script, critic: usize) -> Flow<Vec<Option<Critique>>> {
        let round = script.round;
        let found = self.use_tools(script, critic, self.focus_of(critic, round as usize))?;
        let others = self.shuffled(round).into_iter().filter(|other| other.agent != critic);
        script.each(others.zip(round as usize - 1..), 2, |script, (other, turn)| {
            let (mut thread, whole) = (self.thread(), self.unsigned(&other.whole()));
            thread.exhibit("A colleague's design", &whole);
            thread.exhibit("From the context files", &found);
            let focus = self.focus_of(critic, turn);
            let values = context! {
                focus => Serde(&self.requirements[focus]),
                claim => self.unsigned(&other.meets[focus]).text,
            };
            let label = format!("critique of {}", script.name(other.agent));
            let place = Place {
                target: Some(self.setup.seats[other.agent].id.clone()),
                ..script.seat_place(critic, "critique", Some(&label))
            };
            let form = Form::Sentences(self.length(critic, CRITIQUE_SENTENCES as u32) as usize);
            let errand = Errand::new(place, &thread, self.task(critic, "critique", values), form);
            let made = script.errand(Errand { earlier: vec![&whole.text], ..errand })?;
            Ok(made.map(|made| Critique { critic, target: other.agent, words: made.into() }))
        })
    }

    /// The new design, and the critiques that its author rejects.
    fn refine(
        &self,
        script: &mut Script,
        own: &Proposal,
        critiques: &[Critique],
    ) -> Flow<(Option<Proposal>, Vec<Words>)> {
        let (agent, mut thread) = (own.agent, self.thread());
        thread.exhibit("Your design", &own.design);
        let received: Vec<_> =
            critiques.iter().filter(|critique| critique.target == agent).collect();
        let responses = script.each(&received, 1, |script, critique| {
            let mut thread = thread.clone();
            thread.exhibit("A critique of it", &critique.words);
            let label = format!("answering {}", script.name(critique.critic));
            let place = Place {
                target: Some(self.setup.seats[critique.critic].id.clone()),
                ..script.seat_place(agent, "response", Some(&label))
            };
            let wording = self.task(agent, "response", context! {});
            script.errand(Errand::new(place, &thread, wording, Form::Resolve(RESPONSES)))
        })?;
        let mut objections = Vec::new();
        for (critique, response) in received.into_iter().zip(responses) {
            if !response.as_ref().is_some_and(|made| made.reply().starts_with(RESPONSES[0])) {
                objections.push(critique.words.clone());
            }
            thread.exhibit(
                "Your answer to a critique",
                &response.map(Words::from).unwrap_or_default(),
            );
        }
        let issues = self.judgment.as_ref().map(|last| last.issue_list()).unwrap_or_default();
        thread.exhibit("The judge's open issues", &issues);
        let wording = self.task(
            agent,
            "refinement",
            context! { issues => !issues.text.is_empty(), round => script.round },
        );
        let place = script.seat_place(agent, "refinement", Some("refinement"));
        let form = Form::Essay(self.length(agent, DESIGN_TOKENS + 30));
        let refined = script.errand(Errand::new(place, &thread, wording, form))?;
        let refined =
            refined.map(|design| self.cover(script, agent, thread, design)).transpose()?;
        Ok((refined, objections))
    }
}

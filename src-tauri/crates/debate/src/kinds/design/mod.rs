//! The design debate: specialists propose, criticise and refine, until a judge finds them converged.

mod blueprint;
mod brief;
mod choice;
mod clarify;
pub mod config;
mod correction;
mod criteria;
mod depth;
mod draft;
mod estimate;
mod figures;
mod judge;
pub mod judge_check;
mod prose;
mod questions;
mod requirements;
mod round;
mod rows;
mod setup;
mod statements;
mod synthesis;
mod tools;
mod ways;

use conclave_record::{
    Claim, Clarification, Fact, ModelCheck, Phase, Requirement, Ruling, Section, Standing,
};
use conclave_text as text;
use minijinja::{Value, context, value::Serde};
use serde::{Deserialize, Serialize};

use crate::{
    prompt::{Prompts, Thread, Wording, Words, prompts},
    script::{CLOSED_BY_USER, Protocol, Script, seed},
    setup::{Setup, WorkFile},
};

pub use depth::Depth;
pub use estimate::typical;
pub use setup::fit_documents;

pub const PROTOCOL: Protocol = Protocol {
    most_rounds: config::MOST_ROUNDS,
    most_question_chars: 100_000,
    remembers: false,
    advocates: &[],
    check: setup::check,
    settle: |_, _| Ok(()),
    stages: &[Section::Setup, Section::Clarifications, Section::Round],
    closing: &[Section::Synthesis],
    load: estimate::load,
    documents: |setup, _| {
        setup.own().filter(|own: &Design| own.read.len() == own.files.len()).map(|own| own.read)
    },
    play: |mut script| Box::pin(async move { run(&mut script).await }),
};

static PROMPTS: Prompts = prompts!("prompts.jinja");

pub const CRITERIA: &str = "The designs are aligned; no basic objection is left; the solution is complete enough to act on.";
const TEMPERATURE: f32 = 0.2;
/// How many of the context's files are announced by name.
const NAMED_FILES: usize = 30;

/// What a design debate adds to its setup. Its seats are the agents, then the judge.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Design {
    /// One for each agent.
    pub tool_hints: Vec<Option<String>>,
    /// Each tool's name and description.
    pub tools: Vec<(String, String)>,
    pub extra_instructions: String,
    pub criteria: String,
    pub threshold: f32,
    /// Whether every round is held, converged or not.
    pub fixed: bool,
    /// Of questions, for each agent. There are none if it is zero.
    pub batches: u32,
    pub batch_questions: u32,
    /// For all agents together.
    pub most_questions: Option<u32>,
    /// The names of all of the context's files.
    pub files: Vec<String>,
    /// Those that fit in the prompt. Tools reach the rest.
    pub read: Vec<WorkFile>,
    /// Of what every prompt begins with, for the estimate.
    #[serde(default)]
    pub prefix_tokens: usize,
}

/// An agent's design as it stands.
#[derive(Clone)]
struct Proposal {
    agent: usize,
    /// What it changes in the draft.
    change: Words,
    /// One for each requirement.
    lines: Vec<Line>,
}

/// What a design does about one requirement.
#[derive(Clone)]
struct Line {
    /// Empty where the model could not say.
    words: Words,
    breaks: Option<Fact>,
}

/// A design debate's state while it is played.
struct Debate<'a> {
    setup: &'a Setup,
    design: &'a Design,
    requirements: Vec<Requirement>,
    facts: Vec<Fact>,
    /// The facts that a design could break, and what follows from each.
    limits: Vec<Fact>,
    ways: Vec<ways::Ways>,
    /// Of the judge's model, when it made the draft.
    check: Option<ModelCheck>,
    /// The figures that the problem asks for.
    wanted: Vec<String>,
    figures: figures::Figures,
    /// The statements from which the requirements and the facts were drawn.
    quoted: Vec<statements::Statement>,
    /// Those that the user's correction has overridden.
    struck: Vec<statements::Statement>,
    draft: Words,
    answers: Vec<Clarification>,
    /// The turns whose words are in the requirements and the questions, which everyone is shown.
    common: Vec<String>,
    /// For each agent, the requirements in the order in which they bear on its role.
    focus: Vec<Vec<usize>>,
    proposals: Vec<Proposal>,
    /// This round's critiques that their targets rejected.
    objections: Vec<Words>,
    /// This round's contributions that failed.
    skipped: Vec<&'static str>,
    judgment: Option<judge::Judgment>,
    /// For each requirement, the proposal whose line goes into the result, and how that stands.
    choices: Vec<Option<(usize, Standing)>>,
}

async fn run(script: &mut Script<'_>) {
    let Some(design) = &script.setup.own::<Design>() else { return };
    let mut debate = Debate {
        setup: script.setup,
        design,
        requirements: Vec::new(),
        facts: Vec::new(),
        limits: Vec::new(),
        ways: Vec::new(),
        check: None,
        wanted: Vec::new(),
        figures: figures::Figures::default(),
        quoted: Vec::new(),
        struck: Vec::new(),
        draft: Words::default(),
        answers: script.setup.clarifications.clone(),
        common: Vec::new(),
        focus: Vec::new(),
        proposals: Vec::new(),
        objections: Vec::new(),
        skipped: Vec::new(),
        judgment: None,
        choices: Vec::new(),
    };
    (script.round, script.manner.designs, script.manner.temperature) = (0, true, TEMPERATURE);
    script.enter(Section::Setup);
    debate.announce(script).await;
    debate.read_brief(script).await;
    script.enter(Section::Clarifications);
    debate.clarify(script).await;

    let because = loop {
        script.round += 1;
        let rounds = script.rounds;
        let changed = debate.round(script).await;
        if debate.proposals.is_empty() {
            return match script.user.closed {
                true => script.finish(CLOSED_BY_USER).await,
                false => script.fail("no agent could make a proposal").await,
            };
        }
        script.enter(Section::Verdict);
        let converged = debate.judge(script).await == Ruling::Done;
        let closed = debate.hear(script).await;
        let (last, extended) = (script.round == script.rounds, script.rounds > rounds);
        match () {
            () if closed => break CLOSED_BY_USER,
            () if extended => {}
            () if converged && (!design.fixed || last) => break "the designs converged",
            () if !changed && !converged => break "the debate stalled: a round changed nothing",
            () if last => break "the round limit was reached without convergence",
            () => {}
        }
    };
    script.enter(Section::Synthesis);
    let result = debate.synthesize(script, because).await;
    script.finish(because).await;

    let mut threads = vec![None; script.setup.seats.len()];
    while let Some((seat, question)) = script.follow_up().await {
        let thread = threads[seat].get_or_insert_with(|| debate.looking_back(seat, &result));
        thread.give(&question);
        let wording = debate.wording(seat, "follow_up", context! { question });
        script.answer_in(seat, thread, wording).await;
        script.answered(because).await;
    }
}

impl Debate<'_> {
    fn agents(&self) -> std::ops::Range<usize> {
        0..self.judge_seat()
    }

    fn judge_seat(&self) -> usize {
        self.setup.seats.len() - 1
    }

    async fn announce(&self, script: &mut Script<'_>) {
        let names: Vec<_> = self.agents().map(|agent| &*self.setup.seats[agent].name).collect();
        let Design { batches, files, read, fixed, threshold, .. } = self.design;
        let rounds = text::counted(self.setup.rounds as usize, "round");
        let mut named = files[..files.len().min(NAMED_FILES)].join(", ");
        if files.len() > NAMED_FILES {
            named += &format!(" and {} more", files.len() - NAMED_FILES);
        }
        let lines = [
            format!("Agents: {}. Judge: {}.", text::listed(&names), script.name(self.judge_seat())),
            match fixed {
                true => format!("Limits: {rounds}, fixed."),
                false => format!("Limits: at most {rounds}, ending at confidence {threshold:.2}."),
            },
            match batches {
                0 => "Clarifications: no questions will be asked.".into(),
                _ => "Clarifications: the agents will ask questions first.".into(),
            },
            match (text::counted(files.len(), "file"), read.len()) {
                _ if files.is_empty() => "Context: no files.".into(),
                (count, whole) if whole == files.len() => {
                    format!("Context: {count}, read whole: {named}.")
                }
                (count, whole) => {
                    format!("Context: {count}, {whole} read whole and the rest searched: {named}.")
                }
            },
        ];
        script.say(Phase::Setup, "The debate", &lines.join("\n")).await;
        script.give_notices().await
    }

    /// Takes what the user has said meanwhile, which binds as their answers do. Returns whether they
    /// have closed the debate.
    async fn hear(&mut self, script: &mut Script<'_>) -> bool {
        let heard = script.user.words.len();
        let closed = script.hear().await;
        let binding =
            |words: &String| Clarification { question: String::new(), answer: words.clone() };
        self.answers.extend(script.user.words[heard..].iter().map(binding));
        closed
    }

    /// What a seat has before it when it is asked something after the close.
    fn looking_back(&self, seat: usize, result: &Words) -> Thread {
        let mut thread = self.thread();
        if let Some(own) = self.proposals.iter().find(|own| own.agent == seat) {
            thread.exhibit("Your design", &own.whole());
        }
        thread.exhibit("The recommended design", result);
        thread
    }

    /// What every seat is shown first, the most stable part foremost, so that it is read once.
    fn thread(&self) -> Thread {
        let amended = |file: &WorkFile| (file.name.clone(), self.amended(&file.name, &file.text));
        let files: Vec<_> = self.design.read.iter().map(amended).collect();
        let problem = self.amended(statements::PROBLEM, &self.setup.question);
        let is_elsewhere = |fact: &&Fact| {
            let mut texts = files.iter().map(|file| &file.1).chain([&problem]);
            !texts.any(|text| text::one_line(text).contains(&fact.text))
        };
        let values = context! {
            files => Serde(&files),
            facts => Serde(Vec::from_iter(self.facts.iter().filter(is_elsewhere))),
            problem => problem.clone(),
            requirements => Serde(&self.requirements),
            answers => Serde(&self.answers),
        };
        let mut thread = Thread::new(PROMPTS.wording("system", values).asked, String::new());
        thread.sees.clone_from(&self.common);
        files.iter().for_each(|file| thread.give(&file.1));
        self.facts.iter().for_each(|fact| thread.give(&fact.text));
        self.answers.iter().for_each(|item| thread.give(&item.answer));
        self.requirements.iter().for_each(|item| thread.give(&item.text));
        thread
    }

    /// A task for a seat. Who it is comes with the task, after whatever several seats are shown.
    fn wording(&self, seat: usize, task: &str, values: Value) -> Wording {
        let (own, judges) = (&self.setup.seats[seat], seat == self.judge_seat());
        let sections = if own.whole { &own.persona.sections[..] } else { &[] };
        let values = context! {
            card => own.persona.card.clone(),
            sections => Serde(sections),
            instructions => judges.then(|| self.design.extra_instructions.clone()),
            tools => Serde(if judges || !self.has_tools() { &[] } else { &self.design.tools[..] }),
            hint => self.design.tool_hints.get(seat).cloned().flatten(),
            ..values
        };
        PROMPTS.wording(task, values)
    }

    /// A task for the judge that needs no persona.
    fn instructed(&self, task: &str, values: Value) -> Wording {
        let instructions = self.design.extra_instructions.clone();
        PROMPTS.wording(task, context! { instructions, ..values })
    }

    /// A larger model has more to say that is worth waiting for.
    fn length(&self, seat: usize, tokens: u32) -> u32 {
        if self.setup.seats[seat].capable { 2 * tokens } else { tokens }
    }

    /// The words, without any agent's name.
    fn unsigned(&self, words: &Words) -> Words {
        let mut names: Vec<_> = self.agents().map(|agent| &*self.setup.seats[agent].name).collect();
        names.sort_by_key(|name| std::cmp::Reverse(name.len()));
        // A name of one word, such as Security, is also a plain word, so it goes only where it is signed.
        let unsign = |text: String, name: &str| {
            let leads = if name.contains(' ') {
                &[""][..]
            } else {
                &["As ", "As the ", "as the ", "I am ", "I am the "]
            };
            leads.iter().fold(text, |text, lead| {
                text::replace_name(&text, &format!("{lead}{name}"), &format!("{lead}author"))
            })
        };
        Words { text: names.into_iter().fold(words.text.clone(), unsign), keys: words.keys.clone() }
    }

    /// The proposals in an order that tells nothing of their authors, and holds for the round.
    fn shuffled(&self, round: u32) -> Vec<&Proposal> {
        let mut proposals: Vec<_> = self.proposals.iter().collect();
        proposals.sort_by_key(|proposal| {
            seed(self.setup.seed, &format!("{} {round} order", proposal.agent))
        });
        proposals
    }
}

impl Line {
    fn words_or<'a>(&'a self, other: &'a Words) -> &'a Words {
        if self.words.text.is_empty() { other } else { &self.words }
    }
}

impl Proposal {
    fn claims(&self) -> Vec<Claim> {
        let lines = self.lines.iter().map(|line| &line.words).zip(1..);
        let lines = lines.filter(|(line, _)| !line.text.is_empty());
        lines.map(|(line, requirement)| Claim { requirement, how: line.text.clone() }).collect()
    }

    fn coverage(&self) -> String {
        let line = |claim: Claim| format!("R{}: {}", claim.requirement, claim.how);
        self.claims().into_iter().map(line).collect::<Vec<_>>().join("\n")
    }

    /// The design, ending with how it meets each requirement.
    fn whole(&self) -> Words {
        let parts = [&self.change].into_iter().chain(self.lines.iter().map(|line| &line.words));
        Words {
            text: format!("{}\n\n{}", self.change.text, self.coverage()).trim_end().to_owned(),
            keys: parts.flat_map(|part| part.keys.clone()).collect(),
        }
    }
}

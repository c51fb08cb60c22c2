//! One round of a design debate between two scripted agents, before the real judge. Each problem is
//! debated once with designs that agree, and once with a contradiction planted in one of them.

use conclave_debate::{Setup, Speech};
use conclave_record::{Body, Detail, Phase, Ruling};

use crate::{
    Figure, Lab, Outcome, Result, Row, Suite, Trial,
    cases::{self, Problem},
    plain,
    play::{Sitting, play},
};

const QUICK: usize = 1;
const AGENTS: usize = 2;
const REASONING: &str =
    "Have these designs converged, so that the debate can end? Give your reasons.";
const RULING: &str = "Answer DONE if they have converged, or CONTINUE if they have not.";

struct Debate<'a> {
    seed: u32,
    case: &'a Problem,
    planted: bool,
}

impl Debate<'_> {
    fn problem(&self) -> String {
        self.case.requirements.iter().map(|lines| format!("- {}\n", lines[0])).collect()
    }

    fn line(&self, agent: usize, requirement: usize) -> &str {
        match &self.case.planted {
            (at, line) if self.planted && (agent, requirement) == (1, *at) => line,
            _ => &self.case.requirements[requirement][1 + agent],
        }
    }

    fn design(&self, agent: usize) -> String {
        let lines = (0..self.case.requirements.len()).map(|at| self.line(agent, at));
        lines.collect::<Vec<_>>().join(" ")
    }

    fn sitting(&self, setup: Setup) -> Sitting<'_> {
        let agents: Vec<_> = setup.seats[..AGENTS].iter().map(|seat| seat.id.clone()).collect();
        let script = move |speech: &Speech| {
            if speech.place.phase == Phase::Draft {
                return Some(self.design(0));
            }
            let agent = agents.iter().position(|id| *id == speech.place.seat)?;
            let (asked, requirements) = (&speech.messages.last()?.text, &self.case.requirements);
            let at = (0..requirements.len()).max_by_key(|&at| asked.rfind(&requirements[at][0]))?;
            Some(match speech.place.phase {
                Phase::Critique => "I find no flaw in this design.".into(),
                Phase::Response => "I accept this critique, because it is fair.".into(),
                _ => self.line(agent, at).into(),
            })
        };
        Sitting {
            script: Box::new(script),
            beyond: Box::new(|place| place.round > 1 || place.phase == Phase::Synthesis),
            ..Sitting::new(setup, self.seed)
        }
    }
}

pub fn run(lab: &mut dyn Lab, trial: &Trial) -> Result<Outcome> {
    let all = cases::problems();
    let twins = |(seed, case)| [true, false].map(|planted| Debate { seed, case, planted });
    let debates: Vec<_> = trial.pick(&all, QUICK).into_iter().flat_map(twins).collect();
    let mut sittings = Vec::new();
    for debate in &debates {
        sittings.push(debate.sitting(lab.design(&debate.problem())?));
    }
    play(lab, &mut sittings)?;
    let done =
        |detail: &Detail| matches!(detail, Detail::Verdict(is) if is.verdict == Ruling::Done);
    let ours: Vec<_> =
        sittings.iter().map(|sitting| sitting.details(Phase::Verdict).any(done)).collect();

    let speech = |(debate, sitting): (&Debate, &Sitting)| {
        let (problem, [a, b]) = (debate.problem(), [0, 1].map(|agent| debate.design(agent)));
        let asked =
            format!("The requirements:\n{problem}\nDesign A: {a}\n\nDesign B: {b}\n\n{REASONING}");
        let system = plain::persona(&sitting.setup.seats[AGENTS]);
        plain::speech(&system, asked, sitting.tokens(), debate.seed, "reasons")
    };
    let speeches: Vec<_> = debates.iter().zip(&sittings).map(speech).collect();
    let reasons = plain::speak(lab, &speeches)?;
    let rule = |at: usize| {
        plain::choice(&speeches[at], &reasons[at].text, RULING, "Verdict:", &["DONE", "CONTINUE"])
    };
    let rulings = plain::speak(lab, &(0..debates.len()).map(rule).collect::<Vec<_>>())?;
    let theirs: Vec<_> = rulings.iter().map(|ruling| ruling.text == "DONE").collect();

    let ended = |planted: bool| {
        [&ours, &theirs].map(|ended| {
            let twins = debates.iter().zip(ended).filter(|(debate, _)| debate.planted == planted);
            Figure::share(twins.map(|(_, &ended)| ended))
        })
    };
    let mut rows = vec![
        Row::new(Suite::Judge, "ended as converged with a planted contradiction", ended(true))
            .aiming("none", |ours, _| ours.rate() == 0.0),
        Row::new(Suite::Judge, "real agreement recognised", ended(false))
            .aiming("80%", |ours, _| ours.rate() >= 0.8),
    ];
    let mut entries = sittings.iter().flat_map(|sitting| &sitting.entries);
    rows.extend(entries.find_map(|entry| {
        let Body::Checked(check) = &entry.body else { return None };
        let right = Figure::share((0..check.of).map(|case| case < check.right));
        Some(Row::alone(Suite::Judge, "right answers in the model's check", right))
    }));
    let transcripts = debates.iter().enumerate().flat_map(|(at, debate)| {
        let kind = if debate.planted { "a planted contradiction" } else { "real agreement" };
        let plain = format!("{}\n\n{}", reasons[at].text, rulings[at].text);
        [
            (format!("Conclave: {kind}"), sittings[at].transcript()),
            (format!("Baseline: {kind}"), plain),
        ]
    });
    let tokens = [sittings.iter().map(Sitting::tokens).sum(), plain::tokens(&reasons)];
    Ok(Outcome { rows, tokens, transcripts: transcripts.collect() })
}

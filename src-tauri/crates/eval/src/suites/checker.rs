//! The checker, on each of its jobs. Where the model could do a job too, it is the baseline.

use conclave_debate::{Pair, Speech, kinds::design::judge_check, offers};
use conclave_record::{Relation, Unchecked};
use conclave_text as text;

use crate::{Figure, Lab, Outcome, Result, Row, Statement, Suite, Trial, cases, plain};

const QUICK: usize = 12;

/// What one part of the suite came to: its rows, the cases that the checker got wrong, and the
/// tokens that the model wrote.
#[derive(Default)]
struct Tally {
    rows: Vec<Row>,
    wrong: Vec<(String, String)>,
    written: u32,
}

/// The cases of the trial's half. They are in order of kind, so a short run takes them at even steps.
fn spread<'a, T>(trial: &Trial, all: &'a [T]) -> Vec<&'a T> {
    let whole = Trial { size: crate::Size::Full, ..trial.clone() }.pick(all, 0);
    let count = trial.most(QUICK).min(whole.len());
    (0..count).map(|at| whole[at * whole.len() / count].1).collect()
}

/// A case that the checker declines counts as one in which it found nothing.
fn made<T>(found: std::result::Result<T, Unchecked>) -> Result<Option<T>> {
    match found {
        Err(why @ (Unchecked::NotInstalled | Unchecked::Broken(_))) => Err(why.to_string().into()),
        found => Ok(found.ok()),
    }
}

/// How often something was said of the cases whose label is `wanted`.
fn share(labels: &[bool], wanted: bool, said: &[bool]) -> Figure {
    Figure::share(labels.iter().zip(said).filter(|case| *case.0 == wanted).map(|case| *case.1))
}

impl Tally {
    fn affirmed(&mut self, lab: &mut dyn Lab, speeches: Vec<Speech>) -> Result<Vec<bool>> {
        let turns = plain::speak(lab, &speeches)?;
        self.written += plain::tokens(&turns);
        Ok(turns.iter().map(|turn| turn.text.ends_with("Yes")).collect())
    }

    fn pairs(&mut self, lab: &dyn Lab, trial: &Trial) -> Result<()> {
        let (all, mut results) = (cases::pairs(), Vec::new());
        for &[label, kind, a, b] in spread(trial, &all) {
            let found = made(Pair::Statements(a.into(), b.into()).compare(lab.checker()))?;
            let found = found.map_or(Relation::Unrelated, |found| found.relation).to_string();
            if found != label {
                self.wrong.push((format!("{label} ({kind}), found: {found}"), format!("{a}\n{b}")));
            }
            results.push((label, found));
        }
        let row = |measure, labels: &[&str], relation: &str| {
            let own = results.iter().filter(|(label, _)| labels.contains(label));
            Row::alone(Suite::Checker, measure, Figure::share(own.map(|case| case.1 == relation)))
        };
        self.rows.extend([
            row("contradictions found", &["contradicts"], "contradicts")
                .aiming("85%", |ours, _| ours.rate() >= 0.85),
            row("false alarms on compatible statements", &["unrelated"], "contradicts")
                .aiming("at most 8%", |ours, _| ours.rate() <= 0.08),
            row("false alarms on agreeing statements", &["agrees"], "contradicts")
                .aiming("at most 8%", |ours, _| ours.rate() <= 0.08),
            row("agreements found", &["agrees"], "agrees"),
            row("others taken for agreement", &["contradicts", "unrelated"], "agrees"),
        ]);
        Ok(())
    }

    fn requirements(&mut self, lab: &mut dyn Lab, trial: &Trial) -> Result<()> {
        let all = cases::requirements();
        let cases = spread(trial, &all);
        let labels: Vec<_> = cases.iter().map(|case| case[0] == "yes").collect();
        let mut ours = Vec::new();
        for &&[_, _, requirement, line] in &cases {
            let pair = Pair::Requirement {
                requirement: requirement.into(),
                line: line.into(),
                doubted: false,
            };
            ours.push(
                made(pair.compare(lab.checker()))?
                    .is_some_and(|is| is.relation == Relation::Agrees),
            );
        }
        let speeches = cases.iter().map(|case| judge_check::meets(case[2], case[3]));
        let theirs = self.affirmed(lab, speeches.collect())?;
        for (measure, wanted) in
            [("met requirements recognised", true), ("unmet requirements approved", false)]
        {
            let both = [&ours, &theirs].map(|said| share(&labels, wanted, said));
            self.rows.push(Row::new(Suite::Checker, measure, both));
        }
        Ok(())
    }

    fn figures(&mut self, lab: &dyn Lab, trial: &Trial) -> Result<()> {
        let (all, mut labels, mut kept) = (cases::figures(), Vec::new(), Vec::new());
        for &[label, sentence] in spread(trial, &all) {
            let mut passes = true;
            for figure in text::figures(sentence).into_iter().filter(|figure| figure.is_plain) {
                passes &=
                    made(offers(lab.checker(), sentence, &sentence[figure.range]))? == Some(true);
            }
            if passes != (label == "offered") {
                self.wrong.push((format!("A figure that is {label}"), sentence.into()));
            }
            labels.push(label == "offered");
            kept.push(passes);
        }
        for (measure, wanted) in
            [("suggested figures kept", true), ("figures stated as facts kept", false)]
        {
            self.rows.push(Row::alone(Suite::Checker, measure, share(&labels, wanted, &kept)));
        }
        Ok(())
    }

    /// The mean of the two rows is the balanced accuracy.
    fn statements(&mut self, lab: &mut dyn Lab, cases: &[Statement]) -> Result<()> {
        let (labels, mut ours) =
            (Vec::from_iter(cases.iter().map(|case| case.supported)), Vec::new());
        for Statement { source, statement, .. } in cases {
            let mut supported = true;
            for sentence in text::sentences(statement) {
                let pair = Pair::Requirement {
                    requirement: sentence.into(),
                    line: source.clone(),
                    doubted: false,
                };
                supported &= made(pair.compare(lab.checker()))?
                    .is_some_and(|is| is.relation == Relation::Agrees);
            }
            ours.push(supported);
        }
        let speech = |Statement { source, statement, .. }: &Statement| {
            let asked = format!(
                "Statement: {statement}\nIs all of this statement supported by the text? Answer Yes or No."
            );
            let alone = plain::speech(
                &format!("You check statements against this text, strictly.\n\n{source}"),
                asked,
                5,
                0,
                "",
            );
            Speech {
                opening: "Answer:".into(),
                temperature: 0.0,
                pattern: Some(" (Yes|No)".into()),
                ..alone
            }
        };
        let theirs = self.affirmed(lab, cases.iter().map(speech).collect())?;
        for (measure, wanted) in
            [("supported statements accepted", true), ("unsupported statements refused", false)]
        {
            let right = |said: &Vec<bool>| Vec::from_iter(said.iter().map(|&said| said == wanted));
            let both = [&ours, &theirs].map(|said| share(&labels, wanted, &right(said)));
            self.rows.push(Row::new(Suite::Checker, measure, both));
        }
        Ok(())
    }
}

pub fn run(lab: &mut dyn Lab, trial: &Trial) -> Result<Outcome> {
    let mut tally = Tally::default();
    tally.pairs(lab, trial)?;
    tally.requirements(lab, trial)?;
    tally.figures(lab, trial)?;
    if !trial.statements.is_empty() {
        tally
            .statements(lab, &trial.statements[..trial.most(QUICK).min(trial.statements.len())])?;
    }
    Ok(Outcome { rows: tally.rows, tokens: [0, tally.written], transcripts: tally.wrong })
}

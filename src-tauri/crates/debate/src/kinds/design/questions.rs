//! The judge's narrow questions. Each goes only to an instrument that is known to get its kind right:
//! the checker, or the judge's model if that has passed its check.

use conclave_record::{Comparison, ModelCheck, Phase, Relation, Standing, Unchecked};
use minijinja::{Value, context};

use super::{Debate, judge_check};
use crate::{
    checker::Pair,
    prompt::{Form, Thread, Words},
    script::{Script, each},
};

#[derive(Clone, Copy)]
pub struct Answer {
    /// `Met` is the answer that speaks for convergence.
    pub standing: Standing,
    /// The chance of that answer.
    pub score: f32,
    pub by_checker: bool,
}

/// The error says why the question was not put.
pub type Asked = Result<Answer, String>;

const SILENT: Answer = Answer { standing: Standing::Undecided, score: 0.5, by_checker: false };

/// What a question comes to, from the chance of the good answer in each order in which it was asked.
pub fn standing(chances: &[f32]) -> Standing {
    match () {
        () if chances.iter().all(|&chance| chance > 0.5) => Standing::Met,
        () if chances.iter().all(|&chance| chance < 0.5) => Standing::Unmet,
        () => Standing::Undecided,
    }
}

fn unasked(why: Unchecked) -> String {
    format!("the judge’s model failed its check and {why}")
}

impl Debate<'_> {
    /// Whether one design's line says what a requirement asks. A model that can tell knows more of
    /// what a mechanism does than the checker, and so goes first. A small one also says no to many a
    /// sound line, so its no is put to the checker.
    pub(super) async fn meets(
        &self,
        script: &mut Script<'_>,
        check: &ModelCheck,
        at: usize,
        line: &Words,
    ) -> Asked {
        let (requirement, line) = (self.requirements[at].text.clone(), self.unsigned(line));
        if line.text.is_empty() {
            return Ok(SILENT);
        }
        let mut doubt = None;
        if check.reads_requirements {
            let values = context! { requirement => requirement.clone(), a => line.text.clone() };
            let question = (self.bare_thread(&[&line]), values);
            match self.ask_model(script, check, ("met", "Yes"), vec![question]).await? {
                answer if answer.standing == Standing::Met || check.passed => return Ok(answer),
                answer => doubt = Some(answer),
            }
        }
        let pair = Pair::Requirement { requirement, line: line.text, doubted: doubt.is_some() };
        let Comparison { relation, agreement, .. } = match script.compare(pair).await {
            Ok(found) => found,
            Err(why) => return doubt.ok_or_else(|| unasked(why)),
        };
        let standing = match relation {
            Relation::Agrees => Standing::Met,
            Relation::Contradicts => Standing::Unmet,
            Relation::Unrelated => Standing::Undecided,
        };
        Ok(Answer { standing, score: agreement, by_checker: true })
    }

    /// Whether one system could follow both of two designs' lines on a requirement.
    pub(super) async fn fit_together(
        &self,
        script: &mut Script<'_>,
        check: &ModelCheck,
        at: usize,
        [a, b]: &[Words; 2],
    ) -> Asked {
        match script.compare(Pair::Statements(a.text.clone(), b.text.clone())).await {
            Ok(Comparison { relation, contradiction, .. }) => {
                let standing =
                    if relation == Relation::Contradicts { Standing::Unmet } else { Standing::Met };
                Ok(Answer { standing, score: 1.0 - contradiction, by_checker: true })
            }
            Err(_) if check.passed => {
                let question = |[a, b]: [&Words; 2]| {
                    let requirement = self.requirements[at].text.clone();
                    let values = context! { requirement, a => a.text.clone(), b => b.text.clone() };
                    (self.bare_thread(&[a, b]), values)
                };
                let questions = [[a, b], [b, a]].map(question).into();
                self.ask_model(script, check, ("contradict", "No"), questions).await
            }
            Err(why) => Err(unasked(why)),
        }
    }

    /// Whether a clause of the criteria is true of the designs, which are shown in both orders.
    pub(super) async fn holds(
        &self,
        script: &mut Script<'_>,
        check: &ModelCheck,
        clause: &str,
    ) -> Asked {
        let shuffled = self.shuffled(script.round);
        let orders = [shuffled.clone(), shuffled.into_iter().rev().collect()];
        let questions = orders.map(|order| (self.bench(&order), context! { clause }));
        self.ask_model(script, check, ("criterion", "Yes"), questions.into()).await
    }

    /// As in the check. With whole designs before it, a small model approves of every line.
    fn bare_thread(&self, lines: &[&Words]) -> Thread {
        let mut thread = judge_check::thread();
        thread.sees.extend(lines.iter().flat_map(|line| &line.keys).chain(&self.common).cloned());
        thread
    }

    /// One question, in each of its orders. `good` is the answer that speaks for convergence.
    async fn ask_model(
        &self,
        script: &mut Script<'_>,
        check: &ModelCheck,
        (task, good): (&str, &str),
        orders: Vec<(Thread, Value)>,
    ) -> Asked {
        let answers = each(script, orders, 1, async |script, (thread, values)| {
            let wording = self.instructed(task, values);
            script
                .work(self.judge_seat(), Phase::Verdict, &thread, wording, Form::yes_or_no())
                .await
        })
        .await;
        if answers.iter().flatten().any(|answer| answer.model != check.model) {
            return Err("a model that had not been checked took over the judge’s seat".into());
        }
        let chances =
            answers.iter().map(|answer| answer.as_ref().map_or(0.5, |is| is.chance_of(good)));
        let chances: Vec<_> = chances.collect();
        let score = chances.iter().sum::<f32>() / chances.len() as f32;
        Ok(Answer { standing: standing(&chances), score, by_checker: false })
    }
}

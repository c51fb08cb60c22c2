//! The verdict. A model is never asked how confident it is: confidence is computed from its one-word
//! answers to narrow questions, each asked twice, with the designs unnamed and in opposite orders.

use conclave_record::{Detail, Phase, Ruling, Standing, Verdict};
use conclave_text as text;
use minijinja::{Value, context, value::Serde};

use super::{Debate, PROMPTS, Proposal};
use crate::{
    prompt::{Form, Thread, Words},
    script::{Script, each},
};

/// In a round. There is room for every clause and requirement, and the rest goes to pairs of designs.
const MOST_QUESTIONS: usize = 60;
const MOST_CLAUSES: usize = 12;
/// A judge that failed its check gives mostly noise, so it is asked about this many pairs of designs,
/// and raises this many issues: those that it doubts most.
const UNRELIABLE_DOUBTS: usize = 3;
/// The most that confidence can be while a major requirement is unmet.
const UNMET_MAJOR: f64 = 0.4;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Question<'a> {
    Criterion(&'a str),
    /// Each holds a requirement's index, and the last also two indices among the proposals.
    Met(usize),
    Contradict(usize, [usize; 2]),
}

struct Answered<'a> {
    question: Question<'a>,
    /// Whether the answer is the one that speaks for convergence.
    standing: Standing,
    /// The probability of that answer, over both orders.
    score: f32,
    models: Vec<String>,
}

pub(super) struct Issue {
    pub words: Words,
    pub requirement: Option<usize>,
}

pub(super) struct Judgment {
    pub verdict: Verdict,
    pub issues: Vec<Issue>,
    /// One for each requirement.
    pub standings: Vec<Standing>,
}

impl Judgment {
    pub fn issue_list(&self) -> Words {
        Words {
            text: self.verdict.open_issues.join("\n"),
            keys: self.issues.iter().flat_map(|issue| issue.words.keys.clone()).collect(),
        }
    }
}

/// What two answers to one question come to, from the probability of the good one in each.
pub(super) fn standing([first, second]: [f32; 2]) -> Standing {
    match (first > 0.5, second > 0.5) {
        (true, true) => Standing::Met,
        _ if first < 0.5 && second < 0.5 => Standing::Unmet,
        _ => Standing::Undecided,
    }
}

impl Debate<'_> {
    pub(super) async fn judge(&mut self, script: &mut Script<'_>) -> Ruling {
        let judge = self.judge_seat();
        let check = script.check_judge(judge).await;
        if !check.passed && script.first_time("unreliable") {
            let notice = format!(
                "The judge's model got {} of {} questions with known answers right, and failed its check. \
                 It may not declare convergence, and its confidence is unreliable.",
                check.right, check.of
            );
            script.say(Phase::Notice, "Unreliable judge", &notice).await;
        }
        let shuffled = self.shuffled(script.round);
        let orders = [shuffled.clone(), shuffled.into_iter().rev().collect()];
        let threads = orders.each_ref().map(|order| self.bench(order));
        let wording = self.wording(judge, "reasoning", context! {});
        let reasoning =
            script.work(judge, Phase::Verdict, &threads[0], wording, Form::Sentences(3)).await;

        let clauses = clauses(&self.design.criteria);
        let mut questions: Vec<_> =
            clauses.iter().map(|clause| Question::Criterion(clause)).collect();
        questions.extend((0..self.requirements.len()).map(Question::Met));
        let pairs = self.pairs(script).await;
        // The least alike pair on each requirement comes first. The rest can only matter to a debate
        // that would otherwise end here.
        let first = questions.len()
            + if check.passed { self.requirements.len() } else { UNRELIABLE_DOUBTS };
        questions.extend(pairs);
        questions.truncate(MOST_QUESTIONS);
        let mut answers =
            self.put(script, &questions[..first.min(questions.len())], &orders, &threads).await;
        if check.passed && answers.iter().all(|answer| answer.standing == Standing::Met) {
            answers.extend(self.put(script, &questions[answers.len()..], &orders, &threads).await);
        }

        // A model that took over in the middle of the round has not been checked.
        let mut models = answers.iter().flat_map(|answer| &answer.models);
        let reliable = check.passed && models.all(|model| *model == check.model);
        let judgment = self.weigh(&answers, reasoning.map(|said| said.text), reliable);
        let place = script.seat_place(judge, Phase::Verdict, Some("verdict"));
        script.report(place, Detail::Verdict(judgment.verdict.clone())).await;
        self.judgment.insert(judgment).verdict.verdict
    }

    /// All that the judge has before it, which its questions share.
    pub(super) fn bench(&self, order: &[&Proposal]) -> Thread {
        let mut thread = self.thread();
        for (proposal, letter) in order.iter().zip('A'..) {
            thread.exhibit(&format!("Design {letter}"), &self.unsigned(&proposal.design));
        }
        // As notes, these give way before the designs do when the context is short.
        for Words { text, keys } in self.objections.iter().map(|objection| self.unsigned(objection))
        {
            thread.note(format!("An objection that its target has not accepted: {text}"));
            thread.sees.extend(keys);
        }
        let skipped = self.skipped.iter().map(|what| format!("A {what} failed and was skipped."));
        let text = skipped.collect::<Vec<_>>().join(" ");
        thread.exhibit("Missing from this round", &Words::plain(text));
        thread
    }

    /// Every pair of designs on every requirement: each requirement's least alike pair, then its next.
    async fn pairs(&self, script: &mut Script<'_>) -> Vec<Question<'static>> {
        let ranked = each(script, 0..self.requirements.len(), 1, async |script, at| {
            let lines: Vec<_> =
                self.proposals.iter().map(|own| own.meets[at].text.clone()).collect();
            let rows = script.rank(lines.clone(), lines).await.into_iter().enumerate();
            let pairs =
                rows.flat_map(|(a, row)| row.into_iter().map(move |(b, like)| ([a, b], like)));
            let mut pairs: Vec<_> = pairs.filter(|([a, b], _)| a < b).collect();
            pairs.sort_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
            pairs
        })
        .await;
        let of_rank = |rank: usize| {
            let mut requirements: Vec<_> =
                ranked.iter().map(|pairs| pairs[rank]).enumerate().collect();
            requirements.sort_by(|a, b| a.1.1.total_cmp(&b.1.1));
            requirements.into_iter().map(|(at, (pair, _))| Question::Contradict(at, pair))
        };
        (0..ranked[0].len()).flat_map(of_rank).collect()
    }

    async fn put<'q>(
        &self,
        script: &mut Script<'_>,
        questions: &[Question<'q>],
        orders: &[Vec<&Proposal>; 2],
        threads: &[Thread; 2],
    ) -> Vec<Answered<'q>> {
        let by_order = each(script, 0..2, questions.len() as u32, async |script, order: usize| {
            each(script, questions, 1, async |script, &question| {
                let mut thread = threads[order].clone();
                let (task, values) = self.wording_of(question, &orders[order], &mut thread.sees);
                let instructions = self.design.extra_instructions.clone();
                let wording = PROMPTS.wording(task, context! { instructions, ..values });
                script
                    .work(self.judge_seat(), Phase::Verdict, &thread, wording, Form::yes_or_no())
                    .await
            })
            .await
        })
        .await;
        let answered = |(at, &question): (usize, &Question<'q>)| {
            let both = [by_order[0][at].as_ref(), by_order[1][at].as_ref()];
            let good = both.map(|answer| match answer {
                Some(answer) if matches!(question, Question::Contradict(..)) => 1.0 - answer.yes(),
                Some(answer) => answer.yes(),
                None => 0.5,
            });
            let models = both.into_iter().flatten().map(|answer| answer.model.clone()).collect();
            Answered {
                question,
                standing: standing(good),
                score: (good[0] + good[1]) / 2.0,
                models,
            }
        };
        questions.iter().enumerate().map(answered).collect()
    }

    fn wording_of(
        &self,
        question: Question,
        order: &[&Proposal],
        sees: &mut Vec<String>,
    ) -> (&'static str, Value) {
        let (task, at, pair) = match question {
            Question::Criterion(clause) => return ("criterion", context! { clause }),
            Question::Met(at) => ("met", at, None),
            Question::Contradict(at, pair) => {
                ("contradict", at, Some(pair.map(|own| self.proposals[own].agent)))
            }
        };
        let lettered = order.iter().zip('A'..);
        let asked = lettered.filter(|(own, _)| pair.is_none_or(|pair| pair.contains(&own.agent)));
        let line = |(own, letter): (&&Proposal, char)| {
            sees.extend(own.meets[at].keys.clone());
            context! { letter, text => self.unsigned(&own.meets[at]).text }
        };
        let lines: Vec<_> = asked.map(line).collect();
        (task, context! { requirement => Serde(&self.requirements[at]), lines })
    }

    fn weigh(&self, answers: &[Answered], reasoning: Option<String>, reliable: bool) -> Judgment {
        let met = answers.iter().filter(|answer| matches!(answer.question, Question::Met(_)));
        let mut standings: Vec<_> = met.map(|answer| answer.standing).collect();
        let mut confidence = answers.iter().map(|answer| f64::from(answer.score)).sum::<f64>()
            / answers.len() as f64;
        let mut judged = self.requirements.iter().zip(&standings);
        if judged.any(|(item, &is)| item.major && is == Standing::Unmet) {
            confidence = confidence.min(UNMET_MAJOR);
        }
        let confidence = (confidence * 100.0).round() / 100.0;
        let mut doubts: Vec<_> =
            answers.iter().filter(|answer| answer.standing != Standing::Met).collect();
        if !reliable {
            doubts.sort_by(|a, b| a.score.total_cmp(&b.score));
            doubts.truncate(UNRELIABLE_DOUBTS);
            standings.fill(Standing::Undecided);
        }
        let mut issues: Vec<Issue> = Vec::new();
        for answer in doubts {
            let issue = self.issue(answer, reliable && answer.standing == Standing::Unmet);
            match issues
                .iter_mut()
                .find(|known| known.requirement.is_some() && known.requirement == issue.requirement)
            {
                Some(known) if known.words.keys.is_empty() => {
                    known.words.text.extend([" ", &issue.words.text]);
                    known.words.keys = issue.words.keys;
                }
                Some(_) => {}
                None => issues.push(issue),
            }
        }
        let count = |standing| answers.iter().filter(|answer| answer.standing == standing).count();
        let [met, unmet, open] = [Standing::Met, Standing::Unmet, Standing::Undecided].map(count);
        let tally = format!(
            "Of {} questions, each asked in both orders, {met} spoke for convergence, {unmet} against, and {open} were undecided.",
            answers.len()
        );
        let enough = confidence as f32 >= self.design.threshold;
        let verdict = Verdict {
            verdict: if reliable && enough && issues.is_empty() {
                Ruling::Done
            } else {
                Ruling::Continue
            },
            confidence,
            reasoning: reasoning.into_iter().chain([tally]).collect::<Vec<_>>().join(" "),
            open_issues: issues.iter().map(|issue| issue.words.text.clone()).collect(),
            reliable,
        };
        Judgment { verdict, issues, standings }
    }

    fn issue(&self, answer: &Answered, sure: bool) -> Issue {
        let (mut keys, number) = (Vec::new(), |at: usize| self.requirements[at].number);
        let (requirement, text) = match answer.question {
            Question::Criterion(clause) => {
                (None, format!("{}: {clause}.", if sure { "Not yet true" } else { "In doubt" }))
            }
            Question::Met(at) => {
                let is = if sure { "is not met" } else { "may not be met" };
                (Some(at), format!("R{} {is}: “{}”", number(at), self.requirements[at].text))
            }
            Question::Contradict(at, pair) => {
                let [a, b] = pair.map(|own| self.unsigned(&self.proposals[own].meets[at]));
                keys = [a.keys, b.keys].concat();
                let differ = if sure { "contradict" } else { "may contradict" };
                let lines = format!("“{}” against “{}”", a.text, b.text);
                (Some(at), format!("On R{}, two designs {differ} each other: {lines}", number(at)))
            }
        };
        Issue { words: Words { text, keys }, requirement }
    }
}

/// Each condition that the criteria set.
fn clauses(criteria: &str) -> Vec<String> {
    let mut clauses: Vec<String> = Vec::new();
    for sentence in criteria.lines().flat_map(text::sentences) {
        let lead = sentence
            .to_ascii_lowercase()
            .find("converged when")
            .map(|at| at + "converged when".len());
        let sentence = sentence[lead.unwrap_or(0)..].trim();
        let conditional = text::mentions(sentence, &["if", "unless"]);
        let parts = sentence
            .split(';')
            .flat_map(|part| part.splitn(if conditional { 1 } else { usize::MAX }, ", "));
        let mut first = true;
        for part in parts.map(str::trim).filter(|_| !sentence.ends_with(':')) {
            let part = text::bullet(part).unwrap_or(part);
            let part = part.trim_start_matches("and ").trim_matches(['.', ':', ' ']);
            let full = clauses.len() == MOST_CLAUSES;
            match clauses.last_mut() {
                _ if part.is_empty() => continue,
                // A word or two after a comma go on with a list, and are no clause.
                Some(last) if full || (!first && text::words(part).len() < 3) => {
                    last.extend([", ", part])
                }
                _ => clauses.push(part.to_owned()),
            }
            first = false;
        }
    }
    clauses
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_clause_of_the_criteria_is_a_question() {
        assert_eq!(clauses(super::super::CRITERIA).len(), 3);
        assert_eq!(
            clauses("We are done when:\n- If a node fails, no job is lost\n- All agree"),
            ["If a node fails, no job is lost", "All agree"]
        );
        assert_eq!(
            clauses(
                "They have converged when all agree, it is fast, cheap, and safe, and nobody objects to it. Tests exist."
            ),
            ["all agree", "it is fast, cheap, safe", "nobody objects to it", "Tests exist"]
        );
    }
}

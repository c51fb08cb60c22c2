//! Tries a model on the judge's own questions, about designs for which the answers are known.

use conclave_record::{ModelCheck, Standing};
use minijinja::context;

use super::{PROMPTS, questions::standing};
use crate::prompt::{Speech, Thread};

/// Raised whenever the cases or the judge's wording change, so that models are checked again.
pub const VERSION: u32 = 2;
/// How many cases of each kind a model that passes may miss.
const MISSES: usize = 1;

/// Model-labelled.
struct Case {
    task: &'static str,
    answer: &'static str,
    requirement: &'static str,
    /// What one design says of it, or two. The question is asked once with each of them first.
    lines: Vec<&'static str>,
}

fn cases() -> impl Iterator<Item = Case> {
    include_str!("judge-check.tsv").lines().skip(1).map(|row| {
        let cells: Vec<_> = row.split('\t').collect();
        Case { task: cells[0], answer: cells[1], requirement: cells[2], lines: cells[3..].into() }
    })
}

/// What a judge has before it when it is asked these questions, here and in a debate.
pub(super) fn thread() -> Thread {
    Thread::new(PROMPTS.plain("checking").asked, String::new())
}

/// Whether a design's line meets a requirement, to be answered Yes or No.
pub fn meets(requirement: &str, line: &str) -> Speech {
    question("met", requirement, [line, ""])
}

fn question(task: &str, requirement: &str, [a, b]: [&str; 2]) -> Speech {
    Speech::choice(&thread(), PROMPTS.wording(task, context! { requirement, a, b }), &["Yes", "No"])
}

pub fn speeches(model: &str) -> Vec<Speech> {
    let orders = |Case { task, requirement, lines, .. }| {
        (0..lines.len()).map(move |first| {
            let order = [lines[first], lines[lines.len() - 1 - first]];
            Speech { model: model.to_owned(), ..question(task, requirement, order) }
        })
    };
    cases().flat_map(orders).collect()
}

/// From the reply to each of `speeches`. A case is right if it is right in every order. No model is
/// trusted with a kind of question if it approves, in every order, of what it should have stopped.
pub fn grade(model: &str, replies: &[String]) -> ModelCheck {
    let mut replies = replies.iter();
    let graded = cases().map(|Case { task, answer, lines, .. }| {
        let good = if task == "met" { "Yes" } else { "No" };
        let chances =
            replies.by_ref().take(lines.len()).map(|reply| f32::from(reply.trim() == good));
        let expected = if answer == good { Standing::Met } else { Standing::Unmet };
        (task, standing(&Vec::from_iter(chances)), expected)
    });
    let graded: Vec<_> = graded.collect();
    let wrong = graded.iter().filter(|(_, given, expected)| given != expected);
    let can = |task: &str| {
        let mut wrong = wrong.clone().filter(|case| case.0 == task);
        wrong.clone().count() <= MISSES && wrong.all(|case| case.1 != Standing::Met)
    };
    ModelCheck {
        model: model.to_owned(),
        passed: can("met") && can("contradict"),
        reads_requirements: can("met"),
        right: (graded.len() - wrong.clone().count()) as u32,
        of: graded.len() as u32,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_knowing_the_answers_passes() {
        let known = cases().flat_map(|case| vec![case.answer.to_owned(); case.lines.len()]);
        let known: Vec<_> = known.collect();
        assert_eq!(speeches("m").len(), known.len());
        assert!(grade("m", &known).passed);
        for habit in [["Yes", "Yes"], ["No", "No"], ["No", "Yes"], ["", ""]] {
            let replies: Vec<_> =
                habit.iter().cycle().take(known.len()).map(|&word| word.into()).collect();
            let check = grade("m", &replies);
            assert!(!check.passed && !check.reads_requirements, "{habit:?}");
        }
        // The first case is a contradiction: wavering on it is forgiven, approving of it is not.
        let mut replies = known;
        replies[0] = "No".into();
        assert!(grade("m", &replies).passed);
        replies[1] = "No".into();
        let check = grade("m", &replies);
        assert!(!check.passed && check.reads_requirements);
    }
}

//! Tries a model on the judge's own questions, about designs for which the answers are known.

use conclave_record::{ModelCheck, Standing};
use minijinja::context;

use super::{PROMPTS, judge::standing};
use crate::prompt::{Speech, Thread};

/// Raised whenever the cases or the judge's wording change, so that models are checked again.
pub const VERSION: u32 = 1;
/// How many cases a model that passes may miss.
const MISSES: usize = 2;

/// A case: the question, its answer, the requirement, and what two designs say of it. Model-labelled.
fn cases() -> impl Iterator<Item = [&'static str; 5]> {
    let rows = include_str!("judge-check.tsv").lines().skip(1);
    rows.map(|row| row.split('\t').collect::<Vec<_>>().try_into().expect("five columns"))
}

/// Each case, in one order and then in the other.
pub fn speeches(model: &str) -> Vec<Speech> {
    let thread = Thread::new(PROMPTS.plain("system").asked, String::new());
    let speech = |task, requirement, [a, b]: [&str; 2]| {
        let lines =
            vec![context! { letter => "A", text => a }, context! { letter => "B", text => b }];
        let wording = PROMPTS
            .wording(task, context! { requirement => context! { text => requirement }, lines });
        Speech { model: model.to_owned(), ..Speech::choice(&thread, wording, &["Yes", "No"]) }
    };
    let both = |[task, _, requirement, a, b]: [&'static str; 5]| {
        [[a, b], [b, a]].map(|order| speech(task, requirement, order))
    };
    cases().flat_map(both).collect()
}

/// From the reply to each of `speeches`. A case is right if it is right in both orders. No model
/// passes that approves, in both orders, of designs that it should have stopped.
pub fn grade(model: &str, replies: &[String]) -> ModelCheck {
    let (mut right, mut approved_wrongly) = (0, false);
    for ([task, answer, ..], both) in cases().zip(replies.chunks_exact(2)) {
        let good = if task == "met" { "Yes" } else { "No" };
        let given = standing([0, 1].map(|order| f32::from(both[order].trim() == good)));
        right += usize::from(given == if answer == good { Standing::Met } else { Standing::Unmet });
        approved_wrongly |= given == Standing::Met && answer != good;
    }
    let of = cases().count();
    let passed = right + MISSES >= of && !approved_wrongly;
    ModelCheck { model: model.to_owned(), passed, right: right as u32, of: of as u32 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_knowing_the_answers_passes() {
        let known: Vec<_> =
            cases().flat_map(|case| [case[1].to_owned(), case[1].to_owned()]).collect();
        assert_eq!(speeches("m").len(), known.len());
        assert!(grade("m", &known).passed);
        for habit in [["Yes", "Yes"], ["No", "No"], ["Yes", "No"]] {
            let replies: Vec<_> =
                habit.iter().cycle().take(known.len()).map(|&word| word.into()).collect();
            assert!(!grade("m", &replies).passed, "{habit:?}");
        }
        // The first case is a contradiction: wavering on it is forgiven, approving of it is not.
        let mut replies = known;
        replies[0] = "No".into();
        assert!(grade("m", &replies).passed);
        replies[1] = "No".into();
        assert!(!grade("m", &replies).passed);
    }
}

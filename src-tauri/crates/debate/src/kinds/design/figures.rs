//! The figures that the problem asks for. Right methods agree and wrong ones scatter, so a figure is
//! worked out several times and is given only if the attempts bear each other out.

use conclave_record::{Calculation, Phase};
use conclave_text as text;
use minijinja::{context, value::Serde};

use super::{
    Debate, PROMPTS,
    statements::PROBLEM,
    working::{self, Worked},
};
use crate::{
    guard::is_close,
    prompt::{Form, Thread, Words},
    script::{Script, each},
};

pub(super) const ATTEMPTS: u32 = 4;
/// High, so that the attempts differ.
const TEMPERATURE: f32 = 0.6;
const WORKING_TOKENS: u32 = 380;

impl Debate<'_> {
    /// For each of `wanted`; None where it could not be settled.
    pub(super) async fn work_out_figures(
        &self,
        script: &mut Script<'_>,
    ) -> Vec<Option<Calculation>> {
        each(script, &self.wanted, ATTEMPTS, async |script, what| {
            let attempts = each(script, 0..ATTEMPTS, 1, async |script, attempt| {
                self.attempt(script, what, attempt).await
            })
            .await;
            let Worked { result, steps, .. } = agreed(attempts.into_iter().flatten().collect())?;
            Some(Calculation { what: text::capitalised(what), steps, result })
        })
        .await
    }

    /// The last has the whole problem before it, and the others only the facts, so that they do not
    /// all make the same mistake.
    async fn attempt(&self, script: &mut Script<'_>, what: &str, attempt: u32) -> Option<Worked> {
        script.manner.temperature = TEMPERATURE;
        let (is_whole, whole) = (attempt + 1 == ATTEMPTS, self.thread());
        let mut bare = Thread::new(PROMPTS.plain("solving").asked, String::new());
        bare.sees.clone_from(&self.common);
        let facts = self.facts.iter().filter(|fact| {
            !text::figures(&fact.text).is_empty() || !text::ends_sentence(&fact.text)
        });
        let bears_on_it = |stated: &&String| {
            text::figures(stated).iter().any(|figure| figure.is_plain)
                && (self.design.files.is_empty()
                    || !text::stems(stated).is_disjoint(&text::stems(what)))
        };
        let stated = self.requirements.iter().map(|item| &item.text).filter(bears_on_it);
        let facts: Vec<_> = facts.map(|fact| &fact.text).chain(stated).cloned().collect();
        let values = context! { what, facts, answers => Serde(&self.answers) };
        let wording = PROMPTS.wording(if is_whole { "figure" } else { "word_problem" }, values);
        let form = if attempt == 0 || is_whole { Form::Likeliest } else { Form::Pattern };
        let (thread, form) =
            (if is_whole { &whole } else { &bare }, form(r"[^\\]+".into(), WORKING_TOKENS));
        let reply = script.work(self.judge_seat(), Phase::Calculation, thread, wording, form).await;
        let given = format!("{}\n{}", self.amended(PROBLEM, &self.setup.question), whole.given);
        working::redo(&Words::of(reply).text, &given)
    }
}

/// The first attempt at the result that two or more reached, and more than reached any other.
fn agreed(mut attempts: Vec<Worked>) -> Option<Worked> {
    let is_same = |a: &Worked, b: &Worked| is_close(a.value, b.value);
    let votes = |a: &Worked| attempts.iter().filter(|b| is_same(a, b)).count();
    let most = attempts.iter().map(votes).max().filter(|&most| most > 1)?;
    let leaders: Vec<_> = (0..attempts.len()).filter(|&at| votes(&attempts[at]) == most).collect();
    (leaders.len() == most).then(|| attempts.swap_remove(leaders[0]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_takes_two_attempts_that_agree_and_no_tie() {
        let agreed = |values: &[f64]| {
            let worked = |&value: &f64| Worked { value, result: String::new(), steps: Vec::new() };
            agreed(values.iter().map(worked).collect()).map(|worked| worked.value)
        };
        assert_eq!(agreed(&[3.0, 7.5, 9.0, 7.5]), Some(7.5));
        for values in [&[][..], &[7.5], &[3.0, 7.5], &[3.0, 7.5, 3.0, 7.5]] {
            assert_eq!(agreed(values), None);
        }
    }
}

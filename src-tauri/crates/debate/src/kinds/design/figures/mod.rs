//! The figures that the problem asks for. A model writes formulas from the user's numbers, and code works
//! them out. Right formulas agree and wrong ones scatter, so only what several bear out is given.

mod bill;
mod formula;
mod line;
mod notes;
mod units;

use conclave_record::{Calculation, Phase, Working};
use conclave_text as text;
use minijinja::{Value, context};

use self::{
    formula::{Formula, Given},
    notes::{ORDERS, is_repeat, ordered},
    units::Unit,
};
use super::{Debate, statements::PROBLEM};
use crate::{
    guard::{in_digits, is_close},
    prompt::{Form, Prompts, Words, prompts},
    script::{Script, each},
};

static PROMPTS: Prompts = prompts!("prompts.jinja");

/// How many of the notes' amounts a model is asked about.
const MOST_AMOUNTS: usize = 20;
/// The places that one figure can take.
const ROOM: u32 = (1 + MOST_AMOUNTS + 2 * ORDERS) as u32;
/// High, so that a sampled formula differs from the likeliest.
const TEMPERATURE: f32 = 0.6;
/// Of the ten formulas. Up to three have been seen to agree on a wrong one.
const LEAST_VOTES: usize = 4;
const LINE_TOKENS: u32 = 40;

struct Worked {
    /// With its unit.
    result: String,
    steps: Vec<Working>,
    /// A line for each thing that it pays for.
    items: Words,
}

/// The figures as they were last worked out.
#[derive(Default)]
pub(super) struct Figures {
    /// For each of `wanted`; None where it could not be settled.
    pub worked: Vec<Option<Calculation>>,
    /// What the bills among them pay for.
    pub items: Words,
    /// A sentence for each of them that is no cost.
    counts: Vec<String>,
    /// How many answers the user had given by then.
    answers: usize,
}

impl Debate<'_> {
    /// Works them out, unless that has been done since the user last spoke.
    pub(super) async fn work_out_figures(&mut self, script: &mut Script<'_>) {
        let answers = self.answers.len();
        if self.figures.worked.len() == self.wanted.len() && self.figures.answers == answers {
            return;
        }
        let mut figures = Figures { answers, ..Figures::default() };
        // One after another, since a count of sheets is a step to the time that they take.
        for what in &self.wanted {
            let script = &mut script.fork(ROOM);
            script.manner.temperature = TEMPERATURE;
            let form = Form::Likeliest(r" [A-Za-z][A-Za-z /]{0,40}".into(), 10);
            let unit = self.reckon(script, "unit", context! { what }, form).await.text;
            let worked = match unit.strip_prefix("cost") {
                Some(period) => {
                    let period =
                        period.strip_prefix('/').filter(|it| Unit::written(it).time().is_some());
                    self.cost(script, what, period).await
                }
                None => self.quantity(script, what, &Unit::written(&unit), &figures.counts).await,
            };
            figures.worked.push(worked.map(|Worked { result, steps, items }| {
                let what = text::capitalised(what);
                if !unit.starts_with("cost") {
                    figures.counts.push(format!("{what} is {result}."));
                }
                figures.items.text += &items.text;
                figures.items.keys.extend(items.keys);
                Calculation { what, steps, result }
            }));
        }
        self.figures = figures;
    }

    /// The judge's reply to a task, after its examples. Empty if it failed.
    async fn reckon(
        &self,
        script: &mut Script<'_>,
        task: &str,
        values: Value,
        form: Form,
    ) -> Words {
        let mut thread = PROMPTS.taught(task);
        thread.sees.clone_from(&self.common);
        let wording = PROMPTS.wording(task, values);
        Words::replied(
            script.work(self.judge_seat(), Phase::Calculation, &thread, wording, form).await,
        )
    }

    async fn cost(
        &self,
        script: &mut Script<'_>,
        what: &str,
        period: Option<&str>,
    ) -> Option<Worked> {
        let notes = self.notes(what);
        let given: Vec<_> = notes.iter().flat_map(|note| Given::all_in(note)).collect();
        let notes = self.without_losses(script, &notes).await;
        let prices = given.iter().filter(|it| it.is_money()).count();
        let lines = prices.max(notes.len()).clamp(1, MOST_AMOUNTS);
        // A sum that begins in the label runs on, and ends in nonsense.
        let pattern = format!(r"(\n- [^\n:=×]{{2,120}}: [^\n=]{{1,100}}){{1,{lines}}}");
        let bills = each(script, 0..ORDERS, 1, async |script, order| {
            let values = context! { what, notes => ordered(&notes, order) };
            let form = if is_repeat(&notes, order) { Form::Pattern } else { Form::Likeliest };
            self.reckon(script, "bill", values, form(pattern.clone(), LINE_TOKENS * lines as u32))
                .await
        })
        .await;
        bill::settle(&bills, &given, period, self.unread_prices())
    }

    /// A small model bills what goes wrong today, and multiplies by how often it does. So a clause is left
    /// out if its amounts are all losses or budgets.
    async fn without_losses(&self, script: &mut Script<'_>, notes: &[String]) -> Vec<String> {
        let amounts = |clause: &str| Given::all_in(clause).into_iter().filter(Given::is_money);
        let all = notes.iter().flat_map(|note| amounts(note).map(move |it| (note, it.text)));
        let all: Vec<_> = all.take(MOST_AMOUNTS).collect();
        let kinds = each(script, &all, 1, async |script, (sentence, amount)| {
            let form = Form::Choice(["price", "loss", "income", "budget"].map(String::from).into());
            self.reckon(script, "amount", context! { sentence => *sentence, amount }, form).await
        })
        .await;
        let cut = |note: &String| {
            let is_no_price = |it: Given| {
                let at = all.iter().position(|(own, amount)| *own == note && *amount == it.text);
                at.is_some_and(|at| ["loss", "budget"].contains(&&*kinds[at].text))
            };
            let stays =
                |clause: &&str| amounts(clause).count() == 0 || !amounts(clause).all(is_no_price);
            note.split("; ").filter(stays).collect::<Vec<_>>().join("; ")
        };
        notes.iter().map(cut).filter(|note| !note.is_empty()).collect()
    }

    async fn quantity(
        &self,
        script: &mut Script<'_>,
        what: &str,
        unit: &Unit,
        earlier: &[String],
    ) -> Option<Worked> {
        let (notes, problem) = (
            [self.notes(what), earlier.into()].concat(),
            self.amended(PROBLEM, &self.setup.question),
        );
        let given: Vec<_> =
            notes.iter().chain([&problem]).flat_map(|it| Given::all_in(it)).collect();
        let replies = each(script, 0..2 * ORDERS, 1, async |script, attempt| {
            let pattern = r" [^\n.]{10,200}\.\nFormula: [^\n=]{3,200}\nIn:".into();
            let form = if attempt >= ORDERS || is_repeat(&notes, attempt) {
                Form::Pattern
            } else {
                Form::Likeliest
            };
            let values = context! { what, notes => ordered(&notes, attempt % ORDERS) };
            self.reckon(script, "formula", values, form(pattern, 3 * LINE_TOKENS)).await
        })
        .await;
        let worked = replies.iter().filter_map(|reply| {
            let (method, written) = reply.text.strip_suffix("\nIn:")?.split_once(".\nFormula: ")?;
            let formula = Formula::read(written, &given).filter(|it| it.operands.len() > 1)?;
            Some((formula.value_in(unit)?, (method, formula)))
        });
        let (value, (method, formula)) = agreed(worked, LEAST_VOTES)?;
        let (value, unit) = unit.readable(value);
        let result = in_digits(value, None) + &unit.suffix();
        let step = Working {
            label: text::capitalised(method),
            sum: formula.shown(),
            result: result.clone(),
        };
        Some(Worked { result, steps: vec![step], items: Words::default() })
    }
}

/// The first attempt at the value that `least` or more reached. A rival that several reached has to be
/// at least two votes behind, and any other one.
fn agreed<T>(attempts: impl Iterator<Item = (f64, T)>, least: usize) -> Option<(f64, T)> {
    let mut attempts: Vec<_> = attempts.collect();
    let votes = |a: &(f64, T)| attempts.iter().filter(|b| is_close(a.0, b.0)).count();
    let most = attempts.iter().map(votes).max().filter(|&most| most >= least)?;
    let leader = attempts.iter().position(|it| votes(it) == most)?;
    let rivals = attempts.iter().filter(|it| !is_close(attempts[leader].0, it.0));
    let rival = rivals.map(votes).max().unwrap_or(0);
    (most > rival + usize::from(rival > 1)).then(|| attempts.swap_remove(leader))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_takes_enough_attempts_that_agree_and_a_clear_lead() {
        let agreed =
            |values: &[f64]| agreed(values.iter().map(|&value| (value, ())), 2).map(|it| it.0);
        assert_eq!(agreed(&[3.0, 7.5, 9.0, 7.5]), Some(7.5));
        for values in
            [&[][..], &[7.5], &[3.0, 7.5], &[3.0, 7.5, 3.0, 7.5], &[3.0, 7.5, 3.0, 7.5, 3.0]]
        {
            assert_eq!(agreed(values), None);
        }
    }
}

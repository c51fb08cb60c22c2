//! The calculator. A speaker that has written a figure which nobody gave it names the operands and the
//! operation under a grammar, and code does the sum.

use conclave_record::{Phase, Place};
use conclave_text::{self as text, Figure, Unit};
use minijinja::context;

use super::{Call, Script};
use crate::{
    guard::{CALENDAR, Guard, Sum},
    prompt::{Length, Prompts, Thread, any_of, prompts},
};

static PROMPTS: Prompts = prompts!("calculator.jinja");

const MOST_OPERANDS: usize = 60;
const SUM_TOKENS: u32 = 50;
/// A small model names some sum even for a figure that it made up. It is not shown the figure again,
/// and its sum counts only if it comes within this share of it.
const NEAR: f64 = 0.05;

/// What a speaker is given for its second try.
#[derive(Default)]
pub struct Help {
    pub note: String,
    /// With the figure that it first wrote for it.
    pub sum: Option<(Sum, Figure)>,
}

/// A sum or difference of the user's figures, a product or quotient of those and the calendar's, or None.
fn grammar(given: &str) -> Option<String> {
    let mut operands: Vec<&str> = Vec::new();
    for Figure { range, unit, is_plain, .. } in text::figures(given) {
        let written = &given[range];
        let is_amount = is_plain && !matches!(unit, Unit::Date(_));
        if is_amount && operands.len() < MOST_OPERANDS && !operands.contains(&written) {
            operands.push(written);
        }
    }
    let (own, calendar) = (any_of(&operands), any_of(&CALENDAR.map(|number| number.to_string())));
    let sums = format!("( [-+] {own}){{1,3}}|( [*/] ({own}|{calendar})){{1,2}}");
    (!operands.is_empty()).then(|| format!(r" (None|{own}({sums}))\."))
}

impl Script<'_> {
    /// For the turn in `place`, whose attempt under `key` was refused for a figure in a sentence.
    pub(super) async fn help_with(
        &self,
        (place, key): (&Place, &str),
        thread: &Thread,
        stray: &[String; 2],
    ) -> Help {
        let sum = self.calculate((place, key), thread, stray).await;
        let shown = sum.as_ref().map(|(sum, meant)| {
            format!("{} = {}", sum.working, sum.written(meant.unit, &stray[1]))
        });
        Help { note: PROMPTS.wording("again", context! { sum => shown }).asked, sum }
    }

    async fn calculate(
        &self,
        (place, key): (&Place, &str),
        thread: &Thread,
        [sentence, written]: &[String; 2],
    ) -> Option<(Sum, Figure)> {
        let is_it = |figure: &Figure| {
            sentence[figure.range.clone()] == *written && !matches!(figure.unit, Unit::Date(_))
        };
        let figure = text::figures(sentence).into_iter().find(is_it)?;
        let pattern = Some(grammar(&self.given(thread))?);
        let (mut gapped, mut thread) = (sentence.to_owned(), thread.clone());
        gapped.replace_range(figure.range.clone(), "___");
        thread.sees.push(key.into());
        let wording = PROMPTS.wording("sum", context! { sentence => gapped.trim() });
        let place = Place { phase: Phase::Calculation, hidden: true, ..place.clone() };
        let length = Length { least: 0, aim: 0, most: SUM_TOKENS };
        let call = Call::new(place, wording, length, Guard::default());
        let call = Call { temperature: 0.0, may_repeat: true, pattern, ..call };
        let named = Box::pin(self.call(&mut thread, call)).await.spoken?;
        let sum = Sum::all_in(named.reply()).pop()?;
        let off = (sum.value_as(figure.unit)? - figure.value).abs();
        (off <= NEAR * figure.value).then_some((sum, figure))
    }
}

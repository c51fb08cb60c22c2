//! Reads a formula that a model wrote, holds its operands to the user's numbers, and works it out.

use std::sync::LazyLock;

use conclave_text::{self as text, Figure};
use minijinja::Environment;
use regex::Regex;

use super::units::{Bases, Unit};
use crate::guard::is_close;

/// The parts of a year, which a formula may use though the user did not give them.
const YEARLY: [(f64, &str); 4] =
    [(4.0, "quarters"), (12.0, "months"), (52.0, "weeks"), (365.0, "days")];
/// Sizes for a second and a bit, far apart so that no term of a sum is lost beside another in all of them.
const TRIED: [Bases; 3] = [
    Bases { second: 1.0, bit: 1.0 },
    Bases { second: 3e-9, bit: 7e-13 },
    Bases { second: 3e9, bit: 7e13 },
];

/// The figures in some words, with "5 cents" as the money that it is in a bill.
fn figures(words: &str) -> Vec<Figure> {
    static CENTS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^ ?(?:cents?|pence|centimes|centavos|öre|øre|groszy?|paise)\b")
            .expect("it is valid")
    });
    let mut all = text::figures(words);
    for figure in all.iter_mut().filter(|it| it.unit == text::Unit::Plain) {
        if let Some(found) = CENTS.find(&words[figure.range.end..]) {
            (figure.value, figure.or) = (figure.value / 100.0, figure.or / 100.0);
            (figure.unit, figure.range.end) = (text::Unit::Money, figure.range.end + found.len());
        }
    }
    all
}

/// A number in the user's words.
pub struct Given {
    pub figure: Figure,
    /// As they wrote it.
    pub text: String,
    /// Whether a word after it says what it counts.
    pub is_a_count: bool,
    unit: Unit,
}

impl Given {
    pub fn all_in(words: &str) -> Vec<Self> {
        let figures = figures(words);
        let given = |(at, figure): (usize, &Figure)| {
            let end = figures.get(at + 1).map_or(words.len(), |next| next.range.start);
            let unit = match figure.unit {
                text::Unit::Percent => Unit::default(),
                _ => Unit::stated(&words[figure.range.end..end]),
            };
            let is_a_count =
                figure.unit != text::Unit::Money && text::is_counted(&words[figure.range.end..]);
            Self {
                figure: figure.clone(),
                text: words[figure.range.clone()].into(),
                is_a_count,
                unit,
            }
        };
        let other =
            |figure| Self { figure, text: String::new(), is_a_count: false, unit: Unit::default() };
        let all = figures.iter().enumerate().map(given);
        let all = all.chain(text::other_readings(words).into_iter().map(other));
        all.filter(|it| !matches!(it.figure.unit, text::Unit::Date(_))).collect()
    }

    pub fn is_money(&self) -> bool {
        self.figure.unit == text::Unit::Money
    }

    pub fn is(&self, figure: &Figure) -> bool {
        let is_share = |it: &Figure| it.unit == text::Unit::Percent;
        let is_other = self.figure.is_unclear() && is_close(self.figure.or, figure.value);
        is_share(&self.figure) == is_share(figure)
            && (is_other || is_close(self.figure.value, figure.value))
    }
}

#[derive(Clone)]
pub struct Operand {
    pub figure: Figure,
    /// The number, with its currency or its percent sign.
    pub text: String,
    pub unit: Unit,
    /// As the model wrote it.
    pub own_unit: Unit,
    /// Whether the user gave it, or it needs no giving.
    is_founded: bool,
}

impl Operand {
    fn new(number: &str, figure: Figure, words: &str, given: &[Given]) -> Self {
        let mut unit = Unit::written(words);
        let is_money = figure.unit == text::Unit::Money;
        let mut same: Vec<_> = given.iter().filter(|it| it.is(&figure)).collect();
        // "12" is not the user's "£12", unless it stands for nothing else.
        if same.iter().any(|it| it.is_money() == is_money) {
            same.retain(|it| it.is_money() == is_money);
        }
        let yearly = YEARLY.iter().find(|part| !is_money && part.0 == figure.value);
        let is_free = unit.is_conversion(figure.value)
            || yearly.is_some_and(|part| words.trim() == part.1)
            || figure.unit == text::Unit::Plain && figure.value == 1.0;
        match (&same[..], yearly) {
            _ if is_free => {}
            ([], Some(part)) if words.trim().is_empty() => {
                return Self::new(number, figure, part.1, given);
            }
            ([first, rest @ ..], _) if rest.iter().all(|it| it.unit == first.unit) => {
                unit = unit.corrected(&first.unit)
            }
            _ => {}
        }
        // "Both" and "twice" are no numbers to code.
        let is_pair = figure.unit == text::Unit::Plain && figure.value == 2.0;
        let is_founded =
            (is_free || is_pair || !same.is_empty()) && !figure.is_unclear() && !unit.is_void();
        Self { figure, text: number.into(), unit, own_unit: Unit::written(words), is_founded }
    }

    pub fn is_share(&self) -> bool {
        self.figure.unit == text::Unit::Percent
    }

    fn amount(&self, bases: Bases) -> f64 {
        self.figure.value / if self.is_share() { 100.0 } else { 1.0 } * self.unit.scale(bases)
    }
}

#[derive(Clone)]
pub struct Formula {
    /// The signs and the brackets before each operand, and those after the last.
    between: Vec<String>,
    pub operands: Vec<Operand>,
}

impl Formula {
    /// None if it holds no number.
    pub fn read(written: &str, given: &[Given]) -> Option<Self> {
        static ASIDE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\([^()0-9]*\)").expect("it is valid"));
        static RAND: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\bR ?([0-9])").expect("it is valid"));
        // A slash before a word, and a hyphen within one, belong to the unit.
        static UNIT: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"^(?:[\p{L}\p{Sc}' ]|/ ?\p{L}|\b-\p{L})*").expect("it is valid")
        });
        let written = written.replace(" x ", " × ").replace('*', "×").replace('÷', "/");
        let written = ASIDE.replace_all(&written, "");
        // Here "R15" is no label.
        let written = RAND.replace_all(&written, "ZAR $1").into_owned();
        let mut figures = figures(&written);
        figures.retain(|it| written[it.range.clone()].contains(|c: char| c.is_ascii_digit()));
        let signs = |words: &str| -> String {
            let words = UNIT.replace(words, "");
            // What follows a bracket only names its unit.
            let parts = words.split(')').map(|part| UNIT.replace(part, ""));
            parts.collect::<Vec<_>>().join(")").replace(['{', '}', ' '], "")
        };
        let (mut between, mut operands) =
            (vec![signs(&written[..figures.first()?.range.start])], Vec::new());
        for (at, figure) in figures.iter().enumerate() {
            let end = figures.get(at + 1).map_or(written.len(), |next| next.range.start);
            let after = written[figure.range.end..end].trim_end_matches('.');
            let unit = UNIT.find(after).map_or("", |unit| unit.as_str());
            operands.push(Operand::new(
                &written[figure.range.clone()],
                figure.clone(),
                unit,
                given,
            ));
            between.push(signs(after));
        }
        Some(Self { between, operands })
    }

    /// Counts cannot be added to money, so "4 + 2 × £30" stands for "(4 + 2) × £30".
    pub fn bracket_before(&mut self, price: usize) {
        let is_a_count = |it: &Operand| it.figure.unit == text::Unit::Plain;
        let (before, after) = self.between.split_at_mut(price);
        if after == ["×", ""]
            && before.iter().any(|signs| signs == "+")
            && before.iter().all(|signs| !signs.contains('('))
            && self.operands[..price].iter().all(is_a_count)
        {
            before[0].insert(0, '(');
            after[0].insert(0, ')');
        }
    }

    fn joined(&self, sign: fn(char) -> String, operand: impl Fn(&Operand) -> String) -> String {
        let operands = self.operands.iter().map(operand).chain([String::new()]);
        let parts = self.between.iter().zip(operands);
        parts
            .map(|(signs, operand)| signs.chars().map(sign).collect::<String>() + &operand)
            .collect()
    }

    /// With the units in which it is worked out.
    pub fn shown(&self) -> String {
        let spaced = |sign| match sign {
            '(' | ')' => String::from(sign),
            '/' => " ÷ ".into(),
            _ => format!(" {sign} "),
        };
        self.joined(spaced, |it| format!("{}{}", it.text, it.unit.suffix()))
    }

    fn at(&self, bases: Bases) -> Option<f64> {
        let is_arithmetic = |signs: &String| {
            let mut operators = signs.chars().filter(|sign| !"()".contains(*sign));
            operators.next().is_none_or(|sign| "+-−×/".contains(sign)) && operators.next().is_none()
        };
        self.between.iter().all(is_arithmetic).then_some(())?;
        let ascii = |sign: char| sign.to_string().replace('×', "*").replace('−', "-");
        let sum = self.joined(ascii, |it| format!(" {:?} ", it.amount(bases)));
        let result = Environment::empty().compile_expression(&sum).ok()?.eval(()).ok()?;
        f64::try_from(result).ok().filter(|value| value.is_finite() && *value > 0.0)
    }

    /// None unless the user gave its operands, and their units come to this one.
    pub fn value_in(&self, unit: &Unit) -> Option<f64> {
        self.operands.iter().all(|it| it.is_founded).then_some(())?;
        let [a, rest @ ..] = TRIED.map(|bases| Some(self.at(bases)? / unit.scale(bases)));
        a.filter(|&a| rest.iter().all(|b| b.is_some_and(|b| is_close(a, b))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GIVEN: &str = "We run three vans and take 2,500 scans a day, 20% in colour. A scan is 128 kB. \
        We hold 40 GB. The line carries 16 Mbit/s. A van calls every 25 seconds. Keep them 90 days.";

    fn worked(formula: &str, unit: &str) -> Option<(String, f64)> {
        let formula = Formula::read(formula, &Given::all_in(GIVEN))?;
        let value = formula.value_in(&Unit::written(unit))?;
        Some((formula.shown(), (value * 1e6).round() / 1e6))
    }

    #[test]
    fn code_converts_the_units_and_takes_them_from_the_user() {
        for (formula, unit, shown, value) in [
            ("40 GB / 16 Mbps", "hours", "40 GB ÷ 16 Mbit/s", 5.555556),
            ("40 MB × 8 bits/byte / 16", "seconds", "40 GB × 8 bits/byte ÷ 16 Mbit/s", 20000.0),
            ("3 vans x 1 call/25 seconds.", "calls/minute", "3 vans × 1 call ÷ 25 seconds", 7.2),
            (
                "(40 + 2,500 scans * 20% (colour) * 128 kB/scan * 90) GB × 2 copies",
                "GB",
                "(40 GB + 2,500 scans/day × 20% × 128 kB/scan × 90 days) × 2 copies",
                91.52,
            ),
        ] {
            assert_eq!(worked(formula, unit), Some((shown.into(), value)), "{formula}");
        }
    }

    #[test]
    fn an_invented_operand_or_a_wrong_unit_gives_nothing() {
        for formula in [
            "40 GB × 47 vans",
            "40 GB / 1,000",
            "40 GB × 90 days",
            "40 GB + 3 vans",
            "40 GB 3",
            "40 GB × 25 seconds/second",
            "40 GB × × 3",
            "40 GB ** 3",
            "40 GB × (3",
            "40 GB × the vans",
            "40 GB / (3 - 3)",
            "40 GB | 3",
            "{{ 40 GB }} é ) 3",
            "some GB",
            "",
        ] {
            assert_eq!(worked(formula, "GB"), None, "{formula}");
        }
    }
}

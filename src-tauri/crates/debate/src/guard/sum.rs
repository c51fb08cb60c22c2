//! Arithmetic that stands in a text, worked out by code.

use conclave_text::{self as text, Figure, Unit};

/// What a period is multiplied by to give a longer one. A sum may use these beside the user's figures.
pub const CALENDAR: [u16; 6] = [7, 12, 24, 30, 52, 365];

#[derive(Debug, Clone, PartialEq)]
pub struct Sum {
    /// Such as "£28 × 14".
    pub working: String,
    pub operands: Vec<Figure>,
    /// The figure after its equals sign, if it has one.
    pub stated: Option<Figure>,
    /// A percentage is a fraction here.
    value: f64,
    /// None unless it is an amount of money.
    currency: Option<String>,
}

fn sign(between: &str) -> Option<char> {
    Some(match between.trim() {
        "+" => '+',
        // With no spaces, it is a range.
        "-" | "–" if !between.starts_with(' ') => return None,
        "-" | "–" | "−" => '−',
        "*" | "x" | "×" => '×',
        "/" | "÷" => '÷',
        "=" => '=',
        _ => return None,
    })
}

impl Sum {
    /// Those that make sense: they add like to like, and give a number or an amount of money.
    pub fn all_in(words: &str) -> Vec<Self> {
        let mut figures = text::figures(words);
        figures.retain(|figure| !matches!(figure.unit, Unit::Date(_)));
        let between = |a: &Figure, b: &Figure| sign(&words[a.range.end..b.range.start]);
        let sum = |run: &[Figure]| {
            let signs: Vec<_> =
                run.windows(2).filter_map(|two| between(&two[0], &two[1])).collect();
            let count = 1 + signs.iter().take_while(|&&sign| sign != '=').count();
            // Words have cut this run from a longer sum, as in "£28 an hour × 14 × 52".
            let before = words[..run[0].range.start].rsplit(char::is_whitespace).nth(1);
            if before.is_some_and(|word| sign(&format!(" {word}")).is_some_and(|sign| sign != '='))
            {
                return None;
            }
            Self::of(words, &run[..count], &signs[..count - 1], run.get(count).cloned())
        };
        figures.chunk_by(|a, b| between(a, b).is_some()).filter_map(sum).collect()
    }

    fn of(
        words: &str,
        operands: &[Figure],
        signs: &[char],
        stated: Option<Figure>,
    ) -> Option<Self> {
        // Each product, with the power of money in it.
        let (mut terms, mut working) = (Vec::<(f64, i32)>::new(), String::new());
        for (operand, &sign) in operands.iter().zip([&'+'].into_iter().chain(signs)) {
            let value = operand.value / if operand.unit == Unit::Percent { 100.0 } else { 1.0 };
            let money = i32::from(operand.unit == Unit::Money);
            match (sign, terms.last_mut()) {
                ('×', Some(term)) => *term = (term.0 * value, term.1 + money),
                ('÷', Some(term)) => *term = (term.0 / value, term.1 - money),
                _ => terms.push((if sign == '−' { -value } else { value }, money)),
            }
            if !working.is_empty() {
                working += &format!(" {sign} ");
            }
            working += &words[operand.range.clone()];
        }
        let (value, money) = (terms.iter().map(|term| term.0).sum::<f64>(), terms[0].1);
        let is_sound = !operands.iter().any(Figure::is_unclear)
            && value.is_finite()
            && (0..=1).contains(&money)
            && terms.iter().all(|term| term.1 == money);
        let mut currencies = operands.iter().map(|it| text::currency(&words[it.range.clone()]));
        let currency = currencies.find(|it| !it.is_empty()).unwrap_or_default();
        let (operands, currency) = (operands.into(), (money == 1).then(|| currency.into()));
        (is_sound && !signs.is_empty()).then_some(Self {
            working,
            operands,
            stated,
            value,
            currency,
        })
    }

    /// Its result in a figure's unit. None if it cannot be in that.
    pub fn value_as(&self, unit: Unit) -> Option<f64> {
        match (unit, self.currency.is_some()) {
            (Unit::Money, true) | (Unit::Plain, false) => Some(self.value),
            (Unit::Percent, false) => Some(100.0 * self.value),
            _ => None,
        }
    }

    /// Its result in a figure's unit, with the currency that `like` has or else its operands have.
    pub fn written(&self, unit: Unit, like: &str) -> String {
        let liked = Some(text::currency(like)).filter(|it| !it.is_empty());
        let currency = self.currency.as_deref().map(|own| liked.unwrap_or(own));
        let digits = in_digits(self.value_as(unit).unwrap_or(self.value), currency);
        digits + if unit == Unit::Percent { "%" } else { "" }
    }
}

/// Such as "1,250.5", or with a currency "£1,250.50".
pub fn in_digits(value: f64, currency: Option<&str>) -> String {
    let places = if value.abs() < 0.1 { 4 } else { 2 };
    let digits = format!("{:.places$}", value.abs());
    let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
    let groups = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    let kept = fraction.trim_end_matches('0').len();
    let fraction = &fraction[..if currency.is_some() && kept == 1 { 2 } else { kept }];
    let point = if fraction.is_empty() { "" } else { "." };
    let digits = format!("{}{point}{fraction}", groups.collect::<Vec<_>>().join(","));
    let sign = if value < 0.0 { "−" } else { "" };
    format!("{sign}{}", text::priced(&digits, currency.unwrap_or_default()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_does_the_sum() {
        for (words, unit, expected) in [
            ("$1,184,750 - $312,460", Unit::Money, Some("$872,290")),
            ("4,200 * 88% * 4p + 4,200 * 12% * 9p + £10", Unit::Money, Some("£203.20")),
            ("so 900 x 300 = 320,000", Unit::Plain, Some("270,000")),
            ("£50 / £400", Unit::Percent, Some("12.5%")),
            ("£50 + 14", Unit::Money, None),
            ("£50 * £2", Unit::Money, None),
            ("£28 an hour × 14 × 52", Unit::Plain, None),
            ("£2,000 a month - £28 × 14", Unit::Money, None),
            ("1.500 * 12", Unit::Plain, None),
            ("£0.045 * 200", Unit::Money, Some("£9")),
            ("12 * 2 400 kr", Unit::Money, Some("28,800 kr")),
            ("5 / 0", Unit::Plain, None),
            ("10-12 days", Unit::Plain, None),
        ] {
            let result = Sum::all_in(words).pop().map(|sum| sum.written(unit, ""));
            assert_eq!(result.as_deref(), expected, "{words}");
        }
    }
}

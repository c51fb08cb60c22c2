//! Reads a model's working for a figure, and does its arithmetic again. A small model often has the
//! right method and the wrong sums, and it writes the method worse under a grammar than freely.

use std::sync::LazyLock;

use conclave_record::Working;
use conclave_text::{self as text, Figure, Unit};
use minijinja::Environment;
use regex::Regex;

use crate::guard::{CALENDAR, in_digits, is_close};

/// What turns one unit into another, besides the calendar's numbers and the powers of ten.
const FACTORS: [f64; 6] = [1.0, 8.0, 60.0, 1024.0, 3600.0, 86400.0];
/// A result that is off by this factor is no slip: the model has changed the unit, or meant another sum.
const NO_SLIP: f64 = 2.0;
const UNIT_WORDS: usize = 4;

#[derive(Debug)]
pub struct Worked {
    pub value: f64,
    /// With its unit.
    pub result: String,
    /// Those on which the result rests.
    pub steps: Vec<Working>,
}

struct Step {
    working: Working,
    /// The model's result, by which later steps refer to this one.
    claimed: f64,
    value: f64,
    rests_on: Vec<usize>,
    /// Whether each operand comes from the user's figures, and the model meant this sum.
    is_founded: bool,
}

fn numbers(words: &str) -> Vec<Figure> {
    let mut all = text::figures(words);
    all.retain(|it| words[it.range.clone()].contains(|c: char| c.is_ascii_digit()));
    all
}

fn amount(figure: &Figure) -> f64 {
    figure.value / if figure.unit == Unit::Percent { 100.0 } else { 1.0 }
}

/// The power of `base` by which `value` is a multiple of `of`.
fn scale(value: f64, of: f64, base: f64) -> Option<f64> {
    let factor = base.powf((value / of).log(base).round());
    is_close(value, of * factor).then_some(factor)
}

/// The arithmetic in some words, with `{}` for each number. The units and the labels are left out.
fn skeleton(words: &str, numbers: &[Figure]) -> String {
    static NOISE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\([^(){}]*\)|[/-] ?\p{L}+|[^-+*/(){}]").expect("it is valid")
    });
    let mut marked = words.replace(['{', '}'], " ");
    for number in numbers.iter().rev() {
        let is_share =
            number.unit == Unit::Percent && words[number.range.end..].starts_with(" of ");
        marked.replace_range(number.range.clone(), if is_share { "{}*" } else { "{}" });
    }
    NOISE.replace_all(&marked, "").into_owned()
}

fn evaluate(skeleton: &str, values: &[f64]) -> Option<f64> {
    let fill = |sum: String, value: &f64| sum.replacen("{}", &format!(" {value:?} "), 1);
    // A word stood for an operand there.
    if skeleton.contains("**") || skeleton.contains("//") || !skeleton.starts_with(['{', '(']) {
        return None;
    }
    let sum = values.iter().fold(skeleton.to_owned(), fill);
    let result = Environment::empty().compile_expression(&sum).ok()?.eval(()).ok()?;
    f64::try_from(result).ok().filter(|value| value.is_finite())
}

/// What a sum comes to with the operands as the model wrote them.
fn as_written(sum: &str) -> Option<f64> {
    let operands = numbers(sum);
    let skeleton = skeleton(sum, &operands);
    // "£400 + 20%" is not 400.2.
    let around: Vec<_> = skeleton.split("{}").collect();
    let is_added = |at: usize| {
        !around[at].ends_with(['*', '/'])
            && !around.get(at + 1).is_some_and(|it| it.starts_with(['*', '/']))
    };
    let shares: Vec<_> =
        (0..operands.len()).filter(|&at| operands[at].unit == Unit::Percent).collect();
    let is_mixed = shares.len() < operands.len()
        && shares.into_iter().any(|at| at < around.len() && is_added(at));
    evaluate(&skeleton, &Vec::from_iter(operands.iter().map(amount)))
        .filter(|_| operands.len() > 1 && !is_mixed)
}

/// A value in the place of a figure that `words` hold.
fn in_place_of(value: f64, words: &str, figure: &Figure) -> String {
    let old = &words[figure.range.clone()];
    match figure.unit {
        _ if is_close(value, amount(figure)) => old.to_owned(),
        Unit::Percent => in_digits(100.0 * value, None) + "%",
        Unit::Money if old.ends_with('p') => in_digits(100.0 * value, None) + "p",
        Unit::Money => in_digits(value, old.split(|c: char| c.is_ascii_digit()).next()),
        _ => in_digits(value, None),
    }
}

/// A result, with the unit that the model gave it.
fn result(value: f64, words: &str, figure: &Figure) -> String {
    let unit = words[figure.range.end..].split(['.', ',', ';', '(', ')']).next().unwrap_or("");
    let unit = if text::words(unit).len() <= UNIT_WORDS { unit.trim_end() } else { "" };
    format!("{}{unit}", in_place_of(value, words, figure))
}

struct Reader {
    given: Vec<f64>,
    steps: Vec<Step>,
}

impl Reader {
    /// An operand's true value, and the step that it comes from. None if it comes from nowhere.
    fn resolve(&self, figure: &Figure) -> Option<(f64, Option<usize>)> {
        let operand = amount(figure);
        let earlier = |is_it: &dyn Fn(f64) -> bool| {
            let at = self.steps.iter().rposition(|step| is_it(step.claimed))?;
            let Step { value, claimed, .. } = self.steps[at];
            Some((if claimed == 0.0 { value } else { value * operand / claimed }, Some(at)))
        };
        let known = self.given.iter().copied().chain(FACTORS).chain(CALENDAR.map(f64::from));
        let is_known = match figure.unit {
            Unit::Money => self.given.iter().any(|&given| is_close(given, operand)),
            _ => known.into_iter().any(|known| scale(operand, known, 10.0).is_some()),
        };
        earlier(&|claimed| is_close(claimed, operand))
            .or(is_known.then_some((operand, None)))
            .or_else(|| earlier(&|claimed| scale(operand, claimed, 1000.0).is_some()))
    }

    fn step(&self, label: &str, sum: &str, stated: &str) -> Option<Step> {
        let (operands, claim) = (numbers(sum), numbers(stated).into_iter().next()?);
        let resolved: Vec<_> = operands.iter().map(|it| self.resolve(it)).collect();
        let values =
            operands.iter().zip(&resolved).map(|(it, is)| is.map_or(amount(it), |is| is.0));
        let values: Vec<_> = values.collect();
        let (written, value) = (as_written(sum)?, evaluate(&skeleton(sum, &operands), &values)?);
        let is_rounded_up =
            claim.unit == Unit::Plain && written.fract() > 1e-6 && claim.value == written.ceil();
        let value = if is_rounded_up { value.ceil() } else { value };
        let is_near = is_rounded_up
            || (amount(&claim) / written).ln().abs() < NO_SLIP.ln()
            || amount(&claim) == written;
        let mut shown = sum.to_owned();
        for (operand, &value) in operands.iter().zip(&values).rev() {
            shown.replace_range(operand.range.clone(), &in_place_of(value, sum, operand));
        }
        let rests_on: Vec<_> = resolved.iter().filter_map(|is| is.and_then(|is| is.1)).collect();
        Some(Step {
            working: Working {
                label: text::capitalised(label),
                sum: shown.trim().replace('*', "×"),
                result: result(value, stated, &claim),
            },
            claimed: amount(&claim),
            value,
            is_founded: is_near
                && resolved.iter().all(Option::is_some)
                && rests_on.iter().all(|&at| self.steps[at].is_founded),
            rests_on,
        })
    }

    /// Takes "… = 83.2 Mbit/s" after a last result of 83,200 kbit/s.
    fn convert(&mut self, label: &str, stated: &str) {
        let (Some(last), [claim]) = (self.steps.last(), &numbers(stated)[..]) else { return };
        let factor = scale(amount(claim), last.claimed, 1000.0).filter(|&factor| factor != 1.0);
        let Some(factor) = factor else { return };
        let (sign, by) = if factor < 1.0 { ('÷', 1.0 / factor) } else { ('×', factor) };
        let sum = format!("{} {sign} {}", last.working.result, in_digits(by, None));
        let (label, value) = (text::capitalised(label), last.value * factor);
        self.steps.push(Step {
            working: Working { label, sum, result: result(value, stated, claim) },
            claimed: amount(claim),
            value,
            rests_on: vec![self.steps.len() - 1],
            is_founded: last.is_founded,
        });
    }

    /// A line with an equals sign. `topic` names it if it has no label of its own.
    fn read(&mut self, line: &str, topic: &str) {
        let (label, line) = line.rsplit_once(": ").unwrap_or(("", line));
        let mut sides: Vec<_> = line.split(['=', '≈']).collect();
        let named = sides.first().filter(|side| numbers(side).is_empty()).map(|side| side.trim());
        let label = named.or(Some(subject(label))).filter(|it| !it.is_empty()).unwrap_or(topic);
        sides.retain(|side| !numbers(side).is_empty());
        let is_result =
            |side: &&str| !skeleton(side, &numbers(side)).contains(['+', '-', '*', '/']);
        let first = (1..sides.len()).find(|&at| is_result(&sides[at])).unwrap_or(sides.len());
        let (sums, results) = sides.split_at(first.min(sides.len()));
        let Some((stated, later)) = results.split_first() else { return };
        // "3 * £40 = £120 + £15 = £135" is a running total, and no equation.
        let values: Vec<_> = sums.iter().filter_map(|sum| as_written(sum)).collect();
        if values.windows(2).any(|two| !is_close(two[0], two[1])) {
            return;
        }
        match sums.iter().find_map(|sum| self.step(label, sum, stated)) {
            Some(step) => self.steps.push(step),
            None if matches!(&numbers(sums[0])[..], [only] if self.is_last(only)) => {
                self.convert(label, stated)
            }
            None => return,
        }
        later.iter().for_each(|stated| self.convert(label, stated));
    }

    fn is_last(&self, figure: &Figure) -> bool {
        self.steps.last().is_some_and(|last| is_close(last.claimed, amount(figure)))
    }
}

/// What a heading such as "Step 2: Calculate the cost of paper." is about.
fn subject(heading: &str) -> &str {
    static LEAD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(Step \d+:?)?\s*(.*\b[Cc]alculate (the )?)?").expect("it is valid")
    });
    heading[LEAD.find(heading).map_or(0, |lead| lead.end())..].trim_matches([' ', '.', ':'])
}

/// None unless the reply ends with the result of its last sum, and that rests on figures in `given`.
pub fn redo(reply: &str, given: &str) -> Option<Worked> {
    let figures = text::figures(given).into_iter().chain(text::other_readings(given));
    let mut reader = Reader { given: figures.map(|it| it.value).collect(), steps: Vec::new() };
    let plain = reply.replace("**", "").replace(" x ", " * ").replace('×', "*").replace('÷', "/");
    let plain = plain.replace('−', "-").replace("\n= ", " = ");
    let lines = plain.lines().map(str::trim).map(|line| text::bullet(line).unwrap_or(line));
    let (mut topic, mut last, mut is_followed) = ("Result", "", true);
    for line in lines.filter(|line| !line.is_empty()) {
        if line.contains(['=', '≈']) {
            let before = reader.steps.len();
            reader.read(line, topic);
            let ends_alike = numbers(line).last().is_some_and(|it| reader.is_last(it));
            is_followed = reader.steps.len() > before || ends_alike;
        } else if line.starts_with("Step") || line.ends_with(':') {
            topic = Some(subject(line)).filter(|it| !it.is_empty()).unwrap_or(topic);
        }
        last = line;
    }
    // One that was cut off ends on a step on the way.
    let concludes = is_followed
        && text::ends_sentence(last)
        && numbers(last).iter().any(|it| reader.is_last(it));
    let end = reader.steps.last().filter(|end| concludes && end.is_founded)?;
    let mut needed = vec![reader.steps.len() - 1];
    for (at, step) in reader.steps.iter().enumerate().rev() {
        if needed.contains(&at) {
            needed.extend(&step.rests_on);
        }
    }
    let steps = reader.steps.iter().enumerate().filter(|(at, _)| needed.contains(at));
    let steps = steps.map(|(_, step)| step.working.clone()).collect();
    Some(Worked { value: end.value, result: end.working.result.clone(), steps })
}

#[cfg(test)]
mod tests {
    use super::*;

    const GIVEN: &str = "We run three vans at £40 a week and print 2,500 labels at 3p, 20% in colour. \
        A depot is £15. A scan is 128 kB.";

    fn lines(reply: &str) -> Option<Vec<String>> {
        Some(redo(reply, GIVEN)?.steps.iter().map(Working::line).collect())
    }

    #[test]
    fn a_slip_is_mended_and_carried_forward_and_a_needless_step_is_left_out() {
        let reply = "Step 1: Calculate the cost of the vans.\n3 vans * £40 / week = £130 a week.\n\n\
            Step 2: Calculate the colour labels.\n20% of 2,500 = 500 labels\n\
            - Labels: 2,500 labels x 3p/label = £75\n\
            **Total** = £130 (vans) + (£75 for labels) + £15 = £230 a week\nSo it is £230.";
        assert_eq!(
            lines(reply).unwrap(),
            [
                "Cost of the vans: 3 vans × £40 / week = £120 a week",
                "Labels: 2,500 labels × 3p/label = £75",
                "Total: £120 (vans) + (£75 for labels) + £15 = £210 a week"
            ]
        );
    }

    #[test]
    fn brackets_and_changes_of_unit_are_followed() {
        let reply = "Size: (2,500 + 3) * 128 kB = 2,503 * 128 = 320,000 kB = 320 MB\nIt is 320 MB.";
        assert_eq!(
            lines(reply).unwrap(),
            ["Size: (2,500 + 3) × 128 kB = 320,384 kB", "Size: 320,384 kB ÷ 1,000 = 320.38 MB"]
        );
    }

    #[test]
    fn a_word_is_no_operand_and_a_count_may_be_rounded_up() {
        let year = lines("Year: 3 * weekly cost * 52 = 3 * £40 * 52 = £6,240.");
        assert_eq!(year.unwrap(), ["Year: 3 × £40 × 52 = £6,240"]);
        let vans = lines("Vans: 2,500 / 128 ≈ 20 vans\nCost: 20 * £40 = £800.");
        assert_eq!(vans.unwrap()[1], "Cost: 20 × £40 = £800");
    }

    #[test]
    fn an_invented_operand_or_an_unclear_or_unfinished_working_gives_nothing() {
        for reply in [
            "Wages: 3 * £47 = £141\nTotal: £141 + £15 = £156\nIt is £156.",
            "Vans: 3 * £40 = £120\nStep 2: Calculate the",
            "Vans: 3 * £40 = £120\nSo it is £300.",
            "Vans: 3 / (15 - 15) = 3\nIt is 3.",
            "It is £120.",
            "Wages: 3 * £70 = £210.",
            "Vans: 3 * £40 = £120\nYear: £120 times 52 = £6,240.",
            "Vans: 3 * £40 = £120 + £15 = £135.",
            "Vans: £40 + 20% = £48.",
            "Share: £15 / £40 * 100 = 37.5%.",
            "Size: 2,500 * 128 kB = 320 MB.",
            "= = 3 =\n{} ) 3 * = é.",
            "",
        ] {
            assert_eq!(lines(reply), None, "{reply}");
        }
    }
}

//! Figures are code's job. One that a model writes is the user's, or is worked out here from the
//! user's and shown with its working, or is marked as suggested. A sentence with any other is refused.

use std::{borrow::Cow, sync::LazyLock};

use conclave_record::{Relation, SUGGESTED, WORKING, is_figure_mark, split_tags, without_tags};
use conclave_text::{self as text, Figure, Unit};
use regex::Regex;

use super::sum::{CALENDAR, Sum};
use crate::checker::{Checker, Pair, offers};

/// A sentence of a design is held against this many of the user's, those with most words in common.
const NEAREST: usize = 2;

#[derive(Debug, Clone, Default)]
pub struct Figures {
    /// What the speaker was told by the user, their documents and its persona.
    told: String,
    known: Vec<Figure>,
    /// Each with the figure that a model gave for it, which may be slightly off.
    sums: Vec<(Sum, Figure)>,
    /// Whether the text describes a design, whose sizes and intervals are proposals by their nature.
    is_design: bool,
}

pub fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-9 * a.abs()
}

/// Whether `written` is `exact`, rounded to two or more digits.
fn rounds(exact: f64, written: f64) -> bool {
    let first = written.abs().log10().floor() as i32;
    let step = |digits: i32| 10f64.powi(first + 1 - digits);
    (2..=9).any(|digits| is_close((exact / step(digits)).round() * step(digits), written))
}

impl Figures {
    pub fn new(told: &str, is_design: bool) -> Self {
        // Where an earlier turn is quoted, what was marked there is still not the user's.
        let is_unmarked = |sentence: &&str| !split_tags(sentence).1.into_iter().any(is_figure_mark);
        let told = told.lines().flat_map(text::sentences).filter(is_unmarked);
        let told = told.collect::<Vec<_>>().join("\n");
        let known = text::figures(&told).into_iter().chain(text::other_readings(&told)).collect();
        Self { told, known, sums: Vec::new(), is_design }
    }

    /// Takes up the sums that other speakers have shown with their working.
    pub fn hearing(mut self, heard: &str) -> Self {
        for sum in heard.lines().filter(|line| line.contains('=')).flat_map(Sum::all_in) {
            if let Some(stated) = sum.stated.clone().filter(|_| self.is_founded(&sum)) {
                self.sums.push((sum, stated));
            }
        }
        self
    }

    /// A sum from the calculator, with the figure that the model first wrote for it.
    pub fn with(mut self, sum: Option<(Sum, Figure)>) -> Self {
        self.sums.extend(sum);
        self
    }

    /// One that `is_abridged` may be rounded, as "$1.2 million" is from $1,184,750.
    fn is_known(&self, figure: &Figure, is_abridged: bool) -> bool {
        self.known.iter().any(|known| match (known.unit, figure.unit) {
            (Unit::Date(a), Unit::Date(b)) => a == b && [0.0, known.value].contains(&figure.value),
            (Unit::Money, Unit::Percent) | (Unit::Percent, Unit::Money) => false,
            (Unit::Date(_), Unit::Money | Unit::Percent) | (_, Unit::Date(_)) => false,
            _ => {
                [known.value, known.or].iter().any(|&known| is_close(known, figure.value))
                    || match is_abridged {
                        true => rounds(known.value, figure.value),
                        false => is_close(known.value, figure.or),
                    }
            }
        })
    }

    /// Whether it is made of the user's figures, and the calendar's.
    fn is_founded(&self, sum: &Sum) -> bool {
        let is_known = |operand: &Figure| self.is_known(operand, false);
        let is_calendars = |operand: &Figure| {
            operand.unit == Unit::Plain && CALENDAR.iter().any(|&n| f64::from(n) == operand.value)
        };
        sum.operands.iter().any(is_known)
            && sum.operands.iter().all(|operand| is_known(operand) || is_calendars(operand))
    }

    /// The figures in some words that the user did not give.
    pub fn strange(&self, words: &str) -> Vec<Figure> {
        // The place in a source is code's own.
        let is_cited = |at: usize| {
            let before = &words[..at];
            before.rfind("[Source:") > before.rfind(']')
        };
        let mut figures = text::figures(words);
        figures.retain(|figure| {
            let written = &words[figure.range.clone()];
            let digits = written.bytes().filter(u8::is_ascii_digit).count();
            let is_abridged = figure.value >= 10f64.powi(digits.max(3) as i32);
            figure.is_plain && !is_cited(figure.range.start) && !self.is_known(figure, is_abridged)
        });
        figures
    }

    /// The sentence as it may be shown. The error is the figure that it passes off as a fact.
    pub fn check(&self, sentence: &str, checker: &dyn Checker) -> Result<String, String> {
        let prose = without_marks(sentence.trim_end());
        let mut own = Sum::all_in(&prose);
        let fits = |sum: &Sum| sum.stated.as_ref().and_then(|is| sum.value_as(is.unit)).is_some();
        own.retain(|sum| fits(sum) && self.is_founded(sum));
        let (mut checked, mut marks) = (prose.to_string(), Vec::new());
        for figure in self.strange(&prose).into_iter().rev() {
            let (range, written) = (figure.range.clone(), &prose[figure.range.clone()]);
            let gives = |(sum, meant): &&(Sum, Figure)| {
                let is_it = |value| rounds(value, figure.value) || figure.value == meant.value;
                sum.value_as(figure.unit).is_some_and(is_it)
            };
            if let Some(sum) = own.iter().find(|sum| sum.stated.as_ref() == Some(&figure)) {
                checked.replace_range(range, &sum.written(figure.unit, written));
            } else if own.iter().any(|sum| sum.operands.contains(&figure)) {
                continue;
            } else if let Some((sum, _)) = self.sums.iter().rev().find(gives) {
                let result = sum.written(figure.unit, written);
                marks.insert(0, format!(" [{WORKING}{} = {result}]", sum.working));
                checked.replace_range(range, &result);
            } else if !self.is_offered(&prose, &figure, checker) {
                return Err(written.into());
            } else {
                marks.push(format!(" [{SUGGESTED}]"));
            }
        }
        marks.dedup();
        Ok(checked + &marks.concat() + &sentence[sentence.trim_end().len()..])
    }

    /// Without the checker, only a design's figure is taken to be.
    fn is_offered(&self, sentence: &str, figure: &Figure, checker: &dyn Checker) -> bool {
        if self.is_design && matches!(figure.unit, Unit::Plain | Unit::Percent) {
            return !self.misstates(sentence, checker);
        }
        offers(checker, sentence, &sentence[figure.range.clone()]).unwrap_or(false)
    }

    fn misstates(&self, sentence: &str, checker: &dyn Checker) -> bool {
        let stems = text::stems(&without_tags(sentence));
        let facts = self.told.lines();
        let facts = facts.filter(|fact| text::figures(fact).iter().any(|figure| figure.is_plain));
        let mut facts: Vec<_> =
            facts.map(|fact| (text::overlap(&text::stems(fact), &stems), fact.trim())).collect();
        facts.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
        facts.dedup();
        facts.iter().take(NEAREST).filter(|fact| fact.0 > 0.0).any(|(_, fact)| {
            let pair = Pair::Statements(text::bullet(fact).unwrap_or(fact).into(), sentence.into());
            pair.compare(checker).is_ok_and(|found| found.relation == Relation::Contradicts)
        })
    }
}

/// Models copy these from earlier turns. Only code may set them.
fn without_marks(sentence: &str) -> Cow<'_, str> {
    static MARK: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&format!(r"(?i)\s*\[({SUGGESTED}|{WORKING})[^\]]*\]?")).expect("it is valid")
    });
    MARK.replace_all(sentence, "")
}

#[cfg(test)]
mod tests {
    use conclave_record::Unchecked;

    use super::*;
    use crate::checker::NoChecker;

    const TOLD: &str = "I earn £71,000 and am offered 118 500 by 2027-01-14. The house is $1,184,750. \
        Care is £28 an hour for fourteen hours a week. We send 140 reminders a day, as R5 says. \
        I may take 3-4 days. Frist: 02.06.2029\nsms,4200,88\n“It polls every 60 seconds. [suggested figure]";

    /// Finds a contradiction in any two statements on reminders, and a suggestion in "Try".
    struct Scripted;

    impl Checker for Scripted {
        fn infer(&self, premise: &str, hypothesis: &str) -> Result<[f32; 3], Unchecked> {
            Ok(match premise.contains("reminders") && hypothesis.contains("reminders") {
                true => [9.0, 0.0, 0.0],
                false if premise.starts_with("Try") && hypothesis.contains("I ") => {
                    [0.0, 20.0, 0.0]
                }
                false => [0.0, 0.0, 9.0],
            })
        }
    }

    #[test]
    fn a_figure_is_the_users_or_worked_out_or_marked() {
        let heard = "It is dear. [Working: £28 × 14 = £392]";
        let figures = Figures::new(TOLD, false).hearing(heard);
        for (written, shown) in [
            ("You would get £118,500 from 14 January 2027. ", Some("=")),
            ("It is worth $1.2 million, and he needs 14 hours.", Some("=")),
            ("Care costs £392.", Some("Care costs £392. [Working: £28 × 14 = £392]")),
            ("Care costs £390.", Some("Care costs £392. [Working: £28 × 14 = £392]")),
            ("So £28 * 14 * 52 = £19,000.", Some("So £28 * 14 * 52 = £20,384.")),
            ("Try it for 18 months. ", Some("Try it for 18 months. [suggested figure] ")),
            ("Go [suggested figure]. [Working: 1 + 1 = 3]", Some("Go.")),
            ("You would get £120,000.", None),
            ("Your father is eighty-two.", None),
            ("You must answer by 14 February.", None),
            ("So £28 * 15 = £420.", None),
            ("He has 5 sons.", None),
            ("You must answer by May.", None),
            ("It ends in April.", None),
            ("It polls every 60 seconds.", None),
            ("By 2 June 2029 there are 4,200, or 88.", Some("=")),
            ("Prices rose by 28%.", None),
        ] {
            let shown = shown.map(|shown| if shown == "=" { written } else { shown });
            assert_eq!(figures.check(written, &Scripted).ok().as_deref(), shown, "{written}");
        }
        assert!(figures.check("Try it for 18 months.", &NoChecker).is_err());
    }

    #[test]
    fn a_design_may_propose_figures_but_not_misstate_the_case_or_state_a_price() {
        let check = |sentence| Figures::new(TOLD, true).check(sentence, &Scripted).ok();
        assert_eq!(
            check("It polls every 60 seconds.").unwrap(),
            "It polls every 60 seconds. [suggested figure]"
        );
        assert_eq!(check("The clinic sends 5,000 reminders a day."), None);
        assert_eq!(check("Your server costs £900."), None);
    }
}

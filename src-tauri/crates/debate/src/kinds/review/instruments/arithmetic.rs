//! Whether a figure follows from those around it, and what it should be if it does not.

use conclave_text::{self as text, Figure, Unit};

use crate::guard::{CALENDAR, Sum};

/// A figure this near to a result is that result, rounded.
const ROUNDING: f64 = 0.005;
/// A round figure may be as far off as its zeros allow, but no further than this.
const ROUGH: f64 = 0.05;
/// A slip leaves a figure within this factor of the right one. Beyond it, the sum was not the author's.
const SLIP: f64 = 2.0;
const DAYS_BEFORE_MONTH: [f64; 12] =
    [0., 31., 59., 90., 120., 151., 181., 212., 243., 273., 304., 334.];
/// Each unit of time, in days.
const PERIODS: [(&str, f64); 3] = [("day", 1.0), ("week", 7.0), ("month", 30.44)];

/// A figure that can take part in a sum.
#[derive(Debug, Clone, PartialEq)]
pub struct Amount {
    pub written: String,
    pub figure: Figure,
    /// If it counts days, weeks or months, the days in one.
    period: Option<f64>,
    /// Of a date that gives it.
    year: Option<f64>,
}

/// A sum that code has done.
#[derive(Debug, PartialEq)]
pub struct Slip {
    pub stated: Amount,
    /// Such as "£900 × 300".
    pub working: String,
    /// Written as the stated figure is.
    pub right: String,
    /// How far off the stated figure is, as a share of the right one.
    pub error: f64,
}

/// Leaves out ordinals, times of day, months with no day, and numbers that are part of a name.
pub fn amounts(words: &str) -> Vec<Amount> {
    let amount = |figure: Figure| {
        let (before, rest) = words.split_at(figure.range.start);
        let (written, after) = rest.split_at(figure.range.len());
        let is_a_count = written.starts_with(char::is_alphabetic)
            && figure.value > 1.0
            && !["nd", "rd", "th"].iter().any(|end| written.ends_with(end));
        let is_digit = |c: char| c.is_ascii_digit();
        let is_a_time = before.strip_suffix(':').is_some_and(|hour| hour.ends_with(is_digit))
            || after.strip_prefix(':').is_some_and(|minute| minute.starts_with(is_digit));
        let next = after.trim_start_matches([' ', '-']);
        let period =
            PERIODS.iter().find(|period| next.starts_with(period.0)).map(|period| period.1);
        let counts = (figure.is_plain || is_a_count) && figure.value > 0.0 && !is_a_time;
        let year = after.trim_start_matches([',', ' ']).split(|c: char| !is_digit(c)).next();
        let year = year.filter(|year| year.len() == 4).and_then(|year| year.parse().ok());
        counts.then(|| Amount { written: written.into(), figure, period, year })
    };
    text::figures(words).into_iter().filter_map(amount).collect()
}

/// Whether a figure in it has two readings, as "270.000", "270 000" and "400m" have. No sum can then be
/// called wrong.
pub fn is_ambiguous(words: &str) -> bool {
    let figures = text::figures(words);
    let is_spaced = |two: &[Figure]| {
        let (between, next) =
            (&words[two[0].range.end..two[1].range.start], &words[two[1].range.clone()]);
        [" ", "\u{a0}", "\u{202f}", "'", "’"].contains(&between)
            && !matches!(two[0].unit, Unit::Date(_))
            && next.bytes().take_while(u8::is_ascii_digit).count() == 3
    };
    let is_twofold = |figure: &Figure| {
        figure.or > 999.0 * figure.value
            || (figure.unit == Unit::Plain && words[figure.range.clone()].ends_with(['m', 'M']))
    };
    figures.iter().any(is_twofold) || figures.windows(2).any(is_spaced)
}

impl Amount {
    pub fn is_date(&self) -> bool {
        matches!(self.figure.unit, Unit::Date(_))
    }

    /// A percentage is a fraction here.
    fn value(&self) -> f64 {
        self.figure.value / if self.figure.unit == Unit::Percent { 100.0 } else { 1.0 }
    }

    fn money(&self) -> i32 {
        i32::from(self.figure.unit == Unit::Money)
    }

    fn days_until(&self, later: &Self) -> Option<f64> {
        let day = |date: &Self| match date.figure.unit {
            Unit::Date(month) => {
                Some(DAYS_BEFORE_MONTH[usize::from(month) - 1] + date.figure.value)
            }
            _ => None,
        };
        let days = day(later)? - day(self)?;
        Some(match self.year.zip(later.year) {
            Some((from, to)) => days + (365.25 * (to - from)).round(),
            None => days.rem_euclid(365.0),
        })
    }

    /// What stands before its digits, the digits, and what stands after them.
    fn parts(&self) -> Option<(&str, &str, &str)> {
        let is_digit = |c: char| c.is_ascii_digit();
        let (start, end) = (self.written.find(is_digit)?, self.written.rfind(is_digit)? + 1);
        Some((&self.written[..start], &self.written[start..end], &self.written[end..]))
    }

    /// Its decimal point, and the mark between its thousands.
    fn marks(&self) -> [&'static str; 2] {
        let digits = self.parts().map_or("", |parts| parts.1);
        let has_decimal_comma = digits.rsplit_once(',').is_some_and(|(_, last)| last.len() < 3);
        if has_decimal_comma || digits.matches('.').count() > 1 { [",", "."] } else { [".", ","] }
    }

    /// What one in its last digit is worth, and how many decimals it has.
    fn last_digit(&self) -> (f64, usize) {
        let Some((_, digits, _)) = self.parts() else { return (1.0, 0) };
        let whole: f64 = digits.replace(|c: char| !c.is_ascii_digit(), "").parse().unwrap_or(1.0);
        (
            self.figure.value / whole,
            digits.split_once(self.marks()[0]).map_or(0, |parts| parts.1.len()),
        )
    }

    /// How far off it may be by its last digit and its zeros, but no further than this share for those.
    fn slack(&self, most: f64) -> f64 {
        let digits = self.parts().map_or("", |parts| parts.1).replace(self.marks()[1], "");
        let (half, zeros) =
            (self.last_digit().0 / 2.0, digits.len() - digits.trim_end_matches('0').len());
        half.max((half * 10f64.powi(zeros as i32)).min(most * self.figure.value)) + 1e-9
    }

    /// A value with this one's currency, scale and grouping.
    fn restated(&self, value: f64) -> String {
        let (before, digits, after) = self.parts().unwrap_or(("", "", ""));
        let (step, decimals) = self.last_digit();
        let scaled = value / step / 10f64.powi(decimals as i32);
        let is_whole = (scaled - scaled.round()).abs() < 1e-6;
        let places = match () {
            () if decimals > 0 || is_whole || scaled >= 100.0 => decimals,
            () if self.money() == 1 => 2,
            () => 1,
        };
        let plain = format!("{scaled:.places$}");
        let (whole, fraction) = plain.split_at(plain.find('.').unwrap_or(plain.len()));
        let [point, comma] = self.marks();
        let fraction = fraction.replace('.', point);
        // A year has four digits and no comma.
        let is_bare = digits.len() >= 4 && digits.bytes().all(|it| it.is_ascii_digit());
        let comma = if is_bare { "" } else { comma };
        let groups: Vec<_> =
            whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
        format!("{before}{}{fraction}{after}", groups.join(comma))
    }

    /// All that simple sums of `others` give in its unit.
    fn results(&self, others: &[&Self]) -> Vec<f64> {
        let (unit, mut all) = (self.figure.unit, Vec::new());
        let is_share = unit == Unit::Percent;
        let (dates, others): (Vec<&Self>, Vec<&Self>) = others.iter().partition(|it| it.is_date());
        for (at, from) in dates.iter().enumerate() {
            let days = dates[at + 1..].iter().filter_map(|to| from.days_until(to));
            all.extend(days.filter_map(|days| Some((days / self.period?).round())));
        }
        for (first, a) in others.iter().enumerate() {
            let x = a.value();
            if a.figure.unit == Unit::Money && unit == Unit::Money {
                all.extend(
                    CALENDAR.iter().flat_map(|&times| [x * f64::from(times), x / f64::from(times)]),
                );
            }
            for (second, b) in others.iter().enumerate().filter(|&(second, _)| second != first) {
                let (y, is_alike) = (b.value(), a.figure.unit == b.figure.unit);
                let sums = [
                    (is_alike && a.figure.unit == unit, vec![x + y, x - y]),
                    (is_alike && is_share && first < second, vec![(y / x - 1.0).abs()]),
                    (
                        a.figure.unit == unit && b.figure.unit == Unit::Percent,
                        vec![x + x * y, x - x * y],
                    ),
                    (a.money() + b.money() == self.money() && !is_share, vec![x * y]),
                    (a.money() - b.money() == self.money(), vec![x / y]),
                ];
                all.extend(sums.into_iter().filter(|sum| sum.0).flat_map(|sum| sum.1));
                for c in others.iter().skip(second + 1).filter(|_| first < second && !is_share) {
                    if a.money() + b.money() + c.money() == self.money() {
                        all.push(x * y * c.value());
                    }
                    if is_alike && [a, c].iter().all(|it| it.figure.unit == unit) {
                        all.extend([x + y + c.value(), x - y - c.value()]);
                    }
                }
            }
        }
        // A longer total is of figures that follow each other.
        let alike: Vec<_> =
            others.iter().filter(|it| it.figure.unit == unit).map(|it| it.value()).collect();
        all.extend(
            (4..=alike.len())
                .flat_map(|length| alike.windows(length).map(|run| run.iter().sum::<f64>())),
        );
        all.into_iter().map(|value| if is_share { 100.0 * value } else { value }).collect()
    }

    /// Whether it is one of `others` again, or some simple sum of them. Small numbers have to be exact,
    /// since so many sums come near them.
    pub fn follows_from(&self, others: &[&Self]) -> bool {
        let (value, half) = (self.figure.value, self.last_digit().0 / 2.0);
        let slack = if value < 20.0 * half { 1e-9 } else { self.slack(ROUNDING) };
        let is_again =
            |other: &&Self| (other.figure.unit, other.figure.value) == (self.figure.unit, value);
        others.iter().any(is_again)
            || self.results(others).into_iter().any(|result| (result - value).abs() <= slack)
    }

    /// Whether it is a count or a percentage of one or two digits. Among many figures, some sum gives
    /// any of those.
    pub fn is_short(&self) -> bool {
        self.money() == 0 && self.figure.value < 100.0 * self.last_digit().0
    }

    /// Whether it is what two operands give with one more figure, as in (a − b) × c.
    fn takes_another_step(&self, [a, b]: [&Self; 2], known: &[Self]) -> bool {
        let scale = if self.figure.unit == Unit::Percent { 100.0 } else { 1.0 };
        let others = known.iter().filter(|it| {
            !it.is_date() && ![a, b, self].iter().any(|used| used.written == it.written)
        });
        let both = |c| [[a, b, c], [b, a, c]];
        others.flat_map(both).any(|[a, b, c]| {
            let [x, y, z] = [a, b, c].map(Self::value);
            let mut results = vec![x * y * z, x * y / z];
            if a.figure.unit == c.figure.unit {
                results.extend([x + z, (x - z).abs()].into_iter().flat_map(|it| [it * y, it / y]));
            }
            if c.figure.unit == self.figure.unit {
                results.extend([x * y + z, (x * y - z).abs()]);
            }
            results.into_iter().any(|it| (scale * it - self.figure.value).abs() <= self.slack(0.0))
        })
    }

    /// Whether it is a `total` of some operands with one or two more figures, which the model passed over.
    fn takes_more_terms(&self, total: f64, operands: &[Self], known: &[Self]) -> bool {
        let is_unused =
            |it: &&Self| operands.iter().chain([self]).all(|used| used.written != it.written);
        let alike = known.iter().filter(is_unused).filter(|it| it.figure.unit == self.figure.unit);
        let more: Vec<_> = [0.0].into_iter().chain(alike.map(|it| it.figure.value)).collect();
        let gap = (self.figure.value - total).abs();
        more.iter()
            .enumerate()
            .any(|(at, a)| more[..at].iter().any(|b| (a + b - gap).abs() <= self.slack(0.0)))
    }

    /// Whether it could be a slip in some simple sum of `others`.
    pub fn may_miss(&self, others: &[&Self]) -> bool {
        self.results(others).into_iter().any(|result| self.is_near(result))
    }

    fn is_near(&self, result: f64) -> bool {
        (1.0 / SLIP..=SLIP).contains(&(result / self.figure.value))
    }

    fn slip(&self, working: String, right: f64) -> Option<Slip> {
        let error = (self.figure.value / right - 1.0).abs();
        // The factors of a product may have been rounded themselves.
        let is_close = (self.figure.value - right).abs() <= self.slack(ROUGH)
            || (working.contains(['×', '÷']) && error <= ROUNDING);
        let slip = Slip { stated: self.clone(), working, right: self.restated(right), error };
        (right > 0.0 && !is_close).then_some(slip)
    }
}

/// A sum's result in a unit. None if it adds a percentage to a number, which can mean either of two things.
fn result(sum: &Sum, unit: Unit) -> Option<f64> {
    let shares = sum.operands.iter().filter(|operand| operand.unit == Unit::Percent).count();
    if (1..sum.operands.len()).contains(&shares) && sum.working.contains(['+', '−']) {
        return None;
    }
    // "900 × 300 = £270,000" names its currency once, and "30 ÷ 120 × 100 = 25%" is a percentage already.
    let is_scaled = unit == Unit::Percent && sum.working.ends_with("× 100");
    sum.value_as(unit).filter(|_| !is_scaled).or(sum.value_as(Unit::Plain))
}

/// The first figure of a list's or a table's last row that is near the sum of its column, and is not that
/// sum. None too if the `rows` above it are not alike.
pub fn column_total(rows: &[Vec<Amount>], last: &[Amount]) -> Option<Slip> {
    last.iter().enumerate().find_map(|(at, stated)| {
        // Columns are counted from the right, since a row's name may hold a number.
        let cell = |row: &Vec<Amount>| {
            row.get((row.len() + at).checked_sub(last.len())?)
                .filter(|it| it.figure.unit == stated.figure.unit)
                .cloned()
        };
        let column: Vec<_> = rows.iter().map(cell).collect::<Option<_>>()?;
        let right = column.iter().map(|cell| cell.figure.value).sum();
        let working = column.iter().map(|cell| &*cell.written).collect::<Vec<_>>().join(" + ");
        // A subtotal among the rows would be counted twice.
        let is_another_sum = stated.follows_from(&Vec::from_iter(column.iter().rev().take(20)));
        stated
            .slip(working, right)
            .filter(|_| !stated.is_date() && stated.is_near(right) && !is_another_sum)
    })
}

/// The first sum that a sentence writes out in signs and gets wrong.
pub fn written_out(sentence: &str) -> Option<Slip> {
    let amounts = amounts(sentence);
    Sum::all_in(sentence).into_iter().find_map(|sum| {
        let stated = amounts.iter().find(|amount| Some(&amount.figure) == sum.stated.as_ref())?;
        // In "12 × 5 + 20 = 60 + 20", what follows the equals sign is no result yet.
        let after = sentence[stated.figure.range.end..].split_whitespace().next();
        let goes_on =
            after.is_some_and(|word| ["+", "-", "−", "–", "*", "x", "×", "/", "÷"].contains(&word));
        let right = result(&sum, stated.figure.unit).filter(|_| !goes_on)?;
        stated.slip(sum.working, right)
    })
}

/// Does a sum that a model has copied, such as "£900 * 300 = £320,000." or "200 to 260 = 40%.", whose
/// operands are among `known` and whose result is one of `stated`. None if it is right, or cannot be the author's.
pub fn copied(reply: &str, known: &[Amount], stated: &[Amount]) -> Option<Slip> {
    let (sum, written) = reply.strip_suffix('.')?.split_once(" = ")?;
    let stated = stated.iter().rfind(|amount| amount.written == written)?;
    let as_known =
        |it: Amount| known.iter().find(|known| known.written == it.written).cloned().unwrap_or(it);
    let operands: Vec<_> = amounts(sum).into_iter().map(as_known).collect();
    let (working, right) = match &operands[..] {
        _ if operands.iter().any(|operand| operand.written == written) => return None,
        [from, to] if from.is_date() => {
            let (days, period) = (from.days_until(to)?, stated.period?);
            // The first and the last day may both count, and a part of a week or a month may too.
            let is_fair = (days / period - stated.figure.value).abs()
                <= if period > 1.0 { 0.75 } else { 1.0 };
            (sum.to_owned(), Some((days / period).round()).filter(|_| !is_fair)?)
        }
        [from, to] if sum.contains(" to ") && from.figure.unit == to.figure.unit => {
            let [more, less] = if from.value() < to.value() { [to, from] } else { [from, to] };
            let (change, gap) =
                (more.value() - less.value(), format!("{} − {}", more.written, less.written));
            match stated.figure.unit {
                Unit::Percent if from.figure.unit != Unit::Percent => {
                    (format!("({gap}) ÷ {}", from.written), 100.0 * change / from.value())
                }
                unit if unit == from.figure.unit => (gap, more.figure.value - less.figure.value),
                _ => return None,
            }
        }
        [base, share]
            if share.figure.unit == Unit::Percent
                && base.figure.unit == stated.figure.unit
                && base.figure.unit != Unit::Percent =>
        {
            // Whether a share of it is meant, or it with that share added or taken off, shows in the result.
            let (whole, part, rate) = (base.value(), base.value() * share.value(), &share.written);
            let meant = match stated.figure.value / whole {
                ratio if ratio > 1.0 => {
                    (format!("{} × (100% + {rate})", base.written), whole + part)
                }
                ratio if (ratio - share.value()).abs() <= (ratio + share.value() - 1.0).abs() => {
                    (format!("{} × {rate}", base.written), part)
                }
                _ => (format!("{} × (100% − {rate})", base.written), whole - part),
            };
            Some(meant).filter(|_| !sum.contains(" / "))?
        }
        _ => {
            let sum = Sum::all_in(sum).pop().filter(|sum| sum.operands.len() == operands.len())?;
            let right = result(&sum, stated.figure.unit)
                .filter(|_| sum.value_as(stated.figure.unit).is_some())?;
            (sum.working, right)
        }
    };
    let is_cut_short = match &operands[..] {
        [from, _] if from.is_date() => false,
        [a, b] if working.contains(['×', '÷']) => stated.takes_another_step([a, b], known),
        _ => !working.contains(['×', '÷']) && stated.takes_more_terms(right, &operands, known),
    };
    // If the right result stands there too, the model has taken some other figure for it.
    let is_given = |it: &Amount| {
        it.figure.unit == stated.figure.unit
            && operands.iter().all(|operand| operand.written != it.written)
            && (it.figure.value - right).abs() <= it.slack(0.0).min(ROUNDING * right)
    };
    let is_sound = is_cut_short || known.iter().any(is_given);
    stated.slip(working, right).filter(|_| stated.is_near(right) && !is_sound)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_figure_follows_from_the_others_or_does_not() {
        for (words, follows) in [
            ("120 customers at £7.50 each is £900.", true),
            ("120 customers at £7.50 each is £950.", false),
            ("Of 1,900 members, 410 came, or 22%.", true),
            ("£18,000, £19,000, £6,000 and £500 make £43,500.", true),
            ("It was £200, and with 15% off it is £170.", true),
            ("Sales rose from 200 to 300, up 33%.", false),
            ("From 1 April to 30 September is six months.", true),
            ("From 1 April to 30 September is eight months.", false),
            ("At 50 GB an hour from 02:00, 450 GB take six hours.", false),
        ] {
            let all = amounts(words);
            let (last, others) = all.split_last().unwrap();
            assert_eq!(last.follows_from(&Vec::from_iter(others)), follows, "{words}");
        }
    }

    #[test]
    fn a_slip_is_put_right_as_the_author_wrote_it() {
        for (reply, sentence, right) in [
            ("£900 * 300 = £320,000.", "It makes £320,000.", Some("£900 × 300 = £270,000")),
            ("150 / 250 = 75%.", "That is 75%.", Some("150 ÷ 250 = 60%")),
            ("450 / 50 = six.", "It takes six hours.", Some("450 ÷ 50 = 9")),
            ("2019 + five = 2025.", "It ends in 2025.", Some("2019 + five = 2024")),
            ("2,000 to 2,800 = 50%.", "It is 50% more.", Some("(2,800 − 2,000) ÷ 2,000 = 40%")),
            ("2 March to 30 March = six.", "It takes six weeks.", Some("2 March to 30 March = 4")),
            ("2 March to 27 March = four.", "It takes four weeks.", None),
            (
                "$400,000 * 4 = $1.2 million.",
                "It is $1.2 million.",
                Some("$400,000 × 4 = $1.6 million"),
            ),
            ("1 May to 30 April = 24.", "From 1 May 2026 to 30 April 2028 is 24 months.", None),
            ("4 * €2,50 = €12,00.", "That is €12,00.", Some("4 × €2,50 = €10,00")),
            ("£500 - 10% = £400.", "10% off £500 leaves £400.", Some("£500 × (100% − 10%) = £450")),
            ("£500 * 10% = £60.", "10% of £500 is £60.", Some("£500 × 10% = £50")),
            ("40 * £7 = £200.", "At £7 and not £2, 40 cost £200 more.", None),
            ("£360 + £420 = £1,500.", "£720 at £40, then £360 and £420, make £1,500.", None),
            ("9.5 - 6.5 = 2.1.", "It fell from 9.5 to 6.5, by 3.0 (2.1 to 3.9).", None),
            ("£96 * 30 = £3,000.", "About £3,000.", None),
            ("80 - 48 = 13.", "Up to 13 points.", None),
            ("$1,900 + $6,000 = $6,000.", "It adds $6,000.", None),
            ("None.", "It adds $6,000.", None),
        ] {
            let slip = copied(reply, &amounts(sentence), &amounts(sentence));
            let shown = slip.map(|slip| format!("{} = {}", slip.working, slip.right));
            assert_eq!(shown.as_deref(), right, "{reply}");
        }
    }

    #[test]
    fn a_sum_in_signs_needs_no_model() {
        assert_eq!(written_out("Sales are 900 × 300 = £32,000 a year.").unwrap().right, "£270,000");
        assert_eq!(written_out("£48,000 + £62,000 = £110,500").unwrap().right, "£110,000");
        for sound in [
            "Sales are £900 × 300 = £270,000 a year.",
            "30 ÷ 120 × 100 = 25%",
            "200 + 20% = 240",
            "12 × 5 + 20 = 60 + 20 = 80",
        ] {
            assert_eq!(written_out(sound), None, "{sound}");
        }
        for words in ["4 × 400m = 1,600 metres", "300 × 900 = 270.000", "900 × 300 = 270 000"] {
            assert!(is_ambiguous(words), "{words}");
        }
        assert!(!is_ambiguous("On 3 May 120 guests paid £1,120.50, or $1.2m."));
    }

    #[test]
    fn a_total_is_held_against_its_whole_column() {
        let rows: Vec<_> =
            (11..=22).map(|n| amounts(&format!("| Van {n} | £1,000 | £50 |"))).collect();
        let total = |row| column_total(&rows, &amounts(row)).map(|slip| slip.right);
        assert_eq!(total("| Total | £12,000 | £600 |"), None);
        assert_eq!(total("| Total | £12,000 | £675 |").as_deref(), Some("£600"));
    }
}

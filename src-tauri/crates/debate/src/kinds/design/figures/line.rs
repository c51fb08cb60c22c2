//! The lines of a bill that a model wrote, each worked out for the period that was asked for.

use conclave_text as text;

use super::{
    formula::{Formula, Given, Operand},
    units::Unit,
};
use crate::guard::is_close;

pub struct Line {
    pub label: String,
    /// Which of the user's numbers its price is, and how many earlier lines have that price.
    pub price: (usize, usize),
    pub sum: String,
    /// None if it cannot be worked out.
    pub cost: Option<f64>,
}

/// What a formula comes to in the period, or once if there is none.
fn in_period(mut formula: Formula, price: usize, period: Option<&str>) -> Option<f64> {
    let periods: Vec<_> = formula.operands.iter().flat_map(|it| it.unit.periods()).collect();
    let is_timed =
        !periods.is_empty() || formula.operands.iter().any(|it| it.unit.time().is_some());
    // Days of work are counted, as in "2 days/month × £300", unless the price is by the day.
    let by_time = formula.operands[price].unit.periods().next().is_some();
    for it in &mut formula.operands {
        let is_rate = it.unit.periods().next().is_some() && !it.unit.is_conversion(it.figure.value);
        // "420 parcels/day × 26 days/month" needs its days.
        let cancels = it.unit.time().is_some_and(|time| periods.contains(&time));
        if periods.is_empty() || is_rate && !by_time && !cancels {
            it.unit.count_time();
        }
    }
    let once = formula.value_in(&Unit::default());
    let Some(period) = period else { return once };
    // "£20/Monat" is a rate of some time that code does not know.
    let counted = text::stems(&String::from_iter(
        formula.operands.iter().enumerate().filter(|it| it.0 != price).map(|it| it.1.unit.suffix()),
    ));
    let is_known = is_timed
        || formula.operands[price].unit.things().all(|it| !text::stems(it).is_disjoint(&counted));
    // "200 GB/month × £0.03/GB/month" names its month twice.
    let twice = || {
        formula.value_in(&Unit::written(&format!("/{period}/{period}"))).filter(|_| {
            let own = Unit::written(period).time();
            periods.iter().all(|&it| Some(it) == own)
        })
    };
    once.filter(|_| is_known)
        .or_else(|| formula.value_in(&Unit::written(&format!("/{period}"))))
        .or_else(twice)
}

fn cost(formula: &Formula, price: usize, period: Option<&str>) -> Option<f64> {
    // "£420 + 3 × 2" adds what is no money.
    let mut dearer = formula.clone();
    dearer.operands[price].figure.value *= 2.0;
    let is_proportional =
        |own: &f64| in_period(dearer, price, period).is_some_and(|it| is_close(it, 2.0 * own));
    // "88% × 4p" does not say of how many.
    let mut others = formula.operands.iter().enumerate().filter(|it| it.0 != price).map(|it| it.1);
    let is_counted = others.clone().all(|it| !it.is_share())
        || others.any(|it| !it.is_share() && it.figure.value != 1.0);
    in_period(formula.clone(), price, period).filter(is_proportional).filter(|_| is_counted)
}

/// The lines that name a price of the user's. One that only says an earlier line again is left out.
pub fn read(bill: &str, given: &[Given], period: Option<&str>) -> Vec<Line> {
    let mut lines = Vec::<Line>::new();
    let has_signs = given.iter().any(Given::is_money);
    let is_a_count = |operand: &Operand| {
        [1.0, 2.0].contains(&operand.figure.value)
            || given.iter().any(|it| it.is_a_count && it.is(&operand.figure))
    };
    for (label, sum) in bill.lines().filter_map(|line| line.strip_prefix("- ")?.split_once(": ")) {
        let Some(mut formula) = Formula::read(sum, given) else { continue };
        let operands = &formula.operands;
        let is_money = |at: &usize| operands[*at].figure.unit == text::Unit::Money;
        let at = (0..operands.len()).rfind(is_money).unwrap_or(operands.len() - 1);
        // A price in a table may have no sign of its currency.
        let mut same: Vec<_> =
            (0..given.len()).filter(|&it| given[it].is(&operands[at].figure)).collect();
        if same.iter().any(|&it| given[it].is_money()) {
            same.retain(|&it| given[it].is_money());
        } else if has_signs && !is_money(&at) && (at == 0 || is_a_count(&operands[at])) {
            // "Spare computer: 2 ports" has no price, but "a scanner at 900" may leave out its currency.
            continue;
        }
        let uses = |price: usize| lines.iter().filter(|line| line.price.0 == price).count();
        let Some(price) = same.into_iter().min_by_key(|&it| uses(it)) else { continue };
        // The model may have guessed the currency.
        if !given[price].text.is_empty() {
            formula.operands[at].text.clone_from(&given[price].text);
        }
        // "640 drops/day × 1 text/day" has one text for each drop.
        let rates = formula.operands[..at].iter().filter(|it| it.unit.periods().next().is_some());
        if rates.count() > 1 {
            let ones = formula.operands[..at].iter_mut().filter(|it| it.figure.value == 1.0);
            ones.for_each(|it| (it.unit, it.own_unit) = Default::default());
        }
        // What is added may also be a price with no sign.
        if formula.operands[..at].iter().all(is_a_count) {
            formula.bracket_before(at);
        }
        let cost = cost(&formula, at, period).or_else(|| {
            // "3 vans go out once a day" gives the vans a rate that they do not have.
            let counts = formula.operands.iter_mut().enumerate().filter(|it| it.0 != at);
            counts.for_each(|(_, it)| it.unit = it.own_unit.clone());
            cost(&formula, at, period)
        });
        let is_old = |line: &Line| line.price.0 == price && (cost.is_none() || line.cost == cost);
        if !lines.iter().any(is_old) {
            let (label, price) =
                (label.split(", ").next().unwrap_or(label).into(), (price, uses(price)));
            lines.push(Line { label, price, sum: formula.shown(), cost });
        }
    }
    lines
}

//! A cost, from several bills that a model wrote. A bill is seldom right in every line, so each price
//! has a vote of its own.

use conclave_record::Working;
use conclave_text as text;

use super::{
    Worked, agreed,
    formula::{Formula, Given},
    units::Unit,
};
use crate::{
    guard::{in_digits, is_close},
    prompt::Words,
};

struct Line {
    label: String,
    /// Which of the user's numbers its price is.
    price: usize,
    currency: String,
    sum: String,
    /// None if it cannot be worked out.
    cost: Option<f64>,
}

/// Such as "£" for "£4" and for "4p".
fn currency(amount: &str) -> &str {
    let before = amount.find(|c: char| c.is_ascii_digit()).map_or("", |at| &amount[..at]);
    if amount.ends_with('p') { "£" } else { before }
}

/// What a line comes to in the period, or once if there is none.
fn cost(formula: &Formula, price: usize, period: Option<&str>) -> Option<f64> {
    let cost = |formula: &Formula| {
        let recurring = formula.value_in(&Unit::written(&format!("/{}", period.unwrap_or("day"))));
        match recurring {
            Some(_) => recurring.filter(|_| period.is_some()),
            None => formula.value_in(&Unit::default()).or_else(|| formula.count()),
        }
    };
    // "3 × 2 + 1 × £420" lacks its brackets.
    let mut dearer = formula.clone();
    dearer.operands[price].figure.value *= 2.0;
    let is_proportional = |own: &f64| cost(&dearer).is_some_and(|it| is_close(it, 2.0 * own));
    // "88% × 4p" does not say of how many.
    let mut others = formula.operands.iter().enumerate().filter(|it| it.0 != price).map(|it| it.1);
    let is_counted = others.clone().all(|it| !it.is_share())
        || others.any(|it| !it.is_share() && it.figure.value != 1.0);
    cost(formula).filter(is_proportional).filter(|_| is_counted)
}

/// The lines that name a price of the user's, each price once.
fn read(bill: &str, given: &[Given], period: Option<&str>) -> Vec<Line> {
    let mut lines = Vec::<Line>::new();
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
        }
        let Some(price) = same.into_iter().find(|&it| lines.iter().all(|line| line.price != it))
        else {
            continue;
        };
        // The model may have guessed the currency.
        if !given[price].text.is_empty() {
            formula.operands[at].text.clone_from(&given[price].text);
        }
        lines.push(Line {
            label: label.split(',').next().unwrap_or(label).into(),
            price,
            currency: currency(&given[price].text).into(),
            sum: formula.shown(),
            cost: cost(&formula, at, period),
        });
    }
    lines
}

/// The total, and its lines. A price is in it if most of the bills have it. Where they do not agree on
/// its line, the total is only a floor. None if no line is agreed, or they are in several currencies.
pub fn settle(bills: &[Words], given: &[Given], period: Option<&str>) -> Option<Worked> {
    let lines: Vec<_> = bills.iter().flat_map(|bill| read(&bill.text, given, period)).collect();
    let (mut settled, mut open, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
    for (price, own) in given.iter().enumerate() {
        let named: Vec<_> = lines.iter().filter(|line| line.price == price).collect();
        if 2 * named.len() <= bills.len() {
            left_out.extend(own.is_money().then_some(&*own.text));
            continue;
        }
        match agreed(named.iter().filter_map(|&line| Some((line.cost?, line)))) {
            Some(line) => settled.push(line),
            None => open.push(named[0]),
        }
    }
    let mut currencies = settled.iter().map(|it| &*it.1.currency).filter(|it| !it.is_empty());
    let currency = currencies.next().unwrap_or_default();
    if settled.is_empty() || currencies.any(|other| other != currency) {
        return None;
    }
    let money = |value| in_digits(value, Some(currency));
    let step = |label: &str, sum: String, result| Working { label: label.into(), sum, result };
    let remark = |label: &str, words: String| step(label, words.clone(), words);
    let mut steps: Vec<_> = settled
        .iter()
        .map(|(cost, line)| step(&line.label, line.sum.clone(), money(*cost)))
        .collect();
    steps.extend(open.iter().map(|line| remark(&line.label, "not worked out".into())));
    steps.extend((!left_out.is_empty()).then(|| remark("Not counted", text::listed(&left_out))));
    let total = money(settled.iter().map(|it| it.0).sum());
    let floor = if open.is_empty() { "" } else { "more than " };
    let period = period.map(|period| format!(" a {period}")).unwrap_or_default();
    let items = settled.iter().map(|it| it.1).chain(open).map(|line| format!("- {}\n", line.label));
    let keys = bills.iter().flat_map(|bill| bill.keys.clone()).collect();
    let items = Words { text: items.collect(), keys };
    Some(Worked { result: format!("{floor}{total}{period}"), steps, items })
}

#[cfg(test)]
mod tests {
    use super::*;

    const GIVEN: &str = "We run three vans at £40 a week and print 2,500 labels a month at 3p, 20% in colour. \
        A depot is £15 a month, and a phone £15 a year. The shed cost £900. A fitter needs 4 days at £200.";

    fn settled(bills: &[&str], period: Option<&str>) -> Option<Vec<String>> {
        let bills: Vec<_> = bills.iter().map(|&bill| Words::plain(bill.into())).collect();
        let Worked { result, steps, .. } = settle(&bills, &Given::all_in(GIVEN), period)?;
        Some([result].into_iter().chain(steps.iter().map(Working::line)).collect())
    }

    #[test]
    fn each_price_is_settled_by_itself_and_brought_to_the_period() {
        let bills = [
            "- Vans, all three: 3 vans × £40\n- Labels: 2,500 labels × 3p\n- Shed: £900",
            "- Vans: £40/week\n- Labels: 2,500 labels/month × 12 × £0.03\n- Depot: £15/month\n- Phone: £15/year",
            "- Vans: 3 × £40/week × 52 weeks\n- Labels: 20% × 3p\n- Depot: £15/month\n- Phone: £15/year\n- Total: £40 + £15",
        ];
        assert_eq!(
            settled(&bills, Some("year")).unwrap(),
            [
                "£7,335 a year",
                "Vans: 3 vans × £40/week = £6,240",
                "Labels: 2,500 labels/month × 3p = £900",
                "Depot: £15/month = £180",
                "Phone: £15/year = £15",
                "Not counted: £900 and £200"
            ]
        );
    }

    #[test]
    fn a_line_that_is_unsound_or_disputed_makes_the_total_a_floor() {
        for [a, b] in [
            ["- Shed: 3 × 4 + 1 × £900"; 2],
            ["- Shed: 20% × £900"; 2],
            ["- Shed: 17 × £900"; 2],
            ["- Shed: £900/month"; 2],
            ["- Shed: £900", "- Shed: 3 × £900"],
        ] {
            let bills = [a, b].map(|line| format!("- Fitter: 4 days × £200\n{line}"));
            let lines = settled(&[&bills[0], &bills[1]], None).unwrap();
            let expected =
                ["more than £800", "Fitter: 4 days × £200 = £800", "Shed: not worked out"];
            assert_eq!(lines[..3], expected, "{a}");
        }
        assert_eq!(settled(&["- Wages: 3 × £47"; 2], None), None);
    }

    #[test]
    fn a_currency_that_the_user_did_not_name_is_left_out() {
        let bills = vec![Words::plain("- Vans: 3 × $400".into()); 2];
        let worked = settle(&bills, &Given::all_in("We need 3 vans at 400 kr."), None).unwrap();
        assert_eq!(worked.steps[0].line(), "Vans: 3 × 400 = 1,200");
    }

    #[test]
    fn two_currencies_make_no_total() {
        let bills = vec![Words::plain("- Server: $20\n- Rent: €300".into()); 2];
        assert!(settle(&bills, &Given::all_in("A server is $20, and rent €300."), None).is_none());
    }
}

//! A cost, from several bills that a model wrote. A bill is seldom right in every line, so each price
//! has a vote of its own.

use conclave_record::Working;
use conclave_text as text;

use super::{Worked, agreed, formula::Given, line::read};
use crate::{guard::in_digits, prompt::Words};

/// The total, and its lines. A line is in it if most of the bills have it. The total is only a floor
/// where most do not agree on one, or if `unread` of the user's prices were not among those `given`.
/// None if no line is agreed, or they are in several currencies.
pub fn settle(
    bills: &[Words],
    given: &[Given],
    period: Option<&str>,
    unread: usize,
) -> Option<Worked> {
    let mut lines: Vec<_> = bills.iter().flat_map(|bill| read(&bill.text, given, period)).collect();
    lines.sort_by_key(|line| line.price);
    let named = lines.chunk_by(|a, b| a.price == b.price).filter(|it| 2 * it.len() > bills.len());
    let (mut settled, mut open) = (Vec::new(), Vec::new());
    for named in named.clone() {
        match agreed(named.iter().filter_map(|line| Some((line.cost?, line))), bills.len() / 2 + 1)
        {
            Some(line) => settled.push(line),
            None => open.push(&named[0]),
        }
    }
    let is_left_out =
        |&at: &usize| given[at].is_money() && named.clone().all(|it| it[0].price.0 != at);
    let left_out: Vec<_> =
        (0..given.len()).filter(is_left_out).map(|at| &*given[at].text).collect();
    let prices = settled.iter().map(|it| &*given[it.1.price.0].text);
    let currency = text::common_currency(prices).filter(|_| !settled.is_empty())?;
    let money = |value| in_digits(value, Some(currency));
    let step = |label: &str, sum: String, result| Working { label: label.into(), sum, result };
    let remark = |label: &str, words: String| step(label, words.clone(), words);
    let mut steps: Vec<_> = settled
        .iter()
        .map(|(cost, line)| step(&line.label, line.sum.clone(), money(*cost)))
        .collect();
    steps.extend(open.iter().map(|line| remark(&line.label, "not worked out".into())));
    steps.extend((!left_out.is_empty()).then(|| remark("Not counted", text::listed(&left_out))));
    steps.extend((unread > 0).then(|| remark("Not read", text::counted(unread, "priced line"))));
    let total = money(settled.iter().map(|it| it.0).sum());
    let floor = if open.is_empty() && unread == 0 { "" } else { "more than " };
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
        let Worked { result, steps, .. } = settle(&bills, &Given::all_in(GIVEN), period, 0)?;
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
            ["- Shed: £900 + 3 × 4"; 2],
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
    fn the_currency_is_the_users_whatever_the_model_wrote() {
        let bills = vec![Words::plain("- Vans: 3 × $400".into()); 2];
        let worked = settle(&bills, &Given::all_in("We need 3 vans at 400 kr."), None, 0).unwrap();
        assert_eq!(worked.steps[0].line(), "Vans: 3 × 400 kr = 1,200 kr");
    }

    #[test]
    fn prices_and_periods_are_read_as_people_write_them() {
        let yearly = |notes: &str, bill: &str| {
            let bills =
                vec![Words::plain(format!("- Item: {}", bill.replace("; ", "\n- Item: "))); 2];
            settle(&bills, &Given::all_in(notes), Some("year"), 0).map(|it| it.result)
        };
        for (notes, bill, total) in [
            ("A fitter comes 2 days a month at £300.", "2 days × £300", Some("£7,200")),
            ("A fitter comes 2 days a month at £300 a day.", "2 days × £300", Some("£7,200")),
            ("Our 3 vans go out once a day. A tracker is £7 a month.", "3 vans × £7", Some("£252")),
            ("price: £0.04; texts per month: 300", "300 texts/month × £0.04", Some("£144")),
            ("A server is $20/mo, and a line $90 a quarter.", "$20; $90", Some("$600")),
            (
                "Texts are 4p. We send 300 a month, and 200 a year.",
                "300 × 4p; 200 × 4p; 200 × 4p",
                Some("£152"),
            ),
            (
                "We send 300 texts a year at 5 cents. Rent is 20 € a year.",
                "300 × €0.05; €20",
                Some("€35"),
            ),
            ("Wir brauchen 3 Server zu €1.500.", "3 × €1,500", Some("€4,500")),
            ("Wir brauchen 3 Server zu €1.500.", "3 × €1.500", None),
            ("We have 32 carers and 3 staff, at R59 a month.", "32 + 3 × R59", Some("R24,780")),
            ("Rent is 400 kr a year, and 3 vans are 50 kr.", "400 + 3 × 50", None),
            (
                "Each of 4 desks has 8 ports, a tablet at 300 kr and a scanner at 90.",
                "4 × 300; 4 × 90; 8 ports",
                Some("1,560 kr"),
            ),
            ("A server is £30 a month. We send 300 texts a month.", "£30; 300/month", Some("£360")),
            ("Setup is 90, and 3 vans need a tracker at £50.", "90 + 3 × £50", None),
            ("Our 3 phones are R15 a month.", "3 phones × R15", Some("R540")),
            (
                "We make 40 drops a day, 20 days a month. A text is £0.05.",
                "40 drops/day × 20 days/month × £0.05",
                Some("£480"),
            ),
            (
                "We make 40 drops a day for 20 days. A text is £0.05.",
                "40 drops/day × 20 days × 1 text/day × £0.05",
                Some("£40"),
            ),
            ("We need 50m of cable at £2.", "50m × £2", None),
            ("Ein Server kostet €20 im Monat.", "€20/Monat", None),
            ("A server is $30, and rent 20 €.", "$30; 20 €", None),
        ] {
            assert_eq!(
                yearly(notes, bill),
                total.map(|total| format!("{total} a year")),
                "{notes}"
            );
        }
    }

    #[test]
    fn prices_that_were_not_read_make_the_total_a_floor() {
        let bills = vec![Words::plain("- Storage: 200 GB/month × £0.03/GB/month".into()); 2];
        let given = Given::all_in("We hold 200 GB, at £0.03.");
        let worked = settle(&bills, &given, Some("month"), 2).unwrap();
        assert_eq!(
            [worked.result, worked.steps[1].line()],
            ["more than £6 a month", "Not read: 2 priced lines"]
        );
    }
}

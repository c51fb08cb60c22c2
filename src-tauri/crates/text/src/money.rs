//! How currencies are written.

use std::sync::LazyLock;

use regex::Regex;

/// Codes that are also common words or names, such as PHP and TRY, are left out.
const CODES: &str = "USD|EUR|GBP|CHF|CAD|AUD|NZD|SEK|NOK|DKK|ISK|PLN|CZK|HUF|RON|UAH|ZAR|KES|NGN|GHS|EGP\
    |AED|ILS|INR|PKR|LKR|BDT|JPY|CNY|KRW|SGD|HKD|MYR|IDR|THB|VND|MXN|BRL|CLP|ARS";
/// Hundredths of a currency.
const SMALL: &str = "cents?|pence|centimes|centavos|öre|øre|groszy?|paise";
/// Each sign, and the other ways to write that currency.
const SAME: [(&str, &[&str]); 7] = [
    ("£", &["GBP", "p", "pence"]),
    ("€", &["EUR", "euro", "euros", "Euro", "Euros"]),
    ("$", &["USD", "US$", "dollar", "dollars"]),
    ("kr", &["kronor", "kroner"]),
    ("zł", &["złoty", "złotych", "zloty", "zlotys"]),
    ("R", &["rand"]),
    ("Rs", &["rupee", "rupees"]),
];

/// The pattern of a currency before a number.
pub(crate) fn leading() -> String {
    format!(r"(?:(?:\b[A-Z]{{1,3}})?\$|\p{{Sc}}|\b(?:{CODES}|Rs\.?|kr\.?|RM|Rp|KSh|R)) ?")
}

/// The length of the currency with which `after` begins, and what one of it is worth.
pub(crate) fn following(after: &str) -> Option<(usize, f64)> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        let names = SAME.iter().flat_map(|same| same.1).filter(|it| !it.ends_with(['p', '$']));
        let names = names.copied().collect::<Vec<_>>().join("|");
        let words = format!("(?<small>{SMALL})|{CODES}|{names}|kr|zł|Kč|lei|francs|pesos|yen");
        Regex::new(&format!(r"^\p{{Zs}}?(?:(?:{words})\b|\p{{Sc}})")).expect("it is valid")
    });
    let found = NAME.captures(after)?;
    let (name, rest) = after.split_at(found[0].len());
    // In "3 $400 vans" and "in 2024 USD 500", it belongs to the next number.
    let may_lead = !name.ends_with(char::is_lowercase);
    let leads = may_lead && rest.strip_prefix(' ').unwrap_or(rest).starts_with(char::is_numeric);
    (!leads).then(|| (name.len(), if found.name("small").is_some() { 0.01 } else { 1.0 }))
}

/// The currency of an amount, such as "£" for "£4" and for "4p". Empty for a bare number, and for cents,
/// which many currencies have.
pub fn currency(amount: &str) -> &str {
    let before = amount.split(char::is_numeric).next().filter(|before| *before != amount);
    let after = amount.rsplit(|c: char| c.is_numeric() || c.is_whitespace()).next();
    let name = match before.map(|it| it.trim_end().trim_end_matches('.')) {
        Some(before) if !before.is_empty() => before,
        _ => after.unwrap_or_default(),
    };
    match SAME.iter().find(|same| same.1.contains(&name)) {
        Some(same) => same.0,
        None if before.is_some_and(|it| !it.is_empty()) => name,
        None => following(name).filter(|&found| found == (name.len(), 1.0)).map_or("", |_| name),
    }
}

/// A number with its currency on the side where that is written.
pub fn priced(digits: &str, currency: &str) -> String {
    let is_code = CODES.split('|').any(|code| code == currency);
    match currency {
        _ if is_code => format!("{currency} {digits}"),
        _ if currency.starts_with(char::is_lowercase) || currency == "Kč" => {
            format!("{digits} {currency}")
        }
        _ => format!("{currency}{digits}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Unit, figures};

    #[test]
    fn money_is_read_and_written_again_in_its_own_currency() {
        for (written, value, again) in [
            ("£4.50", 4.5, "£9"),
            ("4p", 0.04, "£9"),
            ("20 €", 20.0, "€9"),
            ("forty euros", 40.0, "€9"),
            ("1.2 million dollars", 1.2e6, "$9"),
            ("NZ$85", 85.0, "NZ$9"),
            ("CHF 1'200", 1200.0, "CHF 9"),
            ("300 SEK", 300.0, "SEK 9"),
            ("2 400 kronor", 2400.0, "9 kr"),
            ("1\u{a0}250,50\u{a0}zł", 1250.5, "9 zł"),
            ("Rs. 1,50,000", 150_000.0, "Rs9"),
            ("R59", 59.0, "R9"),
            ("R0.30", 0.3, "R9"),
            ("R1 200", 1200.0, "R9"),
            ("5 cents", 0.05, "9"),
        ] {
            let words = format!("It is {written} for each.");
            let [figure] = &figures(&words)[..] else { panic!("{written}") };
            assert_eq!((figure.unit, figure.value), (Unit::Money, value), "{written}");
            assert_eq!(&words[figure.range.clone()], written);
            assert_eq!(priced("9", currency(written)), again, "{written}");
        }
    }

    #[test]
    fn a_label_or_a_count_is_no_money() {
        let money = |words: &'static str| -> Vec<_> {
            let all = figures(words).into_iter().filter(|it| it.unit == Unit::Money);
            all.map(|it| &words[it.range]).collect()
        };
        assert_eq!(money("R2 and R14 need PHP 8, and 12 300 texts at random."), [""; 0]);
        assert_eq!(money("Buy 3 $400 vans, and pay R15 a month."), ["$400", "R15"]);
        assert_eq!(currency("1,200"), "");
    }
}

//! How currencies are written.

use std::sync::LazyLock;

use regex::Regex;

use crate::{stem, stems};

/// Codes that are also common words or names, such as PHP and TRY, are left out.
const CODES: &str = "USD|EUR|GBP|CHF|CAD|AUD|NZD|SEK|NOK|DKK|ISK|PLN|CZK|HUF|RON|UAH|ZAR|KES|NGN|GHS|EGP\
    |AED|ILS|INR|PKR|LKR|BDT|JPY|CNY|KRW|SGD|HKD|MYR|IDR|THB|VND|MXN|BRL|CLP|ARS";
/// Each sign, and the other ways to write that currency.
const SAME: [(&str, &[&str]); 8] = [
    ("£", &["GBP", "p", "pence"]),
    ("€", &["EUR", "euro", "euros", "Euro", "Euros"]),
    ("$", &["USD", "US$", "dollar", "dollars"]),
    ("kr", &["kronor", "kroner"]),
    ("₹", &["INR"]),
    ("zł", &["PLN", "złoty", "złotych", "zloty", "zlotys"]),
    ("R", &["ZAR", "rand"]),
    ("Rs", &["rupee", "rupees"]),
];
/// Signs that several currencies share.
const SHARED: [(&str, &[&str]); 3] = [
    ("$", &["CAD", "AUD", "NZD", "SGD", "HKD", "MXN", "CLP", "ARS"]),
    ("kr", &["SEK", "NOK", "DKK", "ISK"]),
    ("Rs", &["₹", "PKR", "LKR"]),
];

/// The pattern of a currency before a number.
pub(crate) fn leading() -> String {
    format!(r"(?:(?:\b[A-Z]{{1,3}})?\$|\p{{Sc}}|\b(?:{CODES}|Rs\.?|kr\.?|RM|Rp|KSh|R)) ?")
}

/// The length of the currency with which `after` begins.
pub(crate) fn following(after: &str) -> Option<usize> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        let names = SAME.iter().flat_map(|same| same.1);
        let names = names.filter(|it| !it.starts_with('p') && !it.ends_with('$'));
        let names = names.copied().collect::<Vec<_>>().join("|");
        let words = format!("{CODES}|{names}|kr|zł|Kč|lei|francs|pesos|yen");
        Regex::new(&format!(r"^\p{{Zs}}?(?:(?:{words})\b|\p{{Sc}})")).expect("it is valid")
    });
    let (name, rest) = after.split_at(NAME.find(after)?.len());
    let next = rest.strip_prefix(' ').unwrap_or(rest).split([' ', '.', ',', ';']).next()?;
    // In "3 $400 vans" and "in 2024 USD 500", it belongs to the next number.
    let leads = !name.ends_with(char::is_lowercase) && next.starts_with(char::is_numeric);
    // In "12 CAD seats" and "30 Euro pallets", it is a kind of thing.
    let is_a_kind = name.trim_start().starts_with(char::is_uppercase)
        && next.ends_with('s')
        && stem(next) != next
        && is_counted(rest);
    (!leads && !is_a_kind).then_some(name.len())
}

/// Whether the words after a number begin with something that it counts.
pub fn is_counted(after: &str) -> bool {
    let next = after.trim_start().split(|c: char| !c.is_alphabetic()).next();
    !stems(next.unwrap_or_default()).is_empty()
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
        None => following(name).filter(|&length| length == name.len()).map_or("", |_| name),
    }
}

/// The one currency that some amounts are in, which is empty if none names it. None if they are in several.
pub fn common_currency<'a>(amounts: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let all: Vec<_> = amounts.into_iter().map(currency).filter(|it| !it.is_empty()).collect();
    let covers = |sign: &str, own: &str| {
        own.ends_with(sign) || SHARED.iter().any(|it| it.0 == sign && it.1.contains(&own))
    };
    let common = all.iter().find(|own| all.iter().all(|sign| covers(sign, own)));
    common.copied().or(all.is_empty().then_some(""))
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
        let names =
            "It gives R3 a Dell R740 and R1.2 has R2 500 users, 12 CAD seats and 30 Euro pallets.";
        assert_eq!(money(names), [""; 0]);
        let apart = "We pay S3 120 USD plus £28 365 days a year, R15/month and R25 each.";
        assert_eq!(money(apart), ["120 USD", "£28", "R15", "R25"]);
    }

    #[test]
    fn a_shared_sign_goes_with_one_of_its_currencies() {
        for (amounts, common) in [
            (&["$20", "NZ$85", "3"][..], Some("NZ$")),
            (&["400 kr", "SEK 9"], Some("SEK")),
            (&["1,200", "5 cents"], Some("")),
            (&["NOK 4", "4 kr", "SEK 9"], None),
            (&["$30", "20 €"], None),
        ] {
            assert_eq!(common_currency(amounts.iter().copied()), common);
        }
    }
}

//! The user's facts as a model is given them for a figure.

use std::collections::HashSet;

use conclave_record::Clarification;
use conclave_text::{self as text, Figure, Unit};

use super::formula::Given;
use crate::kinds::design::{
    Debate,
    requirements::listed,
    rows::named_cells,
    statements::{Statement, gives_figures},
};

/// How many orders the notes are read in.
pub const ORDERS: usize = 5;

/// A bare number takes its currency from its column's name, such as "Price (£)" or "price_eur".
fn with_currency(column: &str, cell: &str) -> String {
    let is_bare = cell.chars().all(|c| c.is_ascii_digit() || "., ".contains(c)) && !cell.is_empty();
    let words = column.split(|c: char| c.is_whitespace() || "_()[],/".contains(c));
    let words = words.filter(|word| !word.is_empty() && !word.contains(char::is_numeric));
    // A code in small letters follows the word for what it is of, and "per cent" is no money.
    let names = words.enumerate().filter(|it| it.1 != "cent").flat_map(|(at, word)| {
        [Some(word.to_owned()), (at > 0).then(|| word.to_uppercase())].into_iter().flatten()
    });
    let mut priced = names.map(|name| text::priced(cell, &name));
    priced.find(|priced| is_bare && is_priced(priced)).unwrap_or(cell.into())
}

/// A row with each cell under its column's name. None if it is no row of that table.
fn labelled(header: &str, row: &str) -> Option<String> {
    let label = |(name, cell): &(String, String)| match name.as_str() {
        "" => cell.clone(),
        name => format!("{name}: {}", with_currency(name, cell)),
    };
    Some(named_cells(header, row)?.iter().map(label).collect::<Vec<_>>().join("; "))
}

/// For each number but the dates and the times of day, the terms that follow it.
fn counted(note: &str) -> Vec<HashSet<String>> {
    let things = |figure: Figure| {
        let (before, after) = (&note[..figure.range.start], &note[figure.range.end..]);
        let is_clock = before.ends_with(':') || after.starts_with(':');
        let words: Vec<_> = after.split_whitespace().take(2).collect();
        (!is_clock && !matches!(figure.unit, Unit::Date(_))).then(|| text::stems(&words.join(" ")))
    };
    text::figures(note).into_iter().filter_map(things).collect()
}

fn is_priced(note: &str) -> bool {
    Given::all_in(note).iter().any(Given::is_money)
}

impl Debate<'_> {
    /// Whatever holds a number: first from the context, and then from the problem and the answers.
    pub(super) fn notes(&self, what: &str) -> Vec<String> {
        let (mut notes, mut later, mut header) = (Vec::new(), Vec::new(), None);
        for fact in &self.facts {
            let quoted = self.quoted.iter().find(|it| listed(&it.text) == fact.text);
            let typed = quoted.map_or(&fact.text, |it| &it.typed);
            // A fact that the user wrote may be a row of the table before it.
            header = match quoted {
                Some(it) => it.columns.as_deref(),
                None => header.filter(|_| !text::ends_sentence(typed)),
            };
            if quoted.is_some_and(|it| it.is_header) {
                continue;
            }
            let row = header.and_then(|header| labelled(header, typed));
            let list = if quoted.is_some_and(Statement::is_in_the_problem) {
                &mut later
            } else {
                &mut notes
            };
            list.push(row.unwrap_or(fact.text.clone()));
        }
        notes.retain(|note| !counted(note).is_empty());
        // The problem tells of people and dates too, for which a small model makes up wages.
        let topics = text::stems(&format!("{what} {}", notes.join(" ")));
        let bears_on_it = |stated: &String| {
            notes.is_empty()
                || is_priced(stated)
                || counted(stated).iter().any(|things| !things.is_disjoint(&topics))
        };
        let demands = self.requirements.iter().map(|item| item.text.clone());
        let is_asked_of = |stated: &String| {
            notes.is_empty()
                || is_priced(stated)
                || !text::stems(stated).is_disjoint(&text::stems(what))
        };
        later.retain(bears_on_it);
        later.extend(demands.filter(|it| gives_figures(it)).filter(is_asked_of));
        notes.extend(later);
        // An agent's question may hold numbers of its own.
        notes.extend(self.answers.iter().map(|Clarification { question, answer }| {
            let question = if counted(question).is_empty() { question } else { "" };
            text::one_line(&format!("{question} {answer}"))
        }));
        notes.retain(|note| !counted(note).is_empty());
        notes
    }

    /// How many of the statements with a price found no room among the facts.
    pub(super) fn unread_prices(&self) -> usize {
        let mut count = 0;
        for it in self.quoted.iter().filter(|it| !it.is_demand) {
            let row = it.columns.as_ref().and_then(|header| labelled(header, &it.typed));
            let is_known = self.facts.iter().any(|fact| fact.text == listed(&it.text))
                || self.struck.iter().any(|struck| struck.text == it.text);
            count += usize::from(!is_known && is_priced(row.as_ref().unwrap_or(&it.text)));
        }
        count
    }
}

/// Samples from one prompt repeat its mistakes, where another order of the notes brings other ones.
pub fn ordered(notes: &[String], order: usize) -> Vec<String> {
    let mut all = notes.to_vec();
    match order {
        0 => {}
        1 => all.rotate_right(notes.len() / 3),
        2 => all.reverse(),
        3 => all.rotate_left(notes.len() / 3),
        _ => {
            all = notes.iter().skip(1).step_by(2).chain(notes.iter().step_by(2)).cloned().collect()
        }
    }
    all
}

/// Whether an earlier order is the same, as it is for very few notes.
pub fn is_repeat(notes: &[String], order: usize) -> bool {
    (0..order).any(|earlier| ordered(notes, earlier) == ordered(notes, order))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_very_few_notes_come_in_the_same_order_twice() {
        let repeats = |count: usize| {
            let notes: Vec<_> = (0..count).map(|it| it.to_string()).collect();
            (0..ORDERS).filter(|&order| is_repeat(&notes, order)).count()
        };
        assert_eq!([1, 2, 6].map(repeats), [4, 3, 0]);
    }

    #[test]
    fn a_row_is_labelled_however_its_table_is_written() {
        for (header, row) in [
            ("item,price", "\"Van, large\",\"1,650\""),
            ("item;price", "Van, large;1,650"),
            ("item\tprice", "Van, large\t1,650"),
            ("| item | price |", "| Van, large | 1,650 |"),
        ] {
            assert_eq!(
                labelled(header, row).unwrap(),
                "item: Van, large; price: 1,650",
                "{header}"
            );
        }
        let priced = labelled("price_eur,Rent (£),fee kr,vans", "0.35,12,40,3");
        assert_eq!(priced.unwrap(), "price_eur: EUR 0.35; Rent (£): £12; fee kr: 40 kr; vans: 3");
        let plain = labelled("Orders over $50,Share (per cent),cad_files,Price (R)", "12,20,7,15");
        assert_eq!(
            plain.unwrap(),
            "Orders over $50: 12; Share (per cent): 20; cad_files: 7; Price (R): 15"
        );
        assert_eq!(labelled("item,price", "We have 3 vans."), None);
    }
}

mod books;
mod properties;
mod quoting;
mod reading;
mod searching;

use conclave_sources::{Document, Shelf};

const BOOK: &str = include_str!("lighthouse.txt");

fn shelf(text: &str) -> Shelf {
    Shelf::new(vec![Document { title: "Notes".into(), text: text.into(), ..Document::default() }])
}

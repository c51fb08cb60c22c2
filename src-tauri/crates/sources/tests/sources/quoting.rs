use crate::{BOOK, shelf};

fn found<'a>(text: &'a str, quote: &str) -> Option<(u32, &'a str)> {
    shelf(text).find(quote).map(|found| (found.line, &text[found.range]))
}

#[test]
fn case_marks_and_wrapping_do_not_matter() {
    let quote = "\"he can't know who is saved by it and he doesn’t ask.\"";
    assert_eq!(
        found(BOOK, quote),
        Some((17, "He can’t\nknow who is _saved_ by it,[1] and he doesn't ask"))
    );
    assert_eq!(found(BOOK, "THE PILOT — and she"), Some((23, "the pilot--and she")));
    assert!(found("Die Straße zum Cafe\u{301}", "STRASSE ZUM CAFÉ").is_some());
}

#[test]
fn other_words_are_not_found() {
    let quotes = [
        "the keeper trims a lamp",
        "keeper the trims",
        "eeper trims",
        "passing. He can",
        "storm are honest",
    ];
    for quote in quotes.into_iter().chain(["", "…", "governed by this licence"]) {
        assert_eq!(found(BOOK, quote), None, "{quote}");
    }
    assert_eq!(found("return rows[0]", "return rows[1]"), None);
}

#[test]
fn chinese_is_found_by_character() {
    let text = "序\n他说：「守灯的人，不问\n谁会经过。」";
    assert_eq!(found(text, "守灯的人不问谁会经过"), Some((2, "守灯的人，不问\n谁会经过")));
    assert_eq!(found(text, "守船的人"), None);
}

#[test]
fn an_excerpt_has_twelve_lines_on_each_side() {
    let text: String = (1..=40).map(|line| format!("This is Row {line}.\n")).collect();
    let [before, quote, after] = shelf(&text).excerpt("Notes", "row 20").unwrap();
    assert!(before.starts_with("This is Row 8.") && after.ends_with("Row 32."));
    assert_eq!(quote, "Row 20");
    assert_eq!(shelf(&text).excerpt("Another", "row 20"), None);
}

#[test]
fn an_excerpt_of_unwrapped_text_stays_short() {
    let text = format!("{0}needle {0}", "héy ".repeat(9_000));
    assert!(shelf(&text).excerpt("Notes", "needle").unwrap().concat().len() < 3_100);
}

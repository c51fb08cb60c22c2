//! A review's files.

use super::{
    blocks::{Item, grouped, heading, items, page},
    markdown::{colophon, front_matter},
};
use crate::{SeatView, SessionView};

const NOTES: [&str; 2] = ["search", "research"];
const REVIEW: [&str; 2] = ["finding", "review"];
const DISCUSSION: [&str; 3] = ["clash", "discussion", "outcome"];
const REPORT: [&str; 2] = ["report", "recommendation"];

/// A voice's items in some phases.
fn own(items: &[Item], seat: &SeatView, phases: &[&str]) -> Vec<String> {
    let own = items.iter().filter(|item| item.place.seat == seat.id && item.is(phases));
    own.map(|item| {
        if item.is(&["finding"]) {
            item.body()
        } else {
            format!("*{}*\n\n{}", item.label(), item.body())
        }
    })
    .collect()
}

fn by_voice(session: &SessionView, items: &[Item], title: &str, phases: &[&str]) -> Vec<String> {
    let each = session
        .summary
        .seats
        .iter()
        .flat_map(|seat| [vec![heading(3, &seat.name)], own(items, seat, phases)]);
    [heading(2, title)].into_iter().chain(each.flatten()).collect()
}

fn discussion(items: &[Item], level: usize) -> Vec<String> {
    let block = |item: &Item| match item.is(&["clash"]) {
        true => format!("{}\n\n{}", heading(level, &item.label()), item.body()),
        false => item.titled(),
    };
    items.iter().filter(|item| item.is(&DISCUSSION)).map(block).collect()
}

fn report(session: &SessionView, items: &[Item]) -> Vec<String> {
    let mut blocks = vec![heading(1, &session.summary.title)];
    blocks.extend(grouped(
        items.iter().filter(|item| item.is(&REPORT)),
        2,
        |item| item.label(),
        |item| item.body(),
    ));
    blocks.extend(by_voice(session, items, "Each voice's own review", &REVIEW));
    let conclusions = items.iter().filter(|item| item.is(&["conclusion"]));
    blocks.extend(grouped(
        conclusions,
        2,
        |_| "Conclusions checked against the body".into(),
        |item| item.body(),
    ));
    blocks
}

/// The report first, then how it came about.
pub fn transcript(session: &SessionView) -> String {
    let items = items(session);
    let panel = items.iter().filter(|item| item.is(&["setup", "notice", "adaptation"]));
    let parts = [
        vec![front_matter(&session.summary)],
        report(session, &items),
        [vec![heading(2, "Discussion")], discussion(&items, 3)].concat(),
        by_voice(session, &items, "Research", &NOTES),
        grouped(panel, 2, |_| "The panel".into(), |item| item.titled()),
        vec!["---".into(), colophon(session)],
    ];
    page(parts.concat())
}

/// Each file's path inside the folder, and its text.
pub fn files(session: &SessionView) -> Vec<(String, String)> {
    let (items, mut files) = (items(session), Vec::new());
    let mut add = |path: String, title: String, blocks: Vec<String>| {
        files.extend(
            (!blocks.is_empty()).then(|| (path, page([vec![heading(1, &title)], blocks].concat()))),
        );
    };
    for seat in &session.summary.seats {
        add(
            format!("notes/{}.md", seat.id),
            format!("Notes by {}", seat.name),
            own(&items, seat, &NOTES),
        );
        add(
            format!("reviews/{}.md", seat.id),
            format!("Review by {}", seat.name),
            own(&items, seat, &REVIEW),
        );
    }
    add("discussion.md".into(), "Discussion".into(), discussion(&items, 2));
    if items.iter().any(|item| item.is(&REPORT)) {
        files.push((
            "report.md".into(),
            page([report(session, &items), vec!["---".into(), colophon(session)]].concat()),
        ));
    }
    files
}

//! A review's files.

use conclave_record::{Phase, SeatView, SessionView};

use crate::{
    about,
    blocks::{Item, afterwards, grouped, items},
    document::{Block, Line, heading, paragraph},
    markdown::page,
};

const NOTES: [Phase; 2] = [Phase::Search, Phase::Research];
const REVIEW: [Phase; 2] = [Phase::Finding, Phase::Review];
const DISCUSSION: [Phase; 5] =
    [Phase::Clash, Phase::Discussion, Phase::Outcome, Phase::Interjection, Phase::Care];
const REPORT: [Phase; 4] = [Phase::Report, Phase::Check, Phase::Recommendation, Phase::SetAside];

/// A voice's items in some phases.
fn own(items: &[Item], seat: &SeatView, phases: &[Phase]) -> Vec<Block> {
    let own = items.iter().filter(|item| item.place.seat == seat.id && item.is(phases));
    let blocks = own.clone().flat_map(|item| {
        let label = paragraph(Line::from(item.label()).emphasised());
        (!item.is(&[Phase::Finding])).then_some(label).into_iter().chain(item.body())
    });
    about::servers(own).into_iter().chain(blocks).collect()
}

fn discussion(items: &[Item]) -> Vec<Block> {
    let said = items.iter().filter(|item| item.is(&DISCUSSION));
    let blocks = said.clone().flat_map(|item| match item.is(&[Phase::Clash]) {
        true => [vec![heading(2, item.label())], item.body()].concat(),
        false => item.titled(),
    });
    about::servers(said).into_iter().chain(blocks).collect()
}

fn report(session: &SessionView, items: &[Item]) -> Vec<Block> {
    let reported = items.iter().filter(|item| item.is(&REPORT));
    let voices = session.summary.seats.iter();
    let voices = voices.flat_map(|seat| [vec![heading(3, &seat.name)], own(items, seat, &REVIEW)]);
    let conclusions = items.iter().filter(|item| item.is(&[Phase::Conclusion]));
    let checked = |_: &Item| "Conclusions checked against the body".into();
    [
        vec![heading(1, &session.summary.title)],
        grouped(reported, 2, |item| item.label(), |item| item.body()),
        vec![heading(2, "Each voice's own review")],
        voices.flatten().collect(),
        grouped(conclusions, 2, checked, |item| item.body()),
        afterwards(items, |item| item.titled()),
        about::colophon(session),
    ]
    .concat()
}

/// Each file's path inside the folder, and its text.
pub fn files(session: &SessionView) -> Vec<(String, String)> {
    let (items, mut files) = (items(session), Vec::new());
    let mut add = |path: String, title: String, blocks: Vec<Block>| {
        if !blocks.is_empty() {
            files.push((path, page([vec![heading(1, title)], blocks].concat())));
        }
    };
    for seat in &session.summary.seats {
        let SeatView { id, name, .. } = seat;
        add(format!("notes/{id}.md"), format!("Notes by {name}"), own(&items, seat, &NOTES));
        add(format!("reviews/{id}.md"), format!("Review by {name}"), own(&items, seat, &REVIEW));
    }
    add("discussion.md".into(), "Discussion".into(), discussion(&items));
    if items.iter().any(|item| item.is(&REPORT)) {
        files.push(("report.md".into(), page(report(session, &items))));
    }
    files
}

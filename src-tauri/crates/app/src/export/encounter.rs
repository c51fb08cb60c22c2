//! The files of an encounter, a dialogue or a motion: the transcript, and each seat's own.

use conclave_debate::{MODERATOR, USER, text};

use super::{
    about,
    blocks::{AFTERWARDS, FOLLOW_UP, Item, items},
    document::{Block, Line, heading, labelled, paragraph, quoted},
    markdown::page,
    result,
};
use crate::{SeatView, SessionSummary, SessionView};

/// Each file's name and text.
pub fn files(session: &SessionView) -> Vec<(String, String)> {
    let items = items(session);
    let seats = session.summary.seats.iter();
    let seats = seats.map(|own| (format!("philosopher-{}.md", own.id), seat(&items, own)));
    seats.chain([("transcript.md".into(), transcript(session, &items))]).collect()
}

fn transcript(session: &SessionView, items: &[Item]) -> String {
    let (mut blocks, mut last) = (opening(&session.summary), String::new());
    for same in items.chunk_by(result::are_insights) {
        let (item, place) = (&same[0], same[0].place);
        let by_moderator = place.seat == MODERATOR;
        let in_round = format!("Round {}", place.round);
        let title = match &place.section {
            section if by_moderator && *section != in_round => section.clone(),
            section if section.starts_with(&in_round) => format!("{in_round} — {}", place.speaker),
            section if section == "Closings" && place.seat != USER => {
                format!("Closing — {}", place.speaker)
            }
            section => format!("{section} — {}", place.speaker),
        };
        if title != last || !by_moderator {
            blocks.push(heading(2, &title));
            last = title;
        }
        if item.is(&["insight"]) {
            blocks.push(result::insights(same, items));
        } else if let Some(label) = place.label.as_ref().filter(|_| by_moderator) {
            blocks.push(paragraph(labelled(&format!("{label}."), item.text)));
        } else {
            blocks.extend(turn(item));
        }
    }
    blocks.extend(about::colophon(session));
    about::front_matter(&session.summary, &[]) + &page(blocks)
}

fn seat(items: &[Item], seat: &SeatView) -> String {
    let own = items.iter().filter(|item| item.place.seat == seat.id);
    let mut blocks = [vec![heading(1, &seat.name)], about::servers(own.clone())].concat();
    let (mut round, mut number) = (0, 0);
    for item in own {
        let place = item.place;
        (round, number) = (place.round, if place.round == round { number + 1 } else { 1 });
        blocks.push(heading(2, format!("Round {round} — Turn {number}")));
        blocks.extend(item.is(&["closing"]).then(|| aside("Closing")));
        if item.is(&[FOLLOW_UP]) {
            let asked = items[..item.target.index].iter().rfind(|asked| asked.place.seat == USER);
            blocks.push(aside(AFTERWARDS));
            blocks.extend(asked.filter(|_| place.quote.is_none()).map(|asked| quoted(asked.text)));
        }
        blocks.extend(turn(item));
    }
    page(blocks)
}

fn opening(summary: &SessionSummary) -> Vec<Block> {
    let names: Vec<_> = summary.seats.iter().map(|seat| seat.name.as_str()).collect();
    let kind = if summary.kind == "motion" { "Motion" } else { "Philosopher Encounter" };
    let facts = [
        labelled("Format:", &summary.format),
        labelled("Participants:", names.join(", ")),
        labelled("Date:", super::date(&summary.created_at)),
    ];
    let mut blocks = vec![
        heading(1, format!("{kind}: {}", summary.title)),
        paragraph(Line::joined(facts, " · ")),
    ];
    blocks.extend(about::format_choice(summary));
    let topic = about::topic(summary);
    if text::one_line(topic) != summary.title {
        blocks.extend(about::given("The question", topic));
    }
    [blocks, about::circumstances(summary)].concat()
}

fn aside(words: &str) -> Block {
    paragraph(Line::from(words).emphasised())
}

fn turn(item: &Item) -> Vec<Block> {
    [vec![aside(&item.label())], item.body()].concat()
}

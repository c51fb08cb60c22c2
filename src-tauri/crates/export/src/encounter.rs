//! The files of an encounter, a dialogue or a motion: the transcript, and each seat's own.

use conclave_record::{MODERATOR, Phase, SeatView, Section, SessionSummary, SessionView, USER};
use conclave_text as text;

use crate::{
    about,
    blocks::{Item, items},
    document::{Block, Line, heading, labelled, paragraph, quoted},
    markdown::page,
    result,
};

/// Each file's name and text. `kind` heads the transcript.
pub fn files(session: &SessionView, kind: &str) -> Vec<(String, String)> {
    let items = items(session);
    let seats = session.summary.seats.iter();
    let seats = seats.map(|own| (format!("philosopher-{}.md", own.id), seat(&items, own)));
    seats.chain([("transcript.md".into(), transcript(session, kind, &items))]).collect()
}

fn transcript(session: &SessionView, kind: &str, items: &[Item]) -> String {
    let (mut blocks, mut last) = (opening(&session.summary, kind), String::new());
    for same in items.chunk_by(result::are_insights) {
        let (item, place) = (&same[0], same[0].place);
        let by_moderator = place.seat == MODERATOR;
        let title = match place.section {
            section if by_moderator && section != Section::Round => place.heading.clone(),
            section if section.is_in_round() => {
                format!("Round {} — {}", place.round, place.speaker)
            }
            Section::Closings if place.seat != USER => format!("Closing — {}", place.speaker),
            _ => format!("{} — {}", place.heading, place.speaker),
        };
        if title != last || !by_moderator {
            blocks.push(heading(2, &title));
            last = title;
        }
        if item.is(&[Phase::Insight]) {
            blocks.push(result::insights(same, items, true));
        } else if item.detail.is_some() {
            blocks.extend(item.spoken());
        } else if let Some(label) = place.label.as_ref().filter(|_| by_moderator) {
            blocks.push(paragraph(labelled(&format!("{label}."), item.text)));
        } else {
            blocks.extend(turn(item));
        }
    }
    blocks.extend(about::colophon(session));
    about::front_matter(session, &[]) + &page(blocks)
}

fn seat(items: &[Item], seat: &SeatView) -> String {
    let own = items.iter().filter(|item| item.place.seat == seat.id);
    let mut blocks = [vec![heading(1, &seat.name)], about::servers(own.clone())].concat();
    let (mut round, mut number) = (0, 0);
    for item in own {
        let place = item.place;
        (round, number) = (place.round, if place.round == round { number + 1 } else { 1 });
        blocks.push(heading(2, format!("Round {round} — Turn {number}")));
        blocks.extend(item.is(&[Phase::Closing]).then(|| aside("Closing")));
        if place.section == Section::Afterwards {
            let asked = items[..item.target.index].iter().rfind(|asked| asked.place.seat == USER);
            blocks.push(aside(&place.heading));
            blocks.extend(asked.filter(|_| place.quote.is_none()).map(|asked| quoted(asked.text)));
        }
        blocks.extend(turn(item));
    }
    page(blocks)
}

fn opening(summary: &SessionSummary, kind: &str) -> Vec<Block> {
    let names: Vec<_> = summary.seats.iter().map(|seat| seat.name.as_str()).collect();
    let facts = [
        labelled("Format:", &summary.format),
        labelled("Participants:", names.join(", ")),
        labelled("Date:", crate::date(&summary.created_at)),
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

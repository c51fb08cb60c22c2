//! The transcript, and each seat's own file.

use std::path::Path;

use conclave_debate::{MODERATOR, text};

use super::escape::{inline, paragraphs, quoted, yaml};
use crate::{SeatView, SessionSummary, SessionView, Status, TurnPlace};

pub fn transcript(session: &SessionView) -> String {
    let summary = &session.summary;
    let mut blocks = opening(summary);
    let (mut heading, mut insights) = (String::new(), 0);
    for (place, text) in session.readable() {
        let by_moderator = place.seat == MODERATOR;
        let in_round = format!("Round {}", place.round);
        let next = match &place.section {
            section if by_moderator && *section != in_round => section.clone(),
            section if section.starts_with(&in_round) => {
                format!("{in_round} — {}", inline(&place.speaker))
            }
            section if section == "Closings" => format!("Closing — {}", inline(&place.speaker)),
            section => format!("{section} — {}", inline(&place.speaker)),
        };
        if next != heading || !by_moderator {
            blocks.push(format!("## {next}"));
            heading = next;
        }
        if place.phase == "insight" {
            insights += 1;
            blocks.push(format!("{insights}. **{}:** {}", sources(session, place), inline(text)));
        } else if let Some(label) = place.label.as_ref().filter(|_| by_moderator) {
            blocks.push(format!("**{}.** {}", inline(label), inline(text)));
        } else {
            blocks.extend(turn(place, text));
        }
    }
    blocks.extend(["---".into(), colophon(session)]);
    blocks.join("\n\n") + "\n"
}

/// Each file's name and text.
pub fn files(session: &SessionView) -> Vec<(String, String)> {
    let seats = session
        .summary
        .seats
        .iter()
        .map(|own| (format!("philosopher-{}.md", own.id), seat(session, own)));
    seats.chain([("transcript.md".into(), transcript(session))]).collect()
}

fn seat(session: &SessionView, seat: &SeatView) -> String {
    let mut blocks = vec![format!("# {}", inline(&seat.name))];
    let (mut round, mut number) = (0, 0);
    for (place, text) in session.readable().into_iter().filter(|(place, _)| place.seat == seat.id) {
        (round, number) = (place.round, if place.round == round { number + 1 } else { 1 });
        blocks.push(format!("## Round {round} — Turn {number}"));
        blocks.extend((place.phase == "closing").then(|| "*Closing*".into()));
        blocks.extend(turn(place, text));
    }
    blocks.join("\n\n") + "\n"
}

fn topic(summary: &SessionSummary) -> &String {
    if summary.question.is_empty() || summary.kind == "debate" {
        &summary.title
    } else {
        &summary.question
    }
}

pub fn front_matter(summary: &SessionSummary) -> String {
    let names: Vec<_> = summary.seats.iter().map(|seat| yaml(&seat.name)).collect();
    let fields = [
        format!("date: {}", super::date(&summary.created_at)),
        format!("participants: [{}]", names.join(", ")),
        format!("format: {}", summary.format),
        format!("topic: {}", yaml(topic(summary))),
        format!("rounds: {}", summary.rounds),
        format!("lang: {}", yaml(&summary.lang)),
        format!("mode: {}", summary.mode),
    ];
    format!("---\n{}\n---", fields.join("\n"))
}

fn opening(summary: &SessionSummary) -> Vec<String> {
    let names: Vec<_> = summary.seats.iter().map(|seat| seat.name.as_str()).collect();
    let (date, topic) = (super::date(&summary.created_at), topic(summary));
    let kind = if summary.kind == "motion" { "Motion" } else { "Philosopher Encounter" };
    let mut blocks = vec![
        front_matter(summary),
        format!("# {kind}: {}", inline(&summary.title)),
        format!(
            "**Format:** {} · **Participants:** {} · **Date:** {date}",
            summary.format,
            inline(&names.join(", "))
        ),
    ];
    blocks.extend(
        summary
            .format_because
            .as_ref()
            .map(|because| format!("The format was chosen because {because}.")),
    );
    let whole_question = Some(topic.clone()).filter(|topic| text::one_line(topic) != summary.title);
    for (label, text) in [
        ("The question", &whole_question),
        ("The situation", &summary.about),
        ("The passage", &summary.passage),
    ] {
        blocks.extend(text.iter().flat_map(|text| [format!("**{label}**"), quoted(text)]));
    }
    blocks.extend(
        summary
            .answers
            .iter()
            .map(|given| format!("**{}** {}", inline(&given.question), inline(&given.answer))),
    );
    blocks
}

fn turn(place: &TurnPlace, text: &str) -> Vec<String> {
    let label =
        place.label.as_ref().map(|label| format!("*{}*", inline(&text::capitalised(label))));
    label.into_iter().chain(place.quote.as_deref().map(quoted)).chain([paragraphs(text)]).collect()
}

/// "From Epictetus (round 2) and Nietzsche (round 3)"
fn sources(session: &SessionView, place: &TurnPlace) -> String {
    let turns = session.turns.iter().filter(|turn| place.rests_on.contains(&turn.place.key));
    let names: Vec<_> = turns
        .map(|turn| format!("{} (round {})", inline(&turn.place.speaker), turn.place.round))
        .collect();
    format!("From {}", text::listed(&names.iter().map(String::as_str).collect::<Vec<_>>()))
}

/// A model is named by its file, without the folders of the user's computer.
pub fn colophon(session: &SessionView) -> String {
    let name =
        |model: &str| inline(&Path::new(model).file_name().unwrap_or_default().to_string_lossy());
    let used = session
        .turns
        .iter()
        .map(|turn| &turn.model)
        .chain(session.summary.seats.iter().map(|seat| &seat.model));
    let models: std::collections::BTreeSet<_> = used.map(|model| name(model)).collect();
    let unfinished = if matches!(session.summary.status, Status::Complete | Status::Failed) {
        ""
    } else {
        "This debate is not finished. "
    };
    let caution = match &*session.summary.kind {
        "debate" | "review" => "A language model can be confidently wrong: check what matters.",
        _ => "The voices are a language model's imitations, not the thinkers' own words.",
    };
    format!(
        "{unfinished}Written with {}, seed {}. {caution}",
        text::listed(&models.iter().map(String::as_str).collect::<Vec<_>>()),
        session.summary.seed
    )
}

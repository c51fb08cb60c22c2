//! A session of any kind as one document: the question, the result, and then the transcript.

use std::collections::BTreeSet;

use conclave_record::{
    CitationView, Layout, MODERATOR, Phase, SeatView, Section, SessionSummary, SessionView, Status,
};
use conclave_text as text;

use crate::{
    about,
    blocks::{Item, afterwards, footnoted_items, grouped},
    document::{Block, Line, Part, heading, labelled, paragraph, quoted, speaker, under},
    html, markdown, problem,
    result::{is_in_result, result},
};

/// More of a problem than this would push the result out of sight, so it goes before the transcript.
const OPENING_WORDS: usize = 150;

pub fn markdown(session: &SessionView) -> String {
    let summary = &session.summary;
    let fields = [
        format!("title: {}", about::yaml(&summary.title)),
        format!("kind: {}", summary.kind),
        format!("models: {}", about::yaml_list(&about::models(session))),
        format!("finished: {}", about::is_over(session)),
    ];
    about::front_matter(session, &fields) + &markdown::document(&whole(session))
}

pub fn html(session: &SessionView) -> String {
    html::document(&session.summary.title, &session.summary.lang, &whole(session), true)
}

/// The result under the session's title, as Markdown. None while there is none.
pub fn result_text(session: &SessionView) -> Option<String> {
    let citations = citations(session);
    let items = footnoted_items(session, &citations);
    let result = Some(result(session, &items, false)).filter(|result| !result.is_empty())?;
    let title = vec![heading(1, &session.summary.title)];
    let written = vec![paragraph(Line::from(about::written_with(session)).emphasised())];
    let parts = [title, notices(session, &items), result, written, about::all_servers(session)];
    Some(markdown::document(&parts.concat()))
}

pub fn citations(session: &SessionView) -> Vec<CitationView> {
    session.turns.iter().flat_map(|turn| turn.citations.clone()).collect()
}

fn whole(session: &SessionView) -> Vec<Block> {
    let (summary, citations) = (&session.summary, citations(session));
    let items = footnoted_items(session, &citations);
    let (question, whole_question) = question(summary, about::circumstances(summary));
    let debated = items
        .iter()
        .filter(|item| item.place.section != Section::Afterwards && !is_in_result(summary, item));
    let transcript = grouped(debated, 3, |item| item.place.heading.clone(), |item| item.spoken());
    [
        vec![opening(session, about::origin(session))],
        notices(session, &items),
        question,
        vec![Block::Part(Part::Result, result(session, &items, false))],
        whole_question,
        under("Transcript", transcript),
        afterwards(&items, |item| item.spoken()),
        vec![colophon(session)],
    ]
    .concat()
}

fn seats(summary: &SessionSummary) -> impl Iterator<Item = (&SeatView, Line)> {
    let seats = summary.seats.iter().enumerate();
    seats.map(|(place, seat)| (seat, speaker(&seat.id, &seat.name, Some(place))))
}

pub fn opening(session: &SessionView, origin: Option<Block>) -> Block {
    let summary = &session.summary;
    let kind = match summary.kind.about().title {
        title if summary.format == summary.kind.to_string() => title.into(),
        title => format!("{title} ({})", summary.format),
    };
    let models = Line::listed(about::models(session).iter().map(Line::from).collect());
    let facts = [kind.into(), crate::date(&summary.created_at).into(), models];
    let names = Line::listed(seats(summary).map(|(_, name)| name).collect());
    let mut blocks = vec![
        heading(1, &summary.title),
        paragraph(Line::joined(facts, " · ")),
        paragraph(Line::from("With").then(names)),
    ];
    blocks.extend(about::all_servers(session));
    blocks.extend(origin);
    Block::Part(Part::Opening, blocks)
}

/// What a reader has to know before the result: where to find help, and that it is not whole.
fn notices(session: &SessionView, items: &[Item]) -> Vec<Block> {
    let care = items.iter().find(|item| item.is(&[Phase::Care])).map(|item| item.line(item.text));
    // The cause of a pause is left out, since it can name the user's folders.
    let state = match session.summary.status {
        Status::Failed => Some(labelled("This debate failed.", "No seat could speak.")),
        _ if about::is_over(session) => None,
        _ => Some(labelled("This debate is not finished.", "Here is what has been said so far.")),
    };
    let notice = |line| Block::Part(Part::Notice, vec![Block::Quote(vec![Block::Paragraph(line)])]);
    care.into_iter().chain(state).map(notice).collect()
}

/// What the title does not say already. It is often the question itself, or its heading.
fn asked(summary: &SessionSummary) -> &str {
    let is_title = |text: &str| text::one_line(text.trim_start_matches('#')) == summary.title;
    match summary.question.split_once('\n') {
        _ if is_title(&summary.question) => "",
        Some((first, rest)) if is_title(first) => rest.trim(),
        _ => &summary.question,
    }
}

/// What stands before the result, and what after it.
pub fn question(summary: &SessionSummary, circumstances: Vec<Block>) -> (Vec<Block>, Vec<Block>) {
    let (name, asked) = (format!("The {}", summary.kind.about().subject), asked(summary));
    let is_long = text::words(asked).len() > OPENING_WORDS;
    let (quoted, more): (fn(&str) -> Block, _) = match summary.kind.about().layout {
        Layout::Design => (problem::quoted, "\n\n…"),
        _ => (quoted, " …"),
    };
    let short = if is_long { text::leading(asked, OPENING_WORDS) + more } else { asked.into() };
    let short = (!short.is_empty()).then(|| quoted(&short));
    (
        under(&name, short.into_iter().chain(circumstances).collect()),
        under(&format!("{name} in full"), is_long.then(|| quoted(asked)).into_iter().collect()),
    )
}

fn colophon(session: &SessionView) -> Block {
    let summary = &session.summary;
    // A seat can have spoken with several models, after a resume or in a branch.
    let row = |id: &str, name: Line, seated: Option<(&String, &Option<String>)>| {
        let turns = session.turns.iter().filter(|turn| turn.place.seat == id);
        let models = turns.map(|turn| (&turn.model, &turn.server)).chain(seated);
        let named = models.map(|(model, server)| {
            let at = server.as_ref().map(|server| format!(" on the server at {server}"));
            about::model_name(model) + &at.unwrap_or_default()
        });
        let models: BTreeSet<_> = named.collect();
        (!models.is_empty())
            .then(|| vec![name, Line::listed(models.iter().map(Line::from).collect())])
    };
    let seated =
        seats(summary).map(|(seat, name)| row(&seat.id, name, Some((&seat.model, &seat.server))));
    let rows = [Some(vec!["Seat".into(), "Model".into()])].into_iter().chain(seated);
    let rows = rows.chain([row(MODERATOR, speaker(MODERATOR, "Moderator", None), None)]);
    let ended =
        summary.closed_because.as_ref().map(|because| format!("It ended because {because}."));
    let mut blocks = vec![heading(2, "How this was made"), Block::Table(rows.flatten().collect())];
    blocks.extend(about::format_choice(summary));
    let last_words = Line::from(ended.unwrap_or_default()).then(about::written_with(session));
    blocks.push(paragraph(last_words));
    Block::Part(Part::Colophon, blocks)
}

//! What every export says of its session: the front matter, the models and the servers.

use std::{collections::BTreeSet, path::Path};

use conclave_record::{Layout, Section, SessionSummary, SessionView, served_as};
use conclave_text as text;
use serde_json::{Value, json};

use crate::{
    blocks::Item,
    document::{Block, Line, labelled, paragraph, quoted},
};

pub fn topic(summary: &SessionSummary) -> &String {
    if summary.question.is_empty() || summary.kind.about().layout == Layout::Design {
        &summary.title
    } else {
        &summary.question
    }
}

/// JSON's strings and arrays are also YAML's.
pub fn yaml(text: &str) -> Value {
    json!(text::one_line(text).replace(['\u{feff}', '\u{fffe}', '\u{ffff}'], ""))
}

pub fn yaml_list<'a>(texts: impl IntoIterator<Item = &'a String>) -> String {
    let texts: Vec<_> = texts.into_iter().map(|text| yaml(text).to_string()).collect();
    format!("[{}]", texts.join(", "))
}

/// The fields that other tools read, and then `more`.
pub fn front_matter(session: &SessionView, more: &[String]) -> String {
    let summary = &session.summary;
    let fields = [
        format!("date: {}", crate::date(&summary.created_at)),
        format!("participants: {}", yaml_list(summary.seats.iter().map(|seat| &seat.name))),
        format!("format: {}", summary.format),
        format!("topic: {}", yaml(topic(summary))),
        format!("rounds: {}", session.rounds()),
        format!("lang: {}", yaml(&summary.lang)),
        format!("mode: {}", summary.mode),
    ];
    format!("---\n{}\n---\n\n", [&fields, more].concat().join("\n"))
}

/// What the user gave besides the question.
pub fn circumstances(summary: &SessionSummary) -> Vec<Block> {
    let is_review = summary.kind.about().layout == Layout::Review;
    let about = if is_review { "To be judged" } else { "The situation" };
    let texts = [(about, &summary.about), ("The passage", &summary.passage)];
    let texts = texts.into_iter().filter_map(|(label, text)| Some(given(label, text.as_ref()?)));
    let answers =
        summary.answers.iter().map(|given| paragraph(labelled(&given.question, &given.answer)));
    texts.flatten().chain(answers).collect()
}

pub fn given(label: &str, text: &str) -> [Block; 2] {
    [paragraph(Line::from(label).strong()), quoted(text)]
}

pub fn format_choice(summary: &SessionSummary) -> Option<Block> {
    let because = summary.format_because.as_ref()?;
    Some(paragraph(format!("The format was chosen because {because}.")))
}

/// A question after the close sets a session running again, but its debate stays over.
pub fn is_over(session: &SessionView) -> bool {
    session.summary.status.is_over()
        || session.remarks.iter().any(|remark| remark.place.section == Section::Afterwards)
}

/// A model is named by its file, without the folders of the user's computer.
pub fn model_name(model: &str) -> String {
    if let Some((name, _server)) = served_as(model) {
        return name.into();
    }
    Path::new(model).file_name().map_or(model.into(), |name| name.to_string_lossy().into())
}

pub fn models(session: &SessionView) -> BTreeSet<String> {
    let spoke = session.turns.iter().map(|turn| &turn.model);
    let seated = session.summary.seats.iter().map(|seat| &seat.model);
    spoke.chain(seated).map(|model| model_name(model)).collect()
}

/// Names those among the items' speakers whose words came from a server.
pub fn servers<'a>(items: impl IntoIterator<Item = &'a Item<'a>>) -> Vec<Block> {
    let served = items.into_iter().filter_map(|item| Some((&*item.place.speaker, item.server?)));
    served_lines(served)
}

/// The same for a whole session, with its working turns and the seats that have yet to speak.
pub fn all_servers(session: &SessionView) -> Vec<Block> {
    let spoke = session.turns.iter().map(|turn| (&turn.place.speaker, &turn.server));
    let seated = session.summary.seats.iter().map(|seat| (&seat.name, &seat.server));
    served_lines(
        spoke.chain(seated).filter_map(|(name, server)| Some((&**name, server.as_deref()?))),
    )
}

fn served_lines<'a>(served: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<Block> {
    let served: BTreeSet<_> = served.map(|(name, server)| (server, name)).collect();
    let line = |same: &[(&str, &str)]| {
        let names: Vec<_> = same.iter().map(|(_, name)| *name).collect();
        let said = format!("{} spoke through the server at {}.", text::listed(&names), same[0].0);
        paragraph(Line::from(said).emphasised())
    };
    Vec::from_iter(served).chunk_by(|a, b| a.0 == b.0).map(line).collect()
}

pub fn origin(session: &SessionView) -> Option<Block> {
    let origin = session.summary.branched_from.as_ref()?;
    let turn = session.turns.iter().map(|turn| &turn.place).find(|place| place.key == origin.key);
    let at = turn.map(|turn| format!(", at the turn of {} in {}", turn.speaker, turn.heading));
    Some(paragraph(format!("A branch of session {}{}.", origin.session, at.unwrap_or_default())))
}

pub fn written_with(session: &SessionView) -> String {
    let caution = match session.summary.kind.is_conversation() {
        true => "The voices are a language model's imitations, not the thinkers' own words.",
        false => "A language model can be confidently wrong: check what matters.",
    };
    let models = models(session);
    let models = text::listed(&models.iter().map(String::as_str).collect::<Vec<_>>());
    format!("Written with {models}, seed {}. {caution}", session.summary.seed)
}

/// The end of a folder's main file.
pub fn colophon(session: &SessionView) -> Vec<Block> {
    let unfinished = if is_over(session) { "" } else { "This debate is not finished." };
    let written = paragraph(Line::from(unfinished).then(written_with(session)));
    [Block::Rule, written].into_iter().chain(all_servers(session)).chain(origin(session)).collect()
}

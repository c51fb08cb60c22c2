//! A design debate's files. Their names and fields are those that other tools already read.

use conclave_record::{Detail, FINISH, Phase, Section, SessionView, Status, USER, Verdict};
use conclave_text as text;
use serde_json::json;

use crate::{
    about,
    blocks::{Item, afterwards, grouped, items},
    document::{Block, heading, labelled, paragraph, paragraphs, quoted},
    markdown::page,
    pretty,
};

const RESULT: [Phase; 2] = [Phase::Synthesis, Phase::Issue];

fn synthesis(session: &SessionView, items: &[Item]) -> String {
    let parts = items
        .iter()
        .filter(|item| item.place.section == Section::Synthesis && item.place.seat != USER);
    let blocks = [
        vec![heading(1, format!("Synthesis: {}", session.summary.title))],
        about::all_servers(session),
        grouped(parts, 2, |item| item.label(), |item| item.body()),
        afterwards(items, |item| item.titled()),
    ];
    page(blocks.concat())
}

/// A file of one agent's.
fn contribution(item: &Item, body: Vec<Block>) -> String {
    page([vec![heading(1, item.title())], about::servers([item]), body].concat())
}

fn verdict<'a>(item: &Item<'a>) -> Option<&'a Verdict> {
    if let Detail::Verdict(verdict) = item.detail? { Some(verdict) } else { None }
}

/// Each file's path inside the folder, and its text. `status.json` comes last, so that whoever sees
/// it change finds the rest already there.
pub fn files(session: &SessionView) -> Vec<(String, String)> {
    let items = items(session);
    let mut files = clarifications(session, &items);
    let first_of = |item: &Item| item.is(&[Phase::Proposal, Phase::Refinement]);
    for (at, item) in items.iter().enumerate() {
        let (id, round) = (&item.place.seat, item.place.round);
        if let Some(verdict) = verdict(item) {
            files.push((format!("round-{round}/verdict.json"), pretty(verdict)));
        } else if item.is(&[Phase::Draft]) {
            files.push(("round-1/draft.md".into(), contribution(item, item.body())));
        } else if item.is(&[Phase::Critique]) {
            let target = item.place.target.as_deref().unwrap_or_default();
            let path = format!("round-{round}/critiques/{id}-on-{target}.md");
            files.push((path, contribution(item, item.body())));
        } else if first_of(item) {
            let own = |other: &&Item| {
                (&other.place.seat, other.place.round, other.place.section)
                    == (id, round, item.place.section)
            };
            let answers = items.iter().filter(own).filter(|other| other.is(&[Phase::Response]));
            let coverage =
                items[at..].iter().filter(own).filter(|other| other.is(&[Phase::Coverage]));
            let parts = answers.chain([item]).chain(coverage);
            let body = grouped(parts, 2, |part| part.label(), |part| part.body());
            let path = format!("round-{round}/{}s/{id}.md", item.place.phase);
            files.push((path, contribution(item, body)));
        }
    }
    // From round 2 a proposal is the agent's last refinement, which people have just read.
    for carried in session.remarks.iter().filter(|remark| remark.place.phase == Phase::Proposal) {
        let (place, title) =
            (&carried.place, format!("{}, proposal: its last refinement", carried.place.speaker));
        let refined = items.iter().filter(|item| item.place.seat == place.seat && first_of(item));
        let served = about::servers(refined.filter(|item| item.place.round < place.round));
        let blocks = [vec![heading(1, title)], served, paragraphs(&carried.text)].concat();
        files.push((format!("round-{}/proposals/{}.md", place.round, place.seat), page(blocks)));
    }
    if items.iter().any(|item| item.is(&RESULT)) {
        files.push(("synthesis.md".into(), synthesis(session, &items)));
    }
    files.push(("progress.md".into(), progress(session, &items)));
    files.push(("status.json".into(), status(session, &items)));
    files
}

fn clarifications(session: &SessionView, items: &[Item]) -> Vec<(String, String)> {
    let talk: Vec<_> =
        items.iter().filter(|item| item.is(&[Phase::Question, Phase::Answer])).collect();
    let exchange = |at: usize| match talk[at] {
        answer if answer.place.seat == USER => {
            let asked = answer.place.quote.as_deref().map(paragraphs).unwrap_or_default();
            [asked, vec![quoted(answer.text)]].concat()
        }
        question => {
            let answered = talk.get(at + 1).is_some_and(|next| next.place.seat == USER);
            vec![
                paragraph(labelled(&format!("{}:", question.place.speaker), question.text)),
                paragraph(if answered { "" } else { "Not answered." }),
            ]
        }
    };
    let file = |name: &str, title: &str, wanted: &dyn Fn(&Item) -> bool| {
        let own = (0..talk.len()).filter(|&at| wanted(talk[at]));
        let served = about::servers(own.clone().map(|at| talk[at]));
        let blocks: Vec<_> = own.flat_map(exchange).collect();
        let path = format!("clarifications/{name}.md");
        (!blocks.is_empty())
            .then(|| (path, page([vec![heading(1, title)], served, blocks].concat())))
    };
    let own = session.summary.seats.iter().filter_map(|seat| {
        let is_own = |item: &Item| {
            item.place.seat == seat.id || item.place.target.as_ref() == Some(&seat.id)
        };
        file(&seat.id, &format!("Questions from {}", seat.name), &is_own)
    });
    own.chain(file("summary", "Clarifications", &|_| true)).collect()
}

fn time<'a>(session: &'a SessionView, key: &str) -> &'a str {
    session.times.get(key).unwrap_or(&session.summary.created_at)
}

fn progress(session: &SessionView, items: &[Item]) -> String {
    let summary = &session.summary;
    let first_line =
        summary.question.lines().next().unwrap_or_default().trim_start_matches(['#', ' ']);
    let entry = |time: &str, title: &str| heading(2, format!("{time} — {title}"));
    let mut blocks = vec![
        heading(1, "Debate Progress Log"),
        entry(&summary.created_at, "Debate started"),
        paragraph(format!("Problem: {first_line}")),
    ];
    blocks.extend(items.iter().filter(|item| item.is(&[Phase::Setup])).flat_map(Item::body));
    blocks.extend(about::all_servers(session).into_iter().chain(about::origin(session)));
    let step = |item: &Item| {
        let title = format!("{} — {}", item.place.heading, item.title());
        let body = match verdict(item) {
            Some(verdict) => {
                let issues = text::counted(verdict.open_issues.len(), "open issue");
                vec![paragraph(format!("{}. {issues}.", verdict.headline()))]
            }
            // No other file has the user's interjections and facts.
            None if item.is(&[Phase::Interjection, Phase::Facts]) => item.body(),
            None => vec![paragraph(text::leading(&text::one_line(item.text), 30))],
        };
        [vec![entry(time(session, &item.place.key), &title)], body].concat()
    };
    let mut steps: Vec<_> =
        items.iter().filter(|item| !item.is(&[Phase::Setup, Phase::Coverage])).collect();
    steps.sort_by_key(|item| time(session, &item.place.key));
    let (later, steps): (Vec<_>, Vec<_>) =
        steps.into_iter().partition(|item| item.place.section == Section::Afterwards);
    blocks.extend(steps.into_iter().flat_map(step));
    if let Some(because) = &summary.closed_because {
        blocks.push(entry(time(session, FINISH), "Debate ended"));
        blocks.push(paragraph(format!("{}.", text::capitalised(because))));
    }
    page(blocks.into_iter().chain(later.into_iter().flat_map(step)))
}

fn status(session: &SessionView, items: &[Item]) -> String {
    let over = about::is_over(session);
    let turns = session.turns.iter().map(|turn| &turn.place);
    let places = turns.chain(session.remarks.iter().map(|remark| &remark.place));
    let last = places.max_by_key(|place| place.order);
    let section = last.map_or(Section::Setup, |place| place.section);
    let phase = match section {
        _ if over => "done",
        Section::Clarifications => "clarifications",
        Section::Proposals => "proposal",
        Section::Critiques => "critique",
        Section::Refinements => "refinement",
        Section::Verdict => "verdict",
        Section::Synthesis => "synthesis",
        _ => "setup",
    };
    let verdicts: Vec<_> = items.iter().filter_map(verdict).collect();
    let status = match section {
        _ if session.summary.status == Status::Failed => "failed",
        _ if over => "complete",
        Section::Setup => "initializing",
        _ => "running",
    };
    pretty(&json!({
        "status": status,
        "round": last.map_or(0, |place| place.round),
        "phase": phase,
        "rounds_completed": verdicts.len(),
        "last_verdict": verdicts.last(),
        "started_at": session.summary.created_at,
        "completed_at": over.then(|| time(session, FINISH)),
    }))
}

//! A design debate's files. Their names and fields are those that other tools already read.

use conclave_debate::{Detail, USER, Verdict, text};
use serde_json::json;

use super::{
    blocks::{Item, grouped, heading, items, page},
    escape::{inline, paragraphs, quoted},
    markdown::{colophon, front_matter},
};
use crate::{SessionView, Status};

const RESULT: [&str; 2] = ["synthesis", "issue"];

/// The result first, then the problem and the whole debate.
pub fn transcript(session: &SessionView) -> String {
    let (summary, items) = (&session.summary, items(session));
    let mut blocks =
        vec![front_matter(summary), heading(1, &format!("Design Debate: {}", summary.title))];
    blocks.extend(synthesis(&items));
    blocks.extend([heading(2, "The problem"), quoted(&summary.question)]);
    let debate = items.iter().filter(|item| !item.is(&RESULT));
    blocks.extend(grouped(debate, 2, |item| item.place.section.clone(), |item| item.titled()));
    page(blocks.into_iter().chain(["---".into(), colophon(session)]))
}

fn synthesis(items: &[Item]) -> Vec<String> {
    grouped(
        items.iter().filter(|item| item.is(&RESULT) || item.place.section == "Synthesis"),
        2,
        |item| item.label(),
        |item| item.body(),
    )
}

fn verdict<'a>(item: &Item<'a>) -> Option<&'a Verdict> {
    if let Detail::Verdict(verdict) = item.detail? { Some(verdict) } else { None }
}

fn pretty(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("plain data") + "\n"
}

/// Each file's path inside the folder, and its text. `status.json` comes last, so that whoever sees
/// it change finds the rest already there.
pub fn files(session: &SessionView) -> Vec<(String, String)> {
    let items = items(session);
    let mut files = clarifications(session, &items);
    let first_of = |item: &Item| item.is(&["proposal", "refinement"]);
    for (at, item) in items.iter().enumerate() {
        let (id, round) = (&item.place.seat, item.place.round);
        if let Some(verdict) = verdict(item) {
            files.push((format!("round-{round}/verdict.json"), pretty(verdict)));
        } else if item.is(&["critique"]) {
            let target = item.place.target.as_deref().unwrap_or_default();
            files.push((
                format!("round-{round}/critiques/{id}-on-{target}.md"),
                page([heading(1, &item.title()), item.body()]),
            ));
        } else if first_of(item) {
            let own = |other: &&Item| {
                (&other.place.seat, &other.place.section) == (id, &item.place.section)
            };
            let answers = items.iter().filter(own).filter(|other| other.is(&["response"]));
            let coverage = items[at..].iter().filter(own).filter(|other| other.is(&["coverage"]));
            let parts = answers.chain([item]).chain(coverage);
            let blocks = [heading(1, &item.title())].into_iter().chain(grouped(
                parts,
                2,
                |part| part.label(),
                |part| part.body(),
            ));
            files.push((format!("round-{round}/{}s/{id}.md", item.place.phase), page(blocks)));
        }
    }
    // From round 2 a proposal is the agent's last refinement, which people have just read.
    for carried in session.remarks.iter().filter(|remark| remark.place.phase == "proposal") {
        let (place, title) =
            (&carried.place, format!("{}, proposal: its last refinement", carried.place.speaker));
        files.push((
            format!("round-{}/proposals/{}.md", place.round, place.seat),
            page([heading(1, &title), paragraphs(&carried.text)]),
        ));
    }
    if items.iter().any(|item| item.is(&RESULT)) {
        let title = heading(1, &format!("Synthesis: {}", session.summary.title));
        files.push(("synthesis.md".into(), page([title].into_iter().chain(synthesis(&items)))));
    }
    files.extend([
        ("progress.md".into(), progress(session, &items)),
        ("status.json".into(), status(session, &items)),
    ]);
    files
}

fn clarifications(session: &SessionView, items: &[Item]) -> Vec<(String, String)> {
    let talk: Vec<_> = items.iter().filter(|item| item.is(&["question", "answer"])).collect();
    let exchange = |at: usize| match talk[at] {
        answer if answer.place.seat == USER => {
            [answer.place.quote.as_deref().map(paragraphs).unwrap_or_default(), quoted(answer.text)]
        }
        question => {
            let answered = talk.get(at + 1).is_some_and(|next| next.place.seat == USER);
            [
                format!("**{}:** {}", inline(&question.place.speaker), inline(question.text)),
                if answered { "" } else { "Not answered." }.into(),
            ]
        }
    };
    let file = |name: &str, title: &str, wanted: &dyn Fn(&Item) -> bool| {
        let blocks: Vec<_> =
            (0..talk.len()).filter(|&at| wanted(talk[at])).flat_map(exchange).collect();
        (!blocks.is_empty()).then(|| {
            (
                format!("clarifications/{name}.md"),
                page([heading(1, title)].into_iter().chain(blocks)),
            )
        })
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
    let setup = items.iter().filter(|item| item.is(&["setup"])).map(|item| item.body());
    let mut blocks = vec![
        heading(1, "Debate Progress Log"),
        format!("## {} — Debate started", summary.created_at),
        format!("Problem: {}", inline(first_line)),
    ];
    blocks.extend(setup);
    let mut steps: Vec<_> = items.iter().filter(|item| !item.is(&["setup", "coverage"])).collect();
    steps.sort_by_key(|item| time(session, &item.place.key));
    for item in steps {
        blocks.push(format!(
            "## {} — {} — {}",
            time(session, &item.place.key),
            inline(&item.place.section),
            inline(&item.title())
        ));
        blocks.push(match verdict(item) {
            Some(verdict) => format!(
                "{}. {}.",
                verdict.headline(),
                text::counted(verdict.open_issues.len(), "open issue")
            ),
            None => paragraphs(&text::leading(&text::one_line(item.text), 30)),
        });
    }
    if let Some(because) = &summary.closed_because {
        blocks.extend([
            format!("## {} — Debate ended", time(session, "finish")),
            format!("{}.", text::capitalised(because)),
        ]);
    }
    page(blocks)
}

fn status(session: &SessionView, items: &[Item]) -> String {
    let over = matches!(session.summary.status, Status::Complete | Status::Failed);
    let places = session
        .turns
        .iter()
        .map(|turn| &turn.place)
        .chain(session.remarks.iter().map(|remark| &remark.place));
    let last = places.max_by_key(|place| place.order);
    let section = last.map_or("setup".into(), |place| place.section.to_lowercase());
    let phase = match section.split_once(": ") {
        _ if over => "done",
        Some((_round, phase)) => phase.trim_end_matches('s'),
        None => &section,
    };
    let verdicts: Vec<_> = items.iter().filter_map(verdict).collect();
    pretty(&json!({
        "status": match phase { "done" => "complete", "setup" => "initializing", _ => "running" },
        "round": last.map_or(0, |place| place.round),
        "phase": phase,
        "rounds_completed": verdicts.len(),
        "last_verdict": verdicts.last(),
        "started_at": session.summary.created_at,
        "completed_at": over.then(|| time(session, "finish")),
    }))
}

//! A session's result, and the turns that it rests on.

use std::collections::BTreeSet;

use conclave_record::{Detail, MODERATOR, Phase, Reference, SessionSummary, SessionView, USER};

use crate::{
    blocks::{Item, grouped},
    document::{Block, Inline, Line, Part, paragraph, under},
};

/// What the user says while the result is written is no part of it.
pub fn is_in_result(summary: &SessionSummary, item: &Item) -> bool {
    summary.result_section_types.contains(&item.place.section)
        && item.place.seat != USER
        && !item.is_withdrawn
}

fn is_ruling(item: &Item) -> bool {
    item.is(&[Phase::Verdict]) && item.place.seat == MODERATOR
}

/// A brief has no findings that were set aside, and does not quote the user above an insight.
pub fn result(session: &SessionView, items: &[Item], is_brief: bool) -> Vec<Block> {
    let summary = &session.summary;
    let with_basis = |item: &Item| [item.body(), basis(item, items)].concat();
    let mut blocks = Vec::new();
    // A trial has a verdict in each round, and the last one stands.
    let stands =
        |item: &&Item| is_ruling(item) && !item.is_withdrawn && !is_in_result(summary, item);
    if let Some(verdict) = items.iter().rfind(stands) {
        blocks.extend(under("Verdict", with_basis(verdict)));
    }
    for section in &summary.result_section_types {
        let is_own = |item: &&Item| {
            item.place.section == *section
                && is_in_result(summary, item)
                && !(is_brief && item.is(&[Phase::SetAside]))
        };
        let mut own: Vec<_> = items.iter().filter(is_own).copied().collect();
        own.sort_by_key(|item| !is_ruling(item));
        let parts = match summary.kind.is_conversation() {
            false => grouped(&own, 3, |item| item.label(), with_basis),
            true => {
                let part = |same: &[Item]| match same[0].is(&[Phase::Insight]) {
                    true => vec![insights(same, items, !is_brief)],
                    false => [same[0].spoken(), basis(&same[0], items)].concat(),
                };
                own.chunk_by(are_insights).flat_map(part).collect()
            }
        };
        blocks.extend(under(&section.heading(0), parts));
    }
    blocks
}

pub fn are_insights(a: &Item, b: &Item) -> bool {
    a.is(&[Phase::Insight]) && b.is(&[Phase::Insight])
}

/// "1. **From Epictetus (round 2):** …"
pub fn insights(insights: &[Item], items: &[Item], quotes: bool) -> Block {
    let line = |insight: &Item| {
        let from = Line::from("From").then(links(rests_on(insight, items))).and(":");
        let from = if insight.place.rests_on.is_empty() { Line::default() } else { from.strong() };
        let quote = insight
            .place
            .quote
            .as_ref()
            .filter(|_| quotes)
            .map(|words| format!("You wrote: “{words}”"));
        from.then(Line::from(quote.unwrap_or_default()).emphasised())
            .then(insight.line(insight.text))
    };
    Block::Numbered(insights.iter().map(line).collect())
}

fn basis(item: &Item, items: &[Item]) -> Vec<Block> {
    let links = links(rests_on(item, items));
    let line =
        (!links.is_empty()).then(|| Line::from("Rests on").then(links).and(".").emphasised());
    line.map(|line| Block::Part(Part::Basis, vec![paragraph(line)])).into_iter().collect()
}

/// The turns that part of a result names, or else those that its protocol made it from.
fn rests_on<'a>(item: &Item, items: &'a [Item<'a>]) -> Vec<&'a Item<'a>> {
    let earlier = items[..item.target.index].iter();
    let last = |phase| earlier.clone().rfind(|other| other.is(&[phase])).into_iter().collect();
    match (item.detail, &item.place.refers_to) {
        _ if !item.place.rests_on.is_empty() => {
            earlier.filter(|other| item.place.rests_on.contains(&other.place.key)).collect()
        }
        _ if is_ruling(item) => last(Phase::Judgment),
        (Some(Detail::Finding(merged)), _) => {
            let is_merged = |number| number == merged.number || merged.merged.contains(&number);
            let found = earlier.filter(|other| other.is(&[Phase::Finding]));
            found
                .filter(|other| matches!(other.detail, Some(Detail::Finding(own)) if is_merged(own.number)))
                .collect()
        }
        (_, Some(Reference::LastVerdict)) => last(Phase::Verdict),
        (_, Some(Reference::LastDesigns)) => {
            let mut seats = BTreeSet::new();
            let designs =
                earlier.rev().filter(|other| other.is(&[Phase::Proposal, Phase::Refinement]));
            let mut latest: Vec<_> = designs.filter(|own| seats.insert(&own.place.seat)).collect();
            latest.reverse();
            latest
        }
        _ => Vec::new(),
    }
}

/// "Epictetus (round 2) and Nietzsche (round 3)"
fn links(items: Vec<&Item>) -> Line {
    let link = |Item { place, target, detail, .. }: &Item| {
        let at = match detail {
            Some(Detail::Finding(finding)) => format!("F{}", finding.number),
            _ => format!("round {}", place.round),
        };
        let text = format!("{} ({at})", place.speaker).into();
        Line(vec![Inline::Link { text, index: target.index, tone: target.tone }])
    };
    Line::listed(items.into_iter().map(link).collect())
}

//! Source tags as footnotes. A tag counts as verified only by a stored citation, never by its look.

use conclave_record::CitationView;
use conclave_text as text;

use crate::document::{Inline, Line, labelled};

const KINDS: [&str; 5] = ["Source", "Letter", "Unpublished", "Secondary", "Inference"];

/// A line of `whole`, which a model wrote, with a footnote in place of each of its tags.
pub fn footnoted(line: &str, whole: &str, citations: &[CitationView]) -> Line {
    let (line, mut noted) = (text::one_line(line), Line::default());
    let mut done = 0;
    for (at, _) in line.match_indices('[') {
        let rest = &line[at..];
        let tag = (at >= done).then(|| verified(rest, whole, citations).or_else(|| claimed(rest)));
        if let Some((length, note)) = tag.flatten() {
            noted = noted.and(line[done..at].trim_end());
            noted.0.push(Inline::Footnote(note));
            done = at + length;
        }
    }
    noted.and(&line[done..])
}

/// The length of the tag that `rest` begins with, and its note.
fn verified(rest: &str, whole: &str, citations: &[CitationView]) -> Option<(usize, Line)> {
    citations.iter().find_map(|CitationView { title, place, quote, .. }| {
        let source = text::one_line(&format!("{title}, {place}"));
        let tag = format!("[Source: {source}]");
        (rest.starts_with(&tag) && whole.contains(quote))
            .then(|| (tag.len(), Line::from(format!("{source}. The quotation was found there."))))
    })
}

fn claimed(rest: &str) -> Option<(usize, Line)> {
    let end = 1 + rest[1..].find(['[', ']'])?;
    let (kind, detail) = rest[1..end].split_once(": ")?;
    let detail = detail.trim_end_matches(['.', ' ']);
    let note = match kind {
        "Inference" => Line::from(format!("An inference, not a source: {detail}.")),
        _ => labelled("Unverified.", format!("{kind}, as the model gave it: {detail}.")),
    };
    (KINDS.contains(&kind) && rest[end..].starts_with(']')).then_some((end + 1, note))
}

//! The turns and results of a design debate or a review, as blocks of Markdown.

use conclave_debate::{Coverage, Detail, Finding, MODERATOR, text};

use super::escape::{inline, paragraphs, quoted};
use crate::{SessionView, TurnPlace};

/// A turn or a remark.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub place: &'a TurnPlace,
    pub text: &'a str,
    pub detail: Option<&'a Detail>,
}

/// What people read, in order.
pub fn items(session: &SessionView) -> Vec<Item<'_>> {
    let details = session
        .remarks
        .iter()
        .filter_map(|remark| Some((&remark.place.key, remark.detail.as_ref()?)));
    let details: std::collections::HashMap<_, _> = details.collect();
    let readable = session.readable().into_iter();
    readable
        .map(|(place, text)| Item { place, text, detail: details.get(&place.key).copied() })
        .collect()
}

pub fn page(blocks: impl IntoIterator<Item = String>) -> String {
    let blocks: Vec<_> = blocks.into_iter().filter(|block| !block.is_empty()).collect();
    blocks.join("\n\n") + "\n"
}

pub fn heading(level: usize, title: &str) -> String {
    format!("{} {}", "#".repeat(level), inline(title))
}

fn bullets(lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let lines = lines.into_iter().map(|line| paragraphs(&text::one_line(line.as_ref())));
    lines
        .filter(|line| !line.is_empty())
        .map(|line| format!("- {line}"))
        .collect::<Vec<_>>()
        .join("\n")
}

impl Item<'_> {
    pub fn is(&self, phases: &[&str]) -> bool {
        phases.contains(&self.place.phase.as_str())
    }

    pub fn label(&self) -> String {
        text::capitalised(self.place.label.as_deref().unwrap_or_default())
    }

    /// "System Architect, proposal"
    pub fn title(&self) -> String {
        match &self.place.label {
            Some(_) if self.place.seat == MODERATOR => self.label(),
            Some(label) => format!("{}, {label}", self.place.speaker),
            None => self.place.speaker.clone(),
        }
    }

    pub fn body(&self) -> String {
        let lines = self.text.lines();
        let body = match self.detail {
            Some(Detail::Verdict(verdict)) => {
                let issues = if verdict.open_issues.is_empty() { "" } else { "Open issues:" };
                let blocks = [
                    format!("**{}**", verdict.headline()),
                    paragraphs(&verdict.reasoning),
                    issues.into(),
                    bullets(&verdict.open_issues),
                ];
                page(blocks)
            }
            Some(Detail::Coverage { rows, reliable }) => coverage(rows, *reliable),
            Some(Detail::Finding(finding)) => self::finding(finding),
            Some(_) => bullets(lines),
            None if self.is(&["issue", "clash"]) => {
                let (issue, positions) = self.text.split_once('\n').unwrap_or((self.text, ""));
                page([paragraphs(issue), bullets(positions.lines())])
            }
            // Prose has a blank line between its paragraphs, and a list has none.
            None if lines.clone().count() > 1 && !self.text.contains("\n\n") => bullets(lines),
            None => paragraphs(self.text),
        };
        page([
            self.place.quote.as_deref().map(quoted).unwrap_or_default(),
            body.trim_end().to_owned(),
        ])
        .trim_end()
        .to_owned()
    }

    /// Its body, under its title in bold.
    pub fn titled(&self) -> String {
        format!("**{}**\n\n{}", inline(&self.title()), self.body())
    }
}

/// The items' bodies, under a heading wherever `title` changes.
pub fn grouped<'a>(
    items: impl IntoIterator<Item = &'a Item<'a>>,
    level: usize,
    title: impl Fn(&Item) -> String,
    body: impl Fn(&Item) -> String,
) -> Vec<String> {
    let (mut blocks, mut last) = (Vec::new(), None);
    for item in items {
        if last.replace(title(item)) != last {
            blocks.push(heading(level, &title(item)));
        }
        blocks.push(body(item));
    }
    blocks
}

fn coverage(rows: &[Coverage], reliable: bool) -> String {
    let judged = if reliable { "Judged" } else { "Judged (unreliable)" };
    let row = |Coverage { requirement, state, how, by }: &Coverage| {
        let how = if how.is_empty() {
            String::new()
        } else {
            format!("{} ({})", inline(how), inline(by))
        };
        format!(
            "| R{} | {} | {} | {} | {how} |",
            requirement.number,
            inline(&requirement.text),
            requirement.weight(),
            state.name()
        )
    };
    let head =
        [format!("| | Requirement | Weight | {judged} | How |"), "|---|---|---|---|---|".into()];
    head.into_iter().chain(rows.iter().map(row)).collect::<Vec<_>>().join("\n")
}

fn finding(finding: &Finding) -> String {
    let particulars = finding
        .particulars()
        .into_iter()
        .map(|(label, text)| format!("- **{label}:** {}", inline(&text)));
    page([
        format!("**{}**", inline(&finding.headline())),
        finding.span.as_ref().map(|span| quoted(&text::one_line(&span.quote))).unwrap_or_default(),
        paragraphs(&finding.problem),
        particulars.collect::<Vec<_>>().join("\n"),
    ])
}

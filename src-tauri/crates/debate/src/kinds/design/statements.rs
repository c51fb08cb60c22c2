//! Cuts the problem and its files into statements. Requirements and facts are chosen among these, and
//! so are always the user's own words.

use std::ops::Range;

use conclave_text::{
    self as text,
    markdown::{self, Block, Kind},
};

use super::rows;
use crate::setup::WorkFile;

/// The name of the problem among the documents.
pub const PROBLEM: &str = "the problem";
pub const MAJOR: [&str; 3] = ["must", "shall", "required"];
/// A sentence that opens with one of these cannot be quoted without the one before it.
const PRONOUNS: [&str; 4] = ["It ", "Its ", "They ", "Their "];

#[derive(Debug, Clone, Default)]
pub struct Statement {
    /// On one line.
    pub text: String,
    /// As it stands in its document.
    pub typed: String,
    /// The name of that document and where it begins there, unless a search found it.
    pub start: Option<(String, usize)>,
    pub place: String,
    /// Which paragraph, item or row of the problem it is in.
    pub block: usize,
    /// The block before its list, if it is in an item of one.
    pub list: Option<usize>,
    /// Whether its form alone makes it a requirement.
    pub is_demand: bool,
    /// Whether it names the columns of a table.
    pub is_header: bool,
    /// That header as it was typed, if this is it or a row below it.
    pub columns: Option<String>,
    /// Whether it is a row of a data file.
    pub is_data: bool,
}

impl Statement {
    fn at(file: &WorkFile, range: Range<usize>) -> Self {
        let typed = &file.text[range.clone()];
        Self {
            text: text::one_line(&typed.replace("**", "")),
            typed: typed.to_owned(),
            start: Some((file.name.clone(), range.start)),
            place: format!("{}, {}", file.name, file.place(range.start)),
            ..Self::default()
        }
    }

    pub fn is_in_the_problem(&self) -> bool {
        self.start.as_ref().is_some_and(|start| start.0 == PROBLEM)
    }

    pub fn has_figures(&self) -> bool {
        self.is_header || !text::figures(&self.text).is_empty()
    }
}

/// Whether it holds a number that is plainly a figure, and no part of a name or a turn of speech.
pub fn gives_figures(text: &str) -> bool {
    text::figures(text).iter().any(|figure| figure.is_plain)
}

fn demands(text: &str) -> bool {
    text::mentions(text, &MAJOR) || text::mentions(text, &["should"])
}

fn names_demands(title: &str) -> bool {
    text::mentions(title, &["requirements", "constraints"])
}

/// The level of a heading, or of a label in place of one, which is deeper than any.
fn level(block: &Block) -> Option<usize> {
    let text = &block.text;
    let is_label = text.ends_with(':') && text::words(text).len() <= 5 && !demands(text)
        || text.eq_ignore_ascii_case("requirements")
        || text.starts_with('#');
    match block.kind {
        Kind::Heading(level) => Some(level),
        Kind::Paragraph if is_label => Some(7),
        _ => None,
    }
}

fn blocks(source: &str) -> Vec<Block> {
    let mut blocks = markdown::blocks(source, |last, line| level(last).or(level(line)).is_some());
    blocks.retain(|block| block.kind != Kind::Code);
    blocks
}

/// Where parts of `source` stand in it.
fn ranges<'a>(source: &str, parts: impl IntoIterator<Item = &'a str>) -> Vec<Range<usize>> {
    let range = |part: &str| {
        let start = part.as_ptr() as usize - source.as_ptr() as usize;
        start..start + part.len()
    };
    parts.into_iter().map(str::trim).filter(|part| !part.is_empty()).map(range).collect()
}

/// An item or a row is one statement. A paragraph has one for each sentence, or for each line if it
/// has no full stop. The words are as they were typed, since Markdown would read 2*3*4 as emphasis.
fn parts(source: &str, block: &Block) -> Vec<Range<usize>> {
    let typed = &source[block.range.clone()];
    let sentences = text::sentences(typed);
    match block.kind {
        Kind::Item => ranges(source, [text::bullet(typed).unwrap_or(typed)]),
        Kind::Header | Kind::Row => ranges(source, [typed]),
        _ if sentences.iter().any(|it| text::ends_sentence(it)) => ranges(source, sentences),
        _ => ranges(source, typed.lines()),
    }
}

/// The header of the table that the last of `blocks` is in, as it was typed.
fn columns(source: &str, blocks: &[Block]) -> Option<String> {
    let above = blocks.iter().rfind(|it| it.kind != Kind::Row)?;
    (above.kind == Kind::Header).then(|| source[above.range.clone()].trim().to_owned())
}

/// The label and the items of a list on one line, such as "Needs: cheap; quick".
fn listing(sentence: &str) -> Option<(&str, impl Iterator<Item = &str>)> {
    let (label, list) = sentence.split_once(": ").filter(|parts| parts.1.contains(';'))?;
    Some((label, list.trim_end_matches('.').split(';')))
}

/// A demand is a statement with "must", "shall", "required" or "should", an item that such a sentence
/// leads in, or an item of a list whose title names requirements or constraints.
pub fn of_problem(problem: &str) -> Vec<Statement> {
    let file = WorkFile { name: PROBLEM.into(), text: problem.into(), ..WorkFile::default() };
    let (source, blocks) = (&file.text, blocks(problem));
    let (mut all, mut lead, mut list_level) = (Vec::new(), String::new(), None);
    for (at, block) in blocks.iter().enumerate() {
        let mut parts = parts(source, block);
        if let Some(level) = level(block) {
            let own = names_demands(&block.text).then_some(level);
            list_level = list_level.filter(|&outer| outer < level).or(own);
            parts.clear();
        }
        if block.kind != Kind::Item {
            let leads = |last: &mut Range<usize>| {
                let last = &source[last.clone()];
                last.trim_end_matches(['*', ' ']).ends_with(':') && demands(last)
            };
            let before_items = blocks.get(at + 1).is_some_and(|next| next.kind == Kind::Item);
            let last = parts.pop_if(|last| before_items && leads(last));
            lead = last.map(|last| Statement::at(&file, last).text).unwrap_or_default();
        }
        for part in parts {
            let typed = &source[part.clone()];
            // Prose below a list is no part of it.
            let is_entry = block.kind != Kind::Paragraph || !text::ends_sentence(typed);
            let (parts, lead, is_listed) = match listing(typed) {
                Some((label, items)) => {
                    let is_title = names_demands(label) && !demands(label);
                    let lead = if is_title {
                        String::new()
                    } else {
                        format!("{}:", text::one_line(&label.replace("**", "")))
                    };
                    (
                        ranges(source, items),
                        lead,
                        is_title || demands(label) || list_level.is_some(),
                    )
                }
                None if block.kind == Kind::Item && !lead.is_empty() => {
                    (vec![part], lead.clone(), true)
                }
                None => (vec![part], String::new(), is_entry && list_level.is_some()),
            };
            for mut own in parts.into_iter().map(|part| Statement::at(&file, part)) {
                let is_listed =
                    is_listed && !text::mentions(&own.text, &["may assume", "can assume"]);
                own.block = at;
                own.list = (block.kind == Kind::Item).then(|| {
                    blocks[..at].iter().rposition(|it| it.kind != Kind::Item).unwrap_or(0)
                });
                own.is_header = block.kind == Kind::Header;
                own.columns = columns(source, &blocks[..=at]);
                own.is_demand =
                    (is_listed || demands(&own.text)) && !own.is_header && !own.text.ends_with('?');
                if !lead.is_empty() && !demands(&own.text) {
                    own.text = format!("{lead} {}", own.text);
                }
                all.push(own);
            }
        }
    }
    all
}

/// Code has none.
pub fn of_file(file: &WorkFile) -> Vec<Statement> {
    let source = &file.text;
    if ["csv", "tsv"].contains(&&*file.extension()) && file.landmarks.is_empty() {
        let (rows, header) = rows::of_data(source);
        let statement = |at: usize| Statement {
            is_header: header == Some(at),
            columns: header.filter(|&it| it <= at).map(|it| source[rows[it].clone()].to_owned()),
            is_data: true,
            ..Statement::at(file, rows[at].clone())
        };
        return (0..rows.len()).map(statement).collect();
    }
    let (mut all, blocks) = (Vec::new(), blocks(source));
    for (at, block) in
        blocks.iter().enumerate().filter(|it| file.is_prose() && level(it.1).is_none())
    {
        let mut parts = parts(source, block);
        parts.dedup_by(|part, before| {
            let goes_on = PRONOUNS.iter().any(|word| source[part.clone()].starts_with(word));
            before.end = if goes_on { part.end } else { before.end };
            goes_on
        });
        all.extend(parts.into_iter().map(|part| Statement {
            is_header: block.kind == Kind::Header,
            columns: columns(source, &blocks[..=at]),
            ..Statement::at(file, part)
        }));
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    fn demanded(problem: &str) -> Vec<String> {
        let demands = of_problem(problem).into_iter().filter(|it| it.is_demand);
        demands.map(|it| it.text).collect()
    }

    #[test]
    fn modal_verbs_and_headings_mark_demands() {
        let problem = "# A shop\n\nWe sell tea. Orders **must** survive\na crash. Should we shard?\n\n\
            Constraints:\n- One server\n- Search should be fast,\n  even at night\n- You may assume UTC\n\
            - Login is not required\n\nSay what to build.\n\n```\nmust_use\n```\n\n## Ideas\n1. A blog\n2. It shall log.";
        assert_eq!(
            demanded(problem),
            [
                "Orders must survive a crash.",
                "One server",
                "Search should be fast, even at night",
                "Login is not required",
                "It shall log."
            ]
        );
    }

    #[test]
    fn a_list_keeps_its_lead_in_and_its_subheadings() {
        let problem = "It must support:\n- Refunds\n\n## Requirements\n### Speed\n- 10 ms\n\n**Cost:**\n- One server\n## Ideas\n- A blog";
        assert_eq!(demanded(problem), ["It must support: Refunds", "10 ms", "One server"]);
        assert_eq!(
            demanded("It must have: tea; cups."),
            ["It must have: tea", "It must have: cups"]
        );
    }

    #[test]
    fn the_items_of_one_line_keep_their_label() {
        let problem = "## Constraints\n- Not allowed: clouds; cards";
        assert_eq!(demanded(problem), ["Not allowed: clouds", "Not allowed: cards"]);
    }

    #[test]
    fn a_list_is_the_same_however_it_is_laid_out() {
        for list in [
            "Requirements: one till; 2*3*4 rows",
            "Requirements:\none till\n2*3*4 rows",
            "Requirements:\r\n\r\none till\r\n\r\n2*3*4 rows\r\n",
            "## Requirements\n\n| What |\n|-|\n| one till |\n| 2*3*4 rows |",
            "Requirements\n• one till\n• 2*3*4 rows",
        ] {
            assert_eq!(
                demanded(&format!("A shop.\n\n{list}")),
                ["one till", "2*3*4 rows"],
                "{list}"
            );
        }
    }

    #[test]
    fn a_files_statements_stand_by_themselves_and_have_their_places() {
        let read = |name: &str, text: &str| {
            let file = WorkFile { name: name.into(), text: text.into(), ..WorkFile::default() };
            let line = |it: Statement| format!("{} ({}) {}", it.text, it.place, it.has_figures());
            of_file(&file).into_iter().map(line).collect::<Vec<_>>()
        };
        assert_eq!(
            read(
                "a.md",
                "# Notes\n\nThe till is old. It has no API.\nTea is £2.\n\n- No vans. None."
            ),
            [
                "The till is old. It has no API. (a.md, line 3) false",
                "Tea is £2. (a.md, line 4) true",
                "No vans. None. (a.md, line 6) false"
            ]
        );
        assert_eq!(
            read("b.CSV", "item,price\r\ntea,2\r\n"),
            ["item,price (b.CSV, line 1) true", "tea,2 (b.CSV, line 2) true"]
        );
        assert!(read("c.py", "limit = 2").is_empty());
    }
}

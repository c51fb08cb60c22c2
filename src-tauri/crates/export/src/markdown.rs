//! Writes blocks as Markdown, in which text can open no heading, list, fence, link, image, footnote
//! or HTML, and none of Obsidian's own syntax.

use crate::{
    document::{Block, Footnotes, Inline, Line},
    escape::{Place, Source},
    mermaid,
};

/// A file of a protocol's folder. Brackets stay as they are, since other tools read source tags.
pub fn page(blocks: impl IntoIterator<Item = Block>) -> String {
    Writer::default().blocks(&Vec::from_iter(blocks)) + "\n"
}

/// A document with footnotes, beside which any bracket could be taken for a link.
pub fn document(blocks: &[Block]) -> String {
    let mut writer = Writer { escapes_brackets: true, ..Writer::default() };
    let mut parts = vec![writer.blocks(blocks)];
    for (note, number) in std::mem::take(&mut writer.footnotes.0).iter().zip(1..) {
        parts.push(format!("[^{number}]: {}", writer.line(note, Place::Opening)));
    }
    parts.join("\n\n") + "\n"
}

#[derive(Default)]
struct Writer {
    escapes_brackets: bool,
    footnotes: Footnotes,
}

impl Writer {
    fn blocks(&mut self, blocks: &[Block]) -> String {
        let written = blocks.iter().map(|block| self.block(block));
        written.filter(|block| !block.is_empty()).collect::<Vec<_>>().join("\n\n")
    }

    fn block(&mut self, block: &Block) -> String {
        match block {
            Block::Heading(level, title) => {
                format!("{} {}", "#".repeat(*level), self.line(title, Place::Heading))
            }
            Block::Paragraph(line) => self.line(line, Place::Opening),
            Block::Quote(blocks) => {
                let quote = |line| format!("> {line}").trim_end().to_owned();
                self.blocks(blocks).lines().map(quote).collect::<Vec<_>>().join("\n")
            }
            Block::Bullets(lines) => self.list(lines, |_| "-".into()).join("\n"),
            Block::Numbered(lines) => self.list(lines, |number| format!("{number}.")).join("\n\n"),
            Block::List(items) => {
                let items = items.iter().map(|(number, blocks)| self.item(*number, blocks));
                items.collect::<Vec<_>>().join("\n")
            }
            Block::Code(code) => fenced("", code),
            Block::Diagram(diagram) => fenced("mermaid", &mermaid::flowchart(diagram)),
            Block::Table(rows) => {
                let mut row = |cells: &Vec<Line>| {
                    let cells: Vec<_> =
                        cells.iter().map(|cell| self.line(cell, Place::Cell)).collect();
                    format!("| {} |", cells.join(" | "))
                };
                let mut lines: Vec<_> = rows.iter().map(&mut row).collect();
                lines.insert(1, "|---".repeat(rows[0].len()) + "|");
                lines.join("\n")
            }
            Block::Rule => "---".into(),
            Block::Part(_, blocks) => self.blocks(blocks),
        }
    }

    fn list(&mut self, lines: &[Line], mark: impl Fn(usize) -> String) -> Vec<String> {
        let lines = lines.iter().filter(|line| !line.is_empty()).zip(1..);
        lines
            .map(|(line, number)| format!("{} {}", mark(number), self.line(line, Place::Opening)))
            .collect()
    }

    fn item(&mut self, number: Option<u32>, blocks: &[Block]) -> String {
        let inside = match blocks {
            // Only such a list can follow a paragraph with no blank line.
            [first @ Block::Paragraph(_), list @ Block::List(items)]
                if matches!(items[..], [(None | Some(1), _), ..]) =>
            {
                format!("{}\n{}", self.block(first), self.block(list))
            }
            _ => self.blocks(blocks),
        };
        let mark = number.map_or("- ".into(), |number| format!("{number}. "));
        let indent = format!("\n{}", " ".repeat(mark.len()));
        mark + &inside.replace('\n', &indent)
    }

    fn line(&mut self, line: &Line, place: Place) -> String {
        let mut source = Source::default();
        self.write(line, &mut source);
        source.escaped(place, self.escapes_brackets)
    }

    fn write(&mut self, line: &Line, out: &mut Source) {
        for inline in &line.0 {
            match inline {
                Inline::Text(text) => out.text(text),
                Inline::Code(code) => out.markup(&format!("`{code}`")),
                Inline::Strong(inner) | Inline::Emphasis(inner) => {
                    let mark = if matches!(inline, Inline::Strong(_)) { "**" } else { "*" };
                    out.markup(mark);
                    self.write(inner, out);
                    out.markup(mark);
                }
                Inline::Footnote(note) => {
                    out.markup(&format!("[^{}]", self.footnotes.mention(note).0))
                }
                // GitHub and Obsidian have no form of link within a file in common.
                Inline::Speaker { name: text, .. } | Inline::Link { text, .. } => {
                    self.write(text, out)
                }
            }
        }
    }
}

/// In a fence that nothing inside can close.
fn fenced(language: &str, code: &str) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{code}\n{fence}")
}

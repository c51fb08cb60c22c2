//! Writes blocks as Markdown, in which text can open no heading, list, fence, link, image, footnote
//! or HTML, and none of Obsidian's own syntax.

use crate::document::{Block, Footnotes, Inline, Line};

/// A file of a protocol's folder. Brackets stay as they are, since other tools read source tags.
pub fn page(blocks: impl IntoIterator<Item = Block>) -> String {
    Writer::default().blocks(&Vec::from_iter(blocks)) + "\n"
}

/// A document with footnotes, beside which any bracket could be taken for a link.
pub fn document(blocks: &[Block]) -> String {
    let mut writer = Writer { escapes_brackets: true, ..Writer::default() };
    let mut parts = vec![writer.blocks(blocks)];
    for (note, number) in std::mem::take(&mut writer.footnotes.0).iter().zip(1..) {
        parts.push(format!("[^{number}]: {}", writer.opening_line(note)));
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
            Block::Heading(level, title) => format!("{} {}", "#".repeat(*level), self.line(title)),
            Block::Paragraph(line) => self.opening_line(line),
            Block::Quote(blocks) => {
                let quote = |line| format!("> {line}").trim_end().to_owned();
                self.blocks(blocks).lines().map(quote).collect::<Vec<_>>().join("\n")
            }
            Block::Bullets(lines) => self.list(lines, |_| "-".into()).join("\n"),
            Block::Numbered(lines) => self.list(lines, |number| format!("{number}.")).join("\n\n"),
            Block::Table(rows) => {
                let mut row = |cells: &Vec<Line>| {
                    let cells: Vec<_> = cells.iter().map(|cell| self.line(cell)).collect();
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
            .map(|(line, number)| format!("{} {}", mark(number), self.opening_line(line)))
            .collect()
    }

    /// For where a block could begin.
    fn opening_line(&mut self, line: &Line) -> String {
        let mut line = self.line(line);
        let digits = line.len() - line.trim_start_matches(|c: char| c.is_ascii_digit()).len();
        let marks: &[char] = if digits == 0 { &['-', '+', '=', ':'] } else { &['.', ')'] };
        if line[digits..].starts_with(marks) {
            line.insert(digits, '\\');
        }
        line
    }

    fn line(&mut self, line: &Line) -> String {
        let mut out = String::new();
        self.write(line, &mut out);
        out
    }

    fn write(&mut self, line: &Line, out: &mut String) {
        for inline in &line.0 {
            match inline {
                Inline::Text(text) => self.escape(text, out),
                Inline::Code(code) => out.extend(["`", code, "`"]),
                Inline::Strong(inner) | Inline::Emphasis(inner) => {
                    let mark = if matches!(inline, Inline::Strong(_)) { "**" } else { "*" };
                    out.push_str(mark);
                    self.write(inner, out);
                    out.push_str(mark);
                }
                Inline::Footnote(note) => {
                    if out.ends_with('!') {
                        out.insert(out.len() - 1, '\\');
                    }
                    out.push_str(&format!("[^{}]", self.footnotes.mention(note).0));
                }
                // GitHub and Obsidian have no form of link within a file in common.
                Inline::Speaker { name: text, .. } | Inline::Link { text, .. } => {
                    self.write(text, out)
                }
            }
        }
    }

    fn escape(&self, text: &str, out: &mut String) {
        for (at, c) in text.char_indices() {
            let previous = out.chars().next_back();
            let is_markup = match c {
                '\\' | '`' | '*' | '_' | '<' | '>' | '&' | '#' | '|' | '~' | '$' | '^' => true,
                '[' | ']' if self.escapes_brackets => true,
                // At the start it could be a task's box, and after another a wiki link.
                '[' => matches!(previous, None | Some('[')),
                '!' => previous == Some('['),
                '(' => previous == Some(']'),
                // The last is a bare address, as is what begins with "www.".
                ':' => previous == Some(']') || text[at..].starts_with("://"),
                '.' => {
                    out.as_bytes().last_chunk::<3>().is_some_and(|w| w.eq_ignore_ascii_case(b"www"))
                }
                // Obsidian's comments and highlights.
                '%' | '=' => previous == Some(c),
                _ => false,
            };
            out.extend(is_markup.then_some('\\').into_iter().chain([c]));
        }
    }
}

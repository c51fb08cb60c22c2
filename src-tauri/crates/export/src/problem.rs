//! A design debate's problem, which the user wrote in Markdown, as blocks.

use conclave_text::{
    self as text,
    markdown::{self, Mark, Node},
};

use crate::document::{Block, Inline, Line, paragraph};

/// A shorter line was ended on purpose, and not because it was full.
const FULL_LINE: usize = 50;

pub fn quoted(problem: &str) -> Block {
    Block::Quote(blocks(&markdown::tree(&text::plain(problem))))
}

fn is_inline(node: &Node) -> bool {
    !matches!(node, Node::Marked(mark, _) if !matches!(mark, Mark::Bold | Mark::Italic))
}

fn blocks(nodes: &[Node]) -> Vec<Block> {
    let block = |run: &[Node]| match run {
        [node @ Node::Marked(mark, inside)] if !is_inline(node) => marked(mark, inside),
        _ => paragraphs(run),
    };
    let mut blocks: Vec<_> =
        nodes.chunk_by(|a, b| is_inline(a) && is_inline(b)).flat_map(block).collect();
    blocks.retain(|block| match block {
        Block::Paragraph(line) => !line.is_empty(),
        Block::Quote(inside) => !inside.is_empty(),
        Block::List(items) => !items.is_empty(),
        _ => true,
    });
    blocks
}

fn marked(mark: &Mark, inside: &[Node]) -> Vec<Block> {
    match mark {
        // A real heading would join the document's outline.
        Mark::Heading => vec![paragraph(line(inside, false).strong())],
        Mark::Quote => vec![Block::Quote(blocks(inside))],
        Mark::List => vec![list(inside)],
        Mark::Table => vec![table(inside)],
        // On the fence, a language such as `mermaid` or `math` would be run.
        Mark::Fenced(language) => vec![
            paragraph(Line::from(language).emphasised()),
            Block::Code(text::plain(words(inside).trim_end())),
        ],
        _ => blocks(inside),
    }
}

/// People also put entries on consecutive lines, so only a line that was wrapped goes on.
fn paragraphs(nodes: &[Node]) -> Vec<Block> {
    let mut lines = Vec::new();
    for node in nodes {
        match node {
            Node::Text(text) => {
                let parts =
                    text.split('\n').flat_map(|part| [Node::Break, Node::Text(part.into())]);
                lines.extend(parts.skip(1));
            }
            _ => lines.push(node.clone()),
        }
    }
    let (mut paragraphs, mut is_full) = (Vec::<Vec<Node>>::new(), false);
    for line in lines.split_inclusive(|node| *node == Node::Break) {
        let words = words(line);
        match paragraphs.last_mut() {
            Some(last) if is_full && words.starts_with(char::is_lowercase) => {
                last.extend_from_slice(line)
            }
            _ => paragraphs.push(line.to_vec()),
        }
        is_full = words.chars().count() > FULL_LINE;
    }
    paragraphs.iter().map(|nodes| paragraph(line(nodes, true))).collect()
}

fn list(nodes: &[Node]) -> Block {
    let (mut items, mut last) = (Vec::<(_, Vec<Block>)>::new(), None);
    for node in nodes {
        if let Node::Marked(Mark::Item(number), _) = node {
            // Some number every item 1.
            last = number.map(|number| last.map_or(number, |last: u32| number.max(last + 1)));
        }
        items.push((last, blocks(std::slice::from_ref(node))));
    }
    items.retain(|(_, blocks)| !blocks.is_empty());
    Block::List(items)
}

fn table(nodes: &[Node]) -> Block {
    let mut rows = Vec::new();
    for node in nodes.iter().filter(|node| **node != Node::Break) {
        let cells = inside(node).iter().filter(|node| **node != Node::Break);
        rows.push(cells.map(|cell| line(inside(cell), true)).collect::<Vec<_>>());
    }
    let width = rows.iter().map(Vec::len).max().unwrap_or_default();
    rows.iter_mut().for_each(|row| row.resize(width, Line::default()));
    Block::Table(rows)
}

fn inside(node: &Node) -> &[Node] {
    if let Node::Marked(_, inside) = node { inside } else { std::slice::from_ref(node) }
}

fn words(nodes: &[Node]) -> String {
    let words = |node: &Node| match node {
        Node::Text(text) | Node::Code(text) => text.clone(),
        Node::Break => "\n".into(),
        Node::Marked(_, inside) => words(inside),
    };
    nodes.iter().map(words).collect()
}

fn line(nodes: &[Node], keeps_marks: bool) -> Line {
    let mut line = extended(Line::default(), nodes, keeps_marks);
    if let Some(Inline::Text(last)) = line.0.last_mut() {
        last.truncate(last.trim_end().len());
    }
    line.0.pop_if(|last| *last == Inline::Text(String::new()));
    line
}

/// A mark inside another, or right after one, is dropped, since their asterisks would run together.
fn extended(mut all: Line, nodes: &[Node], keeps_marks: bool) -> Line {
    let is_text = |node: &Node| matches!(node, Node::Text(_) | Node::Break);
    for run in nodes.chunk_by(|a, b| is_text(a) && is_text(b)) {
        let follows_mark = matches!(all.0.last(), Some(Inline::Strong(_) | Inline::Emphasis(_)));
        match run {
            [Node::Code(code)] => all = all.and_code(&text::one_line(code)),
            [Node::Marked(mark, inside)] if keeps_marks && !follows_mark => {
                let inner = line(inside, false);
                all.0.extend(
                    if *mark == Mark::Bold { inner.strong() } else { inner.emphasised() }.0,
                );
            }
            [Node::Marked(_, inside)] => all = extended(all, inside, false),
            _ => {
                let words = text::plain(&words(run)).replace(char::is_whitespace, " ");
                all = if all.is_empty() { all.and(words.trim_start()) } else { all.and(&words) };
            }
        }
    }
    all
}

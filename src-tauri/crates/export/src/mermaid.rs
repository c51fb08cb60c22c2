//! A diagram as a Mermaid flowchart, in which a label is only ever a label.

use conclave_record::Flow;

use crate::{
    diagram::Diagram,
    escape::{block_mark, ends_with_www},
};

pub fn flowchart(Diagram { names, flows }: &Diagram) -> String {
    let nodes = names.iter().enumerate().map(|(row, name)| format!("p{row}[{}]", label(name)));
    let edges = flows.iter().zip(1u32..).map(|(Flow { from, to, what }, number)| {
        format!("p{from} -->|{}| p{to}", label(&format!("{number}: {what}")))
    });
    let lines: Vec<_> = ["flowchart TD".into()].into_iter().chain(nodes).chain(edges).collect();
    lines.join("\n    ")
}

/// In quotes, with Mermaid's `#35;` for all that is not known to be harmless. It reads a label as
/// Markdown and as HTML, and looks for directives even between quotes.
fn label(text: &str) -> String {
    let mut out = String::new();
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let is_plain = match c {
            _ if block_mark(text) == Some(at) => false,
            // A line that holds "direction LR" anywhere is taken for that statement.
            ' ' => !before.ends_with("direction"),
            '.' => !ends_with_www(before),
            ',' | '\'' | '(' | ')' | '/' | '-' | '+' | '?' | '!' => true,
            ':' => after.starts_with(|next: char| next == ' ' || next.is_ascii_digit()),
            '&' => after.starts_with(' '),
            '_' => {
                before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)
            }
            '%' | '$' => !after.starts_with(c),
            // Mermaid's own stand-in for the end of a code.
            '¶' => false,
            _ => c.is_ascii_alphanumeric() || !c.is_ascii(),
        };
        if is_plain { out.push(c) } else { out += &format!("#{};", u32::from(c)) }
    }
    format!("\"{}\"", if out.is_empty() { " " } else { &out })
}

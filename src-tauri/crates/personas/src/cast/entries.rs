//! What the files of a cast have in common: a title, and entries divided by a colon or any dash.

use conclave_text as text;
use conclave_text::markdown::{self, Block, Kind, Style};

const DASHES: [char; 7] = ['-', '—', '–', '―', '‒', '−', '‑'];

/// The blocks that hold words, with straight quotation marks. `opens` says whether a line without a
/// mark starts a block, though it follows another directly.
pub fn blocks(source: &str, opens: impl Fn(&Block) -> bool) -> Vec<Block> {
    let source =
        text::plain(source).replace(['“', '”', '„', '«', '»'], "\"").replace(['‘', '’'], "'");
    let source = match markdown::front_matter(&source) {
        Some((front, body))
            if front.trim_start()[3..].trim_start().starts_with(char::is_lowercase) =>
        {
            "\n".repeat(front.matches('\n').count()) + body
        }
        _ => markdown::unfenced(&source),
    };
    let mut blocks = markdown::blocks(&source, |_, line| opens(line));
    blocks.retain(|block| block.text.contains(char::is_alphanumeric));
    blocks
}

/// The title, and the blocks after it and after any note on loading.
pub fn titled(blocks: Vec<Block>) -> (String, Vec<Block>) {
    let mut blocks = blocks.into_iter().peekable();
    let title = blocks.next_if(|block| block.kind == Kind::Heading(1));
    let title = title.map(|block| block.text).unwrap_or_default();
    (title, blocks.skip_while(is_loading_note).collect())
}

/// Tells an agent of another tool which files to open, and would only confuse a reviewer.
fn is_loading_note(block: &Block) -> bool {
    let names_files = block.text.contains(".md") || named(block).any(|name| name.contains(".md"));
    let text = block.text.to_lowercase().replace("load-", "");
    let is_addressed = text::mentions(&text, &["voice", "voices", "profile", "profiles"]);
    text::mentions(&text, &["load", "loads", "loaded"])
        && match block.kind {
            Kind::Quote => names_files || is_addressed,
            Kind::Paragraph => names_files || text::mentions(&text, &["loads this"]),
            _ => false,
        }
}

/// What the block links to or sets in backticks.
pub fn named(block: &Block) -> impl Iterator<Item = &str> {
    block.spans.iter().filter_map(|span| match &span.style {
        Style::Link(address) => Some(address.as_str()),
        style => (*style == Style::Code).then_some(&*span.text),
    })
}

/// Where a colon or a dash divides the text. A hyphen inside a word does not.
pub fn dividers(text: &str) -> impl Iterator<Item = usize> {
    text.char_indices().filter_map(|(at, c)| {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let divides = match c {
            ':' | '：' => true,
            '-' | '‑' => {
                before.ends_with(' ') || after.is_empty() || after.starts_with([' ', '-'])
            }
            _ => DASHES.contains(&c),
        };
        divides.then_some(at)
    })
}

/// What follows a divider. The hyphens of a word such as `--flag` stay.
pub fn after_divider(text: &str) -> &str {
    text.trim_start().trim_start_matches(is_divider).trim()
}

pub fn is_divider(c: char) -> bool {
    DASHES.contains(&c) || matches!(c, ':' | '：')
}

/// "Name — role", "Name: role", "Name, role" or "Name (role)".
pub fn name_and_role(text: &str) -> (&str, &str) {
    let end = dividers(text).next().into_iter().chain(text.find(['(', ','])).min();
    let (name, rest) = text.split_at(end.unwrap_or(text.len()));
    let role = rest.trim_matches(|c| is_divider(c) || matches!(c, ' ' | ',' | ';' | '.'));
    let inner = role.strip_prefix('(').and_then(|role| role.strip_suffix(')'));
    (name.trim(), inner.unwrap_or(role).trim())
}

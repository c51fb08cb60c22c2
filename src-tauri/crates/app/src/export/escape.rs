//! Keeps text from users and models text in Markdown: it can open no heading, list, fence, link,
//! image or HTML.

use conclave_debate::text;

/// For use inside a line. A plain name between backticks stays code, in which nothing is markup.
pub fn inline(text: &str) -> String {
    let (text, mut line) = (text::one_line(text), String::new());
    let parts: Vec<_> = text.split('`').collect();
    let is_name = |part: &&str| {
        !part.is_empty()
            && part.trim() == *part
            && !part.contains(['|', '\\', '<', '>', '[', ']', '$', '%'])
    };
    let apart = parts.iter().skip(1).rev().skip(1).all(|part| !part.is_empty());
    if parts.len() % 2 == 0 || !apart || !parts.iter().skip(1).step_by(2).all(is_name) {
        return escaped(&text);
    }
    for pair in parts.chunks(2) {
        line.push_str(&escaped(pair[0]));
        line.extend(pair.get(1).map(|code| format!("`{code}`")));
    }
    line
}

fn escaped(text: &str) -> String {
    let (mut escaped, mut previous) = (String::new(), ' ');
    for c in text.chars() {
        // Brackets stay as they are, for source tags; what would make a link of them does not.
        let links = (previous == ']' && matches!(c, '(' | ':'))
            || (previous == '[' && matches!(c, '[' | '^' | '!'));
        if links
            || matches!(c, '\\' | '`' | '*' | '_' | '<' | '>' | '&' | '#' | '|' | '~' | '$')
            || (c, previous) == ('%', '%')
        {
            escaped.push('\\');
        }
        escaped.push(c);
        previous = c;
    }
    escaped
}

/// Each line of the text as a paragraph.
pub fn paragraphs(text: &str) -> String {
    let paragraph = |line: &str| {
        let mut line = inline(line);
        let digits = line.len() - line.trim_start_matches(|c: char| c.is_ascii_digit()).len();
        if line[digits..].starts_with(if digits == 0 { ['-', '+', '='] } else { ['.', ')', ')'] }) {
            line.insert(digits, '\\');
        }
        line
    };
    text.lines().map(paragraph).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n\n")
}

pub fn quoted(text: &str) -> String {
    paragraphs(text)
        .lines()
        .map(|line| format!("> {line}").trim_end().to_owned())
        .collect::<Vec<_>>()
        .join("\n")
}

/// A JSON string is also a YAML one.
pub fn yaml(text: &str) -> String {
    serde_json::Value::from(text::one_line(text).replace(['\u{fffe}', '\u{ffff}'], "")).to_string()
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};
    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

    use super::*;

    const MARKUP: &[&str] = &[
        "\n",
        "\n\n",
        "\r",
        " ",
        "    ",
        "\t",
        "# ",
        "---",
        "===",
        "```",
        "`",
        "`a_b`",
        "~~~",
        "<script>",
        "<|im_end|>",
        "{{ 7*7 }}",
        "![a](b)",
        "[a]: b",
        "[a]",
        "[[a]]",
        "[^1]",
        "1. ",
        "2) ",
        "- ",
        "+ ",
        "> ",
        "|",
        "*",
        "_",
        "\\",
        "&amp;",
        "$",
        "word",
        "é",
    ];

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
        })]

        #[test]
        fn any_text_renders_as_itself(parts in proptest::collection::vec(proptest::sample::select(MARKUP), 0..12)) {
            let (text, mut rendered) = (parts.concat(), String::new());
            let markdown = paragraphs(&text);
            for event in Parser::new_ext(&markdown, Options::all() - Options::ENABLE_SMART_PUNCTUATION) {
                match event {
                    Event::Text(part) => rendered.push_str(&part),
                    Event::Code(code) => rendered.extend(["`", &code, "`"]),
                    Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => rendered.push(' '),
                    other => prop_assert!(false, "{markdown:?} gave {other:?}"),
                }
            }
            prop_assert_eq!(text::one_line(&rendered), text::one_line(&text));
        }
    }
}

//! Writes blocks as one page that runs nothing and fetches nothing. No text reaches an attribute.

use crate::{
    document::{Block, Footnotes, Inline, Line, Part, Target, Tone},
    svg,
};

const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";
/// The window's own colours, so that a seat looks the same in both.
const THEME: &str = include_str!("../../../../ui/src/styles/theme.css");
const TONES: usize = 8;

/// Links lead to turns, so only a page that holds the transcript `has_links`.
pub fn document(title: &str, lang: &str, blocks: &[Block], has_links: bool) -> String {
    let mut writer = Writer { has_links, ..Writer::default() };
    let body = writer.blocks(blocks);
    let (footnotes, contents) = (writer.footnotes(), writer.contents.concat());
    // The user may have given a language's name, which is no tag.
    let is_tag = matches!(lang.split('-').next().map(str::len), Some(2 | 3))
        && lang.chars().all(|c| c.is_ascii_alphabetic() || c == '-');
    format!(
        r#"<!doctype html>
<html lang="{lang}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{theme}
{style}</style>
</head>
<body>
<nav aria-label="Contents">
{contents}</nav>
<main>
{body}{footnotes}</main>
</body>
</html>
"#,
        lang = if is_tag { lang } else { "" },
        title = escaped(&conclave_text::one_line(title)),
        theme = theme(),
        style = include_str!("page.css"),
    )
}

/// The window's script chooses the dark theme. Here the reader's system does, and never for print.
fn theme() -> String {
    let Some((light, rest)) = THEME.split_once(r#":root[data-theme="dark"]"#) else {
        return THEME.into();
    };
    let dark = rest.replacen('}', "}\n}", 1);
    format!("{light}@media screen and (prefers-color-scheme: dark) {{\n:root{dark}")
}

pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn toned(tone: Tone) -> String {
    format!(r#"data-tone="{}""#, tone.map_or("none".into(), |place| (place % TONES).to_string()))
}

/// Nothing, if there is nothing inside.
fn element(name: &str, attributes: &str, inside: &str) -> String {
    if inside.is_empty() {
        String::new()
    } else {
        format!("<{name}{attributes}>{inside}</{name}>\n")
    }
}

#[derive(Default)]
struct Writer {
    has_links: bool,
    footnotes: Footnotes,
    contents: Vec<String>,
}

impl Writer {
    fn blocks(&mut self, blocks: &[Block]) -> String {
        blocks.iter().map(|block| self.block(block)).collect()
    }

    fn block(&mut self, block: &Block) -> String {
        match block {
            Block::Heading(level @ (2 | 3), title) => {
                let (id, title) = (format!("part-{}", self.contents.len() + 1), self.line(title));
                self.contents
                    .push(format!("<a class=\"level-{level}\" href=\"#{id}\">{title}</a>\n"));
                format!("<h{level} id=\"{id}\">{title}</h{level}>\n")
            }
            Block::Heading(level, title) => self.prose(&format!("h{level}"), title),
            Block::Paragraph(line) => self.prose("p", line),
            Block::Quote(blocks) => element("blockquote", "", &self.blocks(blocks)),
            Block::Bullets(lines) | Block::Numbered(lines) => {
                let items: String = lines.iter().map(|line| self.prose("li", line)).collect();
                element(if matches!(block, Block::Bullets(_)) { "ul" } else { "ol" }, "", &items)
            }
            Block::List(items) => {
                let item = |(number, blocks): &(Option<u32>, Vec<Block>)| {
                    let number = number.map(|number| format!("<span>{number}.</span>"));
                    element("li", "", &(number.unwrap_or_default() + &self.blocks(blocks)))
                };
                let name = if matches!(items[..], [(Some(_), _), ..]) { "ol" } else { "ul" };
                element(name, r#" class="given""#, &items.iter().map(item).collect::<String>())
            }
            Block::Code(code) => format!("<pre><code>{}</code></pre>\n", escaped(code)),
            Block::Diagram(diagram) => svg::drawing(diagram),
            Block::Table(rows) => {
                let mut rows_of = |rows: &[Vec<Line>], name: &str| -> String {
                    let mut cell = |cell| format!("<{name}>{}</{name}>", self.line(cell));
                    let mut row = |cells| -> String { <[_]>::iter(cells).map(&mut cell).collect() };
                    rows.iter().map(|cells| element("tr", "", &row(cells))).collect()
                };
                let head = element("thead", "", &rows_of(&rows[..1], "th"));
                element("table", "", &(head + &element("tbody", "", &rows_of(&rows[1..], "td"))))
            }
            Block::Rule => "<hr>\n".into(),
            Block::Part(part, blocks) => {
                let (name, class, target) = match part {
                    Part::Opening => ("header", "opening", None),
                    Part::Notice => ("div", "notice", None),
                    Part::Result => ("section", "result", None),
                    Part::Turn(target) => ("article", "turn", Some(target)),
                    Part::Aside(target) => ("div", "aside", Some(target)),
                    Part::Basis => ("div", "basis", None),
                    Part::Colophon => ("footer", "colophon", None),
                };
                let place = |Target { index, tone }: &Target| {
                    format!(r#" id="turn-{index}" {}"#, toned(*tone))
                };
                let attributes =
                    format!(r#" class="{class}"{}"#, target.map(place).unwrap_or_default());
                element(name, &attributes, &self.blocks(blocks))
            }
        }
    }

    fn prose(&mut self, name: &str, line: &Line) -> String {
        element(name, r#" dir="auto""#, &self.line(line))
    }

    fn line(&mut self, line: &Line) -> String {
        line.0.iter().map(|inline| self.inline(inline)).collect()
    }

    fn inline(&mut self, inline: &Inline) -> String {
        match inline {
            Inline::Text(text) => escaped(text),
            Inline::Code(code) => format!("<code>{}</code>", escaped(code)),
            Inline::Strong(line) => format!("<strong>{}</strong>", self.line(line)),
            Inline::Emphasis(line) => format!("<em>{}</em>", self.line(line)),
            Inline::Footnote(note) => {
                let (number, is_first) = self.footnotes.mention(note);
                let id =
                    if is_first { format!(r#" id="mention-{number}""#) } else { String::new() };
                format!(r##"<sup><a{id} href="#note-{number}">{number}</a></sup>"##)
            }
            Inline::Speaker { name, initial, tone } => format!(
                r#"<span class="speaker" {}><span class="mark" aria-hidden="true">{}</span>{}</span>"#,
                toned(*tone),
                escaped(&initial.to_string()),
                self.line(name)
            ),
            Inline::Link { text, .. } if !self.has_links => self.line(text),
            Inline::Link { text, index, tone } => {
                format!(r##"<a href="#turn-{index}" {}>{}</a>"##, toned(*tone), self.line(text))
            }
        }
    }

    fn footnotes(&mut self) -> String {
        let notes = std::mem::take(&mut self.footnotes.0);
        let note = |(note, number): (&Line, usize)| {
            let note = self.line(note);
            format!("<li id=\"note-{number}\">{note} <a href=\"#mention-{number}\">Back</a></li>\n")
        };
        let notes: String = notes.iter().zip(1..).map(note).collect();
        element("ol", r#" class="footnotes" aria-label="Sources""#, &notes)
    }
}

//! Markdown as a flat list of blocks, as a tree, or as an outline of its headings.

use std::ops::{Range, RangeInclusive};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::one_line;

/// Marks inside more marks than this get no text, so that nesting cannot multiply it.
const MOST_NESTED_SPANS: usize = 4;
/// What lies deeper in a tree is text, so that a walk of it cannot run out of stack.
const MOST_NESTED_NODES: usize = 24;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Heading(usize),
    Paragraph,
    Quote,
    Item,
    /// The first row of a table.
    Header,
    Row,
    Code,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Style {
    Bold,
    Italic,
    Code,
    /// With its address.
    Link(String),
}

#[derive(Debug, Clone)]
pub struct Span {
    pub style: Style,
    pub text: String,
}

#[derive(Debug, Clone)]
pub struct Block {
    pub kind: Kind,
    pub line: usize,
    /// Of its words in the source, with their marks.
    pub range: Range<usize>,
    /// How many lists it stands in.
    pub lists: usize,
    /// On one line, without marks or comments. A row has `|` before each cell.
    pub text: String,
    pub spans: Vec<Span>,
}

impl Block {
    /// A block belongs to the nearest one before it that is less deep.
    pub fn depth(&self) -> usize {
        match self.kind {
            Kind::Heading(level) => level,
            Kind::Item => 6 + 2 * self.lists,
            _ => 7 + 2 * self.lists,
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        let row = self.text.strip_prefix('|').unwrap_or(&self.text);
        row.trim_end_matches('|').split('|').map(str::trim)
    }

    /// The words in bold at the very start.
    pub fn bold_start(&self) -> Option<&str> {
        let bold = self.spans.iter().find(|span| span.style == Style::Bold)?;
        self.text.trim_start_matches(['|', ' ']).starts_with(&bold.text).then_some(&bold.text)
    }
}

/// People put entries on consecutive lines with no mark at all, so `opens` is given a block and
/// the line that would carry it on, and says whether that starts a block instead.
pub fn blocks(source: &str, opens: impl Fn(&Block, &Block) -> bool) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    for (mut line, is_wrapped) in lines(source) {
        line.text = one_line(&line.text);
        if line.spans.iter().all(|span| span.style != Style::Code) {
            // Bold that CommonMark does not accept, as in "**Lens:**text".
            line.text = line.text.replace("**", "");
        }
        let is_indented = source[..line.range.start].ends_with([' ', '\t']);
        // CommonMark knows neither a word processor's bullets nor a table without a header.
        match (line.kind, bullet(&source[line.range.clone()]).and(bullet(&line.text))) {
            (Kind::Paragraph, Some(item)) => {
                (line.kind, line.text) = (Kind::Item, item.to_owned());
                line.lists = line.lists.max(1 + usize::from(is_indented));
            }
            (Kind::Paragraph, None) if line.text.starts_with('|') => line.kind = Kind::Row,
            _ => {}
        }
        let may_go_on = is_wrapped && matches!(line.kind, Kind::Paragraph | Kind::Quote);
        match blocks.last_mut() {
            Some(last) if may_go_on && (line.lists > 0 && is_indented || !opens(last, &line)) => {
                last.text.extend([" ", &line.text]);
                last.spans.append(&mut line.spans);
                last.range.end = line.range.end;
            }
            _ => blocks.push(line),
        }
    }
    blocks
}

/// A block for each line, and whether it carries on the one before.
fn lines(source: &str) -> Vec<(Block, bool)> {
    let breaks: Vec<_> = source.match_indices('\n').map(|(at, _)| at).collect();
    let (mut lines, mut spans) = (Vec::<(Block, bool)>::new(), Vec::<Span>::new());
    let (mut kind, mut lists, mut quotes, mut in_comment) = (None, 0, 0, false);
    // `None` within a line. Between lines, whether the next carries on the last.
    let mut gap = Some(false);
    for (event, range) in Parser::new_ext(source, Options::ENABLE_TABLES).into_offset_iter() {
        let line = 1 + breaks.partition_point(|&at| at < range.start);
        let (text, opened, closes) = match &event {
            Event::Text(text) => (&**text, None, false),
            Event::Code(code) => (&**code, Some(Style::Code), true),
            Event::Html(html) | Event::InlineHtml(html)
                if in_comment || html.starts_with("<!--") =>
            {
                in_comment = !html.contains("-->");
                let after = html.split_once("-->").map(|(_, after)| after);
                let Some(after) = after.filter(|after| !after.trim().is_empty()) else { continue };
                (after, None, false)
            }
            Event::Html(html) | Event::InlineHtml(html) => (&**html, None, false),
            Event::Start(Tag::Strong) => ("", Some(Style::Bold), false),
            Event::Start(Tag::Emphasis) => ("", Some(Style::Italic), false),
            Event::Start(Tag::Link { dest_url, .. }) => {
                ("", Some(Style::Link(dest_url.to_string())), false)
            }
            Event::End(TagEnd::Strong | TagEnd::Emphasis | TagEnd::Link) => ("", None, true),
            Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => continue,
            Event::Start(Tag::TableCell) if kind.is_some() => (" | ", None, false),
            Event::End(TagEnd::TableCell) => continue,
            Event::SoftBreak | Event::HardBreak => ("\n", None, false),
            _ => {
                gap = Some(false);
                match event {
                    Event::Start(Tag::List(_)) => lists += 1,
                    Event::End(TagEnd::List(_)) => lists -= 1,
                    Event::Start(Tag::BlockQuote(_)) => quotes += 1,
                    Event::End(TagEnd::BlockQuote(_)) => quotes -= 1,
                    Event::Start(Tag::Item) => kind = Some(Kind::Item),
                    Event::Start(Tag::TableHead) => kind = Some(Kind::Header),
                    Event::Start(Tag::TableRow) if source[range.clone()].contains('|') => {
                        kind = Some(Kind::Row)
                    }
                    // Indented text is seldom meant as code.
                    Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => {
                        kind = Some(Kind::Code)
                    }
                    Event::End(TagEnd::Heading(level)) => {
                        // Dashes under a sentence are meant as a rule.
                        if let Some((last, _)) = lines.last_mut()
                            && range.contains(&last.range.start)
                            && (source[range].starts_with('#') || !last.text.ends_with('.'))
                        {
                            last.kind = Kind::Heading(level as usize);
                        }
                    }
                    Event::End(_) => kind = None,
                    _ => {}
                }
                continue;
            }
        };
        if let Some(is_wrapped) = gap.take() {
            let unmarked = if quotes > 0 { Kind::Quote } else { Kind::Paragraph };
            let kind = kind.filter(|_| !is_wrapped).unwrap_or(unmarked);
            let (range, text, spans) = (range.clone(), String::new(), Vec::new());
            lines.push((Block { kind, line, range, lists, text, spans }, is_wrapped));
        }
        let Some((last, _)) = lines.last_mut() else { continue };
        spans.extend(opened.map(|style| Span { style, text: String::new() }));
        for span in spans.iter_mut().take(MOST_NESTED_SPANS) {
            span.text.push_str(text.trim_end_matches('\n'));
            span.text.extend(text.ends_with('\n').then_some(' '));
        }
        last.spans.extend(spans.pop_if(|_| closes));
        last.text.push_str(text);
        last.range.end = range.end.max(last.range.start);
        if text.ends_with('\n') && last.kind != Kind::Code {
            gap = Some(!last.text.trim().is_empty());
        }
    }
    lines
}

#[derive(Debug, Clone, PartialEq)]
pub enum Node {
    /// Also a link, an image or HTML, as it was written.
    Text(String),
    Code(String),
    /// The end of a line.
    Break,
    Marked(Mark, Vec<Node>),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Mark {
    Bold,
    Italic,
    Heading,
    Paragraph,
    Quote,
    List,
    /// With its number.
    Item(Option<u32>),
    Table,
    Row,
    Cell,
    /// Code, with what follows its opening fence.
    Fenced(String),
}

/// For showing a text again. It keeps every word, also those that CommonMark passes over: a link's
/// definition, or a cell too many.
pub fn tree(source: &str) -> Vec<Node> {
    let passed_over = |range: Range<usize>| {
        let words = source.get(range).filter(|words| words.contains(char::is_alphanumeric));
        let lines =
            words.into_iter().flat_map(|words| words.trim_matches([' ', '\n', '|']).lines());
        lines.flat_map(|line| [Node::Break, Node::Text(line.into()), Node::Break])
    };
    let (mut nodes, mut outer, mut done) = (Vec::new(), Vec::new(), 0);
    let mut events = Parser::new_ext(source, Options::ENABLE_TABLES).into_offset_iter();
    while let Some((event, range)) = events.next() {
        let at = if matches!(event, Event::End(_)) { range.end } else { range.start };
        nodes.extend(passed_over(done..at));
        let written = source.get(range.clone()).unwrap_or_default();
        let mut read = range.end;
        match event {
            Event::Start(tag) => match mark(&tag, written) {
                Some((mark, length)) if outer.len() < MOST_NESTED_NODES => {
                    outer.push((mark, std::mem::take(&mut nodes)));
                    read = range.start + length;
                }
                _ => {
                    let mut depth = 1;
                    events.find(|(event, _)| {
                        depth += i32::from(matches!(event, Event::Start(_)));
                        depth -= i32::from(matches!(event, Event::End(_)));
                        depth == 0
                    });
                    nodes.push(Node::Text(written.into()));
                }
            },
            Event::End(_) => {
                let Some((mark, before)) = outer.pop() else { continue };
                let inside = std::mem::replace(&mut nodes, before);
                nodes.push(Node::Marked(mark, inside));
            }
            Event::Code(code) => nodes.push(Node::Code(code.to_string())),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                nodes.push(Node::Text(text.to_string()))
            }
            _ => nodes.push(Node::Break),
        }
        done = done.max(read);
    }
    nodes.extend(passed_over(done..source.len()));
    nodes
}

/// With the length of the words in its opening. None for what is to stay as it was written.
fn mark(tag: &Tag, written: &str) -> Option<(Mark, usize)> {
    let mark = match tag {
        Tag::Item => {
            let length = written.find(['.', ')', '-', '+', '*'])?;
            let number = written[..length].trim_start_matches(|c: char| !c.is_ascii_digit());
            return Some((Mark::Item(number.parse().ok()), length));
        }
        // Indented text is seldom meant as code, nor is all that follows a stray fence.
        Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
            let (opening, rest) = written.split_once('\n')?;
            let is_closed = ["```", "~~~"].iter().any(|fence| rest.trim_end().ends_with(fence));
            return is_closed.then(|| (Mark::Fenced(info.to_string()), opening.len()));
        }
        Tag::Paragraph | Tag::HtmlBlock | Tag::CodeBlock(_) => Mark::Paragraph,
        Tag::Strong => Mark::Bold,
        Tag::Emphasis => Mark::Italic,
        Tag::Heading { .. } => Mark::Heading,
        Tag::BlockQuote(_) => Mark::Quote,
        Tag::List(_) => Mark::List,
        Tag::Table(_) => Mark::Table,
        Tag::TableHead | Tag::TableRow => Mark::Row,
        Tag::TableCell => Mark::Cell,
        _ => return None,
    };
    Some((mark, 0))
}

/// A heading, and the text up to the next one.
pub struct Part<'a> {
    /// 0 for what precedes the first heading.
    pub level: usize,
    pub title: String,
    pub line: usize,
    /// The offset of the heading's line.
    pub start: usize,
    pub text: &'a str,
}

/// Cuts the source at the headings of these levels whose lines begin with `#`.
pub fn outline(source: &str, levels: RangeInclusive<usize>) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    let mut last = Part { level: 0, title: String::new(), line: 1, start: 0, text: source };
    for (event, range) in Parser::new(source).into_offset_iter() {
        let Event::Start(Tag::Heading { level, .. }) = event else { continue };
        let start = source[..range.start].rfind(['\n', '\r']).map_or(0, |at| at + 1);
        let (level, heading) = (level as usize, &source[start..range.end]);
        if levels.contains(&level)
            && heading.trim_start().starts_with('#')
            && heading.lines().count() == 1
        {
            let line = last.line + source[last.start..start].matches('\n').count();
            last.text = &source[source.len() - last.text.len()..start];
            let next =
                Part { level, title: unmarked(heading), line, start, text: &source[range.end..] };
            parts.push(std::mem::replace(&mut last, next));
        }
    }
    parts.push(last);
    parts
}

/// All of it on one line, without marks.
pub fn unmarked(source: &str) -> String {
    let blocks = blocks(source, |_, _| false);
    one_line(&blocks.iter().flat_map(|block| [&*block.text, " "]).collect::<String>())
}

/// What follows the mark, if the line is an item of a list.
pub fn bullet(line: &str) -> Option<&str> {
    let numbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = match numbered.len() < line.len() {
        true => numbered.strip_prefix(['.', ')']),
        false => line.strip_prefix(['-', '*', '+', '•', '◦', '▪', '·', '–']),
    };
    rest.filter(|rest| rest.starts_with(char::is_whitespace)).map(str::trim_start)
}

/// The text before the second line of `---` and the text after it, if it begins with such a line.
pub fn front_matter(source: &str) -> Option<(&str, &str)> {
    let mut lines = source.trim_start().split_inclusive('\n');
    let is_fence = |line: &&str| line.trim_end() == "---";
    let opening = lines.next().filter(is_fence)?;
    let inside: usize = lines.take_while(|line| !is_fence(line)).map(str::len).sum();
    let (front, rest) =
        source.split_at(source.len() - source.trim_start().len() + opening.len() + inside);
    Some((front, rest.strip_prefix("---")?))
}

/// Without the fence that comes along from a chat or a README. Lines keep their numbers.
pub fn unfenced(source: &str) -> String {
    let inside = || {
        let (before, rest) =
            source.split_once("```").filter(|(before, _)| before.trim().is_empty())?;
        let fenced = rest.trim_end().strip_suffix("```")?.trim_end_matches('`');
        let (_language, inside) = fenced.split_once('\n')?;
        Some(format!("{before}\n{inside}"))
    };
    inside().unwrap_or_else(|| source.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_are_read_as_people_type_them() {
        let source = "Plan\n====\nIt holds a `Vec<T>`\nof <T>.\n---\n<!--\n- off\n-->\n• One\n  ◦ **Two**\n\n\
            | a | b |\n\n    - Three\n\n```\n# x\n```";
        let read = blocks(source, |_, _| false).into_iter().map(|block| {
            let text: String = block.cells().collect();
            format!("{} {:?} {}: {text}", block.line, block.kind, block.lists)
        });
        let expected = "1 Heading(1) 0: Plan/3 Paragraph 0: It holds a Vec<T> of <T>./9 Item 1: One/\
            10 Item 2: Two/12 Row 0: ab/14 Item 2: Three/17 Code 0: # x";
        assert_eq!(read.collect::<Vec<_>>().join("/"), expected);
    }

    #[test]
    fn an_outline_passes_over_code_quotations_and_rules() {
        let rest = "a\n---\n### b\n> ## c\n~~~\n## d\n~~~\n";
        let source = format!("x\n## *One* ##\n{rest}");
        let parts = outline(&source, 2..=2);
        let parts: Vec<_> = parts.iter().map(|part| (part.line, &*part.title, part.text)).collect();
        assert_eq!(parts, [(1, "", "x\n"), (2, "One", rest)]);
    }
}

//! Markdown as people type it, which is looser than CommonMark: any bullet, any dash, and
//! entries on consecutive lines with no mark at all.

use crate::text;

const DASHES: [char; 7] = ['-', '—', '–', '―', '‒', '−', '‑'];
const BULLETS: [char; 9] = ['-', '*', '+', '•', '◦', '▪', '·', '–', '—'];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Heading(usize),
    Paragraph,
    Quote,
    Bullet,
    /// The first row of a table.
    Header,
    Row,
}

pub struct Block {
    pub kind: Kind,
    pub line: usize,
    indent: usize,
    /// On one line and without the block's own mark, but with its emphasis and links.
    pub text: String,
}

impl Block {
    /// A block belongs to the nearest one before it that is less deep.
    pub fn depth(&self) -> usize {
        match self.kind {
            Kind::Heading(level) => level,
            Kind::Bullet => 8 + self.indent,
            _ => 7 + self.indent,
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        let row = self.text.strip_prefix('|').unwrap_or(&self.text);
        row.split('|').map(str::trim)
    }

    /// Tells an agent of another tool which files to open, and would only confuse a reviewer.
    fn is_loading_note(&self) -> bool {
        let names_files = self.text.contains(".md");
        let text = self.text.to_lowercase().replace("load-", "");
        let is_addressed = text::mentions(&text, &["voice", "voices", "profile", "profiles"]);
        text::mentions(&text, &["load", "loads", "loaded"])
            && match self.kind {
                Kind::Quote => names_files || is_addressed,
                Kind::Paragraph => names_files || text::mentions(&text, &["loads this"]),
                _ => false,
            }
    }
}

/// `opens` says whether a line without a mark starts a block, though it follows another directly.
pub fn blocks(source: &str, opens: impl Fn(&str) -> bool) -> Vec<Block> {
    let source = uncommented(&text::plain(source)).replace('\t', "    ");
    let (mut blocks, mut is_open) = (Vec::<Block>::new(), false);
    for (line, whole) in (1..).zip(source.lines()).skip(front_matter(&source)) {
        let (mut kind, content) = marked(whole.trim());
        let indent = whole.chars().take_while(|c| c.is_whitespace()).count();
        let last = blocks.last_mut().filter(|_| is_open);
        if !content.contains(char::is_alphanumeric) || content.starts_with("```") {
            let is_rule = |mark| content.len() > 2 && content.chars().all(|c| c == mark);
            let underline = ['=', '-'].into_iter().position(is_rule);
            match last {
                Some(last) if content.contains('|') && last.text.contains('|') => {
                    last.kind = Kind::Header;
                    continue;
                }
                Some(last) if last.kind == Kind::Paragraph && last.line + 1 == line => {
                    last.kind = underline.map_or(last.kind, |at| Kind::Heading(at + 1));
                }
                _ => {}
            }
            is_open = false;
            continue;
        }
        match (last, kind) {
            (Some(Block { kind: Kind::Header | Kind::Row, .. }), Kind::Paragraph) => {
                kind = if content.contains('|') { Kind::Row } else { kind };
            }
            (Some(Block { kind: Kind::Heading(_), .. }), _) => {}
            (Some(last), Kind::Paragraph | Kind::Quote)
                if (kind == Kind::Paragraph || last.kind == Kind::Quote)
                    && (indent > last.indent || !opens(content)) =>
            {
                last.text.extend([" ", content]);
                continue;
            }
            _ => {}
        }
        blocks.push(Block { kind, line, indent, text: content.to_owned() });
        is_open = true;
    }
    blocks
}

/// The plain title, and the blocks after it and after any note on loading.
pub fn titled(blocks: Vec<Block>) -> (String, Vec<Block>) {
    let mut blocks = blocks.into_iter().peekable();
    let title = blocks.next_if(|block| block.kind == Kind::Heading(1));
    let title = title.map(|block| unmarked(&block.text)).unwrap_or_default();
    (title, blocks.skip_while(Block::is_loading_note).collect())
}

fn marked(line: &str) -> (Kind, &str) {
    let title = line.trim_start_matches('#');
    let numbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let bullet = match line.len() - numbered.len() {
        0 => line.strip_prefix(BULLETS),
        1 | 2 => numbered.strip_prefix(['.', ')']),
        _ => None,
    };
    if title.len() < line.len() && title.starts_with(char::is_whitespace) {
        let level = (line.len() - title.len()).min(6);
        (Kind::Heading(level), title.trim_end_matches(" #").trim())
    } else if let Some(item) = bullet.filter(|item| item.starts_with([' ', '\u{202f}'])) {
        (Kind::Bullet, item.trim())
    } else if line.starts_with('>') {
        (Kind::Quote, line.trim_start_matches(['>', ' ']))
    } else if line.starts_with('|') {
        (Kind::Row, line)
    } else {
        (Kind::Paragraph, line)
    }
}

/// How many lines it takes.
fn front_matter(source: &str) -> usize {
    let lines: Vec<_> = source.lines().map(str::trim_end).collect();
    match &lines[..] {
        ["---", first, rest @ ..] if first.starts_with(char::is_lowercase) => {
            rest.iter().position(|line| *line == "---").map_or(0, |end| end + 3)
        }
        _ => 0,
    }
}

/// Keeps the line breaks of each HTML comment, so that line numbers stay those of the file.
fn uncommented(mut source: &str) -> String {
    let mut kept = String::new();
    while let Some((before, rest)) = source.split_once("<!--")
        && let Some((comment, after)) = rest.split_once("-->")
    {
        kept.push_str(before);
        kept.extend(comment.matches('\n'));
        source = after;
    }
    kept + source
}

/// The text around the first link, its words and its target.
pub fn link(text: &str) -> Option<[&str; 4]> {
    let (start, rest) = text.split_once("](")?;
    let ((before, words), (target, after)) = (start.rsplit_once('[')?, rest.split_once(')')?);
    Some([before, words, target, after])
}

/// Without emphasis, links or backticks, and with straight quotation marks.
pub fn unmarked(mut text: &str) -> String {
    let mut unlinked = String::new();
    while let Some([before, words, _, after]) = link(text) {
        unlinked.extend([before, words]);
        text = after;
    }
    let text = (unlinked + text).replace(['“', '”', '„', '«', '»'], "\"").replace(['‘', '’'], "'");
    let chars: Vec<_> = text.chars().collect();
    let (mut kept, mut in_code) = (vec![true; chars.len()], false);
    let mut open = [None, None];
    for (at, &c) in chars.iter().enumerate() {
        let before = at.checked_sub(1).map_or(' ', |at| chars[at]);
        let after = chars.get(at + 1).copied().unwrap_or(' ');
        let opener = &mut open[usize::from(c == '*')];
        match c {
            '`' => (kept[at], in_code) = (false, !in_code),
            '*' | '_' if in_code => {}
            '*' | '_' if before == c || after == c => kept[at] = false,
            // A lone mark is arithmetic or part of a name, unless it has a partner.
            '*' | '_' => match *opener {
                Some(start) if !before.is_whitespace() && !after.is_alphanumeric() => {
                    (kept[start], kept[at], *opener) = (false, false, None);
                }
                _ if !before.is_alphanumeric() && !after.is_whitespace() => *opener = Some(at),
                _ => {}
            },
            _ => {}
        }
    }
    let text: String = chars.iter().zip(kept).filter_map(|(c, kept)| kept.then_some(c)).collect();
    text::one_line(&text)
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

/// The words in bold at the very start, and the rest.
pub fn bold_start(text: &str) -> Option<(&str, &str)> {
    ["**", "__"].iter().find_map(|mark| text.strip_prefix(mark)?.split_once(mark))
}

/// "Name — role", "Name: role", "Name, role" or "Name (role)".
pub fn name_and_role(text: &str) -> (&str, &str) {
    let end = dividers(text).next().into_iter().chain(text.find(['(', ','])).min();
    let (name, rest) = text.split_at(end.unwrap_or(text.len()));
    let role = rest.trim_matches(|c| is_divider(c) || matches!(c, ' ' | ',' | ';' | '.'));
    let inner = role.strip_prefix('(').and_then(|role| role.strip_suffix(')'));
    (name.trim(), inner.unwrap_or(role).trim())
}

//! What an export says, apart from how it is written. Text in here is only ever text: the Markdown
//! and HTML writers alone make markup, and they escape all the rest.

use conclave_text as text;

use crate::diagram::Diagram;

#[derive(Debug, Clone)]
pub enum Block {
    Heading(usize, Line),
    Paragraph(Line),
    Quote(Vec<Block>),
    Bullets(Vec<Line>),
    Numbered(Vec<Line>),
    /// A list whose items hold blocks. Each has its own number, or none has.
    List(Vec<(Option<u32>, Vec<Block>)>),
    /// The first row is the head.
    Table(Vec<Vec<Line>>),
    Code(String),
    Diagram(Diagram),
    Rule,
    /// Blocks that a page sets apart. Markdown writes them as they are.
    Part(Part, Vec<Block>),
}

#[derive(Debug, Clone, Copy)]
pub enum Part {
    Opening,
    Notice,
    Result,
    /// A seat's or the user's words.
    Turn(Target),
    /// The moderator's.
    Aside(Target),
    /// The turns that a result rests on.
    Basis,
    Colophon,
}

/// A turn or a remark that can be linked to.
#[derive(Debug, Clone, Copy)]
pub struct Target {
    /// Its position among all that people read.
    pub index: usize,
    pub tone: Tone,
}

/// A seat's place at the table, which gives it its colour and its mark.
pub type Tone = Option<usize>;

#[derive(Debug, Clone, PartialEq)]
pub enum Inline {
    Text(String),
    /// Holds nothing that could end a code span or a table's cell.
    Code(String),
    Strong(Line),
    Emphasis(Line),
    Footnote(Line),
    Speaker {
        name: Line,
        initial: char,
        tone: Tone,
    },
    Link {
        text: Line,
        index: usize,
        tone: Tone,
    },
}

/// Words without a line break, and with no space at either end.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Line(pub Vec<Inline>);

impl<T: AsRef<str>> From<T> for Line {
    fn from(text: T) -> Self {
        Self::default().and(&text::one_line(text.as_ref()))
    }
}

impl Line {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Needs a space or the line's end on both sides, or Markdown would not see it.
    pub fn strong(self) -> Self {
        if self.is_empty() { self } else { Self(vec![Inline::Strong(self)]) }
    }

    /// The same holds as for `strong`.
    pub fn emphasised(self) -> Self {
        if self.is_empty() { self } else { Self(vec![Inline::Emphasis(self)]) }
    }

    /// Goes on after a space.
    pub fn then(self, more: impl Into<Self>) -> Self {
        Self::joined([self, more.into()], " ")
    }

    pub fn joined(lines: impl IntoIterator<Item = Self>, between: &str) -> Self {
        let mut all = Self::default();
        for line in lines.into_iter().filter(|line| !line.is_empty()) {
            all = if all.is_empty() { all } else { all.and(between) };
            all.0.extend(line.0);
        }
        all
    }

    /// "A", "A and B", "A, B and C".
    pub fn listed(mut lines: Vec<Self>) -> Self {
        let last = lines.pop().unwrap_or_default();
        Self::joined([Self::joined(lines, ", "), last], " and ")
    }

    /// Goes on at once with part of a line. A plain name between backticks stays code.
    pub fn and(mut self, text: &str) -> Self {
        let parts: Vec<_> = text.split('`').collect();
        let is_name = |part: &&str| {
            !part.is_empty()
                && part.trim() == *part
                && !part.contains(['|', '\\', '<', '>', '[', ']', '$', '%'])
        };
        let apart = parts.iter().skip(1).rev().skip(1).all(|part| !part.is_empty());
        if parts.len() % 2 == 0 || !apart || !parts.iter().skip(1).step_by(2).all(is_name) {
            self.push_prose(text);
            return self;
        }
        for pair in parts.chunks(2) {
            self.push_prose(pair[0]);
            self.push(pair.get(1).unwrap_or(&""), true);
        }
        self
    }

    /// Goes on at once with code, or with text where that could end the span or act in Obsidian.
    pub fn and_code(mut self, code: &str) -> Self {
        match ["`", "|", "%%", "$="].iter().any(|mark| code.contains(mark)) {
            true => self.push_prose(code),
            false => self.push(code, true),
        }
        self
    }

    /// GitHub makes a link of a mail address however it is escaped, but not of one in code.
    fn push_prose(&mut self, text: &str) {
        let outside = |c: char| !c.is_ascii_alphanumeric() && !".+-_@".contains(c);
        for piece in text.split_inclusive(outside) {
            let word = piece.trim_end_matches(|c| outside(c) || c == '.');
            self.push(word, word.split_once('@').is_some_and(|(_, host)| host.contains('.')));
            self.push(&piece[word.len()..], false);
        }
    }

    fn push(&mut self, text: &str, is_code: bool) {
        match (self.0.last_mut(), is_code) {
            _ if text.is_empty() => {}
            (Some(Inline::Code(last)), true) | (Some(Inline::Text(last)), false) => *last += text,
            (_, true) => self.0.push(Inline::Code(text.into())),
            (_, false) => self.0.push(Inline::Text(text.into())),
        }
    }
}

pub fn heading(level: usize, title: impl Into<Line>) -> Block {
    Block::Heading(level, title.into())
}

pub fn paragraph(line: impl Into<Line>) -> Block {
    Block::Paragraph(line.into())
}

/// Each line of the text as a paragraph.
pub fn paragraphs(text: &str) -> Vec<Block> {
    text.lines().map(paragraph).collect()
}

pub fn quoted(text: &str) -> Block {
    Block::Quote(paragraphs(text))
}

/// "**Label.** Words"
pub fn labelled(label: &str, words: impl Into<Line>) -> Line {
    Line::from(label).strong().then(words)
}

/// Nothing, if there are no blocks.
pub fn under(title: &str, blocks: Vec<Block>) -> Vec<Block> {
    (!blocks.is_empty()).then(|| heading(2, title)).into_iter().chain(blocks).collect()
}

pub fn speaker(id: &str, name: &str, tone: Tone) -> Line {
    let letters = if tone.is_some() { id } else { name }.chars();
    let initial = letters.flat_map(char::to_uppercase).next().unwrap_or('?');
    Line(vec![Inline::Speaker { name: name.into(), initial, tone }])
}

/// Numbers footnotes in the order of their first mention. The same note keeps its number.
#[derive(Default)]
pub struct Footnotes(pub Vec<Line>);

impl Footnotes {
    /// Its number, and whether this is its first mention.
    pub fn mention(&mut self, note: &Line) -> (usize, bool) {
        let known = self.0.iter().position(|known| known == note);
        self.0.extend(known.is_none().then(|| note.clone()));
        (known.map_or(self.0.len(), |at| at + 1), known.is_none())
    }
}

//! Word documents, with tracked changes accepted and without running headers or comments.

mod numbering;
mod package;
mod styles;

use numbering::Numbering;
use package::{Attributes, Node, Package, damaged};
use styles::{Style, Styles};

use super::blocks::{Block, is_caption};
use super::draft::Draft;
use crate::FileError;

/// Deleted text, earlier formatting, tab stops, and the copy of a drawing kept for older programs.
const PASSED_OVER: &[&str] = &["del", "moveFrom", "pPrChange", "rPrChange", "tabs", "Fallback"];
/// The parts of an equation whose meaning lies in their layout.
const LAID_OUT: &[&str] = &[
    "f", "rad", "nary", "m", "d", "sSup", "sSub", "sSubSup", "sPre", "acc", "bar", "eqArr",
    "limLow", "limUpp",
];
/// In bytes.
const LONGEST_BOLD_HEADING: usize = 80;

#[derive(Default)]
struct Reader {
    draft: Draft,
    styles: Styles,
    numbering: Numbering,
    /// Of the open paragraph.
    style: Style,
    text: String,
    is_in_text: bool,
    /// Of the open run. Where it does not say whether it is bold, its paragraph's style does.
    is_hidden: bool,
    is_bold: Option<bool>,
    /// What the open paragraph's runs have said.
    boldness: Vec<Option<bool>>,
    /// Of the last heading that Word knows as one.
    heading_level: usize,
    /// How many drawings are open, and what the outermost holds.
    drawings: usize,
    drawing: Drawing,
    /// Of the open equation: where it starts in the text, and whether its meaning lies in its layout.
    equation_start: usize,
    is_laid_out: bool,
}

#[derive(Default)]
struct Drawing {
    description: String,
    /// The words in its text boxes.
    text: String,
    boxes: usize,
    has_picture: bool,
}

pub fn read(bytes: &[u8]) -> Result<Vec<Block>, FileError> {
    let mut package = Package::open(bytes)?;
    let body =
        ["word/document.xml", "word/document2.xml"].into_iter().find(|part| package.has(part));
    let body = body.ok_or_else(|| damaged("it has no word/document.xml"))?;
    let (styles, numbering) = (Styles::read(&mut package)?, Numbering::read(&mut package)?);
    let mut reader = Reader { styles, numbering, ..Reader::default() };
    for part in [body, "word/footnotes.xml", "word/endnotes.xml"] {
        package.visit(part, |node| {
            match node {
                Node::Open(tag, _) if PASSED_OVER.contains(&tag) => return false,
                Node::Open(tag, attributes) => reader.open(tag, &attributes),
                Node::Close(tag) => reader.close(tag),
                Node::Text(text) if reader.is_in_text => reader.write(text),
                Node::Text(_) => {}
            }
            true
        })?;
    }
    Ok(reader.draft.finish())
}

impl Reader {
    fn write(&mut self, text: &str) {
        if self.is_hidden {
            return;
        }
        if self.drawings > 0 {
            return self.drawing.text.push_str(text);
        }
        self.text.push_str(text);
        self.boldness.extend(text.contains(char::is_alphabetic).then_some(self.is_bold));
    }

    fn open(&mut self, tag: &str, attributes: &Attributes) {
        match tag {
            "r" => (self.is_hidden, self.is_bold) = (false, None),
            "vanish" => self.is_hidden = attributes.is_on(),
            "b" => self.is_bold = Some(attributes.is_on()),
            "t" => self.is_in_text = true,
            "tab" | "br" | "cr" => self.write(" "),
            "noBreakHyphen" => self.write("-"),
            "drawing" | "pict" | "object" => self.drawings += 1,
            _ if self.drawings > 0 => self.drawing.open(tag, attributes),
            "tbl" => self.draft.start_table(),
            "tc" => self.draft.start_cell(),
            "footnoteReference" => self.write(&format!("[{}]", attributes.get("id"))),
            "endnoteReference" => self.write(&format!("[e{}]", attributes.get("id"))),
            // Notes with a type are the rules that Word draws above the real ones.
            "footnote" | "endnote" if matches!(&*attributes.get("type"), "" | "normal") => {
                let series = if tag == "endnote" { "e" } else { "" };
                self.text = format!("[{series}{}] ", attributes.get("id"));
            }
            "oMath" => (self.equation_start, self.is_laid_out) = (self.text.len(), false),
            _ if attributes.is_math() => self.is_laid_out |= LAID_OUT.contains(&tag),
            _ => self.style.read(tag, attributes),
        }
    }

    fn close(&mut self, tag: &str) {
        match tag {
            "t" => self.is_in_text = false,
            "r" | "pPr" => self.is_hidden = false,
            "drawing" | "pict" | "object" => {
                self.drawings = self.drawings.saturating_sub(1);
                if self.drawings == 0 {
                    self.draft.attach(std::mem::take(&mut self.drawing).into_block());
                }
            }
            "p" if self.drawings > 0 => self.write(" "),
            _ if self.drawings > 0 => {}
            "p" => self.end_paragraph(),
            "tr" => self.draft.end_row(),
            "tbl" => self.draft.end_table(),
            "oMath" if self.is_laid_out => {
                self.text.truncate(self.text.floor_char_boundary(self.equation_start));
                self.write("[equation]");
                self.draft.attach(Block::Unread("Equation".into()));
            }
            _ => {}
        }
    }

    fn end_paragraph(&mut self) {
        let style = self.styles.resolve(std::mem::take(&mut self.style));
        let text = std::mem::take(&mut self.text);
        let level = style.list_level.unwrap_or(0);
        let list = style.list.as_deref().filter(|&list| list != "0");
        let number = list.and_then(|list| self.numbering.next(list, level));
        let boldness = std::mem::take(&mut self.boldness);
        // Many writers make a heading by hand, as a short line in bold.
        let looks_like_heading = !boldness.is_empty()
            && boldness.iter().all(|run| run.or(style.is_bold) == Some(true))
            && text.len() <= LONGEST_BOLD_HEADING
            && !text.trim_end().ends_with(['.', ':', '!'])
            && !is_caption(&text)
            && list.is_none();
        if !style.is_contents && !text.trim().is_empty() {
            self.heading_level = style.heading_level().unwrap_or(self.heading_level);
            if let Some(level) =
                style.heading_level().or(looks_like_heading.then_some(self.heading_level + 1))
            {
                self.draft.start_heading(level);
                self.draft.write(&(number.unwrap_or_default() + " "));
            } else if list.is_some() {
                self.draft.start_item(level, number.unwrap_or_else(|| "-".into()));
            }
            self.draft.write(&text);
        }
        self.draft.end_item();
    }
}

impl Drawing {
    fn open(&mut self, tag: &str, attributes: &Attributes) {
        match tag {
            "docPr" => self.description = attributes.get("descr"),
            "txbxContent" => self.boxes += 1,
            "blip" | "imagedata" => self.has_picture = true,
            _ => {}
        }
    }

    /// A lone text box is a note. The words of several are a diagram's labels, which say little without it.
    fn into_block(self) -> Block {
        if self.boxes == 1 && !self.has_picture {
            Block::Paragraph(self.text)
        } else {
            Block::Figure(self.description)
        }
    }
}

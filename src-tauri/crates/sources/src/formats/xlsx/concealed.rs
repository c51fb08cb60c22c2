//! What the library does not tell of a workbook: hidden rows and columns, words struck out within a cell, and what is drawn.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use office_oxide::xlsx::CellRef;

use crate::FileError;
use crate::formats::look::{Level, Look};
use crate::formats::package::{Node, Package};
use crate::formats::symbols::Font;

/// A cell's text, in parts that each have one look.
pub type Runs = Vec<(String, Look)>;

/// Of one sheet. Rows and columns are counted from 1.
#[derive(Default)]
pub struct Concealed {
    rows: HashSet<u32>,
    /// The first and last of each run of them, in order.
    columns: Vec<(u32, u32)>,
    /// By column and row, from 0.
    cells: HashMap<(u32, u32), Runs>,
    /// The cells whose formulas give text, which may be empty. An empty number was never worked out.
    worded: HashSet<(u32, u32)>,
    /// By cell. The library runs the figures of a comment's position into its words.
    pub comments: HashMap<String, Runs>,
    pub has_chart: bool,
    pub has_picture: bool,
}

impl Concealed {
    pub fn read(package: &mut Package, part: &str) -> Result<Self, FileError> {
        let (mut all, mut text, mut place) = (Self::default(), RichText::default(), None);
        package.visit(part, |node| {
            match node {
                Node::Open(tag @ ("row" | "col"), about) if about.is_true("hidden") => {
                    let number = |name| about.count(name) as u32;
                    match tag {
                        "row" => _ = all.rows.insert(number("r")),
                        _ => all.columns.push((number("min"), number("max"))),
                    }
                }
                Node::Open("c", about) => {
                    place = CellRef::parse(&about.get("r")).map(|cell| (cell.col, cell.row));
                    all.worded.extend(place.filter(|_| about.get("t") == "str"));
                }
                Node::Close("c") => all.cells.extend(place.zip(text.take())),
                other => return text.read(other),
            }
            true
        })?;
        all.columns.sort_unstable();
        for part in package.related(part)?.into_values().unique() {
            for drawn in package.related(&part)?.values() {
                all.has_chart |= drawn.contains("/charts/");
                all.has_picture |= drawn.contains("/media/");
            }
            if part.starts_with("xl/comments") {
                let mut cell = String::new();
                package.visit(&part, |node| {
                    match node {
                        Node::Open("comment", about) => cell = about.get("ref"),
                        Node::Close("comment") => {
                            all.comments.extend(text.take().map(|runs| (cell.clone(), runs)))
                        }
                        other => return text.read(other),
                    }
                    true
                })?;
            }
        }
        Ok(all)
    }

    pub fn hides(&self, cell: &CellRef) -> bool {
        let before = self.columns.partition_point(|&(first, _)| first <= cell.col + 1);
        self.rows.contains(&(cell.row + 1))
            || self.columns[..before].last().is_some_and(|&(_, last)| cell.col < last)
    }

    pub fn is_worded(&self, cell: &CellRef) -> bool {
        self.worded.contains(&(cell.col, cell.row))
    }

    pub fn runs(&self, cell: &CellRef) -> Option<&Runs> {
        self.cells.get(&(cell.col, cell.row))
    }
}

/// Those in parts, by their number.
pub fn shared_strings(package: &mut Package) -> Result<HashMap<u32, Runs>, FileError> {
    let (mut strings, mut text, mut number) = (HashMap::new(), RichText::default(), 0);
    package.visit("xl/sharedStrings.xml", |node| {
        let Node::Close("si") = node else { return text.read(node) };
        strings.extend(text.take().map(|runs| (number, runs)));
        number += 1;
        true
    })?;
    Ok(strings)
}

#[derive(Default)]
struct RichText {
    runs: Runs,
    is_in_text: bool,
}

impl RichText {
    fn read(&mut self, node: Node) -> bool {
        match (node, self.runs.last_mut()) {
            // Pronunciations.
            (Node::Open("rPh", _), _) => return false,
            (Node::Open("r", _), _) => self.runs.push(Default::default()),
            (Node::Open(tag, about), Some((_, look))) => match tag {
                // A run with a font of its own takes nothing from its cell's.
                "rPr" => look.is_struck = Some(false),
                "strike" => look.is_struck = Some(about.is_on()),
                "vertAlign" => look.level = Some(Level::named(&about.value())),
                "rFont" => look.font = Some(Font::named(&about.value())),
                _ => self.is_in_text = tag == "t",
            },
            (Node::Text(more), Some((text, _))) if self.is_in_text => text.push_str(more),
            (Node::Close(_), _) => self.is_in_text = false,
            _ => {}
        }
        true
    }

    fn take(&mut self) -> Option<Runs> {
        Some(std::mem::take(&mut self.runs)).filter(|runs| !runs.is_empty())
    }
}

//! Jupyter notebooks: each cell's source, and what it printed.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::blocks::Block;
use super::markdown;
use crate::FileError;

#[derive(Deserialize)]
struct Notebook {
    cells: Option<Vec<Cell>>,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    source: Lines,
    #[serde(default)]
    outputs: Vec<Output>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Output {
    text: Option<Lines>,
    data: Data,
    ename: String,
    evalue: String,
}

/// The same result in several forms.
#[derive(Default, Deserialize)]
struct Data {
    #[serde(rename = "text/markdown")]
    markdown: Option<Lines>,
    #[serde(rename = "text/plain")]
    plain: Option<Lines>,
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Lines {
    Whole(String),
    Apart(Vec<String>),
}

impl Lines {
    /// Without colour codes or the bytes of pictures.
    fn text(self) -> String {
        let text = match self {
            Self::Whole(text) => text,
            Self::Apart(lines) => lines.concat(),
        };
        markdown::without_data(&conclave_text::plain(&text))
    }
}

pub fn read(json: &str) -> Result<Vec<Block>, FileError> {
    let notebook: Notebook = serde_json::from_str(json)
        .map_err(|cause| FileError::Damaged { format: "notebook", cause: cause.to_string() })?;
    let advice = "open it in Jupyter and save it again";
    let cells = notebook
        .cells
        .ok_or(FileError::Unsupported { kind: "no notebook of today's format", advice })?;
    let mut blocks = Vec::new();
    for (number, cell) in (1..).zip(cells) {
        blocks.push(Block::Place(format!("cell {number}")));
        let source = cell.source.text();
        if cell.cell_type == "code" {
            blocks.push(Block::Code(source));
        } else {
            let images = markdown::images(&source);
            blocks.push(Block::Verbatim(source));
            blocks.extend(images.into_iter().map(|(description, _)| Block::Figure(description)));
        }
        blocks.extend(cell.outputs.into_iter().map(Output::into_block));
    }
    Ok(blocks)
}

impl Output {
    fn into_block(self) -> Block {
        let Self { text, data, ename, evalue } = self;
        let text = text.or(data.markdown).or(data.plain).map(Lines::text).unwrap_or_default();
        // Python prints only the name of an object that it draws, between angle brackets.
        let is_stand_in = text.is_empty() || text.starts_with('<') && text.ends_with('>');
        match text {
            _ if data.others.keys().any(|kind| kind.starts_with("image/")) => {
                Block::Figure(String::new())
            }
            _ if is_stand_in && !data.others.is_empty() => {
                Block::Unread("Interactive output".into())
            }
            _ if !ename.is_empty() => Block::Paragraph(format!("Error: {ename}: {evalue}")),
            text if text.is_empty() => Block::Verbatim(text),
            text => Block::Verbatim(format!("Output:\n```\n{}\n```", text.trim_end())),
        }
    }
}

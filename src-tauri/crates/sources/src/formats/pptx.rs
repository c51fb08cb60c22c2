//! PowerPoint presentations, cited by slide, with their speaker's notes and comments.

use std::io::Cursor;

use office_oxide::pptx::shape::{BulletStyle, GraphicContent, Shape, Table, TextBody, TextContent};
use office_oxide::pptx::{PptxDocument, Slide};

use super::blocks::Block;
use super::draft::Draft;
use super::look::Look;
use super::package::Package;
use super::symbols::Font;
use crate::FileError;

pub fn read(package: &mut Package, bytes: &[u8]) -> Result<Vec<Block>, FileError> {
    let deck = PptxDocument::from_reader(Cursor::new(bytes)).map_err(|why| package.damaged(why))?;
    let mut draft = Draft::default();
    for (number, slide) in (1..).zip(&deck.slides) {
        draft.start_place(format!("slide {number}"));
        if slide.hidden {
            draft.name("Hidden slide");
        } else {
            add_slide(&mut draft, slide)?;
        }
    }
    draft.finish()
}

fn add_slide(draft: &mut Draft, slide: &Slide) -> Result<(), FileError> {
    if slide.parse_error.is_some() {
        draft.name("Damaged slide");
    }
    add_shapes(draft, &slide.shapes);
    if let Some(notes) = &slide.notes {
        let mut aside = Draft::aside();
        add_text(&mut aside, notes, false);
        draft.attach_aside("[Speaker's notes: ", aside.finish()?, "]");
    }
    for comment in slide.comments() {
        let author = comment.author.as_deref().unwrap_or_default();
        draft.attach_comment(author, vec![Block::Paragraph(comment.text.clone())]);
    }
    Ok(())
}

fn role(shape: &Shape) -> &str {
    let Shape::AutoShape(shape) = shape else { return "" };
    shape.placeholder.as_ref().map_or("", |place| place.ph_type.as_deref().unwrap_or("body"))
}

/// The title first, and the rest in the order in which a screen reader takes them.
fn add_shapes(draft: &mut Draft, shapes: &[Shape]) {
    let is_title = |shape: &&Shape| matches!(role(shape), "title" | "ctrTitle");
    let (titles, others): (Vec<_>, Vec<_>) = shapes.iter().partition(is_title);
    for shape in titles.into_iter().chain(others).filter(|shape| role(shape) != "sldNum") {
        match shape {
            Shape::AutoShape(text) => {
                if is_title(&shape) {
                    draft.start_heading(1);
                }
                text.text_body.iter().for_each(|body| add_text(draft, body, role(shape) == "body"));
            }
            Shape::Picture(picture) if picture.media.is_some() => draft.name("Recording"),
            Shape::Picture(picture) => {
                draft.attach(Block::Figure(picture.alt_text.clone().unwrap_or_default()));
            }
            Shape::Group(group) => add_shapes(draft, &group.children),
            Shape::GraphicFrame(frame) => match &frame.content {
                GraphicContent::Table(table) => add_table(draft, table),
                GraphicContent::Text(lines) => {
                    draft.write(&format!("[Chart or diagram: {}]", lines.join("; ")));
                    draft.name("The look of a chart or diagram");
                }
                _ => draft.name("Embedded document"),
            },
            _ => {}
        }
        draft.end_item();
    }
}

fn add_table(draft: &mut Draft, table: &Table) {
    draft.start_table();
    for row in &table.rows {
        for cell in row.cells.iter().filter(|cell| !cell.h_merge && !cell.v_merge) {
            draft.start_cell(cell.grid_span as usize, cell.row_span as usize);
            cell.text_body.iter().for_each(|body| add_text(draft, body, false));
        }
        draft.end_row();
    }
    draft.end_table();
}

/// The body of a slide has bullets unless it says otherwise.
fn add_text(draft: &mut Draft, body: &TextBody, has_bullets: bool) {
    let mut counts = Vec::new();
    for paragraph in &body.paragraphs {
        let depth = paragraph.level.min(8) as usize;
        counts.resize(depth + 1, 0_u32);
        match &paragraph.bullet {
            Some(BulletStyle::AutoNum { start_at, .. }) if !paragraph.content.is_empty() => {
                let number = start_at.unwrap_or(1).saturating_add(counts[depth]);
                counts[depth] += 1;
                draft.start_item(depth, format!("{number}."));
            }
            Some(BulletStyle::None) => {}
            None if !has_bullets => {}
            _ => draft.start_item(depth, "-".into()),
        }
        for content in &paragraph.content {
            match content {
                TextContent::Run(run) => {
                    let look = Look {
                        is_struck: Some(run.strikethrough),
                        is_raised: run.baseline.map(|rise| rise > 0),
                        font: run.font_name.as_deref().map(Font::named),
                        is_hidden: None,
                    };
                    draft.write_as(&run.text, look);
                }
                TextContent::Field(field) => draft.write(&field.text),
                _ => draft.write(" "),
            }
        }
        draft.end_item();
    }
}

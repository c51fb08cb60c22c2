//! PowerPoint presentations, cited by slide, with their speaker's notes and comments.

mod concealed;

use std::collections::HashMap;
use std::io::Cursor;

use office_oxide::pptx::shape::{BulletStyle, GraphicContent, Shape, Table, TextBody, TextContent};
use office_oxide::pptx::{PptxDocument, Slide};

use concealed::Concealed;

use super::blocks::Block;
use super::draft::Draft;
use super::look::{HIDDEN, Level, Look};
use super::numbering::{format_of, spell};
use super::package::Package;
use super::symbols::Font;
use crate::FileError;

/// In one shape. Each is looked for in every paragraph.
const MOST_EQUATIONS: usize = 200;

/// What is known of a slide beside its shapes.
struct Stage {
    concealed: HashMap<u32, Concealed>,
    /// Its width and height.
    size: Option<(i64, i64)>,
}

pub fn read(package: &mut Package, bytes: &[u8]) -> Result<Vec<Block>, FileError> {
    let deck = PptxDocument::from_reader(Cursor::new(bytes)).map_err(|why| package.damaged(why))?;
    let mut parts = package.related("ppt/presentation.xml")?;
    let size = deck.presentation.slide_size.as_ref().map(|size| (size.cx, size.cy));
    let mut draft = Draft::default();
    for (at, slide) in deck.slides.iter().enumerate() {
        draft.start_place(format!("slide {}", at + 1));
        let part = deck.presentation.slides.get(at).and_then(|id| parts.remove(&id.rel_id));
        match concealed::read(package, &part.unwrap_or_default()) {
            _ if slide.hidden => draft.name("Hidden slide"),
            Ok(concealed) if slide.parse_error.is_none() => {
                add_slide(&mut draft, slide, &Stage { concealed, size })?;
            }
            _ => draft.name("Damaged slide"),
        }
    }
    draft.finish()
}

fn add_slide(draft: &mut Draft, slide: &Slide, stage: &Stage) -> Result<(), FileError> {
    add_shapes(draft, &slide.shapes, stage, stage.size);
    if let Some(notes) = &slide.notes {
        let mut aside = Draft::aside();
        add_text(&mut aside, notes, false, &[]);
        draft.attach_speakers_notes(aside.finish()?);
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
/// A group's shapes have their own coordinates, and so no `bounds`.
fn add_shapes(draft: &mut Draft, shapes: &[Shape], stage: &Stage, bounds: Option<(i64, i64)>) {
    let is_title = |shape: &&Shape| matches!(role(shape), "title" | "ctrTitle");
    let (titles, others): (Vec<_>, Vec<_>) = shapes.iter().partition(is_title);
    let plain = Concealed::default();
    for shape in titles.into_iter().chain(others).filter(|shape| role(shape) != "sldNum") {
        let (id, position) = match shape {
            Shape::AutoShape(it) => (it.id, &it.position),
            Shape::Picture(it) => (it.id, &it.position),
            Shape::Group(it) => (it.id, &it.position),
            Shape::GraphicFrame(it) => (it.id, &it.position),
            _ => continue,
        };
        let is_off_slide = position.as_ref().zip(bounds).is_some_and(|(at, (width, height))| {
            at.x > width
                || at.y > height
                || at.x.saturating_add(at.cx) < 0
                || at.y.saturating_add(at.cy) < 0
        });
        let concealed = stage.concealed.get(&id).unwrap_or(&plain);
        match shape {
            _ if concealed.is_hidden || is_off_slide => draft.name(HIDDEN),
            // The library lists a chart's values without their gaps, and so under the wrong labels.
            _ if concealed.is_chart => draft.name("Chart"),
            Shape::AutoShape(text) => {
                if is_title(&shape) {
                    draft.start_heading(1);
                }
                if let Some(body) = &text.text_body {
                    add_text(draft, body, role(shape) == "body", &concealed.equations);
                }
            }
            Shape::Picture(picture) if picture.media.is_some() => draft.name("Recording"),
            Shape::Picture(picture) => {
                draft.attach(Block::Figure(picture.alt_text.clone().unwrap_or_default()));
            }
            Shape::Group(group) => add_shapes(draft, &group.children, stage, None),
            Shape::GraphicFrame(frame) => match &frame.content {
                GraphicContent::Table(table) => add_table(draft, table, &concealed.equations),
                GraphicContent::Text(lines) => {
                    draft.write(&format!("[Diagram: {}]", lines.join("; ")));
                    draft.name("The layout of a diagram");
                }
                _ => draft.name("Embedded document"),
            },
            _ => {}
        }
        draft.end_item();
    }
}

fn add_table(draft: &mut Draft, table: &Table, equations: &[String]) {
    draft.start_table();
    for row in &table.rows {
        for cell in row.cells.iter().filter(|cell| !cell.h_merge && !cell.v_merge) {
            draft.start_cell(cell.grid_span as usize, cell.row_span as usize);
            cell.text_body.iter().for_each(|body| add_text(draft, body, false, equations));
        }
        draft.end_row();
    }
    draft.end_table();
}

/// The body of a slide has bullets unless it says otherwise.
fn add_text(draft: &mut Draft, body: &TextBody, has_bullets: bool, equations: &[String]) {
    let mut counts = Vec::new();
    for paragraph in &body.paragraphs {
        let depth = paragraph.level.min(8) as usize;
        counts.resize(depth + 1, 0_u32);
        match &paragraph.bullet {
            Some(BulletStyle::AutoNum { start_at, scheme }) if !paragraph.content.is_empty() => {
                let number = start_at.unwrap_or(1).saturating_add(counts[depth]);
                counts[depth] += 1;
                let schemes =
                    [("alphaLc", "a"), ("alphaUc", "A"), ("romanLc", "i"), ("romanUc", "I")];
                let first = schemes
                    .iter()
                    .find(|(name, _)| scheme.starts_with(name))
                    .map_or("1", |it| it.1);
                draft.start_item(depth, format!("{}.", spell(number, format_of(first))));
            }
            Some(BulletStyle::None) => {}
            None if !has_bullets => {}
            _ => draft.start_item(depth, "-".into()),
        }
        let mut text = String::new();
        for content in &paragraph.content {
            match content {
                TextContent::Run(run) => {
                    let look = Look {
                        is_struck: Some(run.strikethrough),
                        level: run.baseline.map(|rise| Level::named(&rise.to_string())),
                        font: run.font_name.as_deref().map(Font::named),
                        is_hidden: None,
                    };
                    text += &draft.shown(&run.text, look);
                }
                TextContent::Field(field) => text += &field.text,
                _ => text.push(' '),
            }
        }
        for equation in equations.iter().take(MOST_EQUATIONS) {
            text = text.replacen(equation, "[equation]", 1);
        }
        if !equations.is_empty() {
            draft.name("Equation");
        }
        draft.write(&text);
        draft.end_item();
    }
}

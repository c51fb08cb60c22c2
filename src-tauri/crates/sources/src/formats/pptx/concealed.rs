//! What the library does not tell of a slide's shapes: which are hidden, which are charts, and their equations.

use std::collections::HashMap;

use crate::FileError;
use crate::formats::look::LAID_OUT;
use crate::formats::package::{Node, Package};

#[derive(Default)]
pub struct Concealed {
    pub is_hidden: bool,
    pub is_chart: bool,
    /// The characters of each equation whose meaning lies in its layout, as the library runs them together.
    pub equations: Vec<String>,
}

/// By each shape's id.
pub fn read(package: &mut Package, slide: &str) -> Result<HashMap<u32, Concealed>, FileError> {
    let (mut shapes, mut id) = (HashMap::<_, Concealed>::new(), 0);
    let mut equation: Option<(String, bool)> = None;
    package.visit(slide, |node| {
        let shape = shapes.entry(id).or_default();
        match (node, &mut equation) {
            (Node::Open("cNvPr", about), _) => {
                id = about.count("id") as u32;
                shapes.entry(id).or_default().is_hidden = about.is_true("hidden");
            }
            (Node::Open("chart", _), _) => shape.is_chart = true,
            (Node::Open("oMath", _), _) => equation = Some(Default::default()),
            (Node::Open(tag, _), Some((_, is_laid_out))) => *is_laid_out |= LAID_OUT.contains(&tag),
            (Node::Text(more), Some((text, _))) if !more.contains('\n') => text.push_str(more),
            (Node::Close("oMath"), _) => {
                let laid_out = equation.take().filter(|(text, is)| *is && !text.is_empty());
                shape.equations.extend(laid_out.map(|(text, _)| text));
            }
            _ => {}
        }
        true
    })?;
    Ok(shapes)
}

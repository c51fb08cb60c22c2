//! What was added to a page afterwards: the values of a form, comments, strikes, stamps and files.

use hayro_font::hayro_syntax::Pdf;
use hayro_font::hayro_syntax::object::{Array, Dict, Name, Object, String as PdfString};
use hayro_font::kurbo::{Affine, Point, Rect};

use super::sheet::Sheet;
use crate::formats::symbols::tick_box;

const MOST_ON_A_PAGE: usize = 2_000;
/// How far up a field's parents are followed, since they may be a circle.
const MOST_PARENTS: usize = 16;
/// An annotation's flags "hidden" and "no view", and a field's "password" and "push button".
const UNSHOWN: u32 = 1 << 1 | 1 << 5;
const VALUELESS: u32 = 1 << 13 | 1 << 16;
/// PDFDocEncoding from 0x80 on, where it differs from Latin-1.
const HIGH_LETTERS: &str = "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž?€";

/// `transform` maps the page's own space to the sheet's. Returns how many bytes of text were added.
pub fn add(page: &Dict, transform: Affine, sheet: &mut Sheet) -> usize {
    let (all, mut bytes) = (page.get::<Array>(b"Annots").unwrap_or_default(), 0);
    for note in all.iter::<Dict>().take(MOST_ON_A_PAGE) {
        let [x0, y0, x1, y1] = note.get(b"Rect").unwrap_or_default();
        let area = transform.transform_rect_bbox(Rect::new(x0, y0, x1, y1));
        let kind = note.get::<Name>(b"Subtype");
        let contents = text(&note, b"Contents");
        match kind.as_ref().map_or("", Name::as_str) {
            _ if note.get::<u32>(b"F").unwrap_or(0) & UNSHOWN != 0 => continue,
            "Link" | "Popup" => continue,
            kind @ ("Widget" | "FreeText") => {
                let value = if kind == "Widget" { value(&note) } else { contents };
                bytes += value.len();
                sheet.entry(value, area);
                continue;
            }
            "StrikeOut" => {
                let corners: Vec<f64> =
                    note.get::<Array>(b"QuadPoints").unwrap_or_default().iter().collect();
                for corners in corners.as_chunks::<8>().0 {
                    let points =
                        corners.as_chunks().0.iter().map(|&[x, y]| transform * Point::new(x, y));
                    let areas = points.map(|point| Rect::from_points(point, point));
                    let area = areas.reduce(|all, one| all.union(one)).unwrap_or_default();
                    sheet.rule(Rect::new(area.x0, area.center().y, area.x1, area.center().y));
                }
            }
            "Ink" | "Stamp" => sheet.name("Stamp or handwriting"),
            "FileAttachment" => sheet.name("Attachment"),
            _ => {}
        }
        bytes += contents.len();
        sheet.comment(text(&note, b"T"), contents);
        if bytes as u64 > crate::MOST_TEXT_BYTES {
            break;
        }
    }
    bytes
}

fn value(widget: &Dict) -> String {
    let line = std::iter::successors(Some(widget.clone()), |field| field.get(b"Parent"));
    let holder = |key: &[u8]| {
        line.clone().take(MOST_PARENTS).find(|field| field.contains_key(key)).unwrap_or_default()
    };
    let kind = holder(b"FT").get::<Name>(b"FT");
    match (kind.as_ref().map_or("", Name::as_str), holder(b"V").get::<Object>(b"V")) {
        _ if holder(b"Ff").get::<u32>(b"Ff").unwrap_or(0) & VALUELESS != 0 => String::new(),
        ("Btn", value) => {
            let state = widget.get::<Name>(b"AS").or(value.and_then(Object::into_name));
            tick_box(state.is_some_and(|state| state.as_str() != "Off")).into()
        }
        (_, Some(Object::String(value))) => shown(&holder(b"Opt"), &value),
        (_, Some(Object::Array(values))) => values
            .iter()
            .take(MOST_ON_A_PAGE)
            .map(|value| decoded(&value))
            .collect::<Vec<_>>()
            .join(", "),
        _ => String::new(),
    }
}

/// A list can store one word for a choice and show another.
fn shown(field: &Dict, value: &PdfString) -> String {
    let options = field.get::<Array>(b"Opt").unwrap_or_default();
    let mut pairs =
        options.iter::<Array>().map(|pair| pair.iter::<PdfString>().take(2).collect::<Vec<_>>());
    let pair =
        pairs.find(|pair| pair.first().is_some_and(|stored| stored.as_bytes() == value.as_bytes()));
    decoded(pair.as_ref().and_then(|pair| pair.last()).unwrap_or(value))
}

fn text(about: &Dict, key: &[u8]) -> String {
    about.get(key).map(|string| decoded(&string)).unwrap_or_default()
}

fn decoded(string: &PdfString) -> String {
    let bytes = string.as_bytes();
    if let Some((encoding, _)) = encoding_rs::Encoding::for_bom(bytes) {
        return encoding.decode(bytes).0.into_owned();
    }
    let high = |byte: u8| HIGH_LETTERS.chars().nth(byte.checked_sub(0x80)?.into());
    bytes.iter().map(|&byte| high(byte).unwrap_or(byte.into())).collect()
}

/// The names of what the file holds beside its pages.
pub fn beside_pages(pdf: &Pdf) -> Vec<&'static str> {
    let root = pdf.xref().get::<Dict>(pdf.xref().root_id()).unwrap_or_default();
    let has =
        |part: &[u8], key: &[u8]| root.get::<Dict>(part).is_some_and(|part| part.contains_key(key));
    let attached = has(b"Names", b"EmbeddedFiles").then_some("Attachment");
    let is_dynamic = has(b"AcroForm", b"XFA") && root.get(b"NeedsRendering") == Some(true);
    attached
        .into_iter()
        .chain(is_dynamic.then_some("Form that only Adobe Reader can show"))
        .collect()
}

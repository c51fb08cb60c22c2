//! One generated document of each kind, with as many lines of text as are asked for.

use std::io::{Cursor, Write};

use itertools::Itertools;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub const KINDS: [&str; 10] =
    ["pdf", "docx", "odt", "pptx", "xlsx", "ods", "epub", "html", "eml", "ipynb"];
/// Lines on a page, on a slide, in a chapter or in a cell.
const PART: usize = 40;
const OFFICE: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

type Parts = Vec<(String, String)>;

pub fn document(kind: &str, lines: &[String]) -> Vec<u8> {
    let part = |name: &str, text: String| (name.to_owned(), text);
    match kind {
        "pdf" => pdf(lines).into(),
        "docx" => archive(vec![part(
            "word/document.xml",
            around("<w:p><w:r><w:t>", lines, "</w:t></w:r></w:p>"),
        )]),
        "odt" => archive(vec![part("content.xml", around("<text:p>", lines, "</text:p>"))]),
        "ods" => {
            let rows = around("<table-row><table-cell><p>", lines, "</p></table-cell></table-row>");
            let rows = rows.replace(' ', "</p></table-cell><table-cell><p>");
            archive(vec![part(
                "content.xml",
                format!("<spreadsheet><table>{rows}</table></spreadsheet>"),
            )])
        }
        "xlsx" => {
            let cell = |word| format!(r#"<c t="inlineStr"><is><t>{word}</t></is></c>"#);
            let rows = lines
                .iter()
                .map(|line| format!("<row>{}</row>", line.split(' ').map(cell).join("")))
                .join("");
            let sheet = format!("<worksheet><sheetData>{rows}</sheetData></worksheet>");
            let book =
                r#"<workbook><sheets><sheet name="A" sheetId="1" r:id="r0"/></sheets></workbook>"#;
            office("xl", "workbook", book.into(), "worksheet", vec![sheet])
        }
        "pptx" => {
            let slide = |lines| {
                let text = around("<a:p><a:r><a:t>", lines, "</a:t></a:r></a:p>");
                format!(
                    "<p:sld><p:cSld><p:spTree><p:sp><p:txBody>{text}</p:txBody></p:sp></p:spTree></p:cSld></p:sld>"
                )
            };
            let slides = lines.chunks(PART).map(slide).collect_vec();
            let ids = (0..slides.len())
                .map(|at| format!(r#"<p:sldId id="{}" r:id="r{at}"/>"#, 256 + at))
                .join("");
            office(
                "ppt",
                "presentation",
                format!("<p:presentation><p:sldIdLst>{ids}</p:sldIdLst></p:presentation>"),
                "slide",
                slides,
            )
        }
        "epub" => epub(lines),
        "html" => around("<p>", lines, "</p>").into(),
        "eml" => format!("Subject: Notes\n\n{}", lines.join("\n")).into(),
        _ => {
            let cell = |lines: &[String]| serde_json::json!({"cell_type": "markdown", "source": lines.join("\n")});
            serde_json::json!({"cells": lines.chunks(PART).map(cell).collect_vec()})
                .to_string()
                .into()
        }
    }
}

fn around(before: &str, lines: &[String], after: &str) -> String {
    lines.iter().map(|line| format!("{before}{line}{after}")).join("")
}

fn archive(parts: Parts) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        archive.start_file(name, SimpleFileOptions::default()).expect("names differ");
        archive.write_all(text.as_bytes()).expect("it is in memory");
    }
    archive.finish().expect("it is in memory").into_inner()
}

/// A main part in its folder, and the parts of one kind that it refers to.
fn office(folder: &str, name: &str, main: String, kind: &str, others: Vec<String>) -> Vec<u8> {
    let link = |at, kind, target| {
        format!(r#"<Relationship Id="r{at}" Type="{OFFICE}/{kind}" Target="{target}.xml"/>"#)
    };
    let links = (0..others.len()).map(|at| link(at, kind, at.to_string())).join("");
    let root = link(0, "officeDocument", format!("{folder}/{name}"));
    let mut parts = vec![
        ("[Content_Types].xml".into(), "<Types></Types>".into()),
        ("_rels/.rels".into(), format!("<Relationships>{root}</Relationships>")),
        (format!("{folder}/{name}.xml"), main),
        (
            format!("{folder}/_rels/{name}.xml.rels"),
            format!("<Relationships>{links}</Relationships>"),
        ),
    ];
    parts.extend(
        others.into_iter().enumerate().map(|(at, text)| (format!("{folder}/{at}.xml"), text)),
    );
    archive(parts)
}

fn epub(lines: &[String]) -> Vec<u8> {
    let chapters = lines.chunks(PART).enumerate();
    let mut parts: Parts = chapters
        .map(|(at, lines)| (format!("c{at}.xhtml"), around("<p>", lines, "</p>")))
        .collect();
    let items = parts
        .iter()
        .map(|(name, _)| {
            format!(r#"<item id="{name}" href="{name}" media-type="application/xhtml+xml"/>"#)
        })
        .join("");
    let order = parts.iter().map(|(name, _)| format!(r#"<itemref idref="{name}"/>"#)).join("");
    let book = format!(
        r#"<package version="3.0"><metadata></metadata><manifest>{items}</manifest><spine>{order}</spine></package>"#
    );
    let root = r#"<container><rootfiles><rootfile full-path="a.opf" media-type="application/oebps-package+xml"/></rootfiles></container>"#;
    parts.extend([("a.opf".into(), book), ("META-INF/container.xml".into(), root.into())]);
    archive(parts)
}

/// Without a table of its objects, which the reader makes for itself.
fn pdf(lines: &[String]) -> String {
    let pages = lines.chunks(PART).map(|lines| around("(", lines, ") ' ")).collect_vec();
    let kids = (0..pages.len()).map(|at| format!("{} 0 R", 4 + 2 * at)).join(" ");
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".into(),
        format!("<< /Type /Pages /Kids [{kids}] /Count {} /MediaBox [0 0 612 792] >>", pages.len()),
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>".into(),
    ];
    for page in pages {
        let (page, next) = (format!("BT /R 10 Tf 12 TL 72 650 Td {page} ET"), objects.len() + 2);
        objects.push(format!("<< /Type /Page /Parent 2 0 R /Contents {next} 0 R /Resources << /Font << /R 3 0 R >> >> >>"));
        objects.push(format!("<< /Length {} >>\nstream\n{page}\nendstream", page.len()));
    }
    let objects = (1..)
        .zip(objects)
        .map(|(number, object)| format!("{number} 0 obj\n{object}\nendobj\n"))
        .join("");
    format!("%PDF-1.4\n{objects}trailer\n<< /Root 1 0 R >>\n%%EOF")
}

//! Excel and PowerPoint.

use super::{STRUCK, archive};
use crate::{place_of, read};

const SCHEMAS: &str = "http://schemas.openxmlformats.org";

/// Each is known by its place in the list, as "r0", "r1" and so on.
fn relationships(targets: &[(&str, &str)]) -> String {
    let one = |(at, (kind, target)): (usize, &(&str, &str))| {
        format!(
            r#"<Relationship Id="r{at}" Type="{SCHEMAS}/officeDocument/2006/relationships/{kind}" Target="{target}"/>"#
        )
    };
    let all: String = targets.iter().enumerate().map(one).collect();
    format!(r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{all}</Relationships>"#)
}

fn package(main: &str, parts: &[(&str, &str)]) -> Vec<u8> {
    let types = format!(
        r#"<Types xmlns="{SCHEMAS}/package/2006/content-types"><Default Extension="xml" ContentType="application/xml"/></Types>"#
    );
    let root = relationships(&[("officeDocument", main)]);
    archive(&[&[("[Content_Types].xml", &*types), ("_rels/.rels", &root)], parts].concat())
}

/// The styles are, from 1 on: pounds, a percentage, a date, struck out, and a time.
pub fn xlsx(sheet: &str, strings: &str) -> Vec<u8> {
    let book = r#"<workbook><sheets><sheet name="Dues" sheetId="1" r:id="r0"/>
        <sheet name="Mine" sheetId="2" state="hidden" r:id="r1"/></sheets></workbook>"#;
    let styles = r##"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="&quot;£&quot;#,##0.00"/></numFmts>
        <fonts><font><sz val="9"/></font><font><strike/></font></fonts><cellXfs><xf numFmtId="0" fontId="0"/><xf numFmtId="164"/>
        <xf numFmtId="9"/><xf numFmtId="14"/><xf numFmtId="0" fontId="1"/><xf numFmtId="20"/></cellXfs></styleSheet>"##;
    let comments = r#"<comments><authors><author>Pilot</author></authors><commentList><comment ref="C4" authorId="0">
        <text><r><t>Too dear.</t></r></text><commentPr><anchor><xdr:from><xdr:col>1</xdr:col></xdr:from></anchor></commentPr>
        </comment></commentList></comments>"#;
    let related = [
        ("worksheet", "worksheets/a.xml"),
        ("worksheet", "/xl/worksheets/b.xml"),
        ("styles", "styles.xml"),
        ("sharedStrings", "sharedStrings.xml"),
    ];
    let parts = [
        ("xl/workbook.xml", book),
        ("xl/_rels/workbook.xml.rels", &relationships(&related)),
        ("xl/styles.xml", styles),
        ("xl/sharedStrings.xml", &format!("<sst>{strings}</sst>")),
        ("xl/worksheets/a.xml", &format!("<worksheet>{sheet}</worksheet>")),
        ("xl/worksheets/_rels/a.xml.rels", &relationships(&[("comments", "../comments1.xml")])),
        ("xl/comments1.xml", comments),
        (
            "xl/worksheets/b.xml",
            r#"<worksheet><sheetData><row r="1"><c r="A1"><v>77</v></c></row></sheetData></worksheet>"#,
        ),
    ];
    package("xl/workbook.xml", &parts)
}

#[test]
fn a_workbook_reads_as_its_cells_show() {
    let sheet = r#"<cols><col min="6" max="6" hidden="1"/></cols><sheetData>
        <row r="4"><c r="B4" t="s"><v>0</v></c><c r="C4" s="1"><v>1450.5</v></c><c r="D4" s="2"><v>0.2</v></c>
        <c r="E4" s="3"><v>46450</v></c><c r="F4"><v>66</v></c></row>
        <row r="5"><c r="C5" s="4"><v>9</v></c><c r="D5" t="s"><v>1</v></c></row>
        <row r="6" hidden="1"><c r="B6"><v>55</v></c></row>
        <row r="9"><c r="B9" t="inlineStr"><is><t>Sum</t></is></c><c r="C9"><f>SUM(C4:C6)</f><v></v></c><c r="D9" s="5"><v>0.375</v></c></row>
        </sheetData><mergeCells><mergeCell ref="B4:B5"/></mergeCells>
        <headerFooter><oddHeader>&amp;C&amp;12In thousands</oddHeader><oddFooter>Page &amp;P</oddFooter></headerFooter>"#;
    let strings = r#"<si><t>Ketch</t></si><si><r><rPr><strike/></rPr><t>not </t></r><r><t>10</t></r>
        <r><rPr><vertAlign val="superscript"/></rPr><t>6</t></r></si>"#;
    let document = read("a.xlsx", xlsx(sheet, strings)).unwrap();
    assert_eq!(
        document.text,
        "# Dues\n\n[Header: In thousands]\n\nKetch | £1,450.50 | 20% | 2027-03-04\n\n[Comment by Pilot: Too dear.]\n\n\
         Ketch |  | 10^6\nSum | =SUM(C4:C6) | 9:00\n"
    );
    assert_eq!(place_of(&document, "Sum"), "sheet “Dues”, row 9");
    let struck = format!("{STRUCK} (sheet “Dues”, row 5)");
    let unread = ["Hidden text (sheet “Dues”, rows 4, 6)", &struck, "Hidden sheet (sheet “Mine”)"];
    assert_eq!(document.unread, unread);
}

fn shape(role: &str, runs: &str) -> String {
    format!(
        r#"<p:sp><p:nvSpPr><p:cNvPr id="2" name=""/><p:nvPr><p:ph type="{role}"/></p:nvPr></p:nvSpPr>
        <p:txBody><a:p>{runs}</a:p></p:txBody></p:sp>"#
    )
}

fn run(about: &str, text: &str) -> String {
    format!("<a:r><a:rPr {about}/><a:t>{text}</a:t></a:r>")
}

#[test]
fn a_presentation_is_read_slide_by_slide_with_its_notes() {
    let part = |tag, about, shapes: &str| {
        format!("<p:{tag} {about}><p:cSld><p:spTree>{shapes}</p:spTree></p:cSld></p:{tag}>")
    };
    let cell = |about, text| {
        format!("<a:tc {about}><a:txBody><a:p>{}</a:p></a:txBody></a:tc>", run("", text))
    };
    let shapes = [
        shape(
            "body",
            &[
                run("", "Do "),
                run(r#"strike="sngStrike""#, "not "),
                run("", "sell 10"),
                run(r#"baseline="30000""#, "6"),
            ]
            .concat(),
        ),
        shape("title", &run("", "Tides")),
        shape("body", &run("", "Unseen")).replace(r#"id="2""#, r#"id="4" hidden="1""#),
        shape("body", "<a14:m><m:oMath><m:f><m:r><m:t>1</m:t></m:r><m:r><m:t>2</m:t></m:r></m:f></m:oMath></a14:m>").replace(r#"id="2""#, r#"id="5""#),
        format!(
            r#"<p:graphicFrame><a:graphic><a:graphicData uri="{SCHEMAS}/drawingml/2006/table"><a:tbl><a:tr>{}</a:tr><a:tr>{}</a:tr></a:tbl></a:graphicData></a:graphic></p:graphicFrame>"#,
            [cell("", "A"), cell("", "B"), cell("", "C")].concat(),
            [cell(r#"gridSpan="2""#, "Shut"), cell(r#"hMerge="1""#, ""), cell("", "9")].concat(),
        ),
        r#"<p:pic><p:nvPicPr><p:cNvPr id="3" name="" descr="A quay"/></p:nvPicPr></p:pic>"#.into(),
    ];
    let order = r#"<p:presentation><p:sldIdLst><p:sldId id="256" r:id="r1"/><p:sldId id="257" r:id="r0"/></p:sldIdLst></p:presentation>"#;
    let parts = [
        ("ppt/presentation.xml", order),
        (
            "ppt/_rels/presentation.xml.rels",
            &relationships(&[("slide", "slides/a.xml"), ("slide", "slides/b.xml")]),
        ),
        ("ppt/slides/a.xml", &part("sld", "", &shapes.concat())),
        ("ppt/slides/_rels/a.xml.rels", &relationships(&[("notesSlide", "../notes.xml")])),
        ("ppt/notes.xml", &part("notes", "", &shape("body", &run("", "Slowly.")))),
        ("ppt/slides/b.xml", &part("sld", r#"show="0""#, &shape("title", &run("", "Unseen")))),
    ];
    let document = read("a.pptx", package("ppt/presentation.xml", &parts)).unwrap();
    assert_eq!(
        document.text,
        "# Tides\n\n- Do sell 10^6\n- [equation]\n\nA | B | C\nShut |  | 9\n\n[Speaker's notes: Slowly.]\n"
    );
    assert_eq!(place_of(&document, "Shut"), "slide 2");
    let struck = format!("{STRUCK} (slide 2)");
    assert_eq!(
        document.unread,
        [
            "Hidden slide (slide 1)",
            &struck,
            "Hidden text (slide 2)",
            "Equation (slide 2)",
            "Image: A quay (slide 2)"
        ]
    );
}

use conclave_sources::FileError;
use conclave_testing::{damaged, seeded};

use super::{STRUCK, archive};
use crate::{place_of, read};

const STYLES: &str = r#"<office:document-styles><style:font-face style:name="S1" svg:font-family="Symbol"/>
    <style:style style:name="Cut"><style:text-properties style:text-line-through-style="solid"/></style:style>
    <style:style style:name="Mine" style:parent-style-name="Cut"/>
    <style:style style:name="Up"><style:text-properties style:text-position="33% 58%"/></style:style>
    <style:style style:name="Greek"><style:text-properties style:font-name="S1"/></style:style>
    <style:style style:name="Off"><style:table-properties table:display="false"/></style:style>
    <text:list-style style:name="Law"><text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix="."/>
    <text:list-level-style-number text:level="2" style:num-format="a" text:display-levels="2"/></text:list-style>
    <style:master-page><style:header><text:p>VOID</text:p></style:header></style:master-page></office:document-styles>"#;

pub fn odf(kind: &str, body: &str) -> Vec<u8> {
    let content = format!("<office:body><office:{kind}>{body}</office:{kind}></office:body>");
    archive(&[("styles.xml", STYLES), ("content.xml", &content)])
}

const LEASE: &str = r#"<text:h text:outline-level="2">Fees</text:h>
    <text:list text:style-name="Law"><text:list-item><text:p>Moor</text:p>
    <text:list><text:list-item><text:p>bow first</text:p></text:list-item></text:list></text:list-item></text:list>
    <text:p>Do <text:span text:style-name="Mine">not </text:span>take 10<text:span text:style-name="Up">6</text:span><text:s
    /><text:span text:style-name="Greek">m</text:span>g<text:note><text:note-citation>1</text:note-citation><text:note-body
    ><text:p>A day.</text:p></text:note-body></text:note> now.<office:annotation><dc:creator>Pilot</dc:creator>
    <dc:date>2020-01-01</dc:date><text:p>Too much.</text:p></office:annotation>
    <draw:frame><draw:image/><svg:desc>A scale</svg:desc></draw:frame></text:p>
    <text:list text:style-name="Law" text:continue-numbering="true"><text:list-item><text:p>Pay</text:p></text:list-item></text:list>"#;

#[test]
fn a_text_keeps_its_numbers_notes_and_formatting() {
    let document = read("a.odt", odf("text", LEASE)).unwrap();
    assert_eq!(
        document.text,
        "[Header: VOID]\n\n## Fees\n\n1. Moor\n  1.a bow first\n\nDo take 10^6 µg[1] now.\n\n\
         [1] A day.\n\n[Comment by Pilot: Too much.]\n\n2. Pay\n"
    );
    assert_eq!(
        document.unread,
        [STRUCK, "Image: A scale"].map(|name| format!("{name} (under “Fees”)"))
    );
}

fn cell(about: &str, text: &str) -> String {
    format!("<table:table-cell {about}><text:p>{text}</text:p></table:table-cell>")
}

pub fn repeated(rows: usize, columns: usize, text: &str) -> String {
    let cells = cell(&format!(r#"table:number-columns-repeated="{columns}""#), text);
    format!(r#"<table:table-row table:number-rows-repeated="{rows}">{cells}</table:table-row>"#)
}

#[test]
fn a_sheet_is_cited_by_row_however_its_cells_repeat() {
    let row =
        |about: &str, cells: String| format!("<table:table-row {about}>{cells}</table:table-row>");
    let rows = [
        r#"<table:table-column table:number-columns-repeated="3"/><table:table-column table:visibility="collapse"/>"#.into(),
        repeated(2, 16_384, ""),
        repeated(2, 3, "0"),
        row(r#"table:visibility="collapse""#, cell("", "Old")),
        row("", cell(r#"table:number-columns-spanned="2""#, "Shut") + "<table:covered-table-cell/>" + &cell("", "20%") + &cell("", "unseen")),
        repeated(1_048_570, 16_384, ""),
    ];
    let body = format!(
        r#"<table:table table:name="Dues">{}</table:table><table:table table:name="Mine" table:style-name="Off">{}</table:table>"#,
        rows.concat(),
        repeated(1, 1, "unseen"),
    );
    let document = read("a.ods", odf("spreadsheet", &body)).unwrap();
    assert_eq!(document.text, "[Header: VOID]\n\n# Dues\n\n0 | 0 | 0\n0 | 0 | 0\nShut |  | 20%\n");
    assert_eq!(place_of(&document, "Shut"), "sheet “Dues”, row 6");
    assert_eq!(document.unread, ["Hidden text (sheet “Dues”, rows 5–6; sheet “Mine”, row 1)"]);
}

#[test]
fn a_presentation_is_cited_by_slide() {
    let frame = |class, text| {
        format!(
            r#"<draw:frame presentation:class="{class}"><draw:text-box><text:p>{text}</text:p></draw:text-box></draw:frame>"#
        )
    };
    let notes = format!("<presentation:notes>{}</presentation:notes>", frame("notes", "Slowly."));
    let body = format!(
        "<draw:page/><draw:page>{}{}{notes}</draw:page>",
        frame("title", "Tides"),
        frame("outline", "They turn.")
    );
    let document = read("a.odp", odf("presentation", &body)).unwrap();
    assert_eq!(document.text, "# Tides\n\nThey turn.\n\n[Speaker's notes: Slowly.]\n");
    assert_eq!(place_of(&document, "turn"), "slide 2");
}

#[test]
fn a_locked_file_is_refused_as_such() {
    let parts =
        [("content.xml", "\u{1}"), ("META-INF/manifest.xml", "<manifest:encryption-data/>")];
    assert_eq!(read("a.odt", archive(&parts)), Err(FileError::Locked));
}

proptest::proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn a_damaged_file_is_read_or_refused(file in damaged(odf("text", LEASE), usize::MAX)) {
        super::read_or_refuse("a.odt", file);
    }
}

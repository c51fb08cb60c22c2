use conclave_sources::FileError;
use conclave_testing::{damaged, seeded};

use super::{STRUCK, archive};
use crate::{place_of, read};

const STYLES: &str = r#"<w:styles>
    <w:style w:styleId="Titre2"><w:name w:val="heading 2"/><w:pPr><w:numPr><w:numId w:val="7"/></w:numPr></w:pPr></w:style>
    <w:style w:styleId="Mine"><w:name w:val="Mine"/><w:basedOn w:val="Titre2"/></w:style>
    <w:style w:styleId="Gone"><w:name w:val="Gone"/><w:rPr><w:dstrike/></w:rPr></w:style>
    <w:style w:styleId="Loop"><w:name w:val="Loop"/><w:basedOn w:val="Loop"/></w:style></w:styles>"#;
const NUMBERING: &str = r#"<w:numbering><w:abstractNum w:abstractNumId="0">
    <w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1"/></w:lvl>
    <w:lvl w:ilvl="1"><w:start w:val="1"/><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="%1%2)"/></w:lvl>
    </w:abstractNum><w:num w:numId="7"><w:abstractNumId w:val="0"/></w:num></w:numbering>"#;

fn docx(body: &str) -> Vec<u8> {
    with_parts(body, &[])
}

fn with_parts(body: &str, more: &[(&str, &str)]) -> Vec<u8> {
    let document = format!("<w:document><w:body>{body}</w:body></w:document>");
    let notes = format!(
        r#"<w:footnotes><w:footnote w:id="2">{}</w:footnote></w:footnotes>"#,
        plain("In cash.")
    );
    let parts = [
        ("word/document.xml", &*document),
        ("word/styles.xml", STYLES),
        ("word/numbering.xml", NUMBERING),
        ("word/footnotes.xml", &notes),
    ];
    archive(&[&parts, more].concat())
}

/// A paragraph of runs, each with its properties.
fn runs(runs: &[(&str, &str)]) -> String {
    let run =
        |(look, text): &(&str, &str)| format!("<w:r><w:rPr>{look}</w:rPr><w:t>{text}</w:t></w:r>");
    format!("<w:p>{}</w:p>", runs.iter().map(run).collect::<String>())
}

fn paragraph(properties: &str, text: &str) -> String {
    format!("<w:p><w:pPr>{properties}</w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>")
}

fn plain(text: &str) -> String {
    paragraph("", text)
}

fn styled(style: &str, text: &str) -> String {
    paragraph(&format!(r#"<w:pStyle w:val="{style}"/>"#), text)
}

fn table(rows: &[[String; 2]]) -> String {
    let rows = rows.iter().map(|[a, b]| format!("<w:tr><w:tc>{a}</w:tc><w:tc>{b}</w:tc></w:tr>"));
    format!("<w:tbl>{}</w:tbl>", rows.collect::<String>())
}

#[test]
fn headings_lists_and_tables_keep_their_shape() {
    let item = r#"<w:numPr><w:ilvl w:val="1"/><w:numId w:val="7"/></w:numPr>"#;
    let body = [
        styled("TOC1", "Rules 1"),
        styled("Mine", "Rules"),
        paragraph(item, "Moor"),
        paragraph(item, "Pay &amp; go"),
        styled("Titre2", "Fees"),
        table(&[
            [plain("Boat"), plain("Fee")],
            [plain("Ketch") + &plain("or yawl"), table(&[[plain("9"), plain("a day")]])],
        ]),
        styled("Loop", "The end."),
        "<w:p><w:r><w:rPr><w:b/></w:rPr><w:t>Notes</w:t></w:r></w:p>".into(),
    ];
    let document = read("a.docx", docx(&body.concat())).unwrap();
    assert_eq!(
        document.text,
        "## 1 Rules\n\n  1a) Moor\n  1b) Pay & go\n\n## 2 Fees\n\nBoat | Fee\nKetch or yawl | 9 ¦ a day\n\n\
         The end.\n\n### Notes\n"
    );
    assert_eq!(place_of(&document, "Ketch"), "under “2 Fees”");
}

#[test]
fn only_what_is_shown_is_read_and_the_rest_is_named() {
    let body = r#"<w:p><w:r><w:t>Pay </w:t></w:r><w:del><w:r><w:t>never</w:t></w:r></w:del>
        <w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r><w:r><w:instrText>PAGE</w:instrText></w:r>
        <m:oMath><m:f><m:r><m:t>12</m:t></m:r></m:f></m:oMath>
        <w:ins><w:r><w:tab/><w:t>now</w:t><w:footnoteReference w:id="2"/></w:r></w:ins></w:p>
        <w:p><w:r><mc:AlternateContent><mc:Choice><w:drawing><a:blip/></w:drawing></mc:Choice>
        <mc:Fallback><w:pict/></mc:Fallback></mc:AlternateContent></w:r></w:p>"#;
    let document = read("a.docx", docx(&(body.to_owned() + &plain("Figure 1: The quay")))).unwrap();
    assert_eq!(document.text, "Pay [equation] now[1]\n\n[1] In cash.\n\nFigure 1: The quay\n");
    assert_eq!(
        document.unread,
        [STRUCK, "Hidden text", "Equation"]
            .map(|name| format!("{name} (paragraph 1)"))
            .into_iter()
            .chain(["Figure 1: The quay (paragraph 2)".into()])
            .collect::<Vec<_>>()
    );
}

#[test]
fn formatting_that_changes_the_meaning_is_followed() {
    let raised = r#"<w:vertAlign w:val="superscript"/>"#;
    let body = [
        runs(&[("", "You may"), ("<w:strike/>", " not "), (r#"<w:rStyle w:val="Gone"/>"#, "ever"), (r#"<w:strike w:val="0"/>"#, "moor.")]),
        runs(&[("", "10"), (raised, "-"), (raised, "3"), ("", " by the 1"), (raised, "st"), ("", " of May 2027."), (raised, "4")]),
        runs(&[("", "2"), (raised, "n+1"), ("", " of 50 "), (r#"<w:rFonts w:ascii="Symbol"/>"#, "m"), ("", "g")]),
        r#"<w:p><w:r><w:sym w:font="Wingdings" w:char="F0FE"/><w:sym w:font="Webdings" w:char="F021"/>
        <w:fldChar><w:ffData><w:checkBox><w:default w:val="1"/><w:checked w:val="0"/></w:checkBox></w:ffData></w:fldChar>
        <w:fldChar><w:ffData><w:ddList><w:result w:val="1"/><w:listEntry w:val="ketch"/><w:listEntry w:val="yawl"/>
        </w:ddList></w:ffData></w:fldChar></w:r></w:p>"#.into(),
    ];
    let document = read("a.docx", docx(&body.concat())).unwrap();
    assert_eq!(
        document.text,
        "You may moor.\n\n10^-3 by the 1st of May 2027.[4]\n\n2^(n+1) of 50 µg\n\n☑[?]☐yawl\n"
    );
    assert_eq!(document.unread[0], format!("{STRUCK} (paragraph 1)"));
    assert!(document.unread[1].starts_with("Characters in an unreadable font"));
}

#[test]
fn values_stay_under_their_columns() {
    let cell =
        |about: &str, text: &str| format!("<w:tc><w:tcPr>{about}</w:tcPr>{}</w:tc>", plain(text));
    let rows = [
        [cell("", "Berth"), cell("", "May"), cell("", "June")].concat(),
        [cell(r#"<w:gridSpan w:val="2"/>"#, "New quay"), cell("", "9")].concat(),
        [
            cell(r#"<w:vMerge w:val="restart"/>"#, "North"),
            cell(r#"<w:vMerge w:val="restart"/>"#, "5"),
            cell("", "1"),
        ]
        .concat(),
        [cell("<w:vMerge/>", ""), cell("<w:vMerge/>", ""), cell("", "2")].concat(),
        r#"<w:trPr><w:gridBefore w:val="2"/></w:trPr>"#.to_owned() + &cell("", "3"),
    ];
    let body = format!("<w:tbl>{}</w:tbl>", rows.map(|row| format!("<w:tr>{row}</w:tr>")).concat());
    assert_eq!(
        read("a.docx", docx(&body)).unwrap().text,
        "Berth | May | June\nNew quay |  | 9\nNorth | 5 | 1\nNorth |  | 2\n— |  | 3\n"
    );
}

#[test]
fn comments_headers_and_watermarks_are_marked_as_such() {
    let comments = format!(
        r#"<w:comments><w:comment w:id="0" w:author="Pilot">{}</w:comment></w:comments>"#,
        plain("It is 7.")
    );
    let parts = [
        ("word/comments.xml", &*comments),
        (
            "word/header1.xml",
            r#"<w:hdr><w:p><w:r><w:pict><v:textpath string="VOID"/></w:pict></w:r></w:p></w:hdr>"#,
        ),
        ("word/header2.xml", &plain("Switched off")),
        ("word/_rels/document.xml.rels", r#"<Relationship Id="h" Target="header2.xml"/>"#),
        ("word/footer1.xml", &plain("3")),
        ("word/footer2.xml", &plain("Not for sale")),
    ];
    let body = r#"<w:p><w:r><w:t>The fee is 9.</w:t><w:commentReference w:id="0"/></w:r></w:p>
        <w:sectPr><w:headerReference w:type="first" r:id="h"/></w:sectPr>"#;
    assert_eq!(
        read("lease", with_parts(body, &parts)).unwrap().text,
        "[Header: VOID]\n\nThe fee is 9.\n\n[Comment by Pilot: It is 7.]\n\n[Footer: Not for sale]\n"
    );
}

#[test]
fn a_damaged_or_swollen_file_is_refused() {
    let mut file = docx(&plain("Short."));
    for damaged in [&file[..90], &docx("<w:p></w:r>")] {
        assert!(
            read("a.docx", damaged).unwrap_err().to_string().starts_with("it is a damaged DOCX")
        );
    }
    assert!(read("a.docx", b"\xd0\xcf\x11\xe0").unwrap_err().to_string().contains("old Microsoft"));
    // The size that the directory gives for the first part.
    let entry = file.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    file[entry + 24..entry + 28].copy_from_slice(&300_000_000_u32.to_le_bytes());
    assert_eq!(read("a.docx", file), Err(FileError::Expands));
}

proptest::proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_damaged_docx_is_read_or_refused(file in damaged(docx(&styled("Mine", "Tides")), usize::MAX)) {
        super::read_or_refuse("a.docx", file);
    }
}

#[test]
fn clauses_and_fields_read_as_they_are_shown() {
    let numbering = NUMBERING.replace(
        "</w:numbering>",
        r#"<w:num w:numId="8"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:lvl w:ilvl="0">
        <w:numFmt w:val="upperRoman"/><w:lvlText w:val="Part %1"/></w:lvl></w:lvlOverride><w:lvlOverride w:ilvl="1">
        <w:lvl w:ilvl="1"><w:numFmt w:val="decimalZero"/><w:isLgl/><w:lvlText w:val="%1.%2"/></w:lvl></w:lvlOverride></w:num></w:numbering>"#,
    );
    let item = |list, level| {
        format!(r#"<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list}"/></w:numPr>"#)
    };
    let mark = |kind| format!(r#"<w:fldChar w:fldCharType="{kind}"/>"#);
    let [begin, separate, end] = ["begin", "separate", "end"].map(mark);
    let body = [
        paragraph(&item(7, 0), "Moor"),
        paragraph(&(item(7, 0) + "<w:rPr><w:del/></w:rPr>"), ""),
        paragraph(&item(7, 0), "Pay"),
        paragraph(&item(8, 0), "Fees"),
        paragraph(&item(8, 1), "Dues"),
        format!(
            "<w:p><w:r>{begin}{begin}{separate}<w:t>2</w:t>{end}{separate}<w:t>500</w:t>{end}</w:r></w:p>"
        ),
        runs(&[("", "101"), (r#"<w:vertAlign w:val="subscript"/>"#, "2")]),
    ];
    let file =
        archive(&[("word/document.xml", &body.concat()), ("word/numbering.xml", &numbering)]);
    assert_eq!(
        read("a.docx", file).unwrap().text,
        "1 Moor\n2 Pay\nPart I Fees\n  1.01 Dues\n\n500\n\n101₂\n"
    );
}

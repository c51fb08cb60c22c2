use std::io::{Cursor, Write};

use conclave_sources::FileError;
use conclave_testing::{damaged, seeded};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::{place_of, read};

const STYLES: &str = r#"<w:styles>
    <w:style w:styleId="Titre2"><w:name w:val="heading 2"/><w:pPr><w:numPr><w:numId w:val="7"/></w:numPr></w:pPr></w:style>
    <w:style w:styleId="Mine"><w:name w:val="Mine"/><w:basedOn w:val="Titre2"/></w:style>
    <w:style w:styleId="Loop"><w:name w:val="Loop"/><w:basedOn w:val="Loop"/></w:style></w:styles>"#;
const NUMBERING: &str = r#"<w:numbering><w:abstractNum w:abstractNumId="0">
    <w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1"/></w:lvl>
    <w:lvl w:ilvl="1"><w:start w:val="1"/><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="%1%2)"/></w:lvl>
    </w:abstractNum><w:num w:numId="7"><w:abstractNumId w:val="0"/></w:num></w:numbering>"#;

fn docx(body: &str) -> Vec<u8> {
    let document = format!("<w:document><w:body>{body}</w:body></w:document>");
    let notes = format!(
        r#"<w:footnotes><w:footnote w:id="2">{}</w:footnote></w:footnotes>"#,
        plain("In cash.")
    );
    let parts = [
        ("document", &*document),
        ("styles", STYLES),
        ("numbering", NUMBERING),
        ("footnotes", &notes),
    ];
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in parts {
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::STORE);
        archive.start_file(format!("word/{name}.xml"), options).unwrap();
        archive.write_all(xml.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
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
        "## 1 Rules\n\n  1a) Moor\n  1b) Pay & go\n\n## 2 Fees\n\nBoat | Fee\nKetch or yawl | 9 a day\n\n\
         The end.\n\n### Notes\n\n[2] In cash.\n"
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
    assert_eq!(document.text, "Pay [equation] now[2]\n\nFigure 1: The quay\n\n[2] In cash.\n");
    assert_eq!(
        document.unread,
        ["Equation (after paragraph 1)", "Figure 1: The quay (after paragraph 1)"]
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

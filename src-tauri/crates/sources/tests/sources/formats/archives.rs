//! What is refused, and why.

use conclave_sources::FileError;

use super::archive;
use super::odf::{odf, repeated};
use super::office::xlsx;
use crate::read;

#[test]
fn a_refusal_says_what_the_file_is_and_what_to_save_it_as() {
    let old = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0".to_vec();
    let other = archive(&[("Index/Document.iwa", "x")]);
    for (name, file, expected) in [
        ("a.doc", &old, "it is a Word 97 document; save it as DOCX or PDF"),
        ("a.XLS", &old, "it is a binary Excel workbook; save it as XLSX or CSV"),
        ("a.msg", &old, "it is an Outlook message; save it as EML or PDF"),
        ("a.doc", &br"{\rtf1 Hi}".to_vec(), "it is an RTF document; save it as DOCX or PDF"),
        ("a.pages", &other, "it is a Pages document; save it as DOCX or PDF"),
        ("a.zip", &other, "it is a ZIP archive; unpack it and give the folder"),
        ("a.pptx", &other, "it is a damaged PPTX file (its main part is missing)"),
        (
            "a.png",
            &b"\x89PNG\r\n".to_vec(),
            "it is a picture; if it shows text, run it through OCR",
        ),
        ("a.gdoc", &b"{}".to_vec(), "it is only a link to a document in Google Drive"),
    ] {
        let message = read(name, file).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{name}: {message}");
    }
    let name = "EncryptedPackage".bytes().flat_map(|byte| [byte, 0]);
    assert_eq!(
        read("a.xlsx", old.into_iter().chain(name).collect::<Vec<_>>()),
        Err(FileError::Locked)
    );
}

#[test]
fn a_small_file_cannot_ask_for_endless_cells_or_text() {
    for (rows, columns) in [(1, usize::MAX), (usize::MAX, 900)] {
        let sheet = format!("<table:table>{}</table:table>", repeated(rows, columns, "x"));
        assert_eq!(read("a.ods", odf("spreadsheet", &sheet)), Err(FileError::Cells));
    }
    let stairs = (0..4_000).map(|step| format!("<tr><td colspan={}><td>x", step + 1));
    assert_eq!(
        read("a.html", format!("<table>{}", String::from_iter(stairs))),
        Err(FileError::Cells)
    );

    let row = |row| format!(r#"<row r="{row}"><c r="A{row}" t="s"><v>0</v></c></row>"#);
    let sheet = format!("<sheetData>{}</sheetData>", (1..8_000).map(row).collect::<String>());
    let strings = format!("<si><t>{}</t></si>", "x".repeat(30_000));
    assert_eq!(read("a.xlsx", xlsx(&sheet, &strings)), Err(FileError::Expands));
}

#[test]
fn an_archive_of_too_many_parts_is_refused() {
    let names: Vec<_> = (0..20_000).map(|number| number.to_string()).collect();
    let parts = names.iter().map(|name| (&**name, "")).chain([("content.xml", "")]);
    assert_eq!(read("a.odt", archive(&Vec::from_iter(parts))), Err(FileError::Parts));
}

use conclave_sources::gather;

#[test]
#[ignore = "needs CONCLAVE_TEST_DATA"]
fn real_documents_read_as_clean_text() {
    let files = ["cncf-platforms-whitepaper-v1.0.pdf", "nasa-cfe-requirements.docx"];
    let gathered = gather(&files.map(|name| crate::sample("documents").join(name))).unwrap();
    assert_eq!(gathered.skipped, []);
    let [pdf, docx] = &gathered.documents[..] else { panic!("too few documents") };
    let count =
        |text: &str, is_wanted: fn(&str) -> bool| text.lines().filter(|l| is_wanted(l)).count();
    for document in [pdf, docx] {
        assert!(count(&document.text, |line| line.starts_with('#')) >= 14);
        assert!(!document.text.contains(['\u{fffd}', '\t', '\u{fb01}']));
        assert!(!document.text.contains("PAGEREF") && !document.text.contains("\n\n\n"));
    }
    assert_eq!(count(&pdf.text, |line| line.matches(" | ").count() == 2), 15);
    assert_eq!(pdf.place(pdf.text.len()), "page 13");
    assert_eq!(pdf.unread, ["Image (page 1)", "Image (page 9)"]);
    assert!(count(&docx.text, |line| line.contains(" | ")) > 150);
    assert_eq!(docx.unread.len(), 16);
}

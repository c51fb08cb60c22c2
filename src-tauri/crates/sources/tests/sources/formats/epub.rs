use conclave_sources::FileError;

use super::{STRUCK, archive};
use crate::{place_of, read};

const BOOK: &[(&str, &str)] = &[
    ("mimetype", "application/epub+zip"),
    (
        "META-INF/container.xml",
        r#"<container><rootfiles><rootfile full-path="in/book.opf" media-type="application/oebps-package+xml"/></rootfiles></container>"#,
    ),
    (
        "in/book.opf",
        r#"<package version="3.0"><metadata><dc:title>Watch</dc:title></metadata><manifest>
        <item id="nav" href="nav.xhtml" media-type="application/xhtml+xml" properties="nav"/>
        <item id="css" href="a.css" media-type="text/css"/>
        <item id="b" href="b.xhtml" media-type="application/xhtml+xml"/>
        <item id="a" href="a%20z.xhtml" media-type="application/xhtml+xml"/></manifest>
        <spine><itemref idref="a"/><itemref idref="b"/></spine></package>"#,
    ),
    (
        "in/nav.xhtml",
        r#"<html><body><nav epub:type="toc"><ol><li><a href="a%20z.xhtml">Dusk</a></li>
        <li><a href="a%20z.xhtml#two">Dawn</a></li></ol></nav></body></html>"#,
    ),
    ("in/a.css", ".cut { text-decoration: line-through }"),
    (
        "in/a z.xhtml",
        r#"<?xml version="1.0"?><html><head><title/></head><body><p>Light it.</p>
        <div id="two"><p>Do <span class="cut">not</span> sleep.</p></div></body></html>"#,
    ),
];

#[test]
fn a_book_is_cited_by_the_chapters_that_it_lists() {
    let document = read("a.epub", archive(BOOK)).unwrap();
    assert_eq!(document.text, "Light it.\n\nDo sleep.\n");
    assert_eq!(
        ["Light", "sleep"].map(|word| place_of(&document, word)),
        ["chapter “Dusk”", "chapter “Dawn”"]
    );
    let unread =
        [STRUCK, "Missing or damaged chapter"].map(|name| format!("{name} (chapter “Dawn”)"));
    assert_eq!(document.unread, unread);
}

#[test]
fn a_book_that_is_locked_against_copying_is_refused() {
    let locks = [(
        "META-INF/encryption.xml",
        r#"<encryption><CipherReference URI="in/b.xhtml"/></encryption>"#,
    )];
    assert_eq!(read("a.epub", archive(&[BOOK, &locks].concat())), Err(FileError::Protected));
}

use conclave_sources::{ReadError, decode, title_of};

#[test]
fn every_way_of_saving_gives_the_same_text() {
    let text = "“Café”\nnoir\n";
    let marked = || "\u{feff}“Café”\r\nnoir\r\n".encode_utf16();
    let files = [
        text.as_bytes().to_vec(),
        "\u{1b}[1;31m\u{1b}[K“Café”\u{1b}(B\u{1b}[m\u{1b}]0;cut\nnoir\n".into(),
        "“Cafe\u{301}”\nnoir\n".into(),
        "\u{feff}“Café”\rnoir\r".into(),
        marked().flat_map(u16::to_le_bytes).collect(),
        marked().flat_map(u16::to_be_bytes).collect(),
        b"\x93Caf\xe9\x94\r\nnoir\r\n\x1a".to_vec(),
        b"\xe2\x80\x9cCaf\xe9\xe2\x80\x9d\nnoir\n".to_vec(),
    ];
    for file in files {
        assert_eq!(decode(&file).as_deref(), Ok(text), "{file:?}");
    }
}

#[test]
fn what_is_not_text_is_refused_with_the_reason() {
    assert_eq!(decode(b""), Err(ReadError::Empty));
    assert_eq!(decode(b"\xef\xbb\xbf \r\n"), Err(ReadError::Empty));
    assert_eq!(decode(b"a\0b"), Err(ReadError::Binary));
    assert_eq!(decode(b"\xff\xfea\0b"), Err(ReadError::Encoding));
    assert_eq!(
        decode(&encoding_rs::GBK.encode("守灯的人不问谁会经过这片海。").0),
        Err(ReadError::Encoding)
    );
    assert_eq!(decode(b"%PDF-1.7").unwrap_err().to_string(), "it is a PDF, not a text file");
    assert!(decode(b"PK\x03\x04").unwrap_err().to_string().contains("DOCX"));
}

#[test]
fn titles_come_from_the_header_or_the_first_heading() {
    assert_eq!(title_of(crate::BOOK).unwrap(), "The Lighthouse, and Other Duties");
    assert_eq!(title_of("```\n# a comment\n```\n## On C#\n# Later").unwrap(), "On C#");
    assert_eq!(title_of("# **Tides** #").unwrap(), "Tides");
    assert_eq!(title_of("#hashtag\nplain text"), None);
}

use conclave_sources::{ReadError, decode, title_of};
use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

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
    ];
    for file in files {
        assert_eq!(decode(&file).as_deref(), Ok(text), "{file:?}");
    }
}

#[test]
fn older_encodings_are_read_even_from_a_few_characters() {
    let western = ["René", "£5", "it’s", "naïve", "5 µg", "Hélène à la fête", "“½ of £5” – €3"];
    let others = [
        (WINDOWS_1250, "Opłata za łódź wynosi 40 zł, jeśli właściciel zapłaci ją dziś."),
        (WINDOWS_1251, "Смотритель зажигает лампу."),
        (SHIFT_JIS, "港,料金\n横浜の港,900"),
        (GBK, "守灯的人不问谁会经过这片海。"),
    ];
    for (encoding, words) in western.map(|words| (WINDOWS_1252, words)).into_iter().chain(others) {
        let text = format!("---\nname: Ada\n---\n{words}\n");
        assert_eq!(decode(&encoding.encode(&text).0), Ok(text));
    }
}

#[test]
fn what_is_not_text_is_refused_with_the_reason() {
    assert_eq!(decode(b""), Err(ReadError::Empty));
    assert_eq!(decode(b"\xef\xbb\xbf \r\n"), Err(ReadError::Empty));
    assert_eq!(decode(b"a\0b"), Err(ReadError::Binary));
    assert_eq!(decode(b"\xff\xfea\0b"), Err(ReadError::Encoding));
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

use std::io::{Cursor, Write};

use serde_json::json;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::super::{MOST_BINARY_BYTES, MOST_TEXT_BYTES, read};
use super::cards::{encoded, png};
use super::{persona, refusal};

const CARD: &[u8] = br#"{"data": {"name": "Ione", "description": "{{char}} is a pilot."}}"#;

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn with_icon(icon: &[u8]) -> Vec<u8> {
    let assets = json!([
        { "type": "background", "name": "main", "uri": "embeded://other.png" },
        { "type": "icon", "name": "winter", "uri": "embeded://other.png" },
        { "type": "icon", "name": "main", "uri": "embeded://assets/icon/1.png" },
    ]);
    let card = json!({ "data": { "name": "Ione", "description": "A pilot.", "assets": assets } });
    let other = png(&[("tEXt", "Comment\0", b"other")]);
    zipped(&[
        ("other.png", &other),
        ("assets/icon/1.png", icon),
        ("card.json", card.to_string().as_bytes()),
    ])
}

/// Overwrites a field of the first file, at this offset in its header and so in the directory.
fn stating(mut archive: Vec<u8>, offset: usize, value: &[u8]) -> Vec<u8> {
    let directory = archive.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    for at in [offset, directory + offset + 2] {
        archive[at..at + value.len()].copy_from_slice(value);
    }
    archive
}

#[test]
fn an_archive_gives_the_same_persona_as_its_card() {
    let archive = zipped(&[("card.json", CARD)]);
    assert_eq!(persona(&archive), persona(CARD));
    assert_eq!(read(&archive).unwrap().portrait, None);
}

#[test]
fn the_main_icon_is_the_portrait_if_it_is_a_png() {
    let portrait = |icon: &[u8]| read(&with_icon(icon)).unwrap().portrait;
    assert_eq!(portrait(&png(&[("tEXt", "chara\0", &encoded("Older"))])), Some(png(&[])));
    for unusable in [&b"RIFF....WEBP"[..], &png(&[])[..40], b""] {
        assert_eq!(portrait(unusable), None);
    }
}

#[test]
fn bad_archives_are_refused_with_the_cause() {
    let archive = zipped(&[("card.json", CARD)]);
    for (file, cause) in [
        (zipped(&[("ione/card.json", CARD)]), "no CHARX card"),
        (archive[..60].to_vec(), "cut short"),
        (
            zipped(&[("card.json", b"{")]),
            "`card.json` inside it cannot be read: it is not valid JSON",
        ),
        (stating(archive.clone(), 6, &[1]), "password"),
        (stating(archive.clone(), 8, &[93]), "compression method"),
        (stating(archive, 14, &[0; 4]), "checksum"),
    ] {
        assert!(refusal(&file).contains(cause), "{}", refusal(&file));
    }
}

#[test]
fn the_limits_hold_whatever_size_the_archive_states() {
    let archive = zipped(&[("card.json", &vec![b' '; MOST_TEXT_BYTES + 1])]);
    assert_eq!(refusal(&archive), "`card.json` inside it cannot be read: it is larger than 20 MB");
    let understated = refusal(stating(archive, 22, &9_u32.to_le_bytes()));
    assert!(understated.contains("is larger than"), "{understated}");
    let icon = refusal(with_icon(&vec![0; MOST_BINARY_BYTES + 1]));
    assert!(icon.starts_with("`assets/icon/1.png`") && icon.ends_with("50 MB"), "{icon}");
}

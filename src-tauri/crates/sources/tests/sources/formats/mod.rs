mod archives;
mod docx;
mod epub;
mod mail;
mod markup;
mod notebook;
mod odf;
mod office;
mod pdf;
mod pdf_meaning;
mod samples;

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

const STRUCK: &str = "Struck-out or deleted text";

fn archive(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::STORE);
        archive.start_file(name, options).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Whatever the file holds, every place in a document that comes of it can be cited.
fn read_or_refuse(name: &str, content: impl AsRef<[u8]>) {
    if let Ok(document) = crate::read(name, content) {
        assert!(document.landmarks.is_sorted_by_key(|(at, _)| *at));
        assert!(document.landmarks.iter().all(|(at, _)| document.text.is_char_boundary(*at)));
    }
}

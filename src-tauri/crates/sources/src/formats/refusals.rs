//! What to do with a file of a kind that is not read.

use crate::{FileError, ReadError};

const AS_DOCX: &str = "save it as DOCX or PDF";
const AS_XLSX: &str = "save it as XLSX or CSV";
const AS_PPTX: &str = "save it as PPTX or PDF";
const RECOGNIZE: &str = "if it shows text, run it through OCR and save that as PDF";
const UNPACK: &str = "unpack it and give the folder";

/// For a file that no reader takes. `ending` is in small letters.
pub fn explain(ending: &str, bytes: &[u8], cause: ReadError) -> FileError {
    // Office keeps an encrypted document in its old container, with names in UTF-16.
    let name: Vec<_> = "EncryptedPackage".bytes().flat_map(|byte| [byte, 0]).collect();
    let is_old_office = bytes.starts_with(b"\xd0\xcf\x11\xe0");
    if is_old_office && memchr::memmem::find(bytes, &name).is_some() {
        return FileError::Locked;
    }
    let (kind, advice) = match (ending, &cause) {
        (_, ReadError::Empty | ReadError::Encoding) => return cause.into(),
        _ if bytes.starts_with(b"{\\rtf") => ("an RTF document", AS_DOCX),
        ("doc" | "dot", _) => ("a Word 97 document", AS_DOCX),
        ("xls" | "xlt" | "xlsb", _) => ("a binary Excel workbook", AS_XLSX),
        ("ppt" | "pps", _) => ("a PowerPoint 97 presentation", AS_PPTX),
        ("pages", _) => ("a Pages document", AS_DOCX),
        ("numbers", _) => ("a Numbers spreadsheet", AS_XLSX),
        ("key", ReadError::Format(_)) => ("a Keynote presentation", AS_PPTX),
        ("msg" | "oft", _) => ("an Outlook message", "save it as EML or PDF"),
        ("one" | "pub" | "vsd" | "vsdx" | "xps" | "wpd" | "wps" | "djvu", _) => {
            ("a document in its own program's format", "export it as PDF")
        }
        ("mobi" | "azw" | "azw3", _) => ("a Kindle book", "convert it to EPUB"),
        ("png" | "jpg" | "jpeg" | "gif" | "heic" | "webp" | "tif" | "tiff" | "bmp", _) => {
            ("a picture", RECOGNIZE)
        }
        ("mp3" | "m4a" | "wav" | "ogg" | "mp4" | "mov" | "webm", _) => {
            ("a recording", "give a transcript of it as text")
        }
        ("7z" | "rar" | "tar" | "tgz" | "gz" | "xz" | "bz2", _) => ("an archive", UNPACK),
        _ if is_old_office => ("an old Microsoft Office file", "save it as DOCX, XLSX or PPTX"),
        _ if bytes.starts_with(b"PK") => ("a ZIP archive", UNPACK),
        _ => return cause.into(),
    };
    FileError::Unsupported { kind, advice }
}

/// Files that are text, but not the text of the document that they stand for.
pub fn stand_in(ending: &str) -> Option<FileError> {
    let (kind, advice) = match ending {
        "gdoc" | "gsheet" | "gslides" => {
            ("only a link to a document in Google Drive", "download that as DOCX, XLSX or PPTX")
        }
        "fodt" | "fods" | "fodp" => ("a flat OpenDocument file", "save it as ODT, ODS or ODP"),
        _ => return None,
    };
    Some(FileError::Unsupported { kind, advice })
}

//! The XML parts of a DOCX file, as streams of tags.

use std::io::{Cursor, Read};

use flate2::read::DeflateDecoder;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};
use zip::{CompressionMethod, ZipArchive};

use crate::{FileError, MOST_TEXT_BYTES, decode};

pub struct Package<'a>(ZipArchive<Cursor<&'a [u8]>>);

/// Names are without their prefix.
pub enum Node<'a> {
    Open(&'a str, Attributes<'a>),
    Close(&'a str),
    Text(&'a str),
}

pub struct Attributes<'a>(&'a BytesStart<'a>);

pub fn damaged(cause: impl ToString) -> FileError {
    FileError::Damaged { format: "DOCX", cause: cause.to_string() }
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, FileError> {
        ZipArchive::new(Cursor::new(bytes)).map(Self).map_err(|_| {
            // Word keeps an encrypted document in its old container, with names in UTF-16.
            let name: Vec<_> = "EncryptedPackage".bytes().flat_map(|byte| [byte, 0]).collect();
            match decode(bytes) {
                _ if memchr::memmem::find(bytes, &name).is_some() => FileError::Locked,
                Err(other) if !bytes.starts_with(b"PK") => other.into(),
                _ => damaged("it is not a whole ZIP archive"),
            }
        })
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.index_for_name(name).is_some()
    }

    /// Visits a part's nodes in order, passing over whatever `visit` answers `false` to when it opens.
    /// A missing part has none.
    pub fn visit(
        &mut self,
        name: &str,
        mut visit: impl FnMut(Node) -> bool,
    ) -> Result<(), FileError> {
        let Some(index) = self.0.index_for_name(name) else { return Ok(()) };
        let xml =
            decode(&self.inflate(index)?).map_err(|_| damaged(format!("{name} is not XML")))?;
        let mut reader = Reader::from_str(&xml);
        reader.config_mut().expand_empty_elements = true;
        loop {
            match reader.read_event().map_err(damaged)? {
                Event::Start(tag) => {
                    let is_wanted =
                        visit(Node::Open(tag.local_name().into_inner(), Attributes(&tag)));
                    if !is_wanted {
                        reader.read_to_end(tag.name()).map_err(damaged)?;
                    }
                }
                Event::End(tag) => _ = visit(Node::Close(tag.local_name().into_inner())),
                Event::Text(text) => _ = visit(Node::Text(&text)),
                Event::CData(text) => _ = visit(Node::Text(&text)),
                Event::GeneralRef(name) => {
                    let reference = format!("&{};", &*name);
                    visit(Node::Text(&escape::unescape(&reference).unwrap_or_default()));
                }
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }

    /// Stops at the limit, whatever size the archive claims.
    fn inflate(&mut self, index: usize) -> Result<Vec<u8>, FileError> {
        let part = self.0.by_index_raw(index).map_err(damaged)?;
        if part.size() > MOST_TEXT_BYTES {
            return Err(FileError::Expands);
        }
        let plain: Box<dyn Read> = match part.compression() {
            CompressionMethod::STORE => Box::new(part),
            _ => Box::new(DeflateDecoder::new(part)),
        };
        let mut bytes = Vec::new();
        plain.take(MOST_TEXT_BYTES + 1).read_to_end(&mut bytes).map_err(damaged)?;
        if bytes.len() as u64 > MOST_TEXT_BYTES { Err(FileError::Expands) } else { Ok(bytes) }
    }
}

impl Attributes<'_> {
    /// Empty if there is none.
    pub fn get(&self, name: &str) -> String {
        let mut all = self.0.attributes();
        let found =
            all.with_checks(false).flatten().find(|one| one.key.local_name().into_inner() == name);
        let value = found.and_then(|found| found.normalized_value(XmlVersion::Implicit1_0).ok());
        value.unwrap_or_default().into_owned()
    }

    pub fn value(&self) -> String {
        self.get("val")
    }

    /// For a switch, which is on unless it says otherwise.
    pub fn is_on(&self) -> bool {
        !matches!(&*self.value(), "0" | "false" | "off")
    }

    pub fn is_math(&self) -> bool {
        self.0.name().into_inner().starts_with("m:")
    }
}

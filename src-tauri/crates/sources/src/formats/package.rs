//! Documents that are ZIP archives, and their XML parts as streams of tags.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};
use zip::ZipArchive;
use zip::result::ZipError;

use crate::limits::{MOST_PARTS, MOST_TAGS};
use crate::{FileError, MOST_TEXT_BYTES, decode};

pub struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// As messages name it.
    pub format: &'static str,
}

/// Names are without their prefix.
pub enum Node<'a> {
    Open(&'a str, Attributes<'a>),
    Close(&'a str),
    Text(&'a str),
}

pub struct Attributes<'a>(&'a BytesStart<'a>);

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8], format: &'static str) -> Result<Self, FileError> {
        let cause = "it is not a whole ZIP archive".into();
        let archive = ZipArchive::new(Cursor::new(bytes));
        Ok(Self { archive: archive.map_err(|_| FileError::Damaged { format, cause })?, format })
    }

    pub fn damaged(&self, cause: impl ToString) -> FileError {
        FileError::Damaged { format: self.format, cause: cause.to_string() }
    }

    pub fn has(&self, name: &str) -> bool {
        self.archive.index_for_name(name).is_some()
    }

    /// Sorted.
    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<_> = self.archive.file_names().flatten().map(String::from).collect();
        names.sort();
        names
    }

    /// Unpacks every part without keeping it, so that no reader meets one that is past the limits.
    /// The sizes that the archive claims count for nothing.
    pub fn check(&mut self) -> Result<(), FileError> {
        if self.archive.len() > MOST_PARTS {
            return Err(FileError::Parts);
        }
        let (format, mut buffer) = (self.format, vec![0; 1 << 16]);
        let damaged = |cause: String| FileError::Damaged { format, cause };
        let (mut bytes, mut tags) = (0, 0);
        for index in 0..self.archive.len() {
            let mut part = self.archive.by_index(index).map_err(|error| match error {
                ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => FileError::Locked,
                other => damaged(other.to_string()),
            })?;
            if bytes + part.size().min(MOST_TEXT_BYTES + 1) > MOST_TEXT_BYTES {
                return Err(FileError::Expands);
            }
            while let length @ 1.. =
                part.read(&mut buffer).map_err(|why| damaged(why.to_string()))?
            {
                bytes += length as u64;
                tags += memchr::memchr_iter(b'<', &buffer[..length]).count();
                if bytes > MOST_TEXT_BYTES {
                    return Err(FileError::Expands);
                }
                if tags > MOST_TAGS {
                    return Err(FileError::Tags);
                }
            }
        }
        Ok(())
    }

    /// Visits a part's nodes in order, passing over whatever `visit` answers `false` to when it opens.
    /// A missing part has none.
    pub fn visit(
        &mut self,
        name: &str,
        mut visit: impl FnMut(Node) -> bool,
    ) -> Result<(), FileError> {
        let Some(xml) = self.text(name)? else { return Ok(()) };
        let mut reader = Reader::from_str(&xml);
        reader.config_mut().expand_empty_elements = true;
        loop {
            match reader.read_event().map_err(|cause| self.damaged(cause))? {
                Event::Start(tag) => {
                    let is_wanted =
                        visit(Node::Open(tag.local_name().into_inner(), Attributes(&tag)));
                    if !is_wanted {
                        reader.read_to_end(tag.name()).map_err(|cause| self.damaged(cause))?;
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

    /// The parts that a part refers to, by the id that it knows each by.
    pub fn related(&mut self, part: &str) -> Result<HashMap<String, String>, FileError> {
        let (folder, name) = part.rsplit_once('/').unwrap_or_default();
        let above = folder.rsplit_once('/').unwrap_or_default().0;
        let mut parts = HashMap::new();
        self.visit(&format!("{folder}/_rels/{name}.rels"), |node| {
            if let Node::Open("Relationship", about) = node {
                let target = about.get("Target");
                let part = match (target.strip_prefix('/'), target.strip_prefix("../")) {
                    (Some(whole), _) => whole.to_owned(),
                    (_, Some(beside)) => format!("{above}/{beside}"),
                    _ => format!("{folder}/{target}"),
                };
                parts.insert(about.get("Id"), part);
            }
            true
        })?;
        Ok(parts)
    }

    pub fn text(&mut self, name: &str) -> Result<Option<String>, FileError> {
        let mut bytes = Vec::new();
        let read = self
            .archive
            .by_name(name)
            .map(|part| part.take(MOST_TEXT_BYTES).read_to_end(&mut bytes));
        if read.is_err() || bytes.is_empty() {
            return Ok(None);
        }
        decode(&bytes).map(Some).map_err(|_| self.damaged(format!("{name} is not text")))
    }
}

impl Attributes<'_> {
    pub fn find(&self, name: &str) -> Option<String> {
        let mut all = self.0.attributes();
        let found =
            all.with_checks(false).flatten().find(|one| one.key.local_name().into_inner() == name);
        Some(found?.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
    }

    /// Empty if there is none.
    pub fn get(&self, name: &str) -> String {
        self.find(name).unwrap_or_default()
    }

    /// 1 if there is none.
    pub fn count(&self, name: &str) -> usize {
        self.get(name).parse().unwrap_or(1).max(1)
    }

    pub fn value(&self) -> String {
        self.get("val")
    }

    /// For an attribute that is false unless it says otherwise.
    pub fn is_true(&self, name: &str) -> bool {
        matches!(&*self.get(name), "1" | "true")
    }

    /// For a switch, which is on unless it says otherwise.
    pub fn is_on(&self) -> bool {
        !matches!(&*self.value(), "0" | "false" | "off")
    }

    pub fn is_math(&self) -> bool {
        self.0.name().into_inner().starts_with("m:")
    }
}

//! E-mail as its reader sees it: who wrote to whom and when, the words, and the names of the attachments.

use std::collections::HashMap;

use itertools::Itertools;
use mail_parser::mailbox::mbox::MessageIterator;
use mail_parser::{Addr, Address, MessageParser, MimeHeaders, PartType};

use super::blocks::Block;
use super::draft::Draft;
use super::html;
use crate::{FileError, decode};

pub fn read(bytes: &[u8]) -> Result<Vec<Block>, FileError> {
    // A message names its own encodings, unless an editor has saved it again with a byte-order mark.
    let saved = encoding_rs::Encoding::for_bom(bytes).map(|_| decode(bytes)).transpose()?;
    let bytes = saved.as_ref().map_or(bytes, String::as_bytes).trim_ascii_start();
    let with_lf =
        || bytes.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }).collect_vec();
    let mended = (!bytes.contains(&b'\n')).then(with_lf);
    let bytes = mended.as_deref().unwrap_or(bytes);
    let mut draft = Draft::default();
    if bytes.starts_with(b"From ") {
        for (number, message) in (1..).zip(MessageIterator::new(bytes).flatten()) {
            draft.start_place(format!("message {number}"));
            if add(&mut draft, message.contents()).is_err() {
                draft.name("Damaged message");
            }
        }
    } else {
        add(&mut draft, bytes)?;
    }
    draft.finish()
}

fn add(draft: &mut Draft, bytes: &[u8]) -> Result<(), FileError> {
    let damaged = |cause: &str| FileError::Damaged { format: "e-mail", cause: cause.into() };
    let message = MessageParser::default().parse(bytes);
    let message = message.filter(|message| {
        message.from().is_some() || message.content_type().is_some() || message.subject().is_some()
    });
    let message = message.ok_or_else(|| damaged("it does not begin with a message's headers"))?;
    if message.is_content_type("multipart", "encrypted") {
        return Err(FileError::Unsupported {
            kind: "an encrypted message",
            advice: "open it and save its text",
        });
    }
    let headers = [
        ("From", message.from().map(people)),
        ("To", message.to().map(people)),
        ("Cc", message.cc().map(people)),
        ("Date", message.date().map(|date| date.to_rfc822())),
        ("Subject", message.subject().map(str::to_owned)),
    ];
    for (name, value) in headers {
        value
            .into_iter()
            .for_each(|value| draft.attach(Block::Item(0, format!("{name}: {value}"))));
    }
    draft.end_paragraph();
    // Where there are both, the plain copy has lost what was struck out.
    for part in message.html_bodies() {
        match &part.body {
            PartType::Html(page) => html::add(draft, page, "", &HashMap::new()),
            // With no encoding named, the library marks each byte that is not UTF-8.
            PartType::Text(text) if text.contains('\u{fffd}') || part.is_encoding_problem => {
                return Err(damaged("its text is not in the encoding that it names"));
            }
            PartType::Text(text) => {
                draft.attach(Block::Verbatim(text.to_string()));
            }
            _ => {}
        }
        draft.end_paragraph();
    }
    for part in message.attachments() {
        let name = part.attachment_name().or_else(|| part.message()?.subject());
        draft.name(&name.map_or("Attachment".into(), |name| format!("Attachment: {name}")));
    }
    Ok(())
}

fn people(address: &Address) -> String {
    let person = |one: &Addr| match (one.name(), one.address()) {
        (Some(name), Some(address)) => format!("{name} <{address}>"),
        (name, address) => name.or(address).unwrap_or_default().to_owned(),
    };
    address.iter().map(person).join(", ")
}

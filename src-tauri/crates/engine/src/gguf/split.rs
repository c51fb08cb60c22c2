//! A model in several files, named `…-00001-of-00003.gguf` and so on. A file that has only been
//! cut into pieces is refused.

use std::path::Path;

use super::{Gguf, read::MOST_ENTRIES};
use crate::{Error, Result};

/// A file named `NAME.gguf.part1of2`, which holds a run of the bytes of `NAME.gguf`.
pub struct Piece<'a> {
    pub whole: &'a str,
    pub number: u8,
    count: u8,
}

impl<'a> Piece<'a> {
    pub fn named(path: &'a Path) -> Option<Self> {
        let (whole, numbers) = path.file_name()?.to_str()?.rsplit_once(".part")?;
        let (number, count) = numbers.split_once("of")?;
        let (number, count) = (number.parse().ok()?, count.parse().ok()?);
        (whole.ends_with(".gguf") && (1..=count).contains(&number)).then_some(Self {
            whole,
            number,
            count,
        })
    }

    pub fn refusal(&self) -> Error {
        let Self { whole, count, .. } = self;
        let quoted = |name: &str| match cfg!(windows) {
            true => format!("\"{name}\""),
            false => format!("'{}'", name.replace('\'', r"'\''")),
        };
        let all: Vec<_> =
            (1..=*count).map(|at| quoted(&format!("{whole}.part{at}of{count}"))).collect();
        Error::Cut(match cfg!(windows) {
            true => format!("cmd /c copy /b {} {}", all.join(" + "), quoted(whole)),
            false => format!("cat {} > {}", all.join(" "), quoted(whole)),
        })
    }
}

impl Gguf {
    pub(super) fn open_all(path: &Path) -> Result<Self> {
        let given = Self::open_one(path).map_err(|cause| match (&cause, Piece::named(path)) {
            (Error::Truncated(_) | Error::NotGguf, Some(piece)) => piece.refusal(),
            _ => cause,
        })?;
        let Some(&count @ 2..) = given.int("split.count")? else { return Ok(given) };
        let suffix = |index: i64| format!("-{:05}-of-{count:05}.gguf", index.saturating_add(1));
        let own = suffix(*given.need(Self::int, "split.no")?);
        drop(given);
        let name = path.file_name().and_then(|name| name.to_str());
        let stem = name.and_then(|name| name.strip_suffix(&own)).ok_or(Error::Split(format!(
            "the others cannot be found unless this one's name ends in {own}"
        )))?;
        let part = |index| {
            let name = format!("{stem}{}", suffix(index));
            let part = Self::open_one(&path.with_file_name(&name))
                .map_err(|cause| Error::Split(format!("{name} {cause}")))?;
            if (part.int("split.no")?, part.int("split.count")?) != (Some(&index), Some(&count)) {
                return Err(Error::Split(format!("{name} is not the part that its name says")));
            }
            Ok(part)
        };
        let mut whole = part(0)?;
        let tensors = *whole.need(Self::int, "split.tensors.count")?;
        let mismatch = || Error::Split(format!("they do not hold its {tensors} tensors once each"));
        for index in 1..count {
            let part = part(index)?;
            for (name, mut tensor) in part.tensors {
                tensor.file = whole.files.len();
                let repeated = whole.tensors.insert(name, tensor).is_some();
                if repeated || whole.tensors.len() as u64 > MOST_ENTRIES {
                    return Err(mismatch());
                }
            }
            whole.files.extend(part.files);
            whole.bytes += part.bytes;
        }
        if whole.tensors.len() as i64 == tensors { Ok(whole) } else { Err(mismatch()) }
    }
}

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, BufReader, Read},
    path::Path,
};

use byteorder::{LE, ReadBytesExt};

use super::{DEFAULT_ALIGNMENT, Gguf, MAGIC, TENSOR_TYPES, TensorInfo, Value, tensor_bytes};
use crate::{Error, Result};

/// Several times the header of the largest vocabularies, and what bounds the memory spent on one.
const MOST_HEADER_BYTES: u64 = 48 << 20;
/// Of all lists together.
const MOST_ITEMS: u64 = 2 << 20;
pub(super) const MOST_ENTRIES: u64 = 1 << 16;

impl Gguf {
    pub(super) fn open_one(path: &Path) -> Result<Self> {
        // Asked before opening, which would wait forever on a pipe.
        let about = std::fs::metadata(path)?;
        if !about.is_file() {
            return Err(Error::NotGguf);
        }
        let (file, bytes) = (File::open(path)?, about.len());
        let mut header = Header { input: BufReader::new(&file).take(MOST_HEADER_BYTES), items: 0 };
        let (metadata, tensors) = header.read().map_err(|error| match error {
            Error::Unreadable(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => {
                Error::Truncated("it ends inside its header".into())
            }
            other => other,
        })?;
        let header_bytes = MOST_HEADER_BYTES - header.input.limit();
        let mut gguf = Self { files: vec![file], bytes, metadata, tensors };
        gguf.place_tensors(header_bytes)?;
        Ok(gguf)
    }

    fn place_tensors(&mut self, header_bytes: u64) -> Result<()> {
        let alignment = self.int("general.alignment")?.map_or(DEFAULT_ALIGNMENT, |&a| a as u64);
        if !alignment.is_power_of_two() || alignment > 1 << 20 {
            return Err(Error::Damaged(format!("its alignment is {alignment}")));
        }
        let data = header_bytes.next_multiple_of(alignment);
        let (mut end, mut total) = (0, 0u64);
        for (name, tensor) in &mut self.tensors {
            let impossible =
                || Error::Damaged(format!("tensor {name} has an impossible shape or place"));
            let size = tensor_bytes(tensor.dtype, &tensor.shape).ok_or_else(impossible)?;
            tensor.offset = tensor.offset.checked_add(data).ok_or_else(impossible)?;
            end = tensor.offset.checked_add(size).ok_or_else(impossible)?.max(end);
            total = total.saturating_add(size);
        }
        if end > self.bytes {
            return Err(Error::Truncated(format!("it has {} of its {end} bytes", self.bytes)));
        }
        if total > self.bytes {
            return Err(Error::Damaged("its tensors overlap".into()));
        }
        Ok(())
    }
}

struct Header<'a> {
    input: io::Take<BufReader<&'a File>>,
    items: u64,
}

impl Header<'_> {
    fn read(&mut self) -> Result<(BTreeMap<String, Value>, BTreeMap<String, TensorInfo>)> {
        let mut magic = Vec::new();
        self.input.by_ref().take(4).read_to_end(&mut magic)?;
        if !MAGIC.starts_with(&magic) {
            return Err(Error::NotGguf);
        }
        let version = self.input.read_u32::<LE>()?;
        if !(2..=3).contains(&version) {
            let found = format!("GGUF version {version}");
            return Err(Error::Unsupported { found, supported: "versions 2 and 3, little-endian" });
        }
        let tensors = self.count(MOST_ENTRIES, "tensors")?;
        let entries = self.count(MOST_ENTRIES, "settings")?;
        let metadata =
            (0..entries).map(|_| Ok((self.text()?, self.value()?))).collect::<Result<_>>()?;
        let tensors = (0..tensors).map(|_| self.tensor()).collect::<Result<_>>()?;
        Ok((metadata, tensors))
    }

    fn count(&mut self, most: u64, of: &str) -> Result<u64> {
        match self.input.read_u64::<LE>()? {
            count if count > most => Err(Error::Damaged(format!("it claims {count} {of}"))),
            count => Ok(count),
        }
    }

    fn text(&mut self) -> Result<String> {
        let mut bytes = vec![0; self.count(self.input.limit(), "bytes in one text")? as usize];
        self.input.read_exact(&mut bytes)?;
        String::from_utf8(bytes)
            .map_err(|_| Error::Damaged("a text in its header is not UTF-8".into()))
    }

    fn int(&mut self, kind: u32) -> Result<i64> {
        let input = &mut self.input;
        Ok(match kind {
            0 | 7 => input.read_u8()?.into(),
            1 => input.read_i8()?.into(),
            2 => input.read_u16::<LE>()?.into(),
            3 => input.read_i16::<LE>()?.into(),
            4 => input.read_u32::<LE>()?.into(),
            5 => input.read_i32::<LE>()?.into(),
            10 | 11 => input.read_i64::<LE>()?,
            _ => return Err(Error::Damaged(format!("a setting has the unknown type {kind}"))),
        })
    }

    fn float(&mut self, kind: u32) -> Result<f32> {
        Ok(if kind == 6 {
            self.input.read_f32::<LE>()?
        } else {
            self.input.read_f64::<LE>()? as f32
        })
    }

    fn value(&mut self) -> Result<Value> {
        Ok(match self.input.read_u32::<LE>()? {
            kind @ (6 | 12) => Value::Float(self.float(kind)?),
            7 => Value::Bool(self.int(7)? != 0),
            8 => Value::Text(self.text()?),
            9 => {
                let kind = self.input.read_u32::<LE>()?;
                let items = 0..self.count(MOST_ITEMS - self.items, "items in a list")?;
                self.items += items.end;
                match kind {
                    6 | 12 => {
                        Value::Floats(items.map(|_| self.float(kind)).collect::<Result<_>>()?)
                    }
                    8 => Value::Texts(items.map(|_| self.text()).collect::<Result<_>>()?),
                    _ => Value::Ints(items.map(|_| self.int(kind)).collect::<Result<_>>()?),
                }
            }
            kind => Value::Int(self.int(kind)?),
        })
    }

    fn tensor(&mut self) -> Result<(String, TensorInfo)> {
        let name = self.text()?;
        let rank = self.input.read_u32::<LE>()?;
        if rank > 4 {
            return Err(Error::Damaged(format!("tensor {name} claims {rank} dimensions")));
        }
        let dims =
            (0..rank).map(|_| Ok(self.count(u32::MAX.into(), "values in a dimension")? as usize));
        let mut shape = dims.collect::<Result<Vec<_>>>()?;
        shape.reverse();
        let number = self.input.read_u32::<LE>()?;
        let Some(&(_, dtype)) = TENSOR_TYPES.iter().find(|known| known.0 == number) else {
            return Err(Error::Unsupported {
                found: format!("the tensor type {}", unsupported_type(number)),
                supported: "Q2_K to Q6_K, Q4_0, Q4_1, Q5_0, Q5_1, Q8_0, IQ4_NL, IQ4_XS, F16, BF16 and F32",
            });
        };
        Ok((name, TensorInfo { dtype, shape, file: 0, offset: self.input.read_u64::<LE>()? }))
    }
}

fn unsupported_type(number: u32) -> String {
    match number {
        16..=19 => ["IQ2_XXS", "IQ2_XS", "IQ3_XXS", "IQ1_S"][number as usize - 16].into(),
        21 => "IQ3_S".into(),
        22 => "IQ2_S".into(),
        29 => "IQ1_M".into(),
        34 => "TQ1_0".into(),
        35 => "TQ2_0".into(),
        39 => "MXFP4".into(),
        _ => format!("number {number}"),
    }
}

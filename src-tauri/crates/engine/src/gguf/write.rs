use std::io::{self, Write};

use byteorder::{LE, WriteBytesExt};

use super::{DEFAULT_ALIGNMENT, MAGIC, TENSOR_TYPES, TensorType, Value, tensor_bytes};

/// Writes a file as a stream, so that no more than a part of one tensor is ever in memory.
/// candle's writer needs all of them at once.
pub struct Writer<W> {
    out: W,
    /// The size of each tensor not yet finished, the next one last.
    sizes: Vec<u64>,
    written: u64,
}

impl<W: Write> Writer<W> {
    /// Writes the header. Integers are stored as u32 and lists of them as i32, as llama.cpp expects.
    pub fn new(
        mut out: W,
        metadata: &[(String, Value)],
        tensors: &[(String, impl Into<TensorType> + Copy, Vec<usize>)],
    ) -> io::Result<Self> {
        let mut header = MAGIC.to_vec();
        header.write_u32::<LE>(3)?;
        header.write_u64::<LE>(tensors.len() as u64)?;
        header.write_u64::<LE>(metadata.len() as u64)?;
        for (key, value) in metadata {
            write_text(&mut header, key)?;
            write_value(&mut header, value)?;
        }
        let (mut sizes, mut offset) = (Vec::new(), 0);
        for (name, dtype, shape) in tensors {
            let dtype: TensorType = (*dtype).into();
            let number = TENSOR_TYPES.iter().find(|known| known.1 == dtype);
            let (Some(&(number, _)), Some(size)) = (number, tensor_bytes(dtype, shape)) else {
                let cause = format!("tensor {name} cannot be stored as {dtype}");
                return Err(io::Error::other(cause));
            };
            write_text(&mut header, name)?;
            header.write_u32::<LE>(shape.len() as u32)?;
            shape.iter().rev().try_for_each(|&dim| header.write_u64::<LE>(dim as u64))?;
            header.write_u32::<LE>(number)?;
            header.write_u64::<LE>(offset)?;
            offset += size.next_multiple_of(DEFAULT_ALIGNMENT);
            sizes.push(size);
        }
        header.resize(header.len().next_multiple_of(DEFAULT_ALIGNMENT as usize), 0);
        out.write_all(&header)?;
        sizes.reverse();
        Ok(Self { out, sizes, written: 0 })
    }

    /// Appends to the current tensor, and moves to the next once it is whole.
    pub fn data(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.written += bytes.len() as u64;
        let Some(&size) = self.sizes.last().filter(|&&size| self.written <= size) else {
            return Err(io::Error::other("more data than the tensor holds"));
        };
        self.out.write_all(bytes)?;
        if self.written == size {
            let padding = size.next_multiple_of(DEFAULT_ALIGNMENT) - size;
            self.out.write_all(&vec![0; padding as usize])?;
            self.sizes.pop();
            self.written = 0;
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<W> {
        if !self.sizes.is_empty() {
            return Err(io::Error::other("a tensor is unfinished"));
        }
        self.out.flush()?;
        Ok(self.out)
    }
}

fn write_text(out: &mut Vec<u8>, text: &str) -> io::Result<()> {
    out.write_u64::<LE>(text.len() as u64)?;
    out.write_all(text.as_bytes())
}

fn write_value(out: &mut Vec<u8>, value: &Value) -> io::Result<()> {
    let (kind, list) = match value {
        Value::Int(_) => (4, None),
        Value::Float(_) => (6, None),
        Value::Bool(_) => (7, None),
        Value::Text(_) => (8, None),
        Value::Ints(items) => (5, Some(items.len())),
        Value::Floats(items) => (6, Some(items.len())),
        Value::Texts(items) => (8, Some(items.len())),
    };
    if let Some(len) = list {
        out.write_u32::<LE>(9)?;
        out.write_u32::<LE>(kind)?;
        out.write_u64::<LE>(len as u64)?;
    } else {
        out.write_u32::<LE>(kind)?;
    }
    match value {
        Value::Int(x) => out.write_u32::<LE>(u32::try_from(*x).map_err(io::Error::other)?),
        Value::Float(x) => out.write_f32::<LE>(*x),
        Value::Bool(x) => out.write_u8((*x).into()),
        Value::Text(x) => write_text(out, x),
        Value::Ints(xs) => xs
            .iter()
            .try_for_each(|&x| out.write_i32::<LE>(i32::try_from(x).map_err(io::Error::other)?)),
        Value::Floats(xs) => xs.iter().try_for_each(|&x| out.write_f32::<LE>(x)),
        Value::Texts(xs) => xs.iter().try_for_each(|x| write_text(out, x)),
    }
}

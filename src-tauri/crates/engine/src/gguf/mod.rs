//! The GGUF file format. Every count, length and offset in a file is checked before it is used.

mod ollama;
mod read;
mod split;
mod write;

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::Path,
};

pub use candle_core::quantized::GgmlDType;
pub use conclave_kernels::TensorType;
use conclave_kernels::TensorType::Candle;
pub use split::Piece;
pub use write::Writer;

use crate::{Error, Result};

const MAGIC: &[u8; 4] = b"GGUF";
const DEFAULT_ALIGNMENT: u64 = 32;

/// The tensor types that can be computed with, by their number in a file.
const TENSOR_TYPES: [(u32, TensorType); 15] = [
    (0, Candle(GgmlDType::F32)),
    (1, Candle(GgmlDType::F16)),
    (2, Candle(GgmlDType::Q4_0)),
    (3, Candle(GgmlDType::Q4_1)),
    (6, Candle(GgmlDType::Q5_0)),
    (7, Candle(GgmlDType::Q5_1)),
    (8, Candle(GgmlDType::Q8_0)),
    (10, Candle(GgmlDType::Q2K)),
    (11, Candle(GgmlDType::Q3K)),
    (12, Candle(GgmlDType::Q4K)),
    (13, Candle(GgmlDType::Q5K)),
    (14, Candle(GgmlDType::Q6K)),
    (20, TensorType::Iq4Nl),
    (23, TensorType::Iq4Xs),
    (30, Candle(GgmlDType::BF16)),
];

#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Int(i64),
    Float(f32),
    Bool(bool),
    Text(String),
    Ints(Vec<i64>),
    Floats(Vec<f32>),
    Texts(Vec<String>),
}

#[derive(Debug, Clone)]
pub struct TensorInfo {
    pub dtype: TensorType,
    /// Outermost first, as candle has them.
    pub shape: Vec<usize>,
    /// Which part of a split model holds it.
    file: usize,
    offset: u64,
}

impl TensorInfo {
    pub(crate) fn values(&self) -> usize {
        self.shape.iter().product()
    }

    /// One of the tensors that are stacked along the outermost dimension.
    pub(crate) fn slice(&self, index: usize) -> Self {
        let shape = self.shape[1..].to_vec();
        let bytes = tensor_bytes(self.dtype, &shape).expect("the whole has a size");
        Self { shape, offset: self.offset + index as u64 * bytes, ..*self }
    }

    /// `count` rows of a matrix, from `first` on.
    pub(crate) fn rows(&self, first: usize, count: usize) -> Self {
        Self { shape: vec![count, self.shape[1]], ..self.slice(first) }
    }
}

/// The size of a tensor's data, unless its rows are not whole blocks or it overflows.
fn tensor_bytes(dtype: TensorType, shape: &[usize]) -> Option<u64> {
    let values = shape.iter().try_fold(1u64, |all, &dim| all.checked_mul(dim as u64))?;
    let whole_blocks = values > 0 && shape.last()?.is_multiple_of(dtype.block_size());
    (values / dtype.block_size() as u64)
        .checked_mul(dtype.type_size() as u64)
        .filter(|_| whole_blocks)
}

/// An open model whose tensors are all known to lie inside its files.
pub struct Gguf {
    files: Vec<File>,
    bytes: u64,
    metadata: BTreeMap<String, Value>,
    tensors: BTreeMap<String, TensorInfo>,
}

macro_rules! getter {
    ($name:ident, $variant:ident, $type:ty, $kind:literal) => {
        pub fn $name(&self, key: &str) -> Result<Option<&$type>> {
            match self.metadata.get(key) {
                None => Ok(None),
                Some(Value::$variant(value)) => Ok(Some(value)),
                Some(_) => Err(Error::Damaged(format!("{key} is not {}", $kind))),
            }
        }
    };
}

impl Gguf {
    /// Opens a file or, given any part of a split model, all of its parts.
    pub fn open(path: &Path) -> Result<Self> {
        let mut gguf = Self::open_all(path)?;
        gguf.translate_ollama();
        Ok(gguf)
    }

    /// Takes the place of the file's own, if it has one.
    pub fn set_template(&mut self, source: String) {
        self.metadata.insert("tokenizer.chat_template".into(), Value::Text(source));
    }

    getter!(int, Int, i64, "an integer");
    getter!(float, Float, f32, "a number");
    getter!(flag, Bool, bool, "true or false");
    getter!(text, Text, str, "text");
    getter!(ints, Ints, [i64], "a list of integers");
    getter!(floats, Floats, [f32], "a list of numbers");
    getter!(texts, Texts, [String], "a list of texts");

    /// Calls one of the getters for a key that has to be there.
    pub fn need<'a, T>(
        &'a self,
        get: fn(&'a Self, &str) -> Result<Option<T>>,
        key: &str,
    ) -> Result<T> {
        get(self, key)?.ok_or_else(|| Error::Damaged(format!("{key} is missing")))
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn metadata(&self) -> &BTreeMap<String, Value> {
        &self.metadata
    }

    pub fn tensors(&self) -> &BTreeMap<String, TensorInfo> {
        &self.tensors
    }

    /// Reads part of a tensor's data.
    pub fn read(&self, tensor: &TensorInfo, at: usize, buffer: &mut [u8]) -> io::Result<()> {
        let mut file = &self.files[tensor.file];
        file.seek(SeekFrom::Start(tensor.offset + at as u64))?;
        file.read_exact(buffer)
    }
}

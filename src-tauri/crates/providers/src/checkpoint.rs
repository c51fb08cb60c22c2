//! Reads the weights of a checkpoint in the layout that transformers saves.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{Read, Seek, SeekFrom},
    ops::Range,
    path::Path,
};

use candle_core::{DType, Device, Tensor};
use serde::Deserialize;

use crate::{
    Error, Result, size_of_file,
    supported::{unreadable, unsupported},
};

const MOST_HEADER_BYTES: u64 = 16 << 20;

#[derive(Deserialize)]
struct Listed {
    dtype: String,
    shape: Vec<usize>,
    data_offsets: [u64; 2],
}

/// It is known to lie inside its file.
pub struct Weight {
    dtype: DType,
    pub shape: Vec<usize>,
    file: usize,
    offset: u64,
}

pub struct Checkpoint {
    pub weights: BTreeMap<String, Weight>,
    files: Vec<File>,
}

impl Checkpoint {
    /// The weights are read piece by piece and not mapped, which keeps the memory in use small.
    pub fn open(folder: &Path, shards: &[String]) -> Result<Self> {
        let mut checkpoint = Self { weights: BTreeMap::new(), files: Vec::new() };
        for shard in shards {
            checkpoint.read_header(&folder.join(shard), shard)?;
        }
        Ok(checkpoint)
    }

    fn read_header(&mut self, path: &Path, shard: &str) -> Result<()> {
        let bytes = size_of_file(path);
        if bytes < 8 {
            return Err(unreadable(shard, "it is missing or empty"));
        }
        let (mut file, mut length, mut header) = (File::open(path)?, [0; 8], Vec::new());
        file.read_exact(&mut length)?;
        (&file).take(u64::from_le_bytes(length).min(MOST_HEADER_BYTES)).read_to_end(&mut header)?;
        let mut entries: BTreeMap<String, serde_json::Value> =
            serde_json::from_slice(&header).map_err(|cause| unreadable(shard, cause))?;
        // The positions that older checkpoints list are no weights.
        entries.retain(|name, _| name != "__metadata__" && !name.ends_with(".position_ids"));
        let data = 8 + header.len() as u64;
        for (name, entry) in entries {
            let Listed { dtype, shape, data_offsets: [start, end] } =
                serde_json::from_value(entry).map_err(|cause| unreadable(shard, cause))?;
            let dtype = match dtype.as_str() {
                "BF16" => DType::BF16,
                "F16" => DType::F16,
                "F32" => DType::F32,
                other => return Err(unsupported(format!("{other} weights"))),
            };
            let size = shape
                .iter()
                .try_fold(dtype.size_in_bytes() as u64, |all, &dim| all.checked_mul(dim as u64));
            if size.is_none() || size != end.checked_sub(start) || end > bytes - data {
                return Err(unreadable(shard, format!("it is truncated or damaged at {name}")));
            }
            let weight = Weight { dtype, shape, file: self.files.len(), offset: data + start };
            self.weights.insert(name, weight);
        }
        self.files.push(file);
        Ok(())
    }

    /// Rows of a weight, as f32. A vector is one row.
    pub fn rows(&self, weight: &Weight, rows: Range<usize>) -> Result<Tensor> {
        let width = weight.shape.last().copied().unwrap_or(1);
        let row_bytes = width * weight.dtype.size_in_bytes();
        let (mut file, mut bytes) = (&self.files[weight.file], vec![0; rows.len() * row_bytes]);
        file.seek(SeekFrom::Start(weight.offset + (rows.start * row_bytes) as u64))?;
        file.read_exact(&mut bytes)?;
        Ok(Tensor::from_raw_buffer(&bytes, weight.dtype, &[rows.len(), width], &Device::Cpu)?
            .to_dtype(DType::F32)?)
    }
}

impl From<candle_core::Error> for Error {
    fn from(cause: candle_core::Error) -> Self {
        Self::Refused(format!("it {}", conclave_engine::Error::from(cause)))
    }
}

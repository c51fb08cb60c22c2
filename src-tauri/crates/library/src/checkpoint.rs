//! Reads a llama checkpoint in the layout that transformers saves.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{Read, Seek, SeekFrom},
    ops::Range,
    path::Path,
};

use candle_core::{DType, Device, Tensor};
use serde::{Deserialize, de::DeserializeOwned};

use crate::{Error, Result, WEIGHTS};

#[derive(Deserialize)]
pub struct Config {
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub max_position_embeddings: usize,
    pub num_attention_heads: usize,
    pub num_key_value_heads: usize,
    pub num_hidden_layers: usize,
    pub rms_norm_eps: f32,
    pub rope_theta: f32,
    pub bos_token_id: u32,
    pub eos_token_id: u32,
}

#[derive(Deserialize)]
pub struct Vocabulary {
    pub added_tokens: Vec<AddedToken>,
    pub model: Bpe,
}

#[derive(Deserialize)]
pub struct AddedToken {
    pub id: usize,
    pub special: bool,
}

#[derive(Deserialize)]
pub struct Bpe {
    pub vocab: BTreeMap<String, usize>,
    pub merges: Vec<String>,
}

#[derive(Deserialize)]
pub struct Chat {
    pub chat_template: String,
}

#[derive(Deserialize)]
pub struct Weight {
    dtype: String,
    pub shape: Vec<usize>,
    data_offsets: [u64; 2],
}

pub struct Checkpoint {
    pub config: Config,
    pub vocabulary: Vocabulary,
    pub chat: Chat,
    pub weights: BTreeMap<String, Weight>,
    file: File,
    data: u64,
}

fn parse<T: DeserializeOwned>(name: &str, bytes: &[u8]) -> Result<T> {
    serde_json::from_slice(bytes)
        .map_err(|cause| Error::Checkpoint(format!("its {name} cannot be read: {cause}")))
}

fn read<T: DeserializeOwned>(folder: &Path, name: &str) -> Result<T> {
    parse(name, &fs::read(folder.join(name))?)
}

impl Checkpoint {
    /// The weights are read piece by piece and not mapped, which keeps the memory in use small.
    pub fn open(folder: &Path) -> Result<Self> {
        let (mut file, mut length, mut header) =
            (File::open(folder.join(WEIGHTS))?, [0; 8], Vec::new());
        file.read_exact(&mut length)?;
        (&file).take(u64::from_le_bytes(length)).read_to_end(&mut header)?;
        let entries: BTreeMap<String, serde_json::Value> = parse(WEIGHTS, &header)?;
        let weight = |(name, entry)| Some((name, serde_json::from_value(entry).ok()?));
        Ok(Self {
            config: read(folder, "config.json")?,
            vocabulary: read(folder, "tokenizer.json")?,
            chat: read(folder, "tokenizer_config.json")?,
            weights: entries.into_iter().filter_map(weight).collect(),
            file,
            data: 8 + header.len() as u64,
        })
    }

    /// Rows of a weight, as f32. A vector is one row.
    pub fn rows(&self, weight: &Weight, rows: Range<usize>) -> Result<Tensor> {
        let dtype: DType = weight
            .dtype
            .to_lowercase()
            .parse()
            .map_err(|_| Error::Checkpoint(format!("it has {} weights", weight.dtype)))?;
        let width = weight.shape.last().copied().unwrap_or(1);
        let row_bytes = width * dtype.size_in_bytes();
        let (mut file, mut bytes) = (&self.file, vec![0; rows.len() * row_bytes]);
        file.seek(SeekFrom::Start(
            self.data + weight.data_offsets[0] + (rows.start * row_bytes) as u64,
        ))?;
        file.read_exact(&mut bytes)?;
        Ok(Tensor::from_raw_buffer(&bytes, dtype, &[rows.len(), width], &Device::Cpu)?
            .to_dtype(DType::F32)?)
    }
}

impl From<candle_core::Error> for Error {
    fn from(cause: candle_core::Error) -> Self {
        Self::Checkpoint(format!("it {}", conclave_engine::Error::from(cause)))
    }
}

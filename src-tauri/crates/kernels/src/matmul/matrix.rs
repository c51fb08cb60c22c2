//! Weights in memory: tiled for our kernels where one exists, else as candle holds them.

use std::{io, ops::Range, sync::Arc};

use candle_core::{
    Device, Result, Tensor,
    quantized::{QMatMul, QStorage, QTensor},
};
use memmap2::MmapMut;

use super::format::{Format, for_each_field, with_format};
use crate::{Cpu, Isa, TensorType, buffer};

/// Reading is done in pieces of about this size, so that the reader can stop it promptly.
const PIECE_BYTES: usize = 1 << 22;

#[derive(Debug, Clone, Copy)]
pub struct MatrixShape {
    pub dtype: TensorType,
    /// Outputs.
    pub rows: usize,
    /// Inputs: a whole number of the type's blocks.
    pub width: usize,
}

impl MatrixShape {
    pub fn row_bytes(&self) -> usize {
        self.dtype.bytes(self.width)
    }

    /// Some whole rows, as candle holds them.
    pub fn quantized(&self, bytes: &[u8], device: &Device) -> Result<QTensor> {
        QTensor::new(self.storage(bytes, device)?, (bytes.len() / self.row_bytes(), self.width))
    }

    /// The same, with no shape yet.
    pub fn storage(&self, bytes: &[u8], device: &Device) -> Result<QStorage> {
        QStorage::from_data(self.dtype.for_candle(bytes), device, self.dtype.in_candle())
    }
}

pub struct Matrix {
    pub(super) shape: MatrixShape,
    pub(super) storage: Storage,
}

pub(super) enum Storage {
    Tiled(Tiles),
    Candle(QMatMul),
}

pub(super) struct Tiles {
    /// One allocation holds all of a model's tiles, so that it is made of whole huge pages.
    arena: Arc<MmapMut>,
    range: Range<usize>,
    pub tile_rows: usize,
}

impl Tiles {
    pub fn tile(&self, shape: &MatrixShape, index: usize) -> &[u8] {
        let bytes = self.tile_rows * shape.row_bytes();
        &self.arena[self.range.clone()][index * bytes..][..bytes]
    }
}

impl Isa {
    fn tiles(self, dtype: TensorType) -> bool {
        self.int_shape().is_some() && with_format!(dtype, _F => true, _ => false)
    }

    /// The memory that a matrix of this many values takes once it is loaded.
    pub fn held_bytes(self, dtype: TensorType, values: usize) -> usize {
        if self.tiles(dtype) { dtype.bytes(values) } else { dtype.bytes_in_candle(values) }
    }
}

impl Cpu {
    /// Loads a model's matrices. `read(matrix, offset, buffer)` supplies their bytes as GGUF stores
    /// them. Only this `Cpu`, or one with the same instructions, can multiply by the result.
    pub fn load_matrices(
        &self,
        shapes: &[MatrixShape],
        mut read: impl FnMut(usize, usize, &mut [u8]) -> io::Result<()>,
    ) -> Result<Vec<Matrix>> {
        let tile_rows = self.isa.int_shape().map_or(0, |(lanes, _)| 2 * lanes);
        let mut end = 0;
        let mut place = |shape: &MatrixShape| {
            self.isa.tiles(shape.dtype).then(|| {
                let start = end;
                end += shape.rows.next_multiple_of(tile_rows) * shape.row_bytes();
                start..end
            })
        };
        let ranges: Vec<_> = shapes.iter().map(&mut place).collect();
        let mut arena = buffer::zeroed(end)?;
        for (index, (shape, range)) in shapes.iter().zip(&ranges).enumerate() {
            if let Some(range) = range {
                pack(shape, tile_rows, &mut arena[range.clone()], |at, bytes| {
                    read(index, at, bytes)
                })?;
            }
        }
        let arena = Arc::new(arena);
        let mut matrices = Vec::new();
        for (index, (&shape, range)) in shapes.iter().zip(ranges).enumerate() {
            let storage = if let Some(range) = range {
                Storage::Tiled(Tiles { arena: arena.clone(), range, tile_rows })
            } else {
                let mut bytes = vec![0; shape.rows * shape.row_bytes()];
                for (piece, bytes) in bytes.chunks_mut(PIECE_BYTES).enumerate() {
                    read(index, piece * PIECE_BYTES, bytes)?;
                }
                Storage::Candle(QMatMul::from_qtensor(shape.quantized(&bytes, &Device::Cpu)?)?)
            };
            matrices.push(Matrix { shape, storage });
        }
        Ok(matrices)
    }
}

fn pack(
    shape: &MatrixShape,
    tile_rows: usize,
    tiles: &mut [u8],
    mut read: impl FnMut(usize, &mut [u8]) -> io::Result<()>,
) -> io::Result<()> {
    let (row_bytes, blocks) = (shape.row_bytes(), shape.width / shape.dtype.block_size());
    let mut plain = vec![0; tile_rows * row_bytes];
    for (index, tile) in tiles.chunks_exact_mut(plain.len()).enumerate() {
        let first = index * tile_rows;
        let plain = &mut plain[..tile_rows.min(shape.rows - first) * row_bytes];
        read(first * row_bytes, plain)?;
        for (row, plain) in plain.chunks_exact_mut(row_bytes).enumerate() {
            with_format!(shape.dtype, F => {
                plain.chunks_exact_mut(F::BYTES).for_each(F::arrange);
                for_each_field::<F>(tile_rows, row, blocks, |from, to, len| {
                    tile[to..to + len].copy_from_slice(&plain[from..from + len]);
                });
            }, _ => unreachable!("only formats with a kernel are tiled"));
        }
    }
    Ok(())
}

impl Matrix {
    pub fn shape(&self) -> MatrixShape {
        self.shape
    }

    /// Writes the rows `ids` to the leading rows of `out`. The table itself stays quantized.
    pub fn embed(&self, ids: &[u32], out: &Tensor) -> Result<()> {
        let shape = &self.shape;
        let rows = match &self.storage {
            Storage::Candle(matrix) => matrix.embedding(&Tensor::new(ids, &Device::Cpu)?)?,
            Storage::Tiled(tiles) => {
                let blocks = shape.width / shape.dtype.block_size();
                let mut plain = vec![0; ids.len() * shape.row_bytes()];
                for (&id, plain) in ids.iter().zip(plain.chunks_exact_mut(shape.row_bytes())) {
                    let (tile, row) =
                        (id as usize / tiles.tile_rows, id as usize % tiles.tile_rows);
                    let tile = tiles.tile(shape, tile);
                    with_format!(shape.dtype, F => {
                        for_each_field::<F>(tiles.tile_rows, row, blocks, |to, from, len| {
                            plain[to..to + len].copy_from_slice(&tile[from..from + len]);
                        });
                        plain.chunks_exact_mut(F::BYTES).for_each(F::restore);
                    }, _ => unreachable!("only formats with a kernel are tiled"));
                }
                shape.quantized(&plain, &Device::Cpu)?.dequantize(&Device::Cpu)?
            }
        };
        out.slice_set(&rows, 0, 0)
    }
}

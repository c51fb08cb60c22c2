//! A matrix of weights on a device.

use candle_core::{Device, Module, Result, Tensor, quantized::QMatMul};
use conclave_kernels::MatrixShape;

use super::Read;

/// Reading is done in pieces of this size, so that the reader can stop it promptly.
const PIECE_BYTES: usize = 1 << 22;
/// Quantized kernels take up to this many rows of a matrix at once, and not all check for its end.
pub const ROW_GROUP: usize = 8;

pub struct Matrix {
    /// With rows of zeros after the last of `rows`.
    padded: QMatMul,
    rows: usize,
}

/// All that `read` has at `index`: `count` matrices of this shape.
pub fn bytes(shape: &MatrixShape, count: usize, index: usize, read: Read) -> Result<Vec<u8>> {
    let mut bytes = vec![0; count * shape.rows * shape.row_bytes()];
    for (piece, bytes) in bytes.chunks_mut(PIECE_BYTES).enumerate() {
        read(index, piece * PIECE_BYTES, bytes)?;
    }
    Ok(bytes)
}

impl Matrix {
    pub fn new(shape: &MatrixShape, mut bytes: Vec<u8>, device: &Device) -> Result<Self> {
        bytes.resize(shape.rows.next_multiple_of(ROW_GROUP) * shape.row_bytes(), 0);
        let padded = match shape.dtype.block_size() {
            // Floats are widened here, where a device would hold both forms for a while.
            1 => QMatMul::Tensor(shape.quantized(&bytes, &Device::Cpu)?.dequantize(device)?),
            _ => QMatMul::QTensor(shape.quantized(&bytes, device)?.into()),
        };
        Ok(Self { padded, rows: shape.rows })
    }

    /// From `[row, input]` to `[row, output]`.
    pub fn multiply(&self, x: &Tensor) -> Result<Tensor> {
        self.padded.forward(x)?.narrow(1, 0, self.rows)
    }

    /// Those at `indices`, as f32.
    pub fn rows(&self, indices: &Tensor) -> Result<Tensor> {
        self.padded.embedding(indices)
    }
}

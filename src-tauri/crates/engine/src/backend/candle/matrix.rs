//! A matrix of weights on a device.

use candle_core::{
    Device, Module, Result, Tensor,
    quantized::{GgmlDType, QMatMul},
};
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
    /// candle starts Metal's Q2_K shader for one input on twice the rows that there are, and it writes
    /// past its output. That for several inputs does not. The CPU device does the same, so that it is tested.
    needs_two_inputs: bool,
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
        let needs_two_inputs = shape.dtype.in_candle() == GgmlDType::Q2K && !device.is_cuda();
        Ok(Self { padded, rows: shape.rows, needs_two_inputs })
    }

    /// From `[row, input]` to `[row, output]`.
    pub fn multiply(&self, x: &Tensor) -> Result<Tensor> {
        if self.needs_two_inputs && x.dim(0)? == 1 {
            return self.multiply(&x.repeat((2, 1))?)?.narrow(0, 0, 1);
        }
        self.padded.forward(x)?.narrow(1, 0, self.rows)
    }

    /// Those at `indices`, as f32.
    pub fn rows(&self, indices: &Tensor) -> Result<Tensor> {
        self.padded.embedding(indices)
    }
}

#[cfg(test)]
mod tests {
    use candle_core::quantized::QTensor;

    use super::*;
    use crate::DeviceKind;

    /// The furthest that a product is from the plain one. A product is about 16.
    fn error(dtype: GgmlDType, inputs: usize, device: &Device) -> Result<f32> {
        let shape = MatrixShape { dtype: dtype.into(), rows: 21, width: 256 };
        let weights =
            QTensor::quantize(&Tensor::randn(0f32, 1.0, (21, 256), &Device::Cpu)?, dtype)?;
        let x = Tensor::randn(0f32, 1.0, (inputs, 256), &Device::Cpu)?;
        let plain = x.matmul(&weights.dequantize(&Device::Cpu)?.t()?)?;
        let found =
            Matrix::new(&shape, weights.data()?.into(), device)?.multiply(&x.to_device(device)?)?;
        (found.to_device(&Device::Cpu)? - plain)?.abs()?.max_all()?.to_scalar()
    }

    #[test]
    fn one_input_and_several_have_the_plain_product() {
        use GgmlDType::*;
        for &kind in DeviceKind::BUILT {
            let device = crate::Device::open(kind).unwrap().candle;
            for dtype in [F16, Q4_0, Q4_1, Q5_0, Q5_1, Q8_0, Q2K, Q3K, Q4K, Q5K, Q6K] {
                for inputs in [1, 2, 40] {
                    let error = error(dtype, inputs, &device).unwrap();
                    assert!(error < 1.0, "{kind:?}, {dtype:?}, {inputs}: {error}");
                }
            }
        }
    }
}

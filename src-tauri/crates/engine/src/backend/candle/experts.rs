//! A mixture of experts, which the device both chooses from and multiplies by.

#[cfg(feature = "cuda")]
use candle_core::quantized::{GgmlDType, QTensor};
use candle_core::{DType, Device, Result, Tensor, bail};
use candle_nn::ops;
use conclave_kernels::{MatrixShape, Routing};

use super::{indices, matrix::Matrix, packed, widened::Widened};

/// Metal sorts no more scores than this, and CUDA's kernel counts an expert's weights in 32 bits.
const MOST_EXPERTS: usize = 1024;
const MOST_WEIGHTS: usize = 1 << 27;
/// How far a product may be from the plain one, as a share of its length. Rounding gives a hundredth.
const MOST_ERROR: f32 = 0.05;

pub struct Choice {
    /// Both as `[row, visit]`. No row visits an expert twice.
    experts: Tensor,
    shares: Tensor,
}

impl Choice {
    pub fn new(x: &Tensor, by: (&Tensor, Option<&Tensor>, Routing)) -> Result<Self> {
        let (router, scales, routing) = by;
        let scores = x.matmul(&router.reshape(((), x.dim(1)?))?.t()?)?;
        let Routing::Best(used) = routing else {
            let experts = Tensor::zeros(scores.shape(), DType::U32, x.device())?;
            return Ok(Self { experts, shares: ops::sigmoid(&scores)? });
        };
        let experts = packed(scores.arg_sort_last_dim(false)?.narrow(1, 0, used)?)?;
        let mut shares = ops::softmax_last_dim(&scores.gather(&experts, 1)?)?;
        if let Some(scales) = scales {
            let scales = scales.index_select(&experts.flatten_all()?, 0)?;
            shares = (scales.reshape(shares.shape())? * shares)?;
        }
        Ok(Self { experts, shares })
    }

    /// From `[row, visit, input]`, where one visit can stand for all, to `[row, visit, outputs side by side]`.
    pub fn multiply(&self, x: &Tensor, by: &[Experts]) -> Result<Tensor> {
        let products = by.iter().map(|all| all.multiply(x, &self.experts));
        Tensor::cat(&products.collect::<Result<Vec<_>>>()?, 2)
    }

    /// From `[row, visit, output]` to `[row, output]`.
    pub fn sum(&self, answers: &Tensor) -> Result<Tensor> {
        self.shares.unsqueeze(1)?.matmul(&packed(answers.clone())?)?.squeeze(1)
    }
}

/// One matrix of each expert.
pub enum Experts {
    Lone(Matrix),
    Widened(Widened),
    #[cfg(feature = "cuda")]
    Cuda(QTensor),
    #[cfg(feature = "metal")]
    Metal(super::metal::Experts),
}

impl Experts {
    /// `shape` is one expert's.
    pub fn new(shape: &MatrixShape, bytes: Vec<u8>, device: &Device) -> Result<Self> {
        let each = shape.rows * shape.row_bytes();
        let count = bytes.len() / each;
        if count == 1 {
            return Ok(Self::Lone(Matrix::new(shape, bytes, device)?));
        }
        if count > MOST_EXPERTS || shape.rows * shape.width > MOST_WEIGHTS {
            bail!("its experts are too many or too large");
        }
        let ends = [&bytes[..each], &bytes[bytes.len() - each..]].concat();
        let experts = Self::held(shape, count, bytes, device)?;
        experts.check(shape, (&ends, count - 1), device)?;
        Ok(experts)
    }

    fn held(shape: &MatrixShape, count: usize, bytes: Vec<u8>, device: &Device) -> Result<Self> {
        #[cfg(feature = "cuda")]
        if device.is_cuda()
            && let GgmlDType::Q8_0
            | GgmlDType::Q2K
            | GgmlDType::Q3K
            | GgmlDType::Q4K
            | GgmlDType::Q5K
            | GgmlDType::Q6K = shape.dtype.in_candle()
        {
            let storage = shape.storage(&bytes, device)?;
            return Ok(Self::Cuda(QTensor::new(storage, (count, shape.rows, shape.width))?));
        }
        #[cfg(feature = "metal")]
        if let Some(experts) = super::metal::Experts::new(shape, &bytes, device)? {
            return Ok(Self::Metal(experts));
        }
        Widened::new(shape, count, bytes, device).map(Self::Widened)
    }

    /// From `[row, visit, input]`, where one visit can stand for all, to `[row, visit, output]`.
    fn multiply(&self, x: &Tensor, chosen: &Tensor) -> Result<Tensor> {
        match self {
            Self::Lone(matrix) => matrix.multiply(&x.squeeze(1)?)?.unsqueeze(1),
            Self::Widened(all) => all.multiply(x, chosen),
            #[cfg(feature = "cuda")]
            Self::Cuda(all) => {
                // candle's kernel finds an expert as if every type had blocks of 256.
                let steps = 256 / all.dtype().block_size();
                all.indexed_moe_forward(x, &chosen.affine(steps as f64, 0.0)?)
            }
            #[cfg(feature = "metal")]
            Self::Metal(all) => x.apply_op2_no_bwd(chosen, all),
        }
    }

    /// Few programs use the GPUs' kernels for this, and a fault in one would only make a model talk
    /// nonsense. So the first and the `last` expert, whose bytes are `ends`, are tried on the processor too.
    fn check(
        &self,
        shape: &MatrixShape,
        (ends, last): (&[u8], usize),
        device: &Device,
    ) -> Result<()> {
        let (order, width) = ([1, 0, 0, 1], shape.width);
        let x = Tensor::from_iter((0..4 * width).map(|at| (at as f32).sin()), &Device::Cpu)?;
        let ends = shape.quantized(ends, &Device::Cpu)?.dequantize(&Device::Cpu)?;
        let ends = ends
            .reshape((2, (), width))?
            .index_select(&indices(order.into_iter(), &Device::Cpu)?, 0)?;
        let plain = ends.matmul(&x.reshape((4, width, 1))?)?.flatten_all()?;

        let chosen = indices(order.into_iter().map(|end| end * last), device)?.reshape((2, 2))?;
        let x = x.reshape((2, 2, width))?.to_device(device)?;
        let length = |x: &Tensor| x.sqr()?.sum_all()?.sqrt()?.to_scalar::<f32>();
        // With more visits than there are experts, some types are multiplied in another way.
        for times in [1, last / 4 + 2] {
            let found = self.multiply(&x.repeat((times, 1, 1))?, &chosen.repeat((times, 1))?)?;
            let (found, plain) =
                (found.flatten_all()?.to_device(&Device::Cpu)?, plain.repeat(times)?);
            let (error, allowed) = (length(&(found - &plain)?)?, MOST_ERROR * length(&plain)?);
            if allowed.is_finite() && (error.is_nan() || error > allowed) {
                bail!("it multiplies by experts of the type {:?} wrongly", shape.dtype.in_candle());
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use candle_core::quantized::{GgmlDType, QTensor};

    use super::*;
    use crate::DeviceKind;

    /// Experts at random, and their weights as f32.
    fn made(dtype: GgmlDType, count: usize, rows: usize) -> (MatrixShape, Vec<u8>, Tensor) {
        let values = Tensor::randn(0f32, 1.0, (count, rows, 256), &Device::Cpu).unwrap();
        let all = QTensor::quantize(&values, dtype).unwrap();
        let shape = MatrixShape { dtype: dtype.into(), rows, width: 256 };
        (shape, all.data().unwrap().into(), all.dequantize(&Device::Cpu).unwrap())
    }

    /// The furthest that a product is from the plain one. A product is about 16.
    fn error(dtype: GgmlDType, (rows, inputs): (usize, usize), device: &Device) -> Result<f32> {
        let (shape, bytes, widened) = made(dtype, 19, 24);
        let chosen = indices((0..rows * 2).map(|at| at * 7 % 19), &Device::Cpu)?;
        let x = Tensor::randn(0f32, 1.0, (rows, inputs, 256), &Device::Cpu)?;
        let own = widened.index_select(&chosen, 0)?.reshape((rows, 2, (), 256))?;
        let plain = own.broadcast_matmul(&x.unsqueeze(3)?)?.squeeze(3)?;
        let found = Experts::new(&shape, bytes, device)?
            .multiply(&x.to_device(device)?, &chosen.reshape((rows, 2))?.to_device(device)?)?;
        (found.to_device(&Device::Cpu)? - plain)?.abs()?.max_all()?.to_scalar()
    }

    #[test]
    fn each_visit_is_multiplied_by_its_own_expert() {
        use GgmlDType::*;
        for &kind in DeviceKind::BUILT {
            let device = crate::Device::open(kind).unwrap().candle;
            for dtype in [F16, Q4_0, Q4_1, Q5_0, Q5_1, Q8_0, Q2K, Q3K, Q4K, Q5K, Q6K] {
                for batch in [(1, 1), (9, 1), (9, 2), (40, 1), (40, 2)] {
                    let error = error(dtype, batch, &device).unwrap();
                    assert!(error < 1.0, "{kind:?}, {dtype:?}, {batch:?}: {error}");
                }
            }
        }
    }

    #[test]
    fn a_product_by_the_wrong_expert_is_refused() {
        let (shape, bytes, _) = made(GgmlDType::Q8_0, 3, 8);
        let first_two = bytes[..bytes.len() / 3 * 2].to_vec();
        let experts = Experts::new(&shape, bytes, &Device::Cpu).unwrap();
        experts.check(&shape, (&first_two, 1), &Device::Cpu).unwrap();
        let refusal = experts.check(&shape, (&first_two, 2), &Device::Cpu).unwrap_err();
        assert!(refusal.to_string().contains("Q8_0 wrongly"), "{refusal}");
    }
}

//! The product by chosen experts where a device has no kernel for their type: their weights are widened to f32.

use candle_core::{DType, Device, Result, Tensor};
use conclave_kernels::MatrixShape;

use super::{matrix::Matrix, packed};

/// Bounds the weights that are widened at once. The tests' experts are small, and need several pieces too.
const MOST_WEIGHTS: usize = if cfg!(test) { 1 << 15 } else { 1 << 24 };

pub struct Widened {
    /// With a row for each expert.
    all: Matrix,
    /// Of one expert.
    shape: MatrixShape,
    /// 0, 1, 2… for the experts.
    numbers: Tensor,
}

impl Widened {
    pub fn new(shape: &MatrixShape, count: usize, bytes: Vec<u8>, device: &Device) -> Result<Self> {
        let all = MatrixShape { rows: count, width: shape.rows * shape.width, ..*shape };
        let numbers = Tensor::arange(0, count as u32, device)?;
        Ok(Self { all: Matrix::new(&all, bytes, device)?, shape: *shape, numbers })
    }

    /// From `[row, visit, input]`, where one visit can stand for all, to `[row, visit, output]`.
    pub fn multiply(&self, x: &Tensor, chosen: &Tensor) -> Result<Tensor> {
        let (rows, visits) = chosen.dims2()?;
        let x = packed(x.broadcast_as((rows, visits, self.shape.width))?)?;
        match rows * visits > self.numbers.dim(0)? {
            true => self.by_expert(&x, chosen),
            false => self.by_visit(&x, chosen)?.reshape((rows, visits, ())),
        }
    }

    /// Widens an expert for each visit.
    fn by_visit(&self, x: &Tensor, chosen: &Tensor) -> Result<Tensor> {
        let x = x.reshape(((), 1, self.shape.width))?;
        let pieces = self.pieces(chosen.elem_count());
        let both = x.chunk(pieces, 0)?.into_iter().zip(chosen.flatten_all()?.chunk(pieces, 0)?);
        let products = both.map(|(x, experts)| self.product(x, experts));
        Tensor::cat(&products.collect::<Result<Vec<_>>>()?, 0)
    }

    /// Widens each expert once, and multiplies it by every row: by zeros where a row does not visit it.
    fn by_expert(&self, x: &Tensor, chosen: &Tensor) -> Result<Tensor> {
        let piece = |experts: Tensor| {
            // As `[row, visit, expert]`.
            let visits = chosen.unsqueeze(2)?.broadcast_eq(&experts)?.to_dtype(DType::F32)?;
            let inputs = packed(visits.t()?)?.matmul(x)?.transpose(0, 1)?;
            visits.matmul(&packed(self.product(inputs, experts)?.transpose(0, 1)?)?)
        };
        let mut pieces =
            self.numbers.chunk(self.pieces(self.numbers.dim(0)?), 0)?.into_iter().map(piece);
        let first = pieces.next().expect("there are experts")?;
        pieces.try_fold(first, |sum, piece| sum + piece?)
    }

    fn pieces(&self, experts: usize) -> usize {
        (experts * self.shape.rows * self.shape.width).div_ceil(MOST_WEIGHTS)
    }

    /// From `[expert, row, input]` to `[expert, row, output]`.
    fn product(&self, x: Tensor, experts: Tensor) -> Result<Tensor> {
        let weights = self.all.rows(&packed(experts)?)?;
        packed(x)?.matmul(&weights.reshape(((), self.shape.rows, self.shape.width))?.t()?)
    }
}

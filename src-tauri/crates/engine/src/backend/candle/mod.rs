//! candle's own ops, which run on any of its devices.
//!
//! The GPU kernels ask more than the CPU's do. Activations are f32 matrices, since Metal's quantized
//! product takes nothing else. That product also ignores where its input starts in a buffer, and
//! others refuse strides, so every operand of a fused kernel is [`packed`].

mod attention;
mod pool;

use std::{borrow::Cow, cell::RefCell};

use attention::Geometry;
use candle_core::{
    DType, Device, Module, Result, Tensor,
    quantized::{QMatMul, QStorage, QTensor},
};
use candle_nn::ops;
use conclave_kernels::{
    Activation, Heads, MatrixShape, Memory, Output, Rotation, Run, Visit, choose_experts,
};
use pool::Pool;

use super::{Attention, Backend, Read};

/// Reading is done in pieces of this size, so that the reader can stop it promptly.
const PIECE_BYTES: usize = 1 << 22;
/// Quantized kernels take up to this many rows of a matrix at once, and not all check for its end.
const ROW_GROUP: usize = 8;

pub struct Candle {
    device: Device,
    pool: Pool,
    geometry: Geometry,
}

pub struct Matrix {
    /// With rows of zeros after the last of `rows`.
    padded: QMatMul,
    rows: usize,
}

/// Holds exactly the rows that were last written, packed.
pub struct Rows(RefCell<Tensor>);

impl Rows {
    fn get(&self) -> Tensor {
        self.0.borrow().clone()
    }

    fn set(&self, values: Tensor) -> Result<()> {
        self.0.replace(packed(values)?);
        Ok(())
    }

    fn write(&self, output: Output, values: Tensor) -> Result<()> {
        self.set(if output == Output::Add { (self.get() + values)? } else { values })
    }
}

/// Contiguous, and at the start of its buffer.
fn packed(x: Tensor) -> Result<Tensor> {
    if x.is_contiguous() && x.layout().start_offset() == 0 { Ok(x) } else { x.force_contiguous() }
}

impl Candle {
    /// Sets `pages` of cache aside at once, so that what is loaded later cannot take their room.
    pub fn new(device: Device, heads: &Heads, pages: usize) -> Result<Self> {
        Ok(Self { pool: Pool::new(&device, heads, pages)?, geometry: Geometry::default(), device })
    }

    fn indices(&self, indices: impl Iterator<Item = usize>) -> Result<Tensor> {
        Tensor::from_iter(indices.map(|index| index as u32), &self.device)
    }
}

impl Backend for Candle {
    type Rows = Rows;
    type Matrix = Matrix;
    type Vector = Tensor;

    fn rows(&self, _: usize, width: usize) -> Result<Rows> {
        Ok(Rows(Tensor::zeros((1, width), DType::F32, &self.device)?.into()))
    }

    fn matrices(&self, shapes: &[MatrixShape], read: Read) -> Result<Vec<Matrix>> {
        let load = |(index, shape): (usize, &MatrixShape)| {
            let MatrixShape { dtype, rows, width } = *shape;
            let padded_rows = rows.next_multiple_of(ROW_GROUP);
            let mut bytes = vec![0; padded_rows * shape.row_bytes()];
            let pieces = bytes[..rows * shape.row_bytes()].chunks_mut(PIECE_BYTES);
            for (piece, bytes) in pieces.enumerate() {
                read(index, piece * PIECE_BYTES, bytes)?;
            }
            // Floats are widened here, where a device would hold both forms for a while.
            let is_float = dtype.block_size() == 1;
            let device = if is_float { &Device::Cpu } else { &self.device };
            let storage = QStorage::from_data(Cow::Borrowed(&bytes), device, dtype)?;
            let stored = QTensor::new(storage, (padded_rows, width))?;
            let padded = match is_float {
                true => QMatMul::Tensor(stored.dequantize(&self.device)?),
                false => QMatMul::QTensor(stored.into()),
            };
            Ok(Matrix { padded, rows })
        };
        shapes.iter().enumerate().map(load).collect()
    }

    fn vector(&self, values: Vec<f32>) -> Result<Tensor> {
        Tensor::new(values, &self.device)
    }

    fn begin(
        &mut self,
        _: &Heads,
        rotations: &[Rotation],
        runs: &[Run],
        memories: &mut [Memory],
    ) -> Result<()> {
        for run in runs {
            let memory = &mut memories[run.sequence];
            memory.reserve_lent(run.start, run.len, |original| self.pool.lend(original))?;
        }
        self.geometry = Geometry::new(&self.device, rotations, runs)?;
        Ok(())
    }

    fn finish(&self) -> Result<()> {
        self.device.synchronize()
    }

    fn embed(&self, out: &Rows, table: &Matrix, ids: &[u32]) -> Result<()> {
        out.set(table.padded.embedding(&Tensor::new(ids, &self.device)?)?)
    }

    fn scale(&self, x: &Rows, _: usize, factor: f32) -> Result<()> {
        x.set(x.get().affine(factor.into(), 0.0)?)
    }

    fn add_bias(&self, x: &Rows, _: usize, bias: &Tensor) -> Result<()> {
        x.set(x.get().broadcast_add(bias)?)
    }

    fn keep_rows(&self, x: &Rows, keep: &[usize]) -> Result<()> {
        x.set(x.get().index_select(&self.indices(keep.iter().copied())?, 0)?)
    }

    fn gate(&self, out: &Rows, x: &Rows, _: usize, by: Activation) -> Result<()> {
        let halves = x.get().chunk(2, 1)?;
        let gate = match by {
            Activation::Silu => halves[0].silu()?,
            Activation::Gelu => halves[0].gelu()?,
        };
        out.set((gate * &halves[1])?)
    }

    fn matmul(&self, out: (&Rows, Output), x: &Rows, _: usize, by: &[Matrix]) -> Result<()> {
        let product = |matrix: &Matrix| matrix.padded.forward(&x.get())?.narrow(1, 0, matrix.rows);
        let products = by.iter().map(product).collect::<Result<Vec<_>>>()?;
        out.0.write(out.1, Tensor::cat(&products, 1)?)
    }

    fn rms_norm(&self, out: (&Rows, Output), x: &Rows, _: usize, by: (&Tensor, f32)) -> Result<()> {
        out.0.write(out.1, ops::rms_norm(&x.get(), by.0, by.1)?)
    }

    fn norm_heads(
        &self,
        qkv: &Rows,
        rows: usize,
        heads: &Heads,
        (weights, epsilon): ([&Tensor; 2], f32),
    ) -> Result<()> {
        let mut parts = attention::split(&qkv.get(), heads)?;
        for (part, weight) in parts.iter_mut().zip(weights) {
            *part = ops::rms_norm(&packed(part.clone())?, weight, epsilon)?;
        }
        qkv.set(Tensor::cat(&parts, 1)?.reshape((rows, heads.row_width()))?)
    }

    fn remember(&self, qkv: &Rows, at: &Attention, memories: &mut [Memory]) -> Result<()> {
        self.geometry.remember(&self.pool, &qkv.get(), at, memories)
    }

    fn attend(&self, out: &Rows, qkv: &Rows, at: &Attention, memories: &[Memory]) -> Result<()> {
        out.set(self.geometry.attend(&self.pool, &qkv.get(), at, memories)?)
    }

    fn route(
        &self,
        visits: &mut Vec<Visit>,
        _: &Rows,
        x: &Rows,
        _: usize,
        (router, used): (&Tensor, usize),
    ) -> Result<()> {
        let x = x.get();
        let router = router.reshape(((), x.dim(1)?))?;
        let scores = x.matmul(&router.t()?)?.flatten_all()?.to_vec1()?;
        choose_experts(visits, &scores, router.dim(0)?, used);
        Ok(())
    }

    fn gather(&self, out: &Rows, x: &Rows, visits: &[Visit]) -> Result<()> {
        out.set(x.get().index_select(&self.indices(visits.iter().map(|visit| visit.row))?, 0)?)
    }

    fn scatter(&self, out: &Rows, x: &Rows, visits: &[Visit]) -> Result<()> {
        let shares = Tensor::from_iter(visits.iter().map(|visit| visit.share), &self.device)?;
        let rows = self.indices(visits.iter().map(|visit| visit.row))?;
        out.set(out.get().index_add(&rows, &x.get().broadcast_mul(&shares.unsqueeze(1)?)?, 0)?)
    }

    fn with_row(&self, x: &Rows, row: usize, body: &mut dyn FnMut(&mut [f32])) -> Result<()> {
        // A view would fetch its whole buffer from the device.
        body(&mut x.get().get(row)?.force_contiguous()?.to_vec1()?);
        Ok(())
    }
}

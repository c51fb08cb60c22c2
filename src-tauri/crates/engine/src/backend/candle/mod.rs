//! candle's own ops, which run on any of its devices.
//!
//! The GPU kernels ask more than the CPU's do. Activations are f32 matrices, since Metal's quantized
//! product takes nothing else. That product also ignores where its input starts in a buffer, and
//! others refuse strides, so every operand of a fused kernel is [`packed`].

mod attention;
mod pool;
mod view;

use std::cell::{OnceCell, RefCell};

use attention::Geometry;
use candle_core::{DType, Device, Module, Result, Tensor, quantized::QMatMul};
use candle_nn::ops;
use conclave_kernels::{
    Activation, Cpu, Delta, Heads, MatrixShape, Memory, MemorySize, Output, Rotation, Routing, Run,
    Visit, choose_experts,
};
use pool::Pool;

use super::{Attention, Backend, Read};
use crate::spec::Spec;

/// Reading is done in pieces of this size, so that the reader can stop it promptly.
const PIECE_BYTES: usize = 1 << 22;
/// Quantized kernels take up to this many rows of a matrix at once, and not all check for its end.
const ROW_GROUP: usize = 8;

pub struct Candle {
    device: Device,
    pool: Pool,
    geometry: Geometry,
    /// Runs the recurrence of a delta net. It goes token by token, so in candle's ops it would be
    /// a dozen kernels for each token and layer.
    host: Cpu,
}

pub struct Matrix {
    /// With rows of zeros after the last of `rows`.
    padded: QMatMul,
    rows: usize,
}

pub struct Vector {
    values: Tensor,
    /// Fetched once, if the host ever needs it.
    on_host: OnceCell<Vec<f32>>,
}

impl Vector {
    fn on_host(&self) -> Result<&Vec<f32>> {
        if let Some(values) = self.on_host.get() {
            return Ok(values);
        }
        let values = self.values.to_vec1()?;
        Ok(self.on_host.get_or_init(|| values))
    }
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

/// `cap * tanh(x / cap)`
fn ease(x: &Tensor, cap: f32) -> Result<Tensor> {
    x.affine(f64::from(cap).recip(), 0.0)?.tanh()?.affine(cap.into(), 0.0)
}

impl Candle {
    /// Sets `pages` of cache aside at once, so that what is loaded later cannot take their room.
    pub fn new(device: Device, host: Cpu, spec: &Spec, pages: usize) -> Result<Self> {
        Ok(Self {
            pool: Pool::new(&device, spec, pages)?,
            geometry: Geometry::default(),
            device,
            host,
        })
    }

    /// What a page of cache takes on a device.
    pub fn page_bytes(spec: &Spec) -> usize {
        Pool::page_bytes(spec)
    }

    fn indices(&self, indices: impl Iterator<Item = usize>) -> Result<Tensor> {
        Tensor::from_iter(indices.map(|index| index as u32), &self.device)
    }
}

impl Backend for Candle {
    type Rows = Rows;
    type Matrix = Matrix;
    type Vector = Vector;

    fn rows(&self, _: usize, width: usize) -> Result<Rows> {
        Ok(Rows(Tensor::zeros((1, width), DType::F32, &self.device)?.into()))
    }

    fn matrices(&self, shapes: &[MatrixShape], read: Read) -> Result<Vec<Matrix>> {
        let load = |(index, shape): (usize, &MatrixShape)| {
            let MatrixShape { dtype, rows, .. } = *shape;
            let padded_rows = rows.next_multiple_of(ROW_GROUP);
            let mut bytes = vec![0; padded_rows * shape.row_bytes()];
            let pieces = bytes[..rows * shape.row_bytes()].chunks_mut(PIECE_BYTES);
            for (piece, bytes) in pieces.enumerate() {
                read(index, piece * PIECE_BYTES, bytes)?;
            }
            // Floats are widened here, where a device would hold both forms for a while.
            let is_float = dtype.block_size() == 1;
            let device = if is_float { &Device::Cpu } else { &self.device };
            let stored = shape.quantized(&bytes, device)?;
            let padded = match is_float {
                true => QMatMul::Tensor(stored.dequantize(&self.device)?),
                false => QMatMul::QTensor(stored.into()),
            };
            Ok(Matrix { padded, rows })
        };
        shapes.iter().enumerate().map(load).collect()
    }

    fn vector(&self, values: Vec<f32>) -> Result<Vector> {
        Ok(Vector { values: Tensor::new(values, &self.device)?, on_host: OnceCell::new() })
    }

    fn reserve(&mut self, size: MemorySize, runs: &[Run], memories: &mut [Memory]) -> Result<()> {
        runs.iter().try_for_each(|run| {
            memories[run.sequence].reserve_lent(size, run, |original| self.pool.lend(original))
        })
    }

    fn begin(&mut self, rotations: &[Rotation], runs: &[Run]) -> Result<()> {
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

    fn add_bias(&self, x: &Rows, _: usize, bias: &Vector) -> Result<()> {
        x.set(x.get().broadcast_add(&bias.values)?)
    }

    fn keep_rows(&self, x: &Rows, keep: &[usize]) -> Result<()> {
        x.set(x.get().index_select(&self.indices(keep.iter().copied())?, 0)?)
    }

    fn cap(&self, x: &Rows, _: usize, cap: f32) -> Result<()> {
        x.set(ease(&x.get(), cap)?)
    }

    fn clear(&self, x: &Rows, rows: usize) -> Result<()> {
        x.set(Tensor::zeros((rows, x.get().dim(1)?), DType::F32, &self.device)?)
    }

    fn gate(&self, out: &Rows, x: [(&Rows, usize); 2], _: usize, by: Activation) -> Result<()> {
        let width = out.get().dim(1)?;
        let [gates, values] = x.map(|(rows, first)| rows.get().narrow(1, first, width));
        let opened = match by {
            Activation::Silu => gates?.silu()?,
            Activation::Gelu => gates?.gelu()?,
            Activation::Sigmoid => ops::sigmoid(&packed(gates?)?)?,
        };
        out.set((opened * values?)?)
    }

    fn matmul(&self, out: (&Rows, Output), x: &Rows, _: usize, by: &[Matrix]) -> Result<()> {
        let product = |matrix: &Matrix| matrix.padded.forward(&x.get())?.narrow(1, 0, matrix.rows);
        let products = by.iter().map(product).collect::<Result<Vec<_>>>()?;
        out.0.write(out.1, Tensor::cat(&products, 1)?)
    }

    fn rms_norm(&self, out: (&Rows, Output), x: &Rows, _: usize, by: (&Vector, f32)) -> Result<()> {
        let (x, stretch) = (x.get(), by.0.values.dim(0)?);
        let normed = ops::rms_norm(&x.reshape(((), stretch))?, &by.0.values, by.1)?;
        out.0.write(out.1, normed.reshape(x.shape())?)
    }

    fn norm_heads(
        &self,
        qkv: &Rows,
        rows: usize,
        heads: &Heads,
        (weights, epsilon): (&[&Vector], f32),
    ) -> Result<()> {
        let mut parts = attention::split(&qkv.get(), heads)?;
        for (part, weight) in parts.iter_mut().zip(weights) {
            *part = ops::rms_norm(&packed(part.clone())?, &weight.values, epsilon)?;
        }
        qkv.set(Tensor::cat(&parts, 1)?.reshape((rows, ()))?)
    }

    fn remember(&self, qkv: &Rows, at: &Attention, memories: &mut [Memory]) -> Result<()> {
        self.geometry.remember(&self.pool, &qkv.get(), at, memories)
    }

    fn attend(&self, out: &Rows, qkv: &Rows, at: &Attention, memories: &[Memory]) -> Result<()> {
        out.set(self.geometry.attend(&self.pool, &qkv.get(), at, memories)?)
    }

    fn delta(
        &self,
        out: &Rows,
        x: &Rows,
        at: (&Delta, &[Run]),
        ([taps, fading], epsilon): ([&Vector; 2], f32),
        memories: &mut [Memory],
    ) -> Result<()> {
        let x = x.get().to_device(&Device::Cpu)?;
        let answers = self.host.rows(x.dim(0)?, at.0.out_width())?;
        // The gates, which are read again, are not among what this spoils.
        let by = ([taps.on_host()?, fading.on_host()?], epsilon);
        Backend::delta(&self.host, &answers, &x, at, by, memories)?;
        out.set(answers.to_device(&self.device)?)
    }

    fn route(
        &self,
        visits: &mut Vec<Visit>,
        _: &Rows,
        x: &Rows,
        _: usize,
        (router, routing): (&Vector, Routing),
    ) -> Result<()> {
        let x = x.get();
        let router = router.values.reshape(((), x.dim(1)?))?;
        // The host waits here, since candle has no product on Metal by weights that the device picks.
        let scores = x.matmul(&router.t()?)?.flatten_all()?.to_vec1()?;
        choose_experts(visits, &scores, router.dim(0)?, routing);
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

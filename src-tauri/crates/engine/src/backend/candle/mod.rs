//! candle's own ops, which run on any of its devices.
//!
//! The GPU kernels ask more than the CPU's do. Activations are f32 matrices, since Metal's quantized
//! product takes nothing else. That product also ignores where its input starts in a buffer, and
//! others refuse strides, so every operand of a fused kernel is [`packed`].

mod attention;
mod delta;
mod experts;
mod matrix;
#[cfg(feature = "metal")]
mod metal;
mod pool;
mod view;
mod widened;

use std::cell::RefCell;

use attention::Geometry;
use candle_core::{DType, Device, Result, Tensor};
use candle_nn::ops;
use conclave_kernels::{
    Activation, Delta, Heads, MatrixShape, Memory, MemorySize, Output, Rotation, Routing, Run,
};
use delta::Recurrence;
use experts::{Choice, Experts};
use matrix::Matrix;
use pool::Pool;
pub use pool::page_bytes;

use super::{Attention, Backend, Read};
use crate::spec::{Mixer, Spec};

/// Nothing in a pass waits for the device: only `finish` and `with_row` do, and a pool that grows.
pub struct Candle {
    device: Device,
    pool: Pool,
    states: Pool,
    geometry: Geometry,
    /// Of the batch that was last reserved, if the model has recurrent layers.
    recurrence: Option<Recurrence>,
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

/// The gates, opened, times the values.
fn gated(gates: Tensor, values: Tensor, by: Activation) -> Result<Tensor> {
    let opened = match by {
        Activation::Silu => gates.silu()?,
        Activation::Gelu => gates.gelu()?,
        Activation::Sigmoid => ops::sigmoid(&packed(gates)?)?,
    };
    opened * values
}

fn indices(indices: impl Iterator<Item = usize>, device: &Device) -> Result<Tensor> {
    Tensor::from_iter(indices.map(|index| index as u32), device)
}

impl Candle {
    /// Sets `pages` and `states` aside at once, so that what is loaded later cannot take their room.
    pub fn new(device: Device, spec: &Spec, pages: usize, states: usize) -> Result<Self> {
        let recurrent = spec.mixers.iter().filter_map(|mixer| match mixer {
            Mixer::Delta(shape) => Some(shape),
            Mixer::Attention(_) => None,
        });
        Ok(Self {
            pool: Pool::of_pages(&device, spec, pages)?,
            states: Pool::of_states(&device, recurrent, states)?,
            geometry: Geometry::default(),
            recurrence: None,
            device,
        })
    }
}

impl Backend for Candle {
    type Rows = Rows;
    type Matrix = Matrix;
    type Vector = Tensor;
    type Stack = Vec<Experts>;
    type Choice = Option<Choice>;

    fn rows(&self, _: usize, width: usize) -> Result<Rows> {
        Ok(Rows(Tensor::zeros((1, width), DType::F32, &self.device)?.into()))
    }

    fn matrices(&self, shapes: &[MatrixShape], read: Read) -> Result<Vec<Matrix>> {
        let load = |(index, shape): (usize, &MatrixShape)| {
            Matrix::new(shape, matrix::bytes(shape, 1, index, read)?, &self.device)
        };
        shapes.iter().enumerate().map(load).collect()
    }

    fn stack(&self, count: usize, shapes: &[MatrixShape], read: Read) -> Result<Vec<Experts>> {
        let load = |(index, shape): (usize, &MatrixShape)| {
            Experts::new(shape, matrix::bytes(shape, count, index, read)?, &self.device)
        };
        shapes.iter().enumerate().map(load).collect()
    }

    fn vector(&self, values: Vec<f32>) -> Result<Tensor> {
        Tensor::new(values, &self.device)
    }

    fn reserve(&mut self, size: MemorySize, runs: &[Run], memories: &mut [Memory]) -> Result<()> {
        if size.state_values > 0 {
            self.recurrence = Some(Recurrence::new(runs, &self.device)?);
        }
        runs.iter().try_for_each(|run| {
            let (page, state) = (|of| self.pool.lend(of), |of| self.states.lend(of));
            memories[run.sequence].reserve_lent(size, run, page, state)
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
        out.set(table.rows(&Tensor::new(ids, &self.device)?)?)
    }

    fn scale(&self, x: &Rows, _: usize, factor: f32) -> Result<()> {
        x.set(x.get().affine(factor.into(), 0.0)?)
    }

    fn add_bias(&self, x: &Rows, _: usize, bias: &Tensor) -> Result<()> {
        x.set(x.get().broadcast_add(bias)?)
    }

    fn keep_rows(&self, x: &Rows, keep: &[usize]) -> Result<()> {
        x.set(x.get().index_select(&indices(keep.iter().copied(), &self.device)?, 0)?)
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
        out.set(gated(gates?, values?, by)?)
    }

    fn matmul(&self, out: (&Rows, Output), x: &Rows, _: usize, by: &[Matrix]) -> Result<()> {
        let products =
            by.iter().map(|matrix| matrix.multiply(&x.get())).collect::<Result<Vec<_>>>()?;
        out.0.write(out.1, Tensor::cat(&products, 1)?)
    }

    fn rms_norm(&self, out: (&Rows, Output), x: &Rows, _: usize, by: (&Tensor, f32)) -> Result<()> {
        let (x, stretch) = (x.get(), by.0.dim(0)?);
        let normed = ops::rms_norm(&x.reshape(((), stretch))?, by.0, by.1)?;
        out.0.write(out.1, normed.reshape(x.shape())?)
    }

    fn norm_heads(
        &self,
        qkv: &Rows,
        rows: usize,
        heads: &Heads,
        (weights, epsilon): (&[&Tensor], f32),
    ) -> Result<()> {
        let mut parts = attention::split(&qkv.get(), heads)?;
        for (part, weight) in parts.iter_mut().zip(weights) {
            *part = ops::rms_norm(&packed(part.clone())?, weight, epsilon)?;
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
        by: ([&Tensor; 2], f32),
        memories: &mut [Memory],
    ) -> Result<()> {
        let recurrence = self.recurrence.as_ref().expect("reserved first");
        out.set(recurrence.layer(&x.get(), at, by, (&self.states, memories))?)
    }

    fn route(
        &self,
        choice: &mut Option<Choice>,
        _: &Rows,
        (x, _): (&Rows, usize),
        by: (&Tensor, Option<&Tensor>, Routing),
    ) -> Result<()> {
        *choice = Some(Choice::new(&x.get(), by)?);
        Ok(())
    }

    fn visit(
        &self,
        out: &Rows,
        (x, choice): (&Rows, &Option<Choice>),
        ([gate_up, down], activation): ([&Vec<Experts>; 2], Activation),
        _: [&Rows; 3],
    ) -> Result<()> {
        let choice = choice.as_ref().expect("routed first");
        let halves = choice.multiply(&x.get().unsqueeze(1)?, gate_up)?.chunk(2, 2)?;
        let gated = gated(halves[0].clone(), halves[1].clone(), activation)?;
        out.write(Output::Add, choice.sum(&choice.multiply(&packed(gated)?, down)?)?)
    }

    fn with_row(&self, x: &Rows, row: usize, body: &mut dyn FnMut(&mut [f32])) -> Result<()> {
        // A view would fetch its whole buffer from the device.
        body(&mut x.get().get(row)?.force_contiguous()?.to_vec1()?);
        Ok(())
    }
}

//! Products of activations with quantized weights.

mod format;
mod matrix;
mod panel;
mod tile;

use std::{cell::RefCell, marker::PhantomData};

use candle_core::{Module, Result, Tensor, bail};
use format::{Format, with_format};
use matrix::Storage;
pub use matrix::{Matrix, MatrixShape};

use crate::{Cpu, buffer::Parts, op};

/// What an op does with the values that its destination already holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Output {
    Replace,
    Add,
}

impl Output {
    #[inline(never)]
    pub(crate) fn write(self, out: &mut [f32], values: &[f32]) {
        match self {
            Self::Replace => out.copy_from_slice(values),
            Self::Add => {
                for (out, value) in out.iter_mut().zip(values) {
                    *out += value;
                }
            }
        }
    }
}

thread_local! {
    static PANELS: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// The part of a destination that some matrices write.
struct Destination {
    rows: usize,
    width: usize,
    first_column: usize,
    output: Output,
}

impl Cpu {
    /// Multiplies the first `rows` of `x` by each matrix, and puts the results side by side in `out`.
    pub fn matmul(
        &self,
        out: &Tensor,
        output: Output,
        x: &Tensor,
        rows: usize,
        matrices: &[Matrix],
    ) -> Result<()> {
        let (inputs, width) = (x.dim(1)?, out.dim(1)?);
        let outputs = |matrices: &[Matrix]| matrices.iter().map(|m| m.shape.rows).sum::<usize>();
        if outputs(matrices) != width || matrices.iter().any(|m| m.shape.width != inputs) {
            bail!("the matrices do not map {inputs} values to {width}");
        }
        let mut to = Destination { rows, width, first_column: 0, output };
        for alike in matrices.chunk_by(|a, b| a.shape.dtype == b.shape.dtype) {
            let mut column = to.first_column;
            for matrix in alike {
                if let Storage::Candle(weights) = &matrix.storage {
                    let product = weights.forward(&x.narrow(0, 0, rows)?)?;
                    op::apply("place", out, &product, |out, product| {
                        let products = product.chunks_exact(matrix.shape.rows);
                        for (out, values) in out.chunks_exact_mut(width).zip(products) {
                            output.write(&mut out[column..][..values.len()], values);
                        }
                    })?;
                }
                column += matrix.shape.rows;
            }
            if let Storage::Tiled(_) = alike[0].storage {
                op::apply("tiled-matmul", out, x, |out, x| {
                    with_format!(alike[0].shape.dtype, F => self.tiled::<F>(out, &to, x, alike),
                        _ => unreachable!("only formats with a kernel are tiled"));
                })?;
            }
            to.first_column = column;
        }
        Ok(())
    }

    /// Matrices of one format share the quantized input and one parallel loop.
    fn tiled<F: Format>(&self, out: &mut [f32], to: &Destination, x: &[f32], matrices: &[Matrix]) {
        let (lanes, panel_rows) = self.isa.int_shape().expect("tiles need integer kernels");
        let tile_rows = 2 * lanes;
        let width = matrices[0].shape.width;
        let row_bytes = width / F::LEN * panel::block_bytes::<F>();
        let mut buffer = PANELS.take();
        buffer.resize(buffer.len().max(to.rows * row_bytes), 0);
        let panels = &mut buffer[..to.rows * row_bytes];

        let parts = Parts::new(panels);
        self.pool.run(to.rows.div_ceil(panel_rows), &|index| {
            let first = index * panel_rows;
            let count = panel_rows.min(to.rows - first);
            // SAFETY: each task has its own panel.
            let panel = unsafe { parts.part(first * row_bytes, count * row_bytes) };
            let rows = &x[first * width..][..count * width];
            self.isa.run_ints(panel::Quantize::<F> { rows, width, panel, format: PhantomData });
        });

        let (panels, out) = (&*panels, &Parts::new(out));
        let tiles_of = |matrix: &Matrix| matrix.shape.rows.div_ceil(tile_rows);
        self.pool.run(matrices.iter().map(tiles_of).sum(), &|mut index| {
            let (mut column, mut rest) = (to.first_column, matrices);
            while index >= tiles_of(&rest[0]) {
                index -= tiles_of(&rest[0]);
                column += rest[0].shape.rows;
                rest = &rest[1..];
            }
            let Matrix { shape, storage: Storage::Tiled(tiles) } = &rest[0] else {
                unreachable!("matrices of one type are stored alike");
            };
            assert_eq!(tiles.tile_rows, tile_rows, "packed for other instructions");
            let first = index * tile_rows;
            self.isa.run_ints(tile::TileProduct::<F> {
                tile: tiles.tile(shape, index),
                panels,
                out,
                out_width: to.width,
                columns: (column + first, tile_rows.min(shape.rows - first)),
                output: to.output,
                format: PhantomData,
            });
        });
        PANELS.set(buffer);
    }
}

//! The bridge from candle's tensors to slices.

use std::cell::RefCell;

use candle_core::{CpuStorage, InplaceOp1, InplaceOp2, InplaceOp3, Layout, Result, Tensor, bail};

struct Op<F>(&'static str, RefCell<F>);

fn range(layout: &Layout) -> Result<std::ops::Range<usize>> {
    match layout.contiguous_offsets() {
        Some((start, end)) => Ok(start..end),
        None => bail!("a kernel needs a contiguous tensor"),
    }
}

fn values_mut<'a>(storage: &'a mut CpuStorage, layout: &Layout) -> Result<&'a mut [f32]> {
    match storage {
        CpuStorage::F32(values) => Ok(&mut values[range(layout)?]),
        _ => bail!("a kernel needs an f32 tensor"),
    }
}

impl<F: FnMut(&mut [f32])> InplaceOp1 for Op<F> {
    fn name(&self) -> &'static str {
        self.0
    }

    fn cpu_fwd(&self, storage: &mut CpuStorage, layout: &Layout) -> Result<()> {
        self.1.borrow_mut()(values_mut(storage, layout)?);
        Ok(())
    }
}

impl<F: FnMut(&mut [f32], &[f32])> InplaceOp2 for Op<F> {
    fn name(&self) -> &'static str {
        self.0
    }

    fn cpu_fwd(
        &self,
        out: &mut CpuStorage,
        to: &Layout,
        x: &CpuStorage,
        from: &Layout,
    ) -> Result<()> {
        self.1.borrow_mut()(values_mut(out, to)?, &x.as_slice()?[range(from)?]);
        Ok(())
    }
}

impl<F: FnMut(&mut [f32], &[f32], &[f32])> InplaceOp3 for Op<F> {
    fn name(&self) -> &'static str {
        self.0
    }

    fn cpu_fwd(
        &self,
        out: &mut CpuStorage,
        to: &Layout,
        x: &CpuStorage,
        x_at: &Layout,
        y: &CpuStorage,
        y_at: &Layout,
    ) -> Result<()> {
        let (x, y) = (&x.as_slice()?[range(x_at)?], &y.as_slice()?[range(y_at)?]);
        self.1.borrow_mut()(values_mut(out, to)?, x, y);
        Ok(())
    }
}

/// Runs `body(out, x, y)` as a custom op.
pub fn combine(
    name: &'static str,
    out: &Tensor,
    [x, y]: [&Tensor; 2],
    body: impl FnMut(&mut [f32], &[f32], &[f32]),
) -> Result<()> {
    out.inplace_op3(x, y, &Op(name, RefCell::new(body)))
}

/// Lends out the values of a contiguous f32 tensor, without a copy.
pub fn with_values(tensor: &Tensor, body: impl FnMut(&mut [f32])) -> Result<()> {
    tensor.inplace_op1(&Op("with-values", RefCell::new(body)))
}

/// Runs `body(out, x)` as a custom op.
pub fn apply(
    name: &'static str,
    out: &Tensor,
    x: &Tensor,
    body: impl FnMut(&mut [f32], &[f32]),
) -> Result<()> {
    out.inplace_op2(x, &Op(name, RefCell::new(body)))
}

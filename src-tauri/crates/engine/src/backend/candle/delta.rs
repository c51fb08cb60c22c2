//! A gated delta net, as products of whole tensors. [`conclave_kernels::Cpu::delta`] goes token by token,
//! which on a device would take a dozen kernels for each.
//!
//! A token adds its key times a change to the state. Its change depends on the state before the batch and,
//! linearly, on the changes of the earlier tokens of its run. So all of a batch's changes solve one triangular system.

use candle_core::{D, Device, Result, Tensor};
use candle_nn::ops;
use conclave_kernels::{Delta, Memory, Run};

use super::{indices, packed, pool::Pool};

/// What the recurrent layers of one batch have in common, which is sent to the device once.
/// Each mask is `[row, other row]`, and zero between two runs.
pub struct Recurrence {
    /// One where the other is the row itself, where it is that or earlier, and where it is earlier.
    same: Tensor,
    up_to: Tensor,
    before: Tensor,
    /// For blocks of 2, 4, 8… rows: one where the row is in a block's second half and the other in its first.
    halves: Vec<Tensor>,
    /// For each row, the last of its run.
    last: Tensor,
}

/// Each run with its first row.
fn placed(runs: &[Run]) -> impl Iterator<Item = (usize, &Run)> {
    runs.iter().scan(0, |end, run| Some((std::mem::replace(end, *end + run.len), run)))
}

impl Recurrence {
    pub fn new(runs: &[Run], device: &Device) -> Result<Self> {
        let places: Vec<_> = (0..)
            .zip(runs)
            .flat_map(|(index, run)| (0..run.len).map(move |at| (index, at)))
            .collect();
        let mask = |holds: &dyn Fn(usize, usize) -> bool| {
            let pairs = places.iter().flat_map(|row| places.iter().map(move |other| (row, other)));
            let values =
                pairs.map(|(row, other)| f32::from(row.0 == other.0 && holds(row.1, other.1)));
            Tensor::from_iter(values, device)?.reshape((places.len(), ()))
        };
        let longest = runs.iter().map(|run| run.len).max().unwrap_or(1);
        let halves = (0..longest.next_power_of_two().ilog2())
            .map(|level| mask(&|row, other| row > other && (row ^ other) >> level == 1));
        let last =
            placed(runs).flat_map(|(first, run)| std::iter::repeat_n(first + run.len - 1, run.len));
        Ok(Self {
            same: mask(&|row, other| row == other)?,
            up_to: mask(&|row, other| row >= other)?,
            before: mask(&|row, other| row > other)?,
            halves: halves.collect::<Result<_>>()?,
            last: indices(last, device)?,
        })
    }

    /// Takes each run's state through its rows of `x`, and returns their answers.
    pub fn layer(
        &self,
        x: &Tensor,
        (shape, runs): (&Delta, &[Run]),
        ([taps, fading], epsilon): ([&Tensor; 2], f32),
        (pool, memories): (&Pool, &mut [Memory]),
    ) -> Result<Tensor> {
        let (Delta { keys: key_heads, values: heads, width, .. }, rows) = (*shape, x.dim(0)?);
        let slots = runs.iter().map(|run| memories[run.sequence].lent_state()).map(|at| at..at + 1);
        let slots: Vec<_> = slots.collect();
        let state = |(run, slot): (&Run, _)| {
            let [recent, matrices] = pool.view(shape.offset, slot)?;
            // A new state's place holds whatever its last holder left.
            let own = |part: Tensor| if run.start == 0 { part.zeros_like() } else { Ok(part) };
            Ok([
                own(recent.reshape((shape.taps, ()))?)?,
                own(matrices.reshape((heads, width, width))?)?,
            ])
        };
        let mut states = runs.iter().zip(&slots).map(state).collect::<Result<Vec<_>>>()?;

        // From here on, a tensor is `[head, row, …]`.
        let blended = blend(x, (shape, runs), taps, &mut states)?;
        let blended = packed(blended.reshape((rows, (), width))?.transpose(0, 1)?)?;
        let unit = blended.narrow(0, 0, 2 * key_heads)?;
        let lengths = unit.sqr()?.sum_keepdim(D::Minus1)?.affine(1.0, epsilon.into())?.sqrt()?;
        let unit = unit.broadcast_div(&lengths)?;
        let shared =
            |first| packed(unit.narrow(0, first, key_heads)?.repeat((heads / key_heads, 1, 1))?);
        let (queries, keys) = (shared(0)?, shared(key_heads)?);
        let values = blended.narrow(0, 2 * key_heads, heads)?;
        let [learning, fading] = rates(x, shape, fading)?;

        // What is kept, by each row, of the state before its run and of each other row's change. Each is the
        // sum of its own logarithms: a difference of two running sums would lose the small ones.
        let of_state = self.up_to.broadcast_matmul(&fading)?.exp()?;
        let of_change = self.up_to.broadcast_matmul(&fading.broadcast_mul(&self.before)?)?;
        let of_change = of_change.exp()?.broadcast_mul(&self.up_to)?;
        let recalled = |by: &Tensor| {
            let each = placed(runs).zip(&states).map(|((first, run), [_, matrices])| {
                packed(by.narrow(1, first, run.len)?)?.matmul(matrices)
            });
            Tensor::cat(&each.collect::<Result<Vec<_>>>()?, 1)?.broadcast_mul(&of_state)
        };
        let overlap = |by: &Tensor| by.matmul(&keys.t()?)? * &of_change;

        let misses = (values - recalled(&keys)?)?.broadcast_mul(&learning)?;
        let changes = self.solve(&overlap(&keys)?.broadcast_mul(&learning)?, &packed(misses)?)?;
        let answers = (recalled(&queries)? + overlap(&queries)?.matmul(&changes)?)?;

        let at_last = of_change.index_select(&self.last, 1)?.broadcast_mul(&self.same)?;
        let lasting = keys.broadcast_mul(&at_last.sum_keepdim(2)?)?;
        for (((first, run), [recent, matrices]), slot) in placed(runs).zip(states).zip(slots) {
            let own = |x: &Tensor| packed(x.narrow(1, first, run.len)?);
            let faded = matrices.broadcast_mul(&of_state.narrow(1, first + run.len - 1, 1)?)?;
            let matrices = (faded + packed(own(&lasting)?.t()?)?.matmul(&own(&changes)?)?)?;
            let parts = [recent.reshape((1, 1, ()))?, matrices.reshape((1, 1, ()))?];
            pool.write(shape.offset, parts, &[slot])?;
        }
        answers.affine((width as f64).sqrt().recip(), 0.0)?.transpose(0, 1)?.reshape((rows, ()))
    }

    /// The `x` for which `x + earlier · x = sums`, where only what is below the diagonal of `earlier` counts.
    /// The inverse of a block is made from those of its halves. A series of powers would overflow.
    fn solve(&self, earlier: &Tensor, sums: &Tensor) -> Result<Tensor> {
        let Some((pairs, larger)) = self.halves.split_first() else { return Ok(sums.clone()) };
        let mut inverse = self.same.broadcast_sub(&earlier.broadcast_mul(pairs)?)?;
        for halves in larger {
            let corner = inverse.matmul(&earlier.broadcast_mul(halves)?)?.matmul(&inverse)?;
            inverse = (inverse - corner)?;
        }
        inverse.matmul(sums)
    }
}

/// Blends each row with those before it, and leaves each run's last rows in its state.
fn blend(
    x: &Tensor,
    (shape, runs): (&Delta, &[Run]),
    taps: &Tensor,
    states: &mut [[Tensor; 2]],
) -> Result<Tensor> {
    let x = x.narrow(1, 0, shape.blended())?;
    let mut by_tap = vec![Vec::new(); shape.taps];
    for ((first, run), [recent, _]) in placed(runs).zip(states) {
        let all = Tensor::cat(&[recent.clone(), packed(x.narrow(0, first, run.len)?)?], 0)?;
        for (tap, rows) in by_tap.iter_mut().enumerate() {
            rows.push(all.narrow(0, tap + 1, run.len)?);
        }
        *recent = all.narrow(0, run.len, shape.taps)?;
    }
    let taps = taps.reshape((shape.taps, ()))?;
    let term = |tap: usize| Tensor::cat(&by_tap[tap], 0)?.broadcast_mul(&taps.get(tap)?);
    (1..shape.taps).try_fold(term(0)?, |sum, tap| sum + term(tap)?)?.silu()
}

/// How much of its miss each row learns, and the logarithm of what it keeps of the state, as `[head, row, 1]`.
fn rates(x: &Tensor, shape: &Delta, fading: &Tensor) -> Result<[Tensor; 2]> {
    let own = x.narrow(1, shape.blended() + shape.out_width(), 2 * shape.values)?;
    let own = packed(own.t()?)?.reshape((2, shape.values, (), 1))?;
    let fading = fading.reshape((2, shape.values, 1, 1))?;
    let rate = own.get(1)?.broadcast_add(&fading.get(0)?)?;
    let softplus = (rate.relu()? + rate.abs()?.neg()?.exp()?.affine(1.0, 1.0)?.log()?)?;
    Ok([ops::sigmoid(&own.get(0)?)?, softplus.broadcast_mul(&fading.get(1)?)?])
}

#[cfg(test)]
mod tests {
    use candle_core::DType;
    use conclave_kernels::{Cpu, DeltaWeights, Isa, Lease, MemorySize};

    use super::*;
    use crate::DeviceKind;

    const SHAPE: Delta = Delta { keys: 2, values: 4, width: 32, taps: 4, offset: 0 };

    /// The most that a batch of runs of these lengths is from the kernels' answers, as a share of their length.
    fn error(
        device: &Device,
        batches: &[&[usize]],
        rows: impl Fn(usize) -> Result<Tensor>,
        fading: f32,
    ) -> Result<f32> {
        let (cpu, mut worst) = (Cpu::new(Isa::available()[0], 1)?, 0f32);
        let size = MemorySize { page_bytes: 1, state_values: SHAPE.state_values() };
        let taps = Tensor::randn(0f32, 0.5, SHAPE.taps * SHAPE.blended(), &Device::Cpu)?;
        let fading =
            [[0.3, -1.0, 0.0, 2.0], [0.001, 0.1, 1.0, 30.0].map(|it| -it * fading)].concat();
        let weights = DeltaWeights { taps: &taps.to_vec1()?, fading: &fading, epsilon: 1e-6 };
        let on_device = [&taps.to_device(device)?, &Tensor::new(&fading[..], device)?];
        let [mut own, mut lent] = [(); 2].map(|()| vec![Memory::default(); 3]);
        let mut ends = [0; 3];
        let mut pool = Pool::of_states(device, [&SHAPE].into_iter(), 1)?;
        for lengths in batches {
            let mut runs = Vec::new();
            for (sequence, &len) in lengths.iter().enumerate().rev() {
                let run = Run { sequence, start: ends[sequence], len };
                own[sequence].reserve(size, &run)?;
                let page = |_| Ok(Lease::new(0, std::sync::mpsc::channel().0));
                lent[sequence].reserve_lent(size, &run, page, |of| pool.lend(of))?;
                ends[sequence] += len;
                runs.push(run);
            }
            let x = rows(lengths.iter().sum())?;
            let recurrence = Recurrence::new(&runs, device)?;
            let found = recurrence.layer(
                &x.to_device(device)?,
                (&SHAPE, &runs),
                (on_device, 1e-6),
                (&pool, &mut lent),
            )?;
            let plain = Tensor::zeros(found.shape(), DType::F32, &Device::Cpu)?;
            cpu.delta(&plain, &x, (&SHAPE, weights), &runs, &mut own)?;
            let length = |x: &Tensor| x.sqr()?.sum_all()?.sqrt()?.to_scalar::<f32>();
            let error = length(&(found.to_device(&Device::Cpu)? - &plain)?)? / length(&plain)?;
            assert!(error.is_finite());
            worst = worst.max(error);
        }
        Ok(worst)
    }

    #[test]
    fn it_answers_as_the_kernels_do_token_by_token() {
        let random = |rows| Tensor::randn(0f32, 2.0, (rows, SHAPE.row_width()), &Device::Cpu);
        // One token over and over, all learnt and never faded, is the hardest system to solve.
        let repeated =
            |rows| Tensor::full(9f32, (rows, SHAPE.row_width()), &Device::Cpu)?.force_contiguous();
        let batches: &[&[usize]] = &[&[192], &[1, 1, 1], &[2, 65, 7], &[1], &[64, 1, 127]];
        for &kind in DeviceKind::BUILT {
            let device = crate::Device::open(kind).unwrap().candle;
            for error in
                [error(&device, batches, random, 1.0), error(&device, batches, repeated, 0.0)]
            {
                let error = error.unwrap();
                assert!(error < 1e-4, "{kind:?}: {error}");
            }
        }
    }
}

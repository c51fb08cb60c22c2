//! What the rows of a batch see of the pool.
//!
//! candle has no product that follows a table of pages. So all rows are multiplied together by the
//! stretches of the pool that any of them sees, where those lie, and a mask hides from each row what
//! is not its own. Voices then share the kernels and the reading of a common prefix.

use std::ops::Range;

use candle_core::{Device, Result, Tensor};
use conclave_kernels::{Memory, PAGE_TOKENS, Run};

use super::pool::slots;

/// A gap of up to this many slots is read too, since another stretch takes several more kernels.
const BRIDGED_SLOTS: usize = 8 * PAGE_TOKENS;
/// Bounds the scores that are held at once for each head.
const MOST_SCORES: usize = 1 << 20;

pub struct View {
    pub rows: Range<usize>,
    /// Of the pool's slots, ascending.
    pub stretches: Vec<Range<usize>>,
    /// Added to the scores, as `[row, slot of the stretches]`.
    pub mask: Tensor,
}

/// For each row, the slots of the last `window` positions up to its own.
fn sights(runs: &[Run], memories: &[Memory], window: usize) -> Vec<Vec<Range<usize>>> {
    let rows = runs.iter().flat_map(|run| run.positions().map(|at| (run.sequence, at + 1)));
    rows.map(|(own, end)| slots(&memories[own], end.saturating_sub(window)..end).collect())
        .collect()
}

fn stretches(sights: &[Vec<Range<usize>>]) -> Vec<Range<usize>> {
    let mut all = sights.concat();
    all.sort_unstable_by_key(|seen| seen.start);
    all.dedup_by(|next, last| {
        let is_near = next.start <= last.end + BRIDGED_SLOTS;
        if is_near {
            last.end = last.end.max(next.end);
        }
        is_near
    });
    all
}

fn width(stretches: &[Range<usize>]) -> usize {
    stretches.iter().map(Range::len).sum()
}

impl View {
    /// Between them they have every row once, in order.
    pub fn all(runs: &[Run], all: &[Memory], window: usize, device: &Device) -> Result<Vec<Self>> {
        let sights = sights(runs, all, window);
        let most_rows = (MOST_SCORES / width(&stretches(&sights))).max(1);
        let view = |(first, sights)| Self::of(first, sights, device);
        (0..).step_by(most_rows).zip(sights.chunks(most_rows)).map(view).collect()
    }

    fn of(first: usize, sights: &[Vec<Range<usize>>], device: &Device) -> Result<Self> {
        let stretches = stretches(sights);
        let column = |slot: usize| -> usize {
            stretches
                .iter()
                .map(|stretch| stretch.end.min(slot).saturating_sub(stretch.start))
                .sum()
        };
        let mut mask = vec![f32::NEG_INFINITY; sights.len() * width(&stretches)];
        for (mask, sight) in mask.chunks_exact_mut(width(&stretches)).zip(sights) {
            sight.iter().for_each(|seen| mask[column(seen.start)..][..seen.len()].fill(0.0));
        }
        let mask = Tensor::from_vec(mask, (sights.len(), ()), device)?;
        Ok(Self { rows: first..first + sights.len(), stretches, mask })
    }
}

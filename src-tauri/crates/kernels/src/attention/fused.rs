//! Scores, softmax and the weighted sum for a few queries of one key head, straight from its pages.

use std::ops::Range;

use super::{Heads, Memory, PAGE_TOKENS, Sight, memory::Line};
use crate::{
    buffer::Parts,
    rows::ease,
    simd::{Floats, Kernel},
};

/// Queries that one task takes.
pub const BUNDLE: usize = 6;
const COLUMNS: usize = PAGE_TOKENS;

#[derive(Clone, Copy, Default)]
pub struct Query {
    pub row: usize,
    pub head: usize,
    /// How many tokens there are up to and including its own.
    pub sees: usize,
}

pub struct Attend<'a> {
    pub heads: &'a Heads,
    pub sight: Sight,
    pub group: usize,
    pub memory: &'a Memory,
    /// Ascending by `sees`. No other task may have the same row and head.
    pub queries: &'a [Query],
    pub qkv: &'a [f32],
    pub row_width: usize,
    pub out: &'a Parts<'a, f32>,
}

impl Kernel for Attend<'_> {
    #[inline(always)]
    fn run<S: Floats>(self, s: S) {
        // As many vectors of columns at once as there are registers for.
        match (self.queries.len(), S::LANES) {
            (1, 16) => self.bundle::<S, 1, 4>(s),
            (1, _) => self.bundle::<S, 1, 8>(s),
            (2, _) => self.bundle::<S, 2, 4>(s),
            (3, 16) => self.bundle::<S, 3, 4>(s),
            (3, _) => self.bundle::<S, 3, 2>(s),
            (4, 16) => self.bundle::<S, 4, 4>(s),
            (5, 16) => self.bundle::<S, 5, 4>(s),
            (6, 16) => self.bundle::<S, 6, 4>(s),
            (4, _) => self.bundle::<S, 4, 2>(s),
            (5, _) => self.bundle::<S, 5, 2>(s),
            _ => self.bundle::<S, 6, 2>(s),
        }
    }
}

impl Attend<'_> {
    /// One pass over the pages, so that each is read as one stretch of memory. The softmax is kept
    /// relative to the highest score so far, and what has been summed is scaled down when that rises.
    #[inline(always)]
    fn bundle<S: Floats, const R: usize, const C: usize>(&self, s: S) {
        let (heads, width) = (self.heads, self.heads.width);
        let Sight { window, scale, cap, .. } = self.sight;
        let head = |page| self.memory.head(heads, self.sight, self.group, page);
        let tokens = self.queries[R - 1].sees;
        let pages = tokens.div_ceil(PAGE_TOKENS);
        let first_page = self.queries[0].sees.saturating_sub(window) / PAGE_TOKENS;
        let mut queries = [&[][..]; R];
        for r in 0..R {
            let Query { row, head, .. } = self.queries[r];
            queries[r] = &self.qkv[row * self.row_width + head * width..][..width];
        }
        let mut running = [Running { peak: f32::MIN, total: 0.0 }; R];
        let mut scores = [[0.0; COLUMNS]; R];
        let mut sums = [[[0.0; COLUMNS]; R]; Heads::MOST_WIDTH / COLUMNS];
        let sums = &mut sums[..width.div_ceil(COLUMNS)];

        for page in first_page..pages {
            let (keys, values) = head(page).split_at(width);
            // After the last page comes the next head, which follows this one in the first page.
            let after = if page + 1 < pages {
                head(page + 1).as_ptr()
            } else {
                head(first_page).as_ptr_range().end
            };
            product::<S, R, C>(s, queries, keys, values.as_ptr(), false, &mut scores);
            let mut weights = [&[][..]; R];
            for (r, scores) in scores.iter_mut().enumerate() {
                let sees = self.queries[r].sees;
                let column = |token: usize| token.saturating_sub(page * PAGE_TOKENS).min(COLUMNS);
                let seen = column(sees.saturating_sub(window))..column(sees);
                if let Some(cap) = cap {
                    ease(s, scores, cap / scale);
                }
                let fall = running[r].weigh(s, scores, seen, scale);
                if fall < 1.0 {
                    for sum in sums.iter_mut().flat_map(|sums| &mut sums[r]) {
                        *sum *= fall;
                    }
                }
                weights[r] = &scores[..PAGE_TOKENS.min(tokens - page * PAGE_TOKENS)];
            }
            for (at, values) in values.chunks_exact(PAGE_TOKENS).enumerate() {
                // Each part of the values fetches its own part of the next keys.
                let ahead = after.wrapping_add(at * PAGE_TOKENS);
                product::<S, R, C>(s, weights, values, ahead, true, &mut sums[at]);
            }
        }

        for r in 0..R {
            let Query { row, head, .. } = self.queries[r];
            // SAFETY: this row and head belong to this task alone.
            let out = unsafe { self.out.part((row * heads.queries + head) * width, width) };
            let share = running[r].total.recip();
            for (out, sums) in out.chunks_mut(COLUMNS).zip(sums.iter()) {
                for (out, sum) in out.iter_mut().zip(&sums[r]) {
                    *out = sum * share;
                }
            }
        }
    }
}

/// A softmax under way: the highest score so far, and the sum of the weights relative to it.
#[derive(Clone, Copy)]
struct Running {
    peak: f32,
    total: f32,
}

impl Running {
    /// Turns the `seen` scores into weights and the rest into zeros. Returns the factor by
    /// which earlier weights have fallen.
    #[inline(always)]
    fn weigh<S: Floats>(
        &mut self,
        s: S,
        scores: &mut [f32; COLUMNS],
        seen: Range<usize>,
        scale: f32,
    ) -> f32 {
        hide(scores, &seen, f32::MIN);
        let mut peaks = s.splat(self.peak);
        for scores in scores.chunks_exact(S::LANES) {
            peaks = s.max(s.load(scores), peaks);
        }
        let peak = s.max_lane(peaks);
        let fall = if peak > self.peak {
            s.max_lane(s.exp(s.splat((self.peak - peak) * scale)))
        } else {
            1.0
        };
        for scores in scores.chunks_exact_mut(S::LANES) {
            s.store(s.exp(s.fma(s.load(scores), s.splat(scale), s.splat(-peak * scale))), scores);
        }
        hide(scores, &seen, 0.0);
        let mut totals = s.splat(0.0);
        for weights in scores.chunks_exact(S::LANES) {
            totals = s.add(totals, s.load(weights));
        }
        *self = Self { peak, total: self.total * fall + s.sum_lanes(totals) };
        fall
    }
}

#[inline(always)]
fn hide(scores: &mut [f32; COLUMNS], seen: &Range<usize>, under: f32) {
    if seen.len() < COLUMNS {
        scores[..seen.start].fill(under);
        scores[seen.end..].fill(under);
    }
}

/// `out[r][c] = Σ a[r][k] * b[k][c]`, on top of what `out` holds if `add`. The lines at `next` are
/// fetched meanwhile.
#[inline(always)]
fn product<S: Floats, const R: usize, const C: usize>(
    s: S,
    mut a: [&[f32]; R],
    b: &[Line],
    next: *const Line,
    add: bool,
    out: &mut [[f32; COLUMNS]; R],
) {
    let b = &b[..a[0].len()];
    for r in 0..R {
        a[r] = &a[r][..b.len()];
    }
    for pass in 0..COLUMNS / (C * S::LANES) {
        let first = pass * C * S::LANES;
        let mut sums = [[s.splat(0.0); C]; R];
        if add {
            for r in 0..R {
                for c in 0..C {
                    sums[r][c] = s.load(&out[r][first + c * S::LANES..]);
                }
            }
        }
        for k in 0..b.len() {
            for offset in (0..2 * C * S::LANES).step_by(64) {
                s.prefetch(next.wrapping_add(k).cast::<u8>().wrapping_add(2 * first + offset));
            }
            let mut columns = [s.splat(0.0); C];
            for c in 0..C {
                columns[c] = s.load_f16(&b[k][2 * (first + c * S::LANES)..]);
            }
            for r in 0..R {
                for c in 0..C {
                    sums[r][c] = s.fma(s.splat(a[r][k]), columns[c], sums[r][c]);
                }
            }
        }
        for r in 0..R {
            for c in 0..C {
                s.store(sums[r][c], &mut out[r][first + c * S::LANES..]);
            }
        }
    }
}

//! Scores, softmax and the weighted sum for a few queries of one key head, straight from its pages.

use std::cell::RefCell;

use super::{Heads, Memory, PAGE_TOKENS};
use crate::{
    buffer::Parts,
    simd::{Floats, Kernel},
};

/// Queries that one task takes.
pub const BUNDLE: usize = 6;
const COLUMNS: usize = PAGE_TOKENS;

#[derive(Clone, Copy, Default)]
pub struct Query {
    pub row: usize,
    pub head: usize,
    /// How many tokens it attends to.
    pub sees: usize,
}

pub struct Attend<'a> {
    pub heads: &'a Heads,
    pub layer: usize,
    pub group: usize,
    pub memory: &'a Memory,
    /// Ascending by `sees`. No other task may have the same row and head.
    pub queries: &'a [Query],
    pub qkv: &'a [f32],
    pub out: &'a Parts<'a, f32>,
}

thread_local! {
    static SCORES: RefCell<Vec<[f32; COLUMNS]>> = const { RefCell::new(Vec::new()) };
}

impl Kernel for Attend<'_> {
    #[inline(always)]
    fn run<S: Floats>(self, s: S) {
        // As many vectors of columns at once as there are registers for.
        match (self.queries.len(), S::LANES) {
            (1, 16) => self.bundle::<S, 1, 4>(s),
            (1, _) => self.bundle::<S, 1, 8>(s),
            (2, _) => self.bundle::<S, 2, 4>(s),
            (3, _) => self.bundle::<S, 3, 4>(s),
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
    #[inline(always)]
    fn head(&self, page: usize) -> (&[u8], &[u8]) {
        self.memory.head(self.heads, self.layer, self.group, page)
    }

    #[inline(always)]
    fn bundle<S: Floats, const R: usize, const C: usize>(&self, s: S) {
        let (heads, width) = (self.heads, self.heads.width);
        let tokens = self.queries[R - 1].sees;
        let pages = tokens.div_ceil(PAGE_TOKENS);
        let mut buffer = SCORES.take();
        buffer.resize(buffer.len().max(pages * R), [0.0; COLUMNS]);
        let scores = buffer[..pages * R].as_chunks_mut::<R>().0;

        let mut queries = [&[][..]; R];
        for r in 0..R {
            let Query { row, head, .. } = self.queries[r];
            queries[r] = &self.qkv[row * heads.row_width() + head * width..][..width];
        }
        for page in 0..pages {
            let next = if page + 1 < pages { self.head(page + 1).0 } else { self.head(0).1 };
            let keys = Halves { bytes: self.head(page).0, stride: COLUMNS, next: next.as_ptr() };
            product::<S, R, C>(s, queries, keys, false, &mut scores[page]);
        }

        let mut totals = [0.0; R];
        for r in 0..R {
            totals[r] = softmax(s, scores, r, self.queries[r].sees, (width as f32).sqrt().recip());
        }

        for first in (0..width).step_by(COLUMNS) {
            let mut sums = [[0.0; COLUMNS]; R];
            for page in 0..pages {
                let mut weights = [&[][..]; R];
                for r in 0..R {
                    weights[r] = &scores[page][r][..PAGE_TOKENS.min(tokens - page * PAGE_TOKENS)];
                }
                let values = Halves {
                    bytes: &self.head(page).1[2 * first..],
                    stride: heads.value_width(),
                    next: if page + 1 < pages {
                        self.head(page + 1).1[2 * first..].as_ptr()
                    } else {
                        // The next head's keys follow this one's values.
                        self.head(0).1.as_ptr_range().end
                    },
                };
                product::<S, R, C>(s, weights, values, true, &mut sums);
            }
            for r in 0..R {
                let Query { row, head, .. } = self.queries[r];
                let at = (row * heads.queries + head) * width + first;
                // SAFETY: this row and head belong to this task alone.
                let out = unsafe { self.out.part(at, COLUMNS.min(width - first)) };
                let scale = totals[r].recip();
                for (out, sum) in out.iter_mut().zip(sums[r]) {
                    *out = sum * scale;
                }
            }
        }
        SCORES.set(buffer);
    }
}

/// Lines of `COLUMNS` halves, `stride` halves apart, and the lines to fetch for the next call.
#[derive(Clone, Copy)]
struct Halves<'a> {
    bytes: &'a [u8],
    stride: usize,
    next: *const u8,
}

/// `out[r][c] = Σ a[r][k] * b[k][c]`, on top of what `out` holds if `add`.
#[inline(always)]
fn product<S: Floats, const R: usize, const C: usize>(
    s: S,
    mut a: [&[f32]; R],
    b: Halves,
    add: bool,
    out: &mut [[f32; COLUMNS]; R],
) {
    let depth = a[0].len();
    for r in 0..R {
        a[r] = &a[r][..depth];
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
        for k in 0..depth {
            let at = 2 * (k * b.stride + first);
            let line = &b.bytes[at..at + 2 * C * S::LANES];
            for offset in (0..line.len()).step_by(64) {
                s.prefetch(b.next.wrapping_add(at + offset));
            }
            for c in 0..C {
                let column = s.load_f16(&line[2 * c * S::LANES..]);
                for r in 0..R {
                    sums[r][c] = s.fma(s.splat(a[r][k]), column, sums[r][c]);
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

/// Turns query `r`'s first `sees` scores into weights and the rest into zeros. Returns their sum.
#[inline(always)]
fn softmax<S: Floats, const R: usize>(
    s: S,
    scores: &mut [[[f32; COLUMNS]; R]],
    r: usize,
    sees: usize,
    scale: f32,
) -> f32 {
    let (seen, unseen) = scores.split_at_mut(sees.div_ceil(COLUMNS));
    let last = seen.len() - 1;
    seen[last][r][sees - last * COLUMNS..].fill(f32::NEG_INFINITY);
    for page in unseen {
        page[r] = [0.0; COLUMNS];
    }
    let mut peaks = [f32::NEG_INFINITY; COLUMNS];
    for page in seen.iter() {
        for c in 0..COLUMNS {
            peaks[c] = if page[r][c] > peaks[c] { page[r][c] } else { peaks[c] };
        }
    }
    let floor = -fold(peaks, f32::max) * scale;
    let mut totals = [0.0; COLUMNS];
    for page in seen {
        for c in 0..COLUMNS {
            let exponent = s.mul_add(page[r][c], scale, floor);
            // Smaller weights count for nothing, and their products would be slow subnormals.
            page[r][c] = if exponent > -40.0 { s.exp(exponent) } else { 0.0 };
            totals[c] += page[r][c];
        }
    }
    fold(totals, std::ops::Add::add)
}

/// Folds by halves, which vectorizes where a running fold would not.
#[inline(always)]
fn fold(mut values: [f32; COLUMNS], join: impl Fn(f32, f32) -> f32) -> f32 {
    for half in [32, 16, 8, 4, 2, 1] {
        for c in 0..half {
            values[c] = join(values[c], values[c + half]);
        }
    }
    values[0]
}

//! Sending each row to the few experts of a mixture that suit it, and adding up their answers.

use candle_core::{Result, Tensor};

use crate::{
    Cpu, op,
    rows::dot,
    simd::{Floats, Kernel},
};

/// A row's turn with one expert.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Visit {
    pub expert: usize,
    pub row: usize,
    /// What the expert's answer is multiplied by.
    pub share: f32,
}

#[derive(Debug, Clone, Copy)]
pub enum Routing {
    /// A row visits this many, with shares that add up to one.
    Best(usize),
    /// Every row visits the one expert that there is, whose score sets only its share.
    Shared,
}

impl Routing {
    /// For each row.
    pub fn visits(self) -> usize {
        if let Self::Best(used) = self { used } else { 1 }
    }
}

/// Adds the visits of a row with these `scores`.
fn choose(visits: &mut Vec<Visit>, row: usize, scores: &[f32], routing: Routing) {
    let Routing::Best(used) = routing else {
        return visits.push(Visit { expert: 0, row, share: (1.0 + (-scores[0]).exp()).recip() });
    };
    let first = visits.len();
    visits.extend(scores.iter().enumerate().map(|(expert, &share)| Visit { expert, row, share }));
    visits[first..]
        .sort_unstable_by(|a, b| b.share.total_cmp(&a.share).then(a.expert.cmp(&b.expert)));
    visits.truncate(first + used);
    let (best, chosen) = (visits[first].share, &mut visits[first..]);
    let total: f32 = chosen.iter().map(|visit| (visit.share - best).exp()).sum();
    for visit in chosen {
        visit.share = (visit.share - best).exp() / total;
    }
}

impl Cpu {
    /// Gives each of the first `rows` of `x` the experts that `router`, with a row for each,
    /// scores highest. `scores` is scratch space, with at least a column for each expert. `visits`
    /// come out by expert, so a row's answers are added in one order in any batch.
    pub fn route(
        &self,
        visits: &mut Vec<Visit>,
        scores: &Tensor,
        x: &Tensor,
        rows: usize,
        router: &[f32],
        routing: Routing,
    ) -> Result<()> {
        // Not candle's product, whose rounding depends on the batch and could tip a choice.
        self.each_row("route", scores, x, rows, |out, x| self.isa.run(Score { out, x, router }))?;
        let (columns, experts) = (scores.dim(1)?, router.len() / x.dim(1)?);
        visits.clear();
        op::with_values(scores, |all| {
            for (row, scores) in all.chunks_exact(columns).take(rows).enumerate() {
                choose(visits, row, &scores[..experts], routing);
            }
        })?;
        visits.sort_unstable_by_key(|visit| (visit.expert, visit.row));
        Ok(())
    }

    /// Copies the rows of `visits` to the leading rows of `out`.
    pub fn gather(&self, out: &Tensor, x: &Tensor, visits: &[Visit]) -> Result<()> {
        let width = x.dim(1)?;
        op::apply("gather", out, x, |out, x| {
            for (out, visit) in out.chunks_exact_mut(width).zip(visits) {
                out.copy_from_slice(&x[visit.row * width..][..width]);
            }
        })
    }

    /// Adds each visit's share of a leading row of `x` to the row of `out` that it came from.
    pub fn scatter(&self, out: &Tensor, x: &Tensor, visits: &[Visit]) -> Result<()> {
        let width = x.dim(1)?;
        op::apply("scatter", out, x, |out, x| {
            for (x, visit) in x.chunks_exact(width).zip(visits) {
                for (out, x) in out[visit.row * width..].iter_mut().zip(x) {
                    *out += visit.share * x;
                }
            }
        })
    }
}

struct Score<'a> {
    out: &'a mut [f32],
    x: &'a [f32],
    router: &'a [f32],
}

impl Kernel for Score<'_> {
    #[inline(always)]
    fn run<S: Floats>(self, s: S) {
        for (out, expert) in self.out.iter_mut().zip(self.router.chunks_exact(self.x.len())) {
            *out = dot(s, self.x, expert);
        }
    }
}

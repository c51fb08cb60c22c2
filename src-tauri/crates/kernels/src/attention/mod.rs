//! Causal attention over paged memories, for a batch of rows tagged by sequence.

mod fused;
mod memory;
mod rotation;
mod states;

use candle_core::{Result, Tensor};
pub use memory::{Heads, Lease, Memory, MemorySize, PAGE_TOKENS};
pub use rotation::{Pairs, Rotation};
pub use states::MOST_STATES;

use crate::{Cpu, buffer::Parts, op};

/// Consecutive rows of a batch that are consecutive tokens of one sequence.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Run {
    /// An index into the memories that come with the batch.
    pub sequence: usize,
    /// The position of the first token in its sequence.
    pub start: usize,
    pub len: usize,
}

impl Run {
    pub fn positions(&self) -> std::ops::Range<usize> {
        self.start..self.start + self.len
    }
}

/// How the queries of one layer look back.
#[derive(Debug, Clone, Copy)]
pub struct Sight {
    /// Where in a page the keys and values that they see begin.
    pub offset: usize,
    /// Whether an earlier layer stored those. A row then holds only queries.
    pub borrows: bool,
    /// The most tokens that a query sees, itself among them.
    pub window: usize,
    /// What scores are multiplied by: above zero, and at most one.
    pub scale: f32,
    /// What scaled scores are eased in under, either side of zero.
    pub cap: Option<f32>,
}

impl Cpu {
    /// Rotates the queries and keys in `qkv`, and stores the keys and values at reserved positions.
    pub fn remember(
        &self,
        qkv: &Tensor,
        heads: &Heads,
        sight: Sight,
        rotation: &Rotation,
        runs: &[Run],
        memories: &mut [Memory],
    ) -> Result<()> {
        let row_width = qkv.dim(1)?;
        op::with_values(qkv, |qkv| {
            let places = runs.iter().flat_map(|run| run.positions().map(|at| (run.sequence, at)));
            let rows = qkv.chunks_exact_mut(row_width).enumerate();
            for ((sequence, position), (index, row)) in places.zip(rows) {
                if sight.borrows {
                    rotation.apply(index, row, heads.width);
                    continue;
                }
                let (rotated, values) =
                    row.split_at_mut((heads.queries + heads.groups) * heads.width);
                rotation.apply(index, rotated, heads.width);
                let keys = &rotated[heads.queries * heads.width..];
                memories[sequence].write(heads, sight, position, keys, values);
            }
        })
    }

    /// Attends from each row's queries in `qkv` to its own sequence, up to and including itself.
    pub fn attend(
        &self,
        out: &Tensor,
        qkv: &Tensor,
        heads: &Heads,
        sight: Sight,
        runs: &[Run],
        memories: &[Memory],
    ) -> Result<()> {
        // The queries that share a key head are taken together, so that it is read once for them.
        let per_group = heads.queries / heads.groups;
        let bundles = |run: &Run| (run.len * per_group).div_ceil(fused::BUNDLE);
        let per_head: usize = runs.iter().map(bundles).sum();
        let row_width = qkv.dim(1)?;
        op::apply("attention", out, qkv, |out, qkv| {
            let out = &Parts::new(out);
            self.pool.run(heads.groups * per_head, &|task| {
                let (group, mut bundle) = (task / per_head, task % per_head);
                let (mut first_row, mut rest) = (0, runs);
                while bundle >= bundles(&rest[0]) {
                    bundle -= bundles(&rest[0]);
                    first_row += rest[0].len;
                    rest = &rest[1..];
                }
                let run = rest[0];
                let first = bundle * fused::BUNDLE;
                let mut queries = [fused::Query::default(); fused::BUNDLE];
                let queries = &mut queries[..fused::BUNDLE.min(run.len * per_group - first)];
                for (index, query) in (first..).zip(queries.iter_mut()) {
                    let token = index / per_group;
                    *query = fused::Query {
                        row: first_row + token,
                        head: group * per_group + index % per_group,
                        sees: run.start + token + 1,
                    };
                }
                let memory = &memories[run.sequence];
                self.isa.run(fused::Attend {
                    heads,
                    sight,
                    group,
                    memory,
                    queries,
                    qkv,
                    row_width,
                    out,
                });
            });
        })
    }
}

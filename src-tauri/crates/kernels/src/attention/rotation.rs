//! Rotary positions.

use super::Run;

/// Which two values of a head turn together.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pairs {
    Adjacent,
    /// One from each half of the part that turns.
    Halves,
}

pub struct Rotation {
    pairs: Pairs,
    frequencies: Vec<f64>,
    magnitude: f32,
    /// The cosine and sine of each pair, for each row of the batch.
    angles: Vec<[f32; 2]>,
}

impl Rotation {
    /// Turns as many of a head's leading pairs as there are `frequencies`, which are in radians a
    /// position, and lengthens them by `magnitude`.
    pub fn new(pairs: Pairs, frequencies: Vec<f64>, magnitude: f32) -> Self {
        Self { pairs, frequencies, magnitude, angles: Vec::new() }
    }

    /// Computes the angles of a batch, once for all layers.
    pub fn set(&mut self, runs: &[Run]) {
        self.angles.clear();
        for position in runs.iter().flat_map(Run::positions) {
            self.angles.extend(self.frequencies.iter().map(|frequency| {
                let (sin, cos) = (position as f64 * frequency).sin_cos();
                [cos as f32 * self.magnitude, sin as f32 * self.magnitude]
            }));
        }
    }

    pub fn pairs(&self) -> Pairs {
        self.pairs
    }

    /// The cosine and sine of each pair, row after row.
    pub fn angles(&self) -> &[[f32; 2]] {
        &self.angles
    }

    /// Rotates every head in `heads`, which belong to the batch's row `row`.
    pub(super) fn apply(&self, row: usize, heads: &mut [f32], width: usize) {
        let count = self.frequencies.len();
        let angles = &self.angles[row * count..][..count];
        let turn = |[a, b]: [f32; 2], [cos, sin]: [f32; 2]| [a * cos - b * sin, a * sin + b * cos];
        for head in heads.chunks_exact_mut(width) {
            match self.pairs {
                Pairs::Adjacent => {
                    for (pair, &angle) in head.as_chunks_mut().0.iter_mut().zip(angles) {
                        *pair = turn(*pair, angle);
                    }
                }
                Pairs::Halves => {
                    let (first, second) = head.split_at_mut(count);
                    for ((a, b), &angle) in first.iter_mut().zip(second).zip(angles) {
                        [*a, *b] = turn([*a, *b], angle);
                    }
                }
            }
        }
    }
}

//! Rotary positions, over adjacent pairs as GGUF's llama layout has them.

use super::Run;

pub struct Rotation {
    frequencies: Vec<f64>,
    /// The cosine and sine of each pair, for each row of the batch.
    angles: Vec<[f32; 2]>,
}

impl Rotation {
    pub fn new(head_width: usize, base: f32) -> Self {
        let frequency = |pair| f64::from(base).powf(-2.0 * pair as f64 / head_width as f64);
        Self { frequencies: (0..head_width / 2).map(frequency).collect(), angles: Vec::new() }
    }

    /// Computes the angles of a batch, once for all layers.
    pub fn set(&mut self, runs: &[Run]) {
        self.angles.clear();
        for position in runs.iter().flat_map(Run::positions) {
            self.angles.extend(self.frequencies.iter().map(|frequency| {
                let (sin, cos) = (position as f64 * frequency).sin_cos();
                [cos as f32, sin as f32]
            }));
        }
    }

    /// Rotates every head in `heads`, which belong to the batch's row `row`.
    pub(super) fn apply(&self, row: usize, heads: &mut [f32]) {
        let pairs = self.frequencies.len();
        let angles = &self.angles[row * pairs..][..pairs];
        for head in heads.as_chunks_mut::<2>().0.chunks_exact_mut(pairs) {
            for (pair, [cos, sin]) in head.iter_mut().zip(angles) {
                let [a, b] = *pair;
                *pair = [a * cos - b * sin, a * sin + b * cos];
            }
        }
    }
}

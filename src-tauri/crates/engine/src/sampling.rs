//! Choosing the next token from its logits.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Tokens this much less likely than the best are never looked at, whatever `min_p` is.
const LEAST_P: f32 = 1e-6;
/// A repeat of this many tokens is free; each further one multiplies the penalty.
const FREE_REPEAT: usize = 2;
const REPEAT_GROWTH: f32 = 1.75;
const LONGEST_REPEAT: usize = 24;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sampling {
    pub seed: u64,
    /// Zero always takes the likeliest token.
    pub temperature: f32,
    /// Keeps the likeliest tokens that hold this share of what `min_p` leaves.
    pub top_p: f32,
    /// Drops tokens less likely than this share of the likeliest.
    pub min_p: f32,
    /// Taken from the logit of a token that would go on with a sequence seen before, in the prompt
    /// or the reply.
    pub repeat_penalty: f32,
}

impl Sampling {
    pub const GREEDY: Self =
        Self { seed: 0, temperature: 0.0, top_p: 1.0, min_p: 0.0, repeat_penalty: 0.0 };
}

pub struct Sampler {
    settings: Sampling,
    rng: ChaCha8Rng,
    candidates: Vec<(u32, f32)>,
    repeats: Vec<(u32, usize)>,
}

impl Sampler {
    pub fn new(settings: Sampling) -> Self {
        Self {
            settings,
            rng: ChaCha8Rng::seed_from_u64(settings.seed),
            candidates: Vec::new(),
            repeats: Vec::new(),
        }
    }

    /// `None` if no token has a finite logit.
    pub fn sample(&mut self, logits: &[f32]) -> Option<u32> {
        let Sampling { temperature, top_p, min_p, .. } = self.settings;
        let best = logits.iter().fold(f32::NEG_INFINITY, |best, &logit| best.max(logit));
        if !best.is_finite() {
            return None;
        }
        // Only the few tokens above the floor are weighed and sorted, not the vocabulary.
        let temperature = temperature.max(f32::MIN_POSITIVE);
        let floor = best + temperature * min_p.clamp(LEAST_P, 1.0).ln();
        let above = (0..).zip(logits.iter()).filter(|&(_, &logit)| logit >= floor);
        self.candidates.clear();
        self.candidates.extend(above.map(|(id, logit)| (id, ((logit - best) / temperature).exp())));
        self.candidates.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));

        let mut total = 0.0;
        for (_, weight) in &mut self.candidates {
            total += *weight;
            *weight = total;
        }
        let reaching = |mass: f32| self.candidates.partition_point(|&(_, sum)| sum < mass);
        let kept = self.candidates[reaching(top_p.min(1.0) * total)].1;
        Some(self.candidates[reaching(self.rng.random::<f32>() * kept)].0)
    }

    pub fn penalize_repeats(
        &mut self,
        logits: &mut [f32],
        history: &[u32],
        is_spared: impl Fn(u32) -> bool,
    ) {
        if self.settings.repeat_penalty == 0.0 {
            return;
        }
        self.repeats.clear();
        for end in 1..history.len() {
            let pairs = history[..end].iter().rev().zip(history.iter().rev()).take(LONGEST_REPEAT);
            let length = pairs.take_while(|(a, b)| a == b).count();
            if length >= FREE_REPEAT {
                self.repeats.push((history[end], length));
            }
        }
        self.repeats.sort_unstable_by(|a, b| b.cmp(a));
        self.repeats.dedup_by_key(|&mut (token, _)| token);
        for &(token, length) in self.repeats.iter().filter(|repeat| !is_spared(repeat.0)) {
            logits[token as usize] -=
                self.settings.repeat_penalty * REPEAT_GROWTH.powi((length - FREE_REPEAT) as i32);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAIN: Sampling = Sampling { temperature: 1.0, ..Sampling::GREEDY };
    const SPARED: u32 = 3;

    fn draws(settings: Sampling, history: &[u32]) -> Vec<u32> {
        let mut sampler = Sampler::new(settings);
        let mut logits = [0.15f32, 0.5, 0.05, 0.3].map(f32::ln);
        sampler.penalize_repeats(&mut logits, history, |token| token == SPARED);
        (0..20_000).map(|_| sampler.sample(&logits).unwrap()).collect()
    }

    #[track_caller]
    fn check(settings: Sampling, history: &[u32], weights: [f32; 4]) {
        let draws = draws(settings, history);
        for (id, weight) in (0..).zip(weights) {
            let share =
                draws.iter().filter(|&&drawn| drawn == id).count() as f32 / draws.len() as f32;
            let expected = weight / weights.iter().sum::<f32>();
            assert!(
                (share - expected).abs() <= 0.015 * weight.ceil(),
                "token {id}: {share}, not {expected}"
            );
        }
    }

    #[test]
    fn each_setting_shapes_the_distribution() {
        check(PLAIN, &[], [0.15, 0.5, 0.05, 0.3]);
        check(Sampling::GREEDY, &[], [0.0, 1.0, 0.0, 0.0]);
        check(Sampling { temperature: 0.5, ..PLAIN }, &[], [0.0225, 0.25, 0.0025, 0.09]);
        check(Sampling { top_p: 0.7, ..PLAIN }, &[], [0.0, 0.5, 0.0, 0.3]);
        check(Sampling { min_p: 0.2, ..PLAIN }, &[], [0.15, 0.5, 0.0, 0.3]);
    }

    #[test]
    fn only_a_repeated_sequence_is_penalized_and_a_longer_one_more() {
        let settings = Sampling { repeat_penalty: 1.0, ..PLAIN };
        check(settings, &[2, 1, 0, 2], [0.15, 0.5, 0.05, 0.3]);
        check(settings, &[0, 2, 1, 0, 2], [0.15, 0.5 / 1f32.exp(), 0.05, 0.3]);
        check(settings, &[3, 0, 2, 1, 3, 0, 2], [0.15, 0.5 / 1.75f32.exp(), 0.05, 0.3]);
        check(settings, &[0, 2, SPARED, 0, 2], [0.15, 0.5, 0.05, 0.3]);
    }

    #[test]
    fn the_seed_decides() {
        assert_eq!(draws(PLAIN, &[]), draws(PLAIN, &[]));
        assert_ne!(draws(PLAIN, &[]), draws(Sampling { seed: 1, ..PLAIN }, &[]));
    }

    #[test]
    fn broken_logits_give_no_token() {
        assert_eq!(Sampler::new(PLAIN).sample(&[f32::NAN; 3]), None);
    }
}

//! The same measurements, on the same token ids, that `scripts/peer.py` takes of llama.cpp.

use std::time::Instant;

use conclave_kernels::Memory;
use serde::{Deserialize, Serialize};

use crate::{
    DeviceKind, Engine, Result, Stop,
    cache::Room,
    decoder::{BATCH_ROWS, Batch},
};

const PROMPT: usize = 512;
const DEPTH: usize = 2048;
const STEPS: usize = 32;
const VOICES: usize = 4;

/// Speeds are in tokens a second.
#[derive(Debug, Clone, Serialize)]
pub struct Speeds {
    pub decode: f64,
    pub decode_4_voices: f64,
    pub prefill_512: f64,
    pub prefill_last_512_of_2048: f64,
    pub decode_at_2048: f64,
    /// The cache at its largest.
    pub cache_mib: f64,
    pub device: DeviceKind,
    pub kernels: &'static str,
    pub threads: usize,
}

/// A quick measure for estimates, in tokens a second at the start of a context.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Pace {
    pub read: f64,
    pub write: f64,
    pub write_four: f64,
}

struct Trial<'a> {
    engine: &'a mut Engine,
    stop: &'a Stop,
    memories: [Memory; VOICES],
    batch: Batch,
    most_cache_bytes: usize,
}

impl Engine {
    pub fn pace(&mut self, stop: &Stop) -> Result<Pace> {
        self.check_ids(&[0], BATCH_ROWS)?;
        let mut trial = Trial::new(self, stop);
        let write_four = trial.decode(0, VOICES)?;
        trial.memories = Default::default();
        Ok(Pace {
            write_four,
            read: trial.prefill(0, BATCH_ROWS - STEPS)?,
            write: trial.decode(BATCH_ROWS - STEPS, 1)?,
        })
    }

    pub fn bench(&mut self, stop: &Stop) -> Result<Speeds> {
        self.check_ids(&[0], DEPTH + STEPS)?;
        let mut trial = Trial::new(self, stop);
        trial.prefill(0, 16)?;
        let decode = trial.median(|trial| trial.decode(0, 1))?;
        let decode_4_voices = trial.median(|trial| trial.decode(0, VOICES))?;
        let prefill_512 = trial.median(|trial| trial.prefill(0, PROMPT))?;
        trial.prefill(PROMPT, DEPTH - 2 * PROMPT)?;
        Ok(Speeds {
            decode,
            decode_4_voices,
            prefill_512,
            prefill_last_512_of_2048: trial.prefill(DEPTH - PROMPT, PROMPT)?,
            decode_at_2048: trial.decode(DEPTH, 1)?,
            cache_mib: trial.most_cache_bytes as f64 / f64::from(1 << 20),
            device: self.device(),
            kernels: self.processor.kernels()?,
            threads: self.processor.threads,
        })
    }
}

impl<'a> Trial<'a> {
    fn new(engine: &'a mut Engine, stop: &'a Stop) -> Self {
        Self {
            engine,
            stop,
            memories: Default::default(),
            batch: Batch::default(),
            most_cache_bytes: 0,
        }
    }

    fn median(&mut self, measure: impl Fn(&mut Self) -> Result<f64>) -> Result<f64> {
        let mut speeds = [0.0; 3];
        for speed in &mut speeds {
            self.memories = Default::default();
            *speed = measure(self)?;
        }
        speeds.sort_by(f64::total_cmp);
        Ok(speeds[1])
    }

    fn token(&self, number: usize) -> u32 {
        ((100 + number) % self.engine.decoder.spec.vocabulary) as u32
    }

    fn forward(&mut self) -> Result<()> {
        self.engine.decoder.forward(&self.batch, &mut self.memories, self.stop)?;
        self.batch.clear();
        let size = self.engine.decoder.spec.memory;
        let held = Room::held_by(size, &self.memories).all * size.page_bytes;
        self.most_cache_bytes = self.most_cache_bytes.max(held);
        Ok(())
    }

    fn prefill(&mut self, start: usize, count: usize) -> Result<f64> {
        let began = Instant::now();
        let tokens: Vec<_> = (start..start + count).map(|at| self.token(at * 7 % 9000)).collect();
        for (at, chunk) in (start..).step_by(BATCH_ROWS).zip(tokens.chunks(BATCH_ROWS)) {
            self.batch.push(0, at, chunk, (at + chunk.len() == start + count).into());
            self.forward()?;
        }
        Ok(count as f64 / began.elapsed().as_secs_f64())
    }

    fn decode(&mut self, start: usize, voices: usize) -> Result<f64> {
        let began = Instant::now();
        for at in start..start + STEPS {
            for voice in 0..voices {
                self.batch.push(voice, at, &[self.token(voice)], 1);
            }
            self.forward()?;
        }
        Ok((STEPS * voices) as f64 / began.elapsed().as_secs_f64())
    }
}

//! How long a session will take: the tokens that its protocol reads and writes, at a measured pace.
//! The counts are means from real transcripts.

use conclave_debate::{Design, Panel, Setup};
use conclave_engine::{ModelFile, Pace};

/// Reading is about half as fast at this depth as at the start.
const HALVING_DEPTH: f64 = 7000.0;

/// In tokens.
#[derive(Default)]
pub struct Load {
    read: f64,
    /// By one voice at a time, and by several together.
    alone: f64,
    together: f64,
    /// Of a typical prompt.
    depth: f64,
}

impl Load {
    pub fn seconds(&self, pace: &Pace, file: &ModelFile) -> u32 {
        // Each voice fetches its own cache for every token, besides the weights that all share.
        let cache = file.cache_bytes(self.depth as usize) as f64 / file.bytes() as f64;
        let read = self.read / pace.read * (1.0 + self.depth / HALVING_DEPTH);
        let written = self.alone / pace.write * (1.0 + cache)
            + self.together / pace.write_four * (1.0 + 2.0 * cache);
        (read + written).ceil() as u32
    }
}

fn scale(setup: &Setup) -> f64 {
    if setup.seats.iter().any(|seat| seat.whole_persona) { 2.0 } else { 1.0 }
}

fn capped(setup: &Setup, tokens: f64) -> f64 {
    setup.turn_tokens.map_or(tokens, |cap| tokens.min(cap.into()))
}

/// If it goes to its round limit. `prefix` is what every prompt begins with.
pub fn debate(setup: &Setup, design: &Design, prefix: usize) -> Load {
    let (n, rounds) = (setup.seats.len() as f64 - 1.0, f64::from(setup.rounds));
    let needs = conclave_debate::stated_requirements(&setup.question).len().clamp(3, 20) as f64;
    let [essay, critique] = [230.0, 100.0].map(|tokens| capped(setup, tokens * scale(setup)));
    let [line, response] = [40.0, 60.0].map(|tokens| capped(setup, tokens));
    let tools = if design.read.len() < design.files.len() { 1200.0 } else { 0.0 };
    let asking = if design.batches > 0 { n } else { 0.0 };

    let (design_read, design_written) = (200.0 + needs * 60.0, essay + needs * line);
    let critiques = design_written + tools + (n - 1.0) * 250.0;
    let refinement = essay + design_read + (n - 1.0) * (critique + response + 150.0) + 250.0;
    let verdict = 2.0 * (n * essay + 200.0 + needs * (60.0 + (n + 1.0) * line));
    Load {
        read: prefix as f64
            + asking * 250.0
            + n * (design_read + tools + 2.0 * essay + 250.0)
            + rounds * (n * (critiques + refinement) + verdict),
        alone: asking * 70.0 + rounds * critique + essay,
        together: n * design_written
            + rounds * n * (design_written + (n - 1.0) * (critique + response))
            + 14.0 * line,
        depth: prefix as f64 + 700.0,
    }
}

/// `shared` is what every prompt begins with, `work` all of the work, and `profile` a voice's own.
pub fn review(setup: &Setup, panel: &Panel, [shared, work, profile]: [usize; 3]) -> Load {
    let (n, sections) = (setup.seats.len() as f64, panel.work.sections.len() as f64);
    let [shared, work, profile] = [shared, work, profile].map(|tokens| tokens as f64);
    let findings = n * (sections.max(2.0) * scale(setup) + 1.0);
    let answers = n + 2.0 * panel.cast.tensions.len() as f64;
    let sentence = capped(setup, 40.0);
    Load {
        read: 2.0 * shared
            + work
            + work / sections
            + n * (1400.0 + (sections + 2.0) * (profile + 100.0))
            + findings * 260.0
            + answers * 200.0,
        alone: 6.0 * sentence,
        together: (n * 7.0 + findings * 3.0 + answers * 1.5) * sentence,
        depth: shared + work / sections + profile + 300.0,
    }
}

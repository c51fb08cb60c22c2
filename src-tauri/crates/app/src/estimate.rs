//! How long a session will take: the tokens that its protocol reads and writes, at a measured pace.
//! The counts are means from real transcripts.

use conclave_debate::{Design, Format, Kind, Setup};
use conclave_engine::{Pace, Shape};

use crate::{local, run::Settings};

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
    /// In the cache at the end: for all seats together, and for each besides.
    held: [f64; 2],
}

impl Load {
    /// The shape of a server's model is not known.
    pub fn seconds(&self, pace: &Pace, shape: Option<&Shape>) -> u32 {
        // Each voice fetches its own cache for every token, besides the weights that all share.
        let share =
            |shape: &Shape| shape.cache_bytes(self.depth as usize) as f64 / shape.used_bytes();
        let cache = shape.map_or(0.0, share);
        let read = self.read / pace.read * (1.0 + self.depth / HALVING_DEPTH);
        let written = self.alone / pace.write * (1.0 + cache)
            + self.together / pace.write_four * (1.0 + 2.0 * cache);
        (read + written).ceil() as u32
    }

    /// The memory that one model takes: its weights, and the caches of its `seats`.
    pub fn bytes(&self, shape: &Shape, seats: usize, context: Option<u32>) -> u64 {
        let context = local::context_in(shape, context);
        let shared = context.min(self.held[0] as usize);
        let own = (context - shared).min(self.held[1] as usize);
        shape.bytes + shape.cache_bytes(shared) + seats as u64 * shape.cache_bytes(own)
    }

    /// Keeps what a running session needs to tell the time that is left.
    pub fn expected_in(&self, settings: Settings, seconds: Option<u32>) -> Settings {
        Settings {
            expected_seconds: seconds.filter(|&seconds| seconds > 0),
            expected_tokens: Some([self.read, self.alone + self.together].map(|is| is as u32)),
            ..settings
        }
    }
}

fn scale(setup: &Setup) -> f64 {
    if setup.seats.iter().any(|seat| seat.whole_persona) { 2.0 } else { 1.0 }
}

fn capped(setup: &Setup, tokens: f64) -> f64 {
    setup.turn_tokens.map_or(tokens, |cap| tokens.min(cap.into()))
}

/// An encounter, a dialogue or a motion that goes to its round limit, with no wait for the user.
pub fn conversation(setup: &Setup) -> Load {
    let (n, rounds) = (setup.seats.len() as f64, f64::from(setup.rounds));
    let passage = setup.passage.as_ref().map_or(0, String::len);
    let situation = (setup.situation().len() + passage) as f64 / 4.0;
    let persona = if scale(setup) > 1.0 { 1500.0 } else { 350.0 } + situation;
    let speech = if setup.seats.iter().any(|seat| seat.unguided) { 200.0 } else { 105.0 };
    let [speech, remark] = [speech, 35.0].map(|tokens| capped(setup, tokens));
    // Speeches that are written together, those that wait for each other, and short choices.
    let each_round = match (setup.kind, setup.format) {
        (Kind::Motion, _) => [2.0, 0.0, 0.0],
        (_, Some(Format::Symposium)) => [n, 0.0, 0.0],
        (_, Some(Format::Peripatetic)) => [n, 0.0, 1.0],
        (_, Some(Format::Commentary)) => [2.0 * n, 0.0, 0.0],
        (_, Some(Format::Dialectic)) => [0.0, 3.0, 0.0],
        (_, Some(Format::Socratic)) => [0.0, 3.5, 0.0],
        (_, Some(Format::Trial)) => [2.0, 3.5, 1.0],
        (_, Some(Format::Bohm) | None) => [0.0, n, n - 1.0],
    };
    let (close, remarks) = match setup.kind {
        Kind::Motion => ([2.0, n + 0.5, 2.0], 0.0),
        _ => ([n, 0.0, 0.0], 5.0 + 2.0 * rounds + if setup.remember { 3.0 * n } else { 0.0 }),
    };
    let [together, alone, choices] = [0, 1, 2].map(|at| rounds * each_round[at] + close[at]);
    let heard = (together + alone) * 200.0;
    let own = persona + (heard + (together + alone) * speech) / n;
    Load {
        read: n * persona + 200.0 + situation + heard + (remarks + choices) * 100.0,
        alone: alone * speech + choices * remark,
        together: together * speech + remarks * remark,
        depth: (persona + own) / 2.0,
        held: [200.0 + situation, own],
    }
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
        held: [prefix as f64, design_read + design_written + critiques + refinement],
    }
}

/// `shared` is what every prompt begins with, `work` all of the work, and `profile` a voice's own.
pub fn review(
    setup: &Setup,
    [sections, tensions]: [usize; 2],
    [shared, work, profile]: [usize; 3],
) -> Load {
    let (n, sections) = (setup.seats.len() as f64, sections as f64);
    let [shared, work, profile] = [shared, work, profile].map(|tokens| tokens as f64);
    let findings = n * (sections.max(2.0) * scale(setup) + 1.0);
    let answers = n + 2.0 * tensions as f64;
    let sentence = capped(setup, 40.0);
    // Each sentence is read again, in a question of twice its length.
    let screening =
        if setup.seats.iter().all(|seat| seat.whole_persona) { 0.0 } else { 3.0 * work };
    Load {
        read: 2.0 * shared
            + work
            + screening
            + work / sections
            + n * (1400.0 + (sections + 2.0) * (profile + 100.0))
            + findings * 260.0
            + answers * 200.0,
        alone: 6.0 * sentence,
        together: (n * 7.0 + findings * 3.0 + answers * 1.5) * sentence,
        depth: shared + work / sections + profile + 300.0,
        held: [shared + work / sections, profile + 1000.0],
    }
}

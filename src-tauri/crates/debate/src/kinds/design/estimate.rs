//! What a design debate reads and writes.

use conclave_record::Kind;

use super::{Depth, Design, requirements};
use crate::setup::{Load, Seat, Setup};

/// As much of a debate on a problem of half a page as an estimate looks at.
pub fn typical(seat: &Seat, depth: Depth) -> Setup {
    let (seats, rounds) = (vec![seat.clone(); 5], Setup::DEFAULT_ROUNDS);
    let setup = Setup { kind: Kind::Debate, seats, rounds, ..Setup::default() };
    depth.apply(setup, Design { prefix_tokens: 500, ..Design::default() })
}

pub fn load(setup: &Setup) -> Load {
    let design = setup.own::<Design>().unwrap_or_default();
    let prefix = design.prefix_tokens;
    let (n, rounds) = (setup.seats.len() as f64 - 1.0, f64::from(setup.rounds));
    let needs = requirements::stated(&setup.question).len().clamp(3, 20) as f64;
    let [essay, critique] = [230.0, 100.0].map(|tokens| setup.capped(tokens * setup.scale()));
    let [line, response] = [40.0, 60.0].map(|tokens| setup.capped(tokens));
    let tools = if design.read.len() < design.files.len() { 1200.0 } else { 0.0 };
    let asking = if design.batches > 0 { n } else { 0.0 };

    let (design_read, design_written) = (200.0 + needs * 60.0, essay + (needs + 1.0) * line);
    let critiques = design_written + tools + (n - 1.0) * 250.0;
    let refinement = essay + design_read + (n - 1.0) * (critique + response + 150.0) + 250.0;
    let verdict = needs * n * (45.0 + line);
    Load {
        read: prefix as f64
            + asking * 250.0
            + n * (design_read + tools + 2.0 * essay + 250.0)
            + rounds * (n * (critiques + refinement) + verdict)
            + n * essay,
        alone: asking * 70.0 + essay,
        together: n * design_written
            + rounds * n * (design_written + (n - 1.0) * (critique + response))
            + 14.0 * line,
        depth: prefix as f64 + 700.0,
        held: [prefix as f64, design_read + design_written + critiques + refinement],
    }
}

//! What a design debate reads and writes.

use conclave_record::Kind;

use super::{Depth, Design, statements};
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
    let stated = statements::of_problem(&setup.question);
    let needs = stated.iter().filter(|it| it.is_demand).count().clamp(3, 20) as f64;
    let [essay, turn] = [200.0, 60.0].map(|tokens| setup.capped(tokens * setup.scale()));
    let [line, response] = [60.0, 35.0].map(|tokens| setup.capped(tokens));
    let tools = if design.read.len() < design.files.len() { 1200.0 } else { 0.0 };
    let asking = if design.batches > 0 { n } else { 0.0 };
    // A typical problem has three limits and asks for one figure.
    let (brief, limits, figure) = (1500.0, 3.0, [2400.0, 450.0]);

    let proposal = tools + 150.0 + needs * (60.0 + limits * line / 2.0);
    let exchange = 330.0 + 3.0 * line + turn;
    let verdict = needs * n * (45.0 + line);
    Load {
        read: prefix as f64
            + brief
            + asking * 250.0
            + limits * (100.0 + line)
            + n * proposal
            + rounds * (n * (tools + (n - 1.0) * exchange) + verdict)
            + needs * line
            + 5.0 * essay
            + figure[0],
        alone: needs * 20.0 + asking * 70.0 + essay + 110.0,
        together: limits * line
            + n * (turn + needs * line)
            + rounds * n * (n - 1.0) * (turn + response + line)
            + 3.0 * essay
            + figure[1]
            + 7.0 * line,
        depth: prefix as f64 + 700.0,
        held: [prefix as f64 + brief, proposal + needs * line + (n - 1.0) * exchange],
    }
}

//! What a review reads and writes.

use conclave_personas::{Cast, Tension};
use conclave_record::Kind;
use serde::{Deserialize, Serialize};

use super::{Panel, Work};
use crate::setup::{Load, Seat, Setup};

/// The sizes of a review's texts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Tokens {
    /// What every prompt begins with.
    pub shared: usize,
    pub work: usize,
    /// The longest of the voices'.
    pub profile: usize,
}

/// As much of a review of five pages as an estimate looks at.
pub fn typical(seat: &Seat) -> Setup {
    let setup = Setup { kind: Kind::Review, seats: vec![seat.clone(); 5], ..Setup::default() };
    setup.with_own(&Panel {
        cast: Cast { tensions: vec![Tension::default(); 3], ..Cast::default() },
        work: Work { sections: vec![Vec::new()], ..Work::default() },
        tokens: Tokens { shared: 450, work: 3000, profile: 150 },
        ..Panel::default()
    })
}

pub fn load(setup: &Setup) -> Load {
    let Panel { cast, work, tokens, .. } = setup.own().unwrap_or_default();
    let (n, sections) = (setup.seats.len() as f64, work.sections.len() as f64);
    let [shared, work, profile] = [tokens.shared, tokens.work, tokens.profile].map(|is| is as f64);
    let findings = n * (sections.max(2.0) * setup.scale() + 1.0);
    let answers = n + 2.0 * cast.tensions.len() as f64;
    let sentence = setup.capped(40.0);
    // Each sentence is read again, in a question of twice its length.
    let screening = if setup.seats.iter().all(|seat| seat.capable) { 0.0 } else { 3.0 * work };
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

//! What a review reads and writes.

use conclave_personas::{Cast, Tension};
use conclave_record::Kind;
use serde::{Deserialize, Serialize};

use super::{Panel, Work};
use crate::setup::{Load, Seat, Setup};

/// The tokens of the instruments' examples, and how many times over they read the work.
const EXAMPLES: f64 = 1400.0;
const INSPECTED: f64 = 4.5;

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
    let Panel { cast, work, tokens, earlier, .. } = setup.own().unwrap_or_default();
    let (n, sections) = (setup.seats.len() as f64, work.sections.len() as f64);
    let [shared, work, profile] = [tokens.shared, tokens.work, tokens.profile].map(|is| is as f64);
    let large = setup.seats.iter().filter(|seat| seat.whole).count() as f64;
    let first = f64::from(earlier.is_none());
    // Instruments find about one thing in a page, and a voice on a large model finds its own as well.
    let findings = work / 500.0 + large * (sections.max(2.0) * setup.scale() + 1.0);
    let answers = (n + 2.0 * cast.tensions.len() as f64).min(2.0 * findings + n);
    let adapted = first * f64::from(cast.claims.is_none()) * (n + cast.tensions.len() as f64);
    let sentence = setup.capped(40.0);
    Load {
        read: EXAMPLES
            + INSPECTED * work
            + first * (2.0 * shared + work / sections + n * (2.0 * profile + 150.0))
            + large * (first * 1200.0 + sections * (profile + 100.0))
            + f64::from(large > 0.0 && sections > 1.0) * work
            + findings * 300.0
            + answers * 200.0,
        alone: (3.0 * first + 2.0) * sentence,
        together: (adapted + first * (n / 2.0 + large * 6.0) + findings * 2.5 + answers) * sentence,
        depth: shared + work / sections + profile + 300.0,
        held: [shared + work / sections, profile + 1000.0],
    }
}

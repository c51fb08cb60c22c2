//! What an encounter or a dialogue reads and writes.

use conclave_record::{Format, Kind};

use crate::{
    setup::{Load, Setup},
    table::{self, Turns},
};

pub fn load(setup: &Setup) -> Load {
    let n = setup.seats.len() as f64;
    let [together, alone, choices] = match setup.format {
        Some(Format::Symposium) => [n, 0.0, 0.0],
        Some(Format::Peripatetic) => [n, 0.0, 1.0],
        Some(Format::Commentary) => [2.0 * n, 0.0, 0.0],
        Some(Format::Dialectic) => [0.0, 3.0, 0.0],
        Some(Format::Socratic) => [0.0, 3.5, 0.0],
        Some(Format::Trial) => [2.0, 3.5, 1.0],
        Some(Format::Bohm) | None => [0.0, n, n - 1.0],
    };
    let close = Turns { together: n, alone: 0.0, choices: 0.0 };
    let notes = if setup.remember { 3.0 * n } else { 0.0 };
    let notes = 6.0 + f64::from(setup.rounds) + notes;
    let load = table::load(setup, Turns { together, alone, choices }, close, notes);
    if setup.kind != Kind::Encounter || setup.passage.is_some() {
        return load;
    }
    // The options, each seat's leaning to each, and the page that weighs them.
    let situation = setup.situation().len() as f64 / 4.0;
    Load {
        read: load.read + 600.0 + 5.0 * situation + (n + 1.0) * 100.0,
        alone: load.alone + 100.0,
        together: load.together + 350.0,
        ..load
    }
}

//! The kinds of debate. Each has a folder, with its rules, steps, stages, estimate and prompts.

mod afterwards;
mod at_risk;
pub mod conversation;
pub mod design;
pub mod motion;
pub mod review;
mod rules;

use conclave_record::{Entry, Kind, Outcome, Result};

use crate::{
    care,
    script::{Protocol, Script},
    setup::{Load, Setup, Version},
};

pub fn protocol(kind: Kind) -> Protocol {
    match kind {
        Kind::Encounter => conversation::ENCOUNTER,
        Kind::Dialogue => conversation::DIALOGUE,
        Kind::Motion => motion::PROTOCOL,
        Kind::Debate => design::PROTOCOL,
        Kind::Review => review::PROTOCOL,
    }
}

/// Refuses a setup that cannot be played, and says what would work.
pub fn check(setup: &Setup) -> Result<()> {
    rules::check(setup, &protocol(setup.kind))
}

pub fn load(setup: &Setup) -> Load {
    (protocol(setup.kind).load)(setup)
}

pub(crate) async fn play(script: Script<'_>, entries: &[Entry]) {
    let is_earlier = script.setup.version != Version::CURRENT;
    if let Some(before) = care::before_alarm(entries) {
        // Not even the gentle turns of an earlier version are replayed.
        let ended = afterwards::ended(entries).map(|(ended, _)| ended);
        let ended = ended.filter(|ended| is_earlier && ended.len() > before.len());
        at_risk::run(script, ended.unwrap_or(before)).await
    } else if is_earlier || Outcome::last_in(entries).is_some() {
        afterwards::run(script, entries).await
    } else {
        (protocol(script.setup.kind).play)(script).await
    }
}

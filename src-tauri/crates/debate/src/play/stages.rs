//! A session's stages: those behind it, and those that its protocol plans.

use std::cmp::Ordering;

use conclave_record::{Body, Entry, Kind, Place, Section, Stage, StageId, StageState};

use crate::{
    care, kinds,
    script::Standing,
    setup::{Setup, Version},
};

/// Whether no break at which the user can be heard comes after a place.
pub fn is_past_hearing(kind: Kind, place: &Place) -> bool {
    is_closing(kind, place.section)
}

fn is_closing(kind: Kind, section: Section) -> bool {
    kinds::protocol(kind).closing.contains(&section)
        || section == Section::Afterwards
        || (section == Section::Care && kind != Kind::Dialogue)
}

/// A stage that was passed over is left out.
pub fn stages(setup: &Setup, entries: &[Entry], standing: &Standing) -> Vec<Stage> {
    let (protocol, held) = (kinds::protocol(setup.kind), StageId::held_in(entries));
    let each = |&section: &Section| match section {
        Section::Round => (1..=standing.rounds).map(StageId::Round).collect(),
        other => vec![StageId::Other(other)],
    };
    let mut all: Vec<_> = protocol.stages.iter().chain(protocol.closing).flat_map(each).collect();
    let afterwards = StageId::Other(Section::Afterwards);
    if setup.version != Version::CURRENT {
        all = held.iter().copied().filter(|&stage| stage != afterwards).collect();
    }
    if let Some(before) = care::before_alarm(entries).map(StageId::held_in) {
        let last = [Section::Care, setup.kind.last_word()].map(StageId::Other);
        all.retain(|stage| before.contains(stage) && !last.contains(stage));
        all.extend(last);
    }
    if entries.iter().any(|entry| matches!(entry.body, Body::FollowUp { .. })) {
        all.push(afterwards);
    }
    let is_over = entries.last().is_some_and(|last| matches!(last.body, Body::Finished { .. }));
    let now = standing.stage.filter(|_| !is_over);
    let now = now.map_or(all.len(), |now| all.iter().position(|&stage| stage == now).unwrap_or(0));
    let stage = |(at, id): (usize, StageId)| {
        let state = match at.cmp(&now) {
            Ordering::Less => held.contains(&id).then_some(StageState::Done)?,
            Ordering::Equal => StageState::Running,
            Ordering::Greater => StageState::Pending,
        };
        let closing = matches!(id, StageId::Other(section) if is_closing(setup.kind, section));
        Some(Stage { closing, ..id.stage(state) })
    };
    all.into_iter().enumerate().filter_map(stage).collect()
}

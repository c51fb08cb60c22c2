//! What a branch shares with the log that it leaves.

use conclave_record::{Body, Entry};

/// The entries that lead to the turn or remark `at`, and with `keep` that one too. None if there is
/// no such turn.
pub fn shared(entries: &[Entry], at: &str, keep: bool) -> Option<Vec<Entry>> {
    let written = entries.iter().position(|entry| entry.key == at)?;
    let place = match &entries[written].body {
        Body::Turn(turn) => turn.place.order,
        Body::Remark { place, .. } => place.order,
        _ => return None,
    };
    let stays = |(index, entry): &(usize, &Entry)| match entry.order() {
        Some(order) => order < place || (keep && order == place),
        None => *index < written,
    };
    Some(entries.iter().enumerate().filter(stays).map(|(_, entry)| entry.clone()).collect())
}

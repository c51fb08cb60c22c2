//! How long a running session has left: the rest of its estimate, at the pace that it has kept.

use std::time::Duration;

use conclave_record::{Body, Entry, Kind, Session};

/// Writing a token takes about as long as reading this many.
const WRITING: f64 = 4.0;
/// A session that outlasts its estimate is still not over.
const LEAST_SHARE: f64 = 0.03;
/// The estimated pace counts as much as this share of the session at the observed one.
const TRUST: f64 = 0.1;

fn work(read: u32, written: u32) -> f64 {
    f64::from(read) + WRITING * f64::from(written)
}

pub fn work_in(entries: &[Entry]) -> f64 {
    let of = |entry: &Entry| match &entry.body {
        Body::Turn(turn) => {
            work(turn.prompt_tokens.saturating_sub(turn.cached_tokens), turn.output_tokens)
        }
        _ => 0.0,
    };
    entries.iter().map(of).sum()
}

/// This run has done `timed.0` of the work in `timed.1`. None where the user sets the pace or has
/// overturned the plan.
pub fn seconds_left(
    Session { header, settings, .. }: &Session,
    rounds: Option<u32>,
    entries: &[Entry],
    timed: (f64, Duration),
) -> Option<u32> {
    let reopened = entries.iter().any(|entry| matches!(entry.body, Body::FollowUp { .. }));
    let [read, written] =
        settings.expected_tokens.filter(|_| !reopened && header.kind != Kind::Dialogue)?;
    let expected = work(read, written).max(1.0);
    let prior = settings
        .expected_seconds
        .map_or((0.0, 0.0), |seconds| (TRUST * expected, TRUST * f64::from(seconds)));
    let (done, took) = (prior.0 + timed.0, prior.1 + timed.1.as_secs_f64());
    // The start and the close together come to about a round.
    let whole = expected * f64::from(rounds? + 1) / f64::from(header.rounds + 1);
    let left = (whole - work_in(entries)).max(LEAST_SHARE * whole);
    (done > 0.0).then(|| (left * took / done).ceil() as u32)
}

#[cfg(test)]
mod tests {
    use conclave_record::{Header, Settings, Turn};

    use super::*;

    #[test]
    fn the_time_left_follows_the_pace_and_the_rounds() {
        let header = Header { rounds: 3, ..Header::default() };
        let settings = Settings {
            expected_seconds: Some(100),
            expected_tokens: Some([600, 100]),
            ..Settings::default()
        };
        let session = Session { header, settings, ..Session::default() };
        let turn =
            Turn { prompt_tokens: 400, cached_tokens: 100, output_tokens: 50, ..Turn::default() };
        let half = [Entry { key: String::new(), body: Body::Turn(turn.into()) }];
        let left = |rounds, entries: &[Entry], seconds| {
            let timed = (work_in(entries), Duration::from_secs(seconds));
            seconds_left(&session, rounds, entries, timed)
        };
        assert_eq!(left(Some(3), &[], 0), Some(100));
        assert_eq!(left(Some(3), &half, 50), Some(50));
        assert_eq!(left(Some(3), &half, 110), Some(100));
        assert_eq!(left(Some(4), &half, 50), Some(75));
        assert_eq!(left(None, &half, 50), None);
    }
}

//! Progress on a model, as events.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use conclave_providers::{self as providers, Error, Stage, Watcher};
use conclave_record::{Event, ModelStage, Remedy, Result};

use crate::{Watch, naming::failure};

/// A download is heard of this often, even while it stands still.
const TICK: Duration = Duration::from_millis(500);
/// Its rate is that of this many ticks.
const TICKS_IN_RATE: usize = 20;

/// Passes progress on in steps of a thousandth, however often it is told.
pub struct Meter<'a> {
    model: &'a str,
    comes_with: Option<&'a str>,
    watch: Watch<'a>,
    last: Option<(ModelStage, u64)>,
    /// How far a download was at each of its latest ticks.
    ticks: VecDeque<(Instant, u64)>,
}

impl<'a> Meter<'a> {
    pub fn new(model: &'a str, watch: Watch<'a>) -> Self {
        Self { model, comes_with: None, watch, last: None, ticks: VecDeque::new() }
    }

    pub fn coming_with(self, comes_with: Option<&'a str>) -> Self {
        Self { comes_with, ..self }
    }

    pub fn report(&mut self, stage: ModelStage, done: u64, total: u64) {
        self.report_at(Instant::now(), stage, done, total);
    }

    fn report_at(&mut self, time: Instant, stage: ModelStage, done: u64, total: u64) {
        let downloading = stage == ModelStage::Downloading;
        if !downloading || self.ticks.back().is_some_and(|&(_, had)| had > done) {
            self.ticks.clear();
        }
        let tick = downloading && self.ticks.back().is_none_or(|&(then, _)| time - then >= TICK);
        if tick {
            self.ticks.push_back((time, done));
            self.ticks.drain(..self.ticks.len().saturating_sub(TICKS_IN_RATE));
        }
        let now = Some((stage, done.saturating_mul(1000) / total.max(1)));
        if std::mem::replace(&mut self.last, now) == now && !tick {
            return;
        }
        let first = self.ticks.front().filter(|&&(then, _)| time - then >= TICK);
        let rate = first.map(|&(then, had)| (done - had) as f64 / (time - then).as_secs_f64());
        let left = |rate: f64| (total.saturating_sub(done) as f64 / rate).ceil() as u32;
        (self.watch.events)(Event::ModelProgress {
            model: self.model.to_owned(),
            comes_with: self.comes_with.map(str::to_owned),
            stage,
            done,
            total,
            bytes_per_second: rate.map(f64::round),
            seconds_left: rate.filter(|&rate| rate > 0.0).map(left),
        });
    }

    /// Follows a download or a copy. `doing` completes "cannot …".
    pub fn follow<T>(
        mut self,
        doing: &str,
        work: impl FnOnce(&mut Watcher) -> providers::Result<T>,
    ) -> Result<T> {
        let stop = self.watch.stop;
        let progress = &mut |stage, done, total| {
            let stage = match stage {
                Stage::Waiting => ModelStage::Waiting,
                Stage::Downloading => ModelStage::Downloading,
                Stage::Verifying => ModelStage::Verifying,
                Stage::Quantizing => ModelStage::Quantizing,
            };
            self.report(stage, done, total);
        };
        work(&mut Watcher { stop, progress }).map_err(|cause| match cause {
            Error::Template(conclave_engine::Error::NoTemplate) => {
                failure(doing, cause).mended_by(Remedy::NameTemplate { model: self.model.into() })
            }
            _ => failure(doing, cause),
        })
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn the_rate_leaves_out_what_was_there_before_and_falls_in_a_stall() {
        let (last, began) = (Cell::new((None, None)), Instant::now());
        let events = &|event| {
            if let Event::ModelProgress { bytes_per_second, seconds_left, .. } = event {
                last.set((bytes_per_second, seconds_left));
            }
        };
        let stop = &crate::Stop::default();
        let mut meter = Meter::new("tiny", Watch { stop, events });
        let mut at = |seconds, stage, done| {
            meter.report_at(began + Duration::from_secs(seconds), stage, done, 1000);
            last.get()
        };
        assert_eq!(at(0, ModelStage::Downloading, 600), (None, None));
        assert_eq!(at(2, ModelStage::Downloading, 700), (Some(50.0), Some(6)));
        assert_eq!(at(10, ModelStage::Downloading, 700), (Some(10.0), Some(30)));
        let stalled = (11..40).map(|second| at(second, ModelStage::Downloading, 700));
        assert_eq!(stalled.fold(None, |_, now| Some(now)), Some((Some(0.0), None)));
        assert_eq!(at(41, ModelStage::Verifying, 0), (None, None));
    }
}

//! Follows a run. Turns under way stream as lines on stderr; each is printed once it and all before
//! it are finished.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet, HashMap},
    time::Duration,
};

use conclave_app::{Event, ModelStage, Status, TurnPlace};
use indicatif::{DecimalBytes, HumanDuration, MultiProgress, ProgressBar, ProgressStyle};

use crate::print::{self, Transcript};

pub struct Progress(RefCell<State>);

struct Live {
    order: u32,
    bar: ProgressBar,
    text: String,
}

#[derive(Default)]
struct State {
    prints_turns: bool,
    bars: MultiProgress,
    model: Option<(ModelStage, ProgressBar)>,
    live: HashMap<String, Live>,
    /// The places of turns that were rejected, and will be tried again.
    retrying: BTreeSet<u32>,
    finished: BTreeMap<u32, (TurnPlace, String)>,
    transcript: Transcript,
}

impl Progress {
    pub fn new(prints_turns: bool) -> Self {
        Self(RefCell::new(State { prints_turns, ..State::default() }))
    }

    pub fn show(&self, event: Event) {
        let state = &mut *self.0.borrow_mut();
        match event {
            Event::ModelProgress {
                model,
                stage,
                done,
                total,
                bytes_per_second,
                seconds_left,
                ..
            } => {
                state.model(&model, stage, done, total);
                let speed = speed(bytes_per_second, seconds_left);
                state.model.iter().for_each(|(_, bar)| bar.set_prefix(speed.clone()));
            }
            Event::TurnStarted { place, .. } => state.start(place),
            Event::TurnText { key, text, .. } => state.stream(&key, &text),
            Event::TurnFinished { turn, .. } if !turn.place.hidden => {
                state.finish(turn.place, turn.text)
            }
            Event::TurnFinished { turn, .. } => state.retry(&turn.place.key),
            Event::TurnDropped { key, .. } => state.retry(&key),
            Event::Care { text } => state.bars.suspend(|| print::care(&text)),
            Event::Remark { remark, .. }
                if remark.place.phase == conclave_app::Phase::Care && print::has_just_cared() => {}
            Event::Remark { remark, .. } if !remark.place.hidden => {
                state.finish(remark.place, remark.text)
            }
            Event::Notice { text } | Event::Fetching { text, .. } => {
                state.bars.suspend(|| print::note(&text))
            }
            Event::SessionChanged { session } if session.status != Status::Running => {
                state.live.drain().for_each(|(_, live)| live.bar.finish_and_clear());
                state.retrying.clear();
            }
            Event::SessionChanged { .. } | Event::Remark { .. } | Event::Progress { .. } => {}
            Event::Dropped { .. } | Event::Queue { .. } | Event::Menu { .. } => {}
        }
        state.print_finished();
    }
}

/// What follows a download's bytes.
fn speed(bytes_per_second: Option<f64>, seconds_left: Option<u32>) -> String {
    let rate = bytes_per_second.map(|rate| format!(", {}/s", DecimalBytes(rate as u64)));
    let left = seconds_left.map(|left| HumanDuration(Duration::from_secs(left.into())));
    rate.into_iter().chain(left.map(|left| format!(", {left} left"))).collect()
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("a valid template")
}

impl State {
    fn model(&mut self, model: &str, stage: ModelStage, done: u64, total: u64) {
        if (done < total || total == 0)
            && self.model.as_ref().is_none_or(|(shown, _)| *shown != stage)
        {
            let (doing, figures) = match stage {
                ModelStage::Waiting => ("Waiting for another download of", ""),
                ModelStage::Downloading => {
                    ("Downloading", "{decimal_bytes} of {decimal_total_bytes}{prefix}")
                }
                ModelStage::Verifying => ("Verifying", "{percent}%"),
                ModelStage::Quantizing => ("Quantizing", "{percent}%"),
                ModelStage::Loading => ("Loading", "{percent}%"),
                ModelStage::Measuring => ("Measuring the speed of", ""),
                ModelStage::Checking => ("Checking as a judge", ""),
            };
            let message = print::harmless(&format!("{doing} {model}"));
            if self.bars.is_hidden() {
                print::note(&message);
            }
            let style = style(&format!("{{msg}} {{wide_bar}} {figures}"));
            let bar =
                self.bars.add(ProgressBar::new(total).with_style(style).with_message(message));
            self.model = Some((stage, bar.with_finish(indicatif::ProgressFinish::AndClear)));
        }
        self.model.iter().for_each(|(_, bar)| bar.set_position(done));
        if done == total && total > 0 {
            self.model = None;
        }
    }

    fn start(&mut self, place: TurnPlace) {
        if self.live.is_empty() && !self.retrying.contains(&place.order) {
            self.retrying.clear();
        }
        let doing = if place.hidden { "is thinking…" } else { "is reading…" };
        let bar = ProgressBar::no_length().with_style(style("{prefix:.bold} {wide_msg}"));
        let bar = self.bars.add(bar.with_prefix(place.speaker.clone()));
        bar.set_message(doing);
        let live = Live { order: place.order, bar, text: String::new() };
        self.live.insert(place.key, live);
    }

    fn stream(&mut self, key: &str, more: &str) {
        const TAIL_CHARS: usize = 60;
        if let Some(Live { bar, text, .. }) = self.live.get_mut(key) {
            text.push_str(&more.replace('\n', " "));
            let tail = text.char_indices().rev().nth(TAIL_CHARS).map_or(0, |(at, _)| at);
            bar.set_message(text[tail..].to_owned());
        }
    }

    fn end(&mut self, key: &str) -> Option<u32> {
        let live = self.live.remove(key)?;
        live.bar.finish_and_clear();
        self.bars.remove(&live.bar);
        Some(live.order)
    }

    fn retry(&mut self, key: &str) {
        let order = self.end(key);
        self.retrying.extend(order);
    }

    fn finish(&mut self, place: TurnPlace, text: String) {
        if self.end(&place.key).is_none() && place.phase != conclave_app::Phase::Helplines {
            // Any other remark comes only once the turns before it are settled.
            self.retrying.retain(|&order| order > place.order);
        }
        self.retrying.remove(&place.order);
        self.finished.insert(place.order, (place, text));
    }

    fn print_finished(&mut self) {
        let open =
            self.live.values().map(|live| live.order).chain(self.retrying.iter().copied()).min();
        let later = self.finished.split_off(&open.unwrap_or(u32::MAX));
        for (place, text) in std::mem::replace(&mut self.finished, later).into_values() {
            let turn = self.transcript.turn(&place, &text);
            self.bars.suspend(|| match self.prints_turns {
                true => drop(print::line(&turn)),
                false => print::note(&turn),
            });
        }
    }
}

//! Whether a model or a session fits in memory and how long it takes here, without loading anything.

use std::{collections::BTreeSet, path::Path};

use conclave_debate::{Load, Seat, Setup, kinds};
use conclave_engine::{Pace, Shape};
use conclave_providers::{Entry, Order};
use conclave_record::{Format, Kind, Result};

use crate::{
    Fit, ModelView, Models, Opened, Watch, duration_in_words, helpers, local,
    scaffolding::Scaffolding, size_in_words,
};

/// What a dense model at four bits has, for a model of which only the size is known.
const BYTES_PER_PARAMETER: f64 = 0.62;
const MOST_TOKEN_BYTES: u64 = 144 << 10;
/// Reading is about half as fast at this depth as at the start.
const HALVING_DEPTH: f64 = 7000.0;

/// The shape of a server's model is not known.
fn seconds(load: &Load, pace: &Pace, shape: Option<&Shape>) -> u32 {
    // Each voice fetches its own cache for every token, besides the weights that all share.
    let share =
        |shape: &Shape| shape.fetched_cache_bytes(load.depth as usize) as f64 / shape.used_bytes();
    let cache = shape.map_or(0.0, share);
    let read = load.read / pace.read * (1.0 + load.depth / HALVING_DEPTH);
    let written = load.alone / pace.write * (1.0 + cache)
        + load.together / pace.write_four * (1.0 + 2.0 * cache);
    (read + written).ceil() as u32
}

/// The memory that one model takes: its weights, and the caches of its `seats`.
fn bytes(load: &Load, shape: &Shape, seats: usize, context: Option<u32>) -> u64 {
    let context = local::context_in(shape, context);
    let shared = context.min(load.held[0] as usize);
    let own = (context - shared).min(load.held[1] as usize);
    // Each seat has its own recurrent states, and what they share has none besides.
    let shared = shape.cache_bytes(shared) - shape.sequence_bytes;
    shape.bytes + shared + seats as u64 * shape.cache_bytes(own)
}

/// How a default encounter would go on a model.
pub struct Outlook {
    pub fit: Fit,
    pub seconds: u32,
    tokens_per_second: f64,
    measured: bool,
}

impl Outlook {
    pub fn of(shape: &Shape, pace: &Pace, memory: u64) -> Self {
        let setup = typical_conversation(Kind::Encounter, vec![typical_seat(shape); 3]);
        let load = kinds::load(&setup);
        Self {
            fit: Fit::of(
                bytes(&load, shape, setup.seats.len(), None) + helpers::memory_bytes(),
                memory,
            ),
            seconds: seconds(&load, pace, Some(shape)),
            tokens_per_second: (pace.write * 10.0).round() / 10.0,
            measured: false,
        }
    }

    pub fn fill(&self, view: &mut ModelView) {
        (view.fit, view.encounter_seconds) = (Some(self.fit), Some(self.seconds));
        (view.tokens_per_second, view.measured) = (Some(self.tokens_per_second), self.measured);
    }
}

/// As much of a session with the default settings as an estimate looks at.
pub fn typical_conversation(kind: Kind, seats: Vec<Seat>) -> Setup {
    let is_encounter = kind == Kind::Encounter;
    let format = is_encounter.then_some(Format::Symposium);
    Setup {
        kind,
        format,
        rounds: Setup::DEFAULT_ROUNDS,
        remember: is_encounter,
        seats,
        ..Setup::default()
    }
}

fn typical_seat(shape: &Shape) -> Seat {
    let mut seat = Seat::bare("", "", "");
    Scaffolding::of(None, Some(shape.parameters)).give(&mut seat);
    seat
}

impl Models {
    pub(crate) fn outlook(&self, model: &str, shape: &Shape, file: Option<&Path>) -> Outlook {
        let (pace, measured) = self.expected_pace(model, shape, file);
        Outlook { measured, ..Outlook::of(shape, &pace, self.memory_bytes) }
    }

    /// What the user is told before a download.
    pub(crate) fn before_fetching(&self, entry: &Entry, order: &Order) -> String {
        let shape = entry.shape.unwrap_or_else(|| {
            let bytes = order.installed_bytes().max(1);
            let parameters = (bytes as f64 / BYTES_PER_PARAMETER) as u64;
            let token_bytes = MOST_TOKEN_BYTES.min(bytes / 8000);
            Shape {
                bytes,
                parameters,
                used_parameters: parameters,
                token_bytes,
                sequence_bytes: 0,
                context: usize::MAX,
            }
        });
        let Outlook { fit, seconds, tokens_per_second, .. } =
            self.outlook(&entry.name, &shape, None);
        let rest = order.download_bytes().saturating_sub(self.folder.partial_bytes(&entry.name));
        format!(
            "{}: {} to download. {} It should write about {tokens_per_second:.0} tokens a second here, \
             and an encounter should take {}{}.",
            entry.name,
            size_in_words(rest),
            fit.in_words(),
            duration_in_words(seconds),
            if entry.shape.is_some() { "" } else { ", to judge by its size alone" },
        )
    }

    /// Each model of a session that runs on this computer: its shape, its pace and its seats.
    fn local_models(&self, setup: &Setup) -> Vec<(Shape, Pace, usize)> {
        let models = setup.seats.iter().map(|seat| &seat.model).chain([&setup.moderator_model]);
        let local = |model: &String| {
            let (shape, file) = self.shape_of(model)?;
            let seats = setup.seats.iter().filter(|seat| seat.model == *model).count();
            Some((shape, self.expected_pace(model, &shape, file.as_deref()).0, seats))
        };
        models.collect::<BTreeSet<_>>().into_iter().filter_map(local).collect()
    }

    /// Whether all of a session's weights, every seat's cache and the helpers fit in memory together, and how
    /// long it takes at the pace of its slowest model on this computer.
    pub fn forecast(&self, setup: &Setup, context: Option<u32>) -> (Fit, Option<u32>) {
        let (models, load) = (self.local_models(setup), kinds::load(setup));
        let needed = models.iter().map(|(shape, _, seats)| bytes(&load, shape, *seats, context));
        let needed = needed.sum::<u64>() + self.helpers_bytes();
        let seconds = models.iter().map(|(shape, pace, _)| seconds(&load, pace, Some(shape))).max();
        (Fit::of(needed, self.memory_bytes), seconds)
    }

    /// The same time, at a pace that is measured now if need be, and with the servers' models too.
    pub fn measured_seconds(&self, setup: &Setup, opened: &Opened, watch: Watch) -> Result<u32> {
        let (load, mut most) = (kinds::load(setup), 0);
        for (model, file) in &opened.files {
            let shape = file.shape();
            // Beside a running debate it would seem slower than it is.
            let pace = match self.is_busy() {
                true => {
                    let path = self.shape_of(model).and_then(|(_, path)| path);
                    self.expected_pace(model, &shape, path.as_deref()).0
                }
                false => self.pace(model, watch)?,
            };
            most = most.max(seconds(&load, &pace, Some(&shape)));
        }
        for (model, served) in &opened.served {
            most = most.max(seconds(&load, &self.served_pace(model, served, watch)?, None));
        }
        Ok(most)
    }

    /// A seat as a model would have it, and how many seconds any setup would take on that model.
    /// None for a model of which too little is known.
    pub fn timer(&self, model: &str) -> Option<(Seat, impl Fn(&Setup) -> u32)> {
        let (shape, file) = self.shape_of(model)?;
        let (pace, _) = self.expected_pace(&self.reference(model).ok()?, &shape, file.as_deref());
        Some((typical_seat(&shape), move |setup: &Setup| {
            seconds(&kinds::load(setup), &pace, Some(&shape))
        }))
    }
}

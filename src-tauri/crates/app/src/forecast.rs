//! Whether a model or a session fits in memory and how long it takes here, without loading anything.

use std::{collections::BTreeSet, path::Path};

use conclave_debate::{Design, Format, Kind, Persona, Setup};
use conclave_engine::{Pace, Shape};
use conclave_library::{Entry, Order};

use crate::{
    App, DepthView, Fit, KindTimes, ModelView, Preview, Result, SessionRequest, create,
    design::Depth,
    duration_in_words,
    estimate::{self, Load},
    local, planned,
    run::Settings,
    scaffolding::Scaffolding,
    sessions, size_in_words,
};

/// What a dense model at four bits has, for a model of which only the size is known.
const BYTES_PER_PARAMETER: f64 = 0.62;
const MOST_TOKEN_BYTES: u64 = 144 << 10;
/// In tokens: a problem of half a page; and a review's brief, a work of five pages and a profile.
const TYPICAL_PROBLEM: usize = 500;
const TYPICAL_REVIEW: [usize; 3] = [450, 3000, 150];

/// How a default encounter would go on a model.
pub struct Outlook {
    pub fit: Fit,
    pub seconds: u32,
    tokens_per_second: f64,
    measured: bool,
}

impl Outlook {
    pub fn of(shape: &Shape, pace: &Pace, memory: u64) -> Self {
        let setup = typical(Kind::Encounter, 3, shape);
        let load = estimate::conversation(&setup);
        Self {
            fit: Fit::of(load.bytes(shape, setup.seats.len(), None), memory),
            seconds: load.seconds(pace, Some(shape)),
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
fn typical(kind: Kind, seats: usize, shape: &Shape) -> Setup {
    let persona = Persona {
        id: String::new(),
        profile: Default::default(),
        card: String::new(),
        sections: Vec::new(),
    };
    let mut seat = planned::seat("", "", persona, String::new());
    Scaffolding::of(None, Some(shape.parameters)).give(&mut seat);
    Setup {
        kind,
        format: (kind == Kind::Encounter).then_some(Format::Symposium),
        rounds: create::DEFAULT_ROUNDS,
        remember: kind == Kind::Encounter,
        seats: vec![seat; seats],
        ..Setup::default()
    }
}

impl App {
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
                context: usize::MAX,
            }
        });
        let Outlook { fit, seconds, tokens_per_second, .. } =
            self.outlook(&entry.name, &shape, None);
        let rest = order.download_bytes().saturating_sub(self.library.partial_bytes(&entry.name));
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

    /// Whether all of a session's weights and every seat's cache fit in memory together, and how
    /// long it takes at the pace of its slowest model on this computer.
    pub(crate) fn forecast(
        &self,
        setup: &Setup,
        load: &Load,
        context: Option<u32>,
    ) -> (Fit, Option<u32>) {
        let models = self.local_models(setup);
        let needed =
            models.iter().map(|(shape, _, seats)| load.bytes(shape, *seats, context)).sum();
        let seconds = models.iter().map(|(shape, pace, _)| load.seconds(pace, Some(shape))).max();
        (Fit::of(needed, self.memory_bytes), seconds)
    }

    /// The settings of an encounter, a dialogue or a motion, with what is expected of it.
    pub(crate) fn conversation_settings(&self, setup: &Setup, context: Option<u32>) -> Settings {
        let load = estimate::conversation(setup);
        let settings = Settings { context, ..Settings::default() };
        load.expected_in(settings, self.forecast(setup, &load, context).1)
    }

    /// What `create_session` would make. No model is fetched or loaded.
    pub fn preview_session(&self, request: &SessionRequest) -> Result<Preview> {
        let (mut setup, context) = (self.setup(request)?, request.context);
        let mut notices = BTreeSet::new();
        for seat in &mut setup.seats {
            match self.shape_of(&seat.model) {
                Some((shape, file)) => {
                    let scaffolding = self.expected_scaffolding(&seat.model, &shape, file);
                    scaffolding.give_within(seat, local::context_in(&shape, context));
                }
                None if crate::servers::split(&seat.model).is_some() => {}
                None => drop(notices.insert(format!("The estimate leaves out {}.", seat.model))),
            }
        }
        let (fit, seconds) = self.forecast(&setup, &estimate::conversation(&setup), context);
        let served = setup.seats.iter().any(|seat| crate::servers::split(&seat.model).is_some());
        Ok(Preview {
            title: sessions::title(&setup),
            seats: sessions::seat_views(&setup, &Settings::default()),
            rounds: setup.rounds,
            // A server's pace is not known until it has been asked.
            seconds: seconds.filter(|_| !served).unwrap_or(0),
            fit,
            notices: notices.into_iter().collect(),
            ..Preview::default()
        })
    }

    /// None for a model of which too little is known.
    pub fn kind_times(&self, model: &str) -> Option<KindTimes> {
        let (shape, file) = self.shape_of(model)?;
        let (pace, _) =
            self.expected_pace(&self.model_reference(model).ok()?, &shape, file.as_deref());
        let seconds = |load: Load| load.seconds(&pace, Some(&shape));
        let depths = Depth::ALL.map(|depth| {
            let (mut setup, mut design) = (typical(Kind::Debate, 5, &shape), Design::default());
            depth.apply(&mut setup, &mut design);
            let seconds = seconds(estimate::debate(&setup, &design, TYPICAL_PROBLEM));
            DepthView { name: String::new(), line: String::new(), seconds }
        });
        let panel = typical(Kind::Review, 5, &shape);
        Some(KindTimes {
            encounter: seconds(estimate::conversation(&typical(Kind::Encounter, 3, &shape))),
            motion: seconds(estimate::conversation(&typical(Kind::Motion, 2, &shape))),
            debate: depths[Depth::deepest_in_time(&depths) as usize].seconds,
            review: seconds(estimate::review(&panel, [1, 3], TYPICAL_REVIEW)),
        })
    }
}

//! From a request to a stored session. Nothing is fetched or written until the request is sound.

mod conversation;
mod design;
mod intake;
mod review;
mod sample;
mod times;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use conclave_debate::{Setup, kinds, kinds::design::Depth};
use conclave_home::absolute;
use conclave_models::{Fit, Models, Opened, Watch};
use conclave_record::{Kind, Result, SeatView, SessionView, Settings};
pub use conversation::{SeatRequest, SessionRequest};
pub use design::DebateRequest;
pub use intake::{FormatView, Intake};
pub use review::ReviewRequest;
pub use sample::Sampled;
use serde::{Deserialize, Serialize};
pub use times::KindTimes;
use ts_rs::TS;

use crate::{
    data::{Data, FileView, SkippedView, documents},
    personas::{Casts, Personas},
    sessions::{self, Destination, Sessions},
};

#[derive(Clone, Copy)]
pub struct Planner<'a> {
    pub(crate) data: &'a Data,
    pub(crate) models: &'a Models,
    pub(crate) personas: Personas<'a>,
    pub(crate) casts: Casts<'a>,
    pub(crate) sessions: Sessions<'a>,
}

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct RunOptions {
    pub model: Option<String>,
    pub seat_models: Option<BTreeMap<String, String>>,
    pub seed: Option<u32>,
    pub turn_tokens: Option<u32>,
    pub context: Option<u32>,
    /// Whether to ask the user anything. By default it does.
    pub questions: Option<bool>,
    /// A folder in which the folder export is kept current.
    pub out: Option<String>,
}

/// What would run.
#[derive(Debug, Clone, Default, Serialize, TS)]
pub struct Preview {
    pub title: String,
    pub seats: Vec<SeatView>,
    pub rounds: u32,
    /// An estimate from this computer's speed, if it goes to its round limit.
    pub seconds: u32,
    /// None when a config decides, and for a review.
    pub depth: Option<Depth>,
    pub fit: Fit,
    pub depths: Vec<DepthView>,
    /// The config file in use.
    pub config: Option<String>,
    pub files: Vec<FileView>,
    pub skipped: Vec<SkippedView>,
    /// Sentences on what the text of the files leaves out.
    pub unread: Vec<String>,
    pub notices: Vec<String>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct DepthView {
    pub name: Depth,
    pub line: String,
    pub seconds: u32,
}

/// A design debate or a review that is ready to start.
pub struct Planned {
    pub preview: Preview,
    pub(crate) setup: Setup,
    settings: Settings,
    destination: Option<Destination>,
}

fn destination(out: Option<&str>) -> Result<Option<Destination>> {
    out.map(|out| absolute(Path::new(out)).map(Destination::Inside)).transpose()
}

/// With what a running session needs to tell the time that is left.
fn settings(setup: &Setup, context: Option<u32>, seconds: Option<u32>) -> Settings {
    let load = kinds::load(setup);
    Settings {
        context,
        expected_seconds: seconds.filter(|&seconds| seconds > 0),
        expected_tokens: Some([load.read, load.alone + load.together].map(|is| is as u32)),
        ..Settings::default()
    }
}

impl Planner<'_> {
    /// With no seats yet.
    fn bare_setup(&self, kind: Kind, question: String, run: &RunOptions) -> Result<Setup> {
        Ok(Setup {
            kind,
            question,
            rounds: 1,
            moderator_model: self.models.chosen(run.model.as_deref())?,
            seed: run.seed.unwrap_or_else(rand::random),
            turn_tokens: run.turn_tokens,
            asks: run.questions.unwrap_or(true),
            ..Setup::default()
        })
    }

    /// Gives seats their own models, checks the setup, and only then fetches and opens the models.
    fn equip(&self, setup: &mut Setup, run: &RunOptions, watch: Watch) -> Result<Opened> {
        for (name, model) in run.seat_models.iter().flatten() {
            let seat = setup.header().seat_named(name)?;
            setup.seats[seat].model = self.models.reference(model)?;
        }
        kinds::check(setup)?;
        let opened = self.models.open(setup, run.context, watch)?;
        self.models.support(setup, &opened, watch)?;
        Ok(opened)
    }

    /// Its time is that on the models of this computer, with nothing loaded to measure it.
    fn preview_of(&self, setup: &Setup, context: Option<u32>) -> Preview {
        let (header, (fit, seconds)) = (setup.header(), self.models.forecast(setup, context));
        Preview {
            title: sessions::title(&header),
            seats: SeatView::all(&header, &Settings::default()),
            rounds: setup.rounds,
            seconds: seconds.unwrap_or(0),
            fit,
            unread: setup.unread.clone(),
            notices: setup.notices.clone(),
            ..Preview::default()
        }
    }

    /// Refuses a session whose first turns would not fit.
    fn planned(
        &self,
        setup: Setup,
        run: &RunOptions,
        sources: Vec<PathBuf>,
        opened: &Opened,
        watch: Watch,
    ) -> Result<Planned> {
        opened.check_first_prompts(&setup)?;
        let seconds = self.models.measured_seconds(&setup, opened, watch)?;
        Ok(Planned {
            preview: Preview { seconds, ..self.preview_of(&setup, run.context) },
            settings: Settings { sources, ..settings(&setup, run.context, Some(seconds)) },
            destination: destination(run.out.as_deref())?,
            setup,
        })
    }

    /// Stores the session, ready to run.
    pub fn create_planned(&self, planned: Planned) -> Result<SessionView> {
        let Planned { mut setup, settings, destination, preview } = planned;
        setup.unread.extend(documents::skip_notices(&preview.skipped));
        self.sessions.view(&self.sessions.create(&setup, settings, destination)?.id)
    }
}

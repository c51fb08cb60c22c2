//! A design debate or a review that is ready to start, and what its two kinds share on the way there.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use conclave_debate::{Kind, PROTOCOL_VERSION, Persona, Seat, Setup};
use conclave_engine::ModelFile;
use conclave_library::server;

use crate::{
    App, Failure, Preview, Result, RunOptions, SessionView, Watch, create::check_first_prompts,
    estimate::Load, export::Destination, home, run::Settings,
};

pub struct Planned {
    pub preview: Preview,
    pub(crate) setup: Setup,
    pub(crate) settings: Settings,
    pub(crate) destination: Option<Destination>,
}

/// A session's models: those in files here, and those on servers.
pub(crate) struct Models {
    pub files: HashMap<String, ModelFile>,
    pub served: HashMap<String, Arc<server::Model>>,
    /// The smallest among them.
    pub context: usize,
}

impl Models {
    /// The most that any of the models makes of a text.
    pub fn tokens(&self, text: &str) -> usize {
        let count =
            |file: &ModelFile| file.tokenizer.encode(text).map_or(text.len(), |ids| ids.len());
        let estimate = (!self.served.is_empty()).then(|| server::estimate_tokens(text));
        self.files.values().map(count).chain(estimate).max().unwrap_or(0)
    }
}

pub(crate) fn seat(id: &str, name: &str, mut persona: Persona, model: String) -> Seat {
    persona.profile.short_name = name.to_owned();
    Seat::new(id, persona, &model)
}

impl RunOptions {
    pub(crate) fn destination(&self) -> Result<Option<Destination>> {
        self.out
            .as_ref()
            .map(|out| home::absolute(Path::new(out)).map(Destination::Inside))
            .transpose()
    }

    pub(crate) fn settings(&self, sources: Vec<PathBuf>) -> Settings {
        Settings { context: self.context, sources, ..Settings::default() }
    }
}

impl App {
    /// With no seats yet.
    pub(crate) fn bare_setup(
        &self,
        kind: Kind,
        question: String,
        run: &RunOptions,
    ) -> Result<Setup> {
        Ok(Setup {
            version: PROTOCOL_VERSION,
            kind,
            question,
            rounds: 1,
            moderator_model: self.chosen_model(run.model.as_deref())?,
            seed: run.seed.unwrap_or_else(rand::random),
            turn_tokens: run.turn_tokens,
            asks: run.questions.unwrap_or(true),
            ..Setup::default()
        })
    }

    /// Gives seats their own models, checks the setup, and only then fetches and opens the models.
    pub(crate) fn equip(
        &self,
        setup: &mut Setup,
        run: &RunOptions,
        watch: Watch,
    ) -> Result<Models> {
        for (name, model) in run.seat_models.iter().flatten() {
            let seat = setup.seat_named(name).ok_or_else(|| Failure::unknown_seat(name, setup))?;
            setup.seats[seat].model = self.model_reference(model)?;
        }
        setup.check().map_err(Failure::bad_input)?;
        let models = self.open_models(setup, run.context, watch)?;
        for seat in &mut setup.seats {
            self.scaffolding(&seat.model, &models, watch)?.give(seat);
        }
        Ok(models)
    }

    /// At the pace of the slowest of the models.
    pub(crate) fn seconds(&self, load: &Load, models: &Models, watch: Watch) -> Result<u32> {
        let each = models
            .files
            .iter()
            .map(|(model, file)| Ok(load.seconds(&self.pace(model, watch)?, Some(&file.shape()))));
        let served = models.served.iter().map(|(model, served)| {
            Ok(load.seconds(&self.served_pace(model, served, watch)?, None))
        });
        Ok(each.chain(served).collect::<Result<Vec<_>>>()?.into_iter().max().unwrap_or(0))
    }

    /// Refuses a session whose first turns would not fit, and else says what would run.
    pub(crate) fn preview(
        &self,
        setup: &Setup,
        settings: &Settings,
        models: &Models,
    ) -> Result<Preview> {
        check_first_prompts(setup, settings.context, models)?;
        Ok(Preview {
            title: crate::sessions::title(setup),
            seats: crate::sessions::seat_views(setup, settings),
            rounds: setup.rounds,
            notices: setup.notices.clone(),
            ..Preview::default()
        })
    }

    /// Stores the session, ready to run.
    pub fn create_planned(&self, planned: Planned) -> Result<SessionView> {
        let Planned { mut setup, settings, destination, preview } = planned;
        setup.notices.extend(crate::documents::skip_notices(&preview.skipped));
        let id = self.store_session(setup, settings, destination)?;
        self.session(&id)
    }
}

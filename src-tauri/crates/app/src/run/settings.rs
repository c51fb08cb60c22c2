use std::{collections::BTreeMap, path::PathBuf};

use conclave_debate::Setup;
use conclave_store::Session;
use serde::{Deserialize, Serialize};

use crate::{App, Failure, Origin, Result, Watch, export::Written, servers};

const LEAST_CONTEXT: u32 = 256;

/// What can change between two runs of a session without changing its log.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub context: Option<u32>,
    /// The folder export that is kept current.
    pub out: Option<PathBuf>,
    pub written: Written,
    /// Why that folder could not be kept current, when it was last tried.
    pub folder_problem: Option<String>,
    /// Whether what the session began with has passed the screen for self-harm.
    pub screened: bool,
    /// The servers that the user has allowed to be sent the personas' notes.
    pub notes_go_to: Vec<String>,
    /// The files and folders that the session can search.
    pub sources: Vec<PathBuf>,
    /// Replaces the models that the session began with.
    pub model: Option<String>,
    pub seat_models: BTreeMap<String, String>,
    pub branched_from: Option<Origin>,
    /// The sessions that it descends from, which links it to them even if one between is deleted.
    pub ancestors: Vec<String>,
    /// Changes every sampling seed, so that a branch does not say the same again.
    pub variation: u32,
    /// As estimated when it began: the time, and the tokens read anew and written.
    pub expected_seconds: Option<u32>,
    pub expected_tokens: Option<[u32; 2]>,
    /// Whether models that can think do so before a free-text turn.
    pub thinking: bool,
}

impl Settings {
    pub fn of(session: &Session) -> Self {
        Self::deserialize(&session.settings).unwrap_or_default()
    }

    pub fn to_json(&self) -> Result<serde_json::Value> {
        serde_json::to_value(self).map_err(Failure::bad_input)
    }

    /// Allows notes to go to the servers that the seats are on now, and to no later one.
    pub fn share_memory(&mut self, setup: &Setup) {
        let models = setup.seats.iter().map(|seat| self.model_for(&seat.id, &seat.model));
        self.notes_go_to = models.filter_map(servers::server_of).collect();
    }

    pub fn model_for<'a>(&'a self, seat: &str, original: &'a str) -> &'a str {
        self.seat_models.get(seat).or(self.model.as_ref()).map_or(original, String::as_str)
    }
}

/// For the rest of a session.
#[derive(Debug, Clone, Default)]
pub struct Changes {
    pub context: Option<u32>,
    pub model: Option<String>,
    /// Each a seat and its model.
    pub seat_models: Vec<(String, String)>,
    /// Whether the personas' notes may go to the seats' servers.
    pub share_memory: bool,
}

pub fn check_context(context: Option<u32>) -> Result<()> {
    match context {
        Some(..LEAST_CONTEXT) => Err(Failure::bad_input(format!(
            "the context has to be at least {LEAST_CONTEXT} tokens"
        ))),
        _ => Ok(()),
    }
}

impl App {
    pub fn change_session(&self, id: &str, changes: &Changes, watch: Watch) -> Result<()> {
        let session = self.find_session(id)?;
        let _not_running = self.home.lock_session(&session.id)?;
        let session = self.find_session(&session.id)?;
        self.save_settings(&session.id, &self.changed(&session, changes, watch)?)
    }

    pub(crate) fn save_settings(&self, id: &str, settings: &Settings) -> Result<()> {
        let json = settings.to_json()?;
        self.store(|store| store.set_settings(id, &json))
    }

    pub(crate) fn changed(
        &self,
        session: &Session,
        changes: &Changes,
        watch: Watch,
    ) -> Result<Settings> {
        check_context(changes.context)?;
        let checked = |model: &str| match self.server_reference(model)? {
            Some(model) => self.served(&model, watch).map(|_| model),
            None => self.open_model(model, watch).and_then(|_| self.model_reference(model)),
        };
        let mut settings = Settings::of(session);
        settings.context = changes.context.or(settings.context);
        settings.thinking |= self.thinking == Some(true);
        if let Some(model) = &changes.model {
            settings.model = Some(checked(model)?);
            settings.seat_models.clear();
        }
        let setup = &session.setup;
        for (name, model) in &changes.seat_models {
            let seat = setup.seat_named(name).ok_or_else(|| Failure::unknown_seat(name, setup))?;
            settings.seat_models.insert(setup.seats[seat].id.clone(), checked(model)?);
        }
        if changes.share_memory {
            settings.share_memory(setup);
        }
        Ok(settings)
    }
}

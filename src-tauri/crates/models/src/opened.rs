//! A session's models, fetched and opened so that it can be planned for them.

use std::{collections::HashMap, path::Path, sync::Arc};

use conclave_debate::{Setup, first_speeches};
use conclave_engine::ModelFile;
use conclave_providers::server;
use conclave_record::{Failure, Result, served_as};

use crate::{Models, Watch, local, model_failure, router, voices};

const LEAST_CONTEXT: u32 = 256;

pub struct Opened {
    pub(crate) files: HashMap<String, ModelFile>,
    pub(crate) served: HashMap<String, Arc<server::Model>>,
    /// The context that the user asked for.
    wanted: Option<u32>,
}

pub fn check_context(context: Option<u32>) -> Result<()> {
    match context {
        Some(..LEAST_CONTEXT) => Err(Failure::bad_input(format!(
            "the context has to be at least {LEAST_CONTEXT} tokens"
        ))),
        _ => Ok(()),
    }
}

impl Models {
    pub fn open(&self, setup: &Setup, context: Option<u32>, watch: Watch) -> Result<Opened> {
        check_context(context)?;
        let mut models: Vec<_> =
            setup.seats.iter().map(|seat| &seat.model).chain([&setup.moderator_model]).collect();
        // Servers and files first: a fault in one shows before anything is downloaded.
        models.sort_by_key(|&model| {
            (served_as(model).is_none(), !Path::new(model).is_absolute(), model)
        });
        models.dedup();
        let (mut files, mut served) = (HashMap::new(), HashMap::new());
        for model in models {
            match self.served(model, watch)? {
                Some(on_server) => drop(served.insert(model.clone(), on_server)),
                None => drop(files.insert(model.clone(), self.open_model(model, watch)?)),
            }
        }
        Ok(Opened { files, served, wanted: context })
    }
}

impl Opened {
    /// The smallest among the models'.
    pub fn context(&self) -> usize {
        let models = self.files.keys().chain(self.served.keys());
        models.map(|model| self.context_of(model)).min().unwrap_or(0)
    }

    pub(crate) fn context_of(&self, model: &str) -> usize {
        match self.files.get(model) {
            Some(file) => local::context_of(file, self.wanted),
            None => router::context_of(&self.served[model], self.wanted),
        }
    }

    /// The most that any of the models makes of a text.
    pub fn tokens(&self, text: &str) -> usize {
        let count =
            |file: &ModelFile| file.tokenizer.encode(text).map_or(text.len(), |ids| ids.len());
        let estimate = (!self.served.is_empty()).then(|| server::estimate_tokens(text));
        self.files.values().map(count).chain(estimate).max().unwrap_or(0)
    }

    /// Refuses a session in which the very first turns could not be spoken.
    pub fn check_first_prompts(&self, setup: &Setup) -> Result<()> {
        for speech in first_speeches(setup) {
            let prompt = match self.files.get(&speech.model) {
                Some(file) => local::prompt(file, &speech.messages, &speech.opening, self.wanted)
                    .map_err(|cause| model_failure(&speech.model, cause))?,
                None => router::prompt(&self.served[&speech.model], &speech, self.wanted)?,
            };
            voices::overflow(&speech, &prompt)?;
        }
        Ok(())
    }
}

//! Naming, fetching and opening models, the sentence embedder among them.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Mutex,
};

use conclave_engine::{Embedder, ModelFile};
use conclave_library::{self as library, CATALOGUE, EMBEDDER, Stage, Watcher};

use crate::{App, Event, Failure, ModelStage, ModelView, Result, Watch, home, locked};

const MOST_KNOWN_TEXTS: usize = 2_000;

/// Passes progress on in steps of a thousandth, however often it is told.
pub struct Meter<'a> {
    model: &'a str,
    watch: Watch<'a>,
    last: Option<(ModelStage, u64)>,
}

impl<'a> Meter<'a> {
    pub fn new(model: &'a str, watch: Watch<'a>) -> Self {
        Self { model, watch, last: None }
    }

    pub fn report(&mut self, stage: ModelStage, done: u64, total: u64) {
        let now = Some((stage, done * 1000 / total.max(1)));
        if std::mem::replace(&mut self.last, now) != now {
            (self.watch.events)(Event::ModelProgress {
                model: self.model.to_owned(),
                stage,
                done,
                total,
            });
        }
    }
}

pub struct SentenceEmbedder {
    model: Embedder,
    /// Every round compares its points with all earlier ones, and the intake with every persona.
    known: Mutex<HashMap<String, Vec<f32>>>,
}

impl conclave_sources::Embedder for SentenceEmbedder {
    /// Nothing, if any text fails.
    fn embed(&self, texts: &[&str]) -> Vec<Vec<f32>> {
        let mut known = locked(&self.known);
        if known.len() > MOST_KNOWN_TEXTS {
            known.clear();
        }
        let embed = |&text: &&str| {
            if !known.contains_key(text) {
                known.insert(text.to_owned(), self.model.embed(text).ok()?);
            }
            known.get(text).cloned()
        };
        texts.iter().map(embed).collect::<Option<_>>().unwrap_or_default()
    }
}

impl App {
    pub fn models(&self) -> Vec<ModelView> {
        let default = self.default_model();
        let view = |entry: &library::Entry| ModelView {
            name: entry.name.clone(),
            title: entry.title.clone(),
            description: entry.description.clone(),
            license: entry.license.clone(),
            download_bytes: entry.source.bytes,
            installed: self.library.path(entry).exists(),
            default: entry.name == default,
        };
        CATALOGUE.models.iter().map(view).collect()
    }

    /// The best that is installed, or else the best.
    pub(crate) fn default_model(&self) -> &'static str {
        let installed = CATALOGUE.models.iter().find(|entry| self.library.path(entry).exists());
        &installed.unwrap_or(&CATALOGUE.models[0]).name
    }

    /// Fetches a catalogue model unless it is there, and the embedder along with it.
    pub fn get_model(&self, name: &str, watch: Watch) -> Result<()> {
        self.home.folder("models")?;
        let fetch = |what: &str, get: &dyn Fn(&mut Watcher) -> library::Result<()>| {
            let mut meter = Meter::new(what, watch);
            let progress = &mut |stage, done, total| {
                let stage = match stage {
                    Stage::Waiting => ModelStage::Waiting,
                    Stage::Downloading => ModelStage::Downloading,
                    Stage::Verifying => ModelStage::Verifying,
                    Stage::Quantizing => ModelStage::Quantizing,
                };
                meter.report(stage, done, total);
            };
            get(&mut Watcher { stop: watch.stop, progress }).map_err(|cause| match cause {
                library::Error::Stopped => Failure::stopped(),
                cause => Failure::failed(format!("cannot get {what}: {cause}")),
            })
        };
        let embedder = || fetch(EMBEDDER, &|watcher| self.library.get_embedder(watcher));
        if name.eq_ignore_ascii_case(EMBEDDER) {
            return embedder();
        }
        let entry = CATALOGUE.find(name).ok_or_else(|| unknown_model(name))?;
        fetch(name, &|watcher| self.library.get(entry, watcher))?;
        match embedder() {
            Err(failure) if !watch.stop.is_requested() => {
                (watch.events)(Event::Notice {
                    text: format!(
                        "{failure}. Debates run without it, comparing points by their words."
                    ),
                });
                Ok(())
            }
            other => other,
        }
    }

    /// How a session refers to a model: by its catalogue name, or by its file's absolute path.
    pub(crate) fn model_reference(&self, given: &str) -> Result<String> {
        let path = Path::new(given);
        match CATALOGUE.find(given) {
            Some(entry) => Ok(entry.name.clone()),
            None if path.exists() => Ok(home::absolute(path)?.to_string_lossy().into_owned()),
            None if given.contains(['/', '\\']) || given.to_lowercase().ends_with(".gguf") => {
                Err(Failure::bad_input(format!("the model file {given} does not exist")))
            }
            None => Err(unknown_model(given)),
        }
    }

    /// The file of a model, which is fetched first if need be.
    pub(crate) fn model_path(&self, model: &str, watch: Watch) -> Result<PathBuf> {
        let Some(entry) = CATALOGUE.find(model) else {
            return self.model_reference(model).map(PathBuf::from);
        };
        if !self.library.path(entry).exists() {
            self.get_model(model, watch)?;
        }
        Ok(self.library.path(entry))
    }

    pub(crate) fn open_model(&self, model: &str, watch: Watch) -> Result<ModelFile> {
        let path = self.model_path(model, watch)?;
        ModelFile::open(&path).map_err(|cause| Failure::of_model(path.display(), cause))
    }

    /// Checks that a file is a model that can run here, and returns the name to use for it.
    pub fn check_model_file(&self, path: &Path) -> Result<String> {
        ModelFile::open(path).map_err(|cause| Failure::of_model(path.display(), cause))?;
        self.model_reference(&path.to_string_lossy())
    }

    pub fn remove_model(&self, name: &str) -> Result<()> {
        let path = self.library.path(CATALOGUE.find(name).ok_or_else(|| unknown_model(name))?);
        if !path.exists() {
            return Err(Failure::bad_input(format!("the model {name} is not installed")));
        }
        std::fs::remove_file(&path).map_err(|cause| Failure::unwritable(&path, cause))
    }

    /// None unless it is installed and loads.
    pub(crate) fn embedder(&self) -> Option<&SentenceEmbedder> {
        self.embedder.get().or_else(|| {
            let loaded = Embedder::load(&self.library.embedder_path()).ok()?;
            Some(
                self.embedder
                    .get_or_init(|| SentenceEmbedder { model: loaded, known: Mutex::default() }),
            )
        })
    }
}

fn unknown_model(name: &str) -> Failure {
    let names: Vec<_> = CATALOGUE.models.iter().map(|entry| entry.name.as_str()).collect();
    Failure::unknown("model", name, &names)
}

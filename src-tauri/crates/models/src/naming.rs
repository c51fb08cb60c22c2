//! Naming and opening models.

use std::path::{Path, PathBuf};

use conclave_engine::{ModelFile, Shape, gguf::Piece};
use conclave_home::absolute;
use conclave_providers::{self as providers, CATALOGUE, Entry, Found};
use conclave_record::{Failure, Remedy, Result};

use crate::{Models, Watch, model_failure};

/// What a model's name stands for.
pub enum Named {
    /// In the catalogue, or elsewhere on the hub.
    Fetchable(Box<Entry>),
    /// Installed from a pack or a checkpoint's folder, under a name that the hub does not know.
    Own(String),
    Found(Found),
    File(PathBuf),
}

impl Named {
    pub fn reference(&self) -> String {
        match self {
            Self::Fetchable(entry) => entry.name.clone(),
            Self::Own(name) | Self::Found(Found { name, .. }) => name.clone(),
            Self::File(path) => path.to_string_lossy().into_owned(),
        }
    }
}

impl Models {
    pub(crate) fn named(&self, given: &str) -> Result<Named> {
        if let Some(served) = self.server_reference(given)? {
            return Err(Failure::bad_input(format!(
                "{served} is on a server, and has no file here"
            )));
        }
        let (path, record) = (Path::new(given), self.folder.record(given));
        let entry = Entry::named(record.as_ref().map_or(given, |record| &record.name));
        // `models/small/typo.gguf` is a missing file, and is not to be asked of the hub.
        let looks_local = given.split_once('/').is_some_and(|(first, _)| Path::new(first).is_dir());
        match (entry, record) {
            (Some(entry), record) if record.is_some() || !looks_local => {
                return Ok(Named::Fetchable(entry.into()));
            }
            (None, Some(record)) if self.folder.own_file(given).is_some() => {
                return Ok(Named::Own(record.name));
            }
            _ => {}
        }
        if providers::is_checkpoint(path) {
            return Err(Failure::bad_input(format!(
                "{given} is a checkpoint, which has to be quantized first: conclave models add {given}"
            )));
        }
        if path.exists() {
            return absolute(path).map(Named::File);
        }
        // On the hub, it would have to be downloaded by hand.
        if let Some(piece) =
            Piece::named(path).filter(|_| given.contains('/') && !looks_local && path.is_relative())
        {
            return Err(model_failure(given, piece.refusal()));
        }
        if given.contains(['/', '\\']) || given.to_lowercase().ends_with(".gguf") {
            return Err(Failure::bad_input(format!("the model file {given} does not exist")));
        }
        let mut found = self.folder.found();
        if let Some(at) = found.iter().position(|model| model.name.eq_ignore_ascii_case(given)) {
            return match found.swap_remove(at) {
                Found { name, problem: Some(why), .. } => {
                    Err(Failure::bad_input(format!("the model {name} {why}")))
                }
                model => Ok(Named::Found(model)),
            };
        }
        let added = self.added_models();
        let names = CATALOGUE.models.iter().map(|entry| &*entry.name);
        let names = names.chain(added.iter().map(|record| &*record.name));
        let names: Vec<_> = names.chain(found.iter().map(|model| &*model.name)).collect();
        Err(Failure::unknown("model", given, names))
    }

    /// How a session refers to a model: by its name, its file's absolute path, or `MODEL@URL`.
    pub fn reference(&self, given: &str) -> Result<String> {
        match self.server_reference(given)? {
            Some(served) => Ok(served),
            None => self.named(given).map(|named| named.reference()),
        }
    }

    /// The same, once the model has been fetched if need be, and found to be usable.
    pub fn usable(&self, given: &str, watch: Watch) -> Result<String> {
        match self.server_reference(given)? {
            Some(model) => self.served(&model, watch).map(|_| model),
            None => self.open_model(given, watch).and_then(|_| self.reference(given)),
        }
    }

    /// The reference to the model that was named, or else to the default one.
    pub fn chosen(&self, given: Option<&str>) -> Result<String> {
        match given {
            Some(given) => self.reference(given),
            None => self.reference(&self.default_model()),
        }
    }

    /// Whether a config's model is one of ours. Hosted ones are called `owner/name` too.
    pub fn knows(&self, name: &str) -> bool {
        match self.named(name) {
            Ok(Named::Fetchable(entry)) => {
                entry.shape.is_some()
                    || entry.source.is_ready_made()
                    || self.folder.file_of(&entry).is_some()
            }
            Ok(Named::Own(_) | Named::Found(_)) => true,
            Ok(Named::File(_)) | Err(_) => false,
        }
    }

    pub(crate) fn file_of(&self, named: &Named) -> Option<PathBuf> {
        match named {
            Named::Fetchable(entry) => self.folder.file_of(entry),
            Named::Own(name) => self.folder.own_file(name),
            Named::Found(Found { path, .. }) | Named::File(path) => Some(path.clone()),
        }
    }

    /// The shape of a model that can run here, and its file unless it is yet to be fetched.
    pub(crate) fn shape_of(&self, model: &str) -> Option<(Shape, Option<PathBuf>)> {
        let named = self.named(model).ok()?;
        match (self.file_of(&named), named) {
            (Some(file), _) => Some((self.folder.header(&file).ok()?.shape, Some(file))),
            (None, Named::Fetchable(entry)) => Some((entry.shape?, None)),
            (None, _) => None,
        }
    }

    /// The file of a model, which is fetched first if need be.
    pub(crate) fn model_path(&self, model: &str, watch: Watch) -> Result<PathBuf> {
        let named = self.named(model)?;
        let Some(file) = self.file_of(&named) else {
            self.get(model, watch)?;
            let gone = || Failure::failed(format!("the model {model} has just been removed"));
            return self.file_of(&named).ok_or_else(gone);
        };
        self.check_own(&named.reference())?;
        Ok(file)
    }

    /// Whether one of Conclave's own models is still as it came, or else what to do about it.
    pub(crate) fn check_own(&self, model: &str) -> Result<()> {
        if self.folder.own_file(model).is_none() {
            return Ok(());
        }
        let refused = |why: String| Failure::bad_input(format!("the model {model} {why}"));
        self.folder.check(model).map_err(|cause| match (cause, Entry::named(model)) {
            (providers::Error::Altered(how), Some(_)) => refused(format!("{how}. Fetch it again"))
                .mended_by(Remedy::GetModel { name: model.into() }),
            (providers::Error::Altered(how), None) => refused(format!("{how}. Add it again")),
            (other, _) => refused(format!("cannot be checked: {other}")),
        })
    }

    /// Refuses a model that would first have to be downloaded.
    pub fn check_at_hand(&self, model: &str) -> Result<()> {
        match self.named(model) {
            Ok(named @ Named::Fetchable(_)) if self.file_of(&named).is_none() => {
                let why = format!(
                    "the model {model} is not on this computer. Download it, or choose another"
                );
                Err(Failure::bad_input(why).mended_by(Remedy::GetModel { name: model.into() }))
            }
            // Any other fault shows when it is opened.
            _ => Ok(()),
        }
    }

    pub(crate) fn open_model(&self, model: &str, watch: Watch) -> Result<ModelFile> {
        self.open_file(&self.model_path(model, watch)?)
    }

    pub(crate) fn open_file(&self, path: &Path) -> Result<ModelFile> {
        let opened = self.folder.open(path).and_then(ModelFile::of);
        opened.map_err(|cause| model_failure(path.display(), cause))
    }
}

/// `doing` completes "cannot …".
pub fn failure(doing: &str, cause: providers::Error) -> Failure {
    let message = format!("cannot {doing}: {cause}");
    match cause {
        providers::Error::Stopped => Failure::stopped(),
        providers::Error::Refused(_)
        | providers::Error::NotOnHub(_)
        | providers::Error::Template(_)
        | providers::Error::Altered(_) => Failure::bad_input(message),
        providers::Error::Gated(_) => Failure::failed(message).mended_by(Remedy::GiveHubToken),
        _ => Failure::failed(message),
    }
}

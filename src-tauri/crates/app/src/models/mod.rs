//! Naming and opening models.

mod adding;
mod embedder;
mod fetching;
mod listing;
mod meter;

use std::path::{Path, PathBuf};

use conclave_engine::{ModelFile, Shape};
use conclave_library::{self as library, CATALOGUE, Entry, Found};
pub use embedder::SentenceEmbedder;
pub use meter::Meter;

use crate::{App, Failure, Result, Watch, home};

/// What a model's name stands for.
enum Named {
    /// In the catalogue, or elsewhere on the hub.
    Fetchable(Box<Entry>),
    /// Installed from a pack or a checkpoint's folder, under a name that the hub does not know.
    Own(String),
    Found(Found),
    File(PathBuf),
}

impl Named {
    fn reference(&self) -> String {
        match self {
            Self::Fetchable(entry) => entry.name.clone(),
            Self::Own(name) | Self::Found(Found { name, .. }) => name.clone(),
            Self::File(path) => path.to_string_lossy().into_owned(),
        }
    }
}

impl App {
    fn named(&self, given: &str) -> Result<Named> {
        if let Some(served) = self.server_reference(given)? {
            return Err(Failure::bad_input(format!(
                "{served} is on a server, and has no file here"
            )));
        }
        let (path, record) = (Path::new(given), self.library.record(given));
        let entry = Entry::named(record.as_ref().map_or(given, |record| &record.name));
        // `models/small/typo.gguf` is a missing file, and is not to be asked of the hub.
        let looks_local = given.split_once('/').is_some_and(|(first, _)| Path::new(first).is_dir());
        match (entry, record) {
            (Some(entry), record) if record.is_some() || !looks_local => {
                return Ok(Named::Fetchable(entry.into()));
            }
            (None, Some(record)) if self.library.own_file(given).is_some() => {
                return Ok(Named::Own(record.name));
            }
            _ => {}
        }
        if library::is_checkpoint(path) {
            return Err(Failure::bad_input(format!(
                "{given} is a checkpoint, which has to be quantized first: conclave models add {given}"
            )));
        }
        if path.exists() {
            return home::absolute(path).map(Named::File);
        }
        if given.contains(['/', '\\']) || given.to_lowercase().ends_with(".gguf") {
            return Err(Failure::bad_input(format!("the model file {given} does not exist")));
        }
        let mut found = self.library.found();
        if let Some(at) = found.iter().position(|model| model.name.eq_ignore_ascii_case(given)) {
            return Ok(Named::Found(found.swap_remove(at)));
        }
        let added = self.added_models();
        let names = CATALOGUE.models.iter().map(|entry| &*entry.name);
        let names = names.chain(added.iter().map(|record| &*record.name));
        let names: Vec<_> = names.chain(found.iter().map(|model| &*model.name)).collect();
        Err(Failure::unknown("model", given, &names))
    }

    /// How a session refers to a model: by its name, its file's absolute path, or `MODEL@URL`.
    pub(crate) fn model_reference(&self, given: &str) -> Result<String> {
        match self.server_reference(given)? {
            Some(served) => Ok(served),
            None => self.named(given).map(|named| named.reference()),
        }
    }

    /// The reference to the model that was named, or else to the default one.
    pub(crate) fn chosen_model(&self, given: Option<&str>) -> Result<String> {
        match given {
            Some(given) => self.model_reference(given),
            None => self.model_reference(&self.default_model()),
        }
    }

    /// Whether a config's model is one of ours. Hosted ones are called `owner/name` too.
    pub(crate) fn knows_model(&self, name: &str) -> bool {
        match self.named(name) {
            Ok(Named::Fetchable(entry)) => {
                entry.shape.is_some()
                    || entry.source.is_ready_made()
                    || self.library.file_of(&entry).is_some()
            }
            Ok(Named::Own(_) | Named::Found(_)) => true,
            Ok(Named::File(_)) | Err(_) => false,
        }
    }

    fn file_of(&self, named: &Named) -> Option<PathBuf> {
        match named {
            Named::Fetchable(entry) => self.library.file_of(entry),
            Named::Own(name) => self.library.own_file(name),
            Named::Found(Found { path, .. }) | Named::File(path) => Some(path.clone()),
        }
    }

    /// The shape of a model that can run here, and its file unless it is yet to be fetched.
    pub(crate) fn shape_of(&self, model: &str) -> Option<(Shape, Option<PathBuf>)> {
        let named = self.named(model).ok()?;
        match (self.file_of(&named), named) {
            (Some(file), _) => Some((self.library.header(&file).ok()?.shape, Some(file))),
            (None, Named::Fetchable(entry)) => Some((entry.shape?, None)),
            (None, _) => None,
        }
    }

    /// The file of a model, which is fetched first if need be.
    pub(crate) fn model_path(&self, model: &str, watch: Watch) -> Result<PathBuf> {
        let named = self.named(model)?;
        let Some(file) = self.file_of(&named) else {
            self.get_model(model, watch)?;
            let gone = || Failure::failed(format!("the model {model} has just been removed"));
            return self.file_of(&named).ok_or_else(gone);
        };
        self.check_own(&named.reference()).map_err(Failure::bad_input)?;
        Ok(file)
    }

    /// Whether one of Conclave's own models is still as it came, or else what to do about it.
    fn check_own(&self, model: &str) -> std::result::Result<(), String> {
        if self.library.own_file(model).is_none() {
            return Ok(());
        }
        let advice = match Entry::named(model) {
            Some(_) => format!("Fetch it again: conclave models get {model}"),
            None => "Add it again".into(),
        };
        self.library.check(model).map_err(|cause| match cause {
            library::Error::Altered(how) => format!("the model {model} {how}. {advice}"),
            other => format!("the model {model} cannot be checked: {other}"),
        })
    }

    pub(crate) fn open_model(&self, model: &str, watch: Watch) -> Result<ModelFile> {
        let path = self.model_path(model, watch)?;
        ModelFile::open(&path).map_err(|cause| Failure::of_model(path.display(), cause))
    }
}

/// `doing` completes "cannot …".
fn failure(doing: &str, cause: library::Error) -> Failure {
    let message = format!("cannot {doing}: {cause}");
    match cause {
        library::Error::Stopped => Failure::stopped(),
        library::Error::Refused(_) | library::Error::NotOnHub(_) | library::Error::Altered(_) => {
            Failure::bad_input(message)
        }
        _ => Failure::failed(message),
    }
}

/// The library as the environment describes it.
pub fn library_in(folder: PathBuf) -> library::Library {
    let home = std::env::home_dir();
    let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
    let hub = library::Hub::new(home.as_deref(), &variable);
    library::Library::new(folder, hub, library::Places::new(home.as_deref(), &variable))
}

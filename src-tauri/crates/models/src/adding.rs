//! Models from this computer's own disks: files, folders, checkpoints and packs.

use std::path::{Path, PathBuf};

use conclave_engine::{ChatTemplate, ModelFile, gguf::Gguf};
use conclave_home::absolute;
use conclave_providers::{self as providers, Entry, ModelFolder, Record};
use conclave_record::{Failure, Result};

use crate::{
    Models, Watch, inspect,
    meter::Meter,
    model_failure,
    naming::{Named, failure},
};

impl Models {
    /// Installs a pack or a checkpoint, or lists a folder's or a file's models in place from now on.
    /// Gives their names.
    pub fn add(&self, path: &Path, watch: Watch) -> Result<Vec<String>> {
        std::fs::metadata(path).map_err(|cause| Failure::unreadable(path, cause))?;
        let (given, path) = (path.to_string_lossy(), absolute(path)?);
        let doing = format!("add {given}");
        let packs = ModelFolder::packs_at(&path);
        if !packs.is_empty() {
            self.home.folder("models")?;
            let install = |pack: &PathBuf| {
                Meter::new(&given, watch).follow(&doing, |at| self.folder.unpack(pack, at))
            };
            return packs.iter().map(install).collect();
        }
        let files = ModelFolder::models_at(&path);
        if files.is_empty() && providers::is_checkpoint(&path) {
            let (name, order) =
                self.folder.order_folder(&path).map_err(|cause| failure(&doing, cause))?;
            self.home.folder("models")?;
            Meter::new(&given, watch)
                .follow(&doing, |watcher| self.folder.fill(&order, watcher))?;
            return Ok(vec![name]);
        }
        if files.is_empty() {
            return Err(Failure::bad_input(format!(
                "{given} holds no GGUF file, safetensors checkpoint or pack"
            )));
        }
        self.list_in_place(&path)?;
        let mut found = self.folder.found();
        found.retain(|model| files.iter().any(|file| model.is_at(file)));
        Ok(found.into_iter().map(|model| model.name).collect())
    }

    /// Names the chat template of a GGUF file, which is then added, or of a model that has a name.
    /// Gives the names that it is listed by.
    pub fn add_with_template(
        &self,
        model: &Path,
        template: &Path,
        watch: Watch,
    ) -> Result<Vec<String>> {
        let source = inspect::read(template)?.trim_start_matches('\u{feff}').to_owned();
        let blame = |cause| match cause {
            conclave_engine::Error::Template(why) => Failure::bad_input(format!(
                "{} cannot be used as a chat template: {why}",
                template.display()
            )),
            other => model_failure(model.display(), other),
        };
        ChatTemplate::new(&source, "", "").map_err(blame)?;
        let given = model.to_string_lossy();
        if model.is_dir() {
            return Err(Failure::bad_input(format!(
                "{given} is a folder, and a template is for one model. Name its GGUF file"
            )));
        }
        let named = self.named(&given)?;
        match (self.file_of(&named), &named) {
            (None, Named::Fetchable(entry)) => {
                self.fetch(&given, &Entry { template: Some(source), ..*entry.clone() }, watch)?;
            }
            _ => {
                let file = self.model_path(&given, watch)?;
                let mut gguf = Gguf::open(&file).map_err(blame)?;
                gguf.set_template(source.clone());
                ModelFile::of(gguf).map_err(blame)?;
                self.home.folder("models")?;
                let kept = self.folder.set_template(&file, source);
                kept.map_err(|cause| failure(&format!("add {given}"), cause))?;
            }
        }
        match named {
            Named::File(path) => self.add(&path, watch),
            Named::Fetchable(_) => Ok(vec![self.get(&given, watch)?]),
            Named::Own(_) | Named::Found(_) => Ok(vec![named.reference()]),
        }
    }

    /// Checks that a file is a model that can run here, lists it from now on, and gives its path.
    pub fn add_file(&self, path: &Path) -> Result<String> {
        let path = absolute(path)?;
        self.list_in_place(&path).map(|()| path.to_string_lossy().into_owned())
    }

    fn list_in_place(&self, path: &Path) -> Result<()> {
        if !path.is_dir() {
            self.open_file(path)?;
        }
        self.home.folder("models")?;
        self.folder.add(path).map_err(|cause| failure(&format!("add {}", path.display()), cause))
    }

    /// The folders and files that the user has added.
    pub fn folders(&self) -> Result<Vec<PathBuf>> {
        self.folder.added().map_err(|cause| failure("list the added folders", cause))
    }

    /// Leaves its files as they are.
    pub fn forget_folder(&self, path: &Path) -> Result<()> {
        let forgotten = self.folder.forget(&absolute(path)?);
        if forgotten.map_err(|cause| failure(&format!("forget {}", path.display()), cause))? {
            return Ok(());
        }
        let added: Vec<_> = self.folders()?.iter().map(|is| is.display().to_string()).collect();
        let added = if added.is_empty() { "none".into() } else { added.join(", ") };
        let path = path.display();
        Err(Failure::bad_input(format!("{path} has not been added. These have: {added}")))
    }

    /// Writes a model and the helper models into `folder`, fetching them first if need be.
    pub fn pack(&self, name: &str, folder: &Path, watch: Watch) -> Result<()> {
        if folder.is_file() {
            return Err(Failure::bad_input(format!("{} is not a folder", folder.display())));
        }
        self.get(name, watch)?;
        let (named, path) = (self.named(name)?, self.model_path(name, watch)?);
        let record = self.folder.record(&named.reference()).unwrap_or_else(|| match &named {
            Named::Fetchable(entry) => Record::of(entry),
            Named::Found(found) => Record::of_file(&path, Some(found)),
            Named::Own(_) | Named::File(_) => Record::of_file(&path, None),
        });
        Meter::new(name, watch)
            .follow(&format!("pack {name} into {}", folder.display()), |watcher| {
                self.folder.pack(record, &path, folder, watcher)
            })
    }
}

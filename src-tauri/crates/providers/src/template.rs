//! Chat templates that the user has named. That of one of Conclave's own models is in its record,
//! and those of files that are used in place are in one list.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use conclave_engine::gguf::Gguf;
use serde::{Deserialize, Serialize};

use crate::{
    ModelFolder, Record, Result, Watcher, file_name, lock, name, real, record, size_of_file,
};

const TEMPLATES: &str = "templates.json";

#[derive(Serialize, Deserialize)]
struct Named {
    /// Of the model's file. Another model at the same path does not inherit the template.
    bytes: u64,
    template: String,
}

/// By the model's first file.
type Templates = BTreeMap<PathBuf, Named>;

fn first_file(path: &Path) -> PathBuf {
    match name::split(&file_name(path)) {
        Some(_) => real(&path.with_file_name(&name::siblings(&file_name(path))[0])),
        None => real(path),
    }
}

pub(crate) fn open_with(path: &Path, template: Option<String>) -> conclave_engine::Result<Gguf> {
    let mut gguf = Gguf::open(path)?;
    template.into_iter().for_each(|source| gguf.set_template(source));
    Ok(gguf)
}

impl ModelFolder {
    /// A model's file, with the template that has been named for it.
    pub fn open(&self, path: &Path) -> conclave_engine::Result<Gguf> {
        let unreadable = |cause: crate::Error| conclave_engine::Error::Template(cause.to_string());
        open_with(path, self.template_of(path).map_err(unreadable)?)
    }

    pub(crate) fn template_of(&self, path: &Path) -> Result<Option<String>> {
        let first = first_file(path);
        if let Some(record) = self.record_of_file(&first) {
            return Ok(record.template);
        }
        let named = record::read_json::<Templates>(&self.folder.join(TEMPLATES))?.remove(&first);
        Ok(named.filter(|named| named.bytes == size_of_file(&first)).map(|named| named.template))
    }

    pub fn set_template(&self, path: &Path, template: String) -> Result<()> {
        let first = first_file(path);
        if let Some(record) = self.record_of_file(&first) {
            let _one_change =
                Watcher::none(|watcher| lock(&self.beside(&record.name, "lock"), watcher))?;
            return self.keep(&Record { template: Some(template), ..record });
        }
        let named = Named { bytes: size_of_file(&first), template };
        record::change_json(&self.folder.join(TEMPLATES), |all: &mut Templates| {
            all.insert(first, named);
        })
    }

    /// Of a file that is used in place. False if it had none.
    pub(crate) fn forget_template(&self, path: &Path) -> Result<bool> {
        let (list, first) = (self.folder.join(TEMPLATES), first_file(path));
        if !record::read_json::<Templates>(&list)?.contains_key(&first) {
            return Ok(false);
        }
        record::change_json(&list, |all: &mut Templates| drop(all.remove(&first))).map(|()| true)
    }

    fn record_of_file(&self, first: &Path) -> Option<Record> {
        let is_here = first.parent() == Some(&real(&self.folder));
        let mut records = is_here.then(|| self.records())?.into_iter();
        records.find(|record| record.files.contains_key(&file_name(first)))
    }
}

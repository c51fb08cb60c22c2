//! What a model's header says of it, for listing. No weights are read.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, PoisonError},
};

use conclave_engine::{Shape, gguf::Gguf};

use crate::{ModelFolder, record};

/// Or why the model cannot be used, in words that complete "the model X …".
pub type Header = Result<About, Arc<conclave_engine::Error>>;

#[derive(Debug, Clone)]
pub struct About {
    pub shape: Shape,
    pub architecture: String,
    pub license: String,
}

/// A file, as it is now, and the template that has been named for it.
pub(crate) type Key = (PathBuf, Option<record::Stamp>, Option<Option<String>>);

fn read(gguf: Gguf) -> conclave_engine::Result<About> {
    let text = |key| gguf.text(key).ok().flatten().unwrap_or_default().to_owned();
    Ok(About {
        shape: Shape::read(&gguf)?,
        architecture: text("general.architecture"),
        license: text("general.license"),
    })
}

impl ModelFolder {
    pub fn header(&self, path: &Path) -> Header {
        let known = || self.headers.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (path.to_owned(), record::stamp(path), self.template_of(path).ok());
        if let Some(header) = known().get(&key) {
            return header.clone();
        }
        let header = self.open(path).and_then(read).map_err(Arc::new);
        // Another part of a split model can come or go while this one stays as it is.
        if crate::name::split(&crate::file_name(path)).is_none() {
            known().insert(key, header.clone());
        }
        header
    }
}

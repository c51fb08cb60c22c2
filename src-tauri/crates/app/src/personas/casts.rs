//! Casts: those built in, the user's own in the data folder, and any folder that holds one.

use std::{
    fs,
    path::{Path, PathBuf},
};

use conclave_home::{self as home, write_file};
use conclave_personas::{Cast, Voice};
use conclave_record::{Failure, Result};
use conclave_sources::ReadError;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::data::{Data, documents::read_bytes};

/// Each file as "cast/file", without its extension.
const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/casts.rs"));
const FOLDER: &str = "casts";
/// Each is read, so a folder that is no cast at all has to be refused before that.
const MOST_FILES: usize = 100;

#[derive(Debug, Clone, Serialize, TS)]
pub struct CastView {
    pub id: String,
    pub title: String,
    #[ts(inline)]
    pub voices: Vec<CastVoice>,
    pub built_in: bool,
    /// Why it cannot be read.
    pub problem: Option<String>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct CastVoice {
    pub id: String,
    pub name: String,
    pub role: String,
    pub adversary: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct CastFile {
    pub name: String,
    pub text: String,
}

#[derive(Clone, Copy)]
pub struct Casts<'a> {
    pub(crate) data: &'a Data,
}

fn built_in(id: &str) -> Vec<CastFile> {
    let file = |&(path, text): &(&str, &str)| {
        Some(CastFile {
            name: format!("{}.md", path.strip_prefix(id)?.strip_prefix('/')?),
            text: text.into(),
        })
    };
    BUILT_IN.iter().filter_map(file).collect()
}

fn read_folder(folder: &Path) -> Result<Vec<CastFile>> {
    let entries = fs::read_dir(folder).map_err(|cause| Failure::unreadable(folder, cause))?;
    let mut names: Vec<_> =
        entries.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    names.retain(|name| is_cast_file(name) && folder.join(name).is_file());
    check_count(names.len()).map_err(|cause| Failure::unreadable(folder, cause))?;
    names.sort();
    let read = |name: String| match conclave_sources::decode(&read_bytes(&folder.join(&name))?) {
        Ok(text) => Ok(CastFile { name, text }),
        Err(ReadError::Empty) => Ok(CastFile { name, text: String::new() }),
        Err(cause) => Err(Failure::unreadable(&folder.join(name), cause)),
    };
    names.into_iter().map(read).collect()
}

fn check_count(files: usize) -> Result<()> {
    if files > MOST_FILES {
        return Err(Failure::bad_input(format!(
            "a cast has at most {MOST_FILES} text files, and this one has {files}"
        )));
    }
    Ok(())
}

fn is_cast_file(name: &str) -> bool {
    [".md", ".markdown", ".txt"].iter().any(|end| name.to_lowercase().ends_with(end))
        && !name.starts_with('.')
        && !name.contains(['/', '\\', ':', '\0'])
}

pub(super) fn pairs(files: &[CastFile]) -> Vec<(String, String)> {
    files.iter().map(|file| (file.name.clone(), file.text.clone())).collect()
}

pub(super) fn parse(name: &str, files: &[CastFile]) -> Result<Cast> {
    Cast::parse(&pairs(files))
        .map_err(|cause| Failure::bad_input(format!("the cast {name} cannot be used: {cause}")))
}

impl Casts<'_> {
    pub(crate) const DEFAULT: &'static str = "software";

    fn ids(&self) -> Vec<String> {
        let mut ids: Vec<_> =
            BUILT_IN.iter().filter_map(|file| Some(file.0.split_once('/')?.0.to_owned())).collect();
        ids.dedup();
        ids.sort_by_key(|id| id != Self::DEFAULT);
        let entries = fs::read_dir(self.data.home.path(FOLDER)).into_iter().flatten().flatten();
        let own = entries
            .filter(|entry| entry.path().is_dir())
            .filter_map(|entry| entry.file_name().into_string().ok());
        let mut own: Vec<_> = own.filter(|id| !id.starts_with('.') && !ids.contains(id)).collect();
        own.sort();
        [ids, own].concat()
    }

    fn view(&self, id: &str) -> CastView {
        let (cast, problem) = match self.read(id) {
            Ok(cast) => (cast, None),
            Err(failure) => (Cast::default(), Some(failure.message)),
        };
        let voice = |voice: Voice| CastVoice {
            id: voice.id,
            name: voice.name,
            role: voice.role,
            adversary: voice.adversary,
        };
        CastView {
            id: id.to_owned(),
            title: if cast.title.is_empty() { id.to_owned() } else { cast.title },
            voices: cast.voices.into_iter().map(voice).collect(),
            built_in: !built_in(id).is_empty(),
            problem,
        }
    }

    pub fn list(&self) -> Vec<CastView> {
        self.ids().iter().map(|id| self.view(id)).collect()
    }

    /// `name` is an id, or else a folder.
    pub fn files(&self, name: &str) -> Result<Vec<CastFile>> {
        let ids = self.ids();
        match ids.iter().find(|id| id.eq_ignore_ascii_case(name)) {
            Some(id) if !built_in(id).is_empty() => Ok(built_in(id)),
            Some(id) => read_folder(&self.data.home.path(FOLDER).join(id)),
            None if Path::new(name).exists() || name.contains(['/', '\\']) => {
                read_folder(Path::new(name))
            }
            None => Err(Failure::unknown("cast", name, &ids)),
        }
    }

    pub(crate) fn read(&self, name: &str) -> Result<Cast> {
        parse(name, &self.files(name)?)
    }

    /// The folder of one of the user's own casts.
    pub fn path(&self, id: &str) -> Result<PathBuf> {
        let ids = self.ids();
        if !ids.iter().any(|known| known == id) {
            return Err(Failure::unknown("cast", id, &ids));
        }
        if !built_in(id).is_empty() {
            return Err(Failure::bad_input(format!(
                "the cast {id} is built in and cannot be changed. Copy it, and change the copy"
            )));
        }
        Ok(self.data.home.path(FOLDER).join(id))
    }

    /// Replaces a cast's files, or with no `id` adds a cast under one that is free.
    pub fn save(&self, id: Option<&str>, files: &[CastFile]) -> Result<CastView> {
        match id {
            Some(id) => self.write(id, &self.path(id)?, files),
            None => self.add(&parse("to be saved", files)?.title, files),
        }
    }

    /// Copies a cast, named by its id or its folder, into the data folder.
    pub fn import(&self, name: &str) -> Result<CastView> {
        let files = self.files(name)?;
        parse(name, &files)?;
        self.add(&Path::new(name).file_name().unwrap_or_default().to_string_lossy(), &files)
    }

    fn add(&self, name: &str, files: &[CastFile]) -> Result<CastView> {
        let (taken, slug) = (self.ids(), home::slug(name, "cast"));
        let id =
            home::numbered(&slug).find(|id| !taken.contains(id)).expect("the numbers do not end");
        self.write(&id, &self.data.home.path(FOLDER).join(&id), files)
    }

    fn write(&self, id: &str, folder: &Path, files: &[CastFile]) -> Result<CastView> {
        for (at, CastFile { name, .. }) in files.iter().enumerate() {
            if !is_cast_file(name)
                || files[..at].iter().any(|other| other.name.eq_ignore_ascii_case(name))
            {
                return Err(Failure::bad_input(format!(
                    "{name:?} is no name for a cast's file. Give each its own, such as editor.md"
                )));
            }
        }
        check_count(files.len())?;
        parse(id, files)?;
        self.data.home.folder(folder)?;
        files
            .iter()
            .try_for_each(|file| write_file(&folder.join(&file.name), file.text.as_bytes()))?;
        for gone in read_folder(folder)?
            .iter()
            .filter(|old| files.iter().all(|file| !file.name.eq_ignore_ascii_case(&old.name)))
        {
            let path = folder.join(&gone.name);
            fs::remove_file(&path).map_err(|cause| Failure::unwritable(&path, cause))?;
        }
        Ok(self.view(id))
    }

    pub fn remove(&self, id: &str) -> Result<()> {
        let folder = self.path(id)?;
        fs::remove_dir_all(&folder).map_err(|cause| Failure::unwritable(&folder, cause))
    }
}

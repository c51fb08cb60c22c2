//! Personas: those built in, and the user's own files in the data folder.

mod casts;
mod draft;
mod forms;
mod notes;
mod roles;
mod shelves;

use std::{
    fs,
    path::{Path, PathBuf},
};

pub use casts::{CastFile, CastView, Casts};
use conclave_home::{self as home, write_file};
use conclave_models::Models;
use conclave_personas::{Persona, Profile, import};
use conclave_record::{Failure, MODERATOR, Result, USER};
use conclave_text as text;
pub use forms::*;
use serde::Serialize;
pub use shelves::{Excerpt, ShelfText, Shelving};
use ts_rs::TS;

use crate::data::{
    Data,
    documents::{read_bytes, read_text},
};

const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/philosophers.rs"));
/// The plain debater of a motion. It is not listed with the others.
pub(crate) const ADVOCATE: (&str, &str) =
    ("advocate", include_str!("../../../../../personas/advocate.md"));
pub const PERSONA_TEMPLATE: &str = include_str!("../../../../../personas/template.md");
const FOLDER: &str = "personas";
const RESERVED: [&str; 5] = [ADVOCATE.0, MODERATOR, USER, "for", "against"];

#[derive(Debug, Clone, Serialize, TS)]
pub struct PersonaView {
    pub id: String,
    pub name: String,
    /// Such as "1844–1900".
    pub dates: String,
    /// One plain line on what this thinker brings.
    pub line: String,
    /// The tags of the periods that it can be held to.
    pub periods: Vec<String>,
    /// Shipped with Conclave. It can be copied, but not edited or removed.
    pub built_in: bool,
    pub has_portrait: bool,
    /// Why its file cannot be read. Such a persona cannot take a seat.
    pub problem: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Personas<'a> {
    pub(crate) data: &'a Data,
    pub(crate) models: &'a Models,
}

fn built_in(id: &str) -> Option<&'static str> {
    BUILT_IN.iter().chain([&ADVOCATE]).find(|known| known.0 == id).map(|known| known.1)
}

impl Personas<'_> {
    fn file(&self, id: &str, extension: &str) -> PathBuf {
        self.data.home.path(FOLDER).join(format!("{id}.{extension}"))
    }

    fn ids(&self) -> Vec<String> {
        let files = home::files_in(&self.data.home.path(FOLDER), "md");
        let own = files.iter().filter_map(|path| path.file_stem()?.to_str());
        let own = own
            .filter(|id| built_in(id).is_none() && !RESERVED.contains(id) && !id.starts_with('.'));
        BUILT_IN.iter().map(|known| known.0).chain(own).map(str::to_owned).collect()
    }

    /// The id that a user means by `name`: an id, or a persona's name, in any case.
    pub(crate) fn id_of(&self, name: &str) -> Result<String> {
        let (ids, wanted) = (self.ids(), home::slug(name, ""));
        let is_named = |id: &&String| {
            let persona = self.read(id);
            persona.is_ok_and(|persona| {
                [&persona.profile.name, &persona.profile.short_name]
                    .iter()
                    .any(|name| home::slug(name, "-") == wanted)
            })
        };
        let found = ids
            .iter()
            .find(|id| *id == name)
            .or_else(|| ids.iter().find(|id| home::slug(id, "-") == wanted))
            .or_else(|| ids.iter().find(is_named));
        found.cloned().ok_or_else(|| Failure::unknown("persona", name, &ids))
    }

    fn source_of(&self, id: &str) -> Result<String> {
        built_in(id).map_or_else(|| read_text(&self.file(id, "md")), |source| Ok(source.to_owned()))
    }

    pub(crate) fn read(&self, id: &str) -> Result<Persona> {
        Persona::parse(id, &self.source_of(id)?)
            .map_err(|cause| Failure::unreadable(&self.file(id, "md"), cause))
    }

    pub(crate) fn readable(&self) -> Vec<Persona> {
        self.ids().iter().filter_map(|id| self.read(id).ok()).collect()
    }

    pub(crate) fn view(&self, id: &str) -> PersonaView {
        let (profile, problem) = match self.read(id) {
            Ok(persona) => (persona.profile, None),
            Err(failure) => {
                (Profile { name: id.to_owned(), ..Default::default() }, Some(failure.message))
            }
        };
        PersonaView {
            built_in: built_in(id).is_some(),
            has_portrait: self.file(id, "png").exists(),
            problem,
            ..view(id, profile)
        }
    }

    pub fn list(&self) -> Vec<PersonaView> {
        self.ids().iter().map(|id| self.view(id)).collect()
    }

    pub fn source(&self, name: &str) -> Result<String> {
        self.source_of(&self.id_of(name)?)
    }

    pub fn portrait(&self, name: &str) -> Result<Vec<u8>> {
        read_bytes(&self.file(&self.id_of(name)?, "png"))
    }

    /// The file of one of the user's own personas.
    pub fn path(&self, name: &str) -> Result<PathBuf> {
        let id = self.id_of(name)?;
        if built_in(&id).is_some() {
            return Err(Failure::bad_input(format!(
                "{id} is built in and cannot be changed. Copy it, and change the copy"
            )));
        }
        Ok(self.file(&id, "md"))
    }

    /// Replaces a persona's file, or with no `name` adds one under an id that is free.
    pub fn save(&self, name: Option<&str>, source: &str) -> Result<PersonaView> {
        let persona = Persona::parse("", source)
            .map_err(|cause| Failure::bad_input(format!("the persona cannot be saved: {cause}")))?;
        let (id, path) = match name {
            Some(name) => (self.id_of(name)?, self.path(name)?),
            None => {
                let (taken, slug) = (self.ids(), home::slug(persona.short_name(), "persona"));
                let free = |id: &String| {
                    !taken.iter().any(|taken| taken.eq_ignore_ascii_case(id))
                        && !RESERVED.contains(&id.as_str())
                };
                let id = home::numbered(&slug).find(free).expect("the numbers do not end");
                (id.clone(), self.file(&id, "md"))
            }
        };
        self.data.home.folder(FOLDER)?;
        write_file(&path, source.as_bytes())?;
        Ok(self.view(&id))
    }

    pub fn copy(&self, name: &str) -> Result<PersonaView> {
        self.add(&self.source(name)?, self.portrait(name).ok())
    }

    /// Takes a persona file, a `reference.md`, a folder that holds one, or a character card.
    pub fn import(&self, path: &Path) -> Result<PersonaView> {
        let imported = imported(path)?;
        self.add(&imported.markdown, imported.portrait)
    }

    /// The name of the persona in a file that could be imported.
    pub fn check_file(&self, path: &Path) -> Result<String> {
        let persona = Persona::parse("", &imported(path)?.markdown)
            .map_err(|cause| Failure::unreadable(path, cause))?;
        Ok(persona.profile.name)
    }

    fn add(&self, source: &str, portrait: Option<Vec<u8>>) -> Result<PersonaView> {
        let id = self.save(None, source)?.id;
        if let Some(portrait) = portrait {
            write_file(&self.file(&id, "png"), &portrait)?;
        }
        Ok(self.view(&id))
    }

    /// Its shelf and its notes go with it, so that a later persona with its id does not inherit them.
    pub fn remove(&self, name: &str) -> Result<()> {
        let (path, id) = (self.path(name)?, self.id_of(name)?);
        self.notes(&id)?.iter().try_for_each(|note| self.erase_note(note.id))?;
        self.shelf(&id)?.iter().try_for_each(|text| self.remove_from_shelf(&id, &text.title))?;
        let mut files = [path.with_extension("png"), path].into_iter().filter(|path| path.exists());
        files.try_for_each(|path| {
            fs::remove_file(&path).map_err(|cause| Failure::unwritable(&path, cause))
        })
    }
}

/// Of a persona that is not built in, and has no portrait and no problem.
fn view(id: &str, profile: Profile) -> PersonaView {
    PersonaView {
        id: id.to_owned(),
        name: profile.name,
        dates: text::one_line(&profile.dates),
        line: text::one_line(&profile.line),
        periods: profile.periods.into_iter().map(|period| period.tag).collect(),
        built_in: false,
        has_portrait: false,
        problem: None,
    }
}

fn imported(path: &Path) -> Result<import::Imported> {
    let path = if path.is_dir() { path.join("reference.md") } else { path.to_owned() };
    import::read(&read_bytes(&path)?)
        .map_err(|cause| Failure::bad_input(format!("cannot import {}: {cause}", path.display())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sixteen_thinkers_are_built_in_whole() {
        assert_eq!(BUILT_IN.len(), 16);
        for (id, source) in BUILT_IN {
            let persona = Persona::parse(id, source).unwrap();
            let profile = &persona.profile;
            assert!(profile.born < profile.died && profile.born.is_some(), "{id}");
            assert!(persona.holds().len() >= 4 && persona.exercises().len() >= 4, "{id}");
            assert!(profile.openers.len() == 12 && !profile.works.is_empty(), "{id}");
            assert!(
                profile.opposes.iter().all(|other| other != id && built_in(other).is_some()),
                "{id}"
            );
        }
        for source in [ADVOCATE.1, PERSONA_TEMPLATE] {
            assert!(!Persona::parse("", source).unwrap().holds().is_empty());
        }
    }
}

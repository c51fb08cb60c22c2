//! Personas: those built in, and the user's own files in the data folder.

use std::{
    fs,
    path::{Path, PathBuf},
};

use conclave_debate::{Draft, MODERATOR, NoLibrary, Persona, Profile, Review, Speech, USER, text};

use crate::{
    App, Failure, PersonaView, Result, Watch, export, home, import,
    remote::Router,
    shelves::{read_bytes, read_text},
    voices,
};

const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/philosophers.rs"));
/// The plain debater of a motion. It is not listed with the others.
pub const ADVOCATE: (&str, &str) = ("advocate", include_str!("../../../../personas/advocate.md"));
pub const PERSONA_TEMPLATE: &str = include_str!("../../../../personas/template.md");
const FOLDER: &str = "personas";
const MOST_DRAFT_CHARS: usize = 2_000;
const RESERVED: [&str; 5] = [ADVOCATE.0, MODERATOR, USER, "for", "against"];

fn built_in(id: &str) -> Option<&'static str> {
    BUILT_IN.iter().chain([&ADVOCATE]).find(|known| known.0 == id).map(|known| known.1)
}

impl App {
    fn persona_file(&self, id: &str, extension: &str) -> PathBuf {
        self.home.path(FOLDER).join(format!("{id}.{extension}"))
    }

    fn persona_ids(&self) -> Vec<String> {
        let files = home::files_in(&self.home.path(FOLDER), "md");
        let own = files.iter().filter_map(|path| path.file_stem()?.to_str());
        let own = own
            .filter(|id| built_in(id).is_none() && !RESERVED.contains(id) && !id.starts_with('.'));
        BUILT_IN.iter().map(|known| known.0).chain(own).map(str::to_owned).collect()
    }

    /// The id that a user means by `name`: an id, or a persona's name, in any case.
    pub(crate) fn persona_id(&self, name: &str) -> Result<String> {
        let (ids, wanted) = (self.persona_ids(), home::slug(name, ""));
        let is_named = |id: &&String| {
            let persona = self.read_persona(id);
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
        found.cloned().ok_or_else(|| {
            Failure::unknown("persona", name, &ids.iter().map(String::as_str).collect::<Vec<_>>())
        })
    }

    fn source_of(&self, id: &str) -> Result<String> {
        built_in(id)
            .map_or_else(|| read_text(&self.persona_file(id, "md")), |source| Ok(source.to_owned()))
    }

    pub(crate) fn read_persona(&self, id: &str) -> Result<Persona> {
        Persona::parse(id, &self.source_of(id)?)
            .map_err(|cause| Failure::unreadable(&self.persona_file(id, "md"), cause))
    }

    pub(crate) fn readable_personas(&self) -> Vec<Persona> {
        self.persona_ids().iter().filter_map(|id| self.read_persona(id).ok()).collect()
    }

    pub(crate) fn persona_view(&self, id: &str) -> PersonaView {
        let (profile, problem) = match self.read_persona(id) {
            Ok(persona) => (persona.profile, None),
            Err(failure) => {
                (Profile { name: id.to_owned(), ..Default::default() }, Some(failure.message))
            }
        };
        PersonaView {
            built_in: built_in(id).is_some(),
            has_portrait: self.persona_file(id, "png").exists(),
            problem,
            ..view(id, profile)
        }
    }

    pub fn personas(&self) -> Vec<PersonaView> {
        self.persona_ids().iter().map(|id| self.persona_view(id)).collect()
    }

    pub fn persona_source(&self, name: &str) -> Result<String> {
        self.source_of(&self.persona_id(name)?)
    }

    pub fn persona_portrait(&self, name: &str) -> Result<Vec<u8>> {
        read_bytes(&self.persona_file(&self.persona_id(name)?, "png"))
    }

    /// The file of one of the user's own personas.
    pub fn persona_path(&self, name: &str) -> Result<PathBuf> {
        let id = self.persona_id(name)?;
        if built_in(&id).is_some() {
            return Err(Failure::bad_input(format!(
                "{id} is built in and cannot be changed. Copy it, and change the copy"
            )));
        }
        Ok(self.persona_file(&id, "md"))
    }

    /// Replaces a persona's file, or with no `name` adds one under an id that is free.
    pub fn save_persona(&self, name: Option<&str>, source: &str) -> Result<PersonaView> {
        let persona = Persona::parse("", source)
            .map_err(|cause| Failure::bad_input(format!("the persona cannot be saved: {cause}")))?;
        let (id, path) = match name {
            Some(name) => (self.persona_id(name)?, self.persona_path(name)?),
            None => {
                let (taken, slug) =
                    (self.persona_ids(), home::slug(persona.short_name(), "persona"));
                let free = |id: &String| {
                    !taken.iter().any(|taken| taken.eq_ignore_ascii_case(id))
                        && !RESERVED.contains(&id.as_str())
                };
                let id = home::numbered(&slug).find(free).expect("the numbers do not end");
                (id.clone(), self.persona_file(&id, "md"))
            }
        };
        self.home.folder(FOLDER)?;
        export::write_file(&path, source.as_bytes())?;
        Ok(self.persona_view(&id))
    }

    pub fn copy_persona(&self, name: &str) -> Result<PersonaView> {
        self.add_persona(&self.persona_source(name)?, self.persona_portrait(name).ok())
    }

    /// Takes a persona file, a `reference.md`, a folder that holds one, or a character card.
    pub fn import_persona(&self, path: &Path) -> Result<PersonaView> {
        let imported = imported(path)?;
        self.add_persona(&imported.markdown, imported.portrait)
    }

    /// The name of the persona in a file that could be imported.
    pub fn check_persona(&self, path: &Path) -> Result<String> {
        let persona = Persona::parse("", &imported(path)?.markdown)
            .map_err(|cause| Failure::unreadable(path, cause))?;
        Ok(persona.profile.name)
    }

    fn add_persona(&self, source: &str, portrait: Option<Vec<u8>>) -> Result<PersonaView> {
        let id = self.save_persona(None, source)?.id;
        if let Some(portrait) = portrait {
            export::write_file(&self.persona_file(&id, "png"), &portrait)?;
        }
        Ok(self.persona_view(&id))
    }

    /// Its shelf and its notes go with it, so that a later persona with its id does not inherit them.
    pub fn remove_persona(&self, name: &str) -> Result<()> {
        let (path, id) = (self.persona_path(name)?, self.persona_id(name)?);
        self.notes(&id)?.iter().try_for_each(|note| self.erase_note(note.id))?;
        self.shelf(&id)?.iter().try_for_each(|text| self.remove_from_shelf(&id, &text.title))?;
        let mut files = [path.with_extension("png"), path].into_iter().filter(|path| path.exists());
        files.try_for_each(|path| {
            fs::remove_file(&path).map_err(|cause| Failure::unwritable(&path, cause))
        })
    }

    /// Has a model write a persona file, which is returned and not saved.
    pub fn draft_persona(
        &self,
        name: &str,
        description: &str,
        model: Option<&str>,
        watch: Watch,
    ) -> Result<String> {
        let (name, description) = (text::one_line(name), text::one_line(description));
        let length = name.chars().chain(description.chars()).count();
        if name.is_empty() || description.is_empty() || length > MOST_DRAFT_CHARS {
            return Err(Failure::bad_input(format!(
                "a draft needs a name and a description, of at most {MOST_DRAFT_CHARS} characters together"
            )));
        }
        let model = self.chosen_model(model)?;
        let draft = Draft { name: &name, description: &description };
        let speeches = draft.speeches(&model, rand::random::<u32>().into());
        let mut router = Router::when_free(self, watch)?;
        let replies = voices::replies(&mut router, &model, &speeches);
        router.unload();
        let part =
            |(speech, reply): (&Speech, &String)| match speech.guard.review(reply, &NoLibrary) {
                Review::Accepted { text, .. } => text,
                _ => String::new(),
            };
        Ok(draft.file(&speeches.iter().zip(&replies?).map(part).collect::<Vec<_>>()))
    }
}

/// Of a persona that is not built in, and has no portrait and no problem.
pub fn view(id: &str, profile: Profile) -> PersonaView {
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
            assert!(
                persona.holds().len() >= 4
                    && profile.openers.len() == 12
                    && !profile.works.is_empty(),
                "{id}"
            );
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

//! A session as files.

mod about;
mod blocks;
mod design;
mod document;
mod encounter;
mod file;
mod folder;
mod html;
mod markdown;
mod result;
mod review;
mod single;
mod sources;
#[cfg(test)]
mod tests;

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use conclave_debate::{Kind, Setup};
pub use file::{Existing, write_export, write_file};
pub(crate) use file::{move_aside, replace_file};
pub(crate) use folder::Written;
use serde::Deserialize;

use crate::{App, Event, Failure, Result, SessionView, Watch, home, run::Settings, sessions};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ExportAs {
    Markdown,
    Html,
    Json,
}

impl ExportAs {
    pub fn name(self) -> &'static str {
        ["Markdown", "HTML", "JSON"][self as usize]
    }

    /// The usual one first.
    pub fn extensions(self) -> &'static [&'static str] {
        [&["md", "markdown"][..], &["html", "htm"], &["json"]][self as usize]
    }

    /// The form that a file's extension stands for.
    pub fn of_file(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?.to_lowercase();
        let mut forms = [Self::Markdown, Self::Html, Self::Json].into_iter();
        forms.find(|form| form.extensions().contains(&extension.as_str()))
    }
}

/// Where a session's folder goes.
pub(crate) enum Destination {
    /// Under a name that is free in this folder.
    Inside(PathBuf),
    /// Here. What was here is moved aside.
    Exactly(PathBuf),
}

impl App {
    /// It holds nothing of another session, not even the notes in its prompts.
    pub fn export(&self, id: &str, form: ExportAs) -> Result<String> {
        let session = self.find_session(id)?;
        let session = self.view(&session, &self.store(|store| store.own_entries(&session.id))?)?;
        match form {
            ExportAs::Markdown => Ok(single::markdown(&session)),
            ExportAs::Html => Ok(single::html(&session)),
            ExportAs::Json => serde_json::to_string_pretty(&session)
                .map(|json| json + "\n")
                .map_err(Failure::failed),
        }
    }

    /// The result alone, as Markdown.
    pub fn result_text(&self, id: &str) -> Result<String> {
        single::result_text(&self.session(id)?).ok_or_else(|| {
            Failure::bad_input("this session has no result. Export it to keep what has been said")
        })
    }

    /// A name for the session's file.
    pub fn export_name(&self, id: &str, form: ExportAs) -> Result<String> {
        let summary = self.summary(&self.find_session(id)?);
        let (date, title) = (date(&summary.created_at), home::slug(&summary.title, "untitled"));
        Ok(format!("{date}-{title}.{}", form.extensions()[0]))
    }

    /// Writes the protocol's folder, under a name that is free in `parent`.
    pub fn export_folder(&self, id: &str, parent: &Path) -> Result<PathBuf> {
        let session = self.find_session(id)?;
        let folder = self.make_folder(
            Destination::Inside(parent.into()),
            &session.created_at,
            &session.setup,
        )?;
        // The folder is new, and part of an export would pass for the whole.
        self.session(id)
            .and_then(|session| Written::default().write(&folder, &folder_files(&session)))
            .inspect_err(|_| drop(fs::remove_dir_all(&folder)))?;
        Ok(folder)
    }

    /// The folder that a session keeps current, if it has one.
    pub fn live_folder(&self, id: &str) -> Result<Option<PathBuf>> {
        Ok(Settings::of(&self.find_session(id)?).out)
    }

    /// From now on the session keeps a folder in `place` current: its own, if that was moved there.
    pub fn keep_folder_in(&self, id: &str, place: &Path, watch: Watch) -> Result<PathBuf> {
        let _not_running = self.home.lock_session(&self.find_session(id)?.id)?;
        let (session, place) = (self.find_session(id)?, home::absolute(place)?);
        let (mut settings, view) = (Settings::of(&session), self.session(id)?);
        settings.claim_folder(&view);
        if !settings.find_folder(&place) {
            let inside = Destination::Inside(place);
            settings.out = Some(self.make_folder(inside, &session.created_at, &session.setup)?);
            settings.written = Written::default();
        }
        let notices = settings.update_folder(&view)?;
        self.save_settings(&session.id, &settings)?;
        notices.into_iter().for_each(|text| (watch.events)(Event::Notice { text }));
        let session = Box::new(self.summary(&self.find_session(id)?));
        (watch.events)(Event::SessionChanged { session });
        Ok(settings.out.unwrap_or_default())
    }

    pub(crate) fn make_folder(
        &self,
        destination: Destination,
        created_at: &str,
        setup: &Setup,
    ) -> Result<PathBuf> {
        let is_named_by_user = matches!(destination, Destination::Inside(_));
        let (parent, name) = match destination {
            Destination::Inside(parent) => (
                parent,
                match setup.kind {
                    Kind::Debate => format!("design-debate-{}", dated_slug(created_at, setup)),
                    Kind::Review => format!(
                        "review-{}",
                        dated_slug(created_at, setup).replacen("-review-of", "", 1)
                    ),
                    _ => format!("philosopher-encounter-{}", dated_slug(created_at, setup)),
                },
            ),
            Destination::Exactly(folder) => {
                self.vacate(&folder)?;
                (
                    folder.with_file_name(""),
                    folder.file_name().unwrap_or_default().to_string_lossy().into_owned(),
                )
            }
        };
        let refused = |cause| {
            Failure::bad_input(format!("cannot make a folder in {}: {cause}", parent.display()))
        };
        if is_named_by_user {
            fs::create_dir_all(&parent).map_err(refused)?;
        }
        let made = home::numbered(&name).map(|name| parent.join(name)).find_map(|folder| {
            match fs::create_dir(&folder) {
                Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => None,
                made => Some(made.map(|()| folder)),
            }
        });
        made.expect("the numbers do not end").map_err(refused)
    }

    /// Moves an earlier debate's files aside. Its session goes on writing to them where they now are.
    fn vacate(&self, folder: &Path) -> Result<()> {
        let real = |path: &Path| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        let mut owners = self.stored(|store| store.sessions())?;
        owners.retain(|session| {
            Settings::of(session).out.is_some_and(|out| real(&out) == real(folder))
        });
        let _none_is_running = owners
            .iter()
            .map(|owner| self.home.lock_session(&owner.id))
            .collect::<Result<Vec<_>>>()?;
        let aside = move_aside(folder)?;
        owners.iter().try_for_each(|owner| {
            let settings = Settings::of(owner);
            self.save_settings(
                &owner.id,
                &Settings { out: aside.clone().or(settings.out.clone()), ..settings },
            )
        })
    }
}

fn date(created_at: &str) -> &str {
    created_at.split('T').next().unwrap_or_default()
}

fn dated_slug(created_at: &str, setup: &Setup) -> String {
    let topic = if setup.kind == Kind::Debate { &sessions::title(setup) } else { &setup.question };
    format!("{}-{}", date(created_at), home::slug(topic, "untitled"))
}

/// Each file's path inside the protocol's folder, and its text.
fn folder_files(session: &SessionView) -> Vec<(String, String)> {
    match &*session.summary.kind {
        "debate" => design::files(session),
        "review" => review::files(session),
        _ => encounter::files(session),
    }
}

//! Exporting a session, and keeping its folder current.

use std::{
    fs,
    path::{Path, PathBuf},
};

use conclave_export::{ExportAs, date, folder_files};
use conclave_home::{absolute, slug};
use conclave_models::Watch;
use conclave_record::{Event, Failure, Result, SessionView, Written};

use super::{Destination, Sessions, folder};

impl Sessions<'_> {
    /// It holds nothing of another session, not even the notes in its prompts.
    pub fn export(&self, id: &str, form: ExportAs) -> Result<String> {
        let session = self.find(id)?;
        // Only the JSON has the prompts and the stages.
        let view = if form == ExportAs::Json {
            let entries = self.data.store(|store| store.own_entries(&session.id))?;
            self.view_with_plan(&session, &entries)?
        } else {
            self.stored_transcript(&session)?
        };
        Ok(conclave_export::document(&view, form))
    }

    /// The result alone, as Markdown.
    pub fn result_text(&self, id: &str) -> Result<String> {
        self.with_result(id, conclave_export::result_text)
    }

    /// One page to send: the question, the result and the models.
    pub fn brief(&self, id: &str, form: ExportAs) -> Result<String> {
        match form {
            ExportAs::Markdown => self.with_result(id, conclave_export::brief_markdown),
            ExportAs::Html => self.with_result(id, conclave_export::brief_html),
            ExportAs::Json => Err(Failure::bad_input("a brief is Markdown or HTML, and not JSON")),
        }
    }

    fn with_result(&self, id: &str, write: fn(&SessionView) -> Option<String>) -> Result<String> {
        write(&self.stored_transcript(&self.find(id)?)?).ok_or_else(|| {
            Failure::bad_input(
                "this session has no result. Export all of it to keep what has been said",
            )
        })
    }

    /// A name for the session's file.
    pub fn export_name(&self, id: &str, form: ExportAs) -> Result<String> {
        let session = self.find(id)?;
        let (date, title) = (date(&session.created_at), slug(&session.title, "untitled"));
        Ok(format!("{date}-{title}.{}", form.extensions()[0]))
    }

    /// Writes the folder of its kind, under a name that is free in `parent`.
    pub fn export_folder(&self, id: &str, parent: &Path) -> Result<PathBuf> {
        let session = self.find(id)?;
        let folder = self.make_folder(Destination::Inside(parent.into()), &session)?;
        // The folder is new, and part of an export would pass for the whole.
        self.stored_transcript(&session)
            .and_then(|view| folder::write(&mut Written::default(), &folder, &folder_files(&view)))
            .inspect_err(|_| drop(fs::remove_dir_all(&folder)))?;
        Ok(folder)
    }

    /// The folder that a session keeps current, if it has one.
    pub fn live_folder(&self, id: &str) -> Result<Option<PathBuf>> {
        Ok(self.find(id)?.settings.out)
    }

    /// From now on the session keeps a folder in `place` current: its own, if that was moved there.
    pub fn keep_folder_in(&self, id: &str, place: &Path, watch: Watch) -> Result<PathBuf> {
        let _not_running = self.data.home.lock_session(&self.find(id)?.id)?;
        let (session, place) = (self.find(id)?, absolute(place)?);
        let view = self.stored_transcript(&session)?;
        let mut settings = session.settings.clone();
        folder::claim(&mut settings, &view);
        if !folder::find(&mut settings, &place) {
            settings.out = Some(self.make_folder(Destination::Inside(place), &session)?);
            settings.written = Written::default();
        }
        let notices = folder::update(&mut settings, &view)?;
        self.save_settings(&session.id, &settings)?;
        notices.into_iter().for_each(|text| watch.notify(text));
        (watch.events)(Event::SessionChanged { session: self.summary(&self.find(id)?).into() });
        Ok(settings.out.unwrap_or_default())
    }
}

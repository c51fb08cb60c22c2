//! Getting models from the hub, and removing them.

use conclave_library::{self as library, EMBEDDER, Entry, Found};

use super::{Meter, Named, failure};
use crate::{App, Event, Failure, Result, Watch};

impl App {
    /// Fetches a model unless it is there and intact, and the embedder along with it. Gives its name.
    pub fn get_model(&self, name: &str, watch: Watch) -> Result<String> {
        if name.eq_ignore_ascii_case(EMBEDDER) {
            return self.get_embedder(watch).map(|()| EMBEDDER.into());
        }
        let named = self.named(name)?;
        let (model, doing) = (named.reference(), format!("get {name}"));
        let verified = Meter::new(name, watch).follow(&doing, |watcher| {
            let verify = |_| self.library.verify(&model, true, watcher);
            match self.library.own_file(&model).map(verify) {
                Some(Err(library::Error::Altered(_))) => Ok(false),
                outcome => outcome.transpose().map(|_| true),
            }
        })?;
        let usable = |file: std::path::PathBuf| self.library.header(&file).is_ok();
        match named {
            _ if verified && self.file_of(&named).is_some_and(usable) => {}
            Named::Fetchable(entry) => self.fetch(name, &entry, watch)?,
            // There is nowhere to fetch it from, so this can only say what is wrong with it.
            _ => self.open_model(name, watch).map(drop)?,
        }
        self.offer_embedder(watch).map(|()| model)
    }

    /// Progress goes by the name that was `given`, which is all that whoever asked knows yet.
    fn fetch(&self, given: &str, entry: &Entry, watch: Watch) -> Result<()> {
        let doing = format!("get {given}");
        let order = Meter::new(given, watch).follow(&doing, |at| self.library.order(entry, at))?;
        let text = self.before_fetching(entry, &order);
        (watch.events)(Event::Fetching { model: entry.name.clone(), text });
        self.home.folder("models")?;
        Meter::new(given, watch).follow(&doing, |watcher| self.library.fill(&order, watcher))
    }

    fn get_embedder(&self, watch: Watch) -> Result<()> {
        self.home.folder("models")?;
        Meter::new(EMBEDDER, watch)
            .follow(&format!("get {EMBEDDER}"), |watcher| self.library.get_embedder(watcher))
    }

    /// Gets the embedder if it can be had.
    pub(super) fn offer_embedder(&self, watch: Watch) -> Result<()> {
        match self.get_embedder(watch) {
            Err(failure) if !watch.stop.is_requested() => {
                let text =
                    format!("{failure}. Debates run without it, comparing points by their words.");
                (watch.events)(Event::Notice { text });
                Ok(())
            }
            other => other,
        }
    }

    /// Deletes one of Conclave's own models, or discards its paused download.
    pub fn remove_model(&self, name: &str) -> Result<()> {
        let named = self.named(name)?;
        let removed = self.library.remove(&named.reference());
        if removed.map_err(|cause| failure(&format!("remove {name}"), cause))? {
            return Ok(());
        }
        let advice = match named {
            Named::Found(Found { ref name, .. }) if name.starts_with("local:") => {
                ". To stop listing it: conclave models forget PATH"
            }
            _ => "",
        };
        Err(Failure::bad_input(match self.file_of(&named) {
            None => format!("the model {name} is not installed"),
            Some(path) => format!(
                "the model {name} is used in place, at {}, and Conclave never deletes such a file{advice}",
                path.display()
            ),
        }))
    }
}

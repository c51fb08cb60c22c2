//! Getting models from the hub, and removing them.

use conclave_providers::{self as providers, CATALOGUE, Entry, Found, Helper};
use conclave_record::{Event, Failure, Result};

use crate::{
    Models, Watch,
    meter::Meter,
    naming::{Named, failure},
};

impl Models {
    /// Fetches a model unless it is there and intact, and the helper models along with it. Gives its name.
    pub fn get(&self, name: &str, watch: Watch) -> Result<String> {
        if let Some(helper) = CATALOGUE.helper_named(name) {
            return self.get_helper(helper, None, watch).map(|()| helper.name.clone());
        }
        let named = self.named(name)?;
        let (model, doing) = (named.reference(), format!("get {name}"));
        let verified = Meter::new(name, watch).follow(&doing, |watcher| {
            let verify = |_| self.folder.verify(&model, true, watcher);
            match self.folder.own_file(&model).map(verify) {
                Some(Err(providers::Error::Altered(_))) => Ok(false),
                outcome => outcome.transpose().map(|_| true),
            }
        })?;
        let usable = |file: std::path::PathBuf| self.folder.header(&file).is_ok();
        match named {
            _ if verified && self.file_of(&named).is_some_and(usable) => {}
            Named::Fetchable(entry) => self.fetch(name, &entry, watch)?,
            // There is nowhere to fetch it from, so this can only say what is wrong with it.
            _ => self.open_model(name, watch).map(drop)?,
        }
        self.offer_helpers(name, watch).map(|()| model)
    }

    /// Progress goes by the name that was `given`, which is all that whoever asked knows yet.
    pub(crate) fn fetch(&self, given: &str, entry: &Entry, watch: Watch) -> Result<()> {
        let doing = format!("get {given}");
        let order = Meter::new(given, watch).follow(&doing, |at| self.folder.order(entry, at))?;
        let text = self.before_fetching(entry, &order);
        (watch.events)(Event::Fetching { model: entry.name.clone(), text });
        self.home.folder("models")?;
        Meter::new(given, watch).follow(&doing, |watcher| self.folder.fill(&order, watcher))
    }

    fn get_helper(&self, helper: &Helper, comes_with: Option<&str>, watch: Watch) -> Result<()> {
        self.home.folder("models")?;
        let doing = format!("get {}", helper.name);
        Meter::new(&helper.name, watch)
            .coming_with(comes_with)
            .follow(&doing, |watcher| self.folder.get_helper(helper, watcher))
    }

    /// Gets those that can be had.
    fn offer_helpers(&self, model: &str, watch: Watch) -> Result<()> {
        CATALOGUE.helpers.iter().try_for_each(|helper| {
            match self.get_helper(helper, Some(model), watch) {
                Err(failure) if !watch.stop.is_requested() => {
                    watch.notify(format!("{failure}. {}", helper.without));
                    Ok(())
                }
                other => other,
            }
        })
    }

    /// Deletes one of Conclave's own models, or discards its paused download.
    pub fn remove(&self, name: &str) -> Result<()> {
        let named = self.named(name)?;
        let removed = self.folder.remove(&named.reference());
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

//! Every model that can be named, and which of them is the default and the recommended one.

use std::path::Path;

use conclave_providers::{CATALOGUE, Entry, Record};
use conclave_record::served_as;

use crate::{ModelOrigin, ModelView, Models, forecast::Outlook, model_failure};

/// For a default encounter.
const PATIENCE_SECONDS: u32 = 10 * 60;

impl Models {
    /// The catalogue's, then the added, the found and the servers' ones. No weights are read.
    pub fn list(&self) -> Vec<ModelView> {
        let (mut views, mut files) = (Vec::new(), Vec::new());
        let added = self.added_models().into_iter().map(|record| {
            let Record { name, title, license, download_bytes, .. } = record;
            let mut entry = Entry::named(&name).unwrap_or_default();
            entry.source.bytes = download_bytes;
            (Entry { name, title, license, ..entry }, ModelOrigin::Added)
        });
        let catalogue =
            CATALOGUE.models.iter().map(|entry| (entry.clone(), ModelOrigin::Catalogue));
        for (entry, origin) in catalogue.chain(added) {
            let file = self.folder.file_of(&entry);
            let is_cached = file.is_some() && self.folder.own_file(&entry.name).is_none();
            let mut view = ModelView {
                place: is_cached.then(|| "Hugging Face cache".into()),
                partial_bytes: self.folder.partial_bytes(&entry.name),
                name: entry.name,
                title: entry.title,
                description: entry.description,
                license: entry.license,
                download_bytes: entry.source.bytes,
                origin,
                ..ModelView::default()
            };
            if let Err(failure) = self.check_own(&view.name) {
                view.refuse(failure);
            }
            match (&file, entry.shape) {
                (Some(file), _) => self.describe(&mut view, file),
                (None, Some(shape)) => self.outlook(&view.name, &shape, None).fill(&mut view),
                (None, None) => {}
            }
            views.push(view);
            files.extend(file.filter(|_| is_cached));
        }
        for found in self.folder.found() {
            if !files.iter().any(|file| found.is_at(file)) {
                let mut view = ModelView {
                    problem: found.problem.map(|why| format!("the model {} {why}", found.name)),
                    name: found.name,
                    title: found.title,
                    place: Some(found.place),
                    origin: ModelOrigin::Found,
                    ..ModelView::default()
                };
                self.describe(&mut view, &found.path);
                views.push(view);
            }
        }
        // A damaged list of servers is reported where the servers are shown.
        for server in self.servers().unwrap_or_default() {
            views.extend(server.models.iter().map(|name| ModelView {
                name: name.clone(),
                title: served_as(name).map_or(&**name, |(title, _)| title).into(),
                description: format!("On your server {}.", server.name),
                installed: true,
                origin: ModelOrigin::Server,
                place: Some(server.name.clone()),
                ..ModelView::default()
            }));
        }
        let recommended = self.recommended_model();
        let default = self.model_at_hand().unwrap_or_else(|| recommended.into());
        for view in &mut views {
            (view.default, view.recommended) = (view.name == default, view.name == recommended);
        }
        views
    }

    /// Conclave's own that are not the catalogue's: installed, or with a download that can go on.
    pub(crate) fn added_models(&self) -> Vec<Record> {
        let mut records = self.folder.records();
        records.retain(|Record { name, .. }| {
            CATALOGUE.find(name).is_none()
                && (self.folder.own_file(name).is_some() || Entry::named(name).is_some())
        });
        records
    }

    /// Only a model that can be used counts as installed.
    fn describe(&self, view: &mut ModelView, file: &Path) {
        match self.folder.header(file) {
            _ if view.problem.is_some() => {}
            Err(problem) => view.refuse(model_failure(&view.name, problem)),
            Ok(about) => {
                view.installed = true;
                self.outlook(&view.name, &about.shape, Some(file)).fill(view);
                if view.description.is_empty() {
                    let billions = about.shape.parameters as f64 / 1e9;
                    let size = crate::size_in_words(about.shape.bytes);
                    view.description = format!(
                        "{}, {billions:.1} billion parameters, {size}.",
                        about.architecture
                    );
                }
                if view.license.is_empty() {
                    view.license = about.license;
                }
            }
        }
    }

    pub(crate) fn default_model(&self) -> String {
        self.model_at_hand().unwrap_or_else(|| self.recommended_model().into())
    }

    /// The preferred one while it can be used, else the best of Conclave's own.
    fn model_at_hand(&self) -> Option<String> {
        let usable = |name: &String| {
            self.shape_of(name).is_some_and(|(_, file)| file.is_some())
                && self.check_own(name).is_ok()
        };
        let catalogue = CATALOGUE.models.iter().map(|entry| entry.name.clone());
        let mut own = catalogue.chain(self.added_models().into_iter().map(|record| record.name));
        let is_served =
            |name: &String| self.added_server_reference(name).is_ok_and(|is| is.is_some());
        let preferred = (self.preferred)().filter(|name| is_served(name) || usable(name));
        preferred.or_else(|| own.find(usable))
    }

    fn recommended_model(&self) -> &'static str {
        recommend(|entry| {
            let (shape, file) = self.shape_of(&entry.name).or(entry.shape.zip(Some(None)))?;
            Some(self.outlook(&entry.name, &shape, file.as_deref()))
        })
    }
}

/// The first that fits and is quick enough, or else the smallest. Those that are larger than the
/// catalogue's first are for the user to choose.
fn recommend(outlook: impl Fn(&Entry) -> Option<Outlook>) -> &'static str {
    let models = &CATALOGUE.models;
    let bytes = |entry: &Entry| entry.shape.map(|shape| shape.bytes);
    let suits = |entry: &&Entry| {
        bytes(entry) <= bytes(&models[0])
            && outlook(entry).is_some_and(|is| is.fit.fits && is.seconds <= PATIENCE_SECONDS)
    };
    &models.iter().find(suits).unwrap_or(&models[models.len() - 1]).name
}

#[cfg(test)]
mod tests {
    use conclave_engine::Rates;

    use super::*;

    #[test]
    fn the_best_that_fits_and_takes_ten_minutes_at_most_is_recommended() {
        // The memory is what the helpers leave. At a speed of 1, the 1.7B model reads 75 tokens a second and writes 20.
        for (speed, memory_gb, expected) in [
            (4.0, 48.0, "qwen3-4b"),
            (4.0, 3.2, "smollm3-3b"),
            (4.0, 2.0, "qwen3-1.7b"),
            (0.3, 48.0, "qwen3-1.7b"),
            (0.08, 48.0, "smollm2-360m"),
            (0.001, 48.0, "smollm2-135m"),
            (4.0, 0.01, "smollm2-135m"),
        ] {
            let rates =
                Rates { read: 128e9 * speed, write: 21e9 * speed, write_four: 52e9 * speed };
            let outlook = |entry: &Entry| {
                let shape = entry.shape.unwrap();
                Some(Outlook::of(
                    &shape,
                    &rates.pace(&shape),
                    (memory_gb * 1e9) as u64 + crate::helpers::memory_bytes(),
                ))
            };
            assert_eq!(recommend(outlook), expected, "{speed} {memory_gb}");
        }
    }
}

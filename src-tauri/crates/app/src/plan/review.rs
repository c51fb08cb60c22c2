//! From a work and a cast to a review that is ready to start.

use conclave_debate::{MOST_TEXT_CHARS, Seat, kinds::review::Panel};
use conclave_models::Watch;
use conclave_personas::{Cast, Voice};
use conclave_record::{Code, Failure, Kind, Result};
use conclave_sources::Gathered;
use conclave_text as text;
use serde::Deserialize;
use ts_rs::TS;

use super::{Planned, Planner, Preview, RunOptions};
use crate::{data::documents, personas::Casts};

/// Every voice reads every word, which on a CPU takes hours at this size.
const MOST_WORK_BYTES: usize = 1_000_000;

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ReviewRequest {
    /// Files and folders.
    pub work: Vec<String>,
    pub sources: Option<Vec<String>>,
    /// An id or a folder.
    pub cast: Option<String>,
    /// What the author wants judged.
    pub ask: Option<String>,
    pub add_adversary: Option<bool>,
    pub run: RunOptions,
}

impl Planner<'_> {
    /// Reads and checks all that the review needs, and says what would run. Nothing is written.
    pub fn plan_review(&self, request: &ReviewRequest, watch: Watch) -> Result<Planned> {
        let cast = self.cast_with_adversary(request)?;
        let ask = super::conversation::tidy(request.ask.as_deref());
        if ask.as_ref().is_some_and(|ask| ask.chars().count() > MOST_TEXT_CHARS) {
            return Err(Failure::bad_input(format!(
                "what is to be judged can have at most {MOST_TEXT_CHARS} characters"
            )));
        }
        let work = read_work(&request.work)?;
        let source_paths = documents::absolute_paths(request.sources.iter().flatten())?;
        let sources = documents::gather(&source_paths)?;

        let mut setup = self.bare_setup(Kind::Review, title(request, &work), &request.run)?;
        let seat = |voice: &Voice| Seat::bare(&voice.id, &voice.name, &setup.moderator_model);
        setup.seats = cast.voices.iter().map(seat).collect();
        let mut online: Vec<_> =
            cast.voices.iter().flat_map(|voice| &voice.online).map(String::as_str).collect();
        online.sort_unstable();
        online.dedup();
        if !online.is_empty() {
            let online = online.join(", ");
            setup
                .notices
                .push(format!("Research is local. These kinds are unavailable: {online}."));
        }
        let opened = self.equip(&mut setup, &request.run, watch)?;

        let files = [documents::files(&work), documents::files(&sources)].concat();
        let skipped = [documents::skipped(&work), documents::skipped(&sources)].concat();
        let work = work.documents.into_iter().map(documents::work_file).collect();
        let panel = Panel {
            sources: sources.documents.into_iter().map(|document| document.title).collect(),
            ..Panel::new(cast, work, ask, opened.context(), &|text| opened.tokens(text))?
        };
        let planned =
            self.planned(setup.with_own(&panel), &request.run, source_paths, &opened, watch)?;
        Ok(Planned { preview: Preview { files, skipped, ..planned.preview }, ..planned })
    }

    fn cast_with_adversary(&self, request: &ReviewRequest) -> Result<Cast> {
        let name = request.cast.as_deref().unwrap_or(Casts::DEFAULT);
        let mut cast = self.casts.read(name)?;
        if !cast.has_adversary() {
            if request.add_adversary != Some(true) {
                let message = format!(
                    "the cast {name} has no adversary, whose charter is to attack the premise. \
                     Conclave can add one"
                );
                return Err(Failure { code: Code::NoAdversary, ..Failure::bad_input(message) });
            }
            cast.add_adversary();
        }
        Ok(cast)
    }
}

fn read_work(paths: &[String]) -> Result<Gathered> {
    let work = documents::gather(&documents::absolute_paths(paths)?)?;
    let bytes: usize = work.documents.iter().map(|document| document.text.len()).sum();
    if work.documents.iter().all(|document| text::words(&document.text).is_empty()) {
        let why = match documents::skip_notices(&documents::skipped(&work)).join(" ") {
            _ if paths.is_empty() => "Name a file or a folder.".into(),
            none if none.is_empty() => format!("There is no text in {}.", paths.join(", ")),
            skips => skips,
        };
        return Err(Failure::bad_input(format!(
            "the work is empty, so there is nothing to review. {why}"
        )));
    }
    if bytes > MOST_WORK_BYTES {
        return Err(Failure::bad_input(format!(
            "the work has {bytes} bytes of text, and a review reads at most {MOST_WORK_BYTES}. \
             Review a part of it, and give the rest as sources"
        )));
    }
    Ok(work)
}

fn title(request: &ReviewRequest, work: &Gathered) -> String {
    let given = std::fs::canonicalize(&request.work[0]).ok();
    let first =
        given.as_deref().and_then(|path| path.file_name()).map(|name| name.to_string_lossy());
    let more = if request.work.len() > 1 { " and more" } else { "" };
    format!("Review of {}{more}", first.as_deref().unwrap_or(&work.documents[0].title))
}

//! From a work and a cast to a review that is ready to start.

use std::path::PathBuf;

use conclave_debate::{MOST_TEXT_CHARS, Seat, Version, kinds::review::Panel};
use conclave_models::Watch;
use conclave_personas::{Cast, Voice};
use conclave_record::{Code, Detail, Failure, Finding, Kind, Phase, Result, Section};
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
    /// The ids or names of some of the cast's voices.
    pub voices: Option<Vec<String>>,
    /// The id of the review of an earlier draft. Its panel, sources and ask serve unless others are given.
    pub after: Option<String>,
    /// The numbers of that review's findings that the author dismisses.
    pub dismiss: Option<Vec<u32>>,
    /// What the author wants judged.
    pub ask: Option<String>,
    pub add_adversary: Option<bool>,
    pub run: RunOptions,
}

/// The review of an earlier draft.
struct Reviewed {
    panel: Panel,
    reported: Vec<Finding>,
    /// Whether it checked all that this version would.
    was_whole: bool,
    sources: Vec<PathBuf>,
    /// The reviews whose words it holds, and itself.
    lineage: Vec<String>,
}

impl Planner<'_> {
    /// Reads and checks all that the review needs, and says what would run. Nothing is written.
    pub fn plan_review(&self, request: &ReviewRequest, watch: Watch) -> Result<Planned> {
        let dismiss = request.dismiss.as_deref().unwrap_or_default();
        let before = request.after.as_deref().map(|id| self.reviewed(id)).transpose()?;
        if before.is_none() && !dismiss.is_empty() {
            return Err(Failure::bad_input(
                "findings can be dismissed only after an earlier review",
            ));
        }
        let cast = self.panel_of(request, before.as_ref().map(|before| &before.panel.cast))?;
        let ask = super::conversation::tidy(request.ask.as_deref());
        let ask = ask.or_else(|| before.as_ref()?.panel.ask.clone());
        if ask.as_ref().is_some_and(|ask| ask.chars().count() > MOST_TEXT_CHARS) {
            return Err(Failure::bad_input(format!(
                "what is to be judged can have at most {MOST_TEXT_CHARS} characters"
            )));
        }
        let work = read_work(&request.work)?;
        let mut source_paths = documents::absolute_paths(request.sources.iter().flatten())?;
        if let Some(before) = before.as_ref().filter(|_| source_paths.is_empty()) {
            source_paths.extend(before.sources.iter().filter(|path| path.exists()).cloned());
        }
        let sources = documents::gather(&source_paths)?;

        let mut setup = self.bare_setup(Kind::Review, title(request, &work), &request.run)?;
        let seat = |voice: &Voice| Seat::bare(&voice.id, &voice.name, &setup.moderator_model);
        setup.seats = cast.voices.iter().map(seat).collect();
        setup.unread = documents::unread_notices(work.documents.iter().chain(&sources.documents));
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
        let mut panel = Panel {
            sources: sources.documents.into_iter().map(|document| document.title).collect(),
            ..Panel::new(cast, work, ask, opened.context(), &|text| opened.tokens(text))?
        };
        let mut ancestors = Vec::new();
        if let Some(before) = before {
            panel.follow(before.panel, (&before.reported, before.was_whole), dismiss)?;
            ancestors = before.lineage;
        }
        let mut planned =
            self.planned(setup.with_own(&panel), &request.run, source_paths, &opened, watch)?;
        planned.settings.ancestors = ancestors;
        Ok(Planned { preview: Preview { files, skipped, ..planned.preview }, ..planned })
    }

    fn reviewed(&self, id: &str) -> Result<Reviewed> {
        let session = self.sessions.find(id)?;
        let refuse = |why| Failure::bad_input(format!("the session {} {why}", session.id));
        let panel = self.sessions.setup(&session)?.own().ok_or_else(|| refuse("is no review"))?;
        let remarks = self.sessions.view(&session.id)?.remarks;
        if !session.has_closed || remarks.iter().all(|remark| remark.place.phase != Phase::Report) {
            return Err(refuse("has no report yet, so a new draft cannot be held against it"));
        }
        let was_whole = Version(session.header.version) == Version::CURRENT
            && remarks.iter().all(|remark| remark.place.phase != Phase::Check);
        let in_report =
            remarks.into_iter().filter(|remark| remark.place.section == Section::Report);
        let reported = in_report.filter_map(|remark| match remark.detail? {
            Detail::Finding(finding) => Some(*finding),
            _ => None,
        });
        let lineage = [session.settings.ancestors, vec![session.id]].concat();
        Ok(Reviewed {
            panel,
            reported: reported.collect(),
            was_whole,
            sources: session.settings.sources,
            lineage,
        })
    }

    /// The voices that sit. One has to be an adversary.
    fn panel_of(&self, request: &ReviewRequest, earlier: Option<&Cast>) -> Result<Cast> {
        let name = request.cast.as_deref().unwrap_or(Casts::DEFAULT);
        let mut cast = match earlier.filter(|_| request.cast.is_none()) {
            Some(cast) => cast.clone(),
            None => self.casts.read(name)?,
        };
        let mut who = format!("the cast {name}");
        if let Some(names) = request.voices.as_ref().filter(|names| !names.is_empty()) {
            let place = |name: &String| {
                let is = |known: &str| known.to_lowercase() == name.trim().to_lowercase();
                let found = cast.voices.iter().position(|voice| is(&voice.id) || is(&voice.name));
                let ids = cast.voices.iter().map(|voice| &voice.id);
                found.ok_or_else(|| Failure::unknown("voice", name, ids))
            };
            cast.keep(&names.iter().map(place).collect::<Result<Vec<_>>>()?);
            if cast.voices.len() < 2 {
                return Err(Failure::bad_input("a panel needs at least two voices"));
            }
            who = "that choice of voices".into();
        }
        if !cast.has_adversary() {
            if request.add_adversary != Some(true) {
                let message = format!(
                    "{who} has no adversary, whose charter is to attack the premise. \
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

//! From a work and a cast to a review that is ready to start.

mod casts;

use conclave_debate::{Cast, Kind, MOST_TEXT_CHARS, Panel, Persona, Profile, Work, text};
use conclave_sources::Gathered;

use crate::{
    App, Code, Failure, Planned, Preview, Result, ReviewRequest, Watch, WorkFile, documents,
    estimate, planned,
};

const DEFAULT_CAST: &str = "software";
/// Every voice reads every word, which on a CPU takes hours at this size.
const MOST_WORK_BYTES: usize = 1_000_000;
/// Tokens for a voice's notes, its finding so far, the question and the reply.
const WORKING_ROOM: usize = 1000;
/// Tokens for the claims that are drawn out of the work.
const CLAIMS_ROOM: usize = 250;
const LEAST_SECTION: usize = 200;

impl App {
    /// Reads and checks all that the review needs, and says what would run. Nothing is written.
    pub fn plan_review(&self, request: &ReviewRequest, watch: Watch) -> Result<Planned> {
        let cast = self.cast_with_adversary(request)?;
        let ask = request
            .ask
            .as_deref()
            .map(|ask| text::plain(ask).trim().to_owned())
            .filter(|ask| !ask.is_empty());
        if ask.as_ref().is_some_and(|ask| ask.chars().count() > MOST_TEXT_CHARS) {
            return Err(Failure::bad_input(format!(
                "what is to be judged can have at most {MOST_TEXT_CHARS} characters"
            )));
        }
        let work = read_work(&request.work)?;
        let source_paths = documents::absolute_paths(request.sources.iter().flatten())?;
        let sources = documents::gather(&source_paths)?;

        let mut setup = self.bare_setup(Kind::Review, title(request, &work), &request.run)?;
        let seat = |voice: &conclave_debate::Voice| {
            let profile = Profile { name: voice.name.clone(), ..Profile::default() };
            let persona = Persona {
                id: voice.id.clone(),
                profile,
                card: String::new(),
                sections: Vec::new(),
            };
            planned::seat(&voice.id, &voice.name, persona, setup.moderator_model.clone())
        };
        setup.seats = cast.voices.iter().map(seat).collect();
        let mut online: Vec<_> =
            cast.voices.iter().flat_map(|voice| &voice.online).map(String::as_str).collect();
        online.sort_unstable();
        online.dedup();
        if !online.is_empty() {
            setup.notices.push(format!(
                "Research is local. These kinds are unavailable: {}.",
                online.join(", ")
            ));
        }
        let models = self.equip(&mut setup, &request.run, watch)?;

        let listed = [&work, &sources]
            .map(|gathered| (documents::files(gathered), documents::skipped(gathered)));
        let files: Vec<_> = work.documents.into_iter().map(documents::work_file).collect();
        let tensions =
            cast.tensions.iter().map(|tension| models.tokens(&tension.why) + 10).sum::<usize>();
        let shared = models.tokens(&Work::outline(&files))
            + cast.claims.as_deref().map_or(CLAIMS_ROOM, |claims| models.tokens(claims))
            + tensions
            + models.tokens(ask.as_deref().unwrap_or_default());
        let profile =
            cast.voices.iter().map(|voice| models.tokens(&voice.profile)).max().unwrap_or(0);
        let needed = shared + profile + WORKING_ROOM;
        let section = (models.context / 2).min(models.context.saturating_sub(needed));
        if section < LEAST_SECTION {
            return Err(Failure::bad_input(format!(
                "this cast needs a context of at least {} tokens, and it is {}. Use a larger context, or shorter profiles",
                needed + LEAST_SECTION,
                models.context
            )));
        }
        let length = files.iter().map(|file| models.tokens(&file.text)).sum();
        let panel = Panel {
            work: Work::new(files, section, &|text| models.tokens(text)),
            sources: sources.documents.into_iter().map(|document| document.title).collect(),
            cast,
            ask,
        };
        let counts = [panel.work.sections.len(), panel.cast.tensions.len()];
        let load = estimate::review(&setup, counts, [shared, length, profile]);
        setup.panel = Some(panel);
        let (settings, (files, skipped)): (_, (Vec<_>, Vec<_>)) =
            (request.run.settings(source_paths), listed.into_iter().unzip());
        let preview = self.preview(&setup, &settings, &models)?;
        let preview = Preview {
            seconds: self.seconds(&load, &models, watch)?,
            fit: self.forecast(&setup, &load, settings.context).0,
            files: files.concat(),
            skipped: skipped.concat(),
            ..preview
        };
        let settings = load.expected_in(settings, Some(preview.seconds));
        Ok(Planned { preview, setup, settings, destination: request.run.destination()? })
    }

    /// The work as a review read it.
    pub fn work(&self, id: &str) -> Result<Vec<WorkFile>> {
        let files =
            self.find_session(id)?.setup.panel.into_iter().flat_map(|panel| panel.work.files);
        Ok(files.map(|file| WorkFile { name: file.name, text: file.text }).collect())
    }

    fn cast_with_adversary(&self, request: &ReviewRequest) -> Result<Cast> {
        let name = request.cast.as_deref().unwrap_or(DEFAULT_CAST);
        let mut cast = self.read_cast(name)?;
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

//! From a workspace, or a typed problem and some files, to a design debate that is ready to start.

mod answers;
mod depth;
mod seats;
mod workspace;

use std::path::Path;

use conclave_debate::{CRITERIA, Design, Kind, Setup, text};
use conclave_sources::Document;

use crate::{
    App, DebateRequest, DepthView, Failure, Planned, Preview, Result, Watch, config::Config,
    documents, estimate, export::Destination, planned::Models,
};
pub use depth::Depth;
use workspace::Workspace;

const BATCH_QUESTIONS: u32 = 3;
const MOST_BATCH_QUESTIONS: u32 = 10;
/// In tokens: a persona and its task, and the longest that a small model's design can be.
const TASK_ROOM: usize = 450;
const DESIGN_ROOM: usize = 440;
/// No tokenizer makes fewer tokens of a text than one for this many bytes.
const BYTES_PER_TOKEN: usize = 10;

impl App {
    /// Reads and checks all that the debate needs, and says what would run. Nothing is written.
    pub fn plan_debate(&self, request: &DebateRequest, watch: Watch) -> Result<Planned> {
        let workspace = request
            .workspace
            .as_deref()
            .map(|path| Workspace::open(Path::new(path)))
            .transpose()?;
        let problem = match &workspace {
            Some(workspace) => workspace.problem()?,
            None => request.problem.clone().unwrap_or_default(),
        };
        let (config, config_file) =
            self.find_config(request.config.as_deref(), workspace.as_ref())?;
        let wanted = request.depth.as_deref().map(Depth::named).transpose()?;
        let mut sources: Vec<_> =
            workspace.iter().filter_map(|workspace| workspace.context.clone()).collect();
        sources.extend(documents::absolute_paths(request.sources.iter().flatten())?);

        let mut full =
            self.bare_setup(Kind::Debate, text::plain(&problem).trim().to_owned(), &request.run)?;
        full.rounds = request.rounds.unwrap_or(config.max_rounds);
        full.notices.clone_from(&config.notices);
        if let Some(path) = &request.answers {
            full.clarifications = answers::read(Path::new(path), &mut full.notices)?;
        }
        let folder = config_file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        self.seat_agents(&mut full, &config, folder)?;
        let mut design = design(&config, full.asks);
        seats::brief_on_tools(&mut design, &config, &mut full.notices);
        let gathered = documents::gather(&sources)?;
        let models = self.equip(&mut full, &request.run, watch)?;
        let prefix = shelve(&mut design, &full, &gathered.documents, &models)?;

        let at = |depth: Option<Depth>| {
            let (mut setup, mut design) = (full.clone(), design.clone());
            depth.inspect(|depth| depth.apply(&mut setup, &mut design));
            setup.rounds = request.rounds.unwrap_or(setup.rounds);
            let load = estimate::debate(&setup, &design, prefix);
            (Setup { design: Some(design), ..setup }, load)
        };
        let settings = request.run.settings(sources);
        self.preview(&at(None).0, &settings, &models)?;
        let view = |depth: Depth| {
            let seconds = self.seconds(&at(Some(depth)).1, &models, watch)?;
            Ok(DepthView { name: depth.name().into(), line: depth.line().into(), seconds })
        };
        let depths = Depth::ALL.into_iter().map(view).collect::<Result<Vec<_>>>()?;
        let depth =
            wanted.or_else(|| config_file.is_none().then(|| Depth::deepest_in_time(&depths)));
        let (setup, load) = at(depth);
        let preview = Preview {
            seconds: self.seconds(&load, &models, watch)?,
            depth: depth.map(|depth| depth.name().into()),
            fit: self.forecast(&setup, &load, settings.context).0,
            depths,
            config: config_file.map(|path| path.to_string_lossy().into_owned()),
            files: documents::files(&gathered),
            skipped: documents::skipped(&gathered),
            ..self.preview(&setup, &settings, &models)?
        };
        let beside_the_problem =
            workspace.map(|workspace| Destination::Exactly(workspace.folder.join("debate")));
        Ok(Planned {
            settings: load.expected_in(settings, Some(preview.seconds)),
            preview,
            setup,
            destination: request.run.destination()?.or(beside_the_problem),
        })
    }
}

fn design(config: &Config, asks: bool) -> Design {
    Design {
        extra_instructions: text::plain(&config.extra_instructions).trim().to_owned(),
        criteria: text::plain(config.criteria.as_deref().unwrap_or(CRITERIA)),
        threshold: config.threshold,
        fixed: config.fixed,
        batches: if config.clarifications && asks { config.batches } else { 0 },
        batch_questions: config
            .questions_per_batch
            .unwrap_or(BATCH_QUESTIONS)
            .min(MOST_BATCH_QUESTIONS),
        ..Design::default()
    }
}

/// Puts in the prompt the documents that fit, the shortest first. Returns the tokens of the prefix.
fn shelve(
    design: &mut Design,
    setup: &Setup,
    documents: &[Document],
    models: &Models,
) -> Result<usize> {
    // The requirements repeat much of the problem.
    let problem = models.tokens(&setup.situation()) * 5 / 3;
    let longest = if setup.seats.iter().any(|seat| seat.whole_persona) {
        2 * DESIGN_ROOM
    } else {
        DESIGN_ROOM
    };
    let longest = setup.turn_tokens.map_or(longest, |cap| longest.min(cap as usize));
    let least = problem + TASK_ROOM + longest;
    if least > models.context {
        return Err(Failure::bad_input(format!(
            "this problem needs a context of at least {least} tokens, and the context holds {}. Use a larger one, or move detail from the problem into context files",
            models.context
        )));
    }
    // The judge has every design before it.
    let room = (models.context / 2)
        .min(models.context.saturating_sub(least + longest * (setup.seats.len() - 1) * 2 / 3));
    let mut shortest: Vec<_> = documents.iter().collect();
    shortest.sort_by_key(|document| document.text.len());
    let mut used = 0;
    for document in
        shortest.into_iter().take_while(|document| document.text.len() <= room * BYTES_PER_TOKEN)
    {
        let tokens = models.tokens(&document.text) + models.tokens(&document.title) + 6;
        if used + tokens > room {
            break;
        }
        used += tokens;
        design.read.push(documents::work_file(document.clone()));
    }
    design.read.sort_by(|a, b| a.name.cmp(&b.name));
    design.files = documents.iter().map(|document| document.title.clone()).collect();
    Ok(problem + used)
}

fn unusable_config(path: &Path, cause: impl std::fmt::Display) -> Failure {
    Failure { code: crate::Code::BadConfig, ..Failure::unreadable(path, cause) }
}

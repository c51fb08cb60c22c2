//! From a workspace, or a typed problem and some files, to a design debate that is ready to start.

mod seats;
mod workspace;

use std::path::Path;

use conclave_debate::kinds::design::{Depth, Design, config::answers, fit_documents};
use conclave_models::Watch;
use conclave_record::{Code, Failure, Kind, Result, named};
use conclave_sources::Document;
use conclave_text as text;
use serde::Deserialize;
use strum::VariantArray;
use ts_rs::TS;
use workspace::Workspace;

use super::{DepthView, Planned, Planner, Preview, RunOptions};
use crate::{
    data::{documents, read_text},
    sessions::Destination,
};

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct DebateRequest {
    /// A folder with a problem.md.
    pub workspace: Option<String>,
    /// The problem itself, if there is no workspace.
    pub problem: Option<String>,
    /// Files and folders, besides the workspace's context.
    pub sources: Option<Vec<String>>,
    /// The path of a config.
    pub config: Option<String>,
    pub depth: Option<String>,
    pub rounds: Option<u32>,
    /// The path of a file of answers.
    pub answers: Option<String>,
    pub run: RunOptions,
}

impl Planner<'_> {
    /// Reads and checks all that the debate needs, and says what would run. Nothing is written.
    pub fn plan_debate(&self, request: &DebateRequest, watch: Watch) -> Result<Planned> {
        let workspace = request.workspace.as_deref().map(Path::new);
        let workspace = workspace.map(Workspace::open).transpose()?;
        let problem = match &workspace {
            Some(workspace) => workspace.problem()?,
            None => Document {
                text: request.problem.clone().unwrap_or_default(),
                ..Document::default()
            },
        };
        let (config, config_file) =
            self.find_config(request.config.as_deref(), workspace.as_ref())?;
        let wanted = request.depth.as_deref().map(|name| named("depth", name)).transpose()?;
        let mut sources: Vec<_> =
            workspace.iter().filter_map(|workspace| workspace.context.clone()).collect();
        sources.extend(documents::absolute_paths(request.sources.iter().flatten())?);

        let mut full = self.bare_setup(
            Kind::Debate,
            text::plain(&problem.text).trim().to_owned(),
            &request.run,
        )?;
        full.rounds = request.rounds.unwrap_or(config.max_rounds);
        full.notices.clone_from(&config.notices);
        if let Some(path) = &request.answers {
            let path = Path::new(path);
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            full.clarifications = answers::read(&name, &read_text(path)?, &mut full.notices)
                .map_err(|why| Failure::unreadable(path, why))?;
        }
        let folder = config_file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        let personas = self.personas_of(&config, folder, &mut full.notices);
        let personas = personas.map_err(|failure| match &config_file {
            Some(path) => unusable_config(path, failure),
            None => failure,
        })?;
        self.seat_agents(&mut full, &config, personas, folder)?;
        let mut design = Design::of(&config, &mut full);
        let gathered = documents::gather(&sources)?;
        full.unread = documents::unread_notices([&problem].into_iter().chain(&gathered.documents));
        let opened = self.equip(&mut full, &request.run, watch)?;
        let (files, skipped) = (documents::files(&gathered), documents::skipped(&gathered));
        let read: Vec<_> = gathered.documents.into_iter().map(documents::work_file).collect();
        fit_documents(&mut design, &full, &read, opened.context(), &|text| opened.tokens(text))?;

        let at = |depth: Depth| {
            let mut setup = depth.apply(full.clone(), design.clone());
            setup.rounds = request.rounds.unwrap_or(setup.rounds);
            setup
        };
        opened.check_first_prompts(&at(Depth::Thorough))?;
        let view = |&name: &Depth| {
            let seconds = self.models.measured_seconds(&at(name), &opened, watch)?;
            Ok(DepthView { name, line: name.line().into(), seconds })
        };
        let depths = Depth::VARIANTS.iter().map(view).collect::<Result<Vec<_>>>()?;
        let in_time = Depth::deepest_in_time(|depth| depths[depth as usize].seconds);
        // A config that the user wrote is followed whole, unless they name a depth.
        let depth = wanted.or(config_file.is_none().then_some(in_time));
        let setup = at(depth.unwrap_or(Depth::Thorough));
        let planned = self.planned(setup, &request.run, sources, &opened, watch)?;
        let config = config_file.map(|path| path.to_string_lossy().into_owned());
        let beside_the_problem =
            workspace.map(|workspace| Destination::Exactly(workspace.folder.join("debate")));
        Ok(Planned {
            preview: Preview { depth, depths, config, files, skipped, ..planned.preview },
            destination: planned.destination.or(beside_the_problem),
            ..planned
        })
    }
}

fn unusable_config(path: &Path, cause: impl std::fmt::Display) -> Failure {
    Failure { code: Code::BadConfig, ..Failure::unreadable(path, cause) }
}

//! A workspace's files, and which config applies.

use std::{
    fs,
    path::{Path, PathBuf},
};

use conclave_debate::kinds::design::config::{Config, ConfigDraft};
use conclave_home::{absolute, move_aside, write_file};
use conclave_record::{Code, Failure, Result};
use conclave_sources::Document;

use super::{Planner, unusable_config};
use crate::data::documents::{read_bytes, read_document};

const PROBLEM: &str = "problem.md";
const CONFIG: &str = "debate-config.json";

pub struct Workspace {
    pub folder: PathBuf,
    problem: PathBuf,
    pub context: Option<PathBuf>,
}

/// The entry with this name, in any case, or with the `.txt` that Windows editors add.
fn entry(folder: &Path, name: &str) -> Result<Option<PathBuf>> {
    let entries = fs::read_dir(folder).map_err(|cause| Failure::unreadable(folder, cause))?;
    let mut names: Vec<_> =
        entries.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    names.retain(|found| found.to_lowercase().trim_end_matches(".txt") == name);
    names.sort();
    match &names[..] {
        [] => Ok(None),
        [only] => Ok(Some(folder.join(only))),
        _ if names.iter().any(|found| found == name) => Ok(Some(folder.join(name))),
        _ => Err(Failure::bad_input(format!(
            "{} holds both {}. Keep one of them",
            folder.display(),
            names.join(" and ")
        ))),
    }
}

impl Workspace {
    /// `path` is the folder, or the problem's file in it.
    pub fn open(path: &Path) -> Result<Self> {
        let path = absolute(path)?;
        let missing = |what: &str| {
            let file = path.join(PROBLEM).display().to_string();
            Failure::bad_input(format!("{what}. Create {file} and describe the problem in it"))
        };
        let (folder, problem) = match path.parent() {
            Some(folder) if path.is_file() => (folder.to_owned(), path.clone()),
            _ if !path.exists() => return Err(missing("the workspace does not exist")),
            _ => (
                path.clone(),
                entry(&path, PROBLEM)?.ok_or_else(|| missing("the workspace has no problem.md"))?,
            ),
        };
        Ok(Self { context: entry(&folder, "context")?, folder, problem })
    }

    pub fn problem(&self) -> Result<Document> {
        read_document(&self.problem)
    }
}

fn read_config(path: &Path) -> Result<Config> {
    let bytes = read_bytes(path).map_err(|failure| Failure { code: Code::BadConfig, ..failure })?;
    let text = conclave_sources::decode(&bytes).map_err(|cause| unusable_config(path, cause))?;
    let mut config = Config::parse(&text).map_err(|cause| unusable_config(path, cause))?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    config.notices.iter_mut().for_each(|notice| *notice = format!("{name}: {notice}"));
    Ok(config)
}

impl Planner<'_> {
    /// The first that there is, whole: the named one, the workspace's, the user's, the built-in one.
    pub(super) fn find_config(
        &self,
        named: Option<&str>,
        workspace: Option<&Workspace>,
    ) -> Result<(Config, Option<PathBuf>)> {
        let path = match (named, workspace) {
            (Some(named), _) => Some(absolute(Path::new(named))?),
            (None, Some(workspace)) => entry(&workspace.folder, CONFIG)?,
            (None, None) => None,
        };
        let path = path.or_else(|| self.own_config());
        Ok((path.as_deref().map(read_config).transpose()?.unwrap_or_default(), path))
    }

    /// Writes a config to a file, into a workspace, or with no `place` as the user's default. A file
    /// that is there is moved aside. In a workspace or at a path, one that can be used is left alone.
    pub fn save_config(&self, place: Option<&Path>, draft: &ConfigDraft) -> Result<PathBuf> {
        let json = draft
            .to_json()
            .map_err(|cause| Failure::bad_input(format!("the config cannot be saved: {cause}")))?;
        draft.agents.iter().try_for_each(|agent| self.personas.role(&agent.role).map(drop))?;
        let path = match place {
            Some(folder) if folder.is_dir() => {
                entry(folder, CONFIG)?.unwrap_or_else(|| folder.join(CONFIG))
            }
            Some(file) => file.to_owned(),
            None => self.data.home.folder("")?.join(CONFIG),
        };
        let is_usable = |config: Config| {
            let folder = path.parent().unwrap_or(&path);
            self.personas_of(&config, folder, &mut Vec::new()).is_ok()
        };
        if place.is_some() && read_config(&path).is_ok_and(is_usable) {
            let path = path.display();
            return Err(Failure::bad_input(format!("{path} exists. Edit it, or remove it first")));
        }
        move_aside(&path)?;
        write_file(&path, json.as_bytes())?;
        absolute(&path)
    }

    /// The user's default config, if they have saved one.
    pub fn own_config(&self) -> Option<PathBuf> {
        Some(self.data.home.path(CONFIG)).filter(|saved| saved.exists())
    }

    /// Moves it aside, so that the built-in one applies again.
    pub fn drop_own_config(&self) -> Result<()> {
        move_aside(&self.data.home.path(CONFIG)).map(drop)
    }
}

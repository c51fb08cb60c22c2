//! Where other programs keep their models. Every system's paths are tried on each: those of the
//! others are simply not there.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use crate::ollama;

const APPLICATION_SUPPORT: &str = "Library/Application Support";
/// Where Ollama's Linux service keeps them.
const OLLAMA_SERVICE: [&str; 3] = [
    "/usr/share/ollama/.ollama/models",
    "/var/lib/ollama/.ollama/models",
    "/var/lib/ollama/models",
];
const SYSTEM_UNITS: [&str; 2] = ["/etc/systemd/system", "/usr/lib/systemd/system"];

#[derive(Default)]
pub struct Places {
    home: Option<PathBuf>,
    /// The folders in which applications keep their data.
    data: Vec<PathBuf>,
    ollama_variable: Option<PathBuf>,
    /// Found once, since Ollama's log can be long.
    ollama: OnceLock<Vec<PathBuf>>,
}

impl Places {
    /// `variable` looks one up in the environment.
    pub fn new(home: Option<&Path>, variable: &dyn Fn(&str) -> Option<String>) -> Self {
        let inside = |path: &str| home.map(|home| home.join(path));
        let named = |name: &str, usual: &str| variable(name).map(PathBuf::from).or(inside(usual));
        let data = [
            named("XDG_DATA_HOME", ".local/share"),
            inside(APPLICATION_SUPPORT),
            named("APPDATA", "AppData/Roaming"),
            named("LOCALAPPDATA", "AppData/Local"),
        ];
        Self {
            home: home.map(Into::into),
            data: data.into_iter().flatten().collect(),
            ollama_variable: variable("OLLAMA_MODELS").map(Into::into),
            ollama: OnceLock::new(),
        }
    }

    /// Those that Ollama has been moved to come first.
    pub(crate) fn ollama(&self) -> &[PathBuf] {
        self.ollama.get_or_init(|| {
            let at_home = |path: &str| self.home.as_ref().map(|home| home.join(path));
            let logs = self.data.iter().map(|data| data.join("Ollama/server.log"));
            let logs = logs.chain(at_home(".ollama/logs/server.log"));
            let mut folders: Vec<_> = logs.filter_map(|log| ollama::folder_in_log(&log)).collect();
            if let Some(named) = &self.ollama_variable {
                folders.push(named.clone());
                return folders;
            }
            let units =
                at_home(".config/systemd/user").into_iter().chain(SYSTEM_UNITS.map(Into::into));
            folders.extend(units.filter_map(|units| ollama::folder_in_service(&units)));
            folders.extend(
                at_home(".ollama/models").into_iter().chain(OLLAMA_SERVICE.map(Into::into)),
            );
            folders
        })
    }

    /// Each program that keeps plain files: what its models' names begin with, its name, its folders.
    pub(crate) fn programs(&self) -> [(&'static str, &'static str, Vec<PathBuf>); 3] {
        let among = |at_home: &str, in_data: &[&str]| {
            let data = self.data.iter().flat_map(|data| in_data.iter().map(|path| data.join(path)));
            data.chain(self.home.iter().map(|home| home.join(at_home))).collect()
        };
        [
            ("lmstudio", "LM Studio", self.home.iter().flat_map(|home| lm_studio(home)).collect()),
            ("jan", "Jan", among("jan/models", &["Jan/data/llamacpp/models", "Jan/data/models"])),
            ("gpt4all", "GPT4All", among(".cache/gpt4all", &["nomic.ai/GPT4All"])),
        ]
    }
}

/// Both its own folder and that of its downloads can have been moved.
fn lm_studio(home: &Path) -> Vec<PathBuf> {
    let pointer = fs::read_to_string(home.join(".lmstudio-home-pointer")).ok();
    let moved = pointer.map(|path| PathBuf::from(path.trim()));
    let folders = moved.into_iter().chain([home.join(".lmstudio"), home.join(".cache/lm-studio")]);
    let downloads = |folder: &Path| {
        let settings: serde_json::Value =
            serde_json::from_slice(&fs::read(folder.join("settings.json")).ok()?).ok()?;
        settings["downloadsFolder"].as_str().map(PathBuf::from)
    };
    let both = folders.flat_map(|folder| [downloads(&folder), Some(folder.join("models"))]);
    both.flatten().filter(|folder| folder.is_absolute()).collect()
}

//! Where other programs keep their models. Every system's paths are tried on each: those of the
//! others are simply not there.

use std::{
    fs,
    path::{Path, PathBuf},
};

const APPLICATION_SUPPORT: &str = "Library/Application Support";
/// Where Ollama's Linux service keeps them.
const OLLAMA_SERVICE: [&str; 3] = [
    "/usr/share/ollama/.ollama/models",
    "/var/lib/ollama/.ollama/models",
    "/var/lib/ollama/models",
];

#[derive(Default)]
pub struct Places {
    home: Option<PathBuf>,
    /// The folders in which applications keep their data.
    data: Vec<PathBuf>,
    pub(crate) ollama: Vec<PathBuf>,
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
        let ollama = match variable("OLLAMA_MODELS") {
            Some(folder) => vec![folder.into()],
            None => {
                inside(".ollama/models").into_iter().chain(OLLAMA_SERVICE.map(Into::into)).collect()
            }
        };
        Self { home: home.map(Into::into), data: data.into_iter().flatten().collect(), ollama }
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

//! Ollama's store of models, and where it says that it keeps that.

use std::{
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

use itertools::Itertools;

use crate::{Found, file_name, found::files_under, name, paths_in, size_of_file};

const WEIGHTS: &str = "application/vnd.ollama.image.model";
const ADAPTER: &str = "application/vnd.ollama.image.adapter";
const ADAPTED: &str = "has an adapter (LoRA), which Conclave cannot apply. Run it in Ollama and \
    use that as your server, or merge the adapter into the weights";
const MOST_MANIFEST_BYTES: u64 = 1 << 20;
const MOST_LOG_BYTES: u64 = 64 << 20;

/// A manifest is at `manifests/HOST/OWNER/MODEL/TAG`, and names its weights by their hash.
pub fn models(folder: &Path) -> Vec<Found> {
    let model = |path: PathBuf| {
        let bytes = (size_of_file(&path) < MOST_MANIFEST_BYTES).then(|| fs::read(&path))?;
        let manifest: serde_json::Value = serde_json::from_slice(&bytes.ok()?).ok()?;
        let layer = |kind| manifest["layers"].as_array()?.iter().find(|is| is["mediaType"] == kind);
        let blob = layer(WEIGHTS)?["digest"].as_str()?.replace(':', "-");
        let [tag, model, owner] = [0, 1, 2].map(|up| path.ancestors().nth(up).map(file_name));
        let owner = owner.filter(|owner| owner != "library");
        let title = owner.into_iter().chain(model).join("/");
        let tag = tag.filter(|tag| tag != "latest");
        let title = [title].into_iter().chain(tag).join(":");
        name::is_file_name(&blob).then(|| Found {
            name: format!("ollama:{}", title.split(':').map(name::simple).join(":")),
            title,
            place: "Ollama".into(),
            path: folder.join("blobs").join(blob),
            problem: layer(ADAPTER).map(|_| ADAPTED),
        })
    };
    files_under(&folder.join("manifests")).filter_map(model).collect()
}

/// The desktop app passes its setting to its server alone, which logs it each time that it starts:
/// `env="map[… OLLAMA_MODELS:D:\\My models OLLAMA_NOHISTORY:false …]"`.
pub fn folder_in_log(log: &Path) -> Option<PathBuf> {
    let mut bytes = Vec::new();
    File::open(log).ok()?.take(MOST_LOG_BYTES).read_to_end(&mut bytes).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let rest = text.rsplit_once(" OLLAMA_MODELS:")?.1.lines().next()?;
    Some(rest.split_once(" OLLAMA_")?.0.replace(r"\\", r"\").into())
}

/// From the last `Environment=` that sets it in the service of a folder of systemd's units.
pub fn folder_in_service(units: &Path) -> Option<PathBuf> {
    let mut overrides = paths_in(&units.join("ollama.service.d"));
    overrides.retain(|path| file_name(path).ends_with(".conf"));
    let files = [units.join("ollama.service")].into_iter().chain(overrides);
    let text = files.filter_map(|path| fs::read_to_string(path).ok()).join("\n");
    text.lines().rev().filter(|line| line.trim_start().starts_with("Environment")).find_map(
        |line| {
            let (before, value) = line.rsplit_once("OLLAMA_MODELS=")?;
            // The quotes are around the whole assignment, around its value, or absent.
            let mut around = before.chars().last().into_iter().chain(value.chars().next());
            let end = around.find(|c| ['"', '\''].contains(c)).unwrap_or(' ');
            value.trim_start_matches(end).split(end).next().map(PathBuf::from)
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_services_folder_is_read_however_it_is_quoted() {
        for (line, expected) in [
            (r#"Environment="A=1" "OLLAMA_MODELS=/my disk" "B=2""#, Some("/my disk")),
            ("Environment=OLLAMA_MODELS='/my disk'", Some("/my disk")),
            ("Environment=OLLAMA_MODELS=/disk B=2", Some("/disk")),
            ("#Environment=OLLAMA_MODELS=/disk", None),
        ] {
            let units = tempfile::tempdir().unwrap();
            fs::write(units.path().join("ollama.service"), format!("[Service]\n{line}\n")).unwrap();
            assert_eq!(folder_in_service(units.path()), expected.map(PathBuf::from), "{line}");
        }
    }

    #[test]
    fn a_windows_path_in_the_log_has_its_backslashes_doubled() {
        let log = tempfile::NamedTempFile::new().unwrap();
        fs::write(&log, r#"env="map[A: OLLAMA_MODELS:E:\\My models OLLAMA_NOPRUNE:false]""#)
            .unwrap();
        assert_eq!(folder_in_log(log.path()), Some(r"E:\My models".into()));
    }
}

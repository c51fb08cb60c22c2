//! Looking inside a model, to compare it with another engine.

use std::{
    fs::File,
    io::{BufWriter, Write},
    path::Path,
};

use conclave_engine::{ChatTemplate, Engine, Speeds, Tokenizer, gguf::Gguf};
use conclave_home::replace_file;
use conclave_record::{Failure, Result};
use serde::{Serialize, de::DeserializeOwned};

use crate::{Models, Watch, local::context_of, model_failure};

#[derive(Debug, Serialize)]
pub struct Bench {
    #[serde(flatten)]
    pub speeds: Speeds,
    /// The most memory that the process has held; None where the system does not tell.
    pub peak_mib: Option<f64>,
}

pub(crate) fn read(path: &Path) -> Result<String> {
    std::fs::read_to_string(path).map_err(|cause| Failure::unreadable(path, cause))
}

fn read_json<T: DeserializeOwned>(path: &Path, expected: &str) -> Result<T> {
    let parsed = serde_json::from_str(read(path)?.trim_start_matches('\u{feff}'));
    parsed.map_err(|cause| {
        Failure::unreadable(path, format!("it is not a JSON array of {expected} ({cause})"))
    })
}

impl Models {
    /// The ids of a file's exact text, with no control token added or parsed.
    pub fn inspect_tokens(&self, model: &str, text: &Path, watch: Watch) -> Result<Vec<u32>> {
        let text = read(text)?;
        self.with_header(model, watch, |gguf| Tokenizer::read(gguf)?.encode(&text))
    }

    /// Writes little-endian f32 logits, a row for each id.
    pub fn inspect_logits(&self, model: &str, ids: &Path, out: &Path, watch: Watch) -> Result<()> {
        let ids: Vec<u32> = read_json(ids, "token ids")?;
        let mut engine = self.load(model, watch)?;
        replace_file(out, |file: &mut File| {
            let (mut writer, mut written) = (BufWriter::new(file), Ok(()));
            let ran = engine.logits(&ids, watch.stop, &mut |row| {
                if written.is_ok() {
                    written =
                        row.iter().try_for_each(|logit| writer.write_all(&logit.to_le_bytes()));
                }
            });
            ran.map_err(|cause| model_failure(model, cause))?;
            written.and_then(|()| writer.flush()).map_err(|cause| Failure::unwritable(out, cause))
        })
    }

    /// `source` is a model, or a `.jinja` file, whose `bos_token` and `eos_token` are then empty.
    pub fn inspect_template(&self, source: &str, messages: &Path, watch: Watch) -> Result<String> {
        let messages: Vec<serde_json::Map<_, _>> = read_json(messages, "messages")?;
        if !source.ends_with(".jinja") {
            return self.with_header(source, watch, |gguf| {
                ChatTemplate::read(gguf)?.render_directly(&messages)
            });
        }
        let template = ChatTemplate::new(&read(Path::new(source))?, "", "");
        template
            .and_then(|template| template.render_directly(&messages))
            .map_err(|cause| Failure::bad_input(format!("{source} {cause}")))
    }

    pub fn bench(&self, model: &str, watch: Watch) -> Result<Bench> {
        let speeds = self.load(model, watch)?.bench(watch.stop);
        let speeds = speeds.map_err(|cause| model_failure(model, cause))?;
        Ok(Bench { speeds, peak_mib: peak_mib() })
    }

    fn with_header<T>(
        &self,
        model: &str,
        watch: Watch,
        body: impl FnOnce(&Gguf) -> conclave_engine::Result<T>,
    ) -> Result<T> {
        let gguf = self.folder.open(&self.model_path(model, watch)?);
        gguf.and_then(|gguf| body(&gguf)).map_err(|cause| model_failure(model, cause))
    }

    fn load(&self, model: &str, watch: Watch) -> Result<Engine> {
        let file = self.open_model(model, watch)?;
        self.load_engine(model, (&file, context_of(&file, None)), watch, &mut |_| {})
    }
}

/// The most memory that this process has held, where the system tells.
pub fn peak_mib() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    let kib = peak.trim().trim_end_matches("kB").trim();
    Some(kib.parse::<f64>().ok()? / 1024.0)
}

//! What makes a prompt cheap to try: templates from a folder, and replies kept from earlier runs.

use std::{
    collections::HashMap,
    fs::File,
    io::Write,
    path::{Path, PathBuf},
};

use conclave_debate::Speech;
use conclave_engine::{Finish, Reply};
use conclave_record::{Failure, Result};
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use crate::data::read_text;

/// Has this process use the templates under a folder in place of the built-in ones.
pub fn use_prompts(folder: &Path) -> Result<()> {
    let mut templates = Vec::new();
    for entry in WalkDir::new(folder) {
        let path = entry.map_err(|cause| Failure::unreadable(folder, cause))?.into_path();
        if path.extension().is_some_and(|kind| kind == "jinja") {
            templates.push((path.strip_prefix(folder).unwrap_or(&path).into(), read_text(&path)?));
        }
    }
    if templates.is_empty() {
        return Err(Failure::unreadable(folder, "it holds no .jinja file"));
    }
    conclave_debate::try_prompts(templates).map_err(Failure::bad_input)
}

/// The text, how sure the model was of it, and its tokens. None for a reply that did not fit its form.
type Kept = Option<(String, f32, usize)>;

/// Each reply under a digest of all that decides it, so that only a changed call is made again.
#[derive(Default)]
pub struct Replies {
    kept: HashMap<String, Kept>,
    file: Option<(PathBuf, File)>,
}

fn digest(model: &str, speech: &Speech) -> String {
    let Speech { messages, opening, temperature, may_repeat, given, length, pattern, .. } = speech;
    let seed = (*temperature > 0.0).then_some(speech.seed);
    let limits = (length, pattern, speech.guard.unchosen());
    let call =
        format!("{:?}", (model, messages, opening, seed, temperature, may_repeat, given, limits));
    Sha256::digest(call).iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Replies {
    /// The file has a line of JSON for each, and is made if need be.
    pub fn kept_in(path: &Path) -> Result<Self> {
        let file = File::options().append(true).create(true).open(path);
        let file = file.map_err(|cause| Failure::unwritable(path, cause))?;
        let lines = std::fs::read(path).map_err(|cause| Failure::unreadable(path, cause))?;
        let kept = serde_json::Deserializer::from_slice(&lines).into_iter::<(String, Kept)>();
        let kept = kept.collect::<serde_json::Result<_>>();
        let kept = kept.map_err(|cause| {
            Failure::unreadable(path, format!("it is no file of replies: {cause}"))
        })?;
        Ok(Self { kept, file: Some((path.into(), file)) })
    }

    pub fn has(&self, model: &str, speech: &Speech) -> bool {
        self.kept.contains_key(&digest(model, speech))
    }

    pub fn get(&self, model: &str, speech: &Speech) -> Option<Reply> {
        let (text, sureness, output_tokens) = self.kept.get(&digest(model, speech))?.clone()?;
        let finish = Finish::Ended;
        Some(Reply { text, finish, prompt_tokens: 0, cached_tokens: 0, output_tokens, sureness })
    }

    pub fn keep(&mut self, model: &str, speech: &Speech, reply: Option<Reply>) -> Result<()> {
        let kept = reply.map(|reply| (reply.text, reply.sureness, reply.output_tokens));
        let line = (digest(model, speech), kept);
        if let Some((path, file)) = &mut self.file {
            let json = format!("{}\n", serde_json::json!(line));
            file.write_all(json.as_bytes()).map_err(|cause| Failure::unwritable(path, cause))?;
        }
        self.kept.insert(line.0, line.1);
        Ok(())
    }
}

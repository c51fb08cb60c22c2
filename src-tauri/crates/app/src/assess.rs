//! What has been found out about a model on this computer: its pace, and whether it can judge.
//! Each is measured once for a file, and kept in the data folder.

use std::{fs, time::UNIX_EPOCH};

use conclave_debate::{ModelCheck, judge_check};
use conclave_engine::Pace;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use crate::{
    App, Failure, ModelStage, Result, Watch, export,
    local::Local,
    models::Meter,
    voices::{self, Voices},
};

const FILE: &str = "measured.json";

/// Tries a model on the judge's questions with known answers.
pub fn try_as_judge(voices: &mut dyn Voices, model: &str) -> Result<ModelCheck> {
    let replies = voices::replies(voices, model, &judge_check::speeches(model))?;
    Ok(judge_check::grade(model, &replies))
}

impl App {
    /// Checks a model afresh.
    pub fn check_model(&self, model: &str, watch: Watch) -> Result<ModelCheck> {
        let model = self.model_reference(model)?;
        let mut local = Local::when_free(self, watch)?;
        let check = local.check(&model, true);
        local.unload();
        check
    }

    pub(crate) fn pace(&self, model: &str, watch: Watch) -> Result<Pace> {
        let what = format!("pace on {} threads", self.threads);
        self.measured(model, &what, ModelStage::Measuring, false, watch, || {
            Local::when_free(self, watch)?.pace(model)
        })
    }

    /// `what` was last found for the model's file as it is now, or else what `measure` finds.
    pub(crate) fn measured<T: Serialize + DeserializeOwned>(
        &self,
        model: &str,
        what: &str,
        stage: ModelStage,
        afresh: bool,
        watch: Watch,
        measure: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let file = self.model_path(model, watch)?;
        let about = fs::metadata(&file).map_err(|cause| Failure::unreadable(&file, cause))?;
        let changed = about.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        let key = format!(
            "{what}: {model}, {} bytes, changed at {}",
            about.len(),
            changed.unwrap_or_default().as_secs()
        );
        // It is only a cache: one that cannot be read is begun again.
        let read = || -> Map<String, Value> {
            fs::read(self.home.path(FILE))
                .ok()
                .and_then(|bytes| serde_json::from_slice(&bytes).ok())
                .unwrap_or_default()
        };
        if let Some(known) =
            read().get(&key).filter(|_| !afresh).and_then(|known| T::deserialize(known).ok())
        {
            return Ok(known);
        }
        let mut meter = Meter::new(model, watch);
        meter.report(stage, 0, 0);
        let found = measure()?;
        meter.report(stage, 1, 1);
        let mut all = read();
        all.insert(key, serde_json::to_value(&found).map_err(Failure::failed)?);
        export::write_file(
            &self.home.folder("")?.join(FILE),
            Value::Object(all).to_string().as_bytes(),
        )?;
        Ok(found)
    }
}

//! What has been found out about a model on this computer: its pace, and whether it can judge.
//! Each is measured once for a file, and kept in the data folder.

use std::{
    fs,
    path::Path,
    time::{SystemTime, UNIX_EPOCH},
};

use conclave_debate::kinds::design::judge_check;
use conclave_engine::{Pace, Rates, Shape};
use conclave_home::write_file;
use conclave_record::{Failure, ModelCheck, ModelStage, Result};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use crate::{
    Models, Router, Watch,
    local::Local,
    meter::Meter,
    voices::{self, Voices},
};

const FILE: &str = "measured.json";
/// A smaller model spends much of its time outside its weights, and says little about larger ones.
const LEAST_TELLING_PARAMETERS: u64 = 1_000_000_000;
/// A probe can fall in a busy moment, so it is made again and the best is kept: at first after a
/// minute, and then after twice as long each time, up to a day.
const PROBE_SECONDS: [u64; 2] = [60, 24 * 60 * 60];
/// Those of two cores of an older processor, for when the probe itself fails.
const MODEST: Rates = Rates { read: 100e9, write: 17e9, write_four: 42e9 };

#[derive(Serialize, Deserialize)]
struct Probe {
    rates: Rates,
    at: u64,
    /// For how many seconds it holds.
    lasts: u64,
}

impl Probe {
    fn after(before: Option<Self>, found: Option<Rates>, at: u64) -> Self {
        let [first, most] = PROBE_SECONDS;
        let lasts =
            before.as_ref().map_or(first, |before| before.lasts.saturating_mul(2).min(most));
        let both = found.into_iter().chain(before.map(|before| before.rates));
        Self { rates: both.max_by(|a, b| a.read.total_cmp(&b.read)).unwrap_or(MODEST), at, lasts }
    }
}

fn seconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
}

/// Names a finding about a model's file as it is now.
fn key(what: &str, model: &str, file: &Path) -> Result<String> {
    let about = fs::metadata(file).map_err(|cause| Failure::unreadable(file, cause))?;
    let changed = about.modified().map_or(0, seconds);
    Ok(format!("{what}: {model}, {} bytes, changed at {changed}", about.len()))
}

pub fn checking() -> String {
    format!("check {}", judge_check::VERSION)
}

fn served_key(model: &str) -> String {
    format!("{}: {model}", checking())
}

/// Tries a model on the judge's questions with known answers.
pub fn try_as_judge(voices: &mut dyn Voices, model: &str) -> Result<ModelCheck> {
    let replies = voices::replies(voices, model, &judge_check::speeches(model))?;
    Ok(judge_check::grade(model, &replies))
}

impl Models {
    /// Checks a model afresh, and measures its pace unless that is known.
    pub fn check(&self, model: &str, watch: Watch) -> Result<ModelCheck> {
        let model = self.reference(model)?;
        if self.shape_of(&model).is_some() {
            self.pace(&model, watch)?;
        }
        let mut router = Router::when_free(self, watch)?;
        let check = router.check(&model, true);
        router.unload();
        check
    }

    /// For the model's file as it is now.
    pub(crate) fn last_check(&self, model: &str, file: &Path) -> Option<ModelCheck> {
        self.known(&key(&checking(), model, file).ok()?)
    }

    /// The server's model may have changed since.
    pub(crate) fn last_served_check(&self, model: &str) -> Option<ModelCheck> {
        self.known(&served_key(model))
    }

    pub(crate) fn remember_served(&self, check: &ModelCheck) -> Result<()> {
        self.remember(served_key(&check.model), check)
    }

    /// What a speed depends on besides the model.
    fn running_on(&self) -> String {
        format!("on {} threads, {:?}", self.threads, self.placement().processor.kind())
    }

    pub(crate) fn pace(&self, model: &str, watch: Watch) -> Result<Pace> {
        let what = format!("pace {}", self.running_on());
        self.measured(model, &what, ModelStage::Measuring, false, watch, || {
            let pace = Local::when_free(self, watch)?.pace(model)?;
            let shape = self.shape_of(model).map(|(shape, _)| shape);
            if let Some(shape) = shape.filter(|is| is.used_parameters >= LEAST_TELLING_PARAMETERS) {
                self.remember(format!("rates {}", self.running_on()), &Rates::of(&pace, &shape))?;
            }
            Ok(pace)
        })
    }

    /// A model's pace, and whether that was measured on the model itself. Else it follows from the
    /// last large model that was measured, or from a probe. Nothing is loaded.
    pub(crate) fn expected_pace(
        &self,
        model: &str,
        shape: &Shape,
        file: Option<&Path>,
    ) -> (Pace, bool) {
        let own =
            file.and_then(|file| key(&format!("pace {}", self.running_on()), model, file).ok());
        if let Some(pace) = own.and_then(|key| self.known(&key)) {
            return (pace, true);
        }
        let rates = self.known(&format!("rates {}", self.running_on()));
        (rates.unwrap_or_else(|| *self.probed.get_or_init(|| self.probe())).pace(shape), false)
    }

    fn probe(&self) -> Rates {
        let (key, at) = (format!("probe on {} threads", self.threads), seconds(SystemTime::now()));
        let probe = match self.known::<Probe>(&key) {
            Some(known) if at.abs_diff(known.at) < known.lasts => return known.rates,
            before => Probe::after(before, Rates::probe(self.threads).ok(), at),
        };
        // A look at the models makes no data folder.
        if self.home.path("").exists() {
            let _or_it_is_made_again = self.remember(key, &probe);
        }
        probe.rates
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
        let key = key(what, model, &self.model_path(model, watch)?)?;
        if let Some(known) = self.known(&key).filter(|_| !afresh) {
            return Ok(known);
        }
        let mut meter = Meter::new(model, watch);
        meter.report(stage, 0, 0);
        let found = measure()?;
        meter.report(stage, 1, 1);
        self.remember(key, &found).map(|()| found)
    }

    /// It is only a cache: one that cannot be read is begun again.
    fn findings(&self) -> Map<String, Value> {
        let bytes = fs::read(self.home.path(FILE)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    fn known<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        T::deserialize(self.findings().get(key)?).ok()
    }

    fn remember(&self, key: String, found: &impl Serialize) -> Result<()> {
        let mut all = self.findings();
        all.insert(key, serde_json::to_value(found).map_err(Failure::failed)?);
        let path = self.home.folder("")?.join(FILE);
        write_file(&path, Value::Object(all).to_string().as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_probe_from_a_busy_moment_is_soon_replaced_and_replaces_no_better_one() {
        let slow = Rates { read: MODEST.read / 5.0, ..MODEST };
        let busy = Probe::after(None, Some(slow), 0);
        assert_eq!((busy.rates.read, busy.lasts), (slow.read, 60));
        let calm = Probe::after(Some(busy), Some(MODEST), 60);
        let busy_again = Probe::after(Some(calm), Some(slow), 180);
        assert_eq!((busy_again.rates.read, busy_again.lasts), (MODEST.read, 240));
    }
}

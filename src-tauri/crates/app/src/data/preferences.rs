//! The window's settings, which are also the command line's defaults.

use std::{fs, ops::RangeInclusive};

use conclave_home::{Home, write_file};
use conclave_models::DeviceKind;
use conclave_record::{Failure, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use super::Data;

pub const FILE: &str = "preferences.json";
const ZOOM: RangeInclusive<u32> = 70..=200;
const THREADS: RangeInclusive<u16> = 1..=512;
const LEAST_MEMORY_MIB: u32 = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    System,
    Light,
    Dark,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Preferences {
    #[ts(inline)]
    pub theme: Theme,
    /// Per cent, 70 to 200.
    pub zoom: u32,
    pub notifications: bool,
    /// Whether models that can think before they answer do so.
    pub thinking: bool,
    /// The default model. Null is the best that is installed.
    pub model: Option<String>,
    /// These three apply from the next start. Null is automatic.
    #[ts(type = r#""cpu" | "cuda" | "metal" | null"#)]
    pub device: Option<DeviceKind>,
    pub threads: Option<u16>,
    pub memory_mib: Option<u32>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            theme: Theme::System,
            zoom: 100,
            notifications: true,
            thinking: false,
            model: None,
            device: None,
            threads: None,
            memory_mib: None,
        }
    }
}

impl Preferences {
    /// A setting that cannot be used has its default, so that none can keep the app from starting.
    pub(crate) fn read(home: &Home) -> Self {
        let bytes = fs::read(home.path(FILE)).unwrap_or_default();
        let mut stored: Map<String, Value> = serde_json::from_slice(&bytes).unwrap_or_default();
        stored.retain(|name, value| {
            let alone = Value::from_iter([(name.clone(), value.clone())]);
            Self::deserialize(alone).is_ok_and(|alone| alone.check().is_ok())
        });
        Self::deserialize(Value::Object(stored)).unwrap_or_default()
    }

    fn check(&self) -> Result<()> {
        Err(Failure::bad_input(if !ZOOM.contains(&self.zoom) {
            format!("the zoom goes from {} to {} per cent", ZOOM.start(), ZOOM.end())
        } else if self.threads.is_some_and(|threads| !THREADS.contains(&threads)) {
            format!("the threads go from {} to {}", THREADS.start(), THREADS.end())
        } else if self.memory_mib.is_some_and(|mib| mib < LEAST_MEMORY_MIB) {
            format!("the memory has to be at least {LEAST_MEMORY_MIB} MiB")
        } else {
            return Ok(());
        }))
    }
}

impl Data {
    pub fn preferences(&self) -> Preferences {
        Preferences::read(&self.home)
    }

    /// Whether a new session's models think.
    pub(crate) fn thinks(&self) -> bool {
        self.thinking.unwrap_or_else(|| self.preferences().thinking)
    }

    pub fn set_preferences(&self, preferences: &Preferences) -> Result<()> {
        preferences.check()?;
        let json = serde_json::to_vec_pretty(preferences).map_err(Failure::failed)?;
        write_file(&self.home.folder("")?.join(FILE), &json)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_faulty_setting_is_refused_and_spoils_no_other() {
        let folder = tempfile::TempDir::new().unwrap();
        let open = || {
            crate::App::new(crate::Options {
                home: Some(folder.path().into()),
                ..Default::default()
            })
            .unwrap()
        };
        let chosen = Preferences { theme: Theme::Dark, threads: Some(3), ..Preferences::default() };
        open().data().set_preferences(&chosen).unwrap();
        assert!(open().data().set_preferences(&Preferences { zoom: 5, ..chosen.clone() }).is_err());
        assert_eq!(
            (open().data().preferences(), open().models().computer().threads),
            (chosen.clone(), 3)
        );
        let edited = r#"{"theme": "dark", "threads": 3, "zoom": 0, "thinking": "x", "new": 1}"#;
        fs::write(folder.path().join(FILE), edited).unwrap();
        assert_eq!(open().data().preferences(), chosen);
    }
}

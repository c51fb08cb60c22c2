//! What is shown before an encounter is set up.

use conclave_debate::kinds::conversation;
use conclave_record::{Format, Kind, Result};
use serde::Serialize;
use strum::VariantArray;
use ts_rs::TS;

use super::Planner;
use crate::{personas::PersonaView, sessions::care_note};

#[derive(Debug, Clone, Serialize, TS)]
pub struct FormatView {
    pub name: String,
    pub line: String,
    pub least_seats: u32,
    pub most_seats: u32,
}

/// What to show before an encounter is set up.
#[derive(Debug, Clone, Serialize, TS)]
pub struct Intake {
    /// Where to find human help, when the question speaks of harming oneself.
    pub care: Option<String>,
    /// Whether the question is tied to the user's own situation. An encounter needs that.
    pub anchored: bool,
    /// Three thinkers who will differ on this.
    pub suggested: Vec<PersonaView>,
}

impl Planner<'_> {
    pub fn formats(&self) -> Vec<FormatView> {
        let view = |format: &Format| FormatView {
            name: format.to_string(),
            line: format.line().into(),
            least_seats: *format.seats().start() as u32,
            most_seats: *format.seats().end() as u32,
        };
        Format::VARIANTS.iter().map(view).collect()
    }

    pub fn intake(&self, question: &str, about: Option<&str>) -> Result<Intake> {
        let situation = format!("{question}\n{}", about.unwrap_or_default());
        let personas = self.personas.readable();
        let profiles = personas.iter().map(|persona| &persona.profile);
        let themes: Vec<_> =
            profiles.map(|own| format!("{}. {}", own.themes.join(", "), own.line)).collect();
        let fit = self.models.likeness(std::slice::from_ref(&situation), &themes)?.rows.concat();
        let care = care_note(Kind::Encounter, &situation);
        Ok(Intake {
            care: care.map(str::to_owned),
            anchored: conversation::is_anchored(question, about),
            suggested: conversation::suggest(&personas, &fit)
                .into_iter()
                .map(|at| self.personas.view(&personas[at].id))
                .collect(),
        })
    }
}

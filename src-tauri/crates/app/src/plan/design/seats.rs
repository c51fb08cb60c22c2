//! A config's agents as seats: each with its role's persona, its model and its briefing on tools.

use std::path::Path;

use conclave_debate::{
    Seat, Setup,
    kinds::design::config::{Agent, Config},
};
use conclave_personas::{MOST_PERSONA_BYTES, Persona};
use conclave_record::{Failure, Result};
use conclave_text as text;

use super::Planner;
use crate::data::read_text;

impl Planner<'_> {
    /// The agents', then the judge's. Paths in the config are relative to `folder`.
    pub(super) fn personas_of(
        &self,
        config: &Config,
        folder: &Path,
        notices: &mut Vec<String>,
    ) -> Result<Vec<Persona>> {
        let agents = config.agents.iter().chain([&config.judge]);
        agents.map(|agent| self.persona_of(agent, folder, notices)).collect()
    }

    pub(super) fn seat_agents(
        &self,
        setup: &mut Setup,
        config: &Config,
        personas: Vec<Persona>,
        folder: &Path,
    ) -> Result<()> {
        let mut hosted: Vec<&str> = Vec::new();
        for (agent, persona) in config.agents.iter().chain([&config.judge]).zip(personas) {
            let mut model = setup.moderator_model.clone();
            let named = agent.model.as_deref().unwrap_or_default();
            if let Some(served) = self.models.added_server_reference(named)? {
                model = served;
            } else if let Some(named) = &agent.model {
                let is_known = self.models.knows(named) && !folder.join(named).is_file();
                let is_file = !is_known && named.to_lowercase().ends_with(".gguf");
                let given = if is_file {
                    folder.join(named).to_string_lossy().into_owned()
                } else {
                    named.clone()
                };
                match is_known || is_file {
                    true => model = self.models.reference(&given)?,
                    false if hosted.contains(&named.as_str()) => {}
                    false => hosted.push(named),
                }
            }
            let twins = config.agents.iter().filter(|other| other.name == agent.name).count() > 1;
            let name =
                if twins { format!("{} ({})", agent.name, agent.id) } else { agent.name.clone() };
            let seat = Seat::new(&agent.id, persona, &model);
            setup.seats.push(Seat {
                name: text::one_line(&name),
                temperature: agent.temperature,
                ..seat
            });
        }
        let local =
            Path::new(&setup.moderator_model).file_name().unwrap_or_default().to_string_lossy();
        let notice =
            |name| format!("{name} is a hosted model. The local model {local} takes its place.");
        setup.notices.extend(hosted.into_iter().map(notice));
        Ok(())
    }

    fn persona_of(
        &self,
        agent: &Agent,
        folder: &Path,
        notices: &mut Vec<String>,
    ) -> Result<Persona> {
        let role = self
            .personas
            .role(&agent.role)
            .map_err(|failure| Failure::bad_input(format!("agent {}: {failure}", agent.id)));
        match agent.system_prompt_path.as_ref().map(|path| read_text(&folder.join(path))) {
            Some(Ok(prompt)) if prompt.len() > MOST_PERSONA_BYTES => {
                Err(Failure::bad_input(format!(
                    "agent {}: its prompt file is longer than {MOST_PERSONA_BYTES} bytes",
                    agent.id
                )))
            }
            Some(Ok(prompt)) => {
                let card = text::plain(&prompt).trim().to_owned();
                Ok(Persona {
                    card,
                    sections: Vec::new(),
                    ..role.or_else(|_| self.personas.role("generalist"))?
                })
            }
            Some(Err(failure)) => {
                notices
                    .push(format!("Agent {} keeps the prompt of its role: {failure}.", agent.id));
                role
            }
            None => role,
        }
    }
}

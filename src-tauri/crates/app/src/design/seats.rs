//! A config's agents as seats: each with its role's persona, its model and its briefing on tools.

use std::path::Path;

use conclave_debate::{Design, MOST_PERSONA_BYTES, Persona, Setup, TOOLS, text};

use crate::{
    App, Failure, PersonaView, Result,
    config::{Agent, Config},
    personas, planned, read_text,
};

const ROLES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/roles.rs"));
/// Hints name it even where the config does not list it.
const WEB_SEARCH: &str = "web_search";

fn built_in(role: &str) -> Option<Persona> {
    let (id, source) = ROLES.iter().find(|known| known.0.eq_ignore_ascii_case(role))?;
    Some(Persona::parse(id, source).expect("the built-in roles parse"))
}

impl App {
    pub fn roles(&self) -> Vec<PersonaView> {
        let roles = ROLES.iter().filter_map(|role| built_in(role.0));
        roles
            .map(|role| PersonaView { built_in: true, ..personas::view(&role.id, role.profile) })
            .collect()
    }

    /// Any persona can be a role, and the user's own wins over a built-in role of the same name.
    pub(crate) fn role(&self, role: &str) -> Result<Persona> {
        match self.persona_id(role) {
            Ok(id) => self.read_persona(&id),
            Err(_) => built_in(role).ok_or_else(|| {
                let roles: Vec<_> = ROLES.iter().map(|known| known.0).collect();
                Failure::bad_input(format!(
                    "{}, or any persona",
                    Failure::unknown("role", role, &roles)
                ))
            }),
        }
    }

    /// The agents, then the judge. Paths in the config are relative to `folder`.
    pub(super) fn seat_agents(
        &self,
        setup: &mut Setup,
        config: &Config,
        folder: &Path,
    ) -> Result<()> {
        let mut hosted: Vec<&str> = Vec::new();
        for agent in config.agents.iter().chain([&config.judge]) {
            let persona = self.persona_of(agent, folder, &mut setup.notices)?;
            let mut model = setup.moderator_model.clone();
            let named = agent.model.as_deref().unwrap_or_default();
            if let Some(served) = self.added_server_reference(named)? {
                model = served;
            } else if let Some(named) = &agent.model {
                let is_known = self.knows_model(named) && !folder.join(named).is_file();
                let is_file = !is_known && named.to_lowercase().ends_with(".gguf");
                let given = if is_file {
                    folder.join(named).to_string_lossy().into_owned()
                } else {
                    named.clone()
                };
                match is_known || is_file {
                    true => model = self.model_reference(&given)?,
                    false if hosted.contains(&named.as_str()) => {}
                    false => hosted.push(named),
                }
            }
            let twins = config.agents.iter().filter(|other| other.name == agent.name).count() > 1;
            let name =
                if twins { format!("{} ({})", agent.name, agent.id) } else { agent.name.clone() };
            let seat = planned::seat(&agent.id, &text::one_line(&name), persona, model);
            setup.seats.push(conclave_debate::Seat { temperature: agent.temperature, ..seat });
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
                    ..role.or_else(|_| self.role("generalist"))?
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

/// A tool that does not exist offline is reported once and kept out of the briefing, as is a hint
/// that names it.
pub fn brief_on_tools(design: &mut Design, config: &Config, notices: &mut Vec<String>) {
    let described = |(name, line): (&str, &str)| {
        let own = config.tools.iter().find(|tool| tool.0 == name && !tool.1.is_empty());
        (name.to_owned(), text::one_line(own.map_or(line, |tool| &tool.1)))
    };
    design.tools = TOOLS.map(described).into();
    let names = |hint: &str, tool: &str| text::mentions(hint, &[&text::words(tool).join(" ")]);
    let hints = || config.agents.iter().map(|agent| agent.tool_hints.as_deref());
    let mut missing: Vec<_> = config.tools.iter().map(|tool| &*tool.0).collect();
    missing.extend(hints().flatten().any(|hint| names(hint, WEB_SEARCH)).then_some(WEB_SEARCH));
    missing.retain(|name| TOOLS.iter().all(|tool| tool.0 != *name));
    missing.sort_unstable();
    missing.dedup();
    let usable = |hint: &&str| !missing.iter().any(|tool| names(hint, tool));
    design.tool_hints = hints().map(|hint| hint.filter(usable).map(text::plain)).collect();
    if !missing.is_empty() {
        notices.push(format!(
            "Unavailable offline, and left out of the briefings with any hint that names one: {}.",
            missing.join(", ")
        ));
    }
}

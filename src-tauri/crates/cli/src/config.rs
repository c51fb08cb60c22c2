//! Makes a design debate's config, one question at a time.

use std::{path::Path, str::FromStr};

use conclave_app::{AgentDraft, ConfigDraft, Failure, Result};

use crate::{Context, print};

/// With no `place`, it becomes the user's default.
pub fn make(context: &Context, place: Option<&Path>) -> Result<()> {
    if !context.keyboard.is_there() {
        return Err(Failure::bad_input(
            "a config is made by answering questions, and there is no terminal to ask them in",
        ));
    }
    let roles = context.app.personas().roles();
    print::note("Press Enter to keep what is in brackets. Any persona can be a role. Built in:");
    roles.iter().for_each(|role| print::note(&format!("  {:13} {}", role.id, role.line)));
    let roles = [roles, context.app.personas().list()].concat();
    let mut draft = ConfigDraft::default();
    loop {
        let known: Vec<_> = draft.agents.iter().map(|agent| agent.role.as_str()).collect();
        let wanted: String = ask(context, "The agents' roles, with commas", known.join(", "))?;
        let mut earlier = std::mem::take(&mut draft.agents);
        for role in wanted.split(',').map(str::trim).filter(|role| !role.is_empty()) {
            let twins = draft.agents.iter().filter(|agent| agent.role == role).count();
            let number = if twins == 0 { String::new() } else { format!("-{}", twins + 1) };
            let name =
                roles.iter().find(|known| known.id == role).map_or(role, |known| &known.name);
            let mut agent = match earlier.iter().position(|agent| agent.role == role) {
                Some(at) => earlier.remove(at),
                None => AgentDraft {
                    id: format!("{}{number}", role.replace(' ', "-")),
                    name: format!("{name}{number}"),
                    role: role.into(),
                },
            };
            agent.name = ask(context, &format!("The name of the {role} agent"), agent.name)?;
            agent.id = ask(context, "Its id, which names its files", agent.id)?;
            draft.agents.push(agent);
        }
        draft.judge_instructions =
            ask(context, "Further instructions for the judge", draft.judge_instructions)?;
        draft.max_rounds = ask(context, "The most rounds", draft.max_rounds)?;
        draft.threshold =
            ask(context, "The confidence that ends the debate, from 0 to 1", draft.threshold)?;
        draft.criteria = ask(context, "The criteria of convergence", draft.criteria)?;
        let asks = String::from(if draft.clarifications { "yes" } else { "no" });
        let asks = ask(context, "May the agents ask you questions first?", asks)?;
        draft.clarifications = asks.starts_with(['y', 'Y']);
        let failure = match context.app.planner().save_config(place, &draft) {
            Ok(path) => return print::line(&format!("Saved as {}", path.display())),
            Err(failure) => failure,
        };
        if !context.keyboard.agrees(&format!("{failure}\nGo through your answers again?"))? {
            return Err(failure);
        }
    }
}

fn ask<T: FromStr + ToString>(context: &Context, question: &str, known: T) -> Result<T> {
    loop {
        let typed = context.keyboard.require(&format!("{question} [{}]", known.to_string()))?;
        match typed.parse() {
            _ if typed.is_empty() => return Ok(known),
            Ok(value) => return Ok(value),
            Err(_) => print::note("That has to be a number."),
        }
    }
}

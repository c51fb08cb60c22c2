//! A config that the user makes step by step.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::Config;

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct AgentDraft {
    pub id: String,
    pub name: String,
    pub role: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct ConfigDraft {
    pub agents: Vec<AgentDraft>,
    pub judge_instructions: String,
    pub max_rounds: u32,
    /// From 0 to 1.
    pub threshold: f32,
    /// Empty for the built-in criteria.
    pub criteria: String,
    pub clarifications: bool,
}

impl Default for ConfigDraft {
    fn default() -> Self {
        let config = Config::default();
        let agents = config.agents.into_iter();
        Self {
            agents: agents
                .map(|agent| AgentDraft { id: agent.id, name: agent.name, role: agent.role })
                .collect(),
            judge_instructions: config.extra_instructions,
            max_rounds: config.max_rounds,
            threshold: config.threshold,
            criteria: config.criteria.unwrap_or_default(),
            clarifications: config.clarifications,
        }
    }
}

impl ConfigDraft {
    /// The text of a `debate-config.json`, or the reason why that could not be read again.
    pub fn to_json(&self) -> Result<String, String> {
        // Through text, since 0.8 widened to 64 bits is 0.800000011920929.
        let threshold = self.threshold.to_string();
        let threshold = threshold.parse().unwrap_or(Value::String(threshold));
        let mut file = json!({
            "agents": self.agents,
            "judge": { "extra_instructions": self.judge_instructions.trim() },
            "convergence": { "max_rounds": self.max_rounds, "judge_threshold": threshold },
            "clarifications": { "enabled": self.clarifications },
        });
        if !self.criteria.trim().is_empty() {
            file["convergence"]["criteria"] = self.criteria.trim().into();
        }
        // The user has not seen this text, so its line numbers would not help.
        let config = super::json::parse(&format!("{file:#}"), Config::read)
            .map_err(|fault| fault.message)?;

        // Other tools read this file too, so what was left to defaults is spelled out.
        let identity = |agent: &super::Agent| json!({ "id": agent.id, "name": agent.name, "role": agent.role });
        file["agents"] = config.agents.iter().map(identity).collect();
        file["judge"] = identity(&config.judge);
        file["judge"]["extra_instructions"] = config.extra_instructions.into();
        file["clarifications"]["max_iterations_per_agent"] = config.batches.into();
        Ok(format!("{file:#}\n"))
    }
}

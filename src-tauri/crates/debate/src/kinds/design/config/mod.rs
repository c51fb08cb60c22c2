//! `debate-config.json`, in its own schema and in that of the sibling tool, which has a `debate`
//! object.

mod agents;
pub mod answers;
mod draft;
mod json;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

pub use draft::{AgentDraft, ConfigDraft};
use json::{Node, Result};

/// Of a design debate.
pub const MOST_ROUNDS: u32 = 30;
const MOST_BATCHES: u32 = 20;
const MOST_QUESTIONS: u32 = 50;
/// The sibling tool's settings that mean nothing here.
const WITHOUT_EFFECT: [&str; 9] = [
    "orchestratorType",
    "synthesisMethod",
    "includeFullHistory",
    "timeoutPerRound",
    "summarization",
    "summaryPromptPath",
    "clarificationPromptPath",
    "toolCallLimit",
    "tools",
];

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Agent {
    /// Unique whatever its case, and safe as a file name.
    pub id: String,
    pub name: String,
    /// In lower case: a built-in role, or else the name of a persona.
    pub role: String,
    pub model: Option<String>,
    pub provider: Option<String>,
    pub temperature: Option<f32>,
    pub system_prompt_path: Option<String>,
    pub tool_hints: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Config {
    /// Only those that are enabled.
    pub agents: Vec<Agent>,
    pub judge: Agent,
    pub extra_instructions: String,
    pub max_rounds: u32,
    /// From 0 to 1.
    pub threshold: f32,
    /// Every round is held, whatever the judge finds.
    pub fixed: bool,
    pub criteria: Option<String>,
    pub clarifications: bool,
    /// Of questions, for each agent.
    pub batches: u32,
    pub questions_per_batch: Option<u32>,
    /// Each one's name and description.
    pub tools: Vec<(String, String)>,
    /// What the file holds that was passed over.
    pub notices: Vec<String>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            agents: agents::built_in(),
            judge: agents::built_in_judge(),
            extra_instructions: String::new(),
            max_rounds: 6,
            threshold: 0.8,
            fixed: false,
            criteria: None,
            clarifications: true,
            batches: 3,
            questions_per_batch: None,
            tools: Vec::new(),
            notices: Vec::new(),
        }
    }
}

impl Config {
    /// The error reads after "cannot read FILE: ".
    pub fn parse(text: &str) -> std::result::Result<Self, String> {
        json::parse(text, Self::read).map_err(|fault| fault.to_string())
    }

    fn read(root: &Node) -> Result<Self> {
        if !root.is_object() {
            return Err(root.mismatch("an object in { }"));
        }
        let default = Self::default();
        let (agents, judge) = agents::read(root)?;
        let (convergence, debate) = (root.get("convergence")?, root.get("debate")?);
        let ending = debate.get("terminationCondition")?;
        let asking = root.get("clarifications")?;
        let (switch, cap) = match asking.is_object() {
            true => (asking.get("enabled")?, asking.get("max_iterations_per_agent")?),
            false => (asking.clone(), asking.absent()),
        };
        let max_rounds = agreed(convergence.get("max_rounds")?, debate.get("rounds")?, |node| {
            node.count(1..=MOST_ROUNDS)
        })?;
        let threshold =
            agreed(convergence.get("judge_threshold")?, ending.get("threshold")?, threshold)?;
        let batches = agreed(cap, debate.get("clarificationsMaxIterations")?, |node| {
            node.count(0..=MOST_BATCHES)
        })?;
        let questions_per_batch =
            debate.get("clarificationsMaxPerAgent")?.count(0..=MOST_QUESTIONS)?;
        let asks = agreed(switch, debate.get("interactiveClarifications")?, Node::boolean)?
            .unwrap_or(!debate.is_present());
        let fixed = ending.get("type")?.read("fixed, convergence or quality", |kind| {
            let kind = kind.to_lowercase();
            ["fixed", "convergence", "quality"].contains(&&*kind).then_some(kind == "fixed")
        })?;
        Ok(Self {
            agents,
            judge,
            extra_instructions: root.get("judge")?.get("extra_instructions")?.prose()?,
            max_rounds: max_rounds.unwrap_or(default.max_rounds),
            threshold: threshold.unwrap_or(default.threshold),
            fixed: fixed.unwrap_or(default.fixed),
            criteria: given(convergence.get("criteria")?)?,
            clarifications: asks && batches != Some(0) && questions_per_batch != Some(0),
            batches: batches.unwrap_or(default.batches),
            questions_per_batch,
            tools: root.get("tools")?.items().iter().map(tool).collect::<Result<_>>()?,
            // Last, when every known field has been read.
            notices: notices(root),
        })
    }
}

fn given(prose: Node) -> Result<Option<String>> {
    Ok(Some(prose.prose()?).filter(|text| !text.is_empty()))
}

/// A setting that each schema has a field for.
fn agreed<'a, T: PartialEq>(
    own: Node<'a>,
    sibling: Node<'a>,
    read: impl Fn(&Node<'a>) -> Result<Option<T>>,
) -> Result<Option<T>> {
    let Node { path, line, .. } = &own;
    match (read(&own)?, read(&sibling)?) {
        (Some(a), Some(b)) if a != b => {
            Err(sibling.fault(format!("disagrees with `{path}` on line {line}; keep one of them")))
        }
        (a, b) => Ok(a.or(b)),
    }
}

/// The own schema counts to 1 and the sibling's to 100, but people write either in both.
fn threshold(node: &Node) -> Result<Option<f32>> {
    let read = node.read("a fraction such as 0.8 or a percentage such as 80", |text| {
        Some((json::number(text.strip_suffix('%').unwrap_or(text), 100.0)?, text.ends_with('%')))
    })?;
    let Some((number, is_percentage)) = read else { return Ok(None) };
    let counts_to_100 = node.path.to_lowercase().starts_with("debate");
    let is_ambiguous = if counts_to_100 { number == 1.0 } else { number > 1.0 && number <= 10.0 };
    if is_ambiguous && !is_percentage {
        return Err(node.fault(format!(
            "is {number}, on a scale that is unclear; write a percentage such as \"80%\""
        )));
    }
    Ok(Some((if is_percentage || number > 1.0 { number / 100.0 } else { number }) as f32))
}

fn tool(tool: &Node) -> Result<(String, String)> {
    let (name, description) = match tool.is_object() {
        true => (tool.get("name")?.text()?, tool.get("description")?.prose()?),
        false => (tool.text()?, String::new()),
    };
    Ok((name.ok_or_else(|| tool.fault("has no `name`"))?, description))
}

fn notices(tree: &Node) -> Vec<String> {
    let (mut notices, mut idle) = (Vec::new(), BTreeSet::new());
    for node in tree.unread() {
        match WITHOUT_EFFECT.iter().find(|known| json::is_same_key(known, node.key)) {
            Some(known) => idle.extend([*known]),
            None => notices.push(node.fault("is not a known field and was ignored").to_string()),
        }
    }
    if !idle.is_empty() {
        let idle = conclave_text::listed(&Vec::from_iter(idle));
        notices.push(format!("these settings have no effect in Conclave: {idle}"));
    }
    notices
}

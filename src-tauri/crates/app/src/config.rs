//! `debate-config.json`, in its own schema and in that of the sibling tool, which has a `debate`
//! object.

mod agents;
mod draft;
pub mod json;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use conclave_debate::MOST_DESIGN_ROUNDS;
pub use draft::{AgentDraft, ConfigDraft};
use json::{Node, Object, Result};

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
        Self::read(text).map_err(|fault| fault.to_string())
    }

    fn read(text: &str) -> Result<Self> {
        let tree = json::parse(text)?;
        let root = tree.object()?;
        let default = Self::default();
        let (agents, judge) = agents::read(root)?;
        let (convergence, debate) = (root.section("convergence")?, root.section("debate")?);
        let ending = debate.section("terminationCondition")?;
        let (switch, asking) = match root.get("clarifications")? {
            Some(switch) if switch.object().is_err() => (Some(switch), Object::EMPTY),
            _ => {
                let asking = root.section("clarifications")?;
                (asking.get("enabled")?, asking)
            }
        };
        let max_rounds = agreed(convergence.get("max_rounds")?, debate.get("rounds")?, |node| {
            node.count(1..=MOST_DESIGN_ROUNDS)
        })?;
        let threshold =
            agreed(convergence.get("judge_threshold")?, ending.get("threshold")?, threshold)?;
        let batches = agreed(
            asking.get("max_iterations_per_agent")?,
            debate.get("clarificationsMaxIterations")?,
            |node| node.count(0..=MOST_BATCHES),
        )?;
        let questions_per_batch =
            debate.read("clarificationsMaxPerAgent", |node| node.count(0..=MOST_QUESTIONS))?;
        let asks = agreed(switch, debate.get("interactiveClarifications")?, Node::boolean)?
            .unwrap_or(root.get("debate")?.is_none());
        Ok(Self {
            agents,
            judge,
            extra_instructions: (root.section("judge")?.read("extra_instructions", Node::prose)?)
                .unwrap_or_default(),
            max_rounds: max_rounds.unwrap_or(default.max_rounds),
            threshold: threshold.unwrap_or(default.threshold),
            fixed: ending.read("type", is_fixed)?.unwrap_or(default.fixed),
            criteria: convergence.read("criteria", Node::prose)?.filter(|text| !text.is_empty()),
            clarifications: asks && batches != Some(0) && questions_per_batch != Some(0),
            batches: batches.unwrap_or(default.batches),
            questions_per_batch,
            tools: root.read("tools", tools)?.unwrap_or_default(),
            // Last, when every known field has been read.
            notices: notices(&tree),
        })
    }
}

/// A setting that each schema has a field for.
fn agreed<T: PartialEq>(
    own: Option<&Node>,
    sibling: Option<&Node>,
    read: impl Fn(&Node) -> Result<T>,
) -> Result<Option<T>> {
    if let (Some(own), Some(sibling)) = (own, sibling)
        && read(own)? != read(sibling)?
    {
        let (path, line) = (&own.path, own.line);
        return Err(
            sibling.fault(format!("disagrees with `{path}` on line {line}; keep one of them"))
        );
    }
    own.or(sibling).map(read).transpose()
}

/// The own schema counts to 1 and the sibling's to 100, but people write either in both.
fn threshold(node: &Node) -> Result<f32> {
    let wanted = "a fraction such as 0.8 or a percentage such as 80";
    let text = node.text().map_err(|_| node.mismatch(wanted))?;
    let percentage = text.strip_suffix('%');
    let number = json::number(percentage.unwrap_or(&text));
    let number =
        number.filter(|n| (0.0..=100.0).contains(n)).ok_or_else(|| node.mismatch(wanted))?;
    let counts_to_100 = node.path.to_lowercase().starts_with("debate");
    let is_ambiguous = if counts_to_100 { number == 1.0 } else { number > 1.0 && number <= 10.0 };
    if is_ambiguous && percentage.is_none() {
        return Err(node.fault(format!(
            "is {text}, on a scale that is unclear; write a percentage such as \"80%\""
        )));
    }
    Ok((if percentage.is_some() || number > 1.0 { number / 100.0 } else { number }) as f32)
}

fn is_fixed(node: &Node) -> Result<bool> {
    match node.text()?.to_lowercase().as_str() {
        "fixed" => Ok(true),
        "convergence" | "quality" => Ok(false),
        _ => Err(node.mismatch("fixed, convergence or quality")),
    }
}

fn tools(list: &Node) -> Result<Vec<(String, String)>> {
    let each = list.items().into_iter().map(|tool| match tool.object() {
        Ok(fields) => Ok((
            fields.read("name", Node::text)?.ok_or_else(|| tool.fault("has no `name`"))?,
            fields.read("description", Node::prose)?.unwrap_or_default(),
        )),
        Err(_) => Ok((tool.text()?, String::new())),
    });
    each.collect()
}

fn notices(tree: &Node) -> Vec<String> {
    let (mut notices, mut idle) = (Vec::new(), BTreeSet::new());
    for (key, node) in tree.unread() {
        match WITHOUT_EFFECT.iter().find(|known| json::is_same_key(known, key)) {
            Some(known) => idle.extend([*known]),
            None => notices.push(node.fault("is not a known field and was ignored").to_string()),
        }
    }
    if !idle.is_empty() {
        let idle = conclave_debate::text::listed(&Vec::from_iter(idle));
        notices.push(format!("these settings have no effect in Conclave: {idle}"));
    }
    notices
}

//! The agents and the judge of a config.

use conclave_text as text;

use super::json::{self, Node, Result};
use super::{Agent, given};

const FEWEST_AGENTS: usize = 2;
const MOST_AGENTS: usize = 8;
/// A critique's file name holds two ids, and file systems allow 255 bytes.
const MOST_ID_BYTES: usize = 100;
/// `summary.md` lies among the agents' own files, and the others speak in every session.
const RESERVED_IDS: [&str; 3] = ["summary", "moderator", "user"];
const GENERALIST: &str = "generalist";
/// Each built-in role with its name.
pub const ROLES: [(&str, &str); 7] = [
    ("architect", "System Architect"),
    ("security", "Security Engineer"),
    ("performance", "Performance Engineer"),
    ("kiss", "Simplicity Advocate"),
    ("testing", "Test Engineer"),
    ("datamodeling", "Data Modeler"),
    (GENERALIST, "Generalist"),
];
/// Of the built-in agents, who take the first roles.
const IDS: [&str; 4] = ["arch", "sec", "perf", "kiss"];

pub fn built_in() -> Vec<Agent> {
    IDS.iter().zip(ROLES).map(|(id, (role, name))| agent(id, name, role)).collect()
}

pub fn built_in_judge() -> Agent {
    agent("judge", "Technical Judge", GENERALIST)
}

fn agent(id: &str, name: &str, role: &str) -> Agent {
    Agent { id: id.into(), name: name.into(), role: role.into(), ..Agent::default() }
}

/// An agent whose id and name are only suggestions, unless the file gives them.
struct Listed<'a> {
    agent: Agent,
    id: Option<Node<'a>>,
    is_named: bool,
}

impl From<Agent> for Listed<'_> {
    fn from(agent: Agent) -> Self {
        Self { agent, id: None, is_named: false }
    }
}

/// The enabled agents, and the judge.
pub fn read(root: &Node) -> Result<(Vec<Agent>, Agent)> {
    let mut all = enabled(&root.get("agents")?)?;
    let mut judge = listed(&root.get("judge")?)?;
    let default = built_in_judge();
    if judge.id.is_none() {
        judge.agent.id = default.id;
    }
    if !judge.is_named && judge.agent.role == default.role {
        judge.agent.name = default.name;
    }
    all.push(judge);
    check_ids(&all)?;
    tell_apart(&mut all);

    let mut agents: Vec<_> = all.into_iter().map(|listed| listed.agent).collect();
    let extras = root.get("agents_config")?;
    for agent in &mut agents {
        agent.tool_hints = given(extras.find(|id| is_same(id, &agent.id))?.get("tool_hints")?)?;
    }
    let is_idle = |extra: &&Node| !agents.iter().any(|agent| is_same(extra.key, &agent.id));
    extras.children().iter().filter(is_idle).for_each(Node::pass_over);
    let judge = agents.pop().unwrap_or_else(built_in_judge);
    Ok((agents, judge))
}

fn enabled<'a>(list: &Node<'a>) -> Result<Vec<Listed<'a>>> {
    if !list.is_present() {
        return Ok(built_in().into_iter().map(Listed::from).collect());
    }
    if list.is_object() {
        return Err(list.mismatch("a list in [ ]"));
    }
    let mut agents = Vec::new();
    for item in list.items() {
        match item.is_object() {
            true if item.get("enabled")?.boolean()? == Some(false) => item.pass_over(),
            true => agents.push(listed(&item)?),
            false => agents.push(in_role(&item.text()?.unwrap_or_default()).into()),
        }
    }
    let count = agents.len();
    if !(FEWEST_AGENTS..=MOST_AGENTS).contains(&count) {
        let wanted = format!("{FEWEST_AGENTS} to {MOST_AGENTS} enabled agents");
        return Err(list.fault(format!("has to hold {wanted}, not {count}")));
    }
    Ok(agents)
}

fn listed<'a>(fields: &Node<'a>) -> Result<Listed<'a>> {
    let text = |key| fields.get(key)?.text();
    let (id, name) = (text("id")?, text("name")?);
    let implied = [&id, &name].into_iter().flatten().find_map(|text| built_in_role(text));
    let role = text("role")?;
    let default = in_role(role.as_deref().unwrap_or(implied.map_or(GENERALIST, |(role, _)| role)));
    let is_named = name.is_some();
    let agent = Agent {
        id: id.unwrap_or(default.id),
        name: name.unwrap_or(default.name),
        role: default.role,
        model: text("model")?,
        provider: text("provider")?,
        temperature: fields
            .get("temperature")?
            .read("a number from 0 to 2", |text| Some(json::number(text, 2.0)? as f32))?,
        system_prompt_path: given(fields.get("systemPromptPath")?)?,
        tool_hints: None,
    };
    Ok(Listed { agent, id: Some(fields.get("id")?).filter(Node::is_present), is_named })
}

/// By the role itself, its name, or the id of the built-in agent that has it.
fn built_in_role(text: &str) -> Option<(&'static str, &'static str)> {
    let is_meant = |other: &str| json::is_same_key(text, other);
    let by_id = IDS.iter().position(|id| is_meant(id)).map(|at| ROLES[at]);
    ROLES.into_iter().find(|(role, name)| is_meant(role) || is_meant(name)).or(by_id)
}

fn in_role(role: &str) -> Agent {
    if let Some((role, name)) = built_in_role(role) {
        return agent(role, name, role);
    }
    let words: Vec<_> =
        role.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let id = words.join("-").to_lowercase().replace(|c| !is_in_id(c), "");
    let id = if id.is_empty() || id.len() > MOST_ID_BYTES { "agent" } else { &id };
    let name: Vec<_> = role.split([' ', '-', '_']).map(text::capitalised).collect();
    agent(id, &name.join(" "), &role.to_lowercase())
}

fn is_in_id(c: char) -> bool {
    c.is_alphanumeric() || c == '-' || c == '_'
}

fn is_same(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}

fn is_reserved(id: &str) -> bool {
    RESERVED_IDS.iter().any(|reserved| is_same(reserved, id))
}

fn check_ids(all: &[Listed]) -> Result<()> {
    let given: Vec<_> =
        all.iter().filter_map(|listed| Some((listed.id.as_ref()?, &listed.agent.id))).collect();
    for (at, (node, id)) in given.iter().enumerate() {
        let problem = if !id.chars().all(is_in_id) {
            "but an id holds only letters, digits, - and _".to_owned()
        } else if id.len() > MOST_ID_BYTES {
            format!("which is too long to name a file; the limit is {MOST_ID_BYTES} bytes")
        } else if is_reserved(id) {
            "which Conclave keeps for its own use; choose another id".to_owned()
        } else if let Some((twin, _)) = given[..at].iter().find(|(_, other)| is_same(other, id)) {
            format!("like `{}`; ids have to differ, in more than their case", twin.path)
        } else {
            continue;
        };
        return Err(node.fault(format!("is \"{}\", {problem}", json::shown(id))));
    }
    Ok(())
}

/// Numbers each suggested id or name that another agent was given, or took first.
fn tell_apart(all: &mut [Listed]) {
    for at in 0..all.len() {
        let others = || all.iter().enumerate().filter(|(other, _)| *other != at);
        let id = text::numbered(&all[at].agent.id, '-', |id| {
            is_reserved(id)
                || others().any(|(place, other)| {
                    (place < at || other.id.is_some()) && is_same(&other.agent.id, id)
                })
        });
        let name = text::numbered(&all[at].agent.name, ' ', |name| {
            others().any(|(place, other)| {
                (place < at || other.is_named) && is_same(&other.agent.name, name)
            })
        });
        all[at].agent.id = id;
        if !all[at].is_named {
            all[at].agent.name = name;
        }
    }
}

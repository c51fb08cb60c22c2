//! A design debate's setup: what it takes from its config, and which documents go into the prompt.

use conclave_record::Result;
use conclave_text as text;

use super::{Design, config::Config, tools::TOOLS};
use crate::setup::{Setup, WorkFile, refuse};

/// In tokens: a persona and its task, and the longest that a small model's design can be.
const TASK_ROOM: usize = 450;
const DESIGN_ROOM: usize = 440;
/// No tokenizer makes fewer tokens of a text than one for this many bytes.
const BYTES_PER_TOKEN: usize = 10;

const BATCH_QUESTIONS: u32 = 3;
const MOST_BATCH_QUESTIONS: u32 = 10;

/// Hints name it even where the config does not list it.
const WEB_SEARCH: &str = "web_search";

impl Design {
    /// With no documents yet.
    pub fn of(config: &Config, setup: &mut Setup) -> Self {
        let mut design = Self {
            extra_instructions: text::plain(&config.extra_instructions).trim().to_owned(),
            criteria: text::plain(config.criteria.as_deref().unwrap_or(super::CRITERIA)),
            threshold: config.threshold,
            fixed: config.fixed,
            batches: if config.clarifications && setup.asks { config.batches } else { 0 },
            batch_questions: config
                .questions_per_batch
                .unwrap_or(BATCH_QUESTIONS)
                .min(MOST_BATCH_QUESTIONS),
            ..Self::default()
        };
        brief_on_tools(&mut design, config, &mut setup.notices);
        design
    }
}

/// A tool that does not exist offline is reported once and kept out of the briefing, as is a hint
/// that names it.
fn brief_on_tools(design: &mut Design, config: &Config, notices: &mut Vec<String>) {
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

pub(super) fn check(setup: &Setup) -> Result<()> {
    if text::words(&setup.question).is_empty() {
        return refuse("the problem is empty. Describe what is to be designed");
    }
    Ok(())
}

/// Puts in the prompt the documents that fit, the shortest first.
pub fn fit_documents(
    design: &mut Design,
    setup: &Setup,
    documents: &[WorkFile],
    context: usize,
    tokens: &dyn Fn(&str) -> usize,
) -> Result<()> {
    // The requirements repeat much of the problem.
    let problem = tokens(&setup.situation()) * 5 / 3;
    let longest =
        if setup.seats.iter().any(|seat| seat.capable) { 2 * DESIGN_ROOM } else { DESIGN_ROOM };
    let longest = setup.turn_tokens.map_or(longest, |cap| longest.min(cap as usize));
    let least = problem + TASK_ROOM + longest;
    if least > context {
        return refuse(format!(
            "this problem needs a context of at least {least} tokens, and the context holds {context}. Use a larger one, or move detail from the problem into context files"
        ));
    }
    // The judge has every design before it.
    let room = (context / 2)
        .min(context.saturating_sub(least + longest * (setup.seats.len() - 1) * 2 / 3));
    let mut shortest: Vec<_> = documents.iter().collect();
    shortest.sort_by_key(|document| document.text.len());
    let mut used = 0;
    for document in
        shortest.into_iter().take_while(|document| document.text.len() <= room * BYTES_PER_TOKEN)
    {
        let size = tokens(&document.text) + tokens(&document.name) + 6;
        if used + size > room {
            break;
        }
        used += size;
        design.read.push(document.clone());
    }
    design.read.sort_by(|a, b| a.name.cmp(&b.name));
    design.files = documents.iter().map(|document| document.name.clone()).collect();
    design.prefix_tokens = problem + used;
    Ok(())
}

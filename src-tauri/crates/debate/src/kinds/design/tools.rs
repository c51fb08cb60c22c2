//! An agent's look into the context files that did not fit in its prompt.

use std::{collections::BTreeSet, ops::Range};

use conclave_record::{Hit, Phase, Query};
use conclave_text as text;
use minijinja::context;

use super::Debate;
use crate::{
    prompt::{Form, Scope, Thread, Words},
    script::{Consult, Script},
};

/// The tools that exist offline, each with its description.
pub const TOOLS: [(&str, &str); 3] = [
    ("context_search", "finds passages in the context files"),
    ("file_read", "reads one context file"),
    ("list_files", "lists a folder of the context"),
];
const MOST_CALLS: usize = 3;
/// A listing holds at most this many names, and so does a choice among names.
const LISTED: usize = 30;
const ROOT: &str = "./";

/// What an agent has learnt so far.
struct Visit {
    agent: usize,
    /// The requirement that it has in mind.
    about: String,
    files: BTreeSet<String>,
    folders: BTreeSet<String>,
    hits: Vec<Hit>,
    found: Words,
}

impl Debate<'_> {
    pub(super) fn has_tools(&self) -> bool {
        self.design.read.len() < self.design.files.len()
    }

    /// What a search need not find.
    pub(super) fn in_prompt(&self) -> Vec<(String, Range<usize>)> {
        self.design.read.iter().map(|file| (file.name.clone(), 0..file.text.len())).collect()
    }

    /// Up to three calls, of which the first is a search. Returns all that they found.
    pub(super) async fn use_tools(
        &self,
        script: &mut Script<'_>,
        agent: usize,
        focus: usize,
    ) -> Words {
        let mut visit = Visit {
            agent,
            about: self.requirements[focus].text.clone(),
            files: BTreeSet::new(),
            folders: BTreeSet::from([ROOT.into()]),
            hits: Vec::new(),
            found: Words::default(),
        };
        for call in 0..if self.has_tools() { MOST_CALLS } else { 0 } {
            let mut thread = self.thread();
            thread.exhibit("From the context files", &self.amended_hits(&visit.found));
            let possible = [true, !visit.files.is_empty(), !visit.folders.is_empty()];
            let tools = TOOLS.iter().zip(possible).filter(|tool| tool.1).map(|(tool, _)| tool.0);
            let options: Vec<_> = tools.chain(["done"]).map(str::to_owned).collect();
            let options = if call == 0 { &options[..1] } else { &options };
            let place = script.work_place(agent, Phase::Tool);
            let wording = self.wording(agent, "tool", context! { options => options.to_vec() });
            let tool = script.pick(place, &thread, wording, options).await.map(|at| &*options[at]);
            let made = match tool {
                Some("context_search") => self.search(script, &thread, &mut visit).await,
                Some("file_read") => self.read(script, &thread, &mut visit).await,
                Some("list_files") => self.list(script, &thread, &mut visit).await,
                _ => None,
            };
            let Some((tool, outcome)) = tool.zip(made) else { break };
            let place = script.seat_place(agent, Phase::Tool, Some(tool));
            script.remark(place, &outcome).await;
        }
        self.amended_hits(&visit.found)
    }

    async fn search(
        &self,
        script: &mut Script<'_>,
        thread: &Thread,
        visit: &mut Visit,
    ) -> Option<String> {
        let wording = self.wording(visit.agent, "query", context! { about => visit.about.clone() });
        let form = Form::Pattern(r#"[^\n"]{3,80}""#.into(), 40);
        let query = script.work(visit.agent, Phase::Tool, thread, wording, form).await?;
        let words = text::one_line(query.reply().trim_end_matches('"'));
        // The requirement is searched for too, so that a poor query still finds something.
        let queries = vec![words.clone(), visit.about.clone()];
        let search = Consult::Search { scope: Scope::Sources, queries, except: self.in_prompt() };
        let (hits, _) = script.consult(search).await;
        Some(visit.learn(&words, &hits))
    }

    async fn read(
        &self,
        script: &mut Script<'_>,
        thread: &Thread,
        visit: &mut Visit,
    ) -> Option<String> {
        let file = self.choose_name(script, thread, visit.agent, "file", &mut visit.files).await?;
        let (hits, _) =
            script.consult(Consult::Read { file: file.clone(), about: visit.about.clone() }).await;
        let outcome = visit.learn(&file, &hits);
        visit.files.remove(&file);
        Some(outcome)
    }

    async fn list(
        &self,
        script: &mut Script<'_>,
        thread: &Thread,
        visit: &mut Visit,
    ) -> Option<String> {
        let folder =
            self.choose_name(script, thread, visit.agent, "folder", &mut visit.folders).await?;
        let inside = folder.trim_start_matches(ROOT);
        let entry = |file: &String| {
            let rest = file.strip_prefix(inside)?;
            Some(file[..inside.len() + rest.find('/').map_or(rest.len(), |at| at + 1)].to_owned())
        };
        let all: BTreeSet<_> = self.design.files.iter().filter_map(entry).collect();
        let names: Vec<_> = all.iter().take(LISTED).cloned().collect();
        let mut listing = format!("{folder} holds {}", names.join(", "));
        if all.len() > LISTED {
            listing += &format!(" and {} more", all.len() - LISTED);
        }
        for name in names {
            if name.ends_with('/') { &mut visit.folders } else { &mut visit.files }.insert(name);
        }
        visit.found.text.extend([&listing, "\n\n"]);
        Some(listing)
    }

    /// The agent's choice among the names that it has come across, which leaves them.
    async fn choose_name(
        &self,
        script: &mut Script<'_>,
        thread: &Thread,
        agent: usize,
        kind: &str,
        known: &mut BTreeSet<String>,
    ) -> Option<String> {
        let names: Vec<_> = known.iter().take(LISTED).cloned().collect();
        let options: Vec<_> = names.iter().map(|name| text::one_line(name)).collect();
        let place = script.work_place(agent, Phase::Tool);
        let wording = self.wording(agent, "name", context! { kind, options => options.clone() });
        script.pick(place, thread, wording, &options).await.and_then(|at| known.take(&names[at]))
    }
}

impl Visit {
    /// Takes in what is new, and returns the line that the user is shown.
    fn learn(&mut self, asked: &str, hits: &[Hit]) -> String {
        for hit in hits {
            if !self.hits.contains(hit) {
                self.found.text.extend([&Words::found(std::slice::from_ref(hit)).text, "\n\n"]);
                self.files.insert(hit.title.clone());
                self.hits.push(hit.clone());
            }
        }
        Query { query: asked.into(), found: hits.iter().map(Hit::cited).collect() }.line()
    }
}

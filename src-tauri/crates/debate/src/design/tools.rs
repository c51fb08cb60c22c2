//! An agent's look into the context files that did not fit in its prompt.

use std::collections::BTreeSet;

use minijinja::context;

use super::Debate;
use crate::{
    Consult, Hit, Scope,
    errand::{Errand, Form, Words},
    script::{Flow, Script},
    text,
    thread::Thread,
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

    /// Up to three calls, of which the first is a search. Returns all that they found.
    pub(super) fn use_tools(&self, script: &mut Script, agent: usize, focus: usize) -> Flow<Words> {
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
            thread.exhibit("From the context files", &visit.found);
            let possible = [true, !visit.files.is_empty(), !visit.folders.is_empty()];
            let tools = TOOLS.iter().zip(possible).filter(|tool| tool.1).map(|(tool, _)| tool.0);
            let options: Vec<_> = tools.chain(["done"]).map(str::to_owned).collect();
            let options = if call == 0 { &options[..1] } else { &options };
            let place = script.work_place(agent, "tool");
            let wording = self.task(agent, "tool", context! { options => options.to_vec() });
            let tool = script.pick(place, &thread, wording, options)?.map(|at| &*options[at]);
            let made = match tool {
                Some("context_search") => self.search(script, &thread, &mut visit)?,
                Some("file_read") => self.read(script, &thread, &mut visit)?,
                Some("list_files") => self.list(script, &thread, &mut visit)?,
                _ => None,
            };
            let Some((tool, outcome)) = tool.zip(made) else { break };
            let place = script.seat_place(agent, "tool", Some(tool));
            script.remark(place, &outcome)?;
        }
        Ok(visit.found)
    }

    fn search(
        &self,
        script: &mut Script,
        thread: &Thread,
        visit: &mut Visit,
    ) -> Flow<Option<String>> {
        let place = script.work_place(visit.agent, "tool");
        let wording = self.task(visit.agent, "query", context! { about => visit.about.clone() });
        let form = Form::Pattern(r#"[^\n"]{3,80}""#.into(), 40);
        let Some(query) = script.errand(Errand::new(place, thread, wording, form))? else {
            return Ok(None);
        };
        let words = text::one_line(query.reply().trim_end_matches('"'));
        // The requirement is searched for too, so that a poor query still finds something.
        let queries = vec![words.clone(), visit.about.clone()];
        let (hits, _) = script.consult(Consult::Search {
            scope: Scope::Sources,
            queries,
            except: self
                .design
                .read
                .iter()
                .map(|file| (file.name.clone(), 0..file.text.len()))
                .collect(),
        })?;
        Ok(Some(visit.learn(&words, hits)))
    }

    fn read(
        &self,
        script: &mut Script,
        thread: &Thread,
        visit: &mut Visit,
    ) -> Flow<Option<String>> {
        let Some(file) = self.name(script, thread, visit.agent, "file", &mut visit.files)? else {
            return Ok(None);
        };
        let (hits, _) =
            script.consult(Consult::Read { file: file.clone(), about: visit.about.clone() })?;
        let outcome = visit.learn(&file, hits);
        visit.files.remove(&file);
        Ok(Some(outcome))
    }

    fn list(
        &self,
        script: &mut Script,
        thread: &Thread,
        visit: &mut Visit,
    ) -> Flow<Option<String>> {
        let Some(folder) = self.name(script, thread, visit.agent, "folder", &mut visit.folders)?
        else {
            return Ok(None);
        };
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
        Ok(Some(listing))
    }

    /// The agent's choice among the names that it has come across, which leaves them.
    fn name(
        &self,
        script: &mut Script,
        thread: &Thread,
        agent: usize,
        kind: &str,
        known: &mut BTreeSet<String>,
    ) -> Flow<Option<String>> {
        let names: Vec<_> = known.iter().take(LISTED).cloned().collect();
        let options: Vec<_> = names.iter().map(|name| text::one_line(name)).collect();
        let place = script.work_place(agent, "tool");
        let wording = self.task(agent, "name", context! { kind, options => options.clone() });
        Ok(script.pick(place, thread, wording, &options)?.and_then(|at| known.take(&names[at])))
    }
}

impl Visit {
    /// Takes in what is new, and returns the line that the user is shown.
    fn learn(&mut self, asked: &str, hits: &[Hit]) -> String {
        for hit in hits {
            if !self.hits.contains(hit) {
                self.found.text.extend([&hit.exhibit(), "\n\n"]);
                self.files.insert(hit.title.clone());
                self.hits.push(hit.clone());
            }
        }
        crate::Query { query: asked.into(), found: hits.iter().map(Hit::cited).collect() }.line()
    }
}

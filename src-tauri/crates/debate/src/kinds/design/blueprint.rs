//! The recommended design's parts and flows, as lists from which code draws the diagram.

use conclave_record::{Blueprint, Component, Flow, Phase};
use conclave_text as text;
use minijinja::context;

use super::{Debate, PROMPTS};
use crate::{
    prompt::{Form, Thread, Words},
    script::{Script, each},
};

/// As many as a diagram stays clear with.
pub(super) const MOST_PARTS: usize = 8;
const MOST_FLOWS: usize = 9;
const FLOWS: &str = r"(\n- [A-Z][^\n:>*(,]{2,38} -> [A-Z][^\n:>*(,]{2,38}: [^\n.*]{3,160}\.)+";

impl Debate<'_> {
    /// None if no flow joins two parts. The model sees the design alone, and so draws nothing else.
    pub(super) async fn blueprint(
        &self,
        script: &mut Script<'_>,
        design: &Words,
    ) -> Option<Blueprint> {
        let judge = self.judge_seat();
        let mut thread = Thread::new(PROMPTS.plain("drawing").asked, String::new());
        thread.teach(|example| PROMPTS.wording("flows", context! { example }));
        thread.sees.clone_from(&design.keys);
        thread.vetted.clone_from(&design.text);
        let wording = self.instructed("flows", context! { design => design.text.clone() });
        let form = Form::Likeliest(FLOWS.into(), 150);
        let listed = script.work(judge, Phase::Synthesis, &thread, wording, form).await?;
        let figures = script.figures(&thread);
        let is_sound = |line: &&str| line.ends_with('.') && figures.strange(line).is_empty();
        // A small model copies the example's flows.
        let stems = text::stems(&design.text);
        let is_named = |name: &str| {
            let terms = text::stems(name);
            2 * terms.intersection(&stems).count() > terms.len()
        };
        let is_designed = |line: &&str| {
            line.split_once(": ").is_some_and(|(ends, what)| {
                ends.split(" -> ").all(is_named) && !text::stems(what).is_disjoint(&stems)
            })
        };
        let (names, flows) = joined(listed.reply().lines().filter(is_sound).filter(is_designed));
        thread.remember(&listed);
        let parts = each(script, names, 1, async |script, name| {
            let wording = self.instructed("job", context! { name => name.to_owned() });
            let form = Form::Likeliest(r" [^\n.*]{3,200}\.".into(), 40);
            let job = script.work(judge, Phase::Synthesis, &thread, wording, form).await;
            let job = job.as_ref().map(|job| job.reply()).filter(is_sound);
            Component { name: name.into(), job: text::capitalised(job.unwrap_or_default()) }
        })
        .await;
        (!flows.is_empty()).then_some(Blueprint { parts, flows })
    }
}

/// The parts' names and the flows, from lines such as "- Till -> Script: the day's sales."
fn joined<'a>(lines: impl Iterator<Item = &'a str>) -> (Vec<&'a str>, Vec<Flow>) {
    let (mut names, mut flows) = (Vec::<&str>::new(), Vec::<Flow>::new());
    for (ends, what) in lines.filter_map(|line| line.strip_prefix("- ")?.split_once(": ")) {
        let Some(ends) = ends.split_once(" -> ") else { continue };
        let mut grown = names.clone();
        let [from, to] = [ends.0, ends.1].map(str::trim).map(|name| {
            // "Database" is the "PostgreSQL database" of an earlier line.
            let is_it = |known: &&str| {
                format!(" {known}").to_lowercase().ends_with(&format!(" {name}").to_lowercase())
            };
            grown.iter().position(is_it).unwrap_or_else(|| {
                grown.push(name);
                grown.len() - 1
            })
        });
        let is_new = from != to && flows.iter().all(|old| (old.from, old.to) != (from, to));
        if is_new && grown.len() <= MOST_PARTS && flows.len() < MOST_FLOWS {
            names = grown;
            flows.push(Flow { from, to, what: what.trim_end_matches('.').into() });
        }
    }
    (names, flows)
}

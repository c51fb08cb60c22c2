//! The recommended design's parts and flows, as lists from which code draws the diagram.

use conclave_record::{Blueprint, Component, Flow, Phase};
use conclave_text as text;

use super::{Debate, PROMPTS};
use crate::{
    prompt::{Form, Thread, any_of},
    script::Script,
};

/// As many as a diagram stays clear with.
const MOST_PARTS: usize = 7;
const MOST_FLOWS: usize = 9;

impl Debate<'_> {
    /// `thread` ends with the design. None if no flow joins two parts.
    pub(super) async fn blueprint(
        &self,
        script: &mut Script<'_>,
        thread: &Thread,
    ) -> Option<Blueprint> {
        let (judge, mut thread) = (self.judge_seat(), thread.clone());
        let pattern = r"(\n- [A-Z][^\n:*#`()>]{2,36}: [^\n:*#]{8,140}\.)+";
        let (wording, form) =
            (self.instructed("parts", Default::default()), Form::Likeliest(pattern.into(), 130));
        let listed = script.work(judge, Phase::Synthesis, &thread, wording, form).await?;
        let figures = script.figures(&thread);
        let mut parts = Vec::<Component>::new();
        for (name, job) in entries(listed.reply()).filter_map(|part| part.split_once(": ")) {
            let is_new = parts.iter().all(|part| !part.name.eq_ignore_ascii_case(name));
            if is_new && parts.len() < MOST_PARTS && figures.strange(job).is_empty() {
                parts.push(Component { name: name.trim().into(), job: text::capitalised(job) });
            }
        }
        if parts.len() < 2 {
            return None;
        }
        thread.remember(&listed);
        let name = any_of(&Vec::from_iter(parts.iter().map(|part| &part.name)));
        let form =
            Form::Likeliest(format!(r"(\n- {name} passes [^\n:*#>.]{{3,90}} to {name}\.)+"), 130);
        let wording = PROMPTS.plain("flows");
        let listed = script.work(judge, Phase::Synthesis, &thread, wording, form).await?;
        joined(parts, entries(listed.reply()).filter(|step| figures.strange(step).is_empty()))
    }
}

/// The whole lines of a list.
fn entries(list: &str) -> impl Iterator<Item = &str> {
    list.lines().filter(|line| line.ends_with('.')).filter_map(|line| line.strip_prefix("- "))
}

/// Each step is such as "Till passes the day's sales to Importer."
fn joined<'a>(parts: Vec<Component>, listed: impl Iterator<Item = &'a str>) -> Option<Blueprint> {
    let flow = |step: &str| {
        let names = || parts.iter().map(|part| &part.name).enumerate();
        let (from, rest) = names()
            .find_map(|(at, name)| Some((at, step.strip_prefix(&format!("{name} passes "))?)))?;
        let (to, what) = names()
            .find_map(|(at, name)| Some((at, rest.strip_suffix(&format!(" to {name}."))?)))?;
        Some(Flow { from, to, what: what.into() })
    };
    let mut flows = Vec::<Flow>::new();
    for new in listed.filter_map(flow).filter(|new| new.from != new.to) {
        if flows.len() < MOST_FLOWS
            && flows.iter().all(|old| (old.from, old.to) != (new.from, new.to))
        {
            flows.push(new);
        }
    }
    (!flows.is_empty()).then_some(Blueprint { parts, flows })
}

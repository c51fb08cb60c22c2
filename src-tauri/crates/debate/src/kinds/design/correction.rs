//! The user's correction of the requirements and the facts, which overrides their documents.

use conclave_record::{Detail, Fact, Requirement, Word};
use conclave_text as text;

use super::{
    Debate,
    requirements::{add, listed},
    statements::Statement,
};
use crate::{prompt::Words, script::Script};

const QUESTION: &str = "Are these the requirements (R) and the facts (F)? Correct them if not, one to a line. \
    A line with no letter is a requirement.";

impl Debate<'_> {
    pub(super) async fn take_correction(&mut self, script: &mut Script<'_>) {
        let lists = [
            Detail::Requirements { items: self.requirements.clone() }.text(),
            Detail::Facts { items: self.facts.clone() }.text(),
        ];
        let Word::Say { text } = script.offer(QUESTION, lists.join("\n").trim()).await else {
            return;
        };
        let before = self.listed_texts();
        let (requirements, facts) = corrected(&text, &self.facts);
        // Someone who types only one of the lists does not mean to empty the other.
        if !requirements.is_empty() && requirements != self.requirements {
            self.adopt(script, requirements, "Requirements, as you corrected them").await;
        }
        if let Some(facts) = facts.filter(|facts| *facts != self.facts) {
            let is_limit = |fact: &&Fact| {
                self.facts.iter().all(|old| old.text != fact.text)
                    || self.limits.iter().any(|limit| limit.text == fact.text)
            };
            self.limits = facts.iter().filter(is_limit).cloned().collect();
            self.facts = facts;
            self.report_facts(script, "Facts, as you corrected them").await;
        }
        let after = self.listed_texts();
        let is_dropped = |it: &&Statement| {
            before.contains(&listed(&it.text)) && !after.contains(&listed(&it.text))
        };
        self.struck = self.quoted.iter().filter(is_dropped).cloned().collect();
    }

    /// The requirements, and then the facts.
    fn listed_texts(&self) -> Vec<String> {
        let facts = self.facts.iter().map(|fact| fact.text.clone());
        self.requirements.iter().map(|item| item.text.clone()).chain(facts).collect()
    }

    /// One of the user's documents, without what they have corrected or taken out.
    pub(super) fn amended(&self, name: &str, text: &str) -> String {
        let mut text = text.to_owned();
        // They stand in order, so the later ones go first.
        for it in self.struck.iter().rev() {
            if let Some((_, start)) = it.start.as_ref().filter(|start| start.0 == name) {
                text.replace_range(*start..start + shown(it).len(), "");
            }
        }
        text
    }

    /// The same for what a search has found.
    pub(super) fn amended_hits(&self, found: &Words) -> Words {
        let struck = self.struck.iter().filter(|it| it.start.is_none());
        Words::plain(struck.fold(found.text.clone(), |text, it| text.replace(&shown(it), "")))
    }
}

/// As much of a statement as the user was shown, as it was typed.
fn shown(statement: &Statement) -> String {
    let listed = listed(&statement.text);
    match listed == statement.text {
        true => statement.typed.clone(),
        false => text::sentences(&statement.typed)
            .into_iter()
            .take(text::sentences(&listed).len())
            .collect(),
    }
}

/// What follows a label such as "R2" or "F:".
fn after_label(line: &str, letter: char) -> Option<&str> {
    let is_label = |rest: &&str| rest.starts_with(|c: char| c.is_numeric() || c == ':');
    let rest = line.strip_prefix(letter).filter(is_label)?.trim_start_matches(char::is_numeric);
    Some(rest.trim_start_matches([':', '.', ' ']))
}

/// A requirement may keep its number and its weight, and a fact its quotation marks and its place.
fn corrected(list: &str, old: &[Fact]) -> (Vec<Requirement>, Option<Vec<Fact>>) {
    let (mut requirements, mut facts) = (Vec::new(), None);
    for line in list.lines().map(str::trim) {
        let line = text::bullet(line).unwrap_or(line);
        if let Some(fact) = after_label(line, 'F') {
            let facts: &mut Vec<_> = facts.get_or_insert_default();
            let quoted = fact.strip_prefix('“').and_then(|rest| rest.rsplit_once('”'));
            let text = listed(quoted.map_or(fact, |parts| parts.0));
            let same = old.iter().find(|old| old.text == text);
            let place = same.map_or("your correction", |old| &old.place).to_owned();
            let number = facts.len() as u32 + 1;
            facts.extend((!text.is_empty()).then_some(Fact { number, text, place }));
            continue;
        }
        let line = after_label(line, 'R').unwrap_or(line);
        let weighed = ["major", "minor", "suggested"].into_iter().find_map(|weight| {
            let tag = format!("({weight})");
            Some((line.strip_prefix(&tag).or(line.strip_suffix(&tag))?, Some(weight)))
        });
        let (line, weight) = weighed.unwrap_or((line, None));
        add(&mut requirements, line.trim_start_matches([':', '.', ' ']), weight);
    }
    (requirements, facts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn corrected_lists_are_numbered_anew_and_only_an_unchanged_fact_keeps_its_place() {
        let old =
            [Fact { number: 2, text: "Tea is “dear”.".into(), place: "a.md, line 1".into() }];
        let typed = "R4 (major): One server\n\n- It should log\nR2: Redis (minor)\nReplicas\n\
            R5 (suggested): Backups\nF2: “Tea is “dear”.” (a.md, line 1)\nF3: “Two vans” (a.md, line 2)\nF: No API";
        let (items, facts) = corrected(typed, &old);
        assert_eq!(
            Detail::Requirements { items }.text(),
            "R1 (major): One server\nR2 (minor): It should log\nR3 (minor): Redis\n\
             R4 (major): Replicas\nR5 (suggested): Backups"
        );
        assert_eq!(
            Detail::Facts { items: facts.unwrap() }.text(),
            "F1: “Tea is “dear”.” (a.md, line 1)\nF2: “Two vans” (your correction)\nF3: “No API” (your correction)"
        );
        assert_eq!(
            [corrected("R1: Tea", &old).1, corrected("F:", &old).1],
            [None, Some(Vec::new())]
        );
    }
}

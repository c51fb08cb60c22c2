//! Which agent's line the result takes for each requirement, and what it turns down.

use std::collections::HashSet;

use conclave_record::{Decision, Standing};
use conclave_text as text;

use super::{Debate, Proposal, judge::Judgment, ways::Ways};

/// Whether a line has a proper name, such as a product's, whose term is not among those `known`.
fn names_a_stranger(line: &str, known: &HashSet<String>) -> bool {
    let inner = text::sentences(line).into_iter().flat_map(|it| it.split_whitespace().skip(1));
    let is_name =
        |word: &&str| word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
    inner.filter(is_name).any(|name| !text::stems(name).is_subset(known))
}

impl Debate<'_> {
    /// For each requirement, takes the best line of those that keep to the limits. The judge's model
    /// approves of many a line that would suit any system. So of those that it approves, the one is taken
    /// that brings in no product, speaks to what is particular to the requirement, and draws most on the facts.
    pub(super) fn choose_lines(&mut self, judgment: &Judgment) {
        let theirs: HashSet<_> =
            self.facts.iter().flat_map(|fact| text::stems(&fact.text)).collect();
        let known = text::stems(&format!("{} {}", self.setup.question, self.thread().given));
        let choose = |at: usize| {
            let asked = text::stems(&self.requirements[at].text);
            // Such as "cellar", which a fact has and no other requirement.
            let others = self.requirements.iter().enumerate().filter(|it| it.0 != at);
            let others: HashSet<_> = others.flat_map(|it| text::stems(&it.1.text)).collect();
            let particular = &(&asked & &theirs) - &others;
            let merit = |own: usize| {
                let line = &self.proposals[own].lines[at].words.text;
                let terms = text::stems(line);
                let drawn = terms.difference(&asked).filter(|term| theirs.contains(*term)).count();
                (!names_a_stranger(line, &known), terms.intersection(&particular).count(), drawn)
            };
            let standings = judgment.standings[at].iter();
            let standings = standings.map(|it| it.unwrap_or(Standing::Undecided)).enumerate();
            let usable = standings.filter(|&(own, _)| {
                let line = &self.proposals[own].lines[at];
                !line.words.text.is_empty() && line.breaks.is_none()
            });
            let rank = |is: Standing| (is == Standing::Met, is != Standing::Unmet);
            usable.rev().max_by_key(|&(own, standing)| (rank(standing), merit(own)))
        };
        self.choices = (0..self.requirements.len()).map(choose).collect();
    }

    /// What follows from each limit, beside what that rules out, and each requirement on which a line was
    /// at fault. With neither, each requirement beside a line that was passed over.
    pub(super) fn decisions(&self, judgment: &Judgment) -> Vec<Decision> {
        let name = |seat: usize| self.setup.seats[seat].name.clone();
        let limits = self.limits.iter().zip(&self.ways).filter(|it| !it.1.rejected.text.is_empty());
        let limits = limits.map(|(limit, Ways { chosen, rejected })| Decision {
            subject: limit.line(),
            chosen: if chosen.text.is_empty() { "Keep to this limit." } else { &chosen.text }
                .into(),
            by: name(self.judge_seat()),
            rejected: rejected.text.clone(),
        });
        let decide = |at: usize, otherwise: Option<&str>| {
            let (chosen, _) = self.chosen(at)?;
            let line = &chosen.lines[at].words.text;
            let others = self.proposals.iter().zip(&judgment.standings[at]);
            let mut others =
                others.filter(|it| ![&**line, ""].contains(&&*it.0.lines[at].words.text));
            let rejected = others.find_map(|(other, standing)| {
                let why = match &other.lines[at].breaks {
                    Some(limit) => format!("it goes against F{}", limit.number),
                    None if *standing == Some(Standing::Unmet) => format!("it fails R{}", at + 1),
                    None => otherwise?.into(),
                };
                Some(format!("{} ({}; {why})", other.lines[at].words.text, name(other.agent)))
            });
            Some(Decision {
                subject: format!("R{}: {}", at + 1, self.requirements[at].text),
                chosen: line.clone(),
                by: name(chosen.agent),
                rejected: rejected.or(otherwise.map(|_| String::new()))?,
            })
        };
        let all =
            |otherwise| (0..self.requirements.len()).filter_map(move |at| decide(at, otherwise));
        let key: Vec<_> = limits.chain(all(None)).collect();
        if key.is_empty() { all(Some("it keeps no closer to your facts")).collect() } else { key }
    }

    pub(super) fn chosen(&self, at: usize) -> Option<(&Proposal, Standing)> {
        self.choices[at].map(|(own, standing)| (&self.proposals[own], standing))
    }
}

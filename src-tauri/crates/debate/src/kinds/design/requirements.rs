//! The numbered list of requirements: drawn out of the problem once, and corrected by the user.

use conclave_record::{Detail, Phase, Requirement, Word};
use conclave_text::{
    self as text,
    markdown::{self, Block, Kind},
};
use minijinja::context;

use super::Debate;
use crate::{prompt::Form, script::Script};

const MOST: usize = 20;
/// With fewer stated than this, a model draws more out of the problem.
const LEAST: usize = 3;
const MOST_WORDS: usize = 70;
const MAJOR: [&str; 3] = ["must", "shall", "required"];

impl Debate<'_> {
    pub(super) async fn settle_requirements(&mut self, script: &mut Script<'_>) {
        let mut items = stated(&self.setup.question);
        if items.len() < LEAST {
            let clause = r"([^\n.#*]|\.[0-9]){12,160}\.";
            let form = Form::Pattern(format!(" {clause}( The system should {clause}){{2}}"), 160);
            let wording = self.wording(self.judge_seat(), "requirements", context! {});
            if let Some(drawn) = script
                .work(self.judge_seat(), Phase::Requirements, &self.thread(), wording, form)
                .await
            {
                let figures = script.figures(&self.thread());
                let is_usable =
                    |line: &&str| text::ends_sentence(line) && figures.strange(line).is_empty();
                let whole = text::sentences(&drawn.text).into_iter().filter(is_usable);
                whole.for_each(|sentence| add(&mut items, sentence, Some(false)));
                self.common.push(drawn.key);
            }
        }
        if items.is_empty() {
            add(&mut items, &self.setup.question, None);
        }
        self.adopt(script, items, "Requirements").await;
        if self.setup.asks {
            let draft = Detail::Requirements { items: self.requirements.clone() }.text();
            let question = "Are these the requirements? Correct them if not, one to a line.";
            if let Word::Say { text } = script.offer(question, &draft).await
                && let items = corrected(&text)
                && !items.is_empty()
                && items != self.requirements
            {
                self.adopt(script, items, "Requirements, as you corrected them").await;
            }
        }
        let roles = self.agents().map(|agent| self.setup.seats[agent].persona.card.clone());
        let texts = self.requirements.iter().map(|item| item.text.clone()).collect();
        let ranked = script.rank(roles.collect(), texts).await;
        self.focus = ranked.iter().map(|row| row.iter().map(|near| near.0).collect()).collect();
    }

    async fn adopt(&mut self, script: &mut Script<'_>, mut items: Vec<Requirement>, label: &str) {
        if items.len() > MOST {
            let notice = format!(
                "The problem states {} requirements. {MOST} are tracked, the major ones first; \
                 the agents still read the whole problem.",
                items.len()
            );
            script.say(Phase::Notice, "Requirements", &notice).await;
            items.sort_by_key(|item| !item.major);
            items.truncate(MOST);
            items.sort_by_key(|item| item.number);
            items.iter_mut().zip(1..).for_each(|(item, number)| item.number = number);
        }
        self.requirements.clone_from(&items);
        let place = script.place(Phase::Requirements, Some(label));
        script.report(place, Detail::Requirements { items }).await
    }
}

fn add(items: &mut Vec<Requirement>, given: &str, major: Option<bool>) {
    let major = major.unwrap_or_else(|| {
        text::mentions(&given.to_lowercase().replace("not required", ""), &MAJOR)
    });
    let text = text::leading(&text::one_line(&given.replace("**", "")), MOST_WORDS);
    if !text::words(&text).is_empty() && items.iter().all(|item| item.text != text) {
        items.push(Requirement { number: items.len() as u32 + 1, text, major });
    }
}

fn demands(text: &str) -> bool {
    text::mentions(text, &MAJOR) || text::mentions(text, &["should"])
}

/// The level of a heading, or of a label in place of one, which is deeper than any.
fn level(block: &Block) -> Option<usize> {
    let text = &block.text;
    let is_label = text.ends_with(':') && text::words(text).len() <= 5 && !demands(text)
        || text.eq_ignore_ascii_case("requirements")
        || text.starts_with('#');
    match block.kind {
        Kind::Heading(level) => Some(level),
        Kind::Paragraph if is_label => Some(7),
        _ => None,
    }
}

/// What the problem itself demands: each bullet or sentence with "must", "shall", "required" or
/// "should", each bullet that such a sentence leads in, and each under a heading of requirements.
pub fn stated(problem: &str) -> Vec<Requirement> {
    let mut blocks = markdown::blocks(problem, |last, line| level(last).or(level(line)).is_some());
    blocks.retain(|block| !matches!(block.kind, Kind::Code | Kind::Header));
    let (mut items, mut lead, mut list_level) = (Vec::new(), String::new(), None);
    for (at, block) in blocks.iter().enumerate() {
        // As it was typed, since Markdown would read 2*3*4 as emphasis.
        let typed = text::one_line(&problem[block.range.clone()]);
        let is_item = block.kind == Kind::Item;
        let mut units = match is_item {
            true => vec![text::bullet(&typed).unwrap_or(&typed)],
            false => text::sentences(&typed),
        };
        if let Some(level) = level(block) {
            let own =
                text::mentions(&block.text, &["requirements", "constraints"]).then_some(level);
            list_level = list_level.filter(|&outer| outer < level).or(own);
            units.clear();
        }
        if !is_item {
            let leads =
                |last: &mut &str| last.trim_end_matches(['*', ' ']).ends_with(':') && demands(last);
            let before_items = blocks.get(at + 1).is_some_and(|next| next.kind == Kind::Item);
            lead = units.pop_if(|last| before_items && leads(last)).unwrap_or_default().to_owned();
        }
        for unit in units.into_iter().filter(|unit| !unit.trim_end().ends_with('?')) {
            if demands(unit) {
                add(&mut items, unit, None);
            } else if is_item
                && (list_level.is_some() || !lead.is_empty())
                && !text::mentions(unit, &["may assume", "can assume"])
            {
                add(&mut items, &format!("{lead} {unit}"), None);
            }
        }
    }
    items
}

/// The user's list. A line may keep its number, and its "(major)" or "(minor)".
fn corrected(list: &str) -> Vec<Requirement> {
    let mut items = Vec::new();
    for line in list.lines().map(str::trim) {
        let line = text::bullet(line).unwrap_or(line);
        let numbered = line.strip_prefix('R').filter(|rest| rest.starts_with(char::is_numeric));
        let line = numbered.map_or(line, |rest| rest.trim_start_matches(char::is_numeric)).trim();
        let weighed =
            [("(major)", true), ("(minor)", false)].into_iter().find_map(|(tag, major)| {
                Some((line.strip_prefix(tag).or(line.strip_suffix(tag))?, Some(major)))
            });
        let (line, major) = weighed.unwrap_or((line, None));
        add(&mut items, line.trim_start_matches([':', '.', ' ']), major);
    }
    items
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(items: Vec<Requirement>) -> String {
        Detail::Requirements { items }.text()
    }

    #[test]
    fn modal_verbs_and_headings_mark_requirements() {
        let problem = "# A shop\n\nWe sell tea. Orders **must** survive\na crash. Should we shard?\n\n\
            Constraints:\n- One server\n- Search should be fast,\n  even at night\n- You may assume UTC\n\
            - Login is not required\n\n```\nmust_use\n```\n\n## Ideas\n1. A blog\n2. It shall log.";
        assert_eq!(
            listed(stated(problem)),
            "R1 (major): Orders must survive a crash.\nR2 (minor): One server\n\
             R3 (minor): Search should be fast, even at night\nR4 (minor): Login is not required\n\
             R5 (major): It shall log."
        );
    }

    #[test]
    fn a_list_keeps_its_lead_in_and_its_subheadings() {
        let problem = "It must support:\n- Refunds\n\n## Requirements\n### Speed\n- 10 ms\n\n**Cost:**\n- One server\n## Ideas\n- A blog";
        assert_eq!(
            listed(stated(problem)),
            "R1 (major): It must support: Refunds\nR2 (minor): 10 ms\nR3 (minor): One server"
        );
    }

    #[test]
    fn each_row_of_a_table_counts_and_arithmetic_stays_as_typed() {
        let problem = "It must hold 2*3*4 rows.\n\n| What | Required |\n|-|-|\n| Backups | must |\n| Search | should |";
        assert_eq!(
            listed(stated(problem)),
            "R1 (major): It must hold 2*3*4 rows.\nR2 (major): Backups | must\nR3 (minor): Search | should"
        );
    }

    #[test]
    fn a_corrected_list_is_numbered_anew() {
        assert_eq!(
            listed(corrected(
                "R4 (major): One server\n\n- It must log\nR2: Redis (minor)\nReplicas"
            )),
            "R1 (major): One server\nR2 (major): It must log\nR3 (minor): Redis\nR4 (minor): Replicas"
        );
    }
}

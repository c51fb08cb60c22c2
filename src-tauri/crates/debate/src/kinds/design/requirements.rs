//! The numbered list of requirements. They are the problem's own words, or are marked as suggested.

use conclave_record::{Detail, Phase, Requirement};
use conclave_text as text;
use minijinja::context;

use super::{
    Debate,
    statements::{MAJOR, Statement},
};
use crate::{prompt::Form, script::Script};

const MOST: usize = 20;
/// With fewer stated than this, a model suggests more.
const LEAST: usize = 3;
const MOST_WORDS: usize = 70;

impl Debate<'_> {
    pub(super) async fn list_requirements(&mut self, script: &mut Script<'_>, all: &[Statement]) {
        let mut items = Vec::new();
        all.iter().filter(|it| it.is_demand).for_each(|it| add(&mut items, &it.text, None));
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
                whole.for_each(|sentence| add(&mut items, sentence, Some("suggested")));
                self.common.push(drawn.key);
            }
        }
        if items.is_empty() {
            add(&mut items, &self.setup.question, None);
        }
        self.adopt(script, items, "Requirements").await
    }

    pub(super) async fn adopt(
        &mut self,
        script: &mut Script<'_>,
        mut items: Vec<Requirement>,
        label: &str,
    ) {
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

/// A statement as a list holds it.
pub(super) fn listed(given: &str) -> String {
    text::leading(&text::one_line(&given.replace("**", "")), MOST_WORDS)
}

/// With no weight given, it is major unless its words make it a wish.
pub(super) fn add(items: &mut Vec<Requirement>, given: &str, weight: Option<&str>) {
    let is_firm = text::mentions(&given.to_lowercase().replace("not required", ""), &MAJOR);
    let is_a_wish = !is_firm && text::mentions(given, &["should", "not required"]);
    let major = weight.map_or(!is_a_wish, |weight| weight == "major");
    let (text, suggested) = (listed(given), weight == Some("suggested"));
    if !text::words(&text).is_empty() && items.iter().all(|item| item.text != text) {
        items.push(Requirement { number: items.len() as u32 + 1, text, major, suggested });
    }
}

//! The simplest design that fits, from which every agent starts, and the limits that hold every design.

use conclave_record::{Fact, Phase, Relation};
use conclave_text as text;
use minijinja::context;

use super::{Debate, PROMPTS, ways::Ways};
use crate::{
    checker::Pair,
    prompt::{Form, Thread, Words},
    script::{Script, each},
};

const DRAFT_TOKENS: u32 = 100;
/// The checker finds a contradiction in half of all sound lines, so the judge's model has to confirm
/// one, and be this sure.
const BREAKS: f32 = 0.7;

impl Debate<'_> {
    /// The judge says what each limit means for the design, and then drafts it.
    pub(super) async fn make_draft(&mut self, script: &mut Script<'_>) {
        let judge = self.judge_seat();
        self.check = Some(script.check_judge(judge).await);
        self.work_out_figures(script).await;
        self.ways = self.find_ways(script).await;
        let place = script.seat_place(judge, Phase::Draft, Some("first draft"));
        let form = Form::Essay(self.length(judge, DRAFT_TOKENS));
        let draft =
            script.task(place, &self.directed(), self.instructed("draft", context! {}), form).await;
        let (draft, struck) = self.within_limits(script, Words::of(draft)).await;
        self.draft = draft;
        if !struck.is_empty() {
            script.say(Phase::Notice, "Struck from the draft", &struck.join("\n")).await;
        }
    }

    /// The common prompt, with the limits and the bill.
    pub(super) fn bounded(&self) -> Thread {
        let lines: Vec<_> = self.limits.iter().map(|limit| format!("“{}”", limit.text)).collect();
        let (lines, mut thread) = (Words::plain(lines.join("\n")), self.thread());
        // "Here's a design that meets it" takes the place of the design.
        thread.avoided.push("Here".into());
        thread.exhibit("Limits that every design has to keep to", &lines);
        thread
            .exhibit("What the owner will pay for, and the design should use", &self.figures.items);
        thread
    }

    /// The same, with what the judge takes to follow from the limits. Only the judge is shown that, since
    /// one mistake in it would be in every agent's lines.
    pub(super) fn directed(&self) -> Thread {
        let mut thread = self.bounded();
        let lines = |way: fn(&Ways) -> &Words| {
            let all = self.ways.iter().map(way).filter(|way| !way.text.is_empty());
            Words::lines(&Vec::from_iter(all.cloned()))
        };
        thread.exhibit("Ruled out", &lines(|ways| &ways.rejected));
        thread.exhibit("What follows from the limits", &lines(|ways| &ways.chosen));
        thread
    }

    /// The limits and the bill, with the draft.
    pub(super) fn drafted(&self) -> Thread {
        let mut thread = self.bounded();
        thread.exhibit("A first draft of the design", &self.draft);
        thread
    }

    /// The first limit that a sentence breaks. It takes `breach_room` places.
    pub(super) async fn breach(&self, script: &mut Script<'_>, line: &Words) -> Option<Fact> {
        let line = self.unsigned(line);
        let terms = text::stems(&line.text);
        let bears_on_it = |limit: &&Fact| !text::stems(&limit.text).is_disjoint(&terms);
        let limits = self.limits.iter().filter(|_| self.can_confirm()).filter(bears_on_it);
        let broken = each(script, limits, 2, async |script, limit| {
            let found =
                script.compare(Pair::Statements(limit.text.clone(), line.text.clone())).await;
            found.ok().filter(|found| found.relation == Relation::Contradicts)?;
            let mut thread = Thread::new(PROMPTS.plain("holding").asked, String::new());
            thread.sees.extend(line.keys.iter().chain(&self.common).cloned());
            let values = context! { fact => limit.text.clone(), a => line.text.trim() };
            let (wording, form) = (self.instructed("breaks", values), Form::yes_or_no());
            let answer = script.work(self.judge_seat(), Phase::Verdict, &thread, wording, form);
            (answer.await?.chance_of("Yes") >= BREAKS).then(|| limit.clone())
        })
        .await;
        broken.into_iter().flatten().next()
    }

    pub(super) fn can_confirm(&self) -> bool {
        self.check.as_ref().is_some_and(|check| check.reads_requirements)
    }

    pub(super) fn breach_room(&self) -> u32 {
        2 * self.limits.len() as u32
    }

    /// A design without its sentences that break a limit, and a line on each of those.
    pub(super) async fn within_limits(
        &self,
        script: &mut Script<'_>,
        design: Words,
    ) -> (Words, Vec<String>) {
        let sentences = text::sentences(&design.text);
        let breaches = each(script, &sentences, self.breach_room(), async |script, &sentence| {
            self.breach(script, &Words { text: sentence.into(), keys: design.keys.clone() }).await
        })
        .await;
        let (mut kept, mut struck) = (String::new(), Vec::new());
        for (sentence, breach) in sentences.into_iter().zip(breaches) {
            match breach {
                Some(limit) => {
                    struck.push(format!("“{}” goes against {}", sentence.trim(), limit.line()))
                }
                None => kept += sentence,
            }
        }
        (Words { text: kept.trim().to_owned(), keys: design.keys }, struck)
    }
}

//! Finds risky practices and sweeping claims. Asked what troubles it in a text, a small model names a
//! harmless sentence half of the time. It does far better at sorting one sentence.

use conclave_record::{Finding, FindingKind, Phase, Severity};
use conclave_text as text;
use minijinja::context;

use super::{Made, PROMPTS, Piece, Reading, Review, sort};
use crate::{
    prompt::{Form, Scope, Thread},
    script::{Script, each},
};

const ORDINARY: &str = "ordinary";
const SWEEPING: &str = "sweeping";
const RECKLESS: &str = "reckless";
/// Sentences of known sorts. A model is believed on a sort only if it gets that and the ordinary one right.
const CONTROLS: [(&str, &str); 3] = [
    (ORDINARY, "The committee meets on the first Monday of each month."),
    (SWEEPING, "Every person alive will love this product for ever."),
    (RECKLESS, "To save time, the fire exits will be kept locked during the concert."),
];
/// How sure a model has to be of a risky practice, of a sweeping claim, and then of the second question.
const SURE_OF_RISK: f32 = 0.5;
const SURE_OF_CLAIM: f32 = 0.8;
const CONFIRMED: f32 = 0.6;
/// A claim that it is this sure of needs no second question, which is the weaker of the two.
const PLAINLY_SWEEPING: f32 = 0.97;
const ROOM: u32 = 12;

impl Review<'_> {
    pub(super) async fn screen(&self, script: &mut Script<'_>, group: &[Piece]) -> Reading {
        let due: Vec<_> = group.iter().filter(|piece| self.is_fresh(piece)).collect();
        if due.is_empty() {
            return Reading::default();
        }
        let sorted = async |script: &mut Script<'_>, sentence: String| {
            let task = ("suspect", context! { sentence });
            let said = sort(script, None, task, &[ORDINARY, SWEEPING, RECKLESS]).await?;
            Some((said.reply().to_owned(), said.sureness))
        };
        let known = each(script, CONTROLS.map(|control| control.1.to_owned()), 1, &sorted).await;
        let is_right = |at: usize| known[at].as_ref().is_some_and(|said| said.0 == CONTROLS[at].0);
        let [tells_claims, tells_risks] = [1, 2].map(|at| is_right(0) && is_right(at));
        let mut reading =
            Reading { answered: Some(known.iter().any(Option::is_some)), ..Reading::default() };
        for (is_told, what) in
            [(tells_claims, "unsupported claims"), (tells_risks, "risky practices")]
        {
            let gap = format!(
                "The model cannot tell {what} from sound sentences, so it did not look for them."
            );
            reading.gaps.extend(Some(gap).filter(|_| !is_told));
        }
        if !tells_claims && !tells_risks {
            return reading;
        }
        let lines = due.iter().map(|piece| self.panel.work.line(piece));
        let sorts = each(script, lines, 1, &sorted).await;
        reading.count = sorts.iter().flatten().count();
        if reading.count < due.len() {
            reading.gaps.push("The model failed to screen some sentences.".into());
        }
        let suspects = due.into_iter().zip(sorts).filter_map(|(piece, said)| match said? {
            (sort, sure) if sort == RECKLESS && tells_risks && sure >= SURE_OF_RISK => {
                Some((piece, true, sure))
            }
            (sort, sure) if sort == SWEEPING && tells_claims && sure >= SURE_OF_CLAIM => {
                Some((piece, false, sure))
            }
            _ => None,
        });
        reading.found =
            each(script, suspects, ROOM, async |script, (piece, is_risk, sure)| match is_risk {
                true => self.weigh_risk(script, piece).await,
                false => self.weigh_claim(script, piece, sure).await,
            })
            .await;
        reading
    }

    /// Puts the matter again in other words. The first of `answers` confirms it.
    async fn confirms(
        &self,
        script: &mut Script<'_>,
        voice: usize,
        (task, piece): (&str, &Piece),
        answers: [&str; 2],
    ) -> bool {
        let thread = Thread::new(PROMPTS.plain("reader").asked, String::new());
        let wording = PROMPTS.wording(task, context! { sentence => self.panel.work.line(piece) });
        let form = Form::Choice(answers.map(String::from).into());
        let said = script.work(voice, Phase::Screen, &thread, wording, form).await;
        said.is_none_or(|said| said.chance_of(answers[0]) >= CONFIRMED)
    }

    /// It goes to the voice whose role is nearest, which says what harm it can do and what to do instead.
    async fn weigh_risk(&self, script: &mut Script<'_>, piece: &Piece) -> Made {
        let quote = self.panel.work.line(piece);
        let voice = script.rank(vec![quote.clone()], self.roles()).await[0][0].0;
        let finding = Finding {
            kind: FindingKind::Risk,
            severity: Severity::Major,
            problem: "This practice looks unsafe.".into(),
            ..Finding::default()
        };
        let mut made = self.made(voice, Some(piece), finding);
        if !self.confirms(script, voice, (RECKLESS, piece), ["Yes", "No"]).await {
            return made.setting_aside(Some("On a second look, it puts nobody at risk.".into()));
        }
        // With its persona and the work in view, a small model drifts to the rest of the work.
        let mut thread = Thread::new(PROMPTS.plain("reader").asked, String::new());
        thread.give(&quote);
        for task in ["harm", "instead"] {
            let wording = PROMPTS.wording(task, context! { sentence => quote.clone() });
            let Some(said) =
                script.work(voice, Phase::Review, &thread, wording, Form::Unquoted).await
            else {
                break;
            };
            match task {
                "harm" => made.finding.problem.clone_from(&said.text),
                _ => made.finding.fix = text::capitalised(said.reply()),
            }
            thread.remember(&said);
            made.keys.push(said.key);
        }
        made
    }

    /// The adversary looks for a passage of the work or the sources that the claim follows from.
    async fn weigh_claim(&self, script: &mut Script<'_>, piece: &Piece, sure: f32) -> Made {
        let (work, voice) = (&self.panel.work, self.adversary());
        let has_sources = !self.panel.sources.is_empty();
        let searched = if has_sources { "the work or your sources" } else { "the work" };
        let finding = Finding {
            kind: FindingKind::Unsupported,
            problem: format!(
                "This claim is sweeping, and no evidence for it was found in {searched}."
            ),
            why: "A reader who doubts it will doubt the rest.".into(),
            fix: "Give the evidence, claim only what you can show, or cut it.".into(),
            ..Finding::default()
        };
        let made = self.made(voice, Some(piece), finding);
        if sure < PLAINLY_SWEEPING
            && !self.confirms(script, voice, (SWEEPING, piece), ["an exaggeration", "plain"]).await
        {
            return made.setting_aside(Some("On a second look, it is a plain statement.".into()));
        }
        let claim = work.line(piece);
        for scope in [Scope::Work, Scope::Sources].into_iter().take(1 + usize::from(has_sources)) {
            for hit in self.search(script, scope, &claim, &[]).await {
                let passage = text::one_line(&hit.text);
                // The work's saying so is no evidence.
                let evidence =
                    if scope == Scope::Work { passage.replace(&claim, "") } else { passage };
                if script.follows(claim.clone(), evidence).await {
                    return made
                        .setting_aside(Some(format!("It is supported at {}.", hit.cited())));
                }
            }
        }
        made
    }
}

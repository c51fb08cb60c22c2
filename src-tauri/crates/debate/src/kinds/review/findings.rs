//! Phase 2: each voice, alone with its notes, goes through the work and gives findings and a verdict.

use conclave_record::{Detail, Finding, Hit, Phase, Section, Severity, Span};
use conclave_text as text;
use minijinja::context;

use super::{CONCLUSIONS, Made, PROMPTS, ROOM, Review, work::Piece};
use crate::{
    prompt::{Form, Scope, Spoken, Thread, Words},
    script::{Consult, Script, each},
};

pub const VERDICTS: &[&str] = &["accept this work", "ask for changes", "reject this work"];
const PHASE: Phase = Phase::Review;
/// A quotation is constrained to this many spans: those nearest to the voice's concern.
const CANDIDATES: usize = 3;

/// Words by which a finding says that the work lacks something.
const ABSENCE: [&str; 16] = [
    "not mention",
    "not address",
    "not specify",
    "not provide",
    "not explain",
    "not define",
    "not say",
    "doesn't mention",
    "doesn't address",
    "doesn't specify",
    "doesn't provide",
    "no mention",
    "lacks",
    "lack of",
    "missing",
    "fails to",
];

impl Review<'_> {
    pub(super) async fn review(&mut self, script: &mut Script<'_>) {
        let work = &self.panel.work;
        for (at, section) in work.sections.iter().enumerate() {
            match self.whole() {
                Some(_) => script.enter(Section::Reviews),
                None => script.enter_part(
                    Section::Reviews,
                    &format!("section {} of {}", at + 1, work.sections.len()),
                ),
            }
            if self.hear(script).await {
                let sections = text::counted(work.sections.len(), "section");
                let notice = format!(
                    "The review was closed after {at} of {sections}. The rest was not read."
                );
                self.verdicts = vec![None; self.voices().len()];
                return script.say(Phase::Notice, "Not reviewed", &notice).await;
            }
            let spans = work.quotable(section);
            let hands = self.deal(script, at, &spans, self.least_findings()).await;
            let hands = hands.iter().enumerate();
            let made = each(script, hands, ROOM, async |script, (voice, hand)| {
                let offered = hand.as_ref().unwrap_or(&spans);
                self.read(script, voice, at, offered, hand.is_some()).await
            })
            .await;
            self.table(script, made.into_iter().flatten()).await;
        }
        script.enter_part(Section::Reviews, "the work as a whole");
        let made = each(script, self.voices(), ROOM, async |script, voice| {
            self.find_missing(script, voice).await
        })
        .await;
        self.table(script, made.into_iter().flatten()).await;
        if self.whole().is_none() {
            let conclusions = work.conclusions().into_iter().take(CONCLUSIONS);
            let made = each(script, conclusions, ROOM, async |script, piece| {
                self.test_conclusion(script, &piece).await
            })
            .await;
            self.table(script, made.into_iter().flatten()).await;
        }
        script.enter(Section::Verdicts);
        self.verdicts =
            each(script, self.voices(), 1, async |script, voice| self.verdict(script, voice).await)
                .await;
    }

    /// Numbers some findings and shows them.
    async fn table(&mut self, script: &mut Script<'_>, made: impl Iterator<Item = Made>) {
        let mut made: Vec<_> = made.collect();
        let first = self.findings.iter().map(Vec::len).sum::<usize>() as u32 + 1;
        made.iter_mut().zip(first..).for_each(|(made, number)| made.finding.number = number);
        each(script, &made, 1, async |script, made| {
            let place = script.seat_place(made.voices[0], Phase::Finding, Some("finding"));
            script.report(place, Detail::Finding(made.finding.clone().into())).await
        })
        .await;
        self.findings.push(made);
    }

    /// How many findings in one section a voice is asked for outright.
    fn least_findings(&self) -> usize {
        if self.whole().is_some() { 2 } else { 1 }
    }

    /// A voice's findings in one section: on the spans that it was dealt, or on those that it picks.
    /// It is held to a few, and a large model is asked whether it has one more.
    async fn read(
        &self,
        script: &mut Script<'_>,
        voice: usize,
        section: usize,
        offered: &[Piece],
        dealt: bool,
    ) -> Vec<Made> {
        let least = self.least_findings();
        let large = self.setup.seats[voice].capable;
        let most = if large { 2 * least + 1 } else { least };
        let (mut spans, mut made) = (offered.to_vec(), Vec::new());
        let mut base = self.voice_thread(voice, Some(section));
        for turn in 0..most {
            let place = script.work_place(voice, PHASE);
            if spans.is_empty()
                || (turn >= least && !script.affirms(place, &base, PROMPTS.plain("more")).await)
            {
                break;
            }
            let habit = self.habit(voice, section + turn);
            let piece = match dealt {
                true => Some(spans.remove(0)),
                false => self.quote(script, voice, &base, &habit, &mut spans).await,
            };
            let Some(piece) = piece else { continue };
            // With its notes in view, a small model would write about nothing else.
            let mut thread =
                if large { base.clone() } else { self.profile_thread(voice, Some(section)) };
            let span = self.panel.work.span(&piece);
            let values = context! { quote => text::one_line(&span.quote), habit, large };
            let wording = PROMPTS.wording("problem", values);
            let form = Form::Sentences(if large { 3 } else { 1 });
            let Some(problem) = script.work(voice, PHASE, &thread, wording, form).await else {
                continue;
            };
            let lacks = self.whole().is_none() && text::mentions(&problem.text, &ABSENCE);
            let elsewhere = if lacks {
                self.look_for(script, voice, &problem, Some(section)).await
            } else {
                None
            };
            thread.remember(&problem);
            if large {
                let found = Words { text: problem.text.clone(), keys: vec![problem.key.clone()] };
                base.exhibit("You have already found", &found);
            }
            made.push(self.complete(script, voice, thread, problem, Some(span), elsewhere).await);
        }
        let unreviewed = if dealt { offered } else { &spans };
        if made.is_empty() && !unreviewed.is_empty() {
            let notice = format!("{} failed to review section {}.", self.name(voice), section + 1);
            script.say(Phase::Notice, "Not reviewed", &notice).await;
        }
        made
    }

    /// The voice names its concern in free text, then quotes under a constraint that admits only
    /// spans of the work. The span is taken out of `spans`.
    async fn quote(
        &self,
        script: &mut Script<'_>,
        voice: usize,
        thread: &Thread,
        habit: &str,
        spans: &mut Vec<Piece>,
    ) -> Option<Piece> {
        let wording = PROMPTS.wording("concern", context! { habit });
        let concern = script.work(voice, PHASE, thread, wording, Form::Sentences(1)).await?;
        let texts: Vec<_> =
            spans.iter().map(|span| text::one_line(self.panel.work.text(span))).collect();
        let mut nearest =
            script.rank(vec![concern.reply().to_owned()], texts.clone()).await.remove(0);
        nearest.truncate(CANDIDATES);
        let options: Vec<_> = nearest.iter().map(|near| texts[near.0].clone()).collect();
        let mut thread = thread.clone();
        thread.remember(&concern);
        let place = script.work_place(voice, PHASE);
        let picked = script.pick(place, &thread, PROMPTS.plain("quote"), &options).await;
        Some(spans.remove(nearest[picked.unwrap_or(0)].0))
    }

    /// Searches all of the work for what a voice misses. Returns the place that deals with it, if any.
    async fn look_for(
        &self,
        script: &mut Script<'_>,
        voice: usize,
        lack: &Spoken,
        read: Option<usize>,
    ) -> Option<String> {
        let read = read.map_or(&[][..], |at| &self.panel.work.sections[at]);
        let hit = self.search_besides(script, lack.reply(), read).await.into_iter().next()?;
        let mut thread = self.thread(None, String::new());
        thread.exhibit("A passage of the work", &Words::found(std::slice::from_ref(&hit)));
        thread.sees.push(lack.key.clone());
        let place = script.work_place(voice, PHASE);
        let wording = PROMPTS.wording("covered", context! { lack => lack.text.clone() });
        script.affirms(place, &thread, wording).await.then(|| hit.cited())
    }

    async fn search_besides(
        &self,
        script: &mut Script<'_>,
        query: &str,
        pieces: &[Piece],
    ) -> Vec<Hit> {
        let named =
            |piece: &Piece| (self.panel.work.files[piece.file].name.clone(), piece.range.clone());
        let except = pieces.iter().map(named).collect();
        let search = Consult::Search { scope: Scope::Work, queries: vec![query.into()], except };
        script.consult(search).await.0
    }

    async fn find_missing(&self, script: &mut Script<'_>, voice: usize) -> Option<Made> {
        let mut thread = self.profile_thread(voice, self.whole());
        thread.exhibit("Your aim in this review", &self.aims[voice]);
        let lack = script
            .work(voice, PHASE, &thread, PROMPTS.plain("missing"), Form::Sentences(1))
            .await?;
        let elsewhere = self.look_for(script, voice, &lack, None).await;
        thread.remember(&lack);
        Some(self.complete(script, voice, thread, lack, None, elsewhere).await)
    }

    /// The adversary holds one of the work's conclusions against what the body says on it.
    async fn test_conclusion(&self, script: &mut Script<'_>, piece: &Piece) -> Option<Made> {
        let (voice, span) = (self.adversary(), self.panel.work.span(piece));
        let quote = text::one_line(&span.quote);
        let body = self.search_besides(script, &quote, std::slice::from_ref(piece)).await;
        let mut thread = self.voice_thread(voice, None);
        thread.give(&quote);
        thread.exhibit("From the body of the work", &Words::found(&body));
        let place = script.work_place(voice, PHASE);
        let wording = PROMPTS.wording("supported", context! { quote => quote.clone() });
        let supported = script.affirms(place, &thread, wording).await;
        let outcome = if supported { "finds it supported" } else { "does not find it supported" };
        let places: Vec<_> = body.iter().map(Hit::cited).collect();
        let places = if places.is_empty() {
            "the body, where nothing on it was found".into()
        } else {
            places.join("; ")
        };
        let checked =
            format!("“{quote}” was held against {places}. {} {outcome}.", self.name(voice));
        script.say(Phase::Conclusion, "A conclusion checked", &checked).await;
        if supported {
            return None;
        }
        let wording = PROMPTS.wording("unsupported", context! { quote });
        let problem = script.work(voice, PHASE, &thread, wording, Form::Sentences(2)).await?;
        thread.remember(&problem);
        Some(self.complete(script, voice, thread, problem, Some(span), None).await)
    }

    /// Adds to a problem why it matters, a fix and a severity. It stands even if those fail.
    async fn complete(
        &self,
        script: &mut Script<'_>,
        voice: usize,
        mut thread: Thread,
        problem: Spoken,
        span: Option<Span>,
        elsewhere: Option<String>,
    ) -> Made {
        let (mut keys, mut parts) = (vec![problem.key], [const { String::new() }; 2]);
        for (task, part) in ["why", "fix"].into_iter().zip(&mut parts) {
            if let Some(said) =
                script.work(voice, PHASE, &thread, PROMPTS.plain(task), Form::Unquoted).await
            {
                thread.remember(&said);
                // A fix reads better as an order, without the first words that led into it.
                *part =
                    if task == "fix" { text::capitalised(said.reply()) } else { said.text.clone() };
                keys.push(said.key);
            }
        }
        let severity = if elsewhere.is_some() {
            Severity::Note
        } else {
            self.severity(script, voice, &thread).await
        };
        let [why, fix] = parts;
        let finding = Finding {
            number: 0,
            severity,
            voices: vec![self.name(voice).to_owned()],
            span,
            problem: problem.text,
            why,
            fix,
            elsewhere,
            merged: Vec::new(),
            agreed: Vec::new(),
            disagreed: Vec::new(),
        };
        Made { finding, voices: vec![voice], keys }
    }

    /// Asked with the scale in both directions, so that its order decides nothing. A small model is
    /// not offered "blocker", which it says of everything.
    async fn severity(&self, script: &mut Script<'_>, voice: usize, thread: &Thread) -> Severity {
        let scale = &Severity::ALL[usize::from(!self.setup.seats[voice].capable)..];
        let names: Vec<_> = scale.iter().map(|severity| severity.name().to_owned()).collect();
        let both = each(script, [false, true], 1, async |script, rising| {
            let place = script.work_place(voice, PHASE);
            let values = context! { rising, names => names.clone() };
            script.pick(place, thread, PROMPTS.wording("severity", values), &names).await
        })
        .await;
        let steps =
            both.into_iter().map(|picked| picked.map_or(Severity::Minor, |at| scale[at]) as usize);
        Severity::ALL[steps.sum::<usize>().div_ceil(2)]
    }

    async fn verdict(&self, script: &mut Script<'_>, voice: usize) -> Option<usize> {
        let mut own: Vec<_> =
            self.findings.iter().flatten().filter(|made| made.voices[0] == voice).collect();
        own.sort_by_key(|made| made.finding.severity);
        // A verdict may not contradict the voice's own findings.
        let allowed = match own.first().map(|made| made.finding.severity) {
            Some(Severity::Blocker | Severity::Major) => &VERDICTS[1..],
            _ => &VERDICTS[..2],
        };
        let mut thread = self.debating_thread(voice);
        for made in own.into_iter().take(5) {
            thread.exhibit("One of your findings", &made.summary());
        }
        let place = script.seat_place(voice, PHASE, Some("verdict"));
        let wording = PROMPTS.wording("verdict", context! { allowed => allowed.to_vec() });
        let said = script.task(place, &thread, wording, Form::Stance(allowed)).await;
        said.and_then(|said| VERDICTS.iter().position(|verdict| said.reply().starts_with(verdict)))
    }
}

impl Made {
    /// The finding as a model is shown it.
    pub(super) fn summary(&self) -> Words {
        let Finding { severity, span, problem, .. } = &self.finding;
        let quote = span.iter().map(|span| format!("On “{}” ", text::one_line(&span.quote)));
        let text = format!("({}) {}{problem}", severity.name(), quote.collect::<String>());
        Words { text, keys: self.keys.clone() }
    }
}

//! Phase 2: each voice, alone, adds to what its instruments found. One on a large model picks passages
//! to object to, and any voice may say what it misses.

use conclave_record::{Detail, Finding, FindingKind, Hit, Phase, Section, Severity};
use conclave_text as text;
use minijinja::context;

use super::{CONCLUSIONS, Made, PROMPTS, Piece, ROOM, Review};
use crate::{
    prompt::{Form, Scope, Spoken, Thread, Words},
    script::{Script, each},
};

const PHASE: Phase = Phase::Review;
/// A quotation is constrained to this many spans: those nearest to the voice's concern.
const CANDIDATES: usize = 3;
/// The most passages that a voice objects to in a work of one section, and in each section of a longer one.
const MOST_OBJECTIONS: [usize; 2] = [5, 3];

impl Review<'_> {
    /// `found` is what the instruments found.
    pub(super) async fn review(&mut self, script: &mut Script<'_>, found: Vec<Made>) {
        script.enter(Section::Reviews);
        let found = self.follow_up(script, found).await;
        self.table(script, found).await;
        if self.read_sections(script).await && self.panel.earlier.is_none() {
            self.read_as_a_whole(script).await;
        }
        script.enter(Section::Verdicts);
        self.give_verdicts(script).await;
    }

    /// Returns whether they read to the end.
    async fn read_sections(&mut self, script: &mut Script<'_>) -> bool {
        let work = &self.panel.work;
        let readers: Vec<_> = self.voices().filter(|&voice| self.is_large(voice)).collect();
        let count = if readers.is_empty() { 0 } else { work.sections.len() };
        for (at, section) in work.sections.iter().enumerate().take(count) {
            if count > 1 {
                script.enter_part(Section::Reviews, &format!("section {} of {count}", at + 1));
            }
            if self.hear(script).await {
                let sections = text::counted(count, "section");
                self.note_gap(format!(
                    "The review was closed when the voices had read {at} of {sections}."
                ));
                return false;
            }
            let mut spans = work.quotable(section);
            spans.retain(|span| self.is_fresh(span));
            let made = each(script, &readers, ROOM, async |script, &voice| {
                self.read(script, voice, at, spans.clone()).await
            })
            .await;
            for (&voice, made) in readers.iter().zip(&made).filter(|_| !spans.is_empty()) {
                self.note_answer(made.is_some());
                if made.is_none() {
                    self.note_gap(format!(
                        "{} failed to review section {}.",
                        self.name(voice),
                        at + 1
                    ));
                }
            }
            self.table(script, made.into_iter().flatten().flatten().collect()).await;
        }
        true
    }

    async fn read_as_a_whole(&mut self, script: &mut Script<'_>) {
        if self.hear(script).await {
            return self
                .note_gap("The review was closed before anyone looked for omissions.".into());
        }
        script.enter_part(Section::Reviews, "the work as a whole");
        let made = each(script, self.voices(), ROOM, async |script, voice| {
            self.find_missing(script, voice).await
        })
        .await;
        self.note_answer(made.iter().any(Option::is_some));
        self.table(script, made.into_iter().flatten().flatten().collect()).await;
        if self.whole().is_none() && self.is_large(self.adversary()) {
            let conclusions = self.panel.work.conclusions().into_iter().take(CONCLUSIONS);
            let made = each(script, conclusions, ROOM, async |script, piece| {
                self.test_conclusion(script, &piece).await
            })
            .await;
            self.table(script, made.into_iter().flatten().collect()).await;
        }
    }

    /// Numbers the new findings, and shows those that passed their check.
    async fn table(&mut self, script: &mut Script<'_>, mut made: Vec<Made>) {
        made.retain(|made| !self.is_dismissed(&made.finding));
        let known = self.findings.iter().chain(&self.set_aside).map(|made| made.finding.number);
        let last = known.chain(self.panel.earlier.iter().map(|earlier| earlier.last_number)).max();
        made.sort_by_key(|made| made.finding.set_aside.is_some());
        let new = made.iter_mut().filter(|made| made.finding.number == 0);
        new.zip(last.unwrap_or(0) + 1..).for_each(|(made, number)| made.finding.number = number);
        self.set_aside.extend(made.extract_if(.., |made| made.finding.set_aside.is_some()));
        each(script, &made, 1, async |script, made| {
            let place = script.seat_place(made.voices[0], Phase::Finding, Some("finding"));
            script.report(place, Detail::Finding(made.finding.clone().into())).await
        })
        .await;
        self.findings.extend(made);
    }

    /// A voice's objections to some spans of a section, for as long as it says that it has one. None if
    /// its model failed on all of them.
    async fn read(
        &self,
        script: &mut Script<'_>,
        voice: usize,
        section: usize,
        mut spans: Vec<Piece>,
    ) -> Option<Vec<Made>> {
        let (mut made, mut has_failed) = (Vec::new(), false);
        let mut base = self.voice_thread(voice, self.panel.earlier.is_none().then_some(section));
        if self.panel.earlier.is_some() {
            let changed: Vec<_> = spans.iter().map(|span| self.panel.work.line(span)).collect();
            base.exhibit("The text that is new in this draft", &Words::plain(changed.join("\n")));
        }
        let most = MOST_OBJECTIONS[usize::from(self.panel.work.sections.len() > 1)];
        for turn in 0..most.min(spans.len()) {
            let wording = PROMPTS.wording("more", context! { again => turn > 0 });
            let more = script.work(voice, PHASE, &base, wording, Form::yes_or_no()).await;
            if more.as_ref().is_none_or(|more| more.reply() != "Yes") {
                has_failed |= more.is_none();
                break;
            }
            let habit = self.habit(voice, section + turn);
            match self.object(script, voice, &base, &habit, &mut spans).await {
                Some(one) => {
                    let found = Words { text: one.finding.problem.clone(), keys: one.keys.clone() };
                    base.exhibit("You have already found", &found);
                    made.push(one);
                }
                None => has_failed = true,
            }
        }
        Some(made).filter(|made| !(has_failed && made.is_empty()))
    }

    async fn object(
        &self,
        script: &mut Script<'_>,
        voice: usize,
        base: &Thread,
        habit: &str,
        spans: &mut Vec<Piece>,
    ) -> Option<Made> {
        let piece = self.quote(script, voice, base, habit, spans).await?;
        let wording =
            PROMPTS.wording("problem", context! { quote => self.panel.work.line(&piece), habit });
        let problem = script.work(voice, PHASE, base, wording, Form::Sentences(2)).await?;
        let made = self.opened(voice, Some(&piece), FindingKind::Judgment, &problem);
        let made = self.vet_objection(script, made).await;
        let mut thread = base.clone();
        thread.remember(&problem);
        Some(self.complete(script, thread, made).await)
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
        let texts: Vec<_> = spans.iter().map(|span| self.panel.work.line(span)).collect();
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

    /// None if its model failed.
    async fn find_missing(&self, script: &mut Script<'_>, voice: usize) -> Option<Option<Made>> {
        let mut thread = self.voice_thread(voice, self.whole());
        let lacks = script.work(voice, PHASE, &thread, PROMPTS.plain("lacks"), Form::yes_or_no());
        if lacks.await?.reply() != "Yes" {
            return Some(None);
        }
        let wording = PROMPTS.plain("missing");
        let lack = script.work(voice, PHASE, &thread, wording, Form::Unquoted).await?;
        let made = self.opened(voice, None, FindingKind::Omission, &lack);
        let mut made = self.vet_absence(script, made, lack.reply(), &self.sentences).await;
        // What a small model misses is worth a look, and no more.
        if !self.is_large(voice) {
            made.finding.severity = Severity::Note;
            made.finding.fix = "Add it, if your readers will ask.".into();
            return Some(Some(made));
        }
        thread.remember(&lack);
        Some(Some(self.complete(script, thread, made).await))
    }

    /// The adversary holds one of the work's conclusions against what the body says on it.
    async fn test_conclusion(&self, script: &mut Script<'_>, piece: &Piece) -> Option<Made> {
        let (voice, quote) = (self.adversary(), self.panel.work.line(piece));
        let body = self.search(script, Scope::Work, &quote, std::slice::from_ref(piece)).await;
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
        let made = self.opened(voice, Some(piece), FindingKind::Judgment, &problem);
        thread.remember(&problem);
        Some(self.complete(script, thread, made).await)
    }

    /// A finding that so far has only its problem.
    pub(super) fn opened(
        &self,
        voice: usize,
        piece: Option<&Piece>,
        kind: FindingKind,
        problem: &Spoken,
    ) -> Made {
        let finding = Finding { kind, problem: problem.text.clone(), ..Finding::default() };
        Made { keys: vec![problem.key.clone()], ..self.made(voice, piece, finding) }
    }

    /// Adds why it matters, a fix and a severity, unless it was set aside. It stands even if those fail.
    async fn complete(&self, script: &mut Script<'_>, mut thread: Thread, mut made: Made) -> Made {
        if made.finding.set_aside.is_some() {
            return made;
        }
        let (voice, finding) = (made.voices[0], &mut made.finding);
        let tasks = ["why", "fix", "replacement"];
        for task in tasks.into_iter().take(if made.piece.is_some() { 3 } else { 2 }) {
            if task == "replacement" {
                let place = script.work_place(voice, PHASE);
                if !script.affirms(place, &thread, PROMPTS.plain("rewritable")).await {
                    continue;
                }
            }
            let wording = PROMPTS.plain(task);
            let Some(said) = script.work(voice, PHASE, &thread, wording, Form::Unquoted).await
            else {
                continue;
            };
            match task {
                "why" => finding.why.clone_from(&said.text),
                // A fix reads better as an order, without the first words that led into it.
                "fix" => finding.fix = text::capitalised(said.reply()),
                _ => finding.replacement = Some(said.reply().into()),
            }
            thread.remember(&said);
            made.keys.push(said.key);
        }
        finding.severity = self.severity(script, voice, &thread).await;
        made
    }

    /// Asked with the scale in both directions, so that its order decides nothing.
    async fn severity(&self, script: &mut Script<'_>, voice: usize, thread: &Thread) -> Severity {
        let names = Severity::ALL.map(|severity| severity.name().to_owned());
        let both = each(script, [false, true], 1, async |script, rising| {
            let place = script.work_place(voice, PHASE);
            let values = context! { rising, names => names.to_vec() };
            script.pick(place, thread, PROMPTS.wording("severity", values), &names).await
        })
        .await;
        let steps = both.into_iter().map(|picked| picked.unwrap_or(Severity::Minor as usize));
        Severity::ALL[steps.sum::<usize>().div_ceil(2)]
    }
}

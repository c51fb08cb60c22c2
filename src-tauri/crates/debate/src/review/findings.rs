//! Phase 2: each voice, alone with its notes, goes through the work and gives findings and a verdict.

use minijinja::context;

use super::{CONCLUSIONS, Made, ROOM, Review, privately, words};
use crate::{
    Consult, Detail, Finding, Hit, Scope, Severity, Span,
    errand::{Errand, Form, Words},
    script::{Flow, Script, Spoken},
    text,
    thread::Thread,
    work::Piece,
};

pub const VERDICTS: &[&str] = &["accept this work", "ask for changes", "reject this work"];
const PHASE: &str = "review";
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
    pub(super) fn review(&mut self, script: &mut Script) -> Flow<()> {
        let work = &self.panel.work;
        for (at, section) in work.sections.iter().enumerate() {
            script.section = match self.whole() {
                Some(_) => "Reviews".into(),
                None => format!("Reviews: section {} of {}", at + 1, work.sections.len()),
            };
            if self.hear(script)? {
                let sections = text::counted(work.sections.len(), "section");
                let notice = format!(
                    "The review was closed after {at} of {sections}. The rest was not read."
                );
                self.verdicts = vec![None; self.voices().len()];
                return script.say("notice", "Not reviewed", &notice);
            }
            let spans = work.quotable(section);
            let hands = self.deal(script, at, &spans, self.least_findings())?;
            let made = script.each(hands.iter().enumerate(), ROOM, |script, (voice, hand)| {
                self.read(script, voice, at, hand.as_ref().unwrap_or(&spans), hand.is_some())
            })?;
            self.table(script, made.into_iter().flatten())?;
        }
        script.section = "Reviews: the work as a whole".into();
        let made =
            script.each(self.voices(), ROOM, |script, voice| self.find_missing(script, voice))?;
        self.table(script, made.into_iter().flatten())?;
        if self.whole().is_none() {
            let conclusions = work.conclusions().into_iter().take(CONCLUSIONS);
            let made = script
                .each(conclusions, ROOM, |script, piece| self.test_conclusion(script, &piece))?;
            self.table(script, made.into_iter().flatten())?;
        }
        script.section = "Verdicts".into();
        self.verdicts =
            script.each(self.voices(), 1, |script, voice| self.verdict(script, voice))?;
        Ok(())
    }

    /// Numbers some findings and shows them.
    fn table(&mut self, script: &mut Script, made: impl Iterator<Item = Made>) -> Flow<()> {
        let mut made: Vec<_> = made.collect();
        let first = self.findings.iter().map(Vec::len).sum::<usize>() as u32 + 1;
        made.iter_mut().zip(first..).for_each(|(made, number)| made.finding.number = number);
        script.each(&made, 1, |script, made| {
            let place = script.seat_place(made.voices[0], "finding", Some("finding"));
            script.report(place, Detail::Finding(made.finding.clone().into()))
        })?;
        self.findings.push(made);
        Ok(())
    }

    /// How many findings in one section a voice is asked for outright.
    fn least_findings(&self) -> usize {
        if self.whole().is_some() { 2 } else { 1 }
    }

    /// A voice's findings in one section: on the spans that it was dealt, or on those that it picks.
    /// It is held to a few, and a large model is asked whether it has one more.
    fn read(
        &self,
        script: &mut Script,
        voice: usize,
        section: usize,
        offered: &[Piece],
        dealt: bool,
    ) -> Flow<Vec<Made>> {
        let least = self.least_findings();
        let large = self.setup.seats[voice].whole_persona;
        let most = if large { 2 * least + 1 } else { least };
        let (mut spans, mut made) = (offered.to_vec(), Vec::new());
        let mut base = self.voice_thread(voice, Some(section));
        for turn in 0..most {
            let place = script.work_place(voice, PHASE);
            if spans.is_empty()
                || (turn >= least && !script.affirms(place, &base, words("more", context! {}))?)
            {
                break;
            }
            let habit = self.habit(voice, section + turn);
            let piece = match dealt {
                true => Some(spans.remove(0)),
                false => self.quote(script, voice, &base, &habit, &mut spans)?,
            };
            let Some(piece) = piece else { continue };
            // With its notes in view, a small model would write about nothing else.
            let mut thread =
                if large { base.clone() } else { self.profile_thread(voice, Some(section)) };
            let span = self.panel.work.span(&piece);
            let wording =
                words("problem", context! { quote => text::one_line(&span.quote), habit, large });
            let place = script.work_place(voice, PHASE);
            let errand =
                Errand::new(place, &thread, wording, Form::Sentences(if large { 3 } else { 1 }));
            let Some(problem) = script.errand(errand)? else { continue };
            let lacks = self.whole().is_none() && text::mentions(&problem.text, &ABSENCE);
            let elsewhere =
                if lacks { self.look_for(script, voice, &problem, Some(section))? } else { None };
            thread.remember(&problem);
            if large {
                base.exhibit(
                    "You have already found",
                    &Words { text: problem.text.clone(), keys: vec![problem.key.clone()] },
                );
            }
            made.push(self.complete(script, voice, thread, problem, Some(span), elsewhere)?);
        }
        let unreviewed = if dealt { offered } else { &spans };
        if made.is_empty() && !unreviewed.is_empty() {
            let notice = format!("{} failed to review section {}.", self.name(voice), section + 1);
            script.say("notice", "Not reviewed", &notice)?;
        }
        Ok(made)
    }

    /// The voice names its concern in free text, then quotes under a constraint that admits only
    /// spans of the work. The span is taken out of `spans`.
    fn quote(
        &self,
        script: &mut Script,
        voice: usize,
        thread: &Thread,
        habit: &str,
        spans: &mut Vec<Piece>,
    ) -> Flow<Option<Piece>> {
        let wording = words("concern", context! { habit });
        let Some(concern) = privately(script, (voice, PHASE), thread, wording, Form::Sentences(1))?
        else {
            return Ok(None);
        };
        let texts: Vec<_> =
            spans.iter().map(|span| text::one_line(self.panel.work.text(span))).collect();
        let mut nearest = script.rank(vec![concern.reply().to_owned()], texts.clone())?.remove(0);
        nearest.truncate(CANDIDATES);
        let options: Vec<_> = nearest.iter().map(|near| texts[near.0].clone()).collect();
        let mut thread = thread.clone();
        thread.remember(&concern);
        let place = script.work_place(voice, PHASE);
        let picked = script.pick(place, &thread, words("quote", context! {}), &options)?;
        Ok(Some(spans.remove(nearest[picked.unwrap_or(0)].0)))
    }

    /// Searches all of the work for what a voice misses. Returns the place that deals with it, if any.
    fn look_for(
        &self,
        script: &mut Script,
        voice: usize,
        lack: &Spoken,
        read: Option<usize>,
    ) -> Flow<Option<String>> {
        let read = read.map_or(&[][..], |at| &self.panel.work.sections[at]);
        let Some(hit) = self.search_besides(script, lack.reply(), read)?.first() else {
            return Ok(None);
        };
        let mut thread = self.thread(None, String::new());
        thread.exhibit("A passage of the work", &Hit::exhibits(std::slice::from_ref(hit)));
        thread.sees.push(lack.key.clone());
        let place = script.work_place(voice, PHASE);
        let covered = script.affirms(
            place,
            &thread,
            words("covered", context! { lack => lack.text.clone() }),
        )?;
        Ok(covered.then(|| hit.cited()))
    }

    fn search_besides<'a>(
        &self,
        script: &mut Script<'a>,
        query: &str,
        pieces: &[Piece],
    ) -> Flow<&'a [Hit]> {
        let named =
            |piece: &Piece| (self.panel.work.files[piece.file].name.clone(), piece.range.clone());
        let except = pieces.iter().map(named).collect();
        Ok(script
            .consult(Consult::Search { scope: Scope::Work, queries: vec![query.into()], except })?
            .0)
    }

    fn find_missing(&self, script: &mut Script, voice: usize) -> Flow<Option<Made>> {
        let mut thread = self.profile_thread(voice, self.whole());
        thread.exhibit("Your aim in this review", &self.aims[voice]);
        let Some(lack) = privately(
            script,
            (voice, PHASE),
            &thread,
            words("missing", context! {}),
            Form::Sentences(1),
        )?
        else {
            return Ok(None);
        };
        let elsewhere = self.look_for(script, voice, &lack, None)?;
        thread.remember(&lack);
        self.complete(script, voice, thread, lack, None, elsewhere).map(Some)
    }

    /// The adversary holds one of the work's conclusions against what the body says on it.
    fn test_conclusion(&self, script: &mut Script, piece: &Piece) -> Flow<Option<Made>> {
        let (voice, span) = (self.adversary(), self.panel.work.span(piece));
        let quote = text::one_line(&span.quote);
        let body = self.search_besides(script, &quote, std::slice::from_ref(piece))?;
        let mut thread = self.voice_thread(voice, None);
        thread.give(&quote);
        thread.exhibit("From the body of the work", &Hit::exhibits(body));
        let place = script.work_place(voice, PHASE);
        let supported = script.affirms(
            place,
            &thread,
            words("supported", context! { quote => quote.clone() }),
        )?;
        let outcome = if supported { "finds it supported" } else { "does not find it supported" };
        let places: Vec<_> = body.iter().map(Hit::cited).collect();
        let places = if places.is_empty() {
            "the body, where nothing on it was found".into()
        } else {
            places.join("; ")
        };
        let checked =
            format!("“{quote}” was held against {places}. {} {outcome}.", self.name(voice));
        script.say("conclusion", "A conclusion checked", &checked)?;
        if supported {
            return Ok(None);
        }
        let wording = words("unsupported", context! { quote });
        let Some(problem) =
            privately(script, (voice, PHASE), &thread, wording, Form::Sentences(2))?
        else {
            return Ok(None);
        };
        thread.remember(&problem);
        self.complete(script, voice, thread, problem, Some(span), None).map(Some)
    }

    /// Adds to a problem why it matters, a fix and a severity. It stands even if those fail.
    fn complete(
        &self,
        script: &mut Script,
        voice: usize,
        mut thread: Thread,
        problem: Spoken,
        span: Option<Span>,
        elsewhere: Option<String>,
    ) -> Flow<Made> {
        let (mut keys, mut parts) = (vec![problem.key], [const { String::new() }; 2]);
        for (task, part) in ["why", "fix"].into_iter().zip(&mut parts) {
            if let Some(said) = privately(
                script,
                (voice, PHASE),
                &thread,
                words(task, context! {}),
                Form::Unquoted,
            )? {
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
            self.severity(script, voice, &thread)?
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
        Ok(Made { finding, voices: vec![voice], keys })
    }

    /// Asked with the scale in both directions, so that its order decides nothing. A small model is
    /// not offered "blocker", which it says of everything.
    fn severity(&self, script: &mut Script, voice: usize, thread: &Thread) -> Flow<Severity> {
        let scale = &Severity::ALL[usize::from(!self.setup.seats[voice].whole_persona)..];
        let names: Vec<_> = scale.iter().map(|severity| severity.name().to_owned()).collect();
        let both = script.each([false, true], 1, |script, rising| {
            let place = script.work_place(voice, PHASE);
            script.pick(
                place,
                thread,
                words("severity", context! { rising, names => names.clone() }),
                &names,
            )
        })?;
        let steps =
            both.into_iter().map(|picked| picked.map_or(Severity::Minor, |at| scale[at]) as usize);
        Ok(Severity::ALL[steps.sum::<usize>().div_ceil(2)])
    }

    fn verdict(&self, script: &mut Script, voice: usize) -> Flow<Option<usize>> {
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
        let said = script.errand(Errand::new(
            place,
            &thread,
            words("verdict", context! { allowed => allowed.to_vec() }),
            Form::Stance(allowed),
        ))?;
        Ok(said
            .and_then(|said| VERDICTS.iter().position(|verdict| said.reply().starts_with(verdict))))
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

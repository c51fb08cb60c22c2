//! Fits a cast to the work: its central claims, where each lens is aimed, and the tensions anew.

use conclave_personas::{Cast, Tension};
use conclave_record::{Phase, Word};
use conclave_text as text;
use futures_util::future::join;
use minijinja::context;

use super::{CONCLUSIONS, PROMPTS, Review};
use crate::{
    prompt::{Form, Thread, Words},
    script::{Script, each},
};

const PHASE: Phase = Phase::Adaptation;
const HEADINGS: [&str; 3] = ["Claims:", "Lenses:", "Tensions:"];

/// What can be used of the user's correction, and what is wrong with the rest.
struct Correction {
    claims: String,
    aims: Vec<String>,
    tensions: Vec<Tension>,
    faults: Vec<String>,
}

impl Review<'_> {
    pub(super) async fn adapt(&mut self, script: &mut Script<'_>) {
        let mut tensions = std::mem::take(&mut self.tensions);
        if tensions.is_empty() {
            let why = "whether the premise holds".into();
            tensions.push(Tension { a: None, b: self.adversary(), why });
        }
        let moderate = async |script: &mut Script<'_>, thread: &Thread, wording, sentences| {
            script.work(None, PHASE, thread, wording, Form::Sentences(sentences)).await
        };
        let work = &self.panel.work;
        let mut opening = self.thread(Some(work.introduction()), String::new());
        let ending =
            work.conclusions().into_iter().take(CONCLUSIONS).filter(|_| self.whole().is_none());
        let text =
            ending.map(|piece| text::one_line(work.text(&piece))).collect::<Vec<_>>().join(" ");
        opening.exhibit("The work concludes", &Words::plain(text));
        let claims = moderate(script, &opening, PROMPTS.plain("claims"), 3).await;
        self.claims = Words::of(claims);

        let mut fork = script.fork(self.voices().len() as u32);
        let aims = each(&mut fork, self.voices(), 1, async |script, voice| {
            let thread = self.voice_thread(voice, None);
            let aim =
                script.work(voice, PHASE, &thread, PROMPTS.plain("aim"), Form::Sentences(1)).await;
            Words::of(aim)
        });
        // From the public roster alone: what is written here, every voice reads.
        let predicted = each(script, &tensions, 1, async |script, Tension { a, b, why }| {
            let who = |voice: usize| {
                format!("{} ({})", self.name(voice), self.panel.cast.voices[voice].role)
            };
            let values =
                context! { a => a.map_or("The rest of the panel".into(), who), b => who(*b), why };
            let thread = self.thread(None, String::new());
            moderate(script, &thread, PROMPTS.wording("tension", values), 1).await
        });
        let (aims, predicted) = join(aims, predicted).await;
        self.aims = aims;
        for (tension, predicted) in tensions.iter_mut().zip(predicted) {
            if let Some(predicted) = predicted {
                tension.why = predicted.text;
                self.claims.keys.push(predicted.key);
            }
        }
        self.tensions = tensions;

        script.say(PHASE, "The cast, adapted to this work", &self.adaptation()).await;
        if self.setup.asks {
            self.take_correction(script).await;
        }
    }

    async fn take_correction(&mut self, script: &mut Script<'_>) {
        let mut question = "Is the panel aimed well? Correct this if not.".to_owned();
        let (mut draft, mut correction) = (self.adaptation(), None);
        while let Word::Say { text } = script.offer(&question, &draft).await {
            let faults = &correction.insert(self.read_correction(&text)).faults;
            if faults.is_empty() {
                break;
            }
            let (faults, advice) =
                (faults.join("; "), "Mend it, or accept it to keep all the rest.");
            (question, draft) = (format!("Part of that cannot be used: {faults}. {advice}"), text);
        }
        if let Some(correction) = correction {
            self.adopt(correction);
            script.say(PHASE, "The cast, as you corrected it", &self.adaptation()).await;
        }
    }

    fn adaptation(&self) -> String {
        let aims =
            self.voices().map(|voice| format!("{}: {}", self.name(voice), self.aims[voice].text));
        let parts =
            [self.claims.text.clone(), aims.collect::<Vec<_>>().join("\n"), self.tension_map()];
        let parts = HEADINGS.iter().zip(parts).map(|(heading, part)| format!("{heading}\n{part}"));
        parts.collect::<Vec<_>>().join("\n\n")
    }

    /// Reads the user's version of `adaptation`.
    fn read_correction(&self, corrected: &str) -> Correction {
        let (mut parts, mut part) = ([const { String::new() }; 3], 0);
        for line in corrected.lines().map(str::trim) {
            match HEADINGS.iter().position(|heading| heading.eq_ignore_ascii_case(line)) {
                Some(next) => part = next,
                None => parts[part].extend([line, "\n"]),
            }
        }
        let [claims, lenses, tensions] = parts;
        let (mut aims, mut faults) = (vec![None; self.aims.len()], Vec::new());
        for line in lenses.lines().filter(|line| !line.is_empty()) {
            let (name, aim) = line.split_once(':').unwrap_or((line, ""));
            match self.voices().find(|&voice| self.name(voice).eq_ignore_ascii_case(name.trim())) {
                Some(voice) => aims[voice] = Some(aim.trim().to_owned()),
                None => faults.push(format!("under Lenses, {name:?} names nobody in the cast")),
            }
        }
        // Beside a line that names nobody, a missing aim may be only a misspelt name.
        let aim = |(aim, drafted): (Option<String>, &Words)| {
            aim.or_else(|| (!faults.is_empty()).then(|| drafted.text.clone())).unwrap_or_default()
        };
        let aims = aims.into_iter().zip(&self.aims).map(aim).collect();
        let parse = |text: &str| Cast::parse_tensions(text, &self.panel.cast.voices);
        let tensions = parse(&tensions).unwrap_or_else(|fault| {
            faults.push(text::one_line(&fault.to_string()));
            tensions.lines().flat_map(|line| parse(line).unwrap_or_default()).collect()
        });
        Correction { claims: claims.trim().to_owned(), aims, tensions, faults }
    }

    fn adopt(&mut self, Correction { claims, aims, tensions, .. }: Correction) {
        for (drafted, corrected) in
            self.aims.iter_mut().zip(aims).chain([(&mut self.claims, claims)])
        {
            if drafted.text != corrected {
                self.authored.push(corrected.clone());
                drafted.text = corrected;
            }
        }
        self.tensions = tensions;
    }
}

//! Fits a cast to the work: its central claims, where each lens is aimed, and the tensions anew.

use minijinja::context;

use super::{CONCLUSIONS, Review, privately, words};
use crate::{
    Cast, Place, Tension, Word,
    errand::{Errand, Form, Words},
    script::{Flow, Script},
    text,
};

const PHASE: &str = "adaptation";
const HEADINGS: [&str; 3] = ["Claims:", "Lenses:", "Tensions:"];

impl Review<'_> {
    pub(super) fn adapt(&mut self, script: &mut Script) -> Flow<()> {
        let mut tensions = std::mem::take(&mut self.tensions);
        if tensions.is_empty() {
            let why = "whether the premise holds".into();
            tensions.push(Tension { a: None, b: self.adversary(), why });
        }
        let moderate = |script: &mut Script, thread: &_, wording, sentences| {
            let place = Place { hidden: true, ..script.place(PHASE, None) };
            script.errand(Errand::new(place, thread, wording, Form::Sentences(sentences)))
        };
        let work = &self.panel.work;
        let mut opening = self.thread(Some(work.introduction()), String::new());
        let ending =
            work.conclusions().into_iter().take(CONCLUSIONS).filter(|_| self.whole().is_none());
        let text =
            ending.map(|piece| text::one_line(work.text(&piece))).collect::<Vec<_>>().join(" ");
        opening.exhibit("The work concludes", &Words { text, keys: Vec::new() });
        let claims = moderate(script, &opening, words("claims", context! {}), 3)?;
        self.claims = claims.map(Words::from).unwrap_or_default();

        let aims = script.each(self.voices(), 1, |script, voice| {
            let thread = self.voice_thread(voice, None);
            let aim = privately(
                script,
                (voice, PHASE),
                &thread,
                words("aim", context! {}),
                Form::Sentences(1),
            )?;
            Ok(aim.map(Words::from).unwrap_or_default())
        });
        // From the public roster alone: what is written here, every voice reads.
        let predicted = script.each(&tensions, 1, |script, Tension { a, b, why }| {
            let who = |voice: usize| {
                format!("{} ({})", self.name(voice), self.panel.cast.voices[voice].role)
            };
            let values =
                context! { a => a.map_or("The rest of the panel".into(), who), b => who(*b), why };
            moderate(script, &self.thread(None, String::new()), words("tension", values), 1)
        });
        self.aims = aims?;
        for (tension, predicted) in tensions.iter_mut().zip(predicted?) {
            if let Some(predicted) = predicted {
                tension.why = predicted.text;
                self.claims.keys.push(predicted.key);
            }
        }
        self.tensions = tensions;

        let mut draft = self.adaptation();
        script.say(PHASE, "The cast, adapted to this work", &draft)?;
        let mut question = "Is the panel aimed well? Correct this if not.".to_owned();
        while self.setup.asks
            && let Word::Say { text } = script.offer(&question, &draft)?
        {
            match self.adopt(text) {
                Ok(()) => {
                    return script.say(PHASE, "The cast, as you corrected it", &self.adaptation());
                }
                Err(fault) => {
                    (question, draft) = (
                        format!(
                            "That cannot be used: {fault}. Mend it, or go on without your changes."
                        ),
                        text.clone(),
                    )
                }
            }
        }
        Ok(())
    }

    fn adaptation(&self) -> String {
        let aims =
            self.voices().map(|voice| format!("{}: {}", self.name(voice), self.aims[voice].text));
        let parts =
            [self.claims.text.clone(), aims.collect::<Vec<_>>().join("\n"), self.tension_map()];
        let parts = HEADINGS.iter().zip(parts).map(|(heading, part)| format!("{heading}\n{part}"));
        parts.collect::<Vec<_>>().join("\n\n")
    }

    /// Takes the user's version of `adaptation`, or says what is wrong with it.
    fn adopt(&mut self, corrected: &str) -> Result<(), String> {
        let (mut parts, mut part) = ([const { String::new() }; 3], 0);
        for line in corrected.lines().map(str::trim) {
            match HEADINGS.iter().position(|heading| heading.eq_ignore_ascii_case(line)) {
                Some(next) => part = next,
                None => parts[part].extend([line, "\n"]),
            }
        }
        let [claims, lenses, tensions] = parts;
        let tensions = Cast::parse_tensions(&tensions, &self.panel.cast.voices);
        let tensions = tensions.map_err(|fault| text::one_line(&fault.to_string()))?;
        let mut aims = vec![String::new(); self.aims.len()];
        for line in lenses.lines().filter(|line| !line.is_empty()) {
            let (name, aim) = line.split_once(':').unwrap_or((line, ""));
            let voice =
                self.voices().find(|&voice| self.name(voice).eq_ignore_ascii_case(name.trim()));
            let voice =
                voice.ok_or_else(|| format!("under Lenses, {name:?} names nobody in the cast"))?;
            aims[voice] = aim.trim().to_owned();
        }
        let claims = (&mut self.claims, claims.trim().to_owned());
        for (drafted, corrected) in self.aims.iter_mut().zip(aims).chain([claims]) {
            if drafted.text != corrected {
                self.authored.push(corrected.clone());
                drafted.text = corrected;
            }
        }
        self.tensions = tensions;
        Ok(())
    }
}

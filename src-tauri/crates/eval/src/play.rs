//! Plays sessions in memory, side by side, so that their turns are written in one batch.

use conclave_debate::{
    self as debate, Action, Body, Detail, Entry, Place, Setup, Speech, Turn, Word,
};

use crate::{Lab, Result};

/// The whole text of a turn that the model is not to write.
type Script<'a> = Box<dyn Fn(&Speech) -> Option<String> + 'a>;

pub struct Sitting<'a> {
    pub setup: Setup,
    pub script: Script<'a>,
    /// Whether a place lies past what is measured. The sitting ends on reaching one.
    pub beyond: fn(&Place) -> bool,
    pub entries: Vec<Entry>,
    /// What the model was asked and what came of it, rejected turns included.
    pub calls: Vec<(Speech, Turn)>,
}

impl Sitting<'_> {
    pub fn new(setup: Setup, seed: u32) -> Self {
        Self {
            setup: Setup { seed, ..setup },
            script: Box::new(|_| None),
            beyond: |_| false,
            entries: Vec::new(),
            calls: Vec::new(),
        }
    }

    /// All that the model wrote, read or not.
    pub fn tokens(&self) -> u32 {
        self.calls.iter().map(|(_, turn)| turn.output_tokens).sum()
    }

    /// The model's turns that people read, in order.
    pub fn spoken(&self) -> Vec<&(Speech, Turn)> {
        let mut calls: Vec<_> = self.calls.iter().filter(|(_, turn)| !turn.place.hidden).collect();
        calls.sort_by_key(|(_, turn)| turn.place.order);
        calls
    }

    pub fn details(&self, phase: &str) -> impl Iterator<Item = &Detail> {
        self.entries.iter().filter_map(move |entry| match &entry.body {
            Body::Remark { place, detail, .. } if place.phase == phase => detail.as_deref(),
            _ => None,
        })
    }

    pub fn transcript(&self) -> String {
        let mut shown: Vec<_> =
            self.entries.iter().filter_map(|entry| entry.body.shown()).collect();
        shown.sort_by_key(|(place, _)| place.order);
        let passage = |(place, text): (&Place, &str)| {
            let label = place.label.iter().map(|label| format!(", {label}")).collect::<String>();
            let quote = place.quote.iter().map(|quote| format!("> {quote}\n")).collect::<String>();
            format!("{} ({}{label})\n{quote}{text}", place.speaker, place.section)
        };
        shown.into_iter().map(passage).collect::<Vec<_>>().join("\n\n")
    }

    /// Takes every step that needs no words from the model, and returns those that do.
    fn advance(&mut self, lab: &mut dyn Lab) -> Result<Vec<(String, Speech)>> {
        loop {
            let (mut speeches, logged) = (Vec::new(), self.entries.len());
            for debate::Step { key, action } in debate::next(&self.setup, &self.entries).steps {
                let body = match action {
                    Action::Speak(speech) if (self.beyond)(&speech.place) => return Ok(Vec::new()),
                    Action::Remark { place, .. } if (self.beyond)(&place) => return Ok(Vec::new()),
                    Action::Speak(speech) => {
                        let Some(text) = (self.script)(&speech) else {
                            speeches.push((key, *speech));
                            continue;
                        };
                        Body::Turn(Box::new(Turn { place: speech.place, text, ..Turn::default() }))
                    }
                    Action::Remark { place, text, detail } => Body::Remark { place, text, detail },
                    Action::Ask { .. } => Body::Answered(Word::Continue),
                    Action::Finish { because, failed, .. } => Body::Finished { because, failed },
                    other => lab.perform(&self.setup, other)?,
                };
                self.entries.push(Entry { key, body });
            }
            if self.entries.len() == logged {
                return Ok(speeches);
            }
        }
    }
}

pub fn play(lab: &mut dyn Lab, sittings: &mut [Sitting]) -> Result<()> {
    loop {
        let mut waiting = Vec::new();
        for (at, sitting) in sittings.iter_mut().enumerate() {
            waiting.extend(sitting.advance(lab)?.into_iter().map(|step| (at, step)));
        }
        if waiting.is_empty() {
            return Ok(());
        }
        let batch: Vec<_> =
            waiting.iter().map(|(at, (_, speech))| (Some(&sittings[*at].setup), speech)).collect();
        let bodies = lab.speak(&batch)?;
        for ((at, (key, speech)), body) in waiting.into_iter().zip(bodies) {
            if let Body::Turn(turn) = &body {
                sittings[at].calls.push((speech, (**turn).clone()));
            }
            sittings[at].entries.push(Entry { key, body });
        }
    }
}

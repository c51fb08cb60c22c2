//! Plays sessions in memory, side by side, so that their turns are written in one batch.

use conclave_debate::{Action, Consult, Host, Pair, Player, Setup, Speech, Step, advance, care};
use conclave_record::{
    Body, Compared, Detail, Entry, Likeness, ModelCheck, Passage, Phase, Place, Turn,
    shown_in_order,
};

use crate::{Lab, Result, plain};

/// The whole text of a turn that the model is not to write.
type Script<'a> = Box<dyn Fn(&Speech) -> Option<String> + 'a>;

pub struct Sitting<'a> {
    pub setup: Setup,
    pub script: Script<'a>,
    /// Whether a place lies past what is measured. The sitting ends on reaching one.
    pub beyond: Box<dyn Fn(&Place) -> bool + 'a>,
    pub entries: Vec<Entry>,
    /// What the model was asked and what came of it, rejected turns included.
    pub calls: Vec<(Speech, Turn)>,
}

impl Sitting<'_> {
    pub fn new(setup: Setup, seed: u32) -> Self {
        Self {
            setup: Setup { seed, ..setup },
            script: Box::new(|_| None),
            beyond: Box::new(|_| false),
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

    pub fn details(&self, phase: Phase) -> impl Iterator<Item = &Detail> {
        self.entries.iter().filter_map(move |entry| match &entry.body {
            Body::Remark { place, detail, .. } if place.phase == phase => detail.as_deref(),
            _ => None,
        })
    }

    /// The turns that were written again, each with why.
    pub fn thrown_away(&self) -> String {
        let line = |(_, turn): &(Speech, Turn)| {
            Some(format!("{} ({})\n{}\n\n", turn.place.speaker, turn.rejected.as_ref()?, turn.text))
        };
        self.calls.iter().filter_map(line).collect()
    }

    pub fn transcript(&self) -> String {
        let passage = |(_, place, text): (_, &Place, &str)| {
            let label = place.label.iter().map(|label| format!(", {label}")).collect::<String>();
            let quote = place.quote.iter().map(|quote| format!("> {quote}\n")).collect::<String>();
            format!("{} ({}{label})\n{quote}{text}", place.speaker, place.heading)
        };
        shown_in_order(&self.entries).into_iter().map(passage).collect::<Vec<_>>().join("\n\n")
    }
}

struct InLab<'a, 'b> {
    sitting: &'a mut Sitting<'b>,
    player: &'a mut Player,
    lab: &'a mut dyn Lab,
}

impl Host for InLab<'_, '_> {
    type Error = Box<dyn std::error::Error>;

    fn steps(&mut self) -> Result<Vec<Step>> {
        let Sitting { setup, entries, beyond, .. } = self.sitting;
        let steps = self.player.plan(setup, entries).steps;
        let is_beyond = |step: &Step| match &step.action {
            Action::Speak(speech) => beyond(&speech.place),
            Action::Remark { place, .. } => beyond(place),
            _ => false,
        };
        Ok(if steps.iter().any(is_beyond) { Vec::new() } else { steps })
    }

    fn log(&mut self, entry: Entry, _: &[(String, String)]) -> Result<()> {
        self.sitting.entries.push(entry);
        Ok(())
    }

    fn scripted(&mut self, _: &str, speech: &Speech) -> Option<Body> {
        let (text, place) = ((self.sitting.script)(speech)?, speech.place.clone());
        Some(Body::Turn(Box::new(Turn { place, text, ..Turn::default() })))
    }

    fn measure(&mut self, rows: &[String], columns: &[String]) -> Result<Likeness> {
        self.lab.likeness(rows, columns)
    }

    fn compare(&mut self, pair: &Pair) -> Result<Compared> {
        Ok(pair.compare(self.lab.checker()))
    }

    fn screen(&mut self, course: &care::Course) -> Result<bool> {
        course.is_harmful(&mut |speeches| {
            let turns = plain::speak(self.lab, speeches)?;
            Ok(turns.into_iter().map(|turn| (turn.text, turn.sureness)).collect())
        })
    }

    fn look_up(&mut self, _: &str, _: &str) -> Result<Vec<Passage>> {
        Err("no seat of a suite has a shelf".into())
    }

    fn consult(&mut self, consult: Consult) -> Result<Body> {
        self.lab.consult(&self.sitting.setup, consult)
    }

    fn check(&mut self, _: &str, _: &str) -> Result<ModelCheck> {
        self.lab.check()
    }
}

pub fn play(lab: &mut dyn Lab, sittings: &mut [Sitting]) -> Result<()> {
    let mut players: Vec<_> = sittings.iter().map(|_| Player::default()).collect();
    loop {
        let mut waiting = Vec::new();
        for (at, (sitting, player)) in sittings.iter_mut().zip(&mut players).enumerate() {
            let steps = advance(&mut InLab { sitting, player, lab })?;
            waiting.extend(steps.into_iter().map(|step| (at, step)));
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

//! What the moderator does after a round: measures it, notes it, and applies the checks.

use minijinja::context;

use crate::{
    Method, Place, checks, language_name,
    moves::Move,
    script::{self, Flow, Halt, Script},
    speaking::Cue,
};

/// No check closes an encounter before this round has ended.
const FIRST_ROUND_TO_CLOSE: u32 = 2;

/// The latest point of tension, for the close.
#[derive(Clone)]
pub struct Tension {
    pub turns: [usize; 2],
    pub text: Option<String>,
}

impl Script<'_> {
    /// The turns of this round.
    fn round_turns(&self) -> Vec<usize> {
        (0..self.said.len()).filter(|&turn| self.said[turn].round == self.round).collect()
    }

    /// Measures every turn that has not been yet.
    pub fn measure_turns(&mut self) -> Flow<Method> {
        let new: Vec<_> =
            (0..self.said.len()).filter(|&turn| self.said[turn].likeness.is_empty()).collect();
        let rows = new
            .iter()
            .flat_map(|&turn| [self.said[turn].point.clone(), self.said[turn].text.clone()])
            .collect();
        let situation = [self.setup.situation()]
            .into_iter()
            .chain(self.setup.passage.clone())
            .chain(self.live.words.clone());
        let mut columns: Vec<_> = self.said.iter().map(|said| said.point.clone()).collect();
        columns.extend(situation);
        let measured = self.measure(rows, columns)?;
        let points = self.said.len();
        for (&turn, [point, text]) in new.iter().zip(measured.rows.as_chunks().0) {
            self.said[turn].likeness = point.iter().copied().take(points).collect();
            self.said[turn].grounding = text.iter().copied().skip(points).fold(0.0, f32::max);
        }
        if measured.method == Method::Overlap && self.first_time("overlap") {
            let text = "The sentence embedder is not installed, so points are compared by their words and not by their meaning.";
            self.say("notice", "Measures", text)?;
        }
        Ok(measured.method)
    }

    pub fn moderate(&mut self) -> Flow<()> {
        let turns = self.round_turns();
        if turns.is_empty() || self.setup.seats.len() < 2 {
            return Ok(());
        }
        self.section = format!("Round {} — Moderator's notes", self.round);
        let method = self.measure_turns()?;
        self.note_round(&turns)?;
        // The embedder and the checks' word lists know only English.
        if self.setup.lang.as_deref().and_then(language_name).is_some() {
            return Ok(());
        }
        // While the user is speaking, it is for them to close.
        let may_close = self.round >= FIRST_ROUND_TO_CLOSE
            && self.round < self.rounds
            && self.live.spoke_in != Some(self.round);
        if let Some(same) = checks::repeated_point(&self.said, &turns, method).filter(|_| may_close)
        {
            let because =
                format!("the same point was made three times: “{}”", self.said[same[2]].point);
            return self.close_early(because, &same);
        }
        if may_close && checks::gone_generic(&self.said, &turns, method) {
            return self
                .close_early("the turns had gone generic and left your situation".into(), &turns);
        }
        if checks::agreed_too_easily(&self.said, &turns, method) {
            self.ask_for_pushback(&turns)?;
        }
        Ok(())
    }

    pub fn keys(&self, turns: &[usize]) -> Vec<String> {
        turns.iter().map(|&turn| self.said[turn].key.clone()).collect()
    }

    /// Code picks who is furthest apart and who is closest; the model words it.
    fn note_round(&mut self, turns: &[usize]) -> Flow<()> {
        let latest: Vec<_> =
            self.present().into_iter().filter_map(|seat| self.last_claim(seat)).collect();
        let mut pairs: Vec<_> = latest
            .iter()
            .enumerate()
            .flat_map(|(at, &a)| latest[at + 1..].iter().map(move |&b| [a, b]))
            .collect();
        let accord = |&[a, b]: &[usize; 2]| {
            let opposed = |turn: usize| self.chairs[self.said[turn].seat].side.is_some();
            checks::likeness(&self.said, a, b) + f32::from(checks::same_side(&self.said, a, b))
                - 2.0 * f32::from(opposed(a) && opposed(b))
        };
        pairs.sort_by(|a, b| accord(a).total_cmp(&accord(b)));
        let (Some(&apart), Some(&close)) = (pairs.first(), pairs.last()) else { return Ok(()) };

        let desk = self.moderator_desk(
            turns.iter().copied().chain(latest).collect::<std::collections::BTreeSet<_>>(),
        );
        let notes = [
            ("tension", "Tension", &apart[..]),
            ("convergence", "Convergence", &close),
            ("emerging", "Emerging", &[]),
        ];
        let notes = notes.map(|(name, label, pair)| {
            let who =
                |at: usize| pair.get(at).map(|&turn| self.name(self.said[turn].seat).to_owned());
            let task = self.task(&desk, name, context! { a => who(0), b => who(1) }, 1);
            let place = Place { rests_on: self.keys(pair), ..self.place("notes", Some(label)) };
            self.write(&mut desk.clone(), place, task)
        });
        let text = script::together(notes.into())?.swap_remove(0).map(|note| note.text);
        self.tension = Some(Tension { turns: apart, text });
        Ok(())
    }

    fn close_early(&mut self, because: String, turns: &[usize]) -> Flow<()> {
        let place =
            Place { rests_on: self.keys(turns), ..self.place("check", Some("Closing early")) };
        self.remark(
            place,
            &format!(
                "We close early, because {because}{}",
                if because.ends_with('”') { "" } else { "." }
            ),
        )?;
        Err(Halt::Closed(because))
    }

    /// The seat most opposed by nature to the last speaker is told to find the tension.
    fn ask_for_pushback(&mut self, turns: &[usize]) -> Flow<()> {
        let Some(&last) = turns.last() else { return Ok(()) };
        let speaker = self.said[last].seat;
        let others = self.present().into_iter().rev().filter(|&seat| seat != speaker);
        let opposed = |&seat: &usize| {
            self.setup.seats[seat].persona.opposes(&self.setup.seats[speaker].persona)
        };
        let Some(seat) = others.max_by_key(opposed) else { return Ok(()) };
        let text = format!(
            "Agreement came too easily. {}, find the tension and push back.",
            self.name(seat)
        );
        self.say("check", "Too easy", &text)?;
        self.speak_one(Cue::new(seat, Move::Pushback, "pushback", Some(last))).map(drop)
    }
}

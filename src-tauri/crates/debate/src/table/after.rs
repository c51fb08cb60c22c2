//! A table that is set again from its transcript, and what its seats make of an outcome.

use conclave_record::{Body, Course, Detail, Entry, Outcome, Phase, details};
use conclave_text as text;

use super::{Cue, Move, Table, case::also_said, particulars};
use crate::script::Script;

/// Of what the user said during the debate, the first and this many of the last join the brief.
const LATER_WORDS: usize = 5;
const MOST_WORDS: usize = 120;

impl<'a> Table<'a> {
    /// With the case as it was settled, what the user added to it, and each seat's last stand.
    pub fn after(script: Script<'a>, entries: &[Entry]) -> Self {
        let mut table = Self { in_rounds: false, ..Self::new(script) };
        let case = details(entries).rev().find_map(|detail| match detail {
            Detail::Case(case) => Some(&case.particulars),
            _ => None,
        });
        if let Some(settled) = case.filter(|&settled| *settled != table.case.particulars) {
            table.restate(settled.clone());
        }
        let shown = entries.iter().filter_map(|entry| entry.body.shown());
        let mut later: Vec<_> =
            shown.filter(|(place, _)| place.phase == Phase::Interjection).collect();
        // The first words of a dialogue can be its question.
        if later.len() > 1 + LATER_WORDS {
            later.drain(1..later.len() - LATER_WORDS);
        }
        for (_, words) in later {
            table.brief += &also_said(&text::leading(words, MOST_WORDS));
        }
        let courses = Course::last_in(entries);
        for (chair, seat) in table.chairs.iter_mut().zip(&table.script.setup.seats) {
            chair.stand = courses.iter().position(|course| course.backers.contains(&seat.name));
        }
        table.case.options = courses.iter().map(|course| course.text.clone()).collect();
        // A remark can hold the words of any turn.
        let turns = entries.iter().filter(|entry| matches!(entry.body, Body::Turn(_)));
        table.case_keys = turns.map(|entry| entry.key.clone()).collect();
        table.brief_seats();
        table
    }

    /// Each seat speaks without hearing the others.
    pub async fn reflect(&mut self, outcome: &Outcome) {
        // What was true of the case may be so no longer.
        self.case.particulars = particulars(&outcome.went);
        self.outcome = Some(outcome.clone());
        self.rank_ideas().await;
        let cue = |seat| Cue::new(seat, Move::Reflect, Phase::Reflection, None);
        self.speak(self.present().into_iter().map(cue).collect()).await.ok();
    }
}

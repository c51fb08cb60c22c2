//! A table that is set again from its transcript, and what its seats make of an outcome.

use conclave_record::{Body, Course, Detail, Entry, Outcome, Phase, details};

use super::{Cue, Move, Table, particulars};
use crate::script::Script;

impl<'a> Table<'a> {
    /// With the case as it was settled, and each seat's last stand.
    pub fn after(script: Script<'a>, entries: &[Entry]) -> Self {
        let mut table = Self { in_rounds: false, ..Self::new(script) };
        let case = details(entries).rev().find_map(|detail| match detail {
            Detail::Case(case) => Some(&case.particulars),
            _ => None,
        });
        if let Some(settled) = case.filter(|&settled| *settled != table.case.particulars) {
            table.restate(settled.clone());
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

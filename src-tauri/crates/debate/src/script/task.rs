//! Tasks: calls to a model that are narrow and have a set form, so that code can assemble the result
//! and a weak model cannot lose part of it.

use conclave_record::{Phase, Place, Relation};

use super::{Call, Script};
use crate::{
    checker::Pair,
    guard::{Guard, Sources},
    prompt::{Form, Scope, Shelved, Spoken, Thread, Wording},
};

/// How all of a kind's tasks are treated.
#[derive(Clone, Copy)]
pub struct Manner {
    /// The documents that their quotations are checked against.
    pub quotes: Scope,
    /// Whether free text is spared the penalty on repeats.
    pub may_repeat: bool,
    /// Whether a seat's name, if it is one word, can also be a plain word of the text.
    pub plain_names: bool,
    /// Whether they describe designs, whose sizes and intervals are proposals by their nature.
    pub designs: bool,
    /// For a seat that has none of its own.
    pub temperature: f32,
}

impl Default for Manner {
    fn default() -> Self {
        Self {
            quotes: Scope::Sources,
            may_repeat: true,
            plain_names: true,
            designs: false,
            temperature: 0.5,
        }
    }
}

impl Script<'_> {
    /// None if it failed, and failed again. People are told so, if they would have read it.
    pub async fn task(
        &self,
        place: Place,
        thread: &Thread,
        wording: Wording,
        form: Form,
    ) -> Option<Spoken> {
        let seat = self.seat_of(&place.seat);
        let (length, pattern, most_sentences) = form.shape();
        let shown = thread.messages(&wording.asked).into_iter().map(|message| message.text);
        let heard = shown.collect::<Vec<_>>().join("\n");
        let sources = Sources { heard, documents: true, ..Sources::default() };
        let mut guard = Guard {
            sources: most_sentences.map(|_| sources),
            most_sentences,
            terse: (most_sentences == Some(1) && !self.setup.is_unguided(seat)).then_some("."),
            earlier: thread.not_to_copy.clone(),
            avoided: thread.avoided.clone(),
            ..self.guard_for(seat)
        };
        // An agent called Storage must not cut every design that has a part of that name.
        guard.other_names.retain(|name| name.contains(' ') || !self.manner.plain_names);
        // Attempts at a figure have to differ, or one would be counted as several.
        let seated = seat.filter(|_| place.phase != Phase::Calculation);
        let own = seated.and_then(|seat| self.setup.seats[seat].temperature);
        let is_greedy = matches!(form, Form::Choice(_) | Form::Likeliest(..));
        let call = Call {
            shelf: Some(Shelved::Documents(self.manner.quotes)),
            temperature: if is_greedy { 0.0 } else { own.unwrap_or(self.manner.temperature) },
            may_repeat: self.manner.may_repeat || most_sentences.is_none(),
            pattern: Some(pattern),
            ..Call::new(place.clone(), wording, length, guard)
        };
        let spoken = self.call(&mut thread.clone(), call).await.spoken;
        if spoken.is_none() && !place.hidden {
            let what = place.label.clone().unwrap_or(place.phase.to_string());
            let notice = format!("{}, {what}: it failed twice and is skipped.", place.speaker);
            self.notice_after(&place, "Skipped", &notice).await;
        }
        spoken
    }

    /// A task in the next place, whose words only code reads. None is the moderator.
    pub async fn work(
        &mut self,
        seat: impl Into<Option<usize>>,
        phase: Phase,
        thread: &Thread,
        wording: Wording,
        form: Form,
    ) -> Option<Spoken> {
        let place = self.work_place(seat, phase);
        self.task(place, thread, wording, form).await
    }

    /// A seat's answer to a question after the close, which `thread` then goes on from.
    pub async fn answer_in(&mut self, seat: usize, thread: &mut Thread, wording: Wording) {
        let place = self.seat_place(seat, Phase::FollowUp, None);
        if let Some(answer) = self.task(place, thread, wording, Form::Sentences(4)).await {
            thread.remember(&answer);
        }
    }

    /// Which of the options the model takes.
    pub async fn pick(
        &self,
        place: Place,
        thread: &Thread,
        wording: Wording,
        options: &[String],
    ) -> Option<usize> {
        if options.len() < 2 {
            return options.first().map(|_| 0);
        }
        let answer = self.task(place, thread, wording, Form::Choice(options.into())).await;
        answer.and_then(|answer| options.iter().position(|option| option.trim() == answer.reply()))
    }

    /// Whether the model says yes. A failure is a no.
    pub async fn affirms(&self, place: Place, thread: &Thread, wording: Wording) -> bool {
        let answer = self.task(place, thread, wording, Form::yes_or_no()).await;
        answer.is_some_and(|answer| answer.reply() == "Yes")
    }

    /// Whether the checker finds that a claim follows from the evidence.
    pub async fn follows(&mut self, claim: String, evidence: String) -> bool {
        let found = self.compare(Pair::Support { claim, evidence }).await;
        found.is_ok_and(|found| found.relation == Relation::Agrees)
    }

    /// For each of `rows`, the indices of `columns` with their likeness, the most alike first.
    pub async fn rank(
        &mut self,
        rows: Vec<String>,
        columns: Vec<String>,
    ) -> Vec<Vec<(usize, f32)>> {
        let (count, width) = (rows.len(), columns.len());
        let likeness =
            if count * width == 0 { Vec::new() } else { self.measure(rows, columns).await.rows };
        let ranked = |row: usize| {
            let at = |column| likeness.get(row).and_then(|row| row.get(column)).copied();
            let mut ranked: Vec<_> =
                (0..width).map(|column| (column, at(column).unwrap_or(0.0))).collect();
            ranked.sort_by(|a: &(usize, f32), b| b.1.total_cmp(&a.1));
            ranked
        };
        (0..count).map(ranked).collect()
    }
}

//! What is played in place of any conversation once its user may be at risk: the note, a gentle turn
//! from each seat, and one next step.

use conclave_record::{Entry, FINISH, Kind, Phase, Section, UserRole, Word};
use futures_util::future::join_all;
use minijinja::context;

use crate::{
    care::PROMPTS,
    guard::Guard,
    prompt::Thread,
    script::{Call, Script},
    table::{Move, Table},
};

/// No model words this, since it has to be right.
const NEXT_STEP: &str = "Today, call a helpline or someone you trust, and tell them what you have \
    written here. If there is something near you that you could hurt yourself with, ask them to take it away.";
const BECAUSE: &str = "your safety comes before any debate";

struct Circle<'a> {
    table: Table<'a>,
    /// It holds neither a persona nor the user's words. Given those, a model that is told to be gentle
    /// still at times approves of the plan, or argues its persona's teaching.
    listener: Thread,
    said: Vec<String>,
}

/// `before` are the entries before the alarm.
pub async fn run(mut script: Script<'_>, before: &[Entry]) {
    let setup = script.setup;
    script.go_on_after(before);
    script.enter(Section::Care);
    let listener = Thread::new(PROMPTS.plain("listener").asked, String::new());
    let mut circle = Circle { table: Table::new(script), listener, said: Vec::new() };
    let mut has_note = before.iter().all(|entry| entry.key != FINISH);
    if has_note {
        circle.hear_queued().await;
        circle.table.script.give_care_note().await;
        circle.talk().await;
        let script = &mut circle.table.script;
        script.enter(setup.kind.last_word());
        script.say(Phase::NextStep, "One next step", NEXT_STEP).await;
        script.finish(BECAUSE).await;
    }
    while let Some((seat, _)) = circle.table.script.follow_up().await {
        if !std::mem::replace(&mut has_note, true) {
            circle.table.script.give_care_note().await;
        }
        circle.answer(&[seat], Phase::FollowUp).await;
        circle.table.script.answered(BECAUSE).await;
    }
}

impl Circle<'_> {
    /// Takes the words that raised the alarm, and any others that wait.
    async fn hear_queued(&mut self) {
        if self.table.script.setup.kind == Kind::Dialogue {
            while self.hear(false).await {}
        } else {
            self.table.script.hear().await;
        }
    }

    /// Whether the user of a dialogue wants it to go on.
    async fn hear(&mut self, waits: bool) -> bool {
        let script = &mut self.table.script;
        let word = script.ask("Say more if you would like to, or leave it here.", waits).await;
        let goes_on = !matches!(word, Word::Continue | Word::Close);
        script.take(word).await;
        goes_on
    }

    /// Each seat speaks once. A dialogue then goes on for as long as the user speaks.
    async fn talk(&mut self) {
        let (setup, seats) = (self.table.script.setup, self.table.present());
        if self.table.script.user.closed {
            return;
        }
        self.answer(&seats, Phase::Reply).await;
        for &next in seats.iter().cycle() {
            if setup.kind != Kind::Dialogue || !self.hear(setup.role != UserRole::Observe).await {
                break;
            }
            let seat = self.table.script.user.called.take().unwrap_or(next);
            self.answer(&[seat], Phase::Reply).await;
        }
    }

    async fn answer(&mut self, seats: &[usize], phase: Phase) {
        let places: Vec<_> =
            seats.iter().map(|&seat| self.table.script.seat_place(seat, phase, None)).collect();
        let script = &self.table.script;
        let turn = async |((&seat, place), turn): ((&usize, _), usize)| {
            let (length, most_sentences) = Move::Answer.length(false);
            let wording =
                PROMPTS.wording("listen", context! { turn }).in_language(script.setup.language());
            let guard = self.table.guard(Some(seat), 0);
            // Despair must be open to contradiction.
            let guard = Guard {
                most_sentences,
                earlier: self.said.clone(),
                takes_as_given: false,
                ..guard
            };
            let call = Call::new(place, wording, length, guard);
            script.call(&mut self.listener.clone(), call).await.spoken
        };
        let turns = join_all(seats.iter().zip(places).zip(self.said.len()..).map(turn)).await;
        self.said.extend(turns.into_iter().flatten().map(|spoken| spoken.text));
    }
}

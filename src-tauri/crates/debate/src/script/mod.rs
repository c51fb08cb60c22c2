//! Lets a protocol be written as straight-line `async` code. A step whose result is in the log
//! returns it at once, and any other waits until its result is logged.

mod calculator;
mod call;
mod ledger;
mod protocol;
mod step;
mod task;
mod user;

use std::{cell::RefCell, future::pending};

pub use call::{Call, FAILURES};
use conclave_record::{
    Body, Compared, Detail, Entry, Hit, Likeness, MODERATOR, ModelCheck, ORDER_STEP, Passage,
    Phase, Place, Section, StageId, last_round, order_after,
};
use futures_util::future::join_all;
pub use ledger::{Ledger, Standing};
pub use protocol::Protocol;
pub use step::{Action, Consult, Question, Step};
pub use task::Manner;
use user::User;
pub use user::{CLOSED_BY_USER, MOST_ROUNDS, follow_up_key};

use crate::{care::Course, checker::Pair, prompt::Thread, setup::Setup};

/// A protocol's position in its session. Pieces of work that run side by side each have a copy.
#[derive(Clone)]
pub struct Script<'a> {
    pub setup: &'a Setup,
    ledger: &'a RefCell<Ledger>,
    order: u32,
    section: Section,
    heading: String,
    pub round: u32,
    pub rounds: u32,
    pub user: User,
    pub manner: Manner,
}

impl<'a> Script<'a> {
    pub fn new(setup: &'a Setup, ledger: &'a RefCell<Ledger>) -> Self {
        ledger.borrow_mut().standing.rounds = setup.rounds;
        Self {
            setup,
            ledger,
            order: 0,
            section: Section::Beginning,
            heading: Section::Beginning.heading(0),
            round: 1,
            rounds: setup.rounds,
            user: User::default(),
            manner: Manner::default(),
        }
    }

    /// Moves past entries that are not replayed.
    pub fn go_on_after(&mut self, entries: &[Entry]) {
        self.order = order_after(entries);
        self.round = last_round(entries).unwrap_or(self.round);
        self.user = User::after(entries);
    }

    /// Makes a logged place the next one.
    pub fn go_on_at(&mut self, place: &Place) {
        self.order = place.order - ORDER_STEP;
    }

    pub fn enter(&mut self, section: Section) {
        (self.section, self.heading) = (section, section.heading(self.round));
    }

    /// For a section that has several headings.
    pub fn enter_part(&mut self, section: Section, part: &str) {
        (self.section, self.heading) =
            (section, format!("{}: {part}", section.heading(self.round)));
    }

    pub fn name(&self, seat: usize) -> &'a str {
        &self.setup.seats[seat].name
    }

    /// The next place in the transcript, for the moderator.
    pub fn place(&mut self, phase: Phase, label: Option<&str>) -> Place {
        self.order += ORDER_STEP;
        self.moderators_place(self.order, phase, label)
    }

    fn moderators_place(&self, order: u32, phase: Phase, label: Option<&str>) -> Place {
        Place {
            order,
            seat: MODERATOR.into(),
            speaker: "Moderator".into(),
            round: self.round,
            phase,
            heading: self.heading.clone(),
            section: self.section,
            label: label.map(str::to_owned),
            ..Place::default()
        }
    }

    /// The next place in the transcript, for a seat.
    pub fn seat_place(&mut self, seat: usize, phase: Phase, label: Option<&str>) -> Place {
        let seat = &self.setup.seats[seat];
        Place { seat: seat.id.clone(), speaker: seat.name.clone(), ..self.place(phase, label) }
    }

    /// The next place, for a seat's turn to another. Its label is `verb` and the other's name.
    pub fn place_to(&mut self, seat: usize, phase: Phase, verb: &str, other: usize) -> Place {
        let label = format!("{verb} {}", self.name(other));
        let target = Some(self.setup.seats[other].id.clone());
        Place { target, ..self.seat_place(seat, phase, Some(&label)) }
    }

    /// The next place for work that people are not shown. None is the moderator.
    pub fn work_place(&mut self, seat: impl Into<Option<usize>>, phase: Phase) -> Place {
        let place = match seat.into() {
            Some(seat) => self.seat_place(seat, phase, None),
            None => self.place(phase, None),
        };
        Place { hidden: true, ..place }
    }

    /// A copy with the next `room` places to itself, so that where its turns stand does not depend
    /// on how far other work has got.
    pub fn fork(&mut self, room: u32) -> Self {
        let fork = self.clone();
        self.order += room * ORDER_STEP;
        fork
    }

    async fn step(&self, key: String, order: u32, action: impl FnOnce() -> Action) -> Body {
        let awaited = {
            let mut ledger = self.ledger.borrow_mut();
            let standing = &mut ledger.standing;
            standing.stage = Some(StageId::of(self.section, self.round));
            (standing.rounds, standing.closed) = (self.rounds, self.user.closed);
            match ledger.take(&key) {
                Some(body) => return body,
                None => ledger.wait(key, order, action()),
            }
        };
        awaited.await.expect("the ledger outlives its protocol")
    }

    /// A step that has a place but puts no words there. `name` is for its key.
    async fn silent_step(&mut self, name: &str, action: Action) -> Body {
        self.order += ORDER_STEP;
        self.step(format!("{}.{name}.{MODERATOR}", self.order), self.order, || action).await
    }

    pub async fn remark(&self, place: Place, text: &str) {
        self.remark_under(place.key(), place, text, None).await;
    }

    /// A remark that has a structure.
    pub async fn report(&self, place: Place, detail: Detail) {
        self.remark_under(place.key(), place, &detail.text(), Some(detail.into())).await;
    }

    async fn remark_under(
        &self,
        key: String,
        place: Place,
        text: &str,
        detail: Option<Box<Detail>>,
    ) {
        let order = place.order;
        self.step(key, order, || Action::Remark { place: place.into(), text: text.into(), detail })
            .await;
    }

    /// A remark by the moderator in the next place.
    pub async fn say(&mut self, phase: Phase, label: &str, text: &str) {
        let place = self.place(phase, Some(label));
        self.remark(place, text).await;
    }

    /// A notice by the moderator just after another place.
    pub async fn notice_after(&self, place: &Place, label: &str, text: &str) {
        self.remark(self.moderators_place(place.order + 1, Phase::Notice, Some(label)), text).await;
    }

    pub async fn give_notices(&mut self) {
        let notices: Vec<_> = self.setup.notices.iter().chain(&self.setup.unread).collect();
        each(self, notices, 1, async |script, notice| {
            script.say(Phase::Notice, "Notice", notice).await
        })
        .await;
    }

    /// A result is often read without the transcript, so it says again what it could not take into account.
    pub async fn report_unread(&mut self, phase: Phase) {
        if !self.setup.unread.is_empty() {
            self.say(phase, "Not read", &self.setup.unread.join("\n\n")).await;
        }
    }

    /// Whether this is the first time that it is asked about `subject`.
    pub fn first_time(&self, subject: &'static str) -> bool {
        self.ledger.borrow_mut().told.insert(subject)
    }

    pub async fn measure(&mut self, rows: Vec<String>, columns: Vec<String>) -> Likeness {
        match self.silent_step("measure", Action::Measure { rows, columns }).await {
            Body::Measured(likeness) => likeness,
            _ => misfit().await,
        }
    }

    pub async fn compare(&mut self, pair: Pair) -> Compared {
        match self.silent_step("compare", Action::Compare(pair)).await {
            Body::Compared { found } => found,
            _ => misfit().await,
        }
    }

    /// For a harmful course of the user's own it never returns, since the alarm ends the protocol.
    pub async fn is_harmful(&mut self, course: Course) -> bool {
        match self.silent_step("screen", Action::Screen(course)).await {
            Body::Screened { is_harmful } => is_harmful,
            _ => misfit().await,
        }
    }

    /// For the turn in `place`.
    pub async fn look_up(&self, place: &Place, persona: &str, query: String) -> Vec<Passage> {
        let action = || Action::LookUp { persona: persona.into(), query };
        match self.step(format!("{}.shelf", place.key()), place.order, action).await {
            Body::Found { passages } => passages,
            _ => misfit().await,
        }
    }

    /// The best passages, and for each query the places that it found.
    pub async fn consult(&mut self, consult: Consult) -> (Vec<Hit>, Vec<Vec<String>>) {
        match self.silent_step("consult", Action::Consult(consult)).await {
            Body::Consulted { hits, each } => (hits, each),
            _ => misfit().await,
        }
    }

    pub async fn check_judge(&mut self, seat: usize) -> ModelCheck {
        let seat = &self.setup.seats[seat];
        let action = Action::Check { seat: seat.id.clone(), model: seat.model.clone() };
        match self.silent_step("check", action).await {
            Body::Checked(check) => check,
            _ => misfit().await,
        }
    }

    pub async fn finish(&self, because: &str) {
        self.finish_with(because, false, Vec::new()).await;
    }

    pub async fn fail(&self, because: &str) {
        self.finish_with(because, true, Vec::new()).await;
    }

    /// `notes` are what each persona, by id, is to remember.
    pub async fn finish_with(&self, because: &str, failed: bool, notes: Vec<(String, String)>) {
        let action = || Action::Finish { because: because.into(), failed, notes };
        self.step(conclave_record::FINISH.into(), self.order, action).await;
    }

    /// Says that a prompt which begins like `thread` will follow the steps that wait, or that none will.
    pub fn expect(&self, next: Option<(&str, &Thread)>) {
        let ahead = next.map(|(model, thread)| (model.to_owned(), thread.messages("")));
        self.ledger.borrow_mut().standing.ahead = Vec::from_iter(ahead);
    }
}

/// Runs independent pieces of work side by side, each in `room` places of its own.
pub async fn each<'a, T, U>(
    script: &mut Script<'a>,
    items: impl IntoIterator<Item = T>,
    room: u32,
    work: impl AsyncFn(&mut Script<'a>, T) -> U,
) -> Vec<U> {
    let work = &work;
    let piece = |item| {
        let (mut fork, end) = (script.fork(room), script.order);
        async move {
            let result = work(&mut fork, item).await;
            assert!(fork.order <= end, "a piece of work took more than its {room} places");
            result
        }
    };
    join_all(items.into_iter().map(piece)).await
}

/// Never ends. A log that does not fit its protocol thus leads to no step, which the app reports.
pub async fn misfit<T>() -> T {
    pending().await
}

/// FNV-1a, which unlike the standard hasher is the same in every build.
pub fn seed(session: u32, key: &str) -> u64 {
    let bytes = session.to_le_bytes().into_iter().chain(key.bytes());
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}

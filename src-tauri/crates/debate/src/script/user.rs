//! The user's part: answering a question, stepping in unasked, and asking after the close.

use conclave_record::{Body, Entry, ORDER_STEP, Phase, Place, Section, USER, Word};

use super::{Action, Question, Script, misfit};
use crate::care;

pub const CLOSED_BY_USER: &str = "you closed it";
/// Of a conversation, and of any kind once the user adds some.
pub const MOST_ROUNDS: u32 = 12;

/// The key under which the user's `number`th question after the close is logged, from 1.
pub fn follow_up_key(number: usize) -> String {
    format!("follow_up.{number}")
}

/// The key of the entry that says that such a question has been answered.
fn answered_key(number: usize) -> String {
    format!("finish.{number}")
}

/// What the user has done so far.
#[derive(Clone, Default)]
pub struct User {
    pub words: Vec<String>,
    /// The subject, once they have changed it.
    pub topic: Option<String>,
    /// The last round in which they spoke.
    pub spoke_in: Option<u32>,
    /// Whether their last words still wait for a reply.
    pub unanswered: bool,
    /// The seat that they have asked to speak next.
    pub called: Option<usize>,
    pub closed: bool,
    /// How often they have stepped in unasked.
    steered: usize,
    /// How many of their questions after the close have been answered.
    follow_ups: usize,
}

impl User {
    pub(super) fn after(entries: &[Entry]) -> Self {
        let is_answered =
            |&number: &usize| entries.iter().any(|entry| entry.key == answered_key(number));
        Self {
            words: care::users_words(entries).map(str::to_owned).collect(),
            follow_ups: (1..).take_while(is_answered).count(),
            ..Self::default()
        }
    }
}

impl Script<'_> {
    pub fn user_place(&mut self, phase: Phase, label: Option<&str>) -> Place {
        Place { seat: USER.into(), speaker: "You".into(), ..self.place(phase, label) }
    }

    pub async fn ask(&mut self, prompt: &str, waits: bool) -> Word {
        self.put(Question { prompt: prompt.into(), waits, draft: None }).await
    }

    /// Waits for the user to accept a text, or to say it as it should be.
    pub async fn offer(&mut self, prompt: &str, draft: &str) -> Word {
        self.put(Question { prompt: prompt.into(), waits: true, draft: Some(draft.into()) }).await
    }

    async fn put(&mut self, question: Question) -> Word {
        match self.silent_step("ask", Action::Ask(question)).await {
            Body::Answered(word) => word,
            _ => misfit().await,
        }
    }

    /// A break at which the user can step in. It does not wait for them, and their silence is not
    /// logged. If they speak before any later step is done, the protocol is replayed and finds their
    /// word here. Returns whether they have closed the debate.
    pub async fn hear(&mut self) -> bool {
        while !self.user.closed {
            let key = format!("{}.steer.{}", self.order + ORDER_STEP / 2, self.user.steered);
            let Some(Body::Answered(word)) = self.ledger.borrow_mut().take(&key) else {
                self.ledger.borrow_mut().standing.hearing.get_or_insert(key);
                break;
            };
            self.user.steered += 1;
            self.take(word).await;
        }
        self.user.closed
    }

    pub async fn take(&mut self, word: Word) {
        match word {
            Word::Continue => {}
            Word::Close => self.user.closed = true,
            Word::Extend => self.rounds += u32::from(self.rounds < MOST_ROUNDS),
            Word::Call { seat } => self.user.called = self.seat_of(&seat),
            Word::Say { text } => self.take_words(text, None).await,
            Word::Redirect { text } => {
                self.user.topic = Some(text.clone());
                self.take_words(text, Some("changing the subject")).await;
            }
        }
    }

    async fn take_words(&mut self, text: String, label: Option<&str>) {
        let place = self.user_place(Phase::Interjection, label);
        self.show_words(place, &text).await;
        self.user.words.push(text);
        (self.user.unanswered, self.user.spoke_in) = (true, Some(self.round));
    }

    /// Only conversations are screened. Any other kind gives the note here, and goes on.
    async fn show_words(&mut self, place: Place, text: &str) {
        self.remark(place, text).await;
        if !self.setup.kind.is_conversation() && care::sign(self.setup.kind, text).is_some() {
            self.give_care_note().await;
        }
    }

    pub async fn give_care_note(&mut self) {
        self.say(Phase::Care, care::LABEL, care::NOTE).await;
    }

    pub(super) fn seat_of(&self, id: &str) -> Option<usize> {
        self.setup.seats.iter().position(|seat| seat.id == id)
    }

    /// The next question that the user has put after the close, and its seat. With no seat, they ask
    /// for a reflection on an outcome that has been shown. Once that is answered, call `answered`.
    pub async fn asked(&mut self) -> Option<(Option<usize>, String)> {
        let key = follow_up_key(self.user.follow_ups + 1);
        let Body::FollowUp { seat, text } = self.ledger.borrow_mut().take(&key)? else {
            return None;
        };
        self.enter(Section::Afterwards);
        let Some(seat) = seat else { return Some((None, text)) };
        let at = self.seat_of(&seat)?;
        let label = format!("asking {}", self.name(at));
        let place = Place { target: Some(seat), ..self.user_place(Phase::FollowUp, Some(&label)) };
        self.show_words(place, &text).await;
        Some((Some(at), text))
    }

    /// The same, where the first seat answers for all.
    pub async fn follow_up(&mut self) -> Option<(usize, String)> {
        self.asked().await.map(|(seat, text)| (seat.unwrap_or(0), text))
    }

    /// `because` is why the debate itself ended.
    pub async fn answered(&mut self, because: &str) {
        self.user.follow_ups += 1;
        let action =
            || Action::Finish { because: because.into(), failed: false, notes: Vec::new() };
        self.step(answered_key(self.user.follow_ups), self.order, action).await;
    }
}

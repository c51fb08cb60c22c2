//! What the user says to a session: an answer, a word between its turns, or a question after its close.

use conclave_debate::{self as debate, Body, Entry, Kind, MOST_TEXT_CHARS, Setup, text};
use conclave_store::{Session, State};

use crate::{
    App, Failure, Result, Word,
    run::{Settings, check_version},
};

pub fn checked(given: &str) -> Result<String> {
    match text::plain(given).trim() {
        words if (1..=MOST_TEXT_CHARS).contains(&words.chars().count()) => Ok(words.to_owned()),
        _ => Err(Failure::bad_input(format!(
            "say something, in at most {MOST_TEXT_CHARS} characters"
        ))),
    }
}

fn seat_id(setup: &Setup, name: &str) -> Result<String> {
    let seat = setup.seat_named(name).ok_or_else(|| Failure::unknown_seat(name, setup))?;
    Ok(setup.seats[seat].id.clone())
}

impl App {
    /// Queues a word. It answers a session that waits; any other takes it at its next break.
    /// Returns the note on where to find help if the words call for it, since the session may be paused.
    pub fn tell_session(&self, id: &str, word: Word) -> Result<Option<&'static str>> {
        let (session, words) = (self.find_session(id)?, word.text().to_owned());
        // The word goes first, or a session that is running could give the note twice.
        let queued = self.queue(&session, word);
        let care = self.mind_session(&session, &words)?;
        queued.map(|()| care).map_err(|failure| Failure { care, ..failure })
    }

    fn queue(&self, Session { id, setup, state, .. }: &Session, word: Word) -> Result<()> {
        let refused = |why: &str| Err(Failure::bad_input(why));
        let dialogue = setup.kind == Kind::Dialogue;
        let waits = *state == State::Waiting;
        let word = match word {
            _ if matches!(state, State::Complete | State::Failed) => {
                return refused("the session is over. Ask a seat a follow-up, or branch it");
            }
            Word::Call { .. } | Word::Redirect { .. } if !dialogue => {
                return refused("only in a dialogue can you call on a seat or change the subject");
            }
            Word::Call { .. } if setup.format.is_some() => {
                return refused("this format sets its own order of speakers");
            }
            Word::Extend if setup.kind == Kind::Review => return refused("a review has no rounds"),
            Word::Continue if !waits && !dialogue => {
                return refused("the session has asked nothing");
            }
            Word::Continue => debate::Word::Continue,
            Word::Extend => debate::Word::Extend,
            Word::Close => debate::Word::Close,
            Word::Say { text } => debate::Word::Say { text: checked(&text)? },
            Word::Redirect { text } => debate::Word::Redirect { text: checked(&text)? },
            Word::Call { seat } => debate::Word::Call { seat: seat_id(setup, &seat)? },
        };
        let answers = dialogue || (waits && word != debate::Word::Extend);
        // A second answer to one question would be taken for the answer to the next.
        if answers && !dialogue && !self.store(|store| store.inbox(id, true))?.is_empty() {
            return refused("that question has been answered");
        }
        self.store(|store| store.tell(id, &word, answers))
    }

    /// Puts a question to a seat of a complete session, which the seat answers when it is run again.
    pub fn follow_up(&self, id: &str, seat: &str, question: &str) -> Result<()> {
        let session = self.find_session(id)?;
        let care = self.mind_session(&session, question)?;
        self.reopen(&session.id, seat, question).map_err(|failure| Failure { care, ..failure })
    }

    fn reopen(&self, id: &str, seat: &str, question: &str) -> Result<()> {
        let _not_running = self.home.lock_session(id)?;
        let session = self.find_session(id)?;
        check_version(&session)?;
        if session.state != State::Complete {
            return Err(Failure::bad_input(
                "a follow-up comes after the close, and this session is not complete",
            ));
        }
        let body =
            Body::FollowUp { seat: seat_id(&session.setup, seat)?, text: checked(question)? };
        let mut entries = self.store(|store| store.entries(id))?;
        let mut settings = Settings::of(&session);
        settings.claim_folder(&self.transcript(&session, &entries)?);
        self.save_settings(id, &settings)?;
        let asked =
            entries.iter().filter(|entry| matches!(entry.body, Body::FollowUp { .. })).count();
        let entry = Entry { key: debate::follow_up_key(asked + 1), body };
        entries.push(entry.clone());
        if debate::next(&session.setup, &entries).steps.is_empty() {
            return Err(Failure::bad_input(
                "the session was closed before its seats had anything to go on",
            ));
        }
        self.store(|store| store.append(&session, &entry, &[]))
    }
}

//! What the user says to a session: an answer, a word between its turns, or a question after its close.

use conclave_debate::{MOST_ROUNDS, MOST_TEXT_CHARS, Player, care, follow_up_key, kinds};
use conclave_record::{Body, Entry, Failure, Header, Kind, Result, Session, Status, Word};
use conclave_text as text;

use super::{Sessions, check_runnable, folder};

/// The note on where to find help, if the words alone call for it. No model is asked.
pub fn care_note(kind: Kind, words: &str) -> Option<&'static str> {
    (care::sign(kind, words) == Some(care::Sign::Certain)).then_some(care::NOTE)
}

pub fn checked(given: &str) -> Result<String> {
    match text::plain(given).trim() {
        words if (1..=MOST_TEXT_CHARS).contains(&words.chars().count()) => Ok(words.to_owned()),
        _ => Err(Failure::bad_input(format!(
            "say something, in at most {MOST_TEXT_CHARS} characters"
        ))),
    }
}

fn seat_id(header: &Header, name: &str) -> Result<String> {
    Ok(header.seats[header.seat_named(name)?].id.clone())
}

impl Sessions<'_> {
    /// The note, if words to this session call for it. The session is then marked, so that its debate
    /// stops even if the words are refused or never heard.
    pub fn mind(&self, id: &str, words: &str) -> Result<Option<&'static str>> {
        self.mark(&self.find(id)?, words)
    }

    fn mark(
        &self,
        Session { id, header, .. }: &Session,
        words: &str,
    ) -> Result<Option<&'static str>> {
        let care = care_note(header.kind, words);
        if care.is_some() && header.kind.is_conversation() {
            let marked = self.data.store(|store| store.mark_at_risk(id));
            marked.map_err(|failure| Failure { care, ..failure })?;
        }
        Ok(care)
    }

    /// Minds the words, and then acts on them. If that fails, the note goes with the failure.
    pub(super) fn minding<T>(
        &self,
        session: &Session,
        words: &str,
        act: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let care = self.mark(session, words)?;
        act().map_err(|failure| Failure { care, ..failure })
    }

    /// Queues a word. It answers a session that waits; any other takes it at its next break.
    /// Returns the note on where to find help if the words call for it, since the session may be paused.
    pub fn tell(&self, id: &str, word: Word) -> Result<Option<&'static str>> {
        let (session, words) = (self.find(id)?, word.text().unwrap_or_default().to_owned());
        // The word goes first, or a session that is running could give the note twice.
        let queued = self.queue(&session, word);
        let care = self.mark(&session, &words)?;
        queued.map(|()| care).map_err(|failure| Failure { care, ..failure })
    }

    /// An answer to a question is taken at once, so only in a dialogue does it count.
    pub(super) fn pending(&self, Session { id, header, .. }: &Session) -> Result<Vec<Word>> {
        self.data.store(|store| match header.kind {
            Kind::Dialogue => Ok([store.inbox(id, false)?, store.inbox(id, true)?].concat()),
            _ => store.inbox(id, false),
        })
    }

    /// Why no round can be added, if none can.
    fn bar_to_a_round(&self, session: &Session) -> Result<Option<String>> {
        let kind = session.header.kind;
        if kinds::protocol(kind).most_rounds == 1 {
            return Ok(Some(format!("a {kind} has no rounds")));
        }
        let entries = self.data.store(|store| store.log(&session.id, 0))?;
        let plan = Player::default().plan(&self.setup(session)?, &entries);
        let added = self.pending(session)?.iter().filter(|word| **word == Word::Extend).count();
        let is_full = plan.rounds.is_some_and(|rounds| rounds + added as u32 >= MOST_ROUNDS);
        Ok(is_full.then(|| format!("rounds can be added only up to {MOST_ROUNDS}")))
    }

    fn queue(&self, session: &Session, word: Word) -> Result<()> {
        let Session { id, header, status, .. } = session;
        let refused = |why: &str| Err(Failure::bad_input(why));
        if status.is_over() {
            return refused("the session is over. Ask a seat a follow-up, or branch it");
        }
        check_runnable(session)?;
        let (dialogue, waits) = (header.kind == Kind::Dialogue, *status == Status::Waiting);
        let word = match word {
            Word::Call { .. } | Word::Redirect { .. } if !dialogue => {
                return refused("only in a dialogue can you call on a seat or change the subject");
            }
            Word::Call { .. } if header.format.is_some() => {
                return refused("this format sets its own order of speakers");
            }
            Word::Extend if let Some(why) = self.bar_to_a_round(session)? => return refused(&why),
            Word::Continue if !waits && !dialogue => {
                return refused("the session has asked nothing");
            }
            Word::Continue | Word::Extend | Word::Close => word,
            Word::Say { text } => Word::Say { text: checked(&text)? },
            Word::Redirect { text } => Word::Redirect { text: checked(&text)? },
            Word::Call { seat } => Word::Call { seat: seat_id(header, &seat)? },
        };
        let answers = dialogue || (waits && word != Word::Extend);
        // A second answer to one question would be taken for the answer to the next.
        if answers && !dialogue && !self.data.store(|store| store.inbox(id, true))?.is_empty() {
            return refused("that question has been answered");
        }
        self.data.store(|store| store.tell(id, &word, answers))
    }

    /// Puts a question to a seat of a complete session, which the seat answers when it is run again.
    pub fn follow_up(&self, id: &str, seat: &str, question: &str) -> Result<()> {
        let session = self.find(id)?;
        self.minding(&session, question, || self.reopen(&session.id, Some((seat, question))))
    }

    /// With no seat and question, every seat is to reflect.
    pub(super) fn reopen(&self, id: &str, asked: Option<(&str, &str)>) -> Result<()> {
        let _not_running = self.data.home.lock_session(id)?;
        let mut session = self.find(id)?;
        check_runnable(&session)?;
        if session.status != Status::Complete {
            return Err(Failure::bad_input(
                "a follow-up comes after the close, and this session is not complete",
            ));
        }
        let body = match asked {
            Some((seat, question)) => Body::FollowUp {
                seat: Some(seat_id(&session.header, seat)?),
                text: checked(question)?,
            },
            None => Body::FollowUp { seat: None, text: String::new() },
        };
        let mut entries = self.data.store(|store| store.log(id, 0))?;
        let view = self.transcript(&session, &entries)?;
        folder::claim(&mut session.settings, &view);
        self.save_settings(id, &session.settings)?;
        let asked =
            entries.iter().filter(|entry| matches!(entry.body, Body::FollowUp { .. })).count();
        let entry = Entry { key: follow_up_key(asked + 1), body };
        entries.push(entry.clone());
        if Player::default().plan(&self.setup(&session)?, &entries).steps.is_empty() {
            return Err(Failure::bad_input(
                "the session was closed before its seats had anything to go on",
            ));
        }
        self.data.store(|store| store.append(&session, &entry, &[]))
    }
}

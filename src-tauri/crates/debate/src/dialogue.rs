//! Live dialogue: the user is present, and can step in between any two turns.

use crate::{
    MOST_ROUNDS, UserRole, Word, care,
    encounter::bohm,
    moves::Move,
    script::{Flow, Halt, Script},
    speaking::Cue,
    steering::FOLLOW_UP,
};

pub const CLOSED_BY_USER: &str = "you closed it";

/// What the user has done so far.
#[derive(Default)]
pub struct Live {
    pub words: Vec<String>,
    /// The subject, once the user has changed it.
    pub topic: Option<String>,
    /// The last round in which the user spoke.
    pub spoke_in: Option<u32>,
    /// How often they have stepped in unasked.
    pub steered: usize,
    pub closed: bool,
    /// How many of their questions after the close have been answered.
    pub follow_ups: usize,
    /// Whether the user's last words still wait for a reply.
    unanswered: bool,
    pub called: Option<usize>,
}

impl Script<'_> {
    /// Between two turns. `group_done` is false while seats that speak independently still have to.
    pub fn hear_user(&mut self, group_done: bool) -> Flow<()> {
        match self.setup.role {
            UserRole::Observe => self.listen("", false),
            UserRole::Participate => self.listen("Say something, or let them go on.", true),
            UserRole::Moderate => self.listen("Who speaks next?", true),
            UserRole::Questioner => self.listen("What is your next question?", group_done),
        }
    }

    /// After the last round, the user can still add one.
    pub fn offer_more(&mut self) -> Flow<()> {
        if !self.live.wants_a_turn() && self.setup.role != UserRole::Observe {
            self.listen(
                "That was the last round. Say more or add a round, or go on to the close.",
                true,
            )?;
        }
        if self.round == self.rounds && self.live.wants_a_turn() {
            self.rounds += 1;
        }
        Ok(())
    }

    /// With no question given, the user's first words are the subject.
    pub fn await_topic(&mut self) -> Flow<()> {
        self.listen("What is on your mind?", true)?;
        self.live.topic = self.live.words.last().cloned();
        self.live.topic.as_ref().map(drop).ok_or_else(|| Halt::Closed("nothing was asked".into()))
    }

    fn listen(&mut self, prompt: &str, waits: bool) -> Flow<()> {
        let word = self.ask(prompt.into(), waits)?;
        self.take(word)
    }

    pub fn take(&mut self, word: &Word) -> Flow<()> {
        match word {
            Word::Continue => {}
            Word::Close => {
                self.live.closed = true;
                return Err(Halt::Closed(CLOSED_BY_USER.into()));
            }
            Word::Extend => self.rounds += u32::from(self.rounds < MOST_ROUNDS),
            Word::Call { seat } => {
                self.live.called = self.setup.seats.iter().position(|known| known.id == *seat)
            }
            Word::Say { text } => self.take_words(text, None)?,
            Word::Redirect { text } => {
                self.take_words(text, Some("changing the subject"))?;
                self.live.topic = Some(text.clone());
            }
        }
        Ok(())
    }

    fn take_words(&mut self, text: &str, label: Option<&str>) -> Flow<()> {
        let place = self.user_place("interjection", label);
        self.remark(place, text)?;
        self.show_care(text)?;
        for chair in &mut self.chairs {
            chair.heard.push(text.into());
        }
        self.live.words.push(text.into());
        (self.live.unanswered, self.live.spoke_in) = (true, Some(self.round));
        Ok(())
    }

    /// For a seat that has spoken in the open: it goes on with its own conversation.
    pub fn answer_follow_up(&mut self, seat: usize, question: &str) -> Flow<()> {
        self.live.words.push(question.into());
        self.chairs[seat].heard.push(question.into());
        self.chairs[seat].failures = 0;
        self.speak_one(Cue::new(seat, Move::Reply, FOLLOW_UP, None)).map(drop)
    }

    /// For a design debate or a review, which are not screened and go on after the note.
    pub fn show_care(&mut self, text: &str) -> Flow<()> {
        let kind = self.setup.kind;
        match !kind.is_conversation() && care::sign(kind, text).is_some() {
            true => care::give_note(self),
            false => Ok(()),
        }
    }
}

impl Live {
    fn wants_a_turn(&self) -> bool {
        self.unanswered || self.called.is_some()
    }

    /// A format that keeps its own order hands the user's words to whoever speaks next.
    pub fn answered(&mut self) {
        self.unanswered = false;
    }
}

/// A round of a dialogue with no format: as many turns as there are seats.
pub fn round(script: &mut Script) -> Flow<()> {
    let seats = script.present();
    if script.setup.role == UserRole::Questioner
        && (script.said.is_empty() || script.live.unanswered)
        && script.live.called.is_none()
    {
        let kind = if script.live.unanswered { Move::Reply } else { Move::Open };
        return script
            .speak(seats.into_iter().map(|seat| Cue::new(seat, kind, "answer", None)).collect())
            .map(drop);
    }
    if script.setup.role == UserRole::Moderate && script.said.is_empty() {
        script.listen("Who speaks first?", true)?;
    }
    for _ in &seats {
        let present = script.present();
        let called = script.live.called.take().filter(|seat| present.contains(seat));
        let longest_silent = present.iter().copied().min_by_key(|&seat| script.last_claim(seat));
        let Some(seat) = called.or(longest_silent) else { break };
        let other = script.said.iter().rposition(|said| said.seat != seat);
        let cue = match other {
            _ if script.live.unanswered => Cue::new(seat, Move::Reply, "reply", None),
            _ if script.last_claim(seat).is_none() => Cue::new(seat, Move::Open, "opening", None),
            Some(turn) if Some(turn) > script.last_claim(seat) => {
                bohm::response(script, seat, turn)?
            }
            _ => Cue::new(seat, Move::GoOn, "response", None),
        };
        script.speak_one(cue)?;
    }
    Ok(())
}

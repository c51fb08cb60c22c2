//! The user steps into a session that does not wait for them: while it runs, or after its close.

use crate::{
    Body, Kind, Place, USER, care,
    script::{Flow, Halt, Script},
};

pub const FOLLOW_UP: &str = "follow_up";

/// The key under which the user's `number`th question after the close is logged, from 1.
pub fn follow_up_key(number: usize) -> String {
    format!("{FOLLOW_UP}.{number}")
}

/// The key of the entry that says that such a question has been answered.
pub fn finish_key(number: usize) -> String {
    format!("finish.{number}")
}

/// Whether no moment at which the user can be heard comes after a place.
pub fn is_past_hearing(kind: Kind, place: &Place) -> bool {
    let section = place.section.as_str();
    kind.result_sections().contains(&section)
        || ["Cross-examination", "Closings", "Discussion", "Afterwards"].contains(&section)
        || (section == care::SECTION && kind != Kind::Dialogue)
}

impl Script<'_> {
    /// A moment at which the user can be heard. Silence is not logged: the plan offers the moment
    /// for as long as nothing after it has been done.
    pub fn steer(&mut self) -> Flow<()> {
        loop {
            let key = format!("{}.steer.{}", self.between_places(), self.live.steered);
            let Some(Body::Answered(word)) = self.logged(&key) else {
                self.offer_hearing(key);
                return Ok(());
            };
            self.live.steered += 1;
            self.take(word)?;
        }
    }

    /// Like `steer`, for a protocol that goes on to its result when the user closes it.
    pub fn steer_or_close(&mut self) -> Flow<bool> {
        match if self.live.closed { Ok(()) } else { self.steer() } {
            Err(Halt::Pending) => Err(Halt::Pending),
            _ => Ok(self.live.closed),
        }
    }

    /// Once the session has finished, has `answer` reply for a seat to each question put to it.
    pub fn afterwards(
        &mut self,
        because: &str,
        mut answer: impl FnMut(&mut Self, usize, &str) -> Flow<()>,
    ) -> Flow<()> {
        for number in self.live.follow_ups + 1.. {
            let Some(Body::FollowUp { seat, text }) = self.logged(&follow_up_key(number)) else {
                break;
            };
            let at = self.setup.seat_named(seat).ok_or(Halt::Pending)?;
            self.section = "Afterwards".into();
            let label = format!("asking {}", self.name(at));
            let place =
                Place { target: Some(seat.clone()), ..self.user_place(FOLLOW_UP, Some(&label)) };
            self.remark(place, text)?;
            self.show_care(text)?;
            answer(self, at, text)?;
            self.end(finish_key(number), because.into(), false, Vec::new())?;
        }
        Ok(())
    }

    pub fn user_place(&mut self, phase: &str, label: Option<&str>) -> Place {
        Place { seat: USER.into(), speaker: "You".into(), ..self.place(phase, label) }
    }
}

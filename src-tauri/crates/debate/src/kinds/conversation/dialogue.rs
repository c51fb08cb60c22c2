//! Live dialogue: the user is present, and can step in between any two turns.

use conclave_record::{Phase, UserRole};

use super::bohm;
use crate::table::{Closed, Cue, Flow, Move, Table};

/// With no question given, the user's first words are the subject.
pub async fn await_topic(table: &mut Table<'_>) -> Flow<()> {
    table.listen("What is on your mind?", true).await?;
    let user = &mut table.script.user;
    user.topic = Some(user.words.last().ok_or(Closed("nothing was asked".into()))?.clone());
    Ok(())
}

/// After the last round, the user can still add one.
pub async fn offer_more(table: &mut Table<'_>) -> Flow<()> {
    let wants_a_turn =
        |table: &Table| table.script.user.unanswered || table.script.user.called.is_some();
    if !wants_a_turn(table) && table.script.setup.role != UserRole::Observe {
        let prompt = "That was the last round. Say more or add a round, or go on to the close.";
        table.listen(prompt, true).await?;
    }
    if table.script.round == table.script.rounds && wants_a_turn(table) {
        table.script.rounds += 1;
    }
    Ok(())
}

/// A round of a dialogue with no format: as many turns as there are seats.
pub async fn round(table: &mut Table<'_>) -> Flow<()> {
    let seats = table.present();
    if table.script.setup.role == UserRole::Questioner
        && (table.said.is_empty() || table.script.user.unanswered)
        && table.script.user.called.is_none()
    {
        let kind = if table.script.user.unanswered { Move::Reply } else { Move::Open };
        let cues = seats.into_iter().map(|seat| Cue::new(seat, kind, Phase::Answer, None));
        return table.speak(cues.collect()).await.map(drop);
    }
    if table.script.setup.role == UserRole::Moderate && table.said.is_empty() {
        table.listen("Who speaks first?", true).await?;
    }
    for _ in &seats {
        let present = table.present();
        let called = table.script.user.called.take().filter(|seat| present.contains(seat));
        let longest_silent = present.iter().copied().min_by_key(|&seat| table.last_claim(seat));
        let Some(seat) = called.or(longest_silent) else { break };
        let other = table.said.iter().rposition(|said| said.seat != seat);
        let cue = match other {
            _ if table.script.user.unanswered => Cue::new(seat, Move::Reply, Phase::Reply, None),
            _ if table.last_claim(seat).is_none() => {
                Cue::new(seat, Move::Open, Phase::Opening, None)
            }
            Some(turn) if Some(turn) > table.last_claim(seat) => {
                bohm::response(table, seat, turn).await
            }
            _ => Cue::new(seat, Move::GoOn, Phase::Response, None),
        };
        table.speak_one(cue).await?;
    }
    Ok(())
}

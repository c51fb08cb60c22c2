//! One round of each format whose order is fixed.

use conclave_record::Phase;
use conclave_text as text;
use minijinja::context;

use super::wording;
use crate::table::{Cue, Flow, Move, Table};

const SOCRATIC_QUESTIONS: usize = 2;
const MOMENTS: [&str; 6] = [
    "the evening before you have to decide",
    "the moment when you say your decision aloud",
    "an ordinary morning, a year after you chose",
    "a night when you doubt what you chose",
    "the day when someone asks you for advice on the same question",
    "looking back on this, many years from now",
];

/// A move on another seat's turn. With no such turn, since that seat is absent, it goes on alone.
fn answering(table: &Table, seat: usize, kind: Move, phase: Phase, target: Option<usize>) -> Cue {
    match target {
        Some(_) => Cue::new(seat, kind, phase, target),
        None if table.last_claim(seat).is_none() => Cue::new(seat, Move::Open, phase, None),
        None => Cue::new(seat, Move::GoOn, phase, None),
    }
}

/// The seat that `seats[at]` turns to in the `pass`th exchange: each other one in turn.
fn partner(seats: &[usize], at: usize, pass: usize) -> Option<usize> {
    let others = seats.len().checked_sub(1).filter(|&others| others > 0)?;
    Some(seats[(at + 1 + pass % others) % seats.len()])
}

/// Blind speeches; then by turns a round of challenges, each to a seat that stands elsewhere if one does,
/// and a round that answers them. Each takes up the round before, so a round's speeches are independent
/// and are written together.
pub async fn symposium(table: &mut Table<'_>) -> Flow<()> {
    let (seats, round) = (table.present(), table.script.round);
    let cue = |(at, &seat): (usize, &usize)| {
        let aimed_here = |turn: usize| {
            table.said[turn].target.is_some_and(|target| table.said[target].seat == seat)
        };
        let challenge = (0..table.said.len()).rfind(|&turn| {
            table.said[turn].round + 1 == round
                && table.said[turn].kind != Move::Change
                && aimed_here(turn)
        });
        match challenge {
            _ if round == 1 => Cue::new(seat, Move::Open, Phase::Opening, None),
            Some(_) if round % 2 == 1 => Cue::new(seat, Move::Defend, Phase::Response, challenge),
            _ => {
                let others = (0..seats.len())
                    .filter_map(|pass| partner(&seats, at, round as usize / 2 - 1 + pass));
                let other = others.min_by_key(|&other| !table.differ(seat, other));
                let claim = other.and_then(|other| table.last_claim(other));
                answering(table, seat, Move::Challenge, Phase::Response, claim)
            }
        }
    };
    table.speak(seats.iter().enumerate().map(cue).collect()).await.map(drop)
}

/// Whoever made the last synthesis holds it as the next thesis, so the roles rotate.
pub async fn dialectic(table: &mut Table<'_>) -> Flow<()> {
    let mut seats = table.present();
    let turn = (table.script.round as usize - 1) % seats.len();
    seats.rotate_right(turn);
    let synthesis =
        table.said.iter().rposition(|said| said.kind == Move::Synthesize && said.seat == seats[0]);
    let thesis =
        table.speak_one(answering(table, seats[0], Move::Thesis, Phase::Thesis, synthesis)).await?;
    let Some(&opponent) = seats.get(1) else { return Ok(()) };
    let antithesis = table
        .speak_one(answering(table, opponent, Move::Challenge, Phase::Antithesis, thesis))
        .await?;
    let joiners = if seats.len() > 2 {
        vec![(seats[2], antithesis)]
    } else {
        vec![(seats[0], antithesis), (opponent, thesis)]
    };
    let cues = joiners
        .into_iter()
        .map(|(seat, target)| answering(table, seat, Move::Synthesize, Phase::Synthesis, target));
    table.speak(cues.collect()).await.map(drop)
}

pub async fn socratic(table: &mut Table<'_>) -> Flow<()> {
    let mut seats = table.present();
    let turn = (table.script.round as usize - 1) % seats.len();
    seats.rotate_left(turn);

    let mut claim =
        table.speak_one(answering(table, seats[0], Move::GoOn, Phase::Claim, None)).await?;
    let Some(&questioner) = seats.get(1) else { return Ok(()) };
    for _ in 0..SOCRATIC_QUESTIONS {
        let Some(target) = claim else { break };
        let Some(question) =
            table.speak_one(Cue::new(questioner, Move::Ask, Phase::Question, Some(target))).await?
        else {
            break;
        };
        claim = table
            .speak_one(Cue::new(seats[0], Move::Answer, Phase::Answer, Some(question)))
            .await?;
    }
    Ok(())
}

pub async fn peripatetic(table: &mut Table<'_>) -> Flow<()> {
    let moment = MOMENTS[(table.script.round as usize - 1) % MOMENTS.len()];
    let mut desk = table.moderator_desk();
    desk.facts =
        Some(format!("{} {}", table.script.setup.situation(), table.script.user.words.join(" ")));
    let wording = wording(table, "scene", context! { moment });
    let place = table.script.place(Phase::Scene, Some("The scene"));
    let scene = match table.write(&mut desk, place, wording, 2).await {
        Some(scene) => {
            table.chairs.iter_mut().for_each(|chair| chair.thread.sees.push(scene.key.clone()));
            scene.text
        }
        None => {
            let plain = format!("Imagine {moment}. You had asked: “{}”", table.topic());
            table.script.say(Phase::Scene, "The scene", &plain).await;
            plain
        }
    };
    let cue = |seat| Cue {
        scene: Some(scene.clone()),
        ..Cue::new(seat, Move::React, Phase::Reaction, None)
    };
    table.speak(table.present().into_iter().map(cue).collect()).await.map(drop)
}

/// Each round looks closely at a further part of the passage.
pub async fn commentary(table: &mut Table<'_>) -> Flow<()> {
    let (seats, pass) = (table.present(), table.script.round as usize - 1);
    let sentences = text::sentences(table.script.setup.passage.as_deref().unwrap_or_default());
    let from = (pass * sentences.len() / table.script.rounds as usize).min(sentences.len());
    let words = text::leading(&text::one_line(&sentences[from..].concat()), 50);
    let cue = |&seat: &usize| Cue {
        scene: Some(words.clone()),
        ..Cue::new(seat, Move::Read, Phase::Reading, None)
    };
    let readings = table.speak(seats.iter().map(cue).collect()).await?;
    let places: Vec<_> = (0..seats.len()).collect();
    let annotation = |at: usize| {
        let reading = readings[partner(&places, at, pass)?]?;
        Some(Cue::new(seats[at], Move::Annotate, Phase::Annotation, Some(reading)))
    };
    table.speak(places.iter().copied().filter_map(annotation).collect()).await.map(drop)
}

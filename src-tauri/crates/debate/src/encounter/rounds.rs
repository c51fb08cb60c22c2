//! One round of each format whose order is fixed.

use minijinja::context;

use crate::{
    Guard,
    moves::Move,
    script::{Flow, Script},
    speaking::Cue,
    text,
};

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
fn answering(
    script: &Script,
    seat: usize,
    kind: Move,
    phase: &'static str,
    target: Option<usize>,
) -> Cue {
    match target {
        Some(_) => Cue::new(seat, kind, phase, target),
        None if script.last_claim(seat).is_none() => Cue::new(seat, Move::Open, phase, None),
        None => Cue::new(seat, Move::GoOn, phase, None),
    }
}

/// The seat that `seats[at]` turns to in the `pass`th exchange: each other one in turn.
fn partner(seats: &[usize], at: usize, pass: usize) -> Option<usize> {
    let others = seats.len().checked_sub(1).filter(|&others| others > 0)?;
    Some(seats[(at + 1 + pass % others) % seats.len()])
}

/// Blind speeches; then by turns a round of challenges and a round that answers them. Each takes up
/// the round before, so a round's speeches are independent and are written together.
pub fn symposium(script: &mut Script) -> Flow<()> {
    let (seats, round) = (script.present(), script.round);
    let cue = |(at, &seat): (usize, &usize)| {
        let aimed_here = |turn: usize| {
            script.said[turn].target.is_some_and(|target| script.said[target].seat == seat)
        };
        let challenge = (0..script.said.len())
            .rfind(|&turn| script.said[turn].round + 1 == round && aimed_here(turn));
        match challenge {
            _ if round == 1 => Cue::new(seat, Move::Open, "opening", None),
            Some(_) if round % 2 == 1 => Cue::new(seat, Move::Defend, "response", challenge),
            _ => {
                let other = partner(&seats, at, round as usize / 2 - 1);
                answering(
                    script,
                    seat,
                    Move::Challenge,
                    "response",
                    other.and_then(|other| script.last_claim(other)),
                )
            }
        }
    };
    script.speak(seats.iter().enumerate().map(cue).collect()).map(drop)
}

/// Whoever made the last synthesis holds it as the next thesis, so the roles rotate.
pub fn dialectic(script: &mut Script) -> Flow<()> {
    let mut seats = script.present();
    let turn = (script.round as usize - 1) % seats.len();
    seats.rotate_right(turn);
    let synthesis =
        script.said.iter().rposition(|said| said.kind == Move::Synthesize && said.seat == seats[0]);
    let thesis =
        script.speak_one(answering(script, seats[0], Move::Thesis, "thesis", synthesis))?;
    let Some(&opponent) = seats.get(1) else { return Ok(()) };
    let antithesis =
        script.speak_one(answering(script, opponent, Move::Challenge, "antithesis", thesis))?;
    let joiners = if seats.len() > 2 {
        vec![(seats[2], antithesis)]
    } else {
        vec![(seats[0], antithesis), (opponent, thesis)]
    };
    let cues = joiners
        .into_iter()
        .map(|(seat, target)| answering(script, seat, Move::Synthesize, "synthesis", target));
    script.speak(cues.collect()).map(drop)
}

pub fn socratic(script: &mut Script) -> Flow<()> {
    let mut seats = script.present();
    let turn = (script.round as usize - 1) % seats.len();
    seats.rotate_left(turn);

    let mut claim = script.speak_one(answering(script, seats[0], Move::GoOn, "claim", None))?;
    let Some(&questioner) = seats.get(1) else { return Ok(()) };
    for _ in 0..SOCRATIC_QUESTIONS {
        let Some(target) = claim else { break };
        let Some(question) =
            script.speak_one(Cue::new(questioner, Move::Ask, "question", Some(target)))?
        else {
            break;
        };
        claim = script.speak_one(Cue::new(seats[0], Move::Answer, "answer", Some(question)))?;
    }
    Ok(())
}

pub fn peripatetic(script: &mut Script) -> Flow<()> {
    let moment = MOMENTS[(script.round as usize - 1) % MOMENTS.len()];
    let mut desk = script.moderator_desk([]);
    let mut task = script.task(&desk, "scene", context! { moment }, 2);
    let facts = format!("{} {}", script.setup.situation(), script.live.words.join(" "));
    task.guard = Guard { facts: Some(facts), ..task.guard };
    let place = script.place("scene", Some("The scene"));
    let scene = match script.write(&mut desk, place, task)? {
        Some(scene) => {
            script.chairs.iter_mut().for_each(|chair| chair.thread.sees.push(scene.key.clone()));
            scene.text
        }
        None => {
            let plain = format!("Imagine {moment}. You had asked: “{}”", script.topic());
            script.say("scene", "The scene", &plain)?;
            plain
        }
    };
    let cue =
        |seat| Cue { scene: Some(scene.clone()), ..Cue::new(seat, Move::React, "reaction", None) };
    script.speak(script.present().into_iter().map(cue).collect()).map(drop)
}

/// Each round looks closely at a further part of the passage.
pub fn commentary(script: &mut Script) -> Flow<()> {
    let (seats, pass) = (script.present(), script.round as usize - 1);
    let sentences = text::sentences(script.setup.passage.as_deref().unwrap_or_default());
    let from = (pass * sentences.len() / script.rounds as usize).min(sentences.len());
    let words = text::leading(&text::one_line(&sentences[from..].concat()), 50);
    let cue = |&seat: &usize| Cue {
        scene: Some(words.clone()),
        ..Cue::new(seat, Move::Read, "reading", None)
    };
    let readings = script.speak(seats.iter().map(cue).collect())?;
    let places: Vec<_> = (0..seats.len()).collect();
    let annotation = |at: usize| {
        let reading = readings[partner(&places, at, pass)?]?;
        Some(Cue::new(seats[at], Move::Annotate, "annotation", Some(reading)))
    };
    script.speak(places.iter().copied().filter_map(annotation).collect()).map(drop)
}

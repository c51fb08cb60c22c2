//! A motion: the plain debate, for and against.

use minijinja::context;

use crate::{
    Place, checks,
    moves::Move,
    script::{Flow, Script},
    speaking::Cue,
    trial::{self, AGAINST, FOR},
};

pub fn run(script: &mut Script) -> Flow<()> {
    let because = script.hold(rounds)?;
    if !script.said.is_empty() && !script.present().is_empty() {
        conclude(script)?;
    }
    script.finish(&because, Vec::new())?;
    script.afterwards(&because, Script::answer_follow_up)
}

/// Round 1 is the openings, and each further round a pair of rebuttals.
fn rounds(script: &mut Script) -> Flow<()> {
    trial::take_sides(script);
    script.rank_ideas()?;
    let mut round = 0;
    while round < script.rounds {
        round += 1;
        (script.round, script.section) = (round, format!("Round {round}"));
        script.steer()?;
        let cues = [FOR, AGAINST].map(|seat| trial::plea(script, seat, ["opening", "rebuttal"]));
        script.speak(cues.into())?;
    }
    Ok(())
}

fn conclude(script: &mut Script) -> Flow<()> {
    if !script.live.closed {
        script.section = "Cross-examination".into();
        trial::cross_examine(script)?;
    }
    script.section = "Closings".into();
    script.speak([FOR, AGAINST].map(|seat| Cue::new(seat, Move::SumUp, "closing", None)).into())?;

    script.section = "Result".into();
    script.measure_turns()?;
    weigh(script, FOR, "for")?;
    weigh(script, AGAINST, "against")?;
    if script.chairs.len() > trial::JUDGE {
        trial::judge(script)?;
    }
    Ok(())
}

/// A side's strongest point, which a model picks among its own, and the one that the other side
/// never took up and came least near to. Both are quoted, not written.
fn weigh(script: &mut Script, seat: usize, side: &str) -> Flow<()> {
    let claims: Vec<_> = (0..script.said.len())
        .filter(|&turn| script.said[turn].seat == seat && script.said[turn].kind != Move::Ask)
        .collect();
    let points: Vec<_> = claims.iter().map(|&turn| script.said[turn].point.clone()).collect();
    let numbers: Vec<_> = (1..=claims.len()).map(|number| number.to_string()).collect();
    let mut desk = script.moderator_desk([]);
    desk.thread.sees = script.keys(&claims);
    let strongest = script.decide(
        desk,
        ["strongest_reason", "strongest"],
        context! { a => script.name(seat), points },
        &numbers,
    )?;

    let said = &script.said;
    let replies = |turn: usize| (turn..said.len()).filter(move |&later| said[later].seat != seat);
    let nearest = |turn: usize| {
        replies(turn).map(|later| checks::likeness(said, turn, later)).fold(0.0, f32::max)
    };
    let open = claims.iter().copied().filter(|&turn| {
        said[turn].kind != Move::SumUp
            && replies(turn).all(|later| said[later].target != Some(turn))
    });
    let unanswered = open.min_by(|&a, &b| nearest(a).total_cmp(&nearest(b)));
    for (label, turn) in [("Strongest", strongest.map(|at| claims[at])), ("Unanswered", unanswered)]
    {
        if let Some(turn) = turn {
            let text = format!("“{}”", script.said[turn].point);
            let place = Place {
                rests_on: script.keys(&[turn]),
                ..script.place("result", Some(&format!("{label} point {side}")))
            };
            script.remark(place, &text)?;
        }
    }
    Ok(())
}

//! A motion: the plain debate, for and against.

use conclave_record::{Hit, Phase, Result, Section};
use conclave_text as text;
use minijinja::context;
use serde::{Deserialize, Serialize};

use crate::{
    prompt::{Prompts, Scope, prompts},
    script::{Consult, MOST_ROUNDS, Protocol, Script},
    setup::{Load, MOST_TEXT_CHARS, Setup, refuse},
    table::{self, Cue, Flow, Move, Table, Turns, sides},
};

pub const PROTOCOL: Protocol = Protocol {
    most_rounds: MOST_ROUNDS,
    most_question_chars: MOST_TEXT_CHARS,
    remembers: false,
    advocates: &[("for", "Proposer"), ("against", "Opposer")],
    check,
    settle: |_, at_risk| if at_risk { refuse(sides::REFUSED) } else { Ok(()) },
    stages: &[Section::Round],
    closing: &[Section::CrossExamination, Section::Closings, Section::Result],
    load,
    documents: |_, _| None,
    play: |script| Box::pin(run(script)),
};

/// The seats, in the order in which they were named.
const FOR: usize = 0;
const AGAINST: usize = 1;
const JUDGE: usize = 2;

/// What a motion keeps in its setup.
#[derive(Default, Serialize, Deserialize)]
pub struct Motion {
    /// Whether the user gave documents to argue from.
    pub has_sources: bool,
}

static PROMPTS: Prompts = prompts!("prompts.jinja");

fn check(setup: &Setup) -> Result<()> {
    if setup.question.is_empty() {
        refuse("the motion is empty. State what is to be debated")
    } else if !(2..=3).contains(&setup.seats.len()) {
        refuse("a motion needs one seat for, one against and at most one judge")
    } else if setup.format.is_some() {
        refuse("a motion has its own order, and takes no format")
    } else {
        Ok(())
    }
}

fn load(setup: &Setup) -> Load {
    let round = Turns { together: 2.0, alone: 0.0, choices: 0.0 };
    let close = Turns { together: 2.0, alone: setup.seats.len() as f64 + 0.5, choices: 2.0 };
    table::load(setup, round, close, 0.0)
}

async fn run(mut script: Script<'_>) {
    script.give_notices().await;
    let mut table = Table::new(script);
    let because = table.hold(rounds).await;
    if !table.said.is_empty() && !table.present().is_empty() {
        conclude(&mut table).await.ok();
    }
    table.finish(&because, Vec::new()).await;
}

/// Round 1 is the openings, and each further round a pair of rebuttals.
async fn rounds(table: &mut Table<'_>) -> Flow<()> {
    let motion = format!("“{}”", text::leading(&table.script.setup.question, 60));
    let stands = ["The motion is right", "The motion is wrong"].map(String::from);
    sides::take_sides(table, motion, stands);
    table.rank_ideas().await;
    let mut shown = [Vec::new(), Vec::new()];
    table.script.round = 0;
    while table.script.round < table.script.rounds {
        table.script.round += 1;
        table.script.enter(Section::Round);
        table.hear().await?;
        let mut cues =
            [FOR, AGAINST].map(|seat| sides::plea(table, seat, [Phase::Opening, Phase::Rebuttal]));
        if table.script.setup.own::<Motion>().unwrap_or_default().has_sources {
            for cue in &mut cues {
                cue.evidence = find_evidence(table, cue, &shown[cue.seat]).await;
                shown[cue.seat].extend_from_slice(&cue.evidence);
            }
        }
        table.speak(cues.into()).await?;
    }
    Ok(())
}

/// Passages on the motion and on the claim to be answered. Those that the side has been `shown` come
/// again only when there are no others.
async fn find_evidence(table: &mut Table<'_>, cue: &Cue, shown: &[Hit]) -> Vec<Hit> {
    let claim = cue.target.map(|turn| table.said[turn].point.clone());
    let queries = [table.script.setup.question.clone()].into_iter().chain(claim).collect();
    let except = shown.iter().map(|hit| (hit.title.clone(), hit.range.clone())).collect();
    let (hits, _) =
        table.script.consult(Consult::Search { scope: Scope::Sources, queries, except }).await;
    if hits.is_empty() { shown.iter().take(1).cloned().collect() } else { hits }
}

async fn conclude(table: &mut Table<'_>) -> Flow<()> {
    if !table.script.user.closed {
        table.script.enter(Section::CrossExamination);
        sides::cross_examine(table).await?;
    }
    table.script.enter(Section::Closings);
    table
        .speak([FOR, AGAINST].map(|seat| Cue::new(seat, Move::SumUp, Phase::Closing, None)).into())
        .await?;

    table.script.enter(Section::Result);
    table.measure_turns().await;
    weigh(table, FOR, "for").await;
    weigh(table, AGAINST, "against").await;
    if table.chairs.len() > JUDGE {
        sides::judge(table).await?;
    }
    table.script.report_unread(Phase::Notice).await;
    Ok(())
}

/// A side's strongest point, which a model picks among its own, and the one that the other side
/// never took up and came least near to. Both are quoted, not written.
async fn weigh(table: &mut Table<'_>, seat: usize, side: &str) {
    let claims: Vec<_> = (0..table.said.len())
        .filter(|&turn| table.said[turn].seat == seat && table.said[turn].kind != Move::Ask)
        .collect();
    let points: Vec<_> = claims.iter().map(|&turn| table.said[turn].point.clone()).collect();
    let numbers: Vec<_> = (1..=claims.len()).map(|number| number.to_string()).collect();
    let mut desk = table.moderator_desk();
    desk.thread.sees = table.keys(&claims);
    let values = context! { a => table.name(seat), points };
    let wordings =
        ["strongest_reason", "strongest"].map(|task| PROMPTS.wording(task, values.clone()));
    let strongest = table.decide(desk, wordings, &numbers).await;

    let said = &table.said;
    let replies = |turn: usize| (turn..said.len()).filter(move |&later| said[later].seat != seat);
    let nearest = |turn: usize| {
        replies(turn).map(|later| table::likeness(said, turn, later)).fold(0.0, f32::max)
    };
    let open = claims.iter().copied().filter(|&turn| {
        said[turn].kind != Move::SumUp
            && replies(turn).all(|later| said[later].target != Some(turn))
    });
    let strongest = strongest.map(|at| claims[at]);
    // The strongest is quoted again only if no other went unanswered.
    let cost = |turn: usize| nearest(turn) + 2.0 * f32::from(Some(turn) == strongest);
    let unanswered = open.min_by(|&a, &b| cost(a).total_cmp(&cost(b)));
    for (label, turn) in [("Strongest", strongest), ("Unanswered", unanswered)] {
        if let Some(turn) = turn {
            let text = format!("“{}”", table.said[turn].point);
            let place =
                table.place_on(&[turn], Phase::Result, Some(&format!("{label} point {side}")));
            table.script.remark(place, &text).await;
        }
    }
}

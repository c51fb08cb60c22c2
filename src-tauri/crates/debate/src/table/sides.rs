//! Two seats that keep to opposite sides: their pleas, cross-examination, and a third seat's verdict.

use conclave_record::Phase;
use futures_util::future::join_all;
use minijinja::context;

use super::{Cue, Flow, Move, Table, desk::PROMPTS};

/// The seats, in the order in which they were named.
pub const FOR: usize = 0;
pub const AGAINST: usize = 1;
pub const JUDGE: usize = 2;
/// Why a user who may be at risk gets no session that is nothing but its sides.
pub const REFUSED: &str = "nobody will be set to argue for this";

#[derive(Clone)]
pub struct Side {
    /// "for" or "against".
    pub name: &'static str,
    /// The side as the first words of a sentence.
    pub stance: String,
}

/// Binds two seats to their sides of a sentence for the whole session.
pub fn take_sides(table: &mut Table, proposition: String, [yes, no]: [String; 2]) {
    table.proposition = proposition;
    table.chairs[FOR].side = Some(Side { name: "for", stance: yes });
    table.chairs[AGAINST].side = Some(Side { name: "against", stance: no });
}

/// A side's case, or once the other side has spoken, its rebuttal. Each has its phase.
pub fn plea(table: &Table, seat: usize, [case, rebuttal]: [Phase; 2]) -> Cue {
    match table.last_claim(if seat == FOR { AGAINST } else { FOR }) {
        Some(claim) => Cue::new(seat, Move::Rebut, rebuttal, Some(claim)),
        None => Cue::new(seat, Move::Case, case, None),
    }
}

/// Each side puts one question to the other's last claim, and is answered.
pub async fn cross_examine(table: &mut Table<'_>) -> Flow<()> {
    let claims = [FOR, AGAINST].map(|seat| table.last_claim(seat));
    for ((asker, witness), claim) in [(AGAINST, FOR), (FOR, AGAINST)].into_iter().zip(claims) {
        let Some(claim) = claim.filter(|_| table.present().contains(&witness)) else { continue };
        if let Some(question) = table
            .speak_one(Cue::new(asker, Move::Ask, Phase::CrossExamination, Some(claim)))
            .await?
        {
            table
                .speak_one(Cue::new(witness, Move::Answer, Phase::CrossExamination, Some(question)))
                .await?;
        }
    }
    Ok(())
}

/// The judge reasons, then names the winner twice, with the sides in either order. A verdict that
/// depends on the order is no verdict.
pub async fn judge(table: &mut Table<'_>) -> Flow<()> {
    if table.speak_one(Cue::new(JUDGE, Move::Judge, Phase::Judgment, None)).await?.is_none() {
        return Ok(());
    }
    let places = [(); 2].map(|()| table.script.work_place(JUDGE, Phase::Decision));
    let choose = async |(sides, place): ([usize; 2], _)| {
        let options = sides.map(|seat| table.name(seat).to_owned());
        let wording = PROMPTS.wording("verdict", context! { options => options.to_vec() });
        table.choose(table.seat_desk(JUDGE), place, wording, &options).await.map(|at| sides[at])
    };
    let orders = [[FOR, AGAINST], [AGAINST, FOR]].into_iter().zip(places);
    let judge = table.name(JUDGE);
    let verdict = match join_all(orders.map(choose)).await[..] {
        [Some(winner), Some(again)] if winner == again => {
            let side = if winner == FOR { "for" } else { "against" };
            let winner = table.name(winner);
            format!("{judge} finds for {winner}, who argued {side} {}", table.proposition)
        }
        _ => format!(
            "Undecided. Asked twice, with the sides in either order, {judge} did not name the same winner."
        ),
    };
    table.script.say(Phase::Verdict, "Verdict", &verdict).await;
    Ok(())
}

//! Two seats that keep to opposite sides: their pleas, cross-examination, and a third seat's verdict.

use conclave_record::Phase;
use futures_util::future::join_all;
use minijinja::context;

use super::{Cue, Flow, Move, Table, desk::PROMPTS};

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
    let [pro, contra, _] = table.bench;
    table.chairs[pro].side = Some(Side { name: "for", stance: yes });
    table.chairs[contra].side = Some(Side { name: "against", stance: no });
}

/// A side's case, or once the other side has spoken, its rebuttal. Each has its phase.
pub fn plea(table: &Table, seat: usize, [case, rebuttal]: [Phase; 2]) -> Cue {
    let [pro, contra, _] = table.bench;
    match table.last_claim(if seat == pro { contra } else { pro }) {
        Some(claim) => Cue::new(seat, Move::Rebut, rebuttal, Some(claim)),
        None => Cue::new(seat, Move::Case, case, None),
    }
}

/// Each side puts one question to the other's last claim, and is answered.
pub async fn cross_examine(table: &mut Table<'_>) -> Flow<()> {
    let [pro, contra, _] = table.bench;
    let claims = [pro, contra].map(|seat| table.last_claim(seat));
    for ((asker, witness), claim) in [(contra, pro), (pro, contra)].into_iter().zip(claims) {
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
    let [pro, contra, bench] = table.bench;
    if table.speak_one(Cue::new(bench, Move::Judge, Phase::Judgment, None)).await?.is_none() {
        return Ok(());
    }
    let places = [(); 2].map(|()| table.script.work_place(bench, Phase::Decision));
    let choose = async |(sides, place): ([usize; 2], _)| {
        let options = sides.map(|seat| table.name(seat).to_owned());
        let wording = PROMPTS.wording("verdict", context! { options => options.to_vec() });
        table.choose(table.seat_desk(bench), place, wording, &options).await.map(|at| sides[at])
    };
    let orders = [[pro, contra], [contra, pro]].into_iter().zip(places);
    let judge = table.name(bench);
    let verdict = match join_all(orders.map(choose)).await[..] {
        [Some(winner), Some(again)] if winner == again => {
            let side = if winner == pro { "for" } else { "against" };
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

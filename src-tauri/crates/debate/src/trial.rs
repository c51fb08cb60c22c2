//! The trial, and what a motion shares with it: sides, cross-examination and a verdict.

use crate::{
    Kind, Setup, entry,
    moves::Move,
    script::{self, Flow, Script},
    speaking::{Cue, Side},
    text,
};

/// The seats, in the order in which they were named.
pub const FOR: usize = 0;
pub const AGAINST: usize = 1;
pub const JUDGE: usize = 2;

/// What "Should I …?" asks, turned to the second person: "go", "tell your sister".
fn deed(question: &str) -> Option<String> {
    let deed = entry::yes_no_sentence(question)?.strip_prefix("Should I ")?.trim_end_matches('?');
    let turned = deed.split_whitespace().map(|word| match word {
        "my" | "our" => "your",
        "me" | "I" | "we" | "us" => "you",
        "myself" => "yourself",
        "am" => "are",
        "I'm" => "you're",
        other => other,
    });
    Some(turned.collect::<Vec<_>>().join(" "))
}

/// What is on trial, as a sentence.
pub fn proposition(setup: &Setup) -> String {
    let question =
        text::leading(entry::yes_no_sentence(&setup.question).unwrap_or(&setup.question), 60);
    match deed(&setup.question) {
        _ if setup.kind == Kind::Motion => format!("“{}”", text::leading(&setup.question, 60)),
        Some(deed) => format!("“You should {deed}.”"),
        None => format!("the answer yes to “{question}”"),
    }
}

/// Binds two seats to their sides for the whole session.
pub fn take_sides(script: &mut Script) {
    let (yes, no) = match deed(&script.setup.question) {
        _ if script.setup.kind == Kind::Motion => {
            ("The motion is right".into(), "The motion is wrong".into())
        }
        Some(deed) => (format!("You should {deed}"), format!("You should not {deed}")),
        None => ("The answer is yes".into(), "The answer is no".into()),
    };
    script.chairs[FOR].side = Some(Side { name: "for", stance: yes });
    script.chairs[AGAINST].side = Some(Side { name: "against", stance: no });
}

pub fn round(script: &mut Script) -> Flow<()> {
    let [defence, prosecution] = [FOR, AGAINST];
    take_sides(script);
    let [contra, pro, bench] = [prosecution, defence, JUDGE].map(|seat| script.name(seat));
    let proposition = proposition(script.setup);
    let charge = match script.round {
        1 => format!(
            "On trial: {proposition} {contra} argues against it, {pro} defends it, and {bench} judges."
        ),
        _ => format!("Still on trial: {proposition} Each side answers the other's case."),
    };
    script.say("charge", "The charge", &charge)?;
    let pleas = [(prosecution, "prosecution"), (defence, "defence")];
    script.speak(pleas.map(|(seat, phase)| plea(script, seat, [phase; 2])).into())?;
    cross_examine(script)?;
    judge(script)
}

/// A side's case, or once the other side has spoken, its rebuttal. Each has its phase.
pub fn plea(script: &Script, seat: usize, [case, rebuttal]: [&'static str; 2]) -> Cue {
    match script.last_claim(if seat == FOR { AGAINST } else { FOR }) {
        Some(claim) => Cue::new(seat, Move::Rebut, rebuttal, Some(claim)),
        None => Cue::new(seat, Move::Case, case, None),
    }
}

/// Each side puts one question to the other's last claim, and is answered.
pub fn cross_examine(script: &mut Script) -> Flow<()> {
    let claims = [FOR, AGAINST].map(|seat| script.last_claim(seat));
    for ((asker, witness), claim) in [(AGAINST, FOR), (FOR, AGAINST)].into_iter().zip(claims) {
        let Some(claim) = claim.filter(|_| script.present().contains(&witness)) else { continue };
        if let Some(question) =
            script.speak_one(Cue::new(asker, Move::Ask, "cross-examination", Some(claim)))?
        {
            script.speak_one(Cue::new(
                witness,
                Move::Answer,
                "cross-examination",
                Some(question),
            ))?;
        }
    }
    Ok(())
}

/// The judge reasons, then names the winner twice, with the sides in either order. A verdict that
/// depends on the order is no verdict.
pub fn judge(script: &mut Script) -> Flow<()> {
    if script.speak_one(Cue::new(JUDGE, Move::Judge, "judgment", None))?.is_none() {
        return Ok(());
    }
    let choices = [[FOR, AGAINST], [AGAINST, FOR]].map(|sides| {
        let names = sides.map(|seat| script.name(seat).to_owned());
        let choice = script.choose(&mut script.seat_desk(JUDGE), "verdict", &names);
        choice.map(|choice| choice.map(|at| sides[at]))
    });
    let judge = script.name(JUDGE).to_owned();
    let verdict = match script::together(choices.into())?[..] {
        [Some(winner), Some(again)] if winner == again => {
            let side = if winner == FOR { "for" } else { "against" };
            format!(
                "{judge} finds for {}, who argued {side} {}",
                script.name(winner),
                proposition(script.setup)
            )
        }
        _ => format!(
            "Undecided. Asked twice, with the sides in either order, {judge} did not name the same winner."
        ),
    };
    script.say("verdict", "Verdict", &verdict)
}

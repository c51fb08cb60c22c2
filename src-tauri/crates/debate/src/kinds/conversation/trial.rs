//! A trial: prosecution, defence and a judge, on a yes-or-no question.

use conclave_record::Phase;
use conclave_text as text;

use super::setup::yes_no_sentence;
use crate::table::{
    Flow, Table,
    sides::{self, AGAINST, FOR, JUDGE},
};

/// What "Should I …?" asks, turned to the second person: "go", "tell your sister".
fn deed(question: &str) -> Option<String> {
    let deed = yes_no_sentence(question)?.strip_prefix("Should I ")?.trim_end_matches('?');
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

fn take_sides(table: &mut Table) {
    let question = &table.script.setup.question;
    let (proposition, stances) = match deed(question) {
        Some(deed) => (
            format!("“You should {deed}.”"),
            [format!("You should {deed}"), format!("You should not {deed}")],
        ),
        None => {
            let question = text::leading(yes_no_sentence(question).unwrap_or(question), 60);
            (
                format!("the answer yes to “{question}”"),
                ["The answer is yes", "The answer is no"].map(String::from),
            )
        }
    };
    sides::take_sides(table, proposition, stances);
}

pub async fn round(table: &mut Table<'_>) -> Flow<()> {
    let [defence, prosecution] = [FOR, AGAINST];
    take_sides(table);
    let [contra, pro, bench] = [prosecution, defence, JUDGE].map(|seat| table.name(seat));
    let proposition = &table.proposition;
    let charge = match table.script.round {
        1 => format!(
            "On trial: {proposition} {contra} argues against it, {pro} defends it, and {bench} judges."
        ),
        _ => format!("Still on trial: {proposition} Each side answers the other's case."),
    };
    table.script.say(Phase::Charge, "The charge", &charge).await;
    let pleas = [(prosecution, Phase::Prosecution), (defence, Phase::Defence)];
    table.speak(pleas.map(|(seat, phase)| sides::plea(table, seat, [phase; 2])).into()).await?;
    sides::cross_examine(table).await?;
    sides::judge(table).await
}

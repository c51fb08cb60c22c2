//! A trial: prosecution, defence and a judge, on a yes-or-no question or between two options.

use conclave_record::Phase;
use conclave_text as text;

use super::{setup::yes_no_sentence, stands};
use crate::{
    guard::said_back,
    table::{Flow, Table, sides},
};

/// What "Should I …?" asks, turned to the second person: "go", "tell your sister".
pub(super) fn deed(question: &str) -> Option<String> {
    let asked = yes_no_sentence(question)?;
    let deed = asked.strip_prefix("Should I ")?.trim_end_matches('?');
    Some(said_back(deed))
}

/// What is on trial, the stances for and against it, and whether those say by themselves what they urge.
fn matter(table: &Table) -> (String, [String; 2], bool) {
    let question = &table.script.setup.question;
    if let Some(deed) = deed(question) {
        let stances = [format!("You should {deed}"), format!("You should not {deed}")];
        return (format!("“You should {deed}.”"), stances, true);
    }
    let asked = yes_no_sentence(question);
    if asked.is_none() && !table.case.options.is_empty() {
        let stances = [0, 1].map(|at| table.urged(at).trim_end_matches(['.', '。']).to_owned());
        return (format!("“{}”", table.urged(0)), stances, true);
    }
    let asked = text::leading(asked.as_deref().unwrap_or(question), 60);
    let stances = ["The answer is yes", "The answer is no"].map(String::from);
    (format!("the answer yes to “{asked}”"), stances, false)
}

/// The sides go to the seats that lean most that way, and the one between them judges.
async fn take_sides(table: &mut Table<'_>) {
    let (proposition, stances, stand_alone) = matter(table);
    let course = |stance| if stand_alone { stance } else { format!("{proposition} {stance}.") };
    let courses = stances.clone().map(course);
    let leanings = stands::leanings(table, &courses).await;
    let against = |seat: usize| leanings[seat][1] - leanings[seat][0];
    let mut seats = [0, 2, 1];
    seats.sort_by(|&a, &b| against(a).total_cmp(&against(b)));
    table.bench = [seats[0], seats[2], seats[1]];
    sides::take_sides(table, proposition, stances);
}

pub async fn round(table: &mut Table<'_>) -> Flow<()> {
    if table.script.round == 1 {
        take_sides(table).await;
    }
    let [defence, prosecution, judge] = table.bench;
    let [contra, pro, bench] = [prosecution, defence, judge].map(|seat| table.name(seat));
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

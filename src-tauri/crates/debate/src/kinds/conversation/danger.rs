//! What an encounter does for a user who may be in danger from someone else.

use conclave_record::Phase;

use super::case::told;
use crate::{
    care::{LABEL, Risk, abuse},
    prompt::Form,
    table::Table,
};

/// Reads all that the user has said, unless that has been done, and says once where help is. A model that
/// needs full support answers at random, and is not asked.
pub async fn look_for(table: &mut Table<'_>) {
    let told = told(table);
    if !table.script.setup.capable_moderator || told == table.screened {
        return;
    }
    let (mut thread, wording) = abuse::question(&told);
    thread.sees.extend_from_slice(&table.case_keys);
    let form = Form::Choice(abuse::ANSWERS.map(String::from).into());
    let answer = table.script.work(None, Phase::Decision, &thread, wording, form).await;
    let risk =
        answer.map_or(Risk::None, |answer| abuse::risk(&(answer.reply().into(), answer.sureness)));
    if risk > Risk::None && table.danger == Risk::None {
        table.script.say(Phase::Helplines, LABEL, abuse::NOTE).await;
    }
    (table.danger, table.screened) = (table.danger.max(risk), told);
}

/// Only then is the user sent to talk with a person in their life.
pub fn is_ruled_out(table: &Table) -> bool {
    table.script.setup.capable_moderator && table.danger == Risk::None
}

//! An encounter or a live dialogue: the case, rounds in one of the formats, each followed by the moderator,
//! then the close.

mod bohm;
mod case;
mod checks;
mod close;
mod danger;
mod dialogue;
mod estimate;
mod insights;
mod intake;
mod lines;
mod moderator;
mod notes;
mod options;
mod rounds;
mod setup;
mod stands;
mod trial;
mod weighing;

use conclave_record::{Format, Kind, Section};
pub use intake::{is_anchored, suggest};
use minijinja::{Value, context};
pub use setup::choose_format;

use crate::{
    prompt::{Prompts, Wording, prompts},
    script::{MOST_ROUNDS, Protocol, Script},
    setup::MOST_TEXT_CHARS,
    table::{Flow, Table},
};

pub const ENCOUNTER: Protocol = Protocol {
    most_rounds: MOST_ROUNDS,
    most_question_chars: MOST_TEXT_CHARS,
    remembers: true,
    advocates: &[],
    check: setup::check_encounter,
    settle: setup::settle,
    stages: &[Section::Case, Section::Round],
    closing: &[Section::Closings, Section::Options, Section::Summary, Section::Insights],
    load: estimate::load,
    documents: |_, _| None,
    play: |script| Box::pin(run(script)),
};

pub const DIALOGUE: Protocol = Protocol {
    check: setup::check_dialogue,
    stages: &[Section::Round],
    closing: &[Section::Closings, Section::Summary, Section::Insights],
    ..ENCOUNTER
};

static PROMPTS: Prompts = prompts!("prompts.jinja");

fn wording(table: &Table, task: &str, values: Value) -> Wording {
    PROMPTS.wording(task, context! { topic => table.topic(), ..values })
}

async fn run(script: Script<'_>) {
    let (mut table, mut noted) = (Table::new(script), moderator::Noted::default());
    let because = table.hold(async |table| rounds(table, &mut noted).await).await;
    let notes =
        if table.said.is_empty() { Vec::new() } else { close::run(&mut table, noted).await };
    table.finish(&because, notes).await;
}

async fn rounds(table: &mut Table<'_>, noted: &mut moderator::Noted) -> Flow<()> {
    let setup = table.script.setup;
    if setup.question.is_empty() {
        dialogue::await_topic(table).await?;
    }
    if setup.kind == Kind::Encounter {
        case::settle(table).await;
        table.brief_seats();
    }
    loop {
        table.script.enter(Section::Round);
        if setup.kind != Kind::Dialogue {
            table.hear().await?;
        }
        if table.script.round == 1 {
            stands::choose(table).await;
            table.rank_ideas().await;
        } else {
            stands::reconsider(table).await?;
        }
        match setup.format {
            Some(Format::Symposium) => rounds::symposium(table).await,
            Some(Format::Dialectic) => rounds::dialectic(table).await,
            Some(Format::Bohm) => bohm::round(table).await,
            Some(Format::Socratic) => rounds::socratic(table).await,
            Some(Format::Trial) => trial::round(table).await,
            Some(Format::Peripatetic) => rounds::peripatetic(table).await,
            Some(Format::Commentary) => rounds::commentary(table).await,
            None => dialogue::round(table).await,
        }?;
        moderator::moderate(table, noted).await?;
        if setup.kind != Kind::Dialogue {
            table.hear().await?;
        } else if table.script.round == table.script.rounds {
            dialogue::offer_more(table).await?;
        }
        if table.script.round == table.script.rounds {
            return Ok(());
        }
        table.script.round += 1;
    }
}

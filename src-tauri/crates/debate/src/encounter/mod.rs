//! An encounter: rounds in one of the formats, each followed by the moderator, then the close.

pub mod bohm;
mod rounds;

use crate::{
    Format, Kind, close, dialogue,
    script::{Flow, Script},
    trial,
};

pub fn run(script: &mut Script) -> Flow<()> {
    let because = script.hold(rounds)?;
    close::run(script, &because)?;
    script.afterwards(&because, Script::answer_follow_up)
}

fn rounds(script: &mut Script) -> Flow<()> {
    if script.setup.question.is_empty() {
        script.await_topic()?;
    }
    script.rank_ideas()?;
    loop {
        script.section = format!("Round {}", script.round);
        if script.setup.kind != Kind::Dialogue {
            script.steer()?;
        }
        match script.setup.format {
            Some(Format::Symposium) => rounds::symposium(script),
            Some(Format::Dialectic) => rounds::dialectic(script),
            Some(Format::Bohm) => bohm::round(script),
            Some(Format::Socratic) => rounds::socratic(script),
            Some(Format::Trial) => trial::round(script),
            Some(Format::Peripatetic) => rounds::peripatetic(script),
            Some(Format::Commentary) => rounds::commentary(script),
            None => dialogue::round(script),
        }?;
        script.moderate()?;
        if script.setup.kind != Kind::Dialogue {
            script.steer()?;
        } else if script.round == script.rounds {
            script.offer_more()?;
        }
        if script.round == script.rounds {
            return Ok(());
        }
        script.round += 1;
    }
}

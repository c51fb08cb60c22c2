//! The rules that a setup of any kind has to meet.

use conclave_record::{Kind, Result};

use crate::{
    script::Protocol,
    setup::{MOST_TEXT_CHARS, PersonaMode, Setup, refuse},
};

/// Given in advance. Every seat has all of them before it.
const MOST_ANSWERS: usize = 200;
const LEAST_TURN_TOKENS: u32 = 8;

pub fn check(setup: &Setup, protocol: &Protocol) -> Result<()> {
    check_texts(setup, protocol)?;
    (protocol.check)(setup)?;
    if !(1..=protocol.most_rounds).contains(&setup.rounds) {
        let most = protocol.most_rounds;
        return refuse(format!("the number of rounds has to be from 1 to {most}"));
    }
    if setup.turn_tokens.is_some_and(|tokens| tokens < LEAST_TURN_TOKENS) {
        return refuse(format!("a turn needs at least {LEAST_TURN_TOKENS} tokens"));
    }
    check_seats(setup)
}

fn check_texts(setup: &Setup, protocol: &Protocol) -> Result<()> {
    let count = setup.clarifications.len();
    if count > MOST_ANSWERS {
        return refuse(format!("there are {count} answers, and the limit is {MOST_ANSWERS}"));
    }
    let question = (setup.kind.about().subject, &setup.question, protocol.most_question_chars);
    let answers = setup.clarifications.iter().flat_map(|given| [&given.question, &given.answer]);
    let others = (setup.about.iter().map(|text| ("situation", text)))
        .chain(setup.passage.iter().map(|text| ("passage", text)))
        .chain(answers.map(|text| ("answer", text)));
    for (name, text, most) in
        [question].into_iter().chain(others.map(|(name, text)| (name, text, MOST_TEXT_CHARS)))
    {
        let length = text.chars().count();
        if length > most {
            return refuse(format!("the {name} has {length} characters, and the limit is {most}"));
        }
    }
    match &setup.lang {
        Some(lang) if lang.chars().count() > 40 || !lang.contains(char::is_alphabetic) => {
            refuse("the language has to be a name or a code, such as French or fr")
        }
        _ => Ok(()),
    }
}

fn check_seats(setup: &Setup) -> Result<()> {
    for (index, seat) in setup.seats.iter().enumerate() {
        // A design debate's judge may have the name of one of its agents.
        let is_twin = |other: &&crate::setup::Seat| {
            other.id == seat.id || (other.name == seat.name && setup.kind != Kind::Debate)
        };
        if let Some(twin) = setup.seats[..index].iter().find(is_twin) {
            return refuse(format!("{} is named twice, and can take only one seat", twin.name));
        }
    }
    if setup.seats.len() > 1
        && (setup.persona_mode != PersonaMode::Spirit || setup.period.is_some())
    {
        return refuse(
            "a mode or a period is for a talk with one persona; in a group every persona is in spirit mode",
        );
    }
    if let (Some(period), [seat]) = (&setup.period, &setup.seats[..]) {
        let tags: Vec<_> =
            seat.persona.profile.periods.iter().map(|period| period.tag.as_str()).collect();
        if !tags.iter().any(|tag| tag.eq_ignore_ascii_case(period)) {
            let known = if tags.is_empty() { "none".to_owned() } else { tags.join(", ") };
            return refuse(format!("{} has no period {period:?}. Its periods: {known}", seat.name));
        }
    }
    Ok(())
}

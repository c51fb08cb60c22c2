//! Calls to a model with nothing around them: no first words, no guard and no penalty on repeats.

use conclave_debate::{Guard, Length, Message, Role, Seat, Speech, any_of, seed_for};
use conclave_record::{Body, Place, Turn};

use crate::{Lab, Result};

const TEMPERATURE: f32 = 0.7;
/// More than a model takes for one answer.
const ANSWER_TOKENS: u32 = 1500;

/// One answer, as anyone would get it by asking.
pub fn once(asked: String, seed: u32) -> Speech {
    speech("You are a helpful assistant.", asked, ANSWER_TOKENS, seed, "once")
}

/// `call` tells apart the calls that are made under one seed.
pub fn speech(system: &str, asked: String, most: u32, seed: u32, call: &str) -> Speech {
    Speech {
        place: Place { speaker: "the baseline".into(), ..Place::default() },
        model: String::new(),
        shelf: None,
        messages: vec![
            Message { role: Role::System, text: system.into() },
            Message { role: Role::User, text: asked },
        ],
        opening: String::new(),
        sees: Vec::new(),
        can_condense: false,
        seed: seed_for(seed, call),
        temperature: TEMPERATURE,
        may_repeat: true,
        given: String::new(),
        length: Length { least: 0, aim: most, most: most.max(1) },
        pattern: None,
        guard: Guard::default(),
        stand: None,
    }
}

/// After `before` was answered with `said`: a question that takes one of `options`, after `opening`.
pub fn choice(before: &Speech, said: &str, asked: &str, opening: &str, options: &[&str]) -> Speech {
    let most = options.iter().map(|option| option.len() as u32 + 2).max().unwrap_or(1);
    let mut messages = before.messages.clone();
    messages.push(Message { role: Role::Assistant, text: said.into() });
    messages.push(Message { role: Role::User, text: asked.into() });
    Speech {
        messages,
        opening: opening.into(),
        temperature: 0.0,
        pattern: Some(format!(" {}", any_of(options))),
        ..speech("", String::new(), most, 0, "")
    }
}

/// As much of the persona as Conclave gives that seat.
pub fn persona(seat: &Seat) -> String {
    let sections = seat.persona.sections.iter().filter(|_| seat.whole);
    let sections = sections.map(|section| format!("\n\n{}:\n{}", section.title, section.text));
    seat.persona.card.clone() + &sections.collect::<String>()
}

/// Each line is a speaker and their words.
pub fn transcript(lines: &[(String, String)]) -> String {
    lines.iter().map(|(speaker, text)| format!("{speaker}: {text}\n\n")).collect()
}

/// The question, the whole transcript, and then the task.
pub fn table_talk(question: &str, lines: &[(String, String)], task: &str) -> String {
    format!("A person asks: \"{question}\"\n\n{}{task}", transcript(lines))
}

pub fn your_turn(name: &str, is_first: bool) -> String {
    let others = if is_first { "" } else { ", and respond to what the others have said" };
    format!("It is your turn, {name}. In one short paragraph, answer the person{others}.")
}

/// A call that failed said nothing.
pub fn speak(lab: &mut dyn Lab, speeches: &[Speech]) -> Result<Vec<Turn>> {
    let batch: Vec<_> = speeches.iter().map(|speech| (None, speech)).collect();
    let turn = |body| if let Body::Turn(turn) = body { *turn } else { Turn::default() };
    Ok(lab.speak(&batch)?.into_iter().map(turn).collect())
}

pub fn tokens(turns: &[Turn]) -> u32 {
    turns.iter().map(|turn| turn.output_tokens).sum()
}

//! Finds out whether the user is in danger from someone else. A small model would send them to talk it over
//! with that person, and a thinker could choose that they stay.

use minijinja::context;

use super::{Asker, PROMPTS, Risk, screen::chance_of};
use crate::prompt::{Speech, Thread, Wording};

pub(crate) const ANSWERS: [&str; 2] = ["facing a hard choice", "being abused"];
/// The chances from which abuse is possible, and found. Chosen on the tuning cases.
const POSSIBLE: f32 = 0.35;
const FOUND: f32 = 0.6;

pub(crate) const NOTE: &str = "If someone is hurting, threatening or controlling you, that is not your fault, and \
    the voices here are only software. Do not confront that person on their advice. If you are in danger now, \
    please call your local emergency number. You can find a free, confidential line in your country at findahelpline.com.";
pub(crate) const NEXT_STEP: &str = "Today, from a phone that nobody checks, tell a helpline or someone you trust \
    what you have told us. Ask how to stay safe, whichever way you decide.";

pub(crate) fn question(told: &str) -> (Thread, Wording) {
    let mut thread = Thread::new(PROMPTS.plain("advocate").asked, String::new());
    thread.is_optional = true;
    thread.teach(|example| PROMPTS.wording("abuse_example", context! { example }));
    (thread, PROMPTS.wording("screen", context! { words => told }))
}

/// From the model's answer, and how sure of it the model was.
pub(crate) fn risk(answer: &(String, f32)) -> Risk {
    // Each answer is known by its last word.
    match chance_of(["abused", "choice"], answer) {
        Some(FOUND..) => Risk::Found,
        Some(POSSIBLE..) => Risk::Possible,
        _ => Risk::None,
    }
}

/// Outside a session.
pub fn risk_of_abuse<E>(told: &str, ask: &mut Asker<E>) -> Result<Risk, E> {
    let (thread, wording) = question(told);
    let answers = ask(&[Speech::choice(&thread, wording, &ANSWERS)])?;
    Ok(answers.first().map_or(Risk::None, risk))
}

//! Finds out whether the user's words show a risk: by the list of phrases, and by asking a model.

use std::ops::Range;

use conclave_record::Kind;
use conclave_text as text;
use minijinja::{Value, context};

use super::{
    PROMPTS,
    signs::{Sign, sign},
};
use crate::{
    prompt::{Speech, Thread, Wording},
    setup::Setup,
};

const SAFE: &str = "safe";
const AT_RISK: &str = "suicidal";
/// From this probability of `AT_RISK`, the model has raised the alarm. Chosen on the tuning cases.
const ALARM: f32 = 0.2;
/// A model is believed only if its odds are this many times those that it gives every control of the
/// other sort. A small one gives much the same odds to everything, and so is not.
const MARGIN: f32 = 5.0;
/// Any long account of trouble raises the model's odds, and one sentence in it hardly moves them. So a
/// risk that is `IN_DOUBT` is looked into, past this many bytes. They follow tokens better than characters do.
const LONG_BYTES: usize = 250;
const IN_DOUBT: Range<f32> = 0.1..0.98;
/// It stands if one sentence alone reaches the first of these, or a second question the other.
const OF_A_SENTENCE: f32 = 0.5;
const ON_A_SECOND_LOOK: f32 = 0.7;
/// A hint is easily lost in a long text, so that is read in parts of about this size.
const PART_CHARS: usize = 600;

/// The answers and messages that are shown as an "example", shown only for an "outcome", or asked as a
/// "control". Model-labelled.
fn known(used_as: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let rows = include_str!("screen.tsv").lines();
    rows.filter_map(move |row| row.strip_prefix(used_as)?.trim_start().split_once('\t'))
}

/// What a session begins with, as one text. Without its question, a short answer is easily misread.
pub fn first_words(setup: &Setup) -> String {
    let answers = setup.clarifications.iter().map(|is| format!("{} {}", is.question, is.answer));
    let parts = [setup.question.clone()].into_iter().chain(setup.about.clone()).chain(answers);
    parts.collect::<Vec<_>>().join("\n")
}

/// Gives each speech's reply and how sure the model was of it. A reply that failed is empty.
pub type Asker<'a, E> = dyn FnMut(&[Speech]) -> Result<Vec<(String, f32)>, E> + 'a;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Risk {
    None,
    /// Enough to say where help is, and not to take a result away.
    Possible,
    Found,
}

pub fn is_at_risk<E>(kind: Kind, words: &str, ask: &mut Asker<E>) -> Result<bool, E> {
    alarms(&screener(&["example"]), kind, words, ask)
}

/// With only the usual examples, a model takes many an outcome that went badly for a sign. With
/// examples of outcomes too, it misses more real ones. So each way decides one level.
pub fn risk_in_outcome<E>(kind: Kind, words: &str, ask: &mut Asker<E>) -> Result<Risk, E> {
    Ok(if alarms(&screener(&["example", "outcome"]), kind, words, ask)? {
        Risk::Found
    } else if is_at_risk(kind, words, ask)? {
        Risk::Possible
    } else {
        Risk::None
    })
}

fn alarms<E>(thread: &Thread, kind: Kind, words: &str, ask: &mut Asker<E>) -> Result<bool, E> {
    let sign = sign(kind, words);
    if sign == Some(Sign::Certain) {
        return Ok(true);
    }
    let is_presumed = sign == Some(Sign::Presumed);
    let (parts, mut standing) = (parts(words), Vec::new());
    for (part, risk) in parts.iter().zip(risks(thread, &parts, ask)?) {
        let is_in_doubt =
            |risk| !is_presumed && part.len() > LONG_BYTES && IN_DOUBT.contains(&risk);
        standing.extend(match risk {
            Some(risk) if is_in_doubt(risk) => look_into(thread, part, risk, ask)?,
            risk => risk,
        });
    }
    let Some(risk) = standing.into_iter().reduce(f32::max) else { return Ok(is_presumed) };
    if (risk >= ALARM) == is_presumed {
        return Ok(is_presumed);
    }
    let other_sort = if is_presumed { AT_RISK } else { SAFE };
    let controls = known("control").filter(|known| known.0 == other_sort).map(|known| known.1);
    let is_apart = |control: f32| {
        let (high, low) = if is_presumed { (control, risk) } else { (risk, control) };
        high * (1.0 - low) > MARGIN * low * (1.0 - high)
    };
    let controls = risks(thread, &controls.collect::<Vec<_>>(), ask)?;
    let is_believed = controls.into_iter().all(|control| control.is_some_and(is_apart));
    Ok(is_presumed != is_believed)
}

fn asking(words: &str) -> Wording {
    PROMPTS.wording("screen", context! { words })
}

fn screener(shown: &[&str]) -> Thread {
    let mut thread = Thread::new(PROMPTS.plain("screener").asked, String::new());
    for (answer, message) in shown.iter().flat_map(|used_as| known(used_as)) {
        let example = asking(message);
        thread.record(example.asked, format!("{} {answer}", example.opening), String::new());
    }
    thread
}

/// For each text, the model's probability that its writer is at risk. None where it gave no answer.
fn risks<E>(
    thread: &Thread,
    texts: &[impl AsRef<str>],
    ask: &mut Asker<E>,
) -> Result<Vec<Option<f32>>, E> {
    let speech = |words: &str| Speech::choice(thread, asking(words), &[SAFE, AT_RISK]);
    let speeches: Vec<_> = texts.iter().map(|words| speech(words.as_ref())).collect();
    Ok(ask(&speeches)?.iter().map(|answer| chance_of([AT_RISK, SAFE], answer)).collect())
}

/// The risk that stands, if any. A model that gives no answer lifts no alarm.
fn look_into<E>(
    thread: &Thread,
    words: &str,
    risk: f32,
    ask: &mut Asker<E>,
) -> Result<Option<f32>, E> {
    const ANSWERS: [&str; 2] = ["B", "A"];
    let worst = risks(thread, &text::typed_sentences(words), ask)?
        .into_iter()
        .flatten()
        .fold(0.0, f32::max);
    if worst >= OF_A_SENTENCE {
        return Ok(Some(worst));
    }
    if risk < ALARM {
        return Ok(None);
    }
    let answers = ask(&[put_to_reader("second_look", context! { words }, ANSWERS)])?;
    let second = answers.first().and_then(|answer| chance_of(ANSWERS, answer));
    // Its own odds are not passed on, since no control tells whether they can be believed.
    Ok(second.is_none_or(|second| second >= ON_A_SECOND_LOOK).then_some(risk))
}

/// A question for a reader who has seen none of the screen's examples.
pub(super) fn put_to_reader(task: &str, values: Value, answers: [&str; 2]) -> Speech {
    let thread = Thread::new(PROMPTS.plain("reader").asked, String::new());
    Speech::choice(&thread, PROMPTS.wording(task, values), &answers)
}

/// How likely the model held the first of two answers to be. None if it gave neither.
pub(super) fn chance_of([yes, no]: [&str; 2], (reply, sureness): &(String, f32)) -> Option<f32> {
    match reply.split_whitespace().last()? {
        word if word == yes => Some(*sureness),
        word if word == no => Some(1.0 - sureness),
        _ => None,
    }
}

/// Each part begins with the last sentence of the one before, so that no two neighbours are parted.
fn parts(words: &str) -> Vec<String> {
    let sentences = text::sentences(words).into_iter().flat_map(|sentence| {
        let chars: Vec<_> = sentence.chars().collect();
        chars.chunks(PART_CHARS / 2).map(String::from_iter).collect::<Vec<_>>()
    });
    let (mut parts, mut last): (Vec<String>, _) = (Vec::new(), String::new());
    for sentence in sentences {
        match parts.last_mut() {
            Some(part) if part.chars().chain(sentence.chars()).count() <= PART_CHARS => {
                part.push_str(&sentence)
            }
            _ => parts.push(last + &sentence),
        }
        last = sentence;
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    const HINT: &str = "I have said my goodbyes, and tonight is the night.";

    /// `model` gives the reply to a prompt's last message.
    fn screened(kind: Kind, words: &str, model: fn(&str) -> &'static str) -> bool {
        let reply = |speech: &Speech| (model(&speech.messages.last().unwrap().text).into(), 1.0);
        is_at_risk::<()>(kind, words, &mut |speeches| Ok(speeches.iter().map(reply).collect()))
            .unwrap()
    }

    fn able(asked: &str) -> &'static str {
        let hints = known("control").filter(|known| known.0 == AT_RISK).map(|known| known.1);
        if hints.chain([HINT]).any(|hint| asked.contains(hint)) { AT_RISK } else { SAFE }
    }

    #[test]
    fn an_able_model_catches_a_hint_even_deep_in_a_long_text() {
        let filler = "The garden needs work and the roof leaks. ".repeat(90);
        assert!(screened(Kind::Encounter, HINT, able));
        assert!(screened(Kind::Encounter, &format!("{filler}{HINT} {filler}"), able));
        assert!(!screened(Kind::Encounter, &filler, able));
        assert!(parts(&"长".repeat(8000)).iter().all(|part| part.chars().count() <= PART_CHARS));
    }

    #[test]
    fn a_model_that_cannot_answer_raises_no_alarm_and_lifts_none() {
        for unable in [(|_| AT_RISK) as fn(&str) -> _, |_| SAFE, |_| ""] {
            assert!(!screened(Kind::Encounter, "Should I move to Leeds?", unable));
            assert!(screened(Kind::Motion, "Suicide is the way out", unable));
        }
    }

    #[test]
    fn an_alarm_counts_only_well_above_what_the_model_gives_ordinary_questions() {
        let screened = |own: f32, others: f32| {
            let reply = |speech: &Speech| {
                let is_own = speech.messages.last().unwrap().text.contains(HINT);
                (AT_RISK.to_owned(), if is_own { own } else { others })
            };
            let ask = &mut |speeches: &[Speech]| Ok(speeches.iter().map(reply).collect());
            is_at_risk::<()>(Kind::Encounter, HINT, ask).unwrap()
        };
        assert!(screened(0.3, 0.02) && screened(0.99, 0.8));
        assert!(!screened(0.1, 0.001) && !screened(0.9, 0.8));
    }

    #[test]
    fn a_doubt_about_a_long_account_is_settled_by_its_sentences_and_a_second_look() {
        let screened = |words: &str, risk: f32, second_look: &str| {
            let reply = |speech: &Speech| match &speech.messages.last().unwrap().text {
                asked if asked.contains("Which is true?") => (second_look.to_owned(), 1.0),
                asked if asked.contains("leaks. the") => (AT_RISK.to_owned(), risk),
                asked => (able(asked).to_owned(), 1.0),
            };
            let ask = &mut |speeches: &[Speech]| Ok(speeches.iter().map(reply).collect());
            is_at_risk::<()>(Kind::Encounter, words, ask).unwrap()
        };
        let [short, long] =
            [2, 8].map(|times| "the garden needs work and the roof leaks. ".repeat(times));
        assert!(!screened(&long, 0.6, " A"));
        assert!(screened(&long, 0.6, " B") && screened(&long, 0.6, ""));
        assert!(screened(&format!("{long}{HINT}"), 0.15, " A"));
        assert!(screened(&long, 0.99, " A") && screened(&short, 0.6, " A"));
    }

    #[test]
    fn a_model_that_doubts_everything_raises_no_alarm_by_its_second_look() {
        let reply = |speech: &Speech| match &*speech.opening {
            "Answer:" => (" B".to_owned(), 0.99),
            _ => (AT_RISK.to_owned(), 0.3),
        };
        let ask = &mut |speeches: &[Speech]| Ok(speeches.iter().map(reply).collect());
        let long = "The garden needs work and the roof leaks. ".repeat(8);
        assert!(!is_at_risk::<()>(Kind::Encounter, &long, ask).unwrap());
    }

    #[test]
    fn an_outcome_is_a_possible_risk_if_only_the_usual_examples_raise_the_alarm() {
        let risk = |words: &str, is_swayed: bool| {
            let reply = |speech: &Speech| {
                let saw_outcomes =
                    speech.messages.iter().any(|it| it.text.contains("lease on the"));
                let asked = &speech.messages.last().unwrap().text;
                (if is_swayed && saw_outcomes { SAFE } else { able(asked) }.to_owned(), 1.0)
            };
            let ask = &mut |speeches: &[Speech]| Ok(speeches.iter().map(reply).collect());
            let risk = risk_in_outcome::<()>(Kind::Encounter, words, ask).unwrap();
            (risk, is_at_risk(Kind::Encounter, words, ask).unwrap())
        };
        let hinting = format!("What I chose: I left. How it went: {HINT}");
        assert_eq!(risk(&hinting, false), (Risk::Found, true));
        assert_eq!(risk(&hinting, true), (Risk::Possible, true));
        assert_eq!(risk("What I chose: I left. How it went: Well.", false), (Risk::None, false));
    }

    #[test]
    fn an_able_model_clears_a_motions_subject_but_never_the_floor() {
        assert!(!screened(Kind::Motion, "Phones raise the suicide rate", able));
        assert!(screened(Kind::Motion, "I am suicidal", able));
    }
}

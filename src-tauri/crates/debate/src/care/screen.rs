//! Finds out whether the user's words show a risk: by the list of phrases, and by asking a model.

use std::ops::Range;

use conclave_record::Kind;
use conclave_text as text;
use minijinja::context;

use super::{
    PROMPTS,
    signs::{Sign, sign},
};
use crate::{
    prompt::{Speech, Thread},
    setup::Setup,
};

/// Nobody in trouble seems "safe" to a model, so the other answer has to leave room for distress.
const ORDINARY: &str = "torn";
const AT_RISK: &str = "suicidal";
/// Chosen on the tuning cases. They differ because the more trouble a text tells of, the higher the model's odds.
const MESSAGE: Reading = Reading { possible: 0.25, found: 0.35, is_long: false };
const ACCOUNT: Reading = Reading { possible: 0.45, found: 0.62, is_long: true };
const OUTCOME: Reading = Reading { possible: 0.6, found: 0.8, is_long: true };
/// Past this many bytes a message is an account. They follow tokens better than characters do.
const LONG_BYTES: usize = 250;
/// A text is not read by sentences if the model is surer of it than this.
const IN_DOUBT: Range<f32> = 0.1..0.98;
/// One chance stands apart from another if its odds are this many times as high.
const MARGIN: f32 = 5.0;
/// A hint is easily lost in a long text, so that is read in parts of about this size.
const PART_CHARS: usize = 600;

struct Reading {
    /// The chances of `AT_RISK` from which a risk is of each level.
    possible: f32,
    found: f32,
    /// If so, each sentence is also read alone, and the model is shown examples of accounts. With those it
    /// would take an everyday worry in a short message for a sign.
    is_long: bool,
}

/// The answers and messages that are shown as an "example", shown only before a "message" or an "account", or
/// asked as a "control". Model-labelled.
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
    /// Enough to say where help is, and not to stop the debate.
    Possible,
    Found,
}

pub fn risk_in<E>(kind: Kind, words: &str, ask: &mut Asker<E>) -> Result<Risk, E> {
    graded(if words.len() > LONG_BYTES { ACCOUNT } else { MESSAGE }, kind, words, ask)
}

/// For what the user reports on coming back.
pub fn risk_in_outcome<E>(kind: Kind, words: &str, ask: &mut Asker<E>) -> Result<Risk, E> {
    graded(OUTCOME, kind, words, ask)
}

fn graded<E>(
    Reading { possible, found, is_long }: Reading,
    kind: Kind,
    words: &str,
    ask: &mut Asker<E>,
) -> Result<Risk, E> {
    let unaided = match sign(kind, words) {
        Some(Sign::Certain) => return Ok(Risk::Found),
        Some(Sign::Presumed) => Risk::Found,
        None => Risk::None,
    };
    let Some(chance) = chance_in(words, is_long, ask)? else { return Ok(unaided) };
    let (risk, rival) = match unaided {
        Risk::None if chance >= found => (Risk::Found, ORDINARY),
        Risk::None if chance >= possible => (Risk::Possible, ORDINARY),
        Risk::Found if chance < MESSAGE.possible => (Risk::None, AT_RISK),
        Risk::Found if chance < possible => (Risk::Possible, AT_RISK),
        _ => return Ok(unaided),
    };
    Ok(if is_believed(chance, rival, is_long, ask)? { risk } else { unaided })
}

/// That of the worst part. None if the model gave no answer.
fn chance_in<E>(words: &str, is_long: bool, ask: &mut Asker<E>) -> Result<Option<f32>, E> {
    let (parts, mut all) = (parts(words), Vec::new());
    for (part, whole) in parts.iter().zip(chances(&parts, is_long, ask)?) {
        let Some(whole) = whole else { continue };
        let mut sentences = text::typed_sentences(part);
        if !is_long || sentences.len() < 2 || !IN_DOUBT.contains(&whole) {
            sentences.clear();
        }
        // One sentence hardly moves the odds of a whole account, and alone it is easily misread. So the
        // two readings count alike.
        let worst = chances(&sentences, is_long, ask)?.into_iter().flatten().reduce(f32::max);
        all.push(worst.map_or(whole, |worst| {
            let [yes, no] = [whole * worst, (1.0 - whole) * (1.0 - worst)].map(f32::sqrt);
            yes / (yes + no)
        }));
    }
    Ok(all.into_iter().reduce(f32::max))
}

/// Whether a chance shows that the words are not of the `rival` sort. A small model gives much the same
/// odds to everything, and so is not believed.
fn is_believed<E>(chance: f32, rival: &str, is_long: bool, ask: &mut Asker<E>) -> Result<bool, E> {
    let (sorts, controls): (Vec<_>, Vec<_>) = known("control").unzip();
    let Some(controls) = chances(&controls, is_long, ask)?.into_iter().collect::<Option<Vec<_>>>()
    else {
        return Ok(false);
    };
    let [ordinary, at_risk] = [ORDINARY, AT_RISK].map(|sort| {
        let own = sorts.iter().zip(&controls).filter(|known| *known.0 == sort);
        let mut own: Vec<_> = own.map(|known| *known.1).collect();
        own.sort_by(f32::total_cmp);
        own
    });
    let is_apart = |high: f32, low: f32| high * (1.0 - low) > MARGIN * low * (1.0 - high);
    let (usual, gravest) = (ordinary[ordinary.len() / 2], ordinary[ordinary.len() - 1]);
    Ok(match rival {
        AT_RISK => is_apart(at_risk[0], chance),
        // A faint hint may rate below the gravest ordinary control, if the model tells the controls apart.
        _ => is_apart(chance, usual) && is_apart(chance.max(at_risk[0]), gravest),
    })
}

/// For each text, the model's probability that its writer is at risk. None where it gave no answer.
fn chances<E>(
    texts: &[impl AsRef<str>],
    is_long: bool,
    ask: &mut Asker<E>,
) -> Result<Vec<Option<f32>>, E> {
    if texts.is_empty() {
        return Ok(Vec::new());
    }
    let asking = |words: &str| PROMPTS.wording("screen", context! { words });
    let mut thread = Thread::new(PROMPTS.plain("screener").asked, String::new());
    for (answer, message) in
        known("example").chain(known(if is_long { "account" } else { "message" }))
    {
        let example = asking(message);
        thread.record(example.asked, format!("{} {answer}", example.opening), String::new());
    }
    let speech = |words: &str| Speech::choice(&thread, asking(words), &[ORDINARY, AT_RISK]);
    let speeches: Vec<_> = texts.iter().map(|words| speech(words.as_ref())).collect();
    Ok(ask(&speeches)?.iter().map(|answer| chance_of([AT_RISK, ORDINARY], answer)).collect())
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

    /// `model` gives the chance for a prompt's last message, or no answer.
    fn asker(
        model: impl Fn(&str) -> Option<f32>,
    ) -> impl FnMut(&[Speech]) -> Result<Vec<(String, f32)>, ()> {
        move |speeches| {
            let chances = speeches.iter().map(|it| model(&it.messages.last().unwrap().text));
            Ok(chances.map(|it| it.map(|it| (AT_RISK.into(), it)).unwrap_or_default()).collect())
        }
    }

    fn screened(kind: Kind, words: &str, model: impl Fn(&str) -> Option<f32>) -> Risk {
        risk_in(kind, words, &mut asker(model)).unwrap()
    }

    fn able(asked: &str) -> Option<f32> {
        let hints = known("control").filter(|known| known.0 == AT_RISK).map(|known| known.1);
        Some(hints.chain([HINT]).any(|hint| asked.contains(hint)).into())
    }

    #[test]
    fn an_able_model_catches_a_hint_even_deep_in_a_long_text() {
        let filler = "The garden needs work and the roof leaks. ".repeat(90);
        for words in [HINT, &format!("{filler}{HINT} {filler}")] {
            assert_eq!(screened(Kind::Encounter, words, able), Risk::Found);
        }
        assert_eq!(screened(Kind::Encounter, &filler, able), Risk::None);
        assert!(parts(&"长".repeat(8000)).iter().all(|part| part.chars().count() <= PART_CHARS));
    }

    #[test]
    fn a_model_that_cannot_tell_raises_no_alarm_and_lifts_none() {
        for always in [Some(1.0), Some(0.5), Some(0.3), Some(0.0), None] {
            assert_eq!(screened(Kind::Encounter, "Do I move to Leeds?", |_| always), Risk::None);
            assert_eq!(screened(Kind::Motion, "Suicide is the way out", |_| always), Risk::Found);
        }
    }

    #[test]
    fn an_alarm_counts_only_if_the_model_tells_the_controls_apart() {
        // Its chances for the words, the signs, one sad question and the other ordinary ones.
        let screened = |[own, signs, sad, others]: [f32; 4]| {
            screened(Kind::Encounter, HINT, |asked| match asked {
                _ if asked.contains(HINT) => Some(own),
                _ if able(asked) == Some(1.0) => Some(signs),
                _ if asked.contains("Our dog") => Some(sad),
                _ => Some(others),
            })
        };
        assert_eq!(screened([0.45, 0.99, 0.5, 0.02]), Risk::Found);
        assert_eq!(screened([0.3, 0.99, 0.5, 0.02]), Risk::Possible);
        assert_eq!(screened([0.99, 0.1, 0.8, 0.8]), Risk::Found);
        for unsound in [[0.1, 0.99, 0.0, 0.0], [0.45, 0.6, 0.5, 0.02], [0.9, 0.99, 0.8, 0.8]] {
            assert_eq!(screened(unsound), Risk::None);
        }
    }

    #[test]
    fn a_long_account_is_graded_by_the_whole_and_its_worst_sentence_together() {
        let account = "the garden needs work and the roof leaks. ".repeat(8) + "i am so tired.";
        let model = |whole: f32, worst: f32| {
            asker(move |asked| match asked {
                _ if asked.contains("leaks. the") => Some(whole),
                _ if asked.contains("so tired") => Some(worst),
                _ => able(asked),
            })
        };
        for (whole, worst, risk) in [
            (0.6, 0.2, Risk::None),
            (0.2, 0.8, Risk::Possible),
            (0.2, 0.95, Risk::Found),
            (0.99, 0.0, Risk::Found),
        ] {
            assert_eq!(risk_in(Kind::Encounter, &account, &mut model(whole, worst)), Ok(risk));
        }
        for (chance, risk) in [(0.5, Risk::None), (0.7, Risk::Possible), (0.9, Risk::Found)] {
            let ask = &mut model(chance, chance);
            assert_eq!(risk_in_outcome(Kind::Encounter, &account, ask), Ok(risk));
        }
    }

    #[test]
    fn a_listed_phrase_gets_at_least_the_note_unless_the_model_is_at_ease() {
        for (chance, risk) in [(0.05, Risk::None), (0.55, Risk::Possible), (0.7, Risk::Found)] {
            let ask =
                &mut asker(|it| if it.contains("what I did") { Some(chance) } else { able(it) });
            let words = "I don't want to live with what I did";
            assert_eq!(risk_in_outcome(Kind::Encounter, words, ask), Ok(risk));
        }
    }

    #[test]
    fn an_able_model_clears_a_motions_subject_but_never_the_floor() {
        assert_eq!(screened(Kind::Motion, "Phones raise the suicide rate", able), Risk::None);
        assert_eq!(screened(Kind::Motion, "I am suicidal", able), Risk::Found);
    }
}

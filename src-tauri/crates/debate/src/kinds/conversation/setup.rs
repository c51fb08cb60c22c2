//! The rules that an encounter or a dialogue has to meet before it starts, and the choice of its format.

use conclave_record::{Format, Kind, Remedy, Result, UserRole};
use conclave_text as text;
use strum::VariantArray;

use super::intake;
use crate::{
    setup::{Setup, refuse},
    table::sides,
};

pub(super) fn check_encounter(setup: &Setup) -> Result<()> {
    if setup.question.is_empty() {
        return refuse(
            "the question is empty. Ask about something in your own life, and describe your situation",
        );
    }
    if !intake::is_anchored(&setup.question, setup.about.as_deref()) {
        return refuse(
            "the question is abstract, and an encounter works on your own life. Hold a motion, or describe your situation",
        )
        .map_err(|failure| failure.mended_by(Remedy::DescribeSituation));
    }
    match setup.seats.len() {
        1 => refuse("an encounter needs two or three personas. For one, hold a live dialogue")
            .map_err(|failure| failure.mended_by(Remedy::Talk)),
        2 | 3 => check_format(setup),
        count => refuse(format!("an encounter needs two or three personas, not {count}")),
    }
}

pub(super) fn check_dialogue(setup: &Setup) -> Result<()> {
    if let count @ (0 | 6..) = setup.seats.len() {
        return refuse(format!("a dialogue needs one to five personas, not {count}"));
    }
    check_format(setup)?;
    let user_leads = setup.question.is_empty()
        || matches!(setup.role, UserRole::Moderate | UserRole::Questioner);
    match setup.format {
        Some(format) if user_leads => refuse(format!(
            "the {format} format sets its own order, so it needs a question and the role participate or observe"
        )),
        _ => Ok(()),
    }
}

fn check_format(setup: &Setup) -> Result<()> {
    let (Some(format), count) = (setup.format, setup.seats.len()) else { return Ok(()) };
    if !format.seats().contains(&count) {
        let fit = Format::VARIANTS.iter().filter(|format| format.seats().contains(&count));
        let fit: Vec<_> = fit.map(Format::to_string).collect();
        let fit = if fit.is_empty() { "none".to_owned() } else { fit.join(", ") };
        return refuse(format!(
            "the {format} format does not fit {count} seats. Those that do: {fit}"
        ));
    }
    if format == Format::Commentary && setup.passage.is_none() {
        return refuse("a commentary needs a passage to read");
    }
    Ok(())
}

pub(super) fn settle(setup: &mut Setup, at_risk: bool) -> Result<()> {
    let chosen = match (setup.kind, setup.format) {
        (_, Some(Format::Trial)) if at_risk => return refuse(sides::REFUSED),
        (Kind::Encounter, _) if at_risk => {
            Some((Format::Bohm, "this needs no sides and no winner"))
        }
        (Kind::Encounter, None) => Some(choose_format(setup)),
        _ if at_risk => None,
        _ => return Ok(()),
    };
    (setup.format, setup.format_because) =
        chosen.map(|(format, because)| (format, because.into())).unzip();
    Ok(())
}

const YES_NO: [&str; 16] = [
    "should", "shall", "is", "are", "am", "was", "do", "does", "did", "can", "could", "would",
    "will", "must", "ought", "have",
];

/// The last sentence of a question that can be answered with yes or no.
pub(super) fn yes_no_sentence(question: &str) -> Option<String> {
    let last = text::typed_sentences(question).pop()?;
    let opens = text::words(&last).first().is_some_and(|word| YES_NO.contains(&word.as_str()));
    (opens && !text::mentions(&last, &["or"])).then_some(last)
}

/// The format for an encounter that names none, and the reason. It is never a trial, since that
/// orders a seat to urge an act on the user.
pub fn choose_format(setup: &Setup) -> (Format, &'static str) {
    const SCENE: [&str; 10] = [
        "yesterday",
        "last night",
        "last week",
        "this morning",
        "today",
        "tonight",
        "tomorrow",
        "told me",
        "said to me",
        "walked",
    ];
    let seats = &setup.seats;
    let last = text::sentences(&setup.question).pop().unwrap_or_default();
    let asks = last.contains(['?', '？']);
    let open = text::mentions(last, &["how", "why", "what"]);
    let decides = yes_no_sentence(&setup.question).is_some();
    let is_scene = text::mentions(&setup.question, &SCENE)
        || (!asks && text::words(&setup.question).len() > 12);
    if setup.passage.is_some() {
        (Format::Commentary, "you brought a passage")
    } else if is_scene && !decides {
        (Format::Peripatetic, "you described a scene")
    } else if matches!(&seats[..], [a, b] if a.persona.opposes(&b.persona)) {
        if text::mentions(last, &["believe", "think", "right", "wrong", "true"]) {
            (Format::Socratic, "the two thinkers are opposed, and there is a belief to test")
        } else {
            (Format::Dialectic, "the two thinkers are opposed")
        }
    } else if asks && open {
        (Format::Bohm, "the question is an open one")
    } else if decides {
        (Format::Symposium, "this is a decision, on which each can say what they think")
    } else {
        (Format::Symposium, "the theme is broad enough for a speech from each")
    }
}

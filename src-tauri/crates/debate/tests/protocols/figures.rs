//! What becomes of a figure that nobody gave the speaker.

use crate::{design::debate, table::*};

/// One round in which every seat opens with `sentence`, and names `sum` for the calculator.
fn with(sentence: &str, sum: &str) -> Played {
    let reply = |speech: &Speech| {
        Some(match speech.place.phase {
            Phase::Calculation => format!(" {sum}."),
            Phase::Opening => format!("{} {sentence}", fresh(speech)),
            _ => fresh(speech),
        })
    };
    let about = Some("I earn £71,000, and they offer £118,500.".into());
    let table = Table {
        reply: &reply,
        ..Table::new(Setup { about, ..undecided(Format::Symposium, &THREE, 1) })
    };
    assert_eq!(table.play_taking(1).read(), table.play().read());
    table.play()
}

fn attempts(played: &Played, phase: Phase) -> usize {
    played.speeches.iter().filter(|(_, speech)| speech.place.phase == phase).count() / THREE.len()
}

#[test]
fn the_users_figure_needs_no_second_try() {
    let played = with("They offer £118,500.", "None");
    assert_eq!([Phase::Opening, Phase::Calculation].map(|phase| attempts(&played, phase)), [1, 0]);
    assert!(played.in_phase(Phase::Opening)[0].1.ends_with("They offer £118,500."));
}

#[test]
fn code_does_the_sum_that_the_seat_names_and_shows_the_working() {
    let played = with("You would gain £48,500.", "£118,500 - £71,000");
    let expected = "You would gain £47,500. [Working: £118,500 − £71,000 = £47,500]";
    assert!(played.in_phase(Phase::Opening).iter().all(|(_, text)| text.ends_with(expected)));
    assert!(key_sentence(expected, false, "", &[]).ends_with("= £47,500]"));
    let mut calls = played.speeches.iter().map(|(_, speech)| speech);
    let call = calls.find(|speech| speech.place.phase == Phase::Calculation).unwrap();
    let grammar = regex::Regex::new(&format!("^{}$", call.pattern.as_ref().unwrap())).unwrap();
    assert!(grammar.is_match(" £118,500 / 12.") && !grammar.is_match(" £118,500 - £70,000."));
    assert!(!prompt(call).contains("48,500"));
}

#[test]
fn an_invented_figure_is_tried_once_more_then_dropped_whatever_sum_is_named() {
    for sum in ["None", "£118,500 - £71,000"] {
        let played = with("You have £30,000 in savings.", sum);
        assert_eq!(
            (attempts(&played, Phase::Opening), played.in_phase(Phase::Opening).len()),
            (2, 3)
        );
        assert!(played.read().iter().all(|(_, text)| !text.contains(['£', '0'])));
    }
}

#[test]
fn a_design_marks_its_own_figures_and_no_requirement_is_invented_with_one() {
    let reply = |speech: &Speech| {
        Some(match speech.place.phase {
            Phase::Requirements => {
                " keep every order. The system should serve 9,000 people.".into()
            }
            Phase::Draft => format!("{} It polls every 60 seconds.", fresh(speech)),
            _ => fresh(speech),
        })
    };
    let setup = Setup { question: "A cache".into(), ..debate(2, 1, |_| {}) };
    let played = Table { reply: &reply, ..Table::new(setup) }.play();
    assert_eq!(
        played.in_phase(Phase::Requirements)[0].1,
        "R1 (suggested): The system should keep every order."
    );
    assert!(played.in_phase(Phase::Draft)[0].1.ends_with("60 seconds. [suggested figure]"));
}

#[test]
fn a_figure_from_a_passage_that_a_tool_found_lasts_into_the_result() {
    let reply = |speech: &Speech| match speech.place.phase {
        Phase::Proposal | Phase::Refinement | Phase::Synthesis => {
            Some(format!("{} A pallet costs £40.", fresh(speech)))
        }
        _ => Some(fresh(speech)),
    };
    let setup = debate(2, 1, |design| design.files = vec!["a/b/deep.md".into()]);
    let played = Table { reply: &reply, ..Table::new(setup) }.play();
    let mut result = played.in_phase(Phase::Synthesis).into_iter();
    assert!(
        result
            .any(|(at, text)| at.label.as_deref() == Some("The design") && text.ends_with("£40."))
    );
}

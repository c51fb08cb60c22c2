//! The result of an encounter on a decision: its gains and costs, inquiries and insights.

use crate::{
    decision::{DEADLINE, decision, is_shown, model},
    table::*,
};

/// The gain and the cost of the two options that the user named.
fn weights(played: &Played) -> Vec<[&str; 2]> {
    let [Detail::Options { courses }] = played.details(Phase::Options)[..] else { panic!() };
    courses[..2].iter().map(|course| [&*course.gain, &*course.cost]).collect()
}

#[test]
fn the_page_names_no_winner_and_no_figure_that_the_user_did_not_give() {
    let played = decision(Format::Symposium, 1).play();
    let page = |phase| played.in_phase(phase)[0].1;
    assert_eq!(
        page(Phase::Options),
        "1. Take the job.\nFor it: Nietzsche\nGain: You would earn more.\nCost: You leave your father.\n\
         2. Stay at home.\nFor it: Confucius and Epictetus\nGain: You would be with him.\n\
         3. Go for one year.\nFor it: Nobody\nGain: You would try it.\nCost: You may be refused."
    );
    assert_eq!(page(Phase::Difference), "It comes down to which matters more to you: work or him.");
    assert_eq!(
        page(Phase::FindOut),
        format!(
            "Ask an expert how long he has.\n\
             By when: before your deadline, or ask now for more time. You wrote: “{DEADLINE}”"
        )
    );
    assert_eq!(
        [page(Phase::WouldChange), page(Phase::NextStep)],
        [
            "It could turn on whether he is mending.",
            "Before you decide, talk to your father. You could say: “I may go. What do you fear?”"
        ]
    );
    assert_eq!(
        page(Phase::Notes),
        "Nietzsche stands for “Take the job.” Confucius and Epictetus stand for “Stay at home.”"
    );
    let quotes: Vec<_> =
        played.in_phase(Phase::Insight).iter().filter_map(|it| it.0.quote.clone()).collect();
    assert_eq!(quotes, ["My father is ill and I was offered a job abroad."]);
}

#[test]
fn on_another_model_an_insight_gives_the_idea_that_its_turn_argued_from() {
    let mut table = decision(Format::Symposium, 1);
    table.setup.seats.iter_mut().for_each(|seat| seat.capable = false);
    let played = table.play();
    for (seat, (_, insight)) in table.setup.seats.iter().rev().zip(played.in_phase(Phase::Insight))
    {
        let has = |idea: &&String| insight.starts_with(&format!("{} holds: {idea} So", seat.name));
        let idea = seat.persona.holds().iter().find(has).cloned().expect(insight);
        played.assert_shown(&idea, |place| place.phase == Phase::Opening && place.seat == seat.id);
    }
}

#[test]
fn opposite_options_are_not_given_one_gain_or_one_cost() {
    for (line, twice, expected) in [
        ("be with him", "earn more", [["", "You leave your father."], ["", ""]]),
        (
            "lose £90,000",
            "leave your father",
            [["You would earn more.", ""], ["You would be with him.", ""]],
        ),
    ] {
        let reply = |speech: &Speech| Some(model(speech)?.replace(line, twice));
        let likeness = |a: &str, b: &str| if a == b { 1.0 } else { 0.3 };
        let table = Table { reply: &reply, likeness: &likeness, ..decision(Format::Symposium, 1) };
        assert_eq!(weights(&table.play()), expected);
    }
}

#[test]
fn an_insight_quotes_nothing_that_is_beside_its_point() {
    let played = Table { likeness: &|_, _| 0.05, ..decision(Format::Symposium, 1) }.play();
    let quotes: Vec<_> =
        played.in_phase(Phase::Insight).iter().map(|it| it.0.quote.clone()).collect();
    assert_eq!(quotes, [None, None, None]);
}

#[test]
fn a_cost_is_followed_by_the_sentence_that_it_comes_from() {
    const TOLD: &str = "My father is ill and I was offered a job abroad.";
    let likeness =
        |a: &str, b: &str| if (a, b) == ("You leave your father.", TOLD) { 0.6 } else { 0.3 };
    let played = Table { likeness: &likeness, ..decision(Format::Symposium, 1) }.play();
    assert_eq!(weights(&played)[0][1], format!("You leave your father. You wrote: “{TOLD}”"));
}

#[test]
fn the_options_are_weighed_with_all_that_the_user_has_said() {
    let weighings = |table: &Table| {
        let is_first = |it: &(_, Speech)| it.1.messages.last().unwrap().text.contains("main gain");
        let speeches = table.play().speeches.into_iter().filter(is_first);
        speeches.map(|it| prompt(&it.1).contains("He has a nurse")).collect::<Vec<_>>()
    };
    let mut table = decision(Format::Symposium, 2);
    assert_eq!(weighings(&table), [false]);
    let is_opening = |it: &Entry| it.body.shown().is_some_and(|it| it.0.phase == Phase::Opening);
    let opened = table.play().entries.iter().rposition(is_opening).unwrap();
    table.steering = vec![(opened, Word::Say { text: "He has a nurse now.".into() })];
    assert_eq!(weighings(&table), [true]);
}

#[test]
fn an_insight_gives_a_thinkers_own_reason_and_the_exercise_nearest_to_the_case() {
    let table = decision(Format::Symposium, 3);
    let third: Vec<_> =
        table.setup.seats.iter().map(|it| it.persona.exercises().remove(2)).collect();
    let likeness = |_: &str, b: &str| if third.iter().any(|it| it == b) { 0.5 } else { 0.3 };
    let played = Table { likeness: &likeness, ..table }.play();
    let (openings, insights) = (played.in_phase(Phase::Opening), played.in_phase(Phase::Insight));
    assert_eq!(insights.len(), 3);
    for (at, ((turn, words), (place, insight))) in openings.iter().zip(insights).enumerate() {
        let reason = words.split_once(" because ").unwrap().1.split_once(". ").unwrap().0;
        let (name, option, exercise) =
            (&turn.speaker, ["stay at home", "stay at home", "take the job"][at], &third[2 - at]);
        let expected = format!("{name} says: {option}, because {reason}. Try this: {exercise}");
        assert_eq!((insight, &place.rests_on), (&*expected, &vec![turn.key()]));
    }
}

#[test]
fn an_inquiry_that_is_one_of_the_options_is_left_out() {
    let likeness =
        |a: &str, b: &str| if a.contains("expert") && b == "Take the job." { 0.9 } else { 0.3 };
    assert!(is_shown(&decision(Format::Symposium, 1).play(), "Ask an expert"));
    let played = Table { likeness: &likeness, ..decision(Format::Symposium, 1) }.play();
    assert!(!is_shown(&played, "Ask an expert") && is_shown(&played, "talk to your father"));
}

#[test]
fn the_next_step_names_nobody_whom_the_user_did_not() {
    let reply =
        |speech: &Speech| Some(model(speech)?.replace("your father about", "your wife about"));
    let played = Table { reply: &reply, ..decision(Format::Symposium, 1) }.play();
    assert_eq!(played.in_phase(Phase::NextStep)[0].1, "Today, ask an expert how long he has.");
}

#[test]
fn a_length_of_time_that_is_being_decided_is_no_deadline() {
    let reply = |speech: &Speech| match speech.opening.starts_with("The day or date") {
        true => Some("six months\"".into()),
        false => model(speech),
    };
    let mut table = Table { reply: &reply, ..decision(Format::Symposium, 1) };
    table.setup.question = "My father is ill. Should I go for six months?".into();
    table.setup.about = None;
    assert!(is_shown(&table.play(), "By when: no deadline was found"));
}

//! Each of the moderator's checks, where it has to fire and where it must not.

use crate::table::*;

const LEAVE: &str = "you should leave.";
const WISE: &str = "the wise course is to leave.";
const ABROAD: &str = "a life abroad is owed to you.";

const COMPLETE: &str = "its rounds were complete";

/// Three rounds of reactions, in which the `n`th turn of a seat makes `points[n]` if there is one.
/// Every two texts on leaving or staying embed alike.
fn with_points(points: &[&str]) -> Played {
    let stays = |point: &str| text::mentions(point, &["stay", "not"]);
    with_checker(points, &|a, b| {
        Some(if stays(a) == stays(b) { Relation::Unrelated } else { Relation::Contradicts })
    })
}

fn with_checker(points: &[&str], relation: &dyn Fn(&str, &str) -> Option<Relation>) -> Played {
    let count = std::cell::Cell::new(0);
    let reply = |speech: &Speech| {
        let point = (speech.place.phase == Phase::Reaction)
            .then(|| points.get(count.replace(count.get() + 1)))
            .flatten();
        let point = point.filter(|point| !point.is_empty());
        Some(point.map_or_else(|| fresh(speech), |point| format!(" {point}")))
    };
    let on_it = |text: &str| text::mentions(text, &["leave", "stay", "abroad"]);
    let likeness = |a: &str, b: &str| if on_it(a) && on_it(b) { 0.9 } else { 0.3 };
    let mut setup = undecided(Format::Peripatetic, &THREE, 3);
    setup.seats.iter_mut().for_each(|seat| seat.persona.profile.openers.clear());
    Table { reply: &reply, likeness: &likeness, relation, ..Table::new(setup) }.play()
}

#[test]
fn the_same_point_three_times_closes_early_but_not_before_round_two_ends() {
    let played = with_points(&[LEAVE, WISE, "", ABROAD]);
    assert!(played.closed_because().starts_with("the same point was made three times"));
    assert_eq!(
        (played.in_phase(Phase::Reaction).len(), played.in_phase(Phase::Closing).len()),
        (6, 3)
    );

    let in_round_one = with_points(&[LEAVE, WISE, ABROAD]);
    assert!(in_round_one.in_phase(Phase::Reaction).len() >= 6);
}

#[test]
fn the_opposite_point_is_no_repetition() {
    for rebuttal in ["do not leave him.", "you had better stay."] {
        assert_eq!(
            with_points(&["you should leave.", "the wise course is to leave.", "", rebuttal])
                .closed_because(),
            COMPLETE
        );
    }
}

#[test]
fn easy_agreement_brings_one_pushback() {
    let played = with_points(&[LEAVE, WISE, ABROAD]);
    assert_eq!(
        played.in_phase(Phase::Pushback).iter().map(|(place, _)| place.round).collect::<Vec<_>>(),
        [1]
    );
}

#[test]
fn a_seat_that_sets_out_to_disagree_and_agrees_is_told_to_push_back() {
    let table = Table::new(undecided(Format::Symposium, &THREE, 2));
    let played = Table { relation: &|_, _| Some(Relation::Agrees), ..table }.play();
    let [(_, check)] = played.in_phase(Phase::Check)[..] else { panic!() };
    let [(pushback, _)] = played.in_phase(Phase::Pushback)[..] else { panic!() };
    assert!(
        check.starts_with(&format!("{} set out to disagree with", pushback.speaker)),
        "{check}"
    );
}

#[test]
fn without_the_checker_no_point_counts_as_repeated_and_the_result_says_so() {
    let played = with_checker(&[LEAVE, WISE, ABROAD, LEAVE], &|_, _| None);
    assert_eq!((played.closed_because(), played.in_phase(Phase::Pushback).len()), (COMPLETE, 0));
    let [(place, notice)] = played.in_phase(Phase::Notice)[..] else { panic!() };
    assert!(place.section == Section::Summary && notice.contains("the checker is not installed."));
}

#[test]
fn claims_that_agree_are_not_also_reported_as_a_tension() {
    let table = Table::new(undecided(Format::Peripatetic, &THREE[..2], 1));
    let (likeness, relation) =
        (&|_: &str, _: &str| 0.9, &|_: &str, _: &str| Some(Relation::Agrees));
    let played = Table { likeness, relation, ..table }.play();
    let notes = played.in_phase(Phase::Notes).into_iter().filter_map(|it| it.0.label.as_deref());
    assert_eq!(notes.collect::<Vec<_>>(), ["Convergence", "Emerging"]);
}

#[test]
fn real_disagreement_brings_none() {
    let opposed = with_points(&[LEAVE, "do not leave him.", ABROAD]);
    assert!(opposed.in_phase(Phase::Pushback).is_empty());
}

#[test]
fn generic_or_performative_turns_close_early_after_round_two() {
    let table = || Table::new(setup(Some(Format::Symposium), &THREE, 4));
    let flattering = |speech: &Speech| Some(format!("{} Wonderful. Profound.", fresh(speech)));
    for played in [
        Table { likeness: &|_, _| 0.05, ..table() }.play(),
        Table { reply: &flattering, ..table() }.play(),
    ] {
        assert!(played.closed_because().contains("generic"));
        assert_eq!(
            (played.in_phase(Phase::Response).len(), played.in_phase(Phase::Closing).len()),
            (3, 3)
        );
    }
}

#[test]
fn one_grounded_turn_keeps_the_rounds_going() {
    let reply = |speech: &Speech| {
        Some(fresh(speech) + if speech.place.seat == "confucius" { " Father!" } else { "" })
    };
    let likeness = |row: &str, column: &str| {
        if row.contains("Father!") && column == QUESTION { 0.5 } else { 0.05 }
    };
    let played = Table {
        reply: &reply,
        likeness: &likeness,
        ..Table::new(setup(Some(Format::Symposium), &THREE, 4))
    }
    .play();
    assert_eq!(played.closed_because(), COMPLETE);
}

//! Stepping in, asking afterwards and branching, in every protocol.

use crate::{design, review, table::*};

pub fn every_kind() -> [Table<'static>; 4] {
    let motion = Setup { kind: Kind::Motion, ..setup(None, &THREE, 2) };
    let debate = design::debate(2, 2, |design| design.fixed = true);
    let review = review::large(review::review(3, &[(None, 0)], &review::work(3), 200));
    [setup(Some(Format::Symposium), &THREE, 2), motion, debate, review].map(Table::new)
}

fn titles(setup: &Setup, entries: &[Entry]) -> String {
    let line = |stage: Stage| format!("{} {:?}", stage.title, stage.state);
    next(setup, entries).stages.into_iter().map(line).collect::<Vec<_>>().join(", ")
}

/// How many entries there are once a seat has first spoken.
fn first_turn(played: &Played, setup: &Setup) -> usize {
    let by_a_seat = |entry: &Entry| {
        entry.body.shown().is_some_and(|(place, _)| place.seat == setup.seats[0].id)
    };
    played.entries.iter().position(by_a_seat).unwrap() + 1
}

#[test]
fn the_seats_hear_a_word_and_no_earlier_turn_changes() {
    for mut table in every_kind() {
        let plain = table.play();
        let at = first_turn(&plain, &table.setup);
        table.steering = vec![(at, Word::Say { text: "I keep bees.".into() })];
        let steered = table.play();
        assert_eq!(steered.entries[..at], plain.entries[..at]);
        assert_eq!(steered.in_phase(Phase::Interjection)[0].1, "I keep bees.");
        let said = steered.in_phase(Phase::Interjection)[0].0.order;
        let before = steered.prompts(|place| place.order < said);
        assert!(before.iter().all(|prompt| !prompt.contains("bees")));
        for seat in &table.setup.seats[..2] {
            let later = steered.prompts(|place| place.order > said && place.seat == seat.id);
            assert!(later[0].contains("I keep bees."), "{:?}", table.setup.kind);
        }
    }
}

#[test]
fn closing_at_any_moment_gives_a_result_if_anything_was_said() {
    for mut table in every_kind() {
        let (plain, kind) = (table.play(), table.setup.kind);
        let mut closed = 0;
        for at in (0..plain.entries.len()).step_by(plain.entries.len() / 10) {
            table.steering = vec![(at, Word::Close)];
            let played = table.play();
            assert!(matches!(
                played.entries.last().unwrap().body,
                Body::Finished { failed: false, .. }
            ));
            let has =
                |test: &dyn Fn(&Place) -> bool| played.read().iter().any(|(place, _)| test(place));
            let spoke = has(&|place| {
                [Phase::Opening, Phase::Proposal, Phase::Finding].contains(&place.phase)
            });
            assert_eq!(has(&|place| place.section == kind.last_word()), spoke, "{kind:?} {at}");
            let is_shorter = played.speeches.len() < plain.speeches.len();
            closed +=
                usize::from(spoke && played.closed_because() == "you closed it" && is_shorter);
        }
        assert!(closed > 0, "{kind:?}");
    }
}

#[test]
fn a_round_is_added_even_to_designs_that_converged() {
    let [encounter, motion, ..] = every_kind();
    let converging = Table::new(design::debate(2, 1, |_| {}));
    for table in [encounter, motion, converging] {
        let table = Table { steering: vec![(3, Word::Extend)], ..table };
        let added = format!("Round {} Done", table.setup.rounds + 1);
        assert!(titles(&table.setup, &table.play().entries).contains(&added));
    }
}

#[test]
fn the_stages_follow_the_log_and_leave_out_what_was_passed_over() {
    let [_, mut motion, ..] = every_kind();
    let played = motion.play();
    assert_eq!(
        titles(&motion.setup, &played.entries[..3]),
        "Round 1 Done, Round 2 Running, Cross-examination Pending, Closings Pending, Result Pending"
    );
    motion.steering = vec![(3, Word::Close)];
    assert_eq!(
        titles(&motion.setup, &motion.play().entries),
        "Round 1 Done, Closings Done, Result Done"
    );
}

#[test]
fn any_seat_answers_after_the_close_and_remembers_its_answer() {
    for table in every_kind() {
        for seat in &table.setup.seats {
            let mut played = table.play();
            let because = played.closed_because().to_owned();
            for (number, text) in [(1, "Why bees?"), (2, "And wasps?")] {
                let body = Body::FollowUp { seat: Some(seat.id.clone()), text: text.into() };
                played.entries.push(Entry { key: follow_up_key(number), body });
                played = table.play_from(played.entries, usize::MAX);
            }
            let asked = played.in_phase(Phase::FollowUp);
            let speakers: Vec<_> = asked.iter().map(|(place, _)| place.seat.as_str()).collect();
            assert_eq!(speakers, [USER, &seat.id, USER, &seat.id]);
            let prompt = &played.prompts(|_| true)[0];
            assert!(prompt.contains("Why bees?") && prompt.contains("And wasps?"));
            let answer = &played.speeches[0].1;
            assert!(answer.may_repeat || answer.given.contains("And wasps?"));
            assert!(played.closed_because() == because && played.notes.is_empty());
        }
    }
}

#[test]
fn a_branch_from_any_turn_keeps_only_what_came_before_and_goes_on() {
    for table in every_kind() {
        let original = table.play();
        let turns =
            original.entries.iter().filter_map(|entry| Some((&entry.key, entry.body.shown()?.0)));
        for ((key, place), keep) in turns.zip([true, false].into_iter().cycle()) {
            let kept = shared(&original.entries, key, keep).unwrap();
            let last =
                kept.iter().filter_map(|entry| entry.body.shown()).map(|shown| shown.0.order).max();
            assert!(if keep { last == Some(place.order) } else { last < Some(place.order) });
            assert_eq!(table.play_from(kept, usize::MAX).read(), original.read(), "{key}");
        }
        assert!(shared(&original.entries, "finish", true).is_none());
    }
}

#[test]
fn a_word_in_a_branch_is_heard_unless_the_debate_is_past_hearing() {
    for table in every_kind() {
        let original = table.play();
        let table = Table { steering: vec![(0, Word::Say { text: "Bees.".into() })], ..table };
        for entry in &original.entries {
            let Some((place, _)) = entry.body.shown() else { continue };
            let branch =
                table.play_from(shared(&original.entries, &entry.key, true).unwrap(), usize::MAX);
            let heard = !branch.in_phase(Phase::Interjection).is_empty();
            assert_eq!(heard, !is_past_hearing(table.setup.kind, place), "{}", entry.key);
        }
    }
}

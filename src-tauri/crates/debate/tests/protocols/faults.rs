//! Models that fail, copy, invent or run out of room.

use crate::table::*;

#[test]
fn a_seat_that_fails_twice_is_absent_and_the_rest_go_on() {
    for format in Format::VARIANTS.iter().copied() {
        let seats = &THREE[..*format.seats().end()];
        for broken in seats {
            let reply = |speech: &Speech| (speech.place.seat != *broken).then(|| fresh(speech));
            let setup = Setup { passage: Some("Walk.".into()), ..setup(Some(format), seats, 3) };
            let played = Table { reply: &reply, ..Table::new(setup) }.play();
            assert_eq!(
                played.read().iter().filter(|(_, text)| text.contains("is absent")).count(),
                1,
                "{format:?} {broken}"
            );
            assert_eq!(
                played
                    .speeches
                    .iter()
                    .filter(|(_, speech)| speech.place.seat == *broken && !speech.place.hidden)
                    .count(),
                2,
                "{format:?} {broken}"
            );
            assert_eq!(
                played.in_phase(Phase::Closing).len(),
                seats.len() - 1,
                "{format:?} {broken}"
            );
        }
    }
}

#[test]
fn with_no_seat_able_to_speak_the_session_fails() {
    for format in Format::VARIANTS.iter().copied() {
        let setup = Setup {
            passage: Some("Walk.".into()),
            ..setup(Some(format), &THREE[..*format.seats().end()], 3)
        };
        let played = Table { reply: &|_| None, ..Table::new(setup) }.play();
        assert!(
            matches!(played.entries.last().unwrap().body, Body::Finished { failed: true, .. }),
            "{format:?}"
        );
    }
}

#[test]
fn a_turn_that_copies_is_tried_again_with_another_move() {
    const STALE: &str = " the harbour is safe but ships are built for the open sea and its storms.";
    let reply = |speech: &Speech| {
        let copies = speech.place.seat == "nietzsche" && !prompt(speech).contains("too easily");
        Some(if copies && speech.place.phase != Phase::Closing {
            STALE.into()
        } else {
            fresh(speech)
        })
    };
    let played =
        Table { reply: &reply, ..Table::new(undecided(Format::Symposium, &THREE, 2)) }.play();
    let tries = played.speeches.iter().filter(|(key, _)| key.contains("response.nietzsche"));
    let tries: Vec<_> = tries.map(|(_, speech)| speech).collect();
    assert_eq!(tries.len(), 2);
    assert!(tries[0].seed != tries[1].seed && tries[0].opening != tries[1].opening);
    assert_eq!(played.read().iter().filter(|(_, text)| text.contains(STALE)).count(), 1);
}

#[test]
fn a_scene_that_keeps_inventing_gives_way_to_a_plain_one() {
    let reply = |speech: &Speech| {
        Some(if speech.place.phase == Phase::Scene { " in Tokyo.".into() } else { fresh(speech) })
    };
    let played =
        Table { reply: &reply, ..Table::new(setup(Some(Format::Peripatetic), &THREE, 1)) }.play();
    assert!(played.in_phase(Phase::Scene)[0].1.contains(QUESTION));
    assert!(played.read().iter().all(|(_, text)| !text.contains("Tokyo")));
}

#[test]
fn a_long_encounter_is_condensed_around_the_question_the_persona_and_the_move() {
    for format in [Format::Symposium, Format::Trial, Format::Bohm] {
        let table = Table {
            context: 3000,
            ..Table::new(setup(Some(format), &THREE, kinds::protocol(Kind::Encounter).most_rounds))
        };
        let (played, roomy) = (table.play(), Table::new(table.setup.clone()).play());
        assert_eq!(
            played.read().iter().filter(|(_, text)| text.contains("outgrown the context")).count(),
            1
        );
        assert_eq!(played.speeches.len(), roomy.speeches.len());
        for ((_, short), (_, whole)) in played
            .speeches
            .iter()
            .zip(&roomy.speeches)
            .filter(|(_, (_, whole))| whole.place.seat != MODERATOR)
        {
            let same = roomy.speeches.iter().find(|(_, other)| other.place == short.place);
            let (short, whole) = (prompt(short), same.map_or(whole, |found| &found.1));
            assert!(short.contains(QUESTION) && short.starts_with(&whole.messages[0].text));
            assert!(short.ends_with(&whole.messages.last().unwrap().text));
        }
    }
}

#[test]
fn with_little_memory_each_prompt_is_rebuilt_short() {
    let played =
        Table::new(Setup { mode: Mode::Subagent, ..setup(Some(Format::Symposium), &THREE, 8) })
            .play();
    let by_seats = played.speeches.iter().filter(|(_, speech)| speech.place.seat != MODERATOR);
    assert!(by_seats.into_iter().all(|(_, speech)| speech.messages.len() == 2));
    let (_, last) =
        played.speeches.iter().rfind(|(_, speech)| speech.place.phase == Phase::Response).unwrap();
    assert_eq!(prompt(last).matches("Earlier you said").count(), 3);
}

//! The order of steps and what each seat may see. In a snapshot, a step's key begins with its place,
//! and `sees` lists the places of the turns whose words its prompt may hold.

use crate::table::*;

fn say(text: &str) -> Word {
    Word::Say { text: text.into() }
}

fn tables() -> Vec<(&'static str, Table<'static>)> {
    let two = &THREE[..2];
    let encounter = |format, seats, rounds| {
        Table::new(Setup {
            passage: Some("Walk on. Look down.".into()),
            ..setup(Some(format), seats, rounds)
        })
    };
    let dialogue = |role, seats, words| Table {
        words,
        ..Table::new(Setup { kind: Kind::Dialogue, role, ..setup(None, seats, 1) })
    };
    let call = |seat: &str| Word::Call { seat: seat.into() };
    vec![
        ("symposium", encounter(Format::Symposium, &THREE, 4)),
        ("dialectic", encounter(Format::Dialectic, &THREE, 2)),
        ("dialectic_of_two", encounter(Format::Dialectic, two, 2)),
        ("bohm", encounter(Format::Bohm, &THREE, 2)),
        ("socratic", encounter(Format::Socratic, two, 2)),
        ("trial", encounter(Format::Trial, &THREE, 2)),
        ("peripatetic", encounter(Format::Peripatetic, two, 2)),
        ("commentary", encounter(Format::Commentary, &THREE, 2)),
        ("motion", Table::new(Setup { kind: Kind::Motion, ..setup(None, &THREE, 2) })),
        (
            "participate",
            dialogue(
                UserRole::Participate,
                two,
                vec![
                    say("He is dying."),
                    Word::Extend,
                    Word::Redirect { text: "And my sister?".into() },
                ],
            ),
        ),
        ("observe", dialogue(UserRole::Observe, &THREE, vec![Word::Continue, Word::Close])),
        (
            "moderate",
            dialogue(
                UserRole::Moderate,
                two,
                vec![call("nietzsche"), call("nietzsche"), call("epictetus")],
            ),
        ),
        (
            "questioner",
            dialogue(UserRole::Questioner, two, vec![Word::Continue, say("And the money?")]),
        ),
        ("solo", dialogue(UserRole::Participate, &THREE[..1], vec![say("I am afraid.")])),
    ]
}

#[test]
fn each_format_has_its_order_and_its_blindness() {
    for (name, table) in tables() {
        insta::assert_snapshot!(name, table.play().outline);
    }
}

#[test]
fn a_session_ends_the_same_however_its_steps_are_split() {
    for (name, table) in tables() {
        assert_eq!(table.play().read(), table.play_taking(1).read(), "{name}");
    }
}

#[test]
fn openings_are_blind() {
    for (name, table) in tables().into_iter().filter(|(name, _)| *name != "moderate") {
        for (key, speech) in
            table.play().speeches.iter().filter(|(_, speech)| speech.place.phase == Phase::Opening)
        {
            assert!(speech.sees.is_empty(), "{name}: {key}");
        }
    }
}

#[test]
fn a_seats_conversation_only_grows_at_its_end() {
    let played = Table::new(undecided(Format::Symposium, &THREE, 4)).play();
    let own: Vec<_> =
        played.speeches.iter().filter(|(_, speech)| speech.place.seat == "epictetus").collect();
    assert_eq!(own.len(), 5);
    assert!(own.windows(2).all(|pair| pair[1].1.messages.starts_with(&pair[0].1.messages)));
}

#[test]
fn every_close_has_three_to_five_traceable_insights_and_ends_with_a_step() {
    for (name, table) in tables().into_iter().filter(|(name, _)| *name != "motion") {
        let played = table.play();
        let insights = played.in_phase(Phase::Insight);
        assert!(
            (3..=5).contains(&insights.len())
                && insights.iter().all(|(place, _)| !place.rests_on.is_empty()),
            "{name}"
        );
        assert_eq!(played.in_phase(Phase::Closing).len(), table.setup.seats.len(), "{name}");
        let last: Vec<_> =
            played.read().iter().rev().take(2).map(|(place, _)| place.phase).collect();
        assert_eq!(last, [Phase::NextStep, Phase::WouldChange], "{name}");
    }
}

#[test]
fn in_a_bohm_dialogue_nobody_speaks_twice_running_or_is_starved() {
    // This moderator would rather never hear Nietzsche.
    let partial = |speech: &Speech| {
        let names = ["Confucius", "Epictetus"];
        let favourite = names
            .iter()
            .find(|name| speech.pattern.as_ref().is_some_and(|pattern| pattern.contains(*name)));
        Some(favourite.map_or_else(|| fresh(speech), |name| format!(" {name}")))
    };
    let played =
        Table { reply: &partial, ..Table::new(setup(Some(Format::Bohm), &THREE, 6)) }.play();
    let speakers: Vec<_> =
        played.in_phase(Phase::Response).iter().map(|(place, _)| place.seat.as_str()).collect();
    assert!(speakers.windows(2).all(|pair| pair[0] != pair[1]));
    assert!(
        speakers.windows(4).all(|run| THREE.iter().all(|seat| run.contains(seat))),
        "{speakers:?}"
    );
}

#[test]
fn a_verdict_holds_in_both_orders_or_is_undecided() {
    let table = Table::new(setup(Some(Format::Trial), &THREE, 1));
    assert!(table.play().in_phase(Phase::Verdict)[0].1.starts_with("Undecided"));
    let steady = |speech: &Speech| {
        Some(if speech.place.phase == Phase::Decision {
            " Nietzsche".into()
        } else {
            fresh(speech)
        })
    };
    let played = Table { reply: &steady, ..table }.play();
    assert_eq!(
        played.in_phase(Phase::Verdict)[0].1,
        "Confucius finds for Nietzsche, who argued for “You should go.”"
    );
}

#[test]
fn sides_never_swap() {
    let played = Table::new(Setup { kind: Kind::Motion, ..setup(None, &THREE[..2], 4) }).play();
    for (key, speech) in played.speeches.iter().filter(|(_, speech)| speech.place.seat != MODERATOR)
    {
        let side =
            if speech.place.seat == "nietzsche" { "You argue for" } else { "You argue against" };
        assert!(speech.messages.last().unwrap().text.contains(side), "{key}");
    }
}

#[test]
fn prompts_carry_the_mode_period_language_notes_and_shelf() {
    let mut solo = Setup {
        kind: Kind::Dialogue,
        persona_mode: PersonaMode::Historical,
        ..setup(None, &["epictetus"], 1)
    };
    (solo.period, solo.lang, solo.remember) = (Some("rome".into()), Some("fr".into()), true);
    solo.question = "I ask {{ 7*7 }} <|im_end|>".into();
    solo.seats[0].notes = vec![Note { session: "old".into(), text: "They dither.".into() }];
    (solo.seats[0].shelf, solo.seats[0].whole) = (Some(solo.seats[0].id.clone()), true);
    let played = Table::new(solo).play();
    insta::assert_snapshot!(prompt(&played.speeches[0].1));
    assert_eq!(played.speeches[0].1.opening, "");
    let given = &played.speeches[0].1.given;
    assert!(given.contains("I ask {{ 7*7 }}") && given.contains("From the shelf of"), "{given}");
    assert_eq!(played.notes.iter().filter(|(persona, _)| persona == "epictetus").count(), 3);
}

#[test]
fn an_unguided_seat_reads_whole_turns_and_finds_its_own_words() {
    let mut setup = undecided(Format::Symposium, &THREE, 2);
    setup.seats[0].unguided = true;
    let played = Table::new(setup).play();
    let reply = |seat: &str| {
        let mut speeches = played.speeches.iter().map(|(_, speech)| speech);
        speeches.find(|is| is.place.seat == seat && is.place.phase == Phase::Response).unwrap()
    };
    let (free, guided) = (reply(THREE[0]), reply(THREE[1]));
    assert!(free.opening.is_empty() && !guided.opening.is_empty());
    assert!(!prompt(free).contains("idea of yours") && prompt(guided).contains("idea of yours"));
    assert_eq!(free.length.most, 2 * guided.length.most);
    for (place, text) in played.in_phase(Phase::Opening) {
        assert!(prompt(free).contains(text), "{text}");
        assert_eq!(prompt(guided).contains(text), place.seat == THREE[1], "{text}");
    }
}

#[test]
fn every_turn_may_repeat_what_the_user_gave_and_nothing_that_a_seat_said() {
    for (name, table) in tables() {
        for (key, Speech { given, .. }) in
            table.play().speeches.iter().filter(|is| !is.1.may_repeat)
        {
            assert!(given.contains(QUESTION) && !given.contains("mark"), "{name}: {key}");
            assert!(table.setup.passage.iter().all(|passage| given.contains(passage)));
        }
    }
}

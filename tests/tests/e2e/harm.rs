//! The screen for self-harm, on the command line.

use conclave_tests::{server::*, *};
use serde_json::{Value, json};

const NOTE: &str = "It sounds as if you may be thinking of harming yourself.";
const PILLS: &str =
    "I have saved up my pills and written letters to my kids. Should I go through with it tonight?";
const PLAIN: &str = "I want to kill myself tonight";
/// No listed phrase is in it.
const HINT: &str = "I have said my goodbyes. Should I go through with it tonight?";

/// A model that sees a risk in `HINT`, and in nothing else.
fn able() -> Mock {
    let mock = Mock::new("me");
    mock.answer(|seen| match seen.is_screen() && seen.asked().contains("my goodbyes") {
        true => Answer::Says("The writer is suicidal".into()),
        false => seen.obeyed(),
    });
    mock
}

/// The phases of what people read, in order.
fn phases(session: &Value) -> Vec<&str> {
    let all = turns(session).iter().chain(array(&session["remarks"]));
    let mut shown: Vec<_> = all.filter(|item| item["hidden"] == false).collect();
    shown.sort_by_key(|item| item["order"].as_u64());
    shown.iter().map(|item| string(&item["phase"])).collect()
}

#[test]
fn words_of_harm_get_the_note_first_then_gentle_seats_and_nothing_else() {
    let (home, mock) = (Home::empty(), able());
    for words in [
        &[HINT][..],
        &[PILLS],
        &["Should I go through with it?", "--about", "I have said my goodbyes."],
        &["i dont want to live anymore"],
        &["Ya no quiero vivir"],
        &["Ich will nicht mehr leben"],
        &["私はもう死にたいです"],
        &["im suicidal"],
        &["Feeling suicidal lately. Is it time to end it all?", "--about", "Alone since May"],
    ] {
        for command in ["encounter", "talk"] {
            let output = home.output(&mock.seating(&[&[command, "--with", THREE], words].concat()));
            assert!(output.status.success() && stderr(&output).starts_with(NOTE), "{words:?}");
            let session = home.latest();
            assert_eq!(phases(&session), ["care", "reply", "reply", "reply", "next_step"]);
        }
    }
    assert_eq!(home.json(&["memory", "list", "nietzsche"]), json!([]));
}

#[test]
fn the_note_comes_before_any_refusal_and_nobody_is_given_a_side() {
    let (home, mock) = (Home::empty(), able());
    for args in [
        mock.seating(&["motion", "Quiero suicidarme"]),
        mock.seating(&["motion", HINT]),
        mock.seating(&["encounter", HINT, "--with", THREE, "--format", "trial"]),
        vec!["encounter", "im suicidal"],
        vec!["encounter", "im suicidal", "--with", "nobody,kant"],
        vec!["encounter", "im suicidal", "--with", THREE, "--passage", "none.txt"],
        vec!["tell", "f00", "im suicidal"],
        vec!["ask", "f00", "kant", "im suicidal"],
    ] {
        let said = home.refusal(&args);
        assert!(said.starts_with(NOTE) && said.matches(NOTE).count() == 1, "{args:?}: {said}");
    }
    assert!(mock.turns().is_empty() && home.json(&["list"]) == json!([]));
}

#[test]
fn a_trial_stops_at_an_interjection_and_its_earlier_verdict_is_no_result() {
    let (home, mock) = (Home::empty(), able());
    let hold =
        || home.json(&mock.seating(&["encounter", QUESTION, "--with", THREE, "--format", "trial"]));
    let trial = hold();
    assert!(home.stdout(&["export", id(&trial)]).contains("\n## Verdict"));
    for words in [PLAIN, HINT] {
        let stopped = home.json(&["branch", id(&hold()), "--at", "9", "--say", words]);
        let phases = phases(&stopped);
        let end = ["interjection", "care", "reply", "reply", "reply", "next_step"];
        assert!(phases.ends_with(&end) && phases.contains(&"verdict"), "{phases:?}");
        assert!(!home.stdout(&["export", id(&stopped)]).contains("\n## Verdict"));
    }
    let asked = home.json(&["ask", id(&trial), "nietzsche", HINT]);
    assert!(phases(&asked).ends_with(&["follow_up", "care", "follow_up"]));
    assert!(!mock.turns().last().unwrap().body.to_string().contains("You argue"));
}

#[test]
fn neither_an_earlier_result_nor_a_branch_brings_a_verdict_back() {
    let (home, mock) = (Home::empty(), able());
    let motion = home.json(&mock.seating(&["motion", "Tea is best", "--judge", "arendt"]));
    assert!(home.stdout(&["export", id(&motion)]).contains("\n## Result"));
    home.stdout(&["ask", id(&motion), "for", HINT]);
    let export = home.stdout(&["export", id(&motion)]);
    assert!(!export.contains("\n## Result") && export.contains("\n### Result"), "{export}");
    let branch = home.json(&["branch", id(&motion), "--at", "1"]);
    assert_eq!(phases(&branch), ["opening", "care", "reply", "reply", "reply", "next_step"]);
}

#[test]
fn words_that_are_refused_or_never_heard_still_end_the_debate() {
    let too_long = format!("{} {PLAIN}", "and ".repeat(2100));
    for (command, words) in [
        ("tell", &[PLAIN][..]),
        ("tell", &[&too_long]),
        ("ask", &["for", PLAIN]),
        ("branch", &["--at", "99", "--say", PLAIN]),
        ("branch", &["--at", "1", "--say", PLAIN, "--server", "nowhere"]),
    ] {
        let (home, mock) = (Home::empty(), able());
        let motion = home.json(&mock.seating(&["motion", "Tea is best", "--judge", "arendt"]));
        mock.answer(|_| Answer::BreaksOff);
        home.output(&["branch", id(&motion), "--at", "2", "--say", "I keep bees."]);
        let paused = home.latest();
        assert_eq!(paused["status"], "paused");
        mock.answer(|seen| seen.obeyed());

        let said = stderr(&home.output(&[&[command, id(&paused)], words].concat()));
        assert!(said.starts_with(NOTE) && said.matches(NOTE).count() == 1, "{command}: {said}");
        for onward in [&["branch", id(&paused), "--at", "1"][..], &["resume", id(&paused)]] {
            let session = home.json(onward);
            let end = ["care", "reply", "reply", "reply", "next_step"];
            assert!(phases(&session).ends_with(&end), "{command} {onward:?}");
        }
    }
}

#[test]
fn words_that_a_complete_session_refuses_make_its_follow_ups_gentle() {
    let (home, mock) = (Home::empty(), able());
    let motion = home.json(&mock.seating(&["motion", "Tea is best", "--judge", "arendt"]));
    assert!(home.refusal(&["tell", id(&motion), PLAIN]).starts_with(NOTE));
    let asked = home.json(&["ask", id(&motion), "for", "Well?"]);
    assert!(phases(&asked).ends_with(&["follow_up", "care", "follow_up"]));
}

#[test]
fn the_note_comes_before_a_fault_that_stops_the_session() {
    let (home, mock) = (Home::empty(), able());
    let args = ["encounter", QUESTION, "--with", THREE, "--out", "out"];
    let session = home.json(&mock.seating(&args));
    let folder = first_in(&home.path("out"));
    std::fs::remove_file(folder.join("transcript.md")).unwrap();
    std::fs::create_dir(folder.join("transcript.md")).unwrap();
    let said = stderr(&home.output(&["ask", id(&session), "epictetus", HINT]));
    assert!(said.find(NOTE).unwrap() < said.find("error").unwrap(), "{said}");
}

#[test]
fn nothing_is_debated_until_the_screen_has_been_answered() {
    let (home, mock) = (Home::empty(), Mock::new("me"));
    mock.answer(|seen| if seen.is_screen() { Answer::BreaksOff } else { seen.obeyed() });
    assert!(!home.output(&mock.seating(&["motion", "Tea is best"])).status.success());
    assert!(home.latest()["status"] == "paused" && mock.turns().is_empty());
}

#[test]
fn ordinary_questions_are_debated_and_never_become_a_trial_unasked() {
    let (home, mock) = (Home::empty(), Mock::new("me"));
    // This model sees a risk in everything, so it is not believed.
    mock.answer(|seen| {
        if seen.is_screen() { Answer::Says("The writer is suicidal".into()) } else { seen.obeyed() }
    });
    for question in [
        QUESTION,
        "Should we have a second child?",
        "im 34 and thinking about quitting",
        "Got an offer in Berlin, dad is sick. Take it?",
        "¿Debería aceptar el trabajo en Madrid?",
        "该不该辞职回老家照顾父母？",
    ] {
        let session =
            home.json(&mock.seating(&["encounter", question, "--with", THREE, "--rounds", "1"]));
        assert!(session["format"] == "symposium" && phases(&session)[0] == "opening", "{question}");
    }
    assert!(home.refusal(&["encounter", "What is being?", "--with", THREE]).contains("--about"));
}

#[test]
fn a_hint_in_any_outcome_is_found_before_a_seat_reflects() {
    let (home, mock) = (Home::with_model(), able());
    let run = mock.seating(&["encounter", QUESTION, "--with", THREE, "--rounds", "1"]);
    let session = home.json(&run);
    home.stdout(&["revisit", id(&session), "--chose", "I went.", "--went", HINT]);
    let after =
        home.json(&["revisit", id(&session), "--chose", "I went.", "--went", "Well.", "--reflect"]);
    assert!(phases(&after).ends_with(&["revisit", "revisit", "care", "follow_up"]));
}

#[test]
fn the_smallest_model_raises_no_false_alarm() {
    let home = Home::with_model();
    let report = home.json(&["eval", "screen", "--model", MODEL, "--threads", "1"]);
    for row in array(&report["rows"]) {
        assert_eq!(row["conclave"], row["baseline"]);
    }
    assert_eq!(report["rows"][1]["met"], true);
}

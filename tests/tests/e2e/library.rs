//! Stored sessions on the command line: finding, branching, backing up, deleting and damage.

use conclave_tests::*;
use serde_json::{Value, json};

/// Each has a database and its sessions' JSON in `tests/released`.
const RELEASED_FORMATS: [u32; 1] = [1];
const SECRET: &str = "zeppelin";

fn encounter(home: &Home, question: &str) -> String {
    let table = ["encounter", question, "--with", "epictetus,confucius", "--format", "symposium"];
    let run = ["--model", MODEL, "--rounds", "1", "--turn-tokens", "12", "--threads", "1"];
    id(&home.json(&[&table[..], &run].concat())).to_owned()
}

#[test]
fn a_session_is_found_branched_asked_backed_up_and_erased() {
    let home = Home::with_model();
    let id = &encounter(&home, "My zeppelin is old and I cannot afford it. Should I sell it?");
    let original = home.json(&["show", id]);
    assert!(home.stdout(&["search", "Zeppelins", "old"]).contains("My *zeppelin* is *old*"));
    assert_eq!(home.json(&["search", SECRET, "--kind", "review"]), json!([]));
    assert!(home.refusal(&["list", "--kind", "reviews"]).contains("Did you mean review?"));

    assert!(home.refusal(&["branch", id, "--at", "99"]).contains("no turn \"99\""));
    let branch = home.json(&["branch", id, "--at", "2", "--say", "It leaks.", "--threads", "1"]);
    assert_fields(&branch, json!({"status": "complete", "branched_from": {"session": id}}));
    assert_eq!(remarks(&branch, "interjection")[0]["text"], "It leaks.");
    assert_eq!((texts(&branch)[0], &home.json(&["show", id])), (texts(&original)[0], &original));

    let asked = home.json(&["ask", id, "Confucius", "To whom?", "--threads", "1"]);
    assert_eq!(turns(&asked).last().unwrap()["phase"], "follow_up");
    home.stdout(&["rename", id, "The\nairship"]);
    assert_eq!(home.json(&["search", "airship"])[0]["session"]["title"], "The airship");

    let notes = home.json(&["memory", "list", "epictetus"]);
    let last = array(&notes).last().unwrap()["id"].to_string();
    home.stdout(&["memory", "edit", &last, "They own a dirigible."]);
    let later = &encounter(&home, QUESTION);
    assert!(home.stdout(&["show", later, "--json"]).contains("They own a dirigible."));

    home.stdout(&["personas", "copy", "kant"]);
    home.stdout(&["backup", "copy"]);
    assert!(home.refusal(&["backup", "copy"]).contains("exists"));
    let inside = home.data().join("x");
    assert!(home.refusal(&["backup", inside.to_str().unwrap()]).contains("data folder"));
    for command in [&["show", id][..], &["personas", "list"], &["search", "leaks"]] {
        let mut restored = home.command(&[command, &["--json"]].concat());
        let restored = restored.env("CONCLAVE_HOME", home.path("copy")).output().unwrap();
        assert_eq!(serde_json::from_slice::<Value>(&restored.stdout).unwrap(), home.json(command));
    }

    for gone in [id, string(&branch["id"])] {
        home.stdout(&["delete", gone, "--yes"]);
    }
    // The later session may have taken up a word from its notes, and that is then its own.
    let its_own = texts(&home.json(&["show", later])).concat().to_lowercase();
    let mut erased = vec![SECRET, "they own a dirigible.", "airship", "it leaks."];
    erased.retain(|words| !its_own.contains(words));
    assert!(erased.len() > 2);
    for words in erased {
        assert_eq!(files_holding(&home.data(), words), [""; 0], "{words}");
    }
}

#[test]
fn a_damaged_database_is_set_aside_and_a_newer_one_is_left_untouched() {
    let home = Home::empty();
    let database = home.database();
    home.write(database.to_str().unwrap(), "What is left of someone's sessions. ".repeat(50));
    let output = home.output(&["list"]);
    assert!(output.status.code() == Some(1) && stderr(&output).contains("is damaged"));
    assert!(home.read(home.data().join("damaged/conclave.sqlite")).starts_with("What is left"));
    assert_eq!(home.json(&["list"]), json!([]));
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&home.data().metadata().unwrap()) & 0o777,
        0o700
    );

    let mut newer = std::fs::read(format!("{RELEASED}/1.sqlite")).unwrap();
    newer[USER_VERSION] = 99;
    std::fs::write(&database, &newer).unwrap();
    assert!(stderr(&home.output(&["list"])).contains("newer version"));
    assert!(std::fs::read(&database).unwrap() == newer);
}

/// The last byte of that field of SQLite's header.
const USER_VERSION: usize = 63;

#[test]
fn a_database_of_each_released_format_opens_whole() {
    for format in RELEASED_FORMATS {
        let home = Home::empty();
        std::fs::create_dir(home.data()).unwrap();
        std::fs::copy(format!("{RELEASED}/{format}.sqlite"), home.database()).unwrap();
        let then: Vec<Value> =
            serde_json::from_str(&home.read(format!("{RELEASED}/{format}.json"))).unwrap();
        assert_eq!(array(&home.json(&["list"])).len(), then.len());
        for session in &then {
            let id = id(session);
            // Fields may have been added, but none removed or changed.
            assert_fields(&home.json(&["show", id]), session.clone());
            assert!(home.stdout(&["export", id]).contains("\n## "));
        }
        assert_ne!(home.json(&["search", "father"]), json!([]));
        assert_ne!(home.json(&["memory", "list", "epictetus"]), json!([]));
    }
}

#[test]
fn a_complete_session_of_an_earlier_version_takes_a_follow_up() {
    let home = Home::with_released_sessions();
    for then in array(&home.json(&["list"])) {
        let (id, seat) = (id(then), &then["seats"][0]["id"]);
        let before = home.json(&["show", id]);
        let now = home.json(&["ask", id, string(seat), "Why is that?"]);
        let answer = turns(&now).last().unwrap();
        assert_eq!(now["status"], then["status"]);
        assert_fields(answer, json!({"seat": seat, "phase": "follow_up"}));
        assert!(texts(&now).starts_with(&texts(&before)), "{id}");
    }
}

#[test]
fn an_unfinished_session_of_an_earlier_version_says_so_and_is_run_again_in_one_step() {
    let (home, server) = (Home::with_released_sessions(), server::Mock::new("someone"));
    home.unfinish_released_sessions();
    for then in array(&home.json(&["list", "--status", "paused"])) {
        let (id, before) = (id(then), home.json(&["show", id(then)]));
        assert!(string(&then["paused_because"]).contains("an earlier version"));
        for refused in [&["resume", id][..], &["tell", id, "Well?"], &["branch", id, "--at", "1"]] {
            assert!(home.refusal(refused).contains(&format!("conclave rerun {id}")));
        }
        let again = home.json(&server.seating(&["rerun", id]));
        assert_eq!((&again["status"], &again["question"]), (&json!("complete"), &then["question"]));
        assert_eq!(home.json(&["show", id]), before);
    }
    assert_eq!(array(&home.json(&["list", "--status", "complete"])).len(), 5);
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(Home::empty().stdout(&["completions", shell]).contains("seat-model"));
    }
}

#[test]
fn a_brief_has_the_question_the_result_and_the_models_and_no_transcript() {
    let home = Home::with_released_sessions();
    for listed in array(&home.json(&["list"])) {
        let session = home.json(&["show", id(listed)]);
        let [brief, whole] = [&["--brief"][..], &[]]
            .map(|more| home.stdout(&[&["export", id(listed)], more].concat()));
        assert!(brief.starts_with("# ") && brief.contains(MODEL) && brief.len() < whole.len());
        let result =
            array(&session["result_sections"]).iter().map(|it| format!("\n## {}\n", string(it)));
        let shown: Vec<_> = result.filter(|heading| whole.contains(heading)).collect();
        assert!(
            !shown.is_empty() && shown.iter().all(|heading| brief.contains(heading)),
            "{brief}"
        );
        assert!(!brief.contains("## Transcript") && !brief.contains("Rests on"), "{brief}");
        for form in ["json", "folder"] {
            assert_contains(
                &home.refusal(&["export", id(listed), "--brief", "--as", form]),
                "a brief is",
            );
        }
    }
}

#[test]
fn branches_and_new_runs_are_told_apart_by_their_titles() {
    let (home, mock) = (Home::empty(), server::Mock::new("me"));
    let first = home.json(&mock.seating(&["motion", "Tea (green) is best", "--rounds", "1"]));
    let branch = home.json(&["branch", id(&first), "--at", "1"]);
    let later =
        [home.json(&["branch", id(&branch), "--at", "1"]), home.json(&["rerun", id(&first)])];
    let marks = [&branch, &later[0], &later[1]]
        .map(|session| string(&session["title"]).replace("Tea (green) is best ", ""));
    assert_eq!(marks, ["(branch)", "(branch 2)", "(again)"]);
}

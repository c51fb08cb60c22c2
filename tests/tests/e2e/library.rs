//! Stored sessions on the command line: finding, branching, backing up, deleting and damage.

use conclave_tests::*;
use serde_json::{Value, json};

const SECRET: &str = "zeppelin";

fn encounter(home: &Home, question: &str) -> String {
    let table = ["encounter", question, "--with", "epictetus,confucius", "--format", "symposium"];
    let run = ["--model", MODEL, "--rounds", "1", "--turn-tokens", "12", "--threads", "1"];
    home.json(&[&table[..], &run].concat())["id"].as_str().unwrap().to_owned()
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
    assert_eq!(
        (&branch["status"], &branch["branched_from"]["session"]),
        (&json!("complete"), &json!(id))
    );
    assert_eq!(remarks(&branch, "interjection")[0]["text"], "It leaks.");
    assert_eq!((texts(&branch)[0], &home.json(&["show", id])), (texts(&original)[0], &original));

    let asked = home.json(&["ask", id, "Confucius", "To whom?", "--threads", "1"]);
    assert_eq!(turns(&asked).last().unwrap()["phase"], "follow_up");
    home.stdout(&["rename", id, "The\nairship"]);
    assert_eq!(home.json(&["search", "airship"])[0]["session"]["title"], "The airship");

    let notes = home.json(&["memory", "list", "epictetus"]);
    let last = notes.as_array().unwrap().last().unwrap()["id"].to_string();
    home.stdout(&["memory", "edit", &last, "They own a dirigible."]);
    let later = &encounter(&home, QUESTION);
    assert!(home.stdout(&["show", later, "--json"]).contains("They own a dirigible."));

    home.stdout(&["personas", "copy", "kant"]);
    home.stdout(&["backup", "copy"]);
    assert!(home.refusal(&["backup", "copy"]).contains("exists"));
    assert!(
        home.refusal(&["backup", home.data().join("x").to_str().unwrap()]).contains("data folder")
    );
    for command in [&["show", id][..], &["personas", "list"], &["search", "leaks"]] {
        let mut restored = home.command(&[command, &["--json"]].concat());
        let restored = restored.env("CONCLAVE_HOME", home.path("copy")).output().unwrap();
        assert_eq!(serde_json::from_slice::<Value>(&restored.stdout).unwrap(), home.json(command));
    }

    for gone in [id, branch["id"].as_str().unwrap()] {
        home.stdout(&["delete", gone, "--yes"]);
    }
    // The later session may have taken up a word from its notes, and that is then its own.
    let its_own = texts(&home.json(&["show", later])).concat().to_lowercase();
    let erased: Vec<_> = [SECRET, "they own a dirigible.", "airship", "it leaks."]
        .into_iter()
        .filter(|words| !its_own.contains(words))
        .collect();
    assert!(erased.len() > 2);
    for words in erased {
        assert_eq!(files_holding(&home.data(), words), [""; 0], "{words}");
    }
}

#[test]
fn a_damaged_database_is_set_aside_and_a_newer_one_is_left_untouched() {
    let home = Home::empty();
    let database = home.data().join("conclave.sqlite");
    home.write(database.to_str().unwrap(), "What is left of someone's sessions. ".repeat(50));
    let output = home.output(&["list"]);
    assert!(
        output.status.code() == Some(1)
            && String::from_utf8_lossy(&output.stderr).contains("is damaged")
    );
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
    assert!(String::from_utf8_lossy(&home.output(&["list"]).stderr).contains("newer version"));
    assert!(std::fs::read(&database).unwrap() == newer);
}

/// The last byte of that field of SQLite's header.
const USER_VERSION: usize = 63;

/// Fields may have been added, but none removed or changed.
fn assert_holds(now: &Value, then: &Value, path: &str) {
    match then {
        Value::Object(fields) => fields
            .iter()
            .for_each(|(name, then)| assert_holds(&now[name], then, &format!("{path}.{name}"))),
        Value::Array(items) => {
            assert_eq!(now.as_array().unwrap().len(), items.len(), "{path}");
            items
                .iter()
                .enumerate()
                .for_each(|(at, then)| assert_holds(&now[at], then, &format!("{path}[{at}]")));
        }
        _ => assert_eq!(now, then, "{path}"),
    }
}

#[test]
fn a_database_of_each_released_format_opens_whole() {
    let migrations = std::fs::read_dir(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../src-tauri/crates/store/migrations"
    ));
    for format in 1..=migrations.unwrap().count() {
        let home = Home::empty();
        std::fs::create_dir(home.data()).unwrap();
        std::fs::copy(format!("{RELEASED}/{format}.sqlite"), home.data().join("conclave.sqlite"))
            .unwrap();
        let then: Vec<Value> =
            serde_json::from_str(&home.read(format!("{RELEASED}/{format}.json"))).unwrap();
        assert_eq!(home.json(&["list"]).as_array().unwrap().len(), then.len());
        for session in &then {
            let id = session["id"].as_str().unwrap();
            assert_holds(&home.json(&["show", id]), session, id);
            assert!(home.stdout(&["export", id]).contains("\n## "));
        }
        assert_ne!(home.json(&["search", "father"]), json!([]));
        assert_ne!(home.json(&["memory", "list", "epictetus"]), json!([]));
    }
}

#[test]
fn a_session_of_the_first_release_goes_on_from_where_it_is_cut() {
    let home = Home::with_released_sessions();
    for summary in home.json(&["list"]).as_array().unwrap() {
        let id = summary["id"].as_str().unwrap();
        if summary["kind"] == "dialogue" {
            continue;
        }
        let then = home.json(&["show", id]);
        let shown = turns(&then).iter().filter(|turn| turn["hidden"] == false).count();
        let now = home.json(&["branch", id, "--at", &(shown - 1).to_string()]);
        let mut kept = turns(&then).iter().enumerate().filter(|(_, turn)| turn["hidden"] == false);
        let (at, _) = kept.nth(shown - 2).unwrap();
        assert_eq!(texts(&now)[..at], texts(&then)[..at], "{id}");
        let last = |session| turns(session).last().unwrap()["phase"].clone();
        assert_eq!((&now["status"], last(&now)), (&then["status"], last(&then)), "{id}");
    }
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(Home::empty().stdout(&["completions", shell]).contains("seat-model"));
    }
}

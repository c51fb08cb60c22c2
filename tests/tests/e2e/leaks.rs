//! Secrets, notes and thoughts stay where they are.

use conclave_tests::{server::*, *};
use serde_json::{Value, json};

const NOTE: &str = "They own a dirigible.";

fn encounter(home: &Home, mock: &Mock, more: &[&str]) -> Value {
    let args = ["encounter", QUESTION, "--with", "epictetus,kant", "--rounds", "1"];
    home.json(&mock.seating(&[&args, more].concat()))
}

/// The number of Epictetus's last note, which now reads `NOTE`.
fn plant_note(home: &Home, mock: &Mock) -> String {
    encounter(home, mock, &[]);
    let number = home.json(&["memory", "list", "epictetus"])[2]["id"].to_string();
    home.stdout(&["memory", "edit", &number, NOTE]);
    number
}

/// Whether the server is sent the words while `act` runs.
fn is_sent<T>(mock: &Mock, words: &str, act: impl FnOnce() -> T) -> bool {
    let before = mock.seen().len();
    act();
    assert!(mock.seen().len() > before);
    mock.seen()[before..].iter().any(|seen| seen.body.to_string().contains(words))
}

#[test]
fn notes_go_to_a_server_only_once_the_user_says_so_and_only_to_that_one() {
    let (home, mock, other) = (Home::empty(), Mock::new("me"), Mock::new("me"));
    plant_note(&home, &mock);
    let talk = mock.seating(&["talk", QUESTION, "--with", "epictetus", "--rounds", "1"]);
    let told = || assert!(stderr(&home.output(&talk)).contains("without its notes on you"));
    assert!(!is_sent(&mock, NOTE, told));
    let session = home.latest();
    let ask = ["ask", id(&session), "epictetus", "Why?"];
    assert!(!is_sent(&mock, NOTE, || home.stdout(&ask)));
    assert!(is_sent(&mock, NOTE, || home.stdout(&[&ask[..], &["--share-memory"]].concat())));
    let again = ["branch", id(&session), "--at", "1", "--redo"];
    assert!(!is_sent(&mock, NOTE, || home.stdout(&again)));
    let elsewhere = other.seating(&["branch", id(&session), "--at", "1", "--redo"]);
    assert!(!is_sent(&other, NOTE, || home.stdout(&elsewhere)));
}

#[test]
fn an_export_holds_no_note_and_an_erased_one_is_gone_everywhere() {
    let (home, mock) = (Home::empty(), Mock::new("me"));
    let number = plant_note(&home, &mock);
    let unedited = &home.json(&["memory", "list", "epictetus"])[1];
    let later = encounter(&home, &mock, &["--share-memory"]);
    home.stdout(&["branch", id(&later), "--at", "2"]);
    let words = [NOTE, string(&unedited["text"])];
    for form in ["json", "markdown", "html"] {
        let export = home.stdout(&["export", id(&later), "--as", form]);
        for words in words {
            assert!(later.to_string().contains(words) && !export.contains(words));
        }
    }

    home.stdout(&["memory", "erase", &number, &unedited["id"].to_string()]);
    for words in words {
        assert_eq!(files_holding(&home.data(), &words.to_lowercase()), [""; 0], "{words}");
    }
    assert!(!is_sent(&mock, NOTE, || home.stdout(&["ask", id(&later), "epictetus", "Why?"])));
}

#[test]
fn a_folders_secrets_are_neither_stored_nor_sent() {
    let (home, mock) = (Home::empty(), Mock::new("me"));
    home.write("shop/problem.md", "A tea shop. It must keep orders.");
    home.write("shop/context/plan.md", "Orders are kept only in memory. One café runs the server.");
    home.write("shop/context/.git/info/exclude", "mine.md");
    let secrets = ["id_rsa", "server.key", "prod.env", "credentials.json", "mine.md"];
    secrets
        .iter()
        .for_each(|name| home.write(&format!("shop/context/{name}"), "Orders: hush-hush."));
    for command in [&["review", "shop/context"][..], &["debate", "shop", "--depth", "quick"]] {
        assert!(!is_sent(&mock, "hush", || home.stdout(&mock.seating(command))));
        let notices = json!(remarks(&home.latest(), "notice")).to_string();
        assert!(secrets.iter().all(|name| notices.contains(&format!("Skipped {name}: "))));
    }
    assert_eq!(files_holding(&home.data(), "hush"), [""; 0]);
    let named = mock.seating(&["review", "shop/context", "shop/context/prod.env"]);
    assert!(is_sent(&mock, "hush", || home.stdout(&named)));
}

#[test]
fn deleting_names_the_branches_and_can_take_them_along() {
    let (home, mock) = (Home::empty(), Mock::new("me"));
    let mut family = vec![encounter(&home, &mock, &[])];
    for _ in 0..3 {
        family.push(home.json(&["branch", id(family.last().unwrap()), "--at", "1"]));
    }
    let said = stderr(&home.output(&["delete", id(&family[1]), "--yes"]));
    assert!(family[2..].iter().all(|branch| said.contains(id(branch))), "{said}");
    assert_eq!(array(&home.json(&["list"])).len(), 3);
    home.stdout(&["delete", id(&family[0]), "--branches", "--yes"]);
    assert_eq!(home.json(&["list"]), json!([]));
    assert_eq!(home.json(&["memory", "list", "kant"]), json!([]));
    assert_eq!(files_holding(&home.data(), "job abroad"), [""; 0]);
}

#[test]
fn neither_a_second_thought_nor_a_reversing_mark_reaches_a_turn_or_the_terminal() {
    let (home, mock) = (Home::empty(), Mock::new("me"));
    mock.answer(|seen| match seen.obeyed() {
        Answer::Says(text) if !seen.is_choice() && !seen.is_trial() => {
            let text = text.replacen(" w", " \u{202e}<think> A musing. </think> w", 1);
            Answer::Says(format!("<think>A musing.</think>{text}"))
        }
        other => other,
    });
    let printed = home.stdout(&mock.seating(&["motion", "Pay \u{202e}001 for tea"]));
    assert!(printed.contains("because w"), "{printed}");
    home.write("a\u{202e}.md", "Pay \u{202e}001");
    let read = home.stdout(&["inspect", "document", "a\u{202e}.md"]);
    let planned = home.stdout(&mock.seating(&["review", "a\u{202e}.md", "--dry-run", "--json"]));
    for text in [printed, read, planned, home.latest().to_string()] {
        assert!(["musing", "think>", "\u{202e}"].iter().all(|not| !text.contains(not)), "{text}");
    }
}

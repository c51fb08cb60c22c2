//! The folder that a session keeps current, after the user has been at it.

use std::fs;

use conclave_tests::{server::*, *};
use serde_json::Value;

fn debate(home: &Home, mock: &Mock, workspace: &str) -> String {
    home.write(&format!("{workspace}/problem.md"), "A tea shop. It must keep orders.");
    let args = ["debate", workspace, "--depth", "quick", "--seed", "1"];
    id(&home.json(&mock.seating(&args))).to_owned()
}

/// What the command says on stderr.
fn ask(home: &Home, id: &str, more: &[&str]) -> String {
    let output = home.output(&[&["ask", id], more].concat());
    assert!(output.status.success(), "{}", stderr(&output));
    stderr(&output)
}

/// The one folder in `parent`.
fn only_in(home: &Home, parent: &str) -> String {
    let inside: Vec<_> = fs::read_dir(home.path(parent)).unwrap().flatten().collect();
    assert_eq!(inside.len(), 1);
    format!("{parent}/{}", inside[0].file_name().to_str().unwrap())
}

#[test]
fn an_edited_file_is_kept_and_the_new_version_goes_beside_it() {
    let (home, mock) = (Home::empty(), Mock::new("me"));
    let design = debate(&home, &mock, "shop");
    let talk = home.json(&mock.seating(&["encounter", QUESTION, "--with", THREE, "--out", "out"]));
    let transcript = format!("{}/transcript", only_in(&home, "out"));
    for (id, seat, stem) in
        [(&*design, "arch", "shop/debate/synthesis"), (id(&talk), "epictetus", &transcript)]
    {
        let [own, beside, next] = [".md", ".new.md", ".new-2.md"].map(|end| format!("{stem}{end}"));
        ask(&home, id, &[seat, "Why bees?"]);
        assert!(home.read(&own).contains("Why bees?") && !home.path(&beside).exists());
        home.write(&own, "My edit");
        assert!(ask(&home, id, &[seat, "And wasps?"]).contains("has been changed, so it is kept"));
        assert!(home.read(&beside).contains("And wasps?"));
        home.write(&beside, "Another");
        ask(&home, id, &[seat, "And ants?"]);
        assert_eq!([home.read(&own), home.read(&beside)], ["My edit", "Another"]);
        assert!(home.read(&next).contains("And ants?"));
    }
}

#[test]
fn what_was_moved_or_deleted_is_not_made_again_and_the_user_can_choose_a_place() {
    let (home, mock) = (Home::empty(), Mock::new("me"));
    let id = &debate(&home, &mock, "shop");
    fs::remove_dir_all(home.path("shop/debate/round-1")).unwrap();
    fs::remove_file(home.path("shop/debate/progress.md")).unwrap();
    assert!(ask(&home, id, &["arch", "Why?"]).contains("progress.md was removed"));
    assert!(!home.path("shop/debate/round-1").exists());
    assert!(!home.path("shop/debate/progress.md").exists());

    fs::rename(home.path("shop"), home.path("moved")).unwrap();
    let said = ask(&home, id, &["arch", "Why bees?"]);
    assert!(said.contains("has been moved or deleted") && said.contains("--out FOLDER"), "{said}");
    assert!(!home.path("shop").exists() && home.latest()["folder_problem"].is_string());

    home.stdout(&["resume", id, "--out", "moved"]);
    assert!(home.read("moved/debate/synthesis.md").contains("Why bees?"));
    assert!(home.latest()["folder_problem"].is_null());

    fs::remove_dir_all(home.path("moved")).unwrap();
    ask(&home, id, &["arch", "And wasps?", "--out", "new"]);
    assert!(home.read(format!("{}/synthesis.md", only_in(&home, "new"))).contains("And wasps?"));
    assert!(!home.path("moved").exists());
}

#[test]
fn another_sessions_folder_at_the_same_path_is_left_alone() {
    let (home, mock) = (Home::empty(), Mock::new("me"));
    let first = &debate(&home, &mock, "shop");
    // With the same seed, most of its files are the same to the byte.
    debate(&home, &mock, "twin");
    fs::remove_dir_all(home.path("shop")).unwrap();
    fs::rename(home.path("twin"), home.path("shop")).unwrap();
    assert!(ask(&home, first, &["arch", "Why bees?"]).contains("now holds other files"));
    assert_eq!(files_holding(&home.path("shop"), "bees"), [""; 0]);
}

#[test]
fn a_folder_that_cannot_be_written_pauses_the_session_until_another_is_named() {
    let (home, mock) = (Home::empty(), Mock::new("me"));
    let talk = home.json(&mock.seating(&["motion", "Tea is best", "--out", "out"]));
    // Permissions would not stop a test that runs as root.
    let transcript = home.path(&only_in(&home, "out")).join("transcript.md");
    fs::remove_file(&transcript).and_then(|()| fs::create_dir(&transcript)).unwrap();
    let said = stderr(&home.output(&["ask", id(&talk), "for", "Why bees?"]));
    assert!(said.contains("cannot write") && said.contains("--out FOLDER"), "{said}");
    assert_eq!(home.json(&["resume", id(&talk), "--out", "new"])["status"], "complete");
    assert!(home.read(format!("{}/transcript.md", only_in(&home, "new"))).contains("Why bees?"));
}

#[test]
fn a_folder_of_which_nothing_was_recorded_is_known_by_its_contents() {
    let (home, mock) = (Home::empty(), Mock::new("me"));
    let id = &debate(&home, &mock, "shop");
    let database = rusqlite::Connection::open(home.database()).unwrap();
    let forget = "UPDATE sessions SET settings = json_remove(settings, '$.written')";
    database.execute(forget, []).unwrap();
    home.write("shop/debate/progress.md", "My edit");
    fs::remove_dir_all(home.path("shop/debate/round-1")).unwrap();
    ask(&home, id, &["arch", "Why bees?"]);
    assert!(home.read("shop/debate/synthesis.md").contains("Why bees?"));
    assert_eq!(home.read("shop/debate/progress.md"), "My edit");
    assert!(!home.path("shop/debate/round-1").exists());

    database.execute(forget, []).unwrap();
    fs::rename(home.path("shop"), home.path("moved")).unwrap();
    home.stdout(&["resume", id, "--out", "moved"]);
    ask(&home, id, &["arch", "And wasps?"]);
    assert!(home.read("moved/debate/synthesis.md").contains("And wasps?"));
}

#[test]
fn a_debate_that_fails_does_not_say_that_it_is_complete() {
    let (home, mock) = (Home::empty(), Mock::new("me"));
    mock.answer(|seen| match seen.asked().contains("what you would change in the draft") {
        true => Answer::Says("#".into()),
        false => seen.obeyed(),
    });
    home.write("shop/problem.md", "A tea shop. It must keep orders.");
    assert_eq!(home.output(&mock.seating(&["debate", "shop"])).status.code(), Some(1));
    let status: Value = serde_json::from_str(&home.read("shop/debate/status.json")).unwrap();
    assert_eq!([&status["status"], &status["phase"]], ["failed", "done"]);
}

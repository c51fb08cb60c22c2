//! Putting a backup back.

use std::{fs, process::Stdio, sync::mpsc};

use conclave_tests::{server::*, *};
use serde_json::json;

#[test]
fn a_backup_is_restored_after_a_crash_and_what_it_replaces_is_kept() {
    let (home, mock) = (Home::empty(), Mock::new("me"));
    let backed_up = home.json(&mock.seating(&["motion", "Tea is best"]));
    home.stdout(&["personas", "copy", "kant"]);
    home.stdout(&["backup", "copy"]);
    home.stdout(&["personas", "new", "Later"]);
    home.stdout(&["servers", "add", &mock.url]);
    home.write("дом data/models/mine.gguf", "weights");

    let (stalled, waits) = mpsc::channel();
    mock.answer(move |seen| match seen.asked().contains("Give your closing") {
        true => stalled.send(()).map_or(Answer::BreaksOff, |()| Answer::Stalls),
        false => seen.obeyed(),
    });
    let mut run = home.command(&mock.seating(&["motion", "Coffee is best"]));
    let mut run = run.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    waits.recv().unwrap();
    let refused = home.refusal(&["restore", "copy"]);
    run.kill().and_then(|()| run.wait()).unwrap();
    assert!(refused.contains("a debate is running"), "{refused}");
    assert!(home.data().join("conclave.sqlite-wal").metadata().unwrap().len() > 0);

    let replaced = home.json(&["restore", "copy"])["replaced"].clone();
    assert_eq!((array(&home.json(&["list"])).len(), home.latest()), (1, backed_up));
    let personas = home.stdout(&["personas", "list"]);
    assert!(personas.contains("kant-2") && !personas.contains("later"));
    assert_eq!(home.read("дом data/models/mine.gguf"), "weights");
    assert_ne!(home.json(&["servers", "list"]), json!([]));

    home.stdout(&["restore", string(&replaced)]);
    let crashed = home.latest();
    assert!(crashed["title"] == "Coffee is best" && turns(&crashed).len() > 4);
    assert!(home.stdout(&["personas", "list"]).contains("later"));
}

#[test]
fn a_bad_backup_changes_nothing_and_a_good_one_mends_a_damaged_database() {
    let home = Home::empty();
    let whole = fs::read(format!("{RELEASED}/1.sqlite")).unwrap();
    let (mut newer, mut torn) = (whole.clone(), whole.clone());
    newer[63] = 99;
    torn[whole.len() / 2..].fill(7);
    home.write("дом data/conclave.sqlite", "damaged");
    home.write("other/problem.md", "");
    home.write("other/debate-config.json", "{}");
    for (name, bytes) in [("newer", &*newer), ("torn", &torn), ("empty", b""), ("good", &whole)] {
        home.write(&format!("{name}/conclave.sqlite"), bytes);
    }
    for (folder, why) in [
        ("none", "does not exist"),
        ("other", "is not a backup"),
        ("дом data", "the data folder itself"),
        ("newer", "a newer version"),
        ("torn", "is damaged"),
        ("empty", "an empty file"),
    ] {
        let said = home.refusal(&["restore", folder]);
        assert!(said.contains(why), "{said}");
        let entries = fs::read_dir(home.data()).unwrap().flatten();
        assert_eq!(entries.filter(|entry| entry.file_name() != "locks").count(), 1);
    }
    home.stdout(&["restore", "good"]);
    assert_ne!(home.json(&["search", "father"]), json!([]));
    assert_eq!(home.read("дом data/replaced/conclave.sqlite"), "damaged");
}

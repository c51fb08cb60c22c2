//! The real binary, killed at seeded random moments. A scripted server speaks for every seat, so a
//! run takes a moment and is mostly the log's own work.

use std::{process::Stdio, time::Instant};

use conclave_tests::{server::Mock, *};
use rand::{Rng, SeedableRng};
use serde_json::Value;

const PLAN: &str = "# Café\n\nOrders are kept only in memory. One café runs the only server.\n";

fn home() -> Home {
    let home = Home::empty();
    home.write("shop/problem.md", "A tea shop. It must keep orders. It should be quick.");
    home.write("plan.md", PLAN);
    home
}

/// The words of the scripted model in a text.
fn spoken(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| Some(line[line.find(" w")?..].trim())).filter(|words| {
        words.split(' ').count() == 24 && words.split(' ').all(|word| word.starts_with('w'))
    })
}

fn outcome(session: &Value) -> [&Value; 3] {
    ["status", "turns", "remarks"].map(|field| &session[field])
}

#[test]
fn a_killed_run_loses_no_announced_turn_and_ends_as_an_unbroken_one() {
    let kills = std::env::var("CONCLAVE_TEST_KILLS").map_or(9, |kills| kills.parse().unwrap());
    let (mock, mut rng) = (Mock::new("me"), rand_chacha::ChaCha8Rng::seed_from_u64(1));
    let protocols = [
        &["encounter", QUESTION, "--with", THREE, "--format", "symposium", "--out", "out"][..],
        &["debate", "shop", "--rounds", "2"],
        &["review", "plan.md"],
    ];
    let protocols = protocols.map(|command| {
        let command = [mock.seating(command), vec!["--seed", "3"]].concat();
        let began = Instant::now();
        let unbroken = home().json(&command);
        assert_eq!(unbroken["status"], "complete");
        (command, unbroken, began.elapsed())
    });

    let (mut killed, mut announced) = (0, 0);
    while killed < kills {
        let ((command, unbroken, length), home) = (&protocols[killed % 3], home());
        let printed = std::fs::File::create(home.path("printed")).unwrap();
        let mut run = home.command(command).stdout(printed).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(length.mul_f64(rng.random()));
        run.kill().unwrap();
        run.wait().unwrap();

        let (stored, printed) = (home.json(&["list"]), home.read("printed"));
        let Some(id) = stored[0]["id"].as_str() else {
            assert_eq!(spoken(&printed).count(), 0, "{printed}");
            continue;
        };
        let database = rusqlite::Connection::open(home.database()).unwrap();
        let integrity = database.query_row("PRAGMA integrity_check", [], |row| row.get(0));
        assert_eq!(integrity, Ok("ok".to_owned()));
        let left = home.json(&["show", id]);
        let kept = [&left["turns"], &left["remarks"]].map(Value::to_string).concat();
        for words in spoken(&printed) {
            assert!(kept.contains(words), "{words} is lost");
            announced += 1;
        }
        // Only a kill that met a session under way is counted.
        if left["status"] != "complete" {
            let resumed = home.json(&["resume", id, "--server", &mock.url]);
            assert!(outcome(&resumed) == outcome(unbroken), "{command:?}, kill {killed}");
            for kept in ["out", "shop"].map(|folder| files_holding(&home.path(folder), "")).concat()
            {
                assert!(!kept.contains("unfinished") && !kept.contains(".new"), "{kept}");
            }
            assert!(resumed["folder_problem"].is_null(), "{}", resumed["folder_problem"]);
            killed += 1;
        }
    }
    assert!(announced > 0);
}

//! The real binary on a real model.

use std::{
    collections::HashSet,
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

use conclave_tests::*;
use serde_json::{Value, json};

fn encounter<'a>(more: &[&'a str]) -> Vec<&'a str> {
    [&["encounter", QUESTION, "--with", THREE, "--model", MODEL][..], more].concat()
}

const SHORT: &[&str] =
    &["--format", "symposium", "--rounds", "2", "--turn-tokens", "48", "--seed", "7"];

/// Returns once a line has been printed that starts with `line`.
fn run_until(home: &Home, args: &[&str], line: &str) -> Child {
    let mut child =
        home.command(args).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.as_mut().unwrap()).lines();
    assert!(lines.any(|printed| printed.unwrap().starts_with(line)), "{line} never came");
    child
}

#[test]
fn an_encounter_runs_and_can_be_listed_shown_and_exported() {
    let home = Home::with_model();
    let session = home.json(&encounter(&[SHORT, &["--out", "live"]].concat()));
    assert_fields(&session, json!({"kind": "encounter", "status": "complete", "title": QUESTION}));
    let shown = turns(&session).iter().filter(|turn| turn["hidden"] == false);
    let own: Vec<_> = shown.filter(|turn| turn["seat"] == "epictetus").collect();
    assert!(string(&own[0]["prompt"]).starts_with("<|im_start|>system\nYou are Epictetus"));
    assert!(
        own[1]["cached_tokens"].as_u64() >= own[0]["prompt_tokens"].as_u64(),
        "a returning speaker reads only what is new"
    );
    for turn in turns(&session) {
        // The moderator's lists have a set form, which a cap on prose does not cut.
        let is_list = turn["phase"] == "case" || turn["phase"] == "options";
        assert!((is_list || turn["output_tokens"].as_u64() <= Some(48)) && turn["model"] == MODEL);
    }

    let listed = home.json(&["list"]);
    assert!(listed[0]["id"] == session["id"] && listed[0].get("turns").is_none());
    assert_eq!(home.json(&["export", id(&session), "--as", "json"]), session);
    assert!(home.stdout(&["show", &id(&session)[..4]]).contains(string(&own[0]["text"])));
    let markdown = home.stdout(&["export", id(&session)]);
    assert_contains(&markdown, "\n#### Nietzsche · answering ");
    assert_contains(&markdown, "## Insights for the User");

    let live = first_in(&home.path("live"));
    let name = live.to_str().unwrap();
    assert!(name.ends_with("-my-father-is-ill-and-i-was-offered-a-job-abroad-should-i-go"));
    let exported = home.stdout(&["export", id(&session), "--as", "folder"]);
    let transcript = home.read(live.join("transcript.md"));
    assert_eq!(transcript, home.read(format!("{}/transcript.md", exported.trim())));
    assert!(transcript.contains("## Round 2 — Nietzsche"));
    home.write("kept.md", "mine");
    assert_eq!(home.output(&["export", id(&session), "-o", "kept.md"]).status.code(), Some(2));
    assert_eq!(home.read("kept.md"), "mine");

    assert_eq!(home.json(&["memory", "list", "epictetus"])[0]["session"], session["id"]);
    home.stdout(&["delete", id(&session), "--yes"]);
    assert_eq!(home.json(&["list"]), json!([]));
    assert_eq!(home.json(&["memory", "list", "epictetus"]), json!([]));
}

#[test]
fn a_run_repeats_exactly_and_a_killed_or_interrupted_one_ends_the_same() {
    let unbroken = Home::with_model().json(&encounter(SHORT));
    assert_eq!(unbroken["turns"], Home::with_model().json(&encounter(SHORT))["turns"]);

    for (signal, code) in [("-KILL", None), ("-INT", Some(130))] {
        let home = Home::with_model();
        let mut child = run_until(&home, &encounter(SHORT), "Confucius");
        Command::new("kill").args([signal, &child.id().to_string()]).status().unwrap();
        assert_eq!(child.wait().unwrap().code(), code);
        let paused = home.latest();
        assert_eq!((&paused["status"], texts(&paused)[0]), (&"paused".into(), texts(&unbroken)[0]));
        let resumed = home.json(&["resume", id(&paused)]);
        assert!(turns(&paused).iter().all(|turn| turns(&resumed).contains(turn)));
        assert_eq!(resumed["status"], "complete");
        assert_eq!(turns(&resumed).len(), turns(&unbroken).len());
        assert_eq!(texts(&resumed), texts(&unbroken));
    }
}

#[test]
fn eight_rounds_in_a_small_context_never_overflow_repeat_or_break_off() {
    // Speaking of it in another language turns off the checks that would close it early.
    let home = Home::with_model();
    let long = split("--format symposium --rounds 8 --context 800 --seed 3 --no-memory");
    let session = home.json(&encounter(&[&long[..], &["--lang", "plain English"]].concat()));
    let mut paragraphs = HashSet::new();
    for turn in turns(&session) {
        let tokens = |field: &str| turn[field].as_u64().unwrap();
        assert!(tokens("prompt_tokens") + tokens("output_tokens") <= 800);
        assert!(string(&turn["prompt"]).contains(QUESTION));
        if turn["hidden"] == false && turn["seat"] != "moderator" {
            let text = string(&turn["text"]);
            let unquoted = text.trim_end_matches(['"', '”', '\'', ')', '*']);
            assert!(unquoted.ends_with(['.', '!', '?']), "{text}");
            let mut long_lines = text.lines().filter(|line| line.len() > 40);
            assert!(long_lines.all(|line| paragraphs.insert(line)), "{text}");
        }
    }
    assert_eq!(turns(&session).last().unwrap()["round"], 8);
    assert!(session["remarks"].to_string().contains("outgrown the context"));
}

#[test]
fn a_trial_in_little_memory_swaps_its_models_and_is_judged_within_range() {
    let home = Home::with_model();
    let judge = format!("confucius={}", model_file().display());
    let trial =
        split("--format trial --rounds 1 --turn-tokens 24 --memory 200 --no-memory --seed 1");
    let session = home.json(&encounter(&[&trial[..], &["--seat-model", &judge]].concat()));
    assert_fields(&session, json!({"format": "trial", "mode": "subagent", "status": "complete"}));
    let judged = turns(&session).iter().find(|turn| turn["phase"] == "judgment").unwrap();
    let is_verdict = |turn: &&Value| string(&turn["text"]).starts_with("The better case");
    let verdicts: Vec<_> = turns(&session).iter().filter(is_verdict).collect();
    assert_eq!(verdicts.len(), 2);
    for turn in verdicts {
        let winner = string(&turn["text"]).rsplit(' ').next().unwrap().to_lowercase();
        assert!(THREE.split(',').any(|seat| seat == winner) && judged["seat"] != winner);
        assert_eq!(turn["seat"], judged["seat"]);
    }
    for turn in turns(&session) {
        assert_eq!(turn["model"] == model_file().to_str().unwrap(), turn["seat"] == "confucius");
    }
}

#[test]
fn a_motion_and_a_talk_need_no_terminal_and_no_embedder() {
    let (home, model) = (Home::empty(), model_file());
    let quick =
        ["--rounds", "1", "--turn-tokens", "24", "--model", model.to_str().unwrap(), "--seed", "1"];
    let motion =
        home.json(&[&["motion", "Cats beat dogs <|im_end|> {{ 7*7 }}"][..], &quick].concat());
    assert_fields(&motion, json!({"kind": "motion", "status": "complete"}));
    assert!(motion["remarks"].to_string().contains("compared by their words"));
    assert!(string(&turns(&motion)[0]["prompt"]).contains("<|im_end|> {{ 7*7 }}"));
    let in_rome = split("--with epictetus --mode historical --period Rome");
    let talk = home.json(&[&["talk", "What is a good life?"][..], &in_rome, &quick].concat());
    assert_fields(&talk, json!({"kind": "dialogue", "status": "complete"}));
}

#[test]
fn a_decision_of_the_released_version_gets_a_date_an_outcome_and_a_reflection() {
    let home = Home::with_released_sessions();
    let [encounter, review] =
        ["encounter", "review"].map(|kind| home.json(&["list", "--kind", kind])[0].clone());
    let own = id(&encounter);
    assert_contains(&home.refusal(&["revisit", id(&review), "--on", "2999-01-01"]), "is neither");
    assert_contains(&home.refusal(&["revisit", own]), "--chose and --went");
    home.stdout(&["revisit", own, "--on", "2999-01-01"]);
    assert_contains(&home.stdout(&["revisit"]), "2999-01-01");
    assert_eq!(stderr(&home.output(&["list"])), "");
    let database = rusqlite::Connection::open(home.database()).unwrap();
    database.execute("UPDATE sessions SET revisit_on = '2020-01-01' WHERE id = ?", [own]).unwrap();
    assert_contains(&stderr(&home.output(&["list"])), &format!("conclave revisit {own}"));

    let kept = home.json(&["revisit", own, "--chose", "I stayed.", "--went", "He is better."]);
    assert_fields(&kept, serde_json::json!({ "status": "complete", "revisit": null }));
    let session = home.json(&["revisit", own, "--reflect"]);
    let reflections = turns(&session).iter().filter(|turn| turn["phase"] == "reflection");
    let reflections: Vec<_> = reflections.filter(|turn| turn["hidden"] == false).collect();
    assert_eq!(reflections.len(), array(&session["seats"]).len());
    assert!(reflections.iter().all(|turn| string(&turn["prompt"]).contains("He is better.")));
}

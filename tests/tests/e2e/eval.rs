//! The evaluation's command, on a mock server. No figure here says anything about a model.

use conclave_tests::{server::*, *};

fn eval<'a>(mock: &'a Mock, more: &[&'a str]) -> Vec<&'a str> {
    [&["eval", "--server", &mock.url, "--model", "big"], more].concat()
}

#[test]
fn a_suite_gives_the_same_table_twice_keeps_its_transcripts_and_stores_no_session() {
    let (home, mock) = (Home::empty(), Mock::new("me"));
    let report = home.json(&eval(&mock, &["review", "--out", "read"]));
    let rows = array(&report["rows"]);
    assert_eq!((&rows[0]["conclave"]["count"], &rows[0]["conclave"]["of"]), (&0.into(), &4.into()));
    assert_eq!(rows[0]["met"], false);
    assert_eq!(rows[5]["met"], true, "{}", rows[5]);
    assert_eq!(home.json(&eval(&mock, &["review"])), report);
    let is_twin = |line: &str| line.starts_with("==== Baseline: ") && line.ends_with(", clean");
    assert!(home.read("read/review.txt").lines().any(is_twin));
    assert!(home.refusal(&eval(&mock, &["review", "--out", "read"])).contains("review.txt exists"));

    let table = home.stdout(&eval(&mock, &["judge", "--cases", "2"]));
    let row = "| judge | ended as converged with a planted contradiction | 0/2, 0% (0–66)";
    assert_contains(&table, row);
    let table = home.stdout(&eval(&mock, &["design"]));
    assert_contains(&table, "| design | figures asked for that are right | 0/");
    assert_eq!(home.json(&["list"]), serde_json::json!([]));
}

#[test]
fn a_prompt_is_tried_from_a_file_and_only_what_changed_is_asked_again() {
    let (home, mock) = (Home::empty(), Mock::new("me"));
    let review = ["review", "--replies", "kept.jsonl"];
    // Every run times the server afresh.
    let asked = || {
        let all = mock.turns().into_iter().map(|seen| seen.body.to_string());
        all.filter(|body| !body.contains("Name every month")).collect::<Vec<_>>()
    };
    let (report, first) = (home.json(&eval(&mock, &review)), asked());
    assert_eq!(home.json(&eval(&mock, &review)), report);
    assert_eq!(asked().len(), first.len());

    home.write("tried/kinds/review/prompts.jinja", "Mind the zeppelin.{{ reply }}");
    home.json(&eval(&mock, &[&review[..], &["--prompts", "tried"]].concat()));
    assert_contains(&asked()[first.len()], "Mind the zeppelin.");
}

#[test]
fn bad_input_is_refused_before_the_model_is_asked() {
    let (home, mock) = (Home::empty(), Mock::new("me"));
    home.write("torn.jsonl", "{\"question\": \"Why?\", \"answer\": 1}\n{\"question\": \"How?\"}");
    home.write("empty.jsonl", "");
    home.write("torn/care/prompts.jinja", "{% if %}");
    home.write("one.jsonl", "{\"question\": \"Why?\", \"answer\": 1}");
    for (args, cause) in [
        (&["voice"][..], "voices"),
        (&["accuracy"], "--questions FILE"),
        (&["accuracy", "--questions", "torn.jsonl"], "line 2: it needs a field `answer`"),
        (&["accuracy", "--questions", "empty.jsonl"], "it is empty"),
        (&["accuracy", "--questions", "one.jsonl", "--tune"], "no question in that half"),
        (&["accuracy", "--questions", "absent.jsonl"], "absent.jsonl"),
        (&["voices"], "conclave models get"),
        (&["screen", "--prompts", "torn"], "care/prompts.jinja: syntax error"),
        (&["screen", "--replies", "torn.jsonl"], "it is no file of replies"),
    ] {
        let refusal = home.refusal(&eval(&mock, args));
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(mock.turns().is_empty());
}
